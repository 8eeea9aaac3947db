"""The mark of a built-in policy that ignores the visitor's type, in a world that has several.

A race gives such a policy's table the column `COLUMN`, which follows it through any renaming or
joining. `Results` hands the mark on to each estimate, so that whatever shows one can say so.
"""

from collections.abc import Iterable
from typing import Any

from driftbandits.words import verbatim

COLUMN = "ignores_type"
MARK = " (ignores the type)"


def shown(text: Any, beside: Iterable[Any]) -> Any:
    """With the mark, if it names such a policy that one of the estimates beside it is about."""
    labels = {label for each in beside for label in getattr(each, "type_blind", ())}
    named = isinstance(text, str) and any(text in (label, verbatim(label)) for label in labels)
    return text + MARK if named else text
