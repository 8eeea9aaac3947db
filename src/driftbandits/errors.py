"""The two ways in which a command fails."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names it and gives the remedy."""


class BuildError(RuntimeError):
    """A chapter or the renderer failed on valid input."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The refusal of a name that does not exist, with the likely intended one."""
    names = sorted(known)
    lowered = {each.lower(): each for each in names}
    close = difflib.get_close_matches(name.lower(), lowered, n=1)
    guess = f" Did you mean {lowered[close[0]]!r}?" if close else ""
    choices = f"Choose from: {', '.join(names)}." if names else "There are none to set."
    return InputError(f"unknown {kind} {name!r}.{guess} {choices}")
