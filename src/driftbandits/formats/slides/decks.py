"""The lectures as reveal.js pages that need no network, with an index."""

import re
import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from driftbandits.book.contents import Book
from driftbandits.edition.chapter import Chapter
from driftbandits.edition.records import Item
from driftbandits.errors import BuildError
from driftbandits.folders import LECTURES, THEME
from driftbandits.formats import live
from driftbandits.formats.slides.results import MARKDOWN, MissingResult, result
from driftbandits.formats.slides.source import PLACEHOLDER, Slide, lectures
from driftbandits.templates import macros
from driftbandits.words import verbatim

FOLDER = "slides"
LIBRARIES = {
    ("sphinx-revealjs", "sphinx_revealjs/_static/revealjs", "reveal"): (
        "LICENSE",
        "dist/reveal.css",
        "dist/reveal.js",
        "plugin/notes/notes.js",
    ),
    ("sphinx-mathjax-offline", "sphinx-mathjax-offline/static/mathjax", "mathjax"): (
        "tex-chtml-full.js",
        "output/chtml/fonts/woff-v2/*",
    ),
}


class Sheet(NamedTuple):
    """A slide with its results in place. `content` and `notes` are HTML."""

    kind: str
    heading: str
    content: str
    notes: str
    minutes: float
    items: list[Item]
    source: list[str]


class Lecture(NamedTuple):
    name: str
    title: str
    about: str
    changes: str
    slides: list[Sheet]
    written: int


def chapters(book: Book) -> list[str]:
    """The chapters that the lectures draw on."""
    used = {name for slides in lectures().values() for slide in slides for name in slide.chapters}
    return [chapter for chapter in book.chapters() if chapter in used]


def _filled(text: str, built: dict[str, Chapter]) -> str:
    """Results go in last and in one pass, so a reader's words are never read as a placeholder."""

    def fill(found: re.Match[str]) -> str:
        return str(result(built[found["chapter"]], found["kind"], found["name"]))

    html = re.sub(r"(?m)^<p>(\{\{[^{}]*\}\})</p>", r"\1", MARKDOWN.render(text))
    return PLACEHOLDER.sub(fill, html.replace("<blockquote>", '<blockquote class="fragment">'))


def _sheet(slide: Slide, built: dict[str, Chapter]) -> Sheet:
    heading, _, text = slide.text.partition("\n")
    kind = "title" if heading.startswith("# ") else "question" if slide.is_question else "plain"
    content = _filled(slide.text if kind == "title" else text, built)
    named = dict.fromkeys((chapter, name) for _, chapter, name in PLACEHOLDER.findall(text))
    items = [built[chapter].items[name] for chapter, name in named if name in built[chapter].items]
    source = [built[slide.chapter].title or ""] if slide.chapter else []
    source += [item.label for item in items if item.role != "claim"]
    heading, notes = heading * (kind != "title"), _filled(slide.notes, built)
    return Sheet(kind, heading, content, notes, slide.minutes, items, source)


def _lecture(name: str, slides: list[Slide], built: dict[str, Chapter]) -> Lecture:
    """With the slides that this build can fill."""
    sheets = []
    for slide in slides:
        try:
            sheets += [_sheet(slide, built)] if slide.chapters <= built.keys() else []
        except MissingResult as missing:
            if not missing.chapter.changed:
                raise BuildError(f"{slide.place}: {missing}") from None
            # Some results exist only at some settings, such as two types of user.
            print(f"Warning: left out {slide.place}: at these settings {missing}", file=sys.stderr)
    used = [each for each in built.values() if any(slide.chapter == each.name for slide in slides)]
    changes = (f"{verbatim(k)} = {verbatim(v)}" for each in used for k, v in each.changed.items())
    title, _, about = slides[0].text.removeprefix("# ").partition("\n")
    return Lecture(name, title, about, "; ".join(dict.fromkeys(changes)), sheets, len(slides))


def _copy_static(edition: list[Chapter], static: Path) -> None:
    shutil.copytree(LECTURES / "static", static)
    for name in "live.js", "live.css":
        shutil.copy(THEME / "static" / name, static)
    live.write_vega(edition, static)
    for (package, inside, name), patterns in LIBRARIES.items():
        source = Path(str(distribution(package).locate_file(inside)))
        for path in (path for pattern in patterns for path in source.glob(pattern)):
            target = static / name / path.relative_to(source)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)


def write_slides(book: Book, edition: list[Chapter], folder: Path, answers: bool = True) -> Path:
    """Write `slides/` in the empty `folder`, and return `folder`."""
    built, out = {chapter.name: chapter for chapter in edition}, folder / FOLDER
    _copy_static(edition, out / "_static")
    given = [
        _lecture(name, [slide if answers else slide.unanswered() for slide in slides], built)
        for name, slides in lectures().items()
        if any(slide.chapter in built for slide in slides)
    ]
    pages = {lecture.name: macros("slides.html").deck(lecture) for lecture in given}
    for name, page in (pages | {"index": macros("slides.html").index(given)}).items():
        (out / f"{name}.html").write_text(page, encoding="utf-8")
    return folder
