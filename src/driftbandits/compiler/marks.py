"""How a reader asks for a class to be compiled, and how the request is refused."""

from typing import TypeVar

Class = TypeVar("Class", bound=type)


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
