# %% [markdown]
# # The restaurant experiments
#
# *Does counting rejections beat counting clicks?*
#
# The app must choose one of [three ways to learn](evolving_model.ipynb) before it knows whether
# its restaurants are far apart in quality or neck and neck, and whether its keenest visitors are many
# or few. {cite:t}`deshpande2019` try five such cases in their Figures 1 to 3, and find RBAE ahead in all.
# We rerun the five.

# %%
import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits import studies

from driftbandits.notebook.kinds import (  # isort: skip
    Horizon, Matrices, Matrix, Policies, Probability, Profile, Runs, Seed, Shares, Step, StepRoot, Worlds
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
runs: Runs = 500
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]  # the default is Figure 3's; we use it for 1a and 2a too
close_matrix: Matrix = [[0.9, 0.8], [0.75, 0.85]]  # the default is our choice for 1b and 2b
initial: Shares = None  # the shares for Figures 1 and 2; equal by default
low_share: Probability = 0.1  # type 1's share for Figures 3a and 3b
matrices: Matrices = 25
runs_per_matrix: Runs = 50
delta: Step = 0.01
step_root: StepRoot = 2
policy: Policies = None  # yours, or a list, such as my_policy.py:MyPolicy
worlds: Worlds = "both"  # yours races here unless this is "decaying"

# %%
p = nb.parameters(globals(), "evolving_experiments")
world = p.world(db.EvolvingWorld)
common = ["horizon", "delta", "step_root"]  # the parameters that every result rests on

# %% [markdown]
# ## A guess with a pencil
#
# In a run of $n$ rounds, {prf:ref}`REC <algorithm-random>` explores for $\sqrt n$ of them,
# {prf:ref}`BE <algorithm-balanced>` until each arm has $k = 3 \log n$ clicks, and
# {prf:ref}`RBAE <algorithm-rejection-based>` until all but one have $k$ rejections.
#
# Take one type with two arms, whose click rates are $\mu > \mu'$. Each showing of the worse arm costs
# $\mu - \mu'$. BE shows it about $k / \mu'$ times, and RBAE $k / (1 - \mu')$. If the type is half of the
# audience, REC shows it $\sqrt n / 4$ times.


# %%
def cost_of_exploring(better, worse, n=5000):
    k = 3 * np.log(n)
    showings = {"REC": np.sqrt(n) / 4, "BE": k / worse, "RBAE": k / (1 - worse)}
    return {label: (better - worse) * count for label, count in showings.items()}


costs = {f"{a} and {b}": cost_of_exploring(a, b) for a, b in [(0.7, 0.2), (0.9, 0.8)]}
caption = "The clicks that one type loses while each learner explores, in 5,000 rounds."
nb.table("pencil", costs, caption, corner="rates", formats=".1f", settings=[])

# %% [markdown]
# BE pays dearly when the worse arm is rarely clicked, and RBAE when it is rarely rejected. REC looks
# cheapest, but the pencil leaves out what it costs to commit to the *wrong* arm. For that we need a race.
#
# ## The race
#
# The two oracles join in, and so does a variant of ours. As printed, REC keeps the arm with the most
# clicks, which may just be the one shown most. *REC by rates* divides by the showings first. The paper does
# not try it, but a claim to be best should face it.

# %%
learners = {"REC": "rec", "BE": "be", "RBAE": "rbae", "REC by rates": "rec:by=means"}
policies = {"Oracle": "oracle", "Greedy-Oracle": "greedy-oracle"} | learners
rivals = ["REC", "BE", "REC by rates"]
yours = studies.Entrants(p, "evolving")
races = {}


def race(name, world):
    results = db.run(world, policies, runs=p.runs, seed=p.seed)
    races[name] = yours.join(name, results, learners)
    return races[name]


# %% tags=["hide-input"]
def draw(name, results, caption, settings):
    regret, share = nb.plots.figure(1, 2, height=3.3)
    nb.plots.curves(regret, results)
    nb.plots.curves(share, results, "share")
    top = max(results.mean(label).mean for label in [*learners, *yours.among(results)])
    regret.set(ylim=(-0.04 * top, 1.3 * top or 1))
    nb.plots.legend(regret)
    caption = f"{caption} The axis of regret is cut to fit the learners."
    alt = "Each policy's regret, and the share of type 1, against the round."
    nb.show(regret, f"{name}-curves", caption, alt=alt, settings=settings)


# %% [markdown]
# ## The first matrix
#
# The paper begins with arms that are far apart. The text that we worked from gives only the matrix of
# its Figure 3, so **the defaults are our choice**: that matrix here, and in the next section one made to
# fit the paper's description.

# %%
studies.rate_table("first-matrix", world, "The first matrix.")
first = race("first matrix", world)
on_first = [*common, "matrix", "initial"]

# %% tags=["hide-input"]
draw("first-matrix", first, "The first matrix (after the paper's Figures 1a and 2a).", on_first)

# %% [markdown]
# A learner's regret is flat once every run has committed to the right arms. It climbs while some still
# explore, or have committed wrongly. A sample can miss such costly runs, so the intervals
# [allow for one more](evolving_winners.ipynb#what-an-interval-leaves-out).
#
# We judge the paper's figures with REC as printed, and note where REC by rates would upset them.


# %%
def upsets(*names):
    """A caveat, if REC by rates beats RBAE in any of these races."""
    losses = nb.record("RBAE", "REC by rates", {name: races[name] for name in names}).losses
    return nb.if_any(losses, "That is REC as printed. REC by rates beats RBAE ({}).")


rbae_first, rec_second = nb.record("RBAE", "REC", first), nb.record("REC", "BE", first)
nb.claim(
    "far-apart-order",
    "Paper 2",
    "With arms far apart, RBAE is best, REC second and BE last (Figure 1a).",
    test="On the first matrix.",
    evidence=f"{nb.versus(first, 'RBAE', 'REC')}. {nb.versus(first, 'REC', 'BE')}.",
    shown_in=["first-matrix-curves", "five-settings"],
    comparisons=rbae_first.wins_all | rec_second.wins_all,
    caveat=upsets("first matrix"),
    settings=on_first,
)

# %% [markdown]
# ## The second matrix
#
# Next the rates are high and close together. Then $\sqrt n$ rounds say little about which arm is better,
# so the paper expects REC to fall far behind.

# %%
same_size = len(p.close_matrix) == world.n_types
second_world = world.but(matrix=p.close_matrix, initial=p.initial if same_size else None)
studies.rate_table("second-matrix", second_world, "The second matrix.", "close_matrix")
second = race("second matrix", second_world)

# %% tags=["hide-input"]
on_second = [*common, "close_matrix", "initial"]
draw("second-matrix", second, "The second matrix (after Figures 1b and 2b).", on_second)

# %% tags=["hide-input"]
near = [k for k in ("BE", "RBAE") if second.ratio("REC by rates", k).side(1.5) <= 0]
nb.claim(
    "close-rates-hurt-rec",
    "Paper 2",
    "With high, close rates, BE and RBAE are much better than REC (Figure 1b).",
    test="On the second matrix, by a factor above 1.5.",
    evidence=f"{nb.times(second, 'REC', 'BE')}, and {nb.times(second, 'REC', 'RBAE')}.",
    shown_in=["second-matrix-curves", "five-settings"],
    comparisons={f"REC ÷ {k}": nb.above(second.ratio("REC", k), 1.5) for k in ("BE", "RBAE")},
    caveat=nb.if_any(near, "That is REC as printed. REC by rates is not so clearly behind {}."),
    settings=on_second,
)

# %% [markdown]
# ## Random matrices
#
# The paper also averages over random matrices, but does not say how they are drawn. We draw every rate
# uniformly from $[0, 1]$ and move each row's largest to the diagonal.
# Runs on one matrix resemble each other, so `by_world` keeps one mean for each, and the intervals
# count *worlds*, not runs.

# %%
drawn = studies.random_worlds(world, p.matrices, p.seed)
each = db.run_each(drawn, policies, runs=p.runs_per_matrix, seed=p.seed, independent=True)
mixed = db.by_world(yours.join_each("random matrices", each, learners))

# %% tags=["hide-input"]
resized = ["matrix"] if np.shape(p.matrix) != (2, 2) else []  # random matrices take only its size
on_random = [*common, *resized, "initial"]
caption = (
    f"Random matrices, with {nb.count(p.runs_per_matrix, 'run')} of each (after Figures 1c and 2c)."
)
draw("random-matrices", mixed, caption, on_random)

# %% [markdown]
# A uniform rate is sometimes tiny, and the pencil says that BE then explores for most of the run. So a
# mean over a few matrices depends on how many such rates they hold. For the verdict we draw eight times
# as many, with two runs of each.

# %%
many = studies.random_worlds(world, min(8 * p.matrices, 10_000), p.seed)
wide = db.by_world(db.run_each(many, learners, runs=2, seed=p.seed, independent=True))
races["random matrices"] = wide

# %% tags=["hide-input"]
on_average = nb.record("RBAE", ["REC", "BE"], wide)
nb.claim(
    "random-matrices-order",
    "Paper 2",
    "Over random matrices RBAE is best, with BE close behind (Figure 1c).",
    test="With rates uniform on [0, 1]; close means within a factor of 1.5.",
    evidence=f"{on_average} {nb.times(wide, 'BE', 'RBAE')}.",
    shown_in=["five-settings", "random-matrices-curves"],
    comparisons=on_average.wins_all | {"BE ÷ RBAE": nb.below(wide.ratio("BE", "RBAE"), 1.5)},
    caveat=upsets("random matrices"),
    settings=on_random,
)

# %% [markdown]
# ## Other audiences
#
# Back to the first matrix, but now type 1 starts from a *low share*, like the patrons of a restaurant
# that has just opened. Then once more, with shares drawn at random in each run.

# %%
others = world.n_types - 1
few = [p.low_share, *[(1 - p.low_share) / others] * others] if others else [1]
newcomer = race("low share", world.but(initial=few))
anywhere = race("random shares", world.but(initial="random"))
overall = nb.record("RBAE", rivals, races)

# %% tags=["hide-input"]
on_shares = [*common, "matrix", "low_share"]
draw("newcomer", newcomer, f"Type 1 starts at {few[0]:g} (after Figures 3a and 3b).", on_shares)

# %% tags=["hide-input"]
draw("random-shares", anywhere, "Random first shares (after Figure 3c).", [*common, "matrix"])

# %% tags=["hide-input"]
other_shares = overall.only("low share", "random shares").against("REC", "BE")
nb.claim(
    "other-initial-shares",
    "Paper 2",
    "RBAE beats BE and REC from other initial shares (Figure 3).",
    test=f"From a share of {few[0]:g}, and from random shares.",
    evidence=other_shares,
    shown_in=["five-settings", "newcomer-curves", "random-shares-curves"],
    comparisons=other_shares.wins_all,
    caveat=upsets("low share", "random shares"),
    settings=on_shares,
)

# %% [markdown]
# ## What steering does
#
# The right-hand panels show the audience, which Oracle tries to fill with type 1.

# %%
pictured, rest = races | {"random matrices": mixed}, ["Greedy-Oracle", "REC", "BE", "RBAE"]
oracle_highest = {
    f"Oracle − {label}, {measure}, {name}": nb.above(results.difference("Oracle", label, column))
    for name, results in pictured.items()
    for label in rest
    for measure, column in {"regret": "regret", "share": "final_share"}.items()
}

# %% tags=["hide-input"]
shares = nb.record("Oracle", ["Greedy-Oracle", "RBAE"], pictured, "final_share").means
rows = {name: shares[name] | {"Oracle's regret": r.mean("Oracle")} for name, r in pictured.items()}
nb.table("five-shares", rows, "Type 1's final share, and Oracle's regret.", corner="setting")
nb.claim(
    "oracle-extremes",
    "Paper 2",
    "Oracle always has the most regret, and grows type 1 the most (Figures 1–3).",
    test="Against each other policy, in all five settings. We chose the first two matrices.",
    evidence=f"On regret: {nb.record('Oracle', rest, pictured)}",
    shown_in=["five-shares", "five-settings"],
    comparisons=oracle_highest,
)

# %% [markdown]
# ## Verdict
#
# The paper concludes that RBAE is best.

# %%
nb.table("five-settings", overall.means, "The learners' mean regrets, in clicks.", corner="setting")
nb.claim(
    "rbae-beats-rivals",
    "Paper 2",
    "RBAE has less regret than REC and BE.",
    test="In all five settings, and against both readings of REC.",
    evidence=overall,
    shown_in="five-settings",
    comparisons=overall.wins_all,
)
brief = f"{overall} REC by rates is our variant, which compares click rates and not counts."
nb.in_brief(brief, headline="Is RBAE the best of the learners?", about="rbae-beats-rivals")

# %% [markdown]
# Five settings are few. [Who wins where](evolving_winners.ipynb) maps other click rates.
#
# ## Your policy
#
# Your `policy` joins these races [as it does the news experiment](decaying_experiment.ipynb#your-policy),
# and is tuned once for all the random matrices.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Exercises
#
# **1.** REC and REC by rates explore alike. Which keeps a worse arm more often, and why?

# %% tags=["solution"]
types, top = np.arange(world.n_types), world.rates.max(axis=1)
by_counts, by_means = (
    nb.stats.proportion((world.rates[types, first[label]["last_arm"]] < top).any(axis=1))
    for label in ("REC", "REC by rates")
)
nb.say(f"""
    Rates remove the luck of how often each arm was drawn. On the first matrix, some type ends on a
    worse arm in {by_counts:.1%} of REC's runs, and in {by_means:.1%} with rates
    ({nb.sample_size(by_counts)}).
""")

# %% [markdown]
# **2.** Pretend that the runs on random matrices are all independent. What happens to the interval
# for BE?

# %% tags=["solution"]
naive = nb.stats.mean(np.concatenate([results["BE"]["regret"] for results in each]))
nb.say(f"""
    It would be {naive} from {nb.sample_size(naive)}, in place of {mixed.mean("BE")} from
    {nb.sample_size(mixed.mean("BE"))}. More runs on the same matrices cannot tell us about other matrices.
""")
