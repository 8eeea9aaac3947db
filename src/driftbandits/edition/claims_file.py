"""A build's claims.json. docs/review.md describes it."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from driftbandits.edition.chapter import Chapter
from driftbandits.edition.records import Claim, Judged
from driftbandits.errors import InputError

FORMAT = 1
CLAIMS = "claims.json"


class Entry(Judged):
    """A claim, with links in `shown_in`."""

    id: str
    chapter: str = ""
    href: str = ""


def entries(chapter: Chapter) -> list[Entry]:
    def entry(claim: Claim) -> Entry:
        links = {"href": claim.href, "shown_in": [item.href for item in chapter.evidence(claim)]}
        return Entry.model_validate(dict(claim) | links | {"id": claim.id})

    return [entry(claim) for claim in chapter.claims]


class Build(BaseModel):
    format: int
    claims: list[Entry]
    parameters: dict[str, dict[str, Any] | None] = {}
    versions: dict[str, dict[str, Any] | None] = {}

    @classmethod
    def of(cls, chapters: list[Chapter]) -> Self:
        return cls(
            format=FORMAT,
            claims=[entry for chapter in chapters for entry in entries(chapter)],
            parameters={chapter.name: chapter.parameters.values for chapter in chapters},
            versions={chapter.name: chapter.parameters.versions for chapter in chapters},
        )

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / CLAIMS
        if not path.is_file():
            raise InputError(
                f"{folder} has no {CLAIMS}; name a folder that `report` or `render` wrote as HTML, "
                "and build it again if version 0.1.0 wrote it"
            )
        try:
            content = json.loads(path.read_bytes())
            found = content.get("format") if isinstance(content, dict) else None
            if not (isinstance(found, int) and found > FORMAT):
                return cls.model_validate(content)
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"])) or "its top level"
            raise InputError(
                f"{path} is not a build's record (see {where}); build it again"
            ) from None
        except ValueError as error:
            raise InputError(f"{path} is damaged ({error}); build it again") from None
        raise InputError(f"{path} has format {found}; this version reads {FORMAT}, so upgrade it")

    def seed_of(self, claim: Entry) -> Any:
        """None for a chapter without that parameter, whose runs are the same in every build."""
        return (self.parameters.get(claim.id.partition("/")[0]) or {}).get("seed")
