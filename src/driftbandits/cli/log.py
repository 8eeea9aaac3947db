"""`driftbandits run log`"""

import argparse

import pandas as pd

from driftbandits.cli.contest import check_contest
from driftbandits.cli.options import LOG_OPTIONS
from driftbandits.cli.resources import resources_from
from driftbandits.cli.run import csv_file, given, hold_contest, race
from driftbandits.cli.tables import CsvFile
from driftbandits.decaying.world import NewsWorld
from driftbandits.errors import InputError
from driftbandits.logs import describe, recommend
from driftbandits.logs.ageing import ageing, log_world
from driftbandits.logs.reading.read import LogOptions, read_log
from driftbandits.races.race import Replication, entered


def log_command(args: argparse.Namespace) -> None:
    for option, path in ("--csv", args.csv), ("--rates", args.rates):
        if path and path.exists() and args.file.exists() and path.samefile(args.file):
            raise InputError(f"{option} {path} would overwrite the log; name another file")
    csv_file(args)
    rates_file = args.rates and CsvFile("--rates", args.rates, describe.RATES)
    if args.rates and args.csv and args.rates.resolve() == args.csv.resolve():
        raise InputError("--rates and --csv name the same file; give each its own")
    check_contest(args)
    stand_in = NewsWorld(**given(args, {"horizon": ""}))  # refuse bad options before reading
    entered(args.policy or [], stand_in)
    asked, resources = Replication(runs=args.runs, seed=args.seed), resources_from(args)
    log = read_log(args.file, LogOptions(**given(args, LOG_OPTIONS)))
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
        hold_contest(args, world)
        print(recommend.CAVEAT)
        return
    if args.policy:
        results = race(args, world, args.policy)
    else:
        usual = recommend.tuned_candidates(world, asked.runs, asked.seed, resources)
        results = race(args, world, *usual)
    print(f"\n{recommend.advice(log, results, asked.seed, resources=resources)}")
