"""Times as people spell them. Every reading is tried, and exactly one must fit."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import duckdb

from driftbandits.errors import InputError
from driftbandits.logs.reading.source import Column, Database, one_row, spelling, sql_text
from driftbandits.logs.reading.values import fault, holds_for_all

DAY, YEAR = 86400, 365 * 86400
UNREADABLE = "the time is not a date or number; write 2024-01-31 13:45, or give --time-format"
# Hours ahead of UTC. Names that several places share, such as BST, CST and IST, are left out.
ZONES = dict(
    Z=0, UTC=0, GMT=0, WET=0, WEST=1, CET=1, CEST=2, EET=2, EEST=3, MSK=3, SAST=2, HKT=8, SGT=8,
    JST=9, KST=9, AWST=8, AEST=10, AEDT=11, NZST=12, NZDT=13, BRT=-3, EST=-5, EDT=-4, MST=-7, MDT=-6,
    PST=-8, PDT=-7, HST=-10,
)  # fmt: skip
PARTS = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,. ]+)?(?P<day>.*?)"
    r"(?:(?:[T_, ]+| at )(?P<h>\d\d?)(?::(?P<m>[0-5]?\d))(?::(?P<s>[0-6]?\d(?:[.,]\d+)?))?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?P<zone>[a-z]*)"
    r" ?(?:(?P<sign>[-+])(?P<zh>\d\d?):?(?P<zm>\d\d)?)?(?: [a-z]+)?)?$"
)
DIGITS = [date + "%H%M%S"[:k] for date in ("%Y%m%d", "%d%m%Y", "%m%d%Y") for k in (0, 2, 4, 6)]
SHORT_DIGITS = [each.replace("Y", "y") for each in DIGITS] + ["%Y%m", "%G%V"]
DATES = [
    " ".join(order).replace("Y", year).replace("M", month).replace("D", "%d")
    for month in ("%m", "%b", "%B")
    for year, orders in [("%Y", "YMD DMY MDY"), ("%y", "DMY MDY YMD"), ("", "DM MD")]
    for order in orders.split()
]


class Times(NamedTuple):
    sql: str
    """The time of a row of `raw` as a number, or NULL."""
    in_seconds: bool = True
    shown_as: str = "%Y-%m-%d %H:%M:%S UTC"
    note: str = ""

    def show(self, t: float) -> str:
        if not self.shown_as or not -6e10 < t < 2e11:
            return f"{t / DAY:g} days" if self.in_seconds else f"{t:,.12g}"
        return f"{datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=t):{self.shown_as}}"


def joined(columns: list[Column]) -> str:
    """SQL for the text of a time: a date and a clock, or year, month, day, hour, minute, second."""
    cells = [f"trim({each.sql})" for each in columns]
    if len(cells) == 1:
        return cells[0]
    names = [spelling(each.name) for each in columns]
    if "month" in names:
        dated = names.index("month") + 2
    else:
        dated = 1 if len(names) == 2 or names[1] in ("hour", "hourofday", "hr") else 3
    date, clock = (
        f"concat_ws('{sign}', NULL, {', '.join(some) or 'NULL'})"
        for sign, some in [("-", cells[:dated]), (":", cells[dated:])]
    )
    if cells[dated:]:  # an empty hour must not pass for midnight
        clock = f"CASE WHEN {clock} = '' AND {date} != '' THEN '?' ELSE {clock} END"
    return rf"trim({date} || ' ' || regexp_replace({clock}, '^(\d\d?)(\.0+)?$', '\1:00'))"


def _parsed(database: Database, text: str, pattern: str, table: str) -> Times:
    if re.search("%[YyGcx]", pattern):
        return Times(f"epoch(try_strptime({text}, {sql_text(pattern)}))")

    def within(year: int) -> str:
        return f"epoch(try_strptime({text} || ' {year}', {sql_text(pattern + ' %Y')}))"

    # With no year, 29 February shows a leap year, and the log starts after its longest pause.
    leap = not holds_for_all(database, f"{within(2000)} IS NULL OR {within(2001)} NOT NULL", table)
    t, year = (within(2000), YEAR + DAY) if leap else (within(2001), YEAR)
    query = f"SELECT DISTINCT floor({t} / {DAY}) * {DAY} FROM {table} WHERE {t} NOT NULL ORDER BY 1"
    days = [day for (day,) in database.sql(query).fetchall()] or [0]
    start = days[max(range(len(days)), key=lambda k: (days[k] - days[k - 1]) % year)]
    return Times(f"({t} + {year} * ({t} < {start})::INT)", True, "%d %b %H:%M:%S (no year given)")


def _with_format(database: Database, pattern: str) -> Times:
    text = "time"
    if pattern == "%d.%m" and not holds_for_all(database, "time NOT LIKE '%.0_'"):
        text = r"regexp_replace(time, '\.1$', '.10')"  # a spreadsheet writes 5.10 as 5.1
    if re.fullmatch("(%[YymdHMSGV])+", pattern):  # a spreadsheet drops a leading zero
        width = len(f"{datetime(2000, 1, 1):{pattern}}")
        text = "replace(time, '.0', '')"
        text = f"CASE WHEN {width} - length({text}) IN (0, 1) THEN lpad({text}, {width}, '0') END"
    return _parsed(database, text, pattern, "raw")


def _number(sample: list[str], dated: bool = False) -> Times:
    """Seconds to nanoseconds since 1970; a spreadsheet's days if `dated`; or if small, any unit."""
    numbers = sorted(filter(math.isfinite, map(_float, sample))) or [0]
    typical, sql = numbers[len(numbers) // 2], "try_cast(replace(time, ',', '.') AS DOUBLE)"
    if dated and 36526 <= typical < 54789 and numbers[-1] - numbers[0] < 3653:  # 2000 to 2049
        note = "The times were read as a spreadsheet's dates; if not, give --time-format number."
        return Times(f"round(({sql} - 25569) * {DAY})", note=note)
    unit = 1000 ** sum(typical > 10**k for k in (11, 14, 17))
    return Times(f"{sql} / {unit}.0") if typical > 10**8 else Times(sql, False, "")


def _float(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return -math.inf


def _in_order(patterns: list[str], date_order: str | None) -> list[str]:
    """The order settles day against month, and puts a two-digit year last."""
    barred = {"dmy": "%y|%m.?%d", "mdy": "%y|%d.?%m", "ymd": "%[dm]"}.get(date_order or "")
    return [each for each in patterns if not (barred and re.match(barred, each))]


def _digits(database: Database, sample: list[str], date_order: str | None) -> Times:
    """Numbers, unless nearly all of them spell dates."""

    def spells(text: str, pattern: str) -> bool:
        with suppress(ValueError):  # a week needs its Monday
            date = datetime.strptime(f"{text} 1", f"{pattern} %u")
            recent = 1970 <= date.year < 2050 or not re.search("[YyG]", pattern)
            return recent and ("." in pattern or f"{date:{pattern}}" == text)
        return False

    def fitting(patterns: list[str], texts: list[str]) -> list[str]:
        ordered = _in_order(patterns, date_order)
        return [each for each in ordered if sum(spells(t, each) for t in texts) > 0.8 * len(texts)]

    texts = [each.removesuffix(".0") for each in sample]
    usual = sorted(map(len, texts))[len(texts) // 2]
    texts = [each.zfill(len(each) + len(each) % 2) if usual > 4 else each for each in texts]
    padded, rival = any(re.match(r"0\d", each) for each in sample), False  # as no number is
    fits = fitting(DIGITS, texts)
    if not fits and max(map(len, sample)) > 5 and (fits := fitting(SHORT_DIGITS, texts)):
        rival = usual == 10 and max(texts) < "2"  # seconds since 1970 look like this until 2033
    if not fits and padded:
        fits = fitting(["%d%m", "%m%d"], texts)
    if not fits:
        fits, rival = fitting(["%d.%m"], sample), not padded
    readings = {each: _with_format(database, each) for each in fits}
    if rival or not fits:
        readings["number"] = _number(sample, dated=True)
    return _only(database, readings, "raw", "give one of them as --time-format")


def _only(database: Database, readings: dict[str, Times], table: str, remedy: str) -> Times:
    """The one reading, or a refusal at the first row where several disagree."""
    if any("%y" in each for each in readings):  # 28/02/24, 29/02/24, 01/03/24 do not span 28 years
        span = f"SELECT max({{0}}) - min({{0}}) FROM {table}".format
        spans = {name: one_row(database, span(each.sql))[0] for name, each in readings.items()}
        limit = max(YEAR, 10 * min(spans.values()))
        readings = {name: each for name, each in readings.items() if spans[name] < limit}
    first, *others = readings.values()
    for other in others:
        cause = f"the time could be read as {' or '.join(map(repr, readings))}; {remedy}"
        fault(database, f"{first.sql} IS DISTINCT FROM {other.sql}", cause, table)
    return first


def _calendar(database: Database, date_order: str | None, counted_days: bool) -> Times:
    """Split each time into a day and a clock; the days are few, so each reading is tried on all."""
    names = re.findall(r"\?P<(\w+)>", PARTS)
    text = "replace(time, chr(8239), ' ')"
    text = rf"regexp_replace({text}, '(?i)^([^:]* \d\d?) ?([ap]m)$', '\1:00 \2')"
    database.execute(rf"""CREATE TABLE clocks AS
        SELECT row, time, day, try(
            CASE WHEN h = '' THEN 0 WHEN half = '' AND h::INT <= 24 THEN h::INT WHEN h::INT <= 12
                THEN h::INT % 12 + 12 * (lower(half) = 'p')::INT END * 3600
            + ('0' || m)::INT * 60 + replace('0' || s, ',', '.')::DOUBLE
            - CASE WHEN sign != '' THEN (sign || '60')::INT * (zh::INT * 60 + ('0' || zm)::INT)
                WHEN zone = '' THEN 0 ELSE 3600 * MAP {ZONES}[upper(zone)] END) AS clock
        FROM (SELECT min(row) AS row, time, unnest(regexp_extract({text}, '{PARTS}', {names}))
            FROM raw GROUP BY time);
        CREATE TABLE days AS SELECT min(row) AS row, day, trim(regexp_replace(regexp_replace(
            day, '(\d)(st|nd|rd|th)\b', '\1'), '[-/., ]+', ' ', 'g')) AS words FROM clocks GROUP BY day""")
    if counted_days and holds_for_all(database, r"regexp_full_match(day, '\d{1,5}')", "days"):
        day = Times("words::DOUBLE * 86400", shown_as="")
    else:
        day = _day(database, date_order)
    rows = "clocks JOIN days USING (day) WHERE clocks.time = raw.time"
    return day._replace(sql=f"(SELECT {day.sql} + clock FROM {rows})")


def _day(database: Database, date_order: str | None) -> Times:
    patterns = _in_order(DATES + DIGITS[::4], date_order)
    if not date_order and holds_for_all(database, r"regexp_matches(day, '^\d\d?\.')", "days"):
        patterns = [each for each in patterns if each[:2] != "%m"]  # dots: never month first
    misses, readings = {}, {}
    for pattern in patterns:
        # DuckDB would take 25 for the year 25, and 5 for 2005.
        shape = pattern.replace("%Y", r"\d{4}").replace("%y", r"\d\d")
        shape = re.sub("%.", r"\\w+" if " " in pattern else "..", shape)
        text = f"CASE WHEN regexp_full_match(words, '{shape}') THEN words END"
        if not holds_for_all(database, f"{text} IS NULL", "days"):
            readings[pattern] = each = _parsed(database, text, pattern, "days")
            [misses[pattern]] = one_row(database, f"SELECT count(*) - count({each.sql}) FROM days")
    [sign] = one_row(database, "SELECT regexp_extract(min(day), '[-/. ]') FROM days")
    if fits := {name.replace(" ", sign): readings[name] for name in misses if not misses[name]}:
        remedy = "give --date-order dmy or mdy, or the whole pattern as --time-format"
        return _only(database, fits, "days", remedy)
    # No one pattern fits, but a sheet may mix 2024-03-01, 2 Mar 2024 and 3/3/24, in one order.
    for order in ("dmy", "mdy"):
        some = [readings[k].sql for k in _in_order(list(readings), order) if "%y" in k.lower()]
        mixed = f"coalesce({', '.join([*some, 'NULL'])})"
        if holds_for_all(database, f"{mixed} NOT NULL", "days"):
            fits[order] = Times(mixed)
    if fits:
        return _only(database, fits, "days", "give --date-order dmy or mdy")
    known = ", ".join([*(each.sql for each in readings.values()), "NULL"])
    fault(database, f"coalesce({known}) IS NULL", UNREADABLE, "days")
    best = min(misses, key=misses.__getitem__)
    cause = f"other dates are written {best.replace(' ', sign)!r}, unlike this; write all alike"
    fault(database, f"{readings[best].sql} IS NULL", cause, "days")
    return readings[best]


def read_times(
    database: Database, columns: list[Column], date_order: str | None, pattern: str | None
) -> Times:
    rows = len(database.table("raw"))
    spread = f"SELECT DISTINCT time FROM raw WHERE hash(row) % {rows // 300 + 1} = 0 AND time != ''"
    sample = [time for (time,) in database.sql(spread).fetchall()] or [""]
    if pattern in ("number", "%s"):
        return _number(sample)
    if not pattern or "%Z" in pattern:
        zone = r"upper(regexp_extract(time, '(?i):\d\d(?:[.,]\d+)?(?: ?[ap]m)? ?([a-z]+)$', 1))"
        odd = f"CASE WHEN time[-1] > '9' THEN {zone} NOT IN {('', 'AM', 'PM', *ZONES)} END"
        fault(database, odd, "the zone's name is ambiguous or unknown; write its offset, as +01:00")
    if pattern:
        try:
            times = _with_format(database, pattern)
            fault(database, f"{times.sql} IS NULL", f"the time does not fit the format {pattern!r}")
        except duckdb.InvalidInputException:
            remedy = "write one like '%d/%m/%Y %H:%M'"
            raise InputError(f"the format {pattern!r} is no strptime pattern; {remedy}") from None
        return times
    if sum(_float(each) > -math.inf for each in sample) > len(sample) / 2:
        return _digits(database, sample, date_order)
    iso = "epoch(try_cast(time AS TIMESTAMPTZ))"  # the fast way; it also knows Europe/London
    many = f"(FROM raw WHERE hash(row) % {rows // 10**5 + 1} = 0)"
    if holds_for_all(database, rf"regexp_matches(time, '^\d{{4}}[-/]') AND {iso} NOT NULL", many):
        return Times(iso)
    order = {"year": "ymd", "month": "mdy"}.get(spelling(columns[0].name)) if columns[1:] else None
    return _calendar(database, order or date_order, counted_days=len(columns) > 1)


def refuse_strays(database: Database) -> None:
    """A few rows a year or more from the rest, as at 1970, would crush all ages into one band."""
    query = "SELECT coalesce(min(t), 0), coalesce(max(t), 0), count(*) FROM log"
    start, stop, rows = one_row(database, query)
    early, late = (f"t < {start + share * (stop - start)!r}::DOUBLE" for share in (0.1, 0.9))
    if stop - start >= 360 * DAY and holds_for_all(database, f"{early} OR NOT {late}", "log"):
        cause = f"its time is {(stop - start) / YEAR:.1f} years from most; correct or remove it"
        for side in (early, f"NOT {early}"):
            if len(database.table("log").filter(side)) <= max(rows / 20, rows >= 5):
                fault(database, side, cause, "log")
