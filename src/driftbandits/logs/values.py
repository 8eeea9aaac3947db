"""SQL that reads times and counts as people spell them."""

from driftbandits.inputs import InputError
from driftbandits.logs.source import Database

CLOCKS = (
    "",
    " %H:%M:%S",
    " %H:%M",
    " %H:%M:%S.%f",
    " %I:%M:%S %p",
    " %I:%M %p",
    " %H:%M:%S%z",
    " %H:%M:%S %z",
)
NAMED_MONTHS = ("%d %b", "%d %B", "%b %d", "%B %d")
ORDERS = {"dmy": "%d %m", "mdy": "%m %d"}
GROUPED = r"\d{1,3}([.,'' \xA0\x{202F}]\d{3})+"


def fault(database: Database, condition: str, cause: str) -> None:
    """Refuse the log if a row of `raw` meets the condition, naming the first that does."""
    query = f"SELECT rowid + 1, time, item, clicks, impressions FROM raw WHERE {condition} ORDER BY 1 LIMIT 1"
    for found in database.sql(query).fetchall():
        cells = ", ".join(repr((cell or "")[:40]) for cell in found[1:] if cell != "one")
        raise InputError(f"row {found[0]:,} under the header ({cells}): {cause}")


def _holds_for_all(database: Database, condition: str) -> bool:
    return not database.sql(f"SELECT 1 FROM raw WHERE ({condition}) IS NOT TRUE LIMIT 1").fetchall()


def count(database: Database, column: str) -> str:
    """A whole number, a word for 0 or 1, or NULL. As counts are whole, 1,234 and 1.234 are 1234."""
    if _holds_for_all(database, rf"regexp_full_match({column}, '\d{{1,3}}[.,]000')"):
        fault(
            database, "true", f"the {column} could be units or thousands; save them as plain digits"
        )
    return f"""CASE
        WHEN length({column}) > 4 AND regexp_full_match({column}, '{GROUPED}')
        THEN regexp_replace({column}, '\\D', '', 'g')::DOUBLE
        ELSE coalesce(
            try_cast(replace({column}, ',', '.') AS DOUBLE), try_cast({column} AS BOOLEAN)::DOUBLE
        ) END"""


def _calendar(database: Database, days: tuple[str, ...]) -> str:
    # The date's separators become spaces; those after it belong to the clock.
    text = r"regexp_replace(time, '^(?:[A-Za-z]+, )?(\w+)[-/. ]+(\w+)[-/., ]+(\d+)[,T ]*', '\1 \2 \3 ')"
    text = f"trim(replace({text}, chr(8239), ' '))"
    dates = [f"{day} {year}" for day in (*days, *NAMED_MONTHS) for year in ("%y", "%Y")]
    formats = [date + clock for date in dates for clock in CLOCKS]
    # The format of the first row goes first, or millions of rows would each try them all.
    fits = ", ".join(f"try_strptime({text}, '{each}') IS NULL" for each in formats)
    [misses] = database.sql(f"SELECT {fits} FROM raw LIMIT 1").fetchall()
    formats = [
        each for _, each in sorted(zip(misses, formats, strict=True), key=lambda pair: pair[0])
    ]
    return f"""CASE WHEN regexp_matches(time, '^\\d{{4}}[-/.]')
        THEN epoch(try_cast(regexp_replace(time, '^(\\d+)\\.(\\d+)\\.', '\\1-\\2-') AS TIMESTAMPTZ))
        ELSE epoch(try_strptime({text}, {formats})) END"""


def seconds(database: Database, date_order: str | None) -> tuple[str, bool]:
    """The time as a number or NULL, and whether its unit is known to be the second."""
    compact = "epoch(try_strptime(time, ['%Y%m%d', '%Y%m%d%H%M%S']))"
    if _holds_for_all(
        database, rf"regexp_full_match(time, '(19|20)\d{{6}}(\d{{6}})?') AND {compact} NOT NULL"
    ):
        return compact, True
    number = "try_cast(replace(time, ',', '.') AS DOUBLE)"
    [(typical,)] = database.sql(f"SELECT median({number}) FROM (FROM raw LIMIT 1000)").fetchall()
    if typical is not None:  # seconds to nanoseconds since 1970; or if small, any unit
        return f"{number} / {1000 ** sum(typical > 10**k for k in (11, 14, 17))}.0", typical > 10**8
    if _holds_for_all(database, r"regexp_matches(time, '^\d{4}[-/]')"):
        return "epoch(try_cast(time AS TIMESTAMPTZ))", True
    if date_order or _holds_for_all(
        database, r"regexp_matches(time, '^\d\d?\.')"
    ):  # dots: day first
        return _calendar(database, (ORDERS[date_order or "dmy"],)), True
    day_first, month_first = (_calendar(database, (order,)) for order in ORDERS.values())
    readable = [
        each for each in (day_first, month_first) if _holds_for_all(database, f"{each} NOT NULL")
    ]
    if len(readable) == 2:
        remedy = "the day could be the month; set the date order to dmy or mdy"
        fault(database, f"{day_first} != {month_first}", remedy)
    if not readable:
        fault(database, f"coalesce({day_first}, {month_first}) IS NULL", UNREADABLE_TIME)
        fault(
            database, f"{day_first} IS NULL", "this date has its month first, but others their day"
        )
    return readable[0], True


UNREADABLE_TIME = "the time is not a date or a number; write it like 2024-01-31 13:45:00"
