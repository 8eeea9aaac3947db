"""One drawn set of articles: when each is on offer, and its click rate at every age."""

import math

import numpy as np
from numpy.typing import ArrayLike

from driftbandits.loop import quickly
from driftbandits.marks import jitable
from driftbandits.policy import Array, Unwatched, checkpoints
from driftbandits.world import World

SQRT, EXPONENTIAL, RISE_FALL, RAMP, TABLE = range(5)
SHAPES = {"sqrt": SQRT, "exponential": EXPONENTIAL, "rise-fall": RISE_FALL, "ramp": RAMP}


@jitable(forceinline=True, error_model="numpy")
def decay(shape: int, u: float) -> float:
    """The share of its peak click rate that an article has at scaled age `u`."""
    if shape == SQRT:
        return 1 / math.sqrt(1 + u)
    if shape == EXPONENTIAL:
        return math.exp(-u)
    if shape == RISE_FALL:
        return u * math.exp(1 - u)
    return max(0.0, 1 - u)


class Schedule(World):
    """Arm i is on offer in rounds `birth[i] <= t < death[i]`. Arms are numbered as they arrive."""

    def __init__(self, horizon: int, birth: ArrayLike, death: Array | None = None) -> None:
        self.birth = np.array(birth, np.int64)
        self.horizon, self.n_arms, self.n_types = horizon, len(self.birth), 1
        self.death = np.full(self.n_arms, horizon + 1) if death is None else death.astype(np.int64)
        # The shelf is never empty: the last article on it waits for the next arrival.
        last = 0
        for arm, next_arrival in enumerate([*self.birth[1:], horizon + 1]):
            if self.death[arm] >= self.death[last]:
                last = arm
            self.death[last] = max(self.death[last], next_arrival)

    def offered(self, t: int) -> Array:
        arms, count = np.empty(self.n_arms, np.int64), 0
        for arm in range(self.n_arms):
            if self.birth[arm] <= t < self.death[arm]:
                arms[count] = arm
                count += 1
        return arms[:count]

    def next_offer_at(self, t: int) -> int:
        change = self.horizon + 1
        for arm in range(self.n_arms):
            if self.birth[arm] > t:
                change = min(change, self.birth[arm])
            elif self.death[arm] > t:
                change = min(change, self.death[arm])
        return change

    def rate_ceiling(self, t: int, arm: int) -> float:
        """No rate of `arm` from round t on is larger than this."""
        return 1.0

    def best_on_offer(self, t: int, user_type: int, arms: Array, arm: int, rate: float) -> float:
        return 0.0  # no policy changes the rates, so they are summed once for all

    def best_in_bulk(self) -> Array:
        marks = checkpoints(self.horizon)
        return quickly(_sum_best_rates, self, Unwatched(), Unwatched(), marks)

    def rates_at(self, rounds: ArrayLike) -> Array:
        """Click rates with shape (rounds, arms); NaN where an arm is not on offer."""
        return quickly(_tabulate, self, Unwatched(), Unwatched(), np.array(rounds, np.int64))


def _sum_best_rates(articles: Schedule, _policy: object, _watcher: object, marks: Array) -> Array:
    best, sums = np.empty(1024), np.zeros(len(marks))
    start, total = 1, 0.0
    for mark in range(len(marks)):
        while start <= marks[mark]:
            length = min(articles.next_offer_at(start), marks[mark] + 1, start + len(best)) - start
            best[:length], floor = 0.0, 0.0
            for arm in articles.offered(start)[
                ::-1
            ]:  # the young tend to lead and rule out the rest
                if articles.rate_ceiling(start, arm) >= floor:
                    for step in range(length):
                        best[step] = max(best[step], articles.rate(start + step, 0, arm))
                    floor = best[:length].min()
            for step in range(length):
                total += best[step]
            start += length
        sums[mark] = total
    return sums


def _tabulate(articles: Schedule, _policy: object, _watcher: object, rounds: Array) -> Array:
    rates = np.full((len(rounds), articles.n_arms), np.nan)
    for row, t in enumerate(rounds):
        for arm in articles.offered(t):
            rates[row, arm] = articles.rate(t, 0, arm)
    return rates


class Articles(Schedule):
    """Click rates `peak * decay(age / time_scale)`, or rows of a table read at that scaled age."""

    def __init__(
        self,
        horizon: int,
        birth: ArrayLike,
        peak: ArrayLike,
        time_scale: ArrayLike,
        shape: int = SQRT,
        death: Array | None = None,
        table: Array | None = None,
    ) -> None:
        super().__init__(horizon, birth, death)
        self.peak = np.array(peak, float)
        self.speed = 1 / np.array(time_scale, float)
        self.form = shape
        self.table = np.zeros((0, 0)) if table is None else np.array(table, float, order="C")

    def rate(self, t: int, user_type: int, arm: int) -> float:
        u = (t - self.birth[arm]) * self.speed[arm]
        if self.form != TABLE:
            return self.peak[arm] * decay(self.form, u)
        knot = min(int(u), self.table.shape[1] - 2)
        left, right = self.table[arm, knot], self.table[arm, knot + 1]
        return left + min(u - knot, 1.0) * (right - left)

    def rate_ceiling(self, t: int, arm: int) -> float:
        rising = self.form == RISE_FALL and (t - self.birth[arm]) * self.speed[arm] < 1
        return self.peak[arm] if rising or self.form == TABLE else self.rate(t, 0, arm)
