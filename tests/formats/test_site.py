"""The whole book as a reader meets it, and proof that each rule can fail."""

import re
import shutil

import browser
import pytest
from pypdf import PdfReader

pytestmark = pytest.mark.usefixtures("chromium")

SMALL_PAGE = """
<h1>A page</h1><section id="one"><h2>One</h2></section>
<p><span class="math">\\(x\\)</span> <a href="#one">a link</a></p>
<img alt="A figure" src="_images/{image}">
<div class="pst-scrollable-table-container"><table class="table"><tbody>
<tr><td>name</td>{cells}</tr></tbody></table></div>
<div class="cell"><div class="cell_input"><pre>code</pre></div></div>
<div class="cell tag_hide-input"><details><div class="cell_input">drawing</div></details></div>
<div class="cell tag_hide-input tag_referee tag_hide-cell"><details><div class="cell_input">sums</div>
<div class="cell_output" id="record">record</div></details></div>
<div class="admonition dropdown"><p class="admonition-title">More</p><p>Folded prose.</p></div>
<div class="highlight"><pre>to copy</pre></div>
<div class="cell tag_solution"><details><div class="cell_output">answer</div></details></div>
"""
WIDE = "x" * 200
# Each is added to the small page. Those in one group do not hide each other.
FAULTS = [
    {
        "phone: cut off: p": f'<p style="overflow: hidden; white-space: pre">{WIDE}</p>',
        "phone: no sign of more": "<style>.scrolls { background: none !important }</style>",
        "phone: row names scroll away": "<style>td { position: static !important }</style>",
        "phone: the keyboard cannot scroll": (
            f'<div style="overflow: auto; white-space: pre">{WIDE}</div>'
        ),
        "laptop: too wide: div": "",
        "print: too wide: div": "",
        "characters of code do not fit": "<style>pre { font-size: 16px !important }</style>",
        "does not follow a dark device": "<style>body { background: white !important }</style>",
        "print: not dark on white": "<style>@media print { p { color: #ccc !important } }</style>",
        "print: a solution or a fold is hidden": '<div class="tag_solution"><pre hidden>x</pre></div>',
        "print: folded code is shown": '<p class="tag_hide-input"><b class="cell_input">x</b></p>',
        "focus is invisible": "<style>article a { outline: none !important }</style>",
        "repeated id: one": '<p id="one">x</p>',
        "light phone: axe: button-name": "<button></button>",
        "dark laptop: axe: button-name": "",
        "a formula is a tab stop": '<mjx-container id="m">x</mjx-container>'
        "<script>setInterval(() => (m.tabIndex = 0), 5)</script>",
        "does not open at full size": "<style>dialog img { width: 50px !important }</style>",
        **{
            f"drawer stays open after {way}": (
                f"<script>addEventListener('{event}', (e) => e.target.closest('[id$=modal]')"
                " && (e.stopPropagation(), e.preventDefault()), true)</script>"
            )
            for way, event in {"Escape": "keydown", "a tap": "click", "a link": "click"}.items()
        },
    },
    {
        "phone: labels of": '<p class="cell_output"><img alt="x" class="small" width="200"></p>'
        "<style>img.small { min-width: 0; display: block }</style>",
        "laptop: labels of": "",
        "print: asks for a hand": "<p>Drag through the day.</p>",
        "a copy button is invisible": "<style>.copybtn { opacity: 0 !important }</style>",
        "no sign that a tap enlarges": "<style>a::after { content: none !important }</style>",
        "a link does not open a fold": "<script>const real = dispatchEvent;"
        "dispatchEvent = (event) => event.type === 'hashchange' || real(event)</script>",
        "print: outside the column: img": "<style>img { min-width: 900px }</style>",
        "row names cover the table": "<style>td:first-child { min-width: 300px }</style>",
        "does not follow a light device": "<style>body { background: black !important }</style>",
    },
]


@pytest.fixture
def small_page(site, tmp_path):
    """Write one page in the book's frame, with something added to its article."""
    folder = shutil.copytree(site, tmp_path / "site")
    head, _, rest = (site / "own_log.html").read_text().partition('<article class="bd-article">')
    head = re.sub(r'href="#[^"]+"', 'href="#one"', head)
    image = min((site / "_images").glob("*.png")).name
    article = SMALL_PAGE.format(image=image, cells="<td>1,000,000</td>" * 7)
    tail = re.sub(r'href="#[^"]*"', 'href="#one"', rest.partition("</article>")[2])

    def check(addition):
        page = f'{head}<article class="bd-article">{article}{addition}</article>{tail}'
        (folder / "small.html").write_text(page)
        return "\n".join(browser.problems(folder, "small.html", thorough=True))

    return check


@pytest.mark.slow
def test_every_page_reads_on_a_phone_on_a_laptop_and_on_paper(site):
    assert browser.problems(site) == []


@pytest.mark.slow
def test_every_page_passes_the_slow_rules_too(site):
    assert browser.problems(site, thorough=True) == []


def test_a_sound_page_breaks_no_rule(small_page):
    assert small_page("") == ""


@pytest.mark.parametrize("faults", FAULTS)
def test_each_rule_can_fail(small_page, faults):
    found = small_page("".join(faults.values()))
    assert [fault for fault in faults if fault not in found] == []


def test_a_report_too_large_to_send_is_a_fault(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(30_000_001)
    assert browser.problems(tmp_path) == ["the folder is over 30 MB"]


def test_printing_needs_no_person_and_leaves_the_page_as_it_was(site, tmp_path):
    with browser.phone() as page:
        page.emulate_media(color_scheme="dark")
        browser.visit(page, site / "own_log.html")
        answer = page.locator(".tag_solution .cell_output p").first.text_content()
        page.pdf(path=tmp_path / "page.pdf", format="A4")
        assert page.locator("html[data-theme=dark]").count() == 1
        assert page.locator("article details[open]").count() == 0
    printed = "".join(sheet.extract_text() for sheet in PdfReader(tmp_path / "page.pdf").pages)
    assert "".join(answer.split())[:20] in "".join(printed.split())
    assert "nb.figure" not in printed and "Show the solution" not in printed
