"""What counts as valid input, and how a refusal is worded."""

import ast
import contextlib
import copy
import math
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from ruamel.yaml import YAML, YAMLError

from driftbandits.errors import InputError, unknown

MAX_HORIZON = 10**9
MAX_RUNS = 100_000
MAX_ARMS = 10_000


def literal(value: Any) -> Any:
    """Read typed text such as `1e6`, `false` or `[[0.8, 0.4]]` as the value it spells."""
    return copy.deepcopy(_spelt(value)) if isinstance(value, str) else value


@lru_cache(maxsize=1024)  # a grid of policies repeats the same few numbers, and YAML is slow
def _spelt(value: str) -> Any:
    with contextlib.suppress(ValueError, SyntaxError):
        if value.startswith("("):  # papermill turns a tuple into its text
            return ast.literal_eval(value)
    try:
        return YAML(typ="safe").load(value)
    except (YAMLError, ValueError):
        raise InputError(f"cannot read {value!r}; check its brackets and commas") from None


def _number(value: Any) -> Any:
    value = literal(value)
    if isinstance(value, bool):
        raise InputError("give a number, not true or false")
    if isinstance(value, str):
        raise InputError("give a number such as 5000, 0.01 or 1e6, with no commas or units")
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError("give a finite number")
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _lower(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)
Number = Annotated[float, Field(allow_inf_nan=False), BeforeValidator(_number)]
Whole = Annotated[int, BeforeValidator(_number)]
Positive = Annotated[Number, Field(ge=1e-12, le=1e12)]
NonNegative = Annotated[Number, Field(ge=0, le=1e12)]
Probability = Annotated[Number, Field(ge=0, le=1)]
Risk = Annotated[Number, Field(ge=1e-100, lt=1)]
Horizon = Annotated[Whole, Field(ge=1, le=MAX_HORIZON)]
Runs = Annotated[Whole, Field(ge=1, le=MAX_RUNS)]
Arms = Annotated[Whole, Field(ge=1, le=MAX_ARMS)]
Seed = Annotated[Whole, Field(ge=0, lt=2**62)]


class Checked(BaseModel):
    """Immutable values that raise `InputError` when they do not make sense."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            first = error.errors()[0]
            message = first["msg"].removeprefix("Value error, ").replace("Input should", "it must")
            if not first["loc"]:
                raise InputError(message) from None
            name = str(first["loc"][0])
            if first["type"] == "extra_forbidden":
                raise unknown("parameter", name, type(self).model_fields) from None
            raise InputError(f"{name} = {values.get(name)!s:.80}: {message}") from None

    def but(self, **changes: Any) -> Any:
        """A checked copy with some values changed."""
        return type(self)(**{**dict(self), **changes})
