"""A new copy of the reader's code for every run, so that nothing outlasts one."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from driftbandits.engine.own.copying import freeze, thaw
from driftbandits.engine.own.loading import ClassFile
from driftbandits.engine.own.modules import Modules, apart
from driftbandits.engine.own.seeding import PLAYING, reseed, seeded


class OwnClass(NamedTuple):
    """One run's copy of a class, of what it was given, and of the modules that it imports."""

    cls: type
    given: Any
    modules: Modules


class Fresh:
    """Classes by their role, each with its parameters. It can be sent to another machine.

    A file is run again for each copy, and any other class is copied as it stands now. A world and
    a policy share their modules within a run if they would in one script: if both are from one
    folder, or neither is from a file.
    """

    def __init__(self, recipes: dict[str, tuple[type | ClassFile, Any]]) -> None:
        live = [cls for cls, _ in recipes.values() if isinstance(cls, type)]
        # A class that was installed with pip is the reader's too.
        homes = {cls.__module__.partition(".")[0] for cls in live}
        self._packages = homes - {"__main__", "driftbandits", *sys.stdlib_module_names}
        self._frozen = freeze(recipes, self._packages)

    @contextmanager
    def copy(self, seed: int, run: int) -> Iterator[dict[str, OwnClass]]:
        """Their code may run only inside, and one thread is inside at a time."""
        with apart(self._packages), seeded(seed, run):
            copies, by_folder = {}, {"": Modules()}
            for role, (origin, given) in thaw(self._frozen, by_folder[""]).items():
                if isinstance(origin, ClassFile):
                    modules = by_folder.setdefault(origin.folder, Modules(origin.folder))
                    modules.sources = origin.sources | modules.sources
                    copies[role] = OwnClass(origin.load(modules), given, modules)
                else:
                    copies[role] = OwnClass(origin, given, by_folder[""])
            reseed(seed, run, PLAYING)
            yield copies
