"""`driftbandits.plot`"""

import itertools
import os

from driftbandits.engine.results import Results
from driftbandits.notebook.figures import show
from driftbandits.notebook.plots import curves, figure, legend

_plot_names = itertools.chain(["regret"], (f"regret-{number}" for number in itertools.count(2)))


def plot(results: Results, path: str | os.PathLike[str] | None = None) -> None:
    """Draw the regret curves from `run` with their intervals, in a notebook or into a file."""
    ax = figure(height=3.2 + 0.1 * len(results))
    curves(ax, results)
    legend(ax, columns=3 if max(map(len, results)) < 20 else 1)
    if path is not None:
        ax.figure.savefig(path, dpi=130)
        return
    caption = "Regret as it builds up."
    alt = "Each policy's regret against the round, with shaded intervals."
    show(ax, next(_plot_names), caption, alt=alt)
