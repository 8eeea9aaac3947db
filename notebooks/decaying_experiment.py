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
from itertools import combinations

import numpy as np
from matplotlib.transforms import offset_copy

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.notebook.claims import to_test
from driftbandits.notebook.kinds import (
    Arms,
    Horizon,
    Policies,
    Probability,
    Profile,
    Runs,
    Seed,
    Shape,
    Share,
    Worlds,
)
from driftbandits.races.typed_grids import edges
from driftbandits.studies.entrants import Entrants
from driftbandits.studies.grids import HORIZONS, MULTIPLIERS, NEWS_GRID, SWITCHES
from driftbandits.studies.protocols import figure4_point
from driftbandits.studies.rival_words import multiples
from driftbandits.studies.stored_runs import StoredRuns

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

# %% [markdown]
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
# At each horizon, all but Random get the best of a *grid* of seven values of $S$ or $c$. The paper
# appears to choose it on the runs that it reports, which flatters every policy a little. We show
# that choice, but judge by one made on separate runs.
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
# \gamma = \min\Big\{1, \sqrt{\tfrac{K (S \log Kn + e)}{(e - 1) n}}\Big\}.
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

# %% tags=["hide-input"]
caption = "The first arm's chance of being drawn, which starts at a half."
nb.table("exp3s-steps", steps, caption, corner="round", formats={"chance afterwards": ".3f"})

# %% [markdown]
# Now let the class play [the short day](decaying_model.ipynb).

# %%
short_day = db.NewsWorld(horizon=1500, arms=9, initial_arms=3, max_ctr=0.9, decay_scale=0.1)
trial = db.run(short_day, {"Exp3.S": Exp3S, "Random": "random"}, runs=5, seed=p.seed, jobs=1)

# %% tags=["hide-input"]
nb.table(
    "short-day",
    {label: {"regret": trial.mean(label)} for label in trial},
    f"""Means of 5 runs of the short day, with 95% intervals:
    {nb.ahead("Exp3.S", "Random", trial.difference("Exp3.S", "Random"))}.""",
    corner="policy",
)

# %% [markdown]
# The long runs use the package's compiled version. As before, the check stops if you change the class.

# %%
nb.same_choices(short_day, Exp3S, "exp3s:switches=10", seed=p.seed)

# %% [markdown]
# ### The runs
#
# The paper's protocol is more than $10^{10}$ rounds.
# [An exact shortcut](appendix_ceiling.ipynb) cuts that to minutes, still too long for every build.
# So the runs are stored, and a build recomputes some or all of those up to its `horizon`.

# %%
fresh_runs = p.by_profile(1, p.runs, 5 * p.runs)
stored = StoredRuns("figure4", fresh=lambda w: fresh_runs if w.horizon <= p.horizon else 0)


def affordable(n, runs, policies):
    """Past `horizon`, only stored runs are used."""
    held = stored.runs_held(world.but(horizon=n), p.seed, policies)
    return runs if n <= p.horizon else min(runs, held)


sizes = {n: size for n in (*HORIZONS, p.horizon) if (size := affordable(n, p.runs, ["random"]))}
if len(sizes) == 1:  # one point is no curve
    sizes |= {max(1, p.horizon // shrink): p.runs for shrink in (3, 10)}
horizons = sorted(sizes)
smallest, largest = horizons[0], horizons[-1]

# %% [markdown]
# Every value in the grid plays the reported runs, and half as many separate ones for tuning.

# %%
study = {n: figure4_point(stored, world.but(horizon=n), sizes[n], p.seed) for n in horizons}
tuned = {n: point.grid.renamed(point.held_out) for n, point in study.items()}
best_of_grid = {n: point.grid.renamed(point.best) for n, point in study.items()}
variants = [family for family in NEWS_GRID if family.startswith("Decaying")]
yours = Entrants(p, "decaying")
with_yours = {n: yours.join(f"n = {n:,}", tuned[n]) for n in horizons}

# %% [markdown]
# ## Figure 4
#
# We collect each policy's regret at its tuned value, and the UCB policies' at every other $c$ too.

# %%
points = []
for n, race in with_yours.items():
    for label in *NEWS_GRID, *yours.among(race):
        regret_by_c = {None: race.mean(label)}  # the same whatever c is
        if label in ("UCB", *variants):
            tried = map(study[n].grid.mean, NEWS_GRID[label])
            regret_by_c = {"tuned": race.mean(label)} | dict(zip(MULTIPLIERS, tried, strict=True))
        for c, regret in regret_by_c.items():
            place = {"visitors n": n, "exploration c": c, "policy": label}
            points.append(place | {"regret (clicks lost)": regret})


# %% tags=["hide-input"]
def sample(counts):
    counts = sorted(set(counts))
    return "one run" if counts == [1] else f"{nb.listed(counts)} runs"


world_settings = ["arms", "max_ctr", "decay_scale", "shape"]
world_settings += ["initial_arms"] * (p.initial_arms != 20)
paper_runs = sample(sizes.values())
means = paper_runs if max(sizes.values()) == 1 else f"means of {paper_runs} with 95% intervals"
recomputed = [n for n in horizons if n <= p.horizon]
own = yours.among(*with_yours.values())
played = {label: [n for n in horizons if label in with_yours[n]] for label in own}
like = "in this run's changed world, drawn like" if p.changed(*world_settings) else "as in"
front = nb.leaders(tuned[largest])
if len(front) == len(NEWS_GRID):
    lead = "no policy is measurably ahead"
elif set(front) == set(variants):
    lead = "the three Decaying-UCBs lose the fewest clicks"
else:
    lead = f"{nb.listed(front)} {'loses' if len(front) == 1 else 'lose'} the fewest clicks"
if own:
    lead = f"yours aside, {lead}"
your_runs = " Yours is always computed afresh; its run counts are under Your policy." * bool(own)
outside = f"Horizons past {recomputed[-1]:,} are stored results." * (recomputed != horizons)
nb.live(
    "figure-4",
    points,
    f"""Regret against the number of visitors, {like} Figure 4 of Komiyama and Qin: {means}, each
    policy tuned on separate runs. At n = {largest:,}, {lead}. Move n to read the regrets, and c to
    overrule the UCB policies' tuning. {outside}{your_runs}""",
    alt="Regret against horizon for Random, Exp3.S, UCB and three Decaying-UCBs.",
    x="visitors n",
    y="regret (clicks lost)",
    series="policy",
    sliders={"visitors n": largest, "exploration c": "tuned"},
    log="xy",
    headline=True,
)
for name, who, families in [
    ("baseline-regrets", "The baselines'", ["Random", "Exp3.S", "UCB"]),
    ("decaying-regrets", "Decaying-UCB's", variants),
]:
    rows = {n: {family: tuned[n].mean(family) for family in families} for n in horizons}
    nb.table(name, rows, f"{who} regret at each horizon: {means}.", corner="n")
rows = {
    n: {nb.verbatim(k): race.mean(k) for k in yours.among(race)} for n, race in with_yours.items()
}
nb.table("your-regrets", rows, f"Your regret, where it played.{your_runs}", corner="n")
nb.say(stored.provenance())

# %% [markdown]
# Each horizon is a different world, since articles fade over a fixed *share* of the run. So the
# slopes show what more traffic buys, and not how regret grows within a run.
#
# ## How large is the gain?
#
# A logarithmic axis hides differences, so divide. The paper's words "similar", "very close"
# and "much better" need a number before they can be tested. We call two policies
# *close* if their regrets are within a factor of 1.5, and one *much better* beyond that. The
# paper's 20 runs leave some of these comparisons undecided, so here we take five times the runs,
# or as many as are stored.

# %%
CLOSE = 1.5
longer = {}
for n, point in study.items():
    count = affordable(n, 5 * p.runs, point.contenders().values())
    longer[n] = stored.results(point.grid.world, point.contenders(), count, p.seed)
ratios = {n: {variant: longer[n].ratio(variant, "UCB") for variant in variants} for n in horizons}


# %% tags=["hide-input"]
def at(some):
    """Horizons by name, or by their ends if they are three or more in a row."""
    names = [nb.power_of_ten(n) for n in some]
    if len(some) > 2 and some == [n for n in horizons if some[0] <= n <= some[-1]]:
        return f"from n = {names[0]} to {names[-1]}"
    return f"at n = {nb.listed(names)}"


long_runs = sample(results.mean("UCB").n for results in longer.values())
ax = nb.plots.figure()
for nudge, variant in zip((-3, 0, 3), variants, strict=True):
    nb.plots.points(ax, horizons, [ratios[n][variant] for n in horizons], variant)
    for mark in ax.containers[-1].get_children():  # drawn a little apart, at the same n
        mark.set_transform(offset_copy(ax.transData, ax.figure, x=nudge, units="points"))
for label, where in played.items():
    shares = [with_yours[n].ratio(label, "UCB") for n in where]
    nb.plots.points(ax, where, shares, label)
ax.axhspan(1 / CLOSE, CLOSE, color="0.9", zorder=0, label="close to UCB")
ax.axhline(1, color=nb.plots.BLACK, linewidth=1, label="level with UCB")
nb.plots.log_scale(ax, "x")
ax.set(xlabel="horizon n (visitors)", ylabel="regret ÷ UCB's regret", ylim=(0, None))
nb.plots.legend(ax, columns=2)
sides = {n: ratios[n][variants[0]].side(1) for n in horizons}
found = [
    f"measurably {word} {at([n for n in sides if sides[n] == side])}"
    for side, word in [(1, "behind UCB"), (-1, "ahead of UCB")]
    if side in sides.values()
]
standing = ", and ".join(found) or "not measurably ahead of UCB or behind it at any horizon"
nb.show(
    ax,
    "gain",
    f"""{variants[0]} is {standing}. The points are regrets as multiples of UCB's,
    {"with paired 95% intervals " * (long_runs != "one run")}over {long_runs}. Below the black line,
    modelling decay pays.{your_runs}""",
    alt="Ratio of each Decaying-UCB variant's regret to UCB's against the horizon.",
)
blank = np.isnan([ratios[n][variants[0]].mean for n in horizons]).any()
dash = " A dash means that UCB has no regret." if blank else ""
caption = f"Regret as a multiple of UCB's, over {long_runs}.{dash}"
nb.table("gains", ratios, caption, corner="n", formats=".2f")

# %% [markdown]
# ## How much hangs on the tuning?
#
# Too small a $c$ abandons good articles after a little bad luck. Too large a one keeps
# showing bad articles. A site does not get seven tries at the same day, so the whole grid matters.

# %% tags=["hide-input"]
axes = nb.plots.figure(3, 2, height=7.5, sharey=True).ravel()
shades = nb.plots.shades(len(horizons))
for ax, family in zip(axes, list(NEWS_GRID)[1:], strict=False):
    values = SWITCHES if family == "Exp3.S" else MULTIPLIERS
    for n, shade in zip(horizons, shades, strict=True):
        regrets = [study[n].grid.mean(candidate) for candidate in NEWS_GRID[family]]
        nb.plots.points(ax, values, regrets, f"n = {n:,}", color=shade, linestyle="-", marker=".")
    ax.set(title=family, xlabel="switches S" if family == "Exp3.S" else "c")
    nb.plots.log_scale(ax, "xy")
for ax in axes[::2]:
    ax.set(ylabel="regret")
axes[-1].axis("off")
axes[-1].legend(*(side[::-1] for side in axes[0].get_legend_handles_labels()), loc="center")
tried = [study[largest].grid.mean(candidate).mean for candidate in NEWS_GRID[variants[0]]]
span = f"runs from {min(tried):,.0f} to {max(tried):,.0f} across the grid"
if min(tried) == max(tried):
    span = "is the same across the grid"
nb.show(
    axes,
    "tuning",
    f"""The paper's whole tuning grid: {means}. At n = {largest:,}, the mean regret of
    {variants[0]} {span}.""",
    alt="Five panels of regret against the tuning value, with one curve for each horizon.",
)
for name, who, families, labels in [
    ("tuning-exp3s", "Exp3.S", ["Exp3.S"], [f"S = {s}" for s in SWITCHES]),
    ("tuning-ucb", "the UCB policies", ["UCB", *variants], [f"c = {c:g}" for c in MULTIPLIERS]),
]:
    rows = {
        label: {family: study[largest].grid.mean(NEWS_GRID[family][k]) for family in families}
        for k, label in enumerate(labels)
    }
    nb.table(name, rows, f"The regret of {who} at n = {largest:,}: {means}.", corner="value")

# %% tags=["hide-input"]
disputed = {
    f"{family}, n = {n:,}": {
        "best of the grid": point.best[family].rsplit("=")[-1],
        "its regret": point.grid.mean(point.best[family]),
        "chosen separately": point.held_out[family].rsplit("=")[-1],
        "regret with that": point.grid.mean(point.held_out[family]),
    }
    for n, point in study.items()
    for family in NEWS_GRID
    if point.best[family] != point.held_out[family]
}
cases = 5 * len(horizons)
agreed = f"{cases - len(disputed) or 'none'} of the" if disputed else "all"
ladders = {family: {"c": MULTIPLIERS} for family in ("UCB", *variants)}
ladders["Exp3.S"] = {"switches": SWITCHES}
at_edge = {}
for n, point in study.items():
    for family, ladder in ladders.items():
        chosen = point.held_out[family], point.best[family]
        for value in dict.fromkeys(edge for each in chosen for edge in edges(each, ladder)):
            at_edge.setdefault(f"{family} with {value}", []).append(n)
ends = "; ".join(f"{who} {at(where)}" for who, where in at_edge.items())
wider = f"A wider grid might do better where the choice is at its edge: {ends}."
nb.say(f"""
    Tuning on the reported runs and on separate ones picks the same value in {agreed} {cases} cases.
    {wider if ends else "No choice is at an edge of the grid that could go further."}
""")
caption = f"Where the two choices differ, with each one's regret on the reported runs: {means}."
nb.table("disputed-tuning", disputed, caption, corner="case")

# %% [markdown]
# ## Your policy
#
# Give `policy` a [class of your own](own_policy.ipynb), or a built-in one, and it joins the races
# above. Values written `a|b|c` are tuned on separate runs at each horizon, as its rivals' are.
# It has no part in the verdicts.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Verdict
#
# Each of the paper's four claims is a set of paired comparisons. It holds if every interval supports
# it, and fails if one contradicts it. We judge at the paper's horizons. A claim that needs longer runs than
# this build has is not tested, unless you chose the shorter `horizon` yourself.

# %%
judged = [n for n in horizons if n in HORIZONS] or horizons


def clearly_worse(results):
    return {
        f"{weak} − {strong}, n = {n}": nb.above(results[n].difference(weak, strong))
        for n in judged
        for weak in ("Random", "Exp3.S")
        for strong in ("UCB", *variants)
    }


def ratios_of(results, pairs, horizons):
    return {f"{a} ÷ {b}, n = {n}": results[n].ratio(a, b) for n in horizons for a, b in pairs}


def features_hardly_matter(results):
    found = ratios_of(results, list(combinations(variants, 2)), judged)
    return {name: nb.within(ratio, 1 / CLOSE, CLOSE) for name, ratio in found.items()}


def similar_when_small(results):
    found = ratios_of(results, [(v, "UCB") for v in variants], {HORIZONS[0]} & set(judged))
    return {name: nb.within(ratio, 1 / CLOSE, CLOSE) for name, ratio in found.items()}


def much_better_when_large(results):
    found = ratios_of(results, [(v, "UCB") for v in variants], [n for n in judged if n >= 10**6])
    return {name: nb.below(ratio, 1 / CLOSE) for name, ratio in found.items()}


# %% tags=["hide-input"]
def gain(*sizes):
    if sizes[0] not in longer:
        return f"This build has no runs at n = {sizes[0]:,}."
    where = {n: f"at n = {n:,} ({sample([longer[n].mean('UCB').n])})" for n in sizes}
    return multiples((longer[n], variants[0], "UCB", where[n]) for n in where)


def judge(name, statement, compare, results, test, evidence, shown_in, needs=HORIZONS[-1]):
    """Make the claim, and say so if the paper's own protocol would see it differently."""
    ours, theirs = compare(results), [each.side for each in compare(best_of_grid).values()]
    if set(theirs) != {each.side for each in ours.values()}:
        words = {"for": "for", "against": "against", "unclear": "too close to call"}
        tally = nb.listed(f"{theirs.count(k)} {word}" for k, word in words.items() if k in theirs)
        tally = tally if len(set(theirs)) > 1 else f"all {words[theirs[0]]}"
        evidence += f" Tuned as in the paper, on {paper_runs}, the comparisons are {tally}."
    short = needs not in judged
    settings = world_settings + ["horizon"] * short
    details = {"test": test, "evidence": evidence, "shown_in": shown_in, "settings": settings}
    if not ours or (short and not p.changed("horizon")):
        details["untested"] = (
            f"This build has no runs at n = {needs:,}. {to_test(p, horizon=needs)}"
        )
    nb.claim(name, "Paper 1", statement, comparisons=ours, **details)


last = judged[-1]
everywhere = f"n = {nb.listed(f'{n:,}' for n in judged)}"
if tuple(judged) == HORIZONS or not p.changed("horizon"):
    everywhere = "every horizon"
regrets = np.array([[longer[n].mean(v).mean for v in variants] for n in judged])
if not np.ptp(regrets, axis=1).any():
    spread = "Their means are equal"
elif regrets.min() > 0:
    spread = f"Their means differ by a factor of at most {max(regrets.max(1) / regrets.min(1)):.2f}"
else:
    spread = f"Their means differ by at most {np.ptp(regrets, axis=1).max():.3g} clicks"
rivals = nb.ahead("UCB", "Exp3.S", tuned[last].difference("UCB", "Exp3.S"))
judge(
    "baselines-worse",
    "Random and Exp3.S are clearly worse than the UCB policies.",
    clearly_worse,
    tuned,
    test=f"At {everywhere}.",
    evidence=f"At n = {last:,}, {rivals} ({sample([sizes[last]])}).",
    shown_in=["figure-4", "baseline-regrets", "decaying-regrets"],
)
judge(
    "features-hardly-matter",
    "The number of features hardly matters.",
    features_hardly_matter,
    longer,
    test=f"The three variants are within a factor of {CLOSE} at {everywhere}.",
    evidence=f"{spread} ({long_runs}).",
    shown_in=["gain", "gains"],
)
judge(
    "similar-when-small",
    "UCB and Decaying-UCB are similar at small n.",
    similar_when_small,
    longer,
    test=f"Within a factor of {CLOSE} at n = {HORIZONS[0]:,}.",
    evidence=gain(HORIZONS[0]),
    needs=HORIZONS[0],
    shown_in=["gain", "gains"],
)
judge(
    "better-when-large",
    "Decaying-UCB is much better from a million rounds on.",
    much_better_when_large,
    longer,
    test=f"By a factor above {CLOSE}, for every variant.",
    evidence=gain(10**6, max(last, 10**6)),
    shown_in=["gain", "gains"],
)
summary = multiples(
    (longer[n], variants[0], "UCB", f"in a {n:,}-visitor day") for n in sorted({smallest, largest})
)
nb.in_brief(f"{summary} Both are tuned on separate runs, and compared over {long_runs}.")
nb.finding(f"**Whether modelling decay pays.** {summary}", about="gain")

# %% [markdown]
# ## Exercises
#
# **1.** Predict how Random's regret depends on $n$. Why must it?

# %% tags=["solution"]
per_round = {n: nb.stats.mean(tuned[n]["Random"]["regret"] / n) for n in (smallest, largest)}
measured = nb.listed(f"{regret:.4f} a round at n = {n:,}" for n, regret in per_round.items())
nb.say(f"""
    Stretching the horizon stretches every curve alike, so the gap between the best article and
    the average one is the same at the same share of the run. Once a day is long enough to trace
    the curves, regret is proportional to $n$. Here it loses {measured}.
""")

# %% [markdown]
# **2.** {prf:ref}`Algorithm 1 <algorithm-time-decaying>` feeds the multiplier the article's age:
# call that the *age clock*. The paper's text feeds it the round $t$, a *global clock*. Which explores
# newcomers sooner, and does it matter?

# %% tags=["solution"]
clocks = {f"the {clock} clock": f"decaying-ucb:clock={clock}" for clock in ("age", "global")}
race = db.run(world.but(horizon=smallest), clocks, runs=p.runs, seed=p.seed)
over = "one run" if p.runs == 1 else f"{p.runs} runs"
nb.say(f"""
    The global clock gives a newcomer its full bonus at once. With c = 0.1 at n = {smallest:,},
    {nb.ahead(*clocks, race.difference(*clocks))} over {over}; the age clock's regret is
    {race.mean("the age clock")}.
""")
