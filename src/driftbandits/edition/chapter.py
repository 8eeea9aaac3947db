"""An executed notebook, read once into records that are numbered and judged at their settings."""

import copy
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from driftbandits.book.contents import Book, is_ours, title_of
from driftbandits.edition import first_release, notes
from driftbandits.edition.records import (
    Claim,
    Exhibit,
    Figure,
    Finding,
    Item,
    Parameters,
    Playground,
    Table,
)
from driftbandits.edition.upgrade import compare_with_book
from driftbandits.errors import InputError
from driftbandits.records.outputs import VEGA_LITE

_KINDS: tuple[type[Item], ...] = Figure, Table, Claim


@dataclass(frozen=True)
class Chapter:
    name: str
    number: int
    executed: Any
    """The notebook as it came."""
    notebook: Any
    """A copy whose notes are in today's format, and name the items."""
    parameters: Parameters
    items: dict[str, Item]
    findings: list[Finding]
    briefs: list[str]
    playgrounds: list[Playground]

    @property
    def title(self) -> str | None:
        return title_of(self.notebook)

    @property
    def claims(self) -> list[Claim]:
        return [item for item in self.items.values() if isinstance(item, Claim)]

    @property
    def exhibits(self) -> list[Exhibit]:
        return [item for item in self.items.values() if isinstance(item, Exhibit)]

    @property
    def changed(self) -> dict[str, Any]:
        """With their values. The profile has no default to speak of: the cell's is not the command's."""
        values = self.parameters.values
        return {name: values[name] for name in self.parameters.changed if name != "profile"}

    @property
    def quotes_reader(self) -> bool:
        """Whether its outputs may hold a reader's words: their chapter, label or file."""
        given = [
            each for v in self.changed.values() for each in (v if isinstance(v, list) else [v])
        ]
        return not is_ours(self.name) or any(isinstance(x, str) for x in given)

    def evidence(self, item: Item) -> list[Item]:
        """The figures and tables that a claim rests on."""
        names = item.shown_in if isinstance(item, Claim) else []
        return [self.items[name] for name in names if isinstance(self.items.get(name), Exhibit)]

    def loose_ends(self) -> list[str]:
        """Names that are used twice, and references that lead nowhere."""
        again = {name.partition(_AGAIN)[0] for name in self.items if _AGAIN in name}
        shown = {each.name for each in self.exhibits}
        faults = [f"{name!r} names several things; rename one" for name in sorted(again)]
        faults += [
            f"claim {claim.name!r} cites {name!r}, but no figure or table has that name"
            for claim in self.claims
            for name in claim.shown_in
            if name not in shown
        ]
        return faults + [
            f"a finding is about {each.about!r}, but no claim, figure or table has that name"
            for each in self.findings
            if each.about and each.about not in self.items
        ]


_AGAIN = "--again"  # no name of the kit's has two hyphens in a row


def _items(chapter: str, place: int, notebook: Any) -> dict[str, Item]:
    items: dict[str, Item] = {}
    for kind in _KINDS:
        for count, output in enumerate(notes.outputs(notebook, kind.role), 1):
            details, key, data = notes.note(output)["details"], notes.NAMED[kind.role], output.data
            while details[key] in items:
                details[key] += _AGAIN
            shown = {"text": data.get("text/markdown"), "live": data.get(VEGA_LITE)}
            shown["png"] = "".join(data.get("image/png", "").split())
            shown["packed_svg"] = details.get("svg", "")
            placed = {"chapter": chapter, "name": details[key], "number": f"{place}.{count}"}
            items[details[key]] = kind.model_validate(details | shown | placed)
    return items


def read(name: str, executed: Any, number: int = 1) -> Chapter:
    notebook = copy.deepcopy(executed)
    try:
        first_release.upgrade(notebook)
        compare_with_book(name, notebook)
        parameters = Parameters.model_validate([{}, *notes.details(notebook, "parameters")][-1])
        findings = [
            Finding.model_validate(
                {"text": each.data["text/markdown"]} | notes.note(each)["details"]
            )
            for each in notes.outputs(notebook, "finding")
        ]
        playgrounds = [*map(Playground.model_validate, notes.details(notebook, "playground"))]
        items = _items(name, number, notebook)
    except (ValidationError, KeyError) as error:
        raise InputError(f"{name}: its outputs are damaged ({error}); run it again") from None
    briefs = [each.data["text/markdown"] for each in notes.outputs(notebook, "brief")]
    return Chapter(
        name, number, executed, notebook, parameters, items, findings, briefs, playgrounds
    )


def edition(book: Book, notebooks: dict[str, Any]) -> list[Chapter]:
    """A chapter's number is its place in the whole book, unless only a reader's own are built."""
    before = book.chapters() if any(map(is_ours, notebooks)) else []
    order = list(dict.fromkeys([*before, *notebooks]))
    return [read(name, executed, order.index(name) + 1) for name, executed in notebooks.items()]
