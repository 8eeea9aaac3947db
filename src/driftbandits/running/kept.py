"""Executed chapters, each kept until something that it depends on changes."""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import nbformat

from driftbandits.book.contents import inputs
from driftbandits.book.plan import Planned
from driftbandits.engine.cache import store
from driftbandits.files import checksum
from driftbandits.folders import PACKAGE, RESULTS
from driftbandits.records import published
from driftbandits.records.provenance import versions

FORMAT = 2
FOLDER = f"chapters-v{FORMAT}"  # in the cache


def key_of(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def software() -> str:
    """Names the package, its stored results and every installed version."""
    files = sorted([*PACKAGE.rglob("*.py"), *RESULTS.glob("*")])
    # The name of a package's record holds its version, and reading every record would be slow.
    installed = sorted({found.name for each in sys.path for found in Path(each).glob("*-info")})
    return key_of(versions(), installed, [checksum(file) for file in files])


def is_reusable(chapter: Planned) -> bool:
    """Whether all that a chapter depends on is known. What a reader wrote may depend on anything."""
    as_published = published.source(chapter.name) == key_of(inputs(chapter.notebook))
    return as_published and ".py" not in repr(chapter.values).lower()


class KeptChapters:
    """`write` stores contents under their paths within `folder`."""

    def __init__(self, folder: Path, write: Callable[[dict[str, bytes]], None]) -> None:
        self._folder, self._write = folder, write
        self._software, self._checksum_now = software(), cache(checksum)

    def names(self, chapter: Planned) -> tuple[str, str]:
        """Of its notebook and its record. Each set of values has one place."""
        place = key_of(FORMAT, str(Path.cwd()), sorted(chapter.values.items()))
        return f"{place}/{chapter.name}.ipynb", f"{place}/{chapter.name}.json"

    def _key(self, chapter: Planned) -> str:
        """The book's chapters read no files but those that their parameters name."""
        texts = (value for value in chapter.values.values() if isinstance(value, str))
        files = [self._checksum_now(os.path.expanduser(text)) for text in texts]
        return key_of(self._software, inputs(chapter.notebook), files)

    def load(self, chapter: Planned) -> Any | None:
        """The executed notebook, unless it is a reader's, missing, damaged or out of date."""
        key = self._key(chapter)  # `keep` must see files as they are now
        try:
            content, record = ((self._folder / name).read_bytes() for name in self.names(chapter))
            if is_reusable(chapter) and json.loads(record)["key"] == key_of(key, content):
                return nbformat.reader.reads(content.decode())
        except (OSError, ValueError, KeyError, TypeError):
            pass
        return None

    def keep(self, chapter: Planned, executed: Any) -> None:
        content = nbformat.writes(executed).encode()
        record = json.dumps({"format": FORMAT, "key": key_of(self._key(chapter), content)})
        self._write(dict(zip(self.names(chapter), (content, record.encode()), strict=True)))


def in_cache(cache: Path | None) -> KeptChapters | None:
    if cache is None:
        return None

    def write(files: dict[str, bytes]) -> None:
        store(cache, {f"{FOLDER}/{name}": content for name, content in files.items()})

    return KeptChapters(cache / FOLDER, write)
