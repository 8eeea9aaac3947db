"""Means, proportions and ratios with 95% intervals. docs/intervals.md has the method."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

MORE = (2, 5, 10, 20, 50, 100, 200, 500, 1000)  # the multiples of a sample that may be suggested


@cache
def _student(freedom: int) -> float:
    """The 97.5% point of Student's t. With t = √ν tan θ, the density of θ is cos^(ν-1) θ."""
    nodes, weights = np.polynomial.legendre.leggauss(48)
    top = min(math.pi / 2, 10 / math.sqrt(freedom))

    def mass(end: float) -> float:
        density = np.exp((freedom - 1) / 2 * np.log1p(-(np.sin(end * (nodes + 1) / 2) ** 2)))
        return end * float((weights * density).sum())

    angle = _root(lambda end: mass(end) / mass(top) - 0.95, top / 8, top / 100)
    return math.sqrt(freedom) * math.tan(angle)


@dataclass(frozen=True, eq=False)
class Sample:
    """A value for each run, and how far below and above their mean an unseen run could lie."""

    values: np.ndarray
    below: float = 0.0
    above: float = 0.0
    unit: str = "run"  # what each value is of, for a caption
    __array_ufunc__ = None  # so that NumPy's numbers leave the arithmetic to us

    @classmethod
    def of(cls, values: "Values") -> "Sample":
        return values if isinstance(values, Sample) else cls(np.asarray(values, float))

    def __mul__(self, factor: float) -> "Sample":
        below, above = (self.below, self.above) if factor > 0 else (self.above, self.below)
        return Sample(self.values * factor, below * abs(factor), above * abs(factor), self.unit)

    def __truediv__(self, divisor: float) -> "Sample":
        return self * (1 / divisor)

    def __sub__(self, other: "Sample") -> "Sample":
        """Paired run by run."""
        reach = max(self.below, other.above), max(self.above, other.below)
        return Sample(self.values - other.values, *reach, self.unit)

    def __rsub__(self, number: float) -> "Sample":
        return Sample(number - self.values, self.above, self.below, self.unit)

    def arm(self, sign: int, times: int = 1) -> float:
        """From the mean to the interval's upper (1) or lower (-1) end, with `times` the runs.

        Student's t trusts the runs to show the whole distribution. So we also add one more run, as
        far out as any could be, and weigh all the runs at random (the Bayesian bootstrap).
        """
        apart, n = sign * (self.values - self.values.mean()), times * len(self.values)
        student = _student(n - 1) * math.sqrt(np.mean(apart * apart) / (n - 1))
        unseen = max(apart.max(), self.above if sign > 0 else self.below)
        shift = unseen / (n + 1)
        near, far = apart - shift, unseen - shift
        squares = near * near
        second = (n * squares.mean() + far**2) / (n + 1)
        third = (n * (squares * near).mean() + far**3) / (n + 1)
        spread = math.sqrt(second / (n + 2))
        if not spread**3 > 0:
            return float(student)
        skew = 2 * third / ((n + 2) * (n + 3)) / spread**3 / 6
        w = 1.96 - skew  # Wilson and Hilferty's quantile of a distribution with these three moments
        return float(max(student, shift + spread * w * (1 + skew * w + (skew * w) ** 2 / 3)))


Values = ArrayLike | Sample


class Estimate(NamedTuple):
    """A value, its 95% interval and the number of independent samples behind it."""

    mean: float
    low: float
    high: float
    n: int

    def __format__(self, spec: str) -> str:
        if math.isnan(self.mean):
            return "undefined"
        if math.isnan(self.low):
            return f"{self.mean:{spec or ',.1f'}} [no interval]"
        if not spec:  # enough digits to show the interval's width
            width, size = self.high - self.low, abs(self.mean)
            decimals = 0 if width >= 20 or size >= 10_000 else 1 if width >= 0.5 or size >= 5 else 3
            spec = f",.{decimals if size or width else 0}f"
        return f"{self.mean:z{spec}} [{self.low:z{spec}}, {self.high:z{spec}}]"

    def __str__(self) -> str:
        return format(self)

    def __neg__(self) -> "Estimate":
        return Estimate(-self.mean, -self.high, -self.low, self.n)

    def side(self, of: float = 0.0) -> int:
        """1 if the whole interval is above `of`, -1 if below, 0 if the data cannot tell."""
        return int(self.low > of) - int(self.high < of)

    def within(self, low: float, high: float) -> int:
        """1 if the whole interval is in this range, -1 if none of it is, 0 otherwise."""
        return min(self.side(low), -self.side(high))


class Sampled(Estimate):
    """An estimate that keeps what each run adds to it, so that two can be paired."""

    sample: Sample
    type_blind: frozenset[str] = frozenset()  # see `engine.type_blind`

    def __neg__(self) -> "Sampled":
        opposite = _sampled(self.sample * -1, -self.mean, -self.high, -self.low)
        opposite.type_blind = self.type_blind
        return opposite


def _sampled(sample: Sample, centre: float, low: float, high: float) -> Sampled:
    estimate = Sampled(float(centre), float(low), float(high), len(sample.values))
    estimate.sample = sample
    return estimate


def times_more(estimate: Estimate, of: float = 0.0) -> int | None:
    """How many times the runs would tell an estimate from `of`, four times in five, if it stayed."""
    if not isinstance(estimate, Sampled) or estimate.n < 2 or math.isnan(estimate.mean):
        return None
    gap = of - estimate.mean
    enough = (k for k in MORE if 1.4 * estimate.sample.arm(1 if gap > 0 else -1, k) < abs(gap))
    return next(enough, None)


def mean(values: Values, least: float = -math.inf) -> Estimate:
    """The mean with its interval, which stops at the `least` that it can be. One value has no interval."""
    sample = Sample.of(values)
    centre = sample.values.mean()
    if len(sample.values) < 2:
        return _sampled(sample, centre, math.nan, math.nan)
    return _sampled(
        sample, centre, max(centre - sample.arm(-1), min(least, centre)), centre + sample.arm(1)
    )


def difference(first: Values, second: Values) -> Estimate:
    """The mean of `first - second`, paired run by run."""
    return mean(Sample.of(first) - Sample.of(second))


def _root(function: Callable[[float], float], start: float, step: float) -> float:
    """By the secant method, for a function that is nearly a straight line."""
    x, y = start, function(start)
    for _ in range(50):
        if abs(step) <= 1e-12 * abs(x) or (after := function(x + step)) == y:
            break
        x, y, step = x + step, after, step * after / (y - after)
    return x


def ratio(first: Values, second: Values) -> Estimate:
    """The ratio of two paired means. Its interval has each r for which `first - r * second` may be 0.

    That is Fieller's method. There is no interval when the denominator cannot be told from zero.
    """
    top, bottom = Sample.of(first), Sample.of(second)
    x, y = float(top.values.mean()), float(bottom.values.mean())
    if not y:
        return Estimate(math.nan, math.nan, math.nan, len(top.values))
    linear = (top - bottom * (x / y)) / y
    linear = replace(linear, values=linear.values + x / y)
    if mean(bottom).side() == 0:
        return _sampled(linear, x / y, math.nan, math.nan)

    def end(sign: int) -> float:
        def beyond(r: float) -> float:
            return x - r * y + sign * (top - bottom * r).arm(sign)

        return _root(beyond, x / y, beyond(x / y) / y)

    low, high = sorted([end(-1), end(1)])
    never_negative = min(top.values.min(), bottom.values.min()) >= 0
    return _sampled(linear, x / y, max(low, 0) if never_negative else low, high)


def proportion(events: ArrayLike) -> Estimate:
    """The share of true values, with the exact (Clopper-Pearson) interval."""
    from scipy import special  # here, since the rest must work without SciPy

    sample = np.asarray(events, bool)
    n, k = len(sample), int(sample.sum())
    low = special.betaincinv(k, n - k + 1, 0.025) if k else 0
    high = special.betaincinv(k + 1, n - k, 0.975) if k < n else 1
    return _sampled(Sample(sample.astype(float), k / n, 1 - k / n), k / n, low, high)
