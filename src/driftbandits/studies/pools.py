"""Worlds whose articles are drawn from fixed pools of made-up curves."""

from functools import partial

import numpy as np
from numpy.random import Generator

from driftbandits.decaying.curves import PoolWorld
from driftbandits.policy import Array

POOL, KNOTS = 400, 97


def _uniform(rng: Generator, low: float, high: float) -> Array:
    """One number for each article of a pool."""
    return rng.uniform(low, high, (POOL, 1))


def familiar(horizon: int) -> dict[str, PoolWorld]:
    """Three worlds that Forecast was developed in, and Pooled was not. Peaks are uniform on [0, 0.15]."""
    each = partial(_uniform, np.random.default_rng(0))
    days = np.linspace(0, 2, KNOTS)  # an article's life, which is a fifth of the run
    # Each article has its own readers, who are awake at their own hours.
    waking = 1 + 0.6 * np.sin(2 * np.pi * (days + each(0, 1)))
    cycles = waking / np.sqrt(1 + days / each(0.05, 0.4))
    # Half of the articles jump up again, at any age, and fade as they did the first time.
    fading, since = each(0.1, 0.5), days - each(0.3, 2)
    revival = (each(0, 1) < 0.5) * each(0.3, 1) * (since > 0) * np.exp(-abs(since) / fading)
    revivals = np.exp(-days / fading) + revival
    shapes = {
        "daily cycles": (cycles, 0.2),
        "revivals": (revivals, 0.2),
        "no decay": (np.ones((POOL, 2)), 1),
    }
    return {
        name: PoolWorld.of(
            each(0, 0.15) * shape / shape.max(axis=1, keepdims=True), horizon=horizon, lifetime=life
        )
        for name, (shape, life) in shapes.items()
    }


def unseen(horizon: int) -> dict[str, PoolWorld]:
    """Three worlds, with 30% of that horizon, whose results were not read until Forecast was frozen.

    Whoever changes Forecast after seeing them must move them to `familiar`, and write new ones.
    """
    rng = np.random.default_rng(1)
    each, life = partial(_uniform, rng), np.linspace(0, 1, KNOTS)
    # A fifth of the articles never tire, among news that starts higher and is soon over.
    news = each(0, 0.15) * np.exp(-life / each(0.02, 0.2))
    evergreens = np.where(each(0, 1) < 0.2, each(0, 0.06), news)
    # A story holds its rate until it is overtaken by events, and then keeps a tenth of it.
    drops = each(0, 0.15) * np.where(life < each(0.05, 0.8), 1, 0.1)
    # Peaks are log-normal about 2%, and interest falls as a power of the age.
    peaks = np.minimum(0.02 * np.exp(rng.normal(size=(POOL, 1))), 0.4)
    hits = peaks * (1 + life / 0.1) ** -each(0.3, 1.5)
    pools = {
        "evergreens": (evergreens, 0.5),
        "sudden drops": (drops, 0.3),
        "rare hits": (hits, 0.3),
    }
    return {
        name: PoolWorld.of(curves, horizon=max(1, 3 * horizon // 10), lifetime=lifetime)
        for name, (curves, lifetime) in pools.items()
    }
