"""Sentences that are computed."""

import inspect
from typing import Any

from driftbandits.notebook.outputs import emit
from driftbandits.records.outputs import stable_name
from driftbandits.words import sentence


def say(text: Any) -> None:
    """Show Markdown, unless it is empty."""
    if shown := inspect.cleandoc(str(text)).strip():
        emit(shown)


def finding(text: Any, *, about: str) -> None:
    """One of the few results that open the front page. `about` names a claim, figure or table."""
    emit(sentence(text), "finding", {"about": stable_name(about)})


def in_brief(text: Any, *, headline: str = "", about: str = "") -> None:
    """The chapter's result. The build moves it to the top of the page.

    With a `headline` it is a `finding` too, in the same words.
    """
    emit(sentence(text), "brief")
    if headline:
        finding(f"**{sentence(headline)}** {text}", about=about)
