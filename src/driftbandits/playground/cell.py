"""A class's cell, made into a file that stands alone."""

import ast
import builtins
import symtable
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from driftbandits.errors import InputError

IN_THE_PAGE = {"numpy", "driftbandits", *sys.stdlib_module_names}


def _names(source: str) -> tuple[set[str], set[str]]:
    """The globals that some code sets, and those that it reads."""
    top = symtable.symtable(source, "cell", "exec")
    sets = {each.get_name() for each in top.get_symbols() if each.is_local()}
    scopes, reads = [top], set()
    for scope in scopes:
        scopes += scope.get_children()
        reads |= {s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced()}
    return sets, reads


def _statements(cell: str) -> Iterator[tuple[ast.stmt, str]]:
    """Each with its text, from any decorator or comment above it."""
    lines, start = cell.splitlines(), 0
    with suppress(SyntaxError):  # a cell of magics
        for node in ast.parse(cell).body:
            yield node, "\n".join(lines[min(start, node.lineno - 1) : node.end_lineno]).strip()
            start = node.end_lineno or 0


def _check(node: ast.stmt, text: str, name: str) -> None:
    """Only definitions may be taken along. Anything else may hang on a result or a parameter."""
    match node:
        case ast.Import(names=aliases):
            fits = {alias.name.partition(".")[0] for alias in aliases} <= IN_THE_PAGE
        case ast.ImportFrom(module=str(module)):
            fits = module.partition(".")[0] in IN_THE_PAGE and "notebook" not in text
        case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
            fits = not any(isinstance(each, ast.Name) for each in ast.walk(value))
        case _:
            fits = isinstance(node, ast.FunctionDef | ast.ClassDef)
    if not fits:
        raise InputError(
            f"{name} needs “{text.splitlines()[0]}”, but may use only NumPy, the standard library, "
            "and the cells' constants, functions and classes"
        )


def standing_alone(name: str, cells: Iterable[str]) -> str:
    """The last class of this name, after all that it uses from the cells that were run."""
    statements = [(*each, *_names(each[1])) for cell in cells for each in _statements(cell)]
    latest = {key: place for place, (_, _, sets, _) in enumerate(statements) for key in sets}
    if name not in latest or not isinstance(statements[latest[name]][0], ast.ClassDef):
        raise InputError(f"{name} is not a class that a cell defines")
    needed = [latest[name]]
    for place in needed:
        node, text, _, reads = statements[place]
        _check(node, text, name)
        if missing := reads - latest.keys() - vars(builtins).keys():
            raise InputError(f"{name} uses {min(missing)}, which no cell has defined")
        needed += sorted({latest[key] for key in reads & latest.keys()} - {*needed})
    # The policy is the last class, even if a helper's cell was run after its own.
    order = sorted(needed, key=lambda place: (place == latest[name], place))
    return "\n\n\n".join(statements[place][1] for place in order) + "\n"
