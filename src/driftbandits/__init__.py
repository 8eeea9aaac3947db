"""Bandits that change over time. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from driftbandits.exports import lazily
from driftbandits.version import __version__ as __version__

__all__ = [
    "ClickLog", "EvolvingWorld", "InputError", "NewsWorld", "Results", "Setting", "by_world",
    "compiled", "play", "plot", "replay", "run", "run_each",
]  # fmt: skip

if TYPE_CHECKING:  # with no `__getattr__`, so that a reader's type checker sees a misspelt name
    from driftbandits.decaying.world import NewsWorld
    from driftbandits.engine.results import Results, by_world
    from driftbandits.errors import InputError
    from driftbandits.evolving.world import EvolvingWorld
    from driftbandits.logs.click_log import ClickLog
    from driftbandits.marks import compiled
    from driftbandits.notebook.regret import plot
    from driftbandits.policy import Setting
    from driftbandits.races.race import play, replay, run, run_each
else:
    __getattr__ = lazily(
        __name__,
        {
            ".decaying.world": "NewsWorld",
            ".engine.results": "Results by_world",
            ".errors": "InputError",
            ".evolving.world": "EvolvingWorld",
            ".logs.click_log": "ClickLog",
            ".marks": "compiled",
            ".notebook.regret": "plot",
            ".policy": "Setting",
            ".races.race": "play replay run run_each",
        },
    )


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
