import math

import numpy as np
import pytest
from helpers import agrees, from_cell, history

from driftbandits import EvolvingWorld, InputError, Setting, play, run
from driftbandits.evolving.baselines import Thompson
from driftbandits.evolving.optimum import expected_reward
from driftbandits.evolving.optimum_of_three import expected_reward_of_three
from driftbandits.evolving.planner import Planner
from driftbandits.evolving.prices import Plan
from driftbandits.evolving.shared_prior import SharedThompson
from driftbandits.loop import plainly, simulate
from driftbandits.races.catalogue import parse_policy

PAPER = EvolvingWorld()
THREE = EvolvingWorld(matrix=[[0.9, 0.3, 0.2], [0.4, 0.7, 0.3], [0.3, 0.2, 0.5]], delta=0.1)


def solved(world, sweeps=8):
    plan = Plan(world.setting(), world.rates)
    for _ in range(sweeps):
        plan.sweep(np.arange(world.rates.shape[1]))
    return plan


@pytest.mark.parametrize(
    "matrix",
    [
        [[0.8, 0.4], [0.2, 0.7]],
        [[0.3, 0.8], [0.6, 0.4]],
        [[0.8, 0.4, 0.6], [0.2, 0.3, 0.7]],  # type 2 likes an arm that attracts nobody
    ],
)
def test_a_price_is_the_slope_of_the_optimums_clicks(matrix):
    world = EvolvingWorld(matrix=matrix, horizon=20_000, initial=[0.3, 0.7])
    low, high = (expected_reward(world.but(initial=[x, 1 - x])) for x in (0.29, 0.31))
    first, second = solved(world).prices[0]
    assert first - second == pytest.approx((high - low) / 0.02, rel=0.03)


def test_in_an_audience_that_cannot_move_a_visitor_is_worth_their_clicks():
    plan = solved(THREE.but(delta=0))
    assert plan.prices[0] == pytest.approx(5000 * np.array([0.9, 0.7, 0.5]))
    assert plan.worths.tolist() == [1, 1, 1]


def test_the_theorems_derivative_at_the_switch():
    """d(Pm)/dt = -(μ11 - μ22) μ21 W1 where type 2 is indifferent, for either of its arms."""
    keen, mild, crossed, s, g = 0.8, 0.7, 0.2, 0.6, 1e-3
    m = crossed * (1 - s) + mild * s
    gap = (mild - crossed) / (g * m)  # P
    worths = 1 + g * gap * np.array([1 - s, -s])
    for arm, rate in enumerate([crossed, mild]):
        clicks = s * keen + (1 - s) * rate
        ds = g * (s * keen + (1 - s) * rate * (arm == 0) - clicks * s)
        d_gap = -(keen * worths[0] - rate * worths[arm] - g * clicks * gap)
        found = d_gap * m + gap * (mild - crossed) * ds
        assert found == pytest.approx(-(keen - mild) * crossed * worths[0])


def test_the_chapters_sweep_is_the_packages():
    stages, sweep = (from_cell("evolving_planner", name) for name in ("stages", "sweep"))
    first, lengths, g = stages(THREE)
    plan = np.tile(np.arange(3), (len(first), 1))
    for _ in range(2):
        _, prices, _ = sweep(THREE.rates, np.array(THREE.shares()), plan, lengths, g)
    assert prices == pytest.approx(solved(THREE, 2).prices[:-1])


@pytest.mark.parametrize("matrix", [[[0.9, 0.4], [0.3, 0.5]], [[0.3, 0.9], [0.5, 0.4]]])
def test_the_chapters_planner_is_the_packages(matrix):
    world = EvolvingWorld(matrix=matrix, delta=0.1, horizon=1500)
    written = from_cell("evolving_planner", "stages", "sweep", "Planner")
    seen = history(world, "planner")
    assert play(world, written).arms.tolist() == seen.arms.tolist()
    assert (seen.arms != world.rates.argmax(axis=1)[seen.user_types]).sum() > 10


@pytest.mark.parametrize("changes", [{"delta": 0.1}, {"delta": 0.5, "step_root": 1}])
def test_steering_oracle_earns_the_optimum_of_two_types(changes):
    race = run(PAPER.but(**changes), ["optimal", "steering-oracle", "greedy-oracle"], runs=100)
    assert race.difference("optimal", "greedy-oracle", "reward").low > 50
    assert abs(race.difference("optimal", "steering-oracle", "reward").mean) < 1


def exhaustive(world, t, shares):
    if t > world.horizon:
        return 0.0
    step, stay = world.delta / math.sqrt(t), exhaustive(world, t + 1, shares)
    moved = [exhaustive(world, t + 1, (shares + step * each) / (1 + step)) for each in np.eye(3)]
    return stay + shares @ (world.rates * (1 + np.array(moved) - stay)).max(axis=1)


def test_the_optimum_of_three_equals_exhaustive_recursion():
    rates = [[0.95, 0.1, 0.2], [0.3, 0.4, 0.1], [0.1, 0.25, 0.3]]
    world = EvolvingWorld(matrix=rates, initial=[0.21, 0.33, 0.46], delta=2, horizon=6)
    exact = exhaustive(world, 1, np.array(world.shares()))
    assert expected_reward_of_three(world) == pytest.approx(exact, abs=1e-3)
    assert exact > expected_reward_of_three(world, [0, 1, 2]) + 0.1, "steering must matter"
    with pytest.raises(InputError, match="three rows"):
        expected_reward_of_three(PAPER)


def test_steering_oracle_earns_the_optimum_of_three_types():
    world = THREE.but(horizon=300)
    best, earned = expected_reward_of_three(world), run(world, ["steering-oracle"], runs=500)
    assert agrees(earned["steering-oracle"]["reward"], best, 0.1)
    assert best > expected_reward_of_three(world, [0, 1, 2]) + 10


@pytest.mark.parametrize("policy", ["steering-oracle", "planner", "shared-thompson"])
@pytest.mark.parametrize(
    "changes",
    [
        {"matrix": [[0.2, 0.6]]},
        {"matrix": [[0.9, 0.2, 0.5, 0.3], [0.3, 0.4, 0.1, 0.7], [0.2, 0.5, 0.6, 0.4]]},
        {"matrix": [[1, 0], [0, 1e-3]], "initial": [0, 1], "delta": 100, "step_root": 100},
        {"horizon": 1},
    ],
)
def test_odd_worlds_play_alike_compiled_and_not(policy, changes):
    world = EvolvingWorld(**{"horizon": 300, "delta": 0.2} | changes)
    spec = parse_policy(policy, world)
    assert simulate(world, spec, call=plainly)["reward"] == simulate(world, spec)["reward"]


def test_planner_favours_neither_label():
    world = PAPER.but(horizon=20_000)
    mirrored = world.but(matrix=world.rates[::-1, ::-1])
    one, other = (run(w, ["planner"], runs=200)["planner"] for w in (world, mirrored))
    assert one["final_share"].mean() > 0.58  # greedy play ends at 0.57
    assert agrees(one["final_share"] + other["final_share"], 1, 0)


@pytest.mark.parametrize(("delta", "policy"), [(0, "planner"), (0.1, "planner:caution=1000")])
def test_planner_does_not_steer_if_it_cannot_or_dare_not(delta, policy):
    seen = history(THREE.but(delta=delta), policy)
    assert np.mean(seen.arms != seen.user_types) < 0.02


def test_planner_overcomes_a_wrong_head_start():
    seen = history(EvolvingWorld(matrix=[[0.88, 0.98], [0.95, 0.5]], delta=0), "planner")
    assert np.mean(seen.arms[-1000:] != seen.user_types[-1000:]) > 0.9


def test_caution_levels_close_types_and_only_lifts_a_distant_one():
    planner = Planner(THREE.setting(), caution=1)
    planner.means[:], planner.deviations[:] = np.diag([0.8, 0.75, 0.4]), 0.05
    planner.appraise(np.arange(3))
    assert planner.rates.diagonal() == pytest.approx([0.75, 0.75, 0.45])


def test_a_head_start_is_only_on_each_types_own_arm():
    policy = Thompson(Setting(3, 2, 10), head_start=18)
    assert policy.clicks.tolist() == [[16, 0, 0], [0, 16, 0]]
    assert policy.rejections.tolist() == [[2, 0, 0], [0, 2, 0]]


def test_a_new_type_inherits_what_the_others_agree_on():
    policy, rng = SharedThompson(Setting(2, 6, 1000)), np.random.default_rng(0)
    for t in range(500):
        for arm in 0, 1:
            policy.update(t, t % 5, arm, int(rng.random() < (0.2, 0.7)[arm]))
    assert np.mean([policy.choose(t, 5, np.arange(2), rng) for t in range(200)]) > 0.95
