"""From a command line and a parameter file to checked values for each chapter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_origin

import jupytext

from driftbandits.book.contents import Book, inputs, read_chapter
from driftbandits.book.copies import require_current
from driftbandits.book.declarations import declared, statements
from driftbandits.book.parameter_file import Given, read_settings
from driftbandits.errors import InputError, unknown
from driftbandits.notebook.declared import Declared, check, checked


@dataclass(frozen=True)
class Planned:
    name: str
    notebook: Any
    values: dict[str, Any]
    """The parameters that papermill is to inject."""


def _read_source(source: Path) -> Any:
    notebook, pair = read_chapter(source), source.with_suffix(".ipynb")
    newer = pair.exists() and pair.stat().st_mtime > source.stat().st_mtime
    if newer and inputs(jupytext.read(pair)) != inputs(notebook):
        raise InputError(
            f"{pair.name} has edits that {source.name}, the source, lacks; keep them with "
            f"`jupytext --sync notebooks/{pair.name}`, or delete the .ipynb"
        )
    return notebook


def _spelling(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def _refuse_another_file(book: Book, chapter: str | None, typed: str) -> None:
    """A path must be to the chapter's source or its pair, since those are what will run."""
    path = Path(typed).expanduser()
    if not (len(path.parts) > 1 or (path.suffix and path.is_file())):
        return
    if chapter:
        source = book.source(chapter)
        pair, file = source.with_suffix(".ipynb"), path if path.exists() else book.root / path
        if file.resolve() in (source.resolve(), source.with_suffix("").resolve()):
            return
        if file.resolve() == pair.resolve() and (
            not pair.exists() or inputs(jupytext.read(pair)) == inputs(read_chapter(source))
        ):
            return
        if file.is_file() and file.read_bytes() == source.read_bytes():
            return
    raise InputError(
        f"{typed} is not the source of a chapter in {book.folder}, which is all that `report` runs; "
        "give a chapter's name, or show an executed notebook with `driftbandits render`"
    )


def _targets(key: str, defaults: dict[str, dict[str, Declared]]) -> list[tuple[str, str]]:
    """The (chapter, parameter) pairs that `name` or `prefix.name` stands for."""
    prefix, _, typed = _spelling(key).rpartition(".")
    scope = {chapter: names for chapter, names in defaults.items() if chapter.startswith(prefix)}
    if not scope:
        raise unknown("chapter", prefix, defaults)
    found = [(c, name) for c, names in scope.items() for name in names if name.lower() == typed]
    if not found:
        raise unknown("parameter", typed, {name for names in scope.values() for name in names})
    kinds = {chapter: defaults[chapter][name].kind for chapter, name in found}
    # A plain `int` or no annotation says too little to disagree with one of the kit's kinds.
    meanings = {str(kind): c for c, kind in kinds.items() if get_origin(kind) is Annotated}
    if len(meanings) > 1:
        groups = {chapter.split("_")[0] for chapter in meanings.values()}
        scopes = groups if len(groups) == len(meanings) else meanings.values()
        choices = " or ".join(f"{scope}.{typed}" for scope in sorted(scopes))
        raise InputError(f"{typed} means different things in different chapters; write {choices}")
    return found


@contextmanager
def _blaming(setting: Given) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{setting.place}: {error}" if setting.place else str(error)) from None


def _in_force(settings: list[Given], defaults: dict[str, dict[str, Declared]]) -> list[Given]:
    """A file's settings without its emptied blocks. Two spellings of a name must agree."""
    names = {name.lower() for each in defaults.values() for name in each}
    kept: dict[str, Given] = {}
    for setting in settings:
        key = _spelling(setting.name)
        with _blaming(setting):
            if key not in names and any(chapter.startswith(key) for chapter in defaults):
                if setting.value is None:
                    continue
                if any(f"{chapter}_".startswith(f"{key}_") for chapter in defaults):
                    raise InputError(f"{key} names chapters; indent `name: value` lines under it")
            first = kept.setdefault(key, setting)
            if first is not setting and first.value != setting.value:
                raise InputError(f"{key} has another value in {first.place}; keep one")
    return list(kept.values())


def _value(typed: Any, parameter: Declared) -> Any:
    """No value, or `None`, stands for the default. As free text, `none` may be meant as a word."""
    spellings = ("None", "none", "NONE") if get_origin(parameter.kind) is Annotated else ("None",)
    blank = typed is None or (isinstance(typed, str) and typed in spellings)
    return parameter.default if blank else typed


class Selection:
    """Some chapters of a book, read once, to which any number of sets of values can be given."""

    def __init__(self, book: Book, names: Sequence[str] = (), file: Path | None = None) -> None:
        wanted = {_spelling(Path(name).stem): name for name in names}
        known = {_spelling(chapter): chapter for chapter in book.chapters()}
        for name in names:
            _refuse_another_file(book, known.get(_spelling(Path(name).stem)), name)
        for spelling in wanted.keys() - known.keys():
            raise unknown("chapter", wanted[spelling], known.values())
        chosen = [c for key, c in known.items() if key in wanted or not names]
        # A file may set parameters of the other chapters too.
        self._notebooks = {
            c: _read_source(book.source(c)) for c in (known.values() if file else chosen)
        }
        require_current(
            book, {c: statements(self._notebooks[c].cells) for c in chosen if book != Book()}
        )
        self._all = {c: declared(notebook, c) for c, notebook in self._notebooks.items()}
        self.chosen = {c: self._all[c] for c in chosen}
        self._from_file = _in_force(read_settings(file), self._all) if file else []

    def targets(self, key: str) -> list[tuple[str, str]]:
        return _targets(key, self.chosen)

    def chapters(self, profile: str | None, overrides: Sequence[Sequence[Any]]) -> list[Planned]:
        standard = Given("profile", "standard")
        # A cell says "quick" for the sake of plain papermill. Any other profile there was chosen.
        usual = [
            c for c, d in self.chosen.items() if "profile" in d and d["profile"].default == "quick"
        ]
        given = {c: {"profile": standard} if c in usual else {} for c in self.chosen}

        def apply(settings: list[Given], among: dict[str, dict[str, Declared]]) -> None:
            for setting in sorted(
                settings, key=lambda each: each.name.rfind(".")
            ):  # narrowest last
                with _blaming(setting):
                    for chapter, name in _targets(setting.name, among):
                        if chapter in given:
                            given[chapter][name] = setting

        # A file may serve the whole book, but a typed parameter must reach a chapter that is built.
        apply(self._from_file, self._all)
        typed = [*([("profile", profile)] if profile else []), *overrides]
        apply([Given(name, value) for name, value in typed], self.chosen)
        return [self._chapter(name, settings) for name, settings in given.items()]

    def _chapter(self, chapter: str, settings: dict[str, Given]) -> Planned:
        parameters = self._all[chapter]
        values = {name: _value(each.value, parameters[name]) for name, each in settings.items()}
        try:
            proper = check(parameters, values)
        except InputError:
            for name, setting in settings.items():  # find the line at fault, if it is one alone
                with _blaming(setting):
                    checked(name, values[name], parameters[name].kind)
            raise
        return Planned(chapter, self._notebooks[chapter], {name: proper[name] for name in values})


def plan(
    book: Book,
    names: Sequence[str] = (),
    profile: str | None = None,
    file: Path | None = None,
    overrides: Sequence[Sequence[Any]] = (),
) -> list[Planned]:
    """The chapters to build, in the book's order. Every refusal comes before any work."""
    return Selection(book, names, file).chapters(profile, overrides)
