"""`driftbandits run ... --entries DIR`: its checks and its table."""

import argparse
from collections.abc import Iterator, Sequence
from itertools import groupby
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
from driftbandits.words import aligned

MOST_WARNINGS = 3  # shown for one entry
MOST_NAMED = 3  # of neighbours in the ranking; more are given by their first and last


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


def _peers(peers: Sequence[str], ranked: Sequence[str]) -> str:
    stretches = [list(each) for close, each in groupby(ranked, peers.__contains__) if close]
    names = [
        f"all from {each[0]} to {each[-1]}" if len(each) > MOST_NAMED else ", ".join(each)
        for each in stretches
    ]
    return f"cannot be told from {', '.join(names)}" if names else ""


def _table(contest: Contest) -> list[str]:
    results = contest.results
    totals = [name for name in TOTALS if any(name in table for table in results.values())]
    rows = [["rank", "policy", *totals, "gap to the leader" if results else "", ""]]
    for label, rank, gap, peers in standings(results, contest.ranked):
        benchmark = "benchmark" + ", told the labels" * (label in contest.told)
        note = _peers(peers, contest.ranked) if rank else benchmark
        means = [str(results.mean(label, name)) for name in totals]
        rows.append([str(rank or ""), results.name(label, printable), *means, str(gap or ""), note])
    rows += [["-", label, _line(fault)] for label, fault in contest.faults.items()]
    return aligned(rows)


def _notes(contest: Contest, left_out: Sequence[Path]) -> Iterator[str]:
    yield (
        "Each run relabels the arms at random, in the same way for all, "
        "so an arm's number says nothing about it."
    )
    if contest.told:
        yield (
            "A benchmark that is told the labels knows which arm is which, as it needs to. "
            "No entry does."
        )
    if len(contest.results) > 1 and contest.ranked:
        yield (
            "A gap is the extra regret on the same runs. "
            "Two entries cannot be told apart if the interval of the gap between them holds 0."
        )
    yield from contest.results.doubts(printable)
    yield from contest.results.choices(printable)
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
