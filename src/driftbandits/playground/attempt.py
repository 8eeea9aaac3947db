"""What the page runs when Run is pressed. The reader's class takes the command line's own path."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from driftbandits.engine.jobs import Job, select
from driftbandits.engine.own.loading import OwnCodeError
from driftbandits.engine.specs import PolicySpec
from driftbandits.engine.stakes import with_stakes
from driftbandits.errors import InputError
from driftbandits.playground.heat import Heat, curve, mark, same_runs
from driftbandits.playground.undoing import undone
from driftbandits.races.catalogue import parse_policy


def _policy(file: str, name: str, heat: Heat) -> PolicySpec:
    try:
        return replace(parse_policy(f"{file}:{name}", heat.law), relabelled=heat.challenge)
    except OwnCodeError:
        raise
    except InputError as error:
        raise InputError(f"{error}\nThe last class in the editor is the policy.") from None


def _progress(heat: Heat, file: str, name: str) -> Iterator[dict[str, Any]]:
    world, policy, label, played = heat.law, _policy(file, name, heat), f"{name} (yours)", []
    job = Job(world, policy, heat.seed, range(heat.runs))
    for run in job.runs:
        played.append(job.batch([run]).compute())
        table = with_stakes(select(played, range(run + 1)), world, policy)
        race = heat.results({label: table})
        shown = {"rows": heat.rows(race), "curve": curve(race, label)}
        shown["regrets"] = table["regret"].tolist()
        if len(played) < heat.runs:
            yield shown
    others = [rival for rival in heat.rivals if not same_runs(race, label, rival)]
    notes = [doubt for doubt in race.only(label, *others).doubts() if label in doubt]
    marked = race.renamed({"Your class": label} | {rival: rival for rival in heat.rivals})
    yield shown | {"notes": notes, "mark": heat.challenge and mark(marked, "Your class")}


def standings(heat: str, source: str, file: str, name: str) -> Iterator[str]:
    """As JSON, the standings after each run of the class `name`, or the `error` that ends them.

    The last standings alone have `notes`.
    """
    Path(file).write_text(source, encoding="utf-8")
    try:
        yield from map(json.dumps, _progress(Heat.model_validate_json(heat), file, name))
    except InputError as error:
        yield json.dumps({"error": str(error)})


def attempt(heat: str, source: str, file: str, name: str) -> Iterator[str]:
    """`standings` that leave nothing behind for the next press of Run."""
    with undone():
        yield from standings(heat, source, file, name)
