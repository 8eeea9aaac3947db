"""A click log as a reader meets it: what it shows, and a race on its items."""

import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from driftbandits.engine.results import Results
from driftbandits.errors import InputError
from driftbandits.logs import describe, recommend
from driftbandits.logs.ageing import ageing, log_world
from driftbandits.logs.example import front_page, write_example
from driftbandits.logs.reading.read import LogOptions, read_log
from driftbandits.races.race import entered, run


class ClickLog:
    """A log that has been read. Its keywords are the options of `driftbandits run log`.

    Attributes
    ----------
    reading : sentences on the columns, the first and last time, and any rows left out.
    overview, trend : sentences on the log's size, and on how its click rates change with age.
    why_no_race : a sentence if the log is too small to rank policies, and otherwise None.
    unit : the unit of the ages and lives in `by_age` and `by_item`.
    sample : the first rows of the columns that were read, as text.
    """

    def __init__(self, path: str | os.PathLike[str], **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        self._log = log = read_log(Path(path), LogOptions(**given))
        self._ageing = ageing(log)
        self._unit_size, self.unit = describe.age_unit(log)
        self.sample = pd.DataFrame(log.first_rows, columns=list(log.columns.values()))
        self.reading = log.reading
        self.overview = describe.overview(log, self._ageing)
        self.trend, self.why_no_race = describe.trend(self._ageing), describe.why_no_ranking(log)

    @classmethod
    def example(cls, seed: int = 0, trap: Literal["mix", "position"] = "mix") -> Self:
        """A generated log, in which a changing mix of items hides decay, or position invents it."""
        if trap not in ("mix", "position"):
            raise InputError(f"trap must be 'mix' or 'position', not {trap!r}")
        with tempfile.TemporaryDirectory() as folder:
            if trap == "mix":
                write_example(Path(folder) / "example.csv", seed)
            else:
                front_page(seed).to_csv(Path(folder) / "example.csv", index=False)
            return cls(Path(folder) / "example.csv")

    def by_age(self) -> pd.DataFrame:
        """A row for each band of age. The last three columns are relative to the youngest band.

        `within` items allows for position and the hour where it can, and `unadjusted` does not.
        """
        bands, edges = self._ageing, self._ageing.edges / self._unit_size
        columns = {"age_from": edges[:-1], "age_to": edges[1:], "clicks": bands.clicks.astype(int)}
        relative = {"overall": bands.pooled, "within": bands.within, "unadjusted": bands.unadjusted}
        return pd.DataFrame({**columns, "rate": bands.clicks / bands.impressions, **relative})

    def by_item(self) -> pd.DataFrame:
        """A row for each item, the most clicked first."""
        log = self._log
        columns = {"item": log.items, "clicks": log.clicks.astype(int)}
        lives = {"life": log.life / self._unit_size, "there_at_start": log.there_at_start}
        return pd.DataFrame(columns | lives).iloc[np.argsort(-log.clicks, kind="stable")]

    def race(
        self, more: Iterable[str] = (), *, horizon: int | None = None, runs: int = 20, seed: int = 0
    ) -> Results:
        """Race the usual candidates, tuned on separate runs, and `more` on the log's curves."""
        if self.why_no_race:
            raise InputError(self.why_no_race)
        rounds = horizon or recommend.default_horizon(self._log)
        world = log_world(self._log, self._ageing, rounds)
        entered(more := list(dict.fromkeys(more)), world)  # refuse a bad one before the tuning
        usual, tuned = recommend.tuned_candidates(world, runs, seed)
        results = run(world, list(dict.fromkeys([*usual, *more])), runs=runs, seed=seed)
        results.tuned = tuned | results.tuned
        return results

    def recommend(self, results: Results, show: Callable[[str], str] = str, seed: int = 0) -> str:
        """Name the policy to run, or a tie. `show` makes a label safe for where the words will appear."""
        return recommend.advice(self._log, results, seed, show)
