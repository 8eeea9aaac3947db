import math
from functools import partial

import decaying_literal as literal
import numpy as np
import pytest
from helpers import agrees, from_cell, history
from test_offer import Rota

from driftbandits import NewsWorld, Setting, play, run
from driftbandits.decaying import DecayingUCB
from driftbandits.decaying.articles import Articles
from driftbandits.decaying.policies.baselines import UCB, Exp3S, Random
from driftbandits.decaying.policies.forgetting import DiscountedThompson, DiscountedUCB, SlidingUCB
from driftbandits.loop import plainly, play_run, simulate
from driftbandits.policy import History
from driftbandits.races.catalogue import DECAYING, parse_policy

N = 1500
SMALL = NewsWorld(horizon=N, arms=9, initial_arms=3, max_ctr=0.9, decay_scale=0.1)
WrittenDecayingUCB = from_cell("decaying_model", "largest", "DecayingUCB")


class GlobalClock(WrittenDecayingUCB):
    def a(self, t, i):
        return self.c * np.sqrt(np.log(t))


CELLS = {
    "ucb:c=0.2": partial(from_cell("decaying_model", "largest", "UCB"), c=0.2),
    "exp3s:switches=2": partial(from_cell("decaying_experiment", "Exp3S"), S=2),
    "decaying-ucb:features=0,c=0.2": partial(WrittenDecayingUCB, d=0, c=0.2),
    "decaying-ucb:features=3,c=0.2": partial(WrittenDecayingUCB, d=3, c=0.2),
    "decaying-ucb:features=5": partial(WrittenDecayingUCB, d=5),
    "decaying-ucb:features=9": partial(WrittenDecayingUCB, d=9),
    "decaying-ucb:clock=global": GlobalClock,
}
TRANSCRIPTIONS = {
    "random": literal.Random,
    **{policy: partial(written, SMALL.setting()) for policy, written in CELLS.items()},
    "discounted-ucb:c=0.2,memory=0.1": lambda: literal.DiscountedUCB(9, 0.2, 0.1 * N),
    "sliding-ucb:c=0.2,memory=0.1": lambda: literal.SlidingUCB(0.2, N // 10),
    "discounted-thompson": lambda: literal.DiscountedThompson(9, 0.1 * N, 30, 1, 1),
    "discounted-thompson:misses=3,weight=2,batch=7": lambda: literal.DiscountedThompson(
        9, 0.1 * N, 3, 2, 7
    ),
    "raw-ucb:c=0.7": lambda: literal.RawUCB(9, 0.7, plain=True),
    "raw-ucb:c=0.4,bound=small-rates": lambda: literal.RawUCB(9, 0.4, plain=False),
    "gamma-poisson:memory=0.1,showings=4": lambda: literal.GammaPoisson(
        9, 2, 0.1 * N, 0.1 * N, 2, 4
    ),
    "gamma-poisson:c=1,scale=0.01,clicks=3,showings=2": lambda: literal.GammaPoisson(
        9, 1, 0.02 * N, 0.01 * N, 3, 2
    ),
    "d-linucb:c=0.3": lambda: literal.DLinUCB(9, 0.3, 0.1 * N, 0.1 * N, 1, 1),
    "d-linucb:c=0.4,memory=0.3,ridge=2,scale=0.5,batch=7": lambda: literal.DLinUCB(
        9, 0.4, 0.3 * N, 0.5 * N, 2, 7
    ),
}


@pytest.mark.parametrize("lifetime", [None, 0.4])
@pytest.mark.parametrize("policy", TRANSCRIPTIONS)
def test_policy_matches_its_transcription_choice_for_choice(policy, lifetime):
    world = SMALL.but(lifetime=lifetime)
    arms, regret = literal.play(world, TRANSCRIPTIONS[policy]())
    assert history(world, policy).arms.tolist() == arms.tolist()
    assert run(world, [policy], runs=1)[policy]["regret"][0] == pytest.approx(regret)


class FadingRota(Rota):
    decay_scale = 0.1

    def rate(self, t, user_type, arm):
        return self.rates[arm] / math.sqrt(1 + t / (10 + 300 * arm))


@pytest.mark.parametrize("policy", CELLS)
def test_policy_matches_its_cell_when_arms_leave_and_return(policy):
    world = partial(FadingRota, horizon=N)
    assert play(world, policy).arms.tolist() == play(world, CELLS[policy]).arms.tolist()


@pytest.mark.parametrize("policy", DECAYING)
def test_compiled_and_interpreted_runs_agree(policy):
    spec = parse_policy(policy, SMALL)
    assert simulate(SMALL, spec, call=plainly)["reward"] == simulate(SMALL, spec)["reward"]


def test_d_linucb_that_never_forgets_is_decaying_ucb_with_the_global_clock():
    ours, papers = (
        history(SMALL, p) for p in ("d-linucb:memory=1e12", "decaying-ucb:clock=global")
    )
    assert ours.arms.tolist() == papers.arms.tolist()


def test_decaying_ucb_by_hand():
    # λ = 1, so x = (1, 1) at age 0 and (1, 1/2) at age 3. After a click at age 0,
    # A = [[2, 1], [1, 2]] and b = (1, 1): θ = (1/3, 1/3), and xᵀA⁻¹x = 1/2 at age 3.
    policy = DecayingUCB(Setting(1, 1, 100), features=1, c=2.0, scale=0.01)
    policy.choose(1, 0, np.array([0]), np.random.default_rng(0))
    policy.update(1, 0, 0, 1)
    assert policy.index(4, 0) == pytest.approx(1 / 2 + 2 * math.sqrt(math.log(4) / 2))


def test_decaying_ucb_takes_any_features():
    class Stepped(DecayingUCB):
        def feature(self, k, age):
            return 1.0 if age < 5 else 0.0

    policy = Stepped(Setting(1, 1, 100), features=1, c=0.0)
    policy.choose(1, 0, np.array([0]), np.random.default_rng(0))
    policy.update(1, 0, 0, 1)
    assert [policy.index(5, 0), policy.index(6, 0)] == pytest.approx([2 / 3, 1 / 3])
    assert simulate(SMALL, Stepped)["reward"] == simulate(SMALL, Stepped, call=plainly)["reward"]


def test_ucb_by_hand():
    policy = UCB(Setting(1, 1, 100), c=0.5)
    for t, reward in enumerate([1, 0, 0, 0], start=1):
        policy.update(t, 0, 0, reward)
    assert policy.index(9, 0) == pytest.approx(0.25 + 0.25 * math.sqrt(math.log(9)))


def test_exp3s_by_hand():
    policy = Exp3S(Setting(2, 1, 1000), switches=0)
    gamma = math.sqrt(2 * math.e / ((math.e - 1) * 1000))
    policy.choose(1, 0, np.arange(2), np.random.default_rng(0))
    policy.update(1, 0, 0, 1)  # p = 1/2 and K = 2, so the weight grows by exp(γ)
    first, second = math.exp(gamma) + math.e / 1000, 1 + math.e / 1000
    expected = (1 - gamma) * first / (first + second) + gamma / 2
    assert policy.probability(0) == pytest.approx(expected)


def test_the_forgetting_policies_by_hand():
    setting, halving = Setting(2, 1, 100), 0.01 / math.log(2)
    discounted, sliding = DiscountedUCB(setting, 1.0, halving), SlidingUCB(setting, 0.0, 0.02)
    thompson, rng = (
        DiscountedThompson(setting, halving, misses=1, weight=4),
        np.random.default_rng(0),
    )
    for policy in discounted, sliding, thompson:
        policy.update(1, 0, 0, 1)
        policy.update(2, 0, 0, 0)
    # In round 3 the click weighs 1/4 and the miss 1/2, and the rounds count as 1 + 1/2 + 1/4.
    assert discounted.index(3, 0) == pytest.approx(1 / 3 + math.sqrt(math.log(1.75) / 0.75))
    thompson.choose(3, 0, np.arange(2), rng)
    draws = np.random.default_rng(0).beta([2, 1], [3, 1])
    assert thompson.scores == pytest.approx(draws)
    sliding.update(3, 0, 1, 1)  # the window of two now holds a miss on arm 0 and a click on arm 1
    assert sliding.mean.tolist() == [0, 1]


def test_random_by_hand():
    class Fixed:
        def random(self):
            return 0.7

    assert Random(Setting(9, 1, 1)).choose(1, 0, np.array([2, 5, 8]), Fixed()) == 8


@pytest.mark.parametrize("policy", DECAYING)
def test_the_first_arm_does_not_win_ties(policy):
    world = NewsWorld(horizon=1, arms=4)
    firsts = [history(world, policy, run=number).arms[0] for number in range(200)]
    assert np.bincount(firsts, minlength=4).min() > 25  # 50 expected, with deviation 6


def test_ucb_tries_each_new_arm_in_its_first_round():
    arms, birth = history(SMALL, "ucb:c=0").arms, SMALL.drawn(0, 0).birth
    assert arms[birth[3:] - 1].tolist() == [3, 4, 5, 6, 7, 8]


def test_exp3s_weights_do_not_overflow():
    n = 5_000_000
    policy = Exp3S(Setting(2, 1, n), switches=10)
    assert policy.gamma * n / 2 > 1000  # unscaled, the best weight would pass exp(1000)
    earned = play_run(Articles(n, [1, 1], [0.999, 0.5], [1e30, 1e30]), policy)
    assert np.isfinite(policy.own).all()
    assert earned["reward"] / n > 0.99


def test_the_inverse_does_not_drift_over_ten_million_updates():
    n = 10**7
    policy, seen = DecayingUCB(Setting(1, 1, n), features=9), History(n)
    play_run(Articles(n, [1], [0.15], [0.02 * n]), policy, seen)
    A, b = np.eye(10), np.zeros(10)
    for ages in np.array_split(np.arange(n), 100):
        x = 1 / np.sqrt(1 + np.outer(ages, policy.speeds))
        A, b = A + x.T @ x, b + seen.rewards[ages] @ x
    for x in 1 / np.sqrt(1 + np.outer([0, 1000, n], policy.speeds)):
        assert x @ policy.A_inverse[0] @ x == pytest.approx(x @ np.linalg.solve(A, x), rel=1e-6)
        assert x @ policy.theta[0] == pytest.approx(x @ np.linalg.solve(A, b), abs=1e-7)


@pytest.mark.parametrize("policy", DECAYING)
def test_rates_of_exactly_zero_and_one(policy):
    seen, spec = History(500), parse_policy(policy, SMALL)
    play_run(Articles(500, [1, 1], [0.0, 1.0], [1e300, 1e300]), spec(Setting(2, 1, 500)), seen)
    assert seen.rewards.tolist() == seen.arms.tolist()
    assert run(SMALL.but(max_ctr=0), [policy], runs=1)[policy]["regret"][0] == 0


@pytest.mark.parametrize(
    ("policy", "horizon", "runs", "reference", "error"),
    [
        ("random", 1e5, 60, 6852, 40),
        ("exp3s:switches=10", 1e5, 60, 5469, 29),
        ("ucb:c=0.1", 1e5, 60, 1034, 31),
        ("ucb:c=0.2", 1e5, 60, 867, 13),
        ("decaying-ucb:features=3,c=0.1", 1e5, 60, 1066, 20),
        ("decaying-ucb:features=5,c=0.1", 1e5, 60, 1114, 23),
        ("decaying-ucb:features=9,c=0.1", 1e5, 60, 1161, 21),
        ("exp3s:switches=10", 1e6, 20, 33410, 409),
        ("ucb:c=0.2", 1e6, 20, 5358, 332),
        ("decaying-ucb:features=3,c=0.1", 1e6, 20, 2855, 146),
        ("decaying-ucb:features=3,c=0.1", 1e7, 6, 6738, 884),
    ],
)
def test_regret_agrees_with_an_independent_implementation(policy, horizon, runs, reference, error):
    regret = run(NewsWorld(horizon=horizon), [policy], runs=runs)[policy]["regret"]
    assert agrees(regret, reference, error)
