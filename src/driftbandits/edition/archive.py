"""What makes a build a record: claims.json, each figure's and table's numbers, and the notebooks."""

import copy
import re
from pathlib import Path
from typing import Any

import nbformat

from driftbandits.edition import notes, sheets
from driftbandits.edition.chapter import Chapter
from driftbandits.edition.claims_file import CLAIMS, Build
from driftbandits.edition.latex import booktabs
from driftbandits.edition.records import Table
from driftbandits.records.outputs import NOTEBOOK_METADATA

FOLDERS = ("data", "notebooks")
_WARNING_FOLDER = re.compile(r"(?m)^(?:/|[A-Z]:\\).*?(?=[^/\\\n]+\.py:\d+:)")


def _folds(tags: list[str]) -> dict[str, Any]:
    """JupyterLab's words for what a page folds."""
    if {"solution", "referee"} & {*tags}:
        return {"jupyter": {"source_hidden": True, "outputs_hidden": True}, "collapsed": True}
    return {"jupyter": {"source_hidden": True}} if "hide-input" in tags else {}


def portable(executed: Any) -> Any:
    """A copy without the times, paths and random ids of the machine that ran it, or the SVGs."""
    notebook = copy.deepcopy(executed)
    for figure in notes.details(notebook, "figure"):
        figure.pop("svg", None)
    notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)  # the first with ids
    for position, cell in enumerate(notebook.cells):
        cell.id = f"cell-{position}"
        tags = cell.metadata.get("tags")
        cell.metadata = nbformat.from_dict(({"tags": tags} | _folds(tags)) if tags else {})
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                output.text = _WARNING_FOLDER.sub("", output.text)
    return notebook


def write_archive(chapters: list[Chapter], folder: Path) -> None:
    files = {CLAIMS: Build.of(chapters).model_dump_json(indent=1) + "\n"}
    for chapter in chapters:
        files[f"notebooks/{chapter.name}.ipynb"] = (
            nbformat.writes(portable(chapter.executed)) + "\n"
        )
        for each in chapter.exhibits:
            if each.csv_path:
                files[each.csv_path] = sheets.numbers(each.role, each.data)
            if isinstance(each, Table):
                files[each.for_papers["LaTeX"]] = booktabs(each.text)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8", newline="")
