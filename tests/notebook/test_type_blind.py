import pytest

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.notebook.sliders.grid import grid

MARKED = "Blind (ignores the type)"


@pytest.fixture(scope="module")
def race():
    field = {"Blind": "random", "Aware": "thompson"}
    return db.run(db.EvolvingWorld(horizon=300), field, runs=8, jobs=1)


def test_keys_stay_plain(race):
    assert list(race) == list(race.to_frame()["policy"].unique()) == ["Blind", "Aware"]
    assert list(race.to_frame()) == ["policy", "run", "regret", "reward", "final_share"]


def test_one_type_needs_no_mark():
    assert "ignores" not in str(db.run(db.NewsWorld(horizon=300), ["random"], runs=2, jobs=1))


def test_every_sentence_has_the_mark(race):
    for said in (
        race,
        db.by_world([race, race]),
        race.renamed({"Other": "Blind"}).renamed({"Blind": "Other"}),
        nb.versus(race, "Aware", "Blind"),
        nb.ahead("Blind", "Aware", race.difference("Blind", "Aware")),
        nb.times(race, "Blind", "Aware"),
        nb.best(race, ["Blind"]),
        nb.record("Aware", None, race),
        nb.record("Blind", None, {"here": race, "there": race}),
        nb.record("Aware", None, race).wins_all.keys(),
    ):
        assert str(said).count(MARKED) == str(said).count("ignores") == 1


def test_tuning_says_so_too():
    tuned = db.run(db.EvolvingWorld(horizon=50), {"Blind": "exp3s:switches=1|2"}, runs=2, jobs=1)
    assert MARKED in tuned.choices()[0]


def test_rows_columns_and_cells_have_the_mark(race, capsys):
    for rows in (
        {k: {"gap": race.difference(k, "Blind")} for k in race},
        nb.record("Aware", None, {"here": race}).means,
        {"here": {"rival": "Blind", "gap": race.difference("Aware", "Blind")}},
    ):
        nb.table("marks", rows, "Marks.")
        out = capsys.readouterr().out
        assert out.count(MARKED) == out.count("ignores") == 1


def test_figures_have_the_mark(race):
    curves, points, ranking = nb.plots.figure(3)
    nb.plots.curves(curves, race)
    for label in race:
        nb.plots.points(points, [1], [race.mean(label)], label)
    nb.plots.ranking(ranking, {k: race.ratio(k, "Blind") for k in race})
    rows = [{"x": 1, "y": race.mean(k), "policy": k, "at": at} for k in race for at in (0, 1)]
    for names in (
        curves.get_legend_handles_labels()[1],
        points.get_legend_handles_labels()[1],
        [each.get_text() for each in ranking.get_yticklabels()],
        list(grid(rows, "x", "y", "policy", {"at": 0}).series),
    ):
        assert names == [MARKED, "Aware"]
