"""Every chapter, at one setting away from its defaults."""

import re

import pytest

from driftbandits.book.contents import Book
from driftbandits.book.plan import plan
from driftbandits.edition import notes
from driftbandits.edition.chapter import read
from driftbandits.engine.workers import Resources
from driftbandits.running.execute import execute

pytestmark = pytest.mark.slow

BOOK = Book()
REVERSED = "matrix", "[[0.3, 0.1], [0.1, 0.2]]"  # on which BE beats RBAE
AWAY = {chapter: REVERSED for chapter in BOOK.chapters() if chapter.startswith("evolving")} | {
    "decaying_model": ("shape", "exponential"),
    "decaying_experiment": ("shape", "exponential"),
    "theorem_proof": ("K", 7),
    "theorem_checks": ("K", 7),
    "theorem_guarantee": ("arms", 7),
    "decaying_stress": ("horizon", 2000),
    "decaying_real": ("horizon", 2000),
    "decaying_pooled": ("horizon", 2000),
    "own_policy": ("horizon", 1500),
    "own_world": ("horizon", 1500),
    "own_log": ("horizon", 1500),
    "appendix_ceiling": ("features", 5),
}
UNWORDED = re.compile(
    r"\b(nan|inf|None)\b|(?<![\d,.])1 (runs|worlds|clicks)\b|[a-z]\.\.(?!\.)| [.,] "
)


@pytest.fixture(scope="module")
def away():
    planned = [plan(BOOK, [name], "quick", overrides=[AWAY[name]])[0] for name in BOOK.chapters()]
    return {name: read(name, executed) for name, executed in execute(planned, Resources.resolve())}


@pytest.mark.parametrize("name", BOOK.chapters())
def test_the_words_follow_the_setting(away, name):
    chapter, (parameter, _) = away[name], AWAY[name]
    assert parameter in chapter.changed and chapter.loose_ends() == []
    texts = [each.data.get("text/markdown", "") for each in notes.outputs(chapter.notebook)]
    assert [
        text for text in texts if UNWORDED.search(re.sub(r"(?s)\$.*?\$|`.*?`", "x", text))
    ] == []
    for claim in chapter.claims:
        assert chapter.evidence(claim), f"{claim.name} cites no figure or table"
        if claim.changed:
            assert "reproduced" not in claim.verdict and f"`{parameter}`" in claim.evidence


def test_a_reversed_ranking_is_reported(away):
    chapter = away["evolving_experiments"]
    assert chapter.items["far-apart-order"].verdict == "does not hold here"
    assert re.search(r"It loses to [^.]*\bBE\b[^.]*first matrix", chapter.briefs[0])
