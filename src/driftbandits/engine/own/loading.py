"""Loading a reader's class from a file, and saying where their code went wrong."""

import linecache
import re
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from driftbandits.engine.own.modules import Modules, Sources, apart
from driftbandits.engine.own.seeding import seeded
from driftbandits.errors import InputError, unknown

FILE_SPEC = re.compile(r"(?P<file>.+?\.py)(?::(?P<name>[^:]*)(?::(?P<params>.*))?)?")


class OwnCodeError(InputError):
    """A fault in the reader's code."""


def at_line(what: str, file: str, line: int | None) -> OwnCodeError:
    place = Path(file).name if Path(file).is_file() else "its cell"
    return OwnCodeError(
        f"{what}\n  {place}, line {line}: {linecache.getline(file, line or 0).strip()}"
    )


def blame(what: str, error: BaseException, files: set[str], called: Any = None) -> InputError:
    """The error as a refusal that quotes the last line of these files that it passed through.

    If there is none, the function that was `called` could not take its arguments.
    """
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if frame.filename in files]
    what = f"{what} raised {type(error).__name__}"
    if isinstance(error, SyntaxError) and Path(file := error.filename or "").is_file():
        return at_line(f"{what}: {error.msg}", file, error.lineno)  # a line that never ran
    what += f": {error}"
    if theirs:
        return at_line(what, theirs[-1].filename, theirs[-1].lineno)
    if (code := getattr(called, "__code__", None)) and code.co_filename in files:
        return at_line(what, code.co_filename, code.co_firstlineno)
    return InputError(what)


class ClassFile(NamedTuple):
    """Where a class comes from, with the text of its file and helpers as they were first read."""

    file: str
    name: str
    sources: Sources

    @property
    def folder(self) -> str:
        return str(Path(self.file).parent)

    def load(self, modules: Modules) -> type:
        return getattr(_run(self.file, modules), self.name)


def _run(file: str, modules: Modules) -> ModuleType:
    try:
        return modules.run_file(file)
    except (Exception, SystemExit) as error:
        raise blame(f"loading {Path(file).name}", error, {file}) from None


def classes_in(module: ModuleType) -> dict[str, type]:
    """Those that it defines, and does not just import."""
    members = vars(module).items()
    return {k: v for k, v in members if isinstance(v, type) and v.__module__ == module.__name__}


def load_file(path: Path, pick: Callable[[ModuleType], str]) -> tuple[type, ClassFile]:
    """The class that `pick` names, as the file defines it now, and how to load it again."""
    linecache.checkcache(str(path))
    with apart(), seeded(0, 0):
        modules = Modules(str(path.parent))
        module = _run(str(path), modules)
        modules.read_ahead()
    name = pick(module)
    return getattr(module, name), ClassFile(str(path), name, modules.sources)


def load_class(file: str, name: str | None) -> tuple[type, ClassFile]:
    def pick(module: ModuleType) -> str:
        classes = classes_in(module)
        if not name:
            raise InputError(f"name a class, as in {file}:{next(iter(classes), 'MyClass')}")
        if not isinstance(vars(module).get(name), type):
            raise unknown("class", name, classes)
        return name

    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise InputError(f"there is no file {file}; give its path from the folder that you run in")
    return load_file(path, pick)


def require_methods(cls: type, *signatures: str) -> None:
    for method in signatures:
        if not callable(getattr(cls, method.partition("(")[0], None)):
            raise InputError(f"{cls.__name__} needs a method {method}")
