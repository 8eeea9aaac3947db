"""Writing files without losing any: ours are recorded, and only those are replaced or removed."""

import contextlib
import hashlib
import json
import os
import shutil
import signal
import tempfile
import threading
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from driftbandits.errors import InputError

FORMAT = 2  # of a manifest
Checksums = dict[str, list[str]]
"""For each file's path within a folder, the contents that we may have left there."""


def checksum(path: str | Path) -> str | None:
    """Of a file's content, or `None` if there is none to read."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_atomically(path: Path, content: bytes) -> None:
    """A reader sees the whole new file or the old one, whenever this process dies."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def read_stored(path: Path, newest: int) -> dict[str, Any]:
    """One of the package's own JSON files, unless its format is later than this version's."""
    stored: dict[str, Any] = json.loads(path.read_bytes())
    if stored["format"] > newest:
        raise InputError(f"{path.name} has format {stored['format']}; upgrade driftbandits")
    return stored


def require_writable(folder: Path, what: str) -> None:
    """Refuse, before any work, a folder that can be neither written in nor made."""
    folder = folder.absolute()
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(
            f"{what}: cannot write in {nearest} ({error.strerror}); choose another place"
        ) from None


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    stops = [signal.SIGINT, signal.SIGTERM] * (
        threading.current_thread() is threading.main_thread()
    )
    usual = {stop: signal.signal(stop, signal.SIG_IGN) for stop in stops}
    try:
        yield
    finally:
        for stop, handler in usual.items():
            signal.signal(stop, handler)


class Written:
    """What one kind of output has in a folder, according to its manifest there.

    `upgrade` turns the content of a manifest of format 1 into checksums.
    """

    def __init__(
        self, folder: Path, manifest: str, upgrade: Callable[[Any], Checksums] | None = None
    ) -> None:
        self.folder, self._manifest = folder, folder / manifest
        self.files: Checksums = {}
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file where a folder is needed; choose another place")
        if not self._manifest.exists():
            return
        try:
            content = json.loads(self._manifest.read_bytes())
            if (found := content["format"]) <= FORMAT:
                self.files = upgrade(content) if upgrade and found == 1 else dict(content["files"])
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{self._manifest} is damaged; choose another place") from None
        if found > FORMAT:
            raise InputError(f"{self._manifest} has format {found}; upgrade driftbandits")

    def is_ours(self, name: str) -> bool:
        """Whether the file is as we left it."""
        path = self.folder / name
        inside = not path.is_symlink() and ".." not in path.parts[len(self.folder.parts) :]
        return (
            inside and not Path(name).is_absolute() and checksum(path) in self.files.get(name, ())
        )

    def in_the_way(self, names: Iterable[str]) -> list[str]:
        """The reader's files, new or edited, that writing these would replace."""
        found = {name for name in names if os.path.lexists(self.folder / name)}
        parents = {parent.as_posix() for name in names for parent in Path(name).parents}
        blocking = {
            p for p in parents if os.path.lexists(at := self.folder / p) and not at.is_dir()
        }
        return sorted({name for name in found if not self.is_ours(name)} | blocking)

    def require_free(self, names: Collection[str]) -> None:
        for name in self.in_the_way(names):
            what = "has been edited" if name in self.files else "was not written by driftbandits"
            raise InputError(
                f"{self.folder / name} {what}, and is left alone; move it, or choose another place"
            )

    def write(self, new: Mapping[str, bytes | Path], only: bool = False) -> None:
        """Write these contents or copies. With `only`, the rest of ours go. A kill loses nothing."""
        self.require_free(new)
        gone = [name for name in self.files if only and name not in new and self.is_ours(name)]
        self.folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".incoming-", dir=self.folder) as scratch:
            staged = {name: Path(scratch, str(k)) for k, name in enumerate(new)}
            for name, content in new.items():
                if isinstance(content, bytes):
                    staged[name].write_bytes(content)
                else:
                    shutil.copyfile(content, staged[name])
            sums = {name: [str(checksum(path))] for name, path in staged.items()}
            with _uninterrupted():  # only renames remain
                self._record({name: self.files.get(name, []) + sums[name] for name in new})
                for name in gone:
                    self._remove(name)
                for name, path in staged.items():
                    (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                    path.replace(self.folder / name)
                self._record(sums)

    def _remove(self, name: str) -> None:
        (self.folder / name).unlink()
        del self.files[name]
        with contextlib.suppress(OSError):  # a folder that still holds something stays
            for parent in Path(name).parents[:-1]:
                (self.folder / parent).rmdir()

    def _record(self, changes: Checksums) -> None:
        self.files |= changes
        content = {"format": FORMAT, "files": dict(sorted(self.files.items()))}
        write_atomically(self._manifest, json.dumps(content).encode())
