"""Decaying-UCB behind a guard, which gives it the bound of `guarded_bound`."""

import math
from typing import Any

from driftbandits.decaying.ceilings import RateCeilings
from driftbandits.decaying.guarantee import Guarantee
from driftbandits.decaying.policies.decaying_ucb import DecayingUCB
from driftbandits.policy import Array, Setting


class GuardedDecayingUCB(DecayingUCB, RateCeilings):
    """Decaying-UCB's choice among the arms whose ceiling is within `guard` of the highest.

    The bound needs rates that never rise or exceed `max_ctr`.
    """

    # Compiled methods cannot call `super()`.
    note_births = DecayingUCB.admit
    unguarded_index = DecayingUCB.index

    def __init__(self, setting: Setting, guard: float, max_ctr: float, **params: Any) -> None:
        super().__init__(setting, **params)
        self.guard = float(guard)
        sizes = {"n": setting.horizon, "arms": setting.n_arms}
        self.start_ceilings(Guarantee(**sizes, max_ctr=max_ctr, delta=self.delta))

    def admit(self, t: int, arms: Array) -> None:
        self.note_births(t, arms)
        self.note_offer(arms)
        self.find_highest()

    def index(self, t: int, arm: int) -> float:
        if self.highest - self.upper[arm] > self.guard:
            return -math.inf
        return self.unguarded_index(t, arm)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.learn(t, arm, reward)
        self.record(arm, reward)
