"""Which policy suits the world of a click log."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from scipy import stats

from driftbandits.decaying.curves import LogWorld
from driftbandits.engine.jobs import Table
from driftbandits.engine.results import Results, Tuned
from driftbandits.engine.tuning import climb, tuning_seed
from driftbandits.engine.workers import Resources
from driftbandits.logs.ageing import ageing, log_world
from driftbandits.logs.reading.read import Log
from driftbandits.races.families import LIMITS, families, tuning_runs
from driftbandits.races.race import run_worlds
from driftbandits.races.typed_grids import edges
from driftbandits.stats import Estimate

LONGEST_DEFAULT = 10**6
RESAMPLES = 8
SEMI_SYNTHETIC = (
    "The result is semi-synthetic: it simulates evenly spread visitors on smoothed curves."
)
CAVEAT = f"{SEMI_SYNTHETIC} Its intervals cover the simulated clicks, not the error in the curves."


def default_horizon(log: Log) -> int:
    return int(min(log.impressions.sum(), LONGEST_DEFAULT))


def tuned_candidates(
    world: LogWorld, runs: int, seed: int, resources: Resources | None = None
) -> tuple[list[str], dict[str, Tuned]]:
    """UCB, Decaying-UCB and Discounted UCB, each tuned on separate runs, Pooled and Forecast.

    The second part says what was chosen.
    """
    practice = tuning_runs(world, runs), tuning_seed(seed)
    known: dict[str, Table] = {}

    def race(policies: list[str]) -> Results:
        if new := [policy for policy in policies if policy not in known]:
            known.update(run_worlds([world], new, *practice, resources=resources)[0])
        return Results(known, world)

    rivals, tuned = families(world), {}
    for name in "UCB", "Decaying-UCB", "Discounted UCB":
        best = climb(rivals[name], race)
        at_edge = [e for e in edges(best, rivals[name].ladders) if e not in LIMITS]
        tuned[best] = Tuned(best.partition(":")[2], practice[0], at_edge)
    return [*tuned, "pooled", "forecast"], tuned


def _ranked(results: Results) -> list[str]:
    return sorted(results, key=lambda label: results[label]["regret"].mean())


def widened(gap: Estimate, gaps: np.ndarray) -> Estimate:
    """Add the error in the curves to a gap's interval.

    `gaps` has a row of runs for each resampled log. The rows' means vary with the curves, and also by the
    luck of their runs, which is taken out.
    """
    luck = gaps.var(axis=1, ddof=1).mean()
    curves = max(gaps.mean(axis=1).var(ddof=1) - luck / gaps.shape[1], 0)
    margin = np.hypot(gap.high - gap.mean, stats.t.ppf(0.975, len(gaps) - 1) * np.sqrt(curves))
    return Estimate(gap.mean, gap.mean - float(margin), gap.mean + float(margin), gap.n)


def recommendation(
    results: Results, show: Callable[[str], str] = str, again: Sequence[Results] = ()
) -> str:
    """`show` turns a policy's label into text that is safe where the sentence will appear.

    `again` holds the same race on resampled logs.
    """
    best, *rest = _ranked(results)
    if not rest:
        return "Name a second policy to get a recommendation."
    gaps = {label: results.difference(label, best) for label in rest}
    if gaps[rest[0]].n < 2:
        return f"{show(best)} did best, but one run cannot rank policies."
    for label in rest if again else ():
        resampled = [race[label]["regret"] - race[best]["regret"] for race in again]
        gaps[label] = widened(gaps[label], np.array(resampled))

    def margin(label: str) -> str:
        return f"{gaps[label]} clicks in {results.world.horizon:,} rounds ({gaps[label].n} paired runs)"

    level = [label for label in rest if gaps[label].side() <= 0]
    if not level:
        return f"Recommended: {show(best)}. It leads the runner-up, {show(rest[0])}, by {margin(rest[0])}."
    *most, last = map(show, [best, *level])
    return (
        f"It is a tie between {', '.join(most)} and {last}. The first leads the second by "
        f"{margin(level[0])}."
    )


def advice(
    log: Log,
    results: Results,
    seed: int,
    show: Callable[[str], str] = str,
    resources: Resources | None = None,
) -> str:
    """The recommendation, after racing the same policies again on resampled logs."""
    runs = results.mean(next(iter(results))).n
    if len(results) < 2 or runs < 2:
        return f"{recommendation(results, show)} {CAVEAT}"
    rng = np.random.default_rng(seed)
    logs = (replace(log, counts=log.counts.resampled(rng)) for _ in range(RESAMPLES))
    worlds = [log_world(each, ageing(each), results.world.horizon) for each in logs]
    again = run_worlds(worlds, list(results), max(2, runs // 5), seed, True, resources)
    return (
        f"{recommendation(results, show, again)} That 95% interval allows for the error in the curves, from "
        f"{RESAMPLES} resamples of the log. {SEMI_SYNTHETIC}"
    )
