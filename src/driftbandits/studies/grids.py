"""The papers' experiments as data."""

import numpy as np

from driftbandits.evolving.world import EvolvingWorld, random_matrix

# Paper 1, section 5
HORIZONS = tuple(round(10 ** (5 + k / 3)) for k in range(7))
MULTIPLIERS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
SWITCHES = (1, 2, 5, 10, 20, 50, 100)
NEWS_GRID = {
    "Random": ["random"],
    "Exp3.S": [f"exp3s:switches={s}" for s in SWITCHES],
    "UCB": [f"ucb:c={c}" for c in MULTIPLIERS],
    **{
        f"Decaying-UCB-{d}": [f"decaying-ucb:features={d},c={c}" for c in MULTIPLIERS]
        for d in (3, 5, 9)
    },
}
NEWS_DEFAULTS = {
    "Random": "random",
    "Exp3.S": "exp3s:switches=10",
    "UCB": "ucb:c=0.2",
    "Decaying-UCB-3": "decaying-ucb:features=3,c=0.1",
}

# Paper 2, section V
EVOLVING_POLICIES = {
    "Oracle": "oracle",
    "Greedy-Oracle": "greedy-oracle",
    "REC": "rec",
    "BE": "be",
    "RBAE": "rbae",
}


def random_worlds(
    like: EvolvingWorld, count: int, seed: int, low: float = 0.0
) -> list[EvolvingWorld]:
    """Copies of a world with random matrices of its size, their entries uniform on [low, 1]."""
    rng = np.random.default_rng(seed)
    types, arms = like.rates.shape
    return [like.but(matrix=random_matrix(rng, types, arms, low)) for _ in range(count)]
