import json
import math
import re

import nbformat
import pytest
from helpers import refusal

from driftbandits.book.contents import Book
from driftbandits.cli import main
from driftbandits.decaying.world import NewsWorld
from driftbandits.edition import published_claims
from driftbandits.edition.chapter import read
from driftbandits.edition.claims_file import entries
from driftbandits.review import check
from driftbandits.studies.stored_runs import AFRESH, StoredRuns

CHEAP = "evolving_experiments/far-apart-order"
REMEDY = "run `make results STUDIES=claims`"


def test_the_published_claims_are_todays():
    """The stored notebooks have the quick profile, so only estimates of one size must agree."""
    book, published = Book(), published_claims.load()
    notebooks = {c: nbformat.read(book.folder / f"{c}.ipynb", 4) for c in book.chapters()}
    now = [claim for name, each in notebooks.items() for claim in entries(read(name, each))]
    assert [(c.id, c.statement) for c in now] == [(k, c.statement) for k, c in published.items()], (
        REMEDY
    )
    pairs = [
        (claim.id, a.mean, b.mean)
        for claim in now
        for a, b in zip(claim.estimates, published[claim.id].estimates, strict=False)
        if (claim.test, a.name, a.n) == (published[claim.id].test, b.name, b.n) and a.n > 10
    ]
    assert len(pairs) > 100
    assert [id for id, a, b in pairs if not math.isclose(a, b, rel_tol=1e-6)] == [], REMEDY


def test_an_unknown_id_gets_the_nearest(capsys):
    assert CHEAP in refusal(capsys, "check", "far-apart").splitlines()[1]


def test_a_claim_on_real_curves_asks_for_the_data(capsys):
    assert "--data FILE" in refusal(capsys, "check", "decaying_real/real-traffic")
    assert "--data" in published_claims.command(
        published_claims.load()["decaying_real/real-traffic"]
    )


def test_a_check_reads_no_stored_row_and_keeps_the_published_size(monkeypatch):
    world = NewsWorld(horizon=10**5)
    runs = StoredRuns("figure4").runs_held(world, 0, ["random"])
    parts = published_claims.load()["decaying_experiment/similar-when-small"].rests_on
    assert len(parts) == 1  # of the file's horizons, only this one
    monkeypatch.setenv(AFRESH, json.dumps([7, parts]))
    assert StoredRuns("figure4").runs_held(world, 7, ["random"]) == runs > 0
    monkeypatch.setenv(AFRESH, json.dumps([0, parts]))
    stored = StoredRuns("figure4", lambda world: 0)
    stored.results(world, ["random"], 2, 0)
    assert stored.provenance() == "2 runs were computed for this build."


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (9, "under a minute"),
        (50, "about 1 minute"),
        (1130, "about 20 minutes"),
        (7000, "about 2 hours"),
    ],
)
def test_the_wait_is_given_roughly(seconds, words):
    assert check.duration(seconds) == words


def test_the_published_estimates_come_back(capsys):
    assert main(["check", CHEAP]) == 0
    out = capsys.readouterr().out
    rows = [re.split(r"  +", line) for line in out.splitlines() if "(n = 500)" in line]
    assert len(rows) == 2 and all(old == new for _, old, new in rows)
    assert (
        out.index("this takes") < out.index("published (seed 0)") < out.index("The verdict stands")
    )


def test_another_verdict_is_status_1(capsys):
    assert main(["check", CHEAP, "--seed", "6"]) == 1  # seeds.json has "partly" there
    out, err = capsys.readouterr()
    assert re.search("verdict +reproduced with caveats +reproduced in part", out)
    assert "does not stand" in err
