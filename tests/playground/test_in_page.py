"""The playground in a browser, opened from a folder."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import browser
import pandas as pd
import pytest
from playgrounds import PATIENCE, TWINS, Controls, built_regrets, require, stored
from websocket import create_connection

from driftbandits.cli import main

RBAE, ENTRIES = stored("evolving_model")
SHORT = 2  # the entry with 1,000 rounds
FIXED = "\n\nclass Fixed(RBAE):\n    def choose(self, t, u, arms, rng):\n        {}\n"
MEDDLING = """import io, sys, numpy
from driftbandits.evolving.audience import Audience
numpy.log, sys.stdout, Audience.visitor = numpy.log2, io.StringIO(), lambda *_: 0
"""
BOTH = RBAE.source + "\n\nclass Other(RBAE):\n    pass\n" + FIXED.format("self.A = []; return 0")


@pytest.fixture
def page(chromium, site):
    require((site / "_static/python.js").is_file(), "the playgrounds' Python could not be fetched")
    with browser.phone() as opened:
        faults = []
        opened.on("pageerror", lambda error: faults.append(error))
        opened.context.route(re.compile("^https?:"), lambda route: faults.append(route.abort()))
        yield opened
        assert faults == []


def test_the_cell_gives_the_build_s_regrets_and_faults_end_nothing_but_the_attempt(page, site):
    requests = []
    page.on("request", lambda request: requests.append(request.url.rpartition("/")[2]))
    controls = Controls(page, site / "evolving_model.html")
    controls.choose("horizon", "1000")
    assert not {"python.js", "driftbandits.js"} & {*requests} and not page.workers
    assert controls.run() == built_regrets("evolving_model", SHORT) and "python.js" in requests
    assert re.search(r"RBAE \(yours\)\s+30\s", controls.root.locator("table").inner_text())
    assert controls.part("chart .mark-line path").count() == 5
    assert controls.part("chart .mark-area").get_attribute("clip-path"), "a wide band would spill"
    assert not browser.faults_now(page)

    controls.editor.fill(MEDDLING + RBAE.source)
    assert controls.part("stale").is_visible()
    assert controls.run() != built_regrets("evolving_model", SHORT)
    assert controls.run(RBAE.source) == built_regrets("evolving_model", SHORT)

    controls.run(RBAE.source + FIXED.format("print('<b>$x$</b>', end=''); return 1 / 0"))
    line = len(RBAE.source.splitlines()) + 5
    error = (
        f"Fixed, in round 1, raised ZeroDivisionError: division by zero\n  my_rbae.py, line {line}:"
    )
    assert controls.part("error").inner_text().startswith(error)
    assert "1 / 0" in controls.root.locator(".at-fault").text_content()
    assert controls.part("printed").inner_html() == "&lt;b&gt;$x$&lt;/b&gt;"

    controls.editor.fill(RBAE.source + FIXED.format("while True: print(t)"))
    controls.press("Run")
    controls.part("printed").get_by_text("The rest is not shown").wait_for()
    assert len(controls.part("printed").text_content()) < 10_100
    with page.workers[0].expect_event("close"):
        controls.press("Stop")
    controls.press("Reset")
    assert controls.run() == built_regrets("evolving_model", SHORT)


def test_the_editor_by_keyboard_after_a_reload_and_on_paper(page, site):
    controls = Controls(page, site / "evolving_model.html")
    plain = page.locator(".cell:has(.playground) > .cell_input")
    assert controls.editor.input_value() == RBAE.source and not plain.is_visible()
    controls.editor.press("Control+End")
    page.keyboard.type("class A:\nx = 1 / 2\ny = 3")
    page.keyboard.press("ArrowLeft")
    edited = RBAE.source + "class A:\n    x = 1 / 2\n    y = 3"
    page.reload()
    assert controls.editor.input_value() == edited
    assert controls.part("command").inner_text().endswith("--policy my_rbae.py:A")
    controls.press("Reset")
    controls.press("Reset")
    assert controls.editor.input_value() == RBAE.source
    controls.editor.press("Control+z")
    assert controls.editor.input_value() == edited
    page.emulate_media(media="print")
    assert plain.is_visible() and not controls.root.is_visible()


def test_each_choice_shows_its_own_world(page, site):
    controls = Controls(page, site / "decaying_model.html")
    controls.choose("shape", "exponential")
    assert re.search(
        "--decay-scale 0.1 .*--shape exponential", controls.part("command").inner_text()
    )
    controls.choose("shape", "sqrt")
    controls.choose("decay_scale", "0.02")
    assert not re.search("--decay-scale|--shape", controls.part("command").inner_text())


def test_the_saved_file_is_one_that_run_and_a_contest_accept(page, site, tmp_path, monkeypatch):
    controls = Controls(page, site / "evolving_model.html")
    controls.editor.fill(BOTH + '"""\nclass NotOne:\n"""')
    with page.expect_download() as download:
        controls.press("Save")
    monkeypatch.chdir(tmp_path)
    download.value.save_as(file := Path("entries", download.value.suggested_filename))
    assert controls.part("command").inner_text().endswith(f"{file.name}:Fixed")
    race = ["run", "evolving", "--horizon", "200", "--runs", "2", "--csv", "runs.csv"]
    assert main([*race, "--entries", "entries"]) == main([*race, "--policy", f"{file}:Fixed"]) == 0
    assert pd.read_csv("runs.csv")["regret"].min() > 30  # as no learner's is


@pytest.mark.slow
@pytest.mark.parametrize("chapter", ["decaying_model", "own_policy"])
def test_the_other_cells_give_the_build_s_regrets(page, site, chapter):
    controls = Controls(page, site / f"{chapter}.html")
    assert controls.run() == built_regrets(chapter)
    twin = controls.root.get_by_role("row", name=re.compile(rf"^{TWINS[chapter]} \d"))
    assert "same in every run" in twin.inner_text()


@pytest.mark.slow
def test_the_page_marks_the_challenge_as_the_solution_does(page, site):
    controls = Controls(page, site / "decaying_model.html")
    controls.root.get_by_label("Challenge").check()
    source = controls.editor.input_value().replace("c=0.1", "c=0.2")
    controls.run(source.replace("np.log(t - self.t_i[i] + 1)", "np.log(t)"))
    verdict = controls.part("status").inner_text()
    mean = " ".join(controls.root.locator("tbody td").nth(2).inner_text().split())
    solution = page.locator(".tag_solution").last.text_content()
    assert verdict.replace("Your class", "The cell with c = 0.2 and log t") in solution
    assert f"Its regret is {mean}" in solution


RUN = """new Promise((resolve) => {
  const root = document.querySelector(".playground");
  root.querySelector("[name=run]").click();
  setInterval(() => root.querySelector("[name=stop]").disabled && resolve(root.dataset.regrets), 200);
})"""


@pytest.mark.slow
def test_firefox_gives_the_build_s_regrets(site, tmp_path):
    """Playwright cannot drive a plain Firefox, so this speaks WebDriver BiDi to it."""
    require(firefox := shutil.which("firefox-esr") or shutil.which("firefox"), "no Firefox")
    require((site / "_static/python.js").is_file(), "the playgrounds' Python could not be fetched")

    def ask(method, **params):
        socket.send(json.dumps({"id": 1, "method": method, "params": params}))
        return json.loads(socket.recv())["result"]

    command = [firefox, "--headless", "--remote-debugging-port=0", "--profile", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as running:
        try:
            address = next(
                line.split()[-1] for line in running.stderr if "listening on ws:" in line
            )
            socket = create_connection(f"{address}/session", PATIENCE / 1000, suppress_origin=True)
            ask("session.new", capabilities={})
            tab = {"context": ask("browsingContext.create", type="tab")["context"]}
            url = (site / "evolving_model.html").as_uri()
            ask("browsingContext.navigate", url=url, wait="complete", **tab)
            found = ask("script.evaluate", expression=RUN, target=tab, awaitPromise=True)
        finally:
            running.terminate()
    assert json.loads(found["result"]["value"]) == built_regrets("evolving_model")
