"""Planner, this project's own policy for two user types: learn the rates, and steer when it pays."""

import math

import numpy as np
from numpy.random import Generator

from driftbandits.evolving.audience import attract, clock, step_size
from driftbandits.evolving.baselines import Counting
from driftbandits.inputs import NonNegative, Probability
from driftbandits.marks import jitable
from driftbandits.policy import Array, Setting, argmax

NODES = 12  # of the integral over the remaining rounds


@jitable(error_model="numpy")
def persistence(flow: Array, share: float, elapsed: float) -> float:
    """How much of a small push to type 1's share remains after `elapsed` on the clock Γ."""
    middle = (flow[0, 0] + flow[1, 1]) / 2
    root = max(math.sqrt((flow[0, 0] - middle) ** 2 + flow[0, 1] * flow[1, 0]), 1e-6)
    z = (flow[:, 0].sum() * share + flow[:, 1].sum() * (1 - share) - middle) / root
    growth = math.exp(min(root * elapsed, 30))
    return 4 / (max(1 + z, 0) * growth + (1 - z) / growth) ** 2


class Planner(Counting):
    """Thompson sampling in which a click also earns the worth of the audience that it attracts.

    Parameters
    ----------
    caution : standard errors taken off the gap between the types before steering for it.
    doubt : how far the rates that set the price go from their means towards a posterior draw.
    watch : a type is not steered while its favourite has had under `watch * t ** (2/3)` showings.
    """

    needs = ("initial", "delta", "step_root")

    def __init__(
        self,
        setting: Setting,
        caution: NonNegative = 0.7,
        doubt: Probability = 0.5,
        watch: NonNegative = 0.3,
    ) -> None:
        super().__init__(setting)
        self.caution, self.doubt, self.watch = caution, doubt, watch
        self.horizon = setting.horizon
        self.delta, self.step_root = setting.delta or 0.0, setting.step_root or 2.0
        self.shares = np.array(setting.initial)
        self.favourite, self.rate = np.zeros(2, np.int64), np.zeros(2)
        self.flow = np.zeros((2, 2))  # Q
        self.price, self.replan_at = 0.0, 1

    def appraise(self, arms: Array, rng: Generator) -> None:
        """Guess each type's favourite arm and its rate, then narrow the gap between the rates."""
        variance = 0.0
        for user_type in range(2):
            for arm in arms:
                mean = (1 + self.clicks[user_type, arm]) / (2 + self.showings(user_type, arm))
                self.scores[arm] = mean + self.doubt * (self.draw(user_type, arm, rng) - mean)
            arm = self.favourite[user_type] = argmax(self.scores, arms, rng)
            rate = self.rate[user_type] = self.scores[arm]
            variance += rate * (1 - rate) / (3 + self.showings(user_type, arm))
        gap = self.rate[0] - self.rate[1]
        doubtful = math.copysign(min(abs(gap), self.caution * math.sqrt(variance)), gap)
        self.rate[0] -= doubtful / 2
        self.rate[1] += doubtful / 2

    def share_price(self, t: int) -> float:
        """Later clicks for each unit of type 1's share, if everyone then gets their favourite."""
        for user_type in range(2):
            for drawn_in in range(2):
                favoured = self.favourite[user_type] == drawn_in
                self.flow[drawn_in, user_type] = self.rate[user_type] * favoured
        now, left, rounds = clock(t, self.delta, self.step_root), self.horizon - t, 0.0
        for node in range(NODES):
            v = (node + 0.5) / NODES  # round t + left v², so that near rounds get more nodes
            elapsed = clock(t + left * v * v, self.delta, self.step_root) - now
            rounds += 2 * v * left / NODES * persistence(self.flow, self.shares[0], elapsed)
        return (self.rate[0] - self.rate[1]) * rounds

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if t >= self.replan_at:
            self.appraise(arms, rng)
            self.price, self.replan_at = self.share_price(t), t + 1 + t // 100
        neglected = self.showings(user_type, self.favourite[user_type]) < self.watch * t ** (2 / 3)
        price, step = 0 if neglected else self.price, step_size(t, self.delta, self.step_root)
        for arm in arms:
            move = step / (1 + step) * ((arm == 0) - self.shares[0]) if arm < 2 else 0.0
            self.scores[arm] = self.draw(user_type, arm, rng) * (1 + price * move)
        return argmax(self.scores, arms, rng)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.count(user_type, arm, reward)
        if reward:
            attract(self.shares, arm, step_size(t, self.delta, self.step_root))
