"""Arithmetic on a short row as single vector instructions, which numba would not choose itself.

Each function is rounded exactly as its Python loop is. The tuple gives the rows' length when
compiling, and nothing checks the arrays against it, so a reader's class must never reach these.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

from driftbandits.twofold import add_multiple, set_inverse_roots, set_product

ROW, MATRIX, NUMBER, TUPLE = (
    types.float64[::1],
    types.float64[:, ::1],
    types.float64,
    types.UniTuple,
)


def _compiles(function: Callable[..., None], *kinds: Any) -> Any:
    """Decorates what writes the instructions for `function`."""

    @infer_global(function)
    class Signature(AbstractTemplate):
        def generic(self, given: Any, _: Any) -> Any:
            return types.void(*(g if k is TUPLE else k for k, g in zip(kinds, given, strict=True)))

    return lower_builtin(function, *kinds)


def _vector(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(ir.DoubleType(), len(values))(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


def _row(context: Any, builder: Any, kind: Any, array: Any, length: int, number: int = 0) -> Any:
    """The address of an array's row, as that of a vector."""
    start = context.make_array(kind)(context, builder, array).data
    start = builder.gep(start, [ir.IntType(64)(number * length)])
    return builder.bitcast(start, ir.VectorType(ir.DoubleType(), length).as_pointer())


@_compiles(add_multiple, ROW, ROW, NUMBER, NUMBER, TUPLE)
def _add_multiple(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    length = len(signature.args[-1])
    row, other = (_row(context, builder, ROW, each, length) for each in arguments[:2])
    product = builder.load(other, align=8)
    for factor in arguments[2:4]:
        product = builder.fmul(product, _vector(builder, [factor] * length))
    builder.store(builder.fadd(builder.load(row, align=8), product), row, align=8)


@_compiles(set_product, ROW, ROW, MATRIX, TUPLE)
def _set_product(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    length = len(signature.args[-1])
    row, x = (_row(context, builder, ROW, each, length) for each in arguments[:2])
    weights, total = builder.load(x, align=8), _vector(builder, [ir.DoubleType()(0)] * length)
    for k in range(length):
        line = builder.load(_row(context, builder, MATRIX, arguments[2], length, k), align=8)
        weight = builder.extract_element(weights, ir.IntType(32)(k))
        total = builder.fadd(total, builder.fmul(line, _vector(builder, [weight] * length)))
    builder.store(total, row, align=8)


@_compiles(set_inverse_roots, ROW, TUPLE, NUMBER)
def _set_inverse_roots(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    length, (row, speeds, age) = len(signature.args[1]), arguments
    ones = _vector(builder, [ir.DoubleType()(1)] * length)
    speeds = _vector(builder, cgutils.unpack_tuple(builder, speeds))
    inside = builder.fadd(ones, builder.fmul(speeds, _vector(builder, [age] * length)))
    kind = ir.FunctionType(ones.type, [ones.type])
    root = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sqrt.v{length}f64")
    result = builder.fdiv(ones, builder.call(root, [inside]))
    builder.store(result, _row(context, builder, ROW, row, length), align=8)
