"""A click log, checked and summed by item and age."""

import re
from pathlib import Path
from typing import Annotated, Literal

from driftbandits.errors import InputError
from driftbandits.inputs import MAX_ARMS, AnyCase, Checked
from driftbandits.logs.reading import running, times, values
from driftbandits.logs.reading.counts import Log, summed
from driftbandits.logs.reading.roles import USUAL_NAMES, roles
from driftbandits.logs.reading.source import MAX_ROWS, Column, Database, one_row, scan, spelling

ROUNDED = r"\d[.,]\d{1,9}[Ee]\+[1-9]\d"


class LogOptions(Checked):
    time_column: str | None = None
    item_column: str | None = None
    clicks_column: str | None = None
    impressions_column: str | None = None
    position_column: str | None = None
    time_format: str | None = None
    cumulative: bool | None = None
    date_order: Annotated[Literal["dmy", "mdy"], AnyCase] | None = None
    empty_clicks: Annotated[Literal["zero", "missing"], AnyCase] | None = None
    encoding: Annotated[str, AnyCase] | None = None


def _load_text(database: Database, found: dict[str, list[Column]]) -> None:
    """Make the table `raw`, with the text of each role and the numbers of the filled rows."""
    cells = dict.fromkeys(USUAL_NAMES, "NULL::VARCHAR")
    cells |= {role: times.joined(columns) for role, columns in found.items()}
    selected = ", ".join(f"{cell} AS {role}" for role, cell in cells.items())
    filled = " OR ".join(f"{role} != ''" for role in found)
    database.execute(f"""CREATE TABLE raw AS SELECT row_number() OVER () AS row, *
        FROM (SELECT {selected} FROM source LIMIT {MAX_ROWS + 1}) WHERE {filled}""")


def _load_counts(database: Database, time: str, counted: bool, options: LogOptions) -> list[str]:
    """Make the table `log`, in which t is the time, k the clicks and n the impressions."""
    clicks = values.count(database, "clicks")
    impressions = values.count(database, "impressions") if counted else "1.0::DOUBLE"
    database.execute(f"""CREATE TABLE log AS SELECT row, {time} AS t,
        nfc_normalize(replace(coalesce(item, ''), chr(160), ' ')) AS item, position,
        {clicks} AS k, {impressions} AS n FROM raw""")
    notes = values.fill_empty_clicks(database, options.empty_clicks)
    whole = "{0} BETWEEN 0 AND 1e15 AND {0} = round({0})".format
    hint = "" if counted else "; a log of counts needs an impressions column (--impressions-column)"
    for holds, cause in [
        ("isfinite(t)", times.UNREADABLE),
        (whole("k"), "the clicks must be a whole number, 0 or more"),
        (whole("n"), "the impressions must be a whole number, 0 or more"),
        ("k <= n", f"there are more clicks than impressions{hint}"),
    ]:
        values.fault(database, f"({holds}) IS NOT TRUE", cause, "log")
    notes += values.drop_total_items(database) if counted else ["Each row is one impression."]
    values.fault(database, "item = ''", "the item is missing", "log")
    return notes + values.drop_repeats(database)


def _check_names(names: list[str]) -> list[str]:
    if rounded := next((name for name in names if re.fullmatch(ROUNDED, name)), None):
        cause = f"a spreadsheet has rounded ids such as {rounded!r}, which merges items"
        raise InputError(f"{cause}; export them again as text, or give another --item-column")
    spelt = {spelling(name): name for name in names}
    twins = [(name, spelt[spelling(name)]) for name in names if spelt[spelling(name)] != name]
    return [f"Names as alike as {a!r} and {b!r} count as two items." for a, b in twins[:1]]


def read_log(path: Path, options: LogOptions) -> Log:
    given = {role: getattr(options, f"{role}_column") for role in USUAL_NAMES}
    known = [[n, *n.split("+")] if n else USUAL_NAMES[role].split() for role, n in given.items()]
    expected = {spelling(name) for names in known for name in names}  # they mark the header
    with scan(path, expected, options.encoding) as (database, columns, notes):
        found = roles(database, columns, given)
        read = {role: " + ".join(each.name for each in some) for role, some in found.items()}
        counted = "impressions" in found
        if options.cumulative and not counted:
            raise InputError("running totals need an impressions column; give --impressions-column")
        _load_text(database, found)
        notes += values.drop_other_rows(database, read)
        if not 0 < len(database.table("raw")) <= MAX_ROWS:
            raise InputError(f"a log needs from 1 to {MAX_ROWS:,} rows under its header")
        first_rows = database.sql(f"SELECT {', '.join(read)} FROM raw LIMIT 3").fetchall()
        time = times.read_times(database, found["time"], options.date_order, options.time_format)
        notes += [time.note, *_load_counts(database, time.sql, counted, options)]
        if not counted:
            unread = [c.name for c in columns if not any(c in some for some in found.values())]
            values.refuse_unnamed_counts(database, unread)
        elif options.cumulative:
            notes += running.difference(database, time.in_seconds)
        elif options.cumulative is None:
            running.refuse_totals(database, time.in_seconds)
        database.execute("DELETE FROM log WHERE n = 0")
        if time.in_seconds:
            times.refuse_strays(database)
        database.execute("DROP TABLE raw")
        extent = "SELECT min(t), max(t), count(DISTINCT t), count(DISTINCT item) FROM log"
        start, stop, moments, count = one_row(database, extent)
        if moments < 2:
            raise InputError(f"{path.name} has impressions at fewer than two times, so no ages")
        if count > MAX_ARMS:
            raise InputError(f"there are {count:,} items and the limit is {MAX_ARMS:,}; keep fewer")
        if not options.cumulative:  # a total need not be written again until it changes
            values.refuse_missing_zeros(database)
        top, names, first, end, cells = summed(database, start, stop, moments, time.in_seconds)
    used = ", ".join(f"{name!r} for the {role}" for role, name in read.items())
    opening = f"Columns read: {used}. Times run from {time.show(start)} to {time.show(stop)}."
    reading = " ".join(filter(None, [opening, *notes, *_check_names(names)]))
    return Log(read, first_rows, time.in_seconds, reading, top, names, first, end, cells)
