"""Kernels from the fork server."""

import os
import select
import signal
import subprocess
import sys

import nbformat
import pytest
from helpers import interruptible

from driftbandits.book.plan import Planned
from driftbandits.engine.workers import Resources
from driftbandits.running.execute import attempts

PROBE = """import os, numpy, random
print(os.environ["DRIFTBANDITS_TASK"], os.environ["ASKED"], os.getcwd())
print(numpy.random.random(), random.random())"""
BUSY = """
# %%
import os, time
import driftbandits as db

class Stuck:
    def __init__(self, setting):
        os.write(1, b"!")
        time.sleep(600)
    choose = update = print

db.run(db.NewsWorld(), [Stuck], jobs=2)
"""


def test_each_kernel_has_todays_folder_and_environment_and_its_own_chance(tmp_path, monkeypatch):
    draws = []
    for name in "a$b", "c":
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        monkeypatch.setenv("ASKED", name)
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(PROBE)])
        (attempt,) = attempts([Planned("it", notebook, {})], Resources(), [name])
        said = "".join(each.text for each in attempt.notebook.cells[-1].outputs).splitlines()
        assert said[0] == f"{name} {name} {tmp_path / name}"
        draws += said[1].split()
    assert len(set(draws)) == 4


@pytest.mark.parametrize(
    ("stop", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143), (signal.SIGKILL, -9)]
)
def test_neither_a_kernel_nor_its_workers_outlive_the_command(book, stop, status):
    """They all hold the pipe, which closes only when the last has gone."""
    book.source("busy").write_text(BUSY)
    command = [sys.executable, "-m", "driftbandits", "report", "busy"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(command, preexec_fn=interruptible, **pipes) as build:
        assert build.stdout.read(2) == b"!!"
        (os.killpg if stop == signal.SIGINT else os.kill)(build.pid, stop)  # as a terminal does
        assert build.wait(60) == status
        assert select.select([build.stdout], [], [], 60)[0] and build.stdout.read() == b""
        assert b"Traceback" not in build.stderr.read()
