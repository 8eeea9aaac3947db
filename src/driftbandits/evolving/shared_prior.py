"""Thompson sampling in which the user types learn about an arm from each other."""

import numpy as np
from numpy.random import Generator

from driftbandits.evolving.baselines import Counting
from driftbandits.policy import Array, Setting, argmax

MEANS = np.arange(0.05, 1, 0.1)
STRENGTHS = 2, 8, 32, 128  # in showings


class SharedThompson(Counting):
    """All types' rates on an arm come from one Beta prior, which is itself unknown.

    Each arm weighs a list of priors by how well they have predicted its clicks, for every type.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.hits = np.outer(STRENGTHS, MEANS).ravel()
        self.misses = np.outer(STRENGTHS, 1 - MEANS).ravel()
        self.weights = np.full((setting.n_arms, len(self.hits)), 1 / len(self.hits))
        self.drawn = np.full(setting.n_arms, len(MEANS) // 2)  # each arm's prior, for now

    def redraw(self, arm: int, rng: Generator) -> None:
        left, k = rng.random(), 0
        while k < len(self.hits) - 1 and left >= self.weights[arm, k]:
            left, k = left - self.weights[arm, k], k + 1
        self.drawn[arm] = k

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        self.redraw(arms[t % len(arms)], rng)  # one arm a round, as the weights move slowly
        for arm in arms:
            hits = self.hits[self.drawn[arm]] + self.clicks[user_type, arm]
            misses = self.misses[self.drawn[arm]] + self.rejections[user_type, arm]
            self.scores[arm] = rng.beta(hits, misses)
        return argmax(self.scores, arms, rng)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        total = 0.0
        for k in range(len(self.hits)):
            hits = self.hits[k] + self.clicks[user_type, arm]
            misses = self.misses[k] + self.rejections[user_type, arm]
            self.weights[arm, k] *= (hits if reward else misses) / (hits + misses)
            total += self.weights[arm, k]
        for k in range(len(self.hits)):
            self.weights[arm, k] /= total
        self.count(user_type, arm, reward)
