"""A YAML file of parameters, as people type and save it."""

import codecs
import re
from pathlib import Path
from typing import Any, NamedTuple

from bs4 import UnicodeDammit
from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.nodes import MappingNode
from ruamel.yaml.reader import ReaderError

from driftbandits.errors import InputError

FILE_FORMAT = 1
MAX_FILE_BYTES = 1_000_000
# Tried in order, after a byte-order mark: a guess from so few lines can misread valid UTF-8.
ENCODINGS = ["utf-8", "windows-1252"]
EMPTY_FILES = (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
REMEDY = "write one `name: value` on each line, with a space after the colon, and start other lines with #"

# Both patterns leave the inside of a value alone, since a file's name may hold such characters.
_BLANKS = r"[ \t\u00a0\u202f]+"
_LAYOUT = re.compile(rf"(?:^-?|[:,]){_BLANKS}|(?<=\S){_BLANKS}(?=[#:]|$)", re.MULTILINE)
_CURLY = re.compile(r"(^ *|[:,-] +|[\[{,])[“„‘](.*?)[”“’](?= *(?:[\]},:#]|$))", re.MULTILINE)

Lines = dict[tuple[str, ...], int]


class Given(NamedTuple):
    name: str
    value: Any
    place: str = ""
    """The file and line that it came from, if any."""


def _plain(text: str) -> str:
    """The same lines, with spaces for tabs and no-break spaces, and straight quotes for curly."""
    text = re.sub(r"\r\n?", "\n", text)
    text = _LAYOUT.sub(lambda found: re.sub(r"\s", " ", found[0].expandtabs()), text)
    return _CURLY.sub(lambda found: "{}'{}'".format(found[1], found[2].replace("'", "''")), text)


def _lines(node: Any, *block: str) -> Lines:
    """The line of each (name,) and (block, name)."""
    lines: Lines = {}
    for key, value in node.value if isinstance(node, MappingNode) else []:
        lines[*block, str(key.value)] = key.start_mark.line + 1
        lines |= {} if block else _lines(value, str(key.value))
    return lines


def _fault(error: Any, text: str) -> str:
    """Where the parser stopped and why, in the words of whoever typed the file."""
    mark = getattr(error, "problem_mark", None)
    if mark is None:
        return f": {str(error).splitlines()[0]}; {REMEDY}"
    context, begun = error.context or "", error.context_mark or mark
    lines = text.split("\n")
    if "flow" in context:  # an open bracket or quote is noticed only further down
        mark, cause = begun, "check this value's brackets and commas"
    elif "quoted" in context:
        mark, cause = begun, "close the quotes, and use single ones around a path with backslashes"
    elif "simple key" in context:
        mark, cause = begun, f"no parameter here; {REMEDY}"
    elif "<block" in error.problem and not lines[mark.line][: mark.column].strip():
        cause = "indent the lines of a block alike, all with spaces or all with tabs"
    elif lines[mark.line].startswith("```"):
        cause = "remove the ``` lines around the parameters"
    elif "duplicate" in error.problem:
        cause = f"{error.problem}; keep one"
    else:
        cause = f"{error.problem}; {REMEDY}"
    return f", line {mark.line + 1}: {cause}"


def load(path: Path) -> tuple[dict[Any, Any], Lines]:
    saved = path.read_bytes()
    if saved in EMPTY_FILES:
        return {}, {}
    text = _plain(UnicodeDammit(saved, user_encodings=ENCODINGS).unicode_markup or "")
    try:
        content, tree = YAML(typ="safe", pure=True).load(text), YAML(pure=True).compose(text)
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(
            f"{path}, line {line}: a character that is not text; save it as plain text in UTF-8"
        ) from None
    except (YAMLError, ValueError) as error:
        raise InputError(f"{path}{_fault(error, text)}") from None
    if not isinstance(content, dict | None):
        raise InputError(f"{path}, line {tree.start_mark.line + 1}: no parameter here; {REMEDY}")
    return content or {}, _lines(tree)


def read_settings(path: Path) -> list[Given]:
    """A file's settings. A name in a block becomes `block.name`."""
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"-f {path}: name a YAML file that exists and is under 1 MB")
    content, lines = load(path)
    settings = []
    for title, entry in content.items():
        entries = entry.items() if isinstance(entry, dict) else [(None, entry)]
        for inner, value in entries:
            key = (str(title), str(inner)) if isinstance(entry, dict) else (str(title),)
            name, place = ".".join(key), f"{path}, line {lines[key]}" if key in lines else str(path)
            if name.lower() != "format":
                settings.append(Given(name, value, place))
            elif str(value).removesuffix(".0") != str(FILE_FORMAT):
                raise InputError(
                    f"{place}: it has format {value}; this version reads {FILE_FORMAT}"
                )
    return settings
