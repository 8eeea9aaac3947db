"""Who beats whom: one policy against its rivals, in one race or in several."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product

from driftbandits.engine.results import Results
from driftbandits.errors import unknown
from driftbandits.records.verdicts import Comparison, above
from driftbandits.stats import Estimate
from driftbandits.words import count, listed, some, verbatim

BEATS, LOSES, UNCLEAR, TIES = "beats", "loses to", "cannot be told from", "ties with"
LOSSES = ("regret", "shortfall")  # the columns that are better low
MOST_NAMED = 3  # settings in a bracket


def verb(lead: Estimate) -> str:
    """For a policy that is ahead of its rival by this much."""
    if lead.mean == 0 and not lead.high > 0:
        return TIES
    return (UNCLEAR, BEATS, LOSES)[lead.side()]


def lead_of(race: Results, who: str, rival: str, column: str = "regret") -> Estimate:
    """How much better `who` does."""
    return race.difference(*((rival, who) if column in LOSSES else (who, rival)), column)


def _joined(clauses: list[str]) -> str:
    """With a comma before the last "and", since a clause may hold one of its own."""
    *most, last = clauses
    return f"{', '.join(most)}, and {last}" if most else last


@dataclass(frozen=True)
class Record:
    """As text it says who beats whom. It also gives the tables and comparisons behind that."""

    who: str
    rivals: tuple[str, ...]
    races: Mapping[str, Results]
    column: str = "regret"
    noun: str = "setting"

    def against(self, *rivals: str) -> "Record":
        return replace(self, rivals=rivals)

    def only(self, *settings: str) -> "Record":
        return replace(self, races={name: self.races[name] for name in settings})

    @property
    def means(self) -> dict[str, dict[str, Estimate]]:
        labels = self.who, *self.rivals
        return {
            name: {label: race.mean(label, self.column) for label in labels}
            for name, race in self.races.items()
        }

    @property
    def ratios(self) -> dict[str, dict[str, Estimate]]:
        """Its mean as a multiple of each rival's."""
        return {
            name: {rival: race.ratio(self.who, rival, self.column) for rival in self.rivals}
            for name, race in self.races.items()
        }

    @property
    def leads(self) -> dict[str, dict[str, Estimate]]:
        """The paired differences, with what favours it above 0."""
        return {
            name: {rival: lead_of(race, self.who, rival, self.column) for rival in self.rivals}
            for name, race in self.races.items()
        }

    @property
    def wins_all(self) -> dict[str, Comparison]:
        """For a claim that it beats every rival in every setting."""
        pair = "{1} − {0}" if self.column in LOSSES else "{0} − {1}"
        return {
            pair.format(self._name(self.who, str), self._name(rival, str))
            + (f", {name}" if name else ""): above(lead)
            for name, leads in self.leads.items()
            for rival, lead in leads.items()
        }

    @property
    def wins(self) -> list[str]:
        """The settings in which it beats every rival."""
        return [k for k, leads in self.leads.items() if set(map(verb, leads.values())) == {BEATS}]

    @property
    def losses(self) -> list[str]:
        """The settings in which some rival beats it."""
        return [k for k, leads in self.leads.items() if LOSES in map(verb, leads.values())]

    def _name(self, label: str, show: Callable[[str], str] = verbatim) -> str:
        """Marked, if it is in any of the races."""
        return max(
            (race.name(label, show) for race in self.races.values()), key=len, default=show(label)
        )

    def _groups(self) -> dict[str, dict[tuple[str, ...], list[str]]]:
        """For each verb, the rivals that it applies to in the same settings.

        A close call is mentioned only for a rival of which nothing else can be said.
        """
        leads, groups = self.leads, dict[str, dict[tuple[str, ...], list[str]]]()
        for words, rival in product((BEATS, LOSES, TIES, UNCLEAR), self.rivals):
            where = tuple(name for name in leads if verb(leads[name][rival]) == words)
            if where and (words != UNCLEAR or len(where) == len(leads)):
                groups.setdefault(words, {}).setdefault(where, []).append(self._name(rival))
        return groups

    def _where(self, words: str, settings: tuple[str, ...], first: bool) -> str:
        """The first mention says what is counted."""
        total, whole = len(self.races), count(len(self.races), self.noun)
        if words == UNCLEAR:
            part = "either" if total == 2 else "any"
        elif len(settings) == total:
            every = some(settings, self.noun)
            return f"in {every if first else every.removesuffix(whole.partition(' ')[2]).strip()}"
        else:
            part = str(len(settings))
        named = f" ({'; '.join(settings)})" * (words == LOSES and len(settings) <= MOST_NAMED)
        return f"in {part} of the {whole}{named}" if first else f"in {part}{named}"

    def __str__(self) -> str:
        groups, who = self._groups(), self._name(self.who)
        if len(self.races) == 1:
            said = [f"{words} {listed(g)}" for words, each in groups.items() for g in each.values()]
            return f"{who} {_joined(said)}."
        sentences: list[str] = []
        for words, group in groups.items():
            most_first = sorted(group.items(), key=lambda each: -len(each[0]))
            again = "" if words == BEATS else f"{words.split()[-1]} "  # "and to BE in 3"
            clauses = [
                f"{again if k else ''}{listed(rivals)} {self._where(words, where, not (sentences or k))}"
                for k, (where, rivals) in enumerate(most_first)
            ]
            sentences.append(f"{'It' if sentences else who} {words} {_joined(clauses)}.")
        return " ".join(sentences)


def record(
    who: str,
    rivals: Iterable[str] | None,
    races: Results | Mapping[str, Results],
    column: str = "regret",
    noun: str = "setting",
) -> Record:
    """`who` against these rivals, or with None all others, in one race or in named `noun`s."""
    named = {"": races} if isinstance(races, Results) else dict(races)
    if rivals is None:
        rivals = [label for label in next(iter(named.values())) if label != who]
    chosen = (rivals,) if isinstance(rivals, str) else tuple(rivals)
    for label, race in ((label, race) for label in (who, *chosen) for race in named.values()):
        if label not in race:
            raise unknown("policy", label, race)
    return Record(who, chosen, named, column, noun)
