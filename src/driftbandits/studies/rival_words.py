"""What the chapters on tuned rivals share."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from driftbandits.decaying.curves import PoolWorld
from driftbandits.decaying.world import NewsWorld
from driftbandits.engine.results import Results
from driftbandits.engine.tuning import Family
from driftbandits.logs import news_popularity
from driftbandits.notebook import plots
from driftbandits.notebook.chosen import Parameters
from driftbandits.notebook.claims import to_test
from driftbandits.notebook.comparing import times
from driftbandits.policy import Array
from driftbandits.races.families import LIMITS
from driftbandits.races.typed_grids import edges
from driftbandits.stats import Estimate
from driftbandits.studies import rivals
from driftbandits.studies.stored_runs import StoredRuns
from driftbandits.words import listed

EDGE = "†"
GLOBAL_CLOCK = "Decaying-UCB, global clock"
CLOCKS = ("Decaying-UCB", GLOBAL_CLOCK)
FORGETFUL = ("Discounted UCB", "Sliding UCB", "Discounted Thompson")
SMALL_RATES = "RAW-UCB, small rates"
BOUNDS = ("RAW-UCB", SMALL_RATES)
CURVELESS = ("UCB", *FORGETFUL, *BOUNDS)
OTHERS = (*CURVELESS, "Gamma-Poisson", "D-LinUCB")  # every rival that is not Algorithm 1
PLACES = {
    rivals.PAPER: f"in {rivals.PAPER}",
    "rise, then fall": "when rates rise and then fall",
    "articles retire": "when articles retire",
    "real curves": "on semi-synthetic real curves",
}


def synthetic(p: Parameters) -> tuple[StoredRuns, dict[str, NewsWorld], int]:
    """The stored runs, the worlds and a run count. Unstored ones get a smaller horizon."""
    small = rivals.HORIZON // 10
    stored = StoredRuns("stress", lambda w: p.by_profile(0, int(w.horizon <= small), 10**5))
    runs = p.runs or rivals.RUNS
    held = stored.runs_held(NewsWorld(horizon=rivals.HORIZON), p.seed, ["pooled"]) == runs
    horizon = p.horizon or (rivals.HORIZON if held else p.by_profile(3000, 10_000, rivals.HORIZON))
    return stored, rivals.worlds(horizon), runs


def too_short(p: Parameters, paper: NewsWorld) -> str:
    """Why nothing is judged, if the profile and not the reader cut the horizon."""
    if p.horizon or paper.horizon == rivals.HORIZON:
        return ""
    return f"""No runs are stored for this seed and run count, so this build has only
    {paper.horizon:,} rounds in place of {rivals.HORIZON:,}, and there the ranking is another.
    {to_test(p, horizon=rivals.HORIZON)}"""


def not_rerun(p: Parameters) -> str:
    """Why the real curves judge nothing, if the stored runs are not those that were asked for."""
    asked = p.seed, p.horizon or rivals.HORIZON, p.runs or rivals.REAL_RUNS
    if p.data or asked == (0, rivals.HORIZON, rivals.REAL_RUNS):
        return ""
    return f"""The runs on real curves are the stored ones of seed 0, since others need the
    publisher's file. {to_test(p, data="Facebook_Palestine.csv")}"""


class Real(NamedTuple):
    stored: StoredRuns
    tuning: PoolWorld
    scoring: PoolWorld
    runs: int
    seed: int
    summary: dict[str, Any]
    gains: Array | None

    def settings(self) -> list[str]:
        """The parameters that can take these worlds away from the stored ones."""
        if self.gains is None:
            return []
        same_curves = self.scoring.digest in self.stored.about["digests"]
        return ["horizon"] if same_curves else ["data", "horizon"]


def real(p: Parameters) -> Real:
    """The worlds of real curves from the reader's file; without one, the stored runs as they are."""
    if p.data is None:
        stored = StoredRuns("real", lambda world: 0)
        pair = (PoolWorld(digest=d, horizon=rivals.HORIZON) for d in stored.about["digests"])
        tuning, scoring = pair
        return Real(stored, tuning, scoring, rivals.REAL_RUNS, 0, stored.about["summary"], None)
    gains = news_popularity.read_gains(Path(p.data))
    tuning, scoring = news_popularity.worlds(gains, p.horizon or rivals.HORIZON)
    stored = StoredRuns("real", lambda world: p.by_profile(0, 1, 10**5))
    summary = news_popularity.summarise(gains)
    return Real(stored, tuning, scoring, p.runs or rivals.REAL_RUNS, p.seed, summary, gains)


def best_rival(results: Results, of: str) -> str:
    others = (label for label in results if label not in (of, "Pooled"))
    return min(others, key=lambda label: results[label]["regret"].mean())


def run_counts(races: Mapping[str, Results]) -> str:
    return listed(sorted({results.mean("Pooled").n for results in races.values()}))


def runs_in(*races: Results) -> str:
    """The run counts with their noun, such as "15 or 30 runs"."""
    counts = run_counts({str(k): race for k, race in enumerate(races)}).replace(" and ", " or ")
    return f"{counts} run{'s' * (counts != '1')}"


def over(*races: Results) -> str:
    """How sure a mean is, such as "with 95% intervals over 30 runs". One run gives no interval."""
    runs = runs_in(*races)
    return "from 1 run" if runs == "1 run" else f"with 95% intervals over {runs}"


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


def spoken(text: str) -> str:
    """Text in which the comma of a policy's label does not read as part of the sentence."""
    text = text.replace(SMALL_RATES, "small-rate RAW-UCB")
    text = text.replace("No features", "featureless Decaying-UCB")
    return text.replace(GLOBAL_CLOCK, "global-clock Decaying-UCB")


def place(world: str) -> str:
    """A world's name as it reads in a sentence: "with revivals", or "when articles retire"."""
    return PLACES.get(world, f"with {world.removesuffix(' ★')}")


def _sentence(text: str) -> str:
    text = spoken(text.strip())
    return f"{text[0].upper()}{text[1:]}."


def multiples(cases: Iterable[tuple[Results, str, str, str]]) -> str:
    """Several of `times` in a sentence. A case is its three arguments, then words for where."""
    clauses, apart, subject, all_ratios = [], [], None, True
    for results, first, second, where in cases:
        whole, ratio = times(results, first, second), f"{results.ratio(first, second):.2f} times"
        all_ratios &= f" has {ratio} " in whole
        clause = f"{ratio} {second}'s" if first == subject else whole
        clauses.append(f"{clause} {where}".strip())
        apart.append(f"{where}, {whole}" if where else whole)
        subject = first
    if not all_ratios:  # the other wordings are too long to join
        return " ".join(map(_sentence, apart))
    *most, last = clauses
    return _sentence(", ".join([*most, f"and {last}"]) if most else last)


def record(ratios: Mapping[str, Estimate]) -> str:
    """What a policy does across worlds, given its regret as a multiple of a rival's in each."""
    sides, total = [ratio.side(1) for ratio in ratios.values()], len(ratios)
    found = [(verb, sides.count(k)) for k, verb in ((-1, "wins"), (1, "loses")) if k in sides]
    if not found:
        return f"neither wins nor loses measurably in any of the {total} worlds"
    (verb, number), *others = found
    text = f"measurably {verb} in {'all' if number == total else f'{number} of the'} {total} worlds"
    text += "".join(f" and {verb} in {number}" for verb, number in others)
    close = {0: "", 1: "; the other is too close to call"}
    return text + close.get(sides.count(0), "; the rest are too close to call")


def provenance(stores: Mapping[str, StoredRuns]) -> str:
    """Where the runs came from, for several stores that are named by what they hold."""
    if not any(store.computed for store in stores.values()):
        files = listed(f"`{store.name}.csv`" for store in stores.values())
        return f"All runs come from the stored results in {files}."
    told = {what: store.provenance() for what, store in stores.items()}
    return " ".join(f"For {what}, {text[0].lower()}{text[1:]}" for what, text in told.items())


def tally(verb: str, worlds: list[str], total: int) -> str:
    """Where something happens: the worlds by name if they are few, and otherwise their count."""
    if len(worlds) in (0, total):
        return f"{verb} in {'all' if worlds else 'none of the'} {total} worlds"
    names = f" ({'; '.join(worlds)})" if len(worlds) <= 3 else ""
    return f"{verb} in {len(worlds)} of {total} worlds{names}"


def rankings(races: Mapping[str, Results], labels: list[str]) -> Any:
    """A panel for each world, with each policy's regret. One that did not play has an empty row."""
    rows, absent = -(-len(races) // 2), Estimate(np.nan, np.nan, np.nan, 0)
    height = 0.4 + rows * max(2, len(labels) * (0.25 + 0.1 * (max(map(len, labels)) // 31)))
    axes = np.ravel(plots.figure(rows, min(2, len(races)), height=height, sharey=True))
    for ax, (name, results) in zip(axes, races.items(), strict=False):
        plots.ranking(ax, {k: results.mean(k) if k in results else absent for k in labels})
        ax.set(title=name, xlabel="regret", xlim=(0, None))
        plots.short_ticks(ax.xaxis)
    return axes
