"""The numbers of a figure or table as tidy CSV, safe to open in a spreadsheet."""

import csv
import io
import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from driftbandits.words import inert

Row = dict[str, Any]
FIGURE = (
    "panel", "series", "kind", "x_axis", "x", "x_name", "y_axis", "y", "y_name", "value",
    "mean", "low", "high", "x_low", "x_high", "thinned_from",
)  # fmt: skip
TABLE = ("row_axis", "row", "column", "value", "mean", "low", "high", "n")


def _points(panel: Row, series: Row, unnamed: str) -> Iterator[Row]:
    columns = {name: values for name, values in series.items() if isinstance(values, list)}
    points = [dict(zip(columns, each, strict=True)) for each in zip(*columns.values(), strict=True)]
    for row in points:
        for axis in "xy":
            if row.get(axis) is not None:
                row[f"{axis}_name"] = panel.get(f"{axis}_names", {}).get(f"{row[axis]:g}")
        if axis := next((axis for axis in "yx" if f"{axis}_low" in row), ""):
            row |= {"mean": row.get(axis), **{k: row.pop(f"{axis}_{k}") for k in ("low", "high")}}
        ranked = len(points) == 1 and series["kind"] == "points" and row.get("y_name")
        yield row | {
            "series": series["label"] or ranked or unnamed,
            "kind": series["kind"],
            "x_axis": panel["x"],
            "y_axis": panel["y"],
            "thinned_from": series["points"] if series["points"] > len(points) else None,
        }


def _figure(panels: list[Row]) -> Iterator[Row]:
    for number, panel in enumerate(panels, 1):
        for place, series in enumerate(panel["series"], 1):
            like = f", in the colour of {series['like']}" if "like" in series else ""
            for row in _points(panel, series, f"unlabelled {place}{like}"):
                yield row | {"panel": panel["title"] or number}


def _table(table: Row) -> Iterator[Row]:
    for name, *cells in table["rows"]:
        for column, cell in zip(table["columns"][1:] or [""], cells or [None], strict=True):
            estimate = isinstance(cell, dict) and "mean" in cell
            place = {"row_axis": table["columns"][0], "row": name, "column": column}
            yield place | (cell if estimate else {"value": cell})


def _rows(role: str, data: str) -> Iterator[Row]:
    return (_figure if role == "figure" else _table)(json.loads(data))


@lru_cache(maxsize=512)
def has_numbers(role: str, data: str) -> bool:
    """A figure may have recorded none."""
    return any(_rows(role, data))


def numbers(role: str, data: str) -> str:
    """One row for each point or cell, without the columns that none of them fills."""
    rows, text = list(_rows(role, data)), io.StringIO()
    order = FIGURE if role == "figure" else TABLE
    columns = [name for name in order if any(row.get(name) not in (None, "") for row in rows)]
    columns += dict.fromkeys(name for row in rows for name in row if name.startswith("at "))
    body = ([inert(row.get(name)) for name in columns] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([columns, *body])
    return text.getvalue() if rows else ""
