"""Every operation that a reader's machine code may hold. A test holds each against Python.

An operation is accepted if the kinds of its operands match its pattern. A number's kind is `b`, `i`
or `f` (bool, int64 or float64) and then its dimensions, so `f0` is a float and `i1` a row of ints.
"""

import math
import operator as op
import re
from collections.abc import Iterator
from typing import Any

import numba
import numpy as np
from numba.core import ir, ir_utils, types

from driftbandits.compiler.readers.refusals import at
from driftbandits.marks import NotExact

ANY, REAL, ROW = r"[bif]\d", r"[if]\d", "[bif]1"
SHAPE = r"(i0|\((i0,?)+\))"
SEQUENCE = r"(\[[if]0\]|\((i0,?)+\)|\((f0,?)+\))"
INDEX = r"(i0|slice|[bi]1|\(((i0|slice),?)+\)|\(i0,[bi]1\)|\([bi]1,i0\))"
# Python's two bools add up to 2 and NumPy's to True, and machine code cannot tell whose they are.
ARITHMETIC = f"{REAL} {ANY}|{ANY} {REAL}"
BY_NUMPY = (np.log, np.log2, np.log10, np.log1p, np.exp, np.expm1, np.tanh, np.sin, np.cos)
MATH = (
    math.sqrt,
    math.log,
    math.log2,
    math.log10,
    math.log1p,
    math.exp,
    math.expm1,
    math.tanh,
    math.sin,
    math.cos,
    math.erf,
    math.fabs,
)
TO_INTEGER = (int, round, math.floor, math.ceil)
COMPARISONS = (op.lt, op.le, op.gt, op.ge, op.eq, op.ne)

_GROUPS: dict[tuple[Any, ...], str] = {
    (op.add, op.sub, op.mul): ARITHMETIC,
    (op.truediv,): f"{REAL} {REAL}",
    (op.floordiv, op.mod): "[if]0 [if]0",
    (op.mod,): "i[1-9] i0",
    (op.iadd, op.isub, op.imul): rf"f[1-9] {ANY}|i[1-9] [bi]\d",
    (op.itruediv,): f"f[1-9] {REAL}",
    (op.pow,): "[if]0 [if]0|f[1-9] two",
    (pow, math.pow): "f0 [if]0",
    (op.neg, abs, np.abs, np.sqrt, np.isnan, np.isinf, np.isfinite, *BY_NUMPY): REAL,
    COMPARISONS: f"{ANY} {ANY}",
    (op.eq, op.ne): "str str",
    (op.is_, op.is_not): f"(none|{ANY}) none",
    (op.and_, op.or_, op.xor): r"b\d b\d|i\d i\d",
    (op.invert,): "b[1-9]",
    (op.not_, bool): "[bif]0",
    (op.contains,): f"([if]1|{SEQUENCE}) [if]0",
    (op.getitem,): rf"[bif][1-9] {INDEX}|(\(.*\)|\[[if]0\]) i0",
    (op.setitem,): rf"(f[1-9] {INDEX} {ANY}|i[1-9] {INDEX} [bi]\d|b[1-9] {INDEX} b\d)",
    (iter, len): rf"[bif][1-9]|range|{SEQUENCE}",
    (iter,): "pairs",
    (len,): r"\(.*\)",
    (enumerate,): f"{ROW}|{SEQUENCE}",
    (zip,): f"{ROW} {ROW}",
    (range,): "i0( i0)?( i0)?",
    (slice,): "(i0|none)( i0| none)+",
    (int, float): "[bif]0",
    (round, math.floor, math.ceil): "f0",
    (*MATH, math.isnan, math.isinf, math.isfinite): "[if]0",
    (min, max): r"[if]0( [if]0)+|[if]1|\[[if]0\]",
    (np.minimum, np.maximum): f"{REAL} {REAL}",
    (np.where,): f"b1 {REAL} {REAL}",
    (np.zeros, np.ones, np.empty): f"{SHAPE}( dtype)?",
    (np.full,): f"{SHAPE} [bif]0",
    (np.zeros_like, np.ones_like, np.copy, ".copy"): "[bif][1-9]",
    (np.arange,): "i0( i0)?",
    (np.array,): SEQUENCE,
    (np.sum, ".sum", np.mean, ".mean", np.cumsum, ".cumsum"): ROW,
    (np.max, ".max", np.min, ".min", np.argmax, ".argmax", np.argmin, ".argmin"): "[bif][1-9]",
    (np.any, ".any", np.all, ".all", np.count_nonzero): "[bif][1-9]",
    (np.flatnonzero, np.nonzero, np.where): ROW,
    (".fill",): "f[1-9] [if]0|i[1-9] i0|b[1-9] b0",
    (".append",): r"\[i0\] i0|\[f0\] f0",
    (".random", ".standard_normal"): "rng( i0)?",
    (".integers",): "rng i0 i0",
    (".normal", ".uniform"): "rng( [if]0 [if]0)?",
    (".beta", ".gamma"): "rng [if]0 [if]0",
    (".exponential",): "rng [if]0",
}
ACCEPTED = {
    operation: "|".join(pattern for group, pattern in _GROUPS.items() if operation in group)
    for group in _GROUPS
    for operation in group
}
_ARRAY_ATTRIBUTES = ("shape", "size", "ndim")
_STRUCTURE = ("build_tuple", "build_list", "exhaust_iter", "iternext", "pair_first", "pair_second")
_IN_COMPREHENSIONS = ("length_of_iterator", "empty_inferred")  # numba adds these itself
_LETTERS = {types.boolean: "b", types.int64: "i", types.float64: "f"}
_OTHERS = {
    types.SliceType: "slice",
    types.NumPyRandomGeneratorType: "rng",
    types.RangeType: "range",
    types.EnumerateType | types.ZipType: "pairs",
    types.NoneType: "none",
    types.UnicodeType: "str",
    types.NumberClass | types.Function: "dtype",
}


def kind_of(given: Any) -> str:
    """As the patterns write it, with a ? for what none of them takes."""
    if isinstance(given, types.Omitted):
        return kind_of(numba.typeof(given.value))
    given = types.unliteral(given)
    if isinstance(given, types.Array):
        usual = given.ndim > 0 and given.layout != "F"
        return f"{_LETTERS.get(given.dtype, '?') if usual else '?'}{given.ndim}"
    if isinstance(given, types.Number | types.Boolean | types.Optional):
        return f"{_LETTERS.get(given, '?')}0"
    if isinstance(given, types.BaseTuple):
        return f"({','.join(map(kind_of, given))})"
    if isinstance(given, types.List):
        return f"[{kind_of(given.dtype)}]"
    return next((word for kinds, word in _OTHERS.items() if isinstance(given, kinds)), "other")


def operation_of(typemap: Any, step: Any) -> tuple[Any, list[Any]] | None:
    """What an expression or a store does, as a key of `ACCEPTED`, and its operands.

    None stands for what has no arithmetic of its own, such as a call of the reader's own function.
    """
    if isinstance(step, ir.SetItem | ir.StaticSetItem):
        index = step.index if isinstance(step, ir.SetItem) else step.index_var
        return op.setitem, [step.target, index, step.value]
    match step.op:
        case "binop":
            return step.fn, [step.lhs, step.rhs]
        case "inplace_binop":
            changes = isinstance(typemap[step.lhs.name], types.Array | types.List)
            return step.fn if changes else step.immutable_fn, [step.lhs, step.rhs]
        case "unary":
            return step.fn, [step.value]
        case "getiter":
            return iter, [step.value]
        case "getitem":
            return op.getitem, [step.value, step.index]
        case "static_getitem":
            return (op.getitem, [step.value, step.index_var]) if step.index_var else None
        case "getattr":
            owner = typemap[step.value.name]
            plain = not isinstance(owner, types.Array) or step.attr in _ARRAY_ATTRIBUTES
            return None if plain or f".{step.attr}" in ACCEPTED else (f".{step.attr}", [step.value])
        case "call":
            return _called(typemap[step.func.name], step)
    return None if step.op in (*_STRUCTURE, "cast", "phi") else (step.op, [])


def _called(function: Any, call: Any) -> tuple[Any, list[Any]] | None:
    if isinstance(function, types.Dispatcher | types.RecursiveCall | types.NamedTupleClass):
        return None
    if isinstance(function, types.ExceptionClass):
        return None
    key, operands = getattr(function, "typing_key", str(function)), list(call.args)
    if isinstance(function, types.BoundFunction):
        if hasattr(function.this, "is_built_in"):  # a method of one of the players
            return None
        key = "." + (key[1] if isinstance(key, tuple) else str(key).rpartition(".")[2])
        operands.insert(0, call.func)
    if key is print or _name(key) in _IN_COMPREHENSIONS:
        return None
    if call.vararg or any(name != "dtype" for name, _ in call.kws):
        return f"{_name(key)} with named or starred arguments", []
    return key, operands + [value for _, value in call.kws]


def operand_type(typemap: Any, operand: Any) -> Any:
    """A method stands for its object."""
    found = typemap[operand.name]
    return found.this if isinstance(found, types.BoundFunction) else found


def _name(operation: Any) -> str:
    return str(getattr(operation, "__name__", operation))


def _is_two(function: Any, operand: Any) -> bool:
    found = ir_utils.guard(ir_utils.get_definition, function, operand)
    return isinstance(found, ir.Const) and found.value == 2


def _flows(step: Any, typemap: Any) -> Iterator[tuple[Any, Any]]:
    """The values that a statement moves, each with the type that will hold it."""
    if not isinstance(step, ir.Assign):
        return
    held, value = typemap[step.target.name], step.value
    if isinstance(value, ir.Var):
        yield typemap[value.name], held
    elif isinstance(value, ir.Const):
        yield (types.boolean if isinstance(value.value, bool) else held), held
    elif isinstance(value, ir.Expr) and value.op in ("cast", "phi", "build_list"):
        held = held.dtype if value.op == "build_list" else held
        yield from ((typemap[each.name], held) for each in value.list_vars())


def _fault(step: Any, state: Any) -> str | None:
    typemap = state.typemap
    for variable in step.list_vars():
        if "?" in kind_of(found := typemap[variable.name]):
            return f"it has a value of type {found}, and not of bool, int64 or float64"
    flows = list(_flows(step, typemap))
    if isinstance(step, ir.SetAttr):
        flows.append((typemap[step.value.name], state.calltypes[step].args[1]))
    if isinstance(step, ir.Return):
        flows.append((typemap[step.value.name], state.return_type))
    if any(kind_of(given).count("b0") > kind_of(held).count("b0") for given, held in flows):
        return "a value is a bool at one time and a number at another; write int() around it"
    inner = step.value if isinstance(step, ir.Assign) else step
    if not isinstance(inner, ir.Expr | ir.SetItem | ir.StaticSetItem):
        return "it uses del or yield" if isinstance(inner, ir.DelItem | ir.Yield) else None
    if not (found := operation_of(typemap, inner)):
        return None
    operation, operands = found
    kinds = [kind_of(operand_type(typemap, operand)) for operand in operands]
    if operation is op.pow and not kinds[0].endswith("0") and _is_two(state.func_ir, operands[1]):
        kinds[1] = "two"
    if re.fullmatch(ACCEPTED.get(operation, "(?!)"), " ".join(kinds)):
        return None
    given = " and ".join(str(types.unliteral(operand_type(typemap, each))) for each in operands)
    on = f" of {given}" if operation in ACCEPTED else ""
    return f"machine code might not match Python for {_name(operation)}{on}"


def require_accepted(state: Any) -> None:
    for block in state.func_ir.blocks.values():
        for step in block.body:
            if fault := _fault(step, state):
                raise NotExact(at(fault, step.loc))
