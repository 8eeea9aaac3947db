"""`driftbandits run`"""

import argparse
import sys
from collections.abc import Sequence
from typing import Any

from driftbandits.cli.contest import check_contest, run_contest
from driftbandits.cli.options import EVOLVING_OPTIONS, NEWS_OPTIONS
from driftbandits.cli.resources import resources_from
from driftbandits.cli.tables import CsvFile
from driftbandits.decaying.world import NewsWorld
from driftbandits.engine.results import TOTALS, Results
from driftbandits.engine.specs import WorldSpec
from driftbandits.errors import InputError
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.races.catalogue import parse_world
from driftbandits.races.race import run_worlds
from driftbandits.studies import grids
from driftbandits.words import inert


def given(args: argparse.Namespace, options: dict[str, str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in options if getattr(args, name) is not None}


def csv_file(args: argparse.Namespace) -> CsvFile | None:
    return args.csv and CsvFile("--csv", args.csv, ["policy", "run", *TOTALS])


def _write_csv(results: Results, args: argparse.Namespace) -> None:
    if file := csv_file(args):
        frame = results.to_frame()
        file.write(frame.assign(policy=frame["policy"].map(inert)))


def hold_contest(args: argparse.Namespace, world: WorldSpec) -> None:
    contest = run_contest(args, world)
    if not contest.ranked:
        raise InputError(
            "no entry was ranked" + (f", so {args.csv} is not written" if args.csv else "")
        )
    _write_csv(contest.results, args)


def report(results: Results, args: argparse.Namespace) -> None:
    print(
        f"Means with 95% intervals over runs of {results.world.horizon:,} rounds\n{results}",
        flush=True,
    )
    _write_csv(results, args)


def race(args: argparse.Namespace, world: WorldSpec, default: Sequence[str]) -> None:
    csv_file(args)
    check_contest(args)
    if args.entries:
        return hold_contest(args, world)
    policies, resources = args.policy or default, resources_from(args)
    report(run_worlds([world], policies, args.runs, args.seed, resources=resources)[0], args)


def decaying_command(args: argparse.Namespace) -> None:
    race(args, NewsWorld(**given(args, NEWS_OPTIONS)), list(grids.NEWS_DEFAULTS.values()))


def evolving_command(args: argparse.Namespace) -> None:
    world = EvolvingWorld(**given(args, EVOLVING_OPTIONS))
    if world.note():
        print(f"Note: {world.note()}", file=sys.stderr)
    race(args, world, list(grids.EVOLVING_POLICIES.values()))


def own_command(args: argparse.Namespace) -> None:
    race(args, parse_world(args.world, args.horizon), ["random", "ucb", "thompson"])
