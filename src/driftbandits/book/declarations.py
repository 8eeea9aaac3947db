"""What a chapter declares, read from its source without running it."""

import ast
import builtins
import contextlib
import typing
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager

from driftbandits.errors import InputError, unknown
from driftbandits.notebook import kinds
from driftbandits.notebook.declared import Declared, kind_from
from driftbandits.records.outputs import assignments

_KNOWN = {kinds.__name__: kinds, "typing": typing}


def statements(cells: list[Any]) -> list[ast.stmt]:
    found: list[ast.stmt] = []
    for cell in cells:
        if cell.cell_type == "code":
            with contextlib.suppress(SyntaxError):  # running the cell will report it
                found += ast.parse(TransformerManager().transform_cell(cell.source)).body
    return found


def _names(nodes: list[ast.stmt]) -> dict[str, Any]:
    """What an annotation may use. A chapter's own names are `None`: only running it can tell."""
    names: dict[str, Any] = {k: v for k, v in vars(builtins).items() if isinstance(v, type)}
    for node in nodes:
        names |= dict.fromkeys(assignments([node]))
        if isinstance(node, ast.ClassDef):
            names[node.name] = None
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else []:
            module = _KNOWN.get(getattr(node, "module", ""))
            if module and alias.name == "*":
                names |= {name: getattr(module, name) for name in module.__all__}
            elif module and not hasattr(module, alias.name):
                raise unknown("kind", alias.name, module.__all__)
            else:
                name = alias.asname or alias.name.partition(".")[0]
                names[name] = getattr(module, alias.name) if module else None
    return names


def _kind(annotation: ast.expr | None, names: dict[str, Any]) -> Any:
    used = {n.id for n in ast.walk(annotation) if isinstance(n, ast.Name)} if annotation else set()
    for name in sorted(used - names.keys()):
        if name not in kinds.__all__:
            raise unknown("kind", name, [*kinds.__all__, "int", "float", "str", "bool"])
        raise InputError(f"import {name} from {kinds.__name__} before the parameters cell")
    return Any if any(names[name] is None for name in used) else kind_from(annotation, names)


def declared(notebook: Any, chapter: str) -> dict[str, Declared]:
    """The defaults and kinds in a notebook's parameters cell."""
    cells = notebook.cells
    tagged = [k for k, cell in enumerate(cells) if "parameters" in cell.metadata.get("tags", [])]
    try:
        found = assignments([node for k in tagged for node in ast.parse(cells[k].source).body])
        defaults = {name: ast.literal_eval(value) for name, (value, _) in found.items()}
    except (ValueError, SyntaxError):
        raise InputError(
            f"the parameters cell of {chapter} may hold only literals, such as runs = 20; "
            "derive other values in a later cell"
        ) from None
    try:
        names = _names(statements(cells[: max(tagged, default=-1) + 1]))
        return {k: Declared(defaults[k], _kind(kind, names)) for k, (_, kind) in found.items()}
    except InputError as error:
        raise InputError(f"{chapter}: {error}") from None
