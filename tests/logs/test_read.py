import os

import duckdb
import numpy as np
import pandas as pd
import pytest

from driftbandits import InputError
from driftbandits.logs import source
from driftbandits.logs.read import LogOptions, read_log

TIMES = pd.to_datetime(
    ["2024-02-28 09:00", "2024-02-29 13:30", "2024-03-01 00:00", "2024-03-02 18:15"]
)
ROWS = pd.DataFrame(
    {
        "timestamp": TIMES,
        "item_id": ["café", "007", "café", "007"],
        "clicks": [3, 0, 1200, 7],
        "impressions": [10, 5, 25_000, 70],
    }
)
CLEAN = ROWS.to_csv(index=False)


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", name="log.csv", **options):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return read_log(tmp_path / name, LogOptions(**options))

    return read


def assert_clean(log):
    assert log.items == ["café", "007"]
    assert (log.clicks.tolist(), log.impressions.tolist()) == ([1203, 7], [25_010, 75])
    assert log.first / 3600 == pytest.approx([0, 28.5])
    assert log.life / 3600 == pytest.approx(np.array([39, 52.75]) + 81.25 / 3)


def spelt(**columns):
    return ROWS.assign(**columns).to_csv(index=False)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\n\n,,,\n"),
        "Clicks in spring\n\n" + CLEAN,
        "# Exported: 2024-08-03\n# By: us\n" + CLEAN + "  \n",
        "Clicks, in spring\n" + CLEAN.replace(",", ";"),
        "Clicks in spring,,,\n,,,\n" + CLEAN,
        CLEAN.replace("timestamp,item_id,clicks", "TIMESTAMP,Item ID,Click"),
        CLEAN.replace("café", "cafe\u0301", 1),
        ROWS[::-1].assign(extra="x").iloc[:, ::-1].to_csv(),
        spelt(clicks=["3.0", "0.0", "1,200", "7"], impressions=["10", "5", "25.000", "70"]),
        spelt(timestamp=TIMES.as_unit("s").astype("int64")),
        spelt(timestamp=TIMES.as_unit("ms").astype("int64")),
        spelt(
            timestamp=["2024-02-28T10:00:00+01:00", "2024-02-29T13:30:00Z", *TIMES[2:].astype(str)]
        ),
        ROWS.assign(date=TIMES.date, time=TIMES.time).drop(columns="timestamp").to_csv(index=False),
        *(
            spelt(timestamp=TIMES.strftime(form))
            for form in [
                "%d/%m/%Y %H:%M",
                "%m/%d/%y %I:%M %p",
                "%d.%m.%Y %H:%M:%S",
                "%b %d, %Y %H:%M",
                "%Y%m%d%H%M%S",
            ]
        ),
    ],
)
def test_ordinary_variations_give_the_clean_files_result(read, text):
    assert_clean(read(text))


def test_parquet_and_an_odd_file_name(tmp_path, read):
    duckdb.from_df(ROWS).write_parquet(str(tmp_path / "log.parquet"))
    assert_clean(read_log(tmp_path / "log.parquet", LogOptions()))
    (tmp_path / "it's 1.csv").write_text("a decoy")
    assert_clean(read(CLEAN, name="it's [1].csv"))


def test_options_settle_what_the_file_cannot(read):
    assert_clean(read(CLEAN, "latin-1", encoding="latin-1"))
    assert_clean(read(CLEAN, "utf-16", encoding="utf-16"))
    assert_clean(read(CLEAN.replace("item_id", '"the ""story"""'), item_column='the "story"'))
    either = "time,item,click\n01/02/2024,a,1\n02/02/2024,a,0\n"
    assert read(either, date_order="dmy").life == 2 * 86400
    assert read(either, date_order="mdy").life == 62 * 86400


def test_names_may_look_like_comments_or_hold_line_breaks(read):
    log = read('item,time,click\n#a,1,1\n"b\nc",2,0\nd\xa0e,3,0\nd e,4,0\n')
    assert log.items == ["#a", "b\nc", "d e"]


def test_one_row_per_impression(read):
    log = read("time,item,click\n1,a,true\n2,a,0\n3,a,no\n4,a,1\n")
    assert (log.clicks, log.impressions, log.in_seconds) == (2, 4, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,item,click\n01/01/2024,a,1\n01/02/2024,a,0\n", "row 2 .*01/02/2024.*dmy or mdy"),
        ("time,item,click\n13/01/2024,a,1\n01/13/2024,a,0\n", "row 2 .*month first"),
        (spelt(clicks=[3, 6, 0, 0]), "row 2 .*more clicks than impressions"),
        (CLEAN.replace("impressions", "shown"), "row 1 .*needs an impressions column"),
        (CLEAN.replace("item_id", "thing"), "no column for the item.*--item-column"),
        (spelt(clicks=[3, -1, 0, 0]), "row 2 .*whole number"),
        (spelt(clicks=[3, 0, 0.5, 0]), "row 3 .*whole number"),
        (spelt(clicks=[3, 0, None, 0]), "row 3 .*whole number"),
        (spelt(impressions=["10.000"] * 4), "units or thousands"),
        (spelt(item_id=["a", "b", "c", ""]), "row 4 .*item is missing"),
        (CLEAN + "Total,,1210,25085\n", "row 5 .*Total.*not a date"),
        (spelt(timestamp=[1, 2, "inf", 4]), "row 3 .*not a date"),
        (spelt(timestamp=TIMES[0]), "fewer than two times"),
        (CLEAN.splitlines()[0], "rows under its header"),
        ("", "empty"),
        (CLEAN.replace("007", "007,0", 1), "more cells than the header"),
        (CLEAN.replace("\n", "\r\n", 2), "lines all end alike"),
    ],
)
def test_a_bad_log_names_the_cause_and_the_row(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_another_encoding_is_named_as_the_cause(read):
    with pytest.raises(InputError, match="save it as UTF-8"):
        read(CLEAN, "latin-1")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    (tmp_path / "huge.csv").touch()
    os.truncate(tmp_path / "huge.csv", source.MAX_BYTES + 1)
    with pytest.raises(InputError, match="over 4 GB"):
        read_log(tmp_path / "huge.csv", LogOptions())
