"""The round-by-round loop of paper 2. The same source runs compiled and in plain Python."""

import math
from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.random import Generator

from driftbandits.policy import Array, Policy


@register_jitable(error_model="numpy")
def step_size(t: float, delta: float, step_root: float) -> float:
    """γ_t = δ / t^(1/b). The paper has b = 2."""
    return delta / (math.sqrt(t) if step_root == 2 else t ** (1 / step_root))


@register_jitable(error_model="numpy")
def attract(shares: Array, arm: int, step: float) -> None:
    """A click on `arm` draws in users of the type that favours it, if there is such a type."""
    if arm < len(shares):
        shares[arm] += step
        total = shares.sum()
        for user_type in range(len(shares)):
            shares[user_type] /= total


class Audience:
    """The click rates, and the share of each user type as it stands."""

    def __init__(self, matrix: Any, initial: Any, delta: float, step_root: float) -> None:
        self.matrix = np.array(matrix, float)
        self.shares = np.array(initial, float)
        self.delta, self.step_root = float(delta), float(step_root)

    def visitor(self, u: float) -> int:
        """The user type that the uniform number `u` stands for."""
        for user_type in range(len(self.shares) - 1):
            u -= self.shares[user_type]
            if u < 0:
                return user_type
        return len(self.shares) - 1


def play(
    audience: Audience,
    policy: Policy,
    watcher: Any,
    outcomes: Generator,
    rng: Generator,
    marks: Array,
) -> tuple[Array, Array]:
    """Return (regret, reward, first type's share) at each mark, and each type's last arm."""
    n_types, n_arms = audience.matrix.shape
    arms = np.arange(n_arms)
    best, last_arm = np.zeros(n_types), np.full(n_types, -1)
    for user_type in range(n_types):
        best[user_type] = audience.matrix[user_type].max()
    curves = np.zeros((3, len(marks)))
    start, regret, earned = 1, 0.0, 0.0
    for mark in range(len(marks)):
        for t in range(start, marks[mark] + 1):
            user_type = audience.visitor(outcomes.random())
            arm = policy.choose(t, user_type, arms, rng)
            if not 0 <= arm < n_arms:
                raise IndexError("the policy chose an arm that is not on offer")
            rate = audience.matrix[user_type, arm]
            reward = int(outcomes.random() < rate)
            watcher.see(t, user_type, arms, arm, reward, policy)
            policy.update(t, user_type, arm, reward)
            if reward:
                attract(audience.shares, arm, step_size(t, audience.delta, audience.step_root))
            regret += best[user_type] - rate
            earned += rate
            last_arm[user_type] = arm
        start = marks[mark] + 1
        curves[0, mark], curves[1, mark], curves[2, mark] = regret, earned, audience.shares[0]
    return curves, last_arm
