"""Paper 2's world and policies in NumPy, line for line, with no thought of speed."""

import numpy as np
from helpers import random_best

from driftbandits.policy import stream


def play(world, policy, seed=0, run=0):
    """The arms chosen, the per-context regret and the final shares."""
    M, d = world.rates, np.array(world.shares(seed, run))
    outcomes, rng = stream(seed, run, "outcomes"), stream(seed, run, "policy")
    policy.start(M, world.horizon)
    chosen, regret = [], 0.0
    for t in range(1, world.horizon + 1):
        i = np.searchsorted(np.cumsum(d), outcomes.random(), "right")
        j = policy.choose(t, i, rng)
        r = int(outcomes.random() < M[i, j])
        policy.R[i, j] += r
        policy.S[i, j] += 1 - r
        policy.after(t, i)
        if j < len(d):
            d[j] += world.delta * r / t ** (1 / world.step_root)
            d = d / d.sum()
        chosen.append(j)
        regret += M[i].max() - M[i, j]
    return np.array(chosen), regret, d


class Counting:
    def start(self, M, T):
        self.M, self.T, self.m = M, T, M.shape[1]
        self.R, self.S, self.kept = np.zeros(M.shape), np.zeros(M.shape), {}

    def after(self, t, i):
        pass


class Oracle(Counting):
    def choose(self, t, i, rng):
        return np.argmax(self.M.max(axis=0))


class GreedyOracle(Counting):
    def choose(self, t, i, rng):
        return random_best(self.M[i], rng)


class REC(Counting):
    def __init__(self, means=False):
        self.means = means

    def choose(self, t, i, rng):
        if t <= np.sqrt(self.T):
            return int(rng.random() * self.m)
        if i not in self.kept:
            pulls = np.maximum(self.R[i] + self.S[i], 1) if self.means else 1
            self.kept[i] = random_best(self.R[i] / pulls, rng)
        return self.kept[i]


class BE(Counting):
    def __init__(self, alpha=3, one_tau=False):
        self.alpha, self.one_tau, self.T_at_tau = alpha, one_tau, {}

    def choose(self, t, i, rng):
        self.explored = (self.R[i] < self.alpha * np.log(self.T)).any()
        if self.explored:
            return random_best(-self.R[i], rng)
        if i not in self.kept:
            self.kept[i] = random_best(-self.T_at_tau[i], rng)
        return self.kept[i]

    def after(self, t, i):
        if self.explored:
            for row in range(len(self.M)) if self.one_tau else [i]:
                self.T_at_tau[row] = self.R[row] + self.S[row]
                self.kept.pop(row, None)


class RBAE(Counting):
    def __init__(self, beta=3):
        self.beta = beta

    def choose(self, t, i, rng):
        A = self.kept.setdefault(i, np.arange(self.m))
        return A[int(rng.random() * len(A))]

    def after(self, t, i):
        if len(self.kept[i]) > 1:
            self.kept[i] = np.flatnonzero(self.S[i] <= self.beta * np.log(self.T))


class Thompson(Counting):
    def choose(self, t, i, rng):
        return random_best(rng.beta(1 + self.R[i], 1 + self.S[i]), rng)


class UCB(Counting):
    def __init__(self, c):
        self.c = c

    def choose(self, t, i, rng):
        N = self.R[i] + self.S[i]
        seen = np.maximum(N, 1)
        g = self.R[i] / seen + self.c * np.sqrt(np.log(1 + N.sum()) / seen)
        return random_best(np.where(N > 0, g, np.inf), rng)
