"""Replay: scoring a policy on the events of a random log at which it agrees with the log."""

import numpy as np
from numpy.random import Generator

from driftbandits.decaying.articles import Articles
from driftbandits.decaying.world import NewsWorld
from driftbandits.loop import quickly
from driftbandits.policy import Array, Policy, Unwatched, stream
from driftbandits.races.catalogue import parse_policy


def replay(
    site: Articles, policy: Policy, _watcher: object, log: Generator, rng: Generator, kept: Array
) -> None:
    """Count in `kept` the events that the policy sees, and their clicks. `log` writes the log."""
    start = 1
    while start <= site.horizon:
        arms, stop = site.offered(start), site.next_offer_at(start)
        choice = policy.choose(kept[0] + 1, 0, arms, rng)
        for t in range(start, stop):
            shown, luck = arms[int(log.random() * len(arms))], log.random()
            if shown == choice:
                click = int(luck < site.rate(t, 0, shown))
                kept[0], kept[1] = kept[0] + 1, kept[1] + click
                policy.update(kept[0], 0, shown, click)
                choice = policy.choose(kept[0] + 1, 0, arms, rng)
        start = stop


def replayed(world: NewsWorld, policy: str, thinned: NewsWorld, logs: int, seed: int) -> Array:
    """The policy's click rate by replay, on a log of each of the world's first runs.

    The policy is set up for `thinned`, whose horizon is about the number of events that it sees.
    """
    make, rates = parse_policy(policy, thinned), []
    for run in range(logs):
        kept, streams = (
            np.zeros(2, np.int64),
            (stream(seed, run, k) for k in ("outcomes", "policy")),
        )
        quickly(
            replay, world.drawn(seed, run), make(thinned.setting()), Unwatched(), *streams, kept
        )
        rates.append(kept[1] / kept[0])
    return np.array(rates)
