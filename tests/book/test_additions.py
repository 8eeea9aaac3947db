from pathlib import Path

import pytest
from helpers import refusal

from driftbandits.cli import main
from driftbandits.errors import BuildError
from driftbandits.review.pairs import sync

ENTRY = "@misc{mine, author = {Ann Example}, title = {Fading}, year = {2020}}"
FINDINGS = """
# %%
nb.table("best", {"news": {"use": "Pooled"}}, "Our advice.", headline=True)
nb.finding("A finding.", about="best")
"""


def test_a_reader_s_pages_references_claims_and_parameters_reach_the_report(book):
    (book.folder / "contents.yaml").write_text("Part: [notes.md, evolving_one, evolving_other]\n")
    (book.folder / "mine.bib").write_text(ENTRY, encoding="utf-8-sig")
    (book.folder / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    page = "# Notes\n\n{cite:t}`mine`, @@x, ![A dot](dot.svg), [unbuilt](evolving_other.ipynb)"
    (book.folder / "notes.md").write_text(page)
    with book.source("evolving_one").open("a") as file:
        file.write(FINDINGS)
    assert main(["report", "evolving_one", "-p", "flag", "false"]) == 0
    html = {path.stem: path.read_text() for path in Path("report/html").glob("*.html")}
    assert "Example [" in html["notes"] and "_images/dot.svg" in html["notes"]
    assert "Fading" in html["colophon"] and "<strong>flag = False" in html["colophon"]
    assert "My thesis" in html["scorecard"] and "does not hold here" in html["scorecard"]
    for text in "notes.html", "A finding.", "Our advice.":
        assert text in html["index"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("mine.bib", ENTRY[:30].encode(), "mine.bib cannot be read as BibTeX"),
        ("mine.bib", ENTRY.replace("mine", "deshpande2019").encode(), "has the key deshpande2019"),
        ("notes.md", "# Café".encode("latin-1"), "notes.md is not in UTF-8"),
        ("index.md", b"# Mine", "its own page called index"),
    ],
)
def test_a_bad_addition_is_refused_before_any_work(book, capsys, name, content, message):
    (book.folder / "contents.yaml").write_text("Part: [notes, index]\n")
    (book.folder / name).write_bytes(content)
    assert message in refusal(capsys, "report")
    assert not (book.root / "report").exists()


def test_a_name_used_twice_or_never_is_not_stored(book):
    with book.source("evolving_one").open("a") as file:
        file.write(FINDINGS + FINDINGS.replace('about="best"', 'about="bset"'))
    with pytest.raises(BuildError, match=r"(?s)'best' names several things.*about 'bset'"):
        sync(book, ["evolving_one"])
