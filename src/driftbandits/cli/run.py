"""`driftbandits run`"""

import argparse
import sys
from collections.abc import Sequence
from typing import Any

import pandas as pd

from driftbandits.cli.contest import check_contest, run_contest
from driftbandits.cli.options import EVOLVING_OPTIONS, LOG_OPTIONS, NEWS_OPTIONS
from driftbandits.cli.resources import resources_from
from driftbandits.cli.tables import CsvFile
from driftbandits.decaying.world import NewsWorld
from driftbandits.engine.results import TOTALS, Results, Tuned
from driftbandits.engine.specs import WorldSpec
from driftbandits.errors import InputError
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.logs import describe, recommend
from driftbandits.logs.ageing import ageing, log_world
from driftbandits.logs.reading.read import LogOptions, read_log
from driftbandits.races.catalogue import parse_world
from driftbandits.races.race import Replication, entered, run_worlds
from driftbandits.studies import grids
from driftbandits.words import inert


def _given(args: argparse.Namespace, options: dict[str, str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in options if getattr(args, name) is not None}


def _csv_file(args: argparse.Namespace) -> CsvFile | None:
    return args.csv and CsvFile("--csv", args.csv, ["policy", "run", *TOTALS])


def _write_csv(results: Results, args: argparse.Namespace) -> None:
    if file := _csv_file(args):
        frame = results.to_frame()
        file.write(frame.assign(policy=frame["policy"].map(inert)))


def _contest(args: argparse.Namespace, world: WorldSpec) -> Results:
    contest = run_contest(args, world)
    if not contest.ranked:
        raise InputError(
            "no entry was ranked" + (f", so {args.csv} is not written" if args.csv else "")
        )
    _write_csv(contest.results, args)
    return contest.results


def _compare(
    args: argparse.Namespace,
    world: WorldSpec,
    default: Sequence[str],
    tuned: dict[str, Tuned] | None = None,
) -> Results:
    _csv_file(args)
    check_contest(args)
    if args.entries:
        return _contest(args, world)
    policies = args.policy or default
    [results] = run_worlds([world], policies, args.runs, args.seed, resources=resources_from(args))
    results.tuned |= tuned or {}
    print(f"Means with 95% intervals over runs of {world.horizon:,} rounds\n{results}", flush=True)
    _write_csv(results, args)
    return results


def decaying_command(args: argparse.Namespace) -> None:
    _compare(args, NewsWorld(**_given(args, NEWS_OPTIONS)), list(grids.NEWS_DEFAULTS.values()))


def evolving_command(args: argparse.Namespace) -> None:
    world = EvolvingWorld(**_given(args, EVOLVING_OPTIONS))
    if world.note():
        print(f"Note: {world.note()}", file=sys.stderr)
    _compare(args, world, list(grids.EVOLVING_POLICIES.values()))


def own_command(args: argparse.Namespace) -> None:
    _compare(args, parse_world(args.world, args.horizon), ["random", "ucb", "thompson"])


def log_command(args: argparse.Namespace) -> None:
    for option, path in ("--csv", args.csv), ("--rates", args.rates):
        if path and path.exists() and args.file.exists() and path.samefile(args.file):
            raise InputError(f"{option} {path} would overwrite the log; name another file")
    _csv_file(args)
    rates_file = args.rates and CsvFile("--rates", args.rates, describe.RATES)
    if args.rates and args.csv and args.rates.resolve() == args.csv.resolve():
        raise InputError("--rates and --csv name the same file; give each its own")
    check_contest(args)
    stand_in = NewsWorld(**_given(args, {"horizon": ""}))  # refuse bad options before reading
    entered(args.policy or [], stand_in)
    asked, resources = Replication(runs=args.runs, seed=args.seed), resources_from(args)
    log = read_log(args.file, LogOptions(**_given(args, LOG_OPTIONS)))
    by_age = ageing(log)
    rows = pd.DataFrame.from_dict(describe.age_rows(log, by_age), orient="index")
    print(log.reading)
    print(
        describe.overview(log, by_age),
        rows.to_string(),
        describe.trend(by_age),
        "",
        sep="\n\n",
        end="",
    )
    if rates_file:
        rates_file.write(describe.rates(log, by_age))
    if reason := describe.why_no_ranking(log):
        print(reason + (f" {args.csv} is not written." if args.csv else ""))
        if args.entries:
            raise InputError("no entry was ranked; use another log")
        return
    world = log_world(
        log, by_age, stand_in.horizon if args.horizon else recommend.default_horizon(log)
    )
    if args.entries:
        _contest(args, world)
        print(recommend.CAVEAT)
        return
    if args.policy:
        results = _compare(args, world, args.policy)
    else:
        usual = recommend.tuned_candidates(world, asked.runs, asked.seed, resources)
        results = _compare(args, world, *usual)
    print(f"\n{recommend.advice(log, results, asked.seed, resources=resources)}")
