"""Time some work, and print a figure beside its target."""

import time

regressions = []


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(name, value, unit, at_least=None, at_most=None, limit=None):
    """Passing `limit` is a regression. By default it lies half as far again as the target."""
    note = ""
    if target := at_least or at_most:
        limit = limit or (target / 1.5 if at_least else target * 1.5)
        sign, distance = -1 if at_least else 1, value / target - 1
        note = f"  (target {target:g}: {'MISSED' if sign * distance > 0 else 'met'} by {abs(distance):.0%})"
    if limit and (value < limit if at_least else value > limit):
        regressions.append(name)
        note += " REGRESSION"
    print(f"{name:<58}{value:>12,.{2 if value < 10 else 1}f} {unit}{note}", flush=True)
