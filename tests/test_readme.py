"""The README's findings, held to report/results/claims.json."""

import re

import pytest

from driftbandits.book.contents import Book
from driftbandits.edition import published_claims

# The estimates that each finding quotes, in the order in which it quotes them.
QUOTED = {
    "decaying_experiment/better-when-large": ["Decaying-UCB-3 ÷ UCB, n = 10,000,000"],
    "decaying_stress/beats-forgetting": ["n = 1,000,000"],
    "theorem_checks/theory-covers-experiment": ["least bound ÷ trivial bound"],
    "evolving_theorems/mistake-forgiven": ["regret", "clicks behind Oracle"],
    "decaying_pooled/forecast-unseen-worlds": ["sudden drops ★"],
    "evolving_planner/planner-closes-gap": ["n = 50,000"],
    "evolving_planner/steering-costs-when-tied": ["Thompson − Planner"],
}
COUNTED = "evolving_experiments/rbae-beats-rivals"  # its finding counts estimates, and quotes none
HORIZON = re.compile(r"\bn = ([\d,]*\d)")
NUMBER = re.compile(r"(?<![\w.])[-−]?\d(?:[\d,.]*\d)?%?")


def findings():
    text = (Book().root / "README.md").read_text(encoding="utf-8")
    items = text.partition("## What it finds")[2].partition("\n## ")[0].split("\n- ")[1:]
    lines = (" ".join(each.partition("\n\n")[0].split()) for each in items)
    pairs = [re.fullmatch(r"(.*) `(\w+/[\w-]+)`", line).group(2, 1) for line in lines]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def published(id):
    """Every number of a finding, in order: any horizon, each mean with its interval, and the runs."""
    claim = published_claims.load()[id]
    estimates = {each.name: each for each in claim.estimates}
    if id == COUNTED:
        rival = [each for name, each in estimates.items() if name.startswith("REC by rates")]
        losses = [each for each in rival if each.high < 0]
        return [len(losses), len(rival), *{each.n for each in losses}]
    quoted = [estimates[name] for name in QUOTED[id]]
    [runs] = {each.n for each in quoted}
    if not runs:
        return [each.mean for each in quoted]
    stated = HORIZON.findall(quoted[0].name) or HORIZON.findall(claim.test)
    horizons = [int(n.replace(",", "")) for n in stated]
    return [*horizons, *(x for each in quoted for x in (each.mean, each.low, each.high)), runs]


def rounds_to(value, written):
    decimals = len(written.rstrip("%").partition(".")[2])
    return f"{value:,.{decimals}{'%' if '%' in written else 'f'}}" == written.replace("−", "-")


def agree(values, written):
    return len(values) == len(written) and all(map(rounds_to, values, written))


def test_every_finding_is_checked():
    assert set(findings()) == {*QUOTED, COUNTED}


@pytest.mark.parametrize("id", [*QUOTED, COUNTED])
def test_a_finding_has_its_estimates_numbers_in_order(id):
    values, written = published(id), NUMBER.findall(findings()[id])
    assert agree(values, written), f"{written} should be {values}"
