"""A reader's function and all that it reads, as a value that can be compared and rebuilt.

numba takes a global for a constant. Machine code is therefore filed under a snapshot and compiled
from that snapshot alone, so nothing that it depends on can change unnoticed.
"""

import sys
import sysconfig
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, is_dataclass
from enum import Enum
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numba.core.dispatcher import Dispatcher

from driftbandits.bytecode import names_in

_LIBRARIES = {"driftbandits", "numba", "numpy", *sys.stdlib_module_names} - {"__main__"}
_INSTALLED = sysconfig.get_path("purelib"), sysconfig.get_path("platlib")
Members = tuple[tuple[str, Any], ...]


def in_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES


@dataclass(frozen=True)
class Function:
    code: CodeType
    file: str
    globals: Members
    cells: tuple[Any, ...]
    defaults: Any
    keyword_defaults: Members


@dataclass(frozen=True)
class Unusable:
    """Stands for what machine code cannot read. It is a fault only in a method that is called."""

    kind: str


@dataclass(frozen=True)
class _Namespace:
    name: str
    members: Members


@dataclass(frozen=True)
class _Array:
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    data: bytes
    original: Any = field(compare=False)


@dataclass(frozen=True)
class _Tuple:
    cls: Any
    items: tuple[Any, ...]


@dataclass(frozen=True)
class _Recursion:
    code: CodeType


class _Kept:
    """A value that is used as it is, and compared by `key`."""

    def __init__(self, value: Any, key: Any) -> None:
        self.value, self.key = value, key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Kept) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


_first_seen: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
_tuple_classes: dict[Any, Any] = {}


def tuple_class(cls: Any) -> Any:
    """One class for a named tuple, however often its file is loaded."""
    if not hasattr(cls, "_fields"):
        return tuple
    return _tuple_classes.setdefault((cls.__name__, cls._fields, repr(cls._field_defaults)), cls)


def make_tuple(cls: Any, items: Any) -> tuple[Any, ...]:
    return tuple.__new__(tuple_class(cls), items)


def snapshot(value: Any, wanted: tuple[str, ...] = (), within: tuple[int, ...] = ()) -> Any:
    """`wanted` names the members that may be read of a module or class; `within` stops cycles."""
    if isinstance(value, np.ndarray) and type(value) is np.ndarray and not value.dtype.hasobject:
        return _Array(value.dtype, value.shape, value.tobytes(), value)
    if isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | Enum | None):
        exact = value.tobytes() if isinstance(value, np.generic) else repr(value)
        return _Kept(
            value, (type(value).__name__, exact)
        )  # 1, 1.0 and True are equal, but not alike
    if isinstance(value, tuple):
        items = tuple(snapshot(item, wanted, within) for item in value)
        return _Tuple(tuple_class(type(value)), items)
    if isinstance(value, FunctionType) and _is_readers(value):
        return _Recursion(value.__code__) if id(value) in within else _function(value, within)
    if isinstance(value, Dispatcher):
        return _jitted(value, within)
    if isinstance(value, type) and issubclass(value, tuple) and hasattr(value, "_fields"):
        value = tuple_class(value)
    elif isinstance(value, type) and issubclass(value, BaseException | Enum):
        return _Kept(value, (value.__module__, value.__qualname__))
    elif _is_namespace(value):
        return _namespace(value, wanted, within)
    if callable(value) or isinstance(value, ModuleType):
        # By name, since each run has its own copy. Only a library's may be called.
        name = (getattr(value, each, None) for each in ("__module__", "__qualname__", "__name__"))
        return _Kept(value, id(value) if isinstance(value, type) else (type(value).__name__, *name))
    return Unusable(type(value).__name__)


def global_arrays(taken: Any) -> Iterator[Any]:
    """The arrays of which a snapshot holds copies."""
    if isinstance(taken, _Array):
        yield taken.original
    elif isinstance(taken, tuple) or is_dataclass(taken):
        for part in taken if isinstance(taken, tuple) else vars(taken).values():
            yield from global_arrays(part)


def _is_readers(function: FunctionType) -> bool:
    module = function.__globals__.get("__name__", "")
    return not in_library(module) and not function.__code__.co_filename.startswith(_INSTALLED)


def _is_namespace(value: Any) -> bool:
    if isinstance(value, ModuleType):
        return not in_library(value.__name__)
    if not isinstance(value, type):
        return False
    return value.__module__.startswith("driftbandits.") or not in_library(value.__module__)


def _namespace(value: Any, wanted: tuple[str, ...], within: tuple[int, ...]) -> Any:
    if within.count(id(value)) > 2:
        return Unusable("circular reference")
    found = class_members(value) if isinstance(value, type) else vars(value)
    within = (*within, id(value))

    def take(member: Any) -> Any:
        if isinstance(value, type) and isinstance(member, FunctionType) and not _is_readers(member):
            return _function(member, within)  # a built-in method, called as Parent.method(self)
        return snapshot(member, wanted, within)

    members = ((name, take(_unwrapped(found[name]))) for name in wanted if name in found)
    return _Namespace(value.__name__, tuple(members))


def _unwrapped(member: Any) -> Any:
    return member.__func__ if isinstance(member, staticmethod) else member


def class_members(cls: type) -> dict[str, Any]:
    return {
        name: member
        for base in cls.__mro__[-2::-1]
        for name, member in vars(base).items()
        if not name.startswith("__")
    }


def _function(function: FunctionType, within: tuple[int, ...]) -> Function:
    code, scope = function.__code__, function.__globals__
    wanted, within = names_in(code, "LOAD_ATTR", "LOAD_METHOD"), (*within, id(function))

    def take(value: Any) -> Any:
        return snapshot(value, wanted, within)

    return Function(
        code,
        code.co_filename,
        tuple((name, take(scope[name])) for name in names_in(code, "LOAD_GLOBAL") if name in scope),
        tuple(take(_contents(cell)) for cell in function.__closure__ or ()),
        take(function.__defaults__),
        tuple((name, take(value)) for name, value in (function.__kwdefaults__ or {}).items()),
    )


def _contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return Unusable("variable without a value")


def _jitted(helper: Any, within: tuple[int, ...]) -> _Kept:
    """A `numba.njit` helper keeps the globals that it was compiled with, in a plain class too."""
    now = snapshot(helper.py_func, (), within)
    if isinstance(now, _Recursion):
        return _Kept(helper, now)
    if not helper.signatures:
        _first_seen[helper] = now
    declared = () if helper._can_compile else tuple(helper.nopython_signatures)
    return _Kept(
        helper, (_first_seen.setdefault(helper, now), now, repr(helper.targetoptions), declared)
    )


def rebuild(function: Function, jit: Callable[[FunctionType], Any]) -> FunctionType:
    """A copy that reads only the snapshot. Its helpers are copies too, passed through `jit`."""
    helpers: dict[CodeType, Any] = {}

    def copy(taken: Function) -> FunctionType:
        cells = tuple(CellType() for _ in taken.cells)
        # numba can link a recursive call only within a module that exists.
        made = FunctionType(taken.code, {"__name__": "__main__"}, closure=cells)
        made.__defaults__ = restore(taken.defaults)
        made.__kwdefaults__ = {name: restore(item) for name, item in taken.keyword_defaults}
        helpers[taken.code] = jit(made)
        made.__globals__.update((name, restore(item)) for name, item in taken.globals)
        for cell, item in zip(cells, taken.cells, strict=True):
            cell.cell_contents = restore(item)
        return made

    def restore(taken: Any) -> Any:
        match taken:
            case Function():
                copy(taken)
                return helpers[taken.code]
            case _Recursion():
                return helpers[taken.code]
            case _Namespace():
                module = ModuleType(taken.name)
                vars(module).update((name, restore(item)) for name, item in taken.members)
                return module
            case _Array():
                return np.frombuffer(taken.data, taken.dtype).reshape(taken.shape)
            case _Tuple():
                return make_tuple(taken.cls, map(restore, taken.items))
            case _Kept():
                return taken.value
        return taken

    return copy(function)
