"""Lay a build's sources out as the folder that it was made in, leaving the build as it is."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from driftbandits.book.contents import Book, read_chapter
from driftbandits.book.plan import Planned
from driftbandits.book.study import is_inside
from driftbandits.edition.sources.recipe import SOURCES, Recipe
from driftbandits.errors import InputError
from driftbandits.files import checksum
from driftbandits.inputs import literal


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _supply(recipe: Recipe, offered: Sequence[Path], folder: Path) -> dict[str, str]:
    """Put each withheld file in its place. Return where those are that have none in the folder."""
    at_hand, moved = {checksum(path): path for path in offered}, {}
    for file in offered:
        if checksum(file) not in {each.sha256 for each in recipe.withheld}:
            fault = (
                "differs from every file that the build names" if file.is_file() else "is no file"
            )
            raise InputError(f"--with {file} {fault}; its last page gives their checksums")
    for each in recipe.withheld:
        path, inside = at_hand.get(each.sha256), is_inside(each.name)
        if not inside and checksum(os.path.expanduser(each.name)) == each.sha256:
            continue
        if path and inside:
            _copy(path, folder / each.name)
        elif path:
            moved[each.name] = str(path.resolve())
        elif each.required:
            raise InputError(
                f"the build needs {each.name} (SHA-256 {each.sha256}) and does not hold it; "
                "ask its authors for the file, and add --with FILE"
            )
    return moved


def _redirected(value: Any, moved: dict[str, str]) -> Any:
    if isinstance(value, list):
        return [_redirected(each, moved) for each in value]
    for old, new in moved.items():
        if isinstance(value, str) and f"{value}:".startswith(f"{old}:"):
            return new + value.removeprefix(old)
    return value


def unpack(build: Path, offered: Sequence[Path], folder: Path) -> tuple[Book, list[Planned]]:
    """Fill the empty `folder`, and return its book and the chapters to run there."""
    recipe, book = Recipe.read(build), Book(folder, excerpt=True)
    for name, expected in recipe.files.items():
        if checksum(path := build / SOURCES / name) != expected:
            raise InputError(f"{path} is missing or was changed after the build; ask for it again")
        _copy(path, folder / name)
    moved = _supply(recipe, offered, folder)
    listed = literal((book.folder / "contents.yaml").read_text(encoding="utf-8"))
    for name in Book().chapters():  # those that were not built hold the others' numbers
        if any(name in part for part in listed.values()) and not book.source(name).exists():
            _copy(Book().source(name), book.source(name))
    return book, [
        Planned(
            name, read_chapter(book.source(name)), {k: _redirected(given[k], moved) for k in given}
        )
        for name, given in recipe.chapters.items()
    ]
