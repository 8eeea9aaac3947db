import errno
import os
import select
import shutil
import signal
import subprocess
import sys
import time

import pytest
from helpers import interruptible

from driftbandits import InputError, NewsWorld, run
from driftbandits.engine import cache
from driftbandits.engine.jobs import Batch
from driftbandits.engine.workers import Resources
from driftbandits.fingerprint import hash_sources
from driftbandits.folders import PACKAGE

WORLD = NewsWorld(horizon=2000)
COMMAND = [sys.executable, "-m", "driftbandits", "run", "decaying"]


@pytest.fixture
def computed(monkeypatch):
    """The run numbers that are simulated, not read from the cache."""
    numbers, compute = [], Batch.compute

    def counting(job):
        numbers.extend(job.runs)
        return compute(job)

    monkeypatch.setattr(Batch, "compute", counting)
    return numbers


def rows(runs, cache, world=WORLD, policy="ucb", seed=0):
    return run(world, [policy], runs=runs, cache=cache, seed=seed).to_frame()


def test_more_runs_compute_only_the_new_ones(tmp_path, computed):
    rows(3, tmp_path)
    extended = rows(5, tmp_path)
    assert sorted(computed) == [0, 1, 2, 3, 4]
    assert extended.equals(rows(5, "off"))


@pytest.mark.parametrize(
    "change", [{"world": WORLD.but(max_ctr=0.2)}, {"policy": "ucb:c=0.3"}, {"seed": 1}]
)
def test_a_different_question_is_not_answered_from_the_cache(tmp_path, change):
    assert not rows(2, tmp_path)["regret"].equals(rows(2, tmp_path, **change)["regret"])


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:400] + b"x" + b[401:]]
)
def test_a_damaged_entry_is_recomputed(tmp_path, computed, damage):
    good = rows(2, tmp_path)
    [entry] = tmp_path.rglob("*.npy")
    entry.write_bytes(damage(entry.read_bytes()))
    assert rows(2, tmp_path).equals(good)
    assert rows(2, tmp_path).equals(good)
    assert computed == [0, 1, 0, 1]


def test_edited_simulation_code_is_answered_from_neither_cache(tmp_path):
    shutil.copytree(
        PACKAGE, tmp_path / "driftbandits", ignore=shutil.ignore_patterns("book", "*.nb?")
    )

    def answer():
        options = ["--horizon", "500", "--runs", "1", "--policy", "random", "--cache", "cache"]
        return subprocess.run(
            [*COMMAND, *options], cwd=tmp_path, capture_output=True, check=True
        ).stdout

    before, source = answer(), tmp_path / "driftbandits/decaying/articles.py"
    source.write_text(source.read_text().replace("1 / math.sqrt(1 + u)", "1 / math.sqrt(4 + u)"))
    assert answer() != before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_resumes(tmp_path, computed, stop):
    options = [
        "--horizon",
        "2e6",
        "--runs",
        "24",
        "--policy",
        "ucb",
        "--cache",
        tmp_path,
        "--jobs",
        "1",
    ]
    with subprocess.Popen([*COMMAND, *options], preexec_fn=interruptible) as command:
        while not any(tmp_path.rglob("*.npy")) and command.poll() is None:
            time.sleep(0.01)
        command.send_signal(stop)
    assert command.returncode in (130, -signal.SIGKILL)
    kept, world = len(list(tmp_path.rglob("*.npy"))), NewsWorld(horizon=2e6)
    resumed = rows(24, tmp_path, world)
    assert 0 < kept == 24 - len(computed) < 24
    assert resumed.equals(rows(24, "off", world))


@pytest.mark.slow
def test_two_commands_share_a_cache_and_a_generic_processor_agrees(tmp_path):
    policies = ["--policy", "decaying-ucb", "--policy", "exp3s"]
    commands = [
        subprocess.Popen(
            [*COMMAND, *policies, "--runs", "30", "--csv", f"{name}.csv", *options],
            cwd=tmp_path,
            env=os.environ | environment,
        )
        for name, options, environment in [
            ("one", ["--cache", "cache", "--jobs", "1"], {}),
            ("two", ["--cache", "cache", "--jobs", "2"], {}),
            ("generic", ["--no-cache"], {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}),
        ]
    ]
    assert [command.wait() for command in commands] == [0, 0, 0]
    assert len({path.read_bytes() for path in tmp_path.glob("*.csv")}) == 1
    assert {path.suffix for path in (tmp_path / "cache").rglob("*") if path.is_file()} == {".npy"}


def test_cache_false_means_off_and_not_a_folder_of_that_name():
    assert Resources.resolve(cache=False).cache_folder() is None
    assert Resources.resolve(cache=True) == Resources.resolve()


def test_the_entries_that_were_used_longest_ago_go_and_nothing_else(
    tmp_path, monkeypatch, computed
):
    theirs = [tmp_path / "runs-v2/notes/a.txt", tmp_path / "my-v1" / ("0" * 32) / "a.npy"]
    for path in *theirs, tmp_path / "runs-v1" / ("0" * 32) / "old.npz":
        path.parent.mkdir(parents=True)
        path.write_bytes(bytes(10**5))
    for seed in 0, 1:
        rows(1, tmp_path, seed=seed)
    for entry in tmp_path.glob("*/*"):
        os.utime(entry, (0, entry.parent.name == "runs-v2"))
    monkeypatch.setattr(cache, "LIMIT", 2.5 * next(tmp_path.glob("runs-v2/*/*.npy")).stat().st_size)
    for seed in 0, 2, 0, 2:
        rows(1, tmp_path, seed=seed)
    assert len(computed) == 3 and len([*tmp_path.glob("runs-v*/*/*.np?")]) == 2
    assert all(path.exists() for path in theirs)


def test_a_read_only_cache_is_read_and_then_refused_with_the_remedy(tmp_path, monkeypatch):
    def refuse(*_):  # root ignores a folder's mode
        raise OSError(errno.EROFS, "Read-only file system")

    expected = rows(1, tmp_path)
    monkeypatch.setattr(os, "utime", refuse)
    monkeypatch.setattr("pathlib.Path.write_bytes", refuse)
    assert rows(1, tmp_path).equals(expected)
    with pytest.raises(InputError, match=r"Read-only file system.*--no-cache"):
        rows(2, tmp_path)


STUCK = """import os, time
class Stuck:
    def __init__(self, setting):
        os.write(1, b"!")
        time.sleep(99)
    choose = update = print
"""


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGTERM, 143), (signal.SIGKILL, -9)])
def test_no_worker_outlives_the_command(tmp_path, stop, status):
    """The workers hold a pipe, which closes only when all have gone."""
    (tmp_path / "stuck.py").write_text(STUCK)
    options = ["--policy", "stuck.py:Stuck", "--jobs", "2"]
    with subprocess.Popen([*COMMAND, *options], cwd=tmp_path, stdout=subprocess.PIPE) as command:
        assert command.stdout.read(2) == b"!!"
        command.send_signal(stop)
        assert command.wait(30) == status
        assert select.select([command.stdout], [], [], 30)[0] and command.stdout.read() == b""


def test_entries_from_other_simulation_code_are_never_read(tmp_path, monkeypatch, computed):
    writer = tmp_path / "package/compiler/run.py"
    writer.parent.mkdir(parents=True)
    for version in "old", "new":
        writer.write_text(version)
        monkeypatch.setattr("driftbandits.engine.jobs.FINGERPRINT", hash_sources(writer.parents[1]))
        rows(1, tmp_path)
    assert computed == [0, 0]


def test_compiling_needs_no_writable_folder(monkeypatch):
    def refuse(locator):
        raise PermissionError

    expected = rows(1, "off", policy="random")
    monkeypatch.setattr("numba.core.caching._CacheLocator.ensure_cache_path", refuse)
    monkeypatch.setattr("driftbandits.compiler.run._programs", {})
    assert rows(1, "off", policy="random").equals(expected)
