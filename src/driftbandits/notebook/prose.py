"""Sentences that are computed."""

import inspect

from driftbandits.notebook.outputs import emit
from driftbandits.records.outputs import stable_name
from driftbandits.words import one_line


def say(text: str) -> None:
    """Show Markdown."""
    emit(inspect.cleandoc(text))


def in_brief(text: str) -> None:
    """The chapter's result. The build moves it to the top of the page."""
    emit(one_line(text), "brief")


def finding(text: str, *, about: str) -> None:
    """One of the few results that open the front page. `about` names a claim, figure or table."""
    emit(one_line(text), "finding", {"about": stable_name(about)})
