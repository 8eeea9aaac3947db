"""Show a figure, and record its name, caption and numbers with it."""

import base64
import io
import json
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from driftbandits.notebook.outputs import emit, publish, stable_name
from driftbandits.notebook.words import one_line

if TYPE_CHECKING:
    from driftbandits.notebook.live_grid import Rows

VEGA_LITE = "application/vnd.vegalite.v5+json"  # the newest that JupyterLab 4 draws by itself


def forget_matplotlibrc() -> None:
    """Undo what the reader's file set, and leave alone what their code has set since."""
    import matplotlib  # slow to import

    for key in matplotlib.rcParamsOrig.keys() - {"backend"}:
        if (
            matplotlib.rcParams[key]
            == matplotlib.rcParamsOrig[key]
            != matplotlib.rcParamsDefault[key]
        ):
            matplotlib.rcParams[key] = matplotlib.rcParamsDefault[key]


def _png(canvas: Any) -> dict[str, Any]:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show such labels in full
        canvas.savefig(image, format="png", dpi=130, metadata={"Software": None})
    return {"image/png": base64.b64encode(image.getvalue()).decode()}


def _record(forms: Any, panels: Any, name: str, caption: str, alt: str, **more: Any) -> None:
    # As one string, since a notebook's file gives each item of a list a line of its own.
    data = json.dumps(panels, ensure_ascii=False, separators=(",", ":"))
    details = {"name": stable_name(name), "alt": one_line(alt), "caption": one_line(caption)}
    publish(forms, "figure", details | more | {"data": data})
    emit(one_line(caption), "caption")


def show(ax: Any, name: str, caption: str, *, alt: str, headline: bool = False) -> None:
    """Display the figure that holds `ax`. Show one in a cell at most.

    The first `headline` figure of a build is on its front page too.
    """
    from driftbandits.notebook.series import series_in  # Matplotlib is slow to import

    canvas = np.ravel(ax)[0].figure
    _record(_png(canvas), series_in(canvas), name, caption, alt, headline=headline)


def live(
    name: str,
    rows: "Rows",
    caption: str,
    *,
    alt: str,
    x: str,
    y: str,
    series: str,
    sliders: Mapping[str, Any],
    log: str = "",
    ylim: tuple[float, float] | None = None,
    looks: Mapping[str, Mapping[str, Any]] | None = None,
    headline: bool = False,
) -> None:
    """Display curves with sliders. `rows` is a data frame or dicts, one for each point.

    `x`, `y` and `series` name columns, and `sliders` gives columns with their first values. A row
    without a slider's value shows at all of them. A slider on `x` fades the curves beyond it.
    """
    from driftbandits.notebook import live_grid, live_spec, live_still

    grid = live_grid.grid(rows, x, y, series, sliders)
    styles = live_still.looks_of(grid, looks or {})
    ax = live_still.still(grid, styles, log, ylim)
    forms = _png(ax.figure) | {VEGA_LITE: live_spec.spec(grid, styles, ax)}
    _record(forms, grid.panels(), name, caption, alt, headline=headline)
