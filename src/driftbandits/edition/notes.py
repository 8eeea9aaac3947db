"""The kit's notes in a notebook's outputs, as they are stored."""

from collections.abc import Iterator
from typing import Any

NAMED = {"figure": "name", "table": "name", "claim": "id"}  # each role with its naming detail


def note(output: Any) -> Any:
    return output.get("metadata", {}).get("driftbandits", {})


def outputs(notebook: Any, role: str | None = None) -> Iterator[Any]:
    """The kit's outputs with this role, or all of them."""
    for cell in notebook.cells:
        for output in filter(note, cell.get("outputs", [])):
            if role in (None, note(output).get("role")):
                yield output


def details(notebook: Any, role: str) -> list[Any]:
    return [note(output)["details"] for output in outputs(notebook, role)]
