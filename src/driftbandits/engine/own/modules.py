"""Imports for one run, in which the reader's modules are new and the libraries are the usual ones."""

import sys
import sysconfig
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from driftbandits.bytecode import names_in
from driftbandits.folders import PACKAGE


class Source(NamedTuple):
    """A module as it was read. A package has the folders of its submodules."""

    file: str | None
    text: bytes
    folders: tuple[str, ...] | None = None


Sources = dict[str, Source]
_lock = threading.RLock()  # `sys.modules` and `sys.path` belong to the whole process
_thread = threading.local()
_libraries = {"__main__"}  # the imported modules that are known not to be a reader's
_active: "Modules | None" = None


@cache
def _holds_libraries(folder: Path) -> bool:
    if folder == Path(sysconfig.get_path("stdlib")) or folder.name.endswith(("-packages", ".zip")):
        return True  # Pyodide keeps the standard library in a zip
    with suppress(OSError):
        return any(folder.glob("*.dist-info"))
    return False


def _is_readers(spec: Any) -> bool:
    """Whether a module is Python source that was not installed."""
    if not isinstance(spec, ModuleSpec) or spec.name.partition(".")[0] == PACKAGE.name:
        return False
    if spec.origin and not (spec.has_location and spec.origin.endswith(".py")):
        return False
    depth = spec.name.count(".")
    places = [Path(each) for each in spec.submodule_search_locations or [spec.origin or ""] if each]
    roots = [place.parents[depth] for place in places if depth < len(place.parents)]
    return bool(roots) and not any(map(_holds_libraries, roots))


@lru_cache(maxsize=256)
def _code(source: Source) -> CodeType:
    """From the text, since a .pyc misses an edit of the same size within a second."""
    return compile(source.text, source.file or "", "exec", dont_inherit=True)


class Modules:
    """One copy of a reader's modules. Each is read once into `sources`, which copies may share."""

    def __init__(self, folder: str | None = None, sources: Sources | None = None) -> None:
        self.sources = {} if sources is None else sources
        self.loaded: dict[str, ModuleType | None] = {}
        # After the libraries, so that a random.py hides nothing, and before any other folder.
        usual = _thread.path
        libraries = [entry for entry in usual if _is_library_path(entry)]
        self.path = [*libraries, *filter(None, [folder]), *(e for e in usual if e not in libraries)]

    def enter(self) -> None:
        """Make this the copy that `import` finds, until another is entered."""
        if _active is not self:
            _switch(self)

    def run_file(self, file: str) -> ModuleType:
        """The file as a module: under its own name if `import` would find it, as a helper may."""
        self.enter()
        name = Path(file).stem
        source = self._source(name) if name.isidentifier() else None
        if source and source.file == file:
            return import_module(name)
        name = f"<{name.replace('.', ' ')}>"
        if name not in sys.modules:
            if name not in self.sources:
                self.sources[name] = Source(file, Path(file).read_bytes())
            sys.modules[name] = module_from_spec(self._spec(name))
            self.exec_module(sys.modules[name])
        return sys.modules[name]

    def read_ahead(self) -> None:
        """Read what the methods will import when they run, perhaps on a worker with no such file."""
        self.enter()
        done: set[str] = set()
        while pending := self.sources.keys() - done:
            done |= pending
            for name in pending:
                with suppress(SyntaxError, ValueError, OSError):  # importing it will say so
                    self._read_imports(name)

    def _read_imports(self, name: str) -> None:
        source = self.sources[name]
        package = name if source.folders else name.rpartition(".")[0]
        members = names_in(_code(source), "IMPORT_FROM")
        for imported in names_in(_code(source), "IMPORT_NAME"):
            for module in imported, f"{package}.{imported}".strip("."):
                for wanted in module, *(f"{module}.{member}" for member in members):
                    self._source(wanted)

    def _source(self, name: str) -> Source | None:
        """None for a library's module, and for one that does not exist."""
        if not name or name in self.sources or (name in sys.modules and name not in self.loaded):
            return self.sources.get(name)
        parent, folders = name.rpartition(".")[0], None
        if parent and not (folders := (self._source(parent) or Source(None, b"")).folders):
            return None
        return self._read(name, folders)

    def _read(self, name: str, path: Any) -> Source | None:
        finders = (each for each in sys.meta_path if not isinstance(each, Modules))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in finders)), None)
        if spec and _is_readers(spec):
            text = Path(spec.origin).read_bytes() if spec.origin else b""
            folders = spec.submodule_search_locations
            self.sources[name] = Source(spec.origin, text, folders and tuple(folders))  # type: ignore[arg-type]
        return self.sources.get(name)

    def _spec(self, name: str) -> ModuleSpec:
        source, loader = self.sources[name], self
        self.loaded[name] = None
        spec = ModuleSpec(name, loader, origin=source.file)  # type: ignore[arg-type]
        spec.has_location = bool(source.file)
        spec.submodule_search_locations = list(source.folders) if source.folders else None
        return spec

    # Python's import system calls these three.

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return self._spec(name) if name in self.sources or self._read(name, path) else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(_code(self.sources[module.__name__]), vars(module))


@cache
def _is_library_path(entry: str) -> bool:
    return entry.startswith(sysconfig.get_path("stdlib")) or _holds_libraries(Path(entry))


def _switch(new: Modules | None) -> None:
    global _active
    if old := _active:
        old.loaded = {name: sys.modules.pop(name, None) for name in old.loaded}
        old.path = sys.path
        sys.meta_path.remove(old)
    if new:
        sys.modules.update({name: module for name, module in new.loaded.items() if module})
        sys.path = new.path
        sys.meta_path.insert(0, new)
    _active = new


def inside() -> bool:
    """Whether this thread is within `apart`, as it is when a reader's code starts a race."""
    return getattr(_thread, "path", None) is not None


@contextmanager
def apart(packages: Collection[str] = ()) -> Iterator[dict[str, ModuleType]]:
    """Set aside the reader's modules that this process has imported, and these installed ones."""
    with _lock:
        outer, outer_path, path = _active, getattr(_thread, "path", None), sys.path
        _switch(None)
        unknown = {name: sys.modules[name] for name in sys.modules.copy().keys() - _libraries}
        names = {k for k, module in unknown.items() if _is_readers(getattr(module, "__spec__", 0))}
        _libraries.update(unknown.keys() - names)
        if packages:
            names |= {name for name in sys.modules.copy() if name.partition(".")[0] in packages}
        hidden, _thread.path = {name: sys.modules.pop(name) for name in names}, path
        try:
            yield hidden
        finally:
            _switch(None)
            sys.modules.update(hidden)
            sys.path, _thread.path = path, outer_path
            _switch(outer)
