"""What a claim requires of each estimate, and the one rule that turns those into a verdict."""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import NamedTuple

from driftbandits.errors import InputError
from driftbandits.stats import Estimate
from driftbandits.words import listed

FOR, AGAINST, UNCLEAR = "for", "against", "unclear"
_UNDECIDED = {"undecided": "undecided at this size", "untested": "not tested"}
WORDING = {
    scale: dict(zip(("holds", "caveats", "partly", "fails"), words, strict=True)) | _UNDECIDED
    for scale, words in {
        "paper": ("reproduced", "reproduced with caveats", "reproduced in part", "not reproduced"),
        "target": ("met", "met with caveats", "met in part", "missed"),
        "other": ("holds", "holds with caveats", "holds in part", "does not hold"),
        "away": (
            "holds here",
            "holds here with caveats",
            "holds here in part",
            "does not hold here",
        ),
    }.items()
}


class Comparison(NamedTuple):
    """An estimate and the range that a claim needs it in. A strict range leaves out its ends."""

    estimate: Estimate
    low: float
    high: float
    strict: bool

    @property
    def side(self) -> str:
        """For if the whole interval is in the range, against if none of it is, or else unclear."""
        _, low, high, _ = self.estimate
        if self.strict:
            inside = (self.low < low or self.low == -math.inf == low) and (
                high < self.high or high == math.inf == self.high
            )
            outside = high <= self.low or low >= self.high
        else:
            inside = self.low <= low and high <= self.high
            outside = high < self.low or low > self.high
        return FOR if inside else AGAINST if outside else UNCLEAR


def _compare(value: Estimate | float, low: float, high: float, strict: bool) -> Comparison:
    if not low <= high:
        raise InputError(f"no number is between {low} and {high}; give the lower limit first")
    if not isinstance(value, Estimate):
        value = Estimate(float(value), float(value), float(value), 0)  # exact: no samples
    return Comparison(value, float(low), float(high), strict)


def above(estimate: Estimate | float, limit: float = 0.0) -> Comparison:
    """The claim needs `estimate > limit`."""
    return _compare(estimate, limit, math.inf, strict=True)


def below(estimate: Estimate | float, limit: float = 0.0) -> Comparison:
    """The claim needs `estimate < limit`."""
    return _compare(estimate, -math.inf, limit, strict=True)


def at_least(estimate: Estimate | float, limit: float) -> Comparison:
    """The claim needs `estimate >= limit`."""
    return _compare(estimate, limit, math.inf, strict=False)


def at_most(estimate: Estimate | float, limit: float) -> Comparison:
    """The claim needs `estimate <= limit`. "No worse, within 5%" is `at_most(ratio, 1.05)`."""
    return _compare(estimate, -math.inf, limit, strict=False)


def within(estimate: Estimate | float, low: float, high: float) -> Comparison:
    """The claim needs `low <= estimate <= high`."""
    return _compare(estimate, low, high, strict=False)


def sides(comparisons: Sequence[Comparison]) -> list[str]:
    """Each one's side in a claim that needs them all.

    One of many near-ties would fall against it by chance, so for that the intervals are widened by
    the number of sampled comparisons that are not for it (Bonferroni's rule).
    """
    doubtful = sum(each.side != FOR and each.estimate.n > 0 for each in comparisons)
    quantile = NormalDist().inv_cdf
    stretch = quantile(0.025 / max(doubtful, 1)) / quantile(0.025)

    def widened(comparison: Comparison) -> Comparison:
        mean, low, high, n = comparison.estimate
        if stretch == 1 or not math.isfinite(mean):
            return comparison
        wider = Estimate(mean, mean - stretch * (mean - low), mean + stretch * (high - mean), n)
        return comparison._replace(estimate=wider)

    return [widened(each).side if each.side == AGAINST else each.side for each in comparisons]


def outcome(sides: Iterable[str], caveat: bool = False) -> str:
    """A claim needs all its comparisons, so one against it is enough, whatever the caveat."""
    found = set(sides)
    if AGAINST in found:
        return "fails"
    if found == {FOR}:
        return "caveats" if caveat else "holds"
    return "partly" if FOR in found else "undecided" if found else "untested"


def verdict(result: str, source: str, away: bool) -> str:
    """An outcome in words. Only at a paper's own settings can it be a failed reproduction."""
    scale = {"Paper 1": "paper", "Paper 2": "paper", "This report": "target"}.get(source, "other")
    return WORDING["away" if away else scale][result]


def changes_remark(changed: list[str]) -> str:
    return f"This run changes {listed(f'`{name}`' for name in changed)}." if changed else ""
