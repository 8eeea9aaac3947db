"""What tuning chose, with a mark on any value that a longer ladder might improve."""

from collections.abc import Iterable

from driftbandits.engine.tuning import Family
from driftbandits.races.families import LIMITS
from driftbandits.races.typed_grids import edges

EDGE = "†"


def tuned_to(policy: str, family: Family) -> str:
    """The values that tuning chose, with a mark on any that ends its ladder."""
    at_edge = set(edges(policy, family.ladders)) - set(LIMITS)
    values = [
        v for v in policy.partition(":")[2].split(",") if not v.startswith(("batch", "bound"))
    ]
    return ", ".join(v + EDGE * (v in at_edge) for v in values)


def edge_note(settings: Iterable[str]) -> str:
    """What the marks in these results of `tuned_to` mean."""
    if any(EDGE in each for each in settings):
        return f"A {EDGE} marks a value at the edge of its ladder; a longer one might do better."
    return "No value is at the edge of a ladder that could go further."
