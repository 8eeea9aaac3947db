"""What each part of the package may need. import-linter holds the order of the rest."""

import json
import subprocess
import sys

import pytest

import driftbandits as db
from driftbandits.folders import PACKAGE

RACES = """
import json
import driftbandits as db

@db.compiled
class Last:
    def __init__(self, setting): self.arm = 1
    def choose(self, t, user_type, arms, rng): return self.arm
    def update(self, t, user_type, arm, reward): pass

races = [
    (db.EvolvingWorld(horizon=400), ["oracle", "greedy-oracle", "rec", "be", "rbae", Last]),
    (db.NewsWorld(horizon=400, arms=30), ["random", "ucb", "exp3s", "decaying-ucb"]),
]
found = [db.run(world, policies, runs=3, jobs=1) for world, policies in races]
print(json.dumps([[race[k]["regret"].tolist(), race.mean(k)] for race in found for k in race]))
"""


def printed(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True)


def test_the_teaching_core_gives_the_same_numbers_without_numba_scipy_or_pandas():
    absent = (
        "import sys; sys.modules.update(dict.fromkeys(['numba', 'llvmlite', 'scipy', 'pandas']))"
    )
    assert json.loads(printed(absent + RACES)) == json.loads(printed(RACES))


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("cli.run", "jupytext nbformat duckdb sphinx matplotlib"),
        ("cli.render", "papermill ipykernel numba driftbandits.running.execute"),
    ],
)
def test_a_command_imports_nothing_that_only_others_need(module, unwanted):
    loaded = printed(f"import sys, driftbandits.{module}; print(*sys.modules)").split()
    assert f"driftbandits.{module}" in loaded and not set(unwanted.split()) & set(loaded)


def test_no_folder_has_more_than_twenty_files():
    folders = {path.parent for path in PACKAGE.rglob("*.py")}
    assert [f for f in folders if sum(path.is_file() for path in f.iterdir()) > 20] == []


def test_a_world_that_was_not_drawn_says_so():
    with pytest.raises(db.InputError, match="drawn"):
        db.EvolvingWorld().rate(1, 0, 0)
    assert db.EvolvingWorld().drawn().rate(1, 0, 0) == 0.8
