"""`driftbandits render`"""

import argparse

from driftbandits.report.book import find_book
from driftbandits.report.build import FORMATS, prepare, write_report
from driftbandits.report.executed import gather


def render_command(args: argparse.Namespace) -> None:
    book, form = find_book(), FORMATS[args.format]
    notebooks = gather(book, args.notebooks)
    prepare(book, notebooks, args.out, form, args.solutions)
    print(f"Wrote {write_report(book, notebooks, args.out, form, args.solutions)}")
