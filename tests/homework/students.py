"""Copies of an assignment as students might hand them in."""

import runpy
from pathlib import Path

from driftbandits.course import Assignment


def edits(name, kind):
    """An assignment's WRONG or RIGHT answers, each as (the solution's text, its replacement)."""
    return runpy.run_path(str(Path(__file__).with_name(f"wrong_{name}.py"))).get(kind, {})


def edited(name, old, new):
    assignment = Assignment.read(name)
    answers = assignment.cells("answer")
    assert sum(cell.source.count(old) for cell in answers) == 1, f"{old!r} must occur once"
    for cell in answers:
        cell.source = cell.source.replace(old, new)
    return assignment
