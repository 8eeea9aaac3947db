"""Every command's options. Nothing slow is imported here, so that help and typos are answered at once."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from driftbandits.version import __version__

# A test holds these three to the modules that own them, which are slow to import.
PROFILES = ("quick", "standard", "paper")
ROUNDS_A_MINUTE = 250_000
POLICIES = (
    "random, ucb, exp3s, decaying-ucb, discounted-ucb, sliding-ucb, discounted-thompson, raw-ucb, "
    "gamma-poisson, d-linucb, pooled, forecast, oracle, greedy-oracle, rec, be, rbae, thompson, "
    "shared-thompson, optimal, steering-oracle, planner"
)

NO_SANDBOX = "This guards against mistakes and is no sandbox: an entry can do whatever you can."
OWN_WORLD = "FILE.py:World"
NEWS_OPTIONS = {
    "horizon": "rounds in a run (default: 1e5)",
    "arms": "articles in all (default: 100)",
    "initial_arms": "articles on offer in round 1 (default: 20)",
    "max_ctr": "the largest initial click rate (default: 0.15)",
    "decay_scale": "the mean time scale λ as a share of the horizon (default: 0.02)",
    "shape": "sqrt (default), exponential or rise-fall",
    "arrivals": "even (default) or random",
    "lifetime": "the age at which articles retire, as a share of the horizon (default: never)",
}
EVOLVING_OPTIONS = {
    "horizon": "rounds in a run (default: 5000)",
    "matrix": "click rates, a row per user type (default: '[[0.8,0.4],[0.2,0.7]]')",
    "initial": "the types' shares in round 1, such as '[0.1,0.9]', or random (default: equal)",
    "delta": "the step size δ (default: 0.01)",
    "step_root": "b in the step δ / t^(1/b) (default: 2)",
}
LOG_OPTIONS = {
    **{
        f"{role}_column": f"the column of the {role}, if its name is unusual"
        for role in ("time", "item", "clicks", "impressions", "position")
    },
    "date_order": "dmy or mdy, for dates such as 01/02/2024",
    "time_format": "a strptime pattern such as '%%d%%m%%Y', or number, if the time is ambiguous",
    "cumulative": "whether the counts are running totals for each item (default: ask if they seem so)",
    "empty_clicks": "zero or missing: what an empty cell of clicks means (default: ask if in doubt)",
    "encoding": "such as cp1250 (default: UTF-8, UTF-16 or Windows-1252, whichever it is)",
}


def _add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("report/html"), metavar="DIR")
    parser.add_argument(
        "--format",
        choices=["html", "pdf", "slides"],
        default="html",
        help="write DIR/index.html (the default), DIR/report.pdf or DIR/slides/index.html",
    )
    parser.add_argument(
        "--no-solutions",
        dest="solutions",
        action="store_false",
        help="keep the exercises and leave out their solutions",
    )


def _add_values(parser: argparse.ArgumentParser, meaning: str) -> None:
    parser.add_argument(
        "-p",
        dest="parameters",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help=meaning,
    )


def _add_parameters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--profile", choices=PROFILES, help="how much to run (default: standard)")
    _add_values(parser, "set a parameter in every chapter that has it, or in some with PREFIX.NAME")
    parser.add_argument("-f", dest="file", type=Path, metavar="FILE.yaml", help="read parameters")


def _add_resources(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", metavar="N", help="workers (default: all cores)")
    cache = parser.add_mutually_exclusive_group()
    cache.add_argument("--cache", metavar="DIR", type=Path, help="where runs and chapters are kept")
    cache.add_argument(
        "--no-cache", action="store_true", help="compute everything, and keep nothing"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this dask cluster")


def _add_contest(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--entries",
        metavar="DIR",
        type=Path,
        help="rank the policies in this folder, one to a .py file, with --policy as benchmarks. "
        f"Each runs in its own process. {NO_SANDBOX}",
    )
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        help="for loading one entry and playing all its runs "
        f"(default: 60 for each {ROUNDS_A_MINUTE:,} rounds, and at least 60)",
    )


def _add_report(commands: Any) -> None:
    report = commands.add_parser("report", help="run the chapters and make the report")
    report.add_argument("chapters", nargs="*", metavar="CHAPTER", help="(default: all)")
    _add_parameters(report)
    _add_output(report)
    _add_resources(report)
    report.set_defaults(command="report:report_command")


def _add_render(commands: Any) -> None:
    render = commands.add_parser("render", help="make the report from executed notebooks")
    render.add_argument("notebooks", nargs="+", type=Path, metavar="NOTEBOOK.ipynb")
    _add_output(render)
    render.set_defaults(command="render:render_command")


def _add_sweep(commands: Any) -> None:
    sweep = commands.add_parser("sweep", help="show where a chapter's verdicts hold")
    sweep.add_argument("chapter", metavar="CHAPTER")
    sweep.add_argument(
        "--vary",
        nargs=2,
        action="append",
        required=True,
        metavar=("NAME", "'[VALUES]'"),
        help="a parameter and its values, as in seed '[1, 2, 3]'; repeat it for every combination",
    )
    sweep.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where to write, and to resume from"
    )
    _add_parameters(sweep)
    _add_resources(sweep)
    sweep.set_defaults(command="sweep:sweep_command")


def _add_compare(commands: Any) -> None:
    compare = commands.add_parser("compare", help="say what differs between two builds")
    compare.add_argument("first", type=Path, metavar="DIR", help="a built report")
    compare.add_argument("second", type=Path, metavar="DIR", help="another")
    compare.set_defaults(command="compare:compare_command")


def _add_check(commands: Any) -> None:
    check = commands.add_parser("check", help="rerun one published claim, from no stored runs")
    check.add_argument("claim", metavar="CLAIM_ID", help="CHAPTER/NAME, as on the scorecard")
    check.add_argument("--seed", default="0", metavar="N", help="(default: 0, the published one)")
    check.add_argument("--data", type=Path, metavar="FILE", help="for claims on real curves")
    _add_resources(check)
    check.set_defaults(command="check:check_command")


def _add_rerun(commands: Any) -> None:
    about = "run a build again from the sources that it holds, and compare the two"
    rerun = commands.add_parser("rerun", help=about, description=f"{about}. This runs its code.")
    rerun.add_argument("build", type=Path, metavar="DIR", help="a built report")
    rerun.add_argument("--out", type=Path, metavar="DIR", help="(default: rerun, in the build)")
    rerun.add_argument(
        "--with",
        dest="files",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a file that the build names by its checksum, such as a click log",
    )
    _add_resources(rerun)
    rerun.set_defaults(command="rerun:rerun_command")


def _add_course(commands: Any) -> None:
    course = commands.add_parser("course", help="write the homework as an nbgrader course")
    course.add_argument("folder", type=Path, metavar="DIR")
    _add_values(
        course, "set a parameter in every assignment that has it, or in one with ASSIGNMENT.NAME"
    )
    course.set_defaults(command="course:course_command")


def _add_init(commands: Any) -> None:
    init = commands.add_parser("init", help="write your own copy of the chapters, to edit")
    init.add_argument("folder", type=Path, metavar="DIR")
    init.set_defaults(command="init:init_command")


def _add_world(worlds: Any, name: str, about: str, options: dict[str, str]) -> Any:
    parser = worlds.add_parser(name, help=about, description=about, allow_abbrev=False)
    for option, meaning in options.items():
        action = argparse.BooleanOptionalAction if option == "cumulative" else "store"
        parser.add_argument("--" + option.replace("_", "-"), action=action, help=meaning)
    parser.add_argument(
        "--policy",
        action="append",
        metavar="NAME[:key=value,...]",
        help=f"repeat to compare: {POLICIES}, or your own FILE.py:ClassName; "
        "values written a|b|c, in quotes, are tuned on separate runs",
    )
    parser.add_argument("--runs", default=20, metavar="N", help="runs per policy (default: 20)")
    parser.add_argument("--seed", default=0, metavar="N", help="(default: 0)")
    parser.add_argument("--csv", metavar="FILE", type=Path, help="write one row per policy and run")
    _add_contest(parser)
    _add_resources(parser)
    return parser


def _add_run(commands: Any) -> None:
    run = commands.add_parser("run", help="compare policies in one world")
    worlds = run.add_subparsers(required=True, metavar="WORLD")
    decaying = _add_world(worlds, "decaying", "articles that fade (paper 1)", NEWS_OPTIONS)
    decaying.set_defaults(command="run:decaying_command")
    about = "an audience that follows the clicks (paper 2)"
    evolving = _add_world(worlds, "evolving", about, EVOLVING_OPTIONS)
    evolving.set_defaults(command="run:evolving_command")
    horizon = {"horizon": "rounds in a run (default: the log's impressions, up to 1e6)"}
    log = _add_world(worlds, "log", "the items of your click log", horizon | LOG_OPTIONS)
    log.add_argument("file", type=Path, metavar="FILE", help="CSV, TSV, Excel or Parquet")
    log.add_argument("--rates", metavar="FILE.csv", type=Path, help="write the table by age")
    log.set_defaults(command="log:log_command")
    horizon = {"horizon": "rounds in a run (default: 5000, or that of the world it subclasses)"}
    own = _add_world(
        worlds, OWN_WORLD, "your own class; add :key=value for its parameters", horizon
    )
    own.add_argument("world", help=argparse.SUPPRESS)
    own.set_defaults(command="run:own_command")


def _with_own_world(argv: Sequence[str]) -> list[str]:
    """argparse knows only fixed subcommands, so a reader's file becomes the argument of one."""
    if len(argv) > 1 and argv[0] == "run" and re.search(r".\.py(:|$)", argv[1]):
        return ["run", OWN_WORLD, *argv[1:]]
    return list(argv)


def parse(argv: Sequence[str]) -> argparse.Namespace:
    """`command` names the function to call, as `module:function` within this package."""
    parser = argparse.ArgumentParser(
        prog="driftbandits", description="A reproducible report on bandits that change over time."
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    reviewing = _add_render, _add_check, _add_sweep, _add_compare, _add_rerun
    for add in _add_report, *reviewing, _add_run, _add_course, _add_init:
        add(commands)
    return parser.parse_args(_with_own_world(argv))
