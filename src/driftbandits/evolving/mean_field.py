"""The audience without its noise, for a fixed map from user types to arms."""

import math

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.linalg import expm

from driftbandits.evolving.audience import clock
from driftbandits.evolving.world import EvolvingWorld, Map
from driftbandits.policy import Array


def greedy_map(world: EvolvingWorld) -> Array:
    return world.rates.argmax(axis=1)


def oracle_map(world: EvolvingWorld) -> Array:
    return np.full(world.n_types, world.rates.max(axis=0).argmax())


def flow(world: EvolvingWorld, arm_of: Map) -> Array:
    """Q, whose entry (k, u) is the rate at which users of type u draw in users of type k."""
    types = np.arange(world.n_types)
    return (types[:, None] == np.asarray(arm_of)) * world.rates[types, arm_of]


def shares_at(world: EvolvingWorld, arm_of: Map, rounds: Array, start: float = 1) -> Array:
    """The closed form, exp(QΓ) s(1) scaled to sum to 1, with shape (ascending rounds, types).

    The world's initial shares are those of round `start`.
    """
    steps = np.diff([clock(t, world.delta, world.step_root) for t in (start, *rounds)])
    pieces = np.ceil(steps / 100).clip(1)  # scaling after each piece keeps exp from overflowing
    moves = expm(flow(world, arm_of) * (steps / pieces)[:, None, None])
    shares, path = np.array(world.shares()), []
    for move, repeats in zip(moves, pieces, strict=True):
        for _ in range(int(min(repeats, 100))):  # after so many, the shares have settled
            shares = move @ shares
            shares /= shares.sum()
        path.append(shares)
    return np.array(path)


def reward_until(world: EvolvingWorld, arm_of: Map, rounds: Array) -> Array:
    """Clicks up to each of these rounds, which must start at 1 and lie close together."""
    rate = shares_at(world, arm_of, rounds) @ world.rates[np.arange(world.n_types), arm_of]
    return rate[0] + cumulative_trapezoid(rate, rounds, initial=0)


def repair_round(world: EvolvingWorld, arm_of: Map, rounds: int) -> float:
    """After `rounds` of this map, when two types' shares can be back on greedy play's path.

    The repair shows everyone the arm of the type that fell behind. It is infinite if that has not
    worked by round 10⁹.
    """
    times = np.geomspace(rounds + 1, 1e9, 4000)
    path, dented = shares_at(world, greedy_map(world), times), shares_at(world, arm_of, times[:1])
    behind = int((dented[0] - path[0]).argmin())
    repair = shares_at(world.but(initial=dented[0].clip(0, 1)), [behind] * 2, times, times[0])
    return float(min(times[repair[:, behind] >= path[:, behind] - 1e-12], default=math.inf))


def overtaking_round(world: EvolvingWorld, limit: float = 1e9) -> float | None:
    """The round from which Oracle has earned more than Greedy-Oracle, if that is before `limit`."""
    rounds = np.geomspace(1, limit, 4000)
    oracle, greedy = (reward_until(world, pick(world), rounds) for pick in (oracle_map, greedy_map))
    lead = oracle - greedy
    if lead[-1] <= 1e-9 * limit:
        return None
    last = max(np.flatnonzero(lead <= 0), default=0)
    return float(np.interp(0, lead[last : last + 2], rounds[last : last + 2]))
