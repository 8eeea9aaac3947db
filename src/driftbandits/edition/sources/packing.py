"""Choose what goes into a build's sources/, and write it."""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jupytext
from nbformat.v4 import new_notebook

from driftbandits.book import additions
from driftbandits.book.contents import Book, inputs, is_ours, read_chapter, tagged
from driftbandits.book.study import STUDY, TO_FILL, is_inside
from driftbandits.edition.archive import portable
from driftbandits.edition.chapter import Chapter
from driftbandits.edition.credits import Credits
from driftbandits.edition.solutions import holds_solution
from driftbandits.edition.sources.needs import Needs
from driftbandits.edition.sources.pins import requirements
from driftbandits.edition.sources.recipe import FORMAT, PINS, RECIPE, SOURCES, Recipe, Withheld
from driftbandits.files import checksum
from driftbandits.records.outputs import assignments

INJECTED = "injected-parameters"


def _given(chapter: Chapter) -> dict[str, Any]:
    """From papermill's cell, since the kit's record is rounded."""
    given = {}
    for cell in tagged(chapter.executed, INJECTED):
        with suppress(SyntaxError):
            for name, (value, _) in assignments(ast.parse(cell.source).body).items():
                try:
                    given[name] = ast.literal_eval(value)
                except ValueError:  # as in float("inf")
                    given[name] = ast.unparse(value).removeprefix("float").strip("(')")
    return given


def _chapter_source(book: Book, chapter: Chapter) -> bytes:
    """The cells that ran and are shown. The file itself serves only if it has just those."""
    ran, source = portable(chapter.executed), book.source(chapter.name)
    ran.cells = [cell for cell in ran.cells if INJECTED not in cell.metadata.get("tags", [])]
    if source.is_file() and inputs(read_chapter(source)) == inputs(ran):
        return source.read_bytes()
    return jupytext.writes(new_notebook(cells=ran.cells), "py:percent").encode()


def _yaml(content: dict[str, Any]) -> bytes:
    lines = (json.dumps({k: v}, ensure_ascii=False)[1:-1] + "\n" for k, v in content.items())
    return "".join(lines).encode()


class Sources:
    """What a build of these chapters holds for a referee."""

    def __init__(
        self, book: Book, chapters: list[Chapter], credits: Credits, solutions: bool = True
    ) -> None:
        self._book, self._chapters, self._credits = book, chapters, credits
        self._given = {chapter.name: _given(chapter) for chapter in chapters}
        self._needs = needs = Needs()
        for chapter in chapters:
            needs.add(chapter, self._given[chapter.name])
        included = (
            {Path(name).as_posix() for name in credits.study.include} if credits.study else ()
        )
        logs = {Path(name).expanduser().resolve() for name in needs.logs}
        self._copied = {
            name
            for name in {*needs.code, *included}
            if is_inside(name)
            and Path(name).resolve() not in logs
            and (solutions or not holds_solution(Path(name)))
        }
        required = {Path(name) for name in (*needs.code, *needs.given, *needs.logs)}
        named = {Path(name): name for name in sorted({*needs.code, *needs.data, *needs.logs})}
        self.withheld = [
            Withheld(name=name, sha256=found, required=path in required)
            for path, name in named.items()
            if path.as_posix() not in self._copied and (found := checksum(os.path.expanduser(name)))
        ]

    def _warn(self) -> None:
        for name in (each.name for each in self.withheld if each.name not in self._needs.logs):
            remedy = f"list it under `include` in {STUDY}" if is_inside(name) else ""
            if name in self._needs.code and remedy:
                remedy = "take out its solutions"
            print(
                f"Warning: the build names {name} by its checksum only. To publish it, "
                f"{remedy or 'move it into this folder and give its path from here'}.",
                file=sys.stderr,
            )

    def _beside_chapters(self, pictures: Iterable[str], cited: Iterable[str]) -> dict[str, bytes]:
        book, credits = self._book, self._credits
        shown = [*(f"{page}.md" for page in book.pages()), *pictures]
        shown += additions.bibliographies(book, set(cited) if credits.alone else None)
        files = {n: (book.folder / n).read_bytes() for n in shown if (book.folder / n).is_file()}
        # Ours keep their places, and so their numbers. A reader's drafts are not even named.
        kept = {*self._given, *book.pages(), *filter(is_ours, book.chapters() * bool(credits.ours))}
        parts = {title: [c for c in part if c in kept] for title, part in book.parts().items()}
        files["contents.yaml"] = _yaml({k: v for k, v in parts.items() if v} or {"Chapters": []})
        return files | {f"{c.name}.py": _chapter_source(book, c) for c in self._chapters}

    def write(self, build: Path, pictures: Iterable[str], cited: Iterable[str]) -> None:
        """With the pictures that the pages show, and the references that they cite."""
        self._warn()
        files = {name: Path(name).read_bytes() for name in self._copied}
        files |= {f"notebooks/{k}": v for k, v in self._beside_chapters(pictures, cited).items()}
        if study := self._credits.study:
            filled = {name: getattr(study, name) for name in TO_FILL}
            included = [name for name in study.include if Path(name).as_posix() in files]
            files[STUDY] = _yaml({"format": 1, **filled, "include": included})
        ran = {k: v for chapter in self._chapters for k, v in chapter.parameters.versions.items()}
        files[PINS] = requirements(self._needs.libraries, ran).encode()
        sums = {name: hashlib.sha256(files[name]).hexdigest() for name in sorted(files)}
        recipe = Recipe(format=FORMAT, chapters=self._given, files=sums, withheld=self.withheld)
        files[RECIPE] = f"{recipe.model_dump_json(indent=1)}\n".encode()
        for name, content in files.items():
            (build / SOURCES / name).parent.mkdir(parents=True, exist_ok=True)
            (build / SOURCES / name).write_bytes(content)
