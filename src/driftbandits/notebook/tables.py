"""Tables that are shown rounded and recorded in full."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from driftbandits.engine import type_blind
from driftbandits.notebook.outputs import emit
from driftbandits.notebook.samples import Names, captioned
from driftbandits.records.outputs import as_json, stable_name
from driftbandits.stats import Estimate
from driftbandits.words import markdown_table

Rows = Mapping[Any, Mapping[Any, Any]]


def columns_of(rows: Rows) -> list[Any]:
    fullest_first = sorted(rows.values(), key=len, reverse=True)
    return list(dict.fromkeys(column for row in fullest_first for column in row))


def _rounded(value: Any, spec: str | None) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    number = value.mean if isinstance(value, Estimate) else value
    if number is None or (isinstance(number, float) and math.isnan(number)):
        return "–"
    if isinstance(number, bool):
        return "yes" if number else "no"
    if spec and isinstance(number, int | float):
        return format(value, spec)
    if isinstance(value, float):
        return format(value, "z,.0f" if abs(value) >= 100 else "z.3g")
    return value


def table(
    name: str,
    rows: Rows | pd.DataFrame,
    caption: Any,
    *,
    corner: str = "",
    formats: str | Mapping[Any, str] | None = None,
    headline: bool = False,
    unit: str | None = None,
    settings: Names | None = None,
) -> None:
    """Show {row: {column: cell}}, or a data frame with its index. An empty table is left out.

    A cell is an `Estimate`, a number or Markdown. `formats` is a spec such as ".2f", for every
    column or by column. A `headline` table is on the front page too.
    """
    name = stable_name(name)
    if isinstance(rows, pd.DataFrame):
        corner, rows = corner or str(rows.index.name or ""), rows.to_dict("index")
    if not (columns := columns_of(rows)):
        return
    caption = captioned(caption, rows, unit, settings)
    specs = formats if isinstance(formats, Mapping) else dict.fromkeys(columns, formats)
    header = [corner, *(type_blind.shown(c, (r.get(c) for r in rows.values())) for c in columns)]
    cells = [
        [type_blind.shown(cell, row.values()) for cell in (k, *map(row.get, columns))]
        for k, row in rows.items()
    ]
    shown = [[k, *map(_rounded, row, map(specs.get, columns))] for k, *row in cells]
    data = as_json(header, cells)
    details = {"name": name, "caption": caption, "headline": headline, "data": data}
    emit(markdown_table(shown, header), "table", details)
    emit(caption, "caption")
