"""Policies link to the glossary, and numbered statements to where they are made."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from driftbandits.book.contents import Book
from driftbandits.edition import notes
from driftbandits.edition.chapter import edition
from driftbandits.formats.html.site import write_html
from driftbandits.races.catalogue import DECAYING, EVOLVING
from driftbandits.records.outputs import NOTEBOOK_METADATA

NOT_PROSE = """pre, code, script, svg, select, .math, h1, h2, h3, h4, .admonition-title, .citation,
    .toctree-wrapper, .as-written, .live"""
MENTION = re.compile(
    r"(Lemma|Theorem|Proposition|Algorithm|Chapter)s?\s\d|[Tt]he appendix"
    r"|(next|previous|last|later|earlier|first|second) chapter"
)


def prose(path):
    article = BeautifulSoup(path.read_text("utf-8"), "html.parser").select_one("article")
    for element in article.select(NOT_PROSE):
        element.extract()
    return article


@pytest.fixture(scope="module")
def pages(site):
    return {path.stem: prose(path) for path in site.glob("*.html") if path.stem != "search"}


def test_no_statement_or_chapter_is_mentioned_without_a_link(pages):
    bare = [
        (name, str(text))
        for name, page in pages.items()
        for text in page.find_all(string=MENTION)
        if not text.find_parent("a")
    ]
    assert bare == []


def test_a_mention_leads_to_the_statement_of_that_number(site, pages):
    links = [(n, a) for n, page in pages.items() for a in page.select("a.to-statement")]
    assert {"Theorem 1", "Algorithm 1"} <= {link.text for _, link in links}
    for name, link in links:
        file, label = link["href"].split("#")
        html = (site / (file or f"{name}.html")).read_text("utf-8")
        title = html.split(f'id="{label}"', 1)[1].split("</p>")[0]
        assert " ".join(link.text.split()) in title
        assert name.startswith("evolving") <= (label != "algorithm-time-decaying")


def test_the_glossary_has_every_policy(site):
    named = re.findall(
        r'id="policy-[\w-]+">[^<]+</span> <code.*?"pre">([\w-]+)<',
        (site / "glossary.html").read_text("utf-8"),
    )
    assert sorted(named) == sorted({*DECAYING, *EVOLVING})


def test_a_policy_is_linked_at_its_first_use_and_only_there(pages):
    policies = {span.text: span["id"] for span in pages["glossary"].select(".policy")}
    names = "|".join(map(re.escape, sorted(policies, key=len, reverse=True)))
    use = re.compile(rf"(?<![\w-])({names})(?:-\d+)?(?![\w-]| matri| explore)")
    for name in pages.keys() - {"glossary"}:
        first = {}
        for text in pages[name].find_all(string=use):
            link = text.find_parent("a")
            if not link or "to-glossary" in link.get("class", []):
                for policy in use.findall(text):
                    first.setdefault(policy, link and link["href"])
        assert first == {policy: f"glossary.html#{policies[policy]}" for policy in first}, name
        assert len(pages[name].select("a.to-glossary")) == len(first), name


def test_each_paper_has_its_own_algorithm_and_a_reader_s_text_is_left_alone(tmp_path):
    book, said = Book(), "Algorithm 1 is not Lemma 4, `Pooled`, $Pooled$ or [Pooled](index.md)."
    notebooks = {
        name: nbformat.read(book.source(name).with_suffix(".ipynb"), as_version=4)
        for name in ("evolving_model", "own_policy")
    }
    notebooks["evolving_model"].cells.append(new_markdown_cell(said))
    mine = [new_markdown_cell(f"# Mine\n\nRBAE. {said}")]
    notebooks["evolving_mine"] = new_notebook(cells=mine, metadata=NOTEBOOK_METADATA)
    (record,) = notes.details(notebooks["own_policy"], "parameters")
    record["values"]["policy"], record["changed"] = ["Planner"], ["policy"]
    next(notes.outputs(notebooks["own_policy"], "brief")).data["text/markdown"] = "My Planner."
    html = write_html(book, edition(book, notebooks), tmp_path)
    ours = prose(html / "evolving_model.html").find(string=re.compile("is not Lemma 4")).parent
    assert [link["href"] for link in ours.select("a")] == ["#algorithm-balanced", "index.html"]
    assert not prose(html / "evolving_mine.html").select(".to-glossary, .to-statement")
    page = (html / "own_policy.html").read_text("utf-8")
    assert "My Planner." in page and "#policy-planner" not in page
