"""Have Sphinx turn the pages into a site."""

import gc
import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx, builtin_extensions
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from driftbandits.book import additions
from driftbandits.book.contents import Book
from driftbandits.edition.archive import write_archive
from driftbandits.edition.chapter import Chapter
from driftbandits.edition.credits import credits_for
from driftbandits.edition.sources.packing import Sources
from driftbandits.errors import BuildError
from driftbandits.folders import THEME
from driftbandits.formats import live
from driftbandits.formats.drawings import write_drawings
from driftbandits.formats.html.pages import write_pages
from driftbandits.formats.html.runtime import write_runtime


def import_extensions() -> None:
    """For a build to call while it waits for its chapters."""
    for name in (
        *builtin_extensions,
        "myst_nb.sphinx_ext",
        "sphinx_book_theme",
        "sphinxcontrib.bibtex",
    ):
        import_module(name)


def _run_sphinx(source: Path, html: Path, title: str) -> Any:
    """Return its environment, which knows what the pages show and cite."""
    complaints, collecting = io.StringIO(), gc.isenabled()
    gc.disable()  # it keeps nearly all that it makes
    try:
        with patch_docutils(source), docutils_namespace():
            doctrees = html.with_name("doctrees")
            names = {"project": title, "html_title": title}
            app = Sphinx(source, source, html, doctrees, "html", names, None, complaints)
            app.build()
    except SphinxError as error:
        complaints.write(str(error))
    finally:
        if collecting:
            gc.enable()
    if text := complaints.getvalue().replace(f"{source}/", ""):
        raise BuildError(f"the chapters ran, but Sphinx could not render them:\n{text}")
    return app.env


def write_html(
    book: Book, chapters: list[Chapter], folder: Path, solutions: bool = True, record: bool = True
) -> Path:
    """Turn the chapters into HTML inside the empty `folder`, and return where it is.

    Without `record` there are only the pages, with plain cells, and links to data lead nowhere.
    """
    credits = credits_for(chapter.name for chapter in chapters)
    sources = Sources(book, chapters, credits, solutions)
    source, html = folder / "source", folder / "html"
    shutil.copytree(THEME, source, ignore=shutil.ignore_patterns("__pycache__"))
    (html / "_static").mkdir(parents=True)
    if any(c.playgrounds for c in chapters) and not (record and write_runtime(html / "_static")):
        chapters = [replace(chapter, playgrounds=[]) for chapter in chapters]
    with ThreadPoolExecutor(1) as meanwhile:
        vega = meanwhile.submit(live.write_vega, chapters, html / "_static")
        drawn = meanwhile.submit(write_drawings, chapters if record else [], html)
        write_pages(book, chapters, source, sources.withheld)
        (source / "references.bib").write_text(additions.references(book), encoding="utf-8")
        additions.copy_pictures(book, source)
        made = _run_sphinx(source, html, credits.title)
        if record:
            write_archive(chapters, html)
            cited = [
                x.key for each in made.domaindata["cite"]["citation_refs"] for x in each.targets
            ]
            sources.write(html, made.images, cited)
        vega.result()
        drawn.result()
    return html
