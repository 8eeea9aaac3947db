"""`driftbandits run ... --entries DIR`: its checks and its table."""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from driftbandits.cli.options import NO_SANDBOX
from driftbandits.cli.resources import resources_from
from driftbandits.engine.own.loading import FILE_SPEC
from driftbandits.engine.results import TOTALS
from driftbandits.engine.specs import WorldSpec
from driftbandits.errors import InputError
from driftbandits.races.contest import (
    Contest,
    Rules,
    hold_contest,
    printable,
    standings,
)
from driftbandits.races.entries import list_entries

MOST_WARNINGS = 3  # shown for one entry


def _rules(args: argparse.Namespace) -> Rules:
    return Rules(runs=args.runs, seed=args.seed, time_limit=args.time_limit)


def check_contest(args: argparse.Namespace) -> None:
    if args.entries:
        _rules(args)
        list_entries(args.entries)
    elif args.time_limit is not None:
        raise InputError("--time-limit applies to a contest's entries; add --entries DIR")


def _line(message: str) -> str:
    """One short line, which keeps both ends: a fault's message ends with its place."""
    text = printable(" ".join(message.replace("\n  ", "; ").split()))
    return text if len(text) <= 400 else f"{text[:240]} ... {text[-150:]}"


def _table(contest: Contest) -> Iterator[str]:
    results = contest.results
    totals = [name for name in TOTALS if any(name in table for table in results.values())]
    rows = [["rank", "policy", *totals, "gap to the leader" if results else "", ""]]
    for label, rank, gap, note in standings(results, contest.ranked):
        means = [str(results.mean(label, name)) for name in totals]
        rows.append([str(rank or ""), printable(label), *means, str(gap or ""), note])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    widths[1] = max([widths[1], *map(len, contest.faults)])
    rows += [["-", label, _line(fault)] for label, fault in contest.faults.items()]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _notes(contest: Contest, left_out: Sequence[Path]) -> Iterator[str]:
    if len(contest.results) > 1 and contest.ranked:
        yield "A gap is the extra regret on the same runs. A tie is a gap that these runs cannot tell from 0."
    yield from contest.results.doubts(printable)
    for label, tuned in contest.results.tuned.items():
        yield tuned.sentence(label, printable)
    for label, warnings in contest.warnings.items():
        yield from (f"Warning for {label}: {_line(each)}" for each in warnings[:MOST_WARNINGS])
    if left_out:
        yield f"Not entries: {', '.join(printable(path.name) for path in sorted(left_out))}."
    yield f"Each entry ran in its own process. {NO_SANDBOX}"


def run_contest(args: argparse.Namespace, world: WorldSpec) -> Contest:
    rules, (files, others) = _rules(args), list_entries(args.entries)
    if own := FILE_SPEC.fullmatch(getattr(args, "world", "").strip()):
        world_file = Path(own["file"]).expanduser().resolve()
        files = [file for file in files if file.resolve() != world_file]
    print(
        f"Means with 95% intervals over {rules.runs:,} run{'s' * (rules.runs != 1)} of "
        f"{world.horizon:,} rounds; each entry has {rules.seconds(world.horizon):g} s",
        flush=True,
    )
    contest = hold_contest(world, files, args.policy or [], rules, resources_from(args))
    print(*_table(contest), "", *_notes(contest, others + contest.helpers), sep="\n", flush=True)
    return contest
