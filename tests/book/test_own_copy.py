import os
from pathlib import Path

import browser
import jupytext
import pytest
from helpers import refusal

from driftbandits.book.starter import write_copy
from driftbandits.cli import main

NASTY = [
    "<script>window.hit=1</script><img src=x>",
    "**bold** [link](own_policy.ipynb) $x^2$ \\(y\\) | `tick`` {ref}`z`",
    "=cmd|' /C calc'!A0 ::: @@findings 日本語",
]


@pytest.fixture
def copy(tmp_path, monkeypatch):
    assert main(["init", str(tmp_path / "mine")]) == 0
    monkeypatch.chdir(tmp_path / "mine")
    return tmp_path / "mine"


def test_init_overwrites_nothing(copy, capsys):
    (copy / "my_policy.py").write_text("mine")
    (copy / "parameters.yaml").unlink()
    assert main(["init", "."]) == 0
    assert "Wrote 1 files" in capsys.readouterr().out
    assert (copy / "my_policy.py").read_text() == "mine"


def test_an_edit_in_the_notebook_alone_is_not_silently_ignored(copy, capsys):
    notebook = jupytext.read("notebooks/own_log.ipynb")
    notebook.cells[0].source += " Edited."
    jupytext.write(notebook, "notebooks/own_log.ipynb")
    os.utime("notebooks/own_log.py", (0, 0))
    assert "jupytext --sync" in refusal(capsys, "report")


@pytest.mark.usefixtures("chromium")
@pytest.mark.slow
def test_the_copy_is_built_with_their_policy_and_their_text_stays_text(copy):
    source = Path("notebooks/own_policy.py")
    source.write_text(source.read_text().replace("Race your own policy", "My own title"))
    rows = [f'{t},"{name}",{t % 2}' for t in range(9) for name in NASTY]
    Path("log.csv").write_text("\n".join(["time,item,click", *rows]), encoding="utf-8")
    small = ["-p", "log", "log.csv", "-p", "horizon", "300", "-p", "runs", "1"]
    assert main(["report", "own_policy", "own_log", *small]) == 0
    assert browser.problems(copy / "report/html") == []
    with browser.phone() as page:
        browser.visit(page, copy / "report/html/own_policy.html")
        assert "My own title" in page.title()
        assert "my_policy.py:MyPolicy" in page.locator("td").all_inner_texts()
        browser.visit(page, copy / "report/html/own_log.html")
        assert set(NASTY) <= set(page.locator("td").all_inner_texts())
        assert page.evaluate("window.hit") is None


def test_an_init_cut_short_is_completed_by_the_next(copy, tmp_path):
    def files(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}

    resource = pytest.importorskip("resource")
    limits, again = resource.getrlimit(resource.RLIMIT_FSIZE), tmp_path / "again"
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))  # as a full disk would
    try:
        with pytest.raises(OSError, match="too large"):
            write_copy(again)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    write_copy(again)
    assert files(again) == files(copy)
