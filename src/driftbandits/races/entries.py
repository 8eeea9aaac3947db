"""Which files of a folder are a contest's entries, and which class of a file is its policy."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from driftbandits.engine.own.loading import classes_in, load_file
from driftbandits.engine.specs import PolicySpec
from driftbandits.errors import InputError

NO_POLICY = "defines no class with both choose and update"


def list_entries(folder: Path) -> tuple[list[Path], list[Path]]:
    """The .py files, and whatever else a reader may have meant as an entry."""
    if not folder.is_dir():
        raise InputError(f"--entries {folder}: name a folder with one policy in each .py file")
    seen = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "__"))]
    files = [
        path
        for path in seen
        if path.suffix.lower() == ".py" and not path.name.startswith("_") and not path.is_dir()
    ]
    if not files:
        raise InputError(f"--entries {folder} has no entry; put one policy in each .py file there")
    return files, [path for path in seen if path not in files]


def is_imported(file: Path, others: Iterable[Path]) -> bool:
    """Judged from the others' text, since they must not run here."""
    name = re.escape(file.stem)
    statement = re.compile(rf"^[ \t]*(?:from +|import +(?:[\w. ]+, *)*){name}\b", re.MULTILINE)
    readable = (other for other in others if other.is_file() and os.access(other, os.R_OK))
    texts = (other.read_text("utf-8-sig", "replace") for other in readable if other != file)
    return any(map(statement.search, texts))


def _name_of_policy(module: ModuleType) -> str:
    """A file's policy is not imported, nor a base of another, nor a private extra.

    Where that leaves several, `__all__` may choose.
    """
    able = {
        cls: name
        for name, cls in classes_in(module).items()
        if all(callable(getattr(cls, method, None)) for method in ("choose", "update"))
    }
    leaves = able.keys() - {base for cls in able for base in cls.__mro__[1:]}
    found = {cls for cls in leaves if not cls.__name__.startswith("_")} or leaves
    found = {cls for cls in found if able[cls] in getattr(module, "__all__", ())} or found
    if not found:
        raise InputError(NO_POLICY)
    if len(found) > 1:
        listed = ", ".join(sorted(cls.__name__ for cls in found))
        raise InputError(f"has several policies ({listed}); name one in __all__")
    return able[found.pop()]


def policy_in(file: Path) -> PolicySpec:
    cls, origin = load_file(file.resolve(), _name_of_policy)
    return PolicySpec(cls.__name__, cls, file=origin)
