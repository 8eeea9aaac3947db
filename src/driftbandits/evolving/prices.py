"""What a visitor of each type is worth, from the mean field, and the oracle that acts on it."""

from functools import lru_cache

import numpy as np
from numpy.random import Generator

from driftbandits.evolving.audience import attract, step_size
from driftbandits.policy import Array, Setting, argmax, never


@lru_cache(maxsize=64)
def _stages(horizon: int, delta: float, step_root: float) -> tuple[Array, Array]:
    """Each stage's first round, then the round after the last; and g in the middle of each."""
    starts = [1]
    while starts[-1] <= horizon:
        starts.append(min(starts[-1] + 1 + starts[-1] // 10, horizon + 1))
    middles = [(starts[k] + starts[k + 1] - 1) / 2 for k in range(len(starts) - 1)]
    steps = np.array([step_size(t, delta, step_root) for t in middles])
    return np.array(starts), steps / (1 + steps)


class Plan:
    """An arm for each type in each stage of the run, which every `sweep` improves.

    A stage lasts until the round has grown by a tenth. `arm_of`, `path` (the shares) and `prices`
    have shape (stages, types). `worths` holds what a click on each arm is worth in this `stage`.
    """

    def __init__(self, setting: Setting, rates: Array) -> None:
        self.delta, self.step_root = setting.delta or 0.0, setting.step_root or 2.0
        self.starts, self.moves = _stages(setting.horizon, self.delta, self.step_root)
        self.rates, self.shares = np.array(rates, float), np.array(setting.initial, float)
        self.arm_of = np.tile(self.rates.argmax(axis=1), (len(self.moves), 1))
        self.path = np.zeros((len(self.starts), setting.n_types))
        self.prices = np.zeros_like(self.path)
        self.click_rates, self.worths = np.zeros(len(self.moves)), np.ones(setting.n_arms)
        self.stage, self.top_rate = -1, 1.0

    def next_stage(self, t: int) -> bool:
        """Move to the stage of round t, and say whether it is a new one."""
        before = self.stage
        while self.stage + 1 < len(self.moves) and t >= self.starts[self.stage + 1]:
            self.stage += 1
        return self.stage > before

    def push(self, stage: int) -> float:
        """g summed over a stage, but never so much that a share could fall below 0."""
        length = self.starts[stage + 1] - self.starts[stage]
        return min(self.moves[stage] * length, 1 / self.top_rate)

    def forwards(self, first: int) -> None:
        """The shares to come, if the plan is followed."""
        types = len(self.shares)
        for u in range(types):
            self.path[first, u] = self.shares[u]
        for k in range(first, len(self.moves)):
            push, click_rate = self.push(k), 0.0  # c: of the clicks that draw somebody in
            for u in range(types):
                if self.arm_of[k, u] < types:
                    click_rate += self.path[k, u] * self.rates[u, self.arm_of[k, u]]
            for u in range(types):
                self.path[k + 1, u] = self.path[k, u] * (1 - push * click_rate)
            for u in range(types):
                arm = self.arm_of[k, u]
                if arm < types:
                    self.path[k + 1, arm] += push * self.path[k, u] * self.rates[u, arm]
            self.click_rates[k] = click_rate

    def backwards(self, first: int, arms: Array) -> None:
        """The prices λ along those shares, and the arms that are best at those prices."""
        types = len(self.shares)
        for k in range(len(self.moves) - 1, first - 1, -1):
            push, length, average = self.push(k), self.starts[k + 1] - self.starts[k], 0.0
            for u in range(types):
                average += self.path[k, u] * self.prices[k + 1, u]
            for arm in range(min(types, len(self.worths))):
                self.worths[arm] = 1 + push / length * (self.prices[k + 1, arm] - average)
            for u in range(types):
                best = -np.inf
                for arm in arms:
                    value = self.rates[u, arm] * self.worths[arm]
                    if value > best:
                        best, self.arm_of[k, u] = value, arm
                kept = 1 - push * self.click_rates[k]
                self.prices[k, u] = length * best + kept * self.prices[k + 1, u]

    def sweep(self, arms: Array) -> None:
        """Forwards from the present shares, then backwards. The last sweep's plan is the start."""
        self.top_rate = 1e-9
        for u in range(len(self.shares)):
            for arm in range(len(self.worths)):
                self.top_rate = max(self.top_rate, self.rates[u, arm])
        self.forwards(max(self.stage, 0))
        self.backwards(max(self.stage, 0), arms)

    def follow(self, t: int, arm: int, reward: int) -> None:
        """Move the shares as the world does."""
        if reward:
            attract(self.shares, arm, step_size(t, self.delta, self.step_root))


class SteeringOracle(Plan):
    """Know the rates, and show the arm with the largest rate × worth. One sweep a stage."""

    can_lock = staticmethod(never)
    needs = ("matrix", "initial", "delta", "step_root")

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting, np.array(setting.matrix))
        self.scores = np.zeros(setting.n_arms)

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if self.next_stage(t):
            self.sweep(arms)
        for arm in arms:
            self.scores[arm] = self.rates[user_type, arm] * self.worths[arm]
        return argmax(self.scores, arms, rng)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.follow(t, arm, reward)
