"""What differs between two builds, from their claims.json."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from driftbandits.inputs import InputError
from driftbandits.notebook.words import count, listed
from driftbandits.report.compare_estimates import Recorded, moves
from driftbandits.report.sweep_grid import spelled

FORMAT = 1
_ABSENT = object()


class Claim(BaseModel):
    id: str
    verdict: str
    outcome: str = ""
    test: str = ""
    estimates: list[Recorded]


class Build(BaseModel):
    format: Literal[1]
    claims: list[Claim]
    parameters: dict[str, dict[str, Any] | None] = {}
    versions: dict[str, dict[str, Any] | None] = {}

    def seed_of(self, claim: Claim) -> Any:
        """None for a chapter without that parameter, whose runs are the same in every build."""
        return (self.parameters.get(claim.id.partition("/")[0]) or {}).get("seed")

    def by_id(self) -> dict[str, Claim]:
        return {claim.id: claim for claim in self.claims}


def read_build(folder: Path) -> Build:
    path = folder / "claims.json"
    if not path.is_file():
        raise InputError(
            f"{folder} has no claims.json; name a folder that `report` or `render` wrote as HTML, "
            "and build it again if version 0.1.0 wrote it"
        )
    try:
        content = json.loads(path.read_bytes())
        found = content.get("format") if isinstance(content, dict) else None
        if not (isinstance(found, int) and found > FORMAT):
            return Build.model_validate(content)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"])) or "its top level"
        raise InputError(f"{path} is not a build's record (see {where}); build it again") from None
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}); build it again") from None
    raise InputError(f"{path} has format {found}; this version reads {FORMAT}, so upgrade it")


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


def _changed_verdict(a: Claim, b: Claim) -> str:
    reworded = " (the same outcome, at other settings)" * (a.outcome == b.outcome != "")
    return f"{a.id}: {a.verdict} -> {b.verdict}{reworded}"


def compare(first: Path, second: Path) -> tuple[str, int]:
    """The differences in words, and how many verdicts differ or are in one build only."""
    a, b = read_build(first), read_build(second)
    ours, theirs = a.by_id(), b.by_id()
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
    lines = [f"{first} -> {second}", f"{count(len(pairs), 'claim')} in both."]
    for title, found in sections.items():
        lines += ["", title, *(f"  {line}" for line in found)] if found else []
    if not any(sections.values()):
        lines.append("No parameter, version, verdict or estimate differs.")
    elif not verdicts + lone:
        lines[1] += " No verdict differs."
    if note:
        lines += ["", note]
    return "\n".join(lines), len(verdicts) + len(lone)
