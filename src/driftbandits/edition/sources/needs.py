"""The files and libraries that chapters need, read from their code and their parameters.

Only what the code names is found, so nothing else in the folder can be published by accident.
"""

import ast
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from driftbandits.edition.chapter import Chapter

_CLASS_FILE = re.compile(r"([^\n]+?\.py)(?::.*)?")
_MAGIC = re.compile(r"(?m)^(\s*)(?:%%.*|%run +(?:-\w +)*(\S+\.py).*|%time +|[%!][a-z].*)")


def _parsed(code: str | bytes) -> ast.AST:
    with suppress(SyntaxError, ValueError):
        return ast.parse(code)
    with suppress(SyntaxError, ValueError, TypeError):
        return ast.parse(_MAGIC.sub(r"\1'\2:';", code))  # type: ignore[arg-type]
    return ast.Module([], [])


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, ast.AST):
        yield from _texts([n.value for n in ast.walk(value) if isinstance(n, ast.Constant)])
    elif isinstance(value, list | tuple | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)


def _is_file(name: str) -> bool:
    return "\0" not in name and os.path.isfile(os.path.expanduser(name))


@dataclass
class Needs:
    """Each file is spelt as the code spells it, from the folder that the command runs in."""

    code: set[str] = field(default_factory=set)
    data: set[str] = field(default_factory=set)
    logs: set[str] = field(default_factory=set)
    given: set[str] = field(default_factory=set)
    """The files that parameters name."""
    libraries: set[str] = field(default_factory=set)

    def add(self, chapter: Chapter, injected: dict[str, Any]) -> None:
        values = injected | chapter.parameters.values
        # A default that was replaced did not run.
        skipped = {"parameters", "injected-parameters"} if chapter.parameters.values else set()
        cells = [
            _parsed(cell.source)
            for cell in chapter.executed.cells
            if cell.cell_type == "code" and not skipped & {*cell.metadata.get("tags", [])}
        ]
        self._read(cells, [Path()], Path(), values)
        self.given.update(filter(None, (self._named(text) for text in _texts(values))))
        self.logs.update(filter(_is_file, _texts(values.get("log"))))

    def _named(self, text: str) -> str | None:
        """The file that a text names, if any. Code is known by the colon before its class."""
        found = _CLASS_FILE.fullmatch(text)
        if found and found[1] != text and _is_file(found[1]):
            self._module(Path(found[1]), [Path(found[1]).parent, Path()])
            return found[1]
        if _is_file(text):
            self.data.add(text)
            return text
        return None

    def _module(self, file: Path, roots: list[Path]) -> None:
        if file.as_posix() not in self.code:
            self.code.add(file.as_posix())
            self._read([_parsed(file.expanduser().read_bytes())], roots, file.parent, {})

    def _import(self, name: str, roots: list[Path]) -> bool:
        """With the packages above it. Whether any of them is the reader's."""
        parts = name.split(".") if name else []
        for root in roots:
            places = [root.joinpath(*parts[:k]) for k in range(bool(parts), len(parts) + 1)]
            files = [place / "__init__.py" for place in places]
            files += [Path(f"{place}.py") for place in places if parts]
            if found := [file for file in files if _is_file(str(file))]:
                for file in found:
                    self._module(file, roots)
                return True
        return False

    def _read(self, trees: list[ast.AST], roots: list[Path], here: Path, values: Any) -> None:
        nodes = [node for tree in trees for node in ast.walk(tree)]
        for call in (node for node in nodes if isinstance(node, ast.Call)):
            called = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
            if called in ("insert", "append") and ast.unparse(call.func).startswith("sys.path."):
                roots = [*roots, *map(Path, _texts(call.args))]
            elif called == "ClickLog":
                names = [getattr(n, "attr", getattr(n, "id", "")) for n in ast.walk(call)]
                self.logs.update(filter(_is_file, _texts([call, *map(values.get, names)])))
            elif called == "import_module":
                for name in filter(None, _texts(call.args[:1])):
                    self._import(name, roots)
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                self._named(node.value)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                module, level = getattr(node, "module", None), getattr(node, "level", 0)
                for name in (".".join(filter(None, [module, a.name])) for a in node.names):
                    top = name.partition(".")[0]
                    if level:
                        self._import(name, [[here, *here.parents, here][level - 1], *roots])
                    elif top not in (*sys.stdlib_module_names, "driftbandits"):
                        self.libraries |= set() if self._import(name, roots) else {top}
