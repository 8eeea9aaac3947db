"""The optimum's recursion for three user types, on a triangle of shares. For short runs."""

import numpy as np

from driftbandits.errors import InputError
from driftbandits.evolving.audience import step_size
from driftbandits.evolving.world import EvolvingWorld, Map
from driftbandits.policy import Array


def _interpolate(values: Array, shares: Array) -> Array:
    """Linearly in the small triangle around each point. `shares` has shape (3, points)."""
    cells = len(values) - 2
    x, y = shares[0] * cells, shares[1] * cells
    i, j = x.astype(int), y.astype(int)
    x, y, corner, flat = x - i, y - j, i * len(values) + j, values.ravel()
    near, up, right, far = (flat[corner + k] for k in (0, 1, len(values), len(values) + 1))
    beyond = np.maximum(x + y - 1, 0)
    return near + x * (right - near) + y * (up - near) + beyond * (far + near - right - up)


def expected_reward_of_three(
    world: EvolvingWorld, arm_of: Map | None = None, cells: int = 60
) -> float:
    """The best policy's expected clicks from the first run's shares, or those of a fixed map."""
    if world.rates.shape != (3, 3):
        raise InputError("give a matrix with three rows and three columns")
    i, j = np.nonzero(np.add.outer(range(cells + 1), range(cells + 1)) <= cells)
    shares, values = np.array([i, j, cells - i - j]) / cells, np.zeros((cells + 2, cells + 2))
    for t in range(world.horizon, 0, -1):
        step = step_size(t, world.delta, world.step_root)
        moved = [(shares + step * drawn_in[:, None]) / (1 + step) for drawn_in in np.eye(3)]
        worths = 1 + np.array([_interpolate(values, each) for each in moved]) - values[i, j]
        gains = world.rates[:, :, None] * worths  # types × arms × points
        chosen = gains.max(axis=1) if arm_of is None else gains[range(3), np.asarray(arm_of)]
        values[i, j] += (shares * chosen).sum(axis=0)
    return float(_interpolate(values, np.array(world.shares())[:, None])[0])
