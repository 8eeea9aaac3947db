"""An object's attributes on their way into machine code and back."""

from typing import Any

import numpy as np

from driftbandits.compiler.readers.snapshot import make_tuple
from driftbandits.marks import CannotCompile, NotExact, is_built_in

_NUMBERS = {float: float, np.float64: float, int: int, np.int64: int}


def is_numeric(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(is_numeric, value))
    return isinstance(value, int | float | np.number | np.bool_ | np.ndarray)


def readers_attributes(item: Any, members: dict[str, Any], copied: list[Any]) -> dict[str, Any]:
    """The object's attributes and its class's numbers. Machine code reads copies of `copied`."""
    if getattr(item, "__dict__", None) is None:
        raise CannotCompile(f"{type(item).__name__} has __slots__; remove them")
    for base in type(item).__mro__[:-1]:
        for hook in {"__setattr__", "__getattribute__"} & vars(base).keys():
            if not is_built_in(base):
                raise NotExact(f"machine code would not call {base.__name__}.{hook}")
    values = {name: value for name, value in members.items() if is_numeric(value)} | vars(item)
    return {name: _checked(f"self.{name}", value, copied) for name, value in values.items()}


def _checked(name: str, value: Any, copied: list[Any]) -> Any:
    if isinstance(value, tuple):
        parts = (
            part if isinstance(part, str | None) else _checked(f"{name}[{k}]", part, copied)
            for k, part in enumerate(value)
        )
        return make_tuple(type(value), parts)
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype not in (np.bool_, np.int64, np.float64):
            raise NotExact(f"{name} is of {value.dtype}, and not of bool, int64 or float64")
        if isinstance(value, np.ndarray) and type(value) is not np.ndarray:
            raise NotExact(f"{name} is a {type(value).__name__}, and not a plain array")
        if any(np.may_share_memory(value, array) for array in copied):
            raise NotExact(f"{name} is also read by a global name; copy it")
    elif isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise CannotCompile(f"{name} does not fit in 64 bits; use a float")
    elif not isinstance(value, int | float | np.random.Generator):
        what = "None" if value is None else f"a {type(value).__name__}"
        raise CannotCompile(f"{name} is {what}, not a number, tuple or array")
    return value


def kind(value: Any) -> Any:
    """What decides a value's compiled type, found faster than `numba.typeof` finds it."""
    if same := _NUMBERS.get(type(value)):
        return same
    if isinstance(value, np.ndarray):
        flags = value.flags
        return value.dtype, value.ndim, flags.writeable, flags.c_contiguous or (flags.f_contiguous,)
    return (type(value), *map(kind, value)) if isinstance(value, tuple) else type(value)


def for_python(value: Any) -> Any:
    """A rebound attribute, safe to keep after the run."""
    if isinstance(value, np.ndarray) and value.base is None and not value.flags.owndata:
        return value.copy()  # a view of another attribute, which it would not keep alive
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(for_python, value))
    return value
