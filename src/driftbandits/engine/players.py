"""A world and a policy, ready to play any run. Either may be a reader's."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from driftbandits.engine.own.fresh import Fresh
from driftbandits.engine.own.guards import Guard, GuardedPolicy, with_the_line
from driftbandits.engine.specs import (
    OwnWorld,
    PolicySpec,
    WorldSpec,
    draw_own,
    runs_compiled,
    setting_of,
)
from driftbandits.errors import InputError
from driftbandits.loop import Outcome, compiler, plainly, play_run, quickly, simulate
from driftbandits.marks import CannotCompile, NotExact
from driftbandits.policy import Watcher

TRIAL_ROUNDS = 1000  # that a reader's compiled class first plays both ways


def _own_classes(world: WorldSpec, policy: PolicySpec) -> list[type]:
    return [policy.cls] * policy.is_own + ([world.cls] if isinstance(world, OwnWorld) else [])


def is_interpreted(world: WorldSpec, policy: PolicySpec) -> bool:
    own = _own_classes(world, policy)
    return bool(own) and not (all(map(runs_compiled, own)) and compiler())


def _unguarded(loop: Callable[..., Any], *arguments: Any) -> Any:
    return quickly(loop, *[each.inner if isinstance(each, Guard) else each for each in arguments])


class Players:
    """It holds a reader's classes only as what makes copies of them, so it can be pickled."""

    def __init__(self, world: WorldSpec, policy: PolicySpec) -> None:
        self.horizon, self.label, self._relabelled = world.horizon, policy.label, policy.relabelled
        self.interpreted, self._tried = is_interpreted(world, policy), False
        self._names = " or ".join(cls.__name__ for cls in _own_classes(world, policy))
        self._law: Any = None if isinstance(world, OwnWorld) else world
        self._built_in: Any = None if policy.is_own else policy
        recipes = {"world": world.recipe} if isinstance(world, OwnWorld) else {}
        if policy.is_own:
            recipes["policy"] = policy.file or policy.cls, policy.params
        self._own = Fresh(recipes) if recipes else None

    def play(self, seed: int, run: int, watcher: Watcher | None = None) -> Outcome:
        """One run. A fault in a reader's class is refused with its round and line."""
        if not self._own:
            return simulate(
                self._law, self._built_in, seed, run, watcher, relabelled=self._relabelled
            )
        if not (self.interpreted or self._tried):
            self._try_both_ways(seed, run)
        if self.interpreted:
            return self._plain(seed, run, watcher, self.horizon)
        return self._compiled(seed, run, watcher, self.horizon)

    @contextmanager
    def _started(self, seed: int, run: int, trace_round: int = 0) -> Iterator[Callable[..., Any]]:
        """Build fresh players, and give what plays them."""
        assert self._own
        with self._own.copy(seed, run) as own:
            oracle = self._built_in is not None and self._built_in.is_oracle
            if "world" in own:
                world = draw_own(own["world"], self.horizon, seed, run, trace_round)
                setting = setting_of(world, self.horizon, oracle)
            else:
                setting = self._law.setting(seed, run)
            if "policy" in own:
                cls, params, modules = own["policy"]
                policy = GuardedPolicy(cls, modules, partial(cls, setting, **params), trace_round)
            else:
                policy = self._built_in(setting)
            if "world" in own:
                yield partial(
                    play_run, world, policy, seed=seed, run=run, relabelled=self._relabelled
                )
            else:
                yield partial(
                    simulate, self._law, lambda _: policy, seed, run, relabelled=self._relabelled
                )

    def _plain(self, seed: int, run: int, watcher: Watcher | None, rounds: int) -> Outcome:
        def once(trace_round: int) -> Outcome:
            with self._started(seed, run, trace_round) as play:
                return play(watcher=watcher, call=plainly, rounds=rounds)

        return with_the_line(once)

    def _compiled(self, seed: int, run: int, watcher: Watcher | None, rounds: int) -> Outcome:
        """Wherever machine code is in doubt it stops, and plain Python has the last word."""
        with self._started(seed, run) as play:
            pass  # machine code needs no modules, so other threads may go on
        try:
            return play(watcher=watcher, call=_unguarded, rounds=rounds)
        except NotExact as error:
            self._give_up(str(error))
            return self._plain(seed, run, watcher, rounds)
        except CannotCompile as error:
            remedy = "mend it or remove @compiled"
            raise InputError(f"{self._names} cannot be compiled; {remedy}:\n  {error}") from None
        except Exception as error:
            outcome = self._plain(seed, run, watcher, rounds)
            warnings.warn(f"{self._names} plays some runs in plain Python: {error}", stacklevel=1)
            return outcome

    def _try_both_ways(self, seed: int, run: int) -> None:
        rounds = min(self.horizon, TRIAL_ROUNDS)
        plain, fast = (way(seed, run, None, rounds) for way in (self._plain, self._compiled))
        if not np.allclose(plain["regret_curve"], fast["regret_curve"], rtol=1e-9):
            self._give_up(f"its machine code played the first {rounds:,} rounds otherwise")
        self._tried = True

    def _give_up(self, reason: str) -> None:
        warnings.warn(f"{self._names} runs in plain Python, since {reason}", stacklevel=1)
        self.interpreted = True
