"""The cache of finished runs: one folder per job key, one checksummed .npy file per batch."""

import contextlib
import hashlib
import io
import os
import re
import shutil
import time
from collections import Counter
from pathlib import Path

import numpy as np

from driftbandits.engine.jobs import Table
from driftbandits.errors import InputError
from driftbandits.files import write_atomically

FORMAT = 2
LIMIT = 10**9  # bytes, of runs and executed chapters together
_ENTRY = re.compile(r"(runs|chapters)-v\d+/[0-9a-f]{24,}")
_untidied = Counter[Path]()


def store(cache: Path, files: dict[str, bytes]) -> None:
    """Write files by their paths in the cache, and keep the cache within its limit."""
    try:
        for name, content in files.items():
            (cache / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(cache / name, content)
        _tidy_now_and_then(cache, sum(map(len, files.values())))
    except OSError as error:
        raise InputError(
            f"cannot keep a cache in {cache} ({error.strerror}); "
            "choose another folder with --cache, or use --no-cache"
        ) from None


def _tidy_now_and_then(cache: Path, written: int) -> None:
    """Measuring the cache is slow, so it waits for some time or some growth."""
    _untidied[cache] += written
    mark = cache / f"runs-v{FORMAT}" / ".tidied"
    mark.mkdir(parents=True, exist_ok=True)
    if _untidied[cache] > LIMIT / 20 or time.time() - mark.stat().st_mtime > 600:
        os.utime(mark)
        _untidied[cache] = 0
        tidy(cache)


def tidy(cache: Path) -> None:
    """Remove the entries that were used longest ago, of any version, until the rest fit."""
    entries = []
    for entry in cache.glob("*-v*/*"):
        if _ENTRY.fullmatch(entry.relative_to(cache).as_posix()):
            with contextlib.suppress(OSError):  # another command may be tidying too
                size = sum(file.stat().st_size for file in os.scandir(entry))
                entries.append((entry.stat().st_mtime, size, entry))
    excess = sum(size for _, size, _ in entries) - LIMIT
    for _, size, entry in sorted(entries):
        if excess > 0:
            shutil.rmtree(entry, ignore_errors=True)
            excess -= size


class RunCache:
    def __init__(self, cache: Path) -> None:
        self.cache, self.folder = cache, cache / f"runs-v{FORMAT}"

    def load(self, key: str) -> list[Table]:
        """Every intact batch. A damaged one is left out, so its runs are computed again."""
        tables = []
        with contextlib.suppress(OSError):
            os.utime(self.folder / key)  # it is in use, so `tidy` takes it last
        for path in sorted((self.folder / key).glob("*.npy")):
            with contextlib.suppress(OSError):
                content = path.read_bytes()
                if path.stem == _checksum(key, content):
                    rows = np.load(io.BytesIO(content), allow_pickle=False)
                    tables.append({name: rows[name] for name in rows.dtype.names})
        return tables

    def save(self, key: str, table: Table) -> None:
        fields = [(name, column.dtype, column.shape[1:]) for name, column in table.items()]
        buffer = io.BytesIO()
        np.save(buffer, np.rec.fromarrays(list(table.values()), dtype=fields))
        content = buffer.getvalue()
        store(self.cache, {f"{self.folder.name}/{key}/{_checksum(key, content)}.npy": content})


def _checksum(key: str, content: bytes) -> str:
    return hashlib.sha256(key.encode() + content).hexdigest()[:32]
