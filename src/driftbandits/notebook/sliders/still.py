"""A live figure at its sliders' first values, on axes that hold every position."""

import itertools
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from driftbandits.engine import type_blind
from driftbandits.notebook import plots
from driftbandits.notebook.sliders.grid import FAINT, Grid

MARKED = 12  # a curve of more points has a band, and no markers or bars


def looks_of(grid: Grid, given: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    spare, looks = itertools.cycle(plots.SPARE_LOOKS), {}
    for label, points in grid.series.items():
        policy = label.removesuffix(type_blind.MARK)
        colour, dashes, marker = plots.LOOKS.get(policy) or next(spare)
        curves = Counter(
            tuple(at for at, slider in zip(p.at, grid.sliders, strict=True) if not slider.reveals)
            for p in points
        )
        few = max(curves.values()) <= MARKED
        looks[label] = {"color": colour, "linestyle": dashes, "marker": marker if few else None}
        looks[label] |= given.get(policy, {})
    return looks


def _hold_axes(ax: Any, grid: Grid, log: str, ylim: tuple[float, float] | None) -> None:
    every = np.array([p[:4] for points in grid.series.values() for p in points], float)
    for axis, column in ("x", 0), ("y", 1):
        if axis in log and not np.any(every[:, column] <= 0):
            ax.set(**{f"{axis}scale": "log"})
    for column in 1, 2, 3:
        ends = every[:, [0, column]]
        ax.update_datalim(ends[ends[:, 1] > 0] if ax.get_yscale() == "log" else ends)
    ax.autoscale_view()
    ax.set(xlim=ax.get_xlim(), ylim=ylim or ax.get_ylim())
    plots.short_ticks(ax.xaxis, ax.yaxis)


def still(grid: Grid, looks: dict[str, Any], log: str, ylim: tuple[float, float] | None) -> Any:
    ax = plots.figure(height=3.8)
    _hold_axes(ax, grid, log, ylim)
    cursor = next((each.start for each in grid.sliders if each.reveals), np.inf)
    if cursor < np.inf:
        ax.axvline(cursor, color=plots.GREY, linewidth=1)
    for label, look in looks.items():
        curve = np.array([p[:4] for p in grid.at_start(label)], float).reshape(-1, 4)
        ax.plot(*curve.T[:2], alpha=FAINT, **look | {"marker": None})
        x, y, low, high = curve[curve[:, 0] <= cursor].T
        ax.plot(x, y, label=plots.as_text(label), markersize=5, **look)
        if look["marker"]:
            ax.vlines(x, low, high, color=look["color"])
        else:
            ax.fill_between(x, low, high, color=look["color"], alpha=0.2, linewidth=0)
    setting = ",   ".join(f"{each.name}: {each.text(each.start)}" for each in grid.sliders)
    ax.set(title=plots.as_text(setting), xlabel=plots.as_text(grid.x), ylabel=plots.as_text(grid.y))
    plots.name_log_axes(ax.figure)
    plots.legend(ax, columns=3 if max(map(len, looks)) < 15 else 2)
    return ax
