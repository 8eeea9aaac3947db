"""A reader's operations as machine code that gives Python's answer, or else stops the run.

numba would go on with a wrapped integer or a bad index, and rounds some functions otherwise.
"""

import math
import operator as op
from typing import Any

import numpy as np
from llvmlite import binding
from llvmlite import ir as llvm
from numba.core import ir, types
from numba.core.lowering import Lower
from numba.np.arrayobj import extents_may_overlap, get_array_memory_extents

from driftbandits.compiler.readers import twins
from driftbandits.compiler.readers.accepted import (
    BY_NUMPY,
    COMPARISONS,
    MATH,
    TO_INTEGER,
    kind_of,
    operand_type,
    operation_of,
)

EXACT = 2.0**53  # a float holds every whole number up to here, and Python's ints go on
_OVERFLOWING = {op.add: "sadd", op.sub: "ssub", op.mul: "smul"}
_POWERS, _DIVISIONS = (op.pow, pow, math.pow), (op.truediv, op.floordiv, op.mod)
_POSITIVE = {".beta": (1, 2), ".gamma": (1, 2), ".exponential": (1,), ".normal": (2,)}
_RANGES = (".uniform", ".integers")
_EXTREMES = (np.minimum, np.maximum, np.min, np.max, ".min", ".max")
TOO_LARGE = "a whole number is too large for machine code"


class Doubt(Exception):
    """Machine code has met a case in which it could part from Python."""


class CheckedLower(Lower):
    def lower_assign(self, held: Any, statement: Any) -> Any:
        step = statement.value
        found = operation_of(self.fndesc.typemap, step) if isinstance(step, ir.Expr) else None
        if not found:
            if kind_of(held) == "f0" and isinstance(step, ir.Var | ir.Expr):
                self.require_exact(step.list_vars() if isinstance(step, ir.Expr) else [step])
            return super().lower_assign(held, statement)
        self.check_operands(*found)
        made = getattr(self.fndesc.calltypes.get(step), "return_type", held)
        result = self.replacement(*found, made)
        if result is None:
            result, made = super().lower_assign(held, statement), held
        if kind_of(made) in ("i0", "f0"):
            self.check_result(*found, self.context.cast(self.builder, result, made, types.float64))
        return self.context.cast(self.builder, result, made, held)

    def lower_inst(self, statement: Any) -> None:
        self.loc = statement.loc
        if isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self.check_index(*operation_of(self.fndesc.typemap, statement)[1][:2])  # type: ignore[index]
        if isinstance(statement, ir.SetAttr):
            held = self.fndesc.calltypes[statement].args[1]
            self.require_exact([statement.value] * (kind_of(held) == "f0"))
        super().lower_inst(statement)

    def replacement(self, operation: Any, operands: list[Any], made: Any) -> Any:
        """Our own machine code, where numba's would round or order otherwise."""
        kinds, context, builder = self.kinds(operands), self.context, self.builder
        if operation in BY_NUMPY and kinds[0].endswith("0"):
            return twins.of_number(builder, operation, self.float(operands[0]))
        if operation in BY_NUMPY:
            forwards = self.call(twins.forwards, types.boolean, operands)
            self.require(forwards, "NumPy rounds a reversed array otherwise")
            floats = self.call(twins.as_floats, made, operands)
            return twins.in_place(context, builder, operation, made, floats)
        if operation in (np.sum, ".sum", np.mean, ".mean") and kinds == ["f1"]:
            row = self.type_of(operands[0]), self.loadvar(operands[0].name)
            return twins.total(context, builder, *row, mean=operation in (np.mean, ".mean"))
        if operation in (np.cumsum, ".cumsum") and kinds == ["f1"]:
            return self.call(twins.running_total, made, operands)
        if operation in _POWERS and kind_of(made) == "f0":
            return self.power(*map(self.float, operands))
        if operation is op.pow and kinds[0] != "i0":
            return self.call(twins.square, made, operands[:1])
        if operation in (min, max) and kind_of(made) == "f0":
            if len(operands) == 1:
                return self.call(twins.EXTREME[operation], made, operands)
            best, *others = map(self.float, operands)
            for other in others:
                better = builder.fcmp_ordered(">" if operation is max else "<", other, best)
                best = builder.select(better, other, best)
            return best
        return None

    def check_operands(self, operation: Any, operands: list[Any]) -> None:
        kinds, builder = self.kinds(operands), self.builder
        numbers = all(kind in ("b0", "i0", "f0") for kind in kinds)
        if operation is op.getitem:
            self.check_index(*operands)
        elif operation in (op.iadd, op.isub, op.imul, op.itruediv) and not kinds[1].endswith("0"):
            self.check_in_place(*operands)
        elif operation in _POSITIVE or (operation in _RANGES and operands[1:]):
            self.check_draw(operation, operands)
        elif operation is op.mod and not numbers:
            divisor = self.float(operands[1])
            self.require(
                builder.fcmp_ordered(">", divisor, divisor.type(0)), "a modulus is below 1"
            )
        elif operation in _EXTREMES and any(kind[0] == "f" for kind in kinds):
            zeros = [self.call(twins.zeros_in, types.int64, [each]) for each in operands]
            both = builder.icmp_signed("==", builder.or_(zeros[0], zeros[-1]), zeros[0].type(3))
            self.require(builder.not_(both), "NumPy may take either of 0.0 and -0.0")
        if not numbers:
            return
        if operation is op.truediv or ("f0" in kinds and operation in (*COMPARISONS, min, max)):
            self.require_exact(operands)
        if operation in _DIVISIONS and not (
            operation is op.truediv and any(map(self.is_numpys, operands))
        ):
            divisor = self.float(operands[1])
            self.require(builder.fcmp_unordered("!=", divisor, divisor.type(0)), "it divides by 0")
        if operation in TO_INTEGER and kinds == ["f0"]:
            self.require(self.below(self.float(operands[0]), 2.0**63), TOO_LARGE)
        if "f0" not in kinds and operation in _OVERFLOWING:
            pair = [self.load(operand, types.int64) for operand in operands]
            checked = getattr(builder, f"{_OVERFLOWING[operation]}_with_overflow")(*pair)
            self.require(builder.not_(builder.extract_value(checked, 1)), TOO_LARGE)
        elif "f0" not in kinds and operation in (op.neg, abs, np.abs, op.floordiv, op.mod):
            self.require(self.below(self.float(operands[0]), 2.0**63), TOO_LARGE)
        elif "f0" not in kinds and operation is op.pow:
            base, exponent = map(self.float, operands)
            whole = builder.fcmp_ordered(">=", exponent, exponent.type(0))
            self.require(whole, "a whole number has a negative power")
            self.require(self.below(self.power(base, exponent), 2.0**63), TOO_LARGE)

    def check_result(self, operation: Any, operands: list[Any], result: Any) -> None:
        kinds = self.kinds(operands)
        if operation in (*MATH, *_POWERS):  # Python raises where these give inf or nan
            self.require(self.below(result, math.inf), "a function has no finite value")
        if operation in (*_OVERFLOWING, *_POWERS) and "f0" in kinds:
            # A variable that is sometimes an int is a float here, and would be rounded.
            with self.builder.if_then(self.builder.not_(self.below(result, EXACT)), likely=False):
                small = [self.below(self.float(operand), EXACT) for operand in operands]
                self.require(self.builder.not_(self.builder.and_(*small)), TOO_LARGE)

    def check_index(self, owner: Any, index: Any) -> None:
        """numba checks a plain number against an array's bounds, and nothing else."""
        held, given = self.type_of(owner), self.type_of(index)
        if isinstance(held, types.BaseTuple):
            return
        value, builder = self.loadvar(index.name), self.builder
        parts = [(given, value)]
        if isinstance(given, types.BaseTuple):
            parts = [(part, builder.extract_value(value, k)) for k, part in enumerate(given)]
        for axis, (part, place) in enumerate(parts):
            if fits := twins.FITS.get(kind_of(part)):
                if isinstance(held, types.List):
                    length = self.call(twins.length, types.int64, [owner])
                else:
                    length = builder.extract_value(self.array(owner).shape, axis)
                signature = types.boolean(types.unliteral(part), types.int64)
                inside = self.context.compile_internal(builder, fits, signature, [place, length])
                self.require(inside, "an index is out of bounds")
        if kind_of(given) == kind_of(held) == "i1":
            self.require_apart(owner, index)

    def check_in_place(self, target: Any, other: Any) -> None:
        same = self.kinds([target])[0][1] == self.kinds([other])[0][1]
        fits = self.call(twins.same_shape, types.boolean, [target, other]) if same else None
        self.require(fits or llvm.IntType(1)(0), "an array is updated from one of another shape")
        self.require_apart(target, other)

    def check_draw(self, method: str, operands: list[Any]) -> None:
        values = [self.float(operands[k]) for k in _POSITIVE.get(method, ()) if k < len(operands)]
        if method in _RANGES:
            values = [self.builder.fsub(self.float(operands[2]), self.float(operands[1]))]
        least = 0.1 if method == ".beta" else 0  # numba's can loop for ever below
        for value in values:
            positive = self.builder.fcmp_ordered(">", value, value.type(least))
            proper = self.builder.and_(positive, self.below(value, 2.0**31))
            self.require(proper, f"rng{method} has a parameter that is very small or large")

    def require_apart(self, *arrays: Any) -> None:
        """NumPy reads the old values of an array that it is writing, and numba the new."""
        context, builder, ends = self.context, self.builder, []
        for each in arrays:
            kind, array = self.type_of(each), self.array(each)
            shape, strides = (
                [builder.extract_value(field, k) for k in range(kind.ndim)]
                for field in (array.shape, array.strides)
            )
            ends += get_array_memory_extents(
                context, builder, kind, array, shape, strides, array.data
            )
        overlap = extents_may_overlap(context, builder, *ends)
        self.require(builder.not_(overlap), "two arrays in one statement overlap")

    def require_exact(self, variables: list[Any]) -> None:
        for variable in variables:
            if kind_of(self.typeof(variable.name)) == "i0":
                self.require(self.below(self.float(variable), EXACT), TOO_LARGE)

    def is_numpys(self, variable: Any, seen: frozenset[str] = frozenset()) -> bool:
        """Whether plain Python is sure to hold a NumPy number here, which may be divided by 0."""

        def gives_numpy(step: Any) -> bool:
            within = seen | {variable.name}
            if isinstance(step, ir.Var):
                return self.is_numpys(step, within)
            found = isinstance(step, ir.Expr) and operation_of(self.fndesc.typemap, step)
            operation, operands = found or (None, [])
            if operation in (*_OVERFLOWING, *_DIVISIONS, op.pow, op.neg):
                return any(self.is_numpys(operand, within) for operand in operands)
            if operation in (op.getitem, ".sum", ".mean", ".max", ".min"):
                return isinstance(self.type_of(operands[0]), types.Array)
            return isinstance(operation, np.ufunc)

        steps = self.func_ir._definitions.get(variable.name, [None])
        return variable.name not in seen and bool(steps) and all(map(gives_numpy, steps))

    def require(self, condition: Any, message: str) -> None:
        with self.builder.if_then(self.builder.not_(condition), likely=False):
            where = f"{self.loc.short().rpartition(':')[0]}, line {self.loc.line}"
            self.call_conv.return_user_exc(self.builder, Doubt, (f"{message} ({where})",))

    def power(self, base: Any, exponent: Any) -> Any:
        """By address, or LLVM would turn some powers into products and roots."""
        kind = llvm.FunctionType(base.type, [base.type] * 2).as_pointer()
        function = self.builder.inttoptr(llvm.IntType(64)(binding.address_of_symbol("pow")), kind)
        return self.builder.call(function, [base, exponent])

    def below(self, value: Any, limit: float) -> Any:
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [value.type]), [value])
        return self.builder.fcmp_ordered("<", size, value.type(limit))

    def call(self, function: Any, gives: Any, operands: list[Any]) -> Any:
        signature = gives(*map(self.type_of, operands))
        values = [self.loadvar(operand.name) for operand in operands]
        return self.context.compile_internal(self.builder, function, signature, values)

    def type_of(self, operand: Any) -> Any:
        return operand_type(self.fndesc.typemap, operand)

    def kinds(self, operands: list[Any]) -> list[str]:
        return [kind_of(self.type_of(operand)) for operand in operands]

    def array(self, operand: Any) -> Any:
        make = self.context.make_array(self.type_of(operand))
        return make(self.context, self.builder, self.loadvar(operand.name))

    def load(self, operand: Any, kind: Any) -> Any:
        name = operand.name
        return self.context.cast(self.builder, self.loadvar(name), self.typeof(name), kind)

    def float(self, operand: Any) -> Any:
        return self.load(operand, types.float64)
