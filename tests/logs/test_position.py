import numpy as np
import pandas as pd
import pytest
from helpers import refusal

from driftbandits import ClickLog, NewsWorld
from driftbandits.cli import main
from driftbandits.engine.results import Results
from driftbandits.logs import recommend
from driftbandits.logs.ageing import ageing, smoothed_curves
from driftbandits.logs.example import front_page
from driftbandits.logs.reading.read import LogOptions, read_log


@pytest.fixture
def saved(tmp_path):
    def save(rows, *columns):
        frame = pd.DataFrame(rows, columns=columns or None)
        frame.to_csv(tmp_path / "log.csv", index=False)
        return tmp_path / "log.csv"

    return save


@pytest.mark.parametrize("fading", [0, 0.7])
def test_the_intervals_cover_the_truth_on_sites_that_put_fresh_items_first(saved, fading):
    covered, misled, estimates = 0, 0, []
    for seed in range(20):
        site = front_page(seed, fading, days=7)
        log = read_log(saved(site), LogOptions())
        by_age = ageing(log)
        site = site[site["item_id"].astype(str).isin(np.array(log.items)[~log.there_at_start])]
        born = site.groupby("item_id")["timestamp"].transform("min")
        hours = (site["timestamp"] - born).dt.total_seconds() / 3600
        bands = np.exp(-fading * hours / 24).groupby(
            pd.cut(hours + 0.5, by_age.edges / 3600), observed=True
        )
        truth = bands.mean().iloc[-1] / bands.mean().iloc[0]
        covered += by_age.within[-1].side(truth) == 0
        misled += by_age.unadjusted[-1].high < truth
        estimates.append(by_age.within[-1].mean / truth)
    assert covered >= 17  # fewer has a chance of 1.6% if the intervals are right
    assert misled == 20
    assert np.mean(estimates) == pytest.approx(1, abs=0.05)


def test_the_finding_says_whether_position_was_allowed_for(saved):
    site = front_page(fading=0)
    assert "allowing for position and the hour of the day, click rates show no clear trend" in (
        ClickLog(saved(site)).trend
    )
    renamed = saved(site.rename(columns={"slot": "where"}))
    assert "gives no positions" in ClickLog(renamed).trend
    assert "allowing for position" in ClickLog(renamed, position_column="Where").trend


def test_a_position_that_follows_from_the_age_is_named_and_not_fitted(saved):
    rows = [
        (born + age, born, age + 1, 1000, 100 // (age + 1))
        for born in range(40)
        for age in range(10)
    ]
    trend = ClickLog(saved(rows, "time", "item", "rank", "impressions", "clicks")).trend
    assert "position cannot be separated from age" in trend
    assert "allowing" not in trend


def test_the_hour_of_the_day_is_not_mistaken_for_age(saved):
    rows = [  # stories appear in the morning, and every one is clicked half as often after noon
        (
            pd.Timestamp(2025, 3, day, start + age),
            f"{day} {start}",
            1000,
            100 // (1 + (start + age >= 12)),
        )
        for day in range(1, 8)
        for start in range(6, 12)
        for age in range(10)
    ]
    bands = ClickLog(saved(rows, "time", "item", "impressions", "clicks")).by_age()
    assert bands["unadjusted"].iloc[-1].high < 0.7
    assert [band.mean for band in bands["within"]] == pytest.approx([1] * len(bands), abs=1e-3)


def test_the_curves_of_the_race_are_free_of_position(saved):
    log = read_log(saved(front_page(fading=0)), LogOptions())
    curves = smoothed_curves(log, ageing(log))
    assert np.median(curves[:, -8:].mean(axis=1) / curves[:, :8].mean(axis=1)) == pytest.approx(
        1, abs=0.15
    )


@pytest.mark.parametrize(("items", "scale", "cause"), [(1, 100, "items"), (8, 1, "clicks")])
def test_no_trend_is_declared_from_too_little(saved, items, scale, cause):
    rows = [(t, item, 1000, scale * (4 - t)) for item in range(items) for t in range(4)]
    trend = ClickLog(saved(rows, "time", "item", "impressions", "clicks")).trend
    assert trend.startswith(f"Too few {cause} to judge")


def test_rates_saves_the_adjusted_table(saved, tmp_path, capsys):
    path, rates = saved(front_page(fading=0)), tmp_path / "rates.csv"
    quick = ["--policy", "ucb", "--runs", "1", "--horizon", "100"]
    assert main(["run", "log", str(path), "--rates", str(rates), *quick]) == 0
    table, bands = pd.read_csv(rates), ClickLog(path).by_age()
    assert list(table) == ["age_from", "age_to", "rate", "relative", "low", "high"]
    assert table.iloc[-1].tolist() == pytest.approx(
        [*bands.iloc[-1][["age_from", "age_to", "rate"]], *bands["within"].iloc[-1][:3]]
    )
    assert "would overwrite the log" in refusal(capsys, "run", "log", path, "--rates", path)
    assert "same file" in refusal(capsys, "run", "log", path, "--rates", rates, "--csv", rates)


def race(lead):
    """B loses by about `lead` in each of four runs."""
    regrets = {"A": np.zeros(4), "B": lead + np.array([-1, 1, -1, 1])}
    return Results({label: {"regret": 500 + each} for label, each in regrets.items()}, NewsWorld())


def test_a_lead_that_moves_with_the_curves_is_a_tie():
    steady, moving = [race(50)] * 8, [race(lead) for lead in (0, 100) * 4]
    assert recommend.recommendation(race(50), again=steady).startswith("Recommended: A.")
    assert recommend.recommendation(race(50), again=moving).startswith(
        "It is a tie between A and B."
    )


def test_the_luck_of_the_runs_is_not_counted_as_error_in_the_curves():
    gap = race(50).difference("B", "A")
    assert recommend.widened(gap, np.array([[0, 100], [40, 140]])) == pytest.approx(gap)
    wider = recommend.widened(gap, np.array([[0, 0], [20, 20]]))
    assert wider.high - 50 == pytest.approx(
        np.hypot(gap.high - 50, 12.706 * np.sqrt(200)), rel=1e-4
    )


def test_resampling_keeps_the_showings_and_moves_the_clicks_by_their_noise(saved):
    cells = read_log(saved(front_page()), LogOptions()).counts
    for before, after in zip(cells, cells.resampled(np.random.default_rng(0)), strict=True):
        assert after["impressions"].equals(before["impressions"])
        moved = np.sum((after["clicks"] - before["clicks"]) ** 2)
        assert moved / before["clicks"].sum() == pytest.approx(1, abs=0.2)
