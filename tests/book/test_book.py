"""The committed chapters themselves."""

import ast
import re

import jupytext
import nbformat
import papermill
import pytest

from driftbandits import decaying
from driftbandits.book.contents import Book, inputs
from driftbandits.book.declarations import declared
from driftbandits.book.plan import plan
from driftbandits.book.starter import write_copy
from driftbandits.edition.chapter import read
from driftbandits.edition.notes import details, note, outputs
from driftbandits.engine.workers import Resources
from driftbandits.notebook import kinds
from driftbandits.records import published
from driftbandits.running.execute import execute
from driftbandits.running.kept import is_reusable

BOOK = Book()


def stored(chapter):
    return nbformat.read(BOOK.source(chapter).with_suffix(".ipynb"), as_version=4)


def test_every_notebook_is_a_listed_chapter():
    assert {path.stem for path in (BOOK.root / "notebooks").glob("*.ipynb")} == set(BOOK.chapters())
    assert BOOK.parts()["Further chapters"] == []


@pytest.mark.parametrize("chapter", BOOK.chapters())
def test_the_pair_matches_and_holds_outputs_for_nbval(chapter):
    notebook = stored(chapter)
    assert inputs(notebook) == inputs(jupytext.read(BOOK.source(chapter))), "run `make sync`"
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert all(cell.outputs for cell in code if "solution" in cell.metadata.get("tags", []))
    assert not re.search(r"site-packages|(?<![\w/+])/(home|tmp|Users)/", str(notebook))


@pytest.mark.parametrize("chapter", BOOK.chapters())
def test_every_declared_parameter_is_checked(chapter):
    notebook = stored(chapter)
    (recorded,) = details(notebook, "parameters")
    assert set(recorded["values"]) == set(declared(notebook, chapter))
    assert read(chapter, notebook).loose_ends() == []


def test_every_link_leads_to_a_chapter():
    sources = [*map(BOOK.source, BOOK.chapters()), *(BOOK.root / "report/pages").glob("*.md")]
    linked = {
        name for path in sources for name in re.findall(r"\]\((\w+)\.ipynb", path.read_text())
    }
    assert linked and linked <= set(BOOK.chapters())


@pytest.mark.parametrize("chapter", BOOK.parts()["Your turn"])
def test_your_turn_uses_public_names_only(chapter):
    public = {
        "driftbandits": {"notebook", "decaying"},
        "driftbandits.notebook.kinds": set(kinds.__all__),
    }
    public |= {"driftbandits.decaying": set(decaying.__all__)}
    for node in ast.walk(ast.parse(BOOK.source(chapter).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("driftbandits"):
            assert {alias.name for alias in node.names} <= public[node.module]
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) == "decaying":
            assert node.attr in decaying.__all__


@pytest.mark.parametrize("chapter", BOOK.chapters())
def test_papermill_can_inspect_every_parameter(chapter):
    """It skips a line with a second `=`, even in the comment."""
    inspected = papermill.inspect_notebook(str(BOOK.source(chapter).with_suffix(".ipynb")))
    assert set(inspected) == set(declared(stored(chapter), chapter))


@pytest.mark.parametrize("chapter", BOOK.chapters())
def test_the_chapter_is_as_published(chapter):
    (planned,) = plan(BOOK, [chapter])
    assert is_reusable(planned), "list it in chapters.json, and run `make sync`"
    cell = {name: each.default for name, each in declared(planned.notebook, chapter).items()}
    assert cell == published.defaults(chapter), "change the default in chapters.json too"
    assert details(stored(chapter), "parameters")[0]["chapter"] == chapter


@pytest.mark.slow
def test_editing_the_parameters_cell_is_the_same_as_giving_the_value(tmp_path, monkeypatch):
    def shown(*overrides):
        chapters = plan(Book(tmp_path), ["evolving_experiments"], overrides=[*small, *overrides])
        ((_, notebook),) = execute(chapters, Resources.resolve())
        return [
            (each.data.get("text/markdown"), note(each)["details"]) for each in outputs(notebook)
        ]

    monkeypatch.chdir(tmp_path)
    write_copy(tmp_path)
    small, matrix = [("runs", 5), ("matrices", 2), ("horizon", 300)], "[[0.3, 0.1], [0.1, 0.2]]"
    given = shown(("matrix", matrix), ("profile", "paper"))
    source = Book(tmp_path).source("evolving_experiments")
    text = source.read_text().replace("[[0.8, 0.4], [0.2, 0.7]]", matrix)
    source.write_text(text.replace('Profile = "quick"', 'Profile = "paper"'))
    assert shown() == given and "This run changes `horizon` and `matrix`" in str(given)


@pytest.mark.slow
@pytest.mark.parametrize("chapter", ["decaying_pooled", "decaying_stress", "decaying_experiment"])
def test_another_seed_tests_a_claim_at_its_size_or_gives_the_command(chapter):
    chapters = plan(BOOK, [chapter], "quick", overrides=[("seed", 1), ("runs", 2)])
    ((_, notebook),) = execute(chapters, Resources.resolve())
    claims = [c for c in details(notebook, "claim") if c["id"] != "similar-when-small"]
    assert {claim["verdict"] for claim in claims} == {"not tested"}
    assert all(f"report {chapter} -p seed 1 -p runs 2 -p " in claim["evidence"] for claim in claims)
