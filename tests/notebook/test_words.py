import numpy as np
import pytest

from driftbandits import EvolvingWorld, words
from driftbandits import notebook as nb
from driftbandits.engine.results import Results

REGRETS = {
    "Zero": [0, 0, 0],
    "Nil": [0, 0, 0],
    "Low": [10, 11, 12],
    "Near": [12, 10, 12],
    "High": [20, 22, 24],
}
RACE = Results({k: {"regret": np.array(v, float)} for k, v in REGRETS.items()}, None)


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ("Zero", "Nil", "neither Zero nor Nil has any regret"),
        ("Low", "Zero", "Low has a regret of 11.0 [8.5, 13.5] and Zero has no regret"),
        ("High", "Low", "High has 2.00 [2.00, 2.00] times the regret of Low"),
    ],
)
def test_a_ratio_is_given_only_where_it_means_something(first, second, words):
    assert nb.times(RACE, first, second) == words


def test_a_tie_has_no_winner():
    assert nb.ahead("Zero", "Nil", RACE.difference("Zero", "Nil")) == "Zero and Nil tie"
    assert nb.leaders(RACE) == ["Zero", "Nil"]
    assert nb.leaders(RACE, ["High", "Near", "Low"]) == ["Low", "Near"]


def test_outside_a_kernel_text_is_printed(capsys):
    nb.finding("It  works.", about="a-claim")
    assert capsys.readouterr().out == "It works.\n\n"


def test_same_choices_names_the_first_round_that_differs(capsys):
    class Favourite:
        slip = None

        def __init__(self, setting):
            pass

        def choose(self, t, user_type, arms, rng):
            return int(t == self.slip)

        def update(self, t, user_type, arm, reward):
            pass

    class Slips(Favourite):
        slip = 7

    world = EvolvingWorld(matrix=[[0.9, 0.1]], horizon=20)
    nb.same_choices(world, Favourite, "greedy-oracle", runs=2)
    assert "20 rounds of each of 2 runs" in capsys.readouterr().out
    with pytest.raises(AssertionError, match=r"round 7 of run 0 .* Slips chooses arm 1"):
        nb.same_choices(world, Slips, "greedy-oracle")


@pytest.mark.parametrize("name", ["item_id", "it's *hot*", 'a "b" c', ""])
def test_in_plain_sentences_only_the_quoted_names_are_marked(name):
    sentences = f"Columns read: {name!r} for the item, 'n' for the item's clicks."
    expected = f"Columns read: “` {name} `” for the item, “n” for the item's clicks."
    assert nb.verbatim(sentences, quoted=True) == expected


def test_markup_outside_quotes_marks_the_whole_text():
    assert nb.verbatim("Read *this* as 'x'.", quoted=True) == "` Read *this* as 'x'. `"


def test_columns_fit_their_cells_but_not_the_end_of_a_short_row():
    rows = [["a", "bb", "c"], ["ddd", "e", ""], ["ffff", "runs on"]]
    assert words.aligned(rows) == ["a     bb  c", "ddd   e", "ffff  runs on"]
    assert words.aligned([["a", "bb"], ["ccc", "d"]], str.rjust, " ") == ["  a bb", "ccc  d"]
