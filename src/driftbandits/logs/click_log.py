"""A click log as a reader meets it: what it shows, and a race on its items."""

import os
import tempfile
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from driftbandits.engine.results import Results
from driftbandits.engine.workers import Resources
from driftbandits.errors import InputError, unknown
from driftbandits.logs import describe, model
from driftbandits.logs.ageing import LEAST_CLICKS, ageing, confounder, fit_to
from driftbandits.logs.example import EXAMPLES
from driftbandits.logs.likely import Site, likely_site
from driftbandits.logs.reading.read import LogOptions, read_log
from driftbandits.logs.recommend import Advice, tuned_candidates
from driftbandits.races.race import entered, run_worlds

LONGEST_DEFAULT = 10**6


class ClickLog:
    """A log that has been read. Its keywords are the options of `driftbandits run log`.

    Attributes
    ----------
    name : the file's, or what else the log is.
    half_life : a sentence on whether items fade, and how fast.
    trend : the same, and then the fall from the youngest items to the oldest.
    reading, overview : sentences on how the file was read, and on the log's size.
    why_no_race : a sentence if the log cannot rank policies, and otherwise None.
    unit : the unit of the ages and lives in `by_age` and `by_item`.
    sample : the first rows of the columns that were read, as text.
    """

    def __init__(self, path: str | os.PathLike[str], **options: Any) -> None:
        given = {name: value for name, value in options.items() if value is not None}
        self.name = Path(path).name
        self.log = log = read_log(Path(path), LogOptions(**given))
        self.ageing = by_age = ageing(log)
        self._unit_size, self.unit = describe.age_unit(log)
        self._sites: dict[int, Site] = {}
        self.sample = pd.DataFrame(log.first_rows, columns=list(log.columns.values()))
        self.reading, self.overview = log.reading, describe.overview(log)
        self.half_life, self.trend = describe.half_life(log, by_age), describe.trend(log, by_age)

    @classmethod
    def of(cls, rows: pd.DataFrame, **options: Any) -> Self:
        """The log in a data frame."""
        with tempfile.TemporaryDirectory() as folder:
            rows.to_csv(path := Path(folder) / "rows.csv", index=False)
            log = cls(path, **options)
        log.name = "a data frame"
        return log

    @classmethod
    def example(cls, seed: int = 0, trap: str = "mix") -> Self:
        """A generated log, in which a changing mix of items hides decay, or position invents it."""
        if trap not in EXAMPLES:
            raise unknown("trap", trap, EXAMPLES)
        example = cls.of(EXAMPLES[trap](seed))
        example.name = "a generated example"
        return example

    def by_age(self) -> pd.DataFrame:
        """A row for each band of age. The last two columns are relative to the youngest band.

        `overall` lumps the items together, and `within` is the model's figure.
        """
        bands, edges = self.ageing, self.ageing.edges / self._unit_size
        columns = {"age_from": edges[:-1], "age_to": edges[1:], "clicks": bands.clicks.astype(int)}
        relative = {"overall": bands.overall, "within": bands.within}
        return pd.DataFrame({**columns, "rate": bands.clicks / bands.impressions, **relative})

    def by_item(self) -> pd.DataFrame:
        """A row for each item, the most clicked first."""
        log = self.log
        columns = {"item": log.items, "clicks": log.clicks.astype(int)}
        lives = {"life": log.life / self._unit_size, "there_at_start": log.there_at_start}
        return pd.DataFrame(columns | lives).iloc[np.argsort(-log.clicks, kind="stable")]

    @cached_property
    def why_no_race(self) -> str | None:
        too_small = describe.too_small(self.log)
        return too_small or (None if self._tells_position_apart() else describe.UNPLACED)

    @cached_property
    def _fit(self) -> model.Fit:
        """A race needs each item's rate, but not to know whether age or the clock has moved it."""
        return self.ageing.fit or fit_to(self.log.cells, self.ageing.edges, ("position",))

    def _tells_position_apart(self) -> bool:
        """From the item, which must be seen in several; and from its age."""
        if not self.log.cells["position"].any():
            return True
        clicks = self.log.cells.groupby(["item", "position"])["clicks"].sum()
        moved = clicks.sum() - clicks.groupby("item").max().sum()
        confounded = "position" in (self.ageing.obstacle, confounder(self._fit))
        return "position" not in self._fit.knots or (moved >= LEAST_CLICKS and not confounded)

    def site(self, horizon: int | None = None) -> Site:
        """The world of the race, and what the site's own choices earn in it."""
        if self.why_no_race:
            raise InputError(self.why_no_race)
        rounds = horizon or int(min(self.log.impressions.sum(), LONGEST_DEFAULT))
        if rounds not in self._sites:
            self._sites[rounds] = likely_site(self.log, self._fit, rounds)
        return self._sites[rounds]

    def race(
        self,
        more: Iterable[str] = (),
        *,
        horizon: int | None = None,
        runs: int = 20,
        seed: int = 0,
        resources: Resources | None = None,
    ) -> Results:
        """Race the usual candidates, tuned on separate runs, and `more` on the log's items."""
        world = self.site(horizon).world
        entered(more := list(dict.fromkeys(more)), world)  # refuse a bad one before the tuning
        usual, tuned = tuned_candidates(world, runs, seed, resources)
        policies = list(dict.fromkeys([*usual, *more]))
        [results] = run_worlds([world], policies, runs, seed, resources=resources)
        results.tuned = tuned | results.tuned
        return results

    def recommend(
        self,
        results: Results,
        show: Callable[[str], str] = str,
        seed: int = 0,
        resources: Resources | None = None,
    ) -> str:
        """What the race's best policy would gain, the most that any could, and which it is.

        `show` makes a label safe for where the words will appear.
        """
        advice = Advice(results, self.site(results.world.horizon).earned, seed, resources)
        placed = "position" in self._fit.knots
        top = f"what the site put in its top slot ({show(repr(self.log.top[:40]))})"
        baseline = top if placed else "what the site showed"
        return f"{advice.worth(baseline)}\n\n{advice.choice(show)}"
