"""Why a reader's function cannot be compiled, in the reader's terms."""

import linecache
import random
import re
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numba.core import analysis, errors, ir, ir_utils, types

from driftbandits.compiler.readers.snapshot import Unusable
from driftbandits.marks import CannotCompile, NotExact

# numba wraps an error's text in a report for each level of the call. These marks survive that.
_MARKED = re.compile("⟦(.*?)⟧", re.DOTALL)
_UNSET = "self.{} is neither a plain method nor a number, tuple or array set in __init__"
_REASONS = {
    r"Unknown attribute '(\w+)' of type \w+_struct": _UNSET,
    r"Cannot resolve setattr: \(\w+_struct\w*\)\.(\w+)": _UNSET,
    r"Cannot resolve setattr: \(Module": "only attributes of self can be set",
    r"NameError: name '(\w+)'": "{} is not defined",
    r"Untyped global name '(\w+)'": "compiled code cannot use {}",
    r"unsupported NumPy function '([\w.]+)'": "compiled code cannot use {}",
    r"Unknown attribute '(\w+)'": "compiled code cannot use .{} here",
    r">>> setitem\(readonly": "this array is read-only; keep what changes in an attribute",
    r">>> (?:static_)?[gs]etitem": "compiled code cannot use this index; is it a whole number?",
    r">>> NumPyRandomGeneratorType_integers": "give rng.integers two whole numbers, as in (0, n)",
    r">>> (\w+)\(": "compiled code cannot apply {} to these values",
    r"unify return type": "it returns different kinds of value in different places",
    r"Cannot unify .* for '([A-Za-z_]\w*)": "{} holds different kinds of value at different times",
    r"Cannot cast|No conversion": "a value here is not of the kind that it started as",
}


def at(reason: str, place: Any) -> str:
    file, line = place.filename, place.line
    name = Path(file).name if Path(file).is_file() else "its cell"
    return f"{reason}\n  {name}, line {line}: {linecache.getline(file, line).strip()}"


def marked(error: Exception, function: Any) -> Exception:
    """The error from compiling `function`, as one that numba will pass on with a plain reason."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    if isinstance(error, CannotCompile | errors.ForceLiteralArg) or _MARKED.search(text):
        return error
    reason = "this uses Python or NumPy that numba cannot compile"
    for pattern, template in _REASONS.items():
        if found := re.search(pattern, text):
            reason = template.format(*found.groups())
            break
    code, place = function.__code__, getattr(error, "loc", None)
    if getattr(place, "filename", None) != code.co_filename:
        place = ir.Loc(code.co_filename, code.co_firstlineno)
    return errors.TypingError(f"⟦{at(reason, place)}⟧")


def refusal(error: Exception) -> CannotCompile:
    """The error from compiling a whole loop."""
    if isinstance(error, CannotCompile):
        return error
    found = _MARKED.search(re.sub(r"\x1b\[\d*m", "", str(error)))
    fallback = "a method is missing, or takes or returns other values than it should"
    return CannotCompile(re.sub(r"\n\s*", "\n  ", found[1]) if found else fallback)


def _assignments(function: Any) -> list[Any]:
    return [item for block in function.blocks.values() for item in block.find_insts(ir.Assign)]


def _named(function: Any, value: Any) -> Any:
    """What a global, or a chain such as `np.random`, stands for."""
    if isinstance(value, ir.Global | ir.FreeVar):
        return value.value
    if isinstance(value, ir.Expr) and value.op == "getattr":
        owner = _named(function, ir_utils.guard(ir_utils.get_definition, function, value.value))
        if isinstance(owner, ModuleType):
            return getattr(owner, value.attr, None)
    return None


def _is_global_chance(value: Any) -> bool:
    if isinstance(value, Unusable):
        return value.kind in ("Generator", "RandomState", "Random")
    if isinstance(getattr(value, "__self__", None), random.Random | np.random.RandomState):
        return True
    name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
    return name == "random" or str(name).startswith("numpy.random")


def refuse_globals(state: Any) -> None:
    function = state.func_ir
    for assignment in _assignments(function):
        source = assignment.value
        value = _named(function, source)
        if _is_global_chance(value):
            reason = "machine code cannot share a global random generator; draw from rng"
            raise NotExact(at(reason, assignment.loc))
        if isinstance(value, Unusable):
            name = source.attr if isinstance(source, ir.Expr) else source.name
            reason = f"{name} is a {value.kind}, not a number, tuple or array"
        elif value is super:
            reason = "compiled code cannot use super(); call the method as Parent.method(self, ...)"
        else:
            continue
        raise CannotCompile(at(reason, assignment.loc))


def refuse_unset(state: Any) -> None:
    """Python raises if a variable is read before it is set, and numba reads 0."""
    blocks = state.func_ir.blocks
    graph, uses = analysis.compute_cfg_from_blocks(blocks), analysis.compute_use_defs(blocks)
    unset, grown = {label: set(names) for label, names in uses.usemap.items()}, True
    while grown:  # the names that some path from each block reads before it sets them
        before = sum(map(len, unset.values()))
        for label in blocks:
            for after, _ in graph.successors(label):
                unset[label] |= unset[after] - uses.defmap[label]
        grown = sum(map(len, unset.values())) > before
    for variable in (v for block in blocks.values() for s in block.body for v in s.list_vars()):
        if variable.name in unset[min(blocks)]:
            reason = (
                f"{variable.unversioned_name} may be read before it is set; give it a first value"
            )
            raise NotExact(at(reason, variable.loc))


def _loses(given: Any, held: Any) -> bool:
    given = types.unliteral(given.type if isinstance(given, types.Optional) else given)
    if isinstance(given, types.BaseTuple) and isinstance(held, types.BaseTuple):
        return any(map(_loses, given, held))
    numbers = types.Number | types.Boolean
    if isinstance(given, numbers) and isinstance(held, numbers):
        whole = isinstance(given, types.Integer) and isinstance(held, types.Integer)
        return not whole and not np.can_cast(str(given), str(held), "same_kind")
    return False


def refuse_truncation(state: Any) -> None:
    """numba would silently round a value to the type that its attribute started with."""
    for block in state.func_ir.blocks.values():
        for store in block.find_insts(ir.SetAttr):
            given, held = state.typemap[store.value.name], state.calltypes[store].args[1]
            if _loses(given, held):
                reason = f"self.{store.attr} would lose part of its value; start it as "
                reason += "0" if isinstance(given, types.Integer) else "0.0"
            elif not state.typingctx.can_convert(given, held):
                reason = f"self.{store.attr} must keep the type and dimensions that it starts with"
            else:
                continue
            raise CannotCompile(at(reason, store.loc))
