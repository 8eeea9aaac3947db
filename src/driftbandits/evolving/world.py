"""The evolving population of Deshpande, Jain and Moharir, section III."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from numpy.random import Generator
from pydantic import BeforeValidator, Field, model_validator

from driftbandits.errors import InputError
from driftbandits.evolving.audience import Audience
from driftbandits.inputs import Checked, Horizon, Number, Probability, literal
from driftbandits.policy import Array, Setting, stream
from driftbandits.world import WorldLaw

Map = Sequence[int] | Array
"""The arm that each user type is shown."""
MAX_SIDE = 200
PAPER_MATRIX = ((0.8, 0.4), (0.2, 0.7))


def _rectangular(value: Any) -> Any:
    rows = literal(value)
    example = "such as [[0.8, 0.4], [0.2, 0.7]]"
    nested = (list, tuple, np.ndarray)
    if not (isinstance(rows, nested) and len(rows) and all(isinstance(r, nested) for r in rows)):
        raise InputError(f"give one row of click rates for each user type, {example}")
    if len({len(row) for row in rows}) > 1:
        raise InputError(f"its rows differ in length; give each a rate for every arm, {example}")
    if not len(rows) <= len(rows[0]) <= MAX_SIDE:
        raise InputError(f"give at least as many arms (columns) as types, and at most {MAX_SIDE}")
    return rows


def _shares(value: Any) -> Any:
    shares = literal(value)
    if shares is None or (isinstance(shares, str) and shares == "random"):
        return shares
    if not isinstance(shares, (list, tuple, np.ndarray)):
        raise InputError("give one share for each user type, such as [0.5, 0.5]")
    return shares


Matrix = Annotated[tuple[tuple[Probability, ...], ...], BeforeValidator(_rectangular)]
Shares = Annotated[tuple[Probability, ...] | Literal["random"] | None, BeforeValidator(_shares)]
StepRoot = Annotated[Number, Field(ge=0.1, le=100)]
Step = Annotated[Number, Field(ge=0, le=100)]


class EvolvingWorld(WorldLaw, Audience):
    """User types whose shares follow the clicks. The defaults are the paper's.

    Parameters
    ----------
    matrix : click rates, one row per user type and one column per arm.
    initial : the types' shares in round 1; equal by default, or "random" for a draw in each run.
    delta, step_root : a click in round t adds `delta / t ** (1 / step_root)` to a share.
    horizon : rounds in a run.
    """

    class Options(Checked):
        matrix: Matrix = PAPER_MATRIX
        initial: Shares = None
        delta: Step = 0.01
        step_root: StepRoot = 2.0
        horizon: Horizon = 5000

        @property
        def n_types(self) -> int:
            return len(self.matrix)

        @model_validator(mode="after")
        def _shares_fit(self) -> Self:
            if isinstance(self.initial, tuple):
                shown = f"initial = {list(self.initial)}"
                if len(self.initial) != self.n_types:
                    raise InputError(
                        f"{shown}: give {self.n_types} shares, one per row of the matrix"
                    )
                if abs(sum(self.initial) - 1) > 1e-6:
                    raise InputError(f"{shown}: the shares sum to {sum(self.initial):g}; make it 1")
            return self

    @property
    def rates(self) -> Array:
        return np.array(self.matrix)

    def _first_shares(self, rng: Callable[[], Generator]) -> tuple[float, ...]:
        initial, n_types = self.options.initial, self.options.n_types
        if initial == "random":
            return tuple(rng().dirichlet(np.ones(n_types)).tolist())
        return initial or (1 / n_types,) * n_types

    def shares(self, seed: int = 0, run: int = 0) -> tuple[float, ...]:
        """The shares in round 1 of this run."""
        return self._first_shares(lambda: stream(seed, run, "instance"))

    def _audience(self, shares: tuple[float, ...]) -> Audience:
        options = self.options
        return Audience(options.horizon, options.matrix, shares, options.delta, options.step_root)

    def draw(self, rng: Generator) -> Audience:
        return self._audience(self._first_shares(lambda: rng))

    def drawn(self, seed: int = 0, run: int = 0) -> Audience:
        return self._audience(self.shares(seed, run))  # which mostly needs no generator

    def highest_rate(self) -> float:
        return float(self.rates.max())

    def rates_can_rise(self) -> bool:
        return bool(self.delta and np.ptp(self.rates, axis=0).any())

    def cost_of_lock(self) -> float:
        shares = 1 / self.n_types if self.initial == "random" else np.array(self.shares())
        return float(self.horizon * np.max(shares * np.ptp(self.rates, axis=1)))

    def note(self) -> str | None:
        """A warning if the matrix lacks the structure that the paper assumes."""
        rates = self.rates
        diagonal = rates.diagonal()
        if (diagonal < rates.max(axis=1)).any():
            return (
                "This matrix lacks the paper's diagonal structure: some type i does not like arm i "
                "best. A click on arm i still draws in users of type i."
            )
        if (np.diff(diagonal) > 0).any():
            return "The paper sorts the diagonal in descending order; this matrix does not."
        return None

    def setting(self, seed: int = 0, run: int = 0, oracle: bool = False) -> Setting:
        return Setting(
            len(self.matrix[0]),
            self.n_types,
            self.horizon,
            delta=self.delta,
            step_root=self.step_root,
            initial=self.shares(seed, run),
            matrix=self.matrix if oracle else None,
        )


def random_matrix(rng: Generator, types: int = 2, arms: int = 2, low: float = 0.0) -> Array:
    """Uniform rates on [low, 1] with each row's largest on the diagonal, in descending order."""
    rates = rng.uniform(low, 1, (types, arms))
    rates = rates[np.argsort(-rates.max(axis=1))]
    for row, best in enumerate(rates.argmax(axis=1)):
        rates[row, [row, best]] = rates[row, [best, row]]
    return rates
