import json

import numpy as np
import pandas as pd
import pytest

from driftbandits import InputError
from driftbandits import notebook as nb


def test_a_table_is_shown_rounded_and_recorded_in_full(shown):
    rows = {
        "a|b": {"share": 0.123456, "count": np.int64(12345), "ratio": nb.stats.ratio([1], [0])},
        "c": {"share": nb.stats.Estimate(0.5, 0.25, 0.75, 9)},
    }
    nb.table("shares", rows, "Some shares.", corner="who", formats={"share": ".0%"})
    text, details = shown["table"]
    assert text.splitlines()[2:] == [
        r"| a\|b | 12% | 12,345 | – |",
        "| c | 50% [25%, 75%] | – | – |",
    ]
    first, second = json.loads(details["data"])["rows"]
    assert first[:3] == ["a|b", 0.123456, 12345]
    assert second[1] == {"mean": 0.5, "low": 0.25, "high": 0.75, "n": 9}
    assert shown["caption"][0] == "Some shares. From 1 or 9 runs, with 95% intervals."


def test_a_data_frame_shows_its_index(shown):
    nb.table("it", pd.DataFrame({"k": ["a"], "x": [1.5]}).set_index("k"), "")
    assert shown["table"][0] == "| k | x |\n| --- | --- |\n| a | 1.5 |"


@pytest.mark.parametrize("name", ["../up", "Two words", "", {"row": {}}])
def test_a_name_must_suit_a_file_and_a_link(name):
    with pytest.raises(InputError, match="cannot be a name"):
        nb.table(name, {}, "")
