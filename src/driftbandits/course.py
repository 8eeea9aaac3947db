"""The notebooks in homework/ as an nbgrader course. nbgrader does the releasing and the grading."""

import ast
import copy
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import jupytext
import nbformat

from driftbandits.errors import BuildError, InputError, unknown
from driftbandits.files import require_writable
from driftbandits.folders import BOOK
from driftbandits.notebook.declared import checked
from driftbandits.records.outputs import assignments

HOMEWORK = BOOK / "homework"
ROLES = "answer", "check", "written", "parameters"
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
CELL_SECONDS = 120
COURSE = "source", "release", "gradebook.db", "nbgrader_config.py"
CONFIG = f"""\
c = get_config()
c.CourseDirectory.course_id = "driftbandits"
c.Execute.timeout = {CELL_SECONDS}  # seconds for each cell, so that an endless loop ends
# A student's text is graded on a fresh copy from release/, and only an error fails a check.
c.Autograde.sanitize_preprocessors.prepend(["driftbandits.grading.OnFreshCopy"])
c.Autograde.autograde_preprocessors = [
    "driftbandits.grading.ExecuteChecks",
    "nbconvert.preprocessors.ClearMetadataPreprocessor",
    "nbgrader.preprocessors.LimitOutput",
    "nbgrader.preprocessors.SaveAutoGrades",
    "nbgrader.preprocessors.AssignLatePenalties",
    "nbgrader.preprocessors.CheckCellMetadata",
]
"""


def role(cell: Any) -> str:
    return next((tag for tag in cell.metadata.get("tags", []) if tag in ROLES), "locked")


def points(cell: Any) -> int:
    tags = cell.metadata.get("tags", [])
    return sum(int(tag.removeprefix("points-")) for tag in tags if tag.startswith("points-"))


@dataclass(frozen=True)
class Assignment:
    name: str
    notebook: Any

    @classmethod
    def read(cls, name: str) -> "Assignment":
        return cls(name, jupytext.read(HOMEWORK / f"{name}.py"))

    def cells(self, of_role: str) -> list[Any]:
        return [cell for cell in self.notebook.cells if role(cell) == of_role]

    def points(self, of_role: str) -> int:
        return sum(map(points, self.cells(of_role)))

    def _literals(self) -> dict[str, ast.expr]:
        (cell,) = self.cells("parameters")
        return {name: node for name, (node, _) in assignments(ast.parse(cell.source).body).items()}

    def parameters(self) -> dict[str, Any]:
        return {name: ast.literal_eval(node) for name, node in self._literals().items()}

    def set(self, name: str, typed: Any) -> None:
        """Replace the literal where it stands, so that students see one value and its comment."""
        value = checked(name, typed, type(self.parameters()[name]))
        (cell,), node = self.cells("parameters"), self._literals()[name]
        lines = cell.source.encode().splitlines(keepends=True)  # ast counts columns in bytes
        start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
        end = start + len(str(ast.get_source_segment(cell.source, node)).encode())
        source = b"".join(lines)
        cell.source = (source[:start] + repr(value).encode() + source[end:]).decode()

    def for_nbgrader(self) -> Any:
        """The notebook with its tags turned into nbgrader's metadata."""
        notebook = copy.deepcopy(self.notebook)
        notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL})
        seen: Counter[str] = Counter()
        for cell in notebook.cells:
            kind = role(cell)
            seen[kind] += 1
            cell.id = f"{kind}-{seen[kind]}"
            graded, open_to_students = kind in ("check", "written"), kind in ("answer", "written")
            marks = {
                "schema_version": 3,
                "grade_id": cell.id,
                "grade": graded,
                "solution": open_to_students,
                "locked": not open_to_students,
                "task": False,
            } | ({"points": points(cell)} if graded else {})
            cell.metadata = nbformat.from_dict({"nbgrader": marks})
        return notebook


def names() -> list[str]:
    return sorted(path.stem for path in HOMEWORK.glob("*.py"))


def _vary(homework: list[Assignment], given: Mapping[str, Any]) -> list[Assignment]:
    """Set the values, and return the assignments that took one."""
    takers: dict[str, list[Assignment]] = {}
    for each in homework:
        for name in each.parameters():
            takers.setdefault(name, []).append(each)
            takers[f"{each.name}.{name}"] = [each]
    for key in sorted(given, key=lambda key: "." in key):  # ASSIGNMENT.NAME has the last word
        if key not in takers:
            raise unknown("parameter", key, takers)
        for each in takers[key]:
            each.set(key.rpartition(".")[2], given[key])
    return [each for each in homework if any(each in takers[key] for key in given)]


def _require_solvable(assignment: Assignment, folder: Path) -> None:
    """A class must never get values with which full marks are out of reach."""
    from nbclient import execute  # slow to import
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    print(f"Trying the model answer to {assignment.name} with these values", file=sys.stderr)
    try:
        execute(assignment.for_nbgrader(), cwd=str(folder), timeout=CELL_SECONDS)
    except CellExecutionError as error:
        fault = f"fails ({error.evalue.strip() or error.ename})"
    except CellTimeoutError:
        fault = f"spends over {CELL_SECONDS} s in one cell"
    except DeadKernelError:
        fault = "kills its kernel"
    else:
        return
    raise InputError(
        f"with these values the model answer to {assignment.name} {fault}; choose others, "
        "or set a value in one assignment with -p ASSIGNMENT.NAME"
    )


def _release(course: Path) -> None:
    command = [sys.executable, "-m", "nbgrader", "generate_assignment", "*"]
    # nbgrader calls `alembic` by name, and this environment may not have been activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    environment = os.environ | {"PATH": path}
    done = subprocess.run(
        command, cwd=course, env=environment, capture_output=True, errors="replace"
    )
    if done.returncode:
        raise BuildError(f"nbgrader could not make the students' copies:\n{done.stderr}")


def write_course(folder: Path, given: Mapping[str, Any]) -> list[Assignment]:
    """Write a whole course into a folder that holds none, or else write nothing."""
    if not find_spec("nbgrader"):
        raise InputError("course needs nbgrader: run `pip install nbgrader`, the `course` extra")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; name a folder")
    if taken := [name for name in COURSE if os.path.lexists(folder / name)]:
        raise InputError(f"{folder} already has {', '.join(taken)}; name a new folder")
    require_writable(folder, f"course {folder}")
    homework = [Assignment.read(name) for name in names()]
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch)
        for each in _vary(homework, given):
            _require_solvable(each, draft)
        for each in homework:
            source = draft / "source" / each.name
            source.mkdir(parents=True)
            nbformat.write(each.for_nbgrader(), source / f"{each.name}.ipynb")
        (draft / "nbgrader_config.py").write_text(CONFIG, encoding="utf-8")
        _release(draft)
        folder.mkdir(parents=True, exist_ok=True)
        for name in COURSE:
            shutil.move(draft / name, folder / name)
    return homework
