"""The chapter on real curves, built from a small file in the publisher's layout."""

import csv
import json

import nbformat
import numpy as np
import pandas as pd
import pytest

from driftbandits.cli import main
from driftbandits.edition import notes
from driftbandits.logs.news_popularity import worlds
from driftbandits.loop import simulate
from driftbandits.races.catalogue import parse_policy
from driftbandits.studies.rivals import CLOCKS, OTHERS

HORIZON, RUNS, SEED = 300, 3, 5


def burst(hour, height):
    """New shares in each 20 minutes after the first hour: a fading trickle, and a two-hour burst."""
    gains = np.repeat([3, 2, 1], 47)
    gains[3 * (hour - 1) : 3 * (hour + 1)] += height
    return gains


# Five popular articles, of which two peak late, and one that gains only 19 shares.
POPULAR = [burst(hour, height) for hour, height in [(1, 4), (3, 7), (4, 5), (26, 9), (13, 6)]]
GAINS = np.array([*POPULAR, np.arange(141) < 19], float)


def publish(path):
    """Running totals on top of a backlog, with -1 until an article is first seen."""
    totals = 500 + np.pad(np.vstack([GAINS, burst(20, 50)]), [(0, 0), (3, 0)]).cumsum(axis=1)
    totals[:, :2], totals[-1, :10] = -1, -1  # the extra article is first seen too late to count
    table = pd.DataFrame(totals.astype(int), columns=[f"TS{k}" for k in range(1, 145)])
    table.to_csv(path, index_label="IDLink", quoting=csv.QUOTE_NONNUMERIC)


@pytest.mark.slow
def test_the_chapter_is_computed_from_the_reader_s_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    publish("Facebook_Mine.csv")
    values = f"-p data Facebook_Mine.csv -p horizon {HORIZON} -p runs {RUNS} -p seed {SEED}"
    assert main(f"report decaying_real --profile quick --out out {values}".split()) == 0

    notebook = nbformat.read("out/notebooks/decaying_real.ipynb", as_version=4)
    said = " ".join(out.data.get("text/markdown", "") for out in notes.outputs(notebook))
    said = " ".join(said.split())
    assert "We keep 6 articles, of which 5 gain at least 20 more shares." in said
    assert "40% of popular articles peak after their sixth hour" in said
    figures = [each["name"] for each in notes.details(notebook, "figure")]
    assert figures == ["real-fading", "sample-curves", "real-ranking"]
    (claim,) = json.loads((tmp_path / "out/claims.json").read_text(encoding="utf-8"))["claims"]
    assert claim["changed"] == ["data", "horizon"]

    # At the setting that the table gives, UCB's regret follows from the gains without the file.
    (table,) = notes.details(notebook, "table")
    rows = {label: cells for label, *cells in json.loads(table["data"])["rows"]}
    assert {regret["n"] for regret, _ in rows.values()} == {RUNS}
    (regret, setting), (_, scoring) = rows["UCB"], worlds(GAINS, HORIZON)
    ucb = parse_policy(f"ucb:{setting}", scoring)
    again = [simulate(scoring, ucb, SEED, run)["regret"] for run in range(RUNS)]
    assert regret["mean"] == pytest.approx(np.mean(again), rel=1e-5)

    means = {label: regret["mean"] for label, (regret, _) in rows.items()}
    ratio = min(means[k] for k in CLOCKS) / min(means[k] for k in OTHERS)
    assert claim["estimates"][0]["mean"] == pytest.approx(ratio)
