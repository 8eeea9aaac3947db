"""A log's rows, summed over all that the model need not tell apart."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from driftbandits.logs.reading.source import Database, one_row
from driftbandits.policy import Array

PERIODS = 480  # into which the log's span is cut
POSITIONS = 40  # of named ones, the most shown are told apart, and the rest count as one


@dataclass(frozen=True)
class Log:
    """Items are in order of arrival, and times count from the first row."""

    columns: dict[str, str]
    """The column that was read for each role."""
    first_rows: list[tuple[str, ...]]
    in_seconds: bool
    reading: str
    """Plain sentences on what was read and what was left out."""
    top: str
    """The best position, as the log names it."""
    items: list[str]
    first: Array
    end: Array
    cells: pd.DataFrame
    """`clicks` and `impressions` by `item`, `period`, `hour` of the day and `position` (0 is the
    top), with their mean `time` and `age`."""

    @cached_property
    def clicks(self) -> Array:
        return np.bincount(self.cells["item"], self.cells["clicks"])

    @cached_property
    def impressions(self) -> Array:
        return np.bincount(self.cells["item"], self.cells["impressions"])

    @property
    def life(self) -> Array:
        return self.end - self.first

    @property
    def there_at_start(self) -> Array:
        """Items whose true age is unknown: seen no later than their usual pace would explain."""
        return self.first <= np.minimum(7 * self.life / self.impressions, 0.05 * self.end.max())


def _number_positions(database: Database) -> None:
    """Make the table `places`. Slots are ranked by number or, if some have names, by click rate.

    Averages get a logarithmic scale.
    """
    database.execute(f"""CREATE TABLE places AS
        WITH seen AS (
            SELECT coalesce(position, '') AS place, sum(k) AS k, sum(n) AS n,
                try_cast(replace(place, ',', '.') AS DOUBLE) AS value,
                CASE WHEN value BETWEEN 0 AND 1e9 THEN value END AS slot,
                row_number() OVER (ORDER BY sum(n) DESC, place) > {POSITIONS} AS rare
            FROM log GROUP BY place),
        scaled AS (SELECT *, round(50 * ln(1 + slot - min(slot) OVER ())) / 50 AS depth,
            coalesce(sum(n) FILTER (slot IS NULL) OVER (), 0) > sum(n) OVER () / 50 AS named FROM seen)
        SELECT place, CASE
            WHEN count(DISTINCT slot) OVER () > {POSITIONS} THEN coalesce(depth, max(depth) OVER () + 1)
            ELSE least(dense_rank() OVER (ORDER BY rare, CASE WHEN named THEN -k / n ELSE slot END) - 1,
                {POSITIONS}) END AS number
        FROM scaled""")


def summed(
    database: Database, start: float, stop: float, moments: int, in_seconds: bool
) -> tuple[str, list[str], Array, Array, pd.DataFrame]:
    """The last five fields of a `Log`, from the table `log` (t, item, position, k, n)."""
    tick = (stop - start) / (moments - 1)  # a row stands for the usual time until the next
    if moments < 10**5:  # a long pause would stretch the mean, and sorting more would be slow
        gaps = "SELECT t - lag(t) OVER (ORDER BY t) AS gap FROM (SELECT DISTINCT t FROM log)"
        [tick] = one_row(database, f"SELECT median(gap) FROM ({gaps})")
    database.execute(f"""CREATE TABLE items AS
        SELECT item, min(t) AS born, max(t) - min(t) + {tick!r}::DOUBLE AS life,
            row_number() OVER (ORDER BY min(t), item) - 1 AS rank
        FROM log GROUP BY item""")
    listed = database.sql("SELECT item, born, life FROM items ORDER BY rank")
    names, born, life = listed.fetchnumpy().values()
    _number_positions(database)
    time, age = f"(t - {start!r}::DOUBLE)", f"(t - born + {tick!r}::DOUBLE / 2)"
    hour = "(floor(t / 3600) % 24 + 24) % 24" if in_seconds else "0"
    cells = database.sql(f"""SELECT rank::INT AS item,
            floor({time} / {stop - start + tick!r}::DOUBLE * {PERIODS})::SMALLINT AS period,
            ({hour})::TINYINT AS hour, number::FLOAT AS position,
            greatest(floor(2 * log2({age} / {life.max()}::DOUBLE)), -32)::TINYINT AS youth,
            sum(n * {time}) / sum(n) AS time, sum(n * {age}) / sum(n) AS age,
            sum(k) AS clicks, sum(n) AS impressions
        FROM log JOIN items USING (item) JOIN places ON place = coalesce(log.position, '')
        GROUP BY ALL ORDER BY ALL""").df()
    [top] = one_row(database, "SELECT place FROM places ORDER BY number, place")
    return top, list(names), born - start, born - start + life, cells.drop(columns="youth")
