"""From the values to vary to a checked chapter for each cell of the grid."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from driftbandits.book.plan import Planned, Selection
from driftbandits.errors import InputError
from driftbandits.inputs import literal
from driftbandits.notebook.declared import checked
from driftbandits.records.outputs import spelled

MAX_CELLS = 1000
COLUMNS = ("claim", "verdict", "mean", "low", "high")


@dataclass(frozen=True)
class Point:
    """One combination of the values. The docs and the page call it a cell."""

    at: dict[str, Any]
    """Each varied name, as it was typed, with its value here."""
    chapter: Planned

    def __str__(self) -> str:
        return described(self.at)


def described(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {spelled(value)}" for name, value in values.items())


def _values(name: str, text: str) -> list[Any]:
    values = literal(text)
    if not (isinstance(values, list) and values):
        raise InputError(f"--vary {name}: give a list of values in quotes, as in '[1, 2, 3]'")
    return values


def _check_axis(name: str, values: list[Any], kind: Any) -> None:
    seen: list[Any] = []
    for value in values:
        proper = None if value is None else checked(name, value, kind)
        if proper in seen:
            raise InputError(f"--vary {name} has {spelled(value)} twice; keep one")
        seen.append(proper)


def grid(
    selection: Selection,
    varied: Sequence[Sequence[str]],
    profile: str | None = None,
    overrides: Sequence[Sequence[Any]] = (),
) -> list[Point]:
    """Every combination for the one chapter selected. Every refusal comes before any work."""
    axes = [(name, _values(name, text)) for name, text in varied]
    if (size := math.prod(len(values) for _, values in axes)) > MAX_CELLS:
        raise InputError(
            f"this grid has {size:,} cells, and each runs the whole chapter; "
            f"give fewer values, for {MAX_CELLS:,} cells at most"
        )
    fixed = [name for name, _ in overrides] + ["profile"] * bool(profile)
    taken = {target for name in fixed for target in selection.targets(name)}
    for name, values in axes:
        chapter, parameter = target = selection.targets(name)[0]
        if target in taken:
            raise InputError(f"{parameter} is given twice; either set it or vary it, once")
        if name in COLUMNS:
            raise InputError(f"verdicts.csv has its own {name} column; vary {chapter}.{name}")
        taken.add(target)
        _check_axis(name, values, selection.chosen[chapter][parameter].kind)
    points = []
    for pairs in product(*([(name, value) for value in values] for name, values in axes)):
        try:
            (planned,) = selection.chapters(profile, [*overrides, *pairs])
        except InputError as error:
            raise InputError(f"at {described(dict(pairs))}: {error}") from None
        points.append(Point(dict(pairs), planned))
    return points
