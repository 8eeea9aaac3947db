"""Who beats whom, as a table of cases."""

import numpy as np
import pytest

import driftbandits as db
from driftbandits import notebook as nb

OURS = np.array([10.0, 11, 12, 13])
# A rival's regret less ours: we win, lose, tie, or it is too close to call.
GAPS = {"W": [5, 5, 6, 6], "L": [-5, -5, -6, -6], "T": [0, 0, 0, 0], "?": [3, -3, 2, -1]}


def race(outcomes):
    regrets = {"A": OURS} | {k: OURS + GAPS[o] for k, o in zip("BCD", outcomes, strict=False)}
    return db.Results({k: {"regret": v, "reward": 50 - v} for k, v in regrets.items()}, None)


def races(table):
    """A word for each setting, with a letter for each rival."""
    return {name: race(word) for name, word in zip("pqrst", table.split(), strict=False)}


@pytest.mark.parametrize("column", ["regret", "reward"])
@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("W", "A beats B."),
        ("L", "A loses to B."),
        ("T", "A ties with B."),
        ("?", "A cannot be told from B."),
        ("WWW", "A beats B, C and D."),
        ("?LW", "A beats D, loses to C, and cannot be told from B."),
        ("W W", "A beats B in both settings."),
        ("WW WW WW", "A beats B and C in all 3 settings."),
        ("W ? W", "A beats B in 2 of the 3 settings."),
        ("? ? ?", "A cannot be told from B in any of the 3 settings."),
        ("W L ?", "A beats B in 1 of the 3 settings. It loses to B in 1 (q)."),
        ("L L L L W", "A beats B in 1 of the 5 settings. It loses to B in 4."),
        ("?W WW ?W", "A beats C in all 3 settings, and B in 1."),
        ("LL L? L?", "A loses to B in all 3 settings, and to C in 1 (p)."),
        ("W? W?", "A beats B in both settings. It cannot be told from C in either."),
        (
            "WL WL WT",
            "A beats B in all 3 settings. It loses to C in 2 (p; q). It ties with C in 1.",
        ),
    ],
)
def test_who_beats_whom(table, words, column):
    assert str(nb.record("A", None, races(table), column)) == words


def test_the_comparisons_and_tables_agree_with_the_words():
    record = nb.record("A", ["B", "C"], races("WW WL W?"))
    assert (record.wins, record.losses) == (["p"], ["q"])
    sides = {name: each.side for name, each in record.against("C").wins_all.items()}
    assert sides == {"C − A, p": "for", "C − A, q": "against", "C − A, r": "unclear"}
    assert record.only("q").means["q"]["C"].mean == 6
    assert record.ratios["p"]["B"].mean == pytest.approx(11.5 / 17)


def test_one_run_decides_nothing():
    single = db.Results({"A": {"regret": OURS[:1]}, "B": {"regret": OURS[1:2]}}, None)
    assert str(nb.record("A", "B", single)) == "A cannot be told from B."


def test_a_missing_rival_is_named():
    with pytest.raises(db.InputError, match="'E'"):
        nb.record("A", ["E"], race("W"))


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        ("W", "A beats B by 5.5 [4.6, 6.4] clicks, or 32% of B's regret"),
        ("L", "B beats A by 5.5 [4.6, 6.4] clicks, or 48% of A's regret"),
        ("T", "A and B tie"),
    ],
)
def test_a_gap_has_its_unit_and_its_scale(outcome, words):
    assert nb.versus(race(outcome), "A", "B") == words


@pytest.mark.parametrize(
    ("outcomes", "words"),
    [
        ("WL", "C has the least regret"),
        ("?W", "A and B are too close to rank for the least regret"),
        ("?T", "no policy is measurably ahead"),
    ],
)
def test_who_is_best(outcomes, words):
    assert nb.best(race(outcomes)) == words


def test_the_best_of_a_group_stands_for_it():
    joined = nb.with_best(race("WL"), {"its strongest rival": ["B", "C"]})
    assert str(nb.record("A", "its strongest rival", joined)) == "A loses to its strongest rival."


@pytest.mark.parametrize(
    ("events", "words"),
    [
        ("111", "all 3 matrices"),
        ("11", "both matrices"),
        ("101", "2 of the 3 matrices"),
        ("000", "none of the 3 matrices"),
        ("1", "the one matrix"),
        ("0", "no matrix"),
    ],
)
def test_how_many(events, words):
    assert nb.some(map(int, events), "matrix") == words


def test_a_sentence_about_nothing_is_left_out():
    assert nb.if_any([], "They miss {}.") == ""
    assert nb.if_any("ab", "They miss {}.") == "They miss a and b."


def test_a_comma_in_a_label_does_not_make_two_of_it():
    assert nb.listed(["BE, single τ", "REC"]) == "BE, single τ; and REC"
    assert nb.listed(["1,000", "3 [2, 4]", "c"]) == "1,000, 3 [2, 4] and c"


def test_an_exact_number_has_a_side():
    assert [nb.by_side(x, "below", "above", "at", of=1) for x in (0, 1, 2)] == [
        "below",
        "at",
        "above",
    ]
