"""`render`, and the record that a build leaves."""

import copy
import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
import papermill
import pytest
from helpers import refusal
from nbformat.v4 import new_code_cell, new_notebook, new_output

import driftbandits
from driftbandits.book.contents import Book
from driftbandits.book.plan import plan
from driftbandits.cli import main
from driftbandits.edition import notes, sheets
from driftbandits.edition.chapter import edition
from driftbandits.edition.gather import gather
from driftbandits.formats.html.chapter_page import chapter_page
from driftbandits.formats.html.pages import write_pages
from driftbandits.records.outputs import NOTEBOOK_METADATA
from driftbandits.records.provenance import checkout_commit
from driftbandits.review.pairs import _for_storage
from driftbandits.templates import macros

MINE = """# %%
from driftbandits import notebook as nb

# %% tags=["parameters"]
size: int = 1

# %%
p = nb.parameters(globals())

# %%
cost = nb.stats.mean([p.size, p.size + 2])

# %%
nb.table("costs", {"=mine": {"cost": cost, "rank": -1}}, "Costs.")
small = {"cost": nb.below(cost.mean, 3)}
nb.claim("small", "Paper 1", "It is small.", test="", evidence="", shown_in="costs", comparisons=small)
nb.finding("It costs 1.71.", about="small")
"""


@pytest.fixture(scope="module")
def executed(tmp_path_factory):
    source, notebook = tmp_path_factory.mktemp("run") / "mine.ipynb", jupytext.reads(MINE, "py")
    notebook.metadata = NOTEBOOK_METADATA
    jupytext.write(notebook, source)
    return papermill.execute_notebook(source, None, {"size": 7}, progress_bar=False)


def saved(notebook, name="out.ipynb"):
    nbformat.write(notebook, name)
    return Path(name)


def stored(chapter):
    return nbformat.read(Book().source(chapter).with_suffix(".ipynb"), as_version=4)


def test_a_rendered_notebook_is_a_record(book, executed, capsys):
    notebook = copy.deepcopy(executed)
    notes.details(notebook, "parameters")[0]["versions"]["numpy"] = "0.0.7"
    assert main(["render", str(saved(notebook)), "--out", "out"]) == 0
    html = {path.stem: path.read_text() for path in Path("out").glob("*.html")}
    assert all("size = 7" in html[page] for page in ("index", "mine", "scorecard", "colophon"))
    assert "numpy 0.0.7" in html["colophon"]
    assert all('href="mine.html#claim-small"' in html[page] for page in ("index", "scorecard"))
    assert 'href="mine.html#table-costs">Table\xa01.1' in html["mine"]
    assert 'id="table-costs"' in html["mine"] and 'href="data/mine/costs.csv"' in html["mine"]
    record = json.loads(Path("out/claims.json").read_text())
    (claim,) = record["claims"]
    assert (claim["href"], claim["verdict"]) == ("mine.html#claim-small", "does not hold here")
    assert record["parameters"] == {"mine": {"size": 7}}
    cost, rank = csv.DictReader(io.StringIO(Path("out/data/mine/costs.csv").read_text()))
    assert (cost["row"], float(cost["mean"]), cost["n"], rank["value"]) == ("'=mine", 8, "2", "-1")
    kept = Path("out/notebooks/mine.ipynb")
    assert list(gather(book, [kept])) == ["mine"]
    assert executed.metadata.papermill.input_path not in kept.read_text()


def error(name):
    return [new_output("error", ename=name, evalue="", traceback=[])]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"outputs": error("KeyError")}, "it failed"),
        ({"outputs": error("SystemExit")}, "stopped early"),
        ({"execution_count": None}, "partly run"),
        ({"execution_count": 9}, "in order"),
        ({"source": "cost = nb.stats.mean([0, 1])"}, "edited after it ran"),
    ],
)
def test_a_notebook_that_did_not_run_as_it_stands_is_refused(
    book, executed, capsys, change, message
):
    notebook = copy.deepcopy(executed)
    notebook.cells[-2].update(change)
    complaint = refusal(capsys, "render", saved(notebook))
    assert "out.ipynb" in complaint and message in complaint
    assert not Path("report").exists()


@pytest.mark.parametrize("content", [b"", b"[]", b"{}", b'{"nbformat": 4}', b"\xff", b"x = 1"])
def test_what_is_no_notebook_is_refused(book, capsys, content):
    Path("x.ipynb").write_bytes(content)
    assert "x.ipynb: this is not a Jupyter notebook" in refusal(capsys, "render", "x.ipynb")


def test_unrun_and_repeated_notebooks_are_refused(book, executed, capsys):
    unrun = saved(new_notebook(cells=[new_code_cell("1")]))
    assert "never been run" in refusal(capsys, "render", unrun)
    twice = saved(executed, "a.ipynb"), saved(executed, "b.ipynb")
    assert "a.ipynb and b.ipynb are both" in refusal(capsys, "render", *twice)


def test_report_runs_no_other_file_than_the_one_named(book, executed, capsys):
    Path("out").mkdir()
    for name in "out/evolving_one.ipynb", "evolving_one.ipynb", "notebooks/evolving_one.ipynb":
        assert "driftbandits render" in refusal(capsys, "report", saved(executed, name))
    Path("notebooks/evolving_one.ipynb").unlink()
    assert [c.name for c in plan(book, ["notebooks/evolving_one.py"])] == ["evolving_one"]


def test_chapters_are_known_by_their_titles_and_put_in_order(tmp_path):
    chapters = {"a.ipynb": "evolving_model", "own_log.ipynb": "decaying_model"}
    paths = [saved(stored(chapter), tmp_path / name) for name, chapter in chapters.items()]
    assert list(gather(Book(), paths)) == ["decaying_model", "evolving_model"]


def test_an_edited_parameters_cell_is_a_change(tmp_path, capsys):
    notebook, matrix = stored("evolving_experiments"), [[0.3, 0.1], [0.1, 0.2]]
    cell = next(c for c in notebook.cells if "parameters" in c.metadata.get("tags", []))
    cell.source = f"matrix: Matrix = {matrix}\n{cell.source}"
    assert "matrix was edited" in refusal(capsys, "render", saved(notebook, tmp_path / "x.ipynb"))
    (record,) = notes.details(notebook, "parameters")
    record["values"]["matrix"] = record["defaults"]["matrix"] = matrix
    del record["chapter"]  # as version 0.2 recorded it
    (part,) = edition(Book(), {"evolving_experiments": notebook})
    assert part.changed == {"matrix": matrix}
    assert str(matrix) in macros("pieces.md").changes_in_chapter(part)
    resting = [claim for claim in part.claims if "matrix" in claim.changed]
    assert resting and not any("reproduced" in claim.verdict for claim in resting)


def test_the_book_is_at_its_defaults_and_every_figure_and_table_has_numbers():
    for part in edition(Book(), {chapter: stored(chapter) for chapter in Book().chapters()}):
        assert part.changed == {}
        for item in part.exhibits:
            assert item.csv_path, item.href
            assert len(sheets.numbers(item.role, item.data).splitlines()) > 1


def test_nbval_compares_a_finding(book, executed):
    notebook = _for_storage(executed)
    assert "versions" not in str(notebook)
    next(notes.outputs(notebook, "finding")).data["text/markdown"] = "It costs 0.11."
    nbval = ["-m", "pytest", "-q", "--nbval", "--nbval-current-env", saved(notebook)]
    report = subprocess.run([sys.executable, *nbval], capture_output=True, text=True).stdout
    assert "1 failed, 5 passed" in report


def test_the_commit_is_that_of_our_own_checkout(tmp_path):
    (tmp_path / "venv").mkdir()
    (tmp_path / "file").write_text("1")
    git = ["git", "-C", tmp_path, "-c", "user.name=x", "-c", "user.email=x@example.org"]
    for step in ["init", "-q"], ["add", "file"], ["commit", "-qm", "x"]:
        subprocess.run([*git, *step], check=True)
    head = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)[:12]
    assert (checkout_commit(tmp_path), checkout_commit(tmp_path / "venv")) == (head, None)
    (tmp_path / "file").write_text("22")
    assert checkout_commit(tmp_path) == f"{head}, with changes"


def test_every_version_agrees(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"driftbandits {driftbandits.__version__}\n"
    assert f"\nversion: {driftbandits.__version__}\n" in (Book().root / "CITATION.cff").read_text()


def test_no_chapter_alone_refers_to_a_label_that_it_lacks(tmp_path):
    for chapter in Book().chapters():
        write_pages(Book(), edition(Book(), {chapter: stored(chapter)}), tmp_path)
        page = (tmp_path / f"{chapter}.ipynb").read_text()
        wanted = re.findall(r"\{(?:prf:ref|eq|ref)\}`(?:[^`<]*<)?([\w-]+)>?`", page)
        assert [
            label for label in wanted if f":label: {label}" not in page and f"({label})" not in page
        ] == []


def test_a_page_shows_only_the_start_of_a_flood_of_printing(book, executed):
    notebook = copy.deepcopy(executed)
    flood = [new_output("stream", name="stdout", text="chose 1\n" * 1000) for _ in range(50)]
    cell = next(cell for cell in reversed(notebook.cells) if cell.cell_type == "code")
    cell.outputs += [*flood, new_output("stream", name="stderr", text="a late warning")]
    [part] = edition(book, {"mine": notebook})
    page = str(chapter_page(part))
    assert 1000 < page.count("chose 1") < 2000
    assert page.count("The rest is in") == 1 and "a late warning" in page
    assert str(part.executed).count("chose 1") == 50_000
