"""Play a folder's entries on the same relabelled runs, and rank those that finish."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field
from tqdm import tqdm

from driftbandits.engine.jobs import RELABELLED, Job, Table, select
from driftbandits.engine.own.fresh import Fresh
from driftbandits.engine.own.isolation import isolated
from driftbandits.engine.results import Results
from driftbandits.engine.specs import OwnWorld, PolicySpec, WorldSpec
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
    """`results` has the entries that finished and the benchmarks, least regret first.

    `told` has the benchmarks that were told the labels.
    """

    results: Results
    ranked: list[str]
    faults: dict[str, str]
    warnings: dict[str, Sequence[str]]
    helpers: list[Path]
    told: list[str]


class Standing(NamedTuple):
    """A benchmark has no rank. The gap is to the best entry, and `peers` cannot be told from it."""

    label: str
    rank: int | None
    gap: Estimate | None
    peers: list[str]


def printable(text: str) -> str:
    """With escapes for whatever a terminal would obey or a file could not hold."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def as_contestant(policy: PolicySpec) -> PolicySpec:
    """A benchmark that relies on the arms' numbers is told the labels, which undoes them."""
    return replace(policy, relabelled=not policy.relies_on_labels)


class _Play:
    """An entry's runs, in a form that can be sent to a new process with the reader's world."""

    def __init__(self, world: WorldSpec, rules: Rules) -> None:
        self.seed, self.runs = rules.seed, range(rules.runs)
        if isinstance(world, OwnWorld):
            self.world = Fresh({"world": (world.file or world.cls, replace(world, cls=object))})
        else:
            self.world = Fresh({"world": (type(world), world)})

    def __call__(self, file: Path) -> Iterator[Table]:
        with self.world.copy(0, 0) as own:
            cls, world, _ = own["world"]
        if isinstance(world, OwnWorld):
            world = replace(world, cls=cls)
        job = Job(world, replace(policy_in(file), relabelled=True), self.seed, self.runs)
        for run in job.runs:
            yield job.batch([run]).compute()


def hold_contest(
    world: WorldSpec,
    files: Sequence[Path],
    benchmarks: Sequence[str],
    rules: Rules,
    resources: Resources,
) -> Contest:
    if isinstance(world, OwnWorld):
        _ = world.preview  # a broken world is no entry's fault
    known = Results({}, world)
    if benchmarks:
        [known] = run_worlds(
            [world], benchmarks, rules.runs, rules.seed, resources=resources, cast=as_contestant
        )
    play = _Play(world, rules)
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
    ranked, told = (
        [k for k in order if k not in known],
        [k for k in known if RELABELLED not in known[k]],
    )
    return Contest(results, ranked, faults, warnings, helpers, told)


def standings(results: Results, ranked: Sequence[str]) -> Iterator[Standing]:
    """Two entries cannot be told apart when the interval of their paired difference holds 0."""
    means = [results.mean(label).mean for label in ranked]
    close = {pair for pair in combinations(ranked, 2) if results.difference(*pair).side() == 0}
    for label in results:
        gap = results.difference(label, ranked[0]) if ranked and label != ranked[0] else None
        rank = means.index(means[ranked.index(label)]) + 1 if label in ranked else None
        peers = [other for other in ranked if close & {(label, other), (other, label)}]
        yield Standing(label, rank, gap, peers)
