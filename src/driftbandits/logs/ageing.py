"""What the model says of age: rates in bands, a half-life, or what age cannot be told from."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import stats

from driftbandits.logs import model
from driftbandits.logs.reading.counts import PERIODS, Log
from driftbandits.policy import Array
from driftbandits.stats import Estimate

AGE_EDGES = np.r_[0, 2.0 ** np.arange(-16, 0)]  # as shares of the longest life
LEAST_ITEMS, LEAST_CLICKS = 5, 100
MOST_ITEMS, MOST_CELLS = 3000, 200_000  # beyond these, evenly spaced items stand for the rest
CLICKS_A_KNOT = 20  # of the calendar
HOPELESS = (
    0.6  # a standard error of the log of the fall, at which its interval spans a factor of 10
)
DRAWS = 4000
UNKNOWN = Estimate(np.nan, np.nan, np.nan, 0)


@dataclass(frozen=True)
class Ageing:
    """Click rates in bands of age. Each relative rate is against the youngest band."""

    edges: Array
    clicks: Array
    impressions: Array
    overall: list[Estimate]
    """With the items lumped together, and nothing allowed for."""
    within: list[Estimate]
    """By the model. All are `UNKNOWN` if there is an `obstacle`."""
    obstacle: str | None = None
    """A factor that age cannot be told from; or too few "clicks", "items" or "ages"."""
    fit: model.Fit | None = None
    peak: int = 0
    """The band from which the half-life counts: the first, unless rates clearly rise after it."""
    half_life: Estimate = UNKNOWN
    """Infinite where the rate does not halve by the age `followed`."""
    followed: float = 0.0


def _bands(cells: pd.DataFrame, longest: float) -> Array:
    """Edges that double, with neighbours merged until each band has enough clicks, or should have."""
    edges, starts = np.r_[AGE_EDGES, 1] * longest, [0]
    clicks, shown = (
        np.histogram(cells["age"], edges, weights=cells[k])[0] for k in ("clicks", "impressions")
    )
    worth, enough = (
        np.maximum(clicks, shown * clicks.sum() / shown.sum() / 4),
        max(10, clicks.sum() / 25),
    )
    for band in range(1, len(worth)):
        if worth[starts[-1] : band].sum() >= enough and worth[band:].sum() >= enough:
            starts.append(band)
    return edges[[*starts, -1]]


def _quantiles(cells: pd.DataFrame, column: str, shares: Array, by: str = "clicks") -> Array:
    return np.quantile(cells[column], shares, weights=cells[by], method="inverted_cdf")


def _age_knots(cells: pd.DataFrame, edges: Array) -> Array:
    """At each band's start, and within the bands at more places the more clicks there are."""
    ages, knots = np.unique(cells["age"]), []
    if len(ages) <= 12 and cells["clicks"].sum() > LEAST_CLICKS * len(ages):
        return ages
    for start, stop in pairwise(edges):
        band = cells[cells["age"].between(start, stop, "left")]
        pieces = int(np.clip(np.sqrt(band["clicks"].sum() / 1000), 1 + (stop == edges[-1]), 8))
        # Beyond the last band's 97%, too little is seen to follow a curve.
        shares = np.r_[np.arange(1, pieces) / pieces, [0.97] * int(stop == edges[-1])]
        if len(band):
            knots += [
                ages[np.searchsorted(ages, start)],
                *_quantiles(band, "age", shares, "impressions"),
            ]
    return np.unique(knots)


def _knots(cells: pd.DataFrame, edges: Array) -> dict[str, Array]:
    moments = int(np.clip(cells["clicks"].sum() // CLICKS_A_KNOT, 2, PERIODS // 2))
    times = _quantiles(cells, "time", np.linspace(0, 1, moments))
    periods = cells.groupby("period")["time"].transform("mean").groupby(cells["time"]).first()
    slots = 4 * cells["position"].unique()
    knots = {
        "age": _age_knots(cells, edges),
        "position": np.unique(np.r_[np.floor(slots), np.ceil(slots)]) / 4,
        "hour": np.unique(cells["hour"]).astype(float),
        "time": np.unique(periods[times]),
    }
    return {name: at for name, at in knots.items() if len(at) > 1 or name == "age"}


def fit_to(cells: pd.DataFrame, edges: Array, factors: tuple[str, ...] = ()) -> model.Fit:
    """The model with age and the named factors, or with all that vary."""
    item, names = pd.factorize(cells["item"], sort=True)
    every = int(np.ceil(max(len(cells) / MOST_CELLS, len(names) / MOST_ITEMS)))
    some = cells[item % max(1, min(every, len(names) // 50)) == 0]
    some = some if some["clicks"].sum() >= LEAST_CLICKS * every else cells
    knots = _knots(some, edges)
    return model.fit(some, {k: knots[k] for k in knots if k in ("age", *(factors or knots))})


def confounder(fitted: model.Fit) -> str | None:
    """The first factor that leaves the fall with age unmeasurable, as each is added in turn."""
    ages, kept, variances = len(fitted.knots["age"]), np.zeros(0, int), []
    for factor in fitted.knots:
        kept = np.r_[kept, fitted.part(factor)]
        fall = np.zeros(len(kept))
        fall[max(ages - 2, ages // 2)] += 1  # the last knot rests on few clicks
        fall[0] -= 1
        variances.append(fall @ np.linalg.solve(fitted.curvature[np.ix_(kept, kept)], fall))
        if variances[-1] > HOPELESS**2 + 2 * variances[0]:
            return factor
    return None


def _curves(fitted: model.Fit) -> Array:
    """Log rates at the knots of age: the best curve, then likely ones, under each of two readings.

    No log can tell a steady trend of the site from items that age and are replaced by better or
    worse ones. The first reading gives the trend to the site, and the second to the items.
    """
    ages, rng = fitted.knots["age"], np.random.default_rng(0)
    chosen = np.eye(len(fitted.logs))[fitted.part("age")]
    other = chosen.copy()
    if "time" in fitted.knots:
        times = fitted.knots["time"] - fitted.knots["time"].mean()
        other[:, fitted.part("time")] = np.outer(ages, times / (times @ times))
    noise = rng.standard_normal((DRAWS, len(ages))) * stats.t.ppf(0.975, fitted.items - 1) / 1.96
    noise[0] = 0
    readings = []
    for reading in chosen - chosen[0], other - other[0]:
        sizes, axes = np.linalg.eigh(reading @ fitted.covariance @ reading.T)
        readings.append(reading @ fitted.logs + noise @ (axes * np.sqrt(sizes.clip(0))).T)
    return np.array(readings)


def _estimate(values: Array, items: int) -> Estimate:
    """From a row of values for each reading: the first of all, in an interval that covers each."""
    low, high = np.quantile(values, [0.025, 0.975], axis=1, method="nearest")
    return Estimate(float(values[0, 0]), float(low.min()), float(high.max()), items)


def _half_life(curves: Array, knots: Array, start: float, stop: float) -> Array:
    """How long after the age `start` each curve first falls to half of what it was there."""
    ages = np.unique(np.r_[start, knots[(start < knots) & (knots < stop)], stop])
    room = curves @ model.hats(ages, knots).toarray().T
    room += np.log(2) - room[..., :1]
    after = np.argmax(room < 0, axis=-1)[..., None]
    above, below = (np.take_along_axis(room, at, -1)[..., 0] for at in (after - 1, after))
    left, right = ages[after[..., 0] - 1], ages[after[..., 0]]
    crossing = left + (right - left) * above / np.maximum(above - below, 1e-12)
    return np.where(below < 0, crossing - start, np.inf)


def _overall(cells: pd.DataFrame, band: Array, bands: int) -> list[Estimate]:
    """With an interval from resamples of the items."""
    item, names = pd.factorize(cells["item"])
    count, rng = len(names), np.random.default_rng(0)
    weights = np.vstack([np.ones(count), rng.multinomial(count, np.full(count, 1 / count), 400)])
    clicks, shown = (
        weights @ np.bincount(item * bands + band, cells[name], count * bands).reshape(count, -1)
        for name in ("clicks", "impressions")
    )
    rates = clicks / np.maximum(shown, 1)
    found = [_estimate(each[None], count) for each in rates.T / np.maximum(rates[:, 0], 1e-12)]
    return found if count >= LEAST_ITEMS else [e._replace(low=np.nan, high=np.nan) for e in found]


def _measured(plain: Ageing, fitted: model.Fit, cells: pd.DataFrame, band: Array) -> Ageing:
    knots, curves = fitted.knots["age"], _curves(fitted)
    means, shares = [], (np.arange(24) + 0.5) / 24
    for _, part in cells.groupby(band):
        ages = _quantiles(part, "age", shares, "impressions")
        means.append(np.exp(curves @ model.hats(ages, knots).toarray().T).mean(axis=-1))
    within = [_estimate(mean / means[0], fitted.items) for mean in means]
    peak = int(np.argmax([each.mean for each in within]))
    peak *= within[peak].low > 1.1
    top = knots[np.argmax(curves[0, 0, :-1])] if peak else knots[0]
    followed = float(_quantiles(cells, "age", np.array(0.99), "impressions"))
    half_life = _estimate(_half_life(curves, knots, top, max(followed, top)), fitted.items)
    return replace(plain, within=within, peak=peak, half_life=half_life, followed=followed)


def ageing(log: Log) -> Ageing:
    """Items that were there at the start are left out, unless too few others remain."""
    arrived = ~log.there_at_start
    enough_arrive = np.sum(log.clicks[arrived] > 0) >= LEAST_ITEMS
    cells = log.cells[arrived[log.cells["item"]]] if enough_arrive else log.cells
    edges = _bands(cells, log.life[cells["item"]].max())
    band, bands = np.searchsorted(edges[1:-1], cells["age"], side="right"), len(edges) - 1
    clicks, shown = (np.bincount(band, cells[name], bands) for name in ("clicks", "impressions"))
    plain = Ageing(edges, clicks, shown, _overall(cells, band, bands), [UNKNOWN] * bands)
    if clicks.sum() < LEAST_CLICKS:
        return replace(plain, obstacle="clicks")
    if np.sum(log.clicks > 0) < LEAST_ITEMS:
        return replace(plain, obstacle="items")
    if bands < 2:
        return replace(plain, obstacle="ages")
    fitted = fit_to(cells, edges)
    obstacle = confounder(fitted) if enough_arrive else "arrivals"
    if obstacle:
        return replace(plain, obstacle=obstacle)
    return _measured(replace(plain, fit=fitted), fitted, cells, band)
