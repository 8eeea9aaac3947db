"""A Poisson fit of clicks ≈ impressions × item × age × position × hour of the day."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, stats

from driftbandits.policy import Array
from driftbandits.stats import Estimate

RIDGE = 1e-6  # keeps an effect finite where there is no click, or nothing to tell it by
INSEPARABLE = 50  # a factor that multiplies the variance of the age effect by more is left out


class Effects(NamedTuple):
    by_age: list[Estimate]
    """Each band against the youngest."""
    by_position: Array
    """Against the average showing; empty if position is not among the factors."""
    variance: float
    """Of the oldest band's logarithm, from the counts alone."""


def _indicators(codes: Array, values: Array | None = None) -> sparse.csr_array:
    rows = np.arange(len(codes) + 1, dtype=np.int32)
    values = np.ones(len(codes)) if values is None else values
    return sparse.csr_array((values, codes.astype(np.int32), rows), (len(codes), codes.max() + 1))


def _maximise(design: sparse.csr_array, counts: pd.DataFrame) -> tuple[Array, Array, Array]:
    """Newton's method, with each item's level solved for at every step.

    Returns the log effects, the inverse of the curvature, and each item's share of the gradient.
    """
    clicks, item = counts["clicks"].to_numpy(float), counts["item"].to_numpy()
    totals, logs = np.bincount(item, clicks), np.zeros(design.shape[1])
    ridge = RIDGE * np.eye(len(logs))
    for _ in range(50):
        expected = counts["impressions"].to_numpy() * np.exp(design @ logs)
        expected *= (totals / np.maximum(np.bincount(item, expected), 1e-300))[item]
        mixes = (_indicators(item, expected).T @ design).toarray()
        curvature = (design.T @ (design * expected[:, None])).toarray()
        curvature -= mixes.T @ (mixes / np.maximum(totals, 1)[:, None])
        scores = (_indicators(item, clicks - expected).T @ design).toarray()
        inverse = np.linalg.inv(curvature + ridge * (1 + 1e-6 * totals.sum()))
        gradient = scores.sum(axis=0) - ridge @ logs
        step = inverse @ gradient
        logs += step / max(1, np.abs(step).max())
        if step @ gradient < 1e-6:
            break
    return logs, inverse, scores


def _merged(counts: pd.DataFrame, factors: Sequence[str]) -> pd.DataFrame:
    """Summed over the factors that are not fitted, which saves most of the work."""
    if len(factors) == 2:
        return counts
    weighted = counts.assign(age=counts["age"] * counts["impressions"])
    keys = ["item", "part", *factors]
    sums = weighted.groupby(keys, as_index=False)[["clicks", "impressions", "age"]].sum()
    return sums.assign(age=sums["age"] / sums["impressions"])


def fit(counts: pd.DataFrame, factors: Sequence[str] = ()) -> Effects:
    """`counts` has the columns of `Counts.by_age`, with `part` for the band of age.

    An interval takes the larger of two variances: from the items' disagreement, and from the counts.
    """
    counts = _merged(counts, factors)
    band, shown = counts["part"].to_numpy(), counts["impressions"].to_numpy()
    bands, items = band.max() + 1, counts["item"].nunique()
    blocks = {"band": _indicators(band)[:, 1:]}
    blocks |= {name: _indicators(counts[name].to_numpy())[:, 1:] for name in factors}
    if "position" in factors:  # or the positions would take the blame for a fall within a band
        mean_age = np.bincount(band, shown * counts["age"]) / np.bincount(band, shown)
        offset = np.log(counts["age"].to_numpy() / mean_age[band])
        blocks["slope"] = _indicators(band, offset)
    logs, inverse, scores = _maximise(sparse.hstack(list(blocks.values()), "csr"), counts)
    ends = np.cumsum([block.shape[1] for block in blocks.values()])
    found = dict(zip(blocks, np.split(logs, ends[:-1]), strict=True))
    centres, by_position = np.r_[0, found["band"]], np.ones(0)
    if "position" in factors:
        within = np.bincount(band, shown * np.exp(found["slope"][band] * offset))
        centres += np.log(within / np.bincount(band, shown))
        by_position = np.exp(np.r_[0, found["position"]])
        by_position /= np.average(by_position[counts["position"]], weights=shown)
    counted = np.r_[0, inverse.diagonal()[: bands - 1]]
    scattered = np.r_[0, np.sum((scores @ inverse[:, : bands - 1]) ** 2, axis=0)]
    variance = np.maximum(counted, scattered * items / max(items - 1, 1))
    margins = np.minimum(stats.t.ppf(0.975, max(items - 1, 1)) * np.sqrt(variance), 100)
    ratios = np.exp(centres - centres[0] + np.outer([0, -1, 1], margins)).T.tolist()
    return Effects([Estimate(*row, items) for row in ratios], by_position, counted[-1])  # type: ignore[call-arg]


def separable(counts: pd.DataFrame, factors: Sequence[str]) -> tuple[Effects, list[str]]:
    """The fit with each of these factors, in turn, that leaves the effect of age measurable."""
    kept: list[str] = []
    best = plain = fit(counts)
    for factor in factors:
        wider = fit(counts, [*kept, factor])
        if wider.variance <= INSEPARABLE * plain.variance:
            best, kept = wider, [*kept, factor]
    return best, kept
