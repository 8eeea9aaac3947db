"""The best that anyone can do with two user types and known rates, by dynamic programming."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from driftbandits.evolving.audience import Audience, attract, step_size
from driftbandits.evolving.world import EvolvingWorld, Map
from driftbandits.loop import quickly
from driftbandits.marks import jitable
from driftbandits.policy import Array, Setting, Unwatched, argmax, never

CELLS = 1000
KEPT_ROUNDS = 1000
MAX_WORK = 2 * 10**7  # rounds × arms


def solvable(world: EvolvingWorld) -> bool:
    return world.n_types == 2 and world.horizon * len(world.matrix[0]) <= MAX_WORK


@jitable(forceinline=True, error_model="numpy")
def interpolate(values: Array, share: float) -> float:
    """Rounding to the nearest node instead would freeze the share, as a step is less than a cell."""
    position = share * (len(values) - 1)
    node = min(int(position), len(values) - 2)
    return values[node] + (position - node) * (values[node + 1] - values[node])


@jitable(forceinline=True, error_model="numpy")
def click_worth(later: Array, share: float, arm: int, step: float) -> float:
    """One click now, plus what the move of the audience is worth afterwards."""
    if arm > 1:
        return 1.0
    moved = (share + step * (arm == 0)) / (1 + step)
    return 1 + interpolate(later, moved) - interpolate(later, share)


def _recurse(
    audience: Audience, _policy: object, _watcher: object, *sizes: Any
) -> tuple[Array, Array]:
    allowed, until, start, horizon, cells, stride = sizes
    later, now = np.zeros(cells + 1), np.zeros(cells + 1)
    kept = np.zeros(((horizon - 1) // stride + 1, cells + 1))
    for t in range(horizon, start - 1, -1):
        if (t - 1) % stride == stride // 2:
            for node in range(cells + 1):
                kept[(t - 1) // stride, node] = later[node]
        step = step_size(t, audience.delta, audience.step_root)
        for node in range(cells + 1):
            share, first, second = node / cells, -np.inf, -np.inf
            for arm in range(allowed.shape[1]):
                worth = click_worth(later, share, arm, step)
                if allowed[0, arm] or t > until:
                    first = max(first, audience.matrix[0, arm] * worth)
                if allowed[1, arm] or t > until:
                    second = max(second, audience.matrix[1, arm] * worth)
            now[node] = later[node] + share * first + (1 - share) * second
        later, now = now, later
    return later, kept


def _solve(
    world: EvolvingWorld, arm_of: Map, until: int, cells: int, stride: int, start: int = 1
) -> Any:
    audience = world.drawn()
    allowed = np.arange(audience.matrix.shape[1]) == np.reshape(arm_of, (2, 1))
    sizes = allowed, until, start, world.horizon, cells, stride
    return quickly(_recurse, audience, Unwatched(), Unwatched(), *sizes)


def expected_reward(
    world: EvolvingWorld, arm_of: Map | None = None, until: int | None = None, cells: int = CELLS
) -> float:
    """The best policy's expected clicks; or those of a fixed map, for ever or `until` a round."""
    if arm_of is None:
        arm_of, until = (0, 0), 0
    values, _ = _solve(
        world, arm_of, world.horizon if until is None else until, cells, world.horizon
    )
    if world.initial == "random":
        return float(np.trapezoid(values, dx=1 / cells))
    return float(interpolate(values, world.shares()[0]))


def values_from(world: EvolvingWorld, start: int, cells: int) -> Array:
    """The best policy's expected clicks from round `start` on, at each share of the grid."""
    return _solve(world, (0, 0), 0, cells, world.horizon, start)[0]


@lru_cache(maxsize=8)
def _later_values(world: EvolvingWorld, stride: int) -> Array:
    return _solve(world, (0, 0), 0, CELLS, stride)[1]


class Optimal:
    """Show the arm with the most expected clicks, now and later.

    Past 1,000 rounds, the value of the future is kept only for 1,000 evenly spaced ones.
    """

    can_lock = staticmethod(never)
    needs = ("matrix", "initial", "delta", "step_root")

    def __init__(self, setting: Setting) -> None:
        known = {k: getattr(setting, k) for k in ("matrix", "delta", "step_root", "horizon")}
        world = EvolvingWorld(**known)
        self.matrix, self.delta, self.step_root = world.rates, world.delta, world.step_root
        self.stride = -(-setting.horizon // KEPT_ROUNDS)
        self.later = _later_values(world, self.stride)
        self.shares = np.array(setting.initial)
        self.scores = np.zeros(setting.n_arms)

    def value(self, t: int, share: float, user_type: int, arm: int) -> float:
        later, step = self.later[(t - 1) // self.stride], step_size(t, self.delta, self.step_root)
        return self.matrix[user_type, arm] * click_worth(later, share, arm, step)

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        for arm in arms:
            self.scores[arm] = self.value(t, self.shares[0], user_type, arm)
        return argmax(self.scores, arms, rng)

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        if reward:
            attract(self.shares, arm, step_size(t, self.delta, self.step_root))
