"""`nb.playground`"""

import json
import re
import shlex
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle, product
from pathlib import Path
from typing import Any

from matplotlib.colors import to_hex

from driftbandits.engine.results import Results
from driftbandits.errors import InputError
from driftbandits.notebook import kinds, plots
from driftbandits.notebook.declared import checked
from driftbandits.notebook.outputs import cells_run, emit
from driftbandits.notebook.prose import say
from driftbandits.notebook.samples import sample_size
from driftbandits.notebook.sliders.spec import dashes_of
from driftbandits.playground.cell import standing_alone
from driftbandits.playground.heat import WORLDS, Heat, Rival, curve, mark
from driftbandits.races.contest import as_contestant
from driftbandits.races.race import play, run_worlds
from driftbandits.records.outputs import spelled
from driftbandits.words import as_text, count, listed, sentence, verbatim

TRIAL_ROUNDS = 300
Race = tuple[Any, Mapping[str, Any]]
"""A built-in world at full size, and the rivals in it by their labels."""


def _played(race: Race, runs: int, seed: int, challenge: bool) -> Results:
    world, policies = race
    cast = as_contestant if challenge else lambda spec: spec
    return run_worlds([world], policies, runs, seed, cast=cast)[0]


def _heat(played: Results, seed: int, challenge: bool) -> Heat:
    rivals = {
        played.name(label): Rival(regret=table["regret"].tolist(), stake=table["stake"].mean())
        for label, table in played.items()
    }
    return Heat(
        world=next(name for name, cls in WORLDS.items() if type(played.world) is cls),
        options=played.world.options.model_dump(mode="json", exclude_defaults=True),
        seed=seed,
        runs=played.mean(next(iter(played))).n,
        challenge=challenge,
        rivals=rivals,
    )


def _curves(played: Results) -> Iterator[dict[str, Any]]:
    spare = cycle(plots.SPARE_LOOKS)
    for label in played:
        look = plots.LOOKS.get(label)
        colour, line, _ = look if look and look[0] != plots.BLACK else next(spare)  # the reader's
        points = [point[:2] for point in curve(played, label)]
        yield {"colour": to_hex(colour), "dashes": dashes_of(line), "points": points}


def _command(heat: Heat, rivals: Mapping[str, Any], file: str, **size: int) -> str:
    """It ends where the page adds the class's name, if it needs one."""
    words = ["driftbandits", "run", heat.world]
    for option, value in (heat.options | size | {"seed": heat.seed}).items():
        words += [f"--{option.replace('_', '-')}", spelled(value)]
    words += [x for rival in rivals.values() if isinstance(rival, str) for x in ("--policy", rival)]
    if heat.challenge:
        folder = f"contest_{file.removesuffix('.py')}"
        contest = shlex.join([*words, "--entries", folder, "--time-limit", "3600"])
        return f"mkdir -p {folder} && cp {file} {folder}/ && {contest}"
    return shlex.join([*words, "--policy", f"{file}:"])


def _entry(
    race: Race,
    changes: dict[str, Any],
    challenge: bool,
    *,
    runs: int,
    full_runs: int,
    seed: int,
    file: str,
) -> dict[str, Any]:
    """All that the page needs for one choice of settings."""
    world, rivals = race
    if type(world) not in WORLDS.values():
        raise InputError(f"a playground takes a NewsWorld or an EvolvingWorld, not {world!r:.60}")
    played = _played((world.but(**changes), rivals), runs, seed, challenge)
    heat = _heat(played, seed, challenge)
    size = {"horizon": max(world.horizon, played.world.horizon), "runs": max(full_runs, runs)}
    length = {"horizon": played.world.horizon}
    options = ", ".join(f"{k} = {spelled(value)}" for k, value in (heat.options | length).items())
    return {
        "about": f"Its world has {options}. The arms are shuffled in each run." * challenge,
        "heat": heat.model_dump_json(),
        "rows": heat.rows(heat.results({})),
        "curves": list(_curves(played)),
        "command": _command(heat, rivals, file, **size),
        "size": f"{count(size['runs'], 'run')} of {count(size['horizon'], 'round')}",
    }


def _source(policy: type, cells: list[str], file: str, world: Any) -> str:
    """The editor's text. A short run shows whether some cell has changed what the class uses."""
    name, short = policy.__name__, world.but(horizon=min(world.horizon, TRIAL_ROUNDS))
    source = standing_alone(name, cells)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, file).write_text(source, encoding="utf-8")
        alone = play(short, f"{Path(folder, file)}:{name}").arms
    if (alone != play(short, policy).arms).any():
        raise InputError(f"{name} plays otherwise alone, so some cell changes a value that it uses")
    return source


@dataclass(frozen=True)
class Playground:
    challenge: Race | None
    runs: int
    seed: int

    def mark(self, policy: Any, label: str = "") -> None:
        """Say whether a policy meets the challenge, as the page would. It is any that `run` takes."""
        if not self.challenge:
            raise InputError("this playground has no challenge to mark")
        world, rivals = self.challenge
        label = label or getattr(policy, "__name__", str(policy))
        label += " (yours)" * (label in rivals)
        race = _played((world, {label: policy, **rivals}), self.runs, self.seed, True)
        theirs = listed(f"{race.mean(k)} for {race.name(k, verbatim)}" for k in rivals)
        regrets = f"Its regret is {race.mean(label)}, against {theirs} ({sample_size(race)})."
        say(f"{mark(race, label)[1]} {regrets}")


def playground(
    policy: type,
    races: Mapping[str, Race],
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    challenge: Race | None = None,
    runs: int = 20,
    full_runs: int = 100,
    seed: int = 0,
) -> Playground:
    """On the web page, make this class's cell an editor, and race whatever is typed there.

    The reader chooses one of the `races` and a value for each of the world's options in `vary`.
    The rivals play all of those now. The `challenge` is one more race, in which all must be beaten.
    """
    if not (isinstance(policy, type) and races):
        raise InputError("give a playground a class, and at least one race as (world, rivals)")
    name, runs = policy.__name__, checked("runs", runs, kinds.Runs)
    file = f"my_{re.sub('(?<=[a-z])(?=[A-Z])', '_', name).lower()}.py"
    entry = partial(_entry, runs=runs, full_runs=full_runs, seed=seed, file=file)
    values = {option: {spelled(v): v for v in each} for option, each in (vary or {}).items()}
    entries = [
        entry(race, dict(zip(values, chosen, strict=True)), False)
        for race, *chosen in product(races.values(), *(each.values() for each in values.values()))
    ]
    entries += [entry(challenge, {}, True)] if challenge else []
    details = {
        "policy": name,
        "file": file,
        "choices": [["world", list(races)], *([k, list(each)] for k, each in values.items())],
        "to_beat": list(challenge[1]) if challenge else [],
        "entries": json.dumps(entries, separators=(",", ":")),
    }
    notice = f"The web page has a playground for {verbatim(name)}."
    if any(cells := cells_run()):
        try:
            details["source"] = _source(policy, cells, file, next(iter(races.values()))[0])
        except InputError as why:  # a student's edit must not stop the notebook
            say(f"The web page has no playground here. {as_text(sentence(why))}")
        else:
            emit(notice, "playground", details)
    elif cells:  # nbval's kernel keeps them blank; a script has none, and no page either
        emit(notice)
    return Playground(challenge, runs, seed)
