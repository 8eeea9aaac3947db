"""What a run changed from the published defaults, where the kit that ran did not know them."""

import ast
import contextlib
import re
from typing import Any

from driftbandits.book.contents import tagged
from driftbandits.edition import notes
from driftbandits.records import published, verdicts
from driftbandits.records.outputs import assignments, plain

_NO_SETTINGS = ("profile", "seed", "runs", "runs_per_matrix", "matrices", "policy", "worlds")


def _cell(notebook: Any) -> dict[str, Any]:
    """What the parameters cell says, as the kit records it."""
    found = {}
    with contextlib.suppress(
        SyntaxError, ValueError
    ):  # a reader's notebook need not keep our rules
        body = ast.parse("\n".join(cell.source for cell in tagged(notebook, "parameters"))).body
        found = {
            name: plain(ast.literal_eval(node)) for name, (node, _) in assignments(body).items()
        }
    return {k: [v] if k == "policy" and isinstance(v, str) else v for k, v in found.items()}


def stale_parameters(notebook: Any) -> list[str]:
    """Those whose line in the cell is not the one that ran. For outputs without a fingerprint."""
    return [
        name
        for note in map(notes.note, notes.outputs(notebook, "parameters"))
        if "cells" not in note and "format" in note
        for name, written in _cell(notebook).items()
        if None not in (written, default := note["details"]["defaults"].get(name))
        and written not in (default, note["details"]["values"].get(name))
    ]


def _fill_defaults(record: Any, cell: dict[str, Any], notebook: Any) -> None:
    """Version 0.1 recorded values only. One that the cell leaves open is changed if injected."""
    injected = notebook.metadata.get("papermill", {}).get("parameters", {})
    record["settings"] = [k for k in cell if k in record["values"] and k not in _NO_SETTINGS]
    for name, value in record["values"].items():
        is_open = cell.get(name) is None and name not in injected
        record["defaults"][name] = value if is_open else cell.get(name)


def _reword(claim: Any, changed: list[str]) -> None:
    evidence = claim["evidence"].removesuffix(verdicts.changes_remark(claim["changed"]))
    claim["evidence"] = f"{evidence.strip()} {verdicts.changes_remark(changed)}".strip()
    claim["verdict"] = verdicts.verdict(claim["outcome"], claim["source"], bool(changed))
    claim["changed"] = changed


def compare_with_book(chapter: str, notebook: Any) -> None:
    """Correct the notebook's `defaults`, `changed` and verdicts, and list the lines `edited`."""
    for record in notes.details(notebook, "parameters")[-1:]:
        if record.get("chapter"):  # it gave the kit its name
            return
        cell, ours, values = _cell(notebook), published.defaults(chapter), record["values"]
        if not record["defaults"]:
            _fill_defaults(record, cell, notebook)
        edited = [k for k in values if k in ours and k in cell and cell[k] != ours[k]]
        record["defaults"].update({name: ours[name] for name in edited})
        record["changed"] = [name for name in values if values[name] != record["defaults"][name]]
        record["edited"] = [name for name in edited if name in record["changed"]]
        for claim in notes.details(notebook, "claim"):
            numbered = re.fullmatch(r"claim-\d+", claim["id"])  # version 0.1's named no settings
            settings = claim["settings"] or record["settings"] * bool(numbered)
            if (changed := [k for k in settings if k in record["changed"]]) != claim["changed"]:
                _reword(claim, changed)
