"""The one loop that joins a world and a policy. The same source runs compiled and in plain Python."""

import math
import threading
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.random import Generator

from driftbandits.marks import jitable
from driftbandits.policy import (
    Array,
    Policy,
    Setting,
    Unwatched,
    Watcher,
    checkpoints,
    same_arms,
    stream,
)
from driftbandits.twofold import lent
from driftbandits.world import World, WorldLaw

Outcome = dict[str, Any]
"""One run's totals, their curves at the checkpoints, each type's last arm and when it last changed."""
_per_thread = threading.local()


@jitable()
def _read_offer(given: Any, n_arms: int) -> Array:
    offer, count, last = np.empty(len(given), np.int64), 0, -1
    for arm in given:
        if not last < arm < n_arms:
            raise ValueError("the offer is not an ascending list of arms")
        offer[count], count, last = arm, count + 1, int(arm)
    if count == 0:
        raise ValueError("the offer is empty")
    return offer


@jitable()
def _labels_on_offer(on_offer: Array, arm_of: Array, count: int) -> Array:
    labels, found = np.empty(count, np.int64), 0
    for label in range(len(arm_of)):
        if on_offer[arm_of[label]]:
            labels[found], found = label, found + 1
    return labels


def play(
    world: World,
    policy: Policy,
    watcher: Watcher,
    outcomes: Generator,
    rng: Generator,
    marks: Array,
    curves: Array,
    last: Array,
    on_offer: Array,
    arm_of: Array,
) -> None:
    """Fill in (regret, reward, first type's share) at each mark, and each type's last arm and switch.

    The policy knows each arm by a label, and `arm_of` has the arm behind each.
    The caller makes the arrays, since making them here would be slow to compile.
    """
    arms = labels = original = np.empty(0, np.int64)
    last_arm, last_switch = last[0], last[1]
    start, regret, earned = 1, 0.0, 0.0
    players = world, policy, watcher
    outcomes, rng, behind = lent(outcomes, players), lent(rng, players), lent(arm_of, players)
    for mark in range(len(marks)):
        while start <= marks[mark]:
            offer = _read_offer(world.offered(start), len(on_offer))
            if not same_arms(offer, arms):
                for each in arms:
                    on_offer[each] = 0
                arms = offer
                for each in arms:
                    on_offer[each] = 1
                original = _labels_on_offer(on_offer, arm_of, len(arms))
                fresh = _labels_on_offer(on_offer, arm_of, len(arms))
                # Comparing keeps the old array alive, so the new one has another address. `OfferAware`
                # relies on that.
                labels = labels if same_arms(fresh, labels) else fresh
            choices, shown = lent(arms, players), lent(labels, players)
            stop = min(world.next_offer_at(start), marks[mark] + 1)
            for t in range(start, stop):
                user_type = world.visitor(t, outcomes)
                if not 0 <= user_type < len(last_arm):
                    raise IndexError("the visitor has no such type")
                label = policy.choose(t, user_type, shown, rng)
                if not 0 <= label < len(on_offer):
                    raise IndexError("the policy chose an arm that is not on offer")
                arm = int(behind[label])
                if not on_offer[arm]:
                    raise IndexError("the policy chose an arm that is not on offer")
                rate = world.rate(t, user_type, arm)
                regret += world.best_on_offer(t, user_type, choices, arm, rate) - rate
                earned += rate
                reward = int(outcomes.random() < rate)
                watcher.see(t, user_type, choices, arm, reward, policy)
                policy.update(t, user_type, label, reward)
                world.react(t, user_type, arm, reward)
                last_switch[user_type] = max(
                    last_switch[user_type], t * (arm != last_arm[user_type])
                )
                last_arm[user_type] = arm
            if not same_arms(labels, original):
                raise ValueError("the policy wrote into `arms`")
            start = stop
        curves[0, mark], curves[1, mark], curves[2, mark] = regret, earned, world.first_type_share()


def plainly(loop: Callable[..., Any], *arguments: Any) -> Any:
    """In place of `quickly`: the same loop in the interpreter."""
    return loop(*arguments)


@cache
def compiler() -> Callable[..., Any] | None:
    """Imported on first use, since numba is slow to import and may be absent."""
    try:
        from driftbandits.compiler.run import run_compiled
    except ModuleNotFoundError as error:
        if (error.name or "numba").partition(".")[0] not in ("numba", "llvmlite"):
            raise
        return None
    return run_compiled


def quickly(loop: Callable[..., Any], *arguments: Any) -> Any:
    """`loop(world, policy, watcher, ...)` as machine code, where numba is installed."""
    return (compiler() or plainly)(loop, *arguments)


@lru_cache(maxsize=4096)
def _first_state(seed: int, run: int, purpose: str) -> Any:
    return stream(seed, run, purpose).bit_generator.state  # the same for every policy


def _rewound(seed: int, run: int, purpose: str) -> Generator:
    """`stream` in this thread's own generator. Handing numba a new one costs 3,000 rounds."""
    generators = vars(_per_thread)
    if purpose not in generators:
        generators[purpose] = stream(seed, run, purpose)
    generator: Generator = generators[purpose]
    generator.bit_generator.state = _first_state(seed, run, purpose)
    return generator


def arms_by_label(seed: int, run: int, n_arms: int) -> Array:
    """A shuffle, which is the same for every policy in this run."""
    return stream(seed, run, "labels").permutation(n_arms)


def play_run(
    world: World,
    policy: Policy,
    watcher: Watcher | None = None,
    seed: int = 0,
    run: int = 0,
    call: Callable[..., Any] = quickly,
    rounds: int | None = None,
    best_in_bulk: Array | float | None = None,
    relabelled: bool = False,
) -> Outcome:
    """`play` a drawn world with this run's random numbers, to its horizon or for some `rounds`."""
    source = _rewound if call is quickly else stream
    streams = source(seed, run, "outcomes"), source(seed, run, "policy")
    marks = checkpoints(rounds or world.horizon)
    curves, last = np.zeros((3, len(marks))), np.full((2, world.n_types), -1)
    scratch = np.zeros(world.n_arms, np.int64)
    arm_of = arms_by_label(seed, run, world.n_arms) if relabelled else np.arange(world.n_arms)
    arrays = marks, curves, last, scratch, arm_of.astype(np.int64)
    call(play, world, policy, watcher or Unwatched(), *streams, *arrays)
    (regret, reward, share), (last_arm, last_switch) = curves, last
    regret = regret + (world.best_in_bulk() if best_in_bulk is None else best_in_bulk)
    totals = {"regret": regret[-1], "reward": reward[-1]}
    totals |= {"last_arm": last_arm, "last_switch": last_switch}
    shares = {} if math.isnan(share[-1]) else {"final_share": share[-1], "share_curve": share}
    return totals | shares | {"regret_curve": regret, "reward_curve": reward}


@lru_cache(maxsize=1024)
def _best_in_bulk(law: WorldLaw, seed: int, run: int) -> Array | float:
    return law.drawn(seed, run).best_in_bulk()  # the same for every policy


def simulate(
    law: WorldLaw,
    make_policy: Callable[[Setting], Policy],
    seed: int = 0,
    run: int = 0,
    watcher: Watcher | None = None,
    call: Callable[..., Any] = quickly,
    rounds: int | None = None,
    relabelled: bool = False,
) -> Outcome:
    """Draw one run of a built-in world, and play it."""
    world = law.drawn(seed, run)
    policy = make_policy(law.setting(seed, run, getattr(make_policy, "is_oracle", False)))
    in_bulk = type(world).best_in_bulk is not World.best_in_bulk
    best = _best_in_bulk(law, seed, run) if in_bulk else 0.0
    return play_run(world, policy, watcher, seed, run, call, rounds, best, relabelled)
