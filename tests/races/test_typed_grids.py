import pandas as pd
import pytest

import driftbandits as db
from driftbandits.cli import main
from driftbandits.engine.results import Tuned
from driftbandits.engine.tuning import tuning_seed
from driftbandits.races.typed_grids import edges, parse_candidates

WORLD = db.EvolvingWorld(horizon=60, matrix=[[0.2, 0.9, 0.5], [0.2, 0.9, 0.5]])
FIXED = """
class Fixed:
    def __init__(self, setting, arm=0, note=None):
        self.arm = arm

    def choose(self, t, user_type, arms, rng):
        return self.arm

    def update(self, t, user_type, arm, reward):
        pass
"""


@pytest.fixture
def fixed(tmp_path):
    (tmp_path / "fixed.py").write_text(FIXED)
    return f"{tmp_path}/fixed.py:Fixed"


def test_the_choice_is_made_on_the_tuning_seed_and_reported_on_the_other():
    values, typed, differs = ["0.1", "0.3", "0.5"], "ucb:c=0.1|0.3|0.5", False
    field = {f"c={c}": f"ucb:c={c}" for c in values}
    for seed in range(6):
        apart, reported = (
            db.run(WORLD, field, runs=runs, seed=each)
            for runs, each in [(2, tuning_seed(seed)), (4, seed)]
        )
        best, hindsight = (min(r, key=lambda k, r=r: r.mean(k).mean) for r in (apart, reported))
        tuned = db.run(WORLD, [typed], runs=4, seed=seed)
        assert tuned.tuned[typed][:2] == (best, 2)
        assert (tuned[typed]["regret"] == reported[best]["regret"]).all()
        differs |= best != hindsight
    assert differs


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ("arm=0|1|2,note=1|2|3", "arm=1,note=1, on 2 separate runs of each candidate.\n"),
        ("arm=0|2", "That is at the edge of the grid; with only two values"),
    ],
)
def test_the_command_keeps_the_label_and_says_what_it_chose(fixed, tmp_path, capsys, values, said):
    typed, csv = f"{fixed}:{values}", tmp_path / "out.csv"
    world = ["evolving", "--horizon", "50", "--matrix", str(WORLD.rates.tolist())]
    options = ["--runs", "3", "--jobs", "1", "--csv", str(csv)]
    assert main(["run", *world, "--policy", typed, *options]) == 0
    assert said in capsys.readouterr().out
    assert list(pd.read_csv(csv)["policy"]) == [typed] * 3


def test_a_tuned_value_is_said_once():
    assert Tuned("c=0.5,memory=0.1", 3, ["c=0.5"]).sentence("sliding-ucb:c=0.5,memory=0.1") == (
        "Tuning chose sliding-ucb:c=0.5,memory=0.1, on 3 separate runs of each candidate. "
        "That is at the edge of the grid for c; a wider one may do better."
    )


@pytest.mark.parametrize(
    ("typed", "notes"),
    [
        ("[1,2]|[3]", [[1, 2], [3]]),
        ("'a|b,c'", ["a|b,c"]),
        ('"a|(" | it\'s|"b"', ["a|(", "it's", "b"]),
        ("{a: 1, b: 2}|0", [{"a": 1, "b": 2}, 0]),
    ],
)
def test_brackets_and_quotes_hold_a_value_together(fixed, typed, notes):
    specs = parse_candidates(f"{fixed}:note={typed},arm=1", WORLD).specs
    assert [spec.params for spec in specs] == [{"note": note, "arm": 1} for note in notes]
    assert len({spec.cls for spec in specs}) == 1


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("ucb:c=1||2", "empty or repeated"),
        ("ucb:c=1|1", "empty or repeated"),
        ("ucb:c=1|-2", "c = -2"),
        ("ucb:" + ",".join(f"k{k}=1|2|3" for k in range(30)), "limit is 200"),
    ],
)
def test_a_bad_grid_is_refused(typed, words):
    with pytest.raises(db.InputError, match=words):
        db.run(WORLD, [typed])


@pytest.mark.parametrize(
    ("policy", "ladder", "flagged"),
    [
        ("ucb:c=0.5", [0.1, 0.5, 0.2], True),
        ("ucb:c=0.2", [0.1, 0.5, 0.2], False),
        ("ucb:c=1e-2", ["1e-2", "0.1", "1"], True),
        ("mine.py:Mine:explore=0", [0, 0.1, 0.2], False),
        ("decaying-ucb:clock=age", ["age", "global"], False),
        ("sliding-ucb:memory=1.28", [0.32, 0.64, 1.28], False),
        ("discounted-ucb:memory=1.28", [0.32, 0.64, 1.28], True),
    ],
)
def test_an_edge_is_flagged_only_if_the_grid_could_go_on(policy, ladder, flagged):
    value = policy.rpartition(":")[2]
    assert edges(policy, {value.partition("=")[0]: ladder}) == [value] * flagged
