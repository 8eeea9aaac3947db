"""A policy or a reader's world with its parameters, ready to be started afresh in every run."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from numbers import Real
from typing import Any

import numpy as np
from numpy.random import Generator

from driftbandits.engine.own.fresh import Fresh, OwnClass
from driftbandits.engine.own.guards import GuardedWorld, with_the_line
from driftbandits.engine.own.loading import ClassFile
from driftbandits.marks import is_built_in, wants_compiling
from driftbandits.policy import Array, Policy, Setting, stream
from driftbandits.world import World, WorldLaw


def runs_compiled(cls: type) -> bool:
    return is_built_in(cls) or wants_compiling(cls)


@dataclass(frozen=True, eq=False)
class PolicySpec:
    """A policy class with its parameters. Calling it with a setting starts a fresh policy."""

    label: str
    cls: type
    params: dict[str, Any] = field(default_factory=dict)
    speed_up: Callable[[Policy, int], Policy] | None = None
    file: ClassFile | None = None
    ignores_type: bool = False  # said only of a built-in policy, in a world with several types
    relabelled: bool = False  # it knows the arms by each run's shuffled labels

    @property
    def is_own(self) -> bool:
        return not is_built_in(self.cls)

    @property
    def is_oracle(self) -> bool:
        return not self.is_own and "matrix" in getattr(self.cls, "needs", ())

    @property
    def relies_on_labels(self) -> bool:
        """Whether it is a built-in one that is told the rates, or takes arm i for type i's own."""
        return not self.is_own and bool(
            getattr(self.cls, "needs", ()) or self.params.get("head_start")
        )

    def __call__(self, setting: Setting) -> Policy:
        policy = self.cls(setting, **self.params)
        return self.speed_up(policy, setting.horizon) if self.speed_up else policy


def changes_behaviour(cls: type) -> bool:
    """Whether a subclass of a built-in world is more than a new name for it."""
    own = [base for base in cls.__mro__[:-1] if not is_built_in(base)]
    return any(
        inspect.isfunction(member) or not name.startswith("__")
        for base in own
        for name, member in vars(base).items()
    )


def _completed(cls: type) -> type:
    """The class with the contract's defaults, and without short cuts that it may have made false."""
    members: dict[str, Any] = {"__module__": cls.__module__, "__qualname__": cls.__qualname__}
    members |= {"best_on_offer": World.best_on_offer, "best_in_bulk": World.best_in_bulk}
    fixed_offer = getattr(cls, "offered", World.offered) is World.offered
    members["next_offer_at"] = _never if fixed_offer else World.next_offer_at
    return type(cls.__name__, (cls,) if issubclass(cls, World) else (cls, World), members)


def _never(self: World, t: int) -> int:
    return 2**62


def _told(world: World, name: str, *shape: int) -> Any:
    """An attribute as a float or nested tuples; None if it is absent or means something else."""
    value = getattr(world, name, None)
    try:
        array = np.array(value, float)
    except (TypeError, ValueError):
        return None
    if array.shape != shape or not (shape or isinstance(value, Real)):
        return None
    return (
        tuple(map(tuple, array.tolist())) if array.ndim == 2 else tuple(array) if shape else value
    )


def draw_own(own: OwnClass, horizon: int, seed: int, run: int, trace_round: int) -> GuardedWorld:
    """The world that every policy meets in this run."""

    def build(rng: Generator) -> World:
        if not isinstance(own.given, WorldLaw):
            return _completed(own.cls)(horizon, rng, **own.given)
        own.given.__class__ = _completed(own.cls)
        own.given.become(rng)
        return own.given

    instance = stream(seed, run, "instance")
    return GuardedWorld(own.cls, own.modules, partial(build, instance), trace_round)


def setting_of(guarded: GuardedWorld, horizon: int, oracle: bool) -> Setting:
    """What a policy is told: the sizes, and the world's attributes that `Setting` names."""
    world, n_arms, n_types = guarded.inner, guarded.n_arms, guarded.n_types
    return Setting(
        n_arms,
        n_types,
        horizon,
        **{name: _told(world, name) for name in ("decay_scale", "delta", "step_root")},
        initial=_told(world, "initial", n_types),
        matrix=_told(world, "matrix", n_types, n_arms) if oracle else None,
    )


@dataclass(frozen=True, eq=False)
class OwnWorld:
    """A reader's world class. `law` is set if they gave an instance of a built-in's subclass."""

    cls: type
    horizon: int
    params: dict[str, Any] = field(default_factory=dict)
    law: WorldLaw | None = None
    file: ClassFile | None = None

    @property
    def recipe(self) -> tuple[type | ClassFile, Any]:
        return self.file or self.cls, self.law or self.params

    @cached_property
    def preview(self) -> tuple[Setting, Array]:
        """All that the world can tell, and the first visitor's rates. It shows most mistakes at once."""

        def trial(trace_round: int) -> tuple[Setting, Array]:
            with Fresh({"world": self.recipe}).copy(0, 0) as own:
                world = draw_own(own["world"], self.horizon, 0, 0, trace_round)
                setting, arms = setting_of(world, self.horizon, oracle=True), world.offered(1)
                user_type = world.visitor(1, stream(0, 0, "outcomes"))
                return setting, np.array([world.rate(1, user_type, arm) for arm in arms])

        return with_the_line(trial)

    def setting(self, oracle: bool = True) -> Setting:
        return self.preview[0]

    def cost_of_lock(self) -> float:
        """Judged by the first visitor's rates."""
        setting, rates = self.preview
        return float(self.horizon * np.ptp(rates) / setting.n_types)


WorldSpec = WorldLaw | OwnWorld
