"""Results that come from a stored long run where it has them, and from simulation otherwise."""

import json
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from driftbandits.engine.jobs import Job, Table
from driftbandits.engine.results import TOTALS, Results
from driftbandits.engine.runner import run_jobs
from driftbandits.engine.stakes import with_stakes
from driftbandits.inputs import MAX_RUNS
from driftbandits.races.race import Policies, labelled
from driftbandits.studies import results_file
from driftbandits.world import WorldLaw

AFRESH = "DRIFTBANDITS_AFRESH"  # for a check: its seed, and the parts that it must not read
WHOLE = ("planner", "real")  # the first has hundreds of worlds; the second tunes in one for another


def describe(world: WorldLaw) -> dict[str, Any]:
    """What identifies a world in a stored file."""
    return {
        "kind": type(world).__name__,
        **world.options.model_dump(mode="json", exclude_defaults=True),
    }


class StoredRuns:
    """One file of report/results. `fresh(world)` says how many runs to recompute regardless.

    That is of every policy, or only of those whose names are `checked`.
    """

    def __init__(
        self,
        name: str,
        fresh: Callable[[WorldLaw], int] | None = None,
        folder: Path = results_file.RESULTS,
        checked: Container[str] | None = None,
    ) -> None:
        self.name, self.folder, self.checked = name, folder, checked
        self.fresh = fresh or (lambda world: MAX_RUNS)
        self.worlds: list[dict[str, Any]] = []
        self.about: dict[str, Any] = {}
        self.rows: dict[tuple[int, str, int, int], dict[str, float]] = {}
        if (folder / f"{name}.csv").exists():
            frame, self.about = results_file.load(name, folder)
            self.worlds = self.about["worlds"]
            self.rows = frame.set_index(["world", "policy", "seed", "run"]).to_dict("index")
        self.held = Counter(key[:3] for key in self.rows)
        if AFRESH in os.environ:
            self._withhold(*json.loads(os.environ[AFRESH]))
        self.used: dict[tuple[int, str, int, int], dict[str, float]] = {}
        self.computed: set[tuple[int, str, int, int]] = set()

    def part(self, number: int) -> str:
        """The least of this file that a claim can rest on."""
        return self.name if self.name in WHOLE else f"{self.name} {number}"

    def _withhold(self, seed: int, parts: list[str]) -> None:
        """These parts keep their sizes, and lose their rows. The rest only get the chapter to the claim."""
        moved = {(w, policy, s + seed, run): row for (w, policy, s, run), row in self.rows.items()}
        self.held |= Counter(key[:3] for key in moved)
        self.rows = {
            k: row for k, row in (self.rows | moved).items() if self.part(k[0]) not in parts
        }
        self.fresh = lambda world: 0

    def _number(self, world: WorldLaw) -> int:
        if describe(world) not in self.worlds:
            self.worlds.append(describe(world))
        return self.worlds.index(describe(world))

    def runs_held(self, world: WorldLaw, seed: int, policies: Iterable[str]) -> int:
        """How many runs are stored for every one of these policies."""
        number = self._number(world)
        return min(self.held[number, policy, seed] for policy in policies)

    def results(self, world: WorldLaw, policies: Policies, runs: int, seed: int) -> Results:
        specs, number = labelled(policies, world), self._number(world)
        fresh = {
            label: self.fresh(world)
            if self.checked is None or spec.label.partition(":")[0] in self.checked
            else 0
            for label, spec in specs.items()
        }
        keys = {
            label: [(number, spec.label, seed, run) for run in range(runs)]
            for label, spec in specs.items()
        }
        due = {
            label: [
                key
                for key in keys[label]
                if key not in self.used and (key[3] < fresh[label] or key not in self.rows)
            ]
            for label in specs
        }
        due = {label: wanted for label, wanted in due.items() if wanted}
        jobs = [Job(world, specs[label], seed, [key[3] for key in due[label]]) for label in due]
        for wanted, table in zip(due.values(), run_jobs(jobs), strict=True):
            for row, key in enumerate(wanted):
                self.used[key] = {
                    c: results_file.rounded(table[c][row]) for c in TOTALS if c in table
                }
                self.computed.add(key)
        tables = {k: with_stakes(self._table(keys[k]), world, spec) for k, spec in specs.items()}
        return Results(tables, world)

    def _table(self, keys: list[tuple[int, str, int, int]]) -> Table:
        rows = [self.used.setdefault(key, self.rows.get(key, {})) for key in keys]
        columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
        return {"run": np.arange(len(keys)), **columns}

    def provenance(self) -> str:
        """A sentence on where the runs used so far came from."""
        reused, repeated = len(self.used) - len(self.computed), self.computed & self.rows.keys()
        equal = sum(self.used[key] == self.rows[key] for key in repeated)
        if reused and not self.computed:
            return f"All runs come from the stored results in `{self.name}.csv`."
        text = f"{len(self.computed):,} runs were computed for this build"
        if reused:
            text += f" and {reused:,} come from the stored results in `{self.name}.csv`"
        if equal < len(repeated):
            text += f"; {equal:,} of the {len(repeated):,} recomputed runs equal their stored rows"
        elif repeated:
            text += "; every recomputed run equals its stored row"
        return text + "."

    def save(self, **about: Any) -> None:
        """Replace the file with the runs used."""
        numbers = {old: new for new, old in enumerate(sorted({key[0] for key in self.used}))}
        rows = [
            {"world": numbers[world], "policy": policy, "seed": seed, "run": run, **totals}
            for (world, policy, seed, run), totals in sorted(self.used.items())
        ]
        header = {
            "command": f"make results STUDIES={self.name}",
            "seeds": sorted({key[2] for key in self.used}),
            "worlds": [self.worlds[old] for old in numbers],
        }
        results_file.save(self.name, pd.DataFrame(rows), header | about, self.folder)
