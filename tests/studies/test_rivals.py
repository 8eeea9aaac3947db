"""The set-up, tuning marks and figure of the chapters on tuned rivals."""

import numpy as np
import pytest

from driftbandits import NewsWorld, Results, studies
from driftbandits.notebook.chosen import Parameters
from driftbandits.races.families import families
from driftbandits.studies import rivals
from driftbandits.studies.tuning_marks import tuned_to

DEFAULTS = {"profile": "quick", "seed": 0, "horizon": None, "runs": None, "data": None}


def parameters(**changes):
    return Parameters(DEFAULTS | changes, DEFAULTS, [], "chapter")


@pytest.mark.parametrize(
    ("changes", "horizon", "judged"),
    [
        ({}, 10**6, True),
        ({"seed": 1}, 3000, False),
        ({"runs": 2, "profile": "standard"}, 10_000, False),
        ({"seed": 1, "profile": "paper"}, 10**6, True),
        ({"seed": 1, "horizon": 500}, 500, True),
    ],
)
def test_a_horizon_that_the_profile_cut_judges_nothing(changes, horizon, judged):
    setup = studies.eight_worlds(parameters(**changes))
    assert setup.worlds[rivals.PAPER].horizon == horizon
    assert setup.untested == "" if judged else "-p horizon 1000000" in setup.untested


def test_the_paper_profile_checks_every_policy():
    assert studies.eight_worlds(parameters(profile="standard"), ["pooled"]).stored.checked
    assert studies.eight_worlds(parameters(profile="paper"), ["pooled"]).stored.checked is None


def test_stored_real_curves_judge_only_what_they_were_run_for():
    assert studies.real_curves(parameters()).untested == ""
    other = studies.real_curves(parameters(seed=1))
    assert other.seed == 0 and "-p seed 1 -p data Facebook_Palestine.csv" in other.untested


def test_our_policies_join_a_tuned_race_only_when_asked():
    stored, worlds, runs, _ = studies.eight_worlds(parameters())
    tuned = rivals.tuned_race(stored, worlds[rivals.PAPER], runs, 0)
    joined = rivals.with_forecast(stored, worlds[rivals.PAPER], runs, 0)
    assert list(joined.results) == [*tuned.results, "Pooled", "Forecast"]
    assert tuned.settings["UCB"] == "c=0.14" and not stored.computed


@pytest.mark.parametrize(
    ("policy", "shown", "marked"),
    [
        ("sliding-ucb:c=0.1,memory=0.04", "c=0.1, memory=0.04", False),
        ("sliding-ucb:c=26.0,memory=0.04", "c=26.0†, memory=0.04", True),
        ("sliding-ucb:c=0.1,memory=1000", "c=0.1, memory=1000", False),  # no forgetting lies beyond
    ],
)
def test_a_value_that_ends_its_ladder_is_marked(policy, shown, marked):
    assert tuned_to(policy, families(NewsWorld())["Sliding UCB"]) == shown
    assert ("†" in studies.edge_note([shown])) == marked


def test_a_policy_that_missed_a_world_keeps_its_line():
    race = Results({k: {"regret": np.array([1.0, 2, 3])} for k in "AB"}, None)
    axes = studies.rankings({"both": race, "one": race.only("B")}, ["A", "B"])
    assert [ax.get_title() for ax in axes] == ["both", "one"]
    drawn = [bars.lines[0].get_xdata()[0] for bars in axes[1].containers]
    assert np.isnan(drawn[0]) and drawn[1] == 2
