"""The outcome of comparing policies in one world."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from driftbandits import stats
from driftbandits.engine import type_blind
from driftbandits.engine.jobs import Table
from driftbandits.policy import Array
from driftbandits.words import aligned

if TYPE_CHECKING:
    import pandas as pd

TOTALS = ("regret", "reward", "final_share")


class Tuned(NamedTuple):
    """What tuning chose, on how many runs of each candidate, and which values end their grid."""

    values: str
    runs: int
    edges: list[str]
    only_two: bool = False

    def sentence(self, label: str, show: Callable[[str], str] = str, mark: str = "") -> str:
        """`show` turns typed text into text that is safe where the sentence will appear."""
        runs = f"{self.runs:,} separate run{'s' * (self.runs != 1)}"
        if label.endswith(f":{self.values}"):  # the label already says what was chosen
            choice = f"Tuning chose {show(label)}{mark}"
        else:
            choice = f"For {show(label)}{mark}, tuning chose {show(self.values)}"
        text = f"{choice}, on {runs} of each candidate."
        if not self.edges:
            return text
        names = " and ".join(show(edge.partition("=")[0]) for edge in self.edges)
        where = "" if ",".join(self.edges) == self.values else f" for {names}"
        hint = "a wider one may do better"
        if self.only_two:
            hint = "with only two values it must be, so try more"
        return f"{text} That is at the edge of the grid{where}; {hint}."


def _sample(table: Table, column: str, values: Array, unit: str) -> stats.Sample:
    """No total is below 0, and no share above 1."""
    centre = float(values.mean())
    if column.endswith("share"):
        stake = float(np.mean(table.get("share_stake", 0)))
        return stats.Sample(values, stake * centre, stake * (1 - centre), unit)
    stake = float(np.mean(table.get("stake", 0)))
    return stats.Sample(values, min(stake, max(centre, 0)), stake, unit)


class Results(Mapping[str, Table]):
    """Each policy's label, mapped to arrays with one row per run. Equal run numbers are paired.

    `tuned` maps the label of each policy that was tuned to what was chosen. `unit` is "world" where
    each row is a world's mean.
    """

    def __init__(
        self,
        tables: dict[str, Table],
        world: Any,
        tuned: Mapping[str, Tuned] | None = None,
        unit: str = "run",
    ) -> None:
        self._tables, self.world, self.tuned = tables, world, dict(tuned or {})
        self.unit = unit

    def __getitem__(self, label: str) -> Table:
        return self._tables[label]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def renamed(self, labels: Mapping[str, str]) -> "Results":
        """Some of the policies, given as {new label: old label}."""
        tuned = {new: self.tuned[old] for new, old in labels.items() if old in self.tuned}
        tables = {new: self[old] for new, old in labels.items()}
        return Results(tables, self.world, tuned, self.unit)

    def only(self, *labels: str) -> "Results":
        """Some of the policies, in this order."""
        return self.renamed({label: label for label in labels})

    def _mark(self, label: str) -> str:
        return type_blind.MARK * (type_blind.COLUMN in self[label])

    def name(self, label: str, show: Callable[[str], str] = str) -> str:
        """The label for a table or a sentence, marked if the policy ignores this world's types."""
        return show(label) + self._mark(label)

    def _about(self, estimate: stats.Estimate, *labels: str) -> stats.Estimate:
        if isinstance(estimate, stats.Sampled):
            estimate.type_blind = frozenset(filter(self._mark, labels))
        return estimate

    def sample(self, label: str, column: str = "regret") -> stats.Sample:
        """A column, with what a lock that these runs did not show would do to it."""
        return _sample(self[label], column, self[label][column], self.unit)

    def curve(self, label: str, column: str = "regret") -> list[stats.Estimate]:
        """The mean of `regret`, `reward` or `share` at each checkpoint."""
        table, points = self[label], self[label][f"{column}_curve"].T
        samples = (_sample(table, column, each, self.unit) for each in points)
        means = [
            stats.mean(replace(each, below=each.below * part, above=each.above * part), least=0)
            for each, part in zip(samples, np.arange(1, len(points) + 1) / len(points), strict=True)
        ]
        return [self._about(each, label) for each in means]

    def mean(self, label: str, column: str = "regret") -> stats.Estimate:
        """The mean over runs, as (mean, low, high, n) with a 95% interval."""
        least = 0 if column in TOTALS else -np.inf
        return self._about(stats.mean(self.sample(label, column), least), label)

    def _pair(self, first: str, second: str, column: str) -> tuple[stats.Sample, stats.Sample]:
        """In the runs that both played. A policy is sure to match itself."""
        runs = min(len(self[label][column]) for label in (first, second))
        a, b = (self.sample(label, column) for label in (first, second))
        if first == second:
            a = b = stats.Sample(a.values, unit=self.unit)
        return replace(a, values=a.values[:runs]), replace(b, values=b.values[:runs])

    def difference(self, first: str, second: str, column: str = "regret") -> stats.Estimate:
        """The paired difference `first - second`, as (mean, low, high, n)."""
        return self._about(stats.difference(*self._pair(first, second, column)), first, second)

    def ratio(self, first: str, second: str, column: str = "regret") -> stats.Estimate:
        """The ratio of the two means, as (mean, low, high, n), allowing for the pairing."""
        return self._about(stats.ratio(*self._pair(first, second, column)), first, second)

    def choices(self, show: Callable[[str], str] = str) -> list[str]:
        """A sentence on what was chosen for each policy that was tuned."""
        return [
            tuned.sentence(label, show, self._mark(label) if label in self else "")
            for label, tuned in self.tuned.items()
        ]

    def doubts(self, show: Callable[[str], str] = str) -> Iterator[str]:
        """Why some intervals are wide, and what it would take to rank neighbours."""
        locking = [self.name(k, show) for k, table in self.items() if np.any(table.get("stake", 0))]
        if locking and self.mean(next(iter(self))).n > 1:
            yield (
                f"A policy that stops exploring ({', '.join(locking)}) may, rarely, lock onto a "
                "wrong arm. Its intervals allow for that."
            )
        for first, second in pairwise(sorted(self, key=lambda k: self[k]["regret"].mean())):
            gap = self.difference(second, first)
            if gap.n > 1 and gap.side() == 0 and gap.high > 0:
                more = stats.times_more(gap)
                enough = (
                    f"{more * gap.n:,} would" if more else f"Nor would {stats.MORE[-1] * gap.n:,}"
                )
                yield (
                    f"{gap.n:,} runs are too few to tell {self.name(first, show)} from "
                    f"{self.name(second, show)}. {'About ' * bool(more)}{enough}, at this gap in regret."
                )

    def to_frame(self) -> "pd.DataFrame":
        """One row per policy and run, with the columns of the command line's CSV."""
        import pandas as pd  # here, since a race must run without it

        frames = [
            pd.DataFrame({"policy": label} | {c: table[c] for c in ("run", *TOTALS) if c in table})
            for label, table in self.items()
        ]
        return pd.concat(frames, ignore_index=True)

    def __repr__(self) -> str:
        columns = [c for c in TOTALS if any(c in table for table in self.values())]
        rows = [["policy", " runs", *columns]]
        for label, table in self.items():
            means = (str(self.mean(label, c)) for c in columns)
            rows.append([self.name(label), str(len(table["run"])), *means])
        return "\n".join([*aligned(rows, str.rjust, " "), *self.choices(), *self.doubts()])


def by_world(comparisons: Sequence[Results]) -> Results:
    """One row per world, its mean over runs. Intervals then count worlds, as they should."""
    tables = {
        label: {c: np.array([each[label][c].mean(axis=0) for each in comparisons]) for c in table}
        for label, table in comparisons[0].items()
    }
    for label, table in tables.items():  # one run's lock is a small part of its world's mean
        runs = len(comparisons[0][label]["run"])
        table |= {name: table[name] / runs for name in ("stake", "share_stake") if name in table}
    return Results(tables, comparisons[0].world, comparisons[0].tuned, "world")
