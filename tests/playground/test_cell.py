"""A class's cell, as the file that the editor holds."""

import pytest

from driftbandits.errors import InputError
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.notebook import editing
from driftbandits.playground.cell import standing_alone

START = "import math\nimport numpy as np\nimport scipy\nfrom driftbandits import notebook as nb"


def test_it_takes_what_the_class_uses_and_nothing_else():
    cells = [
        START,
        "%matplotlib inline",
        "SIZE = 2 * 3\nrace = nb.say(1)\n\n# Why.\n@np.vectorize\ndef half(x):\n    return x / SIZE",
        "class Mine:\n    old = math.pi",
        "class Mine:\n    def f(self, math):  # kept\n        return [half(x) for x in math]\nprint(Mine)",
    ]
    assert standing_alone("Mine", cells).split("\n\n\n") == [
        "import numpy as np",
        "SIZE = 2 * 3",
        "# Why.\n@np.vectorize\ndef half(x):\n    return x / SIZE",
        "class Mine:\n    def f(self, math):  # kept\n        return [half(x) for x in math]\n",
    ]


def test_the_policy_is_the_last_class():
    cells = ["class Mine:\n    def f(self): return Helper()", "class Helper: pass"]
    assert standing_alone("Mine", cells).startswith("class Helper")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("scipy.special", "needs “import scipy”"),
        ("nb.say", "needs “from driftbandits import notebook"),
        ("p.horizon", "needs “p = nb.parameters"),
        ("nowhere", "uses nowhere, which no cell has defined"),
    ],
)
def test_what_the_page_could_not_run_is_named(body, words):
    cells = [START, "p = nb.parameters(globals())", f"class Mine:\n    def f(self): {body}"]
    with pytest.raises(InputError, match=words):
        standing_alone("Mine", cells)


def test_a_class_from_no_cell_is_refused():
    with pytest.raises(InputError, match="Mine is not a class that a cell defines"):
        standing_alone("Mine", ["from elsewhere import Mine"])


LAST = """class Last:
    def __init__(self, setting): pass
    def choose(self, t, user_type, arms, rng): return {}
    def update(self, t, user_type, arm, reward): pass
"""


@pytest.mark.parametrize(
    ("arm", "words"),
    [("int(scipy.__name__ > '')", "import scipy"), ("ARM[0]", "plays otherwise alone")],
)
def test_such_a_class_loses_its_playground_and_stops_nothing(arm, words, monkeypatch, capsys):
    cells, names = [START, "ARM = [0]\nARM[0] = 1", LAST.format(arm)], {"__name__": "__main__"}
    exec("\n".join(cells), names)
    monkeypatch.setattr(editing, "cells_run", lambda: cells)
    race = EvolvingWorld(horizon=100), {"BE": "be"}
    editing.playground(names["Last"], {"any": race}, challenge=race, runs=2).mark("be")
    said = capsys.readouterr().out
    assert "no playground here" in said and words in said and "Not yet" in said
