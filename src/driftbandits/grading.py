"""Two steps that a course's nbgrader_config.py adds to `nbgrader autograde`, which names them."""

from pathlib import Path
from typing import Any

import nbformat
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_output
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute, NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution


def _id(cell: Any) -> str | None:
    marks = cell.metadata.get("nbgrader")
    return marks.get("grade_id") if isinstance(marks, dict) else None


def _students_own(cell: Any) -> Any:
    """Its text alone, without any tag that would change how it runs."""
    return getattr(nbformat.v4, f"new_{cell.cell_type}_cell")(cell.source)


def on_fresh_copy(released: Any, submitted: Any) -> Any:
    """The released notebook with a student's answers, and their added cells where they put them."""
    ours = {_id(cell): cell for cell in released.cells}
    blanks = {name: cell.source for name, cell in ours.items()}
    added: dict[str | None, list[Any]] = {None: []}  # by the released cell that they follow
    last, answered = None, set()
    for cell in submitted.cells:
        # Some editors drop the metadata, and keep a cell's own id.
        name = _id(cell) or cell.get("id")
        if name not in ours:
            added.setdefault(last, []).append(_students_own(cell))
            continue
        last = name
        if is_solution(ours[name]) and cell.source != blanks[name]:
            if name in answered:  # a copy: both run, in the student's order
                added.setdefault(name, []).append(_students_own(cell))
                if cell.cell_type != "code":
                    ours[name].source += f"\n\n{added[name].pop().source}"
            else:
                ours[name].source = cell.source
            answered.add(name)
    released.cells = added[None] + [
        each for cell in released.cells for each in (cell, *added.get(_id(cell) or "", []))
    ]
    return released


class OnFreshCopy(NbGraderPreprocessor):
    """Only a student's text is graded. Cells that they deleted, copied or tagged change nothing."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        about, course = resources["nbgrader"], CourseDirectory(config=self.config)
        folder = course.format_path(course.release_directory, ".", about["assignment"])
        released = nbformat.read(Path(folder, f"{about['notebook']}.ipynb"), as_version=4)
        return on_fresh_copy(released, nb), resources


def _fail(cell: Any, why: str) -> None:
    cell.outputs.append(new_output("error", ename="NotRun", evalue=why, traceback=[why]))


class ExecuteChecks(Execute):
    """A check passes if it ran to its end, whatever it printed. A dead kernel fails only the rest."""

    def preprocess(self, nb: Any, resources: Any = None, km: Any = None) -> tuple[Any, Any]:
        self._alive = True
        return super().preprocess(nb, resources, km)

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        if self._alive:
            try:
                cell, resources = super().preprocess_cell(cell, resources, index)
            except DeadKernelError:
                self._alive = False
        if cell.cell_type == "code" and is_grade(cell) and not is_solution(cell):
            for output in cell.outputs:
                if output.output_type == "stream":
                    output.name = "stdout"
            if not self._alive or cell.execution_count is None:
                _fail(cell, "Python had stopped, so this check did not finish.")
            # nbgrader goes by the first result, and cuts off whatever follows a long output.
            cell.outputs.sort(key=lambda output: output.output_type != "error")
        return cell, resources
