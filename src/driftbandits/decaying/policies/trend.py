"""The model behind Forecast: Kalman filters for each article, and the fit of their settings.

An article's click rate is (g (1 + x))². The curve g of its age is shared by all articles. Its own
level x has a slope s that wanders, on a clock u that may slow down with age. Several filters
run that clock at different paces, and each counts as much as it has foretold the site's clicks.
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
PACES = (1.0, 1 / 4, 1 / 16, 1 / 64, 0.0)  # the first is fitted; for the last, nothing ever changes
# The fit can mistake differences at birth for early drift, which the slower filters do not have.
LEAST_BIRTH_VARIANCE = 0.08
NEGLIGIBLE = 1e-5  # a filter's weight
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
        self.speed = self.power = self.kappa = self.rho = self.slope_variance = self.first_age = 0.0
        self.paces = np.array(PACES)
        # Each filter's log chance of the batches so far, and the weight that this earns it.
        self.evidence, self.weights = np.zeros(len(PACES)), np.full(len(PACES), 1 / len(PACES))
        # For each filter and article: x, s, var x, cov(x, s), var s, and the clock when they were found.
        self.state = np.zeros((len(PACES), n_arms, 6))
        self.batches, self.batch_count = np.zeros((MEMORY, 4)), 0

    def restart(self) -> None:
        """Forget every article, and take up the settings."""
        self.speed, self.power = math.exp(-self.settings[TIME_SCALE]), self.settings[POWER] or 1e-9
        self.kappa = math.exp(self.settings[LEVEL_FADING])
        self.rho = self.kappa + math.exp(self.settings[SLOPE_FADING])
        self.slope_variance = math.exp(2 * self.settings[SLOPE_SIZE])
        birth_variance = LEAST_BIRTH_VARIANCE + math.exp(self.settings[BIRTH_VARIANCE])
        for f in range(len(self.paces)):
            self.evidence[f] = 0
            for arm in range(self.state.shape[1]):
                state = self.state[f, arm]
                state[0] = state[1] = state[3] = state[5] = 0
                state[2], state[4] = birth_variance, self.slope_variance

    def height(self, f: int, age: float) -> float:
        """The shared curve g, squared. For the static filter it stays as at a first batch."""
        place = knot(age if self.paces[f] else self.first_age)
        left, right = self.settings[CURVE + int(place)], self.settings[CURVE + int(place) + 1]
        return math.exp(2 * (left + place % 1 * (right - left)))

    def ahead(
        self, f: int, arm: int, age: float
    ) -> tuple[float, float, float, float, float, float]:
        """Filter f's state at this age, by dx = (s - κ x) du and ds = -ρ s du + noise."""
        state = self.state[f, arm]
        x, s, then = state[0], state[1], state[5]
        u = math.expm1(self.power * math.log1p(age * self.speed * self.paces[f])) / self.power
        a, c = math.exp(-self.kappa * max(u - then, 0)), math.exp(-self.rho * max(u - then, 0))
        b = (a - c) / (self.rho - self.kappa)
        # The covariance relaxes towards its stationary value.
        far_ss = self.slope_variance
        far_xs = far_ss / (self.kappa + self.rho)
        far_xx = far_xs / self.kappa
        xx, xs = state[2] - far_xx, state[3] - far_xs
        ss = state[4] - far_ss
        xx = max(a * a * xx + 2 * a * b * xs + b * b * ss + far_xx, 1e-9)
        return a * x + b * s, c * s, xx, c * (a * xs + b * ss) + far_xs, c * c * ss + far_ss, u

    def as_counts(self, x: float, variance: float, height: float) -> tuple[float, float]:
        """The clicks and showings of the Gamma law that has the rate's mean and variance."""
        square = max(1 + x, 0.0) ** 2
        mean, spread = square + variance, 4 * square * variance + 2 * variance**2
        return mean * mean / spread, mean / spread / height

    def absorb(self, f: int, arm: int, age: float, pulls: float, clicks: float) -> float:
        """Correct filter f by one batch, and return its log chance up to a constant."""
        x, s, xx, xs, ss, u = self.ahead(f, arm, age)
        state, height = self.state[f, arm], self.height(f, age)
        k, N = self.as_counts(x, xx, height)
        mean = (k + clicks) / (N + pulls) / height
        square = mean * math.sqrt(max(1 - 0.5 / (k + clicks), 0.0))  # `as_counts`, backwards
        level, variance, gain = math.sqrt(square), mean - square, xs / xx
        state[0], state[1] = level - 1, s + gain * (level - max(1 + x, 0.0))
        state[2], state[3] = variance, gain * variance
        state[4], state[5] = ss - gain * gain * (xx - variance), u
        chance = -k * math.log1p(pulls / N)  # negative binomial
        if clicks:
            chance += math.lgamma(k + clicks) - math.lgamma(k) - clicks * math.log1p(N / pulls)
        self.evidence[f] += chance
        return chance

    def record(self, arm: int, age: float, pulls: float, clicks: float) -> None:
        row = self.batches[self.batch_count % len(self.batches)]
        row[0], row[1], row[2], row[3] = arm, age, pulls, clicks
        self.batch_count += 1
        for f in range(len(self.paces)):
            self.absorb(f, arm, age, pulls, clicks)

    def weigh(self) -> None:
        """Bayes' rule, from equal weights."""
        most, total = -math.inf, 0.0
        for evidence in self.evidence:
            most = max(most, evidence)
        for evidence in self.evidence:
            total += math.exp(evidence - most)
        for f in range(len(self.paces)):
            self.weights[f] = math.exp(self.evidence[f] - most) / total

    def lasting(self, t: int) -> float:
        """Near 1 if articles hardly change in t rounds, and near 0 if they change many times."""
        total = 0.0
        for f in range(len(self.paces)):
            total += self.weights[f] / (1 + t * self.speed * self.paces[f])
        return total

    def blend(self, arm: int, age: float) -> tuple[float, float]:
        """The weighted forecast as clicks and showings. Disagreement adds to its variance."""
        mean = square = total = 0.0
        for f in range(len(self.paces)):
            weight = self.weights[f]
            if weight > NEGLIGIBLE:
                x, _, variance, _, _, _ = self.ahead(f, arm, age)
                k, N = self.as_counts(x, variance, self.height(f, age))
                total += weight
                mean += weight * k / N
                square += weight * k * (k + 1) / (N * N)
        mean /= total
        showings = mean / (square / total - mean * mean)
        return mean * showings, showings

    def replay(self, chances: Array, filters: int) -> float:
        """Run the first `filters` afresh on the kept batches.

        Fill in the batches' log chances by the fitted filter, and return its log posterior.
        """
        self.restart()
        for j in range(len(chances)):
            row = self.batches[(self.batch_count - len(chances) + j) % len(self.batches)]
            for f in range(filters - 1, -1, -1):  # the fitted one last
                chances[j] = self.absorb(f, int(row[0]), row[1], row[2], row[3])
        total = self.evidence[0]
        for i in range(len(self.guess)):
            total -= (self.settings[i] - self.guess[i]) * self.pull(i) / 2
        return total

    def pull(self, i: int) -> float:
        """How fast the log prior falls as setting i rises."""
        total = 0.0
        for j in range(len(self.guess)):
            total += self.precision[i, j] * (self.settings[j] - self.guess[j])
        return total

    def refit(self, t: int) -> None:
        """One Newton step towards the settings that best foretell the clicks so far.

        The curvature is estimated by the outer products of the batches' gradients.
        """
        self.guess[TIME_SCALE] = math.log(TIME_SCALE_SHARE * t)
        self.first_age = math.sqrt(t) / 4  # g is a guess at ages before any batch
        size, kept = len(self.guess), min(self.batch_count, len(self.batches))
        old, chances, slopes = self.settings.copy(), np.zeros(kept), np.zeros((size, kept))
        before, system = self.replay(chances, 1), np.zeros((size, size + 1))
        for i in range(CURVE + int(knot(t)) + 2):  # no article has reached the later knots
            self.settings[i] += NUDGE
            self.replay(slopes[i], 1)
            self.settings[i] = old[i]
            for j in range(kept):  # assigning a whole array would take seconds to compile
                slopes[i, j] = (slopes[i, j] - chances[j]) / NUDGE
        for i in range(size):
            for j in range(i + 1):
                curvature = self.precision[i, j] + (i == j)
                for batch in range(kept):
                    curvature += slopes[i, batch] * slopes[j, batch]
                system[i, j] = system[j, i] = curvature
            system[i, size] = -self.pull(i)
            for batch in range(kept):
                system[i, size] += slopes[i, batch]
        step = solve(system)
        for share in (1.0, 1 / 3, 1 / 9, 1 / 27, 0.0):
            for i in range(size):
                self.settings[i] = old[i] + share * step[i] if share else old[i]
            if self.replay(chances, len(self.paces)) > before:
                break
