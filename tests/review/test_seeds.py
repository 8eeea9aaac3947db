import json

import nbformat
import pytest

from driftbandits.book.contents import Book
from driftbandits.edition import seeds
from driftbandits.edition.chapter import read
from driftbandits.edition.claims_file import Entry, entries
from driftbandits.edition.seeds import BUILDS, across_seeds, is_swept
from driftbandits.errors import InputError
from driftbandits.review.seeds import recompute


def test_the_stored_counts_are_about_todays_claims():
    stored, remedy = seeds.load(), "run `make results STUDIES=seeds`"
    chapters = {name.partition("/")[0] for name in seeds.AFRESH}
    now = [
        claim
        for chapter in chapters
        for claim in entries(read(chapter, nbformat.read(Book().folder / f"{chapter}.ipynb", 4)))
        if is_swept(claim)
    ]
    assert stored
    assert {claim.id for claim in now} == stored.keys(), remedy
    for claim in now:
        assert [(each["profile"], each["seed"]) for each in stored[claim.id]] == BUILDS
        assert "other seeds" in across_seeds(claim), f"{claim.id} has changed; {remedy}"


def made(profile, seed, **change):
    claim = {
        "id": "evolving_optimum/it",
        "chapter": "evolving_optimum",
        "source": "Paper 2",
        "test": "A test.",
        "changed": [],
        "outcome": "fails" if seed in (3, 4) else "holds",
        "estimates": [{"mean": seed + 1 / 3, "n": 5 if profile == "quick" else 50}],
    } | change
    rest = {"name": "", "low": None, "high": None}
    return Entry(**claim | {"verdict": "", "estimates": [e | rest for e in claim["estimates"]]})


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setattr(seeds, "FILE", tmp_path / "seeds.json")
    seeds.save(seeds.by_claim([[made(*build)] for build in BUILDS]))


def test_the_count_is_of_other_seeds_at_the_standard_profile(stored):
    assert across_seeds(made("standard", 0)) == "The same verdict on 8 of 10 other seeds."
    assert across_seeds(made("standard", 3)) == "The same verdict on 1 of 9 other seeds."
    assert across_seeds(made("quick", 0)).startswith("The standard profile gives this verdict on 8")


@pytest.mark.parametrize(
    "change",
    [
        {"id": "evolving_optimum/new"},
        {"test": "Another test."},
        {"changed": ["matrix"]},
        {"estimates": [{"mean": 1 / 3, "n": 51}]},
        {"estimates": [{"mean": 0.34, "n": 50}]},
        {"estimates": []},
    ],
)
def test_another_experiment_gets_no_count(stored, change):
    assert across_seeds(made("standard", 0, **change)) == ""


def test_a_later_format_is_refused(stored):
    seeds.FILE.write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="format 2"):
        across_seeds(made("standard", 0))


def test_recomputing_stores_what_each_seed_found_and_keeps_the_rest(book, stored, monkeypatch):
    source = book.source("evolving_one")
    text = source.read_text().replace("My thesis", "Paper 2")
    source.write_text(text.replace("above(-1)", "above(p.seed)"))
    monkeypatch.setattr(seeds, "AFRESH", ["evolving_one/it"])
    monkeypatch.setattr(seeds, "BUILDS", [("quick", 0), ("standard", 1)])
    recompute(book)
    assert [each["outcome"] for each in seeds.load()["evolving_one/it"]] == ["fails", "holds"]
    assert "evolving_optimum/it" in seeds.load()
