"""A job is some runs of one policy in one world. Its result depends on nothing else."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from driftbandits.engine.players import Players
from driftbandits.engine.specs import OwnWorld, PolicySpec, WorldSpec
from driftbandits.fingerprint import FINGERPRINT
from driftbandits.policy import Array

Table = dict[str, Array]
"""Columns with one row per run; `run` holds the run numbers."""
RELABELLED = "relabelled"  # a column that only such a policy's finished table has


class Batch(NamedTuple):
    """Runs that one worker computes together. It can be sent to another process."""

    players: Players
    seed: int
    runs: Sequence[int]

    def compute(self) -> Table:
        rows = [self.players.play(self.seed, run) for run in self.runs]
        columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        return {"run": np.array(self.runs), **columns}


@dataclass(frozen=True)
class Job:
    world: WorldSpec
    policy: PolicySpec
    seed: int
    runs: Sequence[int]

    @property
    def is_own(self) -> bool:
        return self.policy.is_own or isinstance(self.world, OwnWorld)

    @cached_property
    def players(self) -> Players:
        return Players(self.world, self.policy)

    def batch(self, runs: Sequence[int]) -> Batch:
        return Batch(self.players, self.seed, runs)

    def key(self) -> str:
        """Names everything, apart from the run number, that a result depends on."""
        if isinstance(self.world, OwnWorld) or self.policy.is_own:
            return f"{id(self.world)} {id(self.policy)} {self.seed}"  # good for one call only
        parts = (
            FINGERPRINT,
            self.world.Options.__qualname__,
            self.world.options.model_dump_json(),
            self.policy.cls.__module__,
            self.policy.cls.__qualname__,
            sorted(self.policy.params.items()),
            self.seed,
            self.policy.relabelled,
        )
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def select(tables: Iterable[Table], runs: Sequence[int]) -> Table:
    """The rows for `runs`, in that order, from tables that hold each at least once."""
    parts = list(tables)
    joined = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    row_of = {run: row for row, run in enumerate(joined["run"].tolist())}
    rows = [row_of[run] for run in runs]
    return {name: column[rows] for name, column in joined.items()}
