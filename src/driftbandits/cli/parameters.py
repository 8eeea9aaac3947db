"""Which parameter file a command reads."""

import argparse
import sys
from pathlib import Path

from driftbandits.book.contents import Book


def parameter_file(args: argparse.Namespace, book: Book) -> Path | None:
    if args.file is None and book.root == Path.cwd() and Path("parameters.yaml").is_file():
        print("Using parameters.yaml", file=sys.stderr)
        return Path("parameters.yaml")
    return args.file
