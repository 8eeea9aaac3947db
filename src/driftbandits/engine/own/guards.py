"""What stands between the loop and a reader's class in plain Python, and checks every answer."""

import operator
import sys
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.random import Generator

from driftbandits.engine.own.loading import at_line, blame
from driftbandits.engine.own.modules import Modules
from driftbandits.errors import InputError
from driftbandits.folders import PACKAGE
from driftbandits.inputs import MAX_ARMS
from driftbandits.policy import Array
from driftbandits.world import World

Result = TypeVar("Result")


class _BadAnswer(Exception):
    """(what happened, the round)"""


class Guard:
    """Builds the reader's object. In `trace_round` it also watches which line returns."""

    def __init__(
        self, cls: type, modules: Modules, build: Callable[[], Any], trace_round: int
    ) -> None:
        self.name, self.modules, self.trace_round = cls.__name__, modules, trace_round
        members = (member for base in cls.__mro__ for member in vars(base).values())
        files = {member.__code__.co_filename for member in members if hasattr(member, "__code__")}
        self.files = {file for file in files if not file.startswith(str(PACKAGE))}
        self.returned_at: tuple[str, int] | None = None
        self.inner = self.call(build, None)

    def call(self, method: Callable[..., Any], t: int | None, *arguments: Any) -> Any:
        self.modules.enter()
        if t == self.trace_round:
            self.returned_at = None
            sys.setprofile(self._note_return)
        try:
            return method(*arguments)
        except (Exception, SystemExit) as error:
            moment = f"in round {t:,}" if t else "before round 1"
            raise blame(f"{self.name}, {moment},", error, self.files, method) from None

    def _note_return(self, frame: Any, event: str, _value: Any) -> None:
        if event == "return" and frame.f_code.co_filename in self.files:
            self.returned_at = frame.f_code.co_filename, frame.f_lineno

    def refuse(self, t: int, fault: str) -> NoReturn:
        what = f"{self.name}, in round {t:,}, {fault}"
        raise at_line(what, *self.returned_at) if self.returned_at else _BadAnswer(what, t)


def with_the_line(play: Callable[[int], Result]) -> Result:
    """`play(0)`. Runs repeat exactly, so after a bad answer a replay finds the line that gave it."""
    try:
        return play(0)
    except _BadAnswer as fault:
        what, t = fault.args
    profiler = sys.getprofile()
    try:
        play(t)
    except _BadAnswer:
        pass
    finally:
        sys.setprofile(profiler)
    raise InputError(what)


def _is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer)


class GuardedPolicy(Guard):
    arms: Array | None = None

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if arms is not self.arms:
            self.arms, self.shown, self.offered = arms, arms.copy(), set(arms.tolist())
            self.shown.flags.writeable = False
        arm = self.call(self.inner.choose, t, t, user_type, self.shown, rng)
        if _is_whole(arm) and arm in self.offered:
            return operator.index(arm)
        listing = np.array2string(arms, threshold=12, separator=", ")
        whole = "" if _is_whole(arm) else "as an int "
        self.refuse(t, f"chose {arm!s:.60}; return {whole}one of the arms on offer, {listing}")

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.call(self.inner.update, t, t, user_type, arm, reward)


class GuardedWorld(Guard, World):
    def __init__(
        self, cls: type, modules: Modules, build: Callable[[], World], trace_round: int
    ) -> None:
        super().__init__(cls, modules, build, trace_round)
        for name, default in ("n_arms", None), ("n_types", 1):
            size: Any = getattr(self.inner, name, default)
            if not (_is_whole(size) and 1 <= size <= MAX_ARMS):
                raise InputError(
                    f"{self.name} must set self.{name} in __init__ to a whole number "
                    f"from 1 to {MAX_ARMS:,}, not {size!r:.60}"
                )
            vars(self)[name] = vars(self.inner)[name] = int(size)
        self.next_offer_at = self.inner.next_offer_at  # type: ignore[method-assign]
        self.first_type_share = self.inner.first_type_share  # type: ignore[method-assign]

    def rate(self, t: int, user_type: int, arm: int) -> float:
        rate = self.call(self.inner.rate, t, t, user_type, arm)
        if isinstance(rate, float | int | np.floating | np.integer | np.bool) and 0 <= rate <= 1:
            return float(rate)
        self.refuse(t, f"gave arm {arm} the rate {rate!s:.60}; return a number from 0 to 1")

    def offered(self, t: int) -> list[int]:
        given = self.call(self.inner.offered, t, t)
        arms = given.tolist() if isinstance(given, np.ndarray) else given
        if isinstance(arms, list | tuple | range):
            if not arms:
                self.refuse(t, "offered no arm; offer at least one in every round")
            whole = all(_is_whole(arm) and not isinstance(arm, bool) for arm in arms)
            if whole and all(map(operator.lt, [-1, *arms], [*arms, self.n_arms])):
                return list(arms)
        remedy = f"return a list of ints from 0 to {self.n_arms - 1}, ascending and with no repeat"
        self.refuse(t, f"offered {given!s:.60}; {remedy}")

    def visitor(self, t: int, rng: Generator) -> int:
        user_type = self.call(self.inner.visitor, t, t, rng)
        if (
            _is_whole(user_type) or isinstance(user_type, np.bool)
        ) and 0 <= user_type < self.n_types:
            return int(user_type)
        remedy = f"return an int below self.n_types, which is {self.n_types}"
        self.refuse(t, f"sent a visitor of type {user_type!s:.60}; {remedy}")

    def react(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.call(self.inner.react, t, t, user_type, arm, reward)
