"""The contract between a policy and a world."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator

from driftbandits.marks import jitable
from driftbandits.twofold import address

Array = np.ndarray[Any, Any]
_FIFTIETHS = np.arange(1, 51)  # made once, as `arange` lets go of the GIL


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


def always(params: dict[str, Any]) -> bool:
    """As a built-in policy's `can_lock`: it stops exploring, and so may keep a wrong arm for good."""
    return True


def never(params: dict[str, Any]) -> bool:
    return False


class Watcher(Protocol):
    def see(self, t: int, user_type: int, arms: Array, arm: int, reward: int, policy: Any) -> None:
        """Look at a round, just before the policy's update."""


@jitable()
def same_arms(first: Array, second: Array) -> bool:
    if len(first) != len(second):
        return False
    for rank in range(len(first)):  # noqa: SIM110 (numba has no generator expressions)
        if first[rank] != second[rank]:
            return False
    return True


class OfferAware:
    """For a policy that works something out for the arms on offer, and keeps it while they stay.

    In machine code the loop gives each new offer a new address, so most rounds compare one number.
    """

    def __init__(self, setting: Setting) -> None:
        self.offer = np.arange(setting.n_arms)  # the first `on_offer` entries count
        self.on_offer = self.offer_address = 0

    def offer_changed(self, arms: Array) -> bool:
        """Whether `arms` differs from the offer that was last noted."""
        place = address(arms)
        if place and place == self.offer_address:
            return False
        self.offer_address = place
        return not same_arms(arms, self.offer[: self.on_offer])

    def note_offer(self, arms: Array) -> None:
        self.on_offer = len(arms)
        for rank in range(len(arms)):
            self.offer[rank] = arms[rank]


@jitable()
def pick(arms: Array, rng: Generator) -> int:
    """One of `arms`, uniformly."""
    return arms[int(rng.random() * len(arms))]


@jitable()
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
    """A run's own random numbers for its `instance`, `outcomes`, `policy` or arms' `labels`."""
    key = (
        run,
        {"instance": 0, "outcomes": 1, "policy": 2, "labels": 5}[purpose],
    )  # `seeding` has 3, 4
    return Generator(np.random.PCG64(np.random.SeedSequence(seed, spawn_key=key)))


def checkpoints(horizon: int) -> Array:
    """The 50 rounds at which a run's curves are recorded; the last is the horizon."""
    return (_FIFTIETHS * horizon + 49) // 50


class Unwatched:
    """The watcher that records nothing."""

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
