"""`driftbandits rerun`"""

import argparse
import contextlib
import tempfile
from pathlib import Path

from driftbandits.cli.compare import compare_command
from driftbandits.cli.resources import resources_from
from driftbandits.edition.claims_file import Build
from driftbandits.errors import InputError
from driftbandits.formats.forms import prepare, write_report
from driftbandits.review.unpacking import unpack
from driftbandits.running.execute import execute


def rerun_command(args: argparse.Namespace) -> None:
    out, resources = (args.out or args.build / "rerun").resolve(), resources_from(args)
    if out == args.build.resolve():
        raise InputError("--out is the build that is to be checked; choose another place")
    with tempfile.TemporaryDirectory() as folder:
        book, chapters = unpack(args.build, args.files, Path(folder))
        Build.read(args.build)  # refused now, if it could not be compared
        names = [chapter.name for chapter in chapters]
        with contextlib.chdir(folder):
            prepare(book, names, out)
            executed = dict(execute(chapters, resources))
            print(f"Wrote {write_report(book, {name: executed[name] for name in names}, out)}")
    compare_command(argparse.Namespace(first=args.build, second=args.out or args.build / "rerun"))
