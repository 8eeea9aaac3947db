"""What the fork server imports, once, for every kernel."""

import gc
from importlib import import_module

gc.disable()  # imports leave no garbage, and would spend a fifth of their time looking for it
for name in "ipykernel.kernelapp", "driftbandits.compiler.run", "driftbandits.studies.entrants":
    import_module(name)
import_module("numba.core.registry").cpu_target.target_context.refresh()
gc.freeze()
gc.set_threshold(50_000)  # compiling and drawing make many objects and few cycles
gc.enable()
