"""Each command has a new Python, but the page keeps its one, since a new one takes seconds."""

import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from types import ModuleType
from typing import Any

import numpy as np
import numpy.random  # now, so that it is there to be put back


def _put_back(owner: Any, before: dict[str, Any]) -> None:
    now = vars(owner)
    for name in now.keys() - before.keys():
        if not isinstance(now[name], ModuleType):  # a submodule stays imported
            delattr(owner, name)
    for name, value in before.items():
        if name not in now or now[name] is not value:
            setattr(owner, name, value)


@contextmanager
def undone() -> Iterator[None]:
    """Work in an empty folder, and then undo what was set on the libraries and their classes."""
    modules = [each for each in sys.modules.values() if isinstance(each, ModuleType)]
    members = (each for module in modules for each in vars(module).values())
    owners = {
        id(each): each for each in (*modules, *members) if isinstance(each, type | ModuleType)
    }
    before, depth = [(each, dict(vars(each))) for each in owners.values()], sys.getrecursionlimit()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        try:
            with warnings.catch_warnings(), np.errstate(), np.printoptions():
                yield
        finally:
            for owner, attributes in before:
                _put_back(owner, attributes)
            sys.setrecursionlimit(depth)
