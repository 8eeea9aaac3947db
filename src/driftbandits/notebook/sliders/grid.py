"""The checked numbers of a live figure: every point, at every position of its sliders."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from driftbandits.engine import type_blind
from driftbandits.errors import InputError
from driftbandits.notebook.series import DIGITS, MAX_POINTS
from driftbandits.records.outputs import plain
from driftbandits.stats import Estimate
from driftbandits.words import one_line

Rows: TypeAlias = pd.DataFrame | Iterable[Mapping[str, Any]]
FAINT = 0.3  # the opacity of a curve beyond a slider on the x axis


class Point(NamedTuple):
    x: float
    y: float | None
    low: float | None
    high: float | None
    at: tuple[Any, ...]
    """Each slider's value, or None where the point shows whatever that is."""


@dataclass(frozen=True)
class Slider:
    name: str
    values: list[Any]
    start: Any
    reveals: bool
    """It runs along the x axis, and the curves are faint beyond its value."""

    def text(self, value: Any) -> str:
        return value if isinstance(value, str) else f"{value:,.12g}"

    def shows(self, at: Any) -> bool:
        return self.reveals or at in (None, self.start)


@dataclass(frozen=True)
class Grid:
    x: str
    y: str
    sliders: list[Slider]
    series: dict[str, list[Point]]
    estimates: list[Estimate]

    def at_start(self, label: str) -> list[Point]:
        return [p for p in self.series[label] if all(map(Slider.shows, self.sliders, p.at))]

    def panels(self) -> list[dict[str, Any]]:
        """As any figure's numbers are recorded, with a column for each slider."""
        series = []
        for label, points in self.series.items():
            x, y, low, high, at = zip(*points, strict=True)
            columns = {"x": x, "y": plain(y, DIGITS)}
            if any(end is not None for end in low):
                columns |= plain({"y_low": low, "y_high": high}, DIGITS)
            for slider, values in zip(self.sliders, zip(*at, strict=True), strict=True):
                columns |= {} if slider.reveals else {f"at {slider.name}": values}
            series.append({"kind": "live", "label": label, "points": len(points)} | columns)
        return [{"title": "", "x": self.x, "y": self.y, "series": series}]


def _value(cell: Any) -> Any:
    return None if cell is pd.NA else plain(cell)


def _number(cell: Any, column: str) -> Any:
    if not isinstance(value := _value(cell), int | float | None):
        raise InputError(f"the column {column!r} holds {cell!r:.40}; give it only numbers")
    return value


def _slider(name: str, start: Any, cells: Iterable[Any], reveals: bool) -> Slider:
    values = list(dict.fromkeys(cell for cell in cells if cell is not None))
    if not any(isinstance(value, str) for value in values):
        values.sort()
    if (start := _value(start)) not in values:
        raise InputError(
            f"the slider {name!r} cannot start at {start!r}; use one of {values!r:.200}"
        )
    return Slider(name, values, start, reveals)


def grid(rows: Rows, x: str, y: str, series: str, sliders: Mapping[str, Any]) -> Grid:
    records = rows.to_dict("records") if isinstance(rows, pd.DataFrame) else list(rows)
    if not isinstance(sliders, Mapping) or not sliders:
        raise InputError("give each slider's column and first value, as in sliders={'c': 0.1}")
    if not 0 < len(records) <= MAX_POINTS:
        raise InputError(f"a live figure takes 1 to {MAX_POINTS:,} rows, not {len(records):,}")
    columns = list(dict.fromkeys(column for row in records for column in row))
    for column in x, y, series, *sliders:
        if column not in columns:
            raise InputError(f"the rows have no column {column!r}; use one of {columns}")
    found: dict[str, list[Point]] = {}
    cells: dict[str, list[Any]] = {}
    for row in records:
        cell = row.get(y)
        ends = cell[:3] if isinstance(cell, Estimate) else (cell, row.get("low"), row.get("high"))
        if (place := _number(row.get(x), x)) is None:
            raise InputError(f"a row has no finite {x!r}; give it one, or leave the row out")
        height, low, high = (_number(end, y) for end in ends)
        point = Point(place, height, low, high, tuple(_value(row.get(name)) for name in sliders))
        label = one_line(str(row.get(series)))
        found.setdefault(label, []).append(point)
        cells.setdefault(label, []).append(cell)
    places = zip(*(point.at for points in found.values() for point in points), strict=True)
    made = [_slider(k, sliders[k], at, k == x) for k, at in zip(sliders, places, strict=True)]
    curves = {
        type_blind.shown(label, cells[label]): sorted(points, key=lambda p: p.x)
        for label, points in found.items()
    }
    return Grid(x, y, made, curves, [r[y] for r in records if isinstance(r.get(y), Estimate)])
