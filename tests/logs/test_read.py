import gzip
import os
import signal
import threading
import zipfile

import duckdb
import numpy as np
import pandas as pd
import pytest

from driftbandits import InputError
from driftbandits.logs.reading import source
from driftbandits.logs.reading.read import LogOptions, read_log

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
    assert log.life / 3600 == pytest.approx(np.array([39, 52.75]) + 28.5)


def spelt(**columns):
    return ROWS.assign(**columns).to_csv(index=False)


def split(**forms):
    parts = {name: TIMES.strftime(form) for name, form in forms.items()}
    return ROWS.drop(columns="timestamp").assign(**parts).to_csv(index=False)


def at(*times, header="time"):
    return f"{header},item,click\n" + "".join(f"{time},a,0\n" for time in times)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", ";"),
        ROWS.assign(title=['"Open', "b", "c", "d"]).to_csv(quoting=3),
        CLEAN.replace("\n", "\r\n", 2),
        'A 5" title, "open\n\n' + CLEAN.replace("impressions", '"impres\nsions"'),
        ROWS.to_csv(index=False, quotechar="'", quoting=1),
        ROWS.assign(tags="news,uk,politics,tax,budget").to_csv(index=False, sep="\t"),
        ROWS.assign(title='"Yes" he said').to_csv(index=False, sep="\t", quoting=3),
        ROWS.assign(title='a, "b"').to_csv(index=False, doublequote=False, escapechar="\\"),
        pd.concat([ROWS.clicks.rename("% Clicks") * 0, ROWS, ROWS.clicks], axis=1).to_csv(),
        split(year="%Y", month="%m", day="%d", hour="%H", minute="%M"),
        split(year="%y", month="%b", date="%d", time="%I:%M %p"),
        split(day="%d/%m/%Y", hour="%H:%M"),
        split(date="%Y%m%d", timestamp="%H:%M"),
        split(timestamp="%F %T", date="%F", hour="%H"),
        spelt(
            timestamp=[
                "2024-02-28 09:00",
                "29 Feb 2024 1:30pm",
                "March 1st, 2024",
                "2024.03.02 19:15 CET",
            ]
        ),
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
                "%Y%m%d%H%M.0",
                "%d%m%Y%H%M",
                "%y-%m-%d %H:%M",
                "%d %b %H:%M",
                "%F %T +0000",
                "%F %I:%M:%S %p",
                "%a, %d %b %Y %T GMT",
            ]
        ),
    ],
)
def test_ordinary_variations_give_the_clean_files_result(read, text):
    assert_clean(read(text))


def test_parquet_and_an_odd_file_name(tmp_path, read):
    duckdb.from_df(ROWS).write_parquet(str(tmp_path / "log.parquet"))
    assert_clean(read_log(tmp_path / "log.parquet", LogOptions()))
    (tmp_path / "it's 1.xls").write_text("a decoy")
    assert_clean(read(CLEAN, name="it's [1].xls"))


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


def test_names_that_differ_only_in_case_are_pointed_out(read):
    assert "'Tax' and 'tax' count as two" in read("time,item,click\n1,Tax,1\n2,tax,0\n").reading


def test_one_row_per_impression(read):
    log = read("time,item,click\n1,a,true\n2,a,0\n3,a,no\n4,a,1\n")
    assert (log.clicks, log.impressions, log.in_seconds) == (2, 4, False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,item,click\n01/01/2024,a,1\n01/02/2024,a,0\n", "row 2 .*01/02/2024.*dmy or mdy"),
        ("time,item,click\n13/01/2024,a,1\n01/13/2024,a,0\n", "row 2 .*other dates are written"),
        (spelt(clicks=[3, 6, 0, 0]), "row 2 .*more clicks than impressions"),
        (CLEAN.replace("impressions", "shown"), "row 1 .*needs an impressions column"),
        (CLEAN.replace("item_id", "thing"), "no column for the item.*--item-column"),
        (spelt(clicks=[3, -1, 0, 0]), "row 2 .*whole number"),
        (spelt(clicks=[3, 0, 0.5, 0]), "row 3 .*whole number"),
        (spelt(clicks=[3, 0, None, 0]), "row 3 .*clicks are empty"),
        (spelt(impressions=["10.000"] * 4), "units or thousands"),
        (spelt(item_id=["a", "b", "c", ""]), "row 4 .*item is missing"),
        (CLEAN + "soon,a,1,2\n", "row 5 .*soon.*not a date"),
        (CLEAN + "1970-01-01,a,0,1\n", "row 5 .*1970.*54.2 years from most"),
        (spelt(timestamp=TIMES.astype(str) + " BST"), "row 1 .*zone's name is ambiguous"),
        (at("2024-01-01,9", "2024-01-01,", header="date,hour"), "row 2 .*not a date"),
        (at(*["2024-01-01,9"] * 30, "2024-01-01,99", header="date,hour"), "row 31 .*not a date"),
        (at(29, 30, 1, 2, header="day"), "days of two months"),
        (at("01022024", "02022024"), "'%d%m%Y' or '%m%d%Y'.*--time-format"),
        (at("250226", "250326"), "'%y%m%d' or '%d%m%y'.*--time-format"),
        (at("01/02", "03/02"), "'%d/%m' or '%m/%d'.*--time-format"),
        (at("26.02", "1.3"), "'%d.%m' or 'number'"),
        (at("28.5", "31.5", "1.6", header="date"), "'%d.%m' or 'number'"),
        (at(202501, 202503), "'%Y%m' or '%G%V'"),
        (at(*range(20250220, 20250230)), "row 10 .*20250229.*not a date"),
        ("sent,hour,item,click\n2024-01-01,1,a,0\n", "--time-column 'sent\\+hour'"),
        ("time,item,Clicks,clicks\n1,a,0,1\n", "'Clicks' and 'clicks' could both be"),
        ("Promotions\nStart,Name,Taps\n1,a,0\n", "no column for the time.*'Start', 'Name', 'Taps'"),
        ("\x00\x01\x02\x03" * 9, "is not text"),
        (spelt(timestamp=[1, 2, "inf", 4]), "row 3 .*not a date"),
        (spelt(timestamp=TIMES[0]), "fewer than two times"),
        (CLEAN.splitlines()[0], "rows under its header"),
        ("", "empty"),
        (CLEAN.replace("007", "007,0", 1), "line 3: .*more cells than the header"),
        (CLEAN.replace("007", '"0,07', 1), "line 3: a quote is not closed"),
    ],
)
def test_a_bad_log_names_the_cause_and_the_row(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_another_encoding_is_named_as_the_cause(read):
    with pytest.raises(InputError, match="save it as UTF-8"):
        read(CLEAN, "latin-1", encoding="utf-8")


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    (tmp_path / "huge.csv").touch()
    os.truncate(tmp_path / "huge.csv", source.MAX_BYTES + 1)
    with pytest.raises(InputError, match="over 4 GB"):
        read_log(tmp_path / "huge.csv", LogOptions())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_excels_encodings_need_no_option(read, encoding):
    assert read("time,item,click\n1,“Zoë” €5,0\n2,b,1\n", encoding).items == ["“Zoë” €5", "b"]


def test_a_compressed_file_in_a_folder_named_like_a_partition(tmp_path):
    folder = tmp_path / "timestamp=2024-01-01"
    folder.mkdir()
    (folder / "log.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    duckdb.from_df(ROWS).write_parquet(str(folder / "log.parquet"))
    for path in folder.iterdir():
        assert_clean(read_log(path, LogOptions()))


def test_a_workbook_whose_log_is_on_its_second_sheet(tmp_path):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    sheets = {"Notes": [["Spring"]], "Log": [["time", "item", "click"], [1, 7, 1], [2, "é", 0]]}
    with zipfile.ZipFile(tmp_path / "log.xlsx", "w") as book:
        listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
        book.writestr("xl/workbook.xml", f"<workbook><sheets>{listed}</sheets></workbook>")
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        link = '<Relationships><Relationship Id="a" Type="{}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", link.format(kind) + "</Relationships>")
        links = "".join(
            f'<Relationship Id="{name}" Type="{kind}/worksheet" Target="worksheets/{name}.xml"/>'
            for name in sheets
        )
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sheets.items():
            cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            sheet = f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
            book.writestr(f"xl/worksheets/{name}.xml", sheet)
    log = read_log(tmp_path / "log.xlsx", LogOptions())
    assert (log.items, log.clicks.tolist()) == (["7", "é"], [1, 0])
    assert "Sheets read, of 2: ['Log']" in log.reading


def test_quoting_is_not_guessed_from_the_first_rows(read):
    log = read("time,item,click\n" + "1,a1,0\n" * 30_000 + '2,"Budget, explained",1\n3,"a1",1\n')
    assert log.items == ["a1", "Budget, explained"]
    log = read("time,item,click\n1,'Tis the season,1\n2,The Joneses',1\n")
    assert log.items == ["'Tis the season", "The Joneses'"]


@pytest.mark.parametrize(
    ("text", "options", "span"),
    [
        (at(2025022623, 2025030100), {}, "2025-02-26 23:00:00 UTC to 2025-03-01 00:00:00 UTC"),
        (at(26022025, 1032025), {}, "2025-02-26 00:00:00 UTC to 2025-03-01"),
        (at(14103123, 14110100), {}, "2014-10-31 23:00:00 UTC to 2014-11-01"),
        (at("01/01", "31/12"), {}, "31 Dec 00:00:00 (no year given) to 01 Jan"),
        (
            at("01/02", "03/02"),
            {"time_format": "%m/%d"},
            "02 Jan 00:00:00 (no year given) to 02 Mar",
        ),
        (at(250226, 250326), {"time_format": "%y%m%d"}, "2025-02-26 00:00:00 UTC to 2025-03-26"),
        (at(250226, 250326), {"time_format": "number"}, "250,226 to 250,326"),
        (
            at("28.05", "31.05", "01.06", header="date"),
            {},
            "28 May 00:00:00 (no year given) to 01 Jun",
        ),
        (at("30.09", "1.1"), {"time_format": "%d.%m"}, "30 Sep 00:00:00 (no year given) to 01 Oct"),
        (at(202452, 202501), {}, "2024-12-23 00:00:00 UTC to 2024-12-30"),
        (at(202501, 202503), {"time_format": "%G%V"}, "2024-12-30 00:00:00 UTC to 2025-01-13"),
        (at(45714.375, 45714.416667), {}, "2025-02-26 09:00:00 UTC to 2025-02-26 10:00:00"),
        (at(45714.375, 45715), {"time_format": "number"}, "45,714.375 to 45,715"),
        (at(*range(0, 90_000, 100)), {}, "0 to 89,900"),
        (at(*range(100_000, 100_400)), {}, "100,000 to 100,399"),
        (at("1,18", "2,6", header="day,hour"), {}, "1.75 days to 2.25 days"),
        (at("1,18", "2,30", header="day,hour"), {}, "18 to 30"),
        (
            at("2024-01-31,9", "2024-02-01,0", header="on,h"),
            {"time_column": "on+h"},
            "2024-01-31 09:00",
        ),
    ],
)
def test_the_reading_gives_the_first_and_last_time(read, text, options, span):
    assert f"Times run from {span}" in read(text, **options).reading


def test_a_wrong_time_format_is_named(read):
    with pytest.raises(InputError, match=r"row 1 .*does not fit the format '%d%m%Y'"):
        read(CLEAN, time_format="%d%m%Y")
    with pytest.raises(InputError, match="no strptime pattern"):
        read(CLEAN, time_format="%Q")


COUNTS = pd.DataFrame(
    [(t, item, 100 + 7 * t % 5, 1 + (t + len(item)) % 3) for t in range(8) for item in ("a", "bb")],
    columns=["time", "item", "impressions", "clicks"],
)


def test_running_totals_are_refused_unless_the_user_decides(read):
    running = COUNTS.assign(**COUNTS.groupby("item")[["impressions", "clicks"]].cumsum())
    text, plain = running[::-1].to_csv(), read(COUNTS.to_csv())
    with pytest.raises(InputError, match=r"running totals.*--cumulative"):
        read(text)
    assert read(text, cumulative=True).cells.equals(plain.cells)
    assert read(text, cumulative=False).clicks.sum() == running.clicks.sum()
    with pytest.raises(InputError, match=r"row 4 .*running total falls"):
        read(COUNTS.to_csv(), cumulative=True)


def test_rows_of_totals_are_left_out_but_an_item_named_total_is_not(read):
    totals = COUNTS.groupby("time", as_index=False).sum().assign(item="TOTAL")
    log = read(pd.concat([COUNTS, totals]).to_csv(index=False) + "Grand Total,,9,9\n,a Total,9,9\n")
    assert (log.items, log.clicks.sum()) == (["a", "bb"], COUNTS.clicks.sum())
    assert "no time, left out: 2." in log.reading and "'TOTAL', left out: 8." in log.reading
    assert read(COUNTS.replace("a", "Total").to_csv()).items == ["Total", "bb"]


def test_ctrl_c_during_a_query_is_an_interrupt(tmp_path, request):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    (tmp_path / "log.csv").write_text(CLEAN)
    with pytest.raises(KeyboardInterrupt), source.scan(tmp_path / "log.csv", set()) as (base, *_):
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        base.execute("CREATE TABLE slow AS FROM range(1000000000) r(i) WHERE hash(i) = 1")


def test_positions_are_ranked_by_number_however_it_is_spelt(read):
    log = read("time,item,slot,click\n1,a,1.0E+01,1\n2,b,2,0\n3,c,2.0,0\n4,d,1e0,0\n")
    assert (log.cells["position"].tolist(), log.top) == ([2, 1, 1, 0], "1e0")
