"""What earlier versions stored still opens. Each folder of stored/ was written by that version."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import refusal

from driftbandits import EvolvingWorld, __version__, run
from driftbandits.book.contents import Book
from driftbandits.book.plan import plan
from driftbandits.cli import main
from driftbandits.edition.chapter import edition
from driftbandits.edition.gather import gather


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).with_name("stored"), tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("version", ["0.1", "0.2"])
def test_an_executed_notebook_opens_whole(version):
    (chapter,) = edition(Book(), gather(Book(), [Path(version, "mine.ipynb")]))
    assert [item.role for item in chapter.items.values()] == ["figure", "table", "claim"]
    assert chapter.changed == {"horizon": 7} and chapter.loose_ends() == []
    assert [(c.statement, c.verdict) for c in chapter.claims] == [("It is so.", "holds here")]
    assert [each.text for each in chapter.findings] == ["A finding."]


def test_its_claims_are_those_that_version_0_2_recorded(capsys):
    assert (
        main(["render", "0.2/mine.ipynb", "--out", "now"]) == main(["compare", "0.2", "now"]) == 0
    )
    assert "No parameter, version, verdict or estimate differs" in capsys.readouterr().out


def test_a_parameter_file_is_read():
    (chapter,) = plan(Book(), ["own_log"], file=Path("0.2/parameters.yaml"))
    assert chapter.values == {"profile": "standard", "seed": 7}


def test_the_run_cache_is_never_misread():
    fresh, cached = (
        run(EvolvingWorld(horizon=7), ["rbae"], runs=2, cache=c) for c in ("off", "0.2")
    )
    assert any(Path("0.2/runs-v2").iterdir()) and cached.to_frame().equals(fresh.to_frame())


def test_a_sweeps_folder_is_swept_again_and_keeps_its_cells(monkeypatch):
    monkeypatch.chdir("0.2")
    (old,) = Path("sweep/cells").rglob("*.ipynb")
    assert main(["sweep", "mine", "--vary", "horizon", "[8]", "--out", "sweep"]) == 0
    assert "8,mine/so,holds here" in Path("sweep/verdicts.csv").read_text()
    assert list(gather(Book(), [old])) == ["mine"]


def test_a_copy_that_imports_what_has_gone_is_told_how_to_upgrade(monkeypatch, capsys):
    monkeypatch.chdir("0.2")
    for name, module in ("a", "studies.races"), ("b", "report.prose"):
        Path(f"notebooks/{name}.py").write_text(f"# %%\nfrom driftbandits.{module} import run\n")
    message = refusal(capsys, "report")
    assert "version 0.2 or earlier" in message and ": a and b. To upgrade, rename" in message
    Path("notebooks").rename("notebooks-old")
    assert main(["init", "."]) == 0
    shutil.copy("notebooks-old/mine.py", "notebooks")
    assert len(plan(Book(Path.cwd()), ["mine", "evolving_winners"])) == 2
    assert (
        json.loads(Path("notebooks/.driftbandits-copy.json").read_text())["version"] == __version__
    )
