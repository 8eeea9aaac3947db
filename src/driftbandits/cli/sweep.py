"""`driftbandits sweep`"""

import argparse

from driftbandits.book.contents import find_book
from driftbandits.book.plan import Selection
from driftbandits.cli.parameters import parameter_file
from driftbandits.cli.resources import resources_from
from driftbandits.errors import BuildError
from driftbandits.review.grid import grid
from driftbandits.review.sweep import sweep
from driftbandits.review.tally import by_claim, departures, headline


def sweep_command(args: argparse.Namespace) -> None:
    book = find_book()
    selection = Selection(book, [args.chapter], parameter_file(args, book))
    points = grid(selection, args.vary, args.profile, args.parameters)
    finished = sweep(points, args.out, resources_from(args))
    claims = by_claim(finished)
    print(f"{headline(claims)}\n{departures(finished)}".strip())
    for claim in claims:
        if claim.fragile or len(claim.tested) < len(points):
            print(f"  {claim.id}. {claim.tally}")
    print(f"Wrote {args.out / 'index.html'} and {args.out / 'verdicts.csv'}", flush=True)
    if failed := sum(bool(each.error) for each in finished):
        raise BuildError(
            f"{failed} of {len(points)} cells failed; the page says why, "
            "and the same command tries them again"
        )
