"""How long a reader waits for a playground's first curve, in Chromium, with Python on disk."""

import statistics
import sys
import tempfile
from pathlib import Path

from measuring import seconds, show

from driftbandits.book.contents import Book
from driftbandits.cli import main

REPEATS = 3


def playgrounds():
    sys.path.append(str(Path(__file__).parents[1]))
    from browser import phone
    from playgrounds import CHAPTERS, Controls

    def waits(path):
        """In a new browser, which has compiled nothing."""
        with phone() as page:
            controls, took = Controls(page, path), []
            for _ in "first", "later":
                took.append(seconds(lambda c=controls: (c.press("Run"), c.first_curve())))
                took.append(took[-1] + seconds(controls.wait_for_end))
            return took

    with tempfile.TemporaryDirectory() as folder:
        notebooks = [str(Book().source(chapter).with_suffix(".ipynb")) for chapter in CHAPTERS]
        main(["render", *notebooks, "--out", folder])
        for chapter in CHAPTERS:
            times = [waits(Path(folder, f"{chapter}.html")) for _ in range(REPEATS)]
            first, _, later, whole = map(statistics.median, zip(*times, strict=True))
            show(f"{chapter}: the first Run's first curve", first, "s", at_most=10)
            show(f"{chapter}: a later Run's first curve", later, "s", at_most=2)
            show(f"{chapter}: all of a later Run", whole, "s")
