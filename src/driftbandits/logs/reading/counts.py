"""A log's rows, summed over all that the analysis need not tell apart."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from driftbandits.logs.reading.source import Database
from driftbandits.policy import Array

KNOTS = 48
AGE_EDGES = np.r_[0, 2.0 ** np.arange(-9, 1)]  # as shares of the longest life
POSITIONS = 40  # the most shown are told apart, and the rest count as one


class Counts(NamedTuple):
    """Two tables of `clicks` and `impressions`, by `item`, `position` and `part`, each from 0."""

    by_life: pd.DataFrame
    """The parts are `KNOTS` equal pieces of the item's life."""
    by_age: pd.DataFrame
    """The parts lie between the `AGE_EDGES`. It also has the `hour` of the day and the mean `age`."""

    @staticmethod
    def totals(table: pd.DataFrame, items: int, parts: int) -> Array:
        """Clicks and impressions, with shape (2, items, parts)."""
        where = table["item"] * parts + table["part"]
        sums = [
            np.bincount(where, table[name], items * parts) for name in ("clicks", "impressions")
        ]
        return np.reshape(sums, (2, items, parts))

    def resampled(self, rng: Generator) -> Self:
        """The same showings, with each cell's outcomes drawn again from its own, with replacement."""
        return type(self)(
            *(
                table.assign(
                    clicks=rng.binomial(
                        table["impressions"].astype(np.int64),
                        table["clicks"] / table["impressions"],
                    )
                )
                for table in self
            )
        )


def summed(database: Database, tick: float, longest: float, in_seconds: bool) -> Counts:
    """From the tables `log` (t, item, position, k, n) and `items` (item, rank, born, life)."""
    database.execute(f"""CREATE TABLE places AS
        SELECT coalesce(position, '') AS place,
            least(row_number() OVER (ORDER BY sum(n) DESC, place) - 1, {POSITIONS}) AS number
        FROM log GROUP BY place""")
    age, bands = f"(t - born + {tick!r}::DOUBLE / 2)", len(AGE_EDGES) - 1

    def table(part: str, parts: int, more: str = "") -> pd.DataFrame:
        return database.sql(f"""SELECT rank::INT AS item, least({part}, {parts - 1})::TINYINT AS part,
                number::TINYINT AS position, {more} sum(k) AS clicks, sum(n) AS impressions
            FROM log JOIN items USING (item) JOIN places ON place = coalesce(log.position, '')
            GROUP BY ALL ORDER BY ALL""").df()

    hour = "(floor(t / 3600) % 24 + 24) % 24" if in_seconds else "0"
    return Counts(
        table(f"floor({age} / life * {KNOTS} + 1e-9)", KNOTS),
        table(
            f"greatest(0, floor(log2({age} / {longest}::DOUBLE) + {bands} + 1e-9))",
            bands,
            f"({hour})::TINYINT AS hour, sum(n * {age}) / sum(n) AS age,",
        ),
    )
