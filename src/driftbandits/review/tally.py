"""What a sweep found: each claim across the cells, and the estimate behind each verdict."""

import csv
import io
import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from driftbandits.edition.claims_file import Entry
from driftbandits.edition.records import Compared, Parameters
from driftbandits.records.outputs import spelled
from driftbandits.records.published import source
from driftbandits.records.verdicts import AGAINST, FOR, UNCLEAR
from driftbandits.review.grid import COLUMNS, Point
from driftbandits.words import count, if_any, inert, listed

FAILED = Entry(id="", verdict="failed to run", outcome="error", estimates=[])
NOT_MADE = Entry(id="", verdict="not made", outcome="untested", estimates=[])


@dataclass(frozen=True)
class Finished:
    point: Point
    claims: list[Entry] = field(default_factory=list)
    notebook: str = ""
    """Its path within the sweep's folder."""
    error: str = ""
    parameters: Parameters = field(default_factory=Parameters)

    def on(self, claim_id: str) -> Entry:
        otherwise = FAILED if self.error else NOT_MADE
        return next((claim for claim in self.claims if claim.id == claim_id), otherwise)


def _margin(recorded: Compared) -> tuple[float, float]:
    """How far an estimate is inside its requirement: in its interval's arms, then in its units."""
    mean, low, high, _ = recorded.estimate
    if math.isnan(mean + low + high):
        return (math.inf if recorded.side == FOR else -math.inf), 0.0
    margins = [(math.inf, math.inf)]
    for end, sign in ("low", 1), ("high", -1):
        if (limit := getattr(recorded.requires, end)) is not None:
            gap, arm = sign * (mean - limit), mean - low if limit < mean else high - mean
            margins.append((gap / arm if arm else math.copysign(math.inf, gap) if gap else 0, gap))
    return min(margins)


def deciding(claim: Entry) -> Compared | None:
    """The comparison that is least favourable to a claim, if it has any."""
    order = (AGAINST, UNCLEAR, FOR)
    return min(claim.estimates, key=lambda e: (order.index(e.side), _margin(e)), default=None)


def _says(cells: int) -> str:
    return "says" if cells == 1 else "say"


@dataclass(frozen=True)
class Swept:
    """One claim, with what each cell made of it."""

    id: str
    statement: str
    entries: list[Entry]

    @property
    def anchor(self) -> str:
        return f"claim-{self.id.rpartition('/')[2]}"

    @property
    def tested(self) -> list[Entry]:
        return [each for each in self.entries if each.outcome not in ("error", "untested")]

    @property
    def fragile(self) -> bool:
        """By outcome, since "reproduced" and "holds here" are one result in two wordings."""
        return len({each.outcome for each in self.tested}) > 1

    @property
    def tally(self) -> str:
        counts = Counter(each.verdict for each in self.entries).most_common()
        cells = count(len(self.entries), "cell")
        return f"Of {cells}, {listed(f'{n:,} {_says(n)} “{verdict}”' for verdict, n in counts)}."


def by_claim(finished: list[Finished]) -> list[Swept]:
    first: dict[str, str] = {}
    for claim in (claim for each in finished for claim in each.claims):
        first.setdefault(claim.id, claim.statement)
    return [Swept(id, text, [each.on(id) for each in finished]) for id, text in first.items()]


def headline(claims: list[Swept]) -> str:
    if not claims:
        return "There are no verdicts: no cell made a claim."
    comparable = [claim for claim in claims if len(claim.tested) > 1]
    if not comparable:
        return "No claim was tested in two cells, so this sweep cannot say which are fragile."
    fragile = sum(claim.fragile for claim in claims)
    text = "No verdict is fragile: each is the same in every cell that tests it."
    if fragile:
        verb, changes = ("is", "it changes") if fragile == 1 else ("are", "they change")
        text = f"{fragile} of {count(len(claims), 'verdict')} {verb} fragile: {changes} across this grid."
    if rest := len(claims) - len(comparable):
        text += f" For {count(rest, 'claim')}, fewer than two cells give a verdict to compare."
    return text


def departures(finished: list[Finished]) -> str:
    """A sentence on what every cell has in place of a default, if there is anything."""
    first, changes = finished[0].point.chapter, []
    ran = [each.parameters for each in finished if each.parameters.values]
    for name, value in first.values.items():
        # The profile's default is the command's, and not the cell's.
        usual = [
            "standard" if name == "profile" else each.defaults[name]
            for each in ran
            if (value != "standard" if name == "profile" else name in each.changed)
        ]
        if usual and all(each.point.chapter.values[name] == value for each in finished):
            instead = dict.fromkeys(spelled(each) for each in usual if each not in (None, []))
            changes.append(f"{name} = {spelled(value)}{if_any(instead, ', in place of {}')}")
    if not changes:
        return ""
    return (
        f"This sweep departs from the {'published build' if source(first.name) else 'defaults'}, "
        f"so its verdicts may differ from the scorecard's. Every cell has {'; '.join(changes)}."
    )


def _inert(value: Any) -> str:
    text = spelled(value)
    return text if isinstance(value, int | float) else inert(text)


def as_csv(finished: list[Finished], claims: list[Swept]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*map(_inert, finished[0].point.at), *COLUMNS])
    for each in finished:
        for claim_id in [claim.id for claim in claims] or [""] * bool(each.error):
            claim = each.on(claim_id)
            words = [*each.point.at.values(), claim_id, claim.verdict]
            writer.writerow(
                [*map(_inert, words), *map(dict(deciding(claim) or {}).get, COLUMNS[2:])]
            )
    return text.getvalue()
