"""Runs in which a policy knows the arms only by labels that the run has shuffled.

The world is untouched, so a click on an arm does what it always did, whatever the arm is called.
"""

import hashlib
import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from driftbandits.loop import _read_offer
from driftbandits.marks import jitable
from driftbandits.policy import Array, Policy, Watcher, same_arms
from driftbandits.twofold import lent
from driftbandits.world import World

LABELS = 5  # `policy.stream` has 0 to 2, and `own.seeding` 3 and 4


def arms_by_label(seed: int, run: int, n_arms: int) -> Array:
    """The arm behind each label, which is the same for every policy in this run."""
    entropy = np.random.SeedSequence(seed, spawn_key=(run, LABELS))
    return Generator(np.random.PCG64(entropy)).permutation(n_arms)


@jitable()
def _labels_on_offer(on_offer: Array, arm_of: Array, count: int) -> Array:
    labels, found = np.empty(count, np.int64), 0
    for label in range(len(arm_of)):
        if on_offer[arm_of[label]]:
            labels[found], found = label, found + 1
    return labels


def play_relabelled(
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
    """`loop.play`, with labels between the policy and all else. A test holds the two together.

    It is no wrapper round the policy, because a compiled object cannot hold another.
    """
    arms = labels = original = np.empty(0, np.int64)
    last_arm, last_switch = last[0], last[1]
    start, regret, earned = 1, 0.0, 0.0
    players = world, policy, watcher
    outcomes, rng = lent(outcomes, players), lent(rng, players)
    for mark in range(len(marks)):
        while start <= marks[mark]:
            offer = _read_offer(world.offered(start), len(on_offer))
            if not same_arms(offer, arms):
                for each in arms:
                    on_offer[each] = 0
                arms = offer
                for each in arms:
                    on_offer[each] = 1
                labels = _labels_on_offer(on_offer, arm_of, len(arms))
                original = _labels_on_offer(on_offer, arm_of, len(arms))
            choices, shown = lent(arms, players), lent(labels, players)
            stop = min(world.next_offer_at(start), marks[mark] + 1)
            for t in range(start, stop):
                user_type = world.visitor(t, outcomes)
                if not 0 <= user_type < len(last_arm):
                    raise IndexError("the visitor has no such type")
                label = policy.choose(t, user_type, shown, rng)
                if not (0 <= label < len(on_offer) and on_offer[arm_of[label]]):
                    raise IndexError("the policy chose an arm that is not on offer")
                arm = int(arm_of[label])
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


# Machine code is filed under a loop's name and runs under a job's key, so both carry this file's hash.
VERSION = hashlib.sha256(inspect.getsource(sys.modules[__name__]).encode()).hexdigest()[:16]
play_relabelled.__qualname__ += f"_{VERSION}"


def relabelling(call: Callable[..., Any], seed: int, run: int) -> Callable[..., Any]:
    """A `call` for `play_run` that plays this run under its labels."""

    def with_labels(_loop: Callable[..., Any], world: World, *rest: Any) -> Any:
        return call(play_relabelled, world, *rest, arms_by_label(seed, run, world.n_arms))

    return with_labels
