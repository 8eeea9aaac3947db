"""`driftbandits render`"""

import argparse

from driftbandits.book.contents import find_book
from driftbandits.edition.gather import gather
from driftbandits.formats.forms import FORMATS, prepare, write_report


def render_command(args: argparse.Namespace) -> None:
    book, form = find_book(), FORMATS[args.format]
    notebooks = gather(book, args.notebooks)
    prepare(book, notebooks, args.out, form, args.solutions)
    print(f"Wrote {write_report(book, notebooks, args.out, form, args.solutions)}")
