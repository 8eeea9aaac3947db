"""From what a user types, such as `ucb:c=0.2` or `mine.py:World`, to a policy or a world."""

import inspect
import re
from functools import cache, partial
from typing import Any

from pydantic import create_model

from driftbandits.decaying.policies import baselines, forgetting
from driftbandits.decaying.policies.d_linucb import DLinUCB
from driftbandits.decaying.policies.decaying_ucb import DecayingUCB
from driftbandits.decaying.policies.forecast import Forecast
from driftbandits.decaying.policies.gamma_poisson import GammaPoisson
from driftbandits.decaying.policies.guarded import GuardedDecayingUCB
from driftbandits.decaying.policies.pooled import Pooled
from driftbandits.decaying.policies.pruning import pruned
from driftbandits.decaying.policies.raw_ucb import RawUCB
from driftbandits.engine.own.loading import FILE_SPEC, ClassFile, load_class, require_methods
from driftbandits.engine.specs import OwnWorld, PolicySpec, WorldSpec, changes_behaviour
from driftbandits.errors import InputError, unknown
from driftbandits.evolving import policies
from driftbandits.evolving.baselines import Thompson, UCBByType
from driftbandits.evolving.optimum import MAX_WORK, Optimal
from driftbandits.evolving.planner import Planner
from driftbandits.evolving.prices import SteeringOracle
from driftbandits.evolving.shared_prior import SharedThompson
from driftbandits.inputs import Checked, Horizon, Probability, literal
from driftbandits.marks import is_built_in
from driftbandits.policy import Setting
from driftbandits.world import WorldLaw

DECAYING: dict[str, type] = {
    "random": baselines.Random,
    "ucb": baselines.UCB,
    "exp3s": baselines.Exp3S,
    "decaying-ucb": DecayingUCB,
    "discounted-ucb": forgetting.DiscountedUCB,
    "sliding-ucb": forgetting.SlidingUCB,
    "discounted-thompson": forgetting.DiscountedThompson,
    "raw-ucb": RawUCB,
    "gamma-poisson": GammaPoisson,
    "d-linucb": DLinUCB,
    "pooled": Pooled,
    "forecast": Forecast,
}
EVOLVING: dict[str, type] = {
    "oracle": policies.Oracle,
    "greedy-oracle": policies.GreedyOracle,
    "rec": policies.REC,
    "be": policies.BE,
    "rbae": policies.RBAE,
    "thompson": Thompson,
    "shared-thompson": SharedThompson,
    "ucb": UCBByType,
    "optimal": Optimal,
    "steering-oracle": SteeringOracle,
    "planner": Planner,
}
POLICY_METHODS = "choose(self, t, user_type, arms, rng)", "update(self, t, user_type, arm, reward)"
QUOTED_OR_CHARACTER = re.compile(r"""(?<!\w)(?:"(?:\\.|[^"\\])*"|'[^']*')|.""", re.DOTALL)


class _Length(Checked):
    horizon: Horizon = 5000


@cache
def _parameter_model(cls: type) -> type[Checked]:
    _setting, *parameters = inspect.signature(cls).parameters.values()
    fields: dict[str, Any] = {p.name: (p.annotation, p.default) for p in parameters}
    if cls is DecayingUCB:  # a guard makes it another class, so that the plain one pays nothing
        fields |= {"guard": (Probability | None, None), "max_ctr": (Probability | None, None)}
    return create_model(cls.__name__, __base__=Checked, **fields)


def accepts(name: str, key: str, value: float) -> bool:
    """Whether a policy may take this value. Only a built-in one declares its limits."""
    try:
        if cls := (DECAYING | EVOLVING).get(name):
            _parameter_model(cls)(**{key: value})
    except InputError:
        return False
    return True


def split_outside(text: str, separator: str) -> list[str]:
    """Split at each separator that is neither in brackets nor in quotes."""
    items, depth = [""], 0
    for piece in QUOTED_OR_CHARACTER.findall(text):
        depth += (piece in ("[", "(", "{")) - (piece in ("]", ")", "}"))
        if piece == separator and depth <= 0:
            items.append("")
        else:
            items[-1] += piece
    return items


def split_parameters(text: str) -> dict[str, str]:
    """Read `a=1,b=[2,3]`. A comma inside brackets or quotes belongs to the value."""
    params: dict[str, str] = {}
    for item in filter(str.strip, split_outside(text, ",")):
        name, equals, value = (part.strip() for part in item.partition("="))
        if not (equals and name and value):
            raise InputError(f"write {item.strip()!r} as name=value, as in ucb:c=0.2")
        if name in params:
            raise InputError(f"{name} is given twice; keep one")
        params[name] = value
    return params


def _class_and_parameters(given: Any) -> tuple[type, ClassFile | None, dict[str, Any]] | None:
    """From a class, a `functools.partial` of one with keywords, or FILE.py:Class:key=value."""
    if isinstance(given, type):
        return given, None, {}
    if isinstance(given, partial) and isinstance(given.func, type) and not given.args:
        return given.func, None, dict(given.keywords)
    if isinstance(given, str) and (own := FILE_SPEC.fullmatch(given.strip())):
        typed = split_parameters(own["params"] or "")
        return *load_class(own["file"], own["name"]), {k: literal(v) for k, v in typed.items()}
    return None


def parse_world(world: Any, horizon: Any = None) -> WorldSpec:
    """Check a built-in world or a reader's, and return its spec."""
    if isinstance(world, OwnWorld):
        return world
    if isinstance(world, WorldLaw) and "n_arms" not in vars(world):
        law = world if horizon is None else world.but(horizon=horizon)
        return OwnWorld(type(law), law.horizon, law=law) if changes_behaviour(type(law)) else law
    if (named := _class_and_parameters(world)) is None:
        raise InputError(
            "give a built-in world, or your world's class (not an instance: each run draws its "
            f"own) or FILE.py:Class; not {world!r:.80}"
        )
    cls, file, params = named
    if horizon is not None and "horizon" in params:
        raise InputError("the horizon is given twice; keep one")
    horizon = params.pop("horizon", horizon)
    if issubclass(cls, WorldLaw):
        if not changes_behaviour(cls):
            return cls(horizon, **params)
        horizon = cls.Options.model_fields["horizon"].default if horizon is None else horizon
    require_methods(cls, "rate(self, t, user_type, arm)")
    length = _Length() if horizon is None else _Length(horizon=horizon)
    return OwnWorld(cls, length.horizon, params, file=file)


def _check_fit(name: str, cls: type, setting: Setting) -> None:
    if lacking := [need for need in getattr(cls, "needs", ()) if getattr(setting, need) is None]:
        raise InputError(
            f"{name} needs a world that has {', '.join(lacking)}, as the evolving world does; "
            "set them as attributes of your world, or choose another policy"
        )
    if cls is Optimal and setting.n_types != 2:
        raise InputError(
            "optimal needs two user types; give a matrix with two rows, or use steering-oracle"
        )
    if cls is Optimal and setting.horizon * setting.n_arms > MAX_WORK:
        raise InputError(f"optimal is limited to horizon × arms = {MAX_WORK:,}; lower the horizon")


def _ceiling(policy: str, world: WorldSpec, given: float | None) -> float:
    """The guard's `max_ctr`. Its bound needs rates that never rise or pass that."""
    if isinstance(world, OwnWorld):  # its first round is known, and any law that it builds on
        rises = bool(world.law and world.law.rates_can_rise())
        reached, safe = float(world.preview[1].max()), 1.0
    else:
        rises, reached = world.rates_can_rise(), world.highest_rate() or 0.0
        safe = 1.0 if world.highest_rate() is None else reached
    if rises:
        raise InputError(
            f"policy {policy!r}: the guard needs click rates that never rise, and in this world "
            "they can; leave out guard, or choose another world"
        )
    if given is not None and given < reached:
        raise InputError(
            f"policy {policy!r}: this world's click rates reach {reached:g}; "
            "leave out max_ctr, or raise it"
        )
    return safe if given is None else given


def _built_in(label: str, cls: type, params: dict[str, Any], world: WorldSpec) -> PolicySpec:
    """The first paper knows no types, so no policy for fading articles looks at one."""
    blind = (
        cls.__module__.startswith("driftbandits.decaying.")
        and world.setting(oracle=True).n_types > 1
    )
    return PolicySpec(label, cls, params, pruned, ignores_type=blind)


def parse_policy(policy: Any, world: WorldSpec) -> PolicySpec:
    """Check `policy` against the world and return its spec."""
    if isinstance(policy, PolicySpec):
        return policy
    if named := _class_and_parameters(policy):
        cls, file, params = named
        require_methods(cls, *POLICY_METHODS)
        listed = ",".join(f"{key}={value}" for key, value in params.items())
        label = policy if isinstance(policy, str) else cls.__name__ + f":{listed}" * bool(listed)
        if is_built_in(cls):
            return _built_in(label, cls, params, world)
        return PolicySpec(label, cls, params, file=file)
    if not isinstance(policy, str):
        raise InputError(f"give a policy's name or its class, not {policy!r:.80}")
    setting = world.setting(oracle=True)
    has_audience = setting.n_types > 1 or setting.initial is not None
    known = DECAYING | EVOLVING if has_audience else EVOLVING | DECAYING  # both have a `ucb`
    name, _, text = policy.partition(":")
    name = name.strip().lower()
    if name not in known:
        raise unknown("policy", name, known)
    _check_fit(name, known[name], setting)
    try:
        params = dict(_parameter_model(known[name])(**split_parameters(text)))
    except InputError as error:
        raise InputError(f"policy {policy!r}: {error}") from None
    if known[name] is DecayingUCB:
        if params["guard"] is not None:
            params["max_ctr"] = _ceiling(policy, world, params["max_ctr"])
            return _built_in(policy, GuardedDecayingUCB, params, world)
        del params["guard"], params["max_ctr"]
    return _built_in(policy, known[name], params, world)
