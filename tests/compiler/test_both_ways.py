"""`@compiled` gives the plain class's result or its error, however late they would part."""

import warnings

import numpy as np
import pytest

from driftbandits import EvolvingWorld, InputError, compiled, run
from driftbandits.decaying import DecayingUCB
from driftbandits.engine.players import TRIAL_ROUNDS

WORLD = EvolvingWorld(horizon=2 * TRIAL_ROUNDS, matrix=[[0.5, 0.7], [0.5, 0.7]])
LATE = TRIAL_ROUNDS + 500
PRIOR = np.ones(2)


class Counting:
    kind = float

    def __init__(self, setting):
        self.k, self.n = np.ones(2, self.kind), np.ones(2, self.kind)

    def choose(self, t, user_type, arms, rng):
        k, n = self.k[arms], self.n[arms]
        return arms[np.argmax(k / n + np.sqrt(np.log(self.n.sum()) / n))]

    def update(self, t, user_type, arm, reward):
        self.k[arm] += reward
        self.n[arm] += 1


class Optimist(Counting):
    def choose(self, t, user_type, arms, rng):
        return int(1 / (self.n[1] - 1) > 1 / (self.n[0] - 1))


class Unset(Counting):
    def choose(self, t, user_type, arms, rng):
        if t < LATE:
            arm = 1
        return arm


class Votes(Counting):
    def choose(self, t, user_type, arms, rng):
        return int((self.n.sum() > LATE) + (self.n.sum() > 0) > 1)


class Shared(Counting):
    def __init__(self, setting):
        self.k, self.n = np.ones(2), PRIOR

    def choose(self, t, user_type, arms, rng):
        return int(PRIOR[0] > LATE)


class Small(Counting):
    kind = np.int16

    def choose(self, t, user_type, arms, rng):
        return int((self.n * 25)[0] < 0)


class Overlap(Counting):
    def choose(self, t, user_type, arms, rng):
        score = np.ones(3)
        if t > LATE:
            score[1:] += score[:-1]
        return int(score[2] == 3)


class Large(Counting):
    def choose(self, t, user_type, arms, rng):
        return int(t**6 > 0)


class ByZero(Counting):
    def choose(self, t, user_type, arms, rng):
        return int(1 / (t - LATE) > 0)


class Hooked(Counting):
    last = 0

    def __setattr__(self, name, value):
        vars(self)[name] = value // LATE if name == "last" else value

    def choose(self, t, user_type, arms, rng):
        self.last = t
        return int(self.last == 1)


class Inheriting(DecayingUCB):
    def feature(self, k, age):
        return 1 / (1 + k * age / 100)


def outcome(cls):
    """Its regrets or its refusal, and whether any of it was left to plain Python."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            found = run(WORLD, {"it": cls}, runs=2, jobs=1)["it"]["regret"].tolist()
        except InputError as error:
            found = str(error)
    return found, any("plain Python" in str(each.message) for each in caught)


@pytest.mark.parametrize(
    "cls",
    [Counting, Optimist, Inheriting, Unset, Votes, Shared, Small, Overlap, Large, ByZero, Hooked],
)
def test_the_result_is_the_plain_one(cls):
    found, left_to_python = outcome(compiled(type(cls.__name__, (cls,), {})))
    assert found == outcome(cls)[0]
    assert isinstance(found, str) == (cls in (Unset, ByZero))
    assert left_to_python == (cls not in (Counting, Optimist, Inheriting, ByZero))
