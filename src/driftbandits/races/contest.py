"""Play a folder's entries on the same runs, and rank those that finish."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field
from tqdm import tqdm

from driftbandits.engine.jobs import Job, Table, select
from driftbandits.engine.own.isolation import isolated
from driftbandits.engine.results import Results
from driftbandits.engine.specs import OwnWorld, WorldSpec
from driftbandits.engine.stakes import with_stakes
from driftbandits.engine.workers import Resources
from driftbandits.inputs import Number
from driftbandits.races.entries import NO_POLICY, is_imported, policy_in
from driftbandits.races.race import Replication, run_worlds
from driftbandits.stats import Estimate

LONGEST_LIMIT = 10**6
ROUNDS_A_MINUTE = 250_000  # that the default limit expects; plain Python is many times faster


class Rules(Replication):
    time_limit: Annotated[Number, Field(gt=0, le=LONGEST_LIMIT)] | None = None

    def seconds(self, horizon: int) -> float:
        usual = max(60, round(60 * horizon * self.runs / ROUNDS_A_MINUTE))
        return self.time_limit or min(usual, LONGEST_LIMIT)


class Contest(NamedTuple):
    """`results` has the entries that finished and the benchmarks, least regret first."""

    results: Results
    ranked: list[str]
    faults: dict[str, str]
    warnings: dict[str, Sequence[str]]
    helpers: list[Path]


class Standing(NamedTuple):
    """A benchmark has no rank. The gap is to the best entry."""

    label: str
    rank: int | None
    gap: Estimate | None
    note: str


def printable(text: str) -> str:
    """With escapes for whatever a terminal would obey or a file could not hold."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def hold_contest(
    world: WorldSpec,
    files: Sequence[Path],
    benchmarks: Sequence[str],
    rules: Rules,
    resources: Resources,
) -> Contest:
    def play(file: Path) -> Iterator[Table]:
        job = Job(world, policy_in(file), rules.seed, range(rules.runs))
        for run in job.runs:
            yield job.batch([run]).compute()

    if isinstance(world, OwnWorld):
        _ = world.preview  # a broken world is no entry's fault
    known = Results({}, world)
    if benchmarks:
        [known] = run_worlds([world], benchmarks, rules.runs, rules.seed, resources=resources)
    with tqdm(total=len(files), unit=" entries", delay=2, leave=False, disable=None) as bar:
        reports = isolated(play, files, rules.seconds(world.horizon), resources.cores(), bar.update)
    tables, faults, warnings, helpers = dict(known), {}, {}, []
    for file, report in reports.items():
        if report.fault == NO_POLICY and is_imported(file, files):
            helpers.append(file)
            continue
        label = printable(file.stem)
        while label in tables or label in faults:
            label += ".py"
        if report.fault:
            faults[label] = report.fault
        else:
            tables[label] = with_stakes(select(report.runs, range(rules.runs)), world)
            warnings[label] = report.warnings
    order = sorted(tables, key=lambda label: tables[label]["regret"].mean())
    results = Results({label: tables[label] for label in order}, world, known.tuned)
    return Contest(results, [k for k in order if k not in known], faults, warnings, helpers)


def standings(results: Results, ranked: Sequence[str]) -> Iterator[Standing]:
    """Two entries tie when the interval of their paired difference does not exclude 0."""
    means = [results.mean(label).mean for label in ranked]
    for label in results:
        gap = results.difference(label, ranked[0]) if ranked and label != ranked[0] else None
        if label not in ranked:
            yield Standing(label, None, gap, "benchmark")
            continue
        place = ranked.index(label)
        if gap is None:
            note = "leader"
        elif gap.side() == 0:
            note = "tied with the leader"
        else:
            above = ranked[place - 1]
            note = f"tied with {above}" if results.difference(label, above).side() == 0 else ""
        yield Standing(label, means.index(means[place]) + 1, gap, note)
