"""Tuned policies against each other, in worlds that break the first paper's assumptions."""

from functools import partial
from typing import NamedTuple

from driftbandits.decaying.world import DecayingWorld, NewsWorld
from driftbandits.engine.results import Results
from driftbandits.engine.tuning import Family, best_of, climb, tuning_seed
from driftbandits.races.families import (
    FOR_EVER,
    MULTIPLIERS,
    Valley,
    families,
    runs_at,
    tuning_runs,
)
from driftbandits.studies.stored_runs import StoredRuns
from driftbandits.studies.tuning_marks import tuned_to

HORIZON, RUNS, REAL_RUNS = 10**6, 30, 60
SCALE_ERRORS = (0.01, 0.1, 10, 100)
ABLATIONS = {f"without {part}": f"pooled:without={part}" for part in ("pooling", "drift", "sqrt")}
PAPER = "the paper's world"
BUSY = (PAPER, "ten times the traffic")
ABLATED = (PAPER, "rise, then fall")

CLOCKS = ("Decaying-UCB", "Decaying-UCB, global clock")
FORGETFUL = ("Discounted UCB", "Sliding UCB", "Discounted Thompson")
BOUNDS = ("RAW-UCB", "RAW-UCB, small rates")
OTHERS = ("UCB", *FORGETFUL, *BOUNDS, "Gamma-Poisson", "D-LinUCB")  # all that are not Algorithm 1
OURS = {"Pooled": "pooled", "Forecast": "forecast"}
IN_FULL = {  # for a sentence, which should say when a rival is partly our own work
    "No features": "featureless Decaying-UCB",
    "Decaying-UCB, global clock": "global-clock Decaying-UCB",
    "RAW-UCB, small rates": "our variant of RAW-UCB",
    "Gamma-Poisson": "our variant of Gamma-Poisson",
}


class TunedRace(NamedTuple):
    results: Results
    chosen: dict[str, str]
    """Each tuned label's policy, as it would be typed."""
    settings: dict[str, str]
    """Its values, for a table."""


def in_full(label: str) -> str:
    return IN_FULL.get(label, label)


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
    """Tune each family on separate runs, then race the chosen policies."""
    practice = partial(
        stored.results,
        tuning_world or world,
        runs=tuning_runs(world, runs),
        seed=tuning_seed(seed),
    )
    entrants = entrants or families(world)
    chosen = {label: climb(family, practice) for label, family in entrants.items()}
    settings = {label: tuned_to(chosen[label], family) for label, family in entrants.items()}
    return TunedRace(stored.results(world, chosen, runs_at(world, runs), seed), chosen, settings)


def with_forecast(
    stored: StoredRuns,
    world: DecayingWorld,
    runs: int,
    seed: int,
    tuning_world: DecayingWorld | None = None,
) -> TunedRace:
    """`tuned_race`, with the untuned Pooled and Forecast on the same runs."""
    tuned = tuned_race(stored, world, runs, seed, tuning_world)
    results = stored.results(world, tuned.chosen | OURS, runs_at(world, runs), seed)
    return tuned._replace(results=results)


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


def best_decaying_ucb(world: NewsWorld, runs: int, seed: int) -> tuple[str, Results]:
    """Tuned Decaying-UCB with its better clock, and its runs. Stored runs serve where there are any."""
    stored = StoredRuns("stress", lambda world: 0)
    clocks = {label: families(world)[label] for label in CLOCKS}
    held = stored.runs_held(world, seed, ["pooled"])
    race, chosen, _ = tuned_race(stored, world, held or runs, seed, entrants=clocks)
    policy = best_of({"": list(CLOCKS)}, race)[""]
    return chosen[policy], stored.results(world, {"tuned": chosen[policy]}, runs, seed)


def ablation(stored: StoredRuns, world: DecayingWorld, runs: int, seed: int) -> Results:
    return stored.results(world, {"Pooled": "pooled"} | ABLATIONS, runs, seed)
