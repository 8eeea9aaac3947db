"""A reader's copy of the chapters, which may be of another version than the package."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from pkgutil import resolve_name

from driftbandits.book.contents import Book
from driftbandits.errors import InputError
from driftbandits.version import __version__
from driftbandits.words import listed

FORMAT = 1
STAMP = ".driftbandits-copy.json"  # in notebooks/


def stamp() -> bytes:
    return json.dumps({"format": FORMAT, "version": __version__}).encode()


def _gone(statements: list[ast.stmt]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", None)
            for name in (f"{module}.{a.name}" if module else a.name for a in node.names):
                try:
                    if name.startswith("driftbandits.") and not name.startswith(_KINDS):
                        resolve_name(name.removesuffix(".*"))
                except (ImportError, AttributeError):
                    yield name


_KINDS = "driftbandits.notebook.kinds"  # a misspelt kind has a message of its own


def require_current(book: Book, chapters: dict[str, list[ast.stmt]]) -> None:
    """Refuse, all at once, the chapters that import names which an earlier version had."""
    gone = {chapter: name for chapter, code in chapters.items() for name in _gone(code)}
    version = "0.2 or earlier"
    with suppress(OSError, ValueError, KeyError, TypeError):
        version = json.loads((book.folder / STAMP).read_bytes())["version"]
    if gone and version != __version__:
        raise InputError(
            f"notebooks/ is a copy from version {version}, and these chapters import names that "
            f"{__version__} does not have, such as {next(iter(gone.values()))}: {listed(gone)}. "
            "To upgrade, rename notebooks/ to notebooks-old/, run `driftbandits init .`, and copy "
            "your own chapters back. Your policies, worlds and parameter files stay as they are."
        )
