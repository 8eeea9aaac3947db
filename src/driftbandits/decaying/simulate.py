"""The round-by-round loop of paper 1. The same source runs compiled and in plain Python."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from driftbandits.compiler import run_compiled
from driftbandits.decaying.articles import Schedule
from driftbandits.policy import Array, Policy, Unwatched, checkpoints, stream


def play(
    articles: Schedule,
    policy: Policy,
    watcher: Any,
    outcomes: Generator,
    rng: Generator,
    marks: Array,
) -> Array:
    """Return the summed click rate of the chosen arms up to each round in `marks`."""
    shelf = np.empty(len(articles.birth), np.int64)
    earned = np.zeros(len(marks))
    start, total = 1, 0.0
    for mark in range(len(marks)):
        while start <= marks[mark]:
            count, change = articles.offered(start, shelf)
            arms, stop = shelf[:count], min(change, marks[mark] + 1)
            for t in range(start, stop):
                arm = policy.choose(t, 0, arms, rng)
                if not (0 <= arm < len(shelf) and articles.birth[arm] <= t < articles.death[arm]):
                    raise IndexError("the policy chose an arm that is not on offer")
                rate = articles.rate(arm, t)
                reward = int(outcomes.random() < rate)
                watcher.see(t, 0, arms, arm, reward, policy)
                policy.update(t, 0, arm, reward)
                total += rate
            start = stop
        earned[mark] = total
    return earned


def play_run(
    articles: Schedule,
    policy: Policy,
    watcher: Any = None,
    seed: int = 0,
    run: int = 0,
    call: Callable[..., Any] = run_compiled,
) -> Array:
    """`play` with this run's random numbers, up to each checkpoint."""
    streams = stream(seed, run, "outcomes"), stream(seed, run, "policy")
    marks = checkpoints(articles.horizon)
    return call(play, articles, policy, watcher or Unwatched(), *streams, marks)


def _sum_best_rates(articles: Schedule, _policy: Any, _watcher: Any, marks: Array) -> Array:
    shelf = np.empty(len(articles.birth), np.int64)
    best = np.empty(1024)
    sums = np.zeros(len(marks))
    start, total = 1, 0.0
    for mark in range(len(marks)):
        while start <= marks[mark]:
            count, change = articles.offered(start, shelf)
            length = min(change, marks[mark] + 1, start + len(best)) - start
            best[:length], floor = 0.0, 0.0
            for arm in shelf[:count][::-1]:  # the young tend to lead, which rules out the rest
                if articles.rate_ceiling(arm, start) >= floor:
                    for step in range(length):
                        best[step] = max(best[step], articles.rate(arm, start + step))
                    floor = best[:length].min()
            for step in range(length):
                total += best[step]
            start += length
        sums[mark] = total
    return sums


def best_reward(articles: Schedule) -> Array:
    """The summed click rate of each round's best arm, up to each checkpoint."""
    marks = checkpoints(articles.horizon)
    return run_compiled(_sum_best_rates, articles, Unwatched(), Unwatched(), marks)


def _tabulate(articles: Schedule, _policy: Any, _watcher: Any, rounds: Array) -> Array:
    rates = np.full((len(rounds), len(articles.birth)), np.nan)
    for row, t in enumerate(rounds):
        for arm in range(len(articles.birth)):
            if articles.birth[arm] <= t < articles.death[arm]:
                rates[row, arm] = articles.rate(arm, t)
    return rates


def true_rates(articles: Schedule, rounds: Array) -> Array:
    """Click rates with shape (rounds, arms); NaN where an arm is not on offer."""
    return run_compiled(_tabulate, articles, Unwatched(), Unwatched(), np.array(rounds, np.int64))
