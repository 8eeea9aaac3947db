"""Search as a reader uses it: in Chromium, from file://, on the whole book."""

import json
import re

import pytest
from browser import phone
from nbformat.v4 import new_markdown_cell, new_notebook

from driftbandits.formats.forms import write_report

SETTLED = """async () => {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""
SEEN = """mark => {
    const box = mark.getBoundingClientRect();
    return mark.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


@pytest.fixture
def tab(chromium):
    with phone() as page:
        yield page


@pytest.fixture
def search(tab, site):
    """Type a query on the search page, and get the text of every result."""
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    tab.goto((site / "search.html").as_uri())

    def results(query):
        tab.fill(".bd-search-container input", query)
        tab.eval_on_selector(
            ".search-panel button", "more => { while (!more.hidden) more.click() }"
        )
        return tab.locator(".search-panel li").all_inner_texts()

    yield results
    assert not errors


@pytest.fixture(scope="module")
def index(site):
    pages = json.loads((site / "searchindex.js").read_text().partition("=")[2].rstrip(";\n"))
    return {page: passages for page, passages in pages}


def landed(tab):
    """The marked passage, once the page has settled with its first marked word in view."""
    passage = tab.locator(".search-passage")
    passage.wait_for()
    tab.evaluate(SETTLED)
    assert passage.locator("mark").first.evaluate(SEEN)
    assert passage.evaluate("passage => passage === document.activeElement")
    return passage


def test_a_name_ranks_its_own_heading_first(search):
    for query in ("RBAE", "rbae", "RBA"):
        assert search(query)[0].startswith("RBAE: stop after enough rejections")
    assert search("BE")[0].startswith("BE: stop after enough clicks")


def test_a_name_finds_just_the_passages_that_have_it(search, index):
    for name in ("BE", "Exp3.S", "Decaying-UCB"):
        has = re.compile(
            rf"(?<![^\W_]){re.escape(name)}".replace(r"\-", "-?"), 0 if name == "BE" else re.I
        ).search
        kinds = [kind for page in index.values() for _, kind, text in page if has(text)]
        found = search(name)
        assert 0 < len(kinds) - kinds.count("heading") <= len(found) <= len(kinds)
        assert all(map(has, found))


def test_words_and_their_beginnings_match_in_any_order(search):
    assert "RBAE: stop after enough rejections" in search("reject ENOUGH, sto")[0]
    assert search("lemma 3")[0].count("Lemma 3")


def test_another_spelling_finds_the_same_passages(search):
    for ours, theirs in ("self-normalised", "self-normalized"), ("sub-Gaussian", "subgaussian"):
        assert search(theirs) == search(ours) != []


def test_no_hit_says_so_and_the_query_stays_text(search, tab):
    for query in ("zebra RBAE", "<b>zebra</b>", "(.*[\\"):
        assert search(query) == []
        assert f"No passage has “{query}”" in tab.inner_text(".search-panel")


def test_the_index_has_what_is_read_and_no_tex_or_drawing_code(site, index):
    prose = [text for page in index.values() for _, kind, text in page if kind != "code"]
    for start in ("Figure 1.1.", "Table 1.1.", "For the first τ"):
        assert any(text.startswith(start) for text in prose)
    claims = json.loads((site / "claims.json").read_text())["claims"]
    evidence = [c["evidence"] for c in claims if not re.search(r"[$*`\[\\\n]", c["evidence"])]
    assert evidence
    assert all(" ".join(text.split()) in "\n".join(prose) for text in evidence)
    assert not [text for text in prose if re.search(r"\\[a-zA-Z(\[]|Show code|\(CSV\)", text)]
    assert not [text for page in index.values() for *_, text in page if "nb.figure(" in text]


def test_every_passage_has_its_place(site, index):
    for page, passages in index.items():
        ids = set(re.findall(r' id="([^"]+)"', (site / page).read_text()))
        assert {anchor for anchor, *_ in passages} <= ids


def test_a_tap_lands_below_a_page_of_maths(tab, site):
    tab.goto((site / "index.html").as_uri())
    tab.locator(".search-button__button:visible").first.click()
    tab.keyboard.type("lemma")
    tab.locator(".search-panel a[href^='theorem_proof']").last.click()
    assert landed(tab).locator("mark").first.inner_text().lower() == "lemma"
    # Chromium anchors the scroll by itself, which would hide a fault that other browsers show.
    tab.add_style_tag(content="* { overflow-anchor: none } article h1 { height: 2000px }")
    landed(tab)


def test_a_tap_lands_on_a_word_in_a_wide_table(search, tab):
    search("Exp3.S")
    tab.locator(".search-panel li:has(p.row) a").last.click()
    assert landed(tab).evaluate("passage => passage.tagName") == "TR"


def test_the_keyboard_opens_a_result_and_then_another_on_the_same_page(tab, site):
    tab.goto((site / "index.html").as_uri())
    tab.keyboard.press("Control+k")
    tab.keyboard.type("stop after enough")
    for key in ("ArrowDown", "Enter"):
        tab.keyboard.press(key)
    assert landed(tab).inner_text().startswith("BE:")
    for key in ("Control+k", "ArrowDown", "ArrowDown", "Enter"):
        tab.keyboard.press(key)
    tab.wait_for_selector(".search-passage:has-text('RBAE')")
    assert landed(tab).inner_text().startswith("RBAE:")


def test_a_result_opens_the_fold_that_holds_it(search, tab, site):
    tab.goto((site / "evolving_model.html").as_uri())
    folded = tab.locator("details:not([open]) p[id^='passage']:not(:has(.math))").last
    anchor, text = folded.get_attribute("id"), folded.text_content()
    tab.goto((site / "search.html").as_uri())
    search(text)
    tab.click(f".search-panel a[href^='evolving_model'][href$='#{anchor}']")
    assert landed(tab).text_content() == text


def test_a_readers_text_stays_text(tab, tmp_path, book):
    text = "Zebra `<b>bold</b></script>` by Szepesvári, $\\frac$ and $\\delta \\le 2^{a+b}$."
    notebook = new_notebook(cells=[new_markdown_cell(f"# Mine\n\n{text}")])
    front = write_report(book, {"mine": notebook}, tmp_path)
    tab.goto(front.with_name("search.html").as_uri() + "?q=zebra+szepesvari")
    assert "<b>bold</b></script> by Szepesvári" in tab.inner_text(".search-panel li p")
    assert re.search(r"δ ?≤ ?2\^\(a\+b\)", tab.inner_text(".search-panel li p"))
    assert tab.locator(".search-panel mark").all_inner_texts() == ["Zebra", "Szepesvári"]
