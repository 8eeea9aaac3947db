import os
import select
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import refusal

from driftbandits import Results
from driftbandits.cli import main
from driftbandits.races.contest import Rules, standings

POLICY = """import os, random, signal, sys, time
class Mine:
    def __init__(self, setting): pass
    def choose(self, t, user_type, arms, rng):
        if t == 7: {}
        return arms[int(rng.random() * len(arms))] if random.random() < 0.5 else arms[0]
    def update(self, t, user_type, arm, reward): pass
"""
GOOD = POLICY.format("pass")
WORLD = """class World:
    def __init__(self, horizon, rng): self.n_arms, self.rates = 2, rng.random(2)
    def rate(self, t, user_type, arm): return self.rates[arm]
"""
COMMAND = [sys.executable, "-m", "driftbandits", "run", "evolving"]
SMALL = ["--horizon", "60", "--runs", "3"]
FAULTS = {
    "raises": (POLICY.format("1 / 0"), "ZeroDivisionError: division by zero; raises.py, line 5"),
    "bad_arm": (POLICY.format("return 9"), "round 7, chose 9"),
    "syntax": ("class Mine(:\n", "SyntaxError"),
    "hangs": (POLICY.format("time.sleep(99)"), "1.5 s with 0 of its runs done; hangs.py, line 5"),
    "hangs_early": ("import time\ntime.sleep(99)\n", "while loading; hangs_early.py, line 2"),
    "deaf": (POLICY.format("sum(range(10**11))"), "passed the time limit"),
    "exits": (POLICY.format("sys.exit()"), "round 7, raised SystemExit"),
    "dies": (POLICY.format("os._exit(0)"), "exit status 0"),
    "killed": (POLICY.format("os.kill(os.getpid(), 9)"), "signal 9"),
    "interrupts": (POLICY.format("raise KeyboardInterrupt"), "KeyboardInterrupt"),
    "asks": (POLICY.format("input()"), "cannot read standard input"),
    "reads": (POLICY.format("sys.stdin.read()"), "cannot read standard input"),
    "floods": ("while True: print('x' * 999)\n", "printed more than 1 MB"),
    "typo": (GOOD.replace("update", "updat"), "no class with both choose and update"),
    "two": (GOOD + GOOD.replace("Mine", "Other"), "several policies (Mine, Other)"),
    "shouts": (POLICY.format(r"raise ValueError('\x1b[2J\n' * 9999)"), r"\x1b[2J ; shouts.py, line 5"),
}  # fmt: skip


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("class").mkdir()


def enter(**sources):
    for name, source in sources.items():
        Path("class", f"{name}.py").write_text(source, encoding="utf-8")


def contest(*options, world=("evolving",)):
    return main(["run", *world, *SMALL, "--entries", "class", "--csv", "out.csv", *options])


def saved():
    return set(pd.read_csv("out.csv")["policy"])


def test_each_mistake_gets_its_row_and_the_rest_are_saved(capfd):
    enter(good=POLICY.format("print('chatter')"), **{k: v[0] for k, v in FAULTS.items()})
    assert contest("--time-limit", "1.5", "--jobs", "4") == 0
    out, err = capfd.readouterr()
    rows = {line.split()[1]: line for line in out.splitlines() if line.startswith("-")}
    assert rows.keys() == FAULTS.keys()
    for name, (_, why) in FAULTS.items():
        assert why in rows[name]
    assert saved() == {"good"}
    assert "no sandbox" in out and len(out) < 4000
    assert "chatter" not in out + err and "\x1b" not in out


@pytest.mark.parametrize("world", ["evolving", "decaying", "class/world.py:World", "log log.csv"])
def test_an_entry_scores_as_it_does_as_a_benchmark(world, capsys):
    enter(good=GOOD, **({"world": WORLD} if ":" in world else {}))
    rows = [f"{t},{i},{20 + 9 * i - t},200" for t in range(12) for i in range(6) if t >= i]
    Path("log.csv").write_text("\n".join(["time,item,clicks,impressions", *rows]))
    assert contest("--policy", "class/good.py:Mine", "--seed", "4", world=world.split()) == 0
    frame = pd.read_csv("out.csv", index_col="policy")
    assert frame.loc["good"].values.tolist() == frame.loc["class/good.py:Mine"].values.tolist()
    assert frame["regret"].nunique() > 1
    assert "defines no class" not in capsys.readouterr().out


def test_bases_helpers_and_hidden_files_are_not_entries(capsys):
    enter(
        derived=GOOD + "class Better(Mine): pass\nAlias = Better\nclass _Old(Mine): pass\n",
        borrower="\ufeffimport tools\nfrom _base import Mine\nclass Ours(Mine): pass\n",
        tools="import os\nos.environ['ENTRY_WAS_IMPORTED'] = '1'\n",
        _base=GOOD,
        **{"._derived": "\0"},
    )
    Path("class/late.ipynb").touch()
    Path("class/LOUD.PY").write_text(GOOD)
    assert contest() == 0
    out = capsys.readouterr().out
    assert saved() == {"derived", "borrower", "LOUD"} and "\n-" not in out
    assert "Not entries: _base.py, late.ipynb, tools.py." in out
    assert "ENTRY_WAS_IMPORTED" not in os.environ


def test_names_stay_text_and_apart_from_benchmarks():
    enter(**dict.fromkeys(["=1+1", "a\x1b[2J\nb", "ucb", "Zoë: 1,2"], GOOD))
    assert contest("--policy", "ucb") == 0
    assert saved() == {"'=1+1", r"a\x1b[2J\nb", "ucb", "ucb.py", "Zoë: 1,2"}


def test_an_entry_gains_nothing_by_remembering_earlier_runs():
    cheat = POLICY.format("Mine.runs += 1\n        if Mine.runs > 1: return arms[-1]")
    enter(honest=GOOD, cheat=cheat + "    runs = 0\n")
    assert contest() == 0
    frame = pd.read_csv("out.csv", index_col="policy")
    assert frame.loc["cheat"].values.tolist() == frame.loc["honest"].values.tolist()


def test_a_benchmark_alone_is_no_ranking(capsys):
    enter(empty="")
    assert contest("--policy", "ucb") == 2
    assert "no entry was ranked" in capsys.readouterr().err and not Path("out.csv").exists()


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--entries missing", "name a folder"),
        ("--entries class", "has no entry"),
        ("--entries class --time-limit 0", "greater than 0"),
        ("--time-limit 5", "add --entries"),
    ],
)
def test_bad_options_are_refused(capsys, options, remedy):
    assert remedy in refusal(capsys, "run", "evolving", *options.split())


def test_the_default_limit_grows_with_the_work():
    assert [Rules(runs=runs, seed=0).seconds(5000) for runs in (20, 500)] == [60, 600]


def test_gaps_are_paired_and_each_rank_has_all_its_peers():
    luck, noise = np.array([0, 100, 200, 300]), np.array([1, -1, 1, -1])
    extra = {"oracle": -5, "a": 0, "twin": 0, "b": 0.5 + noise, "c": 10, "d": 10.5 + noise}
    extra["wild"] = 11 + 50 * noise
    results = Results({k: {"regret": luck + v} for k, v in extra.items()}, None)
    rows = standings(results, list(extra)[1:])
    assert [(row.rank, row.gap and row.gap.mean, row.peers) for row in rows] == [
        (None, -5, []),
        (1, None, ["twin", "b", "wild"]),
        (1, 0, ["a", "b", "wild"]),
        (3, 0.5, ["a", "twin", "wild"]),
        (4, 10, ["d", "wild"]),
        (5, 10.5, ["c", "wild"]),
        (6, 11, ["a", "twin", "b", "c", "d"]),
    ]


def test_the_table_names_the_peers(capsys):
    enter(**dict.fromkeys("abcde", GOOD))
    assert contest() == 0
    out = capsys.readouterr().out
    assert "cannot be told from all from b to e\n" in out
    assert "cannot be told from a, b, d, e\n" in out


def test_knowing_the_diagonal_does_not_beat_learning(capsys):
    learner = "from driftbandits.evolving.baselines import Thompson\nclass Mine(Thompson): pass\n"
    enter(diagonal=GOOD.replace("if t == 7: pass", "return user_type"), learner=learner)
    told = ["greedy-oracle", "thompson:head_start=9"]
    benchmarks = [f"--policy={name}" for name in ("thompson", "random", *told)]
    assert contest("--horizon", "500", "--runs", "20", *benchmarks) == 0
    out = capsys.readouterr().out
    assert (
        "\n1     learner" in out and "\n2     diagonal" in out and "cannot be told from" not in out
    )
    assert "relabels the arms" in out and "random (ignores the type)" in out
    rows = [line for line in out.splitlines() if line.endswith("told the labels")]
    assert {row.split()[0] for row in rows} == set(told)
    regret = pd.read_csv("out.csv", index_col="policy")["regret"]
    assert regret["learner"].tolist() == regret["thompson"].tolist()
    assert regret["greedy-oracle"].max() == 0 and "random" in regret


def test_a_renamed_built_in_world_reaches_the_entries():
    enter(good=GOOD, world="import driftbandits as db\nclass World(db.EvolvingWorld): pass\n")
    assert contest(world=["class/world.py:World"]) == 0


def test_a_contest_needs_nothing_that_windows_lacks(monkeypatch):
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(
        "import os, signal\n"
        "del os.fork, os.setsid, os.killpg\n"
        "del signal.SIGALRM, signal.setitimer, signal.alarm, signal.pthread_sigmask\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(Path("site").resolve()), prepend=os.pathsep)
    good = POLICY.format("assert not hasattr(os, 'fork')")
    enter(good=good, hangs=FAULTS["hangs"][0], deaf=FAULTS["deaf"][0])
    options = [*SMALL, "--entries", "class", "--time-limit", "1.5", "--csv", "out.csv"]
    out = subprocess.check_output([*COMMAND, *options], text=True)
    assert saved() == {"good"} and "hangs.py, line 5" in out
    assert out.count("passed the time limit") == 2


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_no_process_outlives_the_command(stop, status):
    """The entry, which keeps the GIL, and its own child hold a pipe that closes when both have gone."""
    os.mkfifo("pipe")
    heard = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    stuck = """import os, subprocess
held = os.open("pipe", os.O_WRONLY)
subprocess.Popen(["sleep", "99"], stdout=held)
os.write(held, b"!")
sum(range(10**10))
"""
    enter(stuck=stuck)
    with subprocess.Popen(
        [*COMMAND, "--entries", "class"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as command:
        assert select.select([heard], [], [], 60)[0] and os.read(heard, 1) == b"!"
        command.send_signal(stop)
        assert command.wait(30) == status
    assert select.select([heard], [], [], 30)[0] and os.read(heard, 1) == b""
    os.close(heard)
