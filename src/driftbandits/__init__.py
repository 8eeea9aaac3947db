"""Bandits that change over time. Only the names in `__all__` are public."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from driftbandits.version import __version__ as __version__

if TYPE_CHECKING:
    from driftbandits.decaying.world import NewsWorld
    from driftbandits.engine.results import Results as Results
    from driftbandits.errors import InputError
    from driftbandits.evolving.world import EvolvingWorld
    from driftbandits.logs.click_log import ClickLog
    from driftbandits.marks import compiled
    from driftbandits.notebook.regret import plot
    from driftbandits.policy import Setting
    from driftbandits.races.race import run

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
    "ClickLog": "logs.click_log",
    "EvolvingWorld": "evolving.world",
    "InputError": "errors",
    "NewsWorld": "decaying.world",
    "Results": "engine.results",
    "Setting": "policy",
    "compiled": "marks",
    "plot": "notebook.regret",
    "run": "races.race",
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
