import csv
import hashlib
import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import browser
import nbformat
import pytest
from helpers import interruptible, refusal

from driftbandits import notebook as nb
from driftbandits.book.contents import Book
from driftbandits.book.plan import Planned, Selection
from driftbandits.cli import main
from driftbandits.edition.chapter import read
from driftbandits.edition.claims_file import Entry
from driftbandits.edition.records import Parameters
from driftbandits.notebook.claims import _recorded
from driftbandits.records.outputs import plain
from driftbandits.review.grid import Point, grid
from driftbandits.review.sweep_folder import MANIFEST, SweepFolder
from driftbandits.review.sweep_page import page
from driftbandits.review.tally import Finished, as_csv, by_claim, deciding, departures, headline
from driftbandits.stats import Estimate

CHAPTER = """# %%
from pathlib import Path

from driftbandits import notebook as nb
from driftbandits.notebook.kinds import Matrix, Policies, Profile, Seed, Shares

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None
policy: Policies = None
low = 0

# %%
p = nb.parameters(globals())
if p.seed == 13:
    raise ValueError("<b>unlucky</b>")
x = p.seed + float(Path("offset.txt").read_text())
comparisons = {"safe": nb.above(5), "x": nb.above(nb.stats.Estimate(x, x - 0.5, x + 0.5, 9), 1)}
nb.claim("big", "Paper 2", "It is big.", test="T.", evidence="E.", comparisons=comparisons)
nb.claim("sure", "Paper 2", "It is so.", test="T.", evidence="E.", comparisons={"1": nb.above(1)})
"""


@pytest.fixture
def swept(book):
    book.source("swept").write_text(CHAPTER)
    Path("offset.txt").write_text("0")
    return book


def command(seeds):
    return ["sweep", "swept", "--vary", "seed", seeds, "--out", "out"]


def rows():
    with open("out/verdicts.csv", newline="") as file:
        return list(csv.reader(file))


def test_a_failed_cell_loses_nothing_and_a_readers_chapter_always_runs_again(swept, capsys):
    assert main(command("[0, 13, 2]")) == 1
    assert "1 of 2 verdicts is fragile" in capsys.readouterr().out
    assert rows() == [
        ["seed", "claim", "verdict", "mean", "low", "high"],
        ["0", "swept/big", "not reproduced", "0.0", "-0.5", "0.5"],
        ["0", "swept/sure", "reproduced", "1.0", "1.0", "1.0"],
        ["13", "swept/big", "failed to run", "", "", ""],
        ["13", "swept/sure", "failed to run", "", "", ""],
        ["2", "swept/big", "reproduced", "2.0", "1.5", "2.5"],
        ["2", "swept/sure", "reproduced", "1.0", "1.0", "1.0"],
    ]
    assert "ValueError: &lt;b&gt;unlucky" in Path("out/index.html").read_text()
    if browser.CHROMIUM:
        assert browser.problems(Path("out")) == []
    Path("offset.txt").write_text("5")
    assert main([*command("[2, 0]"), "--cache", "cache"]) == 0
    assert "0 kept, 2 to run" in capsys.readouterr().err
    assert {row[2] for row in rows()[1:]} == {"reproduced"}
    notebook = next(Path("out/cells").rglob("*.ipynb"))
    notebook.write_text("my edit")
    assert "has been edited" in refusal(capsys, *command("[2, 0]"))


def test_a_sweep_of_the_books_chapter_resumes_after_ctrl_c(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words = ["sweep", "decaying_real", "--vary", "seed", "[0, 1]", "--out", "out", "--jobs", "1"]
    arguments = [sys.executable, "-m", "driftbandits", *words, "--cache", "cache"]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, preexec_fn=interruptible) as child:
        next(line for line in child.stderr if line.startswith(b"[1/2] seed = 0"))
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130
    assert main([*words, "--cache", "cache"]) == 0
    assert "1 kept, 1 to run" in capsys.readouterr().err
    assert [row[2] for row in rows()[1:]] == ["not reproduced", "not tested"]  # seed 0's rows
    assert main([*words, "--no-cache"]) == 0
    assert "0 kept, 2 to run" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["seed", str([*range(40)]), "--vary", "low", str([*range(40)])], "1,600 cells"),
        (["seed", "1,2"], "give a list"),
        (["seed", "[]"], "give a list"),
        (["seed", "[1, 2"], "brackets"),
        (["seed", "[1, -2]"], "seed = -2"),
        (["seed", "[1000, 1e3]"], "twice"),
        (["sead", "[1]"], "Did you mean 'seed'"),
        (["seed", "[1]", "--vary", "swept.Seed", "[2]"], "given twice"),
        (["seed", "[1]", "-p", "seed", "2"], "given twice"),
        (["profile", "[quick]", "--profile", "paper"], "given twice"),
        (["low", "[1]"], "vary swept.low"),
        (["matrix", "[[0.8, 0.4], [0.2, 0.7]]"], "matrix = [0.8, 0.4]"),
        (["initial", "[[0.5, 0.5], [0.2, 0.3, 0.5]]"], "at initial = [0.2, 0.3, 0.5]"),
        (["policy", "[rbae, rbea]"], "unknown policy 'rbea'"),
        (["policy", "[rbae:beta=x]"], "beta"),
        (["policy", "[missing.py:Mine]"], "no file"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(swept, capsys, options, message):
    assert message in refusal(capsys, "sweep", "swept", "--out", "out", "--vary", *options)
    assert not Path("out").exists()


def test_matrices_and_policies_are_values(swept):
    varied = [("matrix", "[[[1, 0], [0, 1]], null]"), ("policy", "[ucb:c=0.1|0.2, [be, rec]]")]
    cells = grid(Selection(swept, ["swept"]), varied)
    assert [
        (cell.chapter.values["matrix"][0], cell.chapter.values["policy"]) for cell in cells
    ] == [
        (row, policy)
        for row in [(1, 0), (0.8, 0.4)]
        for policy in [("ucb:c=0.1|0.2",), ("be", "rec")]
    ]


@pytest.mark.parametrize("name", ["index.html", "verdicts.csv", "cells", MANIFEST])
def test_nothing_foreign_is_overwritten(swept, capsys, name):
    Path("out").mkdir()
    Path("out", name).write_text("mine")
    assert "another place" in refusal(capsys, *command("[1]"))
    assert [(path.name, path.read_text()) for path in Path("out").iterdir()] == [(name, "mine")]


def test_an_edited_table_and_a_later_format_are_left_alone(swept, capsys):
    SweepFolder(Path("out")).publish("page", "table")
    Path("out/verdicts.csv").write_text("table, with my notes")
    assert "has been edited" in refusal(capsys, *command("[1]"))
    Path("out", MANIFEST).write_text(json.dumps({"format": 3}))
    assert "format 3" in refusal(capsys, *command("[1]"))


@pytest.mark.parametrize(
    ("worst", "other"),
    [
        (nb.above(-0.1), nb.above(Estimate(-50, -101, 1, 9))),  # against, before unclear
        (nb.above(Estimate(9, -1, 19, 9)), nb.above(1e-9)),  # unclear, before for
        (nb.above(Estimate(100, 10, 190, 9)), nb.above(Estimate(1, 0.9, 1.1, 9))),  # not by units
        (nb.below(Estimate(9, 8, 10, 9)), nb.below(Estimate(2, 1, 3, 9))),
        (nb.within(Estimate(1.4, 1.35, 1.45, 9), 0.5, 1.5), nb.above(Estimate(1, 0.9, 1.1, 9))),
        (nb.above(Estimate(*[float("nan")] * 3, 9)), nb.above(Estimate(0, -1, 1, 9))),
        (nb.at_most(2, 3), nb.at_most(1, 3)),
    ],
)
def test_the_least_favourable_comparison_decides(worst, other):
    estimates = plain([_recorded("other", other), _recorded("worst", worst)])
    assert deciding(Entry(id="", verdict="", estimates=estimates)).name == "worst"


def cell(at, outcome, verdict, text="A claim."):
    estimates = plain([_recorded(text, nb.above(-1))]) * (outcome != "untested")
    claim = {"id": "c/it", "statement": text, "test": text, "estimates": estimates}
    claim |= {"outcome": outcome, "verdict": verdict}
    return Finished(Point(at, Planned("c", None, at)), [Entry(**claim)], "c.ipynb")


def test_neither_wording_nor_an_untested_cell_makes_a_verdict_fragile():
    found = [("holds", "reproduced"), ("untested", "not tested"), ("holds", "holds here")]
    finished = [cell({"seed": seed}, *each) for seed, each in enumerate(found)]
    assert headline(by_claim(finished)).startswith("No verdict is fragile")
    assert "cannot say" in headline(by_claim(finished[:2]))
    assert "neither for nor against" in page(finished, by_claim(finished))
    assert "1,c/it,not tested,,," in as_csv(finished, by_claim(finished))


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"runs": 100}, "runs = 100, in place of 500."),
        ({"profile": "quick"}, "profile = quick, in place of standard."),
        ({"policy": ["ucb"]}, 'policy = ["ucb"].'),
        ({"runs": 500}, None),
        ({}, None),
    ],
)
def test_a_sweep_says_how_it_departs_from_the_published_build(given, said):
    defaults, finished = {"profile": "quick", "runs": 500, "seed": 0, "policy": None}, []
    for seed in 1, 2:
        typed = {"profile": "standard", "seed": seed} | given
        changed = [name for name in typed if typed[name] != defaults[name]]
        record = Parameters(values=defaults | typed, defaults=defaults, changed=changed)
        point = Point({"seed": seed}, Planned("evolving_experiments", None, typed))
        finished.append(Finished(point, parameters=record))
    assert departures(finished).endswith(f"Every cell has {said}") == bool(said)
    assert ("departs from the published build" in page(finished, [])) == bool(said)


def test_a_difference_in_the_book_is_named_as_one():
    """A sweep shows a comparison by its name alone, and no regret is below 0."""
    paths = [Book().source(name).with_suffix(".ipynb") for name in Book().chapters()]
    claims = [claim for path in paths for claim in read(path.stem, nbformat.read(path, 4)).claims]
    negative = [each.name for c in claims for each in c.estimates if each.estimate.mean < 0]
    assert [k for k in negative if "regret" in k and not re.search("−|less|minus", k)] == []


def test_a_readers_text_stays_text():
    text = "=1+<i>"
    finished = [cell({"a": a, "b": b}, "fails", "no", text) for a in (text, 1) for b in (-2, text)]
    html = page(finished, by_claim(finished))
    assert "<i>" not in html
    assert '<th scope="col">b = =1+&lt;i&gt;</th>' in html
    assert "'=1+<i>,-2,c/it,no,-1.0,-1.0,-1.0" in as_csv(finished, by_claim(finished))


def test_a_folder_of_format_1_is_taken_over_and_its_cells_stay(tmp_path):
    (tmp_path / "cells/abc").mkdir(parents=True)
    for name in "index.html", "verdicts.csv", "cells/abc/it.ipynb":
        (tmp_path / name).write_text("old")
    written = [hashlib.sha256(b"old").hexdigest()]
    (tmp_path / MANIFEST).write_text(json.dumps({"format": 1, "written": written}))
    SweepFolder(tmp_path).publish("page", "table")
    assert (tmp_path / "index.html").read_text() == "page"
    assert (tmp_path / "cells/abc/it.ipynb").exists()
