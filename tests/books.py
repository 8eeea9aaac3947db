"""A small book to build, and the whole one built."""

import os

import pytest
from filelock import FileLock

from driftbandits.book.contents import Book
from driftbandits.edition.gather import gather
from driftbandits.formats.forms import write_report

CHAPTER = """# %% [markdown]
# # A chapter
#
# $x^2$ and [the other one](evolving_other.ipynb).

# %%
from driftbandits import notebook as nb
from driftbandits.notebook import say
from driftbandits.notebook.kinds import Horizon, Matrix, Profile, Runs, Seed, Shares, Step

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 100  # rounds in a run
runs: Runs = None
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None
delta: Step = 0.01
flag = True

# %%
p = nb.parameters(globals(), runs=(1, 2, 3))
say(f"got {p.horizon!r} {p.runs!r} {p.flag!r} {p.matrix[0]!r}")
sign = {"sign": nb.above(-1)}
nb.claim("it", "My thesis", "A claim.", test="A test.", evidence=f"{p.runs} runs.", comparisons=sign)
"""
THEOREM = """# %%
from driftbandits.notebook.kinds import Risk

# %% tags=["parameters"]
profile = "quick"
delta: Risk = 0.05
"""


@pytest.fixture
def book(tmp_path, monkeypatch):
    """A small book in the current folder."""
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks/contents.yaml").write_text("Part: [evolving_one, evolving_other]\n")
    for name, text in {
        "evolving_one": CHAPTER,
        "evolving_other": CHAPTER,
        "theorem_x": THEOREM,
    }.items():
        (tmp_path / f"notebooks/{name}.py").write_text(text)
    monkeypatch.chdir(tmp_path)
    return Book(tmp_path)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of the whole book, rendered once from its stored outputs. Never write to it."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent
    folder = shared / "site"
    with FileLock(shared / "site.lock"):
        if not (folder / "index.html").exists():
            whole = Book()
            stored = [whole.source(chapter).with_suffix(".ipynb") for chapter in whole.chapters()]
            folder.mkdir(exist_ok=True)
            write_report(whole, gather(whole, stored), folder)
    return folder
