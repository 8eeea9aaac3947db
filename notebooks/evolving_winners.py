# %% [markdown]
# # Who wins where
#
# *Is RBAE good for every matrix?*
#
# Real recommendations are mostly ignored. Suppose that one restaurant pleases one diner in five and
# the other one in ten. The first is twice as good, yet the two are *rejected* at nearly the same
# rate, 80% against 90%. RBAE counts rejections. {cite:t}`deshpande2019` designed it for low rates
# and conclude that it does well whatever the matrix. This chapter computes how often it picks the
# wrong arm, shows how to make that rarer, and maps where each policy wins.

# %%
import math
from itertools import combinations

import numpy as np
from scipy import stats

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.engine.results import by_world
from driftbandits.evolving.commitment import (
    alternating_error,
    be_error,
    rbae_error,
    rbae_mistakes,
    rec_error,
)
from driftbandits.races.race import run_worlds
from driftbandits.studies.entrants import Entrants
from driftbandits.studies.grids import random_worlds
from driftbandits.studies.two_types import standing

from driftbandits.notebook.kinds import (  # isort: skip
    Horizon, Matrices, Matrix, Policies, Profile, Runs, Seed, Shares, Step, StepRoot, Worlds
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
runs: Runs = None
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None  # equal shares by default
delta: Step = 0.01
step_root: StepRoot = 2
matrices: Matrices = None  # random matrices for each law
policy: Policies = None  # yours, or a list, such as my_policy.py:MyPolicy
worlds: Worlds = "both"  # yours races here unless this is "decaying"

# %%
p = nb.parameters(globals(), "evolving_winners", runs=(30, 100, 1000), matrices=(50, 200, 1000))
world = p.world(db.EvolvingWorld)
learners = {"REC": "rec", "BE": "be", "RBAE": "rbae", "RBAE in turn": "rbae:draw=alternate"}
yours = Entrants(p, "evolving")


def mirrored(better, worse):
    """Two types with opposite tastes and the same two rates."""
    return world.but(matrix=[[better, worse], [worse, better]], initial=None)


# %% [markdown]
# ## The exact chance of a wrong commitment
#
# Follow one type, with two arms whose rates are $p > q$. Let $k$ be the count of clicks or rejections
# at which a policy stops. The paper's $3 \log 5000$ makes it 26.
#
# {prf:ref}`RBAE <algorithm-rejection-based>` shows both arms equally, so
# each rejection falls on the better arm with probability
# $\rho = (1-p)/(2-p-q)$, independently. It goes wrong if the better arm reaches $k$ first, that is,
# if it takes at least $k$ of the first $2k - 1$ rejections:
#
# $$
# P(\text{wrong}) = \sum_{j=k}^{2k-1} \binom{2k-1}{j} \rho^j (1-\rho)^{2k-1-j}.
# $$
#
# For $p = 0.2$ and $q = 0.1$, $\rho = 8/17$, and 51 tosses can hardly tell that from a fair coin.
#
# {prf:ref}`BE <algorithm-balanced>`
# goes wrong if the better arm needs more showings to collect $k$ clicks. The two waiting
# times are independent and negative binomial, so we sum over one of them; a tie counts half.
#
# {prf:ref}`REC <algorithm-random>`
# goes wrong if the worse arm has more clicks after $\tau$ rounds. The number of clicks is
# binomial, and each belongs to the better arm with probability $p/(p+q)$.

# %% [markdown]
# ### A repair: take the arms in turn
#
# When nearly every showing is rejected, RBAE's race to $k$ rejections is mostly a race to be *drawn* $k$
# times. The coin that picks the arm decides it, and the visitors hardly matter. So put the coin away.
# **RBAE in turn** uses it once for each type, and then alternates.


# %%
class RBAEInTurn:
    def __init__(self, setting, beta=3):
        self.max_S = beta * np.log(setting.horizon)
        self.S = np.zeros((setting.n_types, setting.n_arms))  # rejections
        self.last = {}  # the arm that each type saw last

    def choose(self, t, u, arms, rng):
        self.A = arms[self.S[u, arms] <= self.max_S]  # the survivors
        if u not in self.last:
            return self.A[int(rng.random() * len(self.A))]
        return min(self.A[self.last[u] < self.A], default=self.A[0])  # the next one round

    def update(self, t, u, i, click):
        self.last[u] = i
        if len(self.A) > 1:
            self.S[u, i] += 1 - click


short = world.but(horizon=min(p.horizon, 5000))
nb.same_choices(short, RBAEInTurn, "rbae:draw=alternate", seed=p.seed)

# %% [markdown]
# It goes wrong if the better arm needs fewer showings to collect $k$ rejections. That is BE's race with
# clicks and rejections swapped, so its error is BE's at the rates $1 - q$ and $1 - p$.

# %%
threshold, tau = 3 * math.log(max(world.horizon, 2)), math.isqrt(world.horizon)


def errors(better, worse):
    return {
        "REC": rec_error(better, worse, tau, share=0.5),
        "BE": be_error(better, worse, threshold),
        "RBAE": rbae_error(better, worse, threshold),
        "RBAE in turn": alternating_error(better, worse, threshold),
    }


pairs = [(0.95, 0.9), (0.8, 0.4), (0.2, 0.1), (0.1, 0.05)]
exact = {pair: errors(*pair) for pair in pairs}

# %% [markdown]
# To check the formulas, we count the runs that end with type 1 on its worse arm.

# %%
frozen = [mirrored(*pair).but(delta=0) for pair in pairs]  # REC's formula needs a fixed share
trials = run_worlds(frozen, learners, min(10 * p.runs, 10**4), p.seed)
wrong = {
    (pair, label): nb.stats.proportion(trial[label]["last_arm"][:, 0] == 1)
    for pair, trial in zip(pairs, trials, strict=True)
    for label in learners
}

# %% tags=["hide-input"]
nb.table(
    "wrong-commitments",
    {
        f"{label} at {pair[0]} and {pair[1]}": {"exact": exact[pair][label], "simulated": share}
        for (pair, label), share in wrong.items()
    },
    f"""The chance of keeping the worse arm: by formula, and as a share of
    {wrong[pairs[0], "BE"].n:,} runs with its 95% interval.""",
    corner="policy and rates",
    formats={"exact": ".4f", "simulated": ".3f"},
)
missing = sum(share.side(exact[pair][label]) != 0 for (pair, label), share in wrong.items())
agreement = (
    f"The exact value is outside {missing} of the {len(wrong)} intervals; one in twenty may miss by chance."
    if missing
    else f"All {len(wrong)} intervals hold the exact value."
)
nb.say(f"""
    {agreement} The formulas for BE and RBAE assume that the horizon is long enough for them to finish
    exploring.
""")

# %% [markdown]
# Counting clicks separates low rates well and high rates badly. Counting rejections does the opposite,
# so taking turns shrinks the blind spot but does not close it. Which pairs of rates fool which policy?

# %%
rates, chances = np.arange(1, 20) / 20, []
for q, r in combinations(rates, 2):
    for label, error in errors(r, q).items():
        chance = {"policy": label, "chance of keeping the worse": round(error, 4)}
        chances += [{"rate of arm 1": a, "rate of arm 2": b} | chance for a, b in [(q, r), (r, q)]]

# %% tags=["hide-input"]
opening = {"rate of arm 1": 0.1, "rate of arm 2": 0.2}
gaps = [dict.fromkeys(opening, rate) | {"policy": k} for rate in rates for k in learners]
nb.live(
    "wrong-arm",
    chances + gaps,
    f"""The exact chance of keeping the worse arm, at rates that you choose. At 0.1 and 0.2 it is
    {exact[0.2, 0.1]["RBAE"]:.3f} for RBAE and {exact[0.2, 0.1]["BE"]:.3f} for BE. Now try 0.8 and
    0.9. Where the rates are equal, neither arm is worse.""",
    alt="Four policies' chance of a wrong commitment against one arm's click rate.",
    x="rate of arm 2",
    y="chance of keeping the worse",
    series="policy",
    sliders=opening,
    looks={label: {"marker": nb.plots.look(label)["marker"]} for label in learners},
)

# %% [markdown]
# ## What an interval leaves out
#
# A rare mistake is a trap for the experimenter too. If no run in a sample commits wrongly, the mean
# is too low and the runs look alike, so the interval is narrow as well.
#
# Student's $t$ interval knows only the runs that it saw. Ours adds one more that it did not see, in which a
# type stays on its worse arm from start to end, and then weighs all the runs at random. The more runs there
# are, the less that one counts. We try both on many repeats of the paper's own experiment.
#
# To mark them we need the true mean, and the exact chance $P_u$ that type $u$ goes wrong supplies it. Let
# $C_u$ be roughly what that costs. From each run's regret take away $C_u$ if it went wrong, and add
# $P_u C_u$ whether it did or not. On average the two cancel, whatever $C_u$ is, but the rare jumps are gone.

# %%
paper, repeats = db.EvolvingWorld(), min(max(p.runs, 2), 200)
chance, cost = rbae_mistakes(paper, 3 * math.log(paper.horizon))
intervals, smoothed = {"Student's t": [], "ours": []}, []
for repeat in range(repeats):
    own_seed = (200 * p.seed + repeat) % 10**15
    sample = db.run(paper, ["rbae"], runs=500, seed=own_seed, cache="off")
    regrets, went_wrong = sample["rbae"]["regret"], sample["rbae"]["last_arm"] != [0, 1]
    student = stats.t.interval(0.95, 499, regrets.mean(), stats.sem(regrets))
    intervals["Student's t"].append(nb.stats.Estimate(regrets.mean(), *student, 500))
    intervals["ours"].append(sample.mean("rbae"))
    smoothed.append(regrets - (went_wrong - chance) @ cost)
truth = nb.stats.mean(np.concatenate(smoothed))
coverage = {
    name: nb.stats.proportion([each.side(truth.mean) == 0 for each in found])
    for name, found in intervals.items()
}

# %% tags=["hide-input"]
nb.table(
    "coverage",
    {
        name: {"first repeat": found[0], "intervals that hold the mean": coverage[name]}
        for name, found in intervals.items()
    },
    f"""Two 95% intervals for RBAE's regret at the paper's settings, in {repeats} repeats of 500
    runs. The true mean is {truth:.2f}.""",
    corner="interval",
    formats={"intervals that hold the mean": ".0%"},
)
nb.say(f"""
    RBAE keeps a worse arm in about one run in {round(1 / chance.sum(), -2):,.0f}, so
    {(1 - chance.sum()) ** 500:.0%} of such experiments never see it happen. They leave out
    {chance @ cost:.1f} of a mean regret of {truth.mean:.1f}.
""")

# %% [markdown]
# Every interval in this report is of our kind. The price is width: a policy that commits needs hundreds of
# runs to be told from a close rival, and one that keeps exploring needs few.
#
# ## The map
#
# A wrong commitment is only part of regret. It matters little if the arms are close, and avoiding it
# takes exploration, which has its own cost. So we race the four policies over a grid of rates. In each
# cell, two types have the same pair of rates and opposite favourites.

# %%
levels = np.round([0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.85, 0.95], 2)
cells = [(better, worse) for worse, better in combinations(levels, 2)]
grid = [mirrored(*cell) for cell in cells]
races = run_worlds(grid, learners, 2 * p.runs, p.seed, independent=True)
races = dict(zip(cells, yours.join_each("the map", races), strict=True))
leaders = {cell: nb.leaders(races[cell], learners) for cell in cells}  # the best, and any too close

# %% tags=["hide-input"]
won = {label: [cell for cell in cells if leaders[cell] == [label]] for label in learners}
close_calls = {
    label: [cell for cell in cells if leaders[cell][0] == label and cell not in won[label]]
    for label in learners
}
ties = [
    cell
    for cell, (first, *rest) in leaders.items()
    if rest and races[cell].difference(first, rest[0]).mean == 0
]
ax = nb.plots.figure(height=4.6)
for label in learners:
    look = nb.plots.look(label)
    narrow = [cell for cell in close_calls[label] if cell not in ties]
    for spots, words, face in (won[label], "wins", look["color"]), (narrow, "may lead", "white"):
        style = {"marker": look["marker"], "edgecolor": look["color"], "facecolor": face}
        ax.scatter(*np.reshape(spots, (-1, 2)).T, s=130, label=f"{label} {words}", **style)
your_wins = ""
for k, label in enumerate(yours.among(*races.values())):
    spots = [
        cell
        for cell, race in races.items()
        if all(race.difference(label, rival).side() < 0 for rival in learners)
    ]
    look = nb.plots.look(label)
    ring = {"edgecolor": look["color"], "facecolor": "none", "label": look["label"]}
    ax.scatter(*np.reshape(spots, (-1, 2)).T, s=330 + 170 * k, linewidth=1.5, **ring)
    your_wins += f" Your {nb.verbatim(label)} measurably beats all four in "
    your_wins += f"{nb.count(len(spots), 'cell')}, ringed." if spots else "no cell."
if ties:
    ax.scatter(*np.transpose(ties), marker="x", color=nb.plots.GREY, label="a tie")
ax.set(xlabel="rate of the better arm", ylabel="rate of the worse arm", xlim=(0, 1), ylim=(0, 0.92))
nb.plots.legend(ax, columns=3)
most = max(map(len, won.values()))
top = [label for label in learners if len(won[label]) == most]
tally = f"No policy clearly wins any of the {len(cells)} cells."
if most:
    verb = "wins" if len(top) == 1 else "each win"
    tally = f"{nb.listed(top)} clearly {verb} the most cells, {most} of {len(cells)}."
nb.show(
    ax,
    "map-of-winners",
    f"""{tally} Each marker is the policy with the least mean regret in {2 * p.runs:,} runs. A filled
    one beats every rival by a paired 95% interval; a hollow one does not.{your_wins}""",
    alt="A triangular grid of rate pairs, each marked with the policy that has least regret.",
)


def extent(spots):
    spans = [
        f"{min(rates):g}" + f" to {max(rates):g}" * (max(rates) > min(rates))
        for rates in np.transpose(spots).tolist()
    ]
    return {"cells": len(spots)} | dict(zip(("better rate", "worse rate"), spans, strict=False))


regions = {f"{label} clearly wins": won[label] for label in learners} | {
    f"{rival} beats RBAE": [c for c in cells if races[c].difference("RBAE", rival).side() > 0]
    for rival in ("REC", "BE", "RBAE in turn")
}
nb.table(
    "map-regions",
    {name: extent(spots) for name, spots in regions.items()},
    "The map in numbers: how many cells measurably show each result, and the rates that they span.",
    corner="result",
)

# %% [markdown]
# ## The baselines that the paper leaves out
#
# None of the four ever reconsiders. The standard bandit policies do, and are easy to run with one
# copy for each type. **UCB** is [as before](decaying_model.ipynb), with $c = 1/\sqrt2$. **Thompson
# sampling** keeps a Beta distribution for each rate, draws from each, and shows the largest draw. An
# arm is thus tried as often as it is likely to be best.


# %%
class Thompson:
    def __init__(self, setting):
        self.R = np.zeros((setting.n_types, setting.n_arms))  # clicks
        self.S = np.zeros_like(self.R)  # rejections

    def choose(self, t, u, arms, rng):
        return arms[rng.beta(1 + self.R[u, arms], 1 + self.S[u, arms]).argmax()]

    def update(self, t, u, i, click):
        self.R[u, i] += click
        self.S[u, i] += 1 - click


nb.same_choices(short, Thompson, "thompson", seed=p.seed)

# %% [markdown]
# We add them to the race, with [the other readings](departures.md#paper-2) of REC and BE. The paper
# does not say how it draws its random matrices, so we try two *laws*: rates uniform on $[0, 1]$, and
# on $[0.5, 1]$.

# %%
everyone = learners | {"UCB": "ucb", "Thompson": "thompson"}  # or your own edit: Thompson
field = everyone | {"REC by rates": "rec:by=means", "BE, single τ": "be:tau=global"}
chosen, low = run_worlds([world, mirrored(0.2, 0.1)], field, min(5 * p.runs, 10**4), p.seed)
laws = {}
for least in 0, 0.5:  # rates are uniform from here to 1
    drawn = random_worlds(world, p.matrices, p.seed, least)
    each = run_worlds(drawn, field, 2, p.seed, independent=True)
    laws[least] = by_world(yours.join_each(f"random on [{least:g}, 1]", each))
whose = "your matrix" if p.changed("matrix") else "the paper's matrix"
fixed = {whose: chosen, "rates 0.2 and 0.1": low}
fixed = {name: yours.join(name, results) for name, results in fixed.items()}


# %% tags=["hide-input"]
def mean_regrets(races, labels):
    """A row for each policy, yours too, and a column for each race that it played."""
    return {
        nb.verbatim(k) if k not in labels else k: {
            name: race.mean(k) for name, race in races.items() if k in race
        }
        for k in (*labels, *yours.among(*races.values()))
    }


def your_runs(races):
    return " Your run counts are under Your policy." * bool(yours.among(*races.values()))


arenas = fixed | {f"random on [{least:g}, 1]": results for least, results in laws.items()}
matrix_count = nb.count(p.matrices, "matrix", "matrices")
nb.table(
    "baselines",
    mean_regrets(arenas, field),
    f"""Mean regret with 95% intervals, over {chosen.mean("BE").n:,} runs in the first two columns
    and {matrix_count} of 2 runs each in the others.{your_runs(arenas)}""",
    corner="policy",
)
nb.say(f"""
    With rates on [0, 1], {nb.times(laws[0], "BE", "RBAE")}. With no rate below 0.5,
    {nb.times(laws[0.5], "BE", "RBAE")}.
""")

# %% [markdown]
# ## Is it only the thresholds?
#
# The paper fixes $\alpha = \beta = 3$ and $\tau = \sqrt n$. Here each is scaled up and down.

# %%
factors = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64]
sweeps = {
    "REC": [f"rec:tau={factor * tau:g}" for factor in factors],
    "BE": [f"be:alpha={factor * 3:g}" for factor in factors],
    "RBAE": [f"rbae:beta={factor * 3:g}" for factor in factors],
}
swept = {
    (name, label): db.run(results.world, texts, runs=2 * p.runs, seed=p.seed)
    for name, results in fixed.items()
    for label, texts in sweeps.items()
}

# %% tags=["hide-input"]
axes, rows, champions = nb.plots.figure(1, 2, sharey=True), {}, []
for ax, name in zip(axes, fixed, strict=True):
    level, lowest = fixed[name].mean("Thompson").mean, []
    for label, texts in sweeps.items():
        means = [swept[name, label].mean(text) for text in texts]
        nb.plots.points(ax, factors, means, label)
        lowest.append(min(means))
        best_factors = [f for f, m in zip(factors, means, strict=True) if m.mean == lowest[-1].mean]
        at_edge = set(best_factors) <= {factors[0], factors[-1]}
        scale = nb.listed(f"{factor:g}×" for factor in best_factors)
        rows[f"{label}, {name}"] = {
            "least regret": lowest[-1],
            "threshold": scale + ", the edge of the grid" * at_edge,
        }
    champions += [name] * (level < min(lowest).mean)
    ax.axhline(level, **nb.plots.look("Thompson") | {"marker": ""})
    for label in yours.among(fixed[name]):
        ax.axhline(fixed[name].mean(label).mean, **nb.plots.look(label) | {"marker": ""})
    ax.set(title=name, xlabel="threshold ÷ the paper's", xscale="log")
    ax.set_xticks(factors, [f"{f:g}" if f >= 1 else "⅛¼½"[i] for i, f in enumerate(factors)])
    ax.set_xticks([], minor=True)
nb.plots.log_scale(axes[0], "y")
axes[0].set(ylabel="regret")
nb.plots.legend(axes, columns=4)
moral = (
    "In both panels some threshold brings a mean down to Thompson sampling's.",
    f"With {nb.listed(champions)}, no threshold brings a mean down to Thompson sampling's.",
    "In neither panel does any threshold bring a mean down to Thompson sampling's.",
)[len(champions)]
ends = [row for row, best in rows.items() if "edge" in best["threshold"]]
if ends:
    moral += f" A curve is lowest at the edge of the grid, and may fall further: {'; '.join(ends)}."
nb.show(
    axes,
    "thresholds",
    f"{moral} Regret against τ, α and β, with 95% intervals over {2 * p.runs:,} runs.",
    alt="Two panels of regret against the scaled threshold, with Thompson sampling as a level line.",
)
caption = "Each curve's lowest point, which is chosen with hindsight and so is optimistic."
nb.table("best-thresholds", rows, caption, corner="policy and world")

# %% [markdown]
# ## More types
#
# With more types and arms there are more rates to learn in the same number of rounds.

# %%
count, larger = max(2, p.matrices // 2), {}
for size in 3, 5, 10:
    drawn = random_worlds(world.but(matrix=np.eye(size), initial=None), count, p.seed)
    each = run_worlds(drawn, everyone, 1, p.seed, independent=True)
    larger[f"{size} × {size}"] = by_world(yours.join_each(f"{size} × {size}", each))

# %% tags=["hide-input"]
nb.table(
    "more-types",
    mean_regrets(larger, everyone),
    f"Mean regret with 95% intervals, from one run on each of {count:,} random matrices of each size.",
    corner="policy",
)

# %% [markdown]
# ## Your policy
#
# Give `policy` a [class of your own](own_policy.ipynb), or a built-in one, and it joins the races
# above. Values written `a|b|c` are tuned on separate runs, once for each set of matrices.
# It has no part in the verdicts.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Verdict

# %%
places = {f"{better:g} and {worse:g}": race for (better, worse), race in races.items()}
places["0.2 and 0.1, more runs"] = low
never_far_behind = {
    f"RBAE / {rival} at {place}": nb.at_most(race.ratio("RBAE", rival), 1.5)
    for place, race in places.items()
    for rival in ("REC", "BE")
}
rivals = "REC", "REC by rates", "BE"
best_on_average = {
    f"{rival} − RBAE on [{least:g}, 1]": nb.above(law.difference(rival, "RBAE"))
    for least, law in laws.items()
    for rival in rivals
}

# %% tags=["hide-input"]
much_worse = sum(
    any(race.ratio("RBAE", rival).side(1.5) > 0 for rival in ("REC", "BE"))
    for race in races.values()
)
rival, error = nb.leaders(low, ["REC", "BE"])[0], exact[0.2, 0.1]["RBAE"]
common = ["horizon", "delta", "step_root"]
nb.claim(
    "rbae-any-matrix",
    "Paper 2",
    "RBAE does well whatever the matrix.",
    test="Its regret is nowhere more than 1.5 times that of REC or BE.",
    evidence=f"""It is measurably above that in {much_worse or "none"} of the {len(cells)} cells of
    our map ({2 * p.runs:,} runs each). At rates 0.2 and 0.1 it keeps the wrong arm with probability
    {error:.2f}, and {nb.times(low, "RBAE", rival)} ({low.mean("BE").n:,} runs).""",
    shown_in=["map-of-winners", "wrong-commitments", "baselines"],
    comparisons=never_far_behind,
    settings=common,
)
resized = ["matrix"] if np.shape(p.matrix) != (2, 2) else []  # random matrices take only its size
nb.claim(
    "rbae-best-on-average",
    "Paper 2",
    "RBAE has the least regret of the three over random matrices.",
    test=f"Under both of our laws, with {matrix_count}, and against both readings of REC.",
    evidence=" ".join(
        f"With rates on [{least:g}, 1], "
        + standing("RBAE", {k: law.difference("RBAE", k) for k in rivals}, amounts=True)
        + "."
        for least, law in laws.items()
    ),
    shown_in="baselines",
    comparisons=best_on_average,
    settings=[*common, *resized, "initial"],
)
mended, strongest = (
    exact[0.2, 0.1]["RBAE in turn"],
    nb.leaders(low, [k for k in field if k != "RBAE in turn"])[0],
)
repair = f"""
    At click rates of 0.2 and 0.1, taking the arms in turn changes RBAE's chance of keeping the worse arm from
    {error:.0%} to {mended:.0%}, and its regret from {low.mean("RBAE")} to {low.mean("RBAE in turn")}
    ({nb.count(low.mean("BE").n, "run")}). The strongest rival there is {strongest}, with
    {low.mean(strongest)}.
"""
nb.claim(
    "rbae-in-turn",
    "This report",
    "Taking the arms in turn removes most of RBAE's error at rates 0.2 and 0.1.",
    test="At rates 0.2 and 0.1, its chance of a wrong commitment and its regret are under half of RBAE's.",
    evidence=f"""{repair} At 0.1 and 0.05 the chance goes from {exact[0.1, 0.05]["RBAE"]:.0%} to
    {exact[0.1, 0.05]["RBAE in turn"]:.0%}.""",
    shown_in=["wrong-commitments", "baselines", "map-of-winners"],
    comparisons={
        "error ÷ RBAE's": nb.below(mended / error, 0.5),
        "regret ÷ RBAE's": nb.below(low.ratio("RBAE in turn", "RBAE"), 0.5),
    },
    settings=common,
)
nb.in_brief(f"""
    {repair} Over random matrices with rates on [0, 1], {nb.times(laws[0], "Thompson", "RBAE")}
    ({matrix_count}).
""")
nb.finding(f"**RBAE has a blind spot, which can be shrunk.** {repair}", about="rbae-in-turn")

# %% [markdown]
# ## Exercises
#
# **1.** How many rejections would RBAE need in order to be wrong less than 1% of the time at rates
# 0.2 and 0.1? How many clicks would BE need?

# %% tags=["solution"]
rejections = next(k for k in range(1, 10**4) if rbae_error(0.2, 0.1, k - 1) < 0.01)
clicks = next(k for k in range(1, 10**4) if be_error(0.2, 0.1, k) < 0.01)
nb.say(f"""
    RBAE needs {rejections} rejections, about {2 * rejections / 0.9:,.0f} visitors. BE needs
    {clicks} clicks on each arm, about {clicks / 0.2 + clicks / 0.1:,.0f} visitors.
""")

# %% [markdown]
# **2.** What does RBAE's error tend to when both rates shrink, with one always twice the other?

# %% tags=["solution"]
nb.say(f"""
    Then $\\rho \\to 1/2$, so the error tends to one half: a coin toss. With the paper's 26
    rejections and rates of 0.02 and 0.01, it is already {rbae_error(0.02, 0.01, 25):.2f}.
""")
