"""Whether an estimate moved between two builds by more than chance."""

import math
import textwrap
from collections.abc import Collection

import numpy as np
from scipy import stats

from driftbandits.edition.records import Compared
from driftbandits.words import count

LEVEL = 0.05


def shown(found: Compared | None) -> str:
    if found is None:
        return "(absent)"
    if found.n:
        return f"{found.estimate:.5g} (n = {found.n:,})"
    return "undefined" if found.mean is None else f"{found.mean:.12g}"


def _error(of: Compared, towards: float) -> float:
    """A standard error, from the arm of the interval that faces the other estimate."""
    mean, low, high, n = of.estimate
    return (high - mean if towards > mean else mean - low) / float(stats.t.ppf(0.975, n - 1))


def p_value(a: Compared, b: Compared) -> float | None:
    """Welch's test, or `None` if there is no spread to judge by. An exact number has no error."""
    if a.mean is None or b.mean is None:
        return None
    sampled = [(_error(x, other), x.n) for x, other in [(a, b.mean), (b, a.mean)] if x.n]
    error = math.hypot(*(each for each, _ in sampled))
    if not error > 0:
        return None
    freedom = 1 / sum((each / error) ** 4 / (n - 1) for each, n in sampled)
    return float(2 * stats.t.sf(abs(a.mean - b.mean) / error, freedom))


def paired_p_value(a: Compared, b: Compared) -> float | None:
    """The paired t test on the runs that both have, or `None` if those were not recorded."""
    first, second = (np.array(each.runs.split(), float) for each in (a, b))
    if (shared := min(len(first), len(second))) < 2 or a.mean is None or b.mean is None:
        return None
    gaps = first[:shared] - second[:shared]
    if not np.abs(gaps).max() > 1e-6 * np.abs(first).max():  # the same runs, as they were rounded
        return 1.0 if shared == min(a.n, b.n) else p_value(a, b)
    error = gaps.std(ddof=1) / math.sqrt(shared)
    return float(2 * stats.t.sf(abs(gaps.mean()) / error, shared - 1)) if error else 0.0


def beyond_chance(p_values: list[float]) -> float:
    """Holm's rule: a p-value under this counts, allowing for how many there are."""
    for rank, p in enumerate(sorted(p_values)):
        if p >= LEVEL / (len(p_values) - rank):
            return p
    return math.inf


def _same(a: Compared, b: Compared) -> bool:
    return a.n == b.n and all(
        x == y or (None not in (x, y) and math.isclose(x, y, rel_tol=1e-9))  # not the last bits
        for x, y in ((getattr(a, end), getattr(b, end)) for end in ("mean", "low", "high"))
    )


def moves(
    claims: dict[str, tuple[list[Compared], list[Compared]]], same_seed: Collection[str] = ()
) -> tuple[list[str], str]:
    """Lines on each claim's estimates that differ, and a note on how they were judged.

    The claims in `same_seed` had the same random numbers in both builds, so their runs are paired.
    """
    changed: dict[tuple[str, str], tuple[Compared | None, Compared | None, float | None]] = {}
    unpaired = set()
    for claim, sides in claims.items():
        before, after = ({each.name: each for each in side} for side in sides)
        for name in before | after:
            a, b = before.get(name), after.get(name)
            if not (a and b):
                changed[claim, name] = a, b, None
            elif not _same(a, b):
                paired = paired_p_value(a, b) if claim in same_seed else None
                changed[claim, name] = a, b, p_value(a, b) if paired is None else paired
                if claim in same_seed and paired is None:
                    unpaired.add((claim, name))
    p_values = [p for _, _, p in changed.values() if p is not None]
    limit, lines, last = beyond_chance(p_values), [], None
    for (claim, name), (a, b, p) in changed.items():
        if not (a and b):
            judgement = "in one build only"
        elif p is None:
            judgement = "no interval to judge by" if a.n or b.n else "exact, so not chance"
        elif p >= limit and (claim, name) in unpaired:
            judgement = "not judged: the builds share a seed, and one recorded no runs to pair"
        else:
            judgement = f"{'MORE THAN CHANCE' if p < limit else 'within chance'}, p = {p:.2g}"
            judgement += ", paired" * (claim in same_seed and (claim, name) not in unpaired)
        lines += [claim] * (claim != last)
        lines.append(f"  {name}: {shown(a)} -> {shown(b)}; {judgement}")
        last = claim
    return lines, _note(sum(p < limit for p in p_values), len(p_values)) if p_values else ""


def _note(moved: int, tested: int) -> str:
    return textwrap.fill(
        f"Of {count(tested, 'changed estimate')} with intervals, {moved or 'none'} moved by more "
        "than chance, at 5% with Holm's allowance for the number of tests. Runs with the same "
        "seed are paired, and independent ones have Welch's test.",
        width=100,
    )
