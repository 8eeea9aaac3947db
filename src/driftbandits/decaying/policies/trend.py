"""The model behind Forecast: a Kalman filter for each article, and the fit of its settings.

An article's click rate is (g (1 + x))². The curve g of its age is shared by all articles. Its own
level x has a slope s that wanders, on a clock u that may slow down with age.
"""

import math

import numpy as np

from driftbandits.marks import jitable
from driftbandits.policy import Array

# The settings. All but the power are logarithms; the rest of the vector is log g at each knot.
TIME_SCALE, POWER, SLOPE_FADING, LEVEL_FADING, SLOPE_SIZE, BIRTH_VARIANCE, CURVE = range(7)
GUESS = (0.0, 0.7, 0.0, math.log(0.03), math.log(0.6), math.log(0.6))
DOUBT = (0.6, 0.3, 0.35, 0.35, 0.35, 1.5)  # standard deviations of the prior about the guess
TIME_SCALE_SHARE = 0.05  # the guess for the time scale, as a share of the rounds so far
FIRST_HEIGHT, HEIGHT_DOUBT, CURVE_DOUBT = math.log(0.3), 1.5, 0.3  # the last is from knot to knot
KNOTS = 14
MEMORY = 2**16  # batches that are kept for the fit
NUDGE = 1e-4


@jitable(forceinline=True, error_model="numpy")
def knot(age: float) -> float:
    """Where an age lies among the curve's knots, which are four times further apart each."""
    return min(math.log1p(age / 16) / math.log(4), KNOTS - 1.001)


@jitable()
def solve(system: Array) -> Array:
    """Gauss-Jordan on a positive definite matrix with its right side appended; BLAS is not portable."""
    for pivot in range(len(system)):
        for column in range(len(system), pivot - 1, -1):  # the pivot's own column last
            system[pivot, column] /= system[pivot, pivot]
            for row in range(len(system)):
                if row != pivot:
                    system[row, column] -= system[row, pivot] * system[pivot, column]
    return system[:, -1].copy()


class Trends:
    def __init__(self, n_arms: int) -> None:
        self.guess = np.array([*GUESS, *[FIRST_HEIGHT] * KNOTS])
        self.precision = np.diag([*np.power(DOUBT, -2), HEIGHT_DOUBT**-2, *[0] * (KNOTS - 1)])
        for k in range(CURVE, CURVE + KNOTS - 1):
            self.precision[k : k + 2, k : k + 2] += np.array([[1, -1], [-1, 1]]) / CURVE_DOUBT**2
        self.settings = self.guess.copy()
        self.speed = self.power = self.kappa = self.rho = self.slope_variance = 0.0
        # For each article: x, s, var x, cov(x, s), var s, and the clock when they were found.
        self.state = np.zeros((n_arms, 6))
        self.batches, self.batch_count = np.zeros((MEMORY, 4)), 0

    def restart(self) -> None:
        """Forget every article, and take up the settings."""
        self.speed, self.power = math.exp(-self.settings[TIME_SCALE]), self.settings[POWER] or 1e-9
        self.kappa = math.exp(self.settings[LEVEL_FADING])
        self.rho = self.kappa + math.exp(self.settings[SLOPE_FADING])
        self.slope_variance = math.exp(2 * self.settings[SLOPE_SIZE])
        self.state[:] = 0
        self.state[:, 2] = math.exp(self.settings[BIRTH_VARIANCE])
        self.state[:, 4] = self.slope_variance

    def height(self, age: float) -> float:
        """The shared curve g, squared."""
        place = knot(age)
        left, right = self.settings[CURVE + int(place)], self.settings[CURVE + int(place) + 1]
        return math.exp(2 * (left + place % 1 * (right - left)))

    def ahead(self, arm: int, age: float) -> tuple[float, float, float, float, float, float]:
        """The state at this age, by dx = (s - κ x) du and ds = -ρ s du + noise."""
        x, s, then = self.state[arm, 0], self.state[arm, 1], self.state[arm, 5]
        u = math.expm1(self.power * math.log1p(age * self.speed)) / self.power
        a, c = math.exp(-self.kappa * max(u - then, 0)), math.exp(-self.rho * max(u - then, 0))
        b = (a - c) / (self.rho - self.kappa)
        # The covariance relaxes towards its stationary value.
        far_ss = self.slope_variance
        far_xs = far_ss / (self.kappa + self.rho)
        far_xx = far_xs / self.kappa
        xx, xs = self.state[arm, 2] - far_xx, self.state[arm, 3] - far_xs
        ss = self.state[arm, 4] - far_ss
        xx = max(a * a * xx + 2 * a * b * xs + b * b * ss + far_xx, 1e-9)
        return a * x + b * s, c * s, xx, c * (a * xs + b * ss) + far_xs, c * c * ss + far_ss, u

    def as_counts(self, x: float, variance: float, height: float) -> tuple[float, float]:
        """The clicks and showings of the Gamma law that has the rate's mean and variance."""
        square = max(1 + x, 0.0) ** 2
        mean, spread = square + variance, 4 * square * variance + 2 * variance**2
        return mean * mean / spread, mean / spread / height

    def absorb(self, arm: int, age: float, pulls: float, clicks: float) -> float:
        """Correct the state by one batch, and return its log chance up to a constant."""
        x, s, xx, xs, ss, u = self.ahead(arm, age)
        height = self.height(age)
        k, N = self.as_counts(x, xx, height)
        mean = (k + clicks) / (N + pulls) / height
        square = mean * math.sqrt(max(1 - 0.5 / (k + clicks), 0.0))  # `as_counts`, backwards
        level, variance, gain = math.sqrt(square), mean - square, xs / xx
        self.state[arm, 0], self.state[arm, 1] = level - 1, s + gain * (level - max(1 + x, 0.0))
        self.state[arm, 2], self.state[arm, 3] = variance, gain * variance
        self.state[arm, 4], self.state[arm, 5] = ss - gain * gain * (xx - variance), u
        chance = -k * math.log1p(pulls / N)  # negative binomial
        if clicks:
            chance += math.lgamma(k + clicks) - math.lgamma(k) - clicks * math.log1p(N / pulls)
        return chance

    def record(self, arm: int, age: float, pulls: float, clicks: float) -> None:
        row = self.batches[self.batch_count % len(self.batches)]
        row[0], row[1], row[2], row[3] = arm, age, pulls, clicks
        self.batch_count += 1
        self.absorb(arm, age, pulls, clicks)

    def replay(self, chances: Array) -> float:
        """Filter the kept batches afresh. Fill in their log chances; return the log posterior."""
        self.restart()
        total = 0.0
        for j in range(len(chances)):
            row = self.batches[(self.batch_count - len(chances) + j) % len(self.batches)]
            chances[j] = self.absorb(int(row[0]), row[1], row[2], row[3])
            total += chances[j]
        off = self.settings - self.guess
        for i in range(len(off)):
            for j in range(len(off)):
                total -= off[i] * self.precision[i, j] * off[j] / 2
        return total

    def refit(self, t: int) -> None:
        """One Newton step towards the settings that best foretell the clicks so far.

        The curvature is estimated by the outer products of the batches' gradients.
        """
        self.guess[TIME_SCALE] = math.log(TIME_SCALE_SHARE * t)
        size, kept = len(self.guess), min(self.batch_count, len(self.batches))
        old, chances, slopes = self.settings.copy(), np.zeros(kept), np.zeros((size, kept))
        before, system = self.replay(chances), np.zeros((size, size + 1))
        for i in range(CURVE + int(knot(t)) + 2):  # no article has reached the later knots
            self.settings[i] += NUDGE
            self.replay(slopes[i])
            self.settings[i] = old[i]
            for j in range(kept):  # assigning a whole array would take seconds to compile
                slopes[i, j] = (slopes[i, j] - chances[j]) / NUDGE
        for i in range(size):
            for j in range(size):
                system[i, j] = np.sum(slopes[i] * slopes[j]) + self.precision[i, j] + (i == j)
            system[i, size] = slopes[i].sum() - np.sum(self.precision[i] * (old - self.guess))
        step = solve(system)
        for share in (1.0, 1 / 3, 1 / 9, 1 / 27, 0.0):
            for i in range(size):
                self.settings[i] = old[i] + share * step[i] if share else old[i]
            if self.replay(chances) > before:
                break
