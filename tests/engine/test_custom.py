import shutil

import pandas as pd
import pytest
from helpers import refusal

import driftbandits
from driftbandits import EvolvingWorld, NewsWorld, run
from driftbandits.cli import main
from driftbandits.folders import PACKAGE

SOURCE = """import numpy as np
import driftbandits
{decorator}
class Mine:
    def __init__(self, setting, place=0):
        self.place, self.counts = place, np.zeros(3)
        {init}

    def choose(self, t, user_type, arms, rng):
        if t == 7:
            {seventh}
        return arms[self.place]

    def update(self, t, user_type, arm, reward):
        {update}
"""
COMMAND = ["run", "decaying", "--horizon", "15000", "--runs", "2", "--policy"]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(decorator="", init="pass", seventh="pass", update="pass", name="mine.py"):
        text = SOURCE.format(decorator=decorator, init=init, seventh=seventh, update=update)
        (tmp_path / name).write_text(text)
        return f"{name}:Mine"

    return write


@pytest.mark.parametrize("world", [NewsWorld(horizon=12_000), EvolvingWorld(horizon=12_000)])
def test_a_class_from_a_cell_is_paired_with_the_built_ins_however_it_runs(world):
    class Coin:
        def __init__(self, setting):
            pass

        def choose(self, t, user_type, arms, rng):
            return arms[int(rng.random() * len(arms))]

        def update(self, t, user_type, arm, reward):
            pass

    fast = driftbandits.compiled(type("Fast", (Coin,), {}))
    twin = "random" if isinstance(world, NewsWorld) else "rec:tau=1e6"
    for jobs in 1, 2:
        results = run(world, [twin, Coin, fast], runs=3, jobs=jobs)
        assert len({tuple(table["regret"]) for table in results.values()}) == 1


@pytest.mark.parametrize("decorator", ["", "@driftbandits.compiled"])
def test_an_edit_is_never_answered_from_the_cache(write, decorator):
    def regret(policy):
        return run(NewsWorld(horizon=500), [policy], runs=1, cache="cache")[policy]["regret"][0]

    first = regret(write(decorator, init="self.place = 1"))
    assert regret(write(decorator, init="self.place = 2")) != first
    assert regret(write(decorator) + ":place=1") == first


@pytest.mark.parametrize("decorator", ["", "@driftbandits.compiled"])
@pytest.mark.parametrize(
    ("fault", "what", "where"),
    [
        ({"seventh": "return 99"}, "Mine, in round 7, chose 99", "mine.py, line 11: return 99"),
        ({"seventh": "return -1"}, "Mine, in round 7, chose -1", "line 11"),
        ({"seventh": "return 1.0"}, "Mine, in round 7, chose 1.0; return as an int", "line 11"),
        ({"seventh": "arms[0] = 5"}, "Mine, in round 7, raised ValueError", "line 11"),
        ({"seventh": "print(1 / self.place)"}, "in round 7, raised ZeroDivisionError", "line 11"),
        ({"update": "self.counts[t] += 1"}, "Mine, in round 3, raised IndexError", "line 15"),
        ({"init": "1 / 0"}, "Mine, before round 1, raised ZeroDivisionError", "line 7: 1 / 0"),
    ],
)
def test_a_fault_names_the_class_the_round_and_the_line(
    write, capsys, decorator, fault, what, where
):
    message = refusal(capsys, *COMMAND, write(decorator, **fault), "--jobs", 1)
    assert what in message
    assert where in message


@pytest.mark.parametrize(
    ("parts", "spec", "remedy"),
    [
        ({"seventh": "return None"}, "mine.py:Mine", "line 11: return None"),
        ({"init": "def"}, "mine.py:Mine", "SyntaxError"),
        ({}, "mine.py:Mien", "Did you mean 'Mine'?"),
        ({}, "mine.py", "as in mine.py:Mine"),
        ({}, "other.py:Mine", "no file other.py"),
        ({}, "mine.py:Mine:plaice=1", "plaice"),
        (
            {"decorator": "@driftbandits.compiled", "init": "self.d = {}"},
            "mine.py:Mine",
            "self.d is a dict",
        ),
        (
            {"decorator": "@driftbandits.compiled", "update": "str(object())"},
            "mine.py:Mine",
            "cannot be compiled",
        ),
        (
            {
                "decorator": "@driftbandits.compiled",
                "init": "self.n = 0",
                "update": "self.n += 0.5",
            },
            "mine.py:Mine",
            "start it as 0.0",
        ),
    ],
)
def test_other_mistakes_get_a_remedy(write, capsys, parts, spec, remedy):
    write(**parts)
    assert remedy in refusal(capsys, *COMMAND, spec)


def test_a_label_is_no_formula_in_the_csv(write):
    assert main([*COMMAND, write(name="=1+1.py"), "--jobs", "1", "--csv", "out.csv"]) == 0
    assert set(pd.read_csv("out.csv")["policy"]) == {"'=1+1.py:Mine"}


def test_the_starter_policy_runs_plain_and_compiled_and_can_be_plotted(tmp_path):
    plain = shutil.copy(PACKAGE / "book/starter/my_policy.py", tmp_path)
    fast = tmp_path / "fast.py"
    fast.write_text(
        (tmp_path / "my_policy.py")
        .read_text()
        .replace("\nclass", "\n@driftbandits.compiled\nclass")
    )
    results = run(EvolvingWorld(horizon=500), [f"{plain}:MyPolicy", f"{fast}:MyPolicy"], runs=2)
    assert results.difference(*results).mean == 0
    driftbandits.plot(results, tmp_path / "race.png")
    assert (tmp_path / "race.png").read_bytes().startswith(b"\x89PNG")
