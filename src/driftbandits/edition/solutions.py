"""The answers to exercises: cells tagged `solution`."""

import ast
import copy
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from driftbandits.edition import notes
from driftbandits.records.provenance import digest

PDF = "report.pdf"
# A PDF's text cannot be searched cheaply, so the handout says in its keywords what it holds.
WITH, WITHOUT = "driftbanditsWithSolutions", "driftbanditsWithoutSolutions"
_TAGGED = r"""tags"?\s*[:=]\s*\[[^\]]*["']solution["']|### BEGIN SOLUTION"""
_SIGNS = {
    ".html": r'class="[^"]*\btag_solution|<blockquote class="fragment">\s*<[^/]',
    ".ipynb": _TAGGED,
    ".py": _TAGGED,
    ".pdf": WITH,
}


def holds_solution(path: Path) -> bool:
    """Whether a file of any of our formats has a solution, or an answer to a slide's question."""
    if not (sign := _SIGNS.get(path.suffix.lower())):
        return False
    content = path.read_bytes()
    unmarked = path.name == PDF and WITHOUT.encode() not in content
    return unmarked or bool(re.search(sign.encode(), content))


def is_solution(cell: Any) -> bool:
    return "solution" in cell.metadata.get("tags", [])


def working(source: str) -> str:
    """A solution's code without its sentences, which its output gives with their numbers."""
    lines = source.splitlines()
    with suppress(SyntaxError):  # a cell with magics is shown as it ran
        for node in reversed(ast.parse(source).body):
            if re.match(r"nb\.say\(", lines[node.lineno - 1]) and not node.col_offset:
                del lines[node.lineno - 1 : node.end_lineno]
    return "\n".join(lines).strip()


def without_solutions(executed: Any) -> Any:
    """A copy that reads as one run of the other cells, so that `render` still accepts it."""
    notebook = copy.deepcopy(executed)
    notebook.cells = [cell for cell in notebook.cells if not is_solution(cell)]
    code = [cell for cell in notebook.cells if cell.cell_type == "code" and cell.source.strip()]
    for number, cell in enumerate(code, 1):
        cell.execution_count = number
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = number
            if notes.note(output).get("cells"):
                notes.note(output)["cells"] = digest(each.source for each in code[:number])
    return notebook
