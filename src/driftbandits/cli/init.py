"""`driftbandits init`"""

import argparse

from driftbandits.book.starter import write_copy
from driftbandits.book.study import STUDY


def init_command(args: argparse.Namespace) -> None:
    written, kept = write_copy(args.folder)
    print(
        f"Wrote {len(written)} files in {args.folder}"
        + f"; kept {len(kept)} that were there" * bool(kept)
    )
    print("Edit notebooks/ or parameters.yaml, then run `driftbandits report` there.")
    print(
        f"Before you share a build, fill in {STUDY}: its title, authors, abstract and licence, "
        "and a statement of who wrote it."
    )
    print("my_policy.py and my_world.py each begin with a command that runs them.")
