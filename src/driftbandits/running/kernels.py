"""Kernels as forks of a server that has made their imports, which outlast most chapters' own work."""

import multiprocessing
import multiprocessing.forkserver
import os
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

from driftbandits.engine.environment import variables

_FORKS = sys.platform == "linux"  # elsewhere forking is unsafe, and each kernel starts afresh
_CONTEXT: Any = multiprocessing.get_context("forkserver" if _FORKS else "spawn")
_BEFORE_IMPORTS = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "JPY_PARENT_PID": "1",  # "started by a program, which you need not watch"
    "OPENBLAS_NUM_THREADS": "1",  # its idle threads would spin
}


def head_start(whole_book: bool = False) -> None:
    """Have the server begin its imports, if it has not. It ends with this process."""
    if not _FORKS:
        return
    modules = ["preload", "rehearsal"] if whole_book else ["preload"]
    _CONTEXT.set_forkserver_preload([f"driftbandits.running.{name}" for name in modules])
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])  # Ctrl-C is ours to answer
    try:
        with variables(PYTHONSAFEPATH="1", **_BEFORE_IMPORTS):
            multiprocessing.forkserver.ensure_running()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _end_with_parent() -> None:
    multiprocessing.parent_process().join()  # type: ignore[union-attr]
    _kill(os.getpid())


def _kill(kernel: int) -> None:
    """With whatever it has started."""
    with suppress(OSError, AttributeError):
        os.killpg(kernel, signal.SIGKILL)
    with suppress(OSError):
        os.kill(kernel, getattr(signal, "SIGKILL", signal.SIGTERM))


def _be_kernel(arguments: list[str], environment: dict[str, str]) -> None:
    if os.name == "posix":
        os.setsid()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    multiprocessing.set_start_method(None, force=True)  # the default again, for the chapter's own
    os.environ.clear()
    os.environ.update(environment | _BEFORE_IMPORTS)
    # The working folder goes after the standard library, so that a random.py hides nothing.
    sys.path.insert(next((k for k, p in enumerate(sys.path) if p.endswith("-packages")), 0), "")
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if forked := sys.modules.get("numpy.random"):
        forked.seed()  # or every fork would draw the same numbers
    import_module("ipykernel.kernelapp").launch_new_instance(arguments)


class KernelProcess:
    """As much of `subprocess.Popen` as jupyter_client uses."""

    stdin = stdout = stderr = None

    def __init__(self, arguments: list[str], environment: dict[str, str]) -> None:
        self._process = _CONTEXT.Process(target=_be_kernel, args=(arguments, environment))
        self._process.start()
        self.pid = self._process.pid

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self) -> int | None:
        self._process.join()
        return self.poll()

    def kill(self, _signal: int = 0) -> None:
        if self.poll() is None:
            _kill(self.pid)

    terminate = send_signal = kill  # a chapter's kernel is only ever stopped for good
