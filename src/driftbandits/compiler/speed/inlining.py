"""Compile a method only as far as its caller needs.

numba optimises every function and emits its machine code, and then does both again in each caller.
Our methods are always inlined into a loop, so doing it once, for the loop, is enough.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _ForCallers(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # the callers' copy, which numba keeps
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"  # so none is emitted
        super()._finalize_final_module()


class Inlined(Compiler):
    """For a function that only compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        if self.state.flags.forceinline:
            self.state.library = _ForCallers(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


INLINED = {
    "error_model": "numpy",
    "forceinline": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
    "pipeline_class": Inlined,
}


class _Whole(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.name.startswith("_ZN7cpython"):  # it only unpacks the arguments, once a run
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class Entry(Compiler):
    """For the function that Python calls. One round of optimising does as well as numba's three."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)
