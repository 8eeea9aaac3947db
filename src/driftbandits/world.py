"""The contract that every world keeps, and the base of the built-in worlds."""

import copy
import math
from collections.abc import Sequence
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
from numpy.random import Generator

from driftbandits.errors import InputError
from driftbandits.inputs import Checked
from driftbandits.policy import Array, Setting, stream


class World:
    """One run's world. A reader's class need not inherit from this: it is given these defaults.

    `__init__(self, horizon, rng, **params)` draws the run's instance and sets `n_arms`, and
    `n_types` unless it is 1. Rounds count from 1; arms and user types from 0.
    """

    horizon: int
    n_arms: int
    n_types: int

    def rate(self, t: int, user_type: int, arm: int) -> float:
        """The true click rate."""
        raise NotImplementedError

    def offered(self, t: int) -> Array | Sequence[int]:
        """The arms on offer, in ascending order."""
        return np.arange(self.n_arms)

    def visitor(self, t: int, rng: Generator) -> int:
        """The type of this round's user."""
        return 0

    def react(self, t: int, user_type: int, arm: int, reward: int) -> None:
        """The world's answer to a showing."""

    # The rest are short cuts, which only the built-in worlds may take.

    def next_offer_at(self, t: int) -> int:
        """The first round after t in which the offer may differ."""
        return t + 1

    def best_on_offer(self, t: int, user_type: int, arms: Array, arm: int, rate: float) -> float:
        """The best rate that this visitor could have had, given that `arm` has `rate`."""
        best = 0.0
        for other in arms:
            other_rate = rate if other == arm else self.rate(t, user_type, other)
            if not 0 <= other_rate <= 1:
                raise ValueError("a click rate is outside [0, 1]")
            best = max(best, other_rate)
        return best

    def best_in_bulk(self) -> Array | float:
        """What `best_on_offer` leaves out, summed up to each checkpoint."""
        return 0.0

    def first_type_share(self) -> float:
        """The share of the first user type, in a world that reports one."""
        return math.nan


_OF_ONE_RUN = "rate", "offered", "visitor", "react"


def _not_drawn(*_: Any) -> NoReturn:
    raise InputError("each run draws its own world; ask one, such as world.drawn(seed=0, run=0)")


class WorldLaw(World):
    """Checked options from which each run draws its world.

    Given an `rng` it is also that drawn world, so that a subclass can override the contract.
    """

    __slots__ = ("options",)  # kept apart from the attributes that are compiled
    Options: ClassVar[type[Checked]]
    options: Any

    def __init__(
        self, horizon: float | None = None, rng: Generator | None = None, **params: Any
    ) -> None:
        self.options = self.Options(**params, **({} if horizon is None else {"horizon": horizon}))
        if rng is None:
            vars(self).update(dict.fromkeys(_OF_ONE_RUN, _not_drawn))
        else:
            self.become(rng)

    def draw(self, rng: Generator) -> World:
        raise NotImplementedError

    def setting(self, seed: int = 0, run: int = 0, oracle: bool = False) -> Setting:
        raise NotImplementedError

    def highest_rate(self) -> float | None:
        """A click rate that is never passed, where that is known."""
        return None

    def rates_can_rise(self) -> bool:
        """Whether it is known that an arm's rate, averaged over the visitors, can rise."""
        return False

    def cost_of_lock(self) -> float:
        """The clicks lost if one type is kept on a wrong arm, where that is rare and stands out."""
        return 0.0

    def drawn(self, seed: int = 0, run: int = 0) -> Any:
        """The world that every policy meets in this run."""
        return self.draw(stream(seed, run, "instance"))

    def become(self, rng: Generator) -> None:
        numbers = {name: value for name, value in self.options if isinstance(value, int | float)}
        for name in _OF_ONE_RUN:
            vars(self).pop(name, None)
        vars(self).update(numbers | vars(self.draw(rng)))

    def but(self, **changes: Any) -> Self:
        """A checked copy with some options changed."""
        other = copy.copy(self)
        other.options = self.options.but(**changes)
        return other

    def __getattr__(self, name: str) -> Any:
        if name != "options" and not name.startswith("_") and hasattr(self.options, name):
            return getattr(self.options, name)
        raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.Options.model_fields and "n_arms" not in vars(self):
            raise ValueError(f"{name} cannot be set; use world.but({name}=...) for a changed copy")
        super().__setattr__(name, value)

    def __eq__(self, other: Any) -> bool:
        return type(self) is type(other) and self.options == other.options

    def __hash__(self) -> int:
        return hash(self.options)

    def __repr__(self) -> str:
        return type(self).__name__ + repr(self.options).removeprefix("Options")
