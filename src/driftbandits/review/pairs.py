"""Keep each .ipynb in step with its .py, which is the source. `make sync` runs this module."""

import json
import sys
from typing import Any

import nbformat

from driftbandits.book.contents import Book, inputs
from driftbandits.book.declarations import declared
from driftbandits.book.plan import Planned, plan
from driftbandits.edition.archive import portable
from driftbandits.edition.chapter import read
from driftbandits.edition.notes import details, note, outputs
from driftbandits.engine.workers import Resources
from driftbandits.errors import BuildError, InputError
from driftbandits.files import write_atomically
from driftbandits.notebook.series import FEWEST, MAX_POINTS, thinned
from driftbandits.records import published
from driftbandits.running.execute import execute
from driftbandits.running.kept import key_of

STORED_POINTS = 5000  # of a series that is not a curve
STORED = {"line": FEWEST, "band": FEWEST, "live": MAX_POINTS}


def _for_storage(executed: Any) -> Any:
    """Small, and without versions, so that an unchanged chapter gives the same file."""
    notebook = portable(executed)
    for output in outputs(notebook):
        note(output).pop("cells", None)
    for parameters in details(notebook, "parameters"):
        del parameters["versions"]
    for estimate in (each for claim in details(notebook, "claim") for each in claim["estimates"]):
        estimate.pop("runs", None)
    for figure in details(notebook, "figure"):
        panels = json.loads(figure["data"])
        for series in (series for panel in panels for series in panel["series"]):
            series |= thinned(series, STORED.get(series["kind"], STORED_POINTS))
        figure["data"] = json.dumps(panels, ensure_ascii=False, separators=(",", ":"))
    return notebook


def _note_as_published(chapters: list[Planned]) -> None:
    """Only for those that are listed already. A default that is listed is changed by hand alone."""
    listed = published.chapters()
    for name, notebook in ((c.name, c.notebook) for c in chapters if c.name in listed):
        cell = {key: each.default for key, each in declared(notebook, name).items()}
        defaults = {key: published.defaults(name).get(key, value) for key, value in cell.items()}
        listed[name] = {"source": key_of(inputs(notebook)), "defaults": defaults}
    rows = ",\n".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in listed.items())
    text = f'{{"format": {published.FORMAT}, "chapters": {{\n{rows}}}}}\n'
    write_atomically(published.FILE, text.encode())


def sync(book: Book, names: list[str]) -> None:
    chapters = [Planned(chapter.name, chapter.notebook, {}) for chapter in plan(book, names)]
    _note_as_published(chapters)
    for name, notebook in execute(chapters, Resources.resolve()):
        if faults := read(name, notebook).loose_ends():
            raise BuildError("\n".join(f"{name}: {fault}" for fault in faults))
        nbformat.write(_for_storage(notebook), book.source(name).with_suffix(".ipynb"))
        book.source(name).touch()  # JupyterLab refuses a pair whose .ipynb is the newer file


if __name__ == "__main__":
    try:
        sync(Book(), sys.argv[1:])
    except (InputError, BuildError) as error:
        sys.exit(str(error))
