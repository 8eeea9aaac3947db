"""Which columns hold the time, the item and the counts."""

import re
from itertools import pairwise

from driftbandits.errors import InputError
from driftbandits.logs.reading.source import Column, Database, one_row, spelling

USUAL_NAMES = {
    "time": "timestamp datetime event_time time date ts hour day",
    "item": "item_id item article_id article product_id ad_id arm",
    "clicks": "click clicks clicked is_click reward",
    "impressions": "impressions impression n_impressions impression_count impr imps",
    "position": "position slot rank",
}
OPTIONAL = ("impressions", "position")
CLOCK = r"(?i)\d\d?(:[\d:.,]+\s*([ap]m)?|\s*[ap]m)(\s*[-+a-z][\w/:+-]*)?"
DATE = r"(?i)\d+[-/.]\d+[-/.]\d+|\d+/\d+|(19|20)\d{6}|\d+[- ][a-z]{3,9}([-, ]+\d+)?|[a-z]{3,9} \d+, \d+"


def _find(database: Database, columns: list[Column], role: str, *names: str) -> Column | None:
    """The first name's column, where a match but for case and spacing beats one but for signs."""
    for form in (lambda name: re.sub(r"[\s_-]", "", name.casefold()), spelling):
        for name in names:
            alike = [each for each in columns if form(each.name) == form(name)]
            alike = [each for each in alike if "%" in name or "%" not in each.name]
            for rival in alike[1:]:
                differ = f"{alike[0].sql} IS DISTINCT FROM {rival.sql}"
                if one_row(database, f"FROM source WHERE {differ} LIMIT 1"):
                    raise InputError(
                        f"the columns {alike[0].name!r} and {rival.name!r} could both be the {role}; "
                        f"rename one, or name the right one with --{role}-column"
                    )
            if alike:
                return alike[0]
    return None


def _refuse_turn_of_month(database: Database, parts: list[Column]) -> None:
    """Days 29, 30, 1, 2 would put the log's end before its start."""
    query = f"SELECT DISTINCT try_cast({parts[0].sql} AS INT) AS day FROM source WHERE day NOT NULL"
    days = sorted(day for (day,) in database.sql(f"{query} LIMIT 32").fetchall())
    if days and days[0] == 1 and 28 <= days[-1] <= 31 and any(b - a > 3 for a, b in pairwise(days)):
        raise InputError(
            f"{parts[0].name!r} seems to hold days of two months; add a month column, or if it counts "
            f"days from the start, give --time-column '{'+'.join(each.name for each in parts)}'"
        )


def _time(database: Database, columns: list[Column]) -> list[Column]:
    """One column, or the parts of a time from the largest to the smallest."""

    def part(*names: str) -> Column | None:
        return _find(database, columns, "time", *names)

    def mostly(column: Column, pattern: str) -> bool:
        top = database.sql(f"SELECT trim({column.sql}) AS cell FROM source LIMIT 1000")
        fits = [re.fullmatch(pattern, cell) for (cell,) in top.filter("cell != ''").fetchall()]
        return sum(map(bool, fits)) > len(fits) / 2

    def of_a_day(hour: Column) -> bool:  # and not a count of hours since the start
        late = f"SELECT avg((try_cast({hour.sql} AS DOUBLE) > 24)::INT) > 0.05 FROM source"
        return mostly(hour, CLOCK + r"|\d\d?(\.0+)?") and not one_row(database, late)[0]

    first = part(*USUAL_NAMES["time"].split())
    if not first or mostly(first, r"\d{9}.*|.*\d[ T,]+\d\d?:\d.*"):  # a whole time already
        return [first] if first else []
    time, hour, day = part("time"), part("hour", "hour_of_day", "hr"), part("date", "day")
    if mostly(first, CLOCK) and first != hour:
        clock = [first]
    elif time and (mostly(time, CLOCK) or (part("date") and mostly(time, r"\d{1,6}"))):
        clock = [time]
    elif hour and of_a_day(hour):
        minute = part("minute", "min")
        clock = [each for each in (hour, minute, minute and part("second", "sec")) if each]
    else:
        clock = []
    if first not in (*clock, day):  # rounds, which stand alone, or dates under another name
        if mostly(first, DATE):
            return [first, *clock]
        return [day] if day and mostly(day, DATE) else [first]
    if day and mostly(day, r"\d\d?") and (month := part("month")):
        return [each for each in (part("year"), month, day, *clock) if each]
    if day and mostly(day, r".*\d.*"):  # not a weekday
        if mostly(day, r"\d\d?(\.0)?"):
            _refuse_turn_of_month(database, [day, *clock])
        return [day, *clock]
    for other in columns if clock else []:
        if mostly(other, DATE):
            raise InputError(
                f"{first.name!r} holds only the time of day, and {other.name!r} holds dates; join them "
                f"with --time-column '{other.name}+{first.name}', or name one column"
            )
    return clock or [first]


def roles(
    database: Database, columns: list[Column], given: dict[str, str | None]
) -> dict[str, list[Column]]:
    """The columns of each role that has any. Only the time can have several."""

    def named(role: str, name: str) -> Column | None:
        exact = [each for each in columns if each.name == name.strip()]
        return _find(database, exact or columns, role, name)

    found = {}
    for role, usual in USUAL_NAMES.items():
        if name := given[role]:
            split = role == "time" and not named(role, name)
            parts = [named(role, each) for each in (name.split("+") if split else [name])]
        elif role == "time":
            parts = [*_time(database, columns)]
        else:
            parts = [_find(database, columns, role, *usual.split())]
        if parts and all(parts):
            found[role] = list(filter(None, parts))
        elif name or role not in OPTIONAL:
            wanted = repr(name) if name else f"for the {role} (such as {usual.split()[0]})"
            raise InputError(
                f"the header row has no column {wanted}, only {[each.name for each in columns]!r:.200}; "
                f"name one with --{role}-column, or {role}_column in a chapter"
            )
    return found
