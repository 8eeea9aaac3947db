"""Words that fit a result, ties and zeros included."""

import math
import re
from collections.abc import Iterable
from typing import Any

from driftbandits.engine.results import Results
from driftbandits.stats import Estimate, times_more

_QUOTED = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")  # as `repr` writes it
_PLAIN = re.compile(r"[A-Za-z0-9 ,.:;()'+-]*")


def one_line(text: str) -> str:
    return " ".join(text.split())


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


def listed(items: Iterable[Any], empty: str = "none") -> str:
    *most, last = [str(item) for item in items] or [empty]
    return f"{', '.join(most)} and {last}" if most else last


def count(number: int, noun: str, plural: str | None = None) -> str:
    """1 run, or 2,000 runs."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def power_of_ten(value: float) -> str:
    """2.0×10⁸, or 10⁸."""
    digits, exponent = f"{value:.1e}".split("e")
    raised = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{digits}×10{raised}".removeprefix("1.0×")


def verbatim(text: Any, *, quoted: bool = False) -> str:
    """A reader's text in a form that no Markdown, HTML or TeX in it can escape from.

    With `quoted`, plain sentences stay as they are, and only the names that they quote are marked.
    """
    if quoted:
        pieces = _QUOTED.split(text)
        if all(_PLAIN.fullmatch(ours) for ours in pieces[::2]):
            pieces[1::2] = [f"“{verbatim(name[1:-1])}”" for name in pieces[1::2]]
            return "".join(pieces)
    line = one_line(str(text))
    if re.fullmatch(r"[^\W_](?:[^\W_]|[ .,=()+-])*", line):
        return line
    return as_code(line)


def as_code(line: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"
