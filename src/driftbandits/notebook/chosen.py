"""The parameters in force in a running chapter."""

import ast
import contextlib
import json
import linecache
import shlex
from itertools import groupby
from typing import Any

from driftbandits.errors import InputError, unknown
from driftbandits.notebook import kinds
from driftbandits.notebook.declared import Declared, check, checked, kind_from
from driftbandits.notebook.outputs import emit
from driftbandits.notebook.style import forget_matplotlibrc
from driftbandits.records import published
from driftbandits.records.outputs import assignments, plain
from driftbandits.records.provenance import versions

PROFILES = ("quick", "standard", "paper")
INJECTED = "# Parameters\n"  # how papermill starts its cell
_USUAL_KINDS = (kinds.Profile, kinds.Seed, kinds.Runs, kinds.Matrices, kinds.Policies, kinds.Worlds)
_USUAL_NAMES = ("profile", "seed", "runs", "policy")


class Parameters:
    """A chapter's checked parameters, as attributes."""

    def __init__(
        self,
        values: dict[str, Any],
        defaults: dict[str, Any],
        settings: list[str],
        chapter: str = "",
    ) -> None:
        vars(self).update(values)
        self._chapter = chapter
        self._values, self._defaults, self._settings = values, defaults, settings

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"{name} is not in the parameters cell")

    def __repr__(self) -> str:
        return f"Parameters({', '.join(f'{k}={v!r}' for k, v in self._values.items())})"

    def by_profile(self, quick: Any, standard: Any, paper: Any) -> Any:
        return (quick, standard, paper)[PROFILES.index(self._values.get("profile", "quick"))]

    def changed(self, *names: str) -> list[str]:
        """Those of `names` that are not at their defaults; with no names, of all the settings."""
        for name in set(names) - self._values.keys():
            raise unknown("parameter", name, self._values)
        return [k for k in names or self._settings if self._values[k] != self._defaults[k]]

    def _command(self, **changes: Any) -> str:
        """The command that builds this chapter with its present values and these changes."""
        values = {
            k: v for k, v in self._values.items() if v != self._defaults[k] and k != "profile"
        }
        words = ["driftbandits", "report", self._chapter]
        for name, value in (values | changes).items():
            words += ["-p", name, value if isinstance(value, str) else json.dumps(value)]
        return shlex.join(words)

    def world(self, kind: Any, **changes: Any) -> Any:
        """A built-in world with every parameter that is named like one of its options."""
        options = getattr(kind, "Options", kind).model_fields  # or any other checked values
        given = {k: getattr(self, k) for k in self._values if k in options}
        return kind(**{k: v for k, v in given.items() if v is not None} | changes)


_in_force = Parameters({}, {}, [])


def settings_and_changes(settings: list[str] | None) -> tuple[list[str], list[str]]:
    """The settings that a claim rests on, and those of them that this run has changed."""
    names = _in_force._settings if settings is None else settings
    return names, Parameters.changed(_in_force, *names) if names else []


def _is_literal(node: ast.stmt) -> bool:
    with contextlib.suppress(ValueError, TypeError):
        return bool([ast.literal_eval(value) for value, _ in assignments([node]).values()])
    return False


def _literal_cells(namespace: dict[str, Any]) -> list[list[ast.stmt]]:
    """The cells run so far that only assign literals; in a script, such stretches of lines."""
    if "In" not in namespace:
        script = ast.parse("".join(linecache.getlines(namespace.get("__file__", "")))).body
        stretches = [list(nodes) for literal, nodes in groupby(script, _is_literal) if literal]
        return [s for s in reversed(stretches) if assignments(s).keys() <= namespace.keys()]
    cells = []
    for source in namespace["In"]:
        with contextlib.suppress(SyntaxError):
            body = ast.parse(source).body
            found = [node for node in body if assignments([node])]
            if found and all(map(_is_literal, found)) and not source.startswith(INJECTED):
                cells.append(found)
    return cells


def _injected(namespace: dict[str, Any]) -> list[str]:
    cells = [cell for cell in namespace.get("In", []) if cell.startswith(INJECTED)][-1:]
    return [name for cell in cells for name in assignments(ast.parse(cell).body)]


def declared_in(namespace: dict[str, Any]) -> dict[str, Declared]:
    """A kernel is not told a cell's tags, so the parameters cell is known by what it holds."""

    injected = _injected(namespace)

    def likeness(cell: dict[str, Any]) -> tuple[bool, ...]:
        usual, constants = "profile" in cell or "seed" in cell, all(map(str.isupper, cell))
        return usual, bool(cell.keys() & injected), not constants, any(k for _, k in cell.values())

    if cells := [assignments(cell) for cell in _literal_cells(namespace)]:
        return {
            name: Declared(ast.literal_eval(value), kind_from(annotation, namespace))
            for name, (value, annotation) in max(reversed(cells), key=likeness).items()
        }
    # No source is kept under nbval or at a prompt, and there nothing is injected either.
    annotations = namespace.get("__annotations__", {})
    return {
        name: Declared(value, kind_from(annotations.get(name), namespace))
        for name, value in namespace.items()
        if isinstance(value, int | float | str | list | tuple | None)
        and not (name.startswith("_") or name == "In")
    }


def settings_among(declared: dict[str, Declared]) -> list[str]:
    return [
        name
        for name, (_, kind) in declared.items()
        if name not in _USUAL_NAMES and not any(kind is usual for usual in _USUAL_KINDS)
    ]


def choose(
    namespace: dict[str, Any],
    declared: dict[str, Declared],
    by_profile: dict[str, Any],
    chapter: str = "",
) -> Parameters:
    """Check and record the values that `namespace` has for the declared parameters."""
    global _in_force
    for name in (*_injected(namespace), *by_profile):  # papermill only warns of a typo
        if name not in declared:
            raise unknown("parameter", name, declared)
    values = check(declared, namespace)
    ours = published.defaults(chapter)
    defaults = {name: ours.get(name, each.default) for name, each in declared.items()}
    for name, default in defaults.items():
        with contextlib.suppress(InputError):  # a default file need not exist if it is replaced
            defaults[name] = checked(name, default, declared[name].kind)
    settings = settings_among(declared)
    for name, choices in by_profile.items():
        if not (isinstance(choices, tuple | list) and len(choices) == len(PROFILES)):
            raise InputError(f"give {name} three values, for quick, standard and paper")
        choice = choices[PROFILES.index(values.get("profile", "quick"))]
        for each in (values, defaults):
            if each[name] is None:
                each[name] = checked(name, choice, declared[name].kind)
    _in_force = Parameters(values, defaults, settings, chapter)
    changed = [name for name in values if values[name] != defaults[name]]
    record = {"values": values, "defaults": defaults, "changed": changed, "settings": settings}
    emit("", "parameters", plain(record | {"chapter": chapter, "versions": versions()}))
    return _in_force


def parameters(
    namespace: dict[str, Any], chapter: str = "", /, **by_profile: tuple[Any, Any, Any]
) -> Parameters:
    """Check and record every variable of the parameters cell. Pass `globals()`.

    A parameter that is `None` and is named in `by_profile` takes its value for the quick,
    standard or paper profile. One of the book's chapters gives its name, so that its defaults stay
    the published ones when its cell is edited.
    """
    forget_matplotlibrc()
    return choose(namespace, declared_in(namespace), by_profile, chapter)
