"""The three formats, and writing one in place of the last."""

import json
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from driftbandits.book import additions
from driftbandits.book.contents import Book
from driftbandits.book.study import STUDY
from driftbandits.edition.archive import FOLDERS
from driftbandits.edition.chapter import Chapter, edition
from driftbandits.edition.claims_file import CLAIMS
from driftbandits.edition.credits import credits_for
from driftbandits.edition.solutions import PDF, without_solutions
from driftbandits.errors import InputError
from driftbandits.files import Written, require_writable
from driftbandits.formats.html.site import write_html
from driftbandits.formats.pdf.browser import require_printer
from driftbandits.formats.publish import MANIFEST, Destination, publish
from driftbandits.formats.slides import decks
from driftbandits.words import listed

BESIDE, BESIDE_MANIFEST = "_static/beside.js", ".driftbandits-beside.json"


def write_pdf(book: Book, chapters: list[Chapter], folder: Path) -> Path:
    from driftbandits.formats.pdf.handout import print_handout  # needs the pdf extra

    html = write_html(book, chapters, folder, record=False)
    return print_handout(book, chapters, html, folder / "pdf")


@dataclass(frozen=True)
class Format:
    """One way of presenting executed chapters."""

    write: Callable[[Book, list[Chapter], Path], Path]
    """Works in an empty folder, and returns the folder whose entries are to be published."""
    front: str
    """The file that a reader opens."""
    manifest: str
    """Its own, so that formats can share a folder."""
    chapters: Callable[[Book], Sequence[str]] = lambda book: ()
    """Those to execute when none is named. None at all means the whole book."""
    check: Callable[[], object] = lambda: None
    """Raises if this machine cannot write the format."""
    write_unsolved: Callable[[Book, list[Chapter], Path], Path] | None = None
    """For `--no-solutions`, if the format has answers of its own."""
    link: str = ""
    """The words by which the pages link to it."""


HTML = Format(
    write_html, "index.html", MANIFEST, write_unsolved=partial(write_html, solutions=False)
)
FORMATS = {
    "slides": Format(
        decks.write_slides,
        f"{decks.FOLDER}/index.html",
        ".driftbandits-slides.json",
        decks.chapters,
        write_unsolved=partial(decks.write_slides, answers=False),
        link="slides",
    ),
    "html": HTML,
    "pdf": Format(write_pdf, PDF, ".driftbandits-pdf.json", check=require_printer, link="a PDF"),
}


def _link_formats(out: Path) -> None:
    """Tell the pages, if `out` has them, which other formats it holds. Any may be built first."""
    built = [f for f in FORMATS.values() if all((out / n).is_file() for n in (f.manifest, f.front))]
    if HTML in built:
        links = [{"href": form.front, "text": form.link} for form in built if form.link]
        script = f"window.builtBeside = {json.dumps(links)};\n"
        Written(out, BESIDE_MANIFEST).write({BESIDE: script.encode()})


def prepare(
    book: Book, chapters: Collection[str], out: Path, form: Format = HTML, solutions: bool = True
) -> None:
    """Refuse now whatever would stop the report from being written."""
    form.check()
    if (used := form.chapters(book)) and not set(used) & set(chapters):
        raise InputError(f"this format uses none of these chapters; it uses {', '.join(used)}")
    names = {form.front}
    if form is HTML:
        pages = {f"{name}.html" for name in (*additions.own_pages(), *book.pages(), *chapters)}
        names = {*pages, CLAIMS} - {"genindex.html"}
    Destination(out, form.manifest, names).check(solutions)
    if form is HTML or (out / MANIFEST).is_file():
        Written(out, BESIDE_MANIFEST).require_free([BESIDE])
    for folder in out, *(out / name for name in FOLDERS if form is HTML):
        require_writable(folder, f"--out {out}")
    additions.check(book)
    if not used and (study := credits_for(chapters).study) and (blanks := study.blanks()):
        print(f"Warning: fill in your {listed(blanks)} in {STUDY}.", file=sys.stderr)


def write_report(
    book: Book, notebooks: dict[str, Any], out: Path, form: Format = HTML, solutions: bool = True
) -> Path:
    """Put the report of these executed notebooks into `out`, and return the file to open."""
    if not solutions:
        notebooks = {name: without_solutions(notebook) for name, notebook in notebooks.items()}
    chapters = edition(book, notebooks)
    for chapter in chapters:
        for fault in chapter.loose_ends():
            print(f"Warning: {chapter.name}: {fault}", file=sys.stderr)
    print("Rendering", file=sys.stderr)
    write = form.write if solutions else form.write_unsolved or form.write
    with tempfile.TemporaryDirectory() as folder:
        publish(write(book, chapters, Path(folder)), out, form.manifest, solutions)
    _link_formats(out)
    return out / form.front
