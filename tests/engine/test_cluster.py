"""A real dask scheduler and two workers on loopback, each in its own folder."""

import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack

import pytest

from driftbandits import InputError, NewsWorld, run
from driftbandits.engine import workers

distributed = pytest.importorskip("distributed")


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")  # of two workers

    def start(name, role, *options):
        (tmp_path / name).mkdir()
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--host", "127.0.0.1"]
        quiet = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen([*command, *quiet, *options], cwd=tmp_path / name)
        stack.callback(process.wait)
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        file = tmp_path / "scheduler.json"
        scheduler = start("scheduler", "scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().endswith("}")):
            assert scheduler.poll() is None
            time.sleep(0.1)
        address = json.loads(file.read_text())["address"]
        options = address, "--nthreads", "1", "--no-nanny"
        pair = {name: start(name, "worker", *options, "--name", name) for name in ("a", "b")}
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield address, client, pair


def test_results_survive_a_killed_worker_and_foreign_code_is_refused(cluster, monkeypatch):
    address, client, pair = cluster
    world, policies = NewsWorld(horizon=1e6), ["ucb", "decaying-ucb"]
    expected = run(world, policies, runs=30).to_frame()
    busy_when_killed = []

    def kill_a_busy_worker():
        while sum(map(bool, client.processing().values())) < 2:
            time.sleep(0.02)
        pair["a"].kill()
        busy_when_killed.append(True)

    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    assert run(world, policies, runs=30, scheduler=address).to_frame().equals(expected)
    assert busy_when_killed

    class Last:
        def __init__(self, setting):
            pass

        def choose(self, t, user_type, arms, rng):
            return arms[-1]

        def update(self, t, user_type, arm, reward):
            pass

    here, there = (run(world.but(horizon=99), [Last], runs=2, scheduler=a) for a in (None, address))
    assert there.to_frame().equals(here.to_frame())

    monkeypatch.setattr(workers, "FINGERPRINT", "edited")
    with pytest.raises(InputError, match="other simulation code"):
        run(world, ["ucb"], runs=1, scheduler=address)


def test_an_address_that_is_no_scheduler_is_refused():
    with pytest.raises(InputError, match="no dask scheduler"):
        run(NewsWorld(horizon=10), ["ucb"], scheduler="nonsense://here")


POLICIES = """
import os
import beside_mine
from beside_mine import last

class Mine:
    def __init__(self, setting): ...
    def update(self, t, user_type, arm, reward): ...
    def choose(self, t, user_type, arms, rng):
        import late
        late.ROUNDS.append(t)
        return last(arms) if len(late.ROUNDS) % 2 else arms[beside_mine.FIRST]

class Fatal(Mine):
    def choose(self, t, user_type, arms, rng):
        os._exit(1)
"""


def test_neighbours_travel_and_dead_or_absent_workers_are_named(cluster, tmp_path, monkeypatch):
    address, world, file = cluster[0], NewsWorld(horizon=99), tmp_path / "mine.py"
    file.write_text(POLICIES)
    (tmp_path / "beside_mine.py").write_text("FIRST = 0\ndef last(arms): return arms[-1]")
    (tmp_path / "late.py").write_text("ROUNDS = []")
    here, there = (run(world, [f"{file}:Mine"], runs=2, scheduler=a) for a in (None, address))
    assert there.to_frame().equals(here.to_frame())

    with pytest.raises(InputError, match=r"worker that ran .*Fatal died"):
        run(world, [f"{file}:Fatal"], runs=1, scheduler=address)

    monkeypatch.setattr(workers, "WORKER_PATIENCE", 1)
    with pytest.raises(InputError, match="has no workers"):
        run(world, ["ucb"], runs=1, scheduler=address)
