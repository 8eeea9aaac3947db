import math

import numpy as np
import pytest
from helpers import agrees
from scipy.integrate import solve_ivp

from driftbandits import EvolvingWorld, InputError, run
from driftbandits.evolving import commitment, mean_field
from driftbandits.evolving.optimum import expected_reward

PAPER = EvolvingWorld()
THREE = EvolvingWorld(matrix=[[0.9, 0.2, 0.5, 0.3], [0.3, 0.4, 0.1, 0.7], [0.2, 0.5, 0.6, 0.4]])


@pytest.mark.parametrize("root", [0.5, 1, 2, 4])
@pytest.mark.parametrize("arm_of", [[0, 0, 0], [0, 1, 2], [1, 2, 0], [0, 3, 2]])
def test_the_closed_form_solves_the_ode(root, arm_of):
    world, rounds = THREE.but(delta=0.1, step_root=root), np.array([1, 10, 1000.0])

    def drift(t, s):
        clicks = np.bincount(arm_of, s * world.rates[[0, 1, 2], arm_of], 4)[:3]
        return 0.1 * t ** (-1 / root) * (clicks - s * clicks.sum())

    solved = solve_ivp(drift, (1, 1000), world.shares(), t_eval=rounds, rtol=1e-10, atol=1e-12)
    assert mean_field.shares_at(world, arm_of, rounds) == pytest.approx(solved.y.T, abs=1e-8)


def test_huge_steps_do_not_overflow():
    shares = mean_field.shares_at(PAPER.but(delta=100), [0, 1], np.array([1, 1e9]))
    assert shares[-1] == pytest.approx([1, 0])


def test_where_oracle_overtakes():
    assert mean_field.overtaking_round(PAPER) == pytest.approx(75_430, rel=1e-3)
    assert mean_field.overtaking_round(PAPER.but(initial=[0.1, 0.9])) == pytest.approx(
        104_210, rel=1e-3
    )
    assert mean_field.overtaking_round(PAPER.but(delta=0)) is None
    assert mean_field.overtaking_round(PAPER.but(matrix=[[0.8, 0.4], [0.2, 0.8]])) is None


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, [3097.7, 3761.6, 3765.1]),
        ({"initial": [0.1, 0.9]}, [2011.4, 3554.4, 3556.1]),
        ({"delta": 0}, [2500, 3750, 3750]),
    ],
)
def test_expected_rewards_agree_with_an_independent_recursion(changes, expected):
    got = [expected_reward(PAPER.but(**changes), arm_of) for arm_of in ([0, 0], [0, 1], None)]
    assert got == pytest.approx(expected, abs=0.1)


def exhaustive(world, t, x):
    if t > world.horizon:
        return 0.0
    step, stay = world.delta / math.sqrt(t), exhaustive(world, t + 1, x)
    moved = [exhaustive(world, t + 1, (x + push) / (1 + step)) for push in (step, 0)] + [stay]
    best = (world.rates * (1 + np.array(moved) - stay)).max(axis=1)
    return stay + x * best[0] + (1 - x) * best[1]


def test_the_optimum_equals_exhaustive_recursion_and_the_policy_earns_it():
    world = EvolvingWorld(matrix=[[0.95, 0.1, 0.5], [0.3, 0.4, 0.35]], delta=2, horizon=7)
    exact = exhaustive(world, 1, 0.5)
    assert expected_reward(world) == pytest.approx(exact, abs=1e-5)
    assert exact > expected_reward(world, [0, 1]) + 0.1, "steering must matter in this test"
    assert agrees(run(world, ["optimal"], runs=3000)["optimal"]["reward"], exact, 0)


def test_the_policy_earns_the_optimum_over_a_long_run():
    world = PAPER.but(horizon=50_000)
    assert expected_reward(world) == pytest.approx(38_306, abs=1)
    assert agrees(run(world, ["optimal"], runs=300)["optimal"]["reward"], 38_306, 0.5)


def test_the_optimum_refuses_three_types_and_names_its_stand_in():
    with pytest.raises(InputError, match="two rows, or use steering-oracle"):
        run(THREE, ["optimal"])


def test_commitment_errors_by_hand():
    assert commitment.rbae_error(0.8, 0.4, 0.5) == pytest.approx(0.2 / 0.8)  # the first rejection
    assert commitment.be_error(1, 0.5, 1) == pytest.approx(0.5 / 2)  # only a tie can go wrong
    # Each arm has one go a turn. The better is rejected alone, or both are and it went first.
    in_turn = (0.2 * 0.4 + 0.2 * 0.6 / 2) / (1 - 0.8 * 0.4)
    assert commitment.alternating_error(0.8, 0.4, 0.5) == pytest.approx(in_turn)
    assert commitment.alternating_error(0.5, 0, 0.5) == pytest.approx(0.5 / 2)
    assert commitment.alternating_error(1, 0.5, 3) == 0
    assert commitment.rec_error(0.8, 0.4, 1, 1) == pytest.approx(0.2 + 0.4 / 2)
    assert commitment.rbae_error(0.2, 0.1, 3 * math.log(5000)) == pytest.approx(0.34, abs=0.005)


@pytest.mark.parametrize(("p", "q"), [(0.2, 0.1), (0.95, 0.9), (0.5, 0.4)])
def test_commitment_errors_agree_with_simulation(p, q):
    threshold, runs = 3 * math.log(5000), 1500
    exact = {
        "rbae:draw=alternate": commitment.alternating_error(p, q, threshold),
        "rec": commitment.rec_error(p, q, 70, 0.5),
        "be": commitment.be_error(p, q, threshold),
        "rbae": commitment.rbae_error(p, q, threshold),
    }
    results = run(EvolvingWorld(matrix=[[p, q], [p, q]], delta=0), list(exact), runs=runs)
    for policy, error in exact.items():
        wrong = results[policy]["last_arm"][:, 0].mean()
        assert abs(wrong - error) <= 4 * math.sqrt(error * (1 - error) / runs)


def test_repair_by_hand():
    """Where everyone clicks, all on arm 2 leaves type 1 with e^-Γ / 2, and all on arm 1 undoes it."""
    world = PAPER.but(matrix=[[1, 1 - 1e-9], [1 - 1e-9, 1]])
    dent = mean_field.clock(101, 0.01, 2)
    needed = dent + math.log(2 - math.exp(-dent))
    assert mean_field.repair_round(world, [1, 1], 100) == pytest.approx(
        (1 + needed / 0.02) ** 2, rel=0.005
    )
    assert mean_field.repair_round(world.but(delta=0), [1, 1], 100) == pytest.approx(101)
    assert mean_field.repair_round(world.but(step_root=0.5), [1, 1], 100) == math.inf
