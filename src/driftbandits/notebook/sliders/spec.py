"""A live figure as Vega-Lite. Labels are values in it, and never part of an expression."""

from typing import Any

from matplotlib.colors import to_hex

from driftbandits.notebook.series import DIGITS
from driftbandits.notebook.sliders.grid import FAINT, Grid, Slider
from driftbandits.records.outputs import plain

HEIGHT = 260
INK = "#222222"  # on white, whatever JupyterLab's theme
DASHES = {"--": [7, 3], "-.": [10, 3, 2, 3], ":": [2, 3]}
SHAPES = {
    "s": "M-.8-.8H.8V.8H-.8Z",
    "D": "M0-1.1L1.1 0L0 1.1L-1.1 0Z",
    "^": "M0-1L1 .8H-1Z",
    "v": "M0 1L1-.8H-1Z",
    "<": "M-1 0L.8-1V1Z",
    "P": "M-1-.3H-.3V-1H.3V-.3H1V.3H.3V1H-.3V.3H-1Z",
    **dict.fromkeys("xX", "M-1-.6L-.6-1L0-.4L.6-1L1-.6L.4 0L1 .6L.6 1L0 .4L-.6 1L-1 .6L-.4 0Z"),
}
CIRCLE = "M-.9 0A.9 .9 0 1 0 .9 0A.9 .9 0 1 0-.9 0Z"
SHORT = "format(datum.value, abs(datum.value) < 1000 ? '~g' : '~s')"


def dashes_of(style: Any) -> list[float]:
    if isinstance(style, tuple):
        return [2 * length for length in style[1]]
    return [*DASHES.get(style, [1, 0])]


def _rows(grid: Grid) -> dict[str, Any]:
    """As CSV, since a notebook's file gives each item of a list a line of its own.

    It has the digits of the figure's own CSV, so that the key's readings are that file's, rounded once.
    """
    columns = ["series", "x", "y", "low", "high", *(f"at{k}" for k in range(len(grid.sliders)))]
    places = [{value: k for k, value in enumerate(each.values, 1)} for each in grid.sliders]
    lines = [",".join(columns)]
    for number, points in enumerate(grid.series.values()):
        for point in points:
            at = (place.get(value) for place, value in zip(places, point.at, strict=True))
            cells = number, plain(point.x, 7), *plain(point[1:4], DIGITS), *at
            lines.append(",".join("" if cell is None else f"{cell:z.7g}" for cell in cells))
    parse = dict.fromkeys(columns, "number")
    return {"values": "\n".join(lines), "format": {"type": "csv", "parse": parse}}


def _axis(ax: Any, field: str, title: str) -> dict[str, Any]:
    axis = getattr(ax, f"{field}axis")
    low, high = plain(axis.get_view_interval(), 8)
    scale = {"type": axis.get_scale(), "domain": [low, high], "nice": False}
    ticks = [tick + 0 for tick in plain(axis.get_majorticklocs().round(12)) if low <= tick <= high]
    title += " (log scale)" * (scale["type"] == "log" and "log scale" not in title)
    guide = {"title": title, "labelExpr": SHORT, "labelOverlap": "greedy", "labelSeparation": 6}
    return {
        "field": field,
        "type": "quantitative",
        "scale": scale | ({"zero": False} if scale["type"] == "linear" else {}),
        "axis": guide | ({"values": ticks} if len(ticks) > 1 else {}),
    }


def _slider(number: int, slider: Slider) -> dict[str, Any]:
    bind = {"input": "range", "min": 1, "max": len(slider.values), "step": 1}
    return {
        "name": f"slider{number}",
        "value": slider.values.index(slider.start) + 1,
        "bind": bind | {"name": f"{slider.name}, position "},
    }


def _layers(looks: list[Any], floor: float, along: int | None) -> list[dict[str, Any]]:
    """`along` is the number of the slider on the x axis. live.js knows the layers by name."""
    reached = [] if along is None else [{"filter": f"datum.at{along} <= slider{along}"}]
    ends = [{"filter": "isValid(datum.low)"}, {"calculate": f"max(datum.low, {floor})", "as": "y"}]

    def among(chosen: Any) -> dict[str, Any]:
        numbers = [number for number, look in enumerate(looks) if chosen(look)]
        return {"filter": f"indexof({numbers}, datum.series) >= 0"}

    def by_series(values: list[Any]) -> dict[str, Any]:
        scale = {"domain": list(range(len(looks))), "range": values}
        return {"field": "series", "type": "nominal", "scale": scale, "legend": None}

    def layer(name: str, mark: Any, transform: Any, **encoding: Any) -> dict[str, Any]:
        encoding = {"color": colour} | encoding
        return {"name": name, "mark": mark, "transform": transform, "encoding": encoding}

    colour = by_series([to_hex(look["color"]) for look in looks])
    dashes = by_series([dashes_of(look["linestyle"]) for look in looks])
    shapes = by_series([SHAPES.get(look["marker"], CIRCLE) for look in looks])
    key = {"legend": {"title": None, "labelExpr": "names[datum.value]", "symbolType": "stroke"}}
    lined, marked = among(lambda look: look["linestyle"]), among(lambda look: look["marker"])
    banded, high = among(lambda look: not look["marker"]), {"field": "high"}
    dot = {"type": "point", "filled": True, "opacity": 1, "size": 60}
    layers = [
        layer("bands", {"type": "area", "opacity": 0.2}, [banded, *reached, *ends], y2=high),
        layer("bars", {"type": "rule", "strokeWidth": 1.5}, [marked, *reached, *ends], y2=high),
        layer("lines", "line", [lined, *reached], color=colour | key, strokeDash=dashes | key),
        layer("markers", dot, [marked, *reached], shape=shapes),
    ]
    if along is None:
        return layers
    here = [{"filter": f"datum.at{along} == slider{along}"}]
    return [
        layer(
            "cursor", "rule", here, color={"value": "#949494"}, y={"value": 0}, y2={"value": HEIGHT}
        ),
        layer("beyond", {"type": "line", "opacity": FAINT}, [lined], strokeDash=dashes),
        *layers,
    ]


def spec(grid: Grid, looks: dict[str, Any], ax: Any) -> dict[str, Any]:
    """It takes its axes from the still, `ax`."""
    numbers = range(len(grid.sliders))
    along = next((k for k in numbers if grid.sliders[k].reveals), None)
    chosen = [f"!datum.at{k} || datum.at{k} == slider{k}" for k in numbers if k != along]
    setting = " + ', ' + ".join(f"labels[{k}] + ': ' + texts[{k}][slider{k} - 1]" for k in numbers)
    x, y = _axis(ax, "x", grid.x), _axis(ax, "y", grid.y)
    text = {"labelFontSize": 12, "titleFontSize": 13, "titleFontWeight": "normal"}
    text |= {"labelColor": INK, "titleColor": INK}
    return {
        "$schema": "https://vega.github.io/schema/vega-lite/v5.json",
        "width": 560,  # a page fits it to its column; JupyterLab cannot
        "height": HEIGHT,
        "background": "white",
        "title": {"text": {"expr": setting}, "fontWeight": "normal", "fontSize": 14, "color": INK},
        "data": _rows(grid),
        "params": [
            {"name": "names", "value": list(grid.series)},
            {"name": "labels", "value": [each.name for each in grid.sliders]},
            {"name": "texts", "value": [[*map(each.text, each.values)] for each in grid.sliders]},
            *map(_slider, numbers, grid.sliders),
        ],
        "transform": [{"filter": test} for test in chosen],
        "encoding": {"x": x, "y": y | {"stack": None}},
        "layer": _layers(list(looks.values()), y["scale"]["domain"][0], along),
        "resolve": {"scale": {"color": "independent", "strokeDash": "independent"}},
        "config": {
            "mark": {"clip": True, "aria": False},
            "axis": text | {"gridColor": "#e4e4e4", "ticks": False, "labelPadding": 6},
            "legend": text | {"orient": "top", "columns": 3, "symbolSize": 900, "labelLimit": 260},
        },
    }
