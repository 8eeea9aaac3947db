"""A researcher's build: under their name, with what it ran, and with files for their paper."""

import json
import re
import shutil
from contextlib import chdir
from pathlib import Path

import browser
import nbformat
import pytest
from bs4 import BeautifulSoup
from helpers import refusal
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pypdf import PdfReader

from driftbandits.book.contents import Book
from driftbandits.cli import main
from driftbandits.edition.latex import booktabs
from driftbandits.files import checksum
from driftbandits.formats.forms import FORMATS, write_report
from driftbandits.words import markdown_table, verbatim

TITLE = "Songs: <b>*tired*</b> of _5_ & [more]?"
STUDY = f"""format: 1
title: "{TITLE}"
authors: [Ann Example, Bo Example]
abstract: People *tire* of songs.
license: CC BY 4.0
statement: We wrote it by ourselves.
include: [rates.txt, clicks.csv]
"""
CHAPTER = """# %% [markdown]
# # Tired songs
#
# After {cite:t}`mine` and {prf:ref}`a lemma <drafted>`. ![A dot](dot.svg)

# %%
import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import File, Policies
from tools.sizes import RUNS

# %% tags=["parameters"]
seed: int = 0
third: float = 0.5
log: File = None
policy: Policies = None

# %%
p = nb.parameters(globals())
scale = p.third * len(open(p.log).read()) * float(open("rates.txt").read())
policies = {"Mine": p.policy[0], "Random": "random"}
race = db.run("my_world.py:MyWorld", policies, horizon=50, runs=RUNS, seed=p.seed, jobs=1)
ax = nb.plots.figure()
nb.plots.curves(ax, race)
nb.show(ax, "curves", "Regret.", alt="Regret by round.", headline=True)
nb.table("means", {"Mine": {"regret": race.mean("Mine"), "scale": scale}}, "Means.")
sides = {"regret": nb.above(race.mean("Mine")), "scale": nb.above(scale)}
nb.claim("costs", "My thesis", "It costs.", test="Above 0.", comparisons=sides, settings=[])

# %% tags=["solution"]
from answers import okapi
"""
FILES = {
    "study.yaml": STUDY,
    "notebooks/songs.py": CHAPTER,
    "notebooks/mine.bib": "@misc{mine, author = {Cy Example}, title = {Fading}, year = {2020}}",
    "notebooks/dot.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="600" height="9"/>',
    "tools/__init__.py": "",
    "tools/sizes.py": "from .deeper import RUNS",
    "tools/deeper.py": "RUNS = 3",
    "answers.py": "okapi = 'quagga'",
    "rates.txt": "2",
}
PRIVATE = {
    "clicks.csv": "time,item,click\n1,PRIVATE,0\n",
    ".env": "PRIVATE",
    "tools/unused.py": "'PRIVATE'",
    "notebooks/draft.py": "# %% [markdown]\n# # PRIVATE\n# ```{prf:lemma}\n# :label: drafted\n# ```",
    "notebooks/other.bib": "@misc{other, author = {Di Example}, title = {PRIVATE}, year = {2020}}",
    "notebooks/photo.svg": "<svg>PRIVATE</svg>",
    "notebooks/diary.md": "# PRIVATE",
}
GIVEN = "-p log clicks.csv -p policy my_policy.py:MyPolicy -p third 0.3333333333333333 -p seed 4"
OURS = re.compile("(?i)language models|two papers|Bandits that change|Komiyama|Deshpande")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    assert main(["init", str(folder)]) == 0
    for name, text in (FILES | PRIVATE).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    with chdir(folder):
        assert main(["report", "songs", *GIVEN.split(), "--out", "out", "--no-solutions"]) == 0
    return folder


def words(page):
    return " ".join(BeautifulSoup(page.read_text("utf-8"), "html.parser").get_text().split())


def test_it_is_theirs_and_says_nothing_of_ours(folder):
    pages = {page.stem: words(page) for page in (folder / "out").glob("*.html")}
    assert not [name for name, text in pages.items() if OURS.search(text) or TITLE not in text]
    for text in "Ann Example and Bo Example", "People tire", "CC BY 4.0", "by ourselves":
        assert text in pages["index"]
    assert "made with driftbandits" in pages["index"] and "Fading" in pages["colophon"]
    assert "Figure 1.1" in pages["songs"]


def test_it_holds_what_ran_and_nothing_private(folder):
    out = folder / "out"
    held = {p.relative_to(out).as_posix(): p.read_bytes() for p in out.rglob("*") if p.is_file()}
    expected = {*FILES, "my_policy.py", "my_world.py", "notebooks/contents.yaml"} - {"answers.py"}
    assert {name.removeprefix("sources/") for name in held if name.startswith("sources/")} == {
        *expected,
        "requirements.txt",
        "rerun.json",
    }
    assert not [name for name, text in held.items() if re.search(b"PRIVATE|okapi|quagga", text)]
    assert checksum(folder / "clicks.csv") in words(out / "colophon.html")
    ran = json.loads(held["claims.json"])["versions"]["songs"]
    assert f"\nnumpy=={ran['numpy']}\n" in held["sources/requirements.txt"].decode()
    assert b"\njupyter-core==" in held["sources/requirements.txt"]  # needed only by a dependency


def test_a_referee_reruns_it_from_the_folder_alone(folder, tmp_path, monkeypatch, capsys):
    log = shutil.copy(folder / "clicks.csv", tmp_path / "sent.csv")
    monkeypatch.chdir(shutil.copytree(folder / "out", tmp_path / "received"))
    assert "driftbandits rerun . --with FILE" in words(Path("colophon.html"))
    assert "needs clicks.csv" in refusal(capsys, "rerun", ".")
    assert "differs from every file" in refusal(capsys, "rerun", ".", "--with", "index.html")
    assert main(["rerun", ".", "--with", str(log)]) == 0
    assert "No parameter, version, verdict or estimate differs" in capsys.readouterr().out
    for name in "claims.json", "sources/rerun.json", "data/songs/curves.svg":
        assert Path("rerun", name).read_bytes() == Path(name).read_bytes()
    Path("sources/my_world.py").write_text("edited")
    assert "changed after the build" in refusal(capsys, "rerun", ".", "--with", log)


def test_a_figure_and_a_table_come_in_forms_for_a_paper(folder):
    data, page = folder / "out/data/songs", (folder / "out/songs.html").read_text("utf-8")
    for name in "curves.pdf", "curves.svg", "means.tex":
        assert f'href="data/songs/{name}"' in page and (data / name).is_file()
    (sheet,) = PdfReader(data / "curves.pdf").pages
    assert "/Type3" not in str(
        [f.get_object() for f in sheet["/Resources"].get("/Font", {}).values()]
    )
    assert not sheet.images and sheet.mediabox.width == pytest.approx(6 * 72, abs=1)
    assert "<!-- regret" in (data / "curves.svg").read_text("utf-8").lower()
    assert '"svg"' not in (folder / "out/notebooks/songs.ipynb").read_text("utf-8")


def test_a_readers_text_stays_text_in_latex():
    rows = [[verbatim(r"\input{x} $a$ 5% a_b & c|d"), -1.5], ["[x] **y** $\\beta_1$", "2×10⁻⁸"]]
    lines = booktabs(markdown_table(rows, ["#", "★"])).splitlines()
    assert lines[1:5] == [r"\begin{tabular}{lr}", r"\toprule", r"\# & $\star$ \\", r"\midrule"]
    assert lines[5] == (
        r"\texttt{{\textbackslash}input\{x\} \$a\$ 5\% a\_b \& c\textbar{}d} & $-$1.5 \\"
    )
    assert lines[6] == r"{}[x] \textbf{y} $\beta_1$ & 2{\texttimes}10$^{-8}$ \\"


def test_our_chapter_keeps_our_statement_and_its_number(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    ours = nbformat.read(Book().source("appendix_ceiling").with_suffix(".ipynb"), 4)
    theirs = new_notebook(cells=[new_markdown_cell("# Mine"), new_code_cell("1")])
    write_report(Book(folder), {"appendix_ceiling": ours, "mine": theirs}, tmp_path)
    for page in words(tmp_path / "index.html"), words(tmp_path / "colophon.html"):
        assert TITLE in page and "by ourselves" in page and "Language models wrote that" in page
    number = Book().chapters().index("appendix_ceiling") + 1
    assert f"Figure {number}.1" in words(tmp_path / "appendix_ceiling.html")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 2", "has format 2"),
        ("titel: x", "Did you mean 'title'"),
        ("title: a: b", "study.yaml, line 1"),
        ("title: [a]", "give text"),
        ("include: [../x]", "no file in this folder"),
    ],
)
def test_a_bad_study_file_is_refused_before_any_work(book, capsys, text, message):
    Path("study.yaml").write_text(text)
    assert message in refusal(capsys, "report")


@pytest.mark.slow
@pytest.mark.usefixtures("chromium")
def test_the_pages_and_the_handout_are_theirs_too(folder, tmp_path, monkeypatch):
    monkeypatch.chdir(folder)
    assert browser.problems(folder / "out") == []
    executed = {"songs": nbformat.read("out/notebooks/songs.ipynb", 4)}
    pdf = PdfReader(write_report(Book(folder), executed, tmp_path, FORMATS["pdf"]))
    text = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    assert pdf.metadata.title == TITLE and not OURS.search(text)
    for expected in "Ann Example", "Made with driftbandits", "by ourselves", "1. Tired songs":
        assert expected in text
