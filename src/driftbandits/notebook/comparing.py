"""Words that fit a result, ties and zeros included."""

import math
from collections.abc import Iterable

from driftbandits.engine.results import Results
from driftbandits.stats import Estimate, times_more
from driftbandits.words import verbatim


def by_side(estimate: Estimate, below: str, above: str, unclear: str, of: float = 0.0) -> str:
    """The words that fit where an interval lies."""
    return (unclear, above, below)[estimate.side(of)]


def ahead(first: str, second: str, gap: Estimate) -> str:
    """Say who has less regret, given the paired difference `first - second`."""
    if gap.mean == 0 and not gap.high > 0:
        return f"{first} and {second} tie"
    if gap.side() == 0:
        hint = f"; {more} times the runs would tell" if (more := times_more(gap)) else ""
        return f"{first} and {second} cannot be told apart (a difference of {gap}{hint})"
    if gap.side() < 0:
        return f"{first} beats {second} by {-gap}"
    return f"{second} beats {first} by {gap}"


def times(results: Results, first: str, second: str, column: str = "regret") -> str:
    """Say how many times `second`'s mean `first` has, or give both where a ratio means nothing."""
    top, bottom = results.mean(first, column), results.mean(second, column)
    ratio, what = results.ratio(first, second, column), column.replace("_", " ")
    first, second = verbatim(first), verbatim(second)
    if top.mean == bottom.mean == 0:
        return f"neither {first} nor {second} has any {what}"
    if ratio.mean == 1:
        return f"{first} and {second} have the same {what}"
    if math.isnan(ratio.low) or min(top.mean, bottom.mean) <= 0:
        ours, theirs = (f"a {what} of {e}" if e.mean else f"no {what}" for e in (top, bottom))
        return f"{first} has {ours} and {second} has {theirs}"
    return f"{first} has {ratio:.2f} times the {what} of {second}"


def leaders(
    results: Results, among: Iterable[str] | None = None, column: str = "regret"
) -> list[str]:
    """The best policy, then those that it does not measurably beat. Only regret is better low."""
    sign = 1 if column == "regret" else -1
    labels = results if among is None else among
    ranked = sorted(labels, key=lambda label: sign * results[label][column].mean())
    return [k for k in ranked if sign * results.difference(k, ranked[0], column).side() <= 0]
