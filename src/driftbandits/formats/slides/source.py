"""The lectures as they are written, in `report/lectures`.

A line of `---` separates slides. Each ends with `Notes (2 min, CHAPTER): ...`, where a slide that
belongs to no chapter names none. A block quotation is the answer to a question in the heading.
`{{ KIND CHAPTER/NAME }}` stands for a result; `results` has the kinds.
"""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from driftbandits.errors import BuildError
from driftbandits.folders import LECTURES

PLACEHOLDER = re.compile(r"\{\{ (?P<kind>\w+) (?P<chapter>\w+)(?:/(?P<name>[\w-]+))? \}\}")
SLIDE = re.compile(r"(#.+?)\nNotes \(([\d.]+) min(?:, (\w+))?\): (.+)", re.DOTALL)


@dataclass(frozen=True)
class Slide:
    text: str
    minutes: float
    chapter: str | None
    notes: str
    place: str

    @property
    def chapters(self) -> set[str]:
        cited = {found["chapter"] for found in PLACEHOLDER.finditer(self.text + self.notes)}
        return cited | ({self.chapter} if self.chapter else set())

    @property
    def is_question(self) -> bool:
        return "\n> " in self.text

    def unanswered(self) -> "Slide":
        """A question's notes would give its answer away."""
        asked = self.text.partition("\n> ")[0]
        return replace(self, text=f"{asked}\n> ", notes="") if self.is_question else self


def read(path: Path) -> list[Slide]:
    slides = []
    for number, source in enumerate(path.read_text(encoding="utf-8").split("\n---\n"), 1):
        if not (found := SLIDE.fullmatch(source.strip())):
            raise BuildError(f"{path}: slide {number} needs a heading, and 'Notes (2 min): ...'")
        place = f"{path.name}, slide {number}"
        slides.append(Slide(found[1], float(found[2]), found[3], found[4], place))
    return slides


def lectures() -> dict[str, list[Slide]]:
    return {path.stem: read(path) for path in sorted(LECTURES.glob("*.md"))}
