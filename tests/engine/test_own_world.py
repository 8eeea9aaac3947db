import shutil
from functools import partial

import numpy as np
import pandas as pd
import pytest
from helpers import refusal

from driftbandits import EvolvingWorld, InputError, NewsWorld, compiled, run
from driftbandits.cli import main
from driftbandits.folders import PACKAGE


class Restaurants:
    """The evolving world as a reader would copy it."""

    def __init__(self, horizon, rng, delta=0.01):
        self.n_arms = self.n_types = 2
        self.matrix, self.shares = np.array([[0.8, 0.4], [0.2, 0.7]]), np.array([0.5, 0.5])
        self.initial, self.delta, self.step_root = self.shares.copy(), delta, 2

    def rate(self, t, user_type, arm):
        return self.matrix[user_type, arm]

    def visitor(self, t, rng):
        return int(rng.random() >= self.shares[0])

    def react(self, t, user_type, arm, reward):
        if reward:
            self.shares[arm] += self.delta / np.sqrt(t)
            self.shares /= self.shares.sum()


def regrets(world, policy, runs=2, **options):
    return run(world, [policy], runs=runs, jobs=1, **options)[policy]["regret"].tolist()


@pytest.mark.parametrize("policy", ["rbae", "ucb", "oracle", "planner", "optimal"])
def test_a_plain_copy_of_the_evolving_world_has_exactly_its_regret(policy):
    mine = regrets(partial(Restaurants, delta=0.2), policy, horizon=700)
    assert mine == regrets(EvolvingWorld(horizon=700, delta=0.2), policy)


def test_so_has_a_compiled_copy_and_one_in_other_processes():
    expected = run(EvolvingWorld(), ["rbae"], runs=8)["rbae"]["regret"].tolist()
    assert regrets(compiled(type("Fast", (Restaurants,), {})), "rbae", runs=8) == expected
    assert run(Restaurants, ["rbae"], runs=8, jobs=2)["rbae"]["regret"].tolist() == expected


@pytest.mark.parametrize("base", [NewsWorld, EvolvingWorld])
def test_a_subclass_that_changes_nothing_is_the_built_in_world(base):
    plain, expected = type("Plain", (base,), {}), regrets(base(horizon=900), "ucb")
    assert regrets(plain(horizon=900), "ucb") == regrets(plain, "ucb", horizon=900) == expected


def test_a_subclass_may_override_the_rate_and_its_regret_follows():
    class Halved(NewsWorld):
        def rate(self, t, user_type, arm):
            return super().rate(t, user_type, arm) / 2

    class Weakened(NewsWorld):
        def __init__(self, horizon, rng, factor):
            super().__init__(horizon, rng, arms=5)
            self.peak *= factor

    @compiled
    class Rewritten(NewsWorld):
        def rate(self, t, user_type, arm):
            return self.peak[arm] / np.sqrt(1 + (t - self.birth[arm]) * self.speed[arm]) / 2

    half = pytest.approx(np.divide(regrets(NewsWorld(horizon=300, arms=5), "random"), 2))
    assert regrets(Halved(horizon=300, arms=5), "random") == half
    assert regrets(partial(Weakened, factor=0.5), "random", horizon=300) == half
    assert regrets(partial(Rewritten, arms=5), "random", horizon=300) == half


def test_a_subclass_may_override_the_offer_and_the_reaction():
    class Closing(EvolvingWorld):
        def offered(self, t):
            return [0, 1] if t <= 100 else [1]

        def react(self, t, user_type, arm, reward):
            pass

    totals = run(Closing(horizon=300, initial=[1, 0]), ["greedy-oracle"], runs=1)["greedy-oracle"]
    assert totals["reward"][0] == pytest.approx(100 * 0.8 + 200 * 0.4)
    assert (totals["regret"][0], totals["final_share"][0]) == (0, 1)


def test_a_built_in_world_stays_a_value():
    world = NewsWorld(horizon=1e3)
    assert {world: 1}[NewsWorld(horizon=1000)] == 1
    with pytest.raises(ValueError, match="but"):
        world.horizon = 5


SOURCE = """import numpy as np
import driftbandits
{decorator}
class Mine:
    def __init__(self, horizon, rng, rates=(0.2, 0.6)):
        self.n_arms, self.rates = 2, np.array(rates)
        {init}

    def rate(self, t, user_type, arm):
        if t == 7 and arm == 1:
            {rate}
        return self.rates[arm]

    def offered(self, t):
        if t == 7:
            {offered}
        return np.arange(2)

    def visitor(self, t, rng):
        return {visitor}

    def react(self, t, user_type, arm, reward):
        {react}
"""
PARTS = dict.fromkeys(["init", "rate", "offered", "react"], "pass") | {
    "visitor": 0,
    "decorator": "",
}
OPTIONS = ["--horizon", "100", "--runs", "2", "--jobs", "1", "--policy", "random"]
FAULTS = [
    ({"rate": "return 1.5"}, "round 7, gave arm 1 the rate 1.5", "mine.py, line 11: return 1.5"),
    ({"offered": "return np.arange(0)"}, "round 7, offered no arm", "line 16"),
    ({"react": "self.rates[t] += 0"}, "round 2, raised IndexError", "line 23"),
    ({"visitor": "t // 9"}, "round 9, sent a visitor of type 1", "line 20"),
    ({"rate": "return np.nan"}, "round 7, gave arm 1 the rate nan", "line 11"),
    ({"rate": "return"}, "round 7, gave arm 1 the rate None", "line 11"),
    ({"offered": "return [1, 0]"}, "ascending", "line 16"),
    ({"offered": "return [0, 2]"}, "from 0 to 1", "line 16"),
    ({"offered": "return np.array([False, True])"}, "list of ints", "line 16"),
    ({"init": "1 / 0"}, "Mine, before round 1, raised ZeroDivisionError", "line 7: 1 / 0"),
    ({"init": "del self.n_arms"}, "must set self.n_arms", "not None"),
]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda **parts: (tmp_path / "mine.py").write_text(SOURCE.format(**PARTS | parts))


@pytest.mark.parametrize(
    ("fault", "what", "where"),
    FAULTS + [(f | {"decorator": "@driftbandits.compiled"}, *rest) for f, *rest in FAULTS[:4]],
)
def test_a_fault_names_the_round_and_the_line(write, capsys, fault, what, where):
    write(**fault)
    message = refusal(capsys, "run", "mine.py:Mine", *OPTIONS)
    assert what in message
    assert where in message


def test_the_command_passes_parameters_and_never_answers_from_the_cache(write):
    def reward(spec):
        assert main(["run", spec, *OPTIONS, "--cache", "cache", "--csv", "out.csv"]) == 0
        return pd.read_csv("out.csv")["reward"].tolist()

    write()
    assert reward("mine.py:Mine:rates=[0.25,0.25]") == [25, 25]
    write(init="self.rates *= 2")
    assert reward("mine.py:Mine:rates=[0.25,0.25]") == [50, 50]


@pytest.mark.parametrize(
    "policy", ["oracle", "greedy-oracle", "optimal", "steering-oracle", "planner"]
)
def test_a_policy_that_needs_more_than_the_world_gives_refuses_by_name(write, capsys, policy):
    write()
    assert f"{policy} needs" in refusal(capsys, "run", "mine.py:Mine", "--policy", policy)


def test_an_instance_of_a_readers_class_is_refused_with_the_remedy():
    with pytest.raises(InputError, match="not an instance"):
        run(Restaurants(10, None), ["rbae"])


def test_the_starter_world_runs_plain_and_compiled(tmp_path):
    plain = shutil.copy(PACKAGE / "book/starter/my_world.py", tmp_path)
    text = (tmp_path / "my_world.py").read_text()
    fast = tmp_path / "fast.py"
    fast.write_text(text.replace("\nclass", "\nimport driftbandits\n@driftbandits.compiled\nclass"))
    first, second = (regrets(f"{file}:MyWorld", "thompson", horizon=500) for file in (plain, fast))
    assert first == second
