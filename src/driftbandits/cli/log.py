"""`driftbandits run log`"""

import argparse

import pandas as pd

from driftbandits.cli.contest import check_contest
from driftbandits.cli.options import LOG_OPTIONS
from driftbandits.cli.resources import resources_from
from driftbandits.cli.run import csv_file, given, hold_contest, report
from driftbandits.cli.tables import CsvFile
from driftbandits.decaying.world import NewsWorld
from driftbandits.errors import InputError
from driftbandits.logs import describe
from driftbandits.logs.click_log import ClickLog
from driftbandits.logs.recommend import SEMI_SYNTHETIC
from driftbandits.races.race import Replication, entered, run_worlds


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
    runs, seed, horizon = asked.runs, asked.seed, stand_in.horizon if args.horizon else None
    log = ClickLog(args.file, **given(args, LOG_OPTIONS))
    print(log.trend, end="\n\n", flush=True)
    if rates_file:
        rates_file.write(describe.rates(log.log, log.ageing))
    if log.why_no_race:
        print(log.why_no_race + (f" {args.csv} is not written." if args.csv else ""))
    elif args.entries:
        hold_contest(args, log.site(horizon).world)
        print(SEMI_SYNTHETIC)
    else:
        if args.policy:
            world = log.site(horizon).world
            [results] = run_worlds([world], args.policy, runs, seed, resources=resources)
        else:
            results = log.race(horizon=horizon, runs=runs, seed=seed, resources=resources)
        print(log.recommend(results, seed=seed, resources=resources), end="\n\n")
        report(results, args)
        print(SEMI_SYNTHETIC)
    rows = pd.DataFrame.from_dict(describe.age_rows(log.log, log.ageing), orient="index")
    print("", rows.to_string(), "", log.overview, log.reading, sep="\n")
    if log.why_no_race and args.entries:
        raise InputError("no entry was ranked; use another log")
