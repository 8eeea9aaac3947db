"""Live figures, in the browser."""

import shutil

import browser
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from driftbandits import notebook as nb
from driftbandits.edition.chapter import read
from driftbandits.notebook import figures
from driftbandits.templates import macros

pytestmark = pytest.mark.usefixtures("chromium")
LOOKS = """chart => ['.role-mark', '.role-axis'].map(
    role => [...chart.querySelectorAll(role)].map(node => node.innerHTML).join())"""


def drawn(page, path):
    page.goto(path.as_uri())
    page.wait_for_function("!document.querySelector('.live:not([data-live=drawn])')")
    return page.locator(".live").all()


@pytest.mark.slow
def test_every_slider_moves_its_figure_by_keyboard_and_paper_gets_a_still(site):
    pages = [path for path in site.glob("*.html") if 'class="live"' in path.read_text()]
    assert len(pages) >= 7 and site / "index.html" in pages
    with browser.phone() as page:
        for path in pages:
            for figure in drawn(page, path):
                chart, still = figure.locator(".live-chart"), figure.locator(".live-still img")
                box, sliders = chart.locator("svg").bounding_box(), figure.get_by_role("slider")
                assert box["width"] > 280 and box["x"] + box["width"] <= browser.PHONE["width"]
                assert sliders.count() and not still.is_visible()
                for slider in sliders.all():
                    marks, axes = chart.evaluate(LOOKS)
                    said = slider.get_attribute("aria-valuetext")
                    slider.press("ArrowRight" if slider.input_value() == "1" else "ArrowLeft")
                    now_marks, now_axes = chart.evaluate(LOOKS)
                    assert now_marks != marks and now_axes == axes, (path.name, said)
                    assert slider.get_attribute("aria-valuetext") != said
                page.emulate_media(media="print")
                assert still.is_visible() and not chart.is_visible()
                assert still.evaluate("image => image.naturalWidth") > 0
                page.emulate_media(media="screen")


def test_only_a_page_with_a_live_figure_loads_the_script(site):
    for text in (path.read_text() for path in site.glob("*.html")):
        assert ("live.js" in text) == ('class="live"' in text) and "vega.js" not in text


def test_a_readers_labels_stay_text(site, tmp_path, monkeypatch):
    label, made = """</script><i>"it's" $x$, \\""", []
    monkeypatch.setattr(figures, "publish", lambda *output: made.append(output))
    rows = [{"x": x, "y": 7 * x, "who": label, label: label} for x in (1, 2)]
    nb.live("it", rows, "", alt=label, x="x", y="y", series="who", sliders={label: label, "x": 2})
    forms, role, details = made[0]
    output = new_output(
        "display_data",
        forms,
        metadata={"driftbandits": {"format": 1, "role": role, "details": details}},
    )
    (tmp_path / "_static").mkdir()
    for name in "live.js", "live.css", "vega.js":
        shutil.copy(site / "_static" / name, tmp_path / "_static")
    chapter = read("mine", new_notebook(cells=[new_code_cell(outputs=[output])]))
    (tmp_path / "it.html").write_text(macros("live.html").live(chapter.items["it"]))
    with browser.phone() as page:
        (figure,) = drawn(page, tmp_path / "it.html")
        assert figure.locator(".live-key").inner_text().split() == [*label.split(), "14"]
        assert figure.locator("label").first.inner_text() == f"{label}: {label}"
        assert figure.locator("i").count() == 0
        first, second = figure.get_by_role("slider").all()
        first.press("Tab")
        assert second.evaluate("node => node === document.activeElement")
