"""Print a rendered report as one PDF, with contents, page numbers and bookmarks."""

import io
import logging
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Error, sync_playwright
from pylatexenc.latex2text import LatexNodes2Text
from pypdf import PdfReader, PdfWriter

from driftbandits.book.contents import Book
from driftbandits.edition import solutions
from driftbandits.edition.chapter import Chapter
from driftbandits.edition.credits import credits_for
from driftbandits.errors import BuildError
from driftbandits.formats.pdf.browser import VARIABLE, require_printer
from driftbandits.formats.pdf.page import Heading, join_pages

A4 = {"width": 680, "height": 1000}  # 210 mm, less the margins in print.css
FOOTER = '<div style="font: 9pt serif; margin: auto"><span class="pageNumber"></span></div>'
# Answered from the folder, offline: a browser from a snap cannot read our temporary files.
ORIGIN = "http://handout.invalid"


def _open(browser: Any, html: Path, text: str) -> Any:
    def answer(route: Any) -> None:
        name = unquote(urlsplit(route.request.url).path).lstrip("/")
        if not name:
            route.fulfill(body=text, content_type="text/html; charset=utf-8")
        elif (path := (html / name).resolve()).is_relative_to(html.resolve()) and path.is_file():
            route.fulfill(path=path)
        else:
            route.abort()

    page = browser.new_page(viewport=A4, offline=True)
    page.set_default_timeout(0)
    page.route(f"{ORIGIN}/**", answer)
    page.emulate_media(media="print")
    page.goto(ORIGIN)
    page.add_script_tag(path=html / "_static" / "handout.js")
    page.evaluate("handout.typeset()")
    return page


def _print(page: Any, **options: Any) -> PdfReader:
    return PdfReader(io.BytesIO(page.pdf(format="A4", **options)))


def _add_bookmarks(pdf: PdfWriter, headings: list[Heading], pages: dict[str, int]) -> None:
    pdf.add_outline_item(title="Contents", page_number=0)
    parts: dict[str, Any] = {"": None}
    chapter = None
    for heading in headings:
        page = pages[heading.target]
        text = re.sub(r"\\\(.*?\\\)", lambda m: LatexNodes2Text().latex_to_text(m[0]), heading.text)
        if heading.part not in parts:
            parts[heading.part] = pdf.add_outline_item(title=heading.part, page_number=page)
        if heading.level == 1:
            chapter = pdf.add_outline_item(
                title=text, page_number=page, parent=parts[heading.part], is_open=False
            )
        else:
            pdf.add_outline_item(title=text, page_number=page, parent=chapter)


def _bind(page: Any, headings: list[Heading]) -> PdfWriter:
    """Print the book once. Then print only the contents' page numbers, and lay them on top."""
    book = _print(
        page,
        print_background=True,
        display_header_footer=True,
        header_template="<span></span>",
        footer_template=FOOTER,
    )
    pages = {
        name.lstrip("/"): book.get_destination_page_number(place) or 0
        for name, place in book.named_destinations.items()
    }
    page.evaluate("pages => handout.showOnlyNumbers(pages)", pages)
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it warns of a count in its own copy
    pdf = PdfWriter(clone_from=book)
    for sheet, numbers in zip(pdf.pages, _print(page).pages, strict=False):
        sheet.merge_page(numbers)
    _add_bookmarks(pdf, headings, pages)
    pdf.page_mode = "/UseOutlines"
    return pdf


def print_handout(book: Book, chapters: list[Chapter], html: Path, folder: Path) -> Path:
    """Print the site in `html` into the new `folder`, and return that."""
    numbers = {chapter.name: chapter.number for chapter in chapters}
    credits = credits_for(numbers)
    text, headings = join_pages(html, numbers, numbers.keys() >= set(book.chapters()), credits)
    program = require_printer()
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
            pdf = _bind(_open(browser, html, text), headings)
            browser.close()
    except Error as error:
        raise BuildError(
            f"{program} could not print the report ({error.message.splitlines()[0]}); "
            f"set {VARIABLE} to another Chromium, Chrome or Edge"
        ) from None
    solved = any(solutions.is_solution(cell) for each in chapters for cell in each.notebook.cells)
    pdf.add_metadata({"/Keywords": solutions.WITH if solved else solutions.WITHOUT})
    if credits.study:
        pdf.add_metadata({"/Title": credits.title, "/Author": "; ".join(credits.study.authors)})
    folder.mkdir()
    pdf.write(folder / solutions.PDF)
    return folder
