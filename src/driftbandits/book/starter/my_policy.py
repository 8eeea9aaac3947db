"""Edit this, then race it:

driftbandits run decaying --policy my_policy.py:MyPolicy --policy ucb
driftbandits run evolving --policy my_policy.py:MyPolicy:explore=0.01 --policy rbae
"""

import numpy as np

import driftbandits


# To compile it, put @driftbandits.compiled above the class.
class MyPolicy:
    """Show the arm with the best click rate so far, and now and then a random one."""

    def __init__(self, setting: driftbandits.Setting, explore: float = 0.05) -> None:
        self.explore = explore
        self.clicks = np.ones((setting.n_types, setting.n_arms))  # a hopeful start
        self.showings = np.ones((setting.n_types, setting.n_arms))

    def choose(self, t: int, user_type: int, arms: np.ndarray, rng: np.random.Generator) -> int:
        """Return one of `arms`. Use only `rng` for chance, so that runs can be repeated."""
        if rng.random() >= self.explore:
            rates = self.clicks[user_type][arms] / self.showings[user_type][arms]
            arms = arms[rates == rates.max()]
        return arms[int(rng.random() * len(arms))]

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.clicks[user_type, arm] += reward
        self.showings[user_type, arm] += 1
