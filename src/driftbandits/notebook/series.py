"""The numbers in a figure, read back from what was drawn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PathCollection, PolyCollection, QuadMesh
from matplotlib.colors import to_hex
from matplotlib.container import BarContainer, ErrorbarContainer
from matplotlib.lines import Line2D

from driftbandits.records.outputs import plain

MAX_POINTS, DIGITS = 50_000, 6  # in a figure; of a number
FEWEST = 250  # that a series is thinned to
Drawn = Iterator[tuple[str, Any, dict[str, Any]]]  # kind, artist, columns


def _bars_of(container: Any) -> dict[str, Any]:
    """The intervals of an errorbar plot. A point without one has an empty segment."""
    names = ["x"] * container.has_xerr + ["y"] * container.has_yerr
    columns = {}
    for axis, bars in zip(names, container.lines[2], strict=True):
        ends = [
            s[:, "xy".index(axis)] if len(s) == 2 else [np.nan] * 2 for s in bars.get_segments()
        ]
        columns[f"{axis}_low"], columns[f"{axis}_high"] = np.reshape(ends, (-1, 2)).T
    return columns


def _xy(points: Any) -> dict[str, Any]:
    return dict(zip("xy", np.ma.filled(points, np.nan).reshape(-1, 2).T, strict=True))


def _containers(ax: Any) -> Drawn:
    for each in ax.containers:
        if isinstance(each, ErrorbarContainer):
            centres = _xy(each.lines[0].get_xydata()) if each.lines[0] else {}
            yield "points", each, centres | _bars_of(each)
        elif isinstance(each, BarContainer):
            along, across = (0, 1) if each.orientation == "vertical" else (1, 0)
            places = [bar.get_center()[along] for bar in each]
            yield "bars", each, {"xy"[along]: places, "xy"[across]: each.datavalues}


def _lines(ax: Any, taken: set[Any]) -> Drawn:
    for line in ax.lines:
        columns = _xy(line.get_xydata())
        if line in taken:
            continue
        if line.get_transform() is ax.get_yaxis_transform():
            yield "level", line, {"y": columns["y"][:1]}
        elif line.get_transform() is ax.get_xaxis_transform():
            yield "level", line, {"x": columns["x"][:1]}
        else:
            yield "points" if line.get_linestyle() == "None" else "line", line, columns


def _grid(x: Any, y: Any, values: Any) -> dict[str, Any]:
    return {"x": np.ravel(x), "y": np.ravel(y), "value": np.ma.filled(values * 1.0, np.nan).ravel()}


def _collections(ax: Any, taken: set[Any]) -> Drawn:
    for each in ax.collections:
        if each in taken:
            continue
        if isinstance(each, PathCollection):
            colours = {} if each.get_array() is None else {"value": each.get_array()}
            yield "points", each, _xy(each.get_offsets()) | colours
        elif isinstance(each, QuadMesh):
            corners = np.asarray(each.get_coordinates())
            centres = (corners[1:, 1:] + corners[:-1, :-1]) / 2
            yield "grid", each, _grid(centres[..., 0], centres[..., 1], each.get_array())
        elif isinstance(each, PolyCollection) and each.get_paths():
            x, y = np.concatenate([path.vertices for path in each.get_paths()]).T
            places, which = np.unique(x, return_inverse=True)
            low, high = np.full(len(places), np.inf), np.full(len(places), -np.inf)
            np.minimum.at(low, which, y)
            np.maximum.at(high, which, y)
            yield "band", each, {"x": places, "y_low": low, "y_high": high}
        elif isinstance(each, LineCollection) and each.get_segments():
            yield "line", each, _xy(np.concatenate([s.reshape(-1, 2) for s in each.get_segments()]))
    for image in ax.images:
        if (values := image.get_array()).ndim == 2:
            rows, columns = np.indices(values.shape)
            yield "image", image, _grid(columns, rows, values)


def _drawn(ax: Any) -> list[tuple[str, Any, dict[str, Any]]]:
    """A band joins the line that it was drawn round."""
    taken = {part for each in ax.containers for part in each.get_children()}
    found = [*_containers(ax), *_lines(ax, taken)]
    lines, order = {artist: c for kind, artist, c in found if kind == "line"}, ax.get_children()
    for kind, artist, columns in _collections(ax, taken):
        line = lines.get(order[order.index(artist) - 1])
        if kind == "band" and line and np.array_equal(line["x"], columns["x"]):
            line |= columns
        else:
            found.append((kind, artist, columns))
    return found


def _tick_names(axis: Any) -> dict[str, str]:
    """The names along an axis of categories."""
    if type(axis.get_major_locator()).__name__ not in ("FixedLocator", "StrCategoryLocator"):
        return {}
    places = axis.get_ticklocs()  # a panel that shares its axis hides the labels
    names = axis.get_major_formatter().format_ticks(places)
    return {f"{place:g}": name for place, name in zip(places, names, strict=True)}


def _axis_label(ax: Any, axis: str) -> str:
    """Its own, or else the one label of the panels that share the axis."""
    panels = getattr(ax, f"get_shared_{axis}_axes")().get_siblings(ax)
    own, *others = (getattr(each, f"get_{axis}label")() for each in (ax, *panels))
    shared = set(others) - {""}
    return own or (shared.pop() if len(shared) == 1 else "")


def _label(artist: Any) -> str:
    label = str(artist.get_label() or "")
    return "" if label.startswith("_") else label


def _colour(artist: Any) -> str | None:
    line = artist.lines[0] if isinstance(artist, ErrorbarContainer) else artist
    return to_hex(line.get_color()) if isinstance(line, Line2D) else None


def thinned(series: dict[str, Any], most: int) -> dict[str, Any]:
    """A series with at most so many points, evenly chosen. `points` still counts those drawn."""
    columns = {k: v for k, v in series.items() if isinstance(v, list | np.ndarray)}
    count = min(map(len, columns.values()))
    kept = np.linspace(0, count - 1, min(count, most)).round().astype(int)
    return series | {name: [values[k] for k in kept] for name, values in columns.items()}


def series_in(canvas: Any) -> list[dict[str, Any]]:
    """Each panel's labels and series. Only a figure with very many points is thinned."""
    drawn = {ax: _drawn(ax) for ax in canvas.axes if ax.get_label() != "<colorbar>"}
    artists = [artist for found in drawn.values() for _, artist, _ in found]
    panels: list[dict[str, Any]] = []
    for ax, found in drawn.items():
        series = []
        for kind, artist, columns in found:
            count = min(map(len, columns.values()), default=0)
            about = {"kind": kind, "label": _label(artist), "points": count}
            if not about["label"] and (colour := _colour(artist)):
                alike = {_label(each) for each in artists if _colour(each) == colour} - {""}
                about |= {"like": alike.pop()} if len(alike) == 1 else {}
            if count:
                series.append(about | {k: np.asarray(v, float) for k, v in columns.items()})
        if series:
            names = {"x_names": _tick_names(ax.xaxis), "y_names": _tick_names(ax.yaxis)}
            labels = {"title": ax.get_title(), "x": _axis_label(ax, "x"), "y": _axis_label(ax, "y")}
            panels.append(labels | {k: v for k, v in names.items() if v} | {"series": series})
    total = sum(series["points"] for panel in panels for series in panel["series"])
    for panel in panels:
        panel["series"] = [
            thinned(series, max(FEWEST, series["points"] * MAX_POINTS // total))
            for series in panel["series"]
        ]
    return plain(panels, DIGITS)
