"""How a log's click rates change with age, and a world that follows them."""

from dataclasses import dataclass, field

import numpy as np
from scipy.ndimage import gaussian_filter1d

from driftbandits import stats
from driftbandits.decaying.curves import LogWorld
from driftbandits.logs import effects
from driftbandits.logs.reading.counts import AGE_EDGES, KNOTS, POSITIONS, Counts
from driftbandits.logs.reading.read import Log
from driftbandits.policy import Array

RESAMPLES, LEAST_ITEMS = 400, 5
CLICKS_PER_WINDOW = 200  # behind each point of an item's smoothed curve


@dataclass(frozen=True)
class Ageing:
    """Click rates in bands of age. Each relative rate is against the youngest band."""

    edges: Array
    arrivals_only: bool
    clicks: Array
    impressions: Array
    pooled: list[stats.Estimate]
    within: list[stats.Estimate]
    """Within items, and allowing for the factors in `allowed`."""
    unadjusted: list[stats.Estimate] = field(default_factory=list)
    """Within items, and allowing for nothing else."""
    allowed: tuple[str, ...] = ()
    """Of "position" and "hour", those that were fitted."""
    inseparable: tuple[str, ...] = ()
    """Those that vary in the log, but too much in step with age to be fitted."""
    by_position: Array = field(default_factory=lambda: np.ones(POSITIONS + 1))


def within_items(clicks: Array, impressions: Array, weights: Array) -> Array:
    """Age effects g in clicks ≈ impressions × (item's level) × g, for each row of item weights."""
    effect = np.ones((len(weights), clicks.shape[1]))
    for _ in range(200):  # iterative proportional fitting, which maximises the Poisson likelihood
        level = clicks.sum(axis=1) / np.maximum(effect @ impressions.T, 1e-300)
        before, effect = (
            effect,
            weights @ clicks / np.maximum((weights * level) @ impressions, 1e-300),
        )
        if np.allclose(before, effect, rtol=1e-7):
            break
    return effect


def _relative(samples: Array, items: int) -> list[stats.Estimate]:
    """The first row against its first column, with an interval from the other rows."""
    ratios = samples / np.maximum(samples[:, :1], 1e-12)
    limits = np.percentile(ratios[1:], [2.5, 97.5], axis=0)
    limits = limits if items >= LEAST_ITEMS else limits * np.nan
    rows = np.vstack([ratios[0], limits]).T.tolist()
    return [stats.Estimate(mean, low, high, items) for mean, low, high in rows]


def ageing(log: Log) -> Ageing:
    """Items that were there at the start are left out, unless too few others remain."""
    arrived = ~log.there_at_start
    arrivals_only = bool(np.sum(log.clicks[arrived] > 0) >= LEAST_ITEMS)
    by_age = log.by_age[:, arrived] if arrivals_only else log.by_age
    totals, starts = by_age[0].sum(axis=0), [0]
    enough = max(10, totals.sum() / 25)
    for band in range(1, len(totals)):  # merge bands until each has enough clicks
        if totals[starts[-1] : band].sum() >= enough and totals[band:].sum() >= enough:
            starts.append(band)
    clicks, impressions = np.add.reduceat(by_age, starts, axis=2)
    items = len(clicks)
    resampled = np.random.default_rng(0).multinomial(items, np.full(items, 1 / items), RESAMPLES)
    weights = np.vstack([np.ones(items), resampled])
    counts = log.counts.by_age
    counts = counts[arrived[counts["item"]]] if arrivals_only else counts
    counts = counts.assign(part=np.searchsorted(starts, counts["part"], side="right") - 1)
    varying = [name for name in ("position", "hour") if counts[name].nunique() > 1]
    unadjusted = _relative(within_items(clicks, impressions, weights), items)
    within, by_position = unadjusted, np.ones(POSITIONS + 1)
    allowed: list[str] = []
    if len(starts) > 1 and np.sum(clicks.sum(axis=1) > 0) >= LEAST_ITEMS:
        fitted, allowed = effects.separable(counts, varying)
        within, by_position[: len(fitted.by_position)] = fitted.by_age, fitted.by_position
    else:
        within, varying = [each._replace(low=np.nan, high=np.nan) for each in within], []
    return Ageing(
        np.r_[AGE_EDGES[starts], 1] * log.life.max(),
        arrivals_only,
        clicks.sum(axis=0),
        impressions.sum(axis=0),
        _relative(weights @ clicks / np.maximum(weights @ impressions, 1e-300), items),
        within,
        unadjusted,
        tuple(allowed),
        tuple(name for name in varying if name not in allowed),
        by_position,
    )


def clicks_needed(log: Log) -> int:
    """With fewer, the curves are mostly noise, and a race on them would rank policies by it."""
    return max(500, 10 * len(log.items))


def smoothed_curves(log: Log, by_age: Ageing) -> Array:
    """Each item's click rate in an average position.

    It is the shared effect of age, times the item's own smoothed departure from that.
    """
    ages = np.outer(log.life, (np.arange(KNOTS) + 0.5) / KNOTS)
    middles = (by_age.edges[1:] + by_age.edges[:-1]) / 2
    shared = np.interp(ages, middles, [effect.mean for effect in by_age.within])
    if by_age.arrivals_only:
        shared[log.there_at_start] = 1
    counts = log.counts.by_life
    counts = counts.assign(
        impressions=counts["impressions"] * by_age.by_position[counts["position"]]
    )
    clicks, exposure = Counts.totals(counts, len(log.items), KNOTS)
    expected = exposure * shared
    one_click = (
        expected.sum() / clicks.sum()
    )  # each item is pulled towards the whole log by this much
    curves = []
    for item in range(len(clicks)):
        width = np.clip(KNOTS * CLICKS_PER_WINDOW / max(clicks[item].sum(), 1) / 2.5, 1.5, KNOTS)
        seen, due = gaussian_filter1d([clicks[item], expected[item]], width) * min(
            2.5 * width, KNOTS
        )
        level = (clicks[item].sum() + 1) / (expected[item].sum() + one_click)
        curves.append(shared[item] * (seen + 1) / (due + 1 / level))
    return np.clip(curves, 0, 1)


def log_world(log: Log, by_age: Ageing, horizon: int) -> LogWorld:
    """The log's items with their real arrivals and exits, and visitors spread evenly in time."""
    span = log.end.max()
    return LogWorld.of(
        smoothed_curves(log, by_age),
        horizon=horizon,
        arms=len(log.items),
        arrivals=(log.first / span).round(9).tolist(),
        exits=(log.end / span).round(9).tolist(),
    )
