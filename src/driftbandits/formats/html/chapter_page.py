"""An executed notebook, dressed as a page."""

import base64
import re
from collections import Counter
from typing import Any

import nbformat
from nbformat.v4 import new_markdown_cell, new_output

from driftbandits.book.contents import TITLE, title_cell
from driftbandits.edition import notes, solutions
from driftbandits.edition.archive import portable
from driftbandits.edition.chapter import Chapter
from driftbandits.edition.records import Figure, Playground, Table
from driftbandits.formats.html.parameters_cell import show_values
from driftbandits.templates import macros, render
from driftbandits.words import verbatim

AS_WRITTEN = "as-written"  # the class or cell tag that keeps links out of a reader's text
SHOWN_ELSEWHERE = ("parameters", "finding", "brief", "caption", "playground")
FOLDS = {  # for each of a chapter's tags, myst-nb's and its two prompts
    "solution": ("hide-cell", "Show the solution", "Hide the solution"),
    "referee": ("hide-cell", "For the referee", "For the referee"),
    "hide-input": ("hide-input", "Show code", "Hide code"),
}
MOST_PRINTED = 10_000  # characters that a page shows of each of a cell's streams


def _markdown(text: str) -> Any:
    return new_output("display_data", {"text/markdown": str(text)})


def under_title(page: str, block: str) -> str:
    return TITLE.sub(lambda title: f"{title[0]}\n\n{block}\n", page, count=1) if block else page


def table_text(table: Table) -> str:
    """Let the style sheet set each interval small, under its mean."""
    interval = r"(?<=\d) (\[-?[\d,.]+, -?[\d,.]+\])(?=[^|`]*\|)"
    return re.sub(interval, r" [\1]{.interval}", table.text)


def _outputs(chapter: Chapter, output: Any, options: dict[str, Any]) -> list[Any]:
    """What the page shows for one output. A figure adds to its cell's `options`."""
    note, pieces = notes.note(output), macros("pieces.md")
    if note.get("role") not in notes.NAMED:
        return [] if note.get("role") in SHOWN_ELSEWHERE else [output]
    item = chapter.items[note["details"][notes.NAMED[note["role"]]]]
    anchor = str(pieces.anchor(item))
    if isinstance(item, Figure):
        options["image"] = {"alt": item.alt}
        figure = _markdown(macros("live.html").live(item)) if item.live else output
        return [_markdown(anchor), figure, _markdown(pieces.caption(item))]
    if isinstance(item, Table):
        return [_markdown(f"{anchor}\n\n{table_text(item)}"), _markdown(pieces.caption(item))]
    return [_markdown(f"{anchor}\n\n{pieces.claim(chapter, item)}")]


def _capped(outputs: list[Any]) -> list[Any]:
    """A policy that prints in every round would bury the page."""
    printed, shown = Counter[str](), []
    for output in outputs:
        if output.output_type == "stream":
            room = MOST_PRINTED - printed[output.name]
            printed[output.name] += len(output.text)
            if room < 0:
                continue
            if len(output.text) > room:
                output.text = f"{output.text[:room]}\n[The rest is in this page's notebook.]\n"
        shown.append(output)
    return shown


def _dress(chapter: Chapter, cell: Any) -> None:
    tags, options = cell.metadata.setdefault("tags", []), dict[str, Any]()
    if chapter.quotes_reader:
        tags.append(AS_WRITTEN)
    if solutions.is_solution(cell):
        working = solutions.working(cell.source)
        cell.source = working or cell.source  # myst-nb would drop an empty cell, outputs and all
        tags += [] if working else ["remove-input"]
    for tag, (how, show, hide) in FOLDS.items():
        if tag in tags and not options:
            options = {"code_prompt_show": show, "code_prompt_hide": hide}
            tags += [] if how in tags else [how]
    cell.outputs = [
        x for output in _capped(cell.outputs) for x in _outputs(chapter, output, options)
    ]
    cell.metadata["mystnb"] = options


def _make_editable(notebook: Any, playground: Playground) -> None:
    """Under the cell that defines its class. The style sheet shows one or the other."""
    defines = re.compile(rf"(?m)^class\s+{re.escape(playground.policy)}\b")
    cells = [c for c in notebook.cells if c.cell_type == "code" and defines.search(c.source)]
    for cell in cells[-1:]:
        cell.outputs.append(_markdown(render("playground.html", playground=playground)))


def _without_outputs(chapter: Chapter) -> str:
    """In base 64."""
    bare = portable(chapter.executed)
    for cell in bare.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return base64.b64encode(nbformat.writes(bare).encode()).decode()


def chapter_page(chapter: Chapter) -> Any:
    notebook = portable(chapter.notebook)
    if not (opening := title_cell(notebook)):
        notebook.cells.insert(0, opening := new_markdown_cell(f"# {verbatim(chapter.name)}"))
    pieces = macros("pieces.md")
    opening.source = under_title(opening.source, str(pieces.changes_in_chapter(chapter)))
    opening.source += f"\n\n{pieces.opening(chapter, _without_outputs(chapter))}"
    show_values(notebook, chapter.parameters)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            _dress(chapter, cell)
    for playground in chapter.playgrounds:
        _make_editable(notebook, playground)
    return notebook
