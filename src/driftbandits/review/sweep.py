"""Run a chapter in every cell of a grid, keeping each cell as it finishes."""

import sys
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from driftbandits.edition.chapter import read
from driftbandits.edition.claims_file import entries
from driftbandits.engine.workers import Resources
from driftbandits.files import require_writable
from driftbandits.review.grid import Point
from driftbandits.review.sweep_folder import SweepFolder
from driftbandits.review.sweep_page import page
from driftbandits.review.tally import Finished, as_csv, by_claim
from driftbandits.running.execute import attempts
from driftbandits.running.kept import is_reusable
from driftbandits.words import count


def _finished(point: Point, executed: Any, folder: SweepFolder) -> Finished:
    chapter, path = read(point.chapter.name, executed), folder.notebook(point.chapter)
    return Finished(point, entries(chapter), path, parameters=chapter.parameters)


def _run(points: list[Point], folder: SweepFolder, resources: Resources) -> list[Finished]:
    resumes = resources.cache_folder() is not None
    notebooks = (folder.cells.load(point.chapter) for point in points)
    found = [
        _finished(point, each, folder) if each and resumes else None
        for point, each in zip(points, notebooks, strict=True)
    ]
    missing = [k for k, kept in enumerate(found) if kept is None]
    errors = [""] * len(points)
    done, start = len(points) - len(missing), time.monotonic()
    print(f"{count(len(points), 'cell')}: {done} kept, {len(missing)} to run", file=sys.stderr)
    chapters, tasks = [points[k].chapter for k in missing], [f"cell {k + 1}" for k in missing]
    with closing(attempts(chapters, resources, tasks)) as runs:
        for ran, (position, notebook, error, seconds) in enumerate(runs, 1):
            k = missing[position]
            if error:
                errors[k] = str(error) or repr(error)
                news = f"failed: {errors[k].splitlines()[0]}"
            else:
                folder.cells.keep(points[k].chapter, notebook)
                found[k] = _finished(points[k], notebook, folder)
                left = (time.monotonic() - start) / ran * (len(missing) - ran) / 60
                news = f"{seconds:.0f} s" + f"; about {left:.0f} min left" * (left >= 1)
            print(f"[{done + ran}/{len(points)}] {points[k]}: {news}", file=sys.stderr)
    return [
        made or Finished(point, error=error)
        for point, made, error in zip(points, found, errors, strict=True)
    ]


def sweep(points: list[Point], out: Path, resources: Resources) -> list[Finished]:
    """Write index.html and verdicts.csv into `out`. A cell that fails stops no other."""
    folder = SweepFolder(out, [point.chapter for point in points])
    require_writable(out, f"--out {out}")
    try:
        finished = _run(points, folder, resources)
    except KeyboardInterrupt:
        if resources.cache_folder() and all(is_reusable(point.chapter) for point in points):
            print("\nFinished cells are kept; the same command resumes.", end="", file=sys.stderr)
        raise
    rows = by_claim(finished)
    folder.publish(page(finished, rows), as_csv(finished, rows))
    return finished
