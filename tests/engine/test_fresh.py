"""A run depends on the world, the policy, the seed and its number, and on nothing else."""

import functools
import importlib
import random
import subprocess
import sys
import threading
from pathlib import Path
from random import random as uniform

import numpy as np
import pytest

from driftbandits import EvolvingWorld, InputError, compiled, run

WORLD = EvolvingWorld(matrix=[[0.8, 0.4], [0.8, 0.4]], horizon=10)
# Each of these shows the worse arm once, at a cost of 0.4, if its state starts afresh.
STATES = """
import functools, itertools
import helper
from helper import tick
from package.inner import COUNTS
SEEN, CALLS, ROUNDS = [], 0, itertools.count()
TABLE = __import__("numpy").zeros((2, 2))
ROW = TABLE[0]

class Base:
    seen = []
    def __init__(self, setting): pass
    def update(self, t, user_type, arm, reward): pass
    def choose(self, t, user_type, arms, rng): return int(self.is_first())

def once(seen):
    seen.append(1)
    return len(seen) == 1

def counter():
    calls = 0
    def add():
        nonlocal calls
        calls += 1
    return add, lambda: calls

add, count = counter()

@functools.cache
def memory(): return []

class OnBase(Base):
    def is_first(self): return once(self.seen)
class InDefault(Base):
    def is_first(self, seen=[]): return once(seen)
class InModule(Base):
    def is_first(self): return once(SEEN)
class Rebound(Base):
    def is_first(self):
        global CALLS
        CALLS += 1
        return CALLS == 1
class InClosure(Base):
    def is_first(self): return add() or count() == 1
class InIterator(Base):
    def is_first(self): return next(ROUNDS) == 0
class InCache(Base):
    def is_first(self): return once(memory())
class InView(Base):
    def is_first(self):
        ROW[0] += 1
        return TABLE[0, 0] == 1
class InHelper(Base):
    def is_first(self): return tick() or helper.calls == 1
class InPackage(Base):
    def is_first(self): return once(COUNTS)
class InLateImport(Base):
    def is_first(self):
        import late
        return once(late.SEEN)
class InParameter(Base):
    def __init__(self, setting, seen=None): self.seen = [] if seen is None else seen
    def is_first(self): return once(self.seen)
"""
NAMES = [line.split()[1].partition("(")[0] for line in STATES.splitlines() if "(Base)" in line]
HELPER = "calls = 0\ndef tick():\n    global calls\n    calls += 1\n"


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"states.py": STATES, "helper.py": HELPER, "late.py": "SEEN = []"})
    write({"package/__init__.py": "", "package/inner.py": "COUNTS = []"})
    yield
    for name in "states", "helper", "late", "package", "package.inner":
        sys.modules.pop(name, None)


def regrets(policy, world=WORLD, runs=3, **options):
    return run(world, {"it": policy}, runs=runs, **{"jobs": 1} | options)["it"]["regret"].tolist()


@pytest.mark.parametrize("name", NAMES)
def test_no_state_outlasts_a_run_of_a_file_or_of_an_imported_class(name, tmp_path, monkeypatch):
    assert regrets(f"states.py:{name}") == [0.4] * 3
    assert "helper" not in sys.modules and str(tmp_path) not in sys.path
    monkeypatch.syspath_prepend(tmp_path)
    cls = getattr(importlib.import_module("states"), name)
    given = functools.partial(cls, seen=[]) if name == "InParameter" else cls
    assert regrets(given) == regrets(given) == [0.4] * 3
    assert cls.seen == [] and sys.modules["helper"].calls == 0


def test_nor_of_a_class_in_a_script_with_two_workers():
    script = f"""{STATES}
import driftbandits as db
world = db.EvolvingWorld(matrix=[[0.8, 0.4], [0.8, 0.4]], horizon=10_000)
race = db.run(world, [{", ".join(NAMES)}, "states.py:InLateImport"], runs=4, jobs=2)
print(set(race.to_frame()["regret"]))
"""
    write({"script.py": script})
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "{0.4}\n"


def test_a_value_that_was_set_on_an_imported_helper_is_seen(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    importlib.import_module("late").SEEN.append("set by hand")
    assert regrets(importlib.import_module("states").InLateImport) == [0] * 3


FIXED = """class Fixed:
    def __init__(self, setting): pass
    def update(self, t, user_type, arm, reward): pass
    def choose(self, t, user_type, arms, rng):
        import settings
        return settings.ARM
"""
OWN_WORLD = """class World:
    made = 0
    def __init__(self, horizon, rng):
        World.made += 1
        self.n_arms = 2
    def rate(self, t, user_type, arm):
        import settings
        return 0.5 * (arm == settings.ARM) / World.made
"""


def test_each_file_gets_the_helper_of_its_own_folder_as_it_is_now(monkeypatch):
    for place, arm in (".", 7), ("a", 0), ("b", 1):
        write({f"{place}/settings.py": f"ARM = {arm}", f"{place}/it.py": FIXED + OWN_WORLD})
    monkeypatch.syspath_prepend(".")
    race = run(WORLD, ["a/it.py:Fixed", "b/it.py:Fixed"], runs=2, jobs=1)
    assert [race.mean(label).mean for label in race] == pytest.approx([0, 4])
    assert regrets("a/it.py:Fixed", "b/it.py:World", horizon=10) == [5] * 3
    write({"a/settings.py": "ARM = 1"})
    assert regrets("a/it.py:Fixed", "b/it.py:World", horizon=10) == [0] * 3


class First:
    def __init__(self, setting):
        pass

    def choose(self, t, user_type, arms, rng):
        return arms[0]

    def update(self, t, user_type, arm, reward):
        pass


def test_a_world_and_a_policy_from_one_script_share_their_variables_within_a_run():
    truth = []

    class Secret:
        def __init__(self, horizon, rng):
            self.n_arms = 2
            truth.append(int(rng.integers(2)))

        def rate(self, t, user_type, arm):
            return float(arm == truth[0])

    class Told(First):
        def choose(self, t, user_type, arms, rng):
            return truth[0]

    assert regrets(Told, Secret, runs=9, horizon=5) == [0] * 9
    assert set(regrets(First, Secret, runs=9, horizon=5)) == {0, 5}


UNSEEDED = np.random.default_rng()
CHANCES = {
    "numpy's": lambda: np.random.rand(),  # noqa: NPY002
    "Python's": lambda: uniform(),
    "a new one": lambda: np.random.default_rng().random(),
    "a new Random": lambda: random.Random().random(),
    "a global one": lambda: UNSEEDED.random(),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("source", CHANCES)
def test_every_generator_follows_the_seed_and_the_run_and_is_put_back(source):
    draw, state = CHANCES[source], random.getstate()
    policy = type("Coin", (First,), {"choose": lambda *_: int(draw() < 0.5)})
    found = [regrets(policy, WORLD.but(horizon=300), seed=seed) for seed in (0, 0, 1)]
    assert found[0] == found[1] != found[2] and len(set(found[0])) > 1
    assert random.getstate() == state


def test_a_compiled_class_that_draws_from_a_global_generator_is_played_by_python():
    class Coin(First):
        def choose(self, t, user_type, arms, rng):
            return int(random.random() < 0.5)

    with pytest.warns(UserWarning, match="plain Python.*global random"):
        assert regrets(compiled(type("Fast", (Coin,), {}))) == regrets(Coin)


def test_what_cannot_be_copied_is_refused_with_the_remedy():
    lock, steps = threading.Lock(), (k for k in range(9))
    assert regrets(type("Locked", (First,), {"lock": lock})) == [0] * 3
    with pytest.raises(InputError, match=r"generator.*make that in __init__"):
        regrets(type("Stepping", (First,), {"steps": steps}))


def test_a_file_may_start_a_race_of_its_own():
    race = (
        "import driftbandits as db\ndb.run(db.EvolvingWorld(horizon=5), [InModule, 'rec'], runs=2)"
    )
    write({"racing.py": STATES + race})
    assert regrets("racing.py:InHelper") == [0.4] * 3


def test_a_class_may_read_an_open_numpy_archive(tmp_path):
    np.savez(tmp_path / "best.npz", arms=[1, 1])
    with np.load(tmp_path / "best.npz") as archive:

        class Looked:
            def __init__(self, setting): ...
            def update(self, t, user_type, arm, reward): ...
            def choose(self, t, user_type, arms, rng):
                return int(archive["arms"][user_type])

        assert run(WORLD, [Looked], runs=2, jobs=1).mean("Looked").mean == pytest.approx(4)
