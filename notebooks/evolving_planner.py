# %% [markdown]
# # Planner: learning to steer
#
# *Can a policy that does not know the rates earn more than an oracle that does?*
#
# Greedy-Oracle knows every rate and still [falls short of the optimum](evolving_optimum.ipynb),
# because it never invests in its audience. A learner that works out which type is the keenest, and
# attracts more of it, could make up for the cost of learning. Planner tries that. It is this
# report's own policy, for two types, and it has no proved guarantee.

# %%
import numpy as np

import driftbandits as db
from driftbandits import evolving, studies
from driftbandits import notebook as nb

from driftbandits.notebook.kinds import (  # isort: skip
    Horizon, Matrices, Matrix, Profile, Runs, Seed, Shares, Step, StepRoot
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
long_horizon: Horizon = None  # ten times the horizon
runs: Runs = None
matrices: Matrices = None
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None  # equal shares by default
delta: Step = 0.01
step_root: StepRoot = 2

# %%
p = nb.parameters(globals(), "evolving_planner")
grids, protocols = studies.grids, studies.protocols
worlds = studies.two_horizons(p)  # empty if the parameters are beyond this chapter

# %% [markdown]
# ## Put a price on the audience
#
# A visitor of type $u$ clicks on arm $i$ with probability $\mu_{ui}$. A click in round $t$ of $n$ moves the
# audience towards type $i$ by a step $\gamma_t = \delta\, t^{-1/b}$. So the optimum shows the arm with the
# largest $\mu_{ui} W_i$, where a click's worth $W_i$ is 1 plus its effect on the future. A click moves
# type 1's share $s$ only slightly, so
#
# $$
# W_i \approx 1 + P \cdot \frac{\gamma_t}{1 + \gamma_t} \big([i = 1] - s\big),
# $$
#
# where the *price* $P$ is the number of later clicks that one more unit of share would bring. Planner
# estimates $P$ by supposing that it will serve everyone their favourite from now on. Let $\mu^*_1$ and
# $\mu^*_2$ be the two types' rates on their favourites. Each later round then earns
# $\mu^*_1 - \mu^*_2$ for each unit of extra share that is left by then:
#
# $$
# P = (\mu^*_1 - \mu^*_2) \int_t^n \frac{\partial s(t')}{\partial s(t)}\, dt'.
# $$
#
# How much is left comes from [the closed form](evolving_dynamics.ipynb), which has two ingredients. The
# matrix $Q$ says where each type's clicks go: $Q_{iu} = \mu_{ui}$ if arm $i$ is type $u$'s favourite, and 0
# otherwise. The *clock* $\Gamma(t) = \int_1^t \gamma$ adds up the steps so far. From round $t$ to $t'$ the
# shares are multiplied by $E = e^{Q(\Gamma(t') - \Gamma(t))}$ and rescaled to sum to 1. Differentiating gives
#
# $$
# \frac{\partial s(t')}{\partial s(t)} = \frac{\det E}{\big(\mathbf 1^\top E\, (s, 1-s)^\top\big)^2}.
# $$
#
# No grid or recursion is needed. Try it with the paper's true rates, for a type 2 visitor at equal
# shares. Steering pays while $0.2\,W_1$ exceeds $0.7\,W_2$.

# %%
planner, worths = evolving.Planner(db.EvolvingWorld(horizon=50_000).setting()), {}
planner.favourite[:], planner.rate[:] = [0, 1], [0.8, 0.7]
for t in 100, 1000, 2000, 10_000:
    P, gamma, s = planner.share_price(t), 0.01 / np.sqrt(t), 0.5
    W = 1 + P * gamma / (1 + gamma) * (np.array([1, 0]) - s)
    worths[t] = {"P": P, "0.2 W₁": 0.2 * W[0], "0.7 W₂": 0.7 * W[1]}

# %% tags=["hide-input"]
nb.table(
    "click-worths",
    worths,
    "The price and each arm's worth, in clicks, at the paper's settings. Steering pays only early.",
    corner="round, of 50,000",
    formats={"0.2 W₁": ".3f", "0.7 W₂": ".3f"},
    settings=[],
)

# %% [markdown]
# A worth can be negative: early on, a click on arm 2 costs more later clicks than the one it earns.
#
# ## Steer on evidence
#
# With estimated rates there is a trap. Suppose that early luck makes type 1 look far keener. The
# policy then shows type 2 only arm 1, never sees how much type 2 likes arm 2, and never corrects
# itself. Planner has three safeguards: doubt, caution and a watch.
#
# :::{prf:algorithm} Planner
# :label: algorithm-planner
# :nonumber:
# It is told $\delta$, $b$, the horizon and the initial shares, and follows the shares from the
# clicks. It keeps a Beta posterior for each rate. Whenever $t$ has grown by 1%, it sets a new price:
#
# 1. *Doubt.* Move each rate halfway from its posterior mean to a fresh posterior draw. Read off each
#    type's favourite and its rate.
# 2. *Caution.* Narrow the gap $\mu^*_1 - \mu^*_2$ by 0.7 standard errors, but not past zero.
# 3. Compute $P$.
#
# In every round it draws the visitor's rates from their posteriors, multiplies each by $W_i$, and
# shows the largest. With $P = 0$ that is [Thompson sampling](evolving_winners.ipynb).
#
# *Watch.* It uses $P = 0$ for a type whose favourite has had fewer than $0.3\,t^{2/3}$ showings.
# :::

# %% [markdown]
# ## Results
#
# We chose the design and its three constants on the paper's matrix and on 150 random ones, with seeds
# 900 to 904. The default results below use other seeds and other random matrices. Two things make
# them less than a blind test: the paper's matrix was in view throughout, and we added the watch
# after seeing these runs for a version without it. A policy's *shortfall* is the clicks that it earns
# less than the optimum, on paired runs.


# %%
def with_shortfall(race):
    """Add each run's clicks short of the optimal policy's."""
    for totals in race.values():
        totals["shortfall"] = race["Optimal"]["reward"] - totals["reward"]
    return race


# %% [markdown]
# Planner races Greedy-Oracle, [RBAE](evolving_model.ipynb) and Thompson sampling at each horizon, on one
# matrix and on random ones. Thompson sampling is the rival to watch: it is Planner without the steering.

# %%
stored = studies.StoredRuns(
    "planner", fresh=lambda world: p.by_profile(0, 10 * (world in worlds), 10**5)
)
single, mixed = {}, {}
for world in worlds:
    size = p.by_profile((40, 10), (200, 40), (1000, 100))  # runs, and random matrices
    if stored.runs_held(world, p.seed, ["planner"]):
        size = protocols.PLANNER_RUNS, protocols.PLANNER_MATRICES
    race, by_matrix = protocols.planner_trials(
        stored, world, p.runs or size[0], p.matrices or size[1], p.seed
    )
    single[world], mixed[world] = with_shortfall(race), with_shortfall(db.by_world(by_matrix))

# %% tags=["hide-input"]
chosen = "your matrix" if p.changed("matrix") else "the paper's matrix"
if worlds:
    short, long = worlds[0], worlds[-1]
    labels, means = list(grids.PLANNER_RIVALS)[1:], {}
    axes = np.reshape(nb.plots.figure(2, len(worlds), height=3.2, sharey=True), (2, -1))
    for row, (name, results) in zip(
        axes, [(chosen, single), ("random matrices", mixed)], strict=True
    ):
        for ax, world in zip(row, worlds, strict=True):
            shortfalls = {k: results[world].mean(k, "shortfall") for k in labels}
            means[f"{name}, n = {world.horizon:,}"] = shortfalls
            nb.plots.ranking(ax, shortfalls)
            ax.axvline(0, color=nb.plots.BLACK, linewidth=1)
    for (top, bottom), world in zip(axes.T, worlds, strict=True):
        top.set(title=f"n = {world.horizon:,}")
        bottom.set(xlabel="shortfall (clicks)")
    axes[0, 0].set(ylabel="one matrix")
    axes[1, 0].set(ylabel="random")
    caption = f"Clicks short of the optimum, on {chosen} (top) and on random ones (bottom)."
    alt = "Shortfall of Greedy-Oracle, RBAE, Thompson sampling and Planner in each setting."
    nb.show(axes, "shortfalls", caption, alt=alt)
    caption = "Clicks short of the optimum. Each random matrix is a world, with 4 runs."
    nb.table("shortfall-means", means, caption, corner="setting")
    for world in worlds:
        duel = nb.versus(single[world], "Planner", "Thompson", "reward")
        nb.say(f"On {chosen} at n = {world.horizon:,}, {duel}.")

# %% [markdown]
# ### What the safeguards are for

# %% tags=["hide-input"]
if worlds:
    nb.table(
        "guards",
        {
            label.replace("guard", "safeguard"): {
                f"n = {w.horizon:,}": single[w].mean(label, "shortfall") for w in worlds
            }
            for label in ("Planner", *grids.PLANNER_ABLATIONS)
        },
        f"Clicks short of the optimum on {chosen}, without each safeguard.",
        corner="policy",
    )

# %% [markdown]
# ### Where it loses
#
# When there is little to gain from steering, Planner can lose by trying.

# %% tags=["hide-input"]
if worlds:
    prize = mixed[long]["Greedy-Oracle"]["shortfall"]
    edge = mixed[long]["Thompson"]["shortfall"] - mixed[long]["Planner"]["shortfall"]
    ax = nb.plots.figure(height=3.2)
    ax.scatter(prize, edge, color=nb.plots.BLACK, s=14)
    ax.axhline(0, color=nb.plots.SKY)
    ax.set_xscale("symlog", linthresh=100)
    ax.set_yscale("symlog", linthresh=100)
    ax.autoscale()
    ax.set(xlabel="the optimum's lead over Greedy-Oracle", ylabel="Planner's lead")
    nb.show(
        ax,
        "lead-by-matrix",
        f"""Planner's lead over Thompson sampling against what steering can gain, both in clicks. Each dot
        is a random matrix at n = {long.horizon:,}, and single dots are noisy.
        The axes are linear up to 100.""",
        alt="Scatter of Planner's lead over Thompson sampling against what steering can gain.",
    )
    worst = [f"{-edge.min():,.1f} clicks"] if edge.min() < 0 else []
    nb.say(f"""
        Planner trails on {nb.some(edge < 0, "random matrix")}{nb.if_any(worst, ", by at most {}")}.
        On average, {nb.versus(mixed[long], "Planner", "Thompson", "reward")}.
    """)

# %% [markdown]
# Learning also takes time that steering cannot spare. Steering is worth most in the first rounds, when
# the steps are largest, and that is when nothing is known yet. Take a policy that *knows* the rates
# but must play greedily for a while before it may steer. The recursion gives its exact result.

# %%
gain = {}  # over Greedy-Oracle, by the number of rounds waited
for world in worlds[-1:]:
    favourites = evolving.greedy_map(world)
    greedy = evolving.expected_reward(world, favourites)
    gain[0] = evolving.expected_reward(world) - greedy
    for wait in 50, 200, 800:
        gain[wait] = evolving.expected_reward(world, favourites, wait) - greedy

# %% tags=["hide-input"]
if worlds and gain[0] > 0.1:
    nb.table(
        "cost-of-waiting",
        {"share of the gain kept": {f"{w} rounds": g / gain[0] for w, g in gain.items() if w}},
        f"""The whole gain from steering, at n = {long.horizon:,} on {chosen}, is {gain[0]:,.1f}
        clicks. These are the exact shares of it that are left after a wait.""",
        corner="after waiting",
        formats="z.0%",
    )
elif worlds:
    nb.say(f"At n = {long.horizon:,} on {chosen}, steering gains a tenth of a click at most.")

# %% [markdown]
# ## How well could any learner do?
#
# On one matrix alone there is no limit: a policy that guesses the matrix is the optimum. It loses only on
# other matrices. So take two, ours and its *neighbour*, in which the types exchange their best rates.
# On it, the opposite steering is right. Tell the learner everything except which of the two holds.
#
# Its past then comes down to the share and one belief $w$, the probability of our matrix. We add $w$
# to [the optimum's recursion](evolving_optimum.ipynb), and update it by Bayes' rule after each outcome.
# That gives the least expected shortfall $L(w)$ of a learner that starts from $w$. So for *every* policy
# that is not told the matrix, and every $w$, the expected shortfalls $S$ on the two obey
#
# $$
# w\, S_{\text{ours}} + (1 - w)\, S_{\text{neighbour}} \ge L(w).
# $$
#
# To save time we reveal the truth after 2,000 rounds, and interpolate between beliefs. Both can only
# help the learner, so the floor stays a floor, up to the error of the grid of shares.

# %%
bound, learning = None, evolving.learning_bound
if worlds and worlds[-1].rates.shape == (2, 2) and np.ptp(worlds[-1].rates.max(axis=1)) > 0:
    long = worlds[-1]
    bound = learning.learning_bound(long, learning.neighbour(long))
    count = single[long].mean("Planner", "reward").n
    next_door = with_shortfall(protocols.planner_next_door(stored, long, count, p.seed))

# %% tags=["hide-input"]
bounded = bool(bound and gain[0] > 1)
if bounded:
    pair = {chosen: single[long], "its neighbour": next_door}
    lost = {k: {at: race.mean(k, "shortfall") for at, race in pair.items()} for k in next_door}
    del lost["Optimal"]
    there, floor = lost["Planner"]["its neighbour"], np.interp(0.5, *bound)
    least_here = max(bound.least_shortfall(there.mean), 0)
    for label, row in lost.items():
        both = np.mean([race[label]["shortfall"] for race in pair.values()], axis=0)
        row["mean of the two"] = nb.stats.mean(both)
    ax = nb.plots.figure(height=3.6)
    x = np.linspace(0, 1.1 * max(row["its neighbour"].mean for row in lost.values()), 200)
    least = np.array([bound.least_shortfall(each) for each in x]).clip(0)
    ax.fill_between(x, 0, least, color=nb.plots.GREY, alpha=0.3, label="no learner can be here")
    ax.axhline(gain[0] / 2, color=nb.plots.RED, linestyle="--", label="half the gap closed")
    for label in "Thompson", "Planner":
        here, beside = lost[label][chosen], lost[label]["its neighbour"]
        nb.plots.points(ax, [beside.mean], [here], label, linestyle="")
    ax.set(xlabel="shortfall on the neighbour", ylabel="shortfall on our matrix")
    ax.set(xlim=(0, None), ylim=(0, None))
    nb.plots.legend(ax, columns=2)
    nb.show(
        ax,
        "learning-bound",
        f"""Clicks short of the optimum on {chosen} and on its neighbour, at n = {long.horizon:,}. The
        recursion rules out the shaded corner.""",
        alt="Shortfall on two matrices: the region that no learner can reach, and two learners.",
    )
    nb.say(f"""
        Read the figure upwards from Planner's place on the bottom axis. Planner falls {there.mean:,.1f}
        clicks short on the neighbour. A learner that does as well there cannot get below the shading, so
        it falls at least {least_here:,.0f} short on {chosen}. Greedy-Oracle falls {gain[0]:,.0f}
        short. Such a learner can therefore close at most {1 - least_here / gain[0]:.0%} of that gap, and
        our target is 50%.
    """)
    nb.table(
        "two-matrices",
        lost | {"the floor for any learner": {"mean of the two": floor}},
        f"""Clicks short of the optimum at n = {long.horizon:,}. The neighbour is
        {next_door.world.rates.tolist()}.""",
        corner="policy",
        formats={"mean of the two": ",.0f"},
    )
elif worlds:
    nb.say("The bound is left out. It needs two arms, unequal best rates and a gain from steering.")

# %% [markdown]
# The bound shows that learning has a cost. It does not show that the floor can be reached by a
# learner that must estimate all four rates, since the recursion was handed two candidates. Nor does it
# limit a policy that is content to do badly on the neighbour.
#
# ## Verdict
#
# We set Planner the three targets below. On the default runs the first was too close to call, so it is judged
# on four times as many. For the third we also searched a wider family of Planners, with eleven
# constants, on other matrices and seeds. Its best gained too little to be worth keeping.

# %%
if worlds:
    short, long = worlds[0], worlds[-1]
    count = single[short].mean("Planner", "reward").n
    close_up = with_shortfall(protocols.planner_against_rbae(stored, short, count, p.seed))


def gap_closed(race):
    """Planner's lead over Greedy-Oracle, as a share of the optimal policy's lead."""
    gap = race["Greedy-Oracle"]["shortfall"]
    return nb.stats.ratio(gap - race["Planner"]["shortfall"], gap)


# %% tags=["hide-input"]
def closes(race, gap="the gap"):
    if race.mean("Greedy-Oracle", "shortfall").mean <= 0:
        return "there is no gap to the optimum to close"
    share = gap_closed(race)
    if share.mean < 0:
        return f"Planner widens {gap} by {-share:.0%}"
    return f"Planner closes {share:.0%} of {gap}"


if worlds:
    evidence = ["shortfalls", "shortfall-means"]
    halves = {"one matrix": close_up, "random matrices": mixed[short]}
    unsteered = single[short].ratio("Thompson", "RBAE", "shortfall")
    caveat = f"""On {chosen} this needs no steering:
        {nb.times(single[short], "Thompson", "RBAE", "shortfall")}, and
        {nb.versus(single[short], "Planner", "Thompson", "reward")}."""
    nb.claim(
        "planner-against-rbae",
        "This report",
        "Planner has at most half of RBAE's shortfall.",
        test=f"At n = {short.horizon:,}, on {chosen} and over random ones.",
        evidence=f"""On {chosen}, {nb.times(close_up, "Planner", "RBAE", "shortfall")}. Over random
        ones, {nb.times(mixed[short], "Planner", "RBAE", "shortfall")}.""",
        shown_in=evidence,
        comparisons={
            name: nb.at_most(race.ratio("Planner", "RBAE", "shortfall"), 0.5)
            for name, race in halves.items()
        },
        caveat=caveat if unsteered.mean <= 0.5 else None,
    )

# %% tags=["hide-input"]
if worlds:
    lead = single[long].difference("Planner", "Greedy-Oracle", "reward")
    at_long = f"At n = {long.horizon:,}, on {chosen}"
    nb.claim(
        "planner-beats-oracle",
        "This report",
        "Planner earns more than Greedy-Oracle.",
        test=f"{at_long}.",
        evidence=nb.versus(single[long], "Planner", "Greedy-Oracle", "reward"),
        shown_in=evidence,
        comparisons={"Planner − Greedy-Oracle": nb.above(lead)},
    )

# %% tags=["hide-input"]
if worlds:
    has_gap = single[long].mean("Greedy-Oracle", "shortfall").mean > 0
    half_closed = {"share of the gap closed": nb.at_least(gap_closed(single[long]), 0.5)}
    nb.claim(
        "planner-closes-gap",
        "This report",
        "Planner closes half the gap from Greedy-Oracle to the optimum.",
        test=f"{at_long}.",
        evidence=f"""On that matrix, {closes(single[long])} ({nb.sample_size(single[long])}). Over random
        matrices, {closes(mixed[long])} ({nb.sample_size(mixed[long])}).""",
        shown_in=evidence + ["learning-bound"] * bounded,
        comparisons=half_closed if has_gap else {},
    )
    duels = {
        world: nb.record("Planner", "Thompson", race, "reward") for world, race in single.items()
    }
    summary = f"""
        Our Planner learns the rates and steers the audience; Greedy-Oracle knows them and does not
        steer. {at_long}, {closes(single[long], "Greedy-Oracle's gap to the optimum")}. Without its
        steering it would be Thompson sampling.
        {" ".join(f"At n = {world.horizon:,}, {duel}" for world, duel in duels.items())}
    """
    nb.in_brief(summary, headline="Can steering be learnt?", about="shortfalls")

# %% tags=["referee"]
if worlds:
    nb.say(stored.provenance())

# %% [markdown]
# ## Exercises
#
# **1.** On the paper's matrix, how many rounds of greedy play does it take before the gap between the two
# types is one standard error?

# %% tags=["solution"]
variance = 2 * (0.8 * 0.2 + 0.7 * 0.3)
one_error = variance / (0.8 - 0.7) ** 2
nb.say(f"""
    Each type comes half the time, so after $t$ rounds the estimate of the gap has variance
    {variance:.2f}/$t$. It is one standard error from zero at $t$ = {one_error:.0f}, and two at
    {4 * one_error:.0f}. Compare that with what waiting costs.
""")
