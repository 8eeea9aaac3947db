"""A sweep as one page that needs no other file."""

from driftbandits.edition.claims_file import Entry
from driftbandits.records.outputs import spelled
from driftbandits.review.tally import Finished, Swept, deciding, departures, headline
from driftbandits.templates import render

Rows = dict[tuple[str, ...], list[tuple[Finished, Entry]]]


def page(finished: list[Finished], claims: list[Swept]) -> str:
    """Of several varied names, the one with the fewest values goes across, to suit a phone."""
    first, names = finished[0].point, list(finished[0].point.at)
    values = {name: dict.fromkeys(spelled(f.point.at[name]) for f in finished) for name in names}
    across = min(reversed(names), key=lambda name: len(values[name])) if names[1:] else None
    down = [name for name in names if name != across]

    def rows(claim: Swept) -> Rows:
        found: Rows = {}
        for each, entry in zip(finished, claim.entries, strict=True):
            found.setdefault(tuple(spelled(each.point.at[k]) for k in down), []).append(
                (each, entry)
            )
        return found

    return render(
        "sweep.html",
        first=first,
        finished=finished,
        claims=claims,
        headline=headline(claims),
        departures=departures(finished),
        heads=[*down, *([f"{across} = {v}" for v in values[across]] if across else ["verdict"])],
        rows=rows,
        deciding=deciding,
    )
