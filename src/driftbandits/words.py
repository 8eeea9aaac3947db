"""Small pieces of text, and a reader's text kept from being read as anything else."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest
from typing import Any

_QUOTED = re.compile(r"""(?<!\w)('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")  # as `repr` writes it
_PLAIN = re.compile(r"[A-Za-z0-9 ,.:;()'+-]*")
_FORMULA = re.compile(r"\s*[=+\-@]")


def one_line(text: str) -> str:
    return " ".join(text.split())


def sentence(text: Any) -> str:
    """On one line, and with a full stop if it lacks one."""
    line = one_line(str(text))
    return line if not line or re.search(r"[.?!][)*”]*$", line) else f"{line}."


def listed(items: Iterable[Any], *, word: str = "and") -> str:
    *most, last = [str(item) for item in items] or ["none"]
    if any(re.search(r"[^\d\s], ", item) for item in most):  # or two items would read as three
        return f"{'; '.join(most)}; {word} {last}"
    return f"{', '.join(most)} {word} {last}" if most else last


def if_any(items: Iterable[Any], template: str) -> str:
    """The template with the items listed in place of `{}`, or nothing if there are none."""
    found = list(items)
    return template.replace("{}", listed(found)) if found else ""


def count(number: int, noun: str, plural: str | None = None) -> str:
    """1 run, or 2,000 runs."""
    plural = plural or re.sub("matrixs$", "matrices", re.sub("(?<![aeiou])y$", "ie", noun) + "s")
    return f"{number:,} {noun if number == 1 else plural}"


def some(events: Iterable[Any], noun: str) -> str:
    """How many are true: "all 20 runs", "3 of the 20 runs" or "none of the 20 runs"."""
    found = [bool(event) for event in events]
    number, whole = sum(found), count(len(found), noun)
    if len(found) < 2:
        return f"the one {noun}" if number else f"no {noun}"
    if number == len(found):
        return f"both {whole[2:]}" if number == 2 else f"all {whole}"
    return f"{number:,} of the {whole}" if number else f"none of the {whole}"


def power_of_ten(value: float) -> str:
    """2.0×10⁸, or 10⁸."""
    digits, exponent = f"{value:.1e}".split("e")
    raised = str(int(exponent)).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))
    return f"{digits}×10{raised}".removeprefix("1.0×")


def verbatim(text: Any, *, quoted: bool = False) -> str:
    """A reader's text in a form that no Markdown, HTML or TeX in it can escape from.

    With `quoted`, plain sentences stay as they are, and only the names that they quote are marked.
    """
    if quoted:
        pieces = _QUOTED.split(text)
        if all(_PLAIN.fullmatch(ours) for ours in pieces[::2]):
            pieces[1::2] = [f"“{verbatim(name[1:-1])}”" for name in pieces[1::2]]
            return "".join(pieces)
    line = one_line(str(text))
    if re.fullmatch(r"[^\W_](?:[^\W_]|[ .,=()+-])*", line):
        return line
    return as_code(line)


def as_text(text: str) -> str:
    """A reader's prose as Markdown that shows just those characters, in the page's own type."""
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", one_line(text))


def as_code(line: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}"


def inert(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a text as a formula."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def aligned(
    rows: Sequence[Sequence[str]], pad: Callable[[str, int], str] = str.ljust, gap: str = "  "
) -> list[str]:
    """The rows in columns. In a row shorter than the first, the last cell runs on and widens none."""
    measured = (row[:-1] if len(row) < len(rows[0]) else row for row in rows)
    widths = [max(map(len, column)) for column in zip_longest(*measured, fillvalue="")]
    return [gap.join(map(pad, row, widths)).rstrip() for row in rows]


def markdown_table(rows: Iterable[Iterable[Any]], header: Iterable[Any]) -> str:
    def cell(value: Any) -> str:
        text = f"{value:,}" if isinstance(value, int) and not isinstance(value, bool) else value
        return one_line(str(text)).replace("|", r"\|")

    lines = [[cell(value) for value in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(lines[0]))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
