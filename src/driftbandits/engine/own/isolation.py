"""Run each file's code in a new interpreter, so that a mistake in one costs no other its result.

This is no sandbox: the code can do whatever its user can.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

from driftbandits.engine.own.child import Report, Work, overdue

MAX_OUTPUT = 10**6  # bytes
GRACE = 1.0  # seconds in which an overdue process may say where it is
START_UP = 120.0  # seconds for Python and our imports, which are not the file's time
START = """
import pickle, sys
sys.path[:], job = pickle.load(sys.stdin.buffer)
from driftbandits.engine.own.child import main
main(job)
"""


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


class _Process:
    """It prints and answers into files, so that it can never keep the parent waiting."""

    def __init__(self, file: Path, seconds: float) -> None:
        self.file, self.seconds = file, seconds
        self.output, self.answer = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
        self.playing, self.deadline = False, time.monotonic() + START_UP
        # In a group of its own, it hears no Ctrl-C and can be ended with all that it starts.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", START],
            stdin=subprocess.PIPE,
            stdout=self.answer,
            stderr=self.output,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def give(self, work: Work) -> None:
        assert self.process.stdin
        job = pickle.dumps((work, self.file, self.seconds))
        with contextlib.suppress(OSError):  # it has died, as its report will say
            self.process.stdin.write(pickle.dumps((sys.path, job)))
            self.process.stdin.flush()

    def report(self) -> Report | None:
        """None while it may go on."""
        code = self.process.poll()
        if not self.playing and _size(self.answer):
            self.playing, self.deadline = True, time.monotonic() + self.seconds + GRACE
        if _size(self.output) > MAX_OUTPUT:
            return Report(
                fault=f"printed more than {MAX_OUTPUT / 1e6:g} MB; remove its print calls"
            )
        if code is None and time.monotonic() <= self.deadline:
            return None
        if not self.playing:
            self.output.seek(0)
            said = self.output.read().decode(errors="replace").strip().rpartition("\n")[2]
            return Report(fault=f"its process did not start, through no fault of its own. {said}")
        if code is None:
            return Report(fault=overdue(self.seconds))
        if code < 0:
            return Report(
                fault=f"its process was ended by signal {-code} ({signal.strsignal(-code)})"
            )
        self.answer.seek(0)
        try:
            return pickle.load(self.answer)
        except (EOFError, pickle.UnpicklingError):
            return Report(fault=f"ended its process, with exit status {code}")

    def end(self) -> None:
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()
        for file in filter(None, (self.process.stdin, self.output, self.answer)):
            with contextlib.suppress(OSError):  # a job that was never read cannot be flushed
                file.close()


def isolated(
    work: Work, files: Sequence[Path], seconds: float, at_once: int, done: Callable[[], Any]
) -> dict[Path, Report]:
    """Each file's report. `seconds` is the limit for one file, and `done` is called after each."""
    waiting, reports = list(files), {}
    running: list[_Process] = []
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                running.append(_Process(waiting.pop(0), seconds))
                running[-1].give(work)
            time.sleep(0.02)
            for each in list(running):
                if report := each.report():
                    each.end()
                    running.remove(each)
                    reports[each.file] = report
                    done()
    finally:
        for each in running:
            each.end()
    return {file: reports[file] for file in files}
