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
        curves: tuple[tuple[float, ...], ...] = Field(default=(), exclude=True, repr=False)

    @classmethod
    def of(cls, curves: Array, **fields: Any) -> Self:
        rounded = np.round(curves, 8) + 0.0
        digest = hashlib.sha256(f"{rounded.shape}".encode() + rounded.tobytes()).hexdigest()[:24]
        return cls(digest=digest, curves=rounded.tolist(), **fields)

    def highest_rate(self) -> float | None:
        return float(np.max(self.curves)) if self.curves else None

    def rates_can_rise(self) -> bool:
        return bool(self.curves and np.diff(self.curves).max() > 0)

    def articles(self, rows: Array, birth: Array, death: Array) -> Articles:
        table = np.array([self.curves[row] for row in rows])
        knot_spacing = (death - birth) / (table.shape[1] - 1)
        return Articles(self.horizon, birth, table.max(axis=1), knot_spacing, TABLE, death, table)


class PoolWorld(CurveWorld):
    """Articles drawn from a pool. A fifth are there at once, and the rest arrive at random."""

    class Options(CurveWorld.Options):
        lifetime: Share = 0.2

    def draw(self, rng: Generator) -> Articles:
        if not self.curves:
            raise InputError("these runs are not stored; give the publisher's file as `data`")
        rows = rng.choice(len(self.curves), self.arms, replace=len(self.curves) < self.arms)
        birth = np.ones(self.arms, np.int64)
        initial = max(1, self.arms // 5)
        birth[initial:] = np.sort(rng.integers(1, self.horizon + 1, self.arms - initial))
        return self.articles(rows, birth, birth + max(1, round(self.lifetime * self.horizon)))


class LogWorld(CurveWorld):
    """The same articles in every run, arriving and leaving at given shares of the horizon."""

    class Options(CurveWorld.Options):
        arrivals: tuple[float, ...]  # ascending, from 0
        exits: tuple[float, ...]

    def draw(self, rng: Generator) -> Articles:
        birth = 1 + np.floor(np.multiply(self.arrivals, self.horizon)).astype(np.int64)
        death = 1 + np.ceil(np.multiply(self.exits, self.horizon)).astype(np.int64)
        return self.articles(np.arange(self.arms), birth, np.maximum(death, birth + 1))
