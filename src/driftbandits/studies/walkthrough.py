"""What the book's own chapters show of a world or a policy, for a reader to follow by hand."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from driftbandits.evolving.world import EvolvingWorld
from driftbandits.loop import plainly, play_run, quickly
from driftbandits.marks import is_built_in
from driftbandits.notebook.prose import say
from driftbandits.notebook.tables import Rows, table
from driftbandits.policy import History
from driftbandits.world import World


def walk(
    policy: Any, script: Sequence[Sequence[int]], rounds: int, **state: Callable[[Any], Any]
) -> Rows:
    """Play one user type, with each arm's outcomes scripted, and tabulate `state` by round."""
    outcomes, rng = [cycle(row) for row in script], np.random.default_rng(0)
    steps = {}
    for t in range(1, rounds + 1):
        arm = policy.choose(t, 0, np.arange(len(script)), rng)
        click = next(outcomes[arm])
        policy.update(t, 0, arm, click)
        steps[t] = {"arm shown": f"{arm + 1}", "click": click} | {
            f"{name} by arm": ", ".join(f"{value:.3g}" for value in read(policy))
            for name, read in state.items()
        }
    return steps


def play_story(
    story: World, policy: Any, watcher: Any = None, *, seed: int = 0, run: int = 0
) -> Any:
    """Let a policy that is already made play a world that is made by hand. Return what watched."""
    watcher = watcher or History(story.horizon)
    play_run(story, policy, watcher, seed, run, quickly if is_built_in(type(policy)) else plainly)
    return watcher


def rate_rows(world: EvolvingWorld) -> Rows:
    return {
        f"type {u}": {f"arm {i}": rate for i, rate in enumerate(row, start=1)}
        for u, row in enumerate(world.matrix, start=1)
    }


def rate_table(name: str, world: EvolvingWorld, caption: str, settings: str = "matrix") -> None:
    """Show a world's matrix, and the note if it is not of the paper's kind."""
    table(name, rate_rows(world), caption, corner="click rate", formats="g", settings=settings)
    if note := world.note():
        say(f"*Note.* {note}")
