"""numba's compiler, with the refusals and checks that a reader's class gets."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler import DefaultPassBuilder
from numba.core.compiler_machinery import AnalysisPass, register_pass
from numba.core.typed_passes import NativeLowering, NopythonRewrites, NopythonTypeInference
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing

from driftbandits.compiler.readers.accepted import require_accepted
from driftbandits.compiler.readers.lowering import CheckedLower
from driftbandits.compiler.readers.refusals import (
    marked,
    refuse_globals,
    refuse_truncation,
    refuse_unset,
)
from driftbandits.compiler.speed.inlining import INLINED, Inlined


def _as_pass(check: Callable[[Any], None]) -> Any:
    @register_pass(mutates_CFG=False, analysis_only=True)
    class Check(AnalysisPass):
        _name = f"driftbandits_{check.__name__}"

        def __init__(self) -> None:
            AnalysisPass.__init__(self)

        def run_pass(self, state: Any) -> bool:
            check(state)
            return False

    return Check


_GLOBALS, _TRUNCATION, _UNSET, _ACCEPTED = map(
    _as_pass, (refuse_globals, refuse_truncation, refuse_unset, require_accepted)
)


@register_pass(mutates_CFG=True, analysis_only=False)
class _CheckedLowering(NativeLowering):
    _name = "driftbandits_checked_lowering"
    lowering_class = CheckedLower


class _Inherited(Inlined):
    """For the package's methods in a reader's class, which sets the attributes that they use."""

    def passes(self) -> Any:
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_GLOBALS, IRProcessing)
        passes.add_pass_after(_TRUNCATION, NopythonTypeInference)
        return passes

    def define_pipelines(self) -> list[Any]:
        passes = self.passes()
        passes.finalize()
        return [passes]

    def compile_extra(self, function: Any) -> Any:
        try:
            return super().compile_extra(function)
        except Exception as error:
            raise marked(error, function) from None


class _Readers(_Inherited):
    def passes(self) -> Any:
        passes = super().passes()
        passes.add_pass_after(_UNSET, InlineClosureLikes)
        passes.add_pass_after(_ACCEPTED, _TRUNCATION)
        passes.passes = [
            (_CheckedLowering if step is NativeLowering else step, label)
            for step, label in passes.passes
            if step is not NopythonRewrites  # it would fuse array operations, past our checks
        ]
        return passes


def careful_options(function: Any) -> dict[str, Any]:
    """How to compile a method of a reader's class, or a helper of one."""
    ours = function.__module__.startswith("driftbandits.")
    return INLINED | {"boundscheck": True, "pipeline_class": _Inherited if ours else _Readers}


def careful_helper(function: Any) -> Any:
    # A helper may call itself, and then cannot be inlined.
    return numba.njit(function, **careful_options(function) | {"forceinline": False})
