"""What a reader's machine code uses in place of numba's own functions.

NumPy's logarithms and sums are rounded by the processor that it finds, so we call its own loops.
"""

import ctypes
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

_WORD, _BYTES = ir.IntType(64), ir.IntType(8).as_pointer()
_LOOP = ir.FunctionType(ir.VoidType(), [_BYTES] * 4).as_pointer()


class _Ufunc(ctypes.Structure):
    """The start of `PyUFuncObject`, in NumPy's public C interface."""

    _fields_ = (
        ("header", ctypes.c_byte * object.__basicsize__),
        ("counts", ctypes.c_int * 4),
        ("functions", ctypes.POINTER(ctypes.c_size_t)),
        ("data", ctypes.POINTER(ctypes.c_size_t)),
    )


def _loop(builder: Any, ufunc: Any, count: Any, *operands: tuple[Any, Any]) -> None:
    """Run NumPy's loop for floats on operands that are each an address and a step."""
    found, place = _Ufunc.from_address(id(ufunc)), ufunc.types.index("d" * ufunc.nin + "->d")

    def stored(values: list[Any]) -> Any:
        array = cgutils.alloca_once_value(builder, cgutils.pack_array(builder, values))
        return builder.bitcast(array, _BYTES)

    addresses = stored([builder.bitcast(address, _BYTES) for address, _ in operands])
    extra = _WORD(found.data[place] if found.data else 0).inttoptr(_BYTES)
    arguments = [addresses, stored([count]), stored([step for _, step in operands]), extra]
    builder.call(builder.inttoptr(_WORD(found.functions[place]), _LOOP), arguments)


def of_number(builder: Any, ufunc: Any, value: Any) -> Any:
    place = cgutils.alloca_once_value(builder, value)
    _loop(builder, ufunc, _WORD(1), (place, _WORD(8)), (place, _WORD(8)))
    return builder.load(place)


def in_place(context: Any, builder: Any, ufunc: Any, kind: Any, value: Any) -> Any:
    array = context.make_array(kind)(context, builder, value)
    _loop(builder, ufunc, array.nitems, (array.data, _WORD(8)), (array.data, _WORD(8)))
    return value


def total(context: Any, builder: Any, kind: Any, value: Any, mean: bool) -> Any:
    row = context.make_array(kind)(context, builder, value)
    result = cgutils.alloca_once_value(builder, ir.DoubleType()(0)), _WORD(0)
    terms = row.data, builder.extract_value(row.strides, 0)
    _loop(builder, np.add, row.nitems, result, terms, result)
    count = builder.sitofp(row.nitems, ir.DoubleType()) if mean else ir.DoubleType()(1)
    return builder.fdiv(builder.load(result[0]), count)


# numba compiles the rest as they stand.


def as_floats(array: Any) -> Any:
    return array.astype(np.float64)


def square(array: Any) -> Any:
    return array * array


def running_total(row: Any) -> Any:
    totals = row.copy()
    for k in range(1, len(totals)):
        totals[k] += totals[k - 1]
    return totals


def forwards(array: Any) -> bool:
    return min(array.strides) > 0


def zeros_in(values: Any) -> int:
    """1 if there is a 0.0, plus 2 if there is a -0.0."""
    found = 0
    for value in np.asarray(values).flat:
        if value == 0:
            found |= 2 if np.signbit(1.0 * value) else 1
    return found


def length(items: Any) -> int:
    return len(items)


def same_shape(first: Any, second: Any) -> bool:
    return first.shape == second.shape


def _largest(items: Any) -> float:
    if len(items) == 0:
        raise ValueError("there is nothing to take the largest of")
    best = items[0]
    for item in items:
        if item > best:
            best = item
    return best


def _smallest(items: Any) -> float:
    if len(items) == 0:
        raise ValueError("there is nothing to take the smallest of")
    best = items[0]
    for item in items:
        if item < best:
            best = item
    return best


def _place_fits(place: int, size: int) -> bool:
    return -size <= place < size


def _places_fit(places: Any, size: int) -> bool:
    for place in places:  # noqa: SIM110 (numba has no generator expressions)
        if not -size <= place < size:
            return False
    return True


def _mask_fits(mask: Any, size: int) -> bool:
    return len(mask) == size


EXTREME = {max: _largest, min: _smallest}
FITS = {"i0": _place_fits, "i1": _places_fit, "b1": _mask_fits}
