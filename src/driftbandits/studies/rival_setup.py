"""The worlds, run counts and stored runs that a chapter's parameters give the tuned rivals."""

from collections.abc import Container
from pathlib import Path
from typing import Any, NamedTuple

from driftbandits.decaying.curves import PoolWorld
from driftbandits.decaying.world import NewsWorld
from driftbandits.folders import REAL_DATA
from driftbandits.logs import news_popularity
from driftbandits.notebook.chosen import Parameters
from driftbandits.notebook.claims import to_test
from driftbandits.policy import Array
from driftbandits.studies import rivals
from driftbandits.studies.stored_runs import StoredRuns
from driftbandits.words import one_line, verbatim


class EightWorlds(NamedTuple):
    stored: StoredRuns
    worlds: dict[str, NewsWorld]
    runs: int
    untested: str
    """Why nothing is judged, if the profile and not the reader cut the horizon."""


def eight_worlds(p: Parameters, checked: Container[str] | None = None) -> EightWorlds:
    """Worlds whose runs are not stored get the horizon that the profile affords.

    The standard profile recomputes a sample of the stored runs: of the `checked` policies, or all.
    """
    small = rivals.HORIZON // 10
    stored = StoredRuns(
        "stress",
        lambda world: p.by_profile(0, int(world.horizon <= small), 10**5),
        checked=p.by_profile(checked, checked, None),
    )
    runs = p.runs or rivals.RUNS
    held = stored.runs_held(NewsWorld(horizon=rivals.HORIZON), p.seed, ["pooled"]) == runs
    horizon = p.horizon or (rivals.HORIZON if held else p.by_profile(3000, 10_000, rivals.HORIZON))
    untested = ""
    if not p.horizon and horizon != rivals.HORIZON:
        untested = f"""No runs are stored for this seed and run count, so this build has only
        {horizon:,} rounds in place of {rivals.HORIZON:,}, and there the ranking is another.
        {to_test(p, horizon=rivals.HORIZON)}"""
    return EightWorlds(stored, rivals.worlds(horizon), runs, one_line(untested))


class RealCurves(NamedTuple):
    stored: StoredRuns
    tuning: PoolWorld
    scoring: PoolWorld
    past_tuning: PoolWorld
    past_scoring: PoolWorld
    """The same articles, smoothed from the past only."""
    runs: int
    seed: int
    summary: dict[str, Any]
    gains: Array | None
    source: str
    """A sentence on whether the file was read."""
    settings: list[str]
    """The parameters that can take these worlds away from the stored ones."""
    untested: str
    """Why nothing is judged, if the stored runs are not those that were asked for."""


def real_curves(p: Parameters) -> RealCurves:
    """The worlds made from the reader's file; without one, the stored runs as they are."""
    horizon, runs = p.horizon or rivals.HORIZON, p.runs or rivals.REAL_RUNS
    if p.data is None:
        return _as_stored(p, (p.seed, horizon, runs) == (0, rivals.HORIZON, rivals.REAL_RUNS))
    gains = news_popularity.read_gains(Path(p.data))
    tuning, scoring = news_popularity.worlds(gains, horizon)
    stored = StoredRuns("real", lambda world: p.by_profile(0, 1, 10**5))
    summary, source = news_popularity.summarise(gains), f"This build reads {verbatim(p.data)}."
    settings = ["horizon"] if scoring.digest in stored.about["digests"] else ["data", "horizon"]
    past = news_popularity.worlds(gains, horizon, past_only=True)
    return RealCurves(
        stored, tuning, scoring, *past, runs, p.seed, summary, gains, source, settings, ""
    )


def _as_stored(p: Parameters, as_asked: bool) -> RealCurves:
    stored = StoredRuns("real", lambda world: 0)
    tuning, scoring, past_tuning, past_scoring = (
        PoolWorld(digest=d, horizon=rivals.HORIZON) for d in stored.about["digests"]
    )
    source = (
        f"This build was not given the file. It shows **stored results** for `{REAL_DATA}`, "
        "which the other parameters do not change."
    )
    untested = ""
    if not as_asked:
        untested = (
            "These are the stored runs on real curves, since any others need the "
            f"publisher's file. {to_test(p, data=REAL_DATA)}"
        )
    summary, runs = stored.about["summary"], rivals.REAL_RUNS
    return RealCurves(
        stored,
        tuning,
        scoring,
        past_tuning,
        past_scoring,
        runs,
        0,
        summary,
        None,
        source,
        [],
        untested,
    )
