"""Write the pages that Sphinx renders."""

import base64
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import nbformat
import sphinx

from driftbandits.book import additions
from driftbandits.book.contents import FURTHER, Book
from driftbandits.edition import published_claims
from driftbandits.edition.chapter import Chapter
from driftbandits.edition.claims_file import entries
from driftbandits.edition.credits import Credits, credits_for
from driftbandits.edition.records import Figure
from driftbandits.edition.seeds import across_seeds
from driftbandits.edition.sources.recipe import Withheld
from driftbandits.folders import PAGES
from driftbandits.formats.html.chapter_page import chapter_page, table_text, under_title
from driftbandits.formats.html.front_page import FrontPage
from driftbandits.templates import macros, render
from driftbandits.version import __version__

# Code spans match too, so that a reader's text in one is left alone.
CHAPTER_LINK = re.compile(r"(`+).*?\1|\[([^\[\]]+)\]\((\w+)\.ipynb(?:#[\w-]*)?\)")
LABEL = re.compile(r"\{prf:(\w+)\}.*\n(?:# )?:label: ([\w-]+)")
LABEL_LINK = re.compile(r"\{prf:ref\}`(?:([^`<]+?) *<)?([\w-]+)>?`")
OUR_PAGES = ("glossary", "check", "lecturers", "departures")  # a study alone has none of them
OUR_PAGE_LINK = re.compile(
    rf"(`+).*?\1|\[([^\[\]]+)\]\((?:{'|'.join(OUR_PAGES)})\.md(?:#[\w-]*)?\)"
)


def _contents(book: Book, chapters: list[str], alone: bool) -> dict[str, list[str]]:
    built = {*chapters, *book.pages()}
    parts = {title: [c for c in part if c in built] for title, part in book.parts().items()}
    parts[FURTHER] += [chapter for chapter in chapters if chapter not in book.chapters()]
    before = ["scorecard", "glossary", "check", "lecturers"]
    parts["Reference"] = [*before, *parts.pop("Reference", []), "departures", "colophon"]
    if alone:
        parts["Reference"] = [page for page in parts["Reference"] if page not in OUR_PAGES]
        if not any(part for title, part in parts.items() if title not in (FURTHER, "Reference")):
            parts = {"Chapters": parts[FURTHER], "Reference": parts["Reference"]}
    return {title: pages for title, pages in parts.items() if pages}


def _grouped(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, list[Any]]:
    groups: dict[Any, list[Any]] = {}
    for key, member in pairs:
        groups.setdefault(key, []).append(member)
    return groups


def _texts(book: Book, chapters: list[Chapter]) -> list[str]:
    cells = [cell for chapter in chapters for cell in chapter.notebook.cells]
    return [*(cell.source for cell in cells), *additions.pages(book).values()]


def _cites(book: Book, chapters: list[Chapter], credits: Credits) -> bool:
    abstract = credits.study.abstract if credits.study else ""
    return any("{cite" in text for text in (*_texts(book, chapters), abstract))


def _fixed_pages(
    book: Book,
    chapters: list[Chapter],
    folder: Path,
    credits: Credits,
    withheld: Sequence[Withheld],
) -> dict[str, str]:
    """The templates in report/pages, filled in."""
    front = FrontPage(chapters)
    for figure in front.headlines("figure")[:1]:
        if isinstance(figure, Figure) and not figure.live:
            (folder / "headline.png").write_bytes(base64.b64decode(figure.png))
    claims = [
        (claim.source, (chapter, claim, across_seeds(entry), published_claims.command(entry)))
        for chapter in chapters
        for claim, entry in zip(chapter.claims, entries(chapter), strict=True)
    ]
    values = {
        "pieces": macros("pieces.md"),
        "chapters": chapters,
        "in_book": book.chapters(),
        "front": front,
        "table_text": table_text,
        "contents": _contents(book, [chapter.name for chapter in chapters], credits.alone),
        "credits": credits,
        "withheld": withheld,
        "cites": _cites(book, chapters, credits),
        "claims_by_source": _grouped(claims),
        "software": _grouped((tuple(c.parameters.versions.items()), c.name) for c in chapters),
        "versions": {"driftbandits": __version__, "sphinx": sphinx.__version__},
    }
    names = {page.stem: page.name for page in PAGES.glob("*.md")}
    names |= {"index": "study.md"} if credits.study else {}
    left_out = OUR_PAGES if credits.alone else ()
    return {page: render(name, **values) for page, name in names.items() if page not in left_out}


def _labels(book: Book, chapters: Iterable[str]) -> dict[str, str]:
    """The algorithms, lemmas and so on of these chapters, each with words to stand for it."""
    texts = (book.source(chapter).read_text(encoding="utf-8") for chapter in chapters)
    return {
        label: f"the {kind} of “{title}”"
        for text in texts
        for title in re.findall(r"(?m)^# # (.+)", text)[:1]
        for kind, label in LABEL.findall(text)
    }


def write_pages(
    book: Book, chapters: list[Chapter], folder: Path, withheld: Sequence[Withheld] = ()
) -> None:
    built = {chapter.name for chapter in chapters}
    missing = _labels(book, set(book.chapters()) - built)
    credits = credits_for(chapter.name for chapter in chapters)
    if book.excerpt:  # a label that is stated nowhere was in a chapter that was not built
        text = "\n".join(_texts(book, chapters))
        wanted = {label for _, label in LABEL_LINK.findall(text)}
        missing = {k: k for k in wanted if not re.search(rf":label: *{k}(?![\w-])", text)} | missing

    def unlink_missing(text: str) -> str:
        if credits.alone:
            text = OUR_PAGE_LINK.sub(lambda link: link[2] or link[0], text)
        text = LABEL_LINK.sub(
            lambda link: (link[1] or missing[link[2]]) if link[2] in missing else link[0], text
        )
        return CHAPTER_LINK.sub(
            lambda link: link[0] if link[1] or link[3] in built else link[2], text
        )

    changes = _grouped(((k, str(v)), c.name) for c in chapters for k, v in c.changed.items())
    notice = str(macros("pieces.md").changes_in_build(changes))
    pages = _fixed_pages(book, chapters, folder, credits, withheld)
    for name, text in (pages | additions.pages(book)).items():
        text = unlink_missing(under_title(text, notice))
        (folder / f"{name}.md").write_text(text, encoding="utf-8")
    for chapter in chapters:
        notebook = chapter_page(chapter)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = unlink_missing(cell.source)
            for data in (output.get("data", {}) for output in cell.get("outputs", [])):
                if "text/markdown" in data:
                    data["text/markdown"] = unlink_missing(data["text/markdown"])
        nbformat.write(notebook, folder / f"{chapter.name}.ipynb")
