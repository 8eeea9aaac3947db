"""The book's chapters as they were published, against which an edit is known wherever it is made."""

import json
from typing import Any

from driftbandits.folders import BOOK
from driftbandits.inputs import InputError

FORMAT = 1
FILE = BOOK / "report" / "results" / "chapters.json"


def chapters() -> dict[str, dict[str, Any]]:
    stored = json.loads(FILE.read_bytes())
    if stored["format"] > FORMAT:
        raise InputError(f"{FILE.name} has format {stored['format']}; upgrade driftbandits")
    return stored["chapters"]


def defaults(chapter: str | None) -> dict[str, Any]:
    """What its parameters cell said. A reader's own chapter has none."""
    return chapters().get(chapter or "", {}).get("defaults", {})


def source(chapter: str) -> str | None:
    """A checksum of its cells."""
    return chapters().get(chapter, {}).get("source")
