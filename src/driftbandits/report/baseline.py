"""What a run changed from the book's defaults, even if it did so by editing the parameters cell."""

import contextlib
from typing import Any

from driftbandits.inputs import InputError
from driftbandits.notebook import kinds, published, verdicts
from driftbandits.notebook.chosen import settings_among
from driftbandits.notebook.claims import changes_remark
from driftbandits.notebook.declared import Declared, checked
from driftbandits.notebook.outputs import plain
from driftbandits.report import records
from driftbandits.report.cells import declared, from_first_release


def _cell(notebook: Any) -> dict[str, Declared]:
    with contextlib.suppress(InputError):  # a reader's own notebook need not keep our rules
        return declared(notebook, "")
    return {}


def _default(name: str, written: Declared) -> Any:
    """A default as the kit records it. A policy's file is not loaded: rendering runs nothing."""
    value, kind = written
    if kind is kinds.Policies and isinstance(value, str):
        return [value]
    with contextlib.suppress(InputError):
        value = value if kind is kinds.Policies else checked(name, value, kind)
    return plain(value)


def stale_parameters(notebook: Any) -> list[str]:
    """Those whose line in the cell is not the one that ran. For outputs without a fingerprint."""
    return [
        name
        for output in records.outputs(notebook, "parameters")
        if "cells" not in (note := records.note(output)) and "format" in note
        for name, written in _cell(notebook).items()
        if written.default is not None
        and _default(name, written)
        not in (note["details"]["defaults"].get(name), note["details"]["values"].get(name))
        and note["details"]["defaults"].get(name) is not None
    ]


def _fill_defaults(record: Any, cell: dict[str, Declared], notebook: Any) -> None:
    """Version 0.1 recorded values only. One that the cell leaves open is changed if injected."""
    injected = notebook.metadata.get("papermill", {}).get("parameters", {})
    record["settings"] = settings_among({k: v for k, v in cell.items() if k in record["values"]})
    for name, value in record["values"].items():
        default = _default(name, cell[name]) if name in cell else None
        record["defaults"][name] = value if default is None and name not in injected else default


def _reword(claim: Any, changed: list[str]) -> None:
    evidence = claim["evidence"].removesuffix(changes_remark(claim["changed"]))
    claim["evidence"] = f"{evidence.strip()} {changes_remark(changed)}".strip()
    claim["verdict"] = verdicts.verdict(claim["outcome"], claim["source"], bool(changed))
    claim["changed"] = changed


def compare_with_book(chapter: str, notebook: Any) -> None:
    """Correct the notebook's `defaults`, `changed` and verdicts, and list the lines `edited`."""
    cell = _cell(notebook)
    ours = {
        k: Declared(v, cell[k].kind) for k, v in published.defaults(chapter).items() if k in cell
    }
    for record in records.details(notebook, "parameters")[-1:]:
        values = record["values"]
        if not record["defaults"]:
            _fill_defaults(record, cell, notebook)
        # A chapter that gave the kit its name has the published defaults already.
        shared = [name for name in values if name in ours and not record.get("chapter")]
        edited = [name for name in shared if plain(cell[name].default) != plain(ours[name].default)]
        record["defaults"].update({name: _default(name, ours[name]) for name in edited})
        record["changed"] = [name for name in values if values[name] != record["defaults"][name]]
        record["edited"] = [name for name in edited if name in record["changed"]]
        unnamed = record["settings"] if from_first_release(notebook) else []
        for claim in records.details(notebook, "claim"):
            changed = [name for name in claim["settings"] or unnamed if name in record["changed"]]
            if changed != claim["changed"]:
                _reword(claim, changed)
