"""A sweep's folder: its page, its table and the notebook of each cell."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from driftbandits.book.plan import Planned
from driftbandits.files import Checksums, Written
from driftbandits.running.kept import KeptChapters

MANIFEST = ".driftbandits-sweep.json"
OUTPUTS = ("index.html", "verdicts.csv")
CELLS = "cells"


def _upgrade(manifest: Any) -> Checksums:
    """Format 1 listed checksums without names. Its cells have other paths, and are left alone."""
    return {name: list(manifest["written"]) for name in OUTPUTS}


class SweepFolder:
    def __init__(self, out: Path, chapters: Iterable[Planned] = ()) -> None:
        self._written = Written(out, MANIFEST, _upgrade)
        self.cells = KeptChapters(out / CELLS, self._write_cell)
        cells = [f"{CELLS}/{name}" for chapter in chapters for name in self.cells.names(chapter)]
        self._written.require_free([*OUTPUTS, *cells])

    def _write_cell(self, files: dict[str, bytes]) -> None:
        self._written.write({f"{CELLS}/{name}": content for name, content in files.items()})

    def notebook(self, chapter: Planned) -> str:
        """Its path within the folder."""
        return f"{CELLS}/{self.cells.names(chapter)[0]}"

    def publish(self, page: str, table: str) -> None:
        self._written.write(dict(zip(OUTPUTS, (page.encode(), table.encode()), strict=True)))
