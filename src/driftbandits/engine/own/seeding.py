"""Make every source of chance in a reader's code follow the run's seed and number."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

LOADING, PLAYING = 4, 3  # `policy.stream` has 0 to 2
_entropy = random.Random()  # in place of the system's, for a generator that is given no seed
_seed_instance = random.Random.seed


def reseed(seed: int, run: int, purpose: int) -> None:
    words = np.random.SeedSequence(seed, spawn_key=(run, purpose)).generate_state(10)
    random.seed(words[:4].astype("<u4").tobytes())
    np.random.seed(words[4:8])  # noqa: NPY002
    _entropy.seed(int(words[8]))
    if helpers := sys.modules.get("numba._helperlib"):  # a jitted helper has generators of its own
        for state in helpers.rnd_get_np_state_ptr(), helpers.rnd_get_py_state_ptr():
            helpers.rnd_seed(state, int(words[9]))


def _seed_or_entropy(self: random.Random, a: Any = None, version: int = 2) -> None:
    _seed_instance(self, _entropy.getrandbits(128) if a is None else a, version)


@contextmanager
def seeded(seed: int, run: int) -> Iterator[None]:
    """Seed the global generators and any new one, for `LOADING`, and put them back afterwards."""
    python, numpy = random.getstate(), np.random.get_state()  # noqa: NPY002
    source: Any = np.random.bit_generator
    usual = source.randbits, random.Random.seed
    source.randbits, random.Random.seed = _entropy.getrandbits, _seed_or_entropy  # type: ignore[method-assign]
    reseed(seed, run, LOADING)
    try:
        yield
    finally:
        source.randbits, random.Random.seed = usual  # type: ignore[method-assign]
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002
