"""One run's audience, and how a click moves it."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from driftbandits.marks import jitable
from driftbandits.policy import Array
from driftbandits.world import World


@jitable(error_model="numpy")
def step_size(t: float, delta: float, step_root: float) -> float:
    """γ_t = δ / t^(1/b). The paper has b = 2."""
    return delta / (math.sqrt(t) if step_root == 2 else t ** (1 / step_root))


@jitable(error_model="numpy")
def clock(t: float, delta: float, step_root: float) -> float:
    """Γ(t), the integral of the step size from round 1 to round t."""
    power = 1 - 1 / step_root
    return delta * (math.log(t) if power == 0 else (t**power - 1) / power)


@jitable(error_model="numpy")
def attract(shares: Array, arm: int, step: float) -> None:
    """A click on `arm` draws in users of the type that favours it, if there is such a type."""
    if arm < len(shares):
        shares[arm] += step
        total = 0.0
        for share in shares:  # `sum` would round otherwise in plain Python
            total += share
        for user_type in range(len(shares)):
            shares[user_type] /= total


class Audience(World):
    """The click rates, and the share of each user type as it stands."""

    matrix: Any
    initial: Any

    def __init__(
        self, horizon: int, matrix: ArrayLike, initial: ArrayLike, delta: float, step_root: float
    ) -> None:
        self.matrix, self.initial = np.array(matrix, float), np.array(initial, float)
        self.horizon, (self.n_types, self.n_arms) = horizon, self.matrix.shape
        self.audience, self.best_by_type = self.initial.copy(), self.matrix.max(axis=1)
        self.delta, self.step_root = float(delta), float(step_root)

    def rate(self, t: int, user_type: int, arm: int) -> float:
        return self.matrix[user_type, arm]

    def visitor(self, t: int, rng: Generator) -> int:
        u = rng.random()
        for user_type in range(len(self.audience) - 1):
            u -= self.audience[user_type]
            if u < 0:
                return user_type
        return len(self.audience) - 1

    def react(self, t: int, user_type: int, arm: int, reward: int) -> None:
        if reward:
            attract(self.audience, arm, step_size(t, self.delta, self.step_root))

    def next_offer_at(self, t: int) -> int:
        return self.horizon + 1

    def best_on_offer(self, t: int, user_type: int, arms: Array, arm: int, rate: float) -> float:
        return self.best_by_type[user_type]

    def first_type_share(self) -> float:
        return self.audience[0]
