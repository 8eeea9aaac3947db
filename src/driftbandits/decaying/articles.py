"""One drawn set of articles: when each is on offer, and its click rate at every age."""

import math

import numpy as np
from numba.extending import register_jitable

from driftbandits.policy import Array

SQRT, EXPONENTIAL, RISE_FALL, RAMP, TABLE = range(5)
SHAPES = {"sqrt": SQRT, "exponential": EXPONENTIAL, "rise-fall": RISE_FALL, "ramp": RAMP}


@register_jitable(forceinline=True, error_model="numpy")
def decay(shape: int, u: float) -> float:
    """The share of its peak click rate that an article has at scaled age `u`."""
    if shape == SQRT:
        return 1 / math.sqrt(1 + u)
    if shape == EXPONENTIAL:
        return math.exp(-u)
    if shape == RISE_FALL:
        return u * math.exp(1 - u)
    return max(0.0, 1 - u)


class Schedule:
    """Arm i is on offer in rounds `birth[i] <= t < death[i]`. Arms are numbered as they arrive."""

    def __init__(self, horizon: int, birth: Array, death: Array | None = None) -> None:
        self.horizon = horizon
        self.birth = np.array(birth, np.int64)
        self.death = np.full(len(birth), horizon + 1) if death is None else death.astype(np.int64)
        # The shelf is never empty: the last article on it waits for the next arrival.
        last = 0
        for arm, next_arrival in enumerate([*self.birth[1:], horizon + 1]):
            if self.death[arm] >= self.death[last]:
                last = arm
            self.death[last] = max(self.death[last], next_arrival)

    def offered(self, t: int, arms: Array) -> tuple[int, int]:
        """Write round t's arms into `arms`; return their count and the next round of change."""
        count, change = 0, self.horizon + 1
        for arm in range(len(self.birth)):
            if self.birth[arm] > t:
                change = min(change, self.birth[arm])
            elif self.death[arm] > t:
                change = min(change, self.death[arm])
                arms[count] = arm
                count += 1
        return count, change

    def rate(self, arm: int, t: int) -> float:
        raise NotImplementedError

    def rate_ceiling(self, arm: int, t: int) -> float:
        """No rate of `arm` from round t on is larger than this."""
        return 1.0


class Articles(Schedule):
    """Click rates `peak * decay(age / time_scale)`, or rows of a table read at that scaled age."""

    def __init__(
        self,
        horizon: int,
        birth: Array,
        peak: Array,
        time_scale: Array,
        shape: int = SQRT,
        death: Array | None = None,
        table: Array | None = None,
    ) -> None:
        super().__init__(horizon, birth, death)
        self.peak = np.array(peak, float)
        self.speed = 1 / np.array(time_scale, float)
        self.shape = shape
        self.table = np.zeros((0, 0)) if table is None else np.array(table, float, order="C")

    def rate(self, arm: int, t: int) -> float:
        u = (t - self.birth[arm]) * self.speed[arm]
        if self.shape != TABLE:
            return self.peak[arm] * decay(self.shape, u)
        knot = min(int(u), self.table.shape[1] - 2)
        left, right = self.table[arm, knot], self.table[arm, knot + 1]
        return left + min(u - knot, 1.0) * (right - left)

    def rate_ceiling(self, arm: int, t: int) -> float:
        rising = self.shape == RISE_FALL and (t - self.birth[arm]) * self.speed[arm] < 1
        return self.peak[arm] if rising or self.shape == TABLE else self.rate(arm, t)
