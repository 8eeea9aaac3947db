"""Which attributes a run can reach, and so which must be handed to it and copied back."""

from collections.abc import Iterable
from types import FunctionType, ModuleType
from typing import Any

from driftbandits.bytecode import names_in
from driftbandits.compiler.readers.snapshot import in_library


def attributes_in(functions: Iterable[Any], *operations: str) -> set[str]:
    """Those that these functions, or any helper that they reach, use in these bytecode operations."""
    names, seen = set[str](), set()
    pending: list[tuple[Any, tuple[str, ...]]] = [(function, ()) for function in functions]
    while pending:
        value, wanted = pending.pop()
        if (id(value), wanted) in seen:
            continue
        seen.add((id(value), wanted))
        if isinstance(value, ModuleType):
            if not in_library(value.__name__):
                pending += [(vars(value).get(name), wanted) for name in wanted]
        elif isinstance(function := getattr(value, "py_func", value), FunctionType):
            code, scope = function.__code__, function.__globals__
            module = scope.get("__name__", "")
            if module.startswith("driftbandits.") or not in_library(module):
                names.update(names_in(code, *operations))
                reached = [scope.get(name) for name in names_in(code, "LOAD_GLOBAL")]
                reached += [cell.cell_contents for cell in function.__closure__ or ()]
                wanted = names_in(code, "LOAD_ATTR", "LOAD_METHOD")
                pending += [(item, wanted) for item in reached]
    return names
