"""Run chapters through papermill, several at a time."""

import json
import logging
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient.exceptions import DeadKernelError

from driftbandits.engine.own.loading import OwnCodeError
from driftbandits.engine.workers import Resources
from driftbandits.inputs import InputError
from driftbandits.notebook.words import count
from driftbandits.report import launcher
from driftbandits.report.archive import NOTEBOOK_METADATA
from driftbandits.report.book import BuildError
from driftbandits.report.kept import KeptChapters, is_reusable
from driftbandits.report.plan import Chapter

MAX_KERNELS = 8  # each holds the scientific stack, about 400 MB


class _Kernel(AsyncKernelManager):
    """A kernel that can be stopped from any thread."""

    connection: Any = None

    def client(self, **options: Any) -> Any:
        self.connection = super().client(**options)
        return self.connection

    def kill(self) -> None:
        if process := getattr(self.provisioner, "process", None):
            process.kill()

    def close(self) -> None:
        if self.connection:
            self.connection.stop_channels()
        if self.has_kernel:
            run_sync(self.shutdown_kernel)(now=True)


def _kernel(environment: dict[str, str]) -> _Kernel:
    """A kernel in this interpreter, whatever `python3` means elsewhere on the machine."""
    options = ["--IPKernelApp.capture_fd_output=False", "--log-level=ERROR"]  # progress gets out
    # IPython puts the working folder after the standard library, so a random.py hides nothing.
    argv = launcher.command("ipykernel_launcher", "-f", "{connection_file}", *options)

    class Pinned(KernelSpecManager):
        def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
            return KernelSpec(
                argv=argv,
                env={name: value.replace("$", "$$") for name, value in environment.items()},
                language="python",
            )

    return _Kernel(kernel_spec_manager=Pinned())


def _execute(chapter: Chapter, kernel: _Kernel) -> Any:
    chapter.notebook.metadata = nbformat.from_dict(NOTEBOOK_METADATA)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / f"{chapter.name}.ipynb"
        nbformat.write(chapter.notebook, source)
        try:
            values = json.loads(json.dumps(chapter.values))  # papermill would quote a tuple
            executed = papermill.execute_notebook(
                source, None, values, progress_bar=False, km=kernel
            )
        except papermill.PapermillExecutionError as error:
            if error.ename in (InputError.__name__, OwnCodeError.__name__):
                raise InputError(f"{chapter.name}: {error.evalue}") from None
            raise BuildError(
                f"{chapter.name} failed with {error.ename}: {error.evalue}\n"
                f"in this cell:\n{error.source}"
            ) from None
        except DeadKernelError:
            raise BuildError(f"{chapter.name}: its Python process died; out of memory?") from None
    for cell in executed.cells:
        exited = any(output.output_type == "error" for output in cell.get("outputs", []))
        if cell.cell_type == "code" and cell.source and (exited or cell.execution_count is None):
            raise BuildError(f"{chapter.name} stopped early in this cell:\n{cell.source}")
    return executed


class Attempt(NamedTuple):
    position: int
    notebook: Any
    error: Exception | None
    seconds: float


def attempts(
    chapters: Sequence[Chapter], resources: Resources, tasks: Sequence[str]
) -> Generator[Attempt, None, None]:
    """Each chapter as it finishes or fails. `tasks` label their progress bars."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    shared = resources.environment()
    kernels = [_kernel(shared | {"DRIFTBANDITS_TASK": task}) for task in tasks]

    def one(position: int) -> Attempt:
        notebook, error, start = None, None, time.monotonic()
        try:
            notebook = _execute(chapters[position], kernels[position])
        except Exception as failure:
            error = failure
        finally:
            kernels[position].close()
        return Attempt(position, notebook, error, time.monotonic() - start)

    with ThreadPool(min(resources.cores(), MAX_KERNELS)) as pool:
        try:
            yield from pool.imap_unordered(one, range(len(chapters)))
        finally:
            for kernel in kernels:
                kernel.kill()


def execute(
    chapters: list[Chapter], resources: Resources, kept: KeptChapters | None = None
) -> Iterator[tuple[str, Any]]:
    """Each chapter's name and executed notebook, as it finishes. The first failure stops them all."""
    missing = []
    for chapter in chapters:
        if kept and (notebook := kept.load(chapter)):
            yield chapter.name, notebook
        else:
            missing.append(chapter)
    # From both ends, since neighbours would compile the same policies at the same time.
    missing = [*chain(*zip(missing, reversed(missing), strict=True))][: len(missing)]
    if reused := len(chapters) - len(missing):
        print(f"Reusing {count(reused, 'unchanged chapter')}", file=sys.stderr)
    with closing(attempts(missing, resources, [each.name for each in missing])) as finished:
        for done, (position, notebook, error, seconds) in enumerate(finished, reused + 1):
            if error:
                raise error
            chapter = missing[position]
            if kept and is_reusable(chapter):
                kept.keep(chapter, notebook)
            print(f"[{done}/{len(chapters)}] {chapter.name}, {seconds:.0f} s", file=sys.stderr)
            yield chapter.name, notebook
