"""What the page runs, held to the command line. No browser is needed for this."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from helpers import refusal
from playgrounds import CHAPTERS, TWINS, built_regrets, stored

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.cli import main
from driftbandits.playground.attempt import standings
from driftbandits.playground.heat import Heat

RBAE, ENTRIES = stored("evolving_model")
SHORT, CHALLENGE = ENTRIES[2], ENTRIES[-1]
CLASS = """class Mine:
    def __init__(self, setting): pass
    def choose(self, t, u, arms, rng): {}
    def update(self, t, u, arm, reward): pass
"""
THOMPSON = """import numpy as np
class Mine:
    def __init__(self, setting): self.counts = np.ones((2, 2, 2))
    def choose(self, t, u, arms, rng): return np.argmax([rng.beta(a, b) for b, a in self.counts[u]])
    def update(self, t, u, arm, reward): self.counts[u, arm, reward] += 1
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def steps(entry, source, name="Mine", file=RBAE.file):
    return map(json.loads, standings(entry["heat"], source, file, name))


def test_the_table_fills_run_by_run_and_judges_only_at_the_end():
    *early, last = steps(SHORT, CLASS.format("return 0"))
    assert [step["rows"][0][:2] for step in early[:2]] == [["Mine (yours)", n] for n in "12"]
    assert not any(row[4] or "notes" in step for step in early for row in step["rows"])
    heat = Heat.model_validate_json(SHORT["heat"])
    field = {"Mine": f"{RBAE.file}:Mine", "REC": "rec", "Thompson": "thompson"}
    race = db.run(heat.law, field, runs=heat.runs, seed=heat.seed, jobs=1)
    rows = {row[0]: row[2:] for row in last["rows"]}
    assert rows["Mine (yours)"][0] == str(race.mean("Mine")) and not last["mark"]
    for rival in "REC", "Thompson":
        lead = race.difference(rival, "Mine")
        assert rows[rival] == [str(race.mean(rival)), str(lead), "yours loses to it"]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_in_every_setting_the_cell_s_first_run_is_the_build_s(chapter):
    playground, entries = stored(chapter)
    for number, entry in enumerate(entries):
        if TWINS[chapter] in json.loads(entry["heat"])["rivals"]:
            first = next(steps(entry, playground.source, playground.policy))
            assert first["regrets"] == built_regrets(chapter, number)[:1]


def test_nothing_outlasts_a_run():
    counting = "import random\nSEEN = []\n" + CLASS.format(
        "SEEN.append(t); return int(len(SEEN) > 1000 or random.random() < 0.5 and t == 1)"
    )
    first, again = ([*steps(SHORT, counting)][-1]["regrets"] for _ in range(2))
    steady = [*steps(SHORT, counting.replace("len(SEEN)", "t"))][-1]["regrets"]
    assert first == again == steady


@pytest.mark.parametrize(
    ("source", "line"),
    [
        (CLASS.format("return 1 // (t - 7) * 0"), "line 3: def choose"),
        (CLASS.format("return 5"), "line 3: def choose"),
        (CLASS.format("return (0"), "line 3: def choose"),
        (CLASS.format("return 0").replace("choose(self, ", "choose("), "line 3: def choose"),
        ("import nowhere\n" + CLASS.format("return 0"), "line 1: import nowhere"),
    ],
)
def test_an_error_has_the_command_s_words_and_the_reader_s_line(source, line, capsys):
    (step,) = steps(SHORT, source)
    said = refusal(capsys, "run", "evolving", "--jobs", 1, "--policy", f"{RBAE.file}:Mine")
    assert said == f"driftbandits: {step['error']}\n" and f"{RBAE.file}, {line}" in said


@pytest.mark.parametrize(("source", "name"), [(RBAE.source + "class B: pass", "B"), ("x = 1", "")])
def test_the_reader_is_told_which_class_was_taken(source, name):
    (step,) = steps(SHORT, source, name)
    assert step["error"].endswith("The last class in the editor is the policy.")


@pytest.mark.parametrize(
    ("source", "name", "met"),
    [
        (RBAE.source, "RBAE", False),
        (CLASS.format("return u"), "Mine", False),
        (THOMPSON, "Mine", True),
    ],
    ids=["unedited", "told the answer", "learns"],
)
def test_the_challenge_is_met_only_by_learning_better(source, name, met):
    *_, last = steps(CHALLENGE, source, name)
    assert last["mark"][0] is met and last["mark"][1].startswith(
        "Challenge met" if met else "Not yet"
    )


def test_a_notebook_marks_the_challenge_too(capsys):
    race = db.EvolvingWorld(horizon=500), {"BE": "be"}
    playground = nb.playground(int, {"any": race}, challenge=race, runs=60)
    for policy, start in ("thompson", "Challenge met. thompson beats BE."), ("be", "Not yet."):
        playground.mark(policy)
        assert capsys.readouterr().out.startswith(start)
    with pytest.raises(db.InputError, match="NewsWorld or an EvolvingWorld"):
        nb.playground(int, {"mine": (object, {"BE": "be"})})


@pytest.mark.parametrize("entry", [SHORT, CHALLENGE], ids=["race", "challenge"])
def test_the_command_repeats_the_page_s_runs(entry):
    first = next(steps(entry, THOMPSON))["regrets"]
    Path("contest_my_rbae").mkdir()
    Path("contest_my_rbae", RBAE.file).write_text(THOMPSON)
    command = entry["command"].rpartition("&& ")[2].replace(".py:", ".py:Mine")
    horizon = Heat.model_validate_json(entry["heat"]).law.horizon
    smaller = ["--runs", "1", "--horizon", str(horizon), "--csv", "runs.csv"]
    assert "--runs 500" in command and main([*shlex.split(command)[1:], *smaller]) == 0
    runs = {row[0]: row[2] for row in csv.reader(Path("runs.csv").read_text().splitlines())}
    assert [float(regret) for name, regret in runs.items() if "my_rbae" in name] == first
    assert float(runs["rbae"]) == json.loads(entry["heat"])["rivals"]["RBAE"]["regret"][0]
