import numpy as np
import pandas as pd
import pytest
from helpers import public_data

from driftbandits import InputError
from driftbandits.logs import news_popularity
from driftbandits.loop import simulate
from driftbandits.races.catalogue import parse_policy
from driftbandits.studies import results_file


def test_a_steep_fall_is_fitted_by_both_laws():
    hours = (3.5 + np.arange(141)) / 3
    fits = news_popularity.summarise(np.tile(1000 * np.exp(-hours / 4), (3, 1)))["fits"]
    assert fits["exponential"]["parameters"] == [3000, 4]
    assert fits["square root"]["r2"] < 0.6


def test_a_backlog_is_no_gain_and_the_two_worlds_share_no_article(tmp_path):
    totals = 500 + np.outer([1, 2, 3, 4, 0, 9], np.arange(144))
    totals[:, :2], totals[5, :10] = -1, -1  # the last is tracked too late
    pd.DataFrame(totals, columns=[f"TS{k}" for k in range(1, 145)]).to_csv(tmp_path / "a.csv")
    gains = news_popularity.read_gains(tmp_path / "a.csv")
    assert gains.tolist() == [[rate] * 141 for rate in (1, 2, 3, 4, 0)]
    seen = []
    for world in news_popularity.worlds(gains, horizon=1000):
        articles = world.drawn(0, 0)
        rates = articles.rates_at(np.arange(1, 1001))
        seen.append(set(rates[~np.isnan(rates)].round(6)))
        assert np.median(articles.death - articles.birth) == 200
    assert seen == [{0.0375, 0.1125}, {0.075, 0.15}]


def test_another_file_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\n1,2\n")
    with pytest.raises(InputError, match="TS1 to TS144"):
        news_popularity.read_gains(tmp_path / "a.csv")


def test_smoothing_from_the_past_shows_no_burst_before_it_happens():
    gains = np.zeros((2, 141))
    gains[0, 70], gains[1] = 100, 3
    burst, steady = news_popularity.click_curves(gains, past_only=True)
    assert not burst[:70].any() and burst[70] == burst.max() > burst[90] > 0
    assert steady == pytest.approx(steady[0])
    assert news_popularity.click_curves(gains)[0, 65] > 0


def test_the_stored_results_come_from_the_publishers_file():
    gains = news_popularity.read_gains(public_data("news-popularity-facebook.csv"))
    rows, about = results_file.load("real")
    assert news_popularity.summarise(gains) == about["summary"]
    assert (about["summary"]["articles"], about["summary"]["popular"]) == (2867, 748)
    both = (news_popularity.worlds(gains, 10**6, past_only) for past_only in (False, True))
    worlds = {world.digest: world for pair in both for world in pair}
    assert list(worlds) == about["digests"]
    for row in rows.sample(4, random_state=0).to_dict("records"):
        world = worlds[about["worlds"][row["world"]]["digest"]]
        again = simulate(world, parse_policy(row["policy"], world), row["seed"], row["run"])
        assert results_file.rounded(again["regret"]) == row["regret"]
