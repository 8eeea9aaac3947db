"""A table, as its page shows it, in LaTeX with booktabs."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from pylatexenc.latexencode import RULE_REGEX, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

_MARKUP = {"strong_open": r"\textbf{", "em_open": r"\emph{", "strong_close": "}", "em_close": "}"}
_LEVEL = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "-01234567890123456789")
_NUMBER = re.compile(r"(?:[-−+]?[\d.,]+\S*(?: \[.*\])?|–)?")
# What pylatexenc leaves, though LaTeX would print something else for it or stop.
_RULES: dict[str, Any] = {
    "[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+": lambda found: rf"$^{{{found[0].translate(_LEVEL)}}}$",
    "[₀-₉]+": lambda found: rf"$_{{{found[0].translate(_LEVEL)}}}$",
    r"−|(?<![^\s\[(])-(?=\d)": "$-$",
    r"-(?=-)|,(?=,)|[!?](?=`)|'(?=')": r"\g<0>{}",
    "★": r"$\\star$",
    r"\|": r"\\textbar{}",
    "`": r"\\textasciigrave{}",
    '"': r'\\texttt{"}',
    r"[\x00-\x1f\x7f]": " ",
}


@cache
def _encoder() -> Any:
    rules = [(re.compile(pattern), replacement) for pattern, replacement in _RULES.items()]
    return UnicodeToLatexEncoder(
        conversion_rules=[UnicodeToLatexConversionRule(RULE_REGEX, rules), "defaults"],
        unknown_char_warning=False,
    )


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin)
    return parser.use(myst_role_plugin).use(attrs_plugin, spans=True)


def escaped(text: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9 .()\[\]]*(?:,[A-Za-z0-9 .()\[\]]+)*", text):
        return text  # most cells are so, and the encoder is slow
    return _encoder().unicode_to_latex(text)


def _pieces(cell: Any) -> Iterator[str]:
    for token in cell.children or []:
        if token.type == "math_inline":
            yield f"${token.content}$"
        elif token.type == "code_inline":
            yield rf"\texttt{{{escaped(token.content)}}}"
        else:
            yield _MARKUP.get(token.type) or escaped(token.content)


def booktabs(markdown: str) -> str:
    """A `tabular`, to `\\input` in a table of one's own."""
    rows: list[list[Any]] = []
    for token in _parser().parse(markdown):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and rows:
            rows[-1].append(token)
    columns = "".join(
        "r" if place and all(_NUMBER.fullmatch(c.content.strip("*")) for c in column[1:]) else "l"
        for place, column in enumerate(zip(*rows, strict=True))
    )
    lines = [" & ".join("".join(_pieces(cell)) for cell in row) + r" \\" for row in rows]
    # Or the line before would take a bracket or a star as its own argument.
    lines = [re.sub(r"^(?=[\[*(])", "{}", line) for line in lines]
    body = [r"\toprule", *lines[:1], r"\midrule", *lines[1:], r"\bottomrule"]
    opening = [r"% Needs \usepackage{booktabs}", rf"\begin{{tabular}}{{{columns}}}"]
    return "\n".join([*opening, *body, r"\end{tabular}", ""])
