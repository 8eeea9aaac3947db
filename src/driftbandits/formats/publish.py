"""Replace the last build in a folder, and nothing else that the folder holds."""

import re
import sys
import tempfile
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from driftbandits.edition.archive import FOLDERS
from driftbandits.edition.solutions import holds_solution
from driftbandits.errors import InputError
from driftbandits.files import Checksums, Written, checksum

MANIFEST = ".driftbandits-report.json"  # each format has its own
_BUILT_INSIDE = re.compile(
    r"_images/([0-9a-f]{64}|headline)\.png|slides/(index|[12]-[a-z-]+)\.html"
)


def _files(folder: Path) -> dict[str, Path]:
    return {p.relative_to(folder).as_posix(): p for p in folder.rglob("*") if p.is_file()}


class Destination:
    """One format's files in the folder given as --out."""

    def __init__(self, out: Path, manifest: str, names: Collection[str]) -> None:
        self.out, self._manifest, self._unsure = out, manifest, False
        # A reader's own data or notebook stays, and only a link goes to it.
        self._needed = [name for name in names if name.partition("/")[0] not in FOLDERS]
        self._written = Written(out, manifest, lambda old: self._upgrade(old, names))

    def _upgrade(self, manifest: Any, wanted: Collection[str]) -> Checksums:
        """Format 1 named whole folders and had no checksums, so an edit is known by its time."""
        entries, self._unsure = set(manifest["entries"]), True
        times = {
            name: path.stat().st_mtime
            for name, path in _files(self.out).items()
            if name in entries
            or (
                name.partition("/")[0] in entries
                and (name in wanted or _BUILT_INSIDE.fullmatch(name))
            )
        }
        built = (self.out / self._manifest).stat().st_mtime
        # A copy of the folder gave them all new times, in a row.
        for time in sorted(times.values()):
            built = time if built < time < built + 0.05 else built
        return {name: [str(checksum(self.out / name))] * (times[name] <= built) for name in times}

    def check(self, solutions: bool) -> None:
        """Refuse what would lose a file, or leave a solution where none is wanted."""
        self._written.require_free(self._needed)
        for name, path in {} if solutions else _files(self.out).items():
            if holds_solution(path) and not self._written.is_ours(name):
                raise InputError(
                    f"{path} holds solutions, and this build does not replace it; "
                    "move it, or choose another --out for --no-solutions"
                )

    def _keep_a_copy(self) -> None:
        """An edit that was made before the folder was copied cannot be seen."""
        folder = user_state_path("driftbandits", ensure_exists=True)
        with (
            tempfile.NamedTemporaryFile(
                prefix="build-", suffix=".zip", dir=folder, delete=False
            ) as file,
            zipfile.ZipFile(file, "w", strict_timestamps=False) as archive,
        ):
            for name in filter(self._written.is_ours, self._written.files):
                archive.write(self.out / name, name)
        print(f"An earlier version wrote {self.out}. A copy is in {file.name}", file=sys.stderr)

    def replace_with(self, files: dict[str, Path]) -> None:
        theirs = [name for name in self._written.in_the_way(files) if name in files]
        if theirs:
            kept = f"{self.out / theirs[0]}" + f" and {len(theirs) - 1} more" * (len(theirs) > 1)
            print(f"Warning: kept your own {kept}, in place of this build's.", file=sys.stderr)
        if self._unsure:
            self._keep_a_copy()
        self._written.write({k: path for k, path in files.items() if k not in theirs}, only=True)


def publish(built: Path, out: Path, manifest: str = MANIFEST, solutions: bool = True) -> None:
    files = _files(built)
    destination = Destination(out, manifest, files)
    destination.check(solutions)
    destination.replace_with(files)
