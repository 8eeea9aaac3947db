import math
from functools import partial

import numpy as np
import pytest
from helpers import history, refusal
from test_offer import Rota

from driftbandits import EvolvingWorld, InputError, NewsWorld, play
from driftbandits.decaying import DecayingUCB, guarded_bound
from driftbandits.decaying.ceilings import Certificate
from driftbandits.decaying.guarantee import Guarantee
from driftbandits.decaying.policies.guarded import GuardedDecayingUCB
from driftbandits.decaying.policies.pruning import Pruned
from driftbandits.decaying.proof.certified import certify
from driftbandits.loop import plainly, simulate
from driftbandits.policy import History
from driftbandits.races.catalogue import parse_policy, parse_world

N, P = 3000, 0.9
SMALL = NewsWorld(horizon=N, arms=6, initial_arms=3, max_ctr=P, decay_scale=0.1)
STILL = NewsWorld(horizon=50_000, arms=10, decay_scale=1e6)
PROMISE = Guarantee(n=50_000, arms=10, max_ctr=0.15, delta=0.05)


class WrittenCeilings:
    """The chapter's definition, from the list of each arm's clicks."""

    def __init__(self, n, K, p, delta):
        self.n, self.K, self.delta = n, K, delta
        self.v = p * (1 - p) if p <= 1 / 2 else 1 / 4
        self.lengths = [h for h in (2**j for j in range(4, 40)) if h == 16 or h <= n / 16]
        self.U, self.clicks = [p] * K, [[] for _ in range(K)]

    def phi(self, h, S):
        ell = math.log(2 * len(self.lengths) * (self.n / h + self.K) / self.delta)
        lam = math.sqrt(2 * ell / (h * self.v))
        return (1 - math.exp(-(lam * S + ell) / h)) / (1 - math.exp(-lam))

    def record(self, i, r):
        self.clicks[i].append(r)
        for h in self.lengths:
            if len(self.clicks[i]) % h == 0:
                self.U[i] = min(self.U[i], self.phi(h, sum(self.clicks[i][-h:])))


class WrittenGuard:
    def __init__(self, setting, eps):
        self.inner, self.eps = DecayingUCB(setting), eps
        self.ceilings = WrittenCeilings(setting.horizon, setting.n_arms, P, 0.2)

    def choose(self, t, user_type, arms, rng):
        U = np.array(self.ceilings.U)[arms]
        return self.inner.choose(t, user_type, arms[U.max() - self.eps <= U], rng)

    def update(self, t, user_type, arm, reward):
        self.inner.update(t, user_type, arm, reward)
        self.ceilings.record(arm, reward)


def guarded(eps):
    return f"decaying-ucb:guard={eps},max_ctr={P},delta=0.2"


@pytest.mark.parametrize("eps", [0, 0.1])
@pytest.mark.parametrize("world", [SMALL, SMALL.but(lifetime=0.4), partial(Rota, horizon=N)])
def test_the_guard_matches_its_transcription_choice_for_choice(world, eps):
    chosen = play(world, guarded(eps)).arms.tolist()
    assert chosen == play(world, partial(WrittenGuard, eps=eps)).arms.tolist()
    assert chosen != play(world, "decaying-ucb").arms.tolist()


def test_the_pruned_and_compiled_guard_chooses_as_a_plain_full_scan_does():
    assert isinstance(parse_policy(guarded(0.05), SMALL)(SMALL.setting()), Pruned)
    full, plain = History(N), partial(GuardedDecayingUCB, guard=0.05, max_ctr=P, delta=0.2)
    simulate(SMALL, plain, watcher=full, call=plainly)
    assert history(SMALL, guarded(0.05)).arms.tolist() == full.arms.tolist()


def test_a_guard_that_bars_nothing_changes_nothing():
    assert np.array_equal(history(SMALL, guarded(1)).arms, history(SMALL, "decaying-ucb").arms)


def test_without_a_guard_the_policy_is_the_plain_class():
    spec = parse_policy("decaying-ucb:c=0.2", SMALL)
    assert spec.cls is DecayingUCB
    assert not {"guard", "max_ctr"} & spec.params.keys()


@pytest.mark.parametrize("p", [0.15, P])
def test_the_certificate_matches_its_transcription(p):
    world = SMALL.but(horizon=8192, max_ctr=p, lifetime=0.5)
    log, written, total = history(world, "random"), WrittenCeilings(8192, 6, p, 0.05), 0
    articles = world.drawn()
    for t, (arm, reward) in enumerate(zip(log.arms, log.rewards, strict=True), start=1):
        total += max(written.U[i] for i in articles.offered(t)) - reward
        written.record(arm, reward)
    promise = Guarantee(n=8192, arms=6, max_ctr=p, delta=0.05)
    found = certify(world, parse_policy("random", world), promise)
    assert found.certificate == pytest.approx(total + math.sqrt(4096 * math.log(40)))
    assert found.never_lowered == written.U.count(p) < 6


def test_a_ceiling_by_hand():
    # One length, and δ = 4 / e² gives ℓ = log(2 (1 + 1) / δ) = 2 and λ = √(2 · 2 / (16 / 4)) = 1.
    watcher = Certificate(Guarantee(n=16, arms=1, max_ctr=1, delta=4 / math.e**2))
    lowered = [watcher.record(0, int(showing < 2)) for showing in range(16)]
    assert lowered == [False] * 15 + [True]
    assert watcher.upper[0] == pytest.approx((1 - math.exp(-4 / 16)) / (1 - math.exp(-1)))


def test_the_bound_by_hand():
    # h = 16 only, ℓ = log(2 (16 + 2) / δ) = 8, and so w = √(2 · 8 / (4 · 16)) = 1 / 2.
    luck = math.sqrt(128 * (8 - math.log(18)))
    expected = 256 / 2 + 2 * 16 * (0.75 - 1 / 2) + luck + 256 * 0.125
    assert guarded_bound(256, 2, 0.75, 36 / math.e**8, 0.125) == pytest.approx(expected)


def test_without_clicks_only_luck_is_left():
    assert guarded_bound(200, 3, 0, 2 / math.e, 0) == pytest.approx(10)
    world = SMALL.but(max_ctr=0)
    assert len(set(history(world, "decaying-ucb:guard=0,max_ctr=0").arms)) == 6


@pytest.mark.parametrize(
    "bad",
    [{"n": 0}, {"n": 2.5}, {"arms": 0}, {"max_ctr": 15}, {"delta": 0}, {"delta": 1}, {"eps": -1}],
)
def test_the_bound_names_bad_input(bad):
    good = {"n": 1e6, "arms": 100, "max_ctr": 0.15, "delta": 0.05, "eps": 0}
    with pytest.raises(InputError, match=f"^{next(iter(bad))} = "):
        guarded_bound(**good | bad)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("guard=-1", "guard = -1"), ("guard=0,max_ctr=2", "max_ctr = 2"), ("gaurd=0", "'guard'?")],
)
def test_the_policy_names_bad_input(capsys, typed, message):
    assert message in refusal(capsys, "run", "decaying", "--policy", f"decaying-ucb:{typed}")


def runs(policy, world=STILL, promise=PROMISE):
    return [certify(world, parse_policy(policy, world), promise, 0, run) for run in range(10)]


def test_regret_is_below_the_certificate_and_only_a_guard_keeps_that_below_the_bound():
    bound = PROMISE.but(eps=0.01).bound()
    for run in runs("decaying-ucb:guard=0.01"):
        assert run.ceilings_hold and run.largest_shortfall <= 0.01
        assert run.overhead <= PROMISE.overheads().min()
        assert run.regret <= run.certificate <= bound
    assert any(run.certificate > bound for run in runs("random"))


def test_ceilings_fail_without_the_union_bound():
    class AsIfOneBlock(Guarantee):
        def evidence(self):
            return np.full(len(self.lengths()), math.log(2 / self.delta))

    assert not all(r.ceilings_hold for r in runs("random", promise=AsIfOneBlock(**dict(PROMISE))))


@pytest.mark.parametrize("change", [{"shape": "rise-fall", "decay_scale": 1}, {"max_ctr": 0.3}])
def test_outside_its_assumptions_the_certificate_can_be_wrong_so_the_guard_refuses(change):
    outside = runs(parse_policy("decaying-ucb:guard=0", STILL), STILL.but(**change))
    assert any(not run.ceilings_hold and run.regret > run.certificate for run in outside)
    with pytest.raises(InputError, match=r"never rise|rates reach 0\.3"):
        parse_policy("decaying-ucb:guard=0,max_ctr=0.15", STILL.but(**change))


def test_the_guard_takes_its_ceiling_from_the_world():
    class Steady:
        def __init__(self, horizon, rng):
            self.n_arms = 2

        def rate(self, t, user_type, arm):
            return 0.4

    def ceiling(world, more=""):
        return parse_policy(f"decaying-ucb:guard=0{more}", parse_world(world)).params["max_ctr"]

    assert [ceiling(STILL.but(max_ctr=0.6)), ceiling(Steady), ceiling(Steady, ",max_ctr=0.5")] == [
        0.6,
        1,
        0.5,
    ]
    for world, more in (Steady, ",max_ctr=0.3"), (EvolvingWorld(), ""):
        with pytest.raises(InputError):
            ceiling(world, more)
