"""A Sphinx extension that replaces the index of pages with an index of passages.

The theme loads `searchindex.js` and `_static/searchtools.js` on every page, so ours take those names.
"""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from pylatexenc import latex2text

HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
BLOCKS = {*HEADINGS, "p", "li", "dt", "dd", "pre", "figcaption", "caption", "tr"}
VOID = {"br", "col", "hr", "img", "input", "link", "meta", "source", "wbr"}
UNSEARCHED = {"script", "style", "svg", "summary", ".headerlink", ".toctree-wrapper", ".backrefs"}
KINDS = dict.fromkeys(HEADINGS, "heading") | {"tr": "row", "pre": "code"}
SYMBOLS = {"lVert": "‖", "rVert": "‖", "lvert": "|", "rvert": "|", "le": "≤", "ge": "≥"}
SYMBOLS |= {name: f" {name} " for name in ("log", "ln", "exp", "det", "min", "max")}
# Plain text needs brackets where TeX has braces: x^(a+b), (a+b)/2.
GROUPED = re.compile(r"[_^]\{[^{}]*\}|\\frac(\{[^{}]*\}){1,2}")
COMPOUND = re.compile(r"\{([^{}]+[-+/, ][^{}]+)\}")

macros = latex2text.get_default_latex_context_db()
macros.add_context_category(
    "report", [latex2text.MacroTextSpec(*symbol) for symbol in SYMBOLS.items()], prepend=True
)


@cache
def formula(tex):
    """Inline TeX as plain text. A reader's broken formula must not stop the build."""
    tex = GROUPED.sub(lambda match: COMPOUND.sub(r"{(\1)}", match[0]), tex)
    try:
        return latex2text.LatexNodes2Text(macros).latex_to_text(tex)
    except (IndexError, KeyError, TypeError, ValueError, AttributeError):
        return "…"


@dataclass
class Passage:
    tag: str
    id: str | None
    line: int
    column: int
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self):
        return " ".join("".join(self.pieces).split())


class Open(NamedTuple):
    """An element that the parser is inside, and what follows for the text in it."""

    tag: str = ""
    passage: Passage | None = None
    skipped: bool = False
    math: bool = False
    folded: bool = False


class Passages(HTMLParser):
    """Each heading, paragraph, table row and block of code. A tree of the page takes 5 times as long."""

    def __init__(self, body):
        super().__init__()
        self.open, self.found = [Open()], []
        self.feed(body)

    def handle_starttag(self, tag, attributes):
        named, (_, passage, skipped, math, folded) = dict(attributes), self.open[-1]
        classes = set((named.get("class") or "").split())
        math = math or "math" in classes
        folded = folded or "tag_hide-input" in classes
        skipped = skipped or (
            bool(UNSEARCHED & {tag, *(f".{name}" for name in classes)})
            or (math and tag == "div")
            or (folded and "cell_input" in classes)
            or (named.get("href") or "").startswith("data/")
        )
        if tag in BLOCKS and not skipped and (not passage or passage.tag != "tr"):
            self.found.append(passage := Passage(tag, named.get("id"), *self.getpos()))
        elif passage and tag in ("td", "th") and passage.text:
            passage.pieces.append(" · ")
        elif passage and (tag == "br" or "seeds" in classes):
            passage.pieces.append(" ")
        if tag not in VOID:
            self.open.append(Open(tag, passage, skipped, math, folded))

    def handle_endtag(self, tag):
        for depth in range(len(self.open) - 1, 0, -1):  # a reader's HTML may leave tags open
            if self.open[depth].tag == tag:
                del self.open[depth:]
                break

    def handle_data(self, data):
        _, passage, skipped, math, _ = self.open[-1]
        if passage and not skipped:
            passage.pieces.append(formula(data) if math else data)


def index_page(app, name, template, context, doctree):
    """List a page's passages, and give each an id without rewriting the rest of its HTML."""
    context["script_files"] = [
        script
        for script in context["script_files"]
        if "sphinx_highlight" not in str(script.filename)
    ]
    if doctree is None:
        return
    body = context["body"]
    line_starts = [0, *(newline.end() for newline in re.finditer("\n", body))]
    listed, new_ids = [], {}
    for number, passage in enumerate((p for p in Passages(body).found if p.text), start=1):
        anchor = passage.id or f"passage_{number}"  # no heading's slug has a "_"
        if not passage.id:
            start = line_starts[passage.line - 1] + passage.column
            new_ids[start + len(f"<{passage.tag}")] = anchor
        listed.append([anchor, KINDS.get(passage.tag, "prose"), passage.text])
    for place, anchor in sorted(new_ids.items(), reverse=True):
        body = f'{body[:place]} id="{anchor}"{body[place:]}'
    context["body"] = body
    app.builder.passages[name] = listed


def start(app):
    if app.builder.name == "html":
        app.builder.search, app.builder.passages = False, {}
        app.config.html_additional_pages["search"] = "search.html"
        app.add_css_file("search.css")
        app.connect("html-page-context", index_page, priority=900)  # after others edit the page
        app.connect("build-finished", write_index)


def write_index(app, error):
    if error:
        return
    in_reading_order = app.env.collect_relations() | app.builder.passages
    pages = [[app.builder.get_target_uri(n), app.builder.passages[n]] for n in in_reading_order]
    index = f"const SEARCH_INDEX = {json.dumps(pages, separators=(',', ':'))};\n"
    Path(app.outdir, "searchindex.js").write_text(index, encoding="utf-8")
    Path(app.outdir, "_static", "sphinx_highlight.js").unlink()


def setup(app):
    app.connect("builder-inited", start)
