"""The tuned rivals for fading articles, with the ladders of their parameters."""

from typing import Any

from driftbandits.decaying.world import DecayingWorld, NewsWorld
from driftbandits.engine.tuning import Family

LONG = 10**6  # the horizon beyond which a race has half the runs
MULTIPLIERS = [float(f"{0.1 * 2 ** (k / 2):.2g}") for k in range(-10, 17)]
FOR_EVER = 1000  # a memory, in horizons, that forgets nothing to speak of
MEMORIES = [*(0.08 * 2**k for k in range(-10, 6)), FOR_EVER]
SCALES = [0.02 * 4**k for k in range(-6, 6)] + [FOR_EVER]
FEATURES = [1, 2, 3, 5, 9, 16]
# Ladders end here for a reason: beyond lies no decay, no forgetting, or the rival with no features.
LIMITS = (f"scale={FOR_EVER}", f"memory={FOR_EVER}", "features=1")


class Valley(Family):
    """For a family with too many neighbours to race. Its first two parameters offset each other,
    so those may rise or fall together; the others move alone."""

    def around(self, values: dict[str, Any]) -> list[dict[str, Any]]:
        def allowed(move: dict[str, Any]) -> bool:
            first, second, *_ = steps = [move[name] - values[name] for name in self.ladders]
            return sum(step != 0 for step in steps) <= 1 or first * second > 0

        return list(filter(allowed, super().around(values)))


def families(world: DecayingWorld) -> dict[str, Family]:
    """Every rival of Pooled. Where the world has no true time scale, that is tuned too."""
    c = {"c": MULTIPLIERS}
    ladders, start = c | {"features": FEATURES}, {"features": 3, "c": 0.1}
    if not isinstance(world, NewsWorld):
        ladders, start = ladders | {"scale": SCALES}, start | {"scale": 0.08}
    forgetful = c | {"memory": MEMORIES}, {"c": 0.1, "memory": 0.04}
    thompson = {
        "memory": MEMORIES,
        "misses": [0.01, 0.1, 1, 3, 10, 30, 100, 300, 1000],
        "weight": [0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128],
    }
    batch = max(1, world.horizon // 20_000)
    return {
        "UCB": Family("ucb", c, {"c": 0.2}),
        "No features": Family("decaying-ucb", c, {"features": 0, "c": 0.2}),
        "Decaying-UCB": Family("decaying-ucb", ladders, start),
        "Decaying-UCB, global clock": Family("decaying-ucb", ladders, start | {"clock": "global"}),
        "Discounted UCB": Family("discounted-ucb", *forgetful),
        "Sliding UCB": Family("sliding-ucb", *forgetful),
        "Discounted Thompson": Family(
            "discounted-thompson",
            thompson,
            {"memory": 0.04, "misses": 30, "weight": 2, "batch": batch},
        ),
        "RAW-UCB": Family("raw-ucb", c, {"c": 0.28}),
        "RAW-UCB, small rates": Family("raw-ucb", c, {"c": 0.4, "bound": "small-rates"}),
        "Gamma-Poisson": _gamma_poisson(world),
        "D-LinUCB": _d_linucb(world),
    }


def _gamma_poisson(world: DecayingWorld) -> Family:
    showings = [7 * 2**k for k in range(-3, 11)]
    ladders = {"c": MULTIPLIERS, "showings": showings, "memory": MEMORIES, "scale": SCALES}
    start = {"c": 1.6, "memory": 0.02, "scale": 0.08, "showings": 28}
    if isinstance(world, NewsWorld):  # the prior starts near the mean peak rate
        prior = min(showings, key=lambda count: abs(2 / count - world.max_ctr / 2))
        start |= {"c": 2.3, "scale": 0.02, "showings": prior}
    return Valley("gamma-poisson", ladders, start)


def _d_linucb(world: DecayingWorld) -> Family:
    ladders = {"c": MULTIPLIERS, "ridge": [4**k for k in range(-4, 7)], "memory": MEMORIES}
    start = {"c": 0.1, "memory": 0.16, "ridge": 4}
    if not isinstance(world, NewsWorld):
        ladders, start = ladders | {"scale": SCALES}, start | {"memory": 0.02, "scale": 0.02}
    return Valley("d-linucb", ladders, start | {"batch": max(1, world.horizon // 4000)})


def runs_at(world: DecayingWorld, runs: int) -> int:
    return (runs + 1) // 2 if world.horizon > LONG else runs


def quarter(runs: int) -> int:
    return (runs + 3) // 4


def tuning_runs(world: DecayingWorld, runs: int) -> int:
    return quarter(runs_at(world, runs))
