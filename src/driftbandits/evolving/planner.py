"""Planner, this project's own policy: learn the rates, and steer when it pays."""

import math
from typing import Any

import numpy as np
from numpy.random import Generator

from driftbandits.evolving.baselines import Counting, HeadStart
from driftbandits.evolving.prices import Plan
from driftbandits.inputs import NonNegative
from driftbandits.policy import Array, Setting, argmax

BONUS = 0.25


class Planner(Counting, Plan):
    """Show the arm with the largest hopeful rate × worth, with worths from cautious estimates.

    Parameters
    ----------
    head_start : imagined showings of each type's own arm, of which 8 in 9 were clicked.
    caution : types count as equally keen while this many standard deviations could make them so.
    bonus : a hopeful rate is `bonus * log(t)` standard deviations above the posterior mean.
    """

    needs = ("initial", "delta", "step_root")

    def __init__(
        self,
        setting: Setting,
        head_start: HeadStart = 18.0,
        caution: NonNegative = 0.35,
        bonus: NonNegative = BONUS,
    ) -> None:
        Counting.__init__(self, setting, head_start)
        self.caution, self.bonus, self.hope = caution, bonus, 0.0
        showings = self.clicks + self.rejections
        self.means = (1 + self.clicks) / (2 + showings)
        self.deviations = np.sqrt(self.means * (1 - self.means) / (3 + showings))
        self.favourite = np.zeros(setting.n_types, np.int64)
        Plan.__init__(self, setting, self.means)

    @staticmethod
    def can_lock(params: dict[str, Any]) -> bool:
        """With less than the default bonus, an unlucky arm may never be shown again."""
        return params.get("bonus", BONUS) < BONUS

    def appraise(self, arms: Array) -> None:
        """Set the rates to plan on: each type's are scaled towards those of the keenest."""
        bar = 0.0  # the best rate that some type can be trusted to reach
        for u in range(len(self.favourite)):
            best = arms[0]
            for arm in arms:
                if self.means[u, arm] > self.means[u, best]:
                    best = arm
            self.favourite[u] = best
            bar = max(bar, self.means[u, best] - self.caution * self.deviations[u, best])
        for u in range(len(self.favourite)):
            best = self.favourite[u]
            keenness = min(bar, self.means[u, best] + self.caution * self.deviations[u, best])
            for arm in range(len(self.scores)):
                self.rates[u, arm] = self.means[u, arm] * keenness / self.means[u, best]

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if self.next_stage(t):
            self.appraise(arms)
            self.sweep(arms)
            self.hope = self.bonus * math.log(t)
        for arm in arms:
            rate = self.means[user_type, arm] + self.hope * self.deviations[user_type, arm]
            self.scores[arm] = rate * self.worths[arm]
        return argmax(self.scores, arms, rng)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.count(user_type, arm, reward)
        self.follow(t, arm, reward)
        showings = self.showings(user_type, arm)
        mean = self.means[user_type, arm] = (1 + self.clicks[user_type, arm]) / (2 + showings)
        self.deviations[user_type, arm] = math.sqrt(mean * (1 - mean) / (3 + showings))
