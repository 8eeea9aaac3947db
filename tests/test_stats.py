import numpy as np
import pytest

from driftbandits import stats


def test_mean_by_hand():
    half = 4.302653 / np.sqrt(3)  # Student's t with 2 degrees of freedom; deviation 1
    assert stats.mean([1, 2, 3]) == pytest.approx((2, 2 - half, 2 + half, 3))


def test_one_run_has_no_interval_and_decides_nothing():
    assert str(stats.mean([5])) == "5.0 [no interval]"
    assert stats.mean([5]).side() == stats.ratio([5], [1]).side(1) == 0


def test_a_ratio_to_zero_reads_as_undefined():
    assert f"{stats.ratio([0, 0], [0, 0]):.2f}" == str(stats.ratio([1, 2], [0, 0])) == "undefined"


def test_pairing_finds_a_small_steady_difference():
    assert stats.difference([11, 101, 1001.1], [10, 100, 1000]).side() == 1


def test_no_event_in_100_runs():
    assert stats.proportion([False] * 100).high == pytest.approx(1 - 0.025 ** (1 / 100))


def test_the_ratio_interval_covers_95_percent():
    rng = np.random.default_rng(0)
    bottom = rng.normal(10, 2, (1000, 8))
    top = 0.5 * bottom + rng.normal(0, 1, bottom.shape)
    covered = [stats.ratio(*pair).side(0.5) == 0 for pair in zip(top, bottom, strict=True)]
    assert 0.93 < np.mean(covered) < 0.97


def test_a_ratio_of_amounts_that_are_never_negative_is_not_either():
    assert stats.ratio([0, 0, 0, 9], [10, 11, 10, 11]).low == 0
    assert stats.ratio([-1, 0, 0, 9], [10, 11, 10, 11]).low < 0
