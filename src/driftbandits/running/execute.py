"""Run chapters through papermill, several at a time."""

import json
import logging
import sys
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_client.provisioning import LocalProvisioner
from nbclient.exceptions import DeadKernelError
from nbclient.util import run_sync

from driftbandits.book.plan import Planned
from driftbandits.engine.own.loading import OwnCodeError
from driftbandits.engine.workers import Resources
from driftbandits.errors import BuildError, InputError
from driftbandits.records import published
from driftbandits.records.outputs import NOTEBOOK_METADATA
from driftbandits.running.kept import KeptChapters, is_reusable
from driftbandits.running.kernels import KernelProcess, head_start
from driftbandits.words import count

MAX_KERNELS = 8  # each holds the scientific stack, about 400 MB


class _Forked(LocalProvisioner):
    async def launch_kernel(self, cmd: list[str], **options: Any) -> Any:
        self.process = KernelProcess(cmd, options["env"])  # type: ignore[assignment]
        return self.connection_info


class _Kernel(AsyncKernelManager):
    """A kernel in this interpreter, whatever `python3` means elsewhere. Any thread can stop it."""

    connection: Any = None

    def __init__(self, environment: dict[str, str]) -> None:
        super().__init__()
        options = ["--log-level=ERROR", "-f", "{connection_file}"]
        options.append("--IPKernelApp.capture_fd_output=False")  # so that progress gets out
        literally = {name: value.replace("$", "$$") for name, value in environment.items()}
        self._kernel_spec = KernelSpec(argv=options, env=literally, language="python")
        self.provisioner = _Forked(kernel_spec=self._kernel_spec, parent=self)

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


def _execute(chapter: Planned, kernel: _Kernel) -> Any:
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
    chapters: Sequence[Planned], resources: Resources, tasks: Sequence[str]
) -> Generator[Attempt, None, None]:
    """Each chapter as it finishes or fails. `tasks` label their progress bars."""
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    head_start()
    at_once = min(resources.cores(), MAX_KERNELS)
    if len(chapters) >= 4 * at_once and all(c.values.get("profile") != "paper" for c in chapters):
        # There is work for every core to the end, and workers of their own would only compete.
        resources = resources.but(jobs=resources.cores() // at_once)
    shared = resources.environment()
    kernels = [_Kernel(shared | {"DRIFTBANDITS_TASK": task}) for task in tasks]

    def one(position: int) -> Attempt:
        notebook, error, start = None, None, time.monotonic()
        try:
            notebook = _execute(chapters[position], kernels[position])
        except Exception as failure:
            error = failure
        finally:
            kernels[position].close()
        return Attempt(position, notebook, error, time.monotonic() - start)

    with ThreadPool(at_once) as pool:
        try:
            yield from pool.imap_unordered(one, range(len(chapters)))
        finally:
            for kernel in kernels:
                kernel.kill()


def execute(
    chapters: list[Planned], resources: Resources, kept: KeptChapters | None = None
) -> Iterator[tuple[str, Any]]:
    """Each chapter's name and executed notebook, as it finishes. The first failure stops them all."""
    missing = []
    for chapter in chapters:
        if kept and (notebook := kept.load(chapter)):
            yield chapter.name, notebook
        else:
            missing.append(chapter)
    missing.sort(key=lambda chapter: published.turn(chapter.name))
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
