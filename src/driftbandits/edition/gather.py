"""Notebooks that something else executed: whether each ran properly, and which chapter it is."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import nbformat

from driftbandits.book import additions
from driftbandits.book.contents import Book, read_chapter, title_of
from driftbandits.edition import notes
from driftbandits.edition.upgrade import stale_parameters
from driftbandits.errors import InputError
from driftbandits.records.outputs import FORMAT, stable_name
from driftbandits.records.provenance import digest

RERUN = "run it with papermill, or with JupyterLab's Restart Kernel and Run All Cells, and save it"


def _read(path: Path) -> Any:
    if not path.is_file():
        raise InputError("there is no such file; name an executed .ipynb")
    content = path.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):  # of cell ids, which are replaced
            notebook = nbformat.convert(nbformat.reader.reads(content.decode("utf-8-sig")), 4)
            nbformat.validate(notebook)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError):
        raise InputError(
            "this is not a Jupyter notebook; name an executed .ipynb, "
            "or run a chapter's source with `driftbandits report`"
        ) from None
    return notebook


def _fault(notebook: Any) -> str | None:
    """Why the outputs are not those of one complete run of these cells."""
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    counts = [cell.execution_count for cell in code]
    for number, cell in enumerate(code, 1):
        for error in (output for output in cell.outputs if output.output_type == "error"):
            what = "stopped early" if error.ename == "SystemExit" else "failed"
            return f"it {what} in code cell {number} ({error.ename}: {error.evalue:.200})"
    if not any(counts):
        return "it has never been run"
    for number, cell in enumerate(code, 1):
        if (
            not cell.execution_count
            or cell.metadata.get("papermill", {}).get("status") == "running"
        ):
            return f"it was only partly run: code cell {number} of {len(code)} did not finish"
    if counts != list(range(1, len(code) + 1)):
        return "its cells were not run once each, in order, in a fresh kernel"
    for number, cell in enumerate(code, 1):
        ran = {notes.note(output).get("cells") for output in cell.outputs} - {None}
        if ran - {digest(each.source for each in code[:number])}:
            return f"code cell {number}, or one before it, was edited after it ran"
    return None


def _checked(path: Path) -> Any:
    notebook = _read(path)
    if fault := _fault(notebook):
        raise InputError(f"{fault}; {RERUN}")
    for note in map(notes.note, notes.outputs(notebook)):
        if note.get("format", FORMAT) != FORMAT:
            raise InputError(f"its outputs have format {note['format']}; upgrade driftbandits")
        if "format" in note and note["role"] in notes.NAMED:
            stable_name(note["details"][notes.NAMED[note["role"]]])
    if stale := stale_parameters(notebook):
        raise InputError(f"{stale[0]} was edited after the notebook ran; {RERUN}")
    return notebook


def _chapter(path: Path, notebook: Any, titles: dict[str, str | None], taken: set[str]) -> str:
    """By its title, then by the file that papermill was given, then by its own file's name."""
    given = notebook.metadata.get("papermill", {}).get("input_path") or ""
    stems = [stem for stem in (PureWindowsPath(given).stem, path.stem) if stem.strip("-")]
    alike = [c for c, title in titles.items() if title and title == title_of(notebook)]
    named = [stem for stem in stems if stem in titles]
    for chapter in (*(c for c in named if c in alike), *alike, *named):
        return chapter
    name = re.sub(r"\W+", "_", "".join(stems[:1])).strip("_") or "notebook"
    return f"{name}_notebook" if name.lower() in taken else name


def gather(book: Book, paths: Sequence[Path]) -> dict[str, Any]:
    """The notebooks by chapter, in the book's order. Those that are not in the book come last."""
    titles = {chapter: title_of(read_chapter(book.source(chapter))) for chapter in book.chapters()}
    taken = additions.own_pages() | {page.lower() for page in book.pages()}
    notebooks, files = {}, dict[str, Path]()
    for path in paths:
        try:
            notebook = _checked(path)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        chapter = _chapter(path, notebook, titles, taken)
        if other := files.get(chapter.lower()):
            raise InputError(
                f"{other} and {path} are both the chapter {chapter}; render each with its own --out"
            )
        notebooks[chapter], files[chapter.lower()] = notebook, path
    return {c: notebooks[c] for c in (*titles, *sorted(notebooks)) if c in notebooks}
