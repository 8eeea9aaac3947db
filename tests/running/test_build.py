import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import browser
import jupytext
import papermill
import pytest
from helpers import interruptible, refusal

from driftbandits.cli import main
from driftbandits.records.outputs import NOTEBOOK_METADATA


def add_cell(book, source, chapter="evolving_one"):
    with book.source(chapter).open("a") as file:
        file.write(f"\n# %%\n{source}\n")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def last_report(book):
    out = book.root / "report/html"
    out.mkdir(parents=True)
    (out / "index.html").write_text("the last good report")
    (out / "stale.html").write_text("a page of it")
    (out / "notes.txt").write_text("the reader's own")
    manifest = {"format": 1, "entries": ["index.html", "stale.html"]}
    (out / ".driftbandits-report.json").write_text(json.dumps(manifest))
    return out


def test_a_build_replaces_the_report_and_nothing_else(book, last_report, monkeypatch):
    rogue = book.root / "jupyter/kernels/python3"
    rogue.mkdir(parents=True)
    (rogue / "kernel.json").write_text(
        '{"argv": ["false"], "display_name": "", "language": "python"}'
    )
    monkeypatch.setenv("JUPYTER_PATH", str(book.root / "jupyter"))
    sources = snapshot(book.root / "notebooks")
    assert main(["report", "evolving_one", "-p", "horizon", "1e5", "-p", "flag", "false"]) == 0
    assert "got 100000 2 False (0.8, 0.4)" in (last_report / "evolving_one.html").read_text()
    assert "2 runs." in (last_report / "scorecard.html").read_text()
    assert not (last_report / "stale.html").exists()
    assert (last_report / "notes.txt").read_text() == "the reader's own"
    assert snapshot(book.root / "notebooks") == sources


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import sys; sys.exit(0)", "stopped early"),
        ("import os; os._exit(1)", "process died"),
        ("say('{ref}`nowhere`')", "could not render"),
    ],
)
def test_a_failed_build_leaves_the_last_report(book, last_report, capsys, cell, message):
    before = snapshot(last_report)
    add_cell(book, cell)
    assert main(["report", "evolving_one"]) == 1
    assert message in capsys.readouterr().err
    assert snapshot(last_report) == before


def test_a_chapter_reads_a_log_without_ipywidgets(book):
    """Only the `dev` extra brings it, and without it DuckDB refuses settings of its progress bar."""
    Path("log.csv").write_text("timestamp,item,click\n1,a,0\n2,b,1\n3,a,1\n4,b,0\n")
    add_cell(book, "import sys\nsys.modules['ipywidgets'] = None")
    add_cell(book, "import driftbandits\nlog = driftbandits.ClickLog('log.csv')")
    assert main(["report", "evolving_one"]) == 0


def test_an_interrupted_build_leaves_the_last_report_and_no_kernel(book, last_report):
    before, started = snapshot(last_report), book.root / "started"
    add_cell(book, "import os, time\nos.symlink(str(os.getpid()), 'started')\ntime.sleep(600)")
    command = [sys.executable, "-m", "driftbandits", "report", "evolving_one"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=interruptible
    ) as build:
        while not started.is_symlink() and build.poll() is None:
            time.sleep(0.1)
        build.send_signal(signal.SIGINT)
        errors = build.communicate(timeout=120)[1]  # a living kernel would hold the pipe open
    assert (build.returncode, "Traceback" in errors) == (130, False)
    assert snapshot(last_report) == before


def test_a_foreign_front_page_is_not_overwritten(book, capsys):
    Path("index.html").write_text("mine")
    assert "not written by driftbandits" in refusal(capsys, "report", "--out", ".")
    assert Path("index.html").read_text() == "mine"


def plain_papermill(book, **parameters):
    notebook = jupytext.read(book.source("evolving_one"))
    notebook.metadata = NOTEBOOK_METADATA
    jupytext.write(notebook, "in.ipynb")
    return papermill.execute_notebook("in.ipynb", None, parameters, progress_bar=False)


def test_plain_papermill_values_are_read_as_they_were_meant(book):
    given = {"horizon": 1e5, "runs": "7", "flag": "false", "matrix": "[[0.5,0.25]]"}
    assert "got 100000 7 False (0.5, 0.25)" in str(plain_papermill(book, **given, initial=(1,)))


def test_papermill_lists_the_annotated_parameters(book):
    notebook = jupytext.read(book.source("evolving_one"))
    notebook.metadata = NOTEBOOK_METADATA
    jupytext.write(notebook, "in.ipynb")
    horizon = papermill.inspect_notebook("in.ipynb")["horizon"]
    assert (horizon["inferred_type_name"], horizon["help"]) == ("Horizon", "rounds in a run")


def test_plain_papermill_refuses_a_misspelt_parameter(book):
    with pytest.raises(papermill.PapermillExecutionError, match="Did you mean 'horizon'"):
        plain_papermill(book, horizn=5)


@pytest.mark.usefixtures("chromium")
@pytest.mark.slow
def test_the_browser_check_sees_each_kind_of_fault(book):
    add_cell(book, r"say(r'$\nosuchmacro$ and \alpha')")
    assert main(["report", "evolving_one"]) == 0
    page = book.root / "report/html/evolving_one.html"
    faults = '<a href="gone.html">x</a><img alt="x" src="http://127.0.0.1:9/x.png"></article>'
    page.write_text(page.read_text().replace("</article>", faults))
    found = "\n".join(browser.problems(page.parent))
    for kind in "TeX error", "raw maths", "dead link", "outside request":
        assert kind in found


BESIDE = """
class Last:
    def __init__(self, setting): ...
    def update(self, t, user_type, arm, reward): ...
    def choose(self, t, user_type, arms, rng):
        return arms[-1]
"""


def test_a_readers_random_py_hides_nothing_and_their_other_modules_import(book):
    Path("random.py").write_text("raise SystemExit('not the standard library')")
    Path("beside.py").write_text(BESIDE)
    add_cell(
        book,
        "import beside, driftbandits as db\n"
        "world = db.NewsWorld(horizon=20_000, arms=2, initial_arms=2)\n"
        "print('played', len(db.run(world, [beside.Last], runs=2, jobs=2).to_frame()))",
    )
    assert main(["report", "evolving_one"]) == 0
    assert "played 2" in Path("report/html/evolving_one.html").read_text()
