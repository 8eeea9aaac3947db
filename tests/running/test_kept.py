from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from driftbandits.book.contents import Book
from driftbandits.book.plan import Planned, plan
from driftbandits.engine.workers import Resources
from driftbandits.running import execute, kept
from driftbandits.running.kept import in_cache, is_reusable

EXECUTED = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])


@pytest.fixture
def chapter(tmp_path, monkeypatch):
    """One of the book's own chapters, kept with a log."""
    monkeypatch.chdir(tmp_path)
    for folder in "package", "results", "site/library-2.0.dist-info":
        Path(folder).mkdir(parents=True)
    for name in "log.parquet", "package/code.py", "results/long.csv":
        Path(name).write_text("before")
    monkeypatch.setattr(kept, "PACKAGE", tmp_path / "package")
    monkeypatch.setattr(kept, "RESULTS", tmp_path / "results")
    monkeypatch.syspath_prepend("site")
    (planned,) = plan(Book(), ["own_log"])
    chapter = replace(planned, values={"log": "log.parquet", "seed": 0})
    store().keep(chapter, EXECUTED)
    assert store().load(chapter) == EXECUTED
    return chapter


def store():
    return in_cache(Path("cache"))


@pytest.mark.parametrize(
    "name", ["log.parquet", "package/code.py", "package/new.py", "results/long.csv"]
)
def test_a_changed_file_is_never_answered_with_the_old_chapter(chapter, name):
    Path(name).write_text("after!")
    assert store().load(chapter) is None


def test_nor_is_a_changed_parameter_source_or_library(chapter):
    assert store().load(replace(chapter, values=chapter.values | {"seed": 1})) is None
    assert store().load(replace(chapter, notebook=EXECUTED)) is None
    Path("site/library-2.0.dist-info").rename("site/library-2.1.dist-info")
    assert store().load(chapter) is None


def test_a_log_that_changes_while_its_chapter_runs_is_read_again(chapter):
    during, other = store(), replace(chapter, values=chapter.values | {"seed": 1})
    assert during.load(other) is None
    Path("log.parquet").write_text("after!")
    during.keep(other, EXECUTED)
    assert store().load(other) is None


def test_a_damaged_chapter_is_run_again(chapter):
    path = Path("cache", kept.FOLDER, store().names(chapter)[0])
    path.write_text(path.read_text().replace('"1"', '"2"'))
    assert store().load(chapter) is None


def test_an_unchanged_chapter_is_not_run_but_a_readers_code_always_is(chapter, monkeypatch):
    ran = []

    def attempts(chapters, *_):
        ran.extend(chapters)
        yield from (execute.Attempt(k, EXECUTED, None, 0) for k in range(len(chapters)))

    monkeypatch.setattr(execute, "attempts", attempts)
    with_policy = replace(chapter, values={"policy": ("ucb", "Mine.PY:Policy")})
    edited = replace(chapter, notebook=EXECUTED)
    assert [*map(is_reusable, [chapter, with_policy, edited])] == [True, False, False]
    for _ in range(2):
        assert len([*execute.execute([chapter, with_policy, edited], Resources(), store())]) == 3
    assert ran == [with_policy, edited] * 2


def test_a_kernel_draws_inline_whatever_the_readers_matplotlibrc(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = """
import matplotlib.pyplot as plt
from driftbandits import notebook as nb
nb.parameters(globals())
plt.plot([1, 2])
plt.show()
nb.show(nb.plots.figure(), "it", "", alt="")
"""
    chapter = Planned("mine", nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)]), {})

    def pictures():
        (attempt,) = execute.attempts([chapter], Resources(), ["mine"])
        assert attempt.error is None
        outputs = attempt.notebook.cells[-1].outputs
        return [each.data["image/png"] for each in outputs if "image/png" in each.get("data", {})]

    usual = pictures()
    Path("matplotlibrc").write_text("savefig.facecolor: red\nlines.linewidth: 9\nfont.weight: bold")
    assert len(usual) == 2 and pictures() == usual
