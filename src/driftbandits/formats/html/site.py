"""Have Sphinx turn the pages into a site."""

import gc
import io
import shutil
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

from sphinx.application import Sphinx, builtin_extensions
from sphinx.errors import SphinxError
from sphinx.util.docutils import docutils_namespace, patch_docutils

from driftbandits.book import additions
from driftbandits.book.contents import Book
from driftbandits.edition.archive import write_archive
from driftbandits.edition.chapter import Chapter
from driftbandits.errors import BuildError
from driftbandits.folders import THEME
from driftbandits.formats import live
from driftbandits.formats.html.pages import write_pages


def import_extensions() -> None:
    """For a build to call while it waits for its chapters."""
    for name in (
        *builtin_extensions,
        "myst_nb.sphinx_ext",
        "sphinx_book_theme",
        "sphinxcontrib.bibtex",
    ):
        import_module(name)


def _run_sphinx(source: Path, html: Path) -> str:
    """Return its complaints."""
    complaints, collecting = io.StringIO(), gc.isenabled()
    gc.disable()  # it keeps nearly all that it makes
    try:
        with patch_docutils(source), docutils_namespace():
            doctrees = html.with_name("doctrees")
            Sphinx(source, source, html, doctrees, "html", status=None, warning=complaints).build()
    except SphinxError as error:
        complaints.write(str(error))
    finally:
        if collecting:
            gc.enable()
    return complaints.getvalue().replace(f"{source}/", "")


def write_html(book: Book, chapters: list[Chapter], folder: Path) -> Path:
    """Turn the chapters into HTML inside the empty `folder`, and return where it is."""
    source, html = folder / "source", folder / "html"
    shutil.copytree(THEME, source, ignore=shutil.ignore_patterns("__pycache__"))
    (html / "_static").mkdir(parents=True)
    with ThreadPoolExecutor(1) as meanwhile:
        vega = meanwhile.submit(live.write_vega, chapters, html / "_static")
        write_pages(book, chapters, source)
        (source / "references.bib").write_text(additions.references(book), encoding="utf-8")
        additions.copy_pictures(book, source)
        write_archive(chapters, html)
        if complaints := _run_sphinx(source, html):
            raise BuildError(f"the chapters ran, but Sphinx could not render them:\n{complaints}")
        vega.result()
    return html
