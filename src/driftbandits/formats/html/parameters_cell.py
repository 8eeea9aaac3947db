"""The parameters cell as a page shows it, so that the page's code gives the page's results."""

import ast
import contextlib
import textwrap
from typing import Any

from driftbandits.book.contents import tagged
from driftbandits.edition.records import Parameters
from driftbandits.records.outputs import assignments

OVERRIDES = "# In force in this build:"


def _written(cells: list[Any]) -> dict[str, str]:
    body = ast.parse("\n".join(cell.source for cell in cells)).body
    return {name: ast.unparse(value) for name, (value, _) in assignments(body).items()}


def _rewritten(source: str, given: dict[str, str]) -> str:
    """With other values in place of these names' own."""
    lines = source.encode().splitlines()  # the parser counts bytes
    for name, (old, _) in reversed(assignments(ast.parse(source).body).items()):
        if name in given and old.end_lineno:
            start, rest = lines[old.lineno - 1], lines[old.end_lineno - 1][old.end_col_offset :]
            lines[old.lineno - 1 : old.end_lineno] = [
                start[: old.col_offset] + given[name].encode() + rest
            ]
    return b"\n".join(lines).decode()


def show_values(notebook: Any, parameters: Parameters) -> None:
    """Fold papermill's cell into the chapter's, and say what the profile chose.

    A reader's own defaults are known only from their cell, and a copy of its code needs them to word
    its verdicts as the page does. So there the values that replace them come underneath.
    """
    cells, injected = tagged(notebook, "parameters"), tagged(notebook, "injected-parameters")
    if not cells:
        return
    with contextlib.suppress(SyntaxError):  # a cell with magics is shown as it ran
        defaults, given = _written(cells), _written(injected)
        changes = {name: text for name, text in given.items() if text != defaults.get(name)}
        in_place = {
            k: v
            for k, v in changes.items()
            if k in defaults and (parameters.chapter or k == "profile")
        }
        for cell in cells:
            cell.source = _rewritten(cell.source, in_place)
        lines = [f"{name} = {text}" for name, text in changes.items() if name not in in_place]
        lines = [OVERRIDES, *lines] if lines else []
        chosen = [
            f"{name}={parameters.values[name]!r}"
            for name, text in (defaults | given).items()
            if text == "None" and parameters.values.get(name) is not None
        ]
        if chosen:
            remark = f"For None, the profile gives {', '.join(chosen)}."
            lines += [f"# {line}" for line in textwrap.wrap(remark, 98)]
        if lines:
            cells[-1].source += "\n".join(["\n", *lines])
        for cell in injected:
            cell.metadata["tags"].append("remove-cell")
