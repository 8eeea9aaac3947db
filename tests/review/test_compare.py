import json

import numpy as np
import pytest
from helpers import refusal
from scipy.stats import sem, t, ttest_ind

from driftbandits import stats
from driftbandits.cli import main
from driftbandits.edition.records import Compared
from driftbandits.notebook import above
from driftbandits.notebook.claims import _recorded
from driftbandits.records.outputs import plain
from driftbandits.review.estimates import moves, p_value


def estimate(mean, half=1.0, n=100, name="gap"):
    return {"name": name, "mean": mean, "low": mean - half, "high": mean + half, "n": n}


def claim(*estimates, id="c/it", verdict="reproduced"):
    return {"id": id, "verdict": verdict, "estimates": estimates}


@pytest.fixture
def compare(tmp_path, capsys):
    def run(*builds):
        for name, build in zip("ab", builds, strict=True):
            (tmp_path / name).mkdir()
            (tmp_path / name / "claims.json").write_text(json.dumps({"format": 1} | build))
        return main(["compare", str(tmp_path / "a"), str(tmp_path / "b")]), capsys.readouterr().out

    return run


def test_equal_builds_exit_0_whatever_the_last_bits(compare):
    status, text = compare(*({"claims": [claim(estimate(x))]} for x in (5, 5 + 1e-11)))
    assert status == 0
    assert "No parameter, version, verdict or estimate differs" in text


def test_other_differences_are_listed_but_exit_0(compare):
    status, text = compare(
        *(
            {
                "claims": [
                    claim(estimate(5 + k), estimate(9 * k, name="far"), estimate(k, 0, 0, "bound"))
                ],
                "parameters": {"c": {"seed": k, "runs": 100}},
                "versions": {"c": {"numpy": f"2.{k}"}},
            }
            for k in (0, 1)
        )
    )
    assert status == 0
    assert "seed: 0 -> 1, in c\n" in text
    assert "numpy: 2.0 -> 2.1, in c\n" in text
    assert "runs:" not in text
    lines = {line.split(":")[0].strip(): line for line in text.splitlines()}
    assert "within chance" in lines["gap"]
    assert "MORE THAN CHANCE" in lines["far"]
    assert "exact" in lines["bound"]
    assert "independent" in text


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ([claim(verdict="not reproduced")], "c/it: reproduced -> not reproduced"),
        ([claim(), claim(id="c/new")], "c/new: reproduced, only in"),
        ([], "c/it: reproduced, only in"),
    ],
)
def test_a_verdict_that_differs_or_is_missing_exits_1(compare, claims, message):
    status, text = compare({"claims": [claim()]}, {"claims": claims})
    assert status == 1
    assert message in text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no claims.json"),
        ('{"format": 1, "cla', "damaged"),
        ("[]", "not a build's record"),
        ('{"format": 1, "claims": [{"id": "x"}]}', "claims.0.verdict"),
        ('{"format": 2}', "format 2"),
    ],
)
def test_a_folder_that_is_no_build_exits_2(tmp_path, capsys, content, message):
    if content:
        (tmp_path / "claims.json").write_text(content)
    assert message in refusal(capsys, "compare", tmp_path, tmp_path)


def recorded(sample, name="x"):
    ends = t.interval(0.95, len(sample) - 1, sample.mean(), sem(sample))
    return Compared(name=name, mean=sample.mean(), low=ends[0], high=ends[1], n=len(sample))


def test_the_intervals_give_welchs_test():
    rng = np.random.default_rng(0)
    a, b = rng.normal(0, 1, 5), rng.normal(1, 3, 40)
    expected = ttest_ind(a, b, equal_var=False).pvalue
    assert p_value(recorded(a), recorded(b)) == pytest.approx(expected)


def test_many_estimates_do_not_raise_a_false_alarm():
    samples = np.random.default_rng(0).normal(size=(2, 200, 20))
    a, b = ([recorded(each, str(k)) for k, each in enumerate(side)] for side in samples)
    assert sum(p_value(x, y) < 0.05 for x, y in zip(a, b, strict=True)) > 3
    assert "none moved" in moves({"c": (a, b)})[1]


@pytest.mark.parametrize(
    "blank", [{"low": None, "high": None, "n": 1}, {"mean": None, "low": None, "high": None}]
)
def test_an_estimate_without_an_interval_is_not_judged(blank):
    lines, _ = moves({"c": ([Compared(**estimate(1) | blank)], [Compared(**estimate(50))])})
    assert "no interval to judge by" in lines[1]


@pytest.mark.parametrize(
    ("seed", "recorded_runs", "judgement"),
    [(0, True, "MORE THAN CHANCE"), (1, True, "within chance"), (0, False, "not judged")],
)
def test_builds_that_share_a_seed_are_paired(compare, seed, recorded_runs, judgement):
    luck, noise = np.random.default_rng(0).normal(size=(2, 100))

    def build(values, seed):
        found = _recorded("gap", above(stats.mean(values)))
        found["runs"] *= recorded_runs
        return {"claims": [claim(plain(found))], "parameters": {"c": {"seed": seed}}}

    assert f"; {judgement}" in compare(build(100 * luck, 0), build(100 * luck + 1 + noise, seed))[1]
