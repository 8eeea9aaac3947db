"""Which names a function's code uses."""

import dis
from functools import lru_cache
from types import CodeType


@lru_cache(maxsize=4096)
def names_in(code: CodeType, *operations: str) -> tuple[str, ...]:
    """The names and texts that these bytecode operations act on, in nested functions too."""
    values = (step.argval for step in dis.get_instructions(code) if step.opname in operations)
    names = {value for value in values if isinstance(value, str)}
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names.update(names_in(constant, *operations))
    return tuple(sorted(names))
