"""The papers' verdicts on ten more seeds, stored for the scorecard. See docs/results.md."""

import json
import math
from importlib.metadata import version
from typing import Any

from driftbandits.edition.claims_file import Entry
from driftbandits.files import read_stored, write_atomically
from driftbandits.folders import RESULTS
from driftbandits.records.outputs import plain

FORMAT = 1
FILE = RESULTS / "seeds.json"
SEEDS = range(1, 11)
BUILDS = [("standard", 0), ("quick", 0), *(("standard", seed) for seed in SEEDS)]
# Chapters, and single claims, that the standard profile computes without stored runs.
AFRESH = (
    "decaying_model",
    "decaying_experiment/similar-when-small",
    "theorem_proof",
    "theorem_checks",
    "evolving_experiments",
    "evolving_dynamics",
    "evolving_optimum",
    "evolving_winners",
)


def is_swept(claim: Entry) -> bool:
    named = claim.chapter in AFRESH or claim.id in AFRESH
    return named and claim.source in ("Paper 1", "Paper 2")


def load() -> dict[str, list[dict[str, Any]]]:
    """For each claim's id, what each of `BUILDS` found."""
    return read_stored(FILE, FORMAT)["claims"]


def _summary(claim: Entry) -> dict[str, Any]:
    sizes, means = ([getattr(each, key) for each in claim.estimates] for key in ("n", "mean"))
    return {"outcome": claim.outcome, "test": claim.test, "n": sizes, "mean": plain(means, 6)}


def _agree(now: dict[str, Any], stored: dict[str, Any]) -> bool:
    return all(now[key] == stored[key] for key in ("outcome", "test", "n")) and all(
        a == b or (None not in (a, b) and math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-9))
        for a, b in zip(now["mean"], stored["mean"], strict=True)
    )


def across_seeds(claim: Entry, if_split: bool = False) -> str:
    """How many other seeds share this verdict, or "" unless the stored count is about this claim.

    It is so if the claim has the test, sample sizes and estimates of a stored build. That rules
    out every change of settings, sizes or code that matters, with no list of them to keep.
    With `if_split` it is "" too where all agree.
    """
    builds, now = load().get(claim.id, []), _summary(claim)
    this = next((build for build in builds if _agree(now, build)), None)
    if this is None or claim.changed:
        return ""
    others = [build for build in builds if build["seed"] in SEEDS and build is not this]
    same = sum(build["outcome"] == claim.outcome for build in others)
    if if_split and same == len(others):
        return ""
    count = f"{same or 'none'} of {len(others)} other seeds"
    if this["profile"] == "quick":
        return f"The standard profile gives this verdict on {count}."
    return f"The same verdict on {count}."


def save(claims: dict[str, list[dict[str, Any]]]) -> None:
    """Store what `load` gives, with a line for each build."""
    versions = {package: version(package) for package in ("driftbandits", "numba", "numpy")}
    about = {"format": FORMAT, "command": "make results STUDIES=seeds", "versions": versions}
    rows = ",\n".join(
        f'"{id}": [\n' + ",\n".join(map(json.dumps, builds)) + "]"
        for id, builds in sorted(claims.items())
    )
    write_atomically(FILE, f'{json.dumps(about)[:-1]}, "claims": {{\n{rows}}}}}\n'.encode())


def by_claim(found: list[list[Entry]]) -> dict[str, list[dict[str, Any]]]:
    """Summaries of the claims that each of `BUILDS` made."""
    summaries: dict[str, list[dict[str, Any]]] = {}
    for (profile, seed), claims in zip(BUILDS, found, strict=True):
        for claim in filter(is_swept, claims):
            row = {"profile": profile, "seed": seed, **_summary(claim)}
            summaries.setdefault(claim.id, []).append(row)
    return summaries
