# %% [markdown]
# # Who wins where
#
# *Is RBAE good for every matrix?*
#
# Real recommendations are mostly ignored. Suppose that one restaurant pleases one diner in five and
# the other one in ten. The first is twice as good, yet the two are *rejected* at nearly the same
# rate, 80% against 90%. RBAE counts rejections. {cite:t}`deshpande2019` designed it for low rates
# and conclude that it does well whatever the matrix.

# %%
import math
from itertools import combinations

import numpy as np
from scipy import stats

import driftbandits as db
from driftbandits import evolving, studies
from driftbandits import notebook as nb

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
yours = studies.Entrants(p, "evolving")
common = ["horizon", "delta", "step_root"]  # the parameters that every race rests on

# %% [markdown]
# ## The exact chance of a wrong commitment
#
# Follow one type of visitor, with two arms whose click rates are $p > q$.
# {prf:ref}`RBAE <algorithm-rejection-based>` shows them at random, and drops the first to be rejected
# $k$ times. In $n$ rounds the paper takes $k \approx 3 \log n$, which is 26 for 5,000.
#
# Each rejection falls on the better arm with probability $\rho = (1-p)/(2-p-q)$, independently. RBAE
# goes wrong if that arm takes at least $k$ of the first $2k - 1$:
#
# $$
# P(\text{wrong}) = P\big(\text{Binomial}(2k - 1, \rho) \ge k\big).
# $$
#
# For our two restaurants $\rho = 8/17$, and 51 tosses can hardly tell that from a fair coin.

# %%
k, rho = 26, 0.8 / (0.8 + 0.9)
nb.say(f"RBAE keeps the worse one with probability {stats.binom(2 * k - 1, rho).sf(k - 1):.2f}.")

# %% [markdown]
# ### A repair: take the arms in turn
#
# When nearly every showing is rejected, the race to $k$ rejections is mostly a race to be *drawn* $k$
# times, and the coin that picks the arm decides it. So put the coin away. **RBAE in turn** uses it once
# for each type, and then alternates.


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


short = world.but(horizon=min(p.horizon, 1000))
nb.same_choices(short, RBAEInTurn, "rbae:draw=alternate", seed=p.seed)

# %% [markdown]
# ### Four policies, four formulas
#
# The other learners' chances are exact sums too, in which a tie counts half.
#
# - {prf:ref}`BE <algorithm-balanced>` errs if the better arm needs more showings to collect $k$ clicks.
#   The two waits are independent and negative binomial.
# - RBAE in turn runs BE's race on rejections, so its error is BE's at the rates $1 - q$ and $1 - p$.
# - {prf:ref}`REC <algorithm-random>` errs if the worse arm has more clicks after $\tau = \sqrt n$ rounds.
#   The number of clicks is binomial, and each is the better arm's with probability $p/(p+q)$.

# %%
learners = {"REC": "rec", "BE": "be", "RBAE": "rbae", "RBAE in turn": "rbae:draw=alternate"}
threshold, tau = 3 * math.log(max(world.horizon, 2)), math.isqrt(world.horizon)


def errors(better, worse):
    return {
        "REC": evolving.rec_error(better, worse, tau, share=0.5),
        "BE": evolving.be_error(better, worse, threshold),
        "RBAE": evolving.rbae_error(better, worse, threshold),
        "RBAE in turn": evolving.alternating_error(better, worse, threshold),
    }


# %% [markdown]
# To check them, we give two types the same two rates and opposite favourites, and count the runs that
# end with type 1 on its worse arm.


# %%
def mirrored(better, worse):
    return world.but(matrix=[[better, worse], [worse, better]], initial=None)


rows = {}
for better, worse in (0.2, 0.1), (0.9, 0.8):
    frozen = mirrored(better, worse).but(delta=0)  # REC's formula needs a fixed share
    trial = db.run(frozen, learners, runs=min(10 * p.runs, 10**4), seed=p.seed)
    for label, exact in errors(better, worse).items():
        share = nb.stats.proportion(trial[label]["last_arm"][:, 0] == 1)
        rows[f"{label} at {better} and {worse}"] = {"exact": exact, "simulated": share}

caption = "The chance of keeping the worse arm. The formulas assume that exploring ends in time."
nb.table("wrong-commitments", rows, caption, corner="case", formats=".3f", settings="horizon")
held = nb.some((row["simulated"].side(row["exact"]) == 0 for row in rows.values()), "interval")
nb.say(f"The exact value is inside {held}. One in twenty may miss by chance.")

# %% [markdown]
# Racing to $k$ clicks separates low rates well and high rates badly. Rejections do the opposite, so
# taking turns shrinks the blind spot but does not close it.

# %% tags=["hide-input"]
rates, x, slider = np.arange(1, 20) / 20, "rate of arm 2", "rate of arm 1"
rows = [{x: rate, slider: rate, "policy": label} for rate in rates for label in learners]  # gaps
for worse, better in combinations(rates, 2):
    for label, error in errors(better, worse).items():
        row = {"policy": label, "chance of keeping the worse": round(error, 4)}
        rows += [row | {x: worse, slider: better}, row | {x: better, slider: worse}]
nb.live(
    "wrong-arm",
    rows,
    "The exact chance of keeping the worse arm. Where the rates are equal, neither is worse.",
    alt="Four policies' chance of a wrong commitment against one arm's click rate.",
    x=x,
    y="chance of keeping the worse",
    series="policy",
    sliders={slider: 0.1, x: 0.2},
    looks={label: {"marker": nb.plots.look(label)["marker"]} for label in learners},
    settings="horizon",
)

# %% [markdown]
# ## What an interval leaves out
#
# A rare mistake is a trap for the experimenter too. If no run in a sample commits wrongly, the mean
# regret is too low. The runs also look alike, so Student's $t$ interval is narrow.
#
# Our interval adds one run that it did not see, in which a type stays on its worse arm from start to
# end. The more runs there are, the less that one counts.
#
# Try both where we know the truth: REC at rates 0.8 and 0.4, with an audience that stays still. It shows
# the worse arm in half of its $\tau = 70$ rounds of exploring, and then keeps it with REC's chance of error.

# %%
still = db.EvolvingWorld(matrix=[[0.8, 0.4], [0.4, 0.8]], delta=0, horizon=5000)
truth = (0.8 - 0.4) * (70 / 2 + (5000 - 70) * evolving.rec_error(0.8, 0.4, 70, share=0.5))


def student(values):
    ends = stats.t.ppf([0.025, 0.975], len(values) - 1) * stats.sem(values)
    return nb.stats.Estimate(values.mean(), *(values.mean() + ends), len(values))


repeats = db.run_each([still] * 50, ["rec"], runs=10, seed=p.seed, independent=True)
intervals = {
    "Student's t": [student(race["rec"]["regret"]) for race in repeats],
    "ours": [race.mean("rec") for race in repeats],
}

# %% tags=["hide-input"]
axes = nb.plots.figure(2, 1, height=3.8, sharex=True, sharey=True)
for ax, (name, found) in zip(axes, intervals.items(), strict=True):
    nb.plots.points(ax, range(1, 51), found, "REC", linestyle="", markersize=3, elinewidth=1)
    ax.axhline(truth, color=nb.plots.BLACK, linewidth=1, label="true mean")
    ax.set(title=name, ylabel="regret")
axes[1].set(xlabel="repeat")
caption = "Fifty repeats of one small experiment on REC. The line is its true mean regret."
alt = "Two kinds of interval for each repeat. Some of Student's are tiny and far below the truth."
nb.show(axes, "coverage", caption, alt=alt, settings=[])
theirs, ours = ([each.side(truth) == 0 for each in found] for found in intervals.values())
nb.say(f"""
    Student's interval holds the truth in {nb.some(theirs, "repeat")}, and ours in
    {nb.some(ours, "repeat")}. Both aim at 19 in 20.
""")

# %% [markdown]
# This report uses our kind for mean regrets and clicks, and for their differences and ratios. A
# proportion has an exact interval instead. The price is width: a policy that commits needs hundreds of
# runs to be told from a close rival.
#
# ## The map
#
# A wrong commitment is only part of regret. It matters little if the arms are close, and avoiding it
# takes costly exploring. So we race the four over a grid of rates, and hold RBAE against the better of REC
# and BE.

# %%
levels = [0.05, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.85, 0.95]
pairs = [(better, worse) for worse, better in combinations(levels, 2)]
grid = [mirrored(*pair) for pair in pairs]
each = db.run_each(grid, learners, runs=2 * p.runs, seed=p.seed, independent=True)
cells = dict(zip(pairs, yours.join_each("the map", each), strict=True))
ratios = {k: race.ratio("RBAE", nb.leaders(race, ["REC", "BE"])[0]) for k, race in cells.items()}

# %% tags=["hide-input"]
ax, shades = nb.plots.figure(height=3.8), np.full((8, 9), np.nan)
field = [*learners, *yours.among(*cells.values())]
for pair, ratio in ratios.items():
    x, y = map(levels.index, pair)
    shades[y, x] = ratio.mean
    weight = 700 if ratio.side(1) else 400
    ax.text(x - 0.2, y, f"{ratio.mean:.2f}", va="center", size=9, weight=weight)
    first, *close = nb.leaders(cells[pair], field)
    look = nb.plots.look(first) | {"linestyle": "", "label": None}
    ax.plot(x - 0.35, y, markerfacecolor=(1, 1, 1) if close else None, markersize=5.5, **look)
for label in field:
    ax.plot([], [], **nb.plots.look(label) | {"linestyle": ""})
ax.pcolormesh(range(9), range(8), shades, cmap="RdBu_r", norm="log", vmin=0.1, vmax=10, alpha=0.45)
ax.set_xticks(range(1, 9), levels[1:])
ax.set_yticks(range(8), levels[:-1])
ax.set(xlabel="rate of the better arm", ylabel="rate of the worse arm", xlim=(0.5, 8.5))
ax.grid(False)
ax.text(0.7, 7, "RBAE's regret ÷ the lower\nof REC's and BE's", va="top")
nb.plots.legend(ax, columns=4)
caption = f"""RBAE's regret as a multiple of the lower of REC's and BE's, in bold where its 95% interval
    excludes 1 ({nb.sample_size(ratios)} in each cell). The marker is the policy with the least regret,
    filled if it measurably beats all the others."""
alt = "A triangular grid of rate pairs, each with RBAE's relative regret and the leading policy."
nb.show(ax, "map-of-winners", caption, alt=alt, settings=common)

# %%
places = {f"rates {better} and {worse}": race for (better, worse), race in cells.items()}
nb.say(nb.record("RBAE", ["REC", "BE", "RBAE in turn"], places, noun="cell"))

# %% [markdown]
# ## The baselines that the paper leaves out
#
# None of the four ever reconsiders. The standard bandit policies do, and are easy to run with one
# copy for each type. **UCB** is [as before](decaying_model.ipynb), with $c = 1/\sqrt2$. **Thompson
# sampling** draws each rate from Beta(1 + clicks, 1 + rejections), and shows the largest draw. An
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
# We add them to the race, with [the other readings](departures.md#paper-2) of REC and BE. For random
# matrices we try two *laws*: rates uniform on $[0, 1]$, as before, and on $[0.5, 1]$.

# %%
everyone = learners | {"UCB": "ucb", "Thompson": "thompson"}  # or your own edit: Thompson
readings = everyone | {"REC by rates": "rec:by=means", "BE, single τ": "be:tau=global"}
many = min(5 * p.runs, 10**4)
fixed = {"main matrix": world, "rates 0.2 and 0.1": mirrored(0.2, 0.1)}
fixed = {k: yours.join(k, db.run(w, readings, runs=many, seed=p.seed)) for k, w in fixed.items()}
low, laws = fixed["rates 0.2 and 0.1"], {}
for least in 0, 0.5:
    name, drawn = f"random on [{least}, 1]", studies.random_worlds(world, p.matrices, p.seed, least)
    each = db.run_each(drawn, readings, runs=2, seed=p.seed, independent=True)
    laws[name] = db.by_world(yours.join_each(name, each))


# %%
def mean_regrets(races):
    """A row for each policy, and a column for each race that it played."""
    labels = dict.fromkeys(label for race in races.values() for label in race)
    return {
        nb.verbatim(k): {name: race.mean(k) for name, race in races.items() if k in race}
        for k in labels
    }


caption = f"Mean regret. The main matrix is `{world.rates.tolist()}`. Each random world has 2 runs."
nb.table("baselines", mean_regrets(fixed | laws), caption, corner="policy")
nb.say(nb.record("Thompson", ["RBAE", "RBAE in turn", "UCB"], fixed | laws, noun="column"))

# %% [markdown]
# ## Is it only the thresholds?
#
# Perhaps RBAE just stops too soon. Back at rates 0.2 and 0.1, we scale each learner's $k$ or $\tau$.

# %%
factors = [0.25, 0.5, 1, 2, 4, 8, 16, 32]
sweeps = {
    "REC": [f"rec:tau={factor * tau:g}" for factor in factors],
    "BE": [f"be:alpha={factor * 3:g}" for factor in factors],
    "RBAE": [f"rbae:beta={factor * 3:g}" for factor in factors],
}
tried = [text for texts in sweeps.values() for text in texts]
swept = db.run(low.world, [*tried, "thompson"], runs=p.runs, seed=p.seed)

# %% tags=["hide-input"]
ax = nb.plots.figure()
for label, texts in sweeps.items():
    nb.plots.points(ax, factors, [swept.mean(text) for text in texts], label)
for label in "Thompson", *yours.among(low):
    ax.axhline(low.mean(label).mean, **nb.plots.look(label) | {"marker": ""})
ax.set(xlabel="threshold ÷ the paper's", ylabel="regret", xscale="log", ylim=(0, None))
ax.set_xticks(factors, factors)
ax.minorticks_off()
nb.plots.legend(ax, columns=4)
caption = (
    "Regret against the threshold, at rates 0.2 and 0.1. Level lines are from the table above."
)
alt = "Three learners' regret against the scaled threshold, with Thompson sampling as a level line."
nb.show(ax, "thresholds", caption, alt=alt, settings=common)
lowest = nb.times(
    swept.renamed({"it": nb.leaders(swept, tried)[0], "Thompson": "thompson"}), "it", "Thompson"
)
nb.say(f"Pick the best learner and threshold with hindsight, and {lowest}.")

# %% [markdown]
# ## More types
#
# With more types and arms there are more rates to learn in the same number of rounds.

# %%
larger = {}
for size in 3, 10:
    like = world.but(matrix=np.eye(size), initial=None)
    drawn = studies.random_worlds(like, max(2, p.matrices // 4), p.seed)
    each = db.run_each(drawn, everyone, runs=1, seed=p.seed, independent=True)
    larger[f"{size} × {size}"] = db.by_world(yours.join_each(f"{size} × {size}", each))

caption = "Mean regret on larger random matrices, with one run of each."
nb.table("more-types", mean_regrets(larger), caption, corner="policy", settings=common)
nb.say(f"Of the paper's three at 10 × 10, {nb.best(larger['10 × 10'], ['REC', 'BE', 'RBAE'])}.")

# %% [markdown]
# ## Verdict
#
# A policy that does well whatever the matrix should never be far behind. With so many comparisons some
# could fail by chance, so the verdict counts only the clearest failures.

# %% tags=["hide-input"]
never_far_behind = {
    f"RBAE ÷ {rival} at {place}": nb.at_most(race.ratio("RBAE", rival), 1.5)
    for place, race in (places | {"rates 0.2 and 0.1, more runs": low}).items()
    for rival in ("REC", "BE")
}
nb.claim(
    "rbae-any-matrix",
    "Paper 2",
    "RBAE does well whatever the matrix.",
    test="Its regret is nowhere on our map more than 1.5 times that of REC or BE.",
    evidence=f"At rates 0.2 and 0.1, {nb.times(low, 'RBAE', nb.leaders(low, ['REC', 'BE'])[0])}.",
    shown_in=["map-of-winners", "wrong-commitments", "baselines"],
    comparisons=never_far_behind,
    settings=common,
)

# %% tags=["hide-input"]
on_average = nb.record("RBAE", ["REC", "REC by rates", "BE"], laws)
any_rates, high_rates = map(on_average.only, laws)
resized = ["matrix"] if np.shape(p.matrix) != (2, 2) else []  # random matrices take only its size
nb.claim(
    "rbae-best-on-average",
    "Paper 2",
    "RBAE has the least regret of the three over random matrices.",
    test="Under both of our laws, and against both readings of REC.",
    evidence=f"With rates on [0, 1], {any_rates} On [0.5, 1], {high_rates}",
    shown_in="baselines",
    comparisons=on_average.wins_all,
    settings=[*common, *resized, "initial"],
)

# %% [markdown]
# And we hoped that our repair would halve the damage.

# %% tags=["hide-input"]
exact, lower = errors(0.2, 0.1), errors(0.1, 0.05)
repair = f"""At click rates of 0.2 and 0.1, RBAE keeps the worse arm with a chance of
    {exact["RBAE"]:.0%}, against {exact["RBAE in turn"]:.0%} if it takes the arms in turn.
    Of the {len(readings)} policies that we race there, {nb.best(low, readings)}."""
nb.claim(
    "rbae-in-turn",
    "This report",
    "Taking the arms in turn removes most of RBAE's error at rates 0.2 and 0.1.",
    test="Its chance of a wrong commitment and its regret are under half of RBAE's.",
    evidence=f"""{repair} {nb.times(low, "RBAE in turn", "RBAE")}. At 0.1 and 0.05 the two chances are
    {lower["RBAE"]:.0%} and {lower["RBAE in turn"]:.0%}.""",
    shown_in=["wrong-commitments", "baselines", "map-of-winners"],
    comparisons={
        "error ÷ RBAE's": nb.below(exact["RBAE in turn"] / exact["RBAE"], 0.5),
        "regret ÷ RBAE's": nb.below(low.ratio("RBAE in turn", "RBAE"), 0.5),
    },
    settings=common,
)
nb.in_brief(repair, headline="Can RBAE's blind spot be shrunk?", about="rbae-in-turn")

# %% [markdown]
# ## Your policy
#
# Your `policy` joins these races [as it does the news experiment](decaying_experiment.ipynb#your-policy),
# perhaps with fewer runs, and is tuned once for each set of matrices.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Exercises
#
# **1.** How many rejections would RBAE need in order to be wrong less than 1% of the time at rates
# 0.2 and 0.1? How many clicks would BE need?

# %% tags=["solution"]
rejections = next(k for k in range(1, 10**4) if evolving.rbae_error(0.2, 0.1, k - 1) < 0.01)
clicks = next(k for k in range(1, 10**4) if evolving.be_error(0.2, 0.1, k) < 0.01)
nb.say(f"""
    RBAE needs {rejections} rejections, about {2 * rejections / 0.9:,.0f} visitors. BE needs
    {clicks} clicks on each arm, about {clicks / 0.2 + clicks / 0.1:,.0f} visitors.
""")

# %% [markdown]
# **2.** What does RBAE's error tend to when both rates shrink, with one always twice the other?

# %% tags=["solution"]
nb.say(rf"""
    Then $\rho \to 1/2$, so the error tends to one half: a coin toss. With the paper's 26
    rejections and rates of 0.02 and 0.01, it is already {evolving.rbae_error(0.02, 0.01, 25):.2f}.
""")
