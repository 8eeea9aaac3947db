"""The CSV files that `run` writes."""

import contextlib
import csv
import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from driftbandits.errors import InputError
from driftbandits.files import Written, checksum, require_writable

MANIFEST = ".driftbandits-csv.json"
STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")  # even where the shell has sent them to a file


def _content(frame: pd.DataFrame) -> bytes:
    return frame.to_csv(index=False, lineterminator="\n").encode()


class CsvFile:
    """Where an option's table goes. It is checked now, before any work."""

    def __init__(self, option: str, path: Path, columns: Sequence[str]) -> None:
        self._path, self._columns = path, list(columns)
        # A pipe or /dev/stdout must be added to, and not replaced.
        self._is_stream = path.exists() and (not path.is_file() or str(path).startswith(STREAMS))
        if path.is_dir() or not path.parent.is_dir():
            raise InputError(f"{option} {path}: name a file in a folder that exists")
        if not self._is_stream:
            require_writable(path.resolve().parent, f"{option} {path}")
            self._written().require_free([path.resolve().name])
        elif not os.access(path, os.W_OK):
            raise InputError(f"{option} {path}: you may not write to it; name another file")

    def _written(self) -> Written:
        path = self._path.resolve()
        written = Written(path.parent, MANIFEST)
        if path.is_file() and (not path.stat().st_size or self._is_unrecorded_table(written)):
            written.files[path.name] = [str(checksum(path))]
        return written

    def _is_unrecorded_table(self, written: Written) -> bool:
        """Version 0.2 kept no manifest, so its table is known by having just our form."""
        with contextlib.suppress(ValueError, csv.Error), self._path.open(encoding="utf-8") as file:
            header = next(rows := csv.reader(file))
            if (
                self._path.resolve().name in written.files
                or header != self._columns[: max(4, len(header))]
            ):
                return False
            for row in rows:
                for name, cell in zip(header, row, strict=True):
                    if name != "policy":
                        float(cell or 0)  # raises unless it is a number
            return True
        return False

    def write(self, frame: pd.DataFrame) -> None:
        if self._is_stream:
            with self._path.open("ab") as stream:
                stream.write(_content(frame))
        else:
            self._written().write({self._path.resolve().name: _content(frame)})
