"""Run a chapter in every cell of a grid, keeping each cell as it finishes."""

import sys
import time
from contextlib import closing
from pathlib import Path

from driftbandits.engine.workers import Resources
from driftbandits.files import require_writable
from driftbandits.notebook.words import count
from driftbandits.report.execute import attempts
from driftbandits.report.kept import is_reusable
from driftbandits.report.records import claims
from driftbandits.report.sweep_folder import SweepFolder
from driftbandits.report.sweep_grid import Cell
from driftbandits.report.sweep_page import page
from driftbandits.report.sweep_verdicts import Finished, as_csv, by_claim


def _run(cells: list[Cell], folder: SweepFolder, resources: Resources) -> list[Finished]:
    resumes = resources.cache_folder() is not None
    notebooks = (folder.cells.load(cell.chapter) for cell in cells)
    found = [
        claims(cell.chapter.name, each) if each and resumes else None
        for cell, each in zip(cells, notebooks, strict=True)
    ]
    missing = [k for k, kept in enumerate(found) if kept is None]
    errors = [""] * len(cells)
    done, start = len(cells) - len(missing), time.monotonic()
    print(f"{count(len(cells), 'cell')}: {done} kept, {len(missing)} to run", file=sys.stderr)
    chapters, tasks = [cells[k].chapter for k in missing], [f"cell {k + 1}" for k in missing]
    with closing(attempts(chapters, resources, tasks)) as runs:
        for ran, (position, notebook, error, seconds) in enumerate(runs, 1):
            k = missing[position]
            if error:
                errors[k] = str(error) or repr(error)
                news = f"failed: {errors[k].splitlines()[0]}"
            else:
                folder.cells.keep(cells[k].chapter, notebook)
                found[k] = claims(cells[k].chapter.name, notebook)
                left = (time.monotonic() - start) / ran * (len(missing) - ran) / 60
                news = f"{seconds:.0f} s" + f"; about {left:.0f} min left" * (left >= 1)
            print(f"[{done + ran}/{len(cells)}] {cells[k]}: {news}", file=sys.stderr)
    return [
        Finished(cell, error=error)
        if made is None
        else Finished(cell, made, folder.notebook(cell.chapter))
        for cell, made, error in zip(cells, found, errors, strict=True)
    ]


def sweep(cells: list[Cell], out: Path, resources: Resources) -> list[Finished]:
    """Write index.html and verdicts.csv into `out`. A cell that fails stops no other."""
    folder = SweepFolder(out, [cell.chapter for cell in cells])
    require_writable(out, f"--out {out}")
    try:
        finished = _run(cells, folder, resources)
    except KeyboardInterrupt:
        if resources.cache_folder() and all(is_reusable(cell.chapter) for cell in cells):
            print("\nFinished cells are kept; the same command resumes.", end="", file=sys.stderr)
        raise
    rows = by_claim(finished)
    folder.publish(page(finished, rows), as_csv(finished, rows))
    return finished
