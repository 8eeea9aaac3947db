"""Intervals that allow for a lock. `make bench ARGS=coverage` measures them at length."""

import numpy as np
from helpers import from_cell

from driftbandits import EvolvingWorld, run, stats
from driftbandits.engine.results import Results, by_world

WORLD = EvolvingWorld()


def test_twenty_runs_cover_a_mean_that_rare_locks_drive():
    races = [run(WORLD, ["rec:by=means", "thompson"], seed=seed) for seed in range(100)]
    truth = np.mean([race["rec:by=means"]["regret"] for race in races])
    covered = [race.mean("rec:by=means").side(truth) == 0 for race in races]
    from_runs_alone = [
        stats.mean(race["rec:by=means"]["regret"]).side(truth) == 0 for race in races
    ]
    assert np.mean(covered) >= 0.9 > 0.5 > np.mean(from_runs_alone)
    assert all(e.high - e.low < e.mean for e in (race.mean("thompson") for race in races))


def test_a_readers_copy_is_known_by_its_play():
    field = {"RBAE": from_cell("evolving_model", "any_of", "RBAE")}
    field["Thompson"] = from_cell("evolving_winners", "Thompson")
    race = run(WORLD, field | {"rbae": "rbae", "thompson": "thompson"}, jobs=1)
    assert race.mean("RBAE") == race.mean("rbae") and race.mean("RBAE").high > 200
    assert race.mean("Thompson") == race.mean("thompson") and race.mean("Thompson").high < 20


def test_too_few_runs_are_named_with_a_number_that_does():
    text = str(run(WORLD, ["be", "rbae"]))
    assert "20 runs are too few to tell rbae from be. About 200 would" in text
    enough = run(WORLD, ["be", "rbae"], runs=200)
    assert enough.difference("be", "rbae").side() == 1 and "too few" not in str(enough)


def test_an_oracle_cannot_lock_and_a_policy_matches_itself():
    race = run(WORLD, ["greedy-oracle", "rbae"])
    assert race.mean("greedy-oracle") == race.difference("rbae", "rbae") == (0, 0, 0, 20)
    assert race.curve("rbae")[-1] == race.mean("rbae")


def test_one_lock_is_a_small_part_of_a_worlds_mean():
    table = {"run": np.arange(50), "regret": np.ones(50), "stake": np.full(50, 1000.0)}
    assert by_world([Results({"it": table}, None)] * 3)["it"]["stake"].tolist() == [20] * 3
