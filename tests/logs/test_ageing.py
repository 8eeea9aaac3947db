import numpy as np
import pandas as pd
import pytest
from helpers import public_data, refusal

from driftbandits.cli import main
from driftbandits.logs.ageing import ageing, log_world
from driftbandits.logs.example import write_example
from driftbandits.logs.reading.read import LogOptions, read_log


@pytest.fixture
def example(tmp_path):
    write_example(tmp_path / "log.csv")
    return tmp_path / "log.csv"


def test_a_changing_mix_is_not_mistaken_for_decay(tmp_path):
    rows = [  # no item ever fades, but the good ones leave early
        (start + age, f"item {start}", 100 if start % 2 else 20, 1000)
        for start in range(20)
        for age in range(4 if start % 2 else 32)
    ]
    pd.DataFrame(rows, columns=["time", "item", "clicks", "impressions"]).to_csv(tmp_path / "a.csv")
    by_age = ageing(read_log(tmp_path / "a.csv", LogOptions()))
    assert by_age.pooled[-1].high < 0.6
    assert [band.mean for band in by_age.within] == pytest.approx(
        [1] * len(by_age.within), abs=1e-4
    )


def test_the_examples_true_decay_and_arrivals_are_recovered(example):
    log = read_log(example, LogOptions())
    rows = pd.read_csv(example, parse_dates=["timestamp"])
    numbers = np.array([int(item.split()[1]) for item in log.items])
    assert log.there_at_start.tolist() == (numbers <= 6).tolist()
    assert log.clicks.sum() == rows["clicks"].sum()
    by_age = ageing(log)
    youngest, oldest = (np.arange(*np.round(by_age.edges[at] / 3600)) for at in ([0, 1], [-2, -1]))
    truth = np.mean((1 + oldest / 8) ** -0.5) / np.mean((1 + youngest / 8) ** -0.5)
    assert by_age.within[-1].mean == pytest.approx(truth, rel=0.15)
    assert by_age.pooled[-1].low > truth

    articles = log_world(log, by_age, 24_000).drawn(0, 0)
    assert articles.birth == pytest.approx(1 + 400 * (numbers - 6).clip(0), abs=1)
    expected_clicks = np.nansum(articles.rates_at(np.arange(50, 24_000, 100)), axis=0) * 100
    assert np.abs(expected_clicks - log.clicks).sum() < 0.1 * log.clicks.sum()


def test_the_command_recommends_a_policy_and_calls_it_semi_synthetic(example, capsys):
    assert (
        main(["run", "log", str(example), "--policy", "random", "--policy", "ucb", "--runs", "3"])
        == 0
    )
    output = capsys.readouterr().out
    assert "Recommended: ucb. It leads the runner-up, random" in output
    assert "semi-synthetic" in output


def test_the_log_is_never_overwritten(example, capsys):
    assert "would overwrite the log" in refusal(capsys, "run", "log", example, "--csv", example)


@pytest.mark.parametrize("clicks", [0, 1])
def test_too_few_clicks_are_counted_and_not_ranked(tmp_path, capsys, clicks):
    (tmp_path / "a.csv").write_text(f"time,item,click\n1,a,{clicks}\n2,b,0\n")
    assert main(["run", "log", str(tmp_path / "a.csv")]) == 0
    assert f"Too few clicks to rank policies: the log has {clicks}," in capsys.readouterr().out


def test_the_open_bandit_sample_has_too_few_clicks(capsys):
    assert main(["run", "log", str(public_data("open-bandit-random-men.csv"))]) == 0
    output = capsys.readouterr().out
    assert "10,000 impressions and 46 clicks on 34 items" in output
    assert "Too few clicks to rank policies: the log has 46," in output
