import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from driftbandits import InputError
from driftbandits import notebook as nb
from driftbandits.records import verdicts
from driftbandits.records.verdicts import AGAINST, FOR, UNCLEAR, outcome
from driftbandits.stats import Estimate


def between(low, high):
    return Estimate((low + high) / 2, low, high, 20)


YES, NO, MAYBE = (nb.above(between(*ends)) for ends in [(1, 2), (-2, -1), (-1, 1)])


@pytest.mark.parametrize(
    ("comparison", "side"),
    [
        (YES, FOR),
        (NO, AGAINST),
        (MAYBE, UNCLEAR),
        (nb.above(between(0, 1)), UNCLEAR),
        (nb.above(0), AGAINST),
        (nb.below(0), AGAINST),
        (nb.at_least(0, 0), FOR),
        (nb.above(math.inf, 1), FOR),
        (nb.below(between(0.97, 1.03), 1), UNCLEAR),
        (nb.at_most(between(0.97, 1.03), 1.05), FOR),
        (nb.at_most(between(1.06, 1.1), 1.05), AGAINST),
        (nb.within(between(1, 2), 1, 2), FOR),
        (nb.within(between(0, 3), 1, 2), UNCLEAR),
        (nb.within(between(3, 4), 1, 2), AGAINST),
        (nb.above(nb.stats.mean([5])), UNCLEAR),
        (nb.at_most(nb.stats.ratio([0, 0], [0, 0]), 2), UNCLEAR),
    ],
)
def test_a_comparison_counts_only_with_its_whole_interval(comparison, side):
    assert comparison.side == side


@given(st.lists(st.sampled_from([AGAINST, UNCLEAR, FOR]), max_size=5), st.booleans())
def test_better_evidence_never_gives_a_worse_verdict(others, caveat):
    ladder = ["fails", "undecided", "partly", "caveats", "holds"]
    steps = [ladder.index(outcome([*others, side], caveat)) for side in (AGAINST, UNCLEAR, FOR)]
    assert steps == sorted(steps) and steps[0] == 0


def judged(shown, source, comparisons, **options):
    named = {f"c{k}": each for k, each in enumerate(comparisons)}
    nb.claim("it", source, "So.", test="T.", evidence="E.", comparisons=named, **options)
    text, details = shown["claim"]
    assert text.endswith(f"**{details['verdict']}**.")
    return details


@pytest.mark.parametrize(
    ("source", "comparisons", "caveat", "verdict"),
    [
        ("Paper 2", [YES] * 5 + [NO] + [MAYBE] * 34, "Only once.", "not reproduced"),
        ("Paper 2", [YES] * 8 + [MAYBE] * 32, None, "reproduced in part"),
        ("Paper 1", [YES], None, "reproduced"),
        ("Paper 1", [YES], "Loosely.", "reproduced with caveats"),
        ("Paper 1", [MAYBE], None, "undecided at this size"),
        ("Paper 1", [], None, "not tested"),
        ("This report", [NO], None, "missed"),
        ("My thesis", [YES], None, "holds"),
    ],
)
def test_one_rule_gives_the_verdict(shown, source, comparisons, caveat, verdict):
    assert judged(shown, source, comparisons, caveat=caveat)["verdict"] == verdict


@pytest.mark.parametrize(
    ("injected", "settings", "verdict"),
    [
        ("seed = 1; repeats = 2", None, "not reproduced"),
        ("delta = 0.5", None, "does not hold here"),
        ("delta = 0.5", "horizon", "not reproduced"),
        ("delta = 0.5", [], "not reproduced"),
    ],
)
def test_a_paper_is_judged_only_at_its_settings(shown, cells, injected, settings, verdict):
    cell = "seed: Seed = 0; repeats: Runs = 5; delta: Step = 0.01; horizon: Horizon = 9"
    nb.parameters(cells(cell, f"# Parameters\n{injected}"))
    assert judged(shown, "Paper 2", [NO], settings=settings)["verdict"] == verdict


def test_the_estimates_are_recorded_with_what_was_required(shown):
    requires = {"low": 0, "high": None, "strict": True}
    assert judged(shown, "Paper 1", [YES])["estimates"] == [
        {"name": "c0", "mean": 1.5, "low": 1, "high": 2, "n": 20, "requires": requires, "side": FOR}
    ]


def test_a_bare_estimate_is_refused(shown):
    with pytest.raises(InputError, match="above, below"):
        judged(shown, "Paper 1", [between(1, 2)])


def test_one_of_many_near_ties_does_not_sink_a_claim_by_chance():
    unlucky, tie, clear = (nb.above(Estimate(x, x - 1, x + 1, 50)) for x in (-1.1, 0, -3))
    assert verdicts.sides([unlucky, nb.above(1)]) == ["against", "for"]
    assert set(verdicts.sides([unlucky, *[tie] * 19])) == {"unclear"}
    assert verdicts.sides([clear, nb.above(-1), *[tie] * 19])[:2] == ["against"] * 2
