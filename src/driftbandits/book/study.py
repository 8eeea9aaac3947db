"""Whose study a folder holds: its study.yaml."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from driftbandits.book.parameter_file import load
from driftbandits.errors import InputError
from driftbandits.inputs import Checked

FORMAT = 1
STUDY = "study.yaml"
TO_FILL = ("title", "authors", "abstract", "licence", "statement")


def _text(value: Any) -> str:
    if isinstance(value, dict | list):
        raise InputError("give text, in quotes if it has a colon or starts with a bracket")
    return "" if value is None else str(value).strip()


def _several(value: Any) -> list[str]:
    return list(filter(None, map(_text, value if isinstance(value, list) else [value])))


Text = Annotated[str, BeforeValidator(_text)]
Texts = Annotated[tuple[str, ...], BeforeValidator(_several)]


class Study(Checked):
    """The abstract is Markdown, and the rest is plain text."""

    title: Text = ""
    authors: Texts = ()
    abstract: Text = ""
    licence: Text = ""
    statement: Text = ""
    include: Texts = ()
    """Files to publish with the sources, besides those that the build finds."""

    @property
    def heading(self) -> str:
        return " ".join(self.title.split()) or "Untitled study"

    def blanks(self) -> list[str]:
        return [name for name in TO_FILL if not getattr(self, name)]


def is_inside(name: str) -> bool:
    """Whether a path means the same in a copy of the folder."""
    return not (Path(name).anchor or name.startswith("~") or ".." in Path(name).parts)


def read_study(folder: Path) -> Study:
    """A folder without the file has a blank study."""
    path = folder / STUDY
    content = {str(k).lower(): v for k, v in (load(path)[0] if path.is_file() else {}).items()}
    if str(found := content.pop("format", FORMAT)) != str(FORMAT):
        raise InputError(f"{STUDY} has format {found}; this version reads {FORMAT}")
    if "license" in content:
        content["licence"] = content.pop("license") or content.get("licence")
    try:
        study = Study(**content)
    except InputError as error:
        raise InputError(f"{STUDY}: {error}") from None
    for name in study.include:
        if not (is_inside(name) and (folder / name).is_file()):
            raise InputError(f"{STUDY}: include {name} is no file in this folder; give its path")
    return study
