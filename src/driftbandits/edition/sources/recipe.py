"""A build's sources/rerun.json. docs/review.md describes it."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from driftbandits.book.study import is_inside
from driftbandits.errors import InputError

FORMAT = 1
SOURCES, RECIPE, PINS = "sources", "rerun.json", "requirements.txt"


class Withheld(BaseModel):
    """A file that the build names and does not hold."""

    name: str
    sha256: str
    required: bool
    """If not, the code only mentions it, and may be what writes it."""


class Recipe(BaseModel):
    format: int
    chapters: dict[str, dict[str, Any]]
    """In order, each with the parameters that it was given."""
    files: dict[str, str] = {}
    """Those in sources/, with their checksums."""
    withheld: list[Withheld] = []

    @classmethod
    def read(cls, build: Path) -> Self:
        path = build / SOURCES / RECIPE
        if not path.is_file():
            raise InputError(
                f"{build} has no {SOURCES}/{RECIPE}; name a folder that `report` or `render` "
                "wrote as HTML, with version 0.3 or later"
            )
        try:
            content = json.loads(path.read_bytes())
            if (found := content["format"]) <= FORMAT:
                recipe = cls.model_validate(content)
                if not all(map(is_inside, [*recipe.files, *recipe.chapters])):
                    raise ValueError
                return recipe
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path} is damaged; ask for the folder again") from None
        raise InputError(f"{path} has format {found}; this version reads {FORMAT}, so upgrade it")
