"""The five policies of Deshpande, Jain and Moharir, section IV."""

import math
from typing import Literal

import numpy as np
from numpy.random import Generator

from driftbandits.inputs import NonNegative
from driftbandits.policy import Array, OfferAware, Setting, always, argmax, never, pick


class Oracle(OfferAware):
    """Show everyone the arm that holds the largest rate in the whole matrix."""

    needs = ("matrix",)
    can_lock = staticmethod(never)

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.peaks = np.array(setting.matrix).max(axis=0)
        self.arm = -1

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if self.offer_changed(arms):
            self.note_offer(arms)
            self.arm = argmax(self.peaks, arms, rng)
        return self.arm

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        pass


class GreedyOracle:
    """Show each user the arm that their type likes best."""

    needs = ("matrix",)
    can_lock = staticmethod(never)

    def __init__(self, setting: Setting) -> None:
        self.matrix = np.array(setting.matrix)

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        return argmax(self.matrix[user_type], arms, rng)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        pass


class REC(OfferAware):
    """Explore at random for `tau` rounds (√T by default), then commit."""

    can_lock = staticmethod(always)

    def __init__(
        self,
        setting: Setting,
        tau: NonNegative | None = None,
        by: Literal["counts", "means"] = "counts",
    ) -> None:
        super().__init__(setting)
        self.tau = math.isqrt(setting.horizon) if tau is None else int(tau)
        self.by_means = by == "means"  # the paper prints counts
        self.clicks = np.zeros((setting.n_types, setting.n_arms))  # R
        self.pulls = np.zeros_like(self.clicks)
        self.scores = np.zeros_like(self.clicks)
        self.committed = np.full(setting.n_types, -1)

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if t <= self.tau:
            return pick(arms, rng)
        if self.offer_changed(arms):
            self.note_offer(arms)
            self.committed[:] = -1
        if self.committed[user_type] < 0:
            self.committed[user_type] = argmax(self.scores[user_type], arms, rng)
        return self.committed[user_type]

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        if t <= self.tau:
            cell = user_type, arm
            self.clicks[cell] += reward
            self.pulls[cell] += 1
            self.scores[cell] = self.clicks[cell] / (self.pulls[cell] if self.by_means else 1)


class BE(OfferAware):
    """Collect enough clicks on every arm, then keep the one that was quickest (Algorithm 1).

    The paper's τ is read as one per user type; `tau="global"` takes it literally.
    """

    can_lock = staticmethod(always)

    def __init__(
        self,
        setting: Setting,
        alpha: NonNegative = 3.0,
        tau: Literal["per-type", "global"] = "per-type",
    ) -> None:
        super().__init__(setting)
        self.on_offer = setting.n_arms
        self.min_clicks = alpha * math.log(setting.horizon)  # line 1: minR
        self.global_tau = tau == "global"
        self.clicks = np.zeros((setting.n_types, setting.n_arms))  # R
        self.pulls = np.zeros_like(self.clicks)  # T, now
        self.pulls_at_tau = np.zeros_like(self.clicks)
        self.committed = np.full(setting.n_types, -1)
        self.negated = np.zeros(setting.n_arms)

    def argmin(self, counts: Array, arms: Array, rng: Generator) -> int:
        for arm in arms:
            self.negated[arm] = -counts[arm]
        return argmax(self.negated, arms, rng)

    def exploring(self, user_type: int) -> bool:  # line 5
        fewest = math.inf
        for rank in range(self.on_offer):
            fewest = min(fewest, self.clicks[user_type, self.offer[rank]])
        return fewest < self.min_clicks

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if self.offer_changed(arms):
            self.note_offer(arms)
            self.committed[:] = -1
        if self.exploring(user_type):  # line 6
            return self.argmin(self.clicks[user_type], arms, rng)
        if self.committed[user_type] < 0:  # line 9
            self.committed[user_type] = self.argmin(self.pulls_at_tau[user_type], arms, rng)
        return self.committed[user_type]

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        exploring = self.exploring(user_type)
        if exploring or self.global_tau:  # a newcomer must not make the kept arm look slow
            self.pulls[user_type, arm] += 1
        if exploring:  # line 7: τ = t
            self.clicks[user_type, arm] += reward
            for row in range(len(self.pulls)):
                if row == user_type or self.global_tau:
                    self.committed[row] = -1
                    for column in range(self.pulls.shape[1]):
                        self.pulls_at_tau[row, column] = self.pulls[row, column]


class RBAE(OfferAware):
    """Drop an arm for a user type once that type has rejected it too often (Algorithm 2).

    The paper draws among a type's arms at random; `draw="alternate"` takes them in turn, from a
    random start. If every arm on offer has been dropped, it picks among them at random.
    """

    can_lock = staticmethod(always)

    def __init__(
        self,
        setting: Setting,
        beta: NonNegative = 3.0,
        draw: Literal["random", "alternate"] = "random",
    ) -> None:
        super().__init__(setting)
        self.in_turn = draw == "alternate"
        self.last_shown = np.full(setting.n_types, -1)
        self.on_offer = setting.n_arms
        self.max_rejections = beta * math.log(setting.horizon)  # line 1: maxS
        self.rejections = np.zeros((setting.n_types, setting.n_arms))  # S
        self.alive = np.tile(np.arange(setting.n_arms), (setting.n_types, 1))  # line 2
        self.n_alive = np.full(setting.n_types, setting.n_arms)

    def survivors(self, user_type: int) -> Array:  # A_i
        return self.alive[user_type, : self.n_alive[user_type]]

    def eliminate(self, user_type: int) -> None:  # line 8
        kept = 0
        for arm in self.offer[: self.on_offer]:
            if self.rejections[user_type, arm] <= self.max_rejections:
                self.alive[user_type, kept] = arm
                kept += 1
        self.n_alive[user_type] = kept

    def next_in_turn(self, user_type: int) -> int:
        for rank in range(self.n_alive[user_type]):
            if self.alive[user_type, rank] > self.last_shown[user_type]:
                return self.alive[user_type, rank]
        return self.alive[user_type, 0]

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:  # lines 7, 10, 16
        if self.offer_changed(arms):
            self.note_offer(arms)
            for each_type in range(len(self.n_alive)):
                self.eliminate(each_type)
        if self.n_alive[user_type] == 0:
            return pick(arms, rng)
        if self.in_turn and self.last_shown[user_type] >= 0:
            return self.next_in_turn(user_type)
        return pick(self.survivors(user_type), rng)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.last_shown[user_type] = arm
        if self.n_alive[user_type] > 1:  # line 6: the last arm always stays
            self.rejections[user_type, arm] += 1 - reward
            self.eliminate(user_type)
