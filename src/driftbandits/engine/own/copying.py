"""Copy a class that has no file to run again, such as one in a cell, with all that it reaches.

cloudpickle alone would hand back the same class within a process, and would part the functions
that share a closure or a module.
"""

import functools
import io
import marshal
import pickle
import random
import sys
import threading
from collections.abc import Collection
from types import CellType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from driftbandits.bytecode import names_in
from driftbandits.engine.own.modules import Modules, apart
from driftbandits.errors import InputError

_KEPT = ("__name__", "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__")
_LOCKS = type(threading.Lock()), type(threading.RLock())


def _shared() -> tuple[Any, ...]:
    """What belongs to the process, and is not copied. Each run seeds the two generators."""
    return random.seed.__self__, np.random.rand.__self__, sys.stdout, sys.stderr  # type: ignore[attr-defined]


def _shared_at(position: int) -> Any:
    return _shared()[position]


class _Scope:
    """Stands for a module's globals. It unpickles as an empty module, which its users fill."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names

    def __reduce__(self) -> Any:
        about = {k: self.names[k] for k in ("__package__", "__file__") if k in self.names}
        return _module, (self.names.get("__name__", "__main__"),), about


def _module(name: str) -> ModuleType:
    module = ModuleType(name)
    vars(module)["__builtins__"] = __builtins__
    return module


def _itself(module: ModuleType) -> ModuleType:
    return module


def _function(code: bytes, module: ModuleType, cells: Any) -> FunctionType:
    return FunctionType(marshal.loads(code), vars(module), closure=cells)


def _fill_function(function: FunctionType, state: Any) -> None:
    names, attributes = state
    function.__globals__.update(names)
    for name, value in attributes.items():
        setattr(function, name, value)


def _cell() -> CellType:
    return CellType()


def _fill_cell(cell: CellType, contents: list[Any]) -> None:
    [cell.cell_contents] = contents


def _lock(reentrant: bool) -> Any:
    return threading.RLock() if reentrant else threading.Lock()


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def _is_view(value: Any) -> bool:
    if not (type(value) is np.ndarray and type(value.base) is np.ndarray):
        return False
    return value.flags.writeable and value.base.flags.forc and not value.dtype.hasobject


def _is_unseeded(value: Any) -> bool:
    if not isinstance(value, np.random.Generator):
        return False
    entropy = getattr(value.bit_generator.seed_seq, "entropy", None)
    return isinstance(entropy, int) and entropy >= 2**96  # the system gives 128 bits


class _Copier(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO, readers: dict[str, ModuleType]) -> None:
        super().__init__(file)
        self.readers, self.shared = readers, [*map(id, _shared())]
        self.scopes: dict[int, _Scope] = {}
        self.imported: dict[str, ModuleType] = {}  # by the methods, as they run

    def scope(self, names: dict[str, Any]) -> _Scope | ModuleType:
        module = sys.modules.get(names.get("__name__", ""))
        if module and module.__name__ != "__main__" and vars(module) is names:
            return module
        return self.scopes.setdefault(id(names), _Scope(names))

    def function(self, function: FunctionType) -> Any:
        code, names, scope = (
            function.__code__,
            function.__globals__,
            self.scope(function.__globals__),
        )
        used = names_in(code, "LOAD_GLOBAL", "LOAD_NAME") if isinstance(scope, _Scope) else ()
        used += names_in(code, "LOAD_CONST") if "globals" in used else ()
        packages = {name.partition(".")[0] for name in names_in(code, "IMPORT_NAME")}
        self.imported |= {k: v for k, v in self.readers.items() if k.partition(".")[0] in packages}
        attributes = {name: getattr(function, name) for name in _KEPT} | vars(function)
        state = {name: names[name] for name in used if name in names}, attributes
        parts = marshal.dumps(code), scope, function.__closure__
        return _function, parts, state, None, None, _fill_function

    def reducer_override(self, item: Any) -> Any:
        if id(item) in self.shared:
            return _shared_at, (self.shared.index(id(item)),)
        if type(item) in _LOCKS:
            return _lock, (type(item) is _LOCKS[1],)
        if _is_unseeded(item):
            return np.random.default_rng, ()
        if isinstance(item, np.lib.npyio.NpzFile):  # it holds its file open
            return dict, (dict(item),)
        if _is_view(item):
            offset = item.ctypes.data - item.base.ctypes.data
            return np.ndarray, (item.shape, item.dtype, item.base, offset, item.strides)
        if isinstance(item, CellType):
            contents = None if item == CellType() else [item.cell_contents]
            return _cell, (), contents, None, None, _fill_cell
        if isinstance(item, ModuleType) and sys.modules.get(item.__name__) is not item:
            left_out = ("__builtins__", "__loader__", "__spec__")
            members = {name: value for name, value in vars(item).items() if name not in left_out}
            return _itself, (self.scope(vars(item)),), members
        if isinstance(item, functools._lru_cache_wrapper):
            return _cached, (item.__wrapped__, item.cache_parameters())
        reduced = super().reducer_override(item)
        if reduced is not NotImplemented and isinstance(item, FunctionType):
            return self.function(item)
        if reduced is not NotImplemented and len(reduced) > 2:  # a class, by value
            make, (*parts, _identity, extra), *rest = reduced
            return make, (*parts, None, extra), *rest
        return reduced


def freeze(value: Any, packages: Collection[str] = ()) -> bytes:
    """The value with the reader's code that it reaches, counting these packages as theirs."""
    file = io.BytesIO()
    with apart(packages) as readers:
        copier = _Copier(file, readers)
        try:
            copier.dump(value)
            written: dict[str, ModuleType] = {}
            while len(written) < len(copier.imported):
                copier.dump(written := dict(copier.imported))
        except (pickle.PicklingError, TypeError, AttributeError, ValueError) as error:
            raise InputError(
                f"each run gets a copy of your class and of the variables that it uses, but {error}; "
                "make that in __init__, or save the class in a file and name it as FILE.py:Class"
            ) from None
    return file.getvalue()


def thaw(frozen: bytes, modules: Modules) -> Any:
    """A new copy. The modules that its methods import are added to `modules`."""
    file = io.BytesIO(frozen)
    reader = pickle.Unpickler(file)
    value = reader.load()
    while file.tell() < len(frozen):
        modules.loaded.update(reader.load())
    return value
