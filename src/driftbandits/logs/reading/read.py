"""A click log, checked and summed by item and age."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import numpy as np

from driftbandits.errors import InputError
from driftbandits.inputs import MAX_ARMS, AnyCase, Checked
from driftbandits.logs.reading import times, values
from driftbandits.logs.reading.counts import AGE_EDGES, KNOTS, Counts, summed
from driftbandits.logs.reading.roles import USUAL_NAMES, roles
from driftbandits.logs.reading.source import MAX_ROWS, Column, Database, scan, spelling
from driftbandits.policy import Array


class LogOptions(Checked):
    time_column: str | None = None
    item_column: str | None = None
    clicks_column: str | None = None
    impressions_column: str | None = None
    position_column: str | None = None
    time_format: str | None = None
    cumulative: bool | None = None
    date_order: Annotated[Literal["dmy", "mdy"], AnyCase] | None = None
    encoding: Annotated[str, AnyCase] | None = None

    def names(self, role: str) -> list[str]:
        """The spellings by which the header is known."""
        given = getattr(self, f"{role}_column")
        names = [given, *given.split("+")] if given else USUAL_NAMES[role].split()
        return [spelling(name) for name in names]


@dataclass(frozen=True)
class Log:
    """Items are in order of arrival, and times count from the first row."""

    columns: dict[str, str]
    """The column that was read for each role."""
    first_rows: list[tuple[str, ...]]
    in_seconds: bool
    items: list[str]
    first: Array
    end: Array
    counts: Counts
    reading: str
    """Plain sentences on what was read and what was left out."""

    @cached_property
    def by_life(self) -> Array:
        """Clicks and impressions in equal parts of each item's life, with shape (2, items, KNOTS)."""
        return Counts.totals(self.counts.by_life, len(self.items), KNOTS)

    @cached_property
    def by_age(self) -> Array:
        """The same between the `AGE_EDGES`."""
        return Counts.totals(self.counts.by_age, len(self.items), len(AGE_EDGES) - 1)

    @property
    def clicks(self) -> Array:
        return self.by_life[0].sum(axis=1)

    @property
    def impressions(self) -> Array:
        return self.by_life[1].sum(axis=1)

    @property
    def life(self) -> Array:
        return self.end - self.first

    @property
    def there_at_start(self) -> Array:
        """Items whose true age is unknown: seen no later than their usual pace would explain."""
        return self.first <= np.minimum(7 * self.life / self.impressions, 0.05 * self.end.max())


def _load_text(database: Database, found: dict[str, list[Column]]) -> None:
    """Make the table `raw`, with the text of each role and the numbers of the filled rows."""
    cells = dict.fromkeys(USUAL_NAMES, "NULL::VARCHAR")
    cells |= {role: times.joined(columns) for role, columns in found.items()}
    selected = ", ".join(f"{cell} AS {role}" for role, cell in cells.items())
    filled = " OR ".join(f"{role} != ''" for role in found)
    database.execute(f"""CREATE TABLE raw AS SELECT row_number() OVER () AS row, *
        FROM (SELECT {selected} FROM source LIMIT {MAX_ROWS + 1}) WHERE {filled}""")


def _load_numbers(database: Database, time: str, counted: bool) -> None:
    """Make the table `log`, in which t is the time, k the clicks and n the impressions."""
    clicks = values.count(database, "clicks")
    impressions = values.count(database, "impressions") if counted else "1.0::DOUBLE"
    database.execute(f"""CREATE TABLE log AS SELECT row, {time} AS t,
        nfc_normalize(replace(item, chr(160), ' ')) AS item, position,
        {clicks} AS k, {impressions} AS n FROM raw""")
    whole = "{0} BETWEEN 0 AND 1e15 AND {0} = round({0})".format
    excess = "there are more clicks than impressions"
    for holds, cause in [
        ("isfinite(t)", times.UNREADABLE),
        ("item != ''", "the item is missing"),
        (whole("k"), "the clicks must be a whole number, 0 or more"),
        (whole("n"), "the impressions must be a whole number, 0 or more"),
        ("k <= n", excess if counted else f"{excess}; a log of counts needs an impressions column"),
    ]:
        values.fault(database, f"({holds}) IS NOT TRUE", cause, "log")


def read_log(path: Path, options: LogOptions) -> Log:
    given = {role: getattr(options, f"{role}_column") for role in USUAL_NAMES}
    expected = {name for role in USUAL_NAMES for name in options.names(role)}
    with scan(path, expected, options.encoding) as (database, columns, notes):
        found = roles(database, columns, given)
        read = {role: " + ".join(each.name for each in some) for role, some in found.items()}
        counted = "impressions" in found
        if options.cumulative and not counted:
            raise InputError("running totals need an impressions column; give --impressions-column")
        _load_text(database, found)
        notes += values.drop_timeless_totals(database)
        if not 0 < len(database.table("raw")) <= MAX_ROWS:
            raise InputError(f"a log needs from 1 to {MAX_ROWS:,} rows under its header")
        first_rows = database.sql(f"SELECT {', '.join(read)} FROM raw LIMIT 3").fetchall()
        time = times.read_times(database, found["time"], options.date_order, options.time_format)
        in_seconds = time.in_seconds
        _load_numbers(database, time.sql, counted)
        if counted:
            notes += values.drop_total_items(database)
        if options.cumulative:
            notes += values.difference(database)
        elif counted and options.cumulative is None:
            values.refuse_running_totals(database)
        database.execute("DELETE FROM log WHERE n = 0")
        if in_seconds:
            times.refuse_strays(database)
        database.execute("DROP TABLE raw")
        [(start, stop, moments, count)] = database.sql(
            "SELECT min(t), max(t), count(DISTINCT t), count(DISTINCT item) FROM log"
        ).fetchall()
        if moments < 2:
            raise InputError(f"{path.name} has impressions at fewer than two times, so no ages")
        if count > MAX_ARMS:
            raise InputError(
                f"{path.name} has {count:,} items and the limit is {MAX_ARMS:,}; keep fewer"
            )
        tick = (stop - start) / (moments - 1)  # a row stands for the time until the next
        database.execute(f"""CREATE TABLE items AS
            SELECT item, min(t) AS born, max(t) - min(t) + {tick!r}::DOUBLE AS life,
                row_number() OVER (ORDER BY min(t), item) - 1 AS rank
            FROM log GROUP BY item""")
        names, born, life = (
            database.sql("SELECT item, born, life FROM items ORDER BY rank").fetchnumpy().values()
        )
        spelt = {spelling(name): name for name in names}
        if twin := next((name for name in names if spelt[spelling(name)] != name), None):
            notes.append(
                f"Names as alike as {twin!r} and {spelt[spelling(twin)]!r} count as two items."
            )
        used = ", ".join(f"{name!r} for the {role}" for role, name in read.items())
        span = f"{time.show(start)} to {time.show(stop)}"
        return Log(
            read,
            first_rows,
            in_seconds,
            list(names),
            born - start,
            born - start + life,
            summed(database, tick, life.max(), in_seconds),
            " ".join([f"Columns read: {used}. Times run from {span}.", *notes]),
        )
