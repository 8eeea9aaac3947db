"""The published report's claims, with what it takes to check each. See docs/results.md."""

from functools import cache

from driftbandits.edition.claims_file import Entry
from driftbandits.files import read_stored, write_atomically
from driftbandits.folders import REAL_DATA, RESULTS

FORMAT = 1
FILE = RESULTS / "claims.json"


class Published(Entry):
    seconds: int
    """Of one core, for its chapter as far as the claim, with none of the runs that it rests on."""
    rests_on: list[str]
    """The parts of the stored results that its estimates depend on."""

    @property
    def needs_data(self) -> bool:
        return "real" in self.rests_on


@cache
def load() -> dict[str, Published]:
    stored = read_stored(FILE, FORMAT)
    return {each["id"]: Published.model_validate(each) for each in stored["claims"]}


def save(claims: list[Published]) -> None:
    """With a line for each claim, and without its single runs."""
    left_out = {"estimates": {"__all__": {"runs"}}}
    rows = ",\n".join(each.model_dump_json(exclude=left_out) for each in claims)
    write_atomically(FILE, f'{{"format": {FORMAT}, "claims": [\n{rows}]}}\n'.encode())


def command(claim: Entry) -> str:
    """What checks this claim, or "" if the published report has none with its id and statement."""
    known = load().get(claim.id)
    if not known or known.statement != claim.statement:
        return ""
    return f"driftbandits check {claim.id}" + f" --data {REAL_DATA}" * known.needs_data
