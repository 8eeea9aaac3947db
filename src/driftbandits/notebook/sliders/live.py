"""`nb.live`"""

from collections.abc import Mapping
from typing import Any

from driftbandits.notebook.figures import png, record
from driftbandits.notebook.samples import Names, captioned
from driftbandits.notebook.sliders import grid, spec, still
from driftbandits.records.outputs import VEGA_LITE


def live(
    name: str,
    rows: grid.Rows,
    caption: Any,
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
    unit: str | None = None,
    settings: Names | None = None,
) -> None:
    """Display curves with sliders. `rows` is a data frame or dicts, one for each point.

    `x`, `y` and `series` name columns, and `sliders` gives columns with their first values. A row
    without a slider's value shows at all of them. A slider on `x` fades the curves beyond it.
    """
    points = grid.grid(rows, x, y, series, sliders)
    styles = still.looks_of(points, looks or {})
    ax = still.still(points, styles, log, ylim)
    forms = png(ax.figure) | {VEGA_LITE: spec.spec(points, styles, ax)}
    caption = captioned(caption, points.estimates, unit, settings)
    record(ax.figure, forms, points.panels(), name, caption, alt, headline=headline)
