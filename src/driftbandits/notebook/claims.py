"""A claim, with everything that the scorecard and a referee need to know about it."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from driftbandits.errors import InputError
from driftbandits.notebook.chosen import Parameters, settings_and_changes
from driftbandits.notebook.outputs import emit
from driftbandits.records import verdicts
from driftbandits.records.outputs import plain, stable_name
from driftbandits.records.verdicts import AGAINST, FOR, UNCLEAR, Comparison
from driftbandits.stats import Sampled, times_more
from driftbandits.words import as_code, listed, one_line

PAIRED_RUNS = 2000  # of an estimate, that are recorded so that `compare` can pair two builds


def _names(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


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
    return f"About {max(filter(None, needed))} times the runs would settle {which}."


def _remarks(
    comparisons: Collection[Comparison], sides: list[str], caveat: str, changed: list[str]
) -> str:
    """What a reader needs, beyond the evidence, to follow the verdict."""
    remarks, counts = [], Counter(sides)
    if len(counts) > 1:
        words = {FOR: "for", AGAINST: "against", UNCLEAR: "too close to call"}
        tally = listed(f"{counts[side]} {word}" for side, word in words.items() if counts[side])
        remarks.append(f"Of {len(comparisons)} comparisons: {tally}.")
    if UNCLEAR in counts and AGAINST not in counts:
        remarks.append(_runs_remark(comparisons))
    if caveat:
        remarks.append(f"*Caveat:* {caveat}")
    return " ".join([*remarks, verdicts.changes_remark(changed)])


def to_test(p: Parameters, **changes: Any) -> str:
    """A sentence with the command that would test a claim."""
    return f"To test it, run {as_code(p._command(**changes))}."


def claim(
    id: str,
    source: str,
    statement: str,
    *,
    test: str,
    evidence: str,
    shown_in: str | Iterable[str] = (),
    comparisons: Mapping[str, Comparison],
    caveat: str | None = None,
    settings: str | Iterable[str] | None = None,
    untested: str = "",
) -> None:
    """Judge a claim by its comparisons, show it, and give it a row of the scorecard.

    `shown_in` names the figures and tables that are its evidence. `settings` names the parameters
    whose defaults the claim was made for: by default all but the profile, the seed, sample sizes
    and the reader's policies. `untested`, unless it is empty, says why this run cannot judge it.
    """
    if untested:
        evidence, comparisons, caveat = untested, {}, None
    estimates = [_recorded(name, each) for name, each in comparisons.items()]
    sides, caveat = verdicts.sides(list(comparisons.values())), one_line(caveat or "")
    estimates = [each | {"side": side} for each, side in zip(estimates, sides, strict=True)]
    settings, changed = settings_and_changes(None if settings is None else _names(settings))
    outcome, source = verdicts.outcome(sides, bool(caveat)), one_line(source)
    row = {
        "id": stable_name(id),
        "source": source,
        "statement": one_line(statement),
        "test": one_line(test),
        "evidence": one_line(
            f"{evidence} {_remarks(comparisons.values(), sides, caveat, changed)}"
        ),
        "shown_in": [stable_name(name) for name in _names(shown_in)],
        "estimates": estimates,
        "caveat": caveat,
        "settings": settings,
        "changed": changed,
        "outcome": outcome,
        "verdict": verdicts.verdict(outcome, source, bool(changed)),
    }
    text = "**{statement}** *Test:* {test} *Result:* {evidence} Verdict: **{verdict}**."
    emit(text.format(**row), "claim", plain(row))
