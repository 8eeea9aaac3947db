import csv
import io
import json

import pandas as pd
import pytest

from driftbandits import notebook as nb
from driftbandits.edition import sheets
from driftbandits.errors import InputError
from driftbandits.notebook import figures
from driftbandits.records.outputs import VEGA_LITE

ROWS = [
    {"n": n, "c": c, "policy": "UCB", "regret": nb.stats.Estimate(n * k, n * k - 1, n * k + 1, 5)}
    for n in (20, 10)
    for k, c in enumerate(["tuned", 0.5], 1)
] + [{"n": 10, "policy": "Random", "regret": 3}]


def live(rows=ROWS, **changes):
    options = {"x": "n", "y": "regret", "series": "policy", "sliders": {"c": "tuned"}}
    nb.live("it", rows, "A caption.", alt="Curves.", **options | changes)


@pytest.fixture
def spec(monkeypatch):
    made = {}
    monkeypatch.setattr(figures, "publish", lambda forms, *_: made.update(forms[VEGA_LITE]))
    return made


@pytest.mark.parametrize("form", [list, pd.DataFrame])
def test_the_csv_has_every_position_with_its_interval(shown, form):
    live(form(ROWS))
    rows = csv.DictReader(io.StringIO(sheets.numbers("figure", shown["figure"][1]["data"])))
    assert [[row[k] for k in ("series", "at c", "x", "y", "low", "high")] for row in rows] == [
        ["UCB", "tuned", "10", "10", "9", "11"],
        ["UCB", "0.5", "10", "20", "19", "21"],
        ["UCB", "tuned", "20", "20", "19", "21"],
        ["UCB", "0.5", "20", "40", "39", "41"],
        ["Random", "", "10", "3", "", ""],
    ]


def test_the_axes_hold_every_position_and_policies_keep_their_colours(spec):
    live(log="y")
    scale = spec["encoding"]["y"]["scale"]
    assert scale["type"] == "log" and 0 < scale["domain"][0] < 3 and scale["domain"][1] > 41
    colours = spec["layer"][0]["encoding"]["color"]["scale"]["range"]
    assert colours == [nb.plots.ORANGE, nb.plots.GREY]


def test_a_log_axis_says_so(spec):
    live(log="y")
    assert [spec["encoding"][k]["axis"]["title"] for k in "xy"] == ["n", "regret (log scale)"]


def test_the_key_is_given_the_digits_of_the_csv(spec):
    live([{"n": 1, "c": "tuned", "policy": "UCB", "regret": 0.12349}])
    assert ",0.12349," in spec["data"]["values"]


def test_a_log_axis_that_would_hide_a_zero_stays_linear(spec):
    live([*ROWS, {"n": 20, "policy": "Random", "regret": 0}], log="xy")
    assert [spec["encoding"][axis]["scale"]["type"] for axis in "xy"] == ["log", "linear"]


def test_a_slider_on_the_x_axis_adds_no_column(shown):
    live(sliders={"n": 20, "c": 0.5})
    series = json.loads(shown["figure"][1]["data"])[0]["series"][0]
    assert [name for name in series if name.startswith("at ")] == ["at c"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"rows": []}, "1 to 50,000 rows"),
        ({"y": "loss"}, "no column 'loss'"),
        ({"x": "policy"}, "only numbers"),
        ({"sliders": ["c"]}, "column and first value"),
        ({"sliders": {"c": 2}}, r"cannot start at 2; use one of \['tuned', 0.5\]"),
        ({"rows": [*ROWS, {"regret": 1}]}, "no finite 'n'"),
    ],
)
def test_bad_rows_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        live(**changes)
