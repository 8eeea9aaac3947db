"""Recompute the published claims and their costs. `make results STUDIES=claims` runs this module."""

import copy
import json
import sys
from collections.abc import Sequence
from dataclasses import replace

import nbformat

from driftbandits.book.contents import Book
from driftbandits.book.plan import Planned, plan
from driftbandits.edition import published_claims
from driftbandits.edition.chapter import read
from driftbandits.edition.claims_file import Entry, entries
from driftbandits.edition.published_claims import Published
from driftbandits.engine.workers import Resources
from driftbandits.review.check import claim_cells
from driftbandits.running.execute import execute

ROUND = 200e-9  # seconds of one core for a round of the stored studies, on average
# For each part of the stored results, METER counts the rounds that were read and not computed.
METER = """import json as _json, time as _time
from driftbandits.studies.stored_runs import StoredRuns

_spared = {}

def _metered(self, world, *args, _results=StoredRuns.results, **kwargs):
    before = len(self.used) - len(self.computed)
    results = _results(self, world, *args, **kwargs)
    read, part = len(self.used) - len(self.computed) - before, self.part(self._number(world))
    _spared[part] = _spared.get(part, 0) + read * world.horizon
    return results

StoredRuns.results = _metered"""
PROBE = "print(_json.dumps([_time.process_time(), _spared]))"
NUDGE = """from driftbandits.studies.stored_runs import StoredRuns

def nudged(self, keys, table=StoredRuns._table):
    from random import Random
    size = 1e-9 * (self.part(keys[0][0]) == {part!r})  # too little to change what tuning picks
    noise = [1 + size * Random(run).random() for *_, run in keys]
    return {{k: column if k == "run" else column * noise for k, column in table(self, keys).items()}}

StoredRuns._table = nudged"""


def _probed(chapter: Planned) -> Planned:
    notebook = copy.deepcopy(chapter.notebook)
    for id, at in reversed(claim_cells(chapter.name).items()):
        notebook.cells.insert(at + 1, nbformat.v4.new_code_cell(PROBE, metadata={"tags": [id]}))
    notebook.cells.insert(0, nbformat.v4.new_code_cell(METER))
    return replace(chapter, notebook=notebook)


def _moved_by(part: str, chapter: Planned, claims: list[Entry]) -> set[str]:
    """The claims that rest on this part of the stored results, found by nudging its rows."""
    notebook = copy.deepcopy(chapter.notebook)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(NUDGE.format(part=part)))
    [(name, executed)] = execute([replace(chapter, notebook=notebook)], Resources.resolve())
    pairs = zip(claims, entries(read(name, executed)), strict=True)
    return {a.id for a, b in pairs if a.estimates != b.estimates}


def recompute(names: Sequence[str] = ()) -> None:
    """Build these chapters or all, with no cache, and note the cost so far after each claim."""
    book, found = Book(), dict(published_claims.load())
    chapters = {c.name: c for c in plan(book, names, "standard") if claim_cells(c.name)}
    built = dict(execute([_probed(c) for c in chapters.values()], Resources.resolve(cache="off")))
    for name, executed in built.items():
        probes = {tag: cell for cell in executed.cells for tag in cell.metadata.get("tags", [])}
        claims = entries(read(name, executed))
        costs = {claim.id: json.loads(probes[claim.id].outputs[0].text) for claim in claims}
        moved = {part: _moved_by(part, chapters[name], claims) for part in costs[claims[-1].id][1]}
        found = {id: claim for id, claim in found.items() if claim.chapter != name}
        for claim in claims:
            seconds, rounds = costs[claim.id]
            parts = [part for part in rounds if claim.id in moved[part]]
            seconds = round(seconds + ROUND * sum(rounds[part] for part in parts))
            found[claim.id] = Published(**dict(claim), seconds=seconds, rests_on=parts)
    order = book.chapters()
    published_claims.save(sorted(found.values(), key=lambda claim: order.index(claim.chapter)))


if __name__ == "__main__":
    recompute(sys.argv[1:])
