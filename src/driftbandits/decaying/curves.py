"""Worlds whose click rates are read from measured curves."""

import hashlib
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from pydantic import Field

from driftbandits.decaying.articles import TABLE, Articles
from driftbandits.decaying.world import DecayingWorld, Share
from driftbandits.errors import InputError
from driftbandits.policy import Array


class CurveWorld(DecayingWorld, Articles):
    """Each row of `curves` is a click rate at evenly spaced ages, from birth to retirement."""

    class Options(DecayingWorld.Options):
        digest: str  # stands for the curves in the cache and in stored results
        packed: bytes = Field(default=b"", exclude=True, repr=False)
        knots: int = Field(default=2, exclude=True, repr=False)

    @classmethod
    def of(cls, curves: Array, **fields: Any) -> Self:
        rounded = np.round(curves, 8) + 0.0
        digest = hashlib.sha256(f"{rounded.shape}".encode() + rounded.tobytes()).hexdigest()[:24]
        return cls(digest=digest, packed=rounded.tobytes(), knots=rounded.shape[1], **fields)

    @property
    def curves(self) -> Array:
        return np.frombuffer(self.packed).reshape(-1, self.knots)

    def highest_rate(self) -> float | None:
        return float(self.curves.max()) if self.packed else None

    def rates_can_rise(self) -> bool:
        return bool(self.packed and np.diff(self.curves).max() > 0)

    def articles(self, rows: Array, birth: Array, death: Array) -> Articles:
        table = self.curves[rows]
        knot_spacing = (death - birth) / (table.shape[1] - 1)
        return Articles(self.horizon, birth, table.max(axis=1), knot_spacing, TABLE, death, table)


class PoolWorld(CurveWorld):
    """Articles drawn from a pool. A fifth are there at once, and the rest arrive at random."""

    class Options(CurveWorld.Options):
        lifetime: Share = 0.2

    def draw(self, rng: Generator) -> Articles:
        if not self.packed:
            raise InputError("these runs are not stored; give the publisher's file as `data`")
        rows = rng.choice(len(self.curves), self.arms, replace=len(self.curves) < self.arms)
        birth = np.ones(self.arms, np.int64)
        initial = max(1, self.arms // 5)
        birth[initial:] = np.sort(rng.integers(1, self.horizon + 1, self.arms - initial))
        return self.articles(rows, birth, birth + max(1, round(self.lifetime * self.horizon)))


class LogWorld(CurveWorld):
    """The same articles in every run, arriving and leaving at given shares of the horizon.

    `curves` holds several versions of them all, one after another, and the runs take them in turn.
    """

    class Options(CurveWorld.Options):
        arrivals: tuple[float, ...]  # ascending, from 0
        exits: tuple[float, ...]

    def version(self, number: int) -> Articles:
        birth = 1 + np.floor(np.multiply(self.arrivals, self.horizon)).astype(np.int64)
        death = 1 + np.ceil(np.multiply(self.exits, self.horizon)).astype(np.int64)
        rows = (number * self.arms + np.arange(self.arms)) % len(self.curves)
        return self.articles(rows, birth, np.maximum(death, birth + 1))

    def drawn(self, seed: int = 0, run: int = 0) -> Articles:
        return self.version(run)

    def draw(self, rng: Generator) -> Articles:
        return self.version(0)
