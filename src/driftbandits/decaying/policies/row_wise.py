"""An exact speed-up: Algorithm 1's arithmetic a row at a time, rounded in the same order."""

from driftbandits.decaying.articles import SQRT
from driftbandits.decaying.policies.decaying_ucb import DecayingUCB
from driftbandits.twofold import add_multiple, set_inverse_roots, set_product


class RowWiseDecayingUCB(DecayingUCB):
    def measure(self, t: int, arm: int) -> None:
        x, gain, age = self.x[arm], self.gain[arm], t - self.birth[arm]
        if self.shape == SQRT:
            set_inverse_roots(x, self.speeds, age)
        else:
            for k in range(1, len(self.speeds)):
                x[k] = self.feature(k, age)
        set_product(gain, x, self.A_inverse[arm], self.speeds)  # A⁻¹ x, as A is symmetric
        estimate = variance = 0.0
        for k in range(len(self.speeds)):
            estimate += x[k] * self.theta[arm, k]
            variance += x[k] * gain[k]
        self.estimate[arm], self.variance[arm], self.measured_at[arm] = estimate, variance, t

    def learn(self, t: int, arm: int, reward: int) -> None:
        if self.measured_at[arm] != t:
            self.measure(t, arm)
        gain, A_inverse = self.gain[arm], self.A_inverse[arm]
        shrink = 1 / (1 + self.variance[arm])
        surprise = (reward - self.estimate[arm]) * shrink
        add_multiple(self.theta[arm], gain, surprise, 1.0, self.speeds)
        for k in range(len(self.speeds)):
            add_multiple(A_inverse[k], gain, gain[k], -shrink, self.speeds)
        self.measured_at[arm] = 0
