"""The long experiments, which chapters read and `make results` stores."""

import sys
from typing import Any, NamedTuple

from driftbandits.decaying.world import NewsWorld
from driftbandits.experiments import grids
from driftbandits.experiments.archive import Archive
from driftbandits.experiments.results import Results
from driftbandits.experiments.tuning import best_of, flatten, tuning_runs, tuning_seed


class Figure4Point(NamedTuple):
    grid: Results
    """Every tuning value, on the reported runs."""
    best: dict[str, str]
    """The paper's choice: each family's best on those same runs."""
    held_out: dict[str, str]
    """Each family's best on separate runs."""

    def contenders(self) -> dict[str, str]:
        """The policies that are close enough to need more runs than the paper's."""
        return {family: policy for family, policy in self.held_out.items() if "UCB" in family}


def figure4_point(archive: Archive, world: NewsWorld, runs: int, seed: int) -> Figure4Point:
    candidates = flatten(grids.NEWS_GRID)
    grid = archive.results(world, candidates, runs, seed)
    tuning = archive.results(world, candidates, tuning_runs(runs), tuning_seed(seed))
    return Figure4Point(grid, best_of(grids.NEWS_GRID, grid), best_of(grids.NEWS_GRID, tuning))


def figure4(archive: Archive) -> None:
    for horizon in grids.HORIZONS:
        point = figure4_point(archive, NewsWorld(horizon=horizon), runs=20, seed=0)
        archive.results(point.grid.world, point.contenders(), runs=100, seed=0)


STUDIES: dict[str, Any] = {"figure4": figure4}

if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        archive = Archive(name)
        about = STUDIES[name](archive)
        archive.save(**about or {})
        print(f"{name}: {archive.provenance()}")
