"""Compute the jobs that the cache does not hold."""

import os
import sys
from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from driftbandits.engine import type_blind
from driftbandits.engine.cache import RunCache
from driftbandits.engine.jobs import RELABELLED, Batch, Job, Table, select
from driftbandits.engine.stakes import with_stakes
from driftbandits.engine.workers import Resources, compute
from driftbandits.errors import InputError

BATCH_ROUNDS = 1_000_000  # short runs are computed and stored together, up to this many rounds
MAX_ROUNDS = 10**12


def _batches(job: Job, missing: list[int]) -> list[Batch]:
    rounds = BATCH_ROUNDS // 50 if job.players.interpreted else BATCH_ROUNDS
    size = min(max(1, rounds // job.world.horizon), 250)
    return [job.batch(missing[at : at + size]) for at in range(0, len(missing), size)]


def _progress(rounds: int) -> tqdm:
    terminal = sys.__stderr__ is not None and sys.__stderr__.isatty()
    return tqdm(
        total=rounds,
        desc=os.environ.get("DRIFTBANDITS_TASK", "simulating"),
        unit=" rounds",
        unit_scale=True,
        smoothing=0.02,
        delay=2 if terminal else 10,
        mininterval=1 if terminal else 10,
        leave=False,
        # In a build the bar goes past the notebook, to the terminal.
        file=sys.__stderr__ if "DRIFTBANDITS_TASK" in os.environ else sys.stderr,
    )


def _finished(job: Job, parts: list[Table]) -> Table:
    """The job's rows, with what a reader of them should know of the policy."""
    table = with_stakes(select(parts, job.runs), job.world, job.policy)
    facts = {type_blind.COLUMN: job.policy.ignores_type, RELABELLED: job.policy.relabelled}
    return table | {name: np.ones(len(job.runs), bool) for name, holds in facts.items() if holds}


def run_jobs(jobs: Sequence[Job], resources: Resources | None = None) -> list[Table]:
    """Each job's table. Every finished batch is stored at once, so a rerun resumes."""
    total = sum(job.world.horizon * len(job.runs) for job in jobs)
    if total > MAX_ROUNDS:
        raise InputError(
            f"this asks for {total:.1e} rounds in all and the limit is {MAX_ROUNDS:.0e}; "
            "lower the horizon or the runs"
        )
    resources = resources or Resources.resolve()
    folder = resources.cache_folder()
    cache = RunCache(folder) if folder else None
    keys = [job.key() for job in jobs]
    # A reader's class may depend on any file or variable, so its runs are never kept.
    kept = {key for key, job in zip(keys, jobs, strict=True) if not job.is_own}
    tables = {key: cache.load(key) if cache and key in kept else [] for key in dict.fromkeys(keys)}
    claimed = {key: {r for table in tables[key] for r in table["run"].tolist()} for key in tables}
    batches: list[tuple[str, Batch]] = []
    for key, job in zip(keys, jobs, strict=True):
        missing = [run for run in job.runs if run not in claimed[key]]
        claimed[key].update(missing)
        batches += [(key, batch) for batch in _batches(job, missing)]
    batches.sort(key=lambda item: item[1].runs[0])  # a mix of policies keeps the time left honest
    with _progress(sum(batch.players.horizon * len(batch.runs) for _, batch in batches)) as bar:
        for position, table in compute([batch for _, batch in batches], resources):
            key, batch = batches[position]
            if cache and key in kept:
                cache.save(key, table)
            tables[key].append(table)
            bar.update(batch.players.horizon * len(batch.runs))
    return [_finished(job, tables[key]) for key, job in zip(keys, jobs, strict=True)]
