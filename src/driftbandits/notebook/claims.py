"""A claim, with everything that the scorecard and a referee need to know about it."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from driftbandits.errors import InputError
from driftbandits.notebook.chosen import Parameters, settings_and_changes
from driftbandits.notebook.outputs import emit
from driftbandits.notebook.samples import Names, names, sample_size
from driftbandits.records import verdicts
from driftbandits.records.outputs import plain, stable_name
from driftbandits.records.standings import MOST_NAMED, Record
from driftbandits.records.verdicts import AGAINST, FOR, UNCLEAR, Comparison
from driftbandits.stats import Sampled, times_more
from driftbandits.words import as_code, one_line, sentence, some

PAIRED_RUNS = 2000  # of an estimate, that are recorded so that `compare` can pair two builds


def _recorded(name: str, comparison: Comparison) -> dict[str, Any]:
    if not isinstance(comparison, Comparison):
        raise InputError(
            f"say what the claim requires of {name!r}: "
            "pass it through above, below, at_least, at_most or within"
        )
    estimate, low, high, strict = comparison
    requires = {"low": low, "high": high, "strict": strict}
    record = {"name": name, **estimate._asdict(), "requires": requires, "side": comparison.side}
    if isinstance(estimate, Sampled):  # as one string, or a file would give each a line
        record["runs"] = " ".join(f"{value:.7g}" for value in estimate.sample.values[:PAIRED_RUNS])
    return record


def _runs_remark(comparisons: Iterable[Comparison]) -> str:
    """What it would take to settle the comparisons that are too close to call."""
    needed = [
        times_more(each.estimate, min(each[1:3], key=lambda end: abs(end - each.estimate.mean)))
        for each in comparisons
        if each.side == UNCLEAR
    ]
    if not any(needed):
        return ""
    which = "it" if len(needed) == 1 else "them" if all(needed) else "some of them"
    return f"A sample about {max(filter(None, needed))} times as large would settle {which}."


def _estimates(comparisons: Mapping[str, Comparison], sides: list[str]) -> str:
    """The evidence of a claim that gives none: its few estimates, or one that decides it."""
    if len(comparisons) > MOST_NAMED:
        worst = min(sides, key=[AGAINST, UNCLEAR, FOR].index)
        deciding = [name for name, side in zip(comparisons, sides, strict=True) if side == worst]
        name = min(deciding, key=lambda name: _margin(comparisons[name]))
        which = "The narrowest pass" if worst == FOR else "The worst case"
        return f"{which} is {_named(name, comparisons[name])}"
    return "; ".join(_named(name, each) for name, each in comparisons.items())


def _margin(comparison: Comparison) -> float:
    estimate, low, high, _ = comparison
    return min(estimate.mean - low, high - estimate.mean)


def _named(name: str, comparison: Comparison) -> str:
    estimate = comparison.estimate
    return f"{name}: {estimate}" if estimate.n else f"{name}: {estimate.mean:,.4g}"


def _exceptions(cases: list[str], sides: list[str]) -> str:
    """Where a claim of mixed fortunes falls short."""
    if len(set(sides)) < 2:
        return ""
    worst = AGAINST if AGAINST in sides else UNCLEAR
    short = [name for name, side in zip(cases, sides, strict=True) if side == worst]
    outcome = "fails" if worst == AGAINST else "is too close to call"
    where = f" ({'; '.join(short)})" if len(short) < MOST_NAMED else ""
    return f"The test {outcome} in {some((side == worst for side in sides), 'case')}{where}."


def _evidence(
    given: Any, comparisons: Mapping[str, Comparison], sides: list[str], unit: str | None
) -> str:
    """With what a reader needs to follow the verdict."""
    text = sentence(_estimates(comparisons, sides) if given is None else given)
    size = sample_size([each.estimate for each in comparisons.values()], unit=unit)
    if size and not re.search(r"\d (runs?|matrix|matrices)\b", text) and size not in text:
        text = f"{text} From {size}."
    told = isinstance(given, Record) and AGAINST in sides
    remarks = [text, "" if told else _exceptions(list(comparisons), sides)]
    if UNCLEAR in sides and AGAINST not in sides:
        remarks.append(_runs_remark(comparisons.values()))
    return " ".join(remarks)


def to_test(p: Parameters, **changes: Any) -> str:
    """A sentence with the command that would test a claim."""
    return f"To test the claim, run {as_code(p._command(**changes))}."


def claim(
    id: str,
    source: str,
    statement: str,
    *,
    test: str,
    evidence: Any = None,
    shown_in: Names = (),
    comparisons: Mapping[str, Comparison],
    caveat: Any = None,
    settings: Names | None = None,
    untested: str | None = "",
    unit: str | None = None,
) -> None:
    """Judge a claim by its comparisons, show it, and give it a row of the scorecard.

    `shown_in` names the figures and tables that are its evidence. `settings` names the parameters
    whose defaults the claim was made for: by default all but the profile, the seed, sample sizes
    and the reader's policies. `untested`, unless it is empty, says why this run cannot judge it.
    """
    if untested:
        evidence, comparisons, caveat = untested, {}, None
    estimates = [_recorded(name, each) for name, each in comparisons.items()]
    sides, caveat = verdicts.sides(list(comparisons.values())), sentence(caveat or "")
    estimates = [each | {"side": side} for each, side in zip(estimates, sides, strict=True)]
    settings, changed = settings_and_changes(None if settings is None else names(settings))
    outcome, source = verdicts.outcome(sides, bool(caveat)), one_line(source)
    remarks = [_evidence(evidence, comparisons, sides, unit)]
    remarks += [f"*Caveat:* {caveat}"] * bool(caveat) + [verdicts.changes_remark(changed)]
    row = {
        "id": stable_name(id),
        "source": source,
        "statement": one_line(statement),
        "test": one_line(test),
        "evidence": one_line(" ".join(remarks)),
        "shown_in": [stable_name(name) for name in names(shown_in)],
        "estimates": estimates,
        "caveat": caveat,
        "settings": settings,
        "changed": changed,
        "outcome": outcome,
        "verdict": verdicts.verdict(outcome, source, bool(changed)),
    }
    text = "**{statement}** *Test:* {test} *Result:* {evidence} Verdict: **{verdict}**."
    emit(text.format(**row), "claim", plain(row))
