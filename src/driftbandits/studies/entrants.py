"""A reader's policies in a chapter's races. They run apart, so they cannot move a verdict."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from driftbandits.engine import tuning
from driftbandits.engine.own.loading import FILE_SPEC
from driftbandits.engine.players import is_interpreted
from driftbandits.engine.results import Results, by_world
from driftbandits.errors import InputError
from driftbandits.notebook import plots
from driftbandits.notebook.chosen import Parameters
from driftbandits.notebook.comparing import leaders, with_best
from driftbandits.notebook.prose import say
from driftbandits.notebook.tables import table
from driftbandits.races.race import run_worlds
from driftbandits.races.typed_grids import Candidates, parse_candidates
from driftbandits.records.standings import record
from driftbandits.studies import results_file
from driftbandits.words import count, listed, verbatim

YOURS = " (yours)"  # tells a label from a rival of the same name
STRONGEST = "the strongest rival"
PLAIN_ROUNDS = 10**6, 5 * 10**6, 3 * 10**7  # for one policy in one race, by profile
COMPILED_FACTOR, TUNING_FACTOR, LEAST_RUNS = 30, 3, 3


def _like_stored(regrets: Any) -> Any:
    return np.array([results_file.rounded(regret) for regret in regrets])


class Entrants:
    """The chapter's `policy`, unless its `worlds` names the other kind of world."""

    def __init__(self, p: Parameters, kind: str) -> None:
        texts = dict.fromkeys(p.policy or ())
        taken = {name.lower() for name in plots.LOOKS}
        named = {text + YOURS * (text.strip().lower() in taken): text for text in texts}
        self._given: dict[str, str | Candidates] = dict(named)
        self._barred = p.worlds if p.worlds not in ("both", kind) else None
        self._rounds, self._seed = p.by_profile(*PLAIN_ROUNDS), p.seed
        self._rows: dict[str, dict[str, dict[str, Any]]] = {label: {} for label in named}
        self._duels: dict[str, dict[str, Results]] = {label: {} for label in named}
        self._faults: dict[str, dict[str, str]] = {label: {} for label in named}
        self._cut: dict[str, dict[str, int]] = {label: {} for label in named}
        plots.reserve_looks(list(named))

    def among(self, *races: Results) -> list[str]:
        """The labels of those that played in any of these races."""
        return [label for label in self._given if any(label in race for race in races)]

    def join(
        self,
        place: str,
        race: Results,
        rivals: Iterable[str] | None = None,
        tuning_runs: Callable[[int], int] = tuning.tuning_runs,
    ) -> Results:
        """A copy of the race with the entrants in it, on its runs or the first of them."""
        return self.join_each(place, [race], rivals, tuning_runs)[0]

    def join_each(
        self,
        place: str,
        races: Sequence[Results],
        rivals: Iterable[str] | None = None,
        tuning_runs: Callable[[int], int] = tuning.tuning_runs,
    ) -> list[Results]:
        """The same for worlds with independent runs. One tuned setting serves them all."""
        joined, rivals = list(races), list(rivals or races[0])
        for label in () if self._barred else self._given:
            try:
                played = self._play(label, place, races, tuning_runs)
            except InputError as error:
                self._faults[label][place] = str(error)
                continue
            if played:
                joined = [
                    Results({**race, **own}, race.world, {**race.tuned, **own.tuned})
                    for race, own in zip(joined, played, strict=True)
                ]
                race = by_world(joined) if len(joined) > 1 else joined[0]
                self._rows[label][place] = _standing(label, race, joined, rivals)
                self._duels[label][place] = with_best(race, {STRONGEST: rivals})
        return joined

    def _play(
        self, label: str, place: str, races: Sequence[Results], tuning_runs: Callable[[int], int]
    ) -> list[Results]:
        worlds, rival = [race.world for race in races], next(iter(races[0].values()))
        given, wanted = self._given[label], len(rival["run"])
        entry = parse_candidates(given, worlds[0])
        if isinstance(given, str) and FILE_SPEC.fullmatch(given.strip()):
            self._given[label] = entry  # so that it is compiled once
        speed = 1 if is_interpreted(worlds[0], entry.specs[0]) else COMPILED_FACTOR
        allowed = self._rounds * speed // sum(world.horizon for world in worlds)
        runs, tried = min(wanted, allowed), len(entry.specs) * bool(entry.ladders)
        while runs and tried * tuning_runs(runs) > TUNING_FACTOR * allowed:
            runs -= 1
        if runs * len(worlds) < min(LEAST_RUNS, wanted * len(worlds)):
            runs = 0
        if runs < wanted:
            self._cut[label][place] = runs
        if not runs:
            return []
        field = {label: self._given[label]}
        played = run_worlds(worlds, field, runs, self._seed, True, practice=tuning_runs(runs))
        if "regret_curve" not in rival:  # stored runs are rounded, and equal play must tie
            for each in played:
                each[label]["regret"] = _like_stored(each[label]["regret"])
        return played

    def report(self) -> None:
        """Say how each did, what its tuning chose, and where it was left out and why."""
        for number, (label, rows) in enumerate(self._rows.items(), start=1):
            name = verbatim(who := label.removesuffix(YOURS))
            if self._barred:
                say(f"Your {name} is left out here, since `worlds` is {self._barred}.")
                continue
            duels = {
                k: race.renamed({who: label, STRONGEST: STRONGEST})
                for k, race in self._duels[label].items()
            }
            result = (
                record(who, STRONGEST, duels, noun="race")
                if duels
                else f"{name} has no result here."
            )
            say(" ".join([f"Your {result}", *self._omissions(label)]))
            name = next((race.name(who, verbatim) for race in duels.values()), name)
            caption = f"Your {name} against the rival with the least mean regret in each race."
            caption += " The gap is paired; below 0 favours yours."
            if any("tuned to" in row for row in rows.values()):
                caption += " Its values are chosen on separate runs, counted for each candidate."
            table(f"your-policy-{number}", rows, caption, corner="race")

    def _omissions(self, label: str) -> list[str]:
        notes, faults = [], self._faults[label]
        cut = {place: runs for place, runs in self._cut[label].items() if place not in faults}
        if faults:
            first = verbatim(next(iter(faults.values())))
            notes.append(f"It could not run in {_races(faults)}. The first fault was: {first}.")
        if fewer := [place for place, runs in cut.items() if runs]:
            notes.append(f"To save time it plays only the first runs of {_races(fewer)}.")
        if none := [place for place, runs in cut.items() if not runs]:
            notes.append(f"It is left out of {_races(none)}, which would take too long.")
        if cut:
            notes.append(
                f"This profile gives a policy {self._rounds:,} rounds a race in plain Python, or "
                f"{COMPILED_FACTOR} times that if it is compiled. For more runs, compile it, "
                "choose a larger profile, or shorten the horizon or the grid."
            )
        return notes


def _races(places: Iterable[str]) -> str:
    names = list(places)
    return f"{'one race' if len(names) == 1 else f'{len(names)} races'} ({'; '.join(names)})"


def _standing(label: str, race: Results, races: list[Results], rivals: list[str]) -> dict[str, Any]:
    best = leaders(race, rivals)[0]
    runs = len(races[0][label]["run"])
    row = {
        "runs": f"{runs:,} in each of {len(races):,} worlds" if len(races) > 1 else runs,
        "regret": race.mean(label),
        "strongest rival": best,
        "gap": race.difference(label, best),
    }
    if tuned := races[0].tuned.get(label):
        edge = f"; at the edge of the grid: {verbatim(listed(tuned.edges))}" * bool(tuned.edges)
        row["tuned to"] = f"{verbatim(tuned.values)} ({count(tuned.runs, 'run')}){edge}"
    return row
