"""A page's code, copied in order, runs and gives the page's results."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import nbformat
import pytest
from bs4 import BeautifulSoup

from driftbandits.book.contents import Book, inputs
from driftbandits.cli import main
from driftbandits.edition import notes
from driftbandits.edition.solutions import is_solution

BOOK = Book()
FOLDS = {
    "none": ".tag_hide-input, .tag_solution, .tag_referee",
    "solutions": ".tag_hide-input, .tag_referee",
    "all": ".none",
}


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def copied(page, opened="all"):
    blocks = page.select(f"div.cell:not({FOLDS[opened]}) .cell_input pre")
    return "\n\n".join(block.text for block in blocks)


def run(code, folder):
    (folder / "copied.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "copied.py"]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("chapter", BOOK.chapters())
def test_a_page_offers_all_that_its_code_needs(site, chapter, tmp_path):
    page = read(site / f"{chapter}.html")
    notebook = nbformat.read(site / page.select(".take-code a")[-1]["href"], as_version=4)
    saved = urlopen(page.select_one(".take-code a[download]")["href"]).read().decode()
    assert inputs(nbformat.reads(saved, as_version=4)) == inputs(notebook)
    for opened in FOLDS:
        code = copied(page, opened)
        (tmp_path / f"{opened}.py").write_text(code, encoding="utf-8")
        for name in notes.details(notebook, "parameters")[0]["values"]:
            assert re.search(rf"(?m)^{name}\b.* = ", code)
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", tmp_path]
    done = subprocess.run(ruff, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    folds = page.select(".tag_solution details")
    assert len(folds) == sum(map(is_solution, notebook.cells))
    assert all(fold.select(".cell_output") and "nb.say(" not in fold.text for fold in folds)
    assert len(re.findall(r"(?m)^profile\b", code)) == 1


def test_copied_code_keeps_the_build_s_values_and_its_verdict(book):
    assert main(["report", "evolving_one", "-p", "horizon", "7", "--out", "out"]) == 0
    code = copied(read(Path("out/evolving_one.html")), "none")
    assert "\nhorizon = 7\n" in code and "runs=2" in code and code.count("\nseed") == 1
    printed = run(code, book.root)
    assert "got 7 2 True" in printed and "does not hold here" in printed


@pytest.mark.slow
@pytest.mark.parametrize("chapter", [*BOOK.parts()["Your turn"], "evolving_experiments"])
def test_copied_code_prints_the_page_s_results(site, chapter, tmp_path):
    page = read(site / f"{chapter}.html")
    run(copied(page, "none"), tmp_path)
    printed = run(copied(page), tmp_path)
    notebook = nbformat.read(site / "notebooks" / f"{chapter}.ipynb", as_version=4)
    notebook.cells = [cell for cell in notebook.cells if not is_solution(cell)]
    roles = ("brief", "text", "table", "claim")
    said = [out.data["text/markdown"] for role in roles for out in notes.outputs(notebook, role)]
    assert said and [text for text in said if text not in printed] == []
