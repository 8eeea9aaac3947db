"""What the kit adds to a caption and to a claim's evidence."""

import pytest

import driftbandits as db
from driftbandits import notebook as nb


def of(runs):
    return nb.stats.mean(range(runs))


@pytest.mark.parametrize(
    ("cells", "added"),
    [
        ([1.5], ""),
        ([of(1)], " From 1 run."),
        ([of(20), of(20), 3], " From 20 runs, with 95% intervals."),
        ([of(2000), of(20)], " From 20 or 2,000 runs, with 95% intervals."),
        ([of(k) for k in (2, 3, 4, 5)], " From 2 to 5 runs, with 95% intervals."),
    ],
)
def test_a_table_counts_its_runs(shown, cells, added):
    nb.table("t", {"row": dict(enumerate(cells))}, "Regret")
    assert shown["caption"][0] == f"Regret.{added}"


def test_a_figure_counts_what_was_drawn_and_worlds_are_not_runs(shown):
    worlds = [db.EvolvingWorld(horizon=50, matrix=[[rate, 0.1]]) for rate in (0.4, 0.6, 0.8)]
    races = db.run_each(worlds, ["random"], runs=4, independent=True)
    left, right = nb.plots.figure(1, 2)
    nb.plots.curves(left, races[0])
    nb.plots.ranking(right, {"all": db.by_world(races).mean("random")})
    nb.show(left, "f", "Regret.", alt="Curves.")
    assert shown["caption"][0] == "Regret. From 4 runs or 3 worlds, with 95% intervals."


def test_a_caption_that_tells_of_its_sample_is_left_alone(shown):
    nb.table("t", {"row": {"a": of(5)}}, "Means of 5 runs with 95% intervals.")
    assert shown["caption"][0] == "Means of 5 runs with 95% intervals."


def test_a_caption_names_the_changes_that_it_rests_on(shown, cells):
    nb.parameters(cells("seed = 0\nc = 1\nk = 2", "# Parameters\nseed = 3\nc = 5"))
    for settings, added in (None, " This run changes `c`."), ("k", ""), ([], ""):
        nb.table("t", {"row": {"a": 1}}, "Regret.", settings=settings)
        assert shown["caption"][0] == f"Regret.{added}"


def test_a_logarithmic_axis_says_so(shown):
    ax = nb.plots.figure()
    ax.plot([1, 10], [1, 10])
    ax.set(xlabel="round", ylabel="regret", yscale="log")
    nb.show(ax, "f", "Regret.", alt="A line.")
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("round", "regret (log scale)")


@pytest.mark.parametrize(
    ("values", "evidence"),
    [
        ([2], "a: 2."),
        ([2, -1], "a: 2; b: -1. The test fails in 1 of the 2 cases (b)."),
        ([4, 1, 3, 2], "The narrowest pass is b: 1."),
        ([4, -1, -3, -2], "The worst case is c: -3. The test fails in 3 of the 4 cases."),
        ([of(20)], "a: 9.5 [6.6, 12.4]. From 20 runs."),
    ],
)
def test_evidence_has_a_default(shown, values, evidence):
    comparisons = {name: nb.above(value) for name, value in zip("abcd", values, strict=False)}
    nb.claim("c", "Me", "It is positive.", test="Above 0.", comparisons=comparisons)
    assert shown["claim"][1]["evidence"] == evidence


def test_a_headline_puts_the_summary_on_the_front_page(shown):
    nb.in_brief("A beats B", headline="Who wins?", about="c")
    assert shown["brief"][0] == "A beats B."
    assert shown["finding"] == ("**Who wins?** A beats B.", {"about": "c"})
