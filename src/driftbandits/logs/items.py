"""Each item's own part in the model: its level, and how it ages unlike the rest."""

import numpy as np
from scipy import sparse
from scipy.special import softmax

from driftbandits.policy import Array

OWN = 4  # a level, and three waves of age


def own_shapes(age: Array, knots: Array, typical_age: float) -> Array:
    """What an item's own effects multiply: 1, and the slowest waves of a random walk from birth.

    They bend at the shared curve's knots, or all items would use them to mend that curve's faults.
    """
    progress = knots / (knots + typical_age)
    waves = [np.sin(np.pi * (wave - 0.5) * progress) for wave in range(1, OWN)]
    return np.stack([np.interp(age, knots, each) for each in (progress**0, *waves)], axis=-1)


def likely_levels(clicks: Array, due: Array, spread: float) -> Array:
    """Posterior means, under a mixture of narrow Gamma laws whose weights are fitted by EM."""
    shape = 9 / spread
    rates = shape * np.exp(np.sqrt(spread) * np.linspace(-4, 4, 21))
    after = rates + due[:, None]
    chances = softmax(shape * np.log(rates) - (shape + clicks[:, None]) * np.log(after), axis=1)
    weights = np.ones(len(rates))
    for _ in range(100):
        weights *= chances.T @ (1 / (chances @ weights))
    return (shape + clicks) * (chances / after @ weights) / (chances @ weights)


class Items:
    """Random effects on the log rate of each cell. Levels are Gamma, and the waves normal."""

    def __init__(self, item: Array, shapes: Array, spreads: Array) -> None:
        self.item, self.shapes, self.spreads, self.count = item, shapes, spreads, item.max() + 1
        self.own, self.tilt = np.zeros((self.count, OWN)), np.zeros(self.count)
        columns = (item[:, None] * OWN + np.arange(OWN)).ravel()
        rows = np.arange(0, len(columns) + 1, OWN)
        self.by_effect = sparse.csr_array((shapes.ravel(), columns, rows)).T.tocsr()

    def heights(self, own: Array) -> Array:
        return self.by_effect.T @ own.ravel()

    def newton(self, clicks: Array, expected: Array) -> tuple[Array, Array]:
        """Each item's step towards its likeliest effects, and their covariance."""
        pull, stiffness = self.own / self.spreads, np.ones_like(self.own) / self.spreads
        pull[:, 0] = np.expm1(self.own[:, 0]) / self.spreads[0] + self.tilt
        stiffness[:, 0] *= np.exp(self.own[:, 0])
        curvature = (self.by_effect @ (expected[:, None] * self.shapes)).reshape(-1, OWN, OWN)
        covariance = np.linalg.inv(curvature + stiffness[:, None] * np.eye(OWN))
        gradient = (self.by_effect @ (clicks - expected)).reshape(-1, OWN) - pull
        return np.einsum("ijk,ik->ij", covariance, gradient), covariance

    def respread(self, doubts: Array) -> float:
        """Schall's step for the variances, from each effect's own. Returns the freedom used."""
        squares, shrunk = self.own**2, doubts / self.spreads
        squares[:, 0] = 2 * (np.expm1(self.own[:, 0]) - self.own[:, 0])
        shrunk[:, 0] *= np.exp(self.own[:, 0])
        freedom = np.maximum((1 - shrunk).sum(axis=0), 1e-9)
        self.spreads = np.clip(squares.sum(axis=0) / freedom, 1e-6, 5)
        return float(freedom.sum())

    def retilt(self, clicks: Array, expected: Array) -> None:
        """Pull items with few clicks towards what the levels' real distribution makes likely.

        A withdrawn item's level is mostly a guess, so a prior of the wrong shape would pass for age.
        """
        clicks, shape = np.bincount(self.item, clicks), 1 / self.spreads[0]
        due = np.bincount(self.item, expected) / np.exp(self.own[:, 0])
        level = likely_levels(clicks, due, self.spreads[0])
        guessed = 1 - (due / (due + shape)) ** 4
        self.tilt += (guessed * (clicks + shape - level * (due + shape)) - self.tilt) / 2
