"""Each assignment's checks, run in this process on right, blank and wrong answers."""

import contextlib
import io
import re
import warnings

import jupytext
import matplotlib.pyplot as plt
import pytest
from homework.students import edited, edits

import driftbandits as db
from driftbandits.book.contents import inputs
from driftbandits.cli import main
from driftbandits.course import HOMEWORK, Assignment, names, points, role
from driftbandits.policy import stream

every_assignment = pytest.mark.parametrize("name", names())


def every(kind):
    cases = [(name, what) for name in names() for what in edits(name, kind)]
    return pytest.mark.parametrize(("name", "what"), cases)


@pytest.fixture(autouse=True)
def no_windows(monkeypatch):
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


def faults(assignment, namespace=None):
    """Run the code cells in turn, and yield each that fails with its error."""
    namespace = {} if namespace is None else namespace
    for cell in assignment.notebook.cells:
        if cell.cell_type == "code":
            stderr = io.StringIO()
            try:
                with warnings.catch_warnings(), contextlib.redirect_stderr(stderr):
                    warnings.simplefilter("error", RuntimeWarning)
                    exec(cell.source, namespace)
                assert not stderr.getvalue(), "nbgrader fails a cell that writes to stderr"
            except Exception as error:
                yield cell, error


@every_assignment
def test_the_pair_matches_and_holds_no_outputs(name):
    stored = jupytext.read(HOMEWORK / f"{name}.ipynb")
    assert inputs(stored) == inputs(Assignment.read(name).notebook), "run `jupytext --sync`"
    assert not any(cell.get("outputs") for cell in stored.cells)


@every_assignment
def test_an_assignment_has_code_writing_hidden_tests_and_known_mistakes(name):
    assignment = Assignment.read(name)
    assert assignment.points("check") and assignment.points("written") and edits(name, "WRONG")
    assert any("BEGIN HIDDEN TESTS" in cell.source for cell in assignment.cells("check"))
    for cell in assignment.notebook.cells:
        assert bool(points(cell)) == (role(cell) in ("check", "written"))
        assert ("BEGIN SOLUTION" in cell.source) == (role(cell) in ("answer", "written"))


@every_assignment
def test_the_solved_copy_passes_every_check(name):
    assert [error for _, error in faults(Assignment.read(name))] == []


@every_assignment
def test_the_blank_copy_passes_none(name):
    blank = Assignment.read(name)
    for cell in blank.cells("answer"):
        solution = r"#+ BEGIN SOLUTION.*?END SOLUTION"
        cell.source = re.sub(solution, "raise NotImplementedError()", cell.source, flags=re.DOTALL)
    assert [cell for cell, _ in faults(blank) if role(cell) == "check"] == blank.cells("check")


@every("WRONG")
def test_a_wrong_answer_fails_a_check(name, what):
    for cell, error in faults(edited(name, *edits(name, "WRONG")[what])):
        assert not isinstance(error, SyntaxError | NameError), "the edit is broken, not wrong"
        if role(cell) == "check":
            return
    pytest.fail("it earns every point")


@every("RIGHT")
def test_a_right_answer_written_differently_passes(name, what):
    assert [error for _, error in faults(edited(name, *edits(name, "RIGHT")[what]))] == []


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("decaying_ucb", {"features": 1, "c": 0.01, "horizon": 100, "runs": 2, "seed": 7}),
        ("decaying_ucb", {"features": 16, "c": 5, "horizon": 100}),
        ("check_a_lemma", {"features": 1, "risk": 0.001, "showings": 200, "seed": 7}),
        ("check_a_lemma", {"features": 16, "longest": 100, "risk": 0.5}),
    ],
)
def test_the_checks_follow_the_parameters(name, values):
    assignment, namespace = Assignment.read(name), {}
    for parameter, value in values.items():
        assignment.set(parameter, str(value))
    assert [error for _, error in faults(assignment, namespace)] == []
    assert values.items() <= namespace.items()


def test_a_students_decaying_ucb_is_a_policy_that_the_package_can_run():
    assignment, namespace = Assignment.read("decaying_ucb"), {}
    assignment.set("horizon", 100)
    assert not list(faults(assignment, namespace))
    world = db.NewsWorld(horizon=300, arms=4)
    results = db.run(world, {"mine": namespace["DecayingUCB"]}, runs=2, jobs=1)
    assert results.mean("mine").mean > 0


@pytest.fixture(scope="module")
def rbae():
    """What the model answer to `rbae` defines."""
    namespace = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", lambda: None)
        plt.switch_backend("agg")
        assert not list(faults(Assignment.read("rbae"), namespace))
    return namespace


@pytest.mark.parametrize("rates", [[(0.2, 0.1), (0.1, 0.2)], [(0.8, 0.4), (0.2, 0.7)]])
def test_the_world_in_rbae_is_the_packages_round_for_round(rbae, rates):
    class Noting(rbae["RBAE"]):
        def update(self, t, user_type, arm, reward):
            rounds.append((user_type, arm, reward))
            super().update(t, user_type, arm, reward)

    world, policy, rounds = db.EvolvingWorld(matrix=rates), rbae["RBAE"], []
    streams = stream(0, 0, "outcomes"), stream(0, 0, "policy")
    regret = rbae["play"](Noting(rbae["Setting"](2, 2, world.horizon)), rates, *streams)
    ours = db.play(world, policy)
    assert rounds == list(zip(ours.user_types, ours.arms, ours.rewards, strict=True))
    assert [regret] == pytest.approx(db.run(world, [policy], runs=1, jobs=1)["RBAE"]["regret"])


def test_a_students_rbae_can_enter_the_contest(tmp_path, capsys):
    rule, policy, *_ = Assignment.read("rbae").cells("answer")
    (tmp_path / "ada.py").write_text(f"import numpy as np\n{rule.source}\n{policy.source}")
    sizes = ["--runs", "2", "--horizon", "500"]
    assert main(["run", "evolving", "--entries", str(tmp_path), *sizes]) == 0
    assert re.search(r"^1 +ada ", capsys.readouterr().out, re.MULTILINE)
