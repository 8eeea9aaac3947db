"""Recompute the published claims and their costs. `make results STUDIES=claims` runs this module."""

import json
import sys
from collections.abc import Sequence

import nbformat

from driftbandits.book.contents import Book
from driftbandits.book.plan import plan
from driftbandits.edition import published_claims
from driftbandits.edition.chapter import read
from driftbandits.edition.claims_file import entries
from driftbandits.edition.published_claims import Published
from driftbandits.engine.workers import Resources
from driftbandits.review.check import claim_cells
from driftbandits.running.execute import execute

ROUND = 200e-9  # seconds of one core for a round of the stored studies, on average
PROBE = """import json, time
from driftbandits.studies.stored_runs import StoredRuns
print(json.dumps([time.process_time(), StoredRuns.spared]))"""


def recompute(names: Sequence[str] = ()) -> None:
    """Build these chapters or all, with no cache, and note the cost so far after each claim."""
    book, found = Book(), dict(published_claims.load())
    chapters = [c for c in plan(book, names, "standard") if claim_cells(c.name)]
    for chapter in chapters:
        for id, at in reversed(claim_cells(chapter.name).items()):
            probe = nbformat.v4.new_code_cell(PROBE, metadata={"tags": [id]})
            chapter.notebook.cells.insert(at + 1, probe)
    for name, executed in execute(chapters, Resources.resolve(cache="off")):
        probes = {tag: cell for cell in executed.cells for tag in cell.metadata.get("tags", [])}
        found = {id: claim for id, claim in found.items() if claim.chapter != name}
        for claim in entries(read(name, executed)):
            seconds, rounds = json.loads(probes[claim.id].outputs[0].text)
            cost = round(seconds + ROUND * sum(rounds.values()))
            found[claim.id] = Published(**dict(claim), seconds=cost, needs_data="real" in rounds)
    order = book.chapters()
    published_claims.save(sorted(found.values(), key=lambda claim: order.index(claim.chapter)))


if __name__ == "__main__":
    recompute(sys.argv[1:])
