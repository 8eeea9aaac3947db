"""The formulas of Theorem 1 and of its sharper and misspecified relatives."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from driftbandits.inputs import Checked, NonNegative, Number, Positive, Risk, Whole
from driftbandits.marks import jitable


@jitable()
def radius(t: Any, delta: float, D: int, L_squared: float, S: float) -> Any:
    """The paper's C(t, δ), with D = d + 1, for one round or an array of them."""
    return 0.5 * np.sqrt(D * np.log((1 + t * L_squared) / delta)) + S


def kappa(u: float) -> float:
    """The least constant with min(u, w) <= κ log(1 + w) for every w >= 0."""
    return u / math.log1p(u) if u > 0 else 1.0


class Theorem(Checked):
    """The constants of Theorem 1."""

    n: Annotated[Number, Field(ge=1)]
    arms: Annotated[Whole, Field(ge=1)]
    features: Annotated[Whole, Field(ge=0)]
    L: Positive
    S: NonNegative
    delta: Risk

    def multiplier(self) -> float:
        """C(n, δ/K), the largest multiplier of the run."""
        return float(radius(self.n, self.delta / self.arms, self.features + 1, self.L**2, self.S))

    def potential(self, pulls: float) -> float:
        """The most that log det A can be after so many pulls."""
        D = self.features + 1
        return D * math.log1p(pulls * self.L**2 / D)

    def bound(self) -> float:
        """The right-hand side of Theorem 1."""
        total = self.arms * self.n * (self.L**2 + 1) * self.potential(self.n)
        return 2 * self.multiplier() * math.sqrt(total)

    def jensen_bound(self, largest_gap: float) -> float:
        """The bound with each round's regret capped and the pulls shared among the arms."""
        a = self.multiplier()
        factor = kappa(min(self.L**2, (largest_gap / (2 * a)) ** 2))
        return 2 * a * math.sqrt(factor * self.n * self.arms * self.potential(self.n / self.arms))

    def misspecified_bound(self, error: float) -> float:
        """The bound when rates are within `error` of linear and the multiplier allows for it."""
        per_round = 2 + math.sqrt(2 * kappa(self.L**2) * self.potential(self.n))
        return self.bound() + error * self.n * per_round

    def informative_from(self, largest_gap: float) -> float:
        """The horizon beyond which the bound is below the trivial `n * largest_gap`."""

        def excess(log_n: float) -> float:
            bound = self.but(n=math.exp(log_n)).bound()
            return math.log(bound / largest_gap) - log_n

        from scipy.optimize import brentq  # here, since the policies must load without SciPy

        return math.exp(brentq(excess, 0, 200)) if excess(0) > 0 else 1.0


def printed_failure_bound(smallest_counts: Sequence[int], features: int, delta: float) -> float:
    """How often the printed multiplier can fail, given the least |K_t| in each arm's life."""
    return sum((delta / (2 * count)) ** ((features + 1) / 2) for count in smallest_counts)


def regret_bound(n: float, arms: int, features: int, L: float, S: float, delta: float) -> float:
    """The right-hand side of Theorem 1 of Komiyama and Qin.

    Parameters
    ----------
    n : the number of rounds.
    arms : the number of arms that ever appear.
    features : the number d of decay features, not counting the constant. The proof needs d >= 1.
    L, S : bounds on the Euclidean norms of the feature vectors and of the weights.
    delta : the probability with which the bound may fail.
    """
    return Theorem(n=n, arms=arms, features=features, L=L, S=S, delta=delta).bound()
