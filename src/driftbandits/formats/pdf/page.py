"""Join a rendered report into one page for printing, so that its links stay inside the PDF."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from driftbandits.edition.credits import Credits
from driftbandits.templates import render
from driftbandits.version import __version__

SCREEN_ONLY = (
    "script, .headerlink, .take-code, .beside, .toctree-wrapper, "
    ".tag_hide-input:not(.tag_hide-cell) > details, a[href^='data/']"
)
ABOUT_THE_WHOLE_BOOK = ("index", "check", "lecturers")


@dataclass(frozen=True)
class Heading:
    part: str
    level: int
    """1 for a page's title and 2 for a section's."""
    text: str
    target: str


def _target(page: str, anchor: str = "") -> str:
    """An id that is unique in the book, in letters that a PDF's names keep as they are."""
    name = f"{page}.{anchor}" if anchor else page
    return re.sub(r"[^\w.-]", lambda letter: f"_{ord(letter[0]):x}_", name, flags=re.ASCII)


def _read(html: Path, page: str) -> Any:
    return BeautifulSoup((html / f"{page}.html").read_text(encoding="utf-8"), "html.parser")


def _reading_order(front: Any) -> dict[str, str]:
    """Each page with its part's title, as the sidebar lists them."""
    return {"index": ""} | {
        unquote(link["href"]).removesuffix(".html"): caption.get_text()
        for caption in front.select("nav.bd-links p.caption")
        for link in caption.find_next_sibling("ul").select(".toctree-l1 > a")
    }


def _article(page: str, document: Any) -> Any:
    article = document.select_one("article.bd-article")
    for node in article.select(SCREEN_ONLY):
        node.extract()
    if page == "colophon" and (record := article.find(id="the-record")):  # of a folder's files
        record.extract()
    for link in article.select("a[href^='notebooks/']"):  # the colophon's, each in brackets
        before, after = link.previous_sibling, link.next_sibling
        if str(before).endswith(" (") and after == ")":
            before.replace_with(before.removesuffix(" ("))
            after.extract()
            link.extract()
    for fold in article.find_all("details"):
        fold["open"] = ""
    for node in article.find_all(id=True):
        node["id"] = _target(page, node["id"])
    article["id"] = _target(page)
    return article


def _link_inwards(articles: dict[str, Any]) -> None:
    """A link to anything that is neither in the handout nor on the web becomes plain text."""
    ids = {node["id"] for each in articles.values() for node in (each, *each.find_all(id=True))}
    for page, article in articles.items():
        for link in article.find_all("a", href=True):
            address = urlsplit(link["href"])
            if address.scheme in ("http", "https", "mailto"):
                continue
            other = unquote(address.path).removesuffix(".html") or page
            if (target := _target(other, unquote(address.fragment))) in ids:
                link["href"] = f"#{target}"
            else:
                link.name = "span"
                del link["href"]


def _headings(part: str, article: Any, number: int | None) -> Iterator[Heading]:
    if title := article.h1:
        if number:
            title.insert(0, f"{number}. ")
        yield Heading(part, 1, title.get_text(), article["id"])
    for section in article.select("section[id] > h2"):
        yield Heading(part, 2, section.get_text(), section.parent["id"])


def join_pages(
    html: Path, numbers: dict[str, int], whole: bool, credits: Credits
) -> tuple[str, list[Heading]]:
    """The page and its headings, given the number of each chapter that was built."""
    front = _read(html, "index")
    order = _reading_order(front)
    left_out = set(() if whole else ABOUT_THE_WHOLE_BOOK) - ({"index"} if credits.study else set())
    documents = {page: _read(html, page) for page in order if page not in left_out}
    needed = "head link[rel=stylesheet], head script:-soup-contains(MathJax), [src*='/mathjax/']"
    head = dict.fromkeys(str(tag) for d in documents.values() for tag in d.head.select(needed))
    articles = {page: _article(page, document) for page, document in documents.items()}
    _link_inwards(articles)
    headings = [h for p in articles for h in _headings(order[p], articles[p], numbers.get(p))]
    page = render(
        "handout.html",
        title=credits.title,
        study=credits.study,
        head=head,
        version=__version__,
        headings=headings,
        sections=len(numbers) <= 3,
        articles=map(str, articles.values()),
    )
    return page, headings
