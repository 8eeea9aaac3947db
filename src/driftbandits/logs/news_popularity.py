"""Attention curves from the News Popularity data of Moniz and Torgo (UCI data set 432, CC BY)."""

from pathlib import Path
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import curve_fit

from driftbandits import stats
from driftbandits.decaying.curves import PoolWorld
from driftbandits.errors import InputError
from driftbandits.folders import REAL_DATA
from driftbandits.logs.reading.source import scan, spelling
from driftbandits.policy import Array

SLICES, PER_HOUR = 144, 3
TRACKED_BY = 3  # the first value seen is a backlog, so gains count from this slice on
LEAST_SHARES, SMOOTHING, TOP_RATE = 20, 6, 0.15
HOURS = (1, 2, 4, 6, 8, 12, 16, 20, 24, 30, 36, 42, 48)
LAWS = {
    "square root": lambda age, level, scale: level / np.sqrt(1 + age / scale),
    "exponential": lambda age, level, scale: level * np.exp(-age / scale),
}


def read_gains(path: Path) -> Array:
    """New shares in each 20 minutes, for the articles that were tracked in their first hour."""
    wanted = [f"ts{k}" for k in range(TRACKED_BY, SLICES + 1)]
    remedy = f"give a file of the data set as published, such as {REAL_DATA}"
    with scan(path, set(wanted)) as (database, columns, _):
        named = {spelling(name): column for name, column in reversed(columns)}
        if not named.keys() >= set(wanted):
            raise InputError(f"{path.name} lacks the columns TS1 to TS144; {remedy}")
        numbers = ", ".join(f"{named[name]}::DOUBLE" for name in wanted)
        totals = database.sql(f"SELECT {numbers} FROM source").df().to_numpy(float)
    gains = np.diff(totals[(totals >= 0).all(axis=1)]).clip(0)
    if np.sum(gains.sum(axis=1) >= LEAST_SHARES) < 2:
        raise InputError(f"{path.name} has under two articles with {LEAST_SHARES} shares; {remedy}")
    return gains


def from_the_past(gains: Array) -> Array:
    """A mean of each slice and earlier ones, so that no burst shows before it happens.

    The weights are one half of a Gaussian that is twice as wide, and so take in as many slices.
    """
    weights = np.exp(-0.5 * (np.arange(gains.shape[1]) / (2 * SMOOTHING)) ** 2)
    sums = np.zeros_like(gains)
    for lag, weight in enumerate(weights):
        sums[:, lag:] += weight * gains[:, : len(weights) - lag]
    return sums / weights.cumsum()


def click_curves(gains: Array, past_only: bool = False) -> Array:
    """The popular articles' gains, smoothed and scaled into click rates."""
    popular = gains[gains.sum(axis=1) >= LEAST_SHARES]
    smooth = from_the_past(popular) if past_only else gaussian_filter1d(popular, SMOOTHING, axis=1)
    return TOP_RATE * np.minimum(smooth / np.percentile(smooth, 99), 1)


def worlds(gains: Array, horizon: int, past_only: bool = False) -> tuple[PoolWorld, PoolWorld]:
    """A world for tuning and one for scoring, with no article in common."""
    curves = click_curves(gains, past_only)
    return PoolWorld.of(curves[::2], horizon=horizon), PoolWorld.of(curves[1::2], horizon=horizon)


def summarise(gains: Array) -> dict[str, Any]:
    """The few aggregates that the report shows."""
    ages = (TRACKED_BY + 0.5 + np.arange(gains.shape[1])) / PER_HOUR
    hourly, curves, fits = PER_HOUR * gains.mean(axis=0), click_curves(gains), {}
    for name, law in LAWS.items():
        start = hourly[0] + 1e-9, 10  # a steep fall takes many steps from here
        found, _ = curve_fit(law, ages, hourly, start, bounds=(1e-9, np.inf), max_nfev=20_000)
        unexplained = np.mean((law(ages, *found) - hourly) ** 2) / hourly.var()
        fits[name] = {"parameters": found.round(3).tolist(), "r2": round(float(1 - unexplained), 3)}
    bins = np.digitize(ages, HOURS[1:])
    by_age = [stats.mean(PER_HOUR * gains[:, bins == k].mean(axis=1)) for k in np.unique(bins)]
    peaks = np.digitize(ages[curves.argmax(axis=1)], HOURS[1:])
    return {
        "articles": len(gains),
        "popular": len(curves),
        "by_age": np.round(by_age, 3).tolist(),
        "peaks": np.bincount(peaks, minlength=len(HOURS) - 1).tolist(),
        "fits": fits,
    }
