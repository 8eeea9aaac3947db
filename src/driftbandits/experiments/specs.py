"""From what a user types, such as `ucb:c=0.2`, to a policy."""

import inspect
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import create_model

from driftbandits.decaying import baselines
from driftbandits.decaying.decaying_ucb import DecayingUCB
from driftbandits.decaying.pruning import pruned
from driftbandits.decaying.world import DecayingWorld
from driftbandits.evolving import policies
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.inputs import Checked, InputError, unknown
from driftbandits.policy import Setting

World = DecayingWorld | EvolvingWorld

DECAYING: dict[str, type] = {
    "random": baselines.Random,
    "ucb": baselines.UCB,
    "exp3s": baselines.Exp3S,
    "decaying-ucb": DecayingUCB,
}
EVOLVING: dict[str, type] = {
    "oracle": policies.Oracle,
    "greedy-oracle": policies.GreedyOracle,
    "rec": policies.REC,
    "be": policies.BE,
    "rbae": policies.RBAE,
}


@dataclass(frozen=True)
class PolicySpec:
    """A policy class with its parameters. Calling it with a setting starts a fresh policy."""

    label: str
    cls: type
    params: dict[str, Any] = field(default_factory=dict)

    @property
    def is_oracle(self) -> bool:
        return self.cls in EVOLVING.values() and getattr(self.cls, "is_oracle", False)

    def __call__(self, setting: Setting) -> Any:
        return pruned(self.cls(setting, **self.params), setting.horizon)


@cache
def _parameter_model(cls: type) -> type[Checked]:
    _setting, *parameters = inspect.signature(cls).parameters.values()
    fields: dict[str, Any] = {p.name: (p.annotation, p.default) for p in parameters}
    return create_model(cls.__name__, __base__=Checked, **fields)


def _split_parameters(text: str) -> dict[str, str]:
    params: dict[str, str] = {}
    for item in filter(str.strip, text.split(",")):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (equals and name and value):
            raise InputError(f"write {item.strip()!r} as name=value, as in ucb:c=0.2")
        if name in params:
            raise InputError(f"{name} is given twice; keep one")
        params[name] = value
    return params


def parse_policy(policy: Any, world: World) -> PolicySpec:
    """Check `policy` against the world and return its spec."""
    if isinstance(policy, PolicySpec):
        return policy
    known = EVOLVING if isinstance(world, EvolvingWorld) else DECAYING
    name, _, text = policy.partition(":")
    name = name.strip().lower()
    if name not in known:
        raise unknown("policy", name, known)
    try:
        params = dict(_parameter_model(known[name])(**_split_parameters(text)))
    except InputError as error:
        raise InputError(f"policy {policy!r}: {error}") from None
    return PolicySpec(policy, known[name], params)
