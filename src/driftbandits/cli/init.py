"""`driftbandits init`"""

import argparse

from driftbandits.book.starter import write_copy


def init_command(args: argparse.Namespace) -> None:
    written, kept = write_copy(args.folder)
    print(
        f"Wrote {len(written)} files in {args.folder}"
        + f"; kept {len(kept)} that were there" * bool(kept)
    )
    print("Edit notebooks/ or parameters.yaml, then run `driftbandits report` there.")
    print("my_policy.py and my_world.py each begin with a command that runs them.")
