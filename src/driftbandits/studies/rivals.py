"""Tuned policies against each other, in worlds that break the first paper's assumptions."""

from functools import partial
from typing import NamedTuple

from driftbandits.decaying.world import DecayingWorld, NewsWorld
from driftbandits.engine.results import Results
from driftbandits.engine.tuning import Family, climb, tuning_seed
from driftbandits.races.families import (
    FOR_EVER,
    MULTIPLIERS,
    Valley,
    families,
    runs_at,
    tuning_runs,
)
from driftbandits.studies.stored_runs import StoredRuns

HORIZON, RUNS, REAL_RUNS = 10**6, 30, 60
SCALE_ERRORS = (0.01, 0.1, 10, 100)
ABLATIONS = {f"without {part}": f"pooled:without={part}" for part in ("pooling", "drift", "sqrt")}
PAPER = "the paper's world"
BUSY = (PAPER, "ten times the traffic")
ABLATED = (PAPER, "rise, then fall")


class TunedRace(NamedTuple):
    results: Results
    chosen: dict[str, str]


def worlds(horizon: int) -> dict[str, NewsWorld]:
    """The paper's world, and one change to it at a time."""
    paper = NewsWorld(horizon=horizon)
    return {
        PAPER: paper,
        "a tenth of the traffic": paper.but(horizon=max(1, horizon // 10)),
        "ten times the traffic": paper.but(horizon=10 * horizon),
        "exponential decay": paper.but(shape="exponential"),
        "rise, then fall": paper.but(shape="rise-fall"),
        "random arrivals": paper.but(arrivals="random"),
        "articles retire": paper.but(lifetime=0.1),
        "click rates near 1%": paper.but(max_ctr=0.015),
    }


def tuned_race(
    stored: StoredRuns,
    world: DecayingWorld,
    runs: int,
    seed: int,
    tuning_world: DecayingWorld | None = None,
    entrants: dict[str, Family] | None = None,
) -> TunedRace:
    """Tune each family on separate runs, then race the chosen policies and an untuned Pooled."""
    practice = partial(
        stored.results,
        tuning_world or world,
        runs=tuning_runs(world, runs),
        seed=tuning_seed(seed),
    )
    chosen = {
        label: climb(family, practice) for label, family in (entrants or families(world)).items()
    }
    chosen["Pooled"] = "pooled"
    return TunedRace(stored.results(world, chosen, runs_at(world, runs), seed), chosen)


def with_forecast(
    stored: StoredRuns,
    world: DecayingWorld,
    runs: int,
    seed: int,
    tuning_world: DecayingWorld | None = None,
) -> Results:
    """The results of `tuned_race`, with Forecast on the same runs."""
    chosen = tuned_race(stored, world, runs, seed, tuning_world).chosen
    return stored.results(world, chosen | {"Forecast": "forecast"}, runs_at(world, runs), seed)


def wrong_scales(stored: StoredRuns, world: NewsWorld, runs: int, seed: int) -> TunedRace:
    """Decaying-UCB with its features' time scale off by each factor, and c tuned afresh."""
    entrants = {
        f"{factor:g}": Family(
            "decaying-ucb",
            {"c": MULTIPLIERS},
            {"c": 0.1, "scale": f"{factor * world.decay_scale:g}"},
        )
        for factor in sorted([1, *SCALE_ERRORS])
    }
    return tuned_race(stored, world, runs, seed, entrants=entrants)


def shared_curve_alone(stored: StoredRuns, world: NewsWorld, runs: int, seed: int) -> TunedRace:
    """Decaying-UCB's two clocks, and a Gamma-Poisson that cannot mend its curve by forgetting."""
    entrants = families(world)
    name, ladders, start = entrants["Gamma-Poisson"]
    others = {key: ladder for key, ladder in ladders.items() if key != "memory"}
    entrants = {label: family for label, family in entrants.items() if "Decaying-UCB" in label}
    entrants["the shared curve alone"] = Valley(name, others, start | {"memory": FOR_EVER})
    return tuned_race(stored, world, runs, seed, entrants=entrants)


def ablation(stored: StoredRuns, world: DecayingWorld, runs: int, seed: int) -> Results:
    return stored.results(world, {"Pooled": "pooled"} | ABLATIONS, runs, seed)
