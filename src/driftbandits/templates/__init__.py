"""Every page is made from these templates or those in report/pages, and every value is escaped.

In a Markdown template, `|safe` marks what is Markdown already, and `|verbatim` a reader's text.
"""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from jinja2.filters import do_mark_safe

from driftbandits import words
from driftbandits.folders import PAGES

ENVIRONMENT = Environment(
    loader=FileSystemLoader([Path(__file__).parent, PAGES]),
    autoescape=select_autoescape(disabled_extensions=["txt"], default=True),  # for a terminal
    undefined=StrictUndefined,
    comment_start_string="{##",  # MyST writes an id as {#id}
    trim_blocks=True,
    lstrip_blocks=True,
)
ENVIRONMENT.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
ENVIRONMENT.filters |= {
    "verbatim": lambda text: do_mark_safe(words.verbatim(text)),
    "as_text": lambda text: do_mark_safe(words.as_text(text)),
    "cell": lambda text: text.replace("|", r"\|"),  # of a Markdown table
    "url": lambda path: quote(path, safe="/#"),
    "listed": words.listed,
    "counted": words.count,
}


def render(template: str, /, **values: Any) -> str:
    return ENVIRONMENT.get_template(template).render(values)


def macros(template: str) -> Any:
    return ENVIRONMENT.get_template(template).module
