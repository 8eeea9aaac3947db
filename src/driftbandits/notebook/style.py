"""Matplotlib's settings for every figure."""

import matplotlib
from matplotlib.rcsetup import cycler

PALETTE = (  # legible to colour-blind readers
    "#0173b2", "#de8f05", "#029e73", "#d55e00", "#cc78bc",
    "#ca9161", "#fbafe4", "#949494", "#ece133", "#56b4e9",
)  # fmt: skip
_INK, _RULE, _LARGE, _SMALL = ".15", ".8", 11.5, 11


def forget_matplotlibrc() -> None:
    """Undo what the reader's file set, and leave alone what their code has set since."""
    for key in matplotlib.rcParamsOrig.keys() - {"backend"}:
        if (
            matplotlib.rcParams[key]
            == matplotlib.rcParamsOrig[key]
            != matplotlib.rcParamsDefault[key]
        ):
            matplotlib.rcParams[key] = matplotlib.rcParamsDefault[key]


def apply() -> None:
    forget_matplotlibrc()
    matplotlib.rc("font", family="DejaVu Sans", size=_LARGE)
    matplotlib.rc("text", color=_INK)
    matplotlib.rc("axes", labelcolor=_INK, labelsize=_LARGE, titlesize=_LARGE, linewidth=1.25)
    matplotlib.rc("axes", grid=True, axisbelow=True, edgecolor=_RULE)
    matplotlib.rc("axes", prop_cycle=cycler(color=PALETTE))
    matplotlib.rc("grid", color=_RULE, linewidth=1)
    matplotlib.rc("legend", fontsize=_SMALL, title_fontsize=_LARGE)
    matplotlib.rc("lines", solid_capstyle="round")
    matplotlib.rc("patch", edgecolor="w", force_edgecolor=True)
    matplotlib.rc("xtick", bottom=False, color=_INK, labelsize=_SMALL)
    matplotlib.rc("ytick", left=False, color=_INK, labelsize=_SMALL)
    matplotlib.rcParams["xtick.major.size"] = matplotlib.rcParams["ytick.major.size"] = 6
