"""`driftbandits course`, and nbgrader's own commands on what it writes."""

import os
import subprocess
import sys
import sysconfig

import nbformat
import pandas as pd
import pytest
from homework.students import edited, edits

from driftbandits import course
from driftbandits.cli import main
from driftbandits.course import Assignment, names


def refusal(capsys, *args):
    assert main(["course", *map(str, args)]) == 2
    return capsys.readouterr().err


def copy_in(folder, name):
    return folder / name / f"{name}.ipynb"


def test_students_get_the_lecturers_values_and_no_answers(tmp_path, capsys):
    folder = tmp_path / "autumn [2]"
    assert main(["course", str(folder), "-p", "check_a_lemma.showings", "3e2"]) == 0
    assert "The solutions are public" in capsys.readouterr().out
    for name in names():
        source = copy_in(folder / "source", name).read_text("utf-8")
        release = copy_in(folder / "release", name).read_text("utf-8")
        for secret in "BEGIN SOLUTION", "BEGIN HIDDEN TESTS":
            assert secret in source and secret not in release
        assert "YOUR CODE HERE" in release and "YOUR ANSWER HERE" in release
    release = copy_in(folder / "release", "check_a_lemma").read_text("utf-8")
    assert "showings = 300  # in one run" in release


def test_a_value_for_one_assignment_beats_one_for_all():
    homework = [Assignment.read("check_a_lemma"), Assignment.read("decaying_ucb")]
    course._vary(homework, {"decaying_ucb.seed": "4", "seed": "9"})
    assert [each.parameters()["seed"] for each in homework] == [9, 4]


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("showngs", "300", "showings"),
        ("showings", "many", "give a number"),
        ("showings", "2.5", "showings"),
        pytest.param("check_a_lemma.longest", "1", "must be from 2", marks=pytest.mark.slow),
    ],
)
def test_a_bad_parameter_writes_nothing(tmp_path, capsys, name, value, message):
    assert message in refusal(capsys, tmp_path / "new", "-p", name, value)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", course.COURSE)
def test_nothing_is_overwritten(tmp_path, capsys, name):
    (tmp_path / name).write_text("mine")
    assert f"already has {name}" in refusal(capsys, tmp_path)
    assert "is a file" in refusal(capsys, tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_without_nbgrader_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    assert "pip install nbgrader" in refusal(capsys, tmp_path / "new")
    assert not list(tmp_path.iterdir())


def hand_in(folder, student, name, answers):
    """Fill in the released copy, as a student would."""
    notebook = nbformat.read(copy_in(folder / "release", name), 4)
    if answers:
        for cell, answer in zip(notebook.cells, answers.for_nbgrader().cells, strict=True):
            if cell.metadata.nbgrader.solution:
                cell.source = answer.source
    path = copy_in(folder / "submitted" / student, name)
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


@pytest.mark.slow
def test_nbgrader_gives_the_solved_copy_every_point_and_the_blank_copy_none(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    assert main(["course", str(tmp_path)]) == 0
    for name in names():
        hand_in(tmp_path, "solved", name, Assignment.read(name))
        hand_in(tmp_path, "blank", name, None)
        hand_in(tmp_path, "wrong", name, edited(name, *[*edits(name, "WRONG").values()][-1]))
    for command in *(["autograde", name] for name in names()), ["export"]:
        subprocess.run([sys.executable, "-m", "nbgrader", *command], cwd=tmp_path, check=True)
    grades = pd.read_csv(tmp_path / "grades.csv", index_col=["assignment", "student_id"])
    for name in names():
        assignment, score = Assignment.read(name), grades.score[name]
        assert 0 == score["blank"] < score["wrong"] < score["solved"] == assignment.points("check")
        assert set(grades.max_score[name]) == {score["solved"] + assignment.points("written")}


def sloppy_copies(folder):
    """Variants of `rbae`, each with the share of the automatic points that it has earned."""
    for student in "skips", "exits", "deleted", "copied", "warns", "bare", "helper":
        solves = student not in ("skips", "exits")
        hand_in(folder, student, "rbae", Assignment.read("rbae") if solves else None)
        path = copy_in(folder / "submitted" / student, "rbae")
        notebook = nbformat.read(path, 4)
        cells = {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells}
        answer, place = cells["answer-1"], notebook.cells.index(cells["answer-1"])
        if student == "skips":
            for cell in notebook.cells:
                cell.metadata.tags = ["skip-execution", "raises-exception"]
        elif student == "exits":
            answer.source = "exit()"
        elif student == "deleted":
            notebook.cells = [c for c in notebook.cells if c.id not in ("check-2", "parameters-1")]
        elif student == "copied":
            notebook.cells.insert(place, nbformat.from_dict(answer | {"id": "copy"}))
        elif student == "warns":
            noisy = "lambda *a, f=fatal_rejection: print('!', file=sys.stderr) or f(*a)"
            answer.source += f"\nimport sys\nfatal_rejection = {noisy}"
        elif student == "bare":
            for cell in notebook.cells:
                cell.metadata = {}
        else:
            notebook.cells.insert(place, nbformat.v4.new_code_cell(answer.source))
            answer.source = "pass"
        nbformat.write(notebook, path)
        yield student, solves * Assignment.read("rbae").points("check")


@pytest.mark.slow
def test_marks_are_earned_whatever_was_done_to_the_cells(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    assert main(["course", str(tmp_path)]) == 0
    earned = dict(sloppy_copies(tmp_path))
    for command in ["autograde", "rbae"], ["export"]:
        subprocess.run([sys.executable, "-m", "nbgrader", *command], cwd=tmp_path, check=True)
    grades = pd.read_csv(tmp_path / "grades.csv", index_col=["assignment", "student_id"])
    assert grades.score["rbae"].to_dict() == earned
