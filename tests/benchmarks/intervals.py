"""How often a 95% interval holds the truth. A large pool of runs stands for all possible runs."""

from itertools import combinations

import numpy as np
from measuring import show

from driftbandits import EvolvingWorld, NewsWorld, Results, run
from driftbandits.engine.results import by_world
from driftbandits.engine.stakes import with_stakes
from driftbandits.races.catalogue import DECAYING, EVOLVING, parse_policy
from driftbandits.races.race import run_worlds
from driftbandits.studies.grids import random_worlds

SEED, REPEATS = 4242, 400  # the method was chosen on seed 901
COPY = "a reader's copy of rec"
FIELD = [*EVOLVING, "rec:by=means", "rbae:draw=alternate", "ucb:c=0.2", "ucb:c=0.35"]
WORLDS = {
    "the paper's matrix": (EvolvingWorld(), FIELD, 30_000),
    "random shares": (EvolvingWorld(initial="random"), FIELD, 10_000),
    "rates 0.3 to 0.1": (EvolvingWorld(matrix=[[0.3, 0.1], [0.1, 0.2]]), FIELD, 10_000),
    "rates 0.7 to 0.5": (EvolvingWorld(matrix=[[0.7, 0.5], [0.5, 0.6]]), FIELD, 10_000),
    "news": (NewsWorld(horizon=5000, arms=20), [*DECAYING, "rec", "be", "rbae", "thompson"], 1500),
}
COLUMNS = "run", "regret", "last_switch"


def judge(name, pool, samples):
    """The worst policy and pair. `samples` are races drawn from `pool`."""
    truth = {label: pool[label]["regret"].mean() for label in pool}
    means = {k: np.mean([race.mean(k).side(truth[k]) == 0 for race in samples]) for k in truth}
    gaps, wrong = {}, {}
    for a, b in combinations(truth, 2):
        found, gap = [race.difference(a, b) for race in samples], truth[a] - truth[b]
        gaps[f"{a} - {b}"] = np.mean([each.side(gap) == 0 for each in found])
        wrong[f"{a} - {b}"] = np.mean([each.side() * np.sign(gap) < 0 for each in found])
    for what, shares in ("means", means), ("differences", gaps):
        worst = min(shares, key=shares.get)
        show(f"{name}: {what} ({worst})", 100 * shares[worst], "% cover", at_least=90, limit=90)
    show(f"{name}: signs", 100 * max(wrong.values()), "% wrong", at_most=5, limit=5)


def drawn(pool, specs, rows):
    tables = {k: {column: pool[k][column][rows] for column in COLUMNS} for k in pool}
    return Results({k: with_stakes(tables[k], pool.world, specs.get(k)) for k in pool}, pool.world)


def coverage():
    rng = np.random.default_rng(SEED)
    for name, (world, policies, size) in WORLDS.items():
        specs = {policy: parse_policy(policy, world) for policy in policies}
        pool = run(world, policies, runs=size, seed=SEED)
        pool = Results({**pool, COPY: pool["rec"]}, world)  # the same rows, known by play alone
        for runs in 20, 100, 500:
            samples = [drawn(pool, specs, rng.integers(size, size=runs)) for _ in range(REPEATS)]
            judge(f"{name}, {runs} runs", pool, samples)
            if name == "the paper's matrix":
                found = [race.mean("thompson") for race in samples]
                width = max((each.high - each.low) / each.mean for each in found)
                show("  Thompson's widest interval", width, "x its mean", at_most=1, limit=1)
    worlds = random_worlds(EvolvingWorld(), 3000, SEED)
    each = run_worlds(worlds, ["rec", "rec:by=means", "be", "rbae", "thompson"], 2, SEED, True)
    each = [
        Results({k: {c: r[k][c] for c in ("run", "regret", "stake")} for k in r}, None)
        for r in each
    ]
    for count in 25, 200:
        picks = rng.integers(len(each), size=(REPEATS, count))
        samples = [by_world([each[k] for k in row]) for row in picks]
        judge(f"{count} random matrices", by_world(each), samples)
