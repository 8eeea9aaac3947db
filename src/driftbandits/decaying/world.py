"""The news world of Komiyama and Qin, section 5."""

from typing import Annotated, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field, model_validator

from driftbandits.decaying.articles import SHAPES, Articles
from driftbandits.errors import InputError
from driftbandits.inputs import AnyCase, Arms, Checked, Horizon, Number, Probability
from driftbandits.policy import Array, Setting
from driftbandits.world import WorldLaw

Share = Annotated[Number, Field(ge=1e-9, le=1e6)]
Shape = Annotated[Literal["sqrt", "exponential", "rise-fall"], AnyCase]


class DecayingWorld(WorldLaw):
    """A law for articles. Subclasses say how one run's are drawn."""

    class Options(Checked):
        horizon: Horizon = 100_000
        arms: Arms = 100
        decay_scale: Share = 0.02

    def setting(self, seed: int = 0, run: int = 0, oracle: bool = False) -> Setting:
        return Setting(self.arms, 1, self.horizon, decay_scale=self.decay_scale)


def even_arrivals(horizon: int, arms: int, initial_arms: int) -> Array:
    """Birth rounds: some arms at once, the rest evenly spaced with a gap after the last."""
    later = arms - initial_arms
    steps = np.maximum(np.arange(arms) - initial_arms + 1, 0)
    return 1 + steps * horizon // (later + 1)


class NewsWorld(DecayingWorld, Articles):
    """Articles that arrive and fade. The defaults are the paper's.

    Parameters
    ----------
    horizon : rounds in a run.
    arms, initial_arms : articles in all, and on offer in round 1 (20, or `arms` if fewer).
    max_ctr : peak click rates are uniform on [0, max_ctr].
    decay_scale : the mean time scale λ, as a share of the horizon.
    shape : "sqrt", "exponential" or "rise-fall".
    arrivals : "even" or "random" (uniform) times.
    lifetime : if given, articles retire at this age, as a share of the horizon.
    """

    class Options(DecayingWorld.Options):
        initial_arms: Arms | None = None
        max_ctr: Probability = 0.15
        shape: Shape = "sqrt"
        arrivals: Annotated[Literal["even", "random"], AnyCase] = "even"
        lifetime: Share | None = None

        @model_validator(mode="after")
        def _initial_arms_fit(self) -> Self:
            if self.initial_arms is not None and self.initial_arms > self.arms:
                raise InputError(
                    f"initial_arms = {self.initial_arms} exceeds arms = {self.arms}; "
                    "lower the first or raise the second"
                )
            return self

    def highest_rate(self) -> float:
        return self.max_ctr

    def rates_can_rise(self) -> bool:
        return self.shape == "rise-fall"

    def draw(self, rng: Generator) -> Articles:
        peak = rng.uniform(0, self.max_ctr, self.arms)
        time_scale = rng.exponential(self.decay_scale * self.horizon, self.arms)
        initial = self.initial_arms or min(20, self.arms)
        birth = even_arrivals(self.horizon, self.arms, initial)
        if self.arrivals == "random":
            birth[initial:] = np.sort(rng.integers(1, self.horizon + 1, self.arms - initial))
        death = None
        if self.lifetime is not None:
            death = birth + max(1, round(self.lifetime * self.horizon))
        return Articles(self.horizon, birth, peak, time_scale, SHAPES[self.shape], death)
