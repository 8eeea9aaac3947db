import re

import numpy as np
import pandas as pd
import planted
import pytest
from helpers import public_data, refusal

import driftbandits as db
from driftbandits.cli import main
from driftbandits.engine.results import Results
from driftbandits.logs import click_log, recommend
from driftbandits.logs.example import front_page
from driftbandits.loop import plainly
from driftbandits.stats import mean


@pytest.fixture
def saved(tmp_path):
    front_page(days=7, fading=0.7).to_csv(tmp_path / "log.csv", index=False)
    return tmp_path / "log.csv"


def test_the_gain_is_over_the_top_slot_and_free_of_position():
    """Three items at a time, of rates 3, 2 and 1, with the middling one on top: the best gains half."""
    notice, rng = {1: 1, 2: 0.5, 3: 0.25}, np.random.default_rng(0)
    rows = [
        (
            10 * week + day,
            f"{week} {rate}",
            slot,
            shown,
            rng.binomial(shown, rate / 50 * notice[slot]),
        )
        for week in range(12)
        for day in range(10)
        for slots, shown in [((2, 1, 3), 10**6), (rng.permutation([1, 2, 3]), 10**4)]
        for rate, slot in zip((3, 2, 1), slots, strict=True)
    ]
    log = db.ClickLog.of(
        pd.DataFrame(rows, columns=["time", "item", "slot", "impressions", "clicks"])
    )
    site = log.site(12_000)
    advice = recommend.Advice(db.run(site.world, ["random"]), site.earned)
    assert site.earned == pytest.approx(12_000 * 2 / 50 * np.mean([1, 0.5, 0.25]), rel=0.03)
    assert advice.gain("reward", "regret").mean == pytest.approx(0.5, abs=0.03)
    assert advice.gain("reward").mean == pytest.approx(0, abs=0.02)


def test_the_race_keeps_late_decay_and_the_real_arrivals():
    kind = planted.KNOWN["daily counts"]
    log = planted.read(kind.rows(0, 1))
    world = log.site(100_000).world
    late = np.median(world.curves[:, -1] / world.curves[:, 0])
    assert late == pytest.approx(np.exp(-kind.speed(1) * 144), rel=0.1)
    shown = log.log.cells.query("time < @log.log.first[30]")["impressions"].sum()
    assert world.arrivals[30] == pytest.approx(shown / log.log.impressions.sum())
    peaks = [world.drawn(0, run).peak for run in (0, 1, 10)]
    assert (peaks[0] != peaks[1]).all() and (peaks[0] == peaks[2]).all()


@pytest.mark.parametrize("slots", [1, 2])
def test_the_model_for_a_race_is_not_fitted_until_it_is_needed(monkeypatch, slots):
    fitted, fit_to = [], click_log.fit_to
    monkeypatch.setattr(click_log, "fit_to", lambda *given: fitted.append(1) or fit_to(*given))
    rows = [(day, item, day % slots + 1, 5000, 100) for day in range(10) for item in "abc"]
    log = db.ClickLog.of(
        pd.DataFrame(rows, columns=["time", "item", "slot", "impressions", "clicks"])
    )
    assert log.ageing.fit is None and not fitted
    assert log.why_no_race is None and len(fitted) == (slots > 1)
    log.site(1000)
    assert len(fitted) == 1


def test_the_command_answers_first(saved, tmp_path, capsys):
    rates = tmp_path / "rates.csv"
    quick = ["--policy", "random", "--policy", "ucb:c=0.1", "--runs", "4", "--horizon", "20000"]
    assert main(["run", "log", str(saved), "--rates", str(rates), *quick]) == 0
    order = (
        "half-life of",
        "top slot",
        "No policy could",
        "Recommended: ucb:c=0.1. Its lead over random",
    )
    output = capsys.readouterr().out
    assert re.match(f"Items fade.*{'.*'.join(order)}.*semi-synthetic.*Columns read", output, re.S)
    table, bands = pd.read_csv(rates), db.ClickLog(saved).by_age()
    assert list(table) == ["age_from", "age_to", "rate", "relative", "low", "high"]
    assert table.iloc[-1].tolist() == pytest.approx(
        [*bands.iloc[-1][["age_from", "age_to", "rate"]], *bands["within"].iloc[-1][:3]]
    )


def test_the_log_is_never_overwritten(saved, capsys):
    for option in "--csv", "--rates":
        assert "would overwrite the log" in refusal(capsys, "run", "log", saved, option, saved)
    both = saved.with_name("out.csv")
    assert "same file" in refusal(capsys, "run", "log", saved, "--rates", both, "--csv", both)


def test_too_few_clicks_are_counted_and_not_ranked(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("time,item,click\n1,a,0\n2,b,0\n")
    assert main(["run", "log", str(tmp_path / "a.csv")]) == 0
    assert "Too few clicks to rank policies: the log has 0," in capsys.readouterr().out


def test_the_open_bandit_sample_has_too_few_clicks(capsys):
    assert main(["run", "log", str(public_data("open-bandit-random-men.csv"))]) == 0
    output = capsys.readouterr().out
    assert "10,000 impressions and 46 clicks on 34 items" in output
    assert "Too few clicks to rank policies: the log has 46," in output


@pytest.mark.parametrize(
    ("leads", "words"),
    [
        ([50] * 10, "Recommended: A. Its lead"),
        ([0, 100] * 5, "A, though the log cannot tell it from B."),
    ],
)
def test_a_lead_that_moves_with_the_curves_is_a_tie(monkeypatch, leads, words):
    regrets = {"A": np.zeros(30), "B": np.tile(leads, 3) + np.repeat([-1, 0, 1], 10)}
    race = Results({k: {"regret": 500 + each} for k, each in regrets.items()}, db.NewsWorld())
    monkeypatch.setattr(recommend, "run_worlds", lambda *_: [race])
    assert words in recommend.Advice(race, np.ones(10)).choice()


@pytest.mark.parametrize(
    ("clicks", "words"),
    [
        (101, r"could gain more than 1\.0% \[-\d"),
        (90, r"every rate would bring no clear gain: -10\.0% \[-1\d\.\d%, -\d"),
    ],
)
def test_the_most_that_could_be_gained_keeps_its_whole_interval(monkeypatch, clicks, words):
    table = {"reward": clicks - 20 + np.repeat([-10, 0, 10], 10), "regret": np.full(30, 20)}
    race = Results({"A": table}, db.NewsWorld())
    monkeypatch.setattr(recommend, "run_worlds", lambda *_: [race])
    assert re.search(words, recommend.Advice(race, np.full(10, 100)).worth("the site"))


def test_the_luck_of_the_runs_is_not_counted_as_doubt_in_the_curves():
    runs = np.array([49, 51, 49, 51])
    assert recommend.widened(runs, np.array([0, 40, 100, 140, 50, 90])) == pytest.approx(mean(runs))
    wider = recommend.widened(runs, np.array([0, 20] * 3))
    assert wider.high - 50 == pytest.approx(np.hypot(mean(runs).high - 50, 12.706 * 200**0.5), 1e-4)


def test_replay_scores_a_policy_as_on_a_site_with_less_traffic():
    site = db.NewsWorld(horizon=200_000, arms=20, initial_arms=20)
    thin = site.but(horizon=10_000)
    live, full = (db.run(w, ["ucb:c=0.1"])["ucb:c=0.1"]["reward"] / w.horizon for w in (thin, site))
    by_replay = db.replay(site, "ucb:c=0.1", rounds=10_000)
    assert by_replay.mean() == pytest.approx(live.mean(), rel=0.05)
    assert by_replay.mean() != pytest.approx(full.mean(), rel=0.05)


def test_replay_is_the_same_in_machine_code_as_items_come_and_go(monkeypatch):
    site = db.NewsWorld(horizon=20_000, arms=120, lifetime=0.2)
    quick = db.replay(site, "discounted-ucb", rounds=1000, runs=2)
    monkeypatch.setattr("driftbandits.decaying.log_replay.quickly", plainly)
    assert db.replay(site, "discounted-ucb", rounds=1000, runs=2).tolist() == quick.tolist()
