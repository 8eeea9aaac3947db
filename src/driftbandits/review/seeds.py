"""Recompute seeds.json by sweeping. `make results STUDIES=seeds` runs this module."""

import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from driftbandits.book.contents import Book
from driftbandits.book.plan import Selection
from driftbandits.edition import seeds
from driftbandits.engine.workers import Resources
from driftbandits.review.grid import grid
from driftbandits.review.sweep import sweep


def recompute(book: Book, chapters: Iterable[str] = ()) -> None:
    """Replace the stored claims of these chapters, or of all."""
    for chapter in chapters or dict.fromkeys(name.partition("/")[0] for name in seeds.AFRESH):
        selection = Selection(book, [chapter])
        points = [grid(selection, [("seed", f"[{k}]")], profile)[0] for profile, k in seeds.BUILDS]
        print(chapter, file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            finished = sweep(points, Path(folder), Resources.resolve())
        for each in finished:
            if each.error:
                sys.exit(f"{each.point}: {each.error}")
        others = {id: rows for id, rows in seeds.load().items() if not id.startswith(f"{chapter}/")}
        seeds.save(others | seeds.by_claim([each.claims for each in finished]))


if __name__ == "__main__":
    recompute(Book(), sys.argv[1:])
