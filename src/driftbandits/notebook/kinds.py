"""The types with which a chapter annotates its parameters cell."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from driftbandits import inputs
from driftbandits.decaying.policies.decaying_ucb import FeatureCount as Features
from driftbandits.decaying.world import NewsWorld, Shape, Share
from driftbandits.errors import InputError
from driftbandits.evolving.world import EvolvingWorld, Matrix, Shares, Step, StepRoot
from driftbandits.inputs import (
    AnyCase,
    Arms,
    Horizon,
    NonNegative,
    Positive,
    Probability,
    Risk,
    Runs,
    Whole,
    literal,
)
from driftbandits.races.typed_grids import parse_candidates

__all__ = [
    "Arms", "DateOrder", "EmptyClicks", "Encoding", "Features", "File", "Horizon", "Matrices", "Matrix",
    "NonNegative", "Policies", "Positive", "Probability", "Profile", "Risk", "Runs", "Seed",
    "Shape", "Share", "Shares", "Step", "StepRoot", "TheoremArms", "TheoremFeatures",
    "TheoremHorizon", "Worlds",
]  # fmt: skip


def _existing(value: Any) -> str:
    if not Path(str(value)).expanduser().is_file():
        raise InputError("there is no such file; give its path from the folder that you run in")
    return str(Path(str(value)).expanduser())


def _parse_in_either_world(policy: str) -> None:
    """Only the chapter knows its world. The second paper's suits every policy but a guarded one."""
    parse_candidates(policy, NewsWorld(max_ctr=0) if "guard" in policy else EvolvingWorld())


def _policies(value: Any) -> Any:
    """One policy or a list. Each is checked now, so that faults show at once."""
    given = literal(value) if isinstance(value, str) and value[:1] in "[(" else value
    policies = given if isinstance(given, list | tuple) else [given]
    for policy in policies:
        if isinstance(policy, str):
            _parse_in_either_world(policy)
    return policies


Profile = Annotated[Literal["quick", "standard", "paper"], AnyCase]
Seed = Annotated[inputs.Seed, Field(le=10**15)]  # leaves room for the tuning seed above it
Matrices = Annotated[Whole, Field(ge=1, le=10_000)]
File = Annotated[str, BeforeValidator(_existing)]
Policies = Annotated[tuple[str, ...], BeforeValidator(_policies)]
Worlds = Annotated[Literal["both", "decaying", "evolving"], AnyCase]
DateOrder = Annotated[Literal["dmy", "mdy"], AnyCase]
EmptyClicks = Annotated[Literal["zero", "missing"], AnyCase]
Encoding = Annotated[str, AnyCase]
TheoremArms = Annotated[Whole, Field(ge=1, le=200)]
TheoremFeatures = Annotated[Whole, Field(ge=1, le=9)]
TheoremHorizon = Annotated[Whole, Field(ge=1, le=10**7)]
