"""The speed and memory targets. `make bench` runs them all, and `ARGS='rerun builds'` some."""

import os
import resource
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import waits
from in_page import playgrounds
from intervals import coverage
from logs import planted_logs
from measuring import regressions, seconds, show

from driftbandits import EvolvingWorld, NewsWorld, run
from driftbandits.decaying import DecayingUCB
from driftbandits.decaying.policies.decaying_ucb import feature_speeds
from driftbandits.loop import play_run, simulate
from driftbandits.policy import stream
from driftbandits.races.catalogue import parse_policy
from driftbandits.races.race import run_worlds
from driftbandits.studies import grids

WORLD, C = NewsWorld(horizon=10**6), 0.1
os.environ |= {"DRIFTBANDITS_CACHE": "off"}


def compiled(make, world=WORLD, repeats=3):
    """Nanoseconds a round for the whole loop, world included, and the clicks earned."""
    tiny = world.but(horizon=10)
    play_run(tiny.drawn(0, 0), make(tiny.setting()))
    earned = []

    def work():
        earned.append(
            play_run(world.drawn(0, 0), make(world.setting()), best_in_bulk=0.0)["reward"]
        )

    return min(seconds(work) for _ in range(repeats)) / world.horizon * 1e9, earned[0]


def numpy_loop(features):
    """Algorithm 1 vectorised over the arms, on the same run; returns the clicks earned."""
    articles, n, D = WORLD.drawn(0, 0), WORLD.horizon, features + 1
    speeds = np.array(feature_speeds(features, WORLD.decay_scale * n))
    inverse, theta = np.tile(np.eye(D), (WORLD.arms, 1, 1)), np.zeros((WORLD.arms, D))
    outcomes, rng, earned = stream(0, 0, "outcomes"), stream(0, 0, "policy"), 0.0
    counts = np.searchsorted(articles.birth, np.arange(1, n + 1), "right").tolist()
    for t, count in enumerate(counts, start=1):
        age = t - articles.birth[:count]
        x = 1 / np.sqrt(1 + age[:, None] * speeds)
        gain = np.einsum("ijk,ik->ij", inverse[:count], x)
        estimate, variance = np.einsum("ij,ij->i", x, theta[:count]), np.einsum("ij,ij->i", x, gain)
        index = estimate + C * np.sqrt(np.log(age + 1) * variance)
        best = np.flatnonzero(index == index.max())
        arm = best[int(rng.random() * len(best))] if len(best) > 1 else best[0]
        rate = articles.rate(t, 0, arm)
        step = gain[arm] / (1 + variance[arm])
        theta[arm] += step * ((outcomes.random() < rate) - estimate[arm])
        inverse[arm] -= np.outer(step, gain[arm])
        earned += rate
    return earned


def river_loop(linucb, rounds):
    """river's LinUCB with an arm's own features, on rounds spread over the same run."""
    articles, speeds = WORLD.drawn(0, 0), feature_speeds(3, WORLD.decay_scale * WORLD.horizon)
    policy, outcomes = linucb(seed=0), stream(0, 0, "outcomes")
    for t in np.linspace(1, WORLD.horizon, rounds).astype(int).tolist():
        arms = np.flatnonzero(articles.birth <= t).tolist()
        context = {k: (1 + speed * t) ** -0.5 for k, speed in enumerate(speeds)}
        arm = policy.pull(arms, context=context)
        policy.update(arm, context, float(outcomes.random() < articles.rate(t, 0, arm)))


def one_core():
    print("One core, n = 1e6, c = 0.1")
    fast = {}
    for d in 3, 5, 9:
        full, full_earned = compiled(partial(DecayingUCB, features=d, c=C))
        fast[d] = compiled(parse_policy(f"decaying-ucb:features={d},c={C}", WORLD))
        assert fast[d][1] == full_earned
        show(f"Decaying-UCB-{d}, full scan", full, "ns/round")
        show(f"Decaying-UCB-{d}", fast[d][0], "ns/round")
        show(f"Decaying-UCB-{d}, gain over the full scan", full / fast[d][0], "x", at_least=10)
    earned = []
    slow = seconds(lambda: earned.append(numpy_loop(3))) / WORLD.horizon * 1e9
    assert np.isclose(earned[0], fast[3][1], rtol=1e-9), "the NumPy loop did other work"
    show("Decaying-UCB-3, vectorised NumPy", slow, "ns/round")
    show("Decaying-UCB-3, gain over NumPy", slow / fast[3][0], "x", at_least=150)
    try:
        from river.bandit import LinUCBDisjoint
    except ImportError:
        print("river is not installed; it comes with the `bench` extra")
    else:
        river = seconds(lambda: river_loop(LinUCBDisjoint, 2000)) / 2000 * 1e9
        show("river's LinUCB, 4 weights an arm, 2,000 rounds", river, "ns/round")
    for policy in f"ucb:c={C}", "exp3s", "random", "discounted-ucb", "sliding-ucb":
        show(policy, compiled(parse_policy(policy, WORLD))[0], "ns/round")
    for policy in "raw-ucb", "raw-ucb:bound=small-rates", "gamma-poisson", "d-linucb:batch=250":
        show(policy, compiled(parse_policy(policy, WORLD))[0], "ns/round", at_most=300)
    show("pooled", compiled(parse_policy("pooled", WORLD))[0], "ns/round", at_most=2000)
    show("forecast", compiled(parse_policy("forecast", WORLD))[0], "ns/round", at_most=1000)


def scaling():
    policy, base = parse_policy("decaying-ucb", WORLD), None
    for n in 10**6, 10**7, 10**8:
        world = NewsWorld(horizon=n)
        cost = seconds(partial(simulate, world, policy)) / n * 1e9
        base = base or cost
        show(
            f"Decaying-UCB-3 with its regret, n = {n:.0e}",
            cost,
            "ns/round",
            at_most=round(1.2 * base),
        )


def paper_two():
    world, five = EvolvingWorld(), grids.EVOLVING_POLICIES
    run(world, five, runs=1)
    close = world.but(matrix=[[0.9, 0.8], [0.75, 0.85]])
    fixed = [world, close, world.but(initial=[0.1, 0.9]), world.but(initial="random")]
    took = seconds(lambda: run_worlds(fixed, five, 500, 0))
    took += seconds(lambda: run_worlds(grids.random_worlds(world, 25, 0), five, 50, 0, True))
    show("Paper 2, every experiment, all cores", took, "s", at_most=30)


def steering():
    for types, horizon in (2, 500), (2, 50_000), (4, 50_000):
        world = grids.random_worlds(EvolvingWorld(matrix=np.eye(types), horizon=horizon), 1, 0)[0]
        names = "thompson", "planner", "steering-oracle", "shared-thompson"
        cost = {name: _whole_runs(world, parse_policy(name, world)) for name in names}
        where = f"{types} types, n = {horizon:,}"
        for name in names:
            show(f"{name}, {where}", cost[name], "ns/round")
        show(f"Planner ÷ Thompson, {where}", cost["planner"] / cost["thompson"], "x", at_most=5)


def _whole_runs(world, policy, runs=20):
    """Nanoseconds a round, with the making of the policy. The first of the three may compile."""

    def work():
        for number in range(runs):
            simulate(world, policy, run=number)

    return min(seconds(work) for _ in range(3)) / runs / world.horizon * 1e9


def small_rerun():
    command = [sys.executable, "-m", "driftbandits", "run", "decaying", "--runs", "3"]
    with tempfile.TemporaryDirectory() as folder:
        options = {"env": os.environ | {"NUMBA_CACHE_DIR": folder}, "capture_output": True}
        for when in "first time, compiling", "again":
            took = seconds(lambda: subprocess.run(command, check=True, **options))
            show(f"`run decaying --runs 3`, {when}", took, "s")


ENTRY = """
import numpy as np

class Entry:
    def __init__(self, setting):
        self.shown = np.ones((setting.n_types, setting.n_arms))
        self.clicks = np.ones_like(self.shown)

    def choose(self, t, user_type, arms, rng):
        shown, clicks = self.shown[user_type, arms], self.clicks[user_type, arms]
        return arms[np.argmax(clicks / shown + {c} * np.sqrt(np.log(t) / shown))]

    def update(self, t, user_type, arm, reward):
        self.shown[user_type, arm] += 1
        self.clicks[user_type, arm] += reward
"""


def contest():
    with tempfile.TemporaryDirectory() as folder:
        for number in range(30):
            Path(folder, f"entry{number}.py").write_text(ENTRY.format(c=number / 20))
        command = [sys.executable, "-m", "driftbandits", "run", "evolving", "--entries", folder]
        took = seconds(lambda: subprocess.run(command, check=True, capture_output=True))
    show("A contest of 30 plain-Python entries, all cores", took, "s", at_most=180)


def long_log():
    rows = """SELECT TIMESTAMP '2024-01-10' + to_milliseconds(i * 200) AS timestamp,
        i // 20000 + hash(i) % 20 AS item, (hash(i + 7) % 20 = 0)::INT AS click FROM range(10000000) r(i)"""
    with tempfile.TemporaryDirectory() as folder:
        write = f"import duckdb; duckdb.sql({rows!r}).write_csv('log.csv')"
        subprocess.run([sys.executable, "-c", write], cwd=folder, check=True, capture_output=True)
        options = ["log.csv", "--policy", "random", "--runs", "1", "--horizon", "1000"]
        command = [sys.executable, "-m", "driftbandits", "run", "log", *options]
        for _ in range(2):  # the first time may compile
            took = seconds(
                lambda: subprocess.run(command, cwd=folder, check=True, capture_output=True)
            )
    show("`run log` on a CSV of 1e7 rows", took, "s", at_most=30)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    show("Its peak memory", peak, "MB", at_most=2000)


def many_articles():
    """Per article, so that a linear cost gives the same figure each time."""
    base = None
    for arms in 1000, 2000, 4000, 10000:
        world = NewsWorld(horizon=10**5, arms=arms)
        work = partial(simulate, world, parse_policy("decaying-ucb", world))
        cost = min(seconds(work) for _ in range(3)) / arms * 1e6
        base = base or cost
        show(f"Decaying-UCB-3 among {arms:,} articles", cost, "µs/article", at_most=round(2 * base))


ALONE = [
    one_core,
    scaling,
    many_articles,
    paper_two,
    steering,
    small_rerun,
    contest,
    long_log,
    coverage,
    planted_logs,
    playgrounds,
]
SIDE_BY_SIDE = [waits.commands, waits.builds, waits.rerun, waits.plain_class, waits.protocol]

if __name__ == "__main__":
    known = {part.__name__: part for part in [*ALONE, *SIDE_BY_SIDE, waits.whole_protocol]}
    names = ["whole_protocol" if name == "--protocol" else name for name in sys.argv[1:]]
    if set(names) - set(known):
        sys.exit(f"Choose among: {' '.join(known)}")
    parts = [known[name] for name in names] or ALONE + SIDE_BY_SIDE
    for part in (part for part in parts if part in ALONE):
        part()
    if jobs := [part for part in parts if part not in ALONE]:
        waits.measure(jobs)
    sys.exit(f"Regressions: {', '.join(regressions)}" if regressions else 0)
