"""What makes each chapter a lesson as a notebook, and not only as a page."""

import ast

import jupytext
import pytest

import driftbandits
from driftbandits import notebook as kit
from driftbandits.book.contents import Book

BOOK = Book()
MODULES = {
    f"driftbandits{name}"
    for name in (
        *("", ".notebook", ".notebook.kinds", ".notebook.plots", ".studies"),
        *(".decaying", ".decaying.proof", ".evolving", ".evolving.theory"),
    )
}
LESSONS = BOOK.chapters()
WHOLLY_FOLDED = {"solution", "referee"}
LONGEST_CELL, LONG_CELL = 40, 30


def cells(chapter, kind="code"):
    return [cell for cell in jupytext.read(BOOK.source(chapter)).cells if cell.cell_type == kind]


def nodes(chapter):
    return ast.walk(ast.parse(BOOK.source(chapter).read_text(encoding="utf-8")))


def length(cell):
    return len(cell.source.splitlines())


def is_text(node):
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)


def grammar(tree):
    """Code that chooses or joins words. A claim's caveat may be there or not."""
    tree = list(tree)
    optional = [
        node.value
        for node in tree
        if isinstance(node, ast.keyword) and node.arg in ("caveat", "untested")
    ]
    for node in tree:
        match node:
            case ast.IfExp(orelse=ast.Constant(value=None)) if node in optional:
                continue
            case ast.IfExp(body=a, orelse=b) | ast.BinOp(a, ast.Mult() | ast.Add(), b):
                parts = [a, b]
            case ast.BoolOp(values=parts):
                pass
            case ast.AugAssign(value=a):
                parts = [a]
            case ast.Subscript(value=ast.Tuple(elts=parts) | ast.List(elts=parts)):
                pass
            case _:
                continue
        if any(map(is_text, parts)):
            yield ast.unparse(node)


@pytest.mark.parametrize(
    "code", ['"a" if x else "b"', '"s" * many', 'text += f"{x}"', 'n or "none"', '("a", "b")[k]']
)
def test_grammar_is_recognised(code):
    assert list(grammar(ast.walk(ast.parse(code))))


@pytest.mark.parametrize("chapter", LESSONS)
def test_a_chapter_holds_no_grammar(chapter):
    assert list(grammar(nodes(chapter))) == []


@pytest.mark.parametrize("chapter", LESSONS)
def test_a_chapter_imports_only_the_front_doors(chapter):
    for node in nodes(chapter):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("driftbandits"):
            assert node.module in MODULES
            if node.module == "driftbandits":
                assert {f"driftbandits.{alias.name}" for alias in node.names} <= MODULES
        if isinstance(node, ast.Import):
            assert {a.name for a in node.names if a.name.startswith("driftbandits")} <= MODULES
        if isinstance(node, ast.Attribute):
            owner = {"db": driftbandits, "nb": kit}.get(getattr(node.value, "id", None))
            assert not node.attr.startswith("_") or node.attr.endswith("__")
            assert owner is None or node.attr in owner.__all__


@pytest.mark.parametrize("chapter", LESSONS)
def test_cells_are_short_and_make_one_claim_at_most(chapter):
    lengths = [length(cell) for cell in cells(chapter)]
    assert max(lengths) <= LONGEST_CELL
    assert sum(lines > LONG_CELL for lines in lengths) <= 2
    assert max(cell.source.count("nb.claim(") for cell in cells(chapter)) <= 1


@pytest.mark.parametrize("chapter", LESSONS)
def test_most_of_the_code_is_open(chapter):
    folded = [
        c for c in cells(chapter) if {"hide-input", *WHOLLY_FOLDED} & {*c.metadata.get("tags", [])}
    ]
    assert sum(map(length, folded)) < sum(map(length, cells(chapter))) / 2


@pytest.mark.parametrize("chapter", LESSONS)
def test_a_chapter_opens_with_a_question_and_ends_with_exercises(chapter):
    prose = [cell.source for cell in cells(chapter, "markdown")]
    assert prose[0].split("\n\n")[1].endswith("?*")
    headings = [line for text in prose for line in text.splitlines() if line.startswith("## ")]
    assert headings[-1] == "## Exercises"


@pytest.mark.parametrize("chapter", LESSONS)
def test_jupyterlab_folds_what_the_page_folds(chapter):
    for cell in jupytext.read(BOOK.source(chapter).with_suffix(".ipynb")).cells:
        tags, folds = cell.metadata.get("tags", []), cell.metadata.get("jupyter", {})
        assert folds.get("source_hidden", False) == bool({"hide-input", *WHOLLY_FOLDED} & {*tags})
        assert folds.get("outputs_hidden", False) == bool(WHOLLY_FOLDED & {*tags})
