"""The long experiments, which chapters read and `make results` stores."""

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple

from driftbandits.decaying.world import NewsWorld
from driftbandits.engine.results import Results
from driftbandits.engine.tuning import best_of, flatten, tuning_runs, tuning_seed
from driftbandits.logs import news_popularity
from driftbandits.studies import grids, pools, rivals, steering
from driftbandits.studies.stored_runs import StoredRuns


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


def figure4_point(stored: StoredRuns, world: NewsWorld, runs: int, seed: int) -> Figure4Point:
    candidates = flatten(grids.NEWS_GRID)
    grid = stored.results(world, candidates, runs, seed)
    tuning = stored.results(world, candidates, tuning_runs(runs), tuning_seed(seed))
    return Figure4Point(grid, best_of(grids.NEWS_GRID, grid), best_of(grids.NEWS_GRID, tuning))


def figure4(stored: StoredRuns) -> None:
    for horizon in grids.HORIZONS:
        point = figure4_point(stored, NewsWorld(horizon=horizon), runs=20, seed=0)
        stored.results(point.grid.world, point.contenders(), runs=100, seed=0)


def stress(stored: StoredRuns) -> None:
    worlds = rivals.worlds(rivals.HORIZON)
    for world in worlds.values():
        rivals.with_forecast(stored, world, rivals.RUNS, seed=0)
    rivals.wrong_scales(stored, worlds[rivals.PAPER], rivals.RUNS, seed=0)
    for name in rivals.BUSY:
        rivals.shared_curve_alone(stored, worlds[name], rivals.RUNS, seed=0)
    for name in rivals.ABLATED:
        rivals.ablation(stored, worlds[name], rivals.RUNS, seed=0)


def familiar_pools(stored: StoredRuns) -> None:
    for world in pools.familiar(rivals.HORIZON).values():
        rivals.with_forecast(stored, world, rivals.RUNS, seed=0)


def unseen_pools(stored: StoredRuns) -> None:
    for world in pools.unseen(rivals.HORIZON).values():
        rivals.with_forecast(stored, world, rivals.RUNS, seed=0)


def real(stored: StoredRuns) -> dict[str, Any]:
    path = os.environ.get("DRIFTBANDITS_NEWS_POPULARITY")
    if not path:
        sys.exit(
            "set DRIFTBANDITS_NEWS_POPULARITY to the publisher's file; docs/results.md has more"
        )
    gains = news_popularity.read_gains(Path(path))
    tuning, scoring = news_popularity.worlds(gains, rivals.HORIZON)
    rivals.with_forecast(stored, scoring, rivals.REAL_RUNS, 0, tuning)
    rivals.ablation(stored, scoring, rivals.REAL_RUNS, seed=0)
    past = news_popularity.worlds(gains, rivals.HORIZON, past_only=True)
    rivals.with_forecast(stored, past[1], rivals.REAL_RUNS, 0, past[0])
    digests = [world.digest for world in (tuning, scoring, *past)]
    return {"digests": digests, "summary": news_popularity.summarise(gains)}


STUDIES: dict[str, Any] = {
    "figure4": figure4,
    "planner": steering.planner,
    "stress": stress,
    "pools": familiar_pools,
    "unseen": unseen_pools,
    "real": real,
}

if __name__ == "__main__":
    with_data = "DRIFTBANDITS_NEWS_POPULARITY" in os.environ
    for name in sys.argv[1:] or [name for name in STUDIES if name != "real" or with_data]:
        stored = StoredRuns(name)
        about = STUDIES[name](stored)
        stored.save(**about or {})
        print(f"{name}: {stored.provenance()}")
