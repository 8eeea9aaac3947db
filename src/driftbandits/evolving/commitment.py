"""The exact chance of committing to the worse of two arms, whose rates are p > q."""

import math

import numpy as np
from scipy import special, stats


def rec_error(p: float, q: float, rounds: int, share: float) -> float:
    """For a type with a fixed share. The lead in clicks is a random walk, and a tie counts half."""
    clicks = np.arange(rounds + 1)
    how_many = stats.binom(rounds, share * (p + q) / 2).pmf(clicks)
    for_better = stats.binom(clicks, p / (p + q))
    behind = (for_better.cdf((clicks - 1) // 2) + for_better.cdf(clicks // 2)) / 2
    return float(how_many @ behind)


def be_error(p: float, q: float, threshold: float) -> float:
    """The better arm collects its clicks more slowly, given that exploration finishes."""
    better, worse = (stats.nbinom(math.ceil(threshold), rate) for rate in (p, q))
    misses = np.arange(better.isf(1e-15) + 1)
    return float(better.pmf(misses) @ (worse.cdf(misses - 1) + worse.pmf(misses) / 2))


def rbae_error(p: float, q: float, threshold: float) -> float:
    """The better arm wins the race to too many rejections, given that exploration finishes."""
    needed = math.floor(threshold) + 1
    return float(special.betainc(needed, needed, (1 - p) / (2 - p - q)))


def alternating_error(p: float, q: float, threshold: float) -> float:
    """RBAE's error when it takes the arms in turn: BE's race, with rejections for clicks."""
    return be_error(1 - q, 1 - p, math.floor(threshold) + 1) if p < 1 else 0.0
