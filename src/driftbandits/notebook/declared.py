"""A parameters cell: its names, kinds and defaults, and the check of values against them."""

import ast
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import BeforeValidator, create_model

from driftbandits.decaying.world import NewsWorld
from driftbandits.errors import InputError
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.inputs import Checked, Number, Whole, literal
from driftbandits.notebook import kinds


class Declared(NamedTuple):
    default: Any
    kind: Any = Any


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value  # papermill reads 7 as a number


_BUILT_IN = {int: Whole, float: Number, str: Annotated[str, BeforeValidator(_text)]}
_CHECKED_TOGETHER: dict[Any, dict[str, Any]] = {
    EvolvingWorld: {"matrix": kinds.Matrix, "initial": kinds.Shares},
    NewsWorld: {"arms": kinds.Arms, "initial_arms": kinds.Arms},
}


def kind_from(annotation: Any, names: Mapping[str, Any]) -> Any:
    """The kind that an annotation spells. Any parameter may be `None`, so `| None` adds nothing."""
    if annotation is None:
        return Any
    kind = ast.unparse(annotation) if isinstance(annotation, ast.expr) else annotation
    if isinstance(kind, str):
        kind = eval(kind, dict(names))
    others = [each for each in get_args(kind) if each is not NoneType]
    return others[0] if get_origin(kind) in (Union, UnionType) and len(others) == 1 else kind


def checked(name: str, value: Any, kind: Any) -> Any:
    """A value in its proper type. `None` leaves the choice to the chapter."""
    if value is None:
        if kind is kinds.Profile or kind is kinds.Seed:
            raise InputError(f"{name} needs a value")
        return None
    if get_origin(kind) is not Annotated:
        kind = _BUILT_IN.get(kind) or Annotated[kind, BeforeValidator(literal)]
    try:
        return dict(create_model("One", __base__=Checked, value=(kind, ...))(value=value))["value"]
    except InputError as error:
        raise InputError(name + str(error).removeprefix("value")) from None


def check(declared: Mapping[str, Declared], given: Mapping[str, Any]) -> dict[str, Any]:
    """Every parameter's value, given or default, checked alone and against the others."""
    values = {k: checked(k, given.get(k, default), kind) for k, (default, kind) in declared.items()}
    for world, group in _CHECKED_TOGETHER.items():
        if all(values.get(k) is not None and declared[k].kind is group[k] for k in group):
            world(**{name: values[name] for name in group})
    return values
