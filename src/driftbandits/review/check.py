"""Run a published claim again from nothing, and set the two results side by side."""

import difflib
import json
from pathlib import Path

import nbformat

from driftbandits.book.contents import Book
from driftbandits.book.plan import Planned, plan
from driftbandits.edition import published_claims
from driftbandits.edition.chapter import read
from driftbandits.edition.claims_file import Entry, entries
from driftbandits.edition.notes import note
from driftbandits.edition.published_claims import Published
from driftbandits.engine.environment import variables
from driftbandits.engine.workers import Resources
from driftbandits.errors import InputError
from driftbandits.folders import REAL_DATA
from driftbandits.review.estimates import shown
from driftbandits.running.execute import execute
from driftbandits.studies.stored_runs import AFRESH
from driftbandits.words import aligned, count


def find(typed: str) -> Published:
    claims, wanted = published_claims.load(), typed.strip().lower()
    if wanted in claims:
        return claims[wanted]

    def likeness(id: str) -> float:
        parts = id, *id.split("/")
        return (wanted in id) + max(
            difflib.SequenceMatcher(None, wanted, part).ratio() for part in parts
        )

    nearest = "".join(f"\n  {id}" for id in sorted(claims, key=likeness, reverse=True)[:5])
    raise InputError(
        f"no claim has the id {typed!r}; the scorecard has them all. Nearest:{nearest}"
    )


def claim_cells(chapter: str) -> dict[str, int]:
    """The place of the cell that makes each claim, by the chapter's stored outputs."""
    cells = nbformat.read(Book().source(chapter).with_suffix(".ipynb"), 4).cells
    notes = ((at, note(out)) for at, cell in enumerate(cells) for out in cell.get("outputs", []))
    return {f"{chapter}/{n['details']['id']}": at for at, n in notes if n.get("role") == "claim"}


def as_far_as(claim: Published, seed: str, data: Path | None) -> Planned:
    """The package's own chapter, whatever copy is in the working folder."""
    if claim.needs_data and not data:
        raise InputError(
            f"{claim.id} rests on real curves, and their data is not in the package. "
            f"Download {REAL_DATA} of UCI data set 432, and give it as --data FILE"
        )
    values = [("seed", seed), *([("data", str(data))] if claim.needs_data else [])]
    [chapter] = plan(Book(), [claim.chapter], "standard", None, values)
    del chapter.notebook.cells[claim_cells(claim.chapter)[claim.id] + 1 :]
    return chapter


def duration(seconds: float) -> str:
    """In words as rough as the estimate is."""
    if seconds < 45:
        return "under a minute"
    if seconds < 5400:
        return f"about {count(int(float(f'{max(seconds / 60, 1):.1g}')), 'minute')}"
    return f"about {count(round(seconds / 3600), 'hour')}"


def rerun(claim: Published, chapter: Planned, resources: Resources) -> Entry:
    with variables(**{AFRESH: json.dumps([chapter.values["seed"], claim.rests_on])}):
        [(name, executed)] = execute([chapter], resources)
    found = {each.id: each for each in entries(read(name, executed))}
    return found.get(claim.id) or Entry(id=claim.id, verdict="not made", estimates=[])


def side_by_side(published: Entry, now: Entry, seed: int) -> list[str]:
    old, new = ({each.name: each for each in claim.estimates} for claim in (published, now))
    rows = [("", "published (seed 0)", f"now (seed {seed})")]
    rows += [(name, shown(old.get(name)), shown(new.get(name))) for name in old | new]
    rows.append(("verdict", published.verdict, now.verdict))
    return aligned(rows)
