import re
import subprocess
import sys

import pytest

from driftbandits import EvolvingWorld, InputError
from driftbandits import notebook as nb
from driftbandits.book.contents import Book
from driftbandits.notebook import kinds

CELL = """
profile: Profile = "quick"
seed: Seed = 0
runs: Runs = None
repeats: Runs = 3
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None
delta: Step = 0.01
K: int = 2
width: float | None = 1
name: str = "a: b"
sizes: list[int] = [1, 2]
flag: bool = True
anything = 0
"""


def given(cells, injected="", **by_profile):
    return nb.parameters(cells(CELL, f"# Parameters\n{injected}", "LATER = 1"), **by_profile)


def test_every_declared_parameter_arrives_in_its_type(cells):
    p = given(cells, "K = '1e3'; name = 7; sizes = '[3]'; flag = 'false'; anything = '[1, a]'")
    got = p.K, p.width, p.name, p.sizes, p.flag, p.anything
    assert repr(got) == "(1000, 1.0, '7', [3], False, [1, 'a'])"
    assert not hasattr(p, "LATER")


def test_the_kind_decides_what_a_name_means(cells):
    assert given(cells, "delta = 2").world(EvolvingWorld).delta == 2  # though there is a K
    with pytest.raises(InputError, match="delta = 2: it must be less than 1"):
        nb.parameters(cells("delta: Risk = 2"))


@pytest.mark.parametrize(
    ("injected", "message"),
    [
        ("K = 1.5", "K = 1.5"),
        ("seed = None", "seed needs a value"),
        ("initial = [0.2, 0.2, 0.6]", "give 2 shares"),
        ("widht = 1", "Did you mean 'width'"),
    ],
)
def test_a_bad_value_is_refused_by_name(cells, injected, message):
    with pytest.raises(InputError, match=message):
        given(cells, injected)


def test_changes_are_counted_from_the_profile_s_defaults(cells, shown):
    same = "runs = 20; matrix = '[[0.8,0.4],[0.2,0.7]]'"
    p = given(cells, f"profile = 'standard'; {same}; repeats = 4; anything = 1", runs=(6, 20, 50))
    assert (p.changed(), p.changed("matrix", "runs", "repeats")) == (["anything"], ["repeats"])
    recorded = shown["parameters"][1]
    assert recorded["changed"] == ["profile", "repeats", "anything"]
    assert (recorded["values"]["anything"], recorded["defaults"]["anything"]) == (1, 0)
    with pytest.raises(InputError, match="Did you mean 'matrix'"):
        p.changed("matrx")


def test_a_cell_that_is_edited_and_run_again_replaces_the_first(cells):
    p = nb.parameters(cells("seed: Seed = 0\nold = 1", "seed: Seed = 5\nnew = 2"))
    assert (p.seed, p.new, hasattr(p, "old")) == (5, 2, False)


def test_a_kernel_without_history_gives_the_same_values(cells):
    assert repr(nb.parameters(cells(CELL, history=False))) == repr(given(cells))


def test_the_manual_s_chapter_runs_as_a_script_with_an_injected_value(tmp_path):
    manual = (Book().root / "docs/notebook.md").read_text()
    assert [name for name in (*nb.__all__, *kinds.__all__) if name not in manual] == []
    chapter = re.search(r"```python\n(.*?)```", manual, re.S)[1]
    (tmp_path / "pasted.py").write_text(chapter.replace("= 1.1\n", "= 1.1\nmargin = 0.01\n"))
    printed = subprocess.check_output([sys.executable, tmp_path / "pasted.py"], text=True)
    assert "This run changes `margin`. Verdict: **does not hold here**" in printed


def test_a_later_constant_is_not_taken_for_the_parameters_cell(cells):
    assert nb.parameters(cells("size = 3", "CLOSE: float = 1.5")).size == 3
