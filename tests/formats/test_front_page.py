"""The front page says what the build's verdicts say, in one screen."""

import json
import re
from collections import Counter

import nbformat
import pytest
from browser import CHROMIUM, FLAGS, visit
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from driftbandits.book.contents import Book
from driftbandits.edition import notes
from driftbandits.edition.chapter import edition
from driftbandits.formats.html import front_page
from driftbandits.templates import macros


def stored(chapter):
    return nbformat.read(Book().source(chapter).with_suffix(".ipynb"), as_version=4)


def test_the_verdicts_are_the_build_s_and_lead_to_their_claims(site):
    page = BeautifulSoup((site / "index.html").read_text("utf-8"), "html.parser")
    claims = json.loads((site / "claims.json").read_text("utf-8"))["claims"]
    counted = [badge.text.split(": ") for badge in page.select(".tally .verdict")]
    papers = Counter(claim["verdict"] for claim in claims if claim["source"].startswith("Paper"))
    assert {verdict: int(number) for verdict, number in counted} == papers
    verdicts = {claim["href"]: claim["verdict"] for claim in claims}
    shown = {link["href"]: link.text for link in page.select(".paper a:has(.verdict)")}
    assert len(shown) == sum(map(len, front_page.MAIN_CLAIMS.values())) + len(front_page.LEADING)
    assert shown.items() <= verdicts.items()
    assert (
        page.select(".paper")[1].li.select_one("a:has(.verdict)")["href"].endswith("beats-rivals")
    )
    scorecard = (site / "scorecard.html").read_text("utf-8")
    assert all(f'href="{href}"' in scorecard for href in verdicts)


def test_a_verdict_that_hangs_on_the_seed_says_so(site):
    page = BeautifulSoup((site / "index.html").read_text("utf-8"), "html.parser")
    said = {
        each.select_one("a:has(.verdict)")["href"]: "other seeds" in each.text
        for each in page.select(".paper li")
    }
    assert said["evolving_experiments.html#claim-rbae-beats-rivals"]
    assert not said["theorem_proof.html#claim-regret-bound"]


def test_a_changed_verdict_and_a_missing_chapter_show():
    notebook = stored("decaying_experiment")
    for claim in notes.details(notebook, "claim"):
        claim |= {"outcome": "fails", "verdict": "does not hold here"}
    front = front_page.FrontPage(edition(Book(), {"decaying_experiment": notebook}))
    first, second = (macros("pieces.md").paper(front.summary(f"Paper {k}")) for k in (1, 2))
    assert re.findall(r"\[([^]]+)\]\{\.verdict", first) == ["does not hold here"]
    assert second == "*Not tested in this build.*"
    assert front.tally() == [(("fails", "does not hold here"), 4)]


@pytest.mark.usefixtures("chromium")
def test_the_opening_fits_a_laptop_s_screen(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        visit(page, site / "index.html")
        page.wait_for_selector(".headline :is(svg, canvas, img):visible")
        tally, papers, figure = (
            page.locator(part).first.bounding_box()
            for part in (".tally", ".papers", ".headline > *")
        )
    assert all(box["y"] + box["height"] <= 800 for box in (tally, papers, figure))
    assert figure["x"] >= papers["x"] + papers["width"]
