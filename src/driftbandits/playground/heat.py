"""One of a playground's races: the rivals' runs from the build, and how a newcomer stands with them."""

from typing import Any

import numpy as np
from pydantic import BaseModel

from driftbandits.decaying.world import NewsWorld
from driftbandits.engine.jobs import Table
from driftbandits.engine.results import Results
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.policy import checkpoints
from driftbandits.records.outputs import plain
from driftbandits.records.standings import lead_of, record, verb
from driftbandits.world import WorldLaw

WORLDS: dict[str, type[WorldLaw]] = {"decaying": NewsWorld, "evolving": EvolvingWorld}


def curve(race: Results, label: str) -> list[Any]:
    """The round, the mean regret and its interval's ends, from the start."""
    rounds = checkpoints(race.world.horizon).tolist()
    points = [[t, *mean[:3]] for t, mean in zip(rounds, race.curve(label), strict=True)]
    return plain([[0, 0, 0, 0], *points], 4)


def same_runs(race: Results, label: str, rival: str) -> bool:
    """Whether a rival had just this policy's regret in each run that it has played."""
    ours = race[label]["regret"]
    return np.array_equal(ours, race[rival]["regret"][: len(ours)])


def mark(race: Results, label: str) -> tuple[bool, str]:
    """Whether a policy beats every other in a challenge, and the sentences that say so."""
    standing = record(label, None, race)
    return bool(standing.wins), f"{'Challenge met' if standing.wins else 'Not yet'}. {standing}"


class Rival(BaseModel):
    regret: list[float]
    stake: float


class Heat(BaseModel):
    """A `challenge` relabels the arms as a contest does, so that a class cannot be told the answer."""

    world: str
    options: dict[str, Any]
    seed: int
    runs: int
    challenge: bool
    rivals: dict[str, Rival]

    @property
    def law(self) -> WorldLaw:
        return WORLDS[self.world](**self.options)

    def results(self, newcomers: dict[str, Table]) -> Results:
        rivals = {
            label: {"regret": np.array(rival.regret), "stake": np.array(rival.stake)}
            for label, rival in self.rivals.items()
        }
        return Results(newcomers | rivals, self.law)

    def rows(self, race: Results) -> list[list[str]]:
        """Each policy's name, runs and regret, and any newcomer's lead with its words."""
        rows = []
        for label in race:
            mean = race.mean(label)
            rows.append([label, f"{mean.n:,}", str(mean), *self._against(race, label)])
        return rows

    def _against(self, race: Results, rival: str) -> tuple[str, str]:
        first = next(iter(race))
        if first in self.rivals or rival == first:
            return "", ""
        if same_runs(race, first, rival):
            return "0", "same in every run"
        lead = lead_of(race, first, rival)
        # A verdict after every run would be many looks at one sample.
        return str(lead), f"yours {verb(lead)} it" * (lead.n == self.runs)
