"""What the chapters send to the front page."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from driftbandits.edition.chapter import Chapter
from driftbandits.edition.claims_file import entries
from driftbandits.edition.records import Claim, Exhibit, Finding
from driftbandits.edition.seeds import across_seeds
from driftbandits.records.verdicts import WORDING

# Each paper's main claims in a newcomer's words. Only the verdict beside one states a result.
MAIN_CLAIMS = {
    "Paper 1": {
        "decaying_experiment/better-when-large": (
            "On a busy site it loses far fewer clicks than UCB, which ignores age."
        ),
        "theorem_proof/regret-bound": "The cap on lost clicks holds.",
        "decaying_real/real-traffic": "It should win on real articles too.",
    },
    "Paper 2": {
        "evolving_dynamics/oracle-wins-in-the-end": "In the long run, steering the audience pays.",
        "evolving_winners/rbae-any-matrix": "RBAE does well whatever the click rates.",
    },
}
LEADING = {
    "evolving_experiments/rbae-beats-rivals": "Paper 2"
}  # findings that open a paper's summary


class Summary(NamedTuple):
    findings: list[tuple[Chapter, Finding]]
    claims: list[tuple[str, Claim]]


@dataclass(frozen=True)
class FrontPage:
    chapters: list[Chapter]

    def claims(self, *sources: str) -> list[Claim]:
        return [each for c in self.chapters for each in c.claims if each.source in sources]

    def findings(self, leading: str | None = None) -> list[tuple[Chapter, Finding]]:
        pairs = [(chapter, found) for chapter in self.chapters for found in chapter.findings]
        return [
            (c, found) for c, found in pairs if LEADING.get(f"{c.name}/{found.about}") == leading
        ]

    def summary(self, paper: str) -> Summary:
        """A paper's main claims, or else the first that were judged."""
        claims, findings = {claim.id: claim for claim in self.claims(paper)}, self.findings(paper)
        shown = [(words, claims[id]) for id, words in MAIN_CLAIMS[paper].items() if id in claims]
        if not shown and not findings:
            shown = [(claim.statement, claim) for claim in claims.values()][:3]
        return Summary(findings, shown)

    def tally(self) -> list[tuple[tuple[str, str], int]]:
        """How many of the papers' claims have each outcome and verdict, the best first."""
        counts = Counter((claim.outcome, claim.verdict) for claim in self.claims(*MAIN_CLAIMS))
        return sorted(counts.items(), key=lambda each: list(WORDING["paper"]).index(each[0][0]))

    def split(self) -> dict[str, str]:
        """By claim, a sentence on the other seeds where some of them give another verdict."""
        return {x.id: across_seeds(x, if_split=True) for c in self.chapters for x in entries(c)}

    def headlines(self, role: str) -> list[Exhibit]:
        return [x for c in self.chapters for x in c.exhibits if x.headline and x.role == role]
