"""The book's chapters as they were published, against which an edit is known wherever it is made."""

from typing import Any

from driftbandits.files import read_stored
from driftbandits.folders import RESULTS

FORMAT = 1
FILE = RESULTS / "chapters.json"


def chapters() -> dict[str, dict[str, Any]]:
    return read_stored(FILE, FORMAT)["chapters"]


def defaults(chapter: str | None) -> dict[str, Any]:
    """What its parameters cell said. A reader's own chapter has none."""
    return chapters().get(chapter or "", {}).get("defaults", {})


def source(chapter: str) -> str | None:
    """A checksum of its cells."""
    return chapters().get(chapter, {}).get("source")


def turn(chapter: str) -> int:
    """When to start it. The file lists the longest first, so that no core is left idle at the end."""
    return [*chapters(), chapter].index(chapter)
