"""Edit this, then race policies in it:

driftbandits run my_world.py:MyWorld --horizon 5000 --policy ucb --policy sliding-ucb
driftbandits run my_world.py:MyWorld:boredom=0 --policy my_policy.py:MyPolicy --policy thompson
"""

import numpy as np


# To compile it, import driftbandits and put @driftbandits.compiled above the class.
class MyWorld:
    """Songs that people tire of when they are played, and miss when they are not."""

    def __init__(
        self, horizon: int, rng: np.random.Generator, songs: int = 5, boredom: float = 0.002
    ) -> None:
        """Draw one run's world. Use only `rng` for chance, so that every policy meets the same."""
        self.n_arms = songs  # set n_types too, if there is more than one kind of user
        self.appeal = rng.uniform(0.1, 0.9, songs)
        self.freshness = np.ones(songs)
        self.boredom = boredom

    def rate(self, t: int, user_type: int, arm: int) -> float:
        """The true click rate, from 0 to 1."""
        return self.appeal[arm] * self.freshness[arm]

    # The other three methods are optional.

    def offered(self, t: int) -> np.ndarray:
        """The arms on offer, in ascending order."""
        return np.arange(self.n_arms)

    def visitor(self, t: int, rng: np.random.Generator) -> int:
        """The type of this round's user."""
        return 0

    def react(self, t: int, user_type: int, arm: int, reward: int) -> None:
        """The world's answer to a showing."""
        self.freshness += self.boredom * (1 - self.freshness) / 2
        self.freshness[arm] *= 1 - self.boredom
