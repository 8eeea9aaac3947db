"""The two standard learners that paper 2 does not compare with, one copy for each user type."""

import math
from typing import Annotated, Any

import numpy as np
from numpy.random import Generator
from pydantic import Field

from driftbandits.inputs import NonNegative, Number
from driftbandits.policy import Array, Setting, argmax, never

HeadStart = Annotated[Number, Field(ge=0, le=10**6)]


class Counting:
    can_lock = staticmethod(never)

    def __init__(self, setting: Setting, head_start: HeadStart = 0.0) -> None:
        """`head_start` imagines so many showings of each type's own arm, 8 in 9 of them clicked."""
        own = np.eye(setting.n_types, setting.n_arms) * head_start / 9
        self.clicks, self.rejections = 8 * own, own
        self.scores = np.zeros(setting.n_arms)

    def showings(self, user_type: int, arm: int) -> float:
        return self.clicks[user_type, arm] + self.rejections[user_type, arm]

    def draw(self, user_type: int, arm: int, rng: Generator) -> float:
        """A rate from the posterior, under a uniform prior."""
        return rng.beta(1 + self.clicks[user_type, arm], 1 + self.rejections[user_type, arm])

    def count(self, user_type: int, arm: int, reward: int) -> None:
        self.clicks[user_type, arm] += reward
        self.rejections[user_type, arm] += 1 - reward

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.count(user_type, arm, reward)


class Thompson(Counting):
    """Draw each rate from its Beta posterior, and show the arm with the largest draw."""

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        for arm in arms:
            self.scores[arm] = self.draw(user_type, arm, rng)
        return argmax(self.scores, arms, rng)


class UCBByType(Counting):
    """The click rate plus c √(log visits / showings). The default c is Hoeffding's, 1/√2."""

    def __init__(self, setting: Setting, c: NonNegative = 0.5**0.5) -> None:
        super().__init__(setting)
        self.c = c

    @staticmethod
    def can_lock(params: dict[str, Any]) -> bool:
        """With less than the default bonus, an unlucky arm may never be shown again."""
        return params.get("c", 1) < 0.7

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        visits = 1 + self.clicks[user_type].sum() + self.rejections[user_type].sum()
        for arm in arms:
            clicks, shown = self.clicks[user_type, arm], self.showings(user_type, arm)
            self.scores[arm] = math.inf
            if shown:
                self.scores[arm] = clicks / shown + self.c * math.sqrt(math.log(visits) / shown)
        return argmax(self.scores, arms, rng)
