import errno
import io
import os
import subprocess
import sys

import pandas as pd
import pytest
from helpers import refusal

from driftbandits.cli import main, options
from driftbandits.notebook import chosen
from driftbandits.races import catalogue, contest


@pytest.mark.parametrize(
    ("arguments", "remedy"),
    [
        ("decaying --horizon nan", "give a number such as"),
        ("decaying --horizon .inf", "finite"),
        ("decaying --horizon 1,000", "no commas"),
        ("decaying --horizon=-5", "greater than or equal to 1"),
        ("decaying --horizon 1e30", "less than or equal to 1000000000"),
        ("decaying --horizon 10.5", "integer"),
        ("decaying --horizon 1e9 --runs 1e5", "lower the horizon or the runs"),
        ("decaying --runs 0", "runs = 0"),
        ("decaying --arms 5 --initial-arms 6", "lower the first"),
        ("decaying --max-ctr 1.5", "max_ctr = 1.5"),
        ("decaying --shape square", "'sqrt'"),
        ("decaying --policy ubc", "Did you mean 'ucb'?"),
        ("decaying --policy ucb:cc=1", "Did you mean 'c'?"),
        ("decaying --policy ucb:0.2", "name=value"),
        ("decaying --policy ucb:c=-1", "c = -1"),
        ("decaying --policy ucb --policy ucb", "list it once"),
        ("decaying --policy oracle", "oracle needs a world that has matrix"),
        ("decaying --csv no/such/folder.csv", "a folder that exists"),
        ("decaying --jobs 0", "jobs = 0"),
        ("evolving --matrix [[0.8,0.4],[0.2]]", "rows differ in length"),
        ("evolving --matrix [[0.8,0.4],[0.2", "brackets"),
        ("evolving --matrix [[0.8],[0.2]]", "at least as many arms"),
        ("evolving --matrix [[1.8,0.4],[0.2,0.7]]", "less than or equal to 1"),
        ("evolving --initial [0.5,0.6]", "sum to 1.1"),
        ("evolving --initial [1]", "give 2 shares"),
        ("evolving --initial [-1,2]", "greater than or equal to 0"),
        ("evolving --delta=-1", "delta = -1"),
    ],
)
def test_bad_input_exits_2_with_the_remedy(capsys, arguments, remedy):
    assert remedy in refusal(capsys, "run", *arguments.split())


@pytest.mark.parametrize(
    ("world", "policies", "extra"),
    [
        ("decaying", ["decaying-ucb:features=3,c=0.1", "UCB"], []),
        ("evolving", ["rbae", "be"], ["final_share"]),
    ],
)
def test_the_csv_has_a_row_per_policy_and_run(tmp_path, capsys, world, policies, extra):
    arguments = ["run", world, "--horizon", "1e3", "--runs", "2", "--csv", str(tmp_path / "a.csv")]
    assert main([*arguments, "--policy", policies[0], "--policy", policies[1]]) == 0
    rows = pd.read_csv(tmp_path / "a.csv")
    assert list(rows) == ["policy", "run", "regret", "reward", *extra]
    assert rows[["policy", "run"]].to_numpy().tolist() == [[p, r] for p in policies for r in (0, 1)]
    assert "95% intervals" in capsys.readouterr().out


def test_a_matrix_without_the_diagonal_structure_runs_with_a_note(capsys):
    assert (
        main(["run", "evolving", "--matrix", "[[0.1,0.9,0.3],[0.5,0.2,0.3]]", "--runs", "2"]) == 0
    )
    assert "diagonal structure" in capsys.readouterr().err


@pytest.mark.parametrize("words", ["--help", "run log --help", "run decaying --no-such-option"])
def test_help_and_typos_are_answered_before_anything_slow_is_imported(words):
    command = [sys.executable, "-X", "importtime", "-m", "driftbandits", *words.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "usage: driftbandits" in done.stdout + done.stderr
    assert "driftbandits.cli.options" in done.stderr
    assert "numpy" not in done.stderr and "pydantic" not in done.stderr


def test_the_help_repeats_the_package_s_own_values():
    assert options.POLICIES.split(", ") == list(catalogue.DECAYING | catalogue.EVOLVING)
    assert options.PROFILES == chosen.PROFILES
    assert options.ROUNDS_A_MINUTE == contest.ROUNDS_A_MINUTE


def test_a_subpackage_needs_no_import_of_its_own():
    script = "import driftbandits as db; db.decaying.guarded_bound, db.run; assert not hasattr(db, 'nope')"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_pipe_that_has_no_greek_gets_escapes(monkeypatch):
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", pipe)
    with pytest.raises(SystemExit, match="0"):
        main(["run", "evolving", "--help"])
    assert rb"\u03b4" in pipe.buffer.getvalue()


@pytest.mark.parametrize(
    "command",
    [
        "run decaying --csv locked/a.csv",
        "run log unread.csv --rates locked/a.csv",
        "report decaying_model --out locked",
        "report decaying_model --out locked/new/html",
        "course locked/new",
    ],
)
def test_an_unwritable_output_is_refused_before_the_work(tmp_path, monkeypatch, capsys, command):
    def guarded(path, *arguments, real=os.open, **options):  # root ignores a folder's mode
        if "locked" in os.fsdecode(path).split(os.sep):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, *arguments, **options)

    (tmp_path / "locked").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "open", guarded)
    for work in "cli.run.run_worlds", "cli.report.execute", "course._vary":
        monkeypatch.setattr(f"driftbandits.{work}", lambda *_, **__: pytest.fail("it began"))
    assert f"cannot write in {tmp_path / 'locked'}" in refusal(capsys, *command.split())
