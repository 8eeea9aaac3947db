"""Execute the chapters, render them, and only then replace the last report."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from driftbandits.engine.workers import Resources
from driftbandits.files import require_writable
from driftbandits.inputs import InputError
from driftbandits.report import additions, launcher, live, slides
from driftbandits.report.archive import CLAIMS, FOLDERS, write_archive
from driftbandits.report.book import THEME, Book, BuildError
from driftbandits.report.edition import Part, current, edition
from driftbandits.report.execute import execute
from driftbandits.report.handout_browser import PDF, require_printer
from driftbandits.report.kept import in_cache
from driftbandits.report.pages import write_pages
from driftbandits.report.plan import Chapter
from driftbandits.report.publish import MANIFEST, Destination, publish
from driftbandits.report.records import loose_ends
from driftbandits.report.solutions import without_solutions


def write_html(book: Book, parts: list[Part], folder: Path) -> Path:
    """Turn the chapters into HTML inside the empty `folder`, and return where it is."""
    source, html = folder / "source", folder / "html"
    source.mkdir()
    write_pages(book, parts, source)
    (source / "references.bib").write_text(additions.references(book), encoding="utf-8")
    additions.copy_pictures(book, source)
    shutil.copytree(THEME, source, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    folders = ["-d", str(folder / "doctrees"), str(source), str(html)]
    sphinx = launcher.command("sphinx", "-q", "-W", "--keep-going", *folders)
    with subprocess.Popen(sphinx, stderr=subprocess.PIPE, errors="replace") as running:
        (html / "_static").mkdir(parents=True, exist_ok=True)
        live.write_vega(parts, html / "_static")  # these two meanwhile
        write_archive(parts, html)
        problems = running.communicate()[1].replace(f"{source}/", "")
    if running.returncode:
        raise BuildError(f"the chapters ran, but Sphinx could not render them:\n{problems}")
    return html


def write_pdf(book: Book, parts: list[Part], folder: Path) -> Path:
    from driftbandits.report.handout import print_handout  # needs the pdf extra

    return print_handout(book, parts, write_html(book, parts, folder), folder / "pdf")


@dataclass(frozen=True)
class Format:
    """One way of presenting executed chapters."""

    write: Callable[[Book, list[Part], Path], Path]
    """Works in an empty folder, and returns the folder whose entries are to be published."""
    front: str
    """The file that a reader opens."""
    manifest: str
    """Its own, so that formats can share a folder."""
    chapters: Callable[[Book], Sequence[str]] = lambda book: ()
    """Those to execute when none is named. None at all means the whole book."""
    check: Callable[[], object] = lambda: None
    """Raises if this machine cannot write the format."""
    write_unsolved: Callable[[Book, list[Part], Path], Path] | None = None
    """For `--no-solutions`, if the format has answers of its own."""


HTML = Format(write_html, "index.html", MANIFEST)
FORMATS = {
    "slides": Format(
        slides.write_slides,
        f"{slides.FOLDER}/index.html",
        ".driftbandits-slides.json",
        slides.chapters,
        write_unsolved=partial(slides.write_slides, answers=False),
    ),
    "html": HTML,
    "pdf": Format(write_pdf, PDF, ".driftbandits-pdf.json", check=require_printer),
}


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
    for folder in out, *(out / name for name in FOLDERS if form is HTML):
        require_writable(folder, f"--out {out}")
    additions.check(book)


def write_report(
    book: Book, notebooks: dict[str, Any], out: Path, form: Format = HTML, solutions: bool = True
) -> Path:
    """Put the report of these executed notebooks into `out`, and return the file to open."""
    if not solutions:
        notebooks = {name: without_solutions(notebook) for name, notebook in notebooks.items()}
    for name, notebook in notebooks.items():
        for fault in loose_ends(current(name, notebook)):
            print(f"Warning: {name}: {fault}", file=sys.stderr)
    print("Rendering", file=sys.stderr)
    write = form.write if solutions else form.write_unsolved or form.write
    with tempfile.TemporaryDirectory() as folder:
        publish(write(book, edition(book, notebooks), Path(folder)), out, form.manifest, solutions)
    return out / form.front


def build(
    book: Book,
    chapters: list[Chapter],
    out: Path,
    resources: Resources,
    form: Format = HTML,
    solutions: bool = True,
) -> Path:
    """Execute the chapters and write their report."""
    names = [chapter.name for chapter in chapters]
    prepare(book, names, out, form, solutions)
    executed = dict(execute(chapters, resources, in_cache(resources.cache_folder())))
    return write_report(book, {name: executed[name] for name in names}, out, form, solutions)
