# %% [markdown]
# # The best possible policy
#
# *If neither oracle is optimal, what is?*
#
# The app has a contract for $n$ visitors. Oracle would spend them all on building an audience that it has
# no time to enjoy, and Greedy-Oracle would never try to build one. Common sense says to *steer* early, by
# showing some type an arm that is not its favourite, and then to cash in. For two types we can compute how
# long to steer, and get a yardstick for every other policy.

# %%
import numpy as np

import driftbandits as db
from driftbandits import evolving, studies
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import Horizon, Matrix, Profile, Runs, Seed, Shares, Step, StepRoot

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
long_horizon: Horizon = None  # ten times the horizon
runs: Runs = None
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None  # equal shares by default
delta: Step = 0.01
step_root: StepRoot = 2

# %%
p = nb.parameters(globals(), "evolving_optimum", runs=(60, 200, 1000))
worlds = studies.two_horizons(p)  # empty if the parameters are beyond this chapter

# %% [markdown]
# ## Two rounds by hand
#
# Type $u$ clicks on arm $i$ at the rate $\mu_{ui}$, and $s$ is the share of type 1. With the step
# $\gamma_t = \delta / t^{1/b}$, a click on arm 1 moves it to $s_1' = (s + \gamma_t)/(1 + \gamma_t)$, and a
# click on arm 2 to $s_2' = s/(1 + \gamma_t)$.
#
# Take the rates $\begin{pmatrix} 1 & 0 \\ 0.3 & 0.4 \end{pmatrix}$, equal shares and a huge $\delta = 1$.
# Round 2 has no future, so everyone gets their favourite, which earns $0.4 + 0.6\,s$ clicks: 0.7 if
# the share has not moved.
#
# In round 1 a click moves $s$ by $\pm 1/4$, and round 2's clicks by $\pm 0.15$. So a click is *worth* 1.15
# on arm 1 and 0.85 on arm 2. Type 2 prefers arm 2, but $0.3 \times 1.15 = 0.345$ beats
# $0.4 \times 0.85 = 0.34$. The best policy steers, and earns $0.7 + (1.15 + 0.345)/2 = 1.4475$.
#
# ## Work backwards
#
# The same reasoning, from the last round to the first, is *dynamic programming*. Let $V_t(s)$ be the
# most clicks that can be expected from round $t$ on, with $V_{n+1} = 0$. A click on arm $i$ is worth
#
# $$
# W_i = 1 + V_{t+1}(s_i') - V_{t+1}(s).
# $$
#
# *The optimum*, or **Optimal**, shows type $u$ the arm with the largest $\mu_{ui} W_i$. Averaging over
# the type gives
#
# $$
# V_t(s) = V_{t+1}(s) + s \max_i \mu_{1i} W_i + (1 - s) \max_i \mu_{2i} W_i.
# $$ (bellman)
#
# We hold $V$ on a grid of shares, and interpolate between its points.


# %%
def backwards(world, cells=1000):
    """V₁ at the first share, for two types and two arms."""
    s, V = np.linspace(0, 1, cells + 1), np.zeros(cells + 1)
    for t in range(world.horizon, 0, -1):
        step = world.delta / t ** (1 / world.step_root)
        W = 1 + np.interp([(s + step) / (1 + step), s / (1 + step)], s, V) - V  # arms × shares
        first, second = (world.rates[:, :, None] * W).max(axis=1)  # each type's best arm
        V = V + s * first + (1 - s) * second
    return np.interp(world.shares()[0], s, V)


tiny = db.EvolvingWorld(matrix=[[1, 0], [0.3, 0.4]], delta=1, horizon=2)
print(f"{backwards(tiny):.4f} here, and {evolving.expected_reward(tiny):.4f} by the package")

# %% [markdown]
# `expected_reward` is the same recursion, compiled. Given a fixed arm for each type, it also scores the
# two oracles with no simulation. A coarser grid shows how far to trust it.

# %%
clicks = {
    world.horizon: {
        "Optimal": evolving.expected_reward(world),
        "on 250 cells": evolving.expected_reward(world, cells=250),
        "Greedy-Oracle": evolving.expected_reward(world, evolving.greedy_map(world)),
        "Oracle": evolving.expected_reward(world, evolving.oracle_map(world)),
    }
    for world in worlds
}
caption = "Expected clicks by the recursion on 1,000 cells, and the optimum's on 250."
nb.table("expected-clicks", clicks, caption, corner="rounds", formats=",.1f")

# %% [markdown]
# ## Steer, then cash in
#
# We ask the optimum whether it steers, in many rounds and at many shares.


# %%
def steers(optimum, t, s):
    for u, rates in enumerate(optimum.matrix):
        values = [optimum.value(t, s, u, i) for i in range(len(rates))]  # μ times W
        if max(values) > values[rates.argmax()] + 1e-9:
            return True
    return False


shares, regions = np.linspace(0, 1, 41), {}
for world in worlds:
    optimum = evolving.Optimal(world.setting(oracle=True))
    rounds = np.unique(np.geomspace(1, world.horizon, 150).round().astype(int))
    regions[world.horizon] = rounds, [[steers(optimum, t, s) for t in rounds] for s in shares]

# %% tags=["hide-input"]
if worlds:
    axes = nb.plots.figure(1, len(worlds), height=3, sharey=True, squeeze=False)[0]
    for ax, (n, (rounds, region)) in zip(axes, regions.items(), strict=True):
        ax.pcolormesh(
            rounds,
            shares,
            region,
            cmap="Blues",
            vmin=0,
            vmax=2.5,
            shading="nearest",
            rasterized=True,
        )
        ax.set(xscale="log", xlabel="round", title=f"n = {n:,}", xlim=(1, n + 1), ylim=(0, 1))
    axes[0].set(ylabel="share of type 1")
    caption = "The optimum steers where it is shaded, and gives everyone their favourite elsewhere."
    alt = "The region of rounds and shares in which the optimal policy steers, by horizon."
    nb.show(axes, "steering", caption, alt=alt)

# %% tags=["hide-input"]
if worlds:
    n, longest = worlds[0].horizon, max(clicks)
    best, greedy = clicks[longest]["Optimal"], clicks[longest]["Greedy-Oracle"]
    nb.in_brief(f"""
        The optimum steers the audience only while that pays, and otherwise gives everyone their
        favourite. In {nb.count(longest, "round")} it adds {best - greedy:z,.1f} clicks to Greedy-Oracle's
        {greedy:,.0f}.
    """)

# %% [markdown]
# At the defaults the optimum steers early, while steps are large and the future is long. The longer
# run has more steering, and gains far more.
#
# ## Two ways to keep score
#
# A policy's *regret* compares it with Greedy-Oracle on the visitors that the policy itself attracted. Its
# *shortfall*, the optimum's expected clicks less its own, compares whole futures. On average,
#
# $$
# \text{shortfall} = \text{regret} + \Big( V_1 - \mathbb E \sum_t \max_i \mu_{u_t i} \Big),
# $$
#
# where $u_t$ is the visitor's type. The bracket is the *audience term*. The keener the audience that a
# policy builds, the lower it is.


# %%
def score(name, world, labels):
    race = db.run(world, {k: k.lower() for k in labels}, runs=p.runs, seed=p.seed)
    rows = {}
    for label in race:
        shortfall = clicks[world.horizon]["Optimal"] - race.sample(label, "reward")
        rows[label] = {
            "regret": race.mean(label),
            "audience term": nb.stats.difference(shortfall, race.sample(label)),
            "shortfall": nb.stats.mean(shortfall),
        }
    nb.table(name, rows, f"Clicks lost in {nb.count(world.horizon, 'round')}.", corner="policy")
    return race


knowing = ["Optimal", "Oracle", "Greedy-Oracle"]
if worlds:
    race = score("shortfall", worlds[0], [*knowing, "REC", "BE", "RBAE"])
for world in worlds[1:]:
    score("long-shortfall", world, knowing)

# %% [markdown]
# Greedy-Oracle never has regret, yet it can fall short. Any regret of Optimal's is spent on purpose, and
# its shortfall should be zero but for chance and the grid.
#
# The paper grants that Oracle is not best over a short horizon. We test that by total clicks, which give
# it full credit for its audience.

# %% tags=["hide-input"]
if worlds:
    horizons = [name for name in ("horizon", "long_horizon") if getattr(p, name) == n]
    settings = [horizons[0], "matrix", "initial", "delta", "step_root"]
    lead = race.difference("Greedy-Oracle", "Oracle", "reward")
    nb.claim(
        "oracle-not-best-early",
        "Paper 2",
        "Over a short horizon Oracle is not the best policy.",
        test=f"Greedy-Oracle earns more total clicks in {nb.count(n, 'round')}.",
        evidence=nb.versus(race, "Greedy-Oracle", "Oracle", "reward"),
        shown_in=["shortfall", "expected-clicks"],
        comparisons={"Greedy-Oracle's lead": nb.above(lead)},
        settings=settings,
    )

# %% [markdown]
# ## Can an early mistake be undone?
#
# {cite:t}`deshpande2019` say that early mistakes are hard to undo, because the steps shrink, but do not
# measure it. So show one type, or both, their worst arm for the first $\sqrt n$ rounds, and then hand over
# to the optimum.
#
# Some clicks are lost *at the time*. Any lost *afterwards* are lost through the audience, for good. To
# *repair* the audience, show everyone the arm of the type that fell behind, until
# [the closed form](evolving_dynamics.ipynb) is back on Greedy-Oracle's path.


# %%
def cost_of(wrong, world, k):
    """Against k rounds of Greedy-Oracle."""
    right, opening = evolving.greedy_map(world), world.but(horizon=k)
    earn = evolving.expected_reward
    at_the_time = earn(opening, right) - earn(opening, wrong)
    in_all = earn(world, right, until=k) - earn(world, wrong, until=k)
    repaired = evolving.repair_round(world.but(initial=world.shares(p.seed)), wrong, k)
    dent, total = (evolving.clock(t, 1, world.step_root) for t in (k + 1, repaired))
    return {
        "clicks lost at the time": at_the_time,
        "afterwards": in_all - at_the_time,
        "rounds to repair": repaired - (k + 1),
        "with steady steps": k * (total - dent) / dent,  # the same distance, at the mistake's pace
    }


if worlds:
    world, k = worlds[0], int(worlds[0].horizon ** 0.5)
    good, bad = evolving.greedy_map(world), world.rates.argmin(axis=1)
    wrongs = {"type 1": (bad[0], good[1]), "type 2": (good[0], bad[1]), "both types": bad}
    mistakes = {name: cost_of(wrong, world, k) for name, wrong in wrongs.items()}

# %% tags=["hide-input"]
if worlds:
    rows = {name: {c: x for c, x in row.items() if x < np.inf} for name, row in mistakes.items()}
    caption = f"""What a mistake of {nb.count(k, "round")} costs in a run of {n:,}, against greedy
        play. A negative loss is a gain. The last column is the repair's rounds if steps kept their
        mean size during the mistake. A dash is no repair by round 10⁹."""
    nb.table("early-mistakes", rows, caption, corner="worst arm shown to", formats="z,.0f")

# %% tags=["hide-input"]
if worlds:
    worst = max(mistakes, key=lambda name: mistakes[name]["afterwards"])
    at_the_time, afterwards, slow, steady = mistakes[worst].values()
    lasts = {"clicks lost afterwards": nb.above(round(afterwards, 6), round(at_the_time / 2, 6))}
    if np.isfinite(slow):
        lasts["rounds to repair"] = nb.above(round(slow, 6), round(2 * steady, 6))
    mild = [name for name, r in rows.items() if r["afterwards"] <= r["clicks lost at the time"] / 2]
    never = "The audience is not repaired by round 10⁹."
    took = nb.count(round(min(slow, 1e9)), "round")
    repaired = f"Repair takes {took}, against {steady:z,.0f} with steady steps."
    nb.claim(
        "early-mistakes-last",
        "Paper 2",
        "An early mistake does lasting harm.",
        test="""After the most lasting of three mistakes of √n rounds, even the optimum loses over half
        as many clicks again, and repairing the audience takes over twice as long as with steady steps.""",
        evidence=f"""Showing {worst} the worst arm for {nb.count(k, "round")} loses
        {at_the_time:z,.0f} clicks at the time and {afterwards:z,.0f} afterwards.
        {nb.by_side(slow, repaired, never, never, of=1e9)}""",
        shown_in="early-mistakes",
        comparisons=lasts,
        caveat=f"""Not every mistake lasts. One made with {nb.listed(mild, word="or")} loses at most
        half as much afterwards as at the time."""
        if 0 < len(mild) < len(mistakes)
        else None,
        settings=settings,
    )

# %% [markdown]
# The optimum knows the rates. [Planner](evolving_planner.ipynb) tries to steer while it learns them.
#
# ## Exercises
#
# **1.** In the two rounds by hand, how small can $\delta$ be before the optimum stops steering?

# %% tags=["solution"]
nb.say(r"""
    A click is worth $1 \pm x$, with $x = 0.3\,\delta / (1 + \delta)$. Steering needs
    $0.3\,(1 + x) > 0.4\,(1 - x)$, so $x > 1/7$ and $\delta > 10/11$.
""")

# %% [markdown]
# **2.** Why interpolate, when rounding the share to the nearest grid point is simpler?

# %% tags=["solution"]
step = 0.01 / np.sqrt(1000)
nb.say(f"""
    In round 1,000 of the paper's world, a click moves an even share by {step / (1 + step) / 2:.5f}.
    On 1,000 cells that rounds to nothing, so the recursion would see no reason to steer.
""")
