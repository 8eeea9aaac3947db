import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from driftbandits import NewsWorld, Setting
from driftbandits.compiler.run import run_compiled
from driftbandits.decaying import DecayingUCB
from driftbandits.decaying.policies.baselines import UCB
from driftbandits.decaying.policies.forgetting import DiscountedUCB
from driftbandits.decaying.policies.gamma_poisson import GammaPoisson
from driftbandits.decaying.policies.pruning import Pruned, pruned
from driftbandits.decaying.policies.raw_ucb import RawUCB
from driftbandits.loop import plainly, play_run, simulate
from driftbandits.policy import History

worlds = st.builds(
    NewsWorld,
    horizon=st.integers(1, 6000),
    arms=st.integers(8, 30),
    initial_arms=st.integers(1, 8),
    max_ctr=st.sampled_from([0.0, 0.15, 1.0]),  # without clicks, ties never end
    decay_scale=st.sampled_from([1e-3, 0.02, 1.0]),
    shape=st.sampled_from(["sqrt", "exponential", "rise-fall"]),
    arrivals=st.sampled_from(["even", "random"]),
    lifetime=st.sampled_from([None, 0.02, 0.3]),
)
multipliers = st.sampled_from([0.0, 0.01, 0.1, 1.0, 30.0])
windows = st.sampled_from([1, 2, 7, 64, 1000])
shares = st.sampled_from([1e-5, 0.01, 1.0])
options = st.fixed_dictionaries(
    {
        "c": multipliers,
        "shape": st.sampled_from(["sqrt", "exponential"]),
        "scale": st.sampled_from([None, 1e-4, 0.5]),
        "multiplier": st.sampled_from(["tuned", "tuned", "theorem", "printed", "open-ended"]),
        "clock": st.sampled_from(["age", "global"]),
    }
)


def assert_same_choices(world, make, window, seed):
    full, fast = History(world.horizon), History(world.horizon)
    assert isinstance(pruned(make(world.setting()), world.horizon), Pruned)
    simulate(world, make, seed, watcher=full)
    simulate(world, lambda s: pruned(make(s), s.horizon, window), seed, watcher=fast)
    assert np.array_equal(fast.arms, full.arms)


@settings(max_examples=400)
@given(worlds, st.sampled_from([0, 1, 3, 9]), options, windows, st.integers(0, 99))
def test_decaying_ucb_chooses_as_the_full_scan_does(world, features, options, window, seed):
    assert_same_choices(world, lambda s: DecayingUCB(s, features, **options), window, seed)


@settings(max_examples=100)
@given(worlds, multipliers, windows, st.integers(0, 99))
def test_ucb_chooses_as_the_full_scan_does(world, c, window, seed):
    assert_same_choices(world, lambda s: UCB(s, c), window, seed)


@settings(max_examples=100)
@given(worlds, multipliers, shares, windows, st.integers(0, 99))
def test_discounted_ucb_chooses_as_the_full_scan_does(world, c, memory, window, seed):
    assert_same_choices(world, lambda s: DiscountedUCB(s, c, memory), window, seed)


@settings(max_examples=100)
@given(worlds, multipliers, st.sampled_from(["plain", "small-rates"]), windows, st.integers(0, 99))
def test_raw_ucb_chooses_as_the_full_scan_does(world, c, bound, window, seed):
    assert_same_choices(world, lambda s: RawUCB(s, c, bound), window, seed)


@settings(max_examples=100)
@given(worlds, multipliers, shares, shares, windows, st.integers(0, 99))
def test_gamma_poisson_chooses_as_the_full_scan_does(world, c, memory, scale, window, seed):
    assert_same_choices(world, lambda s: GammaPoisson(s, c, memory, scale), window, seed)


@pytest.mark.parametrize("features", [3, 9])
def test_a_long_run_in_the_papers_world_is_unchanged(features):
    assert_same_choices(NewsWorld(horizon=300_000), lambda s: DecayingUCB(s, features), None, 0)


@pytest.mark.parametrize("call", [run_compiled, plainly])
@pytest.mark.parametrize("features", [0, 3, 9])
def test_working_by_rows_changes_no_bit_of_the_fit(features, call):
    world = NewsWorld(horizon=300, arms=8, initial_arms=3, max_ctr=1.0)
    full = DecayingUCB(world.setting(), features)
    fast = pruned(DecayingUCB(world.setting(), features), world.horizon)
    play_run(world.drawn(), full), play_run(world.drawn(), fast, call=call)
    assert full.theta.any()
    assert np.array_equal(fast.theta, full.theta)
    assert np.array_equal(fast.A_inverse, full.A_inverse)


@pytest.mark.parametrize("shape", ["sqrt", "exponential"])
def test_the_ceiling_covers_a_peak_inside_the_window(shape):
    policy = pruned(DecayingUCB(Setting(1, 1, 1000), 2, 0.0, shape, scale=0.1, spread=4), 1000)
    policy.birth[0], policy.theta[0], policy.window_end = 1, [0, 1, -1], 400
    indices = [policy.index(t, 0) for t in range(1, 401)]
    assert max(indices[0], indices[-1]) < max(indices) <= policy.ceiling(1, 0)


def test_features_without_a_curvature_bound_take_the_full_scan():
    class Custom(DecayingUCB):
        pass

    for policy in DecayingUCB(Setting(2, 1, 9), shape="ramp"), Custom(Setting(2, 1, 9)):
        assert pruned(policy, 9) is policy
