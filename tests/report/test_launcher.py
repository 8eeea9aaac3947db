import os
import subprocess
import sys
from contextlib import nullcontext

import pytest

from driftbandits.running import kernels as launcher

PROBE = """
import os, signal, sys, time
import numpy

print(sys.argv[2:], os.environ["ASKED"], "seaborn" in sys.modules)
print(os.getpid(), numpy.random.random(), flush=True)
match sys.argv[1]:
    case "raise": raise ValueError("unlucky")
    case "exit": sys.exit(2)
    case "die": os.kill(os.getpid(), signal.SIGKILL)
    case "wait": time.sleep(600)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_command_that_starts_after_the_build_has_ended_fails_quietly():
    with launcher.head_start():
        late = launcher.command("this")
    done = subprocess.run(late, capture_output=True)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.fixture(scope="module", params=[launcher.head_start, nullcontext])
def start(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    (folder / "probe.py").write_text(PROBE)

    def started(what):
        pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
        command = launcher.command("probe", what, "a b")
        return subprocess.Popen(command, env=os.environ | {"ASKED": what}, text=True, **pipes)

    started.forks = request.param is launcher.head_start and sys.platform == "linux"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        with request.param():
            yield started


def test_a_fork_has_its_own_arguments_environment_status_and_random_numbers(start):
    draws = set()
    for what, fails in ("end", False), ("raise", True), ("exit", True), ("die", True):
        with start(what) as process:
            out, err = process.communicate(timeout=120)
        assert out.splitlines()[0] == f"['a b'] {what} {start.forks}"
        assert (process.returncode != 0, "unlucky" in err) == (fails, what == "raise")
        draws.add(out.split()[-1])
    assert len(draws) == 4


def test_killing_the_command_ends_its_work(start):
    with start("wait") as process:
        process.stdout.readline()
        process.kill()
        process.communicate(timeout=60)  # the pipes close only when the work has ended too
    assert process.returncode
