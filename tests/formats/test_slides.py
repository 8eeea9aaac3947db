"""The lectures, built from the stored chapters."""

import re
from dataclasses import replace

import browser
import nbformat
import pytest
from bs4 import BeautifulSoup
from helpers import refusal

from driftbandits.book.contents import Book
from driftbandits.cli import main
from driftbandits.edition.chapter import edition
from driftbandits.errors import BuildError
from driftbandits.formats import live
from driftbandits.formats.slides import decks
from driftbandits.formats.slides.source import lectures

MODEL = Book().source("evolving_model").with_suffix(".ipynb")
FAULTS = """async index => {
    Reveal.slide(index, 0, 99);
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    const sheet = Reveal.getCurrentSlide().querySelector('.sheet'), faults = [];
    const content = sheet.querySelector('.content'), room = content.getBoundingClientRect();
    if (room.right > innerWidth || room.bottom > sheet.lastChild.getBoundingClientRect().top)
        faults.push('leaves the screen');
    for (const node of content.querySelectorAll('p, li, table, img, input, .claim, .live, mjx-math')) {
        const box = node.getBoundingClientRect();
        const out = Math.max(room.top - box.top, box.right - room.right, box.bottom - room.bottom);
        if (box.width && out > 4) faults.push(`${node.localName} overflows`);
    }
    if (Number(content.style.zoom || 1) < 0.9) faults.push('fits only by shrinking');
    if (/\\\\[a-z(]|\\$|\\{\\{/.test(sheet.innerText)) faults.push('raw markup');
    if (sheet.parentNode.querySelector('mjx-merror, .math:not(:has(mjx-container))'))
        faults.push('maths is not typeset');
    return faults;
}"""


@pytest.fixture(scope="module")
def parts():
    book = Book()
    paths = {name: book.source(name).with_suffix(".ipynb") for name in decks.chapters(book)}
    return edition(book, {name: nbformat.read(path, 4) for name, path in paths.items()})


@pytest.fixture(scope="module")
def folder(parts, tmp_path_factory):
    return decks.write_slides(Book(), parts, tmp_path_factory.mktemp("lectures")) / "slides"


@pytest.fixture
def no_vega(monkeypatch):
    monkeypatch.setattr(live, "write_vega", lambda *_: None)  # it takes seconds


def read(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def test_two_whole_lectures_of_about_fifty_minutes(folder):
    links = [link["href"] for link in read(folder / "index.html").select("a")]
    assert len(links) == 2
    for link, written in zip(links, lectures().values(), strict=True):
        page = read(folder / link)
        assert len(page.select("section > .notes")) == len(written)
        assert 45 <= sum(float(s["data-timing"]) for s in page.select("section")) / 60 <= 55
        assert len(page.select(".question .fragment p, .question .fragment .math")) >= 3
        assert len(page.select(".live")) >= 3


@pytest.mark.usefixtures("chromium")
@pytest.mark.parametrize("name", lectures())
def test_every_slide_fits_and_works_offline(folder, name):
    found = []
    with browser.phone() as page:
        page.set_viewport_size({"width": 1280, "height": 720})
        page.route(re.compile("^(?!file:)"), lambda route: route.abort())
        page.on("requestfailed", lambda request: found.append(request.url))
        page.on("pageerror", lambda error: found.append(str(error)))
        browser.visit(page, folder / f"{name}.html")
        page.wait_for_function("!document.querySelector('.live:not([data-live=drawn])')")
        for index, slide in enumerate(lectures()[name]):
            found += [f"{slide.place}: {fault}" for fault in page.evaluate(FAULTS, index)]
            for slider in page.locator("section.present input").all():
                before = page.inner_html("section.present .live-chart")
                slider.press("ArrowRight" if slider.input_value() == "1" else "ArrowLeft")
                assert page.evaluate("Reveal.getIndices().h") == index
                assert page.inner_html("section.present .live-chart") != before, slide.place
    assert not found


@pytest.mark.usefixtures("no_vega")
def test_a_missing_result_fails_unless_the_settings_changed(tmp_path, capsys):
    (part,) = edition(Book(), {"evolving_model": nbformat.read(MODEL, 4)})
    part = replace(part, items={k: v for k, v in part.items.items() if k != "click-rates"})
    missing = "evolving_model has no table named 'click-rates'"
    with pytest.raises(BuildError, match=rf"2-evolving-audience.md, slide \d+: {missing}"):
        decks.write_slides(Book(), [part], tmp_path / "defaults")
    part.parameters.values["delta"], part.parameters.changed = 0.0625, ["delta"]
    decks.write_slides(Book(), [part], tmp_path)
    assert missing in capsys.readouterr().err
    page = read(tmp_path / "slides/2-evolving-audience.html")
    assert "0.0625" in page.select_one(".changes").text
    assert any("0.0625" in each.text for each in page.select(".plain .content"))


@pytest.mark.usefixtures("no_vega")
def test_no_solutions_keeps_the_questions_and_drops_their_answers(tmp_path):
    command = ["render", str(MODEL), "--format", "slides", "--out", str(tmp_path)]
    for flags in [], ["--no-solutions"]:
        assert not main([*command, *flags])
        text = read(tmp_path / "slides/2-evolving-audience.html").text
        assert "Which arm does BE explore the most?" in text
        assert ("The worst." in text) == ("worst arm finishes first" in text) == (not flags)


def test_chapters_that_no_lecture_uses_are_refused_before_they_run(tmp_path, capsys):
    command = ["report", "own_log", "--format", "slides", "--out", str(tmp_path / "out")]
    assert "uses none of these chapters" in refusal(capsys, *command)
    assert not (tmp_path / "out").exists()
