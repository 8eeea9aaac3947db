"""Show a figure, and record its name, caption and numbers with it."""

import base64
import io
import json
import re
import warnings
from typing import Any

import matplotlib
import numpy as np

from driftbandits.notebook.outputs import emit, publish
from driftbandits.notebook.plots import DRAWN, name_log_axes
from driftbandits.notebook.samples import Names, captioned
from driftbandits.notebook.series import series_in
from driftbandits.records.outputs import packed, stable_name
from driftbandits.words import one_line

MOST_SHAPES = 5000  # a cloud or grid of more goes into the SVG as a picture, under vector labels
_SVG: Any = {
    "svg.fonttype": "path",
    "svg.hashsalt": "driftbandits",  # the same figure gives the same file
    "svg.image_inline": True,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}
_OUTLINE = re.compile(r' d="[^"]*"')
_NEEDLESS = re.compile(r"(?<=\.\d\d)\d+|\s(?=\s)")  # a hundredth of a point is fine enough


def png(canvas: Any) -> dict[str, Any]:
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show such labels in full
        canvas.savefig(image, format="png", dpi=150, metadata={"Software": None})
    return {"image/png": base64.b64encode(image.getvalue()).decode()}


def _svg(canvas: Any) -> str:
    """With its letters as outlines, so that it needs no font. Call it after `png`."""
    image = io.StringIO()
    crowded = [
        each
        for ax in canvas.axes
        for each in ax.collections
        if max(len(each.get_offsets()), np.size(each.get_array())) > MOST_SHAPES
        and not each.get_rasterized()
    ]
    # The layout is the PNG's. Working it out again would take longer than the drawing.
    engine = canvas.get_layout_engine()
    with warnings.catch_warnings(action="ignore"), matplotlib.rc_context(_SVG):
        canvas.set_layout_engine(None)
        for each in crowded:
            each.set_rasterized(True)
        try:
            canvas.savefig(image, format="svg", dpi=300, metadata={"Date": None, "Creator": None})
        finally:
            for each in crowded:
                each.set_rasterized(False)
            canvas.set_layout_engine(engine)
    return _OUTLINE.sub(lambda path: _NEEDLESS.sub("", path[0]), image.getvalue())


def record(
    canvas: Any, forms: Any, panels: Any, name: str, caption: str, alt: str, **more: Any
) -> None:
    # As one string, since a notebook's file gives each item of a list a line of its own.
    data = json.dumps(panels, ensure_ascii=False, separators=(",", ":"))
    details = {"name": stable_name(name), "alt": one_line(alt), "caption": one_line(caption)}
    publish(forms, "figure", details | more | {"data": data, "svg": packed(_svg(canvas))})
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
    record(canvas, png(canvas), panels, name, caption, alt, headline=headline)
