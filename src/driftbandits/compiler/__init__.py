"""Run a loop over plain Python objects as machine code. See docs/architecture.md."""

from driftbandits.compiler.marks import CannotCompile, NotExact, compiled, wants_compiling
from driftbandits.compiler.run import run_compiled
from driftbandits.compiler.sources import FINGERPRINT, is_built_in

__all__ = [
    "FINGERPRINT",
    "CannotCompile",
    "NotExact",
    "compiled",
    "is_built_in",
    "run_compiled",
    "wants_compiling",
]
