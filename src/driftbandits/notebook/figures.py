"""Show a figure, and record its name, caption and numbers with it."""

import base64
import io
import json
import warnings
from typing import Any

import numpy as np

from driftbandits.notebook.outputs import emit, publish
from driftbandits.notebook.plots import DRAWN, name_log_axes
from driftbandits.notebook.samples import Names, captioned
from driftbandits.notebook.series import series_in
from driftbandits.records.outputs import stable_name
from driftbandits.words import one_line


def png(canvas: Any) -> dict[str, Any]:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show such labels in full
        canvas.savefig(image, format="png", dpi=150, metadata={"Software": None})
    return {"image/png": base64.b64encode(image.getvalue()).decode()}


def record(forms: Any, panels: Any, name: str, caption: str, alt: str, **more: Any) -> None:
    # As one string, since a notebook's file gives each item of a list a line of its own.
    data = json.dumps(panels, ensure_ascii=False, separators=(",", ":"))
    details = {"name": stable_name(name), "alt": one_line(alt), "caption": one_line(caption)}
    publish(forms, "figure", details | more | {"data": data})
    emit(one_line(caption), "caption")


def show(
    ax: Any,
    name: str,
    caption: Any,
    *,
    alt: str,
    headline: bool = False,
    unit: str | None = None,
    settings: Names | None = None,
) -> None:
    """Display the figure that holds `ax`. Show one in a cell at most.

    The first `headline` figure of a build is on its front page too.
    """
    canvas = np.ravel(ax)[0].figure
    caption = captioned(caption, DRAWN.get(canvas), unit, settings)
    panels = series_in(canvas)
    name_log_axes(canvas)
    record(png(canvas), panels, name, caption, alt, headline=headline)
