"""Replay: scoring a policy on those events of a random log at which it agrees with the log."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from driftbandits.decaying.articles import Articles
from driftbandits.decaying.world import NewsWorld
from driftbandits.loop import quickly
from driftbandits.policy import Array, Policy, Setting, Unwatched, same_arms, stream


def _replay(
    site: Articles, policy: Policy, _watcher: object, log: Generator, rng: Generator, rounds: int
) -> float:
    """The click rate on the kept events, in at most so many of the policy's rounds."""
    start, played, kept, clicks, choice = 1, 0, 0, 0, -1
    arms = site.offered(1)
    while start <= site.horizon:
        offer, stop = site.offered(start), site.next_offer_at(start)
        if not same_arms(offer, arms):  # made while the old one lives: see `OfferAware`
            arms, choice = offer, -1
        for t in range(start, stop):
            if choice < 0 and played < rounds:  # a choice stands until the log agrees with it
                played += 1
                choice = policy.choose(played, 0, arms, rng)
            shown, luck = arms[int(log.random() * len(arms))], log.random()
            if shown == choice:
                click = int(luck < site.rate(t, 0, shown))
                policy.update(played, 0, shown, click)
                kept, clicks, choice = kept + 1, clicks + click, -1
        start = stop
    return clicks / max(kept, 1)


def replayed(
    world: NewsWorld, make: Callable[[Setting], Policy], setting: Setting, logs: int, seed: int
) -> Array:
    """A policy's click rate by replay, on a log of each of the world's first runs."""
    rates = []
    for run in range(logs):
        streams = stream(seed, run, "outcomes"), stream(seed, run, "policy")
        site = world.drawn(seed, run)
        rates.append(quickly(_replay, site, make(setting), Unwatched(), *streams, setting.horizon))
    return np.array(rates)
