"""Compare policies, named as a user names them, on the same runs."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from driftbandits.decaying.log_replay import replayed
from driftbandits.decaying.world import NewsWorld
from driftbandits.engine.jobs import Job, Table
from driftbandits.engine.players import Players
from driftbandits.engine.results import Results, Tuned
from driftbandits.engine.runner import run_jobs
from driftbandits.engine.specs import PolicySpec, WorldSpec
from driftbandits.engine.tuning import tuning_runs, tuning_seed
from driftbandits.engine.workers import Resources
from driftbandits.errors import InputError
from driftbandits.inputs import MAX_RUNS, Checked, Runs, Seed
from driftbandits.policy import Array, History
from driftbandits.races.catalogue import parse_policy, parse_world
from driftbandits.races.typed_grids import Candidates, parse_candidates

Policies = Iterable[Any] | Mapping[str, Any]
Parsed = TypeVar("Parsed", PolicySpec, Candidates)


class Replication(Checked):
    runs: Runs
    seed: Seed


def labelled(policies: Policies, world: WorldSpec) -> dict[str, PolicySpec]:
    return _labelled(policies, world, parse_policy)


def entered(policies: Policies, world: WorldSpec) -> dict[str, Candidates]:
    """The same for policies that may have values to tune."""
    return _labelled(policies, world, parse_candidates)


def _labelled(
    policies: Policies, world: WorldSpec, parse: Callable[[Any, WorldSpec], Parsed]
) -> dict[str, Parsed]:
    if isinstance(policies, Mapping):
        return {label: parse(policy, world) for label, policy in policies.items()}
    listed = [policies] if isinstance(policies, str) or callable(policies) else policies
    specs = [parse(policy, world) for policy in listed]
    labels = [spec.label for spec in specs]
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"policy {label!r} is listed twice; list it once")
    return dict(zip(labels, specs, strict=True))


def run_worlds(
    worlds: Sequence[WorldSpec],
    policies: Policies,
    runs: Any,
    seed: int,
    independent: bool = False,
    resources: Resources | None = None,
    practice: int | None = None,
    cast: Callable[[PolicySpec], PolicySpec] = lambda spec: spec,
) -> list[Results]:
    """Compare the policies in each world. `independent` gives each world its own run numbers.

    Values written `a|b|c` are chosen once for all the worlds, on `practice` separate runs in each.
    `cast` gives the form in which a policy plays, in those runs too.
    """
    checked = Replication(runs=runs, seed=seed)
    entries = [entered(policies, world) for world in worlds]
    if not all(entries):
        raise InputError("no policy is listed; name at least one")

    def play(fields: list[list[PolicySpec]], runs: int, seed: int) -> list[list[Table]]:
        jobs = []
        for position, (world, specs) in enumerate(zip(worlds, fields, strict=True)):
            first = position * MAX_RUNS if independent else 0
            jobs += [Job(world, cast(spec), seed, range(first, first + runs)) for spec in specs]
        tables = iter(run_jobs(jobs, resources))
        return [[next(tables) for _ in specs] for specs in fields]

    practice = practice or tuning_runs(checked.runs)
    picks: dict[str, int] = {}
    tuned: dict[str, Tuned] = {}
    for label, entry in entries[0].items() if entries else ():
        if entry.ladders:
            tried = play([e[label].specs for e in entries], practice, tuning_seed(checked.seed))
            regrets = [sum(t["regret"].mean() for t in each) for each in zip(*tried, strict=True)]
            picks[label], tuned[label] = entry.best(regrets, practice * len(worlds))
    fields = [[entry.specs[picks.get(k, 0)] for k, entry in named.items()] for named in entries]
    played = play(fields, checked.runs, checked.seed)
    return [
        Results(dict(zip(named, tables, strict=True)), world, tuned)
        for world, named, tables in zip(worlds, entries, played, strict=True)
    ]


def run(
    world: Any,
    policies: Policies,
    *,
    horizon: float | None = None,
    runs: float = 20,
    seed: int = 0,
    jobs: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
) -> Results:
    """Compare policies on the same instances and the same outcome draws.

    Parameters
    ----------
    world : a `NewsWorld` or an `EvolvingWorld`; or your own class, or "FILE.py:Class:key=value".
    policies : texts such as "ucb:c=0.2", or policy classes; or a mapping from labels to those.
        Give a class its parameters with `functools.partial`, here and for a world.
        "ucb:c=0.1|0.2|0.5" is tuned on separate runs; the result's `tuned` says what was chosen.
    horizon : rounds in a run; by default the world's own, or 5,000 for your class.
    runs, seed : a run is decided by the world, the policy, the seed and its number.
    jobs : workers on this machine; all cores by default.
    cache : a folder for finished runs, or "off"; the user's cache folder by default.
    scheduler : the address of a dask scheduler to run on.
    """
    resources = Resources.resolve(jobs=jobs, cache=cache, scheduler=scheduler)
    return run_worlds([parse_world(world, horizon)], policies, runs, seed, resources=resources)[0]


def run_each(
    worlds: Iterable[Any],
    policies: Policies,
    *,
    runs: float = 20,
    seed: int = 0,
    independent: bool = False,
) -> list[Results]:
    """`run` in each of many worlds, with the cores shared among them.

    The worlds share their random numbers, unless `independent`: `by_world` needs that.
    """
    return run_worlds([parse_world(world) for world in worlds], policies, runs, seed, independent)


def play(world: Any, policy: Any, *, seed: int = 0, run: int = 0) -> History:
    """One of a race's runs, round by round: its arrays `user_types`, `arms` and `rewards`."""
    spec = parse_world(world)
    history = History(spec.horizon)
    Players(spec, parse_policy(policy, spec)).play(seed, run, history)
    return history


def replay(world: Any, policy: Any, *, rounds: int, runs: int = 20, seed: int = 0) -> Array:
    """A built-in policy's click rate in each run of a `NewsWorld`, scored by replay of a random log.

    It is told to expect `rounds`, which should be about the number of events that it will keep.
    """
    checked = Replication(runs=runs, seed=seed)
    if type(world) is not NewsWorld or (spec := parse_policy(policy, world)).is_own:
        raise InputError("replay takes a NewsWorld and a built-in policy")
    return replayed(world, spec, world.but(horizon=rounds).setting(), checked.runs, checked.seed)
