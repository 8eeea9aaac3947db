import numpy as np
import pandas as pd
import planted
import pytest

from driftbandits import ClickLog
from driftbandits.logs import ageing
from driftbandits.logs.example import edited_site, front_page

KINDS = planted.KNOWN | planted.UNSEEN


def log_of(rows, *columns):
    return ClickLog.of(pd.DataFrame(rows, columns=columns))


def oldest(log):
    return log.by_age()["within"].iloc[-1]


@pytest.mark.parametrize("fades", [0, 1])
@pytest.mark.parametrize(
    "kind", ["site trend", "weekend", "withdrawn after a trial", "average positions", "ranked page"]
)
def test_what_is_not_age_does_not_pass_for_it(kind, fades):
    """The benchmark counts how often the interval covers. Here it gets half as much room again."""
    estimate, truth = planted.trial(KINDS[kind], 0, fades)
    assert abs(np.log(estimate.mean / truth)) < 0.75 * np.log(estimate.high / estimate.low) < 0.3


def test_a_changing_mix_is_not_mistaken_for_decay():
    rows = [  # no item ever fades, but the good ones leave early
        (5 * start + age, f"item {start}", 100 if start % 2 else 20, 1000)
        for start in range(40)
        for age in range(4 if start % 2 else 32)
    ]
    bands = log_of(rows, "time", "item", "clicks", "impressions").by_age()
    assert bands["overall"].iloc[-1].high < 0.6
    assert [band.mean for band in bands["within"]] == pytest.approx([1] * len(bands), abs=0.02)


def test_the_interval_covers_items_that_get_better_as_well_as_a_site_that_does():
    estimate, _ = planted.trial(KINDS["later items are better"], 0, 0)
    assert estimate.mean < 0.95 < 1 < estimate.high


def exactly(curve, life=40):
    rows = [
        (3 * item + age, item, 10**5, round(2000 * (1 + item % 3) * curve(age)))
        for item in range(60)
        for age in range(life)
    ]
    return log_of(rows, "time", "item", "impressions", "clicks")


@pytest.mark.parametrize(
    ("curve", "words"),
    [
        (lambda age: 0.5 ** (age / 12), "Items fade, with a half-life of 12 time units ["),
        (lambda age: 0.5 ** (age / 90), "Items fade, but have no half-life in the 40 time units"),
        (lambda age: 1, "No half-life was found: items show no measurable fading"),
        (lambda age: 0.7 if 2 <= age < 10 else 1, "Items fade to 0."),
        (lambda age: 1 if age < 36 else 0.2, "Items fade, with a half-life of 3"),
        (lambda age: age < 2, "Items fade, with a half-life of 1."),
        (lambda age: 1 if age < 9 else 0.2, "Items fade, with a half-life of 8."),
        (lambda age: 1 + age / 20, "Items have no half-life: their click rates rise"),
        (
            lambda age: min(1 + age / 5, 2 * 0.5 ** ((age - 5) / 15)),
            "Items rise to a peak and then fade, with a half-life of 15 ",
        ),
    ],
)
def test_the_half_life_or_that_there_is_none(curve, words):
    assert exactly(curve).half_life.startswith(words)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ({"life": 8, "position": lambda s: (1 + s.age, np.full(60, 1 + s.age))}, "position"),
        ({"life": 14, "born": lambda s: 24 * (np.arange(60) // 3) + 8}, "the hour"),
        ({"life": 24, "born": lambda s: np.zeros(60, int)}, "the calendar"),
        ({"life": 96, "born": lambda s: np.arange(60) % 4}, "the calendar"),
    ],
)
def test_where_age_cannot_be_told_apart_there_is_no_number(kind, cause):
    log = planted.read(planted.Kind(**kind).rows(0, 0))
    assert log.trend.startswith(f"Age cannot be told from {cause}")
    assert np.isnan([band.mean for band in log.by_age()["within"]]).all()
    assert bool(log.why_no_race) == (cause == "position")
    if not log.why_no_race:
        assert log.site(1000).earned == pytest.approx(40, rel=0.15)


def test_an_evergreen_page_and_a_long_pause_change_nothing():
    rows = planted.Kind(life=12).rows(0, 1)
    rows["timestamp"] += 8000 * (rows["item_id"] > 30)
    always = pd.DataFrame({"timestamp": range(0, 8700, 24), "item_id": 99, "impressions": 99})
    log = planted.read(pd.concat([rows, always.assign(clicks=np.arange(len(always)) % 5)]))
    assert log.ageing.edges[-1] == 12 * 3600
    assert log.ageing.half_life.side(3600 * 12 / 1.7 * np.log(2)) == 0


def test_items_that_keep_to_their_slots_are_not_raced():
    rows = planted.Kind(life=24, position=lambda s: (1, np.arange(60) % 4)).rows(0, 1)
    assert "in another position" in planted.read(rows).why_no_race


def test_the_finding_says_whether_position_was_allowed_for():
    site = front_page(days=7)
    assert "allowing for position" in ClickLog.of(site).trend
    renamed = site.rename(columns={"slot": "where"})
    assert "has no positions" in ClickLog.of(renamed).trend
    assert "allowing for position" in ClickLog.of(renamed, position_column="Where").trend


def test_positions_may_have_names():
    site = front_page(days=7)
    named = site.assign(slot=site["slot"].replace({1: "hero", 3: "aside"}))
    numbers, names = ClickLog.of(site), ClickLog.of(named)
    assert oldest(names).mean == pytest.approx(oldest(numbers).mean, rel=1e-3)
    assert names.site().earned.mean() == pytest.approx(numbers.site().earned.mean(), rel=0.01)


def test_the_examples_decay_and_arrivals_are_recovered():
    log = ClickLog.example()
    early = log.by_item().query("there_at_start")["item"]
    assert set(early) <= {f"story {number}" for number in range(1, 7)} and len(early) > 2
    assert log.by_item()["clicks"].sum() == edited_site()["clicks"].sum()
    assert log.ageing.half_life.side(24 * 3600) == 0


def test_some_items_stand_for_all_in_a_huge_log(monkeypatch):
    monkeypatch.setattr(ageing, "MOST_CELLS", 2000)
    log = planted.read(planted.Kind(200, 24).rows(0, 1))
    assert oldest(log).n < 70
    assert log.ageing.half_life.mean / 3600 == pytest.approx(24 / 1.7 * np.log(2), rel=0.15)
    assert log.site(1000).world.arms == 200


@pytest.mark.parametrize(("items", "scale", "cause"), [(1, 100, "items"), (8, 1, "clicks")])
def test_no_trend_is_declared_from_too_little(items, scale, cause):
    rows = [(t, item, 1000, scale * (4 - t)) for item in range(items) for t in range(4)]
    trend = log_of(rows, "time", "item", "impressions", "clicks").trend
    assert trend.startswith(f"Too few {cause} to judge")
