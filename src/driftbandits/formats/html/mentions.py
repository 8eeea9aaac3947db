"""A Sphinx extension that links what the prose mentions.

A policy's name leads to the glossary at its first use on a page. A numbered lemma, theorem or
algorithm leads to its statement every time.
"""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.util.nodes import make_refnode

from driftbandits.book.contents import Book
from driftbandits.folders import PAGES
from driftbandits.formats.html.chapter_page import AS_WRITTEN

GLOSSARY = "glossary"
STATEMENT = r"(?:Lemma|Theorem|Proposition|Algorithm)\s\d+(?!\.?\d)"
# Both papers have an Algorithm 1, so each is known by its paper's chapters and headings.
ALGORITHMS = {
    "decaying_|theorem_|appendix_|Paper 1": {"Algorithm 1": "algorithm-time-decaying"},
    "evolving_|Paper 2": {
        "Algorithm 1": "algorithm-balanced",
        "Algorithm 2": "algorithm-rejection-based",
    },
}
_NOT_A_NAME = r"(?! (?:matri|shares|numbers|explore|runs))"  # "Random matrices" opens a sentence
_NOT_PROSE = (
    nodes.FixedTextElement,
    nodes.literal,
    nodes.math,
    nodes.Titular,
    nodes.caption,
    nodes.reference,
    nodes.citation,
)
_LEFT_ALONE = {AS_WRITTEN, f"tag_{AS_WRITTEN}", "changes"}

Place = tuple[str, str]  # a page and an id on it


def _prose(element: Any) -> Iterator[Any]:
    """The pieces of text that may take a link, in reading order."""
    in_html = 0
    for child in list(element.children):
        if isinstance(child, nodes.raw):  # the text between HTML tags is their sibling
            in_html += len(re.findall(r"<(?:a|code|span)\b", child.astext()))
            in_html -= len(re.findall(r"</(?:a|code|span)>", child.astext()))
        elif in_html > 0 or isinstance(child, _NOT_PROSE):
            continue
        elif isinstance(child, nodes.Text):
            yield child
        elif not _LEFT_ALONE & set(child.get("classes", [])):
            yield from _prose(child)


def _is_readers(page: str) -> bool:
    return not (Book().source(page).is_file() or (PAGES / f"{page}.md").is_file())


def _policies(env: Any) -> dict[str, Place]:
    spans = env.get_doctree(GLOSSARY).findall(nodes.inline)
    return {s.astext(): (GLOSSARY, s["ids"][0]) for s in spans if "policy" in s["classes"]}


def _statement(env: Any, mention: str, page: str, node: Any) -> Place | None:
    """Where a mention leads, if that is in this build."""
    stated = getattr(env, "proof_list", {})
    kind, number = mention.lower().split()
    if kind == "algorithm":
        contexts = [page]
        while node := node.parent:
            contexts += [node[0].astext()] if isinstance(node, nodes.section) else []
        papers = (v for text in contexts for k, v in ALGORITHMS.items() if re.match(k, text))
        labels = [next(papers, {}).get(f"Algorithm {number}")]
    else:
        labels = [
            label
            for label, each in stated.items()
            if each["realtype"] == kind
            and not _is_readers(each["docname"])
            and env.toc_fignumbers.get(each["docname"], {}).get(each["countertype"], {}).get(label)
            == (int(number),)
        ]
    return next(((stated[k]["docname"], str(k)) for k in labels if k in stated), None)


def link_mentions(app: Any, doctree: Any, page: str) -> None:
    if _is_readers(page) or GLOSSARY not in app.env.found_docs:
        return
    policies = _policies(app.env)
    names = "|".join(map(re.escape, sorted(policies, key=len, reverse=True)))
    mention = re.compile(rf"(?<![\w-])(?:{STATEMENT}|({names})(?:-\d+)?(?![\w-]){_NOT_A_NAME})")
    unlinked = {} if page == GLOSSARY else dict(policies)
    for node in list(_prose(doctree)):
        text, pieces, done = str(node), [], 0
        for found in mention.finditer(text):
            name = found[1]
            place = unlinked.pop(name, None) if name else _statement(app.env, found[0], page, node)
            if place:
                link = make_refnode(app.builder, page, *place, nodes.Text(found[0]))
                link["classes"].append("to-glossary" if name else "to-statement")
                pieces += [nodes.Text(text[done : found.start()]), link]
                done = found.end()
        if pieces:
            node.parent.replace(node, [*pieces, nodes.Text(text[done:])])


def setup(app: Any) -> dict[str, Any]:
    app.connect("doctree-resolved", link_mentions)
    return {"parallel_read_safe": True}
