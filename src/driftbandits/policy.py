"""The contract between a policy and a world."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numba.extending import register_jitable
from numpy.random import Generator

Array = np.ndarray[Any, Any]


@dataclass(frozen=True)
class Setting:
    """What a policy is told before the first round."""

    n_arms: int
    n_types: int
    horizon: int
    decay_scale: float | None = None
    """Paper 1: the world's λ as a share of the horizon, which the paper's features use."""
    delta: float | None = None
    """Paper 2: a click in round t moves the audience by `delta / t ** (1 / step_root)`."""
    step_root: float | None = None
    initial: tuple[float, ...] | None = None
    """Paper 2: the share of each user type in round 1."""
    matrix: tuple[tuple[float, ...], ...] | None = None
    """Paper 2: the true click rates, given to the built-in oracles and nobody else."""


class Policy(Protocol):
    """Rounds count from 1; arms and user types from 0."""

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        """Return one of `arms`, the arms on offer in ascending order."""

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        """Learn that `arm` earned `reward`, 0 or 1."""


@register_jitable
def pick(arms: Array, rng: Generator) -> int:
    """One of `arms`, uniformly."""
    return arms[int(rng.random() * len(arms))]


@register_jitable
def argmax(scores: Array, arms: Array, rng: Generator) -> int:
    """The arm in `arms` with the largest score. Only a tie uses a random number."""
    best, winner, ties = -np.inf, -1, 0
    for arm in arms:
        if scores[arm] > best:
            best, winner, ties = scores[arm], arm, 1
        elif scores[arm] == best:
            ties += 1
    if ties > 1:
        skip = int(rng.random() * ties)
        for arm in arms:
            if scores[arm] == best:
                if skip == 0:
                    return arm
                skip -= 1
    return winner


def stream(seed: int, run: int, purpose: str) -> Generator:
    """A run's own random numbers for its `instance`, its `outcomes` or its `policy`."""
    key = (run, ("instance", "outcomes", "policy").index(purpose))
    return Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=key)))


def checkpoints(horizon: int) -> Array:
    """The 50 rounds at which a run's curves are recorded; the last is the horizon."""
    return (np.arange(1, 51) * horizon + 49) // 50


class Unwatched:
    """The watcher that records nothing. A watcher sees each round just before the update."""

    def see(self, t: int, user_type: int, arms: Array, arm: int, reward: int, policy: Any) -> None:
        pass


class History:
    """A watcher that keeps every round, for tests and for stepping by hand."""

    def __init__(self, horizon: int) -> None:
        self.user_types = np.zeros(horizon, np.int64)
        self.arms = np.zeros(horizon, np.int64)
        self.rewards = np.zeros(horizon, np.int64)

    def see(self, t: int, user_type: int, arms: Array, arm: int, reward: int, policy: Any) -> None:
        self.user_types[t - 1], self.arms[t - 1], self.rewards[t - 1] = user_type, arm, reward
