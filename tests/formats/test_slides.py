"""The lectures, built from the stored chapters."""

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
from driftbandits.formats.slides.results import result
from driftbandits.formats.slides.source import lectures

MODEL = Book().source("evolving_model").with_suffix(".ipynb")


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
    assert browser.problems(folder, pages="none", lectures=f"{name}.html") == []


def test_a_lead_says_what_is_drawn_and_from_how_many_runs(parts):
    figure = parts[0].exhibits[0]
    for sample in "From 20 runs, with 95% intervals.", "From 1 run.":
        caption = f"Regret. More. {sample} This run changes `x`."
        part = replace(parts[0], items={"it": figure.model_copy(update={"caption": caption})})
        assert result(part, "lead", "it") == f"<p>Regret.<small> {sample}</small></p>"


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
