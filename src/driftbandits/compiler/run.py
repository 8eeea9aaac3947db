"""Run a loop over three plain Python objects as machine code.

An object's `__init__` runs in Python. Its attributes are then laid out as a struct, and numba
compiles its methods as they stand. Arrays are shared with the Python object, and whatever the run
rebinds is copied back. docs/architecture.md says why this is not `jitclass`.
"""

import hashlib
import itertools
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple

import numba
from numba.extending import register_jitable

from driftbandits.compiler.attributes import for_python, is_numeric, kind, readers_attributes
from driftbandits.compiler.layout import Struct, packer, struct_class, unpacker
from driftbandits.compiler.reach import attributes_in
from driftbandits.compiler.readers.pipeline import careful_helper, careful_options
from driftbandits.compiler.readers.refusals import refusal
from driftbandits.compiler.readers.snapshot import (
    Function,
    Members,
    class_members,
    global_arrays,
    rebuild,
    snapshot,
)
from driftbandits.compiler.speed import lending, vectors  # noqa: F401 (they teach numba)
from driftbandits.compiler.speed.inlining import INLINED, Entry
from driftbandits.fingerprint import FINGERPRINT
from driftbandits.marks import JITABLE, is_built_in


class _ReadersCode(NamedTuple):
    """Stands for a reader's class, which is a new object each time that its file is loaded."""

    methods: Members


class _Program(NamedTuple):
    entry: Any
    rebound: list[list[str]]


_programs: dict[Any, _Program] = {}
_registration = threading.RLock()
_serial = itertools.count()


def _methods(members: dict[str, Any]) -> dict[str, Any]:
    return {name: member for name, member in members.items() if isinstance(member, FunctionType)}


@cache
def _constants(cls: type) -> dict[str, Any]:
    return {name: value for name, value in class_members(cls).items() if is_numeric(value)}


def _code(item: Any) -> Any:
    cls = type(item)
    if is_built_in(cls):
        return cls
    methods = _methods(class_members(cls)).items()
    return _ReadersCode(tuple((name, snapshot(method)) for name, method in methods))


def _attributes(item: Any, codes: tuple[Any, ...]) -> dict[str, Any]:
    cls: Any = type(item)
    if is_built_in(cls):
        return _constants(cls) | vars(item)
    return readers_attributes(item, class_members(cls), list(global_arrays(codes)))


@cache
def _register(code: Any) -> tuple[type[Struct], str, dict[str, Any]]:
    """Tell numba of a class. Return its kind of struct, a name unique to it, and its methods."""
    if isinstance(code, type):
        methods = _methods(class_members(code))
        made = struct_class(code.__name__, methods, lambda _: INLINED)
        made.is_built_in = True
        return made, f"{code.__module__} {code.__qualname__}", methods
    methods = {
        name: rebuild(method, careful_helper) if isinstance(method, Function) else method.value
        for name, method in code.methods
    }
    made = struct_class("Readers", methods, careful_options)
    return made, str(next(_serial)), methods


@cache
def _reached(loop: Callable[..., Any], codes: Any, *operations: str) -> set[str]:
    with _registration:
        methods = [method for code in codes for method in _register(code)[2].values()]
    return attributes_in([loop, *methods], *operations)


def _entry(world: Any, policy: Any, watcher: Any, arguments: Any) -> Any:
    # `_compile` supplies the missing names in a copy of this function.
    first, second, third = pack0(world), pack1(policy), pack2(watcher)  # type: ignore[name-defined]  # noqa: F821
    result = loop(first, second, third, *arguments)  # type: ignore[name-defined]  # noqa: F821
    return result, (unpack0(first), unpack1(second), unpack2(third))  # type: ignore[name-defined]  # noqa: F821


def _digest(text: str) -> str:
    return hashlib.sha256(f"{FINGERPRINT} {text}".encode()).hexdigest()[:16]


def _compile(loop: Callable[..., Any], codes: Any, attributes: Any, on_disk: bool) -> _Program:
    while JITABLE:
        function, options = JITABLE.pop()
        register_jitable(inline="never", **options)(function)
    classes = [_register(code) for code in codes]
    assigned = _reached(loop, codes, "STORE_ATTR")
    rebound = [[name for name in values if name in assigned] for values in attributes]
    names = {"__name__": __name__, "loop": numba.njit(loop, **INLINED)}
    identity = f"{loop.__module__} {loop.__qualname__}"
    for position, (made, label, _) in enumerate(classes):
        fields = {name: numba.typeof(value) for name, value in attributes[position].items()}
        struct = made(f"{made.__name__}_struct{_digest(f'{label} {fields}')}", fields)
        names[f"pack{position}"] = packer(struct, rebound[position])
        names[f"unpack{position}"] = unpacker(struct, rebound[position])
        identity += struct.name
    entry = FunctionType(_entry.__code__, names)
    # numba names its cache file after the function and would not notice an edited method.
    entry.__qualname__ = f"{loop.__name__}_{_digest(identity)}"
    dispatcher = numba.njit(entry, nogil=True, no_cfunc_wrapper=True, pipeline_class=Entry)
    if on_disk:
        with suppress(RuntimeError):  # numba found no writable folder, so each process compiles
            dispatcher.enable_caching()
    return _Program(dispatcher, rebound)


def _prepare(loop: Callable[..., Any], codes: Any, attributes: Any, arguments: Any) -> _Program:
    def for_these_types(on_disk: bool) -> _Program:
        dispatcher, rebound = _compile(loop, codes, attributes, on_disk)
        # Compiling now keeps its errors apart from those of the run, and spares each call a dispatch.
        return _Program(dispatcher.compile(tuple(map(numba.typeof, arguments))), rebound)

    if all(isinstance(code, type) for code in codes):
        return for_these_types(loop.__module__.startswith("driftbandits."))
    try:
        return for_these_types(False)
    except Exception as error:
        raise refusal(error) from error


def run_compiled(
    loop: Callable[..., Any], world: Any, policy: Any, watcher: Any, *rest: Any
) -> Any:
    """Return `loop(world, policy, watcher, *rest)`, computed in machine code without the GIL.

    A reader's class that cannot be compiled raises `CannotCompile`.
    """
    objects = (world, policy, watcher)
    codes = tuple(map(_code, objects))
    # Objects that differ only in what no method uses then share one program.
    used = _reached(loop, codes, "LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR")
    attributes = [
        {k: v for k, v in _attributes(item, codes).items() if k in used} for item in objects
    ]
    arguments = (*[tuple(values.values()) for values in attributes], rest)
    key = (loop, codes, *map(tuple, attributes), kind(arguments))
    program = _programs.get(key)
    if program is None:
        with _registration:
            program = _programs.get(key) or _prepare(loop, codes, attributes, arguments)
            _programs[key] = program
    result, final = program.entry(*arguments)
    for item, names, values in zip(objects, program.rebound, final, strict=True):
        if names:
            vars(item).update(zip(names, map(for_python, values), strict=True))
    return result
