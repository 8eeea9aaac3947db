import numpy as np
import pytest

from driftbandits.engine.results import Results
from driftbandits.stats import Estimate
from driftbandits.studies import rival_words

REGRETS = {"Zero": [0, 0, 0], "Low": [10, 11, 12], "High": [20, 22, 24], "Top": [40, 44, 48]}
RACE = Results({k: {"regret": np.array(v, float)} for k, v in REGRETS.items()}, None)
RATIOS = {"w": (0.5, 0.4, 0.6), "l": (2, 1.5, 2.5), "c": (1, 0.9, 1.1)}  # win, loss, close


def test_ratios_share_a_sentence_and_its_subject():
    cases = [(RACE, "High", "Low", "here"), (RACE, "High", "Top", "there")]
    assert rival_words.multiples(cases) == (
        "High has 2.00 [2.00, 2.00] times the regret of Low here, "
        "and 0.50 [0.50, 0.50] times Top's there."
    )


def test_a_case_with_no_ratio_gives_each_its_own_sentence():
    cases = [(RACE, "High", "Low", "here"), (RACE, "Zero", "Zero", "there")]
    assert rival_words.multiples(cases) == (
        "Here, High has 2.00 [2.00, 2.00] times the regret of Low. "
        "There, neither Zero nor Zero has any regret."
    )


@pytest.mark.parametrize(
    ("results", "words"),
    [
        ("www", "measurably wins in all 3 worlds"),
        ("wwl", "measurably wins in 2 of the 3 worlds and loses in 1"),
        ("llc", "measurably loses in 2 of the 3 worlds; the other is too close to call"),
        ("wcc", "measurably wins in 1 of the 3 worlds; the rest are too close to call"),
        ("ccc", "neither wins nor loses measurably in any of the 3 worlds"),
    ],
)
def test_a_record_names_only_what_happened(results, words):
    ratios = {str(k): Estimate(*RATIOS[each], 30) for k, each in enumerate(results)}
    assert rival_words.record(ratios) == words
