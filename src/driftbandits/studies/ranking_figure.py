"""Many policies' regrets, with a panel for each world."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from driftbandits.engine.results import Results
from driftbandits.notebook import plots
from driftbandits.stats import Estimate

ABSENT = Estimate(np.nan, np.nan, np.nan, 0)


def rankings(races: Mapping[str, Results], labels: Sequence[str]) -> Any:
    """The panels, two to a row. A policy that did not play in a world has an empty line there."""
    rows, lines = -(-len(races) // 2), 1 + max(map(len, labels)) // 31
    height = 0.3 + rows * (0.6 + 0.19 * lines * len(labels))
    axes = np.ravel(plots.figure(rows, min(2, len(races)), height=height, sharey=True))
    for ax, (name, race) in zip(axes, races.items(), strict=False):
        plots.ranking(ax, {k: race.mean(k) if k in race else ABSENT for k in labels})
        ax.set(title=name, xlim=(0, None))
        plots.short_ticks(ax.xaxis)
    for ax in axes[-2:]:
        ax.set(xlabel="regret (clicks)")
    return axes
