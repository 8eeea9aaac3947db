"""`driftbandits compare`"""

import argparse

from driftbandits.errors import BuildError
from driftbandits.review.compare import compare


def compare_command(args: argparse.Namespace) -> None:
    text, differing = compare(args.first, args.second)
    print(text, flush=True)
    if differing:
        raise BuildError(
            f"{differing} {'verdict differs' if differing == 1 else 'verdicts differ'}"
        )
