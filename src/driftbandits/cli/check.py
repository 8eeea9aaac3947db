"""`driftbandits check`"""

import argparse

from driftbandits.cli.resources import resources_from
from driftbandits.errors import BuildError
from driftbandits.review import check
from driftbandits.words import count


def check_command(args: argparse.Namespace) -> None:
    claim, resources = check.find(args.claim), resources_from(args)
    chapter, cores = check.as_far_as(claim, args.seed, args.data), resources.cores()
    resume = " After Ctrl-C, the same command resumes." * bool(resources.cache_folder())
    print(f"{claim.id}: {claim.statement}\nTest: {claim.test}")
    wait = f"{check.duration(claim.seconds / cores)} on {count(cores, 'core')}"
    print(
        f"With no stored runs, this takes {wait}, and up to a minute more to compile.{resume}\n",
        flush=True,
    )
    now = check.rerun(claim, chapter, resources)
    print(*check.side_by_side(claim, now, chapter.values["seed"]), "", sep="\n", flush=True)
    if now.outcome != claim.outcome:
        raise BuildError("the verdict does not stand")
    print("The verdict stands.")
