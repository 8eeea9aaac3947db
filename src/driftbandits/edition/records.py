"""What a chapter has shown. Every text is Markdown, unless it is a name or `alt`."""

import math
from typing import Any, ClassVar

from pydantic import BaseModel

from driftbandits.edition import sheets
from driftbandits.stats import Estimate


class Parameters(BaseModel):
    chapter: str = ""
    """The name under which its defaults are published, if they are."""
    values: dict[str, Any] = {}
    defaults: dict[str, Any] = {}
    changed: list[str] = []
    settings: list[str] = []
    edited: list[str] = []
    """Changed in the cell of a chapter that could not know, before version 0.3."""
    versions: dict[str, str | None] = {}


class Item(BaseModel):
    """A figure, table or claim."""

    role: ClassVar[str]
    chapter: str
    name: str
    number: str

    @property
    def id(self) -> str:
        return f"{self.chapter}/{self.name}"

    @property
    def label(self) -> str:
        return f"{self.role.capitalize()} {self.number}"

    @property
    def anchor(self) -> str:
        """The prefix keeps it apart from headings' ids."""
        return f"{self.role}-{self.name}"

    @property
    def href(self) -> str:
        return f"{self.chapter}.html#{self.anchor}"


class Exhibit(Item):
    """A figure or table. `data` is JSON."""

    caption: str
    headline: bool
    data: str

    @property
    def csv_path(self) -> str | None:
        return f"data/{self.id}.csv" if sheets.has_numbers(self.role, self.data) else None

    @property
    def for_papers(self) -> dict[str, str]:
        """The path of each form that a paper can take it in, by that form's name."""
        return {}


class Figure(Exhibit):
    role = "figure"
    alt: str
    png: str
    """In base 64."""
    live: dict[str, Any] | None = None
    """In Vega-Lite, if it has sliders."""
    packed_svg: str = ""
    """The committed notebooks have none, nor have those that version 0.2 ran."""

    @property
    def for_papers(self) -> dict[str, str]:
        forms = ("PDF", "SVG") if self.packed_svg else ()
        return {form: f"data/{self.id}.{form.lower()}" for form in forms}


class Table(Exhibit):
    role = "table"
    text: str

    @property
    def for_papers(self) -> dict[str, str]:
        return {"LaTeX": f"data/{self.id}.tex"}


class Requirement(BaseModel):
    low: float | None
    high: float | None
    strict: bool


class Compared(BaseModel):
    """One comparison of a claim. An exact number has n = 0."""

    name: str
    mean: float | None
    low: float | None
    high: float | None
    n: int
    requires: Requirement = Requirement(low=None, high=None, strict=False)
    side: str = ""
    runs: str = ""
    """What each of the first runs adds to the mean. Version 0.2 did not record it."""

    @property
    def estimate(self) -> Estimate:
        mean, low, high = (math.nan if x is None else x for x in (self.mean, self.low, self.high))
        return Estimate(mean, low, high, self.n)


class Judged(BaseModel):
    source: str = ""
    statement: str = ""
    test: str = ""
    evidence: str = ""
    verdict: str
    outcome: str = ""
    changed: list[str] = []
    shown_in: list[str] = []
    estimates: list[Compared]


class Claim(Item, Judged):
    role = "claim"


class Playground(BaseModel):
    """A class's cell as an editor. `entries` is JSON: one for each of the `choices`, then any challenge."""

    policy: str
    file: str
    source: str
    choices: list[tuple[str, list[str]]]  # a notebook's file would sort a dictionary
    to_beat: list[str]
    entries: str


class Finding(BaseModel):
    about: str | None
    text: str
