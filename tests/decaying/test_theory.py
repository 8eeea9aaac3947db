import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftbandits import InputError, run
from driftbandits.decaying import regret_bound
from driftbandits.decaying.proof import replay
from driftbandits.decaying.proof.checks import LemmaViolated, audit, require, require_rare
from driftbandits.decaying.proof.linear import LinearWorld, distance_from_span
from driftbandits.decaying.proof.sabotage import FAULTS, Sabotaged
from driftbandits.decaying.theory import Theorem, kappa, printed_failure_bound, radius
from driftbandits.races.catalogue import parse_policy

WORLD = LinearWorld(horizon=20_000, arms=4, features=2)
PROVED = parse_policy("decaying-ucb:features=2,multiplier=theorem", WORLD)


def test_the_bound_by_hand():
    # 1 + nL² = 3 and δ/K = 3/e², so C = √(2·2)/2 + S = 2; under the root is 1·2·2·2·log 2.
    assert regret_bound(2, 1, 1, 1, 1, 3 / math.e**2) == pytest.approx(
        4 * math.sqrt(8 * math.log(2))
    )
    # 1 + nL² = 21 and δ/K = 21/e⁹, so C = √(4·9)/2 + 1/2; under the root is 3·5·4·5·log 6.
    assert regret_bound(5, 3, 3, 2, 0.5, 63 / math.e**9) == pytest.approx(
        7 * math.sqrt(300 * math.log(6))
    )
    assert regret_bound(20_000, 2, 1, math.sqrt(2), 1, 0.05) == pytest.approx(11_324, abs=1)


@pytest.mark.parametrize("bad", [{"n": 0}, {"arms": 0}, {"delta": 1}, {"L": math.nan}, {"S": -1}])
def test_the_bound_refuses_nonsense(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        regret_bound(**{"n": 9, "arms": 2, "features": 1, "L": 1, "S": 1, "delta": 0.1} | bad)


@pytest.mark.parametrize(("features", "horizon"), [(3, 2.0e8), (5, 7.1e8), (9, 3.5e9)])
def test_where_the_bound_becomes_informative(features, horizon):
    theorem = Theorem(n=1, arms=100, features=features, L=(features + 1) ** 0.5, S=0.15, delta=0.05)
    assert theorem.informative_from(0.15) == pytest.approx(horizon, rel=0.025)


@given(st.floats(0, 100), st.floats(0, 1e4))
def test_kappa_trades_a_width_for_its_logarithm(u, w):
    assert min(u, w) <= kappa(u) * math.log1p(w) * (1 + 1e-12)
    assert kappa(u) <= 1 + u / 2 + 1e-12


@given(st.integers(0, 10**6), st.integers(2, 17), st.floats(1, 20), st.floats(1e-9, 0.999))
def test_the_multiplier_has_the_spare_room_that_the_audit_claims(pulls, D, L_squared, delta):
    really = printed_failure_bound([1], D - 1, delta)
    needed = math.sqrt(D * math.log1p(pulls * L_squared / D) + 2 * math.log(1 / really)) / 2
    assert needed <= radius(pulls + 1, delta, D, L_squared, 0) * (1 + 1e-12)


@given(st.integers(0, 999), st.integers(1, 60))
def test_errors_of_size_one_shift_an_estimate_by_at_most_root_n_widths(seed, pulls):
    rng = np.random.default_rng(seed)
    seen, x = rng.random((pulls, 3)), rng.random(3)
    gain = np.linalg.solve(np.eye(3) + seen.T @ seen, x)
    assert np.abs(seen @ gain).sum() <= math.sqrt(pulls * x @ gain)


@given(st.integers(1, 9), st.integers(0, 999))
def test_the_linear_world_meets_the_assumptions(features, seed):
    articles = WORLD.but(features=features).drawn(seed, 0)
    rates = articles.rates_at(np.arange(1, WORLD.horizon, 97))
    assert 0 <= np.nanmin(rates) <= np.nanmax(rates) <= 1
    assert np.linalg.norm(articles.theta, axis=1).max() <= 1


def test_the_true_algorithm_passes_every_check():
    audits = [audit(WORLD, PROVED, 0.05, 1, number) for number in range(5)]
    assert all(require(audits, check) <= 1 for check in audits[0].worst)
    regrets = run(WORLD, [PROVED], runs=5, seed=1)[PROVED.label]["regret"]
    assert [each.chain["regret"] for each in audits] == pytest.approx(regrets)


def test_an_audit_does_not_depend_on_its_block_size(monkeypatch):
    whole = audit(WORLD, PROVED, 0.05, 0, 0)
    monkeypatch.setattr(replay, "BLOCK", 777)
    assert audit(WORLD, PROVED, 0.05, 0, 0).worst == pytest.approx(whole.worst, abs=1e-3)


@pytest.mark.parametrize(
    ("fault", "check"),
    list(
        zip(
            FAULTS,
            ["optimism", "optimism", "radius", "L² + 1", "ridge", "telescoping"],
            strict=True,
        )
    ),
)
def test_each_sabotage_fails_the_check_meant_for_it(fault, check):
    policy = partial(Sabotaged, fault=fault, features=2, multiplier="theorem")
    with pytest.raises(LemmaViolated, match="fails the"):
        require([audit(WORLD, policy, 0.05, 1, number) for number in range(10)], check)


def test_a_run_outside_the_event_is_excused_only_from_what_needs_the_event():
    each = audit(WORLD, PROVED, 0.05, 0, 0)
    each.worst |= {"optimism": 2.0, "potential": 2.0}
    each.noise_by_arm[0] = 1.5
    assert (each.violates("optimism"), each.violates("potential")) == (False, True)


def test_rare_failures_are_counted_and_common_ones_raise():
    require_rare(np.arange(200) < 14, allowed=0.05)
    with pytest.raises(LemmaViolated, match="50 of 200"):
        require_rare(np.arange(200) < 50, allowed=0.05)


def test_distance_from_the_span_by_hand():
    constant = np.ones((2, 1))
    assert distance_from_span(np.array([0.2, 0.6]), constant, S=1) == pytest.approx(0.2)
    assert distance_from_span(np.array([0.2, 0.6]), constant, S=0.1) == pytest.approx(0.5)
