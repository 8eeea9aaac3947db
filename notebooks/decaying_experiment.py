# %% [markdown]
# # The news experiment
#
# *How much traffic does a site need before modelling decay pays?*
#
# A local paper and a national portal publish the same hundred articles in a day, but one has a
# hundred thousand visitors and the other ten million. Decaying-UCB has several weights to learn
# for each article where UCB has one, and learning costs clicks. The paper's Figure 4 asks at what
# size that is worth it, and this chapter repeats it.

# %%
from itertools import combinations, product

import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits import studies

from driftbandits.notebook.kinds import (  # isort: skip
    Arms, Horizon, Policies, Probability, Profile, Runs, Seed, Shape, Share, Worlds
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = None  # the largest horizon to recompute; larger ones are shown if stored
runs: Runs = 20
arms: Arms = 100
initial_arms: Arms = None  # 20, or all the arms if there are fewer
max_ctr: Probability = 0.15
decay_scale: Share = 0.02
shape: Shape = "sqrt"
policy: Policies = None  # yours, or a list, such as my_policy.py:MyPolicy
worlds: Worlds = "both"  # yours races here unless this is "evolving"

# %%
p = nb.parameters(globals(), "decaying_experiment", horizon=(10**5, 10**5, 10**7))
world = p.world(db.NewsWorld)
on_world = ["arms", "max_ctr", "decay_scale", "shape"] + ["initial_arms"] * (p.initial_arms != 20)

# %% [markdown]
# ## A guess with a pencil
#
# A day has $n$ visitors, its *horizon*. Share them evenly among 100 articles, and take one whose click
# rate has fallen from 0.1 to $\mu = 0.05$. How well can we know that rate after $N = n/100$ showings?
#
# - The average, which UCB uses, has noise of about $\sqrt{\mu / N}$. It is also stale:
#   [along the paper's curve](decaying_model.ipynb#exercises) it is too high by $\mu / 3$.
# - A fitted curve is not stale. But with four weights to learn, it has about $\sqrt4$ times the noise.

# %%
mu, errors = 0.05, {}
for n in 10**4, 10**5, 10**6, 10**7:
    noise = np.sqrt(mu / (n / 100))
    errors[n] = {"the average": np.hypot(noise, mu / 3), "a fitted curve": 2 * noise}
caption = "The root-mean-square error in a click rate of 0.05, by the pencil."
nb.table("pencil", errors, caption, corner="visitors n", formats=".3f", settings=[])

# %% [markdown]
# Traffic cures noise, but not staleness. So the average should do better on a quiet site, and the
# curve on a busy one. To find where they cross we need a race.
#
# ## The protocol
#
# In the paper, six policies meet [the news world](decaying_model.ipynb) at seven horizons from
# $10^5$ to $10^7$.
#
# - **Random** shows any article on offer. It marks the cost of learning nothing.
# - **Exp3.S** {cite:p}`auer2002exp3` is built for a best arm that switches up to $S$ times.
# - **UCB** ignores decay.
# - **Decaying-UCB-3, -5 and -9** are {prf:ref}`Algorithm 1 <algorithm-time-decaying>` with that many
#   decay features.
#
# The last four, the *UCB policies*, explore more as their constant $c$ grows. At each horizon, all but
# Random get the best of a *grid* of seven values of $S$ or $c$. The paper appears to choose it on the runs
# that it reports, which flatters every policy a little. We choose it on separate runs.
#
# ### Exp3.S
#
# Exp3.S draws arms by weight. A click multiplies an arm's weight, and every round shares a little
# weight among all arms, so a fallen one can recover.
#
# :::{prf:algorithm} Exp3.S, for arms that come and go
# :label: algorithm-exp3s
# :nonumber:
# With $K$ arms in all, let $\alpha = 1/n$ and
#
# $$
# \gamma = \min\Big\{1, \sqrt{\tfrac{K (S \log(Kn) + e)}{(e - 1) n}}\Big\}.
# $$
#
# In each round:
#
# 1. Give each new or returning arm the mean weight $w$ of the last round's arms, at first 1.
# 2. Let $W$ be the total weight of the $k$ arms on offer. Draw arm $i$ with probability
#    $p_i = (1 - \gamma)\, w_i / W + \gamma / k$, and see the reward $r$.
# 3. Multiply that arm's weight by $\exp(\gamma r / (p_i K))$.
# 4. Add $e \alpha W / K$ to the weight of every arm on offer.
# :::
#
# The original has a fixed set of arms, so the first step is our choice.


# %%
class Exp3S:
    def __init__(self, setting, S=10):
        K, n = setting.n_arms, setting.horizon
        self.K, self.alpha = K, 1 / n
        self.gamma = min(1, np.sqrt(K * (S * np.log(K * n) + np.e) / ((np.e - 1) * n)))
        self.w, self.arms = np.ones(K), np.arange(K)

    def p(self, i):
        W = self.w[self.arms].sum()
        return (1 - self.gamma) * self.w[i] / W + self.gamma / len(self.arms)

    def choose(self, t, user_type, arms, rng):
        self.w[np.setdiff1d(arms, self.arms)] = self.w[self.arms].mean()  # step 1
        self.arms = arms.copy()
        return arms[np.sum(np.cumsum(self.p(arms[:-1])) <= rng.random())]  # step 2

    def update(self, t, user_type, arm, reward):
        W = self.w[self.arms].sum()
        self.w[arm] *= np.exp(self.gamma * reward / (self.p(arm) * self.K))  # step 3
        self.w[self.arms] += np.e * self.alpha * W / self.K  # step 4
        self.w[self.arms] /= W  # against overflow; no probability changes


# %% [markdown]
# Take two arms, and show the first one four times.

# %%
learner = Exp3S(db.Setting(n_arms=2, n_types=1, horizon=100), S=1)
steps = {}
for t, click in enumerate([1, 1, 0, 0], start=1):
    learner.update(t, 0, 0, click)
    steps[t] = {"click": click, "chance afterwards": learner.p(0)}
caption = "The first arm's chance of being drawn, which starts at a half."
formats = {"chance afterwards": ".3f"}
nb.table("exp3s-steps", steps, caption, corner="round", formats=formats, settings=[])

# %% [markdown]
# The long runs use the package's compiled version. This check of it stops if you change the class.

# %%
short_day = db.NewsWorld(horizon=1500, arms=9, initial_arms=3, max_ctr=0.9, decay_scale=0.1)
nb.same_choices(short_day, Exp3S, "exp3s:switches=10", seed=p.seed)

# %% [markdown]
# ### The runs
#
# The paper's protocol is more than $10^{10}$ rounds.
# [An exact shortcut](appendix_ceiling.ipynb) cuts that to minutes, still too long to repeat in every
# build. So the runs are stored, and a build recomputes some or all of those up to its `horizon`.

# %%
fresh_runs = p.by_profile(1, p.runs, 5 * p.runs)
stored = studies.StoredRuns("figure4", fresh=lambda w: fresh_runs if w.horizon <= p.horizon else 0)
HORIZONS, GRID = studies.grids.HORIZONS, studies.grids.NEWS_GRID


def affordable(n, runs, policies):
    """Past `horizon`, only stored runs are used."""
    held = stored.runs_held(world.but(horizon=n), p.seed, policies)
    return runs if n <= p.horizon else min(runs, held)


sizes = {n: size for n in (*HORIZONS, p.horizon) if (size := affordable(n, p.runs, ["random"]))}
if len(sizes) == 1:  # one point is no curve
    sizes |= {max(1, p.horizon // shrink): p.runs for shrink in (3, 10)}
horizons, largest = sorted(sizes), max(sizes)

# %% [markdown]
# Every value in the grid plays the runs that we report, and half as many tuning runs. `tuned` keeps
# the value that did best in tuning.

# %%
figure4_point = studies.protocols.figure4_point
study = {n: figure4_point(stored, world.but(horizon=n), sizes[n], p.seed) for n in horizons}
tuned = {n: point.grid.renamed(point.held_out) for n, point in study.items()}
variants = ["Decaying-UCB-3", "Decaying-UCB-5", "Decaying-UCB-9"]
yours = studies.Entrants(p, "decaying")
with_yours = {n: yours.join(f"n = {n:,}", tuned[n]) for n in horizons}

# %% [markdown]
# ## Figure 4
#
# On the web page, one slider reads off the regrets at each $n$, and another overrules the tuning of $c$.

# %%
MULTIPLIERS, points = studies.grids.MULTIPLIERS, []
for n, race in with_yours.items():
    for label in race:
        regret_by_c = {None: race.mean(label)}  # the same whatever c is
        if label in ("UCB", *variants):
            tried = map(study[n].grid.mean, GRID[label])
            regret_by_c = {"tuned": race.mean(label)} | dict(zip(MULTIPLIERS, tried, strict=True))
        for c, regret in regret_by_c.items():
            place = {"visitors n": n, "exploration c": c, "policy": label}
            points.append(place | {"regret in clicks": regret})

# %% tags=["hide-input"]
nb.live(
    "figure-4",
    points,
    """Regret against the number of visitors, with each policy tuned on separate runs (after
    Figure 4 of Komiyama and Qin).""",
    alt="Regret against horizon for Random, Exp3.S, UCB and three Decaying-UCBs.",
    x="visitors n",
    y="regret in clicks",
    series="policy",
    sliders={"visitors n": largest, "exploration c": "tuned"},
    log="xy",
    headline=True,
    settings=on_world,
)
nb.say(f"Of the paper's six at n = {largest:,}, {nb.best(tuned[largest])}.")

# %% [markdown]
# Each horizon is a different world, since articles fade over a fixed *share* of the run. So the
# slopes show what more traffic buys, and not how regret grows within a run.
#
# ## How large is the gain?
#
# A logarithmic axis hides differences, so divide each regret by UCB's. Below 1, modelling decay pays.
# Where the paper says "similar", we ask that two regrets be *close*: within a factor of 1.5. Its 20
# runs can leave that undecided, so we take five times the runs, or all that are stored.

# %%
CLOSE, longer = 1.5, {}
for n, point in study.items():
    count = affordable(n, 5 * p.runs, point.contenders().values())
    longer[n] = stored.results(point.grid.world, point.contenders(), count, p.seed)
ratios = {n: {variant: longer[n].ratio(variant, "UCB") for variant in variants} for n in horizons}

# %% tags=["hide-input"]
ax = nb.plots.figure()
for variant in variants:
    nb.plots.points(ax, horizons, [ratios[n][variant] for n in horizons], variant)
for label in yours.among(*with_yours.values()):
    played = [n for n in horizons if label in with_yours[n]]
    nb.plots.points(ax, played, [with_yours[n].ratio(label, "UCB") for n in played], label)
ax.axhspan(1 / CLOSE, CLOSE, color="0.9", zorder=0, label="close to UCB")
ax.axhline(1, color=nb.plots.BLACK, linewidth=1, label="level with UCB")
nb.plots.log_scale(ax, "x")
ax.set(xlabel="visitors n", ylabel="regret ÷ UCB's regret", ylim=(0, None))
nb.plots.legend(ax, columns=2)
alt = "Ratio of each Decaying-UCB variant's regret to UCB's against the horizon."
nb.show(ax, "gain", "Regret as a multiple of UCB's.", alt=alt, settings=on_world)

# %% tags=["hide-input"]
blank = [f"{n:,}" for n in horizons if longer[n].mean("UCB").mean == 0]
caption = f"Regret as a multiple of UCB's. {nb.if_any(blank, 'UCB has no regret at n = {}.')}"
nb.table("gains", ratios, caption, corner="visitors n", formats=".2f", settings=on_world)


# %%
def gain_at(n):
    return f"In a {n:,}-visitor day, {nb.times(longer[n], variants[0], 'UCB')}."


by_traffic = {nb.count(n, "visitor"): longer[n] for n in horizons}
record = nb.record(variants[0], "UCB", by_traffic, noun="traffic level")
nb.say(record)

# %% [markdown]
# ## How much hangs on the tuning?
#
# Too small a $c$ abandons good articles after a little bad luck. Too large a one keeps
# showing bad articles. A site does not get seven tries at the same day, so the whole grid matters.

# %% tags=["hide-input"]
axes = nb.plots.figure(1, 2, height=3.8, sharey=True)
for ax, family in zip(axes, ["UCB", variants[0]], strict=True):
    for n, shade in zip(horizons, nb.plots.shades(len(horizons)), strict=True):
        regrets = [study[n].grid.mean(candidate) for candidate in GRID[family]]
        style = {"color": shade, "linestyle": "-", "marker": "."}
        nb.plots.points(ax, MULTIPLIERS, regrets, f"n = {n:,}", **style)
    ax.set(title=family, xlabel="c")
    nb.plots.log_scale(ax, "xy")
axes[0].set(ylabel="regret")
nb.plots.legend(axes)
alt = "Two panels of regret against c, with one curve for each horizon."
nb.show(axes, "tuning", "Regret at each value of c in the grid.", alt=alt, settings=on_world)

# %%
tried = sorted(map(study[largest].grid.mean, GRID[variants[0]]), key=lambda regret: regret.mean)
nb.say(f"""
    At n = {largest:,}, {variants[0]} loses {tried[0]} clicks with its best $c$,
    and {tried[-1]} with its worst. From {nb.sample_size(tried[0])}.
""")

# %% [markdown]
# Our tuning could be unfair to the paper if the tuning runs and the reported runs choose different
# values, or if the best lies beyond the grid.

# %%
ladders = {"Exp3.S": {"switches": studies.grids.SWITCHES}}
ladders |= {family: {"c": MULTIPLIERS} for family in ("UCB", *variants)}
choices = {(n, k): (study[n].held_out[k], study[n].best[k]) for n in horizons for k in ladders}
agree = {case: ours == theirs for case, (ours, theirs) in choices.items()}
at_edge = {
    (n, family): any(studies.edges(choice, ladders[family]) for choice in pair)
    for (n, family), pair in choices.items()
}
nb.say(f"""
    The two choices agree in {nb.some(agree.values(), "case")}. They reach an edge of the grid
    that could go further in {nb.some(at_edge.values(), "case")}.
""")

# %% tags=["referee"]
nb.say(f"Horizons past {p.horizon:,} are not recomputed. {stored.provenance()}")
for name, labels in (
    ("baseline-regrets", ["Random", "Exp3.S", "UCB"]),
    ("decaying-regrets", variants),
):
    rows = {n: {label: tuned[n].mean(label) for label in labels} for n in horizons}
    nb.table(name, rows, f"The tuned regret of {nb.listed(labels)}.", corner="n", settings=on_world)
rows = {k: {"regret": study[largest].grid.mean(k)} for k in GRID["Exp3.S"]}
caption = f"The grid of Exp3.S at n = {largest:,}."
nb.table("tuning-exp3s", rows, caption, corner="policy", settings=on_world)
rows = {
    f"{family}, n = {n:,}": {
        "chosen separately": ours.rsplit("=")[-1],
        "its regret": study[n].grid.mean(ours),
        "best of the grid": theirs.rsplit("=")[-1],
        "regret with that": study[n].grid.mean(theirs),
    }
    for (n, family), (ours, theirs) in choices.items()
    if not agree[n, family] or at_edge[n, family]
}
caption = "The choices of S or c that differ or are at an edge, with regrets on the reported runs."
nb.table("disputed-tuning", rows, caption, corner="case", settings=on_world)

# %% [markdown]
# ## Verdict
#
# We turn each of the paper's four claims into paired comparisons at its horizons. A claim holds if every
# interval supports it, and fails if one contradicts it. One that needs longer runs than this build has is
# not tested, unless you chose the shorter `horizon` yourself.

# %%
judged = [n for n in horizons if n in HORIZONS] or horizons
reach = judged[-1] if p.changed("horizon") else HORIZONS[-1]
best_of_grid = {n: point.grid.renamed(point.best) for n, point in study.items()}
as_in_paper = {}


def judge(id, statement, compare, races, needs=HORIZONS[-1], **details):
    """Claim what `compare` requires of these races, and note how the paper's protocol would see it."""
    comparisons, short = compare(races), needs not in judged
    missing = not comparisons or (short and not p.changed("horizon"))
    as_in_paper[statement] = [] if missing else [c.side for c in compare(best_of_grid).values()]
    advice = f"This build has no runs at n = {needs:,}. {studies.to_test(p, horizon=needs)}"
    details |= {"comparisons": comparisons, "settings": on_world + ["horizon"] * short}
    nb.claim(id, "Paper 1", statement, untested=advice if missing else None, **details)


def close(races, pairs, where):
    found = {f"{a} ÷ {b}, n = {n:,}": races[n].ratio(a, b) for n in where for a, b in pairs}
    return {name: nb.within(ratio, 1 / CLOSE, CLOSE) for name, ratio in found.items()}


# %%
def clearly_worse(races):
    return {
        f"{weak} − {strong}, n = {n:,}": nb.above(races[n].difference(weak, strong))
        for n, weak, strong in product(judged, ["Random", "Exp3.S"], ["UCB", *variants])
    }


judge(
    "baselines-worse",
    "Random and Exp3.S are clearly worse than the UCB policies.",
    clearly_worse,
    tuned,
    test=f"At each horizon up to n = {reach:,}.",
    evidence=f"At n = {judged[-1]:,}, {nb.versus(tuned[judged[-1]], 'UCB', 'Exp3.S')}.",
    shown_in="figure-4",
)

# %%
judge(
    "features-hardly-matter",
    "The number of features hardly matters.",
    lambda races: close(races, list(combinations(variants, 2)), judged),
    longer,
    test=f"The three variants are within a factor of {CLOSE} at each horizon up to n = {reach:,}.",
    shown_in=["gain", "gains"],
)

# %%
quiet = [n for n in judged if n == HORIZONS[0]]
judge(
    "similar-when-small",
    "UCB and Decaying-UCB are similar at small n.",
    lambda races: close(races, [(variant, "UCB") for variant in variants], quiet),
    longer,
    needs=HORIZONS[0],
    test=f"Within a factor of {CLOSE} at n = {HORIZONS[0]:,}.",
    evidence=gain_at(judged[0]),
    shown_in=["gain", "gains"],
)

# %%
busy = [n for n in judged if n >= 10**6]


def much_better(races):
    return {
        f"{variant} ÷ UCB, n = {n:,}": nb.below(races[n].ratio(variant, "UCB"), 1 / CLOSE)
        for n, variant in product(busy, variants)
    }


judge(
    "better-when-large",
    "Decaying-UCB is much better from a million rounds on.",
    much_better,
    longer,
    test=f"By a factor above {CLOSE}, for every variant.",
    evidence=" ".join(map(gain_at, sorted({*busy[:1], judged[-1]}))),
    shown_in=["gain", "gains"],
)

# %% [markdown]
# Would the paper's own protocol, with its fewer runs and its way of tuning, see the same?

# %% tags=["hide-input"]
columns = {"for": "supports", "against": "contradicts", "unclear": "too close to call"}
rows = {
    k: {columns[s]: sides.count(s) for s in columns} for k, sides in as_in_paper.items() if sides
}
caption = f"Each claim's comparisons, tuned and judged on the same {nb.sample_size(best_of_grid)}."
nb.table("paper-protocol", rows, caption, corner="claim", settings=on_world)

# %% tags=["hide-input"]
size = nb.sample_size(record)
nb.in_brief(
    f"{record} {gain_at(largest)} Both are tuned on separate runs, and judged on {size}.",
    headline="Does modelling decay pay?",
    about="better-when-large",
)

# %% [markdown]
# At the defaults, Decaying-UCB's features have the true curve and mean time scale.
# [Other worlds](decaying_stress.ipynb) take that help away.
#
# ## Your policy
#
# Give `policy` a [class of your own](own_policy.ipynb), or a built-in one, and it joins the races
# above. Values written `a|b|c` are tuned on separate runs at each horizon, as its rivals' are.
# It is always computed afresh, and has no part in the verdicts.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Exercises
#
# **1.** Predict how Random's regret depends on $n$. Why must it?

# %% tags=["solution"]
per_round = {n: nb.stats.mean(tuned[n]["Random"]["regret"] / n) for n in (horizons[0], largest)}
measured = nb.listed(f"{regret:.4f} clicks a round at n = {n:,}" for n, regret in per_round.items())
nb.say(f"""
    Stretching the horizon stretches every curve alike, so the gap between the best article and
    the average one is the same at the same share of the run. Once a day is long enough to trace
    the curves, regret is proportional to $n$. Random loses {measured}.
""")

# %% [markdown]
# **2.** {prf:ref}`Algorithm 1 <algorithm-time-decaying>` feeds the multiplier the article's age, the *age
# clock*. The paper's text feeds it the round $t$, a *global clock*. Which explores newcomers sooner, and
# does it matter?

# %% tags=["solution"]
clocks = {f"the {clock} clock": f"decaying-ucb:clock={clock}" for clock in ("age", "global")}
race = db.run(world.but(horizon=horizons[0]), clocks, runs=p.runs, seed=p.seed)
nb.say(f"""
    The global clock gives a newcomer its full bonus at once. With c = 0.1 at n = {horizons[0]:,},
    {nb.versus(race, *clocks)}. From {nb.sample_size(race)}.
""")
