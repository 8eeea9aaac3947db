"""Every built-in policy, with arms that leave and return."""

import numpy as np
import pytest

from driftbandits import EvolvingWorld, NewsWorld, Setting, compiled, play
from driftbandits.evolving.policies import BE, RBAE
from driftbandits.races.catalogue import DECAYING, EVOLVING, parse_policy

# Each change keeps the length or the last arm of the offer before it, or both.
OFFERS = np.array([[0, 1, 3], [0, 2, 3], [1, 2, 3], [0, 1, 2], [0, 1, 3], [0, 2, 3]])
MATRIX = [[0.9, 0.6, 0.2, 0.1], [0.1, 0.8, 0.3, 0.4]]
EVERY_POLICY = [
    *((name, NewsWorld(horizon=600, arms=4)) for name in DECAYING),
    ("discounted-thompson:batch=50", NewsWorld(horizon=600, arms=4)),
    ("d-linucb:batch=50", NewsWorld(horizon=600, arms=4)),
    ("raw-ucb:bound=small-rates", NewsWorld(horizon=600, arms=4)),
    *((name, EvolvingWorld(horizon=600, matrix=MATRIX)) for name in EVOLVING),
    ("rbae:beta=0.1", EvolvingWorld(horizon=600, matrix=MATRIX)),
    ("be:alpha=0.1", EvolvingWorld(horizon=600, matrix=MATRIX)),
]


@pytest.mark.parametrize("stay", [1, 17])
@pytest.mark.parametrize(("name", "world"), EVERY_POLICY)
def test_a_policy_chooses_only_what_is_on_offer(name, world, stay):
    spec, rng = parse_policy(name, world), np.random.default_rng(0)
    setting = world.setting(oracle=True)
    policy, arms = spec(setting), np.zeros(3, int)
    for t in range(1, 601):
        arms[:] = OFFERS[t // stay % len(OFFERS)]  # the same array, rewritten
        user_type = t % setting.n_types
        arm = policy.choose(t, user_type, arms, rng)
        assert arm in arms
        policy.update(t, user_type, arm, int(rng.random() < MATRIX[user_type][arm]))


class Rota:
    def __init__(self, horizon, rng):
        self.n_arms, self.offers, self.rates = 4, OFFERS, np.array(MATRIX[0])

    def rate(self, t, user_type, arm):
        return self.rates[arm]

    def offered(self, t):
        return self.offers[t // 17 % len(self.offers)]


@pytest.mark.parametrize("name", ["ucb", "exp3s", "rbae"])
def test_machine_code_sees_every_change_that_plain_python_does(name):
    fast = compiled(type("Fast", (Rota,), {}))
    assert play(fast, name).arms.tolist() == play(Rota, name).arms.tolist()


def test_the_short_cut_of_ucb_changes_no_choice_when_arms_return():
    class FullScan(DECAYING["ucb"]):
        pass

    assert play(Rota, "ucb").arms.tolist() == play(Rota, FullScan).arms.tolist()


def test_rbae_keeps_the_last_arm_on_offer_and_remembers_one_that_returns():
    policy, rng = RBAE(Setting(3, 1, 100), beta=0.1), np.random.default_rng(0)
    policy.update(1, 0, 0, 0)  # one rejection drops arm 0
    assert policy.choose(2, 0, np.array([0, 1]), rng) == 1
    policy.update(2, 0, 1, 0)
    assert {policy.choose(3, 0, np.arange(3), rng) for _ in range(30)} == {1, 2}


def test_a_newcomer_does_not_turn_be_against_the_arm_that_it_kept():
    policy, rng = BE(Setting(2, 1, 100), alpha=0.1), np.random.default_rng(0)
    for t, (offer, click) in enumerate([([0], 1)] * 9 + [([0, 1], 0), ([0, 1], 1)], start=1):
        policy.update(t, 0, policy.choose(t, 0, np.array(offer), rng), click)
    assert policy.choose(12, 0, np.arange(2), rng) == 0  # one showing for its click, against two
