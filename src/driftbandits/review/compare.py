"""What differs between two builds, from their claims.json."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from driftbandits.edition.claims_file import Build, Entry
from driftbandits.records.outputs import spelled
from driftbandits.review.estimates import moves
from driftbandits.templates import render
from driftbandits.words import listed

_ABSENT = object()


def _changed_values(first: dict[str, Any], second: dict[str, Any]) -> Iterator[str]:
    """One line for each change, with the chapters that both builds have and that share it."""
    chapters: dict[str, list[str]] = {}
    shared = [chapter for chapter in first if chapter in second]
    for chapter in shared:
        before, after = first[chapter] or {}, second[chapter] or {}
        for name in before | after:
            pair = before.get(name, _ABSENT), after.get(name, _ABSENT)
            if pair[0] != pair[1]:
                a, b = ("(absent)" if value is _ABSENT else spelled(value) for value in pair)
                chapters.setdefault(f"{name}: {a} -> {b}", []).append(chapter)
    for change, where in chapters.items():
        yield f"{change}, in {'every chapter' if where == shared and where[1:] else listed(where)}"


def _changed_verdict(a: Entry, b: Entry) -> str:
    reworded = " (the same outcome, at other settings)" * (a.outcome == b.outcome != "")
    return f"{a.id}: {a.verdict} -> {b.verdict}{reworded}"


def compare(first: Path, second: Path) -> tuple[str, int]:
    """The differences in words, and how many verdicts differ or are in one build only."""
    a, b = Build.read(first), Build.read(second)
    ours, theirs = ({claim.id: claim for claim in build.claims} for build in (a, b))
    pairs = [(claim, theirs[id]) for id, claim in ours.items() if id in theirs]
    verdicts = [_changed_verdict(x, y) for x, y in pairs if x.verdict != y.verdict]
    lone = [
        f"{id}: {claim.verdict}, only in {folder}"
        for folder, here, there in [(first, ours, theirs), (second, theirs, ours)]
        for id, claim in here.items()
        if id not in there
    ]
    same_seed = {x.id for x, _ in pairs if a.seed_of(x) == b.seed_of(x)}
    moved, note = moves({x.id: (x.estimates, y.estimates) for x, y in pairs}, same_seed)
    sections = {
        "Verdicts": verdicts,
        "Claims in one build only": lone,
        "Chapters in one build only": sorted(a.parameters.keys() ^ b.parameters.keys()),
        "Parameters": list(_changed_values(a.parameters, b.parameters)),
        "Versions": list(_changed_values(a.versions, b.versions)),
        "Tests": [f"{x.id}: {x.test} -> {y.test}" for x, y in pairs if x.test != y.test],
        "Estimates": moved,
    }
    sections = {title: lines for title, lines in sections.items() if lines}
    differing, folders = len(verdicts) + len(lone), {"first": first, "second": second}
    found = {"sections": sections, "differing": differing, "note": note, "shared": len(pairs)}
    return render("compare.txt", **folders, **found).rstrip(), differing
