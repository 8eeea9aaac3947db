from functools import partial

import evolving_literal as literal
import numpy as np
import pytest
from helpers import agrees, from_cell, history

from driftbandits import EvolvingWorld, Setting, play, run
from driftbandits.evolving.audience import attract
from driftbandits.evolving.baselines import Thompson, UCBByType
from driftbandits.evolving.policies import BE, RBAE, REC, GreedyOracle, Oracle
from driftbandits.evolving.world import random_matrix
from driftbandits.loop import plainly, simulate
from driftbandits.policy import stream
from driftbandits.races.catalogue import EVOLVING, parse_policy

ARMS = np.arange(2)
Diners = from_cell("evolving_model", "Diners")
CELLS = {
    name.lower(): from_cell("evolving_model", "any_of", "best_of", name)
    for name in ("REC", "BE", "RBAE")
}
CELLS |= {
    "be:alpha=1": partial(CELLS["be"], alpha=1),
    "be:alpha=0.1": partial(CELLS["be"], alpha=0.1),
    "rbae:beta=0.5": partial(CELLS["rbae"], beta=0.5),
    "thompson": from_cell("evolving_winners", "Thompson"),
}
WORLDS = [
    EvolvingWorld(horizon=1200, initial=[0.1, 0.9]),
    EvolvingWorld(
        horizon=1200,
        matrix=[[0.9, 0.2, 0.5, 0.3], [0.3, 0.4, 0.1, 0.7], [0.2, 0.5, 0.6, 0.4]],
        initial="random",
        delta=0.2,
        step_root=3,
    ),
]


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("policy", [*CELLS, "oracle", "greedy-oracle", "ucb:c=0.5"])
def test_world_and_policy_match_their_plain_versions_choice_for_choice(policy, world):
    written = CELLS | {
        "oracle": partial(literal.Oracle, matrix=world.matrix),
        "greedy-oracle": partial(literal.GreedyOracle, matrix=world.matrix),
        "ucb:c=0.5": partial(literal.UCB, c=0.5),
    }
    totals, mu = run(world, [policy], runs=2)[policy], world.rates
    for number in range(2):
        diners = Diners(
            world.horizon, None, mu, world.shares(0, number), world.delta, world.step_root
        )
        plain, shown, regret = written[policy](world.setting()), [], 0
        outcomes, rng = stream(0, number, "outcomes"), stream(0, number, "policy")
        for t in range(1, world.horizon + 1):
            u = diners.visitor(t, outcomes)
            arm = plain.choose(t, u, np.arange(diners.n_arms), rng)
            click = int(outcomes.random() < diners.rate(t, u, arm))
            plain.update(t, u, arm, click)
            diners.react(t, u, arm, click)
            shown.append(arm)
            regret += mu[u].max() - mu[u, arm]
        assert history(world, policy, run=number).arms.tolist() == shown
        assert totals["regret"][number] == pytest.approx(regret)
        assert totals["final_share"][number] == pytest.approx(diners.s[0])


class Rota(Diners):
    def __init__(self, horizon, rng, stay):
        super().__init__(horizon, rng, WORLDS[1].matrix, [0.5, 0.3, 0.2], delta=0.1)
        self.stay = stay

    def offered(self, t):
        offers = [0, 1, 3], [0, 2, 3], [1, 2], [2], [0, 1, 2, 3], [0, 2, 3]
        return offers[t // self.stay % len(offers)]


@pytest.mark.parametrize("stay", [1, 17, 150])
@pytest.mark.parametrize("policy", CELLS)
def test_a_policy_matches_its_cell_when_arms_leave_and_return(policy, stay):
    world = partial(Rota, horizon=1500, stay=stay)
    assert play(world, policy).arms.tolist() == play(world, CELLS[policy]).arms.tolist()


@pytest.mark.parametrize("policy", EVOLVING)
def test_compiled_and_interpreted_runs_agree(policy):
    world = EvolvingWorld(horizon=600, delta=0.2)
    spec = parse_policy(policy, world)
    assert simulate(world, spec, call=plainly)["reward"] == simulate(world, spec)["reward"]


def test_a_click_draws_in_the_arms_own_type():
    shares = np.array([0.5, 0.5])
    attract(shares, 1, 0.25)
    assert shares.tolist() == [0.4, 0.6]
    attract(shares, 2, 0.25)  # an arm with no type of its own
    assert shares.tolist() == [0.4, 0.6]


def taught(policy, rounds):
    for t, (arm, reward) in enumerate(rounds, start=1):
        policy.update(t, 0, arm, reward)
    return policy.choose(len(rounds) + 1, 0, ARMS, np.random.default_rng(0))


def test_the_oracles_by_hand():
    setting = Setting(2, 2, 10, matrix=((0.6, 0.4), (0.2, 0.7)))
    assert (taught(Oracle(setting), []), taught(GreedyOracle(setting), [])) == (1, 0)


def test_rec_by_hand_counts_clicks_unless_told_to_take_means():
    rounds = [(0, 1), (0, 1), (0, 0), (1, 1)]  # 2 of 3 against 1 of 1, and √16 = 4
    assert taught(REC(Setting(2, 1, 16)), rounds) == 0
    assert taught(REC(Setting(2, 1, 16), by="means"), rounds) == 1


def test_be_by_hand_keeps_the_arm_that_was_quickest():
    rounds = [
        (0, 0),
        (0, 1),
        (1, 1),
        *[(1, 0)] * 5,
    ]  # one click each is enough; later pulls are not
    assert taught(BE(Setting(2, 1, 100), alpha=0.1), rounds) == 1
    assert taught(BE(Setting(2, 1, 100), alpha=0.1), [(1, 1), (0, 0)]) == 0


def test_rec_by_hand_takes_an_unseen_arm_to_have_a_rate_of_zero_and_stops_at_tau():
    assert taught(REC(Setting(2, 1, 99), tau=2, by="means"), [(1, 0), (1, 1), (0, 1)]) == 1


@pytest.mark.parametrize(("tau", "later"), [("per-type", 0), ("global", 1)])
def test_be_by_hand_with_one_tau_holds_later_showings_against_the_kept_arm(tau, later):
    policy, rng = BE(Setting(2, 2, 100), alpha=0.1, tau=tau), np.random.default_rng(0)
    assert taught(policy, [(0, 1), (1, 0), (1, 1)]) == 0  # one showing against two
    for t in 4, 5:
        policy.update(t, 0, 0, 1)
    assert policy.choose(6, 0, ARMS, rng) == 0  # nobody has explored since
    policy.update(6, 1, 0, 0)  # the other type does, so a single τ moves: three against two
    assert policy.choose(7, 0, ARMS, rng) == later


def test_ucb_by_hand():
    rounds = [(0, 1), (0, 1), (0, 0), (0, 0), (1, 0)]  # indices 1/2 + b/2 and b, with b = c √log 6
    assert taught(UCBByType(Setting(2, 1, 9), c=0.7), rounds) == 0
    assert taught(UCBByType(Setting(2, 1, 9), c=0.8), rounds) == 1


def test_thompson_by_hand():
    policy, rng = Thompson(Setting(2, 1, 9)), np.random.default_rng(0)
    policy.update(1, 0, 1, 1)  # Beta(2, 1) beats a uniform draw two times in three
    assert agrees([policy.choose(2, 0, ARMS, rng) for _ in range(3000)], 2 / 3, 0)


def test_rbae_in_turn_goes_round_each_type_s_surviving_arms():
    policy, rng = RBAE(Setting(3, 2, 100), beta=0.3, draw="alternate"), np.random.default_rng(0)
    policy.update(1, 0, 0, 1)
    shown = []
    for t in range(2, 10):
        shown.append(policy.choose(t, 0, np.arange(3), rng))
        policy.update(t, 0, shown[-1], int(shown[-1] != 1))  # arm 1 goes at its second rejection
        policy.update(t, 1, 2, 1)  # the other type has its own turn
    assert shown == [1, 2, 0, 1, 2, 0, 2, 0]


def test_rbae_by_hand_keeps_its_last_arm():
    policy = RBAE(Setting(2, 1, 100), beta=0.3)  # the second rejection is one too many
    assert taught(policy, [(0, 0), (1, 0), (0, 0), (1, 0), (1, 0)]) == 1
    assert policy.survivors(0).tolist() == [1]


@pytest.mark.parametrize(
    "policy", ["rec:tau=0", "be", "be:alpha=0", "rbae", "greedy-oracle", "ucb"]
)
def test_the_first_arm_does_not_win_ties(policy):
    world = EvolvingWorld(matrix=[[0.5, 0.5]], horizon=2)
    assert 0.4 < run(world, [policy], runs=400)[policy]["last_arm"].mean() < 0.6


@pytest.mark.parametrize("policy", EVOLVING)
@pytest.mark.parametrize("initial", [[0.5, 0.5], [1, 0]])
def test_rates_of_exactly_zero_and_one(policy, initial):
    seen = history(EvolvingWorld(matrix=[[1, 0], [0, 1]], initial=initial, horizon=300), policy)
    assert seen.rewards.tolist() == (seen.arms == seen.user_types).tolist()
    for rate in 0, 1:
        world = EvolvingWorld(matrix=np.full((2, 2), rate), initial=initial, horizon=300)
        assert run(world, [policy], runs=1)[policy]["reward"][0] == 300 * rate


def test_only_oracles_are_given_the_matrix():
    world = EvolvingWorld()
    told = {name for name in EVOLVING if parse_policy(name, world).is_oracle}
    assert told == {"oracle", "greedy-oracle", "optimal", "steering-oracle"}
    assert world.setting().matrix is None


def test_random_matrices_have_the_papers_structure():
    rng = np.random.default_rng(0)
    assert all(EvolvingWorld(matrix=random_matrix(rng, 3, 4)).note() is None for _ in range(50))
    assert "diagonal structure" in EvolvingWorld(matrix=[[0.2, 0.4], [0.2, 0.3]]).note()


@pytest.mark.parametrize(
    ("policy", "first_share", "reference", "error", "final_share"),
    [
        ("oracle", 0.5, 751.4, 0.5, 0.7816),
        ("oracle", 0.1, 1656.4, 0.8, 0.4613),
        ("greedy-oracle", 0.5, 0, 0, 0.5349),
        ("greedy-oracle", 0.1, 0, 0, 0.1132),
        ("rec", 0.5, 65.3, 4.1, 0.513),
        ("rec", 0.1, 49.6, 1.9, 0.108),
        ("be", 0.5, 91.0, 0.3, 0.5434),
        ("be", 0.1, 91.2, 0.3, 0.1281),
        ("rbae", 0.5, 33.6, 0.1, 0.5217),
        ("rbae", 0.1, 34.4, 0.9, 0.1086),
        ("thompson", 0.5, 10.5, 0.1, 0.5308),
        ("thompson", 0.1, 9.9, 0.1, 0.1112),
    ],
)
def test_agreement_with_an_independent_implementation(
    policy, first_share, reference, error, final_share
):
    world = EvolvingWorld(initial=[first_share, 1 - first_share])
    totals = run(world, [policy], runs=2000)[policy]
    assert agrees(totals["regret"], reference, error)
    # The reference has as many runs, so the same standard error, and is rounded.
    share_error = totals["final_share"].std() / np.sqrt(2000) + 1e-4
    assert agrees(totals["final_share"], final_share, share_error)
