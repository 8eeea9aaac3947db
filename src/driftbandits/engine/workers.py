"""Where jobs run: on this machine's cores or on a dask cluster."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from multiprocessing.pool import ThreadPool
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Annotated, Any, Self

from joblib import cpu_count
from joblib.externals import loky
from platformdirs import user_cache_path
from pydantic import Field

from driftbandits.engine.environment import variables
from driftbandits.engine.jobs import Batch, Table
from driftbandits.engine.own.loading import OwnCodeError
from driftbandits.engine.own.modules import inside
from driftbandits.errors import InputError
from driftbandits.fingerprint import FINGERPRINT
from driftbandits.inputs import Checked, Whole

Finished = Iterator[tuple[int, Table]]
"""(position in the list of jobs, result), in order of completion."""
Numbered = list[tuple[int, Batch]]
WORKER_PATIENCE = 60  # seconds for which a dask scheduler may have no worker


class Resources(Checked):
    """Workers and cache. They never change a result, so they reach notebooks by the environment."""

    jobs: Annotated[Whole, Field(ge=1, le=1024)] | None = None
    cache: str | None = None  # a folder, or "off"
    scheduler: str | None = None

    @classmethod
    def resolve(cls, **given: object) -> Self:
        values: dict[str, Any] = {
            name: os.environ.get(f"DRIFTBANDITS_{name.upper()}") for name in cls.model_fields
        }
        if isinstance(given.get("cache"), bool):  # not a folder named "False"
            given["cache"] = None if given["cache"] else "off"
        values |= {name: str(value) for name, value in given.items() if value is not None}
        return cls(**{name: value for name, value in values.items() if value})

    def environment(self) -> dict[str, str]:
        values = dict(self) | {"cache": self.cache_folder() or "off"}
        return {f"DRIFTBANDITS_{name.upper()}": str(v) for name, v in values.items() if v}

    def cache_folder(self) -> Path | None:
        if self.cache == "off":
            return None
        return Path(self.cache).resolve() if self.cache else user_cache_path("driftbandits")

    def cores(self) -> int:
        return self.jobs or cpu_count()


def _numbered(item: tuple[int, Batch]) -> tuple[int, Table]:
    return item[0], item[1].compute()


def _collect(future: Any, job: Batch) -> tuple[int, Table]:
    try:
        return future.result()
    except OwnCodeError:
        job.compute()  # fail again here, where the reader's source can be quoted
        raise


def _on_threads(jobs: Numbered, cores: int) -> Finished:
    # Compiled loops release the GIL. These threads are daemons, so Ctrl-C does not wait for them.
    with ThreadPool(max(1, min(cores, len(jobs)))) as pool:
        yield from pool.imap_unordered(_numbered, jobs)


def _end_with(parent: int) -> None:
    """A worker ends when its parent does, however that ends."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":  # elsewhere a process keeps the number of a parent that has gone
        threading.Thread(target=watch, daemon=True).start()


def _on_processes(jobs: Numbered, cores: int) -> Finished:
    if min(cores, len(jobs)) < 2:
        yield from map(_numbered, jobs)
        return
    with variables(PYTHONSAFEPATH="1"):
        pool = loky.ProcessPoolExecutor(
            min(cores, len(jobs)), initializer=_end_with, initargs=(os.getpid(),)
        )
    try:
        with variables(PYTHONSAFEPATH="1"):
            futures = {pool.submit(_numbered, item): item[1] for item in jobs}
        for future in loky.as_completed(futures):
            yield _collect(future, futures[future])
    except loky.BrokenProcessPool as error:
        raise InputError(
            f"your class cannot run in other processes; use one job ({error})"
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _on_worker(position: int, job: bytes, expected: str) -> tuple[int, Table]:
    if expected != FINGERPRINT:
        raise InputError(
            "a dask worker has other simulation code than this machine; "
            "install the same driftbandits, numba and NumPy on both"
        )
    try:
        return _numbered((position, pickle.loads(job)))
    except ImportError as error:
        raise InputError(
            f"a dask worker cannot load your class ({error}); install that on every worker"
        ) from None


def _next_done(done: SimpleQueue[Any], client: Any, address: str) -> Any:
    """Wait as long as there are workers, and a while for some to start or come back."""
    idle = 0
    while True:
        with suppress(Empty):
            return done.get(timeout=1)
        idle = 0 if client.nthreads() else idle + 1
        if idle >= WORKER_PATIENCE:
            raise InputError(
                f"the dask scheduler at {address} has no workers; start one with "
                f"`dask worker {address}`, or see their logs if they died"
            )
        if idle == 3:  # past a notebook, to the terminal
            notice = f"Waiting up to {WORKER_PATIENCE} s for a dask worker at {address}"
            print(notice, file=sys.__stderr__, flush=True)


def _on_cluster(jobs: list[Batch], address: str) -> Finished:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs dask: install the package's `cluster` extra") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no dask scheduler answers at {address}; check it ({error})") from None
    with client:
        futures = {
            client.submit(_on_worker, position, pickle.dumps(job), FINGERPRINT, pure=False): job
            for position, job in enumerate(jobs)
        }
        done = SimpleQueue[Any]()
        for future in futures:
            future.add_done_callback(done.put)
        for _ in jobs:
            future = _next_done(done, client, address)
            try:
                yield _collect(future, futures[future])
            except KilledWorker:
                raise InputError(
                    f"every dask worker that ran {futures[future].players.label} died; "
                    "see their logs for an exit, a crash or a lack of memory"
                ) from None


def compute(jobs: list[Batch], resources: Resources) -> Finished:
    if not jobs:
        return iter(())
    if inside():  # a reader's code started this race, and other threads must wait for its run
        return map(_numbered, enumerate(jobs))
    if resources.scheduler:
        return _on_cluster(jobs, resources.scheduler)
    interpreted = [item for item in enumerate(jobs) if item[1].players.interpreted]
    compiled = [item for item in enumerate(jobs) if not item[1].players.interpreted]
    cores = resources.cores()
    return chain(_on_processes(interpreted, cores), _on_threads(compiled, cores))
