import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import linalg, stats

from driftbandits import NewsWorld, Setting, run
from driftbandits.decaying.policies import trend
from driftbandits.decaying.policies.forecast import Forecast
from driftbandits.loop import play_run


def one_article():
    model = trend.Trends(1)
    model.settings[trend.TIME_SCALE] = np.log(1000)
    model.restart()
    return model


def test_the_first_index_by_hand():
    # 1 + x is N(1, 0.68), so its square has mean 1.68 and variance 4 · 0.68 + 2 · 0.68² = 3.6448.
    # With equal weights and τ = 100, one round changes almost nothing, so a find lasts.
    policy = Forecast(Setting(1, 1, 100))
    policy.choose(1, 0, np.arange(1), np.random.default_rng(0))
    k, hope = 1.68**2 / 3.6448, np.log(2)
    expected = (k + (0.5 + 0.3) * np.sqrt(k * hope) + hope / 2) / (1.68 / 3.6448 / 0.3**2)
    assert policy.scores[0] == pytest.approx(expected, rel=1e-3)


def test_the_prediction_solves_the_differential_equations():
    model = one_article()
    model.state[0, 0] = 0.4, -0.3, 0.05, 0.01, 0.2, 0.0
    x, s, xx, xs, ss, u = model.ahead(0, 0, 700)
    drift = np.array([[-model.kappa, 1], [0, -model.rho]])
    noise = np.diag([0, 2 * model.rho * model.slope_variance])
    move, far = linalg.expm(drift * u), linalg.solve_continuous_lyapunov(drift, -noise)
    covariance = move @ ([[0.05, 0.01], [0.01, 0.2]] - far) @ move.T + far
    assert u == pytest.approx((1.7**0.7 - 1) / 0.7)
    assert [x, s] == pytest.approx(move @ [0.4, -0.3])
    assert [xx, xs, ss] == pytest.approx(covariance[np.triu_indices(2)])


def test_a_batch_is_added_to_the_counts_and_scored_by_the_negative_binomial():
    model = one_article()
    k, N = model.as_counts(0.0, 0.68, model.height(0, 0))
    chance = model.absorb(0, 0, 0, 50, 4)
    assert chance == pytest.approx(stats.nbinom.logpmf(4, k, N / (N + 50)) + np.log(24))
    after = model.as_counts(model.state[0, 0, 0], model.state[0, 0, 2], model.height(0, 0))
    assert after == pytest.approx((k + 4, N + 50))


def test_the_slope_follows_a_trend():
    slopes = []
    for clicks in [20, 30, 40, 50], [50, 40, 30, 20]:
        model = one_article()
        for batch, count in enumerate(clicks):
            model.absorb(0, 0, 200 * batch, 400, count)
        slopes.append(model.state[0, 0, 1])
    assert slopes[0] > 0 > slopes[1]


@pytest.mark.parametrize(
    ("clicks", "winner"), [([36] * 20, -1), ([100, 80, 40, 10, 5, 10, 40, 80] * 2, 0)]
)
def test_the_filter_that_predicts_best_has_the_most_weight(clicks, winner):
    model = one_article()
    for batch, count in enumerate(clicks):
        model.record(0, 500 * batch, 400, count)
    model.weigh()
    assert model.weights[winner] == model.weights.max() and model.weights.sum() == pytest.approx(1)


def test_a_find_lasts_if_the_weight_is_on_slow_filters():
    model = one_article()
    model.weights[:] = 0.5, 0, 0, 0, 0.5
    assert model.lasting(9000) == pytest.approx(0.5 / (1 + 9) + 0.5)


def test_disagreement_adds_to_the_variance():
    model = one_article()
    model.state[:2, 0, 0], model.weights[:] = (-0.5, 0.5), (0.5, 0.5, 0, 0, 0)
    k, N = np.transpose([model.as_counts(x, 0.68, model.height(0, 0)) for x in (-0.5, 0.5)])
    clicks, showings = model.blend(0, 0)
    assert clicks / showings == pytest.approx(np.mean(k / N))
    assert clicks / showings**2 == pytest.approx(np.mean(k / N**2) + np.var(k / N))


@pytest.mark.parametrize("shown_in", [[1], [1, 2, 3], [9]])
def test_a_batch_is_dated_by_its_period_and_not_by_its_showings(shown_in):
    policy = Forecast(Setting(1, 1, 100))
    policy.choose(1, 0, np.arange(1), np.random.default_rng(0))
    for t in shown_in:
        policy.update(t, 0, 0, 1)
    policy.learn(10)
    assert list(policy.batches[0]) == [0, 4, len(shown_in), len(shown_in)]


def test_the_solver_agrees_with_numpy():
    rng = np.random.default_rng(0)
    root, right = rng.normal(size=(6, 6)), rng.normal(size=6)
    matrix = root @ root.T + np.eye(6)
    found = trend.solve(np.column_stack([matrix, right]))
    assert found == pytest.approx(np.linalg.solve(matrix, right))


def test_refitting_finds_the_shared_curve():
    model, rng = trend.Trends(30), np.random.default_rng(0)
    model.restart()

    def truth(age):
        return 0.2 / np.sqrt(1 + age / 100)

    for arm in range(30):
        for age in 10, 100, 1000, 4000:
            model.record(arm, age, 500, rng.binomial(500, truth(age)))
    for _ in range(10):
        model.refit(5000)
    assert [model.height(0, 10), model.height(0, 4000)] == pytest.approx(
        [truth(10), truth(4000)], rel=0.2
    )


def test_it_is_told_neither_the_horizon_nor_the_time_scale_and_compiles_to_the_same():
    world = NewsWorld(horizon=1500, arms=6, initial_arms=3, max_ctr=0.5)
    misinformed = Forecast(Setting(6, 1, 10**9, decay_scale=77))
    plain = play_run(world.drawn(0, 0), misinformed, call=lambda loop, *given: loop(*given))
    compiled = run(world, ["forecast"], runs=1, seed=0)["forecast"]
    assert plain["regret"] == pytest.approx(compiled["regret"][0])


@settings(max_examples=25)
@given(
    st.integers(1, 50_000),
    st.integers(1, 30),
    st.sampled_from([0.0, 0.01, 1.0]),
    st.sampled_from([1e-6, 0.02, 100]),
    st.sampled_from([None, 0.01]),
)
def test_it_plays_on_in_odd_worlds(horizon, arms, max_ctr, decay_scale, lifetime):
    # A score that is not a number would name no arm, which the loop refuses.
    world = NewsWorld(
        horizon=horizon, arms=arms, max_ctr=max_ctr, decay_scale=decay_scale, lifetime=lifetime
    )
    assert 0 <= run(world, ["forecast"], runs=1)["forecast"]["regret"][0] <= max_ctr * horizon


def test_it_beats_tuned_ucb_on_a_small_site():
    results = run(NewsWorld(), ["forecast", "ucb:c=0.2"], runs=20, seed=5)
    assert results.difference("forecast", "ucb:c=0.2").side() < 0
