import numpy as np

from driftbandits import NewsWorld
from driftbandits.engine.tuning import Family, climb
from driftbandits.races.families import Valley, families
from driftbandits.studies import rivals
from driftbandits.studies.stored_runs import StoredRuns


def test_the_search_follows_a_diagonal_valley_to_the_end_of_a_ladder():
    def race(texts):
        pairs = {text: [int(part[-1]) for part in text.split(",")[:2]] for text in texts}
        return {t: {"regret": np.array([10 * abs(x - y) - x])} for t, (x, y) in pairs.items()}

    family = Family("p", {"x": range(5), "y": range(9)}, {"x": 1, "y": 1, "fixed": "z"})
    assert climb(family, race) == "p:x=4,y=4,fixed=z"


def test_a_contest_tunes_on_other_seeds_and_other_articles(tmp_path):
    stored, world = StoredRuns("none", folder=tmp_path), NewsWorld(horizon=300)
    entrants = {"UCB": families(world)["UCB"]}
    contest = rivals.tuned_race(stored, world, 4, 0, world.but(arms=7), entrants)
    reported = {key for key in stored.used if stored.worlds[key[0]].get("arms") != 7}
    assert {key[1] for key in reported} == set(contest.chosen.values())
    assert {key[2] for key in reported}.isdisjoint(key[2] for key in stored.used.keys() - reported)


def test_in_a_valley_only_the_first_two_parameters_move_together():
    here = {"x": 1, "y": 1, "z": 1}
    family = Valley("p", dict.fromkeys(here, range(3)), here)
    first, *moves = ("".join(map(str, move.values())) for move in family.around(here))
    assert first == "111"
    assert set(moves) == {"011", "211", "101", "121", "110", "112", "001", "221"}
