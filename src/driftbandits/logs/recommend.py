"""Which policy suits the site behind a click log, and what it would gain."""

from collections.abc import Callable

import numpy as np
from scipy import stats

from driftbandits.decaying.curves import LogWorld
from driftbandits.engine.jobs import Table
from driftbandits.engine.results import Results, Tuned
from driftbandits.engine.tuning import climb, tuning_seed
from driftbandits.engine.workers import Resources
from driftbandits.logs.likely import VERSIONS
from driftbandits.policy import Array
from driftbandits.races.families import LIMITS, families, tuning_runs
from driftbandits.races.race import run_worlds
from driftbandits.races.typed_grids import edges
from driftbandits.stats import Estimate, mean
from driftbandits.words import listed

REPEATS = 3  # runs of each version, to tell its curves from luck
TUNED = "UCB", "Decaying-UCB", "Discounted UCB", "Gamma-Poisson"
SEMI_SYNTHETIC = (
    f"The race is semi-synthetic: its runs take turns among {VERSIONS} likely versions of the site."
)


def tuned_candidates(
    world: LogWorld, runs: int, seed: int, resources: Resources | None = None
) -> tuple[list[str], dict[str, Tuned]]:
    """The `TUNED` families' best on separate runs, Pooled and Forecast; and what was chosen."""
    practice = tuning_runs(world, runs), tuning_seed(seed)
    known: dict[str, Table] = {}

    def race(policies: list[str]) -> Results:
        if new := [policy for policy in policies if policy not in known]:
            known.update(run_worlds([world], new, *practice, resources=resources)[0])
        return Results(known, world)

    rivals, tuned = families(world), {}
    for name in TUNED:
        best = climb(rivals[name], race)
        at_edge = [e for e in edges(best, rivals[name].ladders) if e not in LIMITS]
        tuned[best] = Tuned(best.partition(":")[2], practice[0], at_edge)
    return [*tuned, "pooled", "forecast"], tuned


def widened(values: Array, again: Array) -> Estimate:
    """The mean of some runs, with an interval that allows for not knowing the true site.

    `again` has several runs of each version. The versions' means vary with their curves, and also by
    the luck of their runs, which is taken out.
    """
    estimate, table = mean(values), again.reshape(REPEATS, -1)
    curves = max(table.mean(axis=0).var(ddof=1) - table.var(axis=0, ddof=1).mean() / REPEATS, 0)
    doubt = stats.t.ppf(0.975, table.shape[1] - 1) * np.sqrt(curves)
    margin = float(np.hypot((estimate.high - estimate.low) / 2, doubt))
    return Estimate(estimate.mean, estimate.mean - margin, estimate.mean + margin, estimate.n)


class Advice:
    """A race's leader, against its rivals and against what the site did."""

    def __init__(
        self, results: Results, earned: Array, seed: int = 0, resources: Resources | None = None
    ) -> None:
        self.results, self.earned = results, earned
        self.best, *self.rest = sorted(results, key=lambda k: results[k]["regret"].mean())
        self.runs = len(results[self.best]["regret"])
        self.again = results
        if self.runs > 1:
            [self.again] = run_worlds(
                [results.world], list(results), REPEATS * VERSIONS, seed, False, resources
            )

    def _measure(self, of: Callable[[Results], Array]) -> Estimate:
        return (
            widened(of(self.results), of(self.again)) if self.runs > 1 else mean(of(self.results))
        )

    def lead(self, label: str) -> Estimate:
        """In clicks, over another policy."""
        return self._measure(lambda race: race[label]["regret"] - race[self.best]["regret"])

    def gain(self, *columns: str) -> Estimate:
        """The leader's sum of these columns, as a share above what the site's choices earn."""

        def share(race: Results) -> Array:
            clicks = np.sum([race[self.best][name] for name in columns], axis=0)
            return clicks / np.resize(self.earned, len(clicks)) - 1

        return self._measure(share)

    def worth(self, baseline: str) -> str:
        gain, most = self.gain("reward"), self.gain("reward", "regret")
        change = (
            f"would bring no clear gain over {baseline}: {gain:.1%} in clicks",
            f"would earn {gain:.1%} more clicks than {baseline}",
            f"would earn {-gain:.1%} fewer clicks than {baseline}, so keep what you have",
        )[gain.side()]
        limit = (
            f"No policy could gain more than {most:.1%}, even if it knew every rate."
            if most.mean > 0
            else f"Even a policy that knew every rate would bring no clear gain: {most:.1%}."
        )
        return f"The best policy raced {change}. {limit}"

    def choice(self, show: Callable[[str], str] = str) -> str:
        """`show` turns a policy's label into text that is safe where the sentence will appear."""
        best = show(self.best)
        if not self.rest:
            return f"Only {best} was raced; name a second policy to get a recommendation."
        if self.runs < 2:
            return f"{best} did best, but one run cannot rank policies."
        leads = {label: self.lead(label) for label in self.rest}
        level = [label for label in self.rest if leads[label].side() <= 0]
        beaten = [label for label in self.rest if label not in level]
        ties = listed(map(show, level), word="or")
        choice = (
            f"Recommended: {best}{f', though the log cannot tell it from {ties}' * bool(level)}."
        )
        rival, rounds = (beaten or level)[0], self.results.world.horizon
        lead = f"{leads[rival]} clicks in {rounds:,} rounds ({self.runs} paired runs)"
        return f"{choice} Its lead over {show(rival)} is {lead}."
