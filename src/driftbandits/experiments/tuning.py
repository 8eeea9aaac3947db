"""Choosing each family's parameters from a grid."""

from driftbandits.experiments.results import Results

Grid = dict[str, list[str]]
"""Each family of policies with its candidates."""


def flatten(grid: Grid) -> list[str]:
    return [policy for family in grid.values() for policy in family]


def tuning_seed(seed: int) -> int:
    """A seed whose runs choose parameters and are never reported."""
    return seed + 1_000_000


def tuning_runs(runs: int) -> int:
    return (runs + 1) // 2


def best_of(grid: Grid, results: Results) -> dict[str, str]:
    """Each family's candidate with the least mean regret."""
    return {
        family: min(candidates, key=lambda policy: results[policy]["regret"].mean())
        for family, candidates in grid.items()
    }
