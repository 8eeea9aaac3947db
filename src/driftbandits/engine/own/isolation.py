"""Run each file's code in its own process, so that a mistake in one costs no other its result.

This is no sandbox: the code can do whatever its user can.
"""

import contextlib
import io
import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from driftbandits.engine.own.loading import at_line, blame
from driftbandits.errors import InputError

MAX_OUTPUT = 10**6  # bytes
GRACE = 1.0  # seconds in which an overdue process may say where it is
Work = Callable[[Path], Iterator[Any]]
"""Yields the result of each run of a file."""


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


def _overdue(seconds: float) -> str:
    return f"passed the time limit of {seconds:g} s"


def _lead_a_group() -> None:
    """Whatever this process starts joins its group, which ends even if the parent is killed."""
    os.setsid()
    if os.fork() == 0:  # not a thread, which an entry that keeps the GIL would starve
        try:
            multiprocessing.parent_process().join()  # type: ignore[union-attr]
        finally:
            os.killpg(0, signal.SIGKILL)


def _redirect(output: int) -> None:
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    os.dup2(output, 2)
    sys.stdin = _NoInput()
    sys.stdout = sys.stderr = os.fdopen(output, "w", 1, "utf-8", "replace")


class _Process:
    """It prints and answers into files, so that it can never keep the parent waiting."""

    def __init__(self, work: Work, file: Path, seconds: float) -> None:
        self.work, self.file, self.seconds = work, file, seconds
        self.output, self.answer = tempfile.TemporaryFile(), tempfile.TemporaryFile()  # noqa: SIM115
        # A fork starts with the package imported and the world built, which saves seconds a file.
        self.process = multiprocessing.get_context("fork").Process(target=self._in_child)
        self.deadline = time.monotonic() + seconds + GRACE

    def start(self) -> None:
        """Python drops a Ctrl-C that arrives within a fork's hooks, so hold it until they end."""
        held: list[int] = []
        usual = signal.signal(signal.SIGINT, lambda number, _: held.append(number))
        try:
            self.process.start()
        finally:
            signal.signal(signal.SIGINT, usual)
        if held:
            signal.raise_signal(signal.SIGINT)

    def _in_child(self) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        _lead_a_group()
        _redirect(self.output.fileno())
        source = os.path.realpath(self.file)
        runs: list[Any] = []
        warned: dict[str, None] = {}

        def finish(fault: str = "") -> NoReturn:
            signal.setitimer(signal.ITIMER_REAL, 0)
            self.answer.write(pickle.dumps(Report(() if fault else runs, fault, list(warned))))
            self.answer.flush()
            os._exit(0)  # waits for no thread that the file started

        def out_of_time(_signal: int, frame: Any) -> None:
            theirs = [each for each in traceback.extract_stack(frame) if each.filename == source]
            loading = theirs and theirs[0].name == "<module>"
            moment = "while loading" if loading else f"with {len(runs):,} of its runs done"
            what = f"{_overdue(self.seconds)} {moment}"
            finish(str(at_line(what, source, theirs[-1].lineno)) if theirs else what)

        warnings.showwarning = lambda message, *_, **__: warned.setdefault(str(message))
        signal.signal(signal.SIGALRM, out_of_time)
        signal.setitimer(signal.ITIMER_REAL, self.seconds)
        try:
            runs.extend(self.work(self.file))
        except InputError as error:
            finish(str(error))
        except BaseException as error:
            finish(str(blame(self.file.name, error, {source})))
        finish()

    def report(self) -> Report | None:
        """None while it may go on."""
        code = self.process.exitcode
        if os.fstat(self.output.fileno()).st_size > MAX_OUTPUT:
            return Report(
                fault=f"printed more than {MAX_OUTPUT / 1e6:g} MB; remove its print calls"
            )
        if code is None:
            return (
                Report(fault=_overdue(self.seconds)) if time.monotonic() > self.deadline else None
            )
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
        if self.process.pid:
            self.process.kill()  # it may not have a group yet
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.join()
        self.output.close()
        self.answer.close()


def isolated(
    work: Work, files: Sequence[Path], seconds: float, at_once: int, done: Callable[[], Any]
) -> dict[Path, Report]:
    """Each file's report. `seconds` is the limit for one file, and `done` is called after each."""
    if not hasattr(os, "fork"):
        raise InputError("--entries needs Linux or macOS; on Windows, run it in WSL")
    waiting, reports = list(files), {}
    running: list[_Process] = []
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                running.append(_Process(work, waiting.pop(0), seconds))
                running[-1].start()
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
