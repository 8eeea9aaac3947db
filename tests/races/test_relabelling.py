from dataclasses import replace

import numpy as np
import pytest

import driftbandits as db
from driftbandits import loop
from driftbandits.engine.jobs import Job
from driftbandits.engine.players import Players
from driftbandits.policy import History
from driftbandits.races.catalogue import parse_policy, parse_world
from driftbandits.races.contest import as_contestant

NEWS = db.NewsWorld(horizon=400, arms=9, initial_arms=3, lifetime=0.4)
DINING = db.EvolvingWorld(horizon=400, matrix=[[0.8, 0.4, 0.1], [0.2, 0.7, 0.3]], delta=0.5)


class Rota:
    def __init__(self, horizon, rng):
        self.n_arms, self.n_types, self.rates = 5, 2, rng.random(5)

    def rate(self, t, user_type, arm):
        return self.rates[arm] / (1 + user_type)

    def offered(self, t):
        return [arm for arm in range(5) if arm != t // 7 % 5]

    def visitor(self, t, rng):
        return int(rng.random() < 0.5)


class Lowest:
    def __init__(self, setting):
        self.chosen = -1

    def choose(self, t, user_type, arms, rng):
        for k in range(1, len(arms)):
            if arms[k] <= arms[k - 1]:
                raise ValueError("not ascending")
        self.chosen = arms[0]
        return self.chosen

    def update(self, t, user_type, arm, reward):
        if arm != self.chosen:
            raise ValueError("told of another arm")


@db.compiled
class FastLowest(Lowest):
    pass


def players(world, policy, relabelled=True):
    return Players(world, replace(parse_policy(policy, world), relabelled=relabelled))


@pytest.mark.parametrize(
    ("world", "policy"), [(NEWS, "decaying-ucb"), (DINING, "thompson"), (Rota, "rbae")]
)
def test_with_unshuffled_labels_a_run_is_the_usual_one(world, policy, monkeypatch):
    monkeypatch.setattr(loop, "arms_by_label", lambda seed, run, n: np.arange(n))
    world = parse_world(world, 400)
    np.testing.assert_equal(*(players(world, policy, way).play(3, 1) for way in (True, False)))


@pytest.mark.parametrize("world", [NEWS, DINING, Rota])
def test_the_lowest_label_is_the_arm_that_the_run_put_first(world):
    spec, firsts = parse_world(world, 400), set()
    for run in range(6):
        drawn = Rota(400, np.random.default_rng(0)) if world is Rota else world.drawn(2, run)
        order, history = loop.arms_by_label(2, run, drawn.n_arms), History(400)
        players(spec, Lowest).play(2, run, history)
        wanted = [next(arm for arm in order if arm in drawn.offered(t)) for t in range(1, 401)]
        assert history.arms.tolist() == wanted
        firsts.add(order[0])
    assert len(firsts) > 1


@pytest.mark.filterwarnings("error")
def test_a_compiled_entry_stays_compiled():
    fast = players(NEWS, FastLowest)
    np.testing.assert_equal(fast.play(0, 1), players(NEWS, Lowest).play(0, 1))
    assert not fast.interpreted


def test_relabelled_runs_are_cached_apart():
    spec = parse_policy("rbae", DINING)
    assert Job(DINING, spec, 0, [0]).key() != Job(DINING, as_contestant(spec), 0, [0]).key()


def test_only_benchmarks_that_need_the_labels_are_told():
    told = ["oracle", "steering-oracle", "optimal", "planner:head_start=0", "thompson:head_start=1"]
    field = [*told, "thompson", "shared-thompson", "rbae", "ucb", "exp3s", Lowest]
    assert [k for k in field if not as_contestant(parse_policy(k, DINING)).relabelled] == told
