"""How code is marked for the compiler, which need not be there, and how it refuses."""

from collections.abc import Callable
from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])
JITABLE: list[tuple[Any, dict[str, Any]]] = []  # that the compiler has yet to tell numba of


def jitable(**options: Any) -> Callable[[Function], Function]:
    """Mark a function of the package that compiled methods call. The options are numba's."""

    def mark(function: Function) -> Function:
        JITABLE.append((function, options))
        return function

    return mark


def is_built_in(cls: type) -> bool:
    return cls.__module__.startswith("driftbandits.")


def compiled(cls: Class) -> Class:
    """Mark a policy or a world to be compiled by numba. It gives the plain class's result.

    Its attributes must be numbers, tuples or NumPy arrays, all set in `__init__`.
    """
    setattr(cls, "__compiled__", True)  # noqa: B010
    return cls


def wants_compiling(cls: type) -> bool:
    return "__compiled__" in vars(cls)


class CannotCompile(Exception):
    """Why a reader's class cannot become machine code, with the file and line where known."""


class NotExact(CannotCompile):
    """numba would take the class, but might not give Python's result. So Python plays it."""
