"""Where the book's sources are, and in what order it is read."""

import copy
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import jupytext

from driftbandits.errors import InputError
from driftbandits.folders import BOOK
from driftbandits.inputs import literal

FURTHER = "Further chapters"
TITLE = re.compile(r"(?m)^# +(.+?) *$")


@lru_cache(maxsize=64)
def _parsed(text: str) -> Any:
    return jupytext.reads(text, "py")


def read_chapter(source: Path) -> Any:
    """A chapter's .py as a notebook. A build asks for each several times, and parsing is slow."""
    return copy.deepcopy(_parsed(source.read_text(encoding="utf-8")))


def inputs(notebook: Any) -> list[tuple[str, str, list[str]]]:
    """What the two files of a pair must share."""
    return [(c.cell_type, c.source, c.metadata.get("tags", [])) for c in notebook.cells]


def tagged(notebook: Any, tag: str) -> list[Any]:
    code = (cell for cell in notebook.cells if cell.cell_type == "code")
    return [cell for cell in code if tag in cell.metadata.get("tags", [])]


def title_cell(notebook: Any) -> Any:
    titled = (c for c in notebook.cells if c.cell_type == "markdown" and TITLE.search(c.source))
    return next(titled, None)


def title_of(notebook: Any) -> str | None:
    cell = title_cell(notebook)
    return TITLE.findall(cell.source)[0] if cell else None


@dataclass(frozen=True)
class Book:
    root: Path = BOOK
    excerpt: bool = False
    """Whether it may refer to chapters that it does not have, as a build's sources may."""

    @property
    def folder(self) -> Path:
        return self.root / "notebooks"

    def source(self, chapter: str) -> Path:
        return self.folder / f"{chapter}.py"

    def parts(self) -> dict[str, list[str]]:
        """Each part's title with its chapters and pages. A notebook that is not listed comes last."""
        path = self.folder / "contents.yaml"
        parts: Any = literal(path.read_text(encoding="utf-8"))
        if not (isinstance(parts, dict) and all(isinstance(p, list) for p in parts.values())):
            raise InputError(f"{path} must give each part's title a list of chapters")
        present = {source.stem for source in path.parent.glob("*.py")}
        known = present | {page.stem for page in path.parent.glob("*.md")}
        names = {title: [str(c).removesuffix(".md") for c in part] for title, part in parts.items()}
        parts = {title: [name for name in part if name in known] for title, part in names.items()}
        listed = {name for part in parts.values() for name in part}
        return parts | {FURTHER: [*parts.get(FURTHER, []), *sorted(present - listed)]}

    def chapters(self) -> list[str]:
        return [c for part in self.parts().values() for c in part if self.source(c).exists()]

    def pages(self) -> list[str]:
        return [p for part in self.parts().values() for p in part if not self.source(p).exists()]


def is_ours(chapter: str) -> bool:
    """Whether this is one of the report's chapters, or a reader's copy of one."""
    return Book().source(chapter).is_file()


def find_book() -> Book:
    """The reader's copy in the current folder, or else the one that came with the package."""
    return Book(Path.cwd()) if Path("notebooks/contents.yaml").is_file() else Book()
