"""Bandits that change over time. Only the names in `__all__` are public."""

import os
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from driftbandits import _released  # noqa: F401 (it serves the old module names)

if TYPE_CHECKING:
    from driftbandits.compiler import compiled
    from driftbandits.decaying.world import NewsWorld
    from driftbandits.engine.results import Results
    from driftbandits.evolving.world import EvolvingWorld
    from driftbandits.inputs import InputError
    from driftbandits.policy import Setting
    from driftbandits.studies.click_log import ClickLog
    from driftbandits.studies.races import run

__version__ = "0.3.0"
__all__ = [
    "ClickLog",
    "EvolvingWorld",
    "InputError",
    "NewsWorld",
    "Setting",
    "compiled",
    "plot",
    "run",
]
# Each is imported on first use, so that `--help` does not wait for numba.
_HOMES = {
    "ClickLog": "studies.click_log",
    "EvolvingWorld": "evolving.world",
    "InputError": "inputs",
    "NewsWorld": "decaying.world",
    "Results": "engine.results",
    "Setting": "policy",
    "compiled": "compiler",
    "run": "studies.races",
}

if not TYPE_CHECKING:  # or a reader's type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        if name.isidentifier() and name[0] != "_" and find_spec(f"{__name__}.{name}"):
            return import_module(f"{__name__}.{name}")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})


def plot(results: "Results", path: str | os.PathLike[str] | None = None) -> None:
    """Draw the regret curves from `run` with their intervals, in a notebook or into a file."""
    from driftbandits.notebook.plots import regret_figure  # seaborn is slow to import

    regret_figure(results, path)
