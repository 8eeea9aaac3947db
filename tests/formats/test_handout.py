"""`--format pdf` and `--no-solutions`."""

import re
import sys
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import nbformat
import pytest
from helpers import refusal
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pypdf import PdfReader

from driftbandits.book.contents import Book
from driftbandits.edition.gather import gather
from driftbandits.edition.solutions import without_solutions
from driftbandits.errors import InputError
from driftbandits.formats.forms import BESIDE, BESIDE_MANIFEST, FORMATS, prepare, write_report
from driftbandits.formats.pdf import browser as handout_browser
from driftbandits.formats.pdf.browser import VARIABLE
from driftbandits.formats.publish import publish

WIDE = " + ".join(f"x_{{{number}}}" for number in range(24))
FIRST = rf"""# The first

See [the second](evolving_other.ipynb#far-on), [one left out](theorem_x.ipynb) and
[the web](https://example.org/). Here $\alpha^2$ is small.

$${WIDE} = 987654$$
"""
SECOND = "# The second\n\n" + "A line.\n\n" * 50 + "## Far on\n\nAn exercise."


def cell(source, printed, number, tags=()):
    outputs = [new_output("stream", text=printed)]
    return new_code_cell(
        source, outputs=outputs, execution_count=number, metadata={"tags": [*tags]}
    )


@pytest.fixture
def notebooks(book):
    long_line = cell("print(1)", "wide " * 60 + "finish", 1)
    solution = cell("okapi = 1", "quagga", 1, ["solution"])
    record = cell("gerenuk = 1", "dugong", 2, ["referee", "hide-input"])
    Path("notebooks/contents.yaml").write_text("Part: [theorem_x, evolving_one, evolving_other]")
    return {
        "evolving_one": new_notebook(cells=[new_markdown_cell(FIRST), long_line]),
        "evolving_other": new_notebook(cells=[new_markdown_cell(SECOND), solution, record]),
    }


def held(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.usefixtures("chromium")
def test_a_handout_has_contents_numbers_links_and_maths(book, notebooks):
    out = Path("out")
    out.mkdir()
    pdf = PdfReader(write_report(book, notebooks, out, FORMATS["pdf"]))
    pages = [" ".join(page.extract_text().split()) for page in pdf.pages]

    assert [page.split()[-1] for page in pages[1:]] == [str(n + 2) for n in range(len(pages) - 1)]
    places = {
        name: pdf.get_destination_page_number(d) for name, d in pdf.named_destinations.items()
    }
    far = places["/evolving_other.far-on"]
    assert "Far on" in pages[far]
    assert far > places["/evolving_other"]
    contents = pdf.pages[0].extract_text(extraction_mode="layout")
    assert re.search(rf"Far\s+on\s+{far + 1}\n", contents)

    first = places["/evolving_one"]
    links = [link.get_object() for link in pdf.pages[first].annotations]
    targets = {link.get("/Dest") or link["/A"]["/URI"] for link in links}
    assert targets == {"/evolving_other.far-on", "https://example.org/"}
    for words in "1. The first", "α", "987654", "finish":
        assert words in pages[first]
    assert "alpha" not in pages[first]
    assert "For lecturers" not in "".join(pages)
    assert "okapi" in "".join(pages)
    assert "quagga" in "".join(pages)
    assert "For the referee dugong" in " ".join(pages) and "gerenuk" not in "".join(pages)


@pytest.mark.slow
@pytest.mark.usefixtures("chromium")
def test_no_format_keeps_a_solution(book, notebooks):
    out = Path("out")
    out.mkdir()
    write_report(book, notebooks, out, solutions=False)
    site = held(out)
    assert b"An exercise." in site[out / "notebooks/evolving_other.ipynb"]
    assert not [path for path, text in site.items() if re.search(b"okapi|quagga", text)]

    pdf = PdfReader(write_report(book, notebooks, out, FORMATS["pdf"], solutions=False))
    text = "".join(page.extract_text() for page in pdf.pages)
    assert "An exercise." in text
    assert not re.search("okapi|quagga", text)
    rewritten = {path for path, text in site.items() if path.read_bytes() != text}
    assert rewritten == {out / BESIDE, out / BESIDE_MANIFEST}


def test_formats_share_a_folder(tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    for name, form in [*FORMATS.items()] * 2:
        front = tmp_path / name / form.front
        front.parent.mkdir(parents=True, exist_ok=True)
        front.write_text(name)
        publish(tmp_path / name, out, form.manifest)
    assert [(out / form.front).read_text() for form in FORMATS.values()] == list(FORMATS)


@pytest.mark.parametrize("order", [*permutations(FORMATS)], ids="-".join)
def test_pages_link_to_the_formats_beside_them_in_any_order(book, order):
    out, built = Path("out"), {}

    def write(book, chapters, folder):
        (folder / form.front).parent.mkdir(exist_ok=True)
        (folder / form.front).touch()
        return folder

    for name in order:
        form = built[name] = FORMATS[name]
        write_report(book, {}, out, replace(form, write=write))
        assert (out / BESIDE).exists() == ("html" in built)
        if "html" in built:
            links = re.findall(r'"href": "(.*?)"', (out / BESIDE).read_text())
            assert set(links) == {each.front for each in built.values()} - {"index.html"}
    (out / BESIDE).write_text("mine")
    with pytest.raises(InputError, match="has been edited"):
        prepare(book, [], out)


def test_every_chapter_without_its_solutions_can_be_rendered_again(tmp_path):
    whole = Book()
    for chapter in whole.chapters():
        stored = nbformat.read(whole.source(chapter).with_suffix(".ipynb"), as_version=4)
        nbformat.write(without_solutions(stored), tmp_path / f"{chapter}.ipynb")
    assert list(gather(whole, sorted(tmp_path.glob("*.ipynb")))) == list(whole.chapters())


def test_what_is_missing_is_named_before_any_work(book, capsys, monkeypatch):
    monkeypatch.setattr(handout_browser, "find_browser", lambda: None)
    monkeypatch.delenv(VARIABLE, raising=False)
    command = "report", "evolving_one", "--format", "pdf", "--out", "out"
    assert "install Chromium" in refusal(capsys, *command)
    monkeypatch.setitem(sys.modules, "playwright", None)
    message = refusal(capsys, *command)
    assert "pip install playwright" in message
    assert "install Chromium" in message
    assert not Path("out").exists()


def test_a_chosen_browser_must_exist(book, capsys, monkeypatch):
    monkeypatch.setenv(VARIABLE, "no-such-browser")
    assert "no-such-browser, which is not a program" in refusal(capsys, "report", "--format", "pdf")


def test_a_readers_own_pdf_is_kept(book, capsys, monkeypatch):
    monkeypatch.setenv(VARIABLE, sys.executable)
    Path("report.pdf").write_text("mine")
    assert "not written by driftbandits" in refusal(
        capsys, "report", "--format", "pdf", "--out", "."
    )
    assert Path("report.pdf").read_text() == "mine"
