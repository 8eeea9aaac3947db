"""The formulas of `evolving_theorems`, against enumeration, recursion and exact sums."""

import math
from collections import Counter

import numpy as np
import pytest

from driftbandits import EvolvingWorld, run
from driftbandits.evolving import commitment, theory

PAPER = EvolvingWorld()
WORLDS = [
    PAPER.but(delta=0.3),
    PAPER.but(delta=5, initial=[0.1, 0.9]),
    PAPER.but(delta=1, initial=[0.8, 0.2], matrix=[[0.9, 0.6], [0.1, 0.3]]),
]


def laws(world, arms, rounds):
    """The exact law of type 1's share in each of rounds 1 to `rounds` + 1, under a fixed map."""
    found = [{world.shares()[0]: 1.0}]
    for t in range(1, rounds + 1):
        step, law = world.delta / math.sqrt(t), Counter()
        for s, chance in found[-1].items():
            law[s] += chance
            for user_type, share in enumerate([s, 1 - s]):
                click = chance * share * world.matrix[user_type][arms[user_type]]
                law[(s + step * (arms[user_type] == 0)) / (1 + step)] += click
                law[s] -= click
        found.append(law)
    return found


def mean(law, of):
    return sum(chance * of(s) for s, chance in law.items())


@pytest.mark.parametrize("c", [0.01, 0.2, 0.9])
@pytest.mark.parametrize("horizon", [1, 30, 10**6])
def test_the_decay_sum_is_within_one_term_of_the_series(c, horizon):
    series = np.exp(-2 * c * (np.sqrt(np.arange(1, horizon + 1)) - 1)).sum()
    assert series <= theory.decay_sum(c, horizon) <= series + 1
    assert theory.decay_sum(c) == pytest.approx(1 + 1 / c + 1 / (2 * c**2))


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("arm", [0, 1])
def test_the_unserved_type_s_visits_are_within_their_bounds(world, arm):
    shares = [mean(law, lambda s: s if arm else 1 - s) for law in laws(world, [arm, arm], 10)]
    for horizon, visits in enumerate(np.cumsum(shares), start=1):
        least, most = theory.visit_bounds(world, arm, horizon)
        assert least <= visits <= most


def test_the_bounds_in_the_paper_s_world_worked_by_hand():
    assert theory.visit_bounds(PAPER, 0) == pytest.approx((3906.25, 1 + 127.5 + 127.5**2 / 2))
    assert theory.loss_bounds(PAPER)[1] == pytest.approx(0.875**50.5)
    assert theory.loss_bounds(PAPER.but(delta=1))[0] == pytest.approx(0.6**23.040816)


@pytest.mark.parametrize("world", WORLDS)
def test_the_upper_bound_on_losing_type_1_starts_a_supermartingale(world):
    theta = -math.log(theory.loss_bounds(world)[1]) / world.shares()[0]
    means = [mean(law, lambda s: math.exp(-theta * s)) for law in laws(world, [0, 1], 7)]
    assert (np.diff(means) <= 0).all()


@pytest.mark.parametrize("world", WORLDS)
def test_two_wrong_commitments_approach_the_point_without_drift(world):
    limit, allowed = theory.crossed_limit(world.but(horizon=7))
    assert world.matrix[1][0] * (1 - limit) ** 2 == pytest.approx(world.matrix[0][1] * limit**2)
    assert mean(laws(world, [1, 0], 7)[-1], lambda s: (s - limit) ** 2) <= allowed


@pytest.mark.parametrize(("p", "q"), [(0.2, 0.1), (0.6, 0.4), (0.9, 0.8)])
def test_the_exponents_are_the_rates_at_which_the_exact_errors_fall(p, q):
    for exponent, error in [
        (theory.rbae_exponent(p, q), lambda k: commitment.rbae_error(p, q, k - 0.5)),
        (theory.rec_exponent(p, q, 0.3), lambda k: commitment.rec_error(p, q, k, 0.3)),
        (theory.be_exponent(p, q), lambda k: commitment.be_error(p, q, k)),
    ]:
        k = round(8 / exponent)
        rate = math.log(error(k) / error(2 * k) / math.sqrt(2)) / k  # errors are ~ e^(-kI) / √k
        assert rate == pytest.approx(exponent, rel=0.02)


@pytest.mark.parametrize("k", range(1, 31))
def test_the_exact_errors_obey_the_exponential_bounds(k):
    q, p = np.sort(np.random.default_rng(k).uniform(0.02, 0.98, 2))
    race = math.exp(-k * theory.rbae_exponent(p, q))
    assert race / (4 * math.sqrt(k)) <= commitment.rbae_error(p, q, k - 0.5) <= race / 2
    assert commitment.be_error(p, q, k) <= math.exp(-k * theory.be_exponent(p, q))
    in_turn = math.exp(-k * theory.be_exponent(1 - q, 1 - p))
    assert commitment.alternating_error(p, q, k - 0.5) <= in_turn
    rec = math.exp(-5 * k * theory.rec_exponent(p, q, 0.5))
    assert commitment.rec_error(p, q, 5 * k, 0.5) <= rec


def test_rbae_with_no_patience_explores_until_the_first_rejection():
    assert theory.rbae_exploration(0.8, 0.4, 0) == pytest.approx((1.25, 1.25, 0.25))


@pytest.mark.parametrize(("policy", "option"), [("be", "alpha"), ("rbae", "beta")])
def test_the_regret_formula_matches_simulation_where_mistakes_matter(policy, option):
    world = PAPER.but(matrix=[[0.6, 0.4], [0.35, 0.5]], delta=0.03, horizon=3000)
    exploring, mistakes = theory.predicted_regret(world, policy, math.log(3000))
    simulated = run(world, {"it": f"{policy}:{option}=1"}, runs=3000).mean("it")
    assert mistakes > 3 * exploring
    assert abs(exploring + mistakes - simulated.mean) < simulated.high - simulated.low


def test_there_is_no_formula_while_exploration_is_unfinished():
    assert theory.predicted_regret(PAPER.but(horizon=100), "be", 26) is None
    assert theory.predicted_regret(PAPER.but(horizon=1), "be", 0) is None
    assert theory.predicted_regret(PAPER.but(matrix=[[4e-8, 2e-8], [1e-8, 3e-8]]), "be", 26) is None
    assert theory.predicted_regret(PAPER.but(horizon=100), "rbae", 26) is None


@pytest.mark.parametrize(
    ("changes", "need"),
    [
        ({"matrix": [[0.8, 0.4, 0.1], [0.2, 0.7, 0.1]]}, "two arms"),
        ({"delta": 0}, "δ > 0"),
        ({"step_root": 1}, "δ/√t"),
        ({"initial": [1, 0]}, "both types"),
        ({"matrix": [[1, 0.4], [0.2, 0.7]]}, "strictly between"),
        ({"matrix": [[0.8, 0.4], [0.7, 0.7]]}, "its own arm"),
        ({"matrix": [[0.7, 0.4], [0.2, 0.7]]}, "keener"),
    ],
)
def test_an_unmet_assumption_is_named(changes, need):
    assert theory.unmet_assumption(PAPER) is None
    assert need in theory.unmet_assumption(PAPER.but(**changes))
