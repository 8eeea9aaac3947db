"""What a reader's copy adds beside its chapters: pages, references and pictures."""

import shutil
from pathlib import Path

from pybtex.database import parse_string
from pybtex.exceptions import PybtexError

from driftbandits.book.contents import Book
from driftbandits.errors import InputError
from driftbandits.folders import PAGES

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path.name} is not in UTF-8; save it in that encoding") from None


def own_pages() -> set[str]:
    return {page.stem for page in PAGES.glob("*.md")} | {"search", "genindex"}


def pages(book: Book) -> dict[str, str]:
    """The text of each listed page."""
    for name in (*book.pages(), *book.chapters()):
        if name.lower() in own_pages():
            raise InputError(f"the report has its own page called {name}; rename yours")
    return {name: _text(book.folder / f"{name}.md") for name in book.pages()}


def references(book: Book) -> str:
    """The book's bibliography and the reader's, as one."""
    texts, owners = [], dict[str, str]()
    for path in [PAGES / "references.bib", *sorted(book.folder.glob("[!.]*.bib"))]:
        texts.append(_text(path))
        try:
            keys = parse_string(texts[-1], "bibtex").entries
        except PybtexError as error:
            raise InputError(f"{path.name} cannot be read as BibTeX: {error}") from None
        for key in keys:
            if key.lower() in owners:
                raise InputError(f"{path.name}: {owners[key.lower()]} has the key {key}; rename it")
            owners[key.lower()] = path.name if len(texts) > 1 else "the report's bibliography"
    return "\n".join(texts)


def bibliographies(book: Book, cited: set[str] | None) -> list[str]:
    """The reader's files that have one of these keys, or all of them."""
    keys = {key.lower() for key in cited or ()}
    return [
        path.name
        for path in sorted(book.folder.glob("[!.]*.bib"))
        if cited is None or keys & set(map(str.lower, parse_string(_text(path), "bibtex").entries))
    ]


def check(book: Book) -> None:
    pages(book)
    references(book)


def copy_pictures(book: Book, folder: Path) -> None:
    """Sphinx publishes only those that a page shows."""
    for path in book.folder.rglob("*"):
        if path.suffix.lower() in PICTURES and path.is_file():
            target = folder / path.relative_to(book.folder)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
