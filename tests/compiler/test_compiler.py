import gc
import random
import runpy
import weakref
from random import random as uniform
from types import ModuleType

import numba
import numpy as np
import pytest
from numba.extending import register_jitable

from driftbandits.compiler.run import _programs, run_compiled
from driftbandits.fingerprint import hash_sources
from driftbandits.marks import CannotCompile
from driftbandits.policy import Unwatched


def loop(world, policy, watcher, t):
    return world.step(t)


def fast(item, t=1):
    return run_compiled(loop, item, Unwatched(), Unwatched(), t)


def having(step, **attributes):
    item = type("Mine", (), {"step": step})()
    vars(item).update(attributes)
    return item


SCALE, TABLE, LOOKUP, config = 1.0, np.ones(2), {1: 2}, ModuleType("config")
config.shift = 0


@register_jitable
def scaled(x):
    return SCALE * x


def test_a_change_to_anything_that_a_method_reads_is_seen(monkeypatch):
    offset = 0

    def step(self, t, extra=0):
        return scaled(t) + TABLE[0] + config.shift + offset + extra

    item = having(step)
    assert fast(item) == 2
    monkeypatch.setitem(globals(), "SCALE", 2.0)
    assert fast(item) == 3
    TABLE[0] += 1
    assert fast(item) == 4
    monkeypatch.setattr(config, "shift", 1)
    assert fast(item) == 5
    offset = 1
    assert fast(item) == 6
    step.__defaults__ = (1,)
    assert fast(item) == 7 == item.step(1)


def test_a_jitted_helper_is_as_stale_or_as_fresh_as_in_the_plain_class(monkeypatch):
    def jitted():
        helper = numba.njit(lambda: SCALE)
        return having(lambda self, t: helper())

    item = jitted()
    assert fast(item) == item.step(1) == 1
    monkeypatch.setitem(globals(), "SCALE", 2.0)
    assert fast(item) == item.step(1)
    assert fast(jitted()) == 2


FILE = """from collections import namedtuple
Pair = namedtuple("Pair", "low high")

def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)

class Base:
    def step(self, t):
        return self.size * self.RATE * self.pair.high

class Mine(Base):
    RATE = 3

    def __init__(self, size):
        self.size, self.pair = size, Pair(0, 1)

    def step(self, t):
        return Base.step(self, t) + factorial(Mine.RATE)
"""


def test_a_class_in_a_file_compiles_once_for_each_kind_of_parameter(tmp_path):
    (tmp_path / "mine.py").write_text(FILE)
    before = len(_programs)
    for size in 1, 0.5, 2, np.float64(0.25), 1:
        cls = runpy.run_path(str(tmp_path / "mine.py"), run_name="<policy>")["Mine"]
        assert fast(cls(size)) == 3 * size + 6
    assert len(_programs) == before + 2


def test_what_a_run_rebinds_is_copied_back_and_then_freed():
    def step(self, t):
        self.count += t
        self.tail = self.tail[1:]
        self.fresh = self.fresh + 1
        self.pair = (self.pair[1], self.pair[0] * 2)

    first = np.ones(1)
    item = having(step, count=0, tail=np.arange(4), fresh=np.zeros(2), pair=(first, np.zeros(1)))
    fast(item, 3)
    watched = [weakref.ref(array) for array in (item.fresh, first)]
    fast(item, 4)
    assert (item.count, item.tail.tolist(), item.fresh.tolist()) == (7, [2, 3], [2, 2])
    assert [part[0] for part in item.pair] == [2, 0]
    del item, first
    gc.collect()
    assert [reference() for reference in watched] == [None, None]


def test_a_whole_power_of_a_float_rounds_as_in_python():
    item = having(lambda self, t: 0.999**t)
    assert [fast(item, t) for t in range(200)] == [0.999**t for t in range(200)]


def halve(self, t):
    self.x = t / 2


def halve_both(self, t):
    self.x = (t, t / 2)


def count(self, t):
    self.x = t


def rescale(self, t):
    self.x = self.x / 2


def misindex(x):
    return x[0.5]


@pytest.mark.parametrize(
    ("step", "attributes", "words"),
    [
        (count, {"d": {}}, "self.d is a dict"),
        (count, {"x": None}, "self.x is None"),
        (count, {"x": (1, [])}, "self.x[1] is a list"),
        (count, {"x": np.float32(1)}, "self.x is of float32"),
        (count, {"x": 2**63}, "64 bits"),
        (count, {"x": False}, "start it as 0\n"),
        (count, {}, "set in __init__\n  test_compiler.py, line"),
        (halve, {"x": 0}, "start it as 0.0"),
        (halve, {"x": False}, "self.x = t / 2"),
        (halve_both, {"x": (0, 0)}, "start it as 0.0"),
        (rescale, {"x": np.zeros(1, int)}, "self.x must keep the type"),
        (lambda self, t: self.late, {}, "self.late is neither"),
        (lambda self, t: LOOKUP[t], {}, "LOOKUP is a dict"),
        (lambda self, t: np.random.rand(), {}, "draw from rng"),  # noqa: NPY002
        (lambda self, t: random.random(), {}, "draw from rng"),
        (lambda self, t: uniform(), {}, "draw from rng"),
        (lambda self, t: open("x"), {}, "cannot use open"),  # noqa: SIM115
        (lambda self, t: misindex(self.x), {"x": np.zeros(1)}, "return x[0.5]"),
        (lambda self: 0, {}, "takes or returns other values"),
    ],
)
def test_a_refusal_is_short_and_names_the_cause(step, attributes, words):
    with pytest.raises(CannotCompile) as refusal:
        fast(having(step, **attributes))
    assert words in str(refusal.value)
    assert len(str(refusal.value).splitlines()) <= 2


def test_integers_with_one_argument_is_refused_with_the_form_that_compiles():
    item = having(lambda self, rng: rng.integers(2))
    with pytest.raises(CannotCompile, match=r"two whole numbers, as in \(0, n\)"):
        fast(item, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("loop.py", True),
        ("decaying/policies/deep.py", True),
        ("engine/workers.py", False),
        ("studies/grids.py", False),
        ("formats/html/pages.py", False),
    ],
)
def test_the_fingerprint_covers_simulation_source_only(tmp_path, path, counts):
    before = hash_sources(tmp_path)
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text("x = 1")
    assert (hash_sources(tmp_path) != before) == counts
