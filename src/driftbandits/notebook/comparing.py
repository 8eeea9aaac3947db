"""Words that fit a result, ties and zeros included."""

import math
from collections.abc import Iterable, Mapping

from driftbandits.engine import type_blind
from driftbandits.engine.results import Results
from driftbandits.records.standings import BEATS, LOSES, LOSSES, TIES, UNCLEAR, lead_of, verb
from driftbandits.stats import Estimate, times_more
from driftbandits.words import listed, verbatim

NOUNS = {"reward": "clicks", "final_share": "final share"}


def by_side(
    estimate: Estimate | float, below: str, above: str, unclear: str, of: float = 0.0
) -> str:
    """The words that fit where an interval lies, or an exact number."""
    if not isinstance(estimate, Estimate):
        estimate = Estimate(estimate, estimate, estimate, 0)
    return (unclear, above, below)[estimate.side(of)]


def ahead(first: str, second: str, gap: Estimate, unit: str = "clicks") -> str:
    """Say who has less regret, given the paired difference `first - second`."""
    first, second = (type_blind.shown(name, [gap]) for name in (first, second))
    words = verb(-gap)
    if words == TIES:
        return f"{first} and {second} tie"
    if words == UNCLEAR:
        hint = f"; {more} times the runs would tell" if (more := times_more(gap)) else ""
        return f"{first} and {second} cannot be told apart (a difference of {gap} {unit}{hint})"
    if words == LOSES:
        first, second, gap = second, first, -gap
    return f"{first} {BEATS} {second} by {-gap} {unit}"


def versus(results: Results, first: str, second: str, column: str = "regret") -> str:
    """`ahead`, with the gap also as a share of the loser's mean."""
    lead = lead_of(results, first, second, column)
    text = ahead(verbatim(first), verbatim(second), -lead)
    loser = second if lead.mean > 0 else first
    whole = results.mean(loser, column).mean
    if not lead.side() or whole <= 0:
        return text
    share = abs(lead.mean) / whole
    percent = f"{share:,.0%}" if share >= 0.1 else f"{100 * share:.2g}%"
    return f"{text}, or {percent} of {verbatim(loser)}'s {NOUNS.get(column, column)}"


def times(results: Results, first: str, second: str, column: str = "regret") -> str:
    """Say how many times `second`'s mean `first` has, or give both where a ratio means nothing."""
    top, bottom = results.mean(first, column), results.mean(second, column)
    ratio, what = results.ratio(first, second, column), column.replace("_", " ")
    first, second = results.name(first, verbatim), results.name(second, verbatim)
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
    """The best policy, then those that it does not measurably beat."""
    sign = 1 if column in LOSSES else -1
    labels = results if among is None else among
    ranked = sorted(labels, key=lambda label: sign * results[label][column].mean())
    return [k for k in ranked if verb(lead_of(results, k, ranked[0], column)) != LOSES]


def best(results: Results, among: Iterable[str] | None = None, column: str = "regret") -> str:
    """Say who has the least regret or the most of another column, or who may have."""
    labels = list(results if among is None else among)
    front = [results.name(label, verbatim) for label in leaders(results, labels, column)]
    prize = f"the least {column}" if column in LOSSES else f"the most {NOUNS.get(column, column)}"
    if len(front) == 1:
        return f"{front[0]} has {prize}"
    if len(front) == len(labels):
        return "no policy is measurably ahead"
    return f"{listed(front)} are too close to rank for {prize}"


def with_best(results: Results, groups: Mapping[str, Iterable[str]]) -> Results:
    """The race, and under each new label the one of its group that has the least mean regret."""
    chosen = {name: leaders(results, group)[0] for name, group in groups.items()}
    return results.renamed({label: label for label in results} | chosen)
