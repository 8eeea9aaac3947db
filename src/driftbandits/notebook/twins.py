"""Show that an algorithm written in a cell is the one that the package runs."""

from typing import Any

import numpy as np

from driftbandits.notebook import kinds
from driftbandits.notebook.declared import checked
from driftbandits.notebook.prose import say
from driftbandits.races.race import play
from driftbandits.words import some, verbatim


def same_choices(world: Any, written: Any, fast: Any, *, seed: int = 0, runs: int = 1) -> None:
    """Play both policies on the same runs. Say that they agree, or raise where they first differ."""
    ours, theirs = (getattr(policy, "__name__", str(policy)) for policy in (written, fast))
    runs, rounds = checked("runs", runs, kinds.Runs), 0
    for run in range(runs):
        first, second = (play(world, each, seed=seed, run=run).arms for each in (written, fast))
        for t in np.flatnonzero(first != second)[:1]:
            raise AssertionError(
                f"in round {t + 1:,} of run {run} (seed {seed}), {ours} chooses arm {first[t]} "
                f"but {theirs} chooses arm {second[t]}"
            )
        rounds = len(first)
    say(f"""
        {verbatim(ours)}, as written here, makes the same choice as the package's `{theirs}` in
        {some([True] * rounds, "round")} of {"one run" if runs == 1 else f"each of {runs:,} runs"}.
    """)
