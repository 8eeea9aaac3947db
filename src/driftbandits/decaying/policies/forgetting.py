"""Baselines that cope with change by forgetting. Each memory is a share of the horizon."""

import math

import numpy as np
from numpy.random import Generator

from driftbandits.decaying.policies.baselines import IndexPolicy
from driftbandits.errors import InputError
from driftbandits.inputs import Horizon, NonNegative, Positive
from driftbandits.policy import Array, Setting, argmax

MAX_WINDOW = 10**8


class Fading(IndexPolicy):
    """Counts that shrink by exp(-1 / span) in every round, brought up to date only when needed."""

    def __init__(self, setting: Setting, memory: float) -> None:
        super().__init__(setting)
        self.span = memory * setting.horizon
        self.pulls = np.zeros(setting.n_arms)
        self.clicks = np.zeros(setting.n_arms)
        self.counted_at = np.zeros(setting.n_arms, np.int64)

    def kept(self, t: int, arm: int) -> float:
        return math.exp(-min((t - self.counted_at[arm]) / self.span, 600))

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        kept = self.kept(t, arm)
        self.pulls[arm] = kept * self.pulls[arm] + 1
        self.clicks[arm] = kept * self.clicks[arm] + reward
        self.counted_at[arm] = t


class DiscountedUCB(Fading):
    """UCB on fading counts, with the faded number of all rounds in place of t."""

    def __init__(self, setting: Setting, c: NonNegative = 0.1, memory: Positive = 0.1) -> None:
        super().__init__(setting, memory)
        self.c, self.first_round = c, math.expm1(-1 / self.span)

    def index(self, t: int, arm: int) -> float:
        if self.pulls[arm] == 0:
            return math.inf
        rounds = max(1.0, math.expm1(-t / self.span) / self.first_round)
        bonus = self.c * math.sqrt(math.log(rounds) / (self.kept(t, arm) * self.pulls[arm]))
        return self.clicks[arm] / self.pulls[arm] + bonus


class DiscountedThompson(Fading):
    """Thompson sampling on fading counts.

    Parameters
    ----------
    misses : the prior is Beta(1, misses).
    weight : how many times each observation counts; above 1 it explores less.
    batch : rounds for which a draw is kept. A change of the arms on offer also ends a batch.
    """

    def __init__(
        self,
        setting: Setting,
        memory: Positive = 0.1,
        misses: Positive = 30.0,
        weight: Positive = 1.0,
        batch: Horizon = 1,
    ) -> None:
        super().__init__(setting, memory)
        self.misses, self.weight, self.batch = misses, weight, batch
        self.arm = self.redraw_at = 0

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if self.offer_changed(arms) or t >= self.redraw_at:
            for arm in arms:
                weight = self.weight * self.kept(t, arm)
                clicks, pulls = weight * self.clicks[arm], weight * self.pulls[arm]
                self.scores[arm] = rng.beta(1 + clicks, self.misses + (pulls - clicks))
            self.arm, self.redraw_at = argmax(self.scores, arms, rng), t + self.batch
            self.note_offer(arms)
        return self.arm


class SlidingUCB:
    """UCB on the last rounds only."""

    def __init__(self, setting: Setting, c: NonNegative = 0.1, memory: Positive = 0.1) -> None:
        window = max(1, round(min(memory, 1) * setting.horizon))
        if window > MAX_WINDOW:
            raise InputError(f"sliding-ucb keeps at most {MAX_WINDOW:,} rounds; lower its memory")
        self.c = c
        self.past_arms, self.past_rewards = np.zeros(window, np.int16), np.zeros(window, np.int8)
        self.pulls, self.clicks = np.zeros(setting.n_arms), np.zeros(setting.n_arms)
        self.mean = np.full(setting.n_arms, np.inf)  # an arm with no record is shown at once
        self.width, self.scores = np.zeros(setting.n_arms), np.zeros(setting.n_arms)

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        multiplier = self.c * math.sqrt(math.log(min(t, len(self.past_arms))))
        for arm in range(arms[0], arms[-1] + 1):
            self.scores[arm] = self.mean[arm] + multiplier * self.width[arm]
        return argmax(self.scores, arms, rng)

    def count(self, arm: int, pulls: int, clicks: int) -> None:
        self.pulls[arm] += pulls
        self.clicks[arm] += clicks
        self.mean[arm] = self.clicks[arm] / self.pulls[arm] if self.pulls[arm] else math.inf
        self.width[arm] = 1 / math.sqrt(max(self.pulls[arm], 1))

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        slot = (t - 1) % len(self.past_arms)
        if t > len(self.past_arms):
            self.count(self.past_arms[slot], -1, -self.past_rewards[slot])
        self.past_arms[slot], self.past_rewards[slot] = arm, reward
        self.count(arm, 1, reward)
