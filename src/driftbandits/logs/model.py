"""Clicks ≈ impressions × age × calendar × hour × position × the item's own level and pace.

The four shared factors are curves whose logarithm is straight between knots. Each item's own part
is a random effect, so items born at different times tell age from the calendar, and an item that
was stopped for its clicks does not bias the rest. docs/click-logs.md has the method.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import block_diag

from driftbandits.logs.items import OWN, Items, own_shapes
from driftbandits.policy import Array

Knots = Mapping[str, Array]
"""For each shared factor, a column of the cells and where its curve may bend. Age is first."""

UNDERSMOOTHING = 10  # what is smoothed out of the calendar could pass for age, so smooth less
RIDGE = 1e-3  # keeps an effect finite where the log has nothing to tell it by
JUMP = 2.0  # a large step of the log rate between knots of age; it bounds a fall to no clicks
STEPS = 24


def hats(x: Array, knots: Array) -> sparse.csr_array:
    """The matrix that takes heights at the knots to the broken line's heights at `x`."""
    place = np.interp(x, knots, np.arange(len(knots)))
    left = place.astype(np.int32)
    columns = np.c_[left, np.minimum(left + 1, len(knots) - 1)].ravel()
    weights = np.c_[1 + left - place, place - left].ravel()
    rows = np.arange(0, len(weights) + 1, 2, dtype=np.int32)
    return sparse.csr_array((weights, columns, rows), (len(x), len(knots)))


class Fit(NamedTuple):
    knots: Knots
    logs: Array
    """The logarithm of each factor at each of its knots, end to end."""
    covariance: Array
    curvature: Array
    """Of the log likelihood, with the items' own effects solved for and nothing smoothed."""
    spreads: Array
    """The variance among items of each own effect."""
    dispersion: float
    """How much more than Poisson counts the clicks scatter."""
    typical_age: float
    items: int

    def part(self, factor: str) -> Array:
        """Where a factor's knots are in `logs`."""
        owners = np.repeat(list(self.knots), [len(each) for each in self.knots.values()])
        return np.flatnonzero(owners == factor)

    def expected(self, cells: pd.DataFrame, logs: Array) -> Array:
        """The clicks of an average item in each cell."""
        heights = (np.interp(cells[k], at, logs[self.part(k)]) for k, at in self.knots.items())
        return cells["impressions"].to_numpy() * np.exp(sum(heights))


def _wobble(times: Array) -> Array:
    """The quadratic form that measures how far a curve strays from a line, as a random walk."""
    gaps, rises = np.diff(times) / np.ptp(times), np.diff(np.eye(len(times)), axis=0)
    return rises.T @ (np.diag(1 / gaps) - 1) @ rises


class _Search:
    """Newton's method on all the effects at once. The items' are solved for at every step."""

    def __init__(self, cells: pd.DataFrame, knots: Knots) -> None:
        self.knots, age = knots, cells["age"].to_numpy()
        self.clicks, self.shown = cells["clicks"].to_numpy(), cells["impressions"].to_numpy()
        self.typical_age = float(np.average(age, weights=self.clicks))
        shapes = own_shapes(age, knots["age"], self.typical_age)
        self.items = Items(pd.factorize(cells["item"])[0], shapes, np.array([0.3, 0.1, 0.02, 0.01]))
        self.design = sparse.hstack([hats(cells[k].to_numpy(), knots[k]) for k in knots], "csr")
        self.by_knot, self.logs = self.design.T.tocsr(), np.zeros(self.design.shape[1])
        self.logs[: len(knots["age"])] = np.log(self.clicks.sum() / self.shown.sum())
        self.wobble = block_diag(
            *(_wobble(at) if k == "time" else 0 * np.diag(at) for k, at in knots.items())
        )
        self.roughness = self.dispersion = 1.0
        jumps = np.diff(np.eye(len(self.logs))[: len(knots["age"])], axis=0)
        self.calm = jumps.T @ jumps / JUMP**2

    def counts(self) -> tuple[Array, Array]:
        """Clicks and expected clicks, scaled down to scatter as Poisson counts do."""
        heights = self.design @ self.logs + self.items.heights(self.items.own)
        return self.clicks / self.dispersion, self.shown * np.exp(heights) / self.dispersion

    def step(self) -> float:
        """Returns how far the log rate of a typical click moved."""
        items, (clicks, expected) = self.items, self.counts()
        own_step, self.own_covariance = items.newton(clicks, expected)
        weighted, ridge = self.design * expected[:, None], RIDGE * np.eye(len(self.logs))
        joint = (items.by_effect @ weighted).toarray()
        # How each item's effects would give way to a change in the shared ones.
        self.follows = (self.own_covariance @ joint.reshape(items.count, OWN, -1)).reshape(
            joint.shape
        )
        self.curvature = (self.by_knot @ weighted).toarray() - joint.T @ self.follows + ridge
        smoothing = self.wobble / self.roughness + self.calm
        self.covariance = np.linalg.inv(self.curvature + smoothing)
        gradient = self.by_knot @ (clicks - expected) - (ridge + smoothing) @ self.logs
        step = self.covariance @ (gradient - joint.T @ own_step.ravel())
        own_step -= (self.follows @ step).reshape(-1, OWN)
        change = self.design @ step + items.heights(own_step)
        share = 2 / max(2, np.abs(change).max())  # no rate moves by more than a factor of e²
        self.logs += share * step
        items.own += share * own_step
        return float(np.sqrt(np.average(change**2, weights=expected)))

    def respread(self) -> None:
        """Schall's step for every variance: the items', the calendar's and the counts'."""
        shared = np.einsum("ij,ij->i", self.follows @ self.covariance, self.follows)
        used = self.items.respread(self.own_covariance.diagonal(0, 1, 2) + shared.reshape(-1, OWN))
        smoothed = np.sum(self.covariance * self.wobble) / self.roughness
        bends = len(self.knots.get("time", ())) - 2 - smoothed
        self.roughness = max(self.logs @ self.wobble @ self.logs / max(bends, 1e-3), 1e-4)
        spare = (
            len(self.clicks) - used - len(self.logs) + smoothed + RIDGE * self.covariance.trace()
        )
        clicks, expected = self.counts()
        scatter = np.sum((clicks - expected) ** 2) / expected.sum() * len(clicks) / max(spare, 1)
        self.dispersion = max(1.0, self.dispersion * scatter)

    def inflation(self) -> float:
        """How much more the items disagree on the age curve than the model expects: a sandwich."""
        (clicks, expected), ages = self.counts(), len(self.knots["age"])
        scores = self.items.by_effect[::OWN] @ (self.design * (clicks - expected)[:, None])
        falls = self.covariance[:, 1:ages] - self.covariance[:, :1]
        seen = (
            np.sum((scores @ falls) ** 2, axis=0) * self.items.count / max(self.items.count - 1, 1)
        )
        return float(np.max(seen / (falls[1:ages].diagonal() - falls[0]), initial=1))


def fit(cells: pd.DataFrame, knots: Knots) -> Fit:
    """First find the variances. Then hold them, and let the levels' distribution take any shape."""
    search = _Search(cells, knots)
    for steps in range(STEPS):
        if (moved := search.step()) < 1e-3 and steps > 6:
            break
        if moved < 0.1:  # or it is too far from the answer to judge them
            search.respread()
    search.roughness *= UNDERSMOOTHING
    for _ in range(STEPS // 3):
        search.items.retilt(*search.counts())
        if search.step() < 5e-4:
            break
    covariance, items = search.covariance * search.inflation(), search.items
    scatter = items.spreads, search.dispersion
    return Fit(
        knots,
        search.logs,
        covariance,
        search.curvature,
        *scatter,
        search.typical_age,
        int(items.count),
    )


def own_effects(fitted: Fit, cells: pd.DataFrame, logs: Array) -> tuple[Array, Array]:
    """Each item's likeliest effects and their covariance, given these shared ones."""
    stage = np.floor(24 * cells["age"] / (cells["age"] + fitted.typical_age))
    due = fitted.expected(cells, logs)
    terms = pd.DataFrame({"clicks": cells["clicks"], "due": due, "age": cells["age"] * due})
    sums = terms.groupby([cells["item"], stage]).sum()
    clicks, due, ages = sums.to_numpy().T / fitted.dispersion
    shapes = own_shapes(ages / due, fitted.knots["age"], fitted.typical_age)
    items = Items(sums.index.codes[0].astype(int), shapes, fitted.spreads)
    for _ in range(STEPS):
        expected = due * np.exp(items.heights(items.own))
        step, covariance = items.newton(clicks, expected)
        items.own += step / np.maximum(1, np.abs(step).sum(axis=1, keepdims=True))
        if np.abs(step).max() < 1e-3:
            break
    return items.own, covariance
