"""The long experiments, which chapters read and `make results` stores."""

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from driftbandits.decaying.world import NewsWorld
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.experiments import grids, rivals
from driftbandits.experiments.archive import Archive
from driftbandits.experiments.results import Results
from driftbandits.experiments.tuning import best_of, flatten, tuning_runs, tuning_seed
from driftbandits.logs import news_popularity

PLANNER_RUNS, PLANNER_MATRICES = 500, 100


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


def planner_trials(
    archive: Archive, world: EvolvingWorld, runs: int, matrices: int, seed: int
) -> tuple[Results, list[Results]]:
    """Planner and its rivals on this world, and on random matrices with a few runs each."""
    worlds = grids.random_worlds(world, matrices, seed)
    mixed = [
        archive.results(each, grids.PLANNER_RIVALS, 4, seed + number)  # their own random numbers
        for number, each in enumerate(worlds, start=1)
    ]
    return archive.results(world, grids.PLANNER_RIVALS | grids.PLANNER_ABLATIONS, runs, seed), mixed


def planner_against_rbae(archive: Archive, world: EvolvingWorld, runs: int, seed: int) -> Results:
    """Four times the runs, for a comparison that is too close to call with fewer."""
    three = {label: grids.PLANNER_RIVALS[label] for label in ("Optimal", "RBAE", "Planner")}
    return archive.results(world, three, 4 * runs, seed)


def planner(archive: Archive) -> None:
    planner_against_rbae(archive, EvolvingWorld(), PLANNER_RUNS, seed=0)
    for horizon in 5000, 50_000:
        planner_trials(
            archive, EvolvingWorld(horizon=horizon), PLANNER_RUNS, PLANNER_MATRICES, seed=0
        )


def stress(archive: Archive) -> None:
    worlds = rivals.worlds(rivals.HORIZON)
    for world in worlds.values():
        rivals.contest(archive, world, rivals.RUNS, seed=0)
    rivals.wrong_scales(archive, worlds[rivals.PAPER], rivals.RUNS, seed=0)
    for name in rivals.ABLATED:
        rivals.ablation(archive, worlds[name], rivals.RUNS, seed=0)


def real(archive: Archive) -> dict[str, Any]:
    path = os.environ.get("DRIFTBANDITS_NEWS_POPULARITY")
    if not path:
        sys.exit(
            "set DRIFTBANDITS_NEWS_POPULARITY to the publisher's file; docs/results.md has more"
        )
    gains = news_popularity.read_gains(Path(path))
    tuning, scoring = news_popularity.worlds(gains, rivals.HORIZON)
    rivals.contest(archive, scoring, rivals.REAL_RUNS, 0, tuning)
    rivals.ablation(archive, scoring, rivals.REAL_RUNS, seed=0)
    return {"digests": [tuning.digest, scoring.digest], "summary": news_popularity.summarise(gains)}


STUDIES: dict[str, Any] = {"figure4": figure4, "planner": planner, "stress": stress, "real": real}

if __name__ == "__main__":
    with_data = "DRIFTBANDITS_NEWS_POPULARITY" in os.environ
    for name in sys.argv[1:] or [name for name in STUDIES if name != "real" or with_data]:
        archive = Archive(name)
        about = STUDIES[name](archive)
        archive.save(**about or {})
        print(f"{name}: {archive.provenance()}")
