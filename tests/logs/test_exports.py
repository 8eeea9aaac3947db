"""Each export of one known log gives that log's cells, or is refused by its cause."""

import zipfile

import duckdb
import numpy as np
import pandas as pd
import pytest

from driftbandits import InputError
from driftbandits.logs.reading.read import LogOptions, read_log

COUNTS = ["impressions", "clicks"]


def site(traffic=lambda age: 900 + 0 * age, items=8, rows=20, hours=24):
    rng, age = np.random.default_rng(5), np.arange(rows)
    lives = [
        pd.DataFrame(
            {
                "time": pd.Timestamp("2024-05-20") + pd.to_timedelta((3 * k + age) * hours, "h"),
                "item": f"page {k}",
                "impressions": (shown := traffic(age).astype(int) + k),
                "clicks": rng.binomial(shown, 0.05 * 0.97**age),
            }
        )
        for k in range(items)
    ]
    return pd.concat(lives, ignore_index=True)


def to_date(log, period=None, shift=0):
    periods = [(log.time + pd.Timedelta(hours=shift)).dt.to_period(period)] if period else []
    return log.assign(**log.groupby(["item", *periods])[COUNTS].cumsum())


def each_impression(log):
    rows = log.loc[log.index.repeat(log.impressions)]
    clicked = rows.groupby(level=0).cumcount() < rows.clicks
    return rows.assign(clicks=clicked.astype(int)).drop(columns="impressions")


DAILY, QUIET = site(), site(lambda age: 30 + 0 * age)
BY_DAY = DAILY.groupby("time", as_index=False)[COUNTS].sum()


@pytest.fixture
def read(tmp_path):
    def read(*parts, **options):
        text = parts[0] if isinstance(parts[0], str) else pd.concat(parts).to_csv(index=False)
        (tmp_path / "log.csv").write_text(text, encoding="utf-8")
        return read_log(tmp_path / "log.csv", LogOptions(**options))

    return read


def assert_is(log, truth, note=""):
    sums = truth.groupby("item")[COUNTS].sum().loc[log.items]
    assert len(log.items) == truth["item"].nunique()
    assert log.impressions.tolist() == sums.impressions.tolist()
    assert log.clicks.tolist() == sums.clicks.tolist()
    assert note in log.reading


@pytest.mark.parametrize(
    ("truth", "period", "shift", "words"),
    [
        (DAILY, None, 0, "totals"),
        (site(items=4, rows=2), None, 0, "totals"),
        (site(lambda age: 10**6 * 1.1**age), None, 0, "totals"),
        (DAILY, "W", 0, "each week"),
        (DAILY, "W-SAT", 0, "each week"),
        (site(rows=50), "M", 0, "each month"),
        (site(hours=1, rows=60), "D", 0, "each day"),
        (site(hours=6), "D", -7, "each day"),
    ],
)
def test_running_totals_are_refused_and_the_remedy_reads_them(read, truth, period, shift, words):
    totals = to_date(truth, period, shift)
    with pytest.raises(InputError, match=f"{words}; give --cumulative"):
        read(totals)
    assert read(totals, totals[::5], cumulative=True).cells.equals(read(truth).cells)


def test_totals_that_fall_off_the_calendar_are_never_read(read):
    restarted = DAILY.assign(**DAILY.groupby(["item", DAILY.index // 10])[COUNTS].cumsum())
    for log in restarted, site(lambda age: 900 * 0.9**age):
        with pytest.raises(InputError, match=r"running totals? fall.*counts of each period"):
            read(log, cumulative=True)


def test_resets_that_two_calendars_explain_are_refused(read):
    rows = "time,item,impressions,clicks\n"
    rows += "2024-05-06,a,50,1\n2024-05-09,a,20,1\n2024-05-07,b,10,1\n2024-05-08,b,30,2\n"
    rows += "2024-05-06,c,50,1\n2024-05-07,c,60,1\n2024-05-13,d,50,1\n2024-05-16,d,20,1\n"
    rows += "2024-05-08,e,50,1\n2024-05-09,e,60,1\n"
    with pytest.raises(InputError, match="too few rows date the resets"):
        read(rows, cumulative=True)


@pytest.mark.parametrize(
    "truth",
    [
        site(lambda age: 10**5 * 1.2**age),
        site(lambda age: 10**4 * (1 + age), rows=12, items=20),
        site(lambda age: 50 + 10 * age),
        site(lambda age: 10**5 + 0 * age),
        pd.concat([QUIET, QUIET.assign(clicks=QUIET.clicks[::-1].to_numpy())]),  # two devices
        DAILY.assign(impressions=DAILY.impressions * np.where(DAILY.index < 20, 100, 1)),
    ],
)
def test_honest_counts_are_read_as_they_are(read, truth):
    log = read(truth)
    assert_is(log, truth)
    assert "left out" not in log.reading


@pytest.mark.parametrize(
    "names", [["Whole site"], [""], ["--", "--"], ["Search", "Account"], ["Web", "Total"]]
)
def test_an_item_that_sums_the_others_is_left_out(read, names):
    assert_is(read(DAILY, *(BY_DAY.assign(item=name) for name in names)), DAILY, "totals named")


def test_an_item_that_equals_two_others_by_chance_is_kept(read):
    rows = "1,a,50,3\n2,a,50,1\n1,b,50,0\n2,b,50,2\n1,c,100,1\n2,c,100,5\n"
    assert read("time,item,impressions,clicks\n" + rows).items == ["a", "b", "c"]


@pytest.mark.parametrize(
    "line",
    [",,9000,90", ",,9000,90,Grand total", '"© A publisher"', "time,item,impressions,clicks"],
)
def test_totals_footers_and_a_second_header_are_left_out(read, line):
    assert_is(read(DAILY.to_csv(index=False) + line), DAILY, "left out: 1.")


def test_rows_pasted_again_are_left_out(read):
    assert_is(read(QUIET, QUIET, QUIET), QUIET, "repeat others, left out: 320.")
    assert_is(read(DAILY[:90], DAILY[80:]), DAILY, "repeat others, left out: 10.")


def test_impressions_are_alike_by_nature_but_not_all_twice(read):
    rows = each_impression(QUIET)
    assert_is(read(rows), QUIET, "Each row is one impression.")
    assert_is(read(rows, rows), QUIET, "repeat others")


def test_logs_without_their_misses_are_refused(read):
    with pytest.raises(InputError, match="rows with no clicks were left out"):
        read(QUIET.query("clicks > 0"))
    with pytest.raises(InputError, match="only clicks were logged"):
        read(each_impression(QUIET).query("clicks > 0"))


def test_empty_clicks_are_zero_only_where_that_is_plain(read):
    assert_is(read(QUIET.replace({"clicks": {0: ""}})), QUIET, "read as 0")
    for truth in QUIET, DAILY:  # one writes 0 elsewhere, and one never comes near it
        gap = truth.assign(clicks=truth.clicks.mask(truth.index == 3))
        with pytest.raises(InputError, match=r"row 4 .*empty; give --empty-clicks"):
            read(gap)
        assert_is(read(gap, empty_clicks="missing"), gap.dropna(), "left out: 1.")
        assert_is(read(gap, empty_clicks="zero"), gap.fillna(0), "read as 0: 1.")


def test_counts_under_an_unusual_name_are_not_taken_for_single_impressions(read):
    truth = QUIET.assign(clicks=QUIET.clicks.clip(upper=1))
    renamed = truth.rename(columns={"impressions": "Shown"})
    with pytest.raises(InputError, match=r"log of counts.*'Shown'.*--impressions-column"):
        read(renamed)
    assert_is(read(renamed, impressions_column="Shown"), truth)


def test_ids_that_a_spreadsheet_rounded_are_refused(read):
    with pytest.raises(InputError, match=r"rounded ids such as '7.31E\+15'"):
        read(DAILY.replace("page 2", "7.31E+15"))


def test_a_spreadsheets_day_numbers_are_dates_to_the_second(read):
    truth = site(hours=1)
    days = ((truth.time - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)).round(6)
    assert read(truth.assign(time=days)).cells.equals(read(truth).cells)
    assert not read(truth.assign(time=days), time_format="number").in_seconds


def workbook(path, sheets, hidden=()):
    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationship Id="{{0}}" Type="{kind}/{{1}}" Target="{{0}}.xml"/>'.format
    with zipfile.ZipFile(path, "w") as book:
        listed = links = ""
        for name, frame in sheets.items():
            state = "hidden" if name in hidden else "visible"
            listed += f'<sheet name="{name}" state="{state}" r:id="{name}"/>'
            links += link(name, "worksheet")
            rows = [[f"Sheet {name}"], frame.columns, *frame.astype({"time": str}).to_numpy()]
            cells = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(
                f"xl/{name}.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
            )
        book.writestr("xl/workbook.xml", f"<workbook><sheets>{listed}</sheets></workbook>")
        top = link("xl/workbook", "officeDocument")
        book.writestr("_rels/.rels", f"<Relationships>{top}</Relationships>")
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
    return read_log(path, LogOptions())


def test_the_visible_sheets_of_one_header_are_one_log(tmp_path):
    sheets = {"draft": QUIET, "May": DAILY[:70], "June": DAILY[70:], "sums": BY_DAY}
    log = workbook(tmp_path / "misnamed.xls", sheets, hidden=["draft"])
    assert_is(log, DAILY, "Sheets read, of 4: ['May', 'June'].")
    with pytest.raises(InputError, match="different headers"):
        workbook(tmp_path / "log.xlsx", {"May": DAILY[:70], "June": DAILY.iloc[70:, ::-1]})


def test_a_container_is_known_by_its_contents(tmp_path):
    renamed = DAILY.rename(columns={"impressions": "Impr."})
    duckdb.from_df(renamed).write_parquet(str(tmp_path / "log.parquet.gzip"))
    assert_is(read_log(tmp_path / "log.parquet.gzip", LogOptions()), DAILY)
    with zipfile.ZipFile(tmp_path / "log.zip", "w") as archive:
        archive.writestr("log.csv", DAILY.to_csv())
    for path, cause in (tmp_path / "log.zip", "ZIP archive.*unpack it"), (tmp_path, "is a folder"):
        with pytest.raises(InputError, match=cause):
            read_log(path, LogOptions())


def test_subtotals_by_section_are_left_out(tmp_path):
    rows = [
        (t, f"{part} {k}", 90 + (7 * t + k) % 11, 1 + (t + k) % 4)
        for t in range(6)
        for k in (1, 2)
        for part in ("Sport", "News")
    ]
    log = pd.DataFrame(rows, columns=["time", "item", "impressions", "clicks"])
    sections = log.assign(item=log["item"].str[:-1] + "total").groupby(["time", "item"]).sum()
    pd.concat([log, sections.reset_index()]).to_csv(tmp_path / "log.csv")
    found = read_log(tmp_path / "log.csv", LogOptions())
    assert (len(found.items), found.clicks.sum()) == (4, log["clicks"].sum())
