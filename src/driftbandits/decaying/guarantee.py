"""The formulas of the guarantee for rates that never rise. The report has the proof."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from driftbandits.inputs import Checked, Probability, Risk, Whole
from driftbandits.marks import jitable
from driftbandits.policy import Array

SHORTEST_BLOCK = 16


@jitable()
def block_ceiling(clicks: Any, length: Any, tilt: Any, evidence: Any) -> Any:
    """φ: the largest later rate that a block with so many clicks leaves plausible."""
    return np.expm1(-(tilt * clicks + evidence) / length) / np.expm1(-tilt)


class Guarantee(Checked):
    """The constants for `n` rounds and `arms` rates of at most `max_ctr`, by block length."""

    n: Annotated[Whole, Field(ge=1, le=10**18)]
    arms: Annotated[Whole, Field(ge=1, le=10**18)]
    max_ctr: Probability
    delta: Risk
    eps: Probability = 0.0

    def lengths(self) -> Array:
        """h = 16, 32, ... up to n / 16, and always the first."""
        count = max(1, (self.n // SHORTEST_BLOCK**2).bit_length())
        return SHORTEST_BLOCK * 2 ** np.arange(count)

    def evidence(self) -> Array:
        """Each block may mislead with probability exp(-evidence), which adds up to δ / 2."""
        h = self.lengths()
        return np.log(2 * len(h) * (self.n / h + self.arms) / self.delta)

    def variance(self) -> float:
        """v: no click has a larger variance. It is kept above 0, since the tilt divides by it."""
        rate = min(self.max_ctr, 0.5)
        return max(rate * (1 - rate), 1e-100)

    def tilts(self) -> Array:
        """λ: the choice that makes the width least."""
        return np.sqrt(2 * self.evidence() / (self.lengths() * self.variance()))

    def widths(self) -> Array:
        """w: the most by which a ceiling can exceed the click rate observed in a block."""
        return np.minimum(self.max_ctr, self.tilts() * self.variance())

    def luck(self) -> float:
        """The clicks exceed the sum of the chosen rates by more with probability at most δ / 2."""
        return math.sqrt(self.n * math.log(2 / self.delta) / 2)

    def overheads(self) -> Array:
        """The most by which the ceilings of the shown arms can add up to more than the clicks."""
        w = self.widths()
        return self.n * w + self.arms * (self.lengths() * (self.max_ctr - w))

    def bound(self) -> float:
        return float(self.overheads().min()) + self.luck() + self.n * self.eps


def guarded_bound(n: int, arms: int, max_ctr: float, delta: float, eps: float) -> float:
    """A bound on the regret of `decaying-ucb:guard=eps`, if no click rate ever rises.

    Parameters
    ----------
    n : the number of rounds.
    arms : the number of arms that ever appear.
    max_ctr : no click rate exceeds this. The policy must be given the same value, and `delta`.
    delta : the probability with which the bound may fail.
    eps : the policy may show an arm whose ceiling is this far below the highest.
    """
    return Guarantee(n=n, arms=arms, max_ctr=max_ctr, delta=delta, eps=eps).bound()
