"""The races of the chapter on Planner, which `planner.csv` stores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from driftbandits.engine.results import Results, by_world
from driftbandits.evolving.learning_bound import neighbour
from driftbandits.evolving.optimum import solvable
from driftbandits.evolving.world import EvolvingWorld, random_matrix
from driftbandits.policy import Array
from driftbandits.studies.stored_runs import StoredRuns

RUNS, MATRICES, RUNS_PER_MATRIX = 500, 100, 2
GREEDY, STEERING = {"Greedy-Oracle": "greedy-oracle"}, {"Steering-Oracle": "steering-oracle"}
LEARNERS = {
    "RBAE": "rbae",
    "Thompson": "thompson",
    "Thompson with a head start": "thompson:head_start=18",
    "Planner": "planner",
}
PARTS = {
    "Planner, no steering": "planner:caution=1000",  # so that all types count as equally keen
    "Planner, no head start": "planner:head_start=0",
    "Planner, no caution": "planner:caution=0",
}
TIED = (0.75, 0.4), (0.2, 0.75)

_LONG = EvolvingWorld(horizon=50_000)
TWO_TYPES = {
    "the paper's world": _LONG,
    "δ = 0.003": _LONG.but(delta=0.003),
    "δ = 0.1": EvolvingWorld(delta=0.1),
    "δ = 1": EvolvingWorld(delta=1, horizon=500),
    "δ = 0.5, b = 1": EvolvingWorld(delta=0.5, step_root=1),
    "b = 4": EvolvingWorld(step_root=4),
    "rows exchanged": _LONG.but(matrix=_LONG.rates[::-1]),
}
THREE_TYPES = EvolvingWorld(
    matrix=[[0.9, 0.3, 0.2], [0.4, 0.7, 0.3], [0.3, 0.2, 0.5]], delta=0.1, horizon=500
)

Law = Callable[[Generator], Array]


def _shuffled(rng: Generator) -> Array:
    return rng.permutation(random_matrix(rng))


def _correlated(correlation: float, rng: Generator) -> Array:
    """Uniform rates, made from normal scores that have this correlation between any two types."""
    common, own = rng.normal(size=8), rng.normal(size=(8, 8))
    return ndtr(correlation**0.5 * common + (1 - correlation) ** 0.5 * own)


LAWS: dict[str, Law] = {
    **{f"random {m}×{m}": partial(random_matrix, types=m, arms=m) for m in (2, 3, 4)},
    "shuffled 2×2": _shuffled,
}
CORRELATED: dict[str, Law] = {
    "the paper's structure": partial(random_matrix, types=8, arms=8),
    **{f"correlation {r}": partial(_correlated, r) for r in (0, 0.9, 0.99)},
}


def horizons(world: EvolvingWorld, long: int) -> list[EvolvingWorld]:
    n = world.horizon
    return [world.but(horizon=h) for h in sorted({max(n // 10, 1), n, min(3 * n, long), long})]


def _best(world: EvolvingWorld) -> dict[str, str]:
    return {"Optimal": "optimal"} if solvable(world) else STEERING


def _with_shortfall(race: Results) -> Results:
    """Add each run's clicks short of the first policy's."""
    best = race[next(iter(race))]["reward"]
    for totals in race.values():
        totals["shortfall"] = best - totals["reward"]
    return race


@dataclass(frozen=True)
class Trials:
    """Races at the sizes given; or else at the stored size, or `unstored` (runs, matrices)."""

    stored: StoredRuns
    seed: int
    runs: int | None
    matrices: int | None
    unstored: tuple[int, int] = RUNS, MATRICES

    def race(
        self, world: EvolvingWorld, policies: dict[str, str], times: float = 1, offset: int = 0
    ) -> Results:
        seed = self.seed + offset
        held = self.stored.runs_held(world, seed, policies.values())
        runs = self.runs or (RUNS if held else self.unstored[0])
        return _with_shortfall(
            self.stored.results(world, policies, max(int(times * runs), 2), seed)
        )

    def over(
        self, law: Law, like: EvolvingWorld, policies: dict[str, str], times: float = 1
    ) -> Results:
        """A mean for each of many matrices, which start from equal shares."""

        def drawn(rng: Generator) -> EvolvingWorld:
            return like.but(matrix=law(rng).round(4), initial=None)

        first = drawn(np.random.default_rng(0))  # of those that are stored
        held = self.stored.runs_held(first, self.seed + 1, policies.values())
        count = self.matrices or (MATRICES if held else self.unstored[1])
        rng = np.random.default_rng(self.seed)
        each = [  # with their own random numbers
            self.stored.results(drawn(rng), policies, RUNS_PER_MATRIX, self.seed + number)
            for number in range(1, max(int(times * count), 2) + 1)
        ]
        return _with_shortfall(by_world(each))

    def two_types(self) -> dict[str, Results]:
        field = {"Optimal": "optimal"} | STEERING | GREEDY
        return {name: self.race(world, field, times=0.4) for name, world in TWO_TYPES.items()}

    def three_types(self) -> Results:
        return self.race(THREE_TYPES, STEERING, times=4)

    def learners(self, world: EvolvingWorld) -> Results:
        return self.race(world, _best(world) | GREEDY | LEARNERS)

    def parts(self, world: EvolvingWorld) -> Results:
        return self.race(world, _best(world) | GREEDY | LEARNERS | PARTS)

    def close_up(self, world: EvolvingWorld) -> Results:
        """Four times the runs, since a share of the gap is a noisy number."""
        return self.race(world, _best(world) | GREEDY | {"Planner": "planner"}, times=4)

    def next_door(self, world: EvolvingWorld) -> Results:
        field = _best(world) | GREEDY | {k: LEARNERS[k] for k in ("Thompson", "Planner")}
        return self.race(neighbour(world), field, offset=1)

    def random(self, law: str, like: EvolvingWorld) -> Results:
        return self.over(LAWS[law], like, STEERING | GREEDY | LEARNERS)

    def shared(self, like: EvolvingWorld) -> dict[str, Results]:
        field = {"Thompson": "thompson", "Shared Thompson": "shared-thompson"}
        return {name: self.over(law, like, field, times=0.5) for name, law in CORRELATED.items()}


def planner(stored: StoredRuns) -> None:
    trials, short = Trials(stored, 0, RUNS, MATRICES), EvolvingWorld()
    trials.two_types()
    trials.three_types()
    for world in horizons(short, _LONG.horizon):
        trials.learners(world)
    for world in short, _LONG, _LONG.but(matrix=TIED):
        trials.parts(world)
    trials.close_up(_LONG)
    trials.next_door(_LONG)
    trials.random("random 2×2", short)
    for law in LAWS:
        trials.random(law, _LONG)
    trials.shared(short)
