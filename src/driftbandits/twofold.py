"""Functions that the compiler replaces with faster machine code, to the same effect."""

import math
from typing import Any, TypeVar

Value = TypeVar("Value")


def lent(value: Value, to: tuple[Any, ...]) -> Value:
    """An array or generator for these objects' methods, which the caller keeps alive meanwhile."""
    return value


def address(arms: Any) -> int:
    return 0  # in plain Python, a caller may reuse one array for different offers


def add_multiple(row: Any, other: Any, a: float, b: float, like: tuple[float, ...]) -> None:
    for k in range(len(like)):
        row[k] += other[k] * a * b


def set_product(row: Any, x: Any, matrix: Any, like: tuple[float, ...]) -> None:
    for j in range(len(like)):
        total = 0.0
        for k in range(len(like)):
            total += matrix[k, j] * x[k]
        row[j] = total


def set_inverse_roots(row: Any, speeds: tuple[float, ...], age: float) -> None:
    for k in range(len(speeds)):
        row[k] = 1 / math.sqrt(1 + speeds[k] * age)
