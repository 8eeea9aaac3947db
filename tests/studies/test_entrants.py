"""A reader's policy in the papers' chapters, which run here as plain scripts."""

import json
import re
from types import SimpleNamespace

import pytest

import driftbandits as db
from driftbandits.book.contents import Book
from driftbandits.notebook import chosen, outputs, plots
from driftbandits.studies import entrants

FUSSY = """
class Fussy:
    def __init__(self, setting):
        assert setting.n_types == 2, "two types only"

    def choose(self, t, user_type, arms, rng):
        return user_type

    def update(self, t, user_type, arm, reward):
        pass
"""
SMALL = {
    "decaying_experiment": {"horizon": 300, "runs": 2, "arms": 5},
    "decaying_stress": {"horizon": 100, "runs": 2},
    "evolving_experiments": {"horizon": 100, "runs": 3, "matrices": 2, "runs_per_matrix": 2},
    "evolving_winners": {"horizon": 100, "runs": 2, "matrices": 2},
}


@pytest.fixture
def shown(monkeypatch):
    """Every output as (role, text, details)."""
    seen = []

    def display(data, metadata, raw):
        note = metadata.get("driftbandits", {})
        seen.append((note.get("role"), data.get("text/markdown", ""), note.get("details")))

    shell = SimpleNamespace(kernel=None, history_manager=SimpleNamespace(input_hist_raw=[]))
    monkeypatch.setattr(outputs, "get_ipython", lambda: shell)
    monkeypatch.setattr(outputs, "display", display)
    monkeypatch.setattr(chosen, "_in_force", chosen._in_force)
    monkeypatch.setattr(plots, "_own_looks", {})
    monkeypatch.setenv("DRIFTBANDITS_JOBS", "1")
    return seen


@pytest.fixture
def fussy(tmp_path):
    (tmp_path / "fussy.py").write_text(FUSSY)
    return f"{tmp_path}/fussy.py:Fussy"


def play(chapter, **values):
    source = Book().source(chapter).read_text(encoding="utf-8")
    imports, rest = source.split('# %% tags=["parameters"]')
    cell, rest = rest.split("# %%", 1)
    namespace = {"In": [cell], "__name__": chapter}
    exec(imports + cell, namespace)
    exec("#" + rest.partition("# ## Exercise")[0], namespace | values)


def parameters(policy, worlds="both"):
    return chosen.Parameters({"policy": policy, "worlds": worlds, "seed": 0}, {}, [])


@pytest.mark.parametrize("chapter", SMALL)
@pytest.mark.slow
def test_policies_join_the_figures_and_tables_and_move_no_claim(chapter, shown, fussy):
    def of(*roles):
        return [details for role, _, details in shown if role in roles]

    def claims():  # an untested claim gives a command, which repeats the reader's policies
        return re.sub("driftbandits report [^`]*", "", json.dumps(of("claim")))

    play(chapter, **SMALL[chapter])
    alone = claims()
    shown.clear()
    play(chapter, **SMALL[chapter], policy=["UCB", "ucb:c=0.1|1", fussy], worlds=chapter[:8])
    assert of("claim")
    assert claims() == alone
    for label in "UCB (yours)", "ucb:c=0.1|1":
        assert any(label in figure["data"] for figure in of("figure"))
    assert {"your-policy-1", "your-policy-2"} <= {table["name"] for table in of("table")}
    only_two_types = chapter == "evolving_experiments"
    assert any("two types only" in text for _, text, _ in shown) != only_two_types


def test_a_plain_policy_plays_what_the_profile_affords(shown, fussy, monkeypatch):
    monkeypatch.setattr(entrants, "PLAIN_ROUNDS", (400, 0, 0))
    yours, played = entrants.Entrants(parameters([fussy, "rbae"]), "evolving"), {}
    for n in 50, 100, 200:
        race = yours.join(f"n = {n}", db.run(db.EvolvingWorld(horizon=n), {"RBAE": "rbae"}, runs=6))
        played[n] = [len(table["run"]) for table in race.values()]
        assert race.difference("rbae (yours)", "RBAE").mean == 0
    assert played == {50: [6, 6, 6], 100: [6, 4, 6], 200: [6, 6]}
    yours.report()
    assert "first runs of one race (n = 100). It is left out of one race (n = 200)" in shown[0][1]


def test_worlds_keeps_a_policy_out_of_the_other_papers_chapters(shown, fussy):
    yours = entrants.Entrants(parameters([fussy], "decaying"), "evolving")
    assert list(yours.join("here", db.run(db.EvolvingWorld(horizon=9), ["rbae"]))) == ["rbae"]
    yours.report()
    assert "`worlds` is decaying" in shown[0][1]
