"""The parameters cell as a page shows it, so that the page's code gives the page's results."""

import ast
import contextlib
import textwrap
from typing import Any

from driftbandits.book.contents import tagged
from driftbandits.records.outputs import assignments

OVERRIDES = "# In force in this build:"


def _written(cells: list[Any]) -> dict[str, str]:
    body = ast.parse("\n".join(cell.source for cell in cells)).body
    return {name: ast.unparse(value) for name, (value, _) in assignments(body).items()}


def show_values(notebook: Any, values: dict[str, Any]) -> None:
    """Fold papermill's cell into the chapter's, and say what the profile chose.

    The defaults stay above the values that replace them: a script needs both to word its
    sentences and verdicts as the page does.
    """
    cells, injected = tagged(notebook, "parameters"), tagged(notebook, "injected-parameters")
    if not cells:
        return
    with contextlib.suppress(SyntaxError):  # a cell with magics is shown as it ran
        defaults, given = _written(cells), _written(injected)
        lines = [f"{name} = {text}" for name, text in given.items() if text != defaults.get(name)]
        lines = [OVERRIDES, *lines] if lines else []
        chosen = [
            f"{name}={values[name]!r}"
            for name, text in (defaults | given).items()
            if text == "None" and values.get(name) is not None
        ]
        if chosen:
            remark = f"For None, the profile gives {', '.join(chosen)}."
            lines += [f"# {line}" for line in textwrap.wrap(remark, 98)]
        if lines:
            cells[-1].source += "\n".join(["\n", *lines])
        for cell in injected:
            cell.metadata["tags"].append("remove-cell")
