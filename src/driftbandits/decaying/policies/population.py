"""The model behind Pooled: what articles are like, and what each one's clicks say about it.

An article's click rate is a level times one of a set of curves. The level has a Gamma prior and
may drift. One copy of the model is kept for each speed of drift, on the axis called `drift`.
"""

import math

import numpy as np

from driftbandits.marks import jitable
from driftbandits.policy import Setting

SHAPES = ("square root", "inverse", "inverse square", "exponential", "slow hump", "quick hump")
TIME_SCALES = np.geomspace(1 / 1024, 2, 16)  # as shares of the horizon
DRIFTS = (0, 32, 128, 512)  # how many times in a run old clicks fade by a factor e
LOYALTY = 0.8  # as they fade, how far the level stays with its own estimate, not the population's


@jitable(forceinline=True, error_model="numpy")
def curve(shape: int, u: float) -> float:
    """Shape number `shape` at scaled age u. The small floors keep any click possible."""
    if shape == 0:
        return 1 / math.sqrt(1 + u)
    if shape == 1:
        return 1 / (1 + u)
    if shape == 2:
        return 1 / (1 + u / 2) ** 2 + 1e-4
    if shape == 3:
        return math.exp(-u) + 1e-4
    if shape == 4:
        return (0.5 + 3 * u) / (1 + u) ** 2
    return u * math.exp(1 - u) + 1e-3


class Population:
    def __init__(self, setting: Setting, shapes: range, drifts: tuple[int, ...]) -> None:
        self.shape = np.repeat(shapes, len(TIME_SCALES))
        self.speed = np.tile(1 / (TIME_SCALES * setting.horizon), len(shapes))
        self.fading = np.array(drifts) / setting.horizon
        K, M, C = setting.n_arms, len(drifts), len(self.shape)
        distance = np.subtract.outer(np.log(self.speed), np.log(self.speed))
        near = np.exp(-2 * distance**2) * np.equal.outer(self.shape, self.shape)
        self.blur = near / near.sum(axis=1, keepdims=True)  # spreads a vote to nearby time scales
        # What is known of articles in general.
        self.prior = np.full((M, C), 1 / C)  # π
        self.a, self.b = np.ones(M), np.full(M, 2.0)
        self.evidence = np.zeros(M)  # how well each drift has predicted all clicks so far
        # What is known of each article.
        self.clicks, self.exposure = np.zeros((K, M)), np.zeros((K, M, C))  # k and X
        self.likelihood = np.ones((K, M, C))
        self.f, self.gain, self.votes = np.zeros(C), np.zeros(C), np.zeros(C)

    def look_at(self, age: float) -> None:
        """Set `f` to every curve's height at this age, for `absorb` and `moments`."""
        for c in range(len(self.f)):
            self.f[c] = curve(self.shape[c], age * self.speed[c])

    def absorb(self, arm: int, drift: int, pulls: float, clicks: float) -> None:
        """Bayes' rule: weigh each curve by the negative binomial chance of these clicks."""
        exposure, likelihood = self.exposure[arm, drift], self.likelihood[arm, drift]
        alpha = self.a[drift] + self.clicks[arm, drift]
        for c in range(len(self.f)):
            odds = pulls * self.f[c] / (self.b[drift] + exposure[c])
            self.gain[c] = clicks * math.log(odds) - (alpha + clicks) * math.log(1 + odds)
            exposure[c] += pulls * self.f[c]
        self.clicks[arm, drift] += clicks
        best, before, after = self.gain.max(), 0.0, 0.0
        for c in range(len(self.f)):
            before += self.prior[drift, c] * likelihood[c]
            likelihood[c] *= math.exp(max(self.gain[c] - best, -200))
            after += self.prior[drift, c] * likelihood[c]
        for c in range(len(self.f)):
            likelihood[c] = max(likelihood[c] / after, 1e-30)  # no curve is ruled out for good
        common = math.lgamma(alpha + clicks) - math.lgamma(alpha)
        self.evidence[drift] += math.log(after / before) + best + common

    def fade(self, arm: int, drift: int, rounds: int) -> None:
        """Grow less sure of the level, and move it a little towards the population's."""
        kept, exposure = math.exp(-rounds * self.fading[drift]), self.exposure[arm, drift]
        a, b, clicks = self.a[drift], self.b[drift], self.clicks[arm, drift]
        self.clicks[arm, drift] = kept * clicks
        for c in range(len(exposure)):
            same_mean = (b + exposure[c]) * (a + kept * clicks) / (a + clicks) - b
            exposure[c] = max(0.0, LOYALTY * same_mean + (1 - LOYALTY) * kept * exposure[c])

    def moments(self, arm: int, drift: int) -> tuple[float, float, float]:
        """The curves' total weight, and the posterior mean and mean square of level × f."""
        alpha, total, first, second = self.a[drift] + self.clicks[arm, drift], 0.0, 0.0, 0.0
        for c in range(len(self.f)):
            weight = self.prior[drift, c] * self.likelihood[arm, drift, c]
            scale = self.f[c] / (self.b[drift] + self.exposure[arm, drift, c])
            total += weight
            first += weight * scale
            second += weight * scale * scale
        return total, alpha * first / total, alpha * (alpha + 1) * second / total

    def pool(self, drift: int) -> None:
        """One step of expectation-maximisation: fit the prior to the articles' posteriors."""
        self.votes[:], self.f[:] = 0, 1
        count = level = square = 0.0
        for arm in range(len(self.clicks)):
            if self.exposure[arm, 0, 0] > 0:
                total, first, second = self.moments(arm, drift)
                count, level, square = count + 1, level + first, square + second
                for c in range(len(self.f)):
                    self.votes[c] += self.prior[drift, c] * self.likelihood[arm, drift, c] / total
        if count < 3:
            return
        for c in range(len(self.f)):
            votes = 1 / len(self.f)  # one imaginary article votes for every curve
            for other in range(len(self.f)):
                votes += self.blur[other, c] * self.votes[other]
            self.prior[drift, c] = votes / (count + 1)
        level, square = level / count, square / count
        # A few articles must not make the prior narrow, nor one outlier make it a spike at zero.
        self.a[drift] = min(max(level**2 / (square - level**2), 0.3), 1 + count / 4)
        self.b[drift] = self.a[drift] / level
