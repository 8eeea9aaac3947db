"""The `driftbandits` command. Only the subcommand that is run is imported."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pkgutil import resolve_name

from driftbandits.cli.options import parse
from driftbandits.errors import BuildError, InputError
from driftbandits.running.kernels import head_start


@contextmanager
def _interrupted_by_sigterm() -> Iterator[None]:
    """So that workers, kernels and temporary folders go as they do after Ctrl-C."""

    def interrupt(number: int, _frame: object) -> None:
        raise KeyboardInterrupt(number)

    usual = signal.signal(signal.SIGTERM, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, usual)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has no δ
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # or Python spends a second tidying memory that is about to go
    args = parse(sys.argv[1:] if argv is None else argv)
    try:
        with _interrupted_by_sigterm():
            return _run(args)
    except KeyboardInterrupt as stop:
        print("\ndriftbandits: interrupted; finished runs stay in the cache", file=sys.stderr)
        return 128 + (stop.args[0] if stop.args else signal.SIGINT)


def _run(args: Namespace) -> int:
    if args.command.startswith(("report:", "sweep:")):
        head_start(whole_book=args.command.startswith("report:") and not args.chapters)
    warnings.formatwarning = lambda message, *_, **__: f"driftbandits: warning: {message}\n"
    try:
        gc.disable()  # imports leave no garbage, and would spend a fifth of their time looking for it
        try:
            command = resolve_name(f"{__name__}.{args.command}")
        finally:
            gc.enable()
        command(args)
    except BrokenPipeError:  # as after `| head`; the flush at exit must find somewhere to write
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError, BuildError) as error:
        print(f"driftbandits: {error}", file=sys.stderr)
        return 1 if isinstance(error, BuildError) else 2
    return 0
