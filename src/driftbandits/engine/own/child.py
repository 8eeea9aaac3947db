"""What happens inside a process that `isolation` has started.

Its job comes on standard input, which then stays open for as long as the parent lives. Standard
output is the file for its report, and standard error the file for whatever it prints.
"""

import io
import os
import pickle
import subprocess
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from driftbandits.engine.own.loading import at_line, blame
from driftbandits.errors import InputError

Work = Callable[[Path], Iterator[Any]]
"""Yields the result of each run of a file. It must be something that pickle can send."""
KEEPER = """
import os, sys
sys.stdin.buffer.read()
os.killpg(0, 9) if hasattr(os, "killpg") else os.kill(int(sys.argv[1]), 9)
"""


class Report(NamedTuple):
    """Every run's result, or why there is none."""

    runs: Sequence[Any] = ()
    fault: str = ""
    warnings: Sequence[str] = ()


class _NoInput(io.TextIOBase):
    def read(self, _size: Any = None) -> NoReturn:
        raise EOFError("an entry cannot read standard input")

    readline = read
    buffer = property(lambda self: self)


def overdue(seconds: float) -> str:
    return f"passed the time limit of {seconds:g} s"


def _take_descendants_along() -> None:
    """Elsewhere they share this process's group. On Windows a job ends them when this one ends."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        words = 36 if sys.maxsize > 2**32 else 28  # in JOBOBJECT_EXTENDED_LIMIT_INFORMATION
        limits = (ctypes.c_uint32 * words)()
        limits[4] = 0x2000  # LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))  # -1 is this process


def _end_with_parent() -> subprocess.Popen[bytes]:
    """The keeper is not a thread, which an entry that keeps the GIL would starve."""
    _take_descendants_along()
    command = [sys.executable, "-I", "-S", "-c", KEEPER, str(os.getpid())]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def _redirect() -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdin = _NoInput()
    sys.stdout = sys.stderr = os.fdopen(2, "w", 1, "utf-8", "replace", closefd=False)


def main(job: bytes) -> NoReturn:
    _keeper, answer = _end_with_parent(), os.fdopen(os.dup(1), "wb")
    _redirect()
    work, file, seconds = pickle.loads(job)  # this makes the slow imports, before the clock starts
    source, player, first = os.path.realpath(file), threading.get_ident(), threading.Lock()
    runs: list[Any] = []
    warned: dict[str, None] = {}

    def write(content: bytes) -> None:
        answer.seek(0)
        answer.write(content)
        answer.flush()

    def finish(fault: str = "") -> NoReturn:
        with first:
            write(pickle.dumps(Report(() if fault else runs, fault, list(warned))))
            os._exit(0)  # waits for no thread that the file started

    def out_of_time() -> None:
        stack = traceback.extract_stack(sys._current_frames()[player])
        theirs = [each for each in stack if each.filename == source]
        loading = theirs and theirs[0].name == "<module>"
        moment = "while loading" if loading else f"with {len(runs):,} of its runs done"
        what = f"{overdue(seconds)} {moment}"
        finish(str(at_line(what, source, theirs[-1].lineno)) if theirs else what)

    warnings.showwarning = lambda message, *_, **__: warned.setdefault(str(message))
    write(b"\0")  # no report, but it starts the parent's clock
    threading.Timer(seconds, out_of_time).start()
    try:
        runs.extend(work(file))
    except InputError as error:
        finish(str(error))
    except BaseException as error:
        finish(str(blame(file.name, error, {source})))
    finish()
