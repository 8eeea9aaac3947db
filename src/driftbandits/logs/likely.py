"""Likely versions of the site behind a log, as a world to race in."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from driftbandits.decaying.curves import LogWorld
from driftbandits.logs import model
from driftbandits.logs.items import own_shapes
from driftbandits.logs.reading.counts import Log
from driftbandits.policy import Array

VERSIONS = 10
LEAST_KNOTS, MOST_RATES = 48, 100_000  # of one item's curve; in one version
NEAR_TOP = 0.2  # an average position within about a fifth of the best counts as the top


class Site(NamedTuple):
    world: LogWorld
    earned: Array
    """In each version, the clicks that the site's own top choices would earn in the world."""


def _draw(fitted: model.Fit, cells: pd.DataFrame, ages: Array, rng: Generator) -> Array:
    """The items' rates at their rows of `ages`, up to a common factor, drawn from the posterior.

    The best guess alone would make the items too alike, and so understate what a choice is worth.
    """
    part, each = fitted.part("age"), np.eye(len(fitted.logs))
    falls = np.vstack([np.diff(each[fitted.part(name)], axis=0) for name in ("age", "position")])
    # An effect that is all but unknown rests on next to no clicks, and a draw of it would be wild.
    falls = falls[np.einsum("ij,ij->i", falls @ fitted.covariance, falls) < 1]
    joint = fitted.covariance @ falls.T
    root = np.linalg.cholesky(falls @ joint)
    logs = fitted.logs + joint @ np.linalg.solve(root.T, rng.standard_normal(len(falls)))
    own, covariance = model.own_effects(fitted, cells, logs)
    own += np.einsum("ijk,ik->ij", np.linalg.cholesky(covariance), rng.standard_normal(own.shape))
    own[:, 0] -= covariance[:, 0, 0] / 2  # so that the level keeps its mean
    shared = np.interp(ages, fitted.knots["age"], logs[part] - logs[part[0]])
    return np.exp(
        shared
        + np.einsum("ikj,ij->ik", own_shapes(ages, fitted.knots["age"], fitted.typical_age), own)
    )


def _top_shares(cells: pd.DataFrame) -> Array:
    """Each cell's share of all the traffic, if what was on top in a period had had all of its."""
    periods, shown = cells["period"], cells["impressions"]
    top = shown * (
        cells["position"] <= cells["position"].groupby(periods).transform("min") + NEAR_TOP
    )
    traffic = shown.groupby(periods).transform("sum") / shown.sum()
    return (top / top.groupby(periods).transform("sum") * traffic).to_numpy()


def likely_site(log: Log, fitted: model.Fit, horizon: int) -> Site:
    """One slot gets all of the log's traffic, when it came, and the items keep their real lives."""
    cells, count = log.cells, len(log.items)
    traffic = cells.groupby("time")["impressions"].sum()
    times = np.r_[0, traffic.index[1:], log.end.max()]
    passed = np.r_[0, traffic.cumsum()] / traffic.sum()
    arrivals, exits = np.interp(log.first, times, passed), np.interp(log.end, times, passed)
    first_bend = fitted.knots["age"][:2].max()
    knots = max(LEAST_KNOTS, int(min(2 * log.life.max() / first_bend, MOST_RATES / count)))
    ages = np.interp(np.linspace(arrivals, exits, knots).T, passed, times) - log.first[:, None]
    item = cells["item"].to_numpy()
    lived = np.interp(log.first[item] + cells["age"], times, passed) - arrivals[item]
    place = item * knots + (knots - 1) * np.clip(lived / (exits - arrivals + 1e-12)[item], 0, 1)
    seen = cells["impressions"].to_numpy()
    if "position" in fitted.knots:  # the one slot is as good as the page's average
        notice = np.exp(
            np.interp(
                cells["position"], fitted.knots["position"], fitted.logs[fitted.part("position")]
            )
        )
        seen = seen * notice / np.average(notice, weights=seen)
    rng, top, versions, earned = np.random.default_rng(0), _top_shares(cells), [], []
    for _ in range(VERSIONS):
        curves = _draw(fitted, cells, ages.clip(0), rng).ravel()
        in_cells = np.interp(place, np.arange(len(curves)), curves)
        # At this scale, the site's own showings earn the log's clicks.
        scale = log.clicks.sum() / np.sum(in_cells * seen)
        versions.append(np.minimum(scale * curves, 1).reshape(count, knots))
        earned.append(horizon * np.sum(top * np.minimum(scale * in_cells, 1)))
    world = LogWorld.of(
        np.vstack(versions),
        horizon=horizon,
        arms=count,
        arrivals=arrivals.round(9).tolist(),
        exits=exits.round(9).tolist(),
    )
    return Site(world, np.array(earned))
