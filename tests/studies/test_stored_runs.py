import json

import pandas as pd
import pytest

from driftbandits import EvolvingWorld, InputError, NewsWorld
from driftbandits.loop import simulate
from driftbandits.races.catalogue import parse_policy
from driftbandits.review.publish_claims import METER, PROBE
from driftbandits.studies import pools, results_file
from driftbandits.studies.protocols import STUDIES
from driftbandits.studies.stored_runs import StoredRuns, describe

KINDS = {kind.__name__: kind for kind in (NewsWorld, EvolvingWorld)}
POOLS = [*pools.familiar(10**6).values(), *pools.unseen(10**6).values()]
WORLD = NewsWorld(horizon=500)


@pytest.mark.parametrize("name", sorted(STUDIES.keys() - {"real"}))  # tests/logs has that one
def test_a_sample_of_the_stored_rows_is_reproduced_exactly(name):
    rows, about = results_file.load(name)
    assert {"command", "seeds", "versions"} <= about.keys()
    shuffled = rows.sample(frac=1, random_state=0)
    one_of_each_policy = shuffled[~shuffled["policy"].str.partition(":")[0].duplicated()]
    for row in pd.concat([one_of_each_policy, shuffled.drop_duplicates("world").head(9)]).to_dict(
        "records"
    ):
        fields = dict(about["worlds"][row["world"]])
        pooled = [world for world in POOLS if describe(world) == fields]
        world = pooled[0] if pooled else KINDS[fields.pop("kind")](**fields)
        again = simulate(world, parse_policy(row["policy"], world), row["seed"], row["run"])
        assert [results_file.rounded(again[c]) for c in ("regret", "reward")] == [
            row["regret"],
            row["reward"],
        ]


def test_stored_runs_are_reused_and_the_rest_computed(tmp_path):
    first = StoredRuns("study", folder=tmp_path)
    before = first.results(WORLD, ["ucb"], runs=3, seed=0).to_frame()
    first.save()
    second = StoredRuns("study", fresh=lambda world: 1, folder=tmp_path)
    assert second.runs_held(WORLD, 0, ["ucb"]) == 3
    assert second.runs_held(WORLD.but(max_ctr=0.1), 0, ["ucb"]) == 0
    assert second.results(WORLD, ["ucb"], runs=4, seed=0).to_frame().head(3).equals(before)
    assert "2 runs were computed for this build and 2 come" in second.provenance()
    assert "every recomputed run equals its stored row" in second.provenance()


def test_only_the_checked_policies_are_recomputed(tmp_path):
    first = StoredRuns("study", folder=tmp_path)
    first.results(WORLD, ["ucb:c=1", "random"], runs=2, seed=0)
    first.save()
    second = StoredRuns("study", folder=tmp_path, checked=["ucb"])
    second.results(WORLD, ["ucb:c=1", "random"], runs=3, seed=0)
    computed = sorted((policy, run) for _, policy, _, run in second.computed)
    assert computed == [("random", 2), ("ucb:c=1", 0), ("ucb:c=1", 1), ("ucb:c=1", 2)]


def test_format_1_opens_and_a_stale_row_is_noticed(tmp_path):
    header = '# {"format": 1, "worlds": [{"kind": "NewsWorld", "horizon": 500}]}\n'
    (tmp_path / "old.csv").write_text(
        f"{header}world,policy,seed,run,regret,reward\n0,ucb,0,0,1.5,2\n"
    )
    trusting = StoredRuns("old", fresh=lambda world: 0, folder=tmp_path)
    assert trusting.results(WORLD, ["ucb"], 1, 0).mean("ucb").mean == 1.5
    checking = StoredRuns("old", folder=tmp_path)
    checking.results(WORLD, ["ucb"], 1, 0)
    assert "0 of the 1 recomputed" in checking.provenance()


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "new.csv").write_text('# {"format": 2}\n')
    with pytest.raises(InputError, match="upgrade"):
        results_file.load("new", tmp_path)


def test_a_claims_cost_counts_each_stored_run_once(tmp_path, monkeypatch, capsys):
    first = StoredRuns("study", folder=tmp_path)
    first.results(WORLD, ["ucb"], runs=3, seed=0)
    first.save()
    monkeypatch.setattr(StoredRuns, "results", StoredRuns.results)  # so that it is put back
    exec(METER, kernel := {})
    second = StoredRuns("study", fresh=lambda world: 1, folder=tmp_path)
    for runs in 2, 5:
        second.results(WORLD, ["ucb"], runs=runs, seed=0)
    exec(PROBE, kernel)
    assert json.loads(capsys.readouterr().out)[1] == {"study 0": 2 * WORLD.horizon}
