"""One look for every figure, and one colour and line style for each policy."""

import itertools
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from numpy.typing import ArrayLike

from driftbandits import stats
from driftbandits.engine import type_blind
from driftbandits.engine.results import Results
from driftbandits.notebook.style import PALETTE, apply
from driftbandits.policy import checkpoints
from driftbandits.words import one_line

__all__ = [
    "BLACK", "BLUE", "BROWN", "GREEN", "GREY", "ORANGE", "PINK", "PURPLE", "RED", "SKY", "YELLOW",
    "band", "curves", "figure", "legend", "line", "log_scale", "look", "points", "ranking",
    "shades", "short_ticks",
]  # fmt: skip

BLUE, ORANGE, GREEN, RED, PURPLE, BROWN, PINK, GREY, YELLOW, SKY = PALETTE
WIDTH = 6  # inches, so that a phone shows the smallest labels at 9 pixels
BLACK = "#222222"
DASH_DOT_DOT = (0, (5, 1, 1, 1, 1, 1))
LOOKS: dict[str, tuple[str, Any, str]] = {
    "Random": (GREY, ":", "x"),
    "Exp3.S": (PURPLE, "-.", "v"),
    "UCB": (ORANGE, "--", "s"),
    "Decaying-UCB-3": (BLUE, "-", "o"),
    "Decaying-UCB-5": (SKY, (0, (6, 1)), "^"),
    "Decaying-UCB-9": (GREEN, DASH_DOT_DOT, "D"),
    "Decaying-UCB": (BLUE, "-", "o"),
    "Decaying-UCB, global clock": (SKY, (0, (6, 1)), "^"),
    "No features": (GREY, ":", "x"),
    "Discounted UCB": (RED, "-.", "v"),
    "Sliding UCB": (BROWN, DASH_DOT_DOT, "<"),
    "Discounted Thompson": (PURPLE, (0, (2, 1)), "D"),
    "RAW-UCB": (PINK, (0, (4, 2)), ">"),
    "RAW-UCB, small rates": (PINK, (0, (1, 1)), "d"),
    "Gamma-Poisson": (GREEN, (0, (8, 2)), "*"),
    "D-LinUCB": ("#006d77", (0, (3, 1, 1, 1)), "H"),
    "Pooled": (BLACK, "-", "P"),
    "Forecast": ("#c51b7d", (0, (7, 1.5, 2, 1.5)), "X"),
    "Oracle": (PURPLE, "-.", "v"),
    "Greedy-Oracle": (GREY, ":", "x"),
    "REC": (RED, "--", "s"),
    "REC by rates": (ORANGE, "-.", "<"),
    "BE": (GREEN, DASH_DOT_DOT, "D"),
    "RBAE": (BLUE, "-", "o"),
    "RBAE in turn": (PURPLE, (0, (4, 2)), "v"),
    "Thompson": (SKY, (0, (6, 1)), "^"),
    "Optimal": (BROWN, "-", "*"),
    "Steering-Oracle": (ORANGE, (0, (8, 2)), "d"),
    "Thompson with a head start": (PINK, (0, (2, 1)), ">"),
    "Shared Thompson": (GREEN, (0, (4, 2)), "H"),
    "Planner": (BLACK, "-", "P"),
}
SPARE_LOOKS = [
    (colour, (0, (3, 1, *[1, 1] * (k % 3))), "X")
    for k, colour in enumerate(["#7a0177", BROWN, "#00441b", PINK, "#67000d", YELLOW])
]
OWN_COLOURS = ["#7a0177", "#00441b", "#67000d", "#08306b", "#8c6d00"]
_own_looks: dict[str, tuple[str, Any, str]] = {}
DRAWN: WeakKeyDictionary[Any, list[stats.Estimate]] = WeakKeyDictionary()  # for each caption


def figure(rows: int = 1, columns: int = 1, height: float = 3.4, **options: Any) -> Any:
    """Axes on a figure that is narrow enough to be read on a phone."""
    apply()
    canvas = Figure(figsize=(WIDTH, height), layout="constrained")
    return canvas.subplots(rows, columns, **options)


def as_text(label: Any) -> str:
    """A label that Matplotlib will neither read as maths nor hide."""
    text = one_line(str(label)).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def _folded(text: str, width: int) -> str:
    """A mark that does not fit gets a line of its own."""
    if len(text) > width and text.endswith(type_blind.MARK):
        return f"{_folded(text.removesuffix(type_blind.MARK), width)}\n{type_blind.MARK.strip()}"
    spaced = re.sub(r",(?=[a-zA-Z])", ", ", text) if len(text) > width else text  # as in c=1,d=2
    return textwrap.fill(spaced, width, break_on_hyphens=False)


def reserve_looks(labels: Sequence[str]) -> None:
    """Give each of a reader's policies a look that no rival has, in every figure from now on."""
    _own_looks.clear()
    for k, label in enumerate(labels):
        dashes = (0, (8, 2, *[1, 2] * (1 + k % 4)))
        _own_looks[label] = OWN_COLOURS[k % len(OWN_COLOURS)], dashes, "Xhp"[k % 3]


def look(label: str) -> dict[str, Any]:
    colour, line, marker = _own_looks.get(label) or LOOKS.get(label, SPARE_LOOKS[0])
    return {"color": colour, "linestyle": line, "marker": marker, "label": as_text(label)}


def _name(label: str, estimates: Iterable[stats.Estimate]) -> str:
    return as_text(type_blind.shown(label, estimates))


def line(ax: Axes, x: ArrayLike, y: ArrayLike, **style: Any) -> None:
    """Join the points that are finite."""
    known = np.isfinite(y := np.asarray(y, float))
    ax.plot(np.asarray(x)[known], y[known], **style)


def _drawn(ax: Axes, estimates: Iterable[stats.Estimate]) -> Any:
    """Their means and ends, as three rows."""
    found = list(estimates)
    DRAWN.setdefault(ax.figure, []).extend(found)
    return np.reshape(found, (-1, 4)).T[:3]


def band(ax: Axes, x: ArrayLike, samples: Any, label: str, **style: Any) -> None:
    """The mean of `samples`, with shape (runs, points), and its 95% interval."""
    _band(ax, x, [stats.mean(column) for column in np.transpose(samples)], label, **style)


def _band(ax: Axes, x: Any, estimates: Sequence[stats.Estimate], label: str, **style: Any) -> None:
    style = look(label) | {"marker": None, "label": _name(label, estimates)} | style
    centre, low, high = _drawn(ax, estimates)
    line(ax, x, centre, **style)
    ax.fill_between(x, low, high, color=style["color"], alpha=0.2, linewidth=0)


def points(
    ax: Axes, x: ArrayLike, estimates: Sequence[stats.Estimate], label: str, **style: Any
) -> None:
    """Estimates joined by a line, with their intervals as bars."""
    usual: dict[str, Any] = {"markersize": 5, "label": _name(label, estimates)}
    style = look(label) | usual | style
    centre, low, high = _drawn(ax, estimates)
    ax.errorbar(x, centre, np.abs([centre - low, high - centre]), **style)


def ranking(ax: Axes, estimates: Mapping[str, stats.Estimate], **changes: Any) -> None:
    """One row for each label, with its estimate and interval."""
    marks = zip(estimates, *_drawn(ax, estimates.values()), strict=True)
    for row, (label, centre, low, high) in enumerate(marks):
        spread = np.abs([[centre - low], [high - centre]])
        style: dict[str, Any] = look(label) | {"linestyle": "", "label": None} | changes
        ax.errorbar(centre, row, xerr=spread, **style)
    names = [_folded(_name(label, [each]), 30) for label, each in estimates.items()]
    ax.set_yticks(range(len(estimates)), names)
    ax.set_ylim(len(estimates) - 0.5, -0.5)


def short_ticks(*axes: Any) -> None:
    """Write 20k for 20000."""
    for axis in axes:
        axis.set_major_formatter(lambda x, _: EngFormatter(sep="")(x) if x >= 1 else f"{x:g}")


def log_scale(ax: Axes, axes: str) -> None:
    """Make "x", "y" or "xy" logarithmic, but not an axis with nothing positive on it."""
    tops = {"x": ax.dataLim.x1, "y": ax.dataLim.y1}
    ax.set(**{f"{axis}scale": "log" for axis in axes if tops[axis] > 0})


def name_log_axes(canvas: Any) -> None:
    """Ticks alone are easily missed."""
    for axis in (axis for ax in canvas.axes for axis in (ax.xaxis, ax.yaxis)):
        if (
            "log" in axis.get_scale()
            and (label := axis.get_label_text())
            and "log scale" not in label
        ):
            axis.set_label_text(f"{label} (log scale)")


def shades(count: int) -> list[str]:
    """Colours from light to dark, for an ordered family of curves."""
    scale = LinearSegmentedColormap.from_list("", ["#a0cc90", "#33858d", "#2c3172"])
    return [to_hex(scale((k + 1) / (count + 1))) for k in range(count)]


def curves(ax: Axes, results: Results, column: str = "regret") -> None:
    """Each policy's `regret`, `reward` or `share` against the round."""
    spare, unused = (
        itertools.cycle(SPARE_LOOKS),
        {name.lower().replace(" ", "-"): LOOKS[name] for name in LOOKS},
    )
    for label in results:
        family = label.partition(":")[0].lower().replace(" ", "-")  # ucb:c=0.2 looks like UCB
        colour, dashes, _ = _own_looks.get(label) or unused.pop(family, None) or next(spare)
        rounds = checkpoints(results.world.horizon)
        _band(ax, rounds, results.curve(label, column), label, color=colour, linestyle=dashes)
    ax.set(xlabel="round", ylabel="share of type 1" if column == "share" else column)
    short_ticks(ax.xaxis)


def legend(ax: Any, columns: int = 3) -> None:
    """One legend above the whole figure, for everything labelled in it."""
    canvas = np.ravel(ax)[0].figure
    entries = {
        label: handle
        for axes in canvas.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    labels = [_folded(label, 54) for label in entries]
    marked = any(label.endswith(type_blind.MARK) for label in entries)
    if marked or any(as_text(label) in entries for label in _own_looks):  # of any length
        columns = min(columns, max(1, 74 // (12 + max(map(len, labels)))))
    place = {"loc": "outside upper center", "ncols": columns, "frameon": False}
    canvas.legend(entries.values(), labels, handlelength=2.6, columnspacing=1.2, **place)
