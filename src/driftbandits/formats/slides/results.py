"""A chapter's results as HTML for a slide."""

import re

from jinja2.filters import do_mark_safe
from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from mdit_py_plugins.dollarmath import dollarmath_plugin

from driftbandits.edition.chapter import Chapter
from driftbandits.edition.records import Claim, Exhibit, Figure, Table
from driftbandits.templates import ENVIRONMENT, macros
from driftbandits.words import verbatim


def _for_mathjax(tex: str, options: dict[str, bool]) -> str:
    return (r"\[%s\]" if options["display_mode"] else r"\(%s\)") % escapeHtml(tex)


MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
MARKDOWN.use(dollarmath_plugin, renderer=_for_mathjax)
for rule in "link_open", "link_close":  # they lead to pages, and slides come without them
    MARKDOWN.add_render_rule(rule, lambda *_: "")
ENVIRONMENT.filters |= {
    "markdown": lambda text: do_mark_safe(MARKDOWN.render(text)),
    "inline": lambda text: do_mark_safe(MARKDOWN.renderInline(text)),
}
SENTENCE = re.compile(r"(?:(`+).*?\1|.)+?(?:\.(?= [A-Z])|$)")  # code may hold a full stop
SAMPLE = re.compile(r"^ From \d|interval")


class MissingResult(Exception):
    """The chapter ran, and did not make this result."""

    def __init__(self, chapter: Chapter, kind: str, name: str | None) -> None:
        what = "figure or table" if kind == "lead" else kind
        super().__init__(f"{chapter.name} has no {what}" + f" named {name!r}" * bool(name))
        self.chapter = chapter


def result(chapter: Chapter, kind: str, name: str | None) -> str:
    """A figure, table, claim or lead; a parameter's value; the brief; or the finding about `name`."""
    pieces, findings = macros("slides.html"), {each.about: each.text for each in chapter.findings}
    match kind, chapter.items.get(name or ""):
        case "figure", Figure() as figure:
            return pieces.figure(figure)
        case "table", Table(text=text):
            return MARKDOWN.render("\n".join(row for row in text.splitlines() if row[:1] == "|"))
        case "claim", Claim() as claim:
            return pieces.claim(claim)
        case "lead", Exhibit(caption=caption):  # what is drawn, and from how many runs
            first, *rest = (found[0] for found in SENTENCE.finditer(caption))
            return pieces.lead(first, "".join(filter(SAMPLE.search, rest)))
        case "value", _ if name in chapter.parameters.values:
            return MARKDOWN.renderInline(verbatim(chapter.parameters.values[name]))
        case "brief", _ if chapter.briefs:
            return pieces.sentence(chapter.briefs[0])
        case "finding", _ if name in findings:
            return pieces.sentence(findings[name])
    raise MissingResult(chapter, kind, name)
