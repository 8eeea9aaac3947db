# %% [markdown]
# # The best possible policy
#
# *If neither oracle is optimal, what is?*
#
# The app has a contract for a fixed number of visitors. Oracle would spend all of them building an
# audience that it has no time to enjoy. Greedy-Oracle would never build one at all. Common sense
# says to *steer* the audience early, while steps are large and the future is long, and then to cash
# in. For two types we can compute exactly how long to steer, and get a yardstick for every other
# policy.

# %%
from itertools import product

import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.evolving.audience import clock
from driftbandits.evolving.mean_field import greedy_map, oracle_map, repair_round
from driftbandits.evolving.optimum import Optimal, expected_reward
from driftbandits.notebook.kinds import Horizon, Matrix, Profile, Runs, Seed, Shares, Step, StepRoot
from driftbandits.studies.two_types import two_horizons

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
worlds = two_horizons(p)  # empty if the parameters are beyond this chapter

# %% [markdown]
# ## Work backwards
#
# A policy that knows the rates needs only two things from the past: the round $t$ and the share $s$
# of type 1. Let $V_t(s)$ be the most clicks that it can expect from round $t$ on, with
# $V_{n+1} = 0$. A click on arm 1 moves the share to $s_1' = (s + \gamma_t)/(1 + \gamma_t)$, and a
# click on arm 2 to $s_2' = s/(1 + \gamma_t)$. So a click on arm $i$ is *worth*
#
# $$
# W_i = 1 + V_{t+1}(s_i') - V_{t+1}(s),
# $$
#
# itself plus what it does to the future. The policy sees the visitor's type and then picks the arm
# with the largest $\mu_{ui} W_i$. Averaging over the type gives
#
# $$
# V_t(s) = V_{t+1}(s) + s \max_i \mu_{1i} W_i + (1 - s) \max_i \mu_{2i} W_i.
# $$ (bellman)
#
# This is *dynamic programming*: start from the last round and work back to the first. We hold $V$
# on a grid of shares and interpolate between its points. The result is *the optimum*, which the tables
# call **Optimal**.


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


# %% [markdown]
# ### Two rounds by hand
#
# Take rates $\begin{pmatrix} 1 & 0 \\ 0.3 & 0.4 \end{pmatrix}$, equal shares and a huge $\delta = 1$.
# In the last round there is no future, so $V_2(s) = s + 0.4(1 - s)$. In round 1 a click moves the
# share by $\pm 1/4$, so $W_1 = 1.15$ and $W_2 = 0.85$. Type 2 prefers arm 2, but
# $0.3 \times 1.15 = 0.345$ beats $0.4 \times 0.85 = 0.34$. The optimum steers, and earns
# $0.7 + (1.15 + 0.345)/2 = 1.4475$.
#
# For a few more rounds we can still follow every branch, with no grid. That checks `backwards`,
# and `backwards` checks `expected_reward`, the package's faster version of it.


# %%
def exhaustive(world, t=1, s=0.5):
    if t > world.horizon:
        return 0.0
    step, stay = world.delta / np.sqrt(t), exhaustive(world, t + 1, s)
    worth = [1 + exhaustive(world, t + 1, (s + push) / (1 + step)) - stay for push in (step, 0)]
    return stay + np.dot([s, 1 - s], (world.rates * worth).max(axis=1))


by_hand = {}
for rounds in 2, 5, 8:
    tiny = db.EvolvingWorld(matrix=[[1, 0], [0.3, 0.4]], delta=1, horizon=rounds)
    exact, on_grid, fast = exhaustive(tiny), backwards(tiny), expected_reward(tiny)
    assert abs(exact - on_grid) < 1e-4, f"backwards gives {on_grid}, every branch {exact}"
    assert abs(fast - on_grid) < 1e-9, f"backwards gives {on_grid}, the package {fast}"
    by_hand[rounds] = {"every branch": exact, "on the grid": on_grid}

# %% tags=["hide-input"]
caption = "The optimum's expected clicks in the tiny world: the grid agrees with every branch."
nb.table("every-branch", by_hand, caption, corner="rounds", formats=".4f")

# %% [markdown]
# At full length, the check is that a finer grid leaves the answer alone. Fixing the arms in
# {eq}`bellman` also gives the two oracles' expected clicks, with no simulation.

# %%
clicks = {
    world: {
        "optimum, 250 cells": expected_reward(world, cells=250),
        "1,000 cells": expected_reward(world),
        "4,000 cells": expected_reward(world, cells=4000),
        "Greedy-Oracle": expected_reward(world, greedy_map(world)),
        "Oracle": expected_reward(world, oracle_map(world)),
    }
    for world in worlds
}
best = {world: clicks[world]["1,000 cells"] for world in worlds}

# %% tags=["hide-input"]
moved = max((abs(clicks[world]["4,000 cells"] - best[world]) for world in worlds), default=0)
nb.table(
    "expected-clicks",
    {f"n = {world.horizon:,}": row for world, row in clicks.items()},
    f"""Expected clicks by the recursion. Going from 1,000 cells to 4,000 moves the optimum by
    {"less than 0.1" if moved < 0.1 else f"up to {moved:,.1f}"}.""",
    corner="horizon",
    formats=",.1f",
)

# %% [markdown]
# ## Steer, then exploit
#
# Say that the optimum *steers* when it shows some type an arm that is not its favourite.


# %%
def steers(policy, t, s):
    arms = range(policy.matrix.shape[1])
    for u, favourite in enumerate(policy.matrix.argmax(axis=1)):
        values = [policy.value(t, s, u, i) for i in arms]  # μ times W
        if max(values) > values[favourite] + 1e-9:
            return True
    return False


shares, regions, last_steer = np.linspace(0, 1, 41), {}, {}
for world in worlds:
    policy, start = Optimal(world.setting(oracle=True)), world.shares(p.seed)[0]
    rounds = np.unique(np.geomspace(1, world.horizon, 150).round().astype(int))
    region = np.array([[steers(policy, t, s) for t in rounds] for s in shares])
    latest = min(world.horizon, 2 * max(rounds[region.any(axis=0)], default=0))
    last_steer[world] = next((t for t in range(latest, 0, -1) if steers(policy, t, start)), 0)
    regions[world] = rounds, region

# %% tags=["hide-input"]
if worlds:
    axes = nb.plots.figure(1, len(worlds), sharey=True, squeeze=False)[0]
    for ax, (world, (rounds, region)) in zip(axes, regions.items(), strict=True):
        ax.pcolormesh(rounds, shares, region, cmap="Blues", vmin=0, vmax=2.5, shading="nearest")
        ax.set(xscale="log", xlabel="round", title=f"n = {world.horizon:,}", ylim=(0, 1))
        ax.set_xlim(1, world.horizon + 1)
    axes[0].set(ylabel="share of type 1")
    lasts = [f"in round {t:,} of {w.horizon:,}" for w, t in last_steer.items() if t]
    never = " or ".join(f"{w.horizon:,}" for w, t in last_steer.items() if not t)
    ends = nb.listed(
        [f"never steers when n is {never}"] * bool(never)
        + [f"last steers {nb.listed(lasts)}"] * bool(lasts)
    )
    nb.show(
        axes,
        "steering",
        f"""The optimum steers in the shaded region, and gives everyone their favourite
        elsewhere. At a share of {start:.3g} it {ends}. No sampling is involved.""",
        alt="The region of rounds and shares in which the optimal policy steers, by horizon.",
    )

# %% [markdown]
# ## Two ways to keep score
#
# Now we can measure a policy's *shortfall*: the optimum's expected clicks less its own.
# Regret compares a policy with Greedy-Oracle *on the visitors that the policy itself attracted*.
# Shortfall compares whole futures. On average the two are linked by
#
# $$
# \text{shortfall} = \text{regret} + \Big( V_1 - \mathbb E \sum_t \max_i \mu_{u_t i} \Big).
# $$
#
# The bracket is the *audience term*: the optimum's clicks, less what the policy's visitors would have given
# had each seen their favourite. It is negative for a policy that builds a keen audience.
# [Fading articles](decaying_model.ipynb) had no such term, because a policy could not change what came next.

# %%
policies = {k: k.lower() for k in ("Optimal", "Oracle", "Greedy-Oracle", "REC", "BE", "RBAE")}
races = {world: db.run(world, policies, runs=p.runs, seed=p.seed) for world in worlds}
scores = {world: {} for world in worlds}
for world, race in races.items():
    for label in race:
        shortfall = best[world] - race.sample(label, "reward")
        scores[world][label] = {
            "regret": race.mean(label),
            "audience term": nb.stats.difference(shortfall, race.sample(label)),
            "shortfall": nb.stats.mean(shortfall),
        }

# %% tags=["hide-input"]
sample = "one run" if p.runs == 1 else f"{p.runs:,} runs"
means = sample if p.runs == 1 else f"means of {sample} with 95% intervals"
for (world, rows), name in zip(scores.items(), ("shortfall", "long-shortfall"), strict=False):
    caption = f"Regret and shortfall for n = {world.horizon:,}: {means}."
    nb.table(name, rows, caption, corner="policy")
if worlds:
    own = {world: rows["Optimal"]["shortfall"] for world, rows in scores.items()}
    off = [
        f"{gap} for n = {world.horizon:,}"
        for world, gap in own.items()
        if gap.side() and abs(gap.mean) > 1e-6
    ]
    found = "Here it cannot be told from zero."
    if p.runs == 1:
        found = "One run cannot make that check."
    elif off:
        found = f"""Here it is {nb.listed(off)}, measurably away from zero. Chance does that to one
            interval in twenty, and the grid is an approximation too, so read differences of that
            size with care."""
    nb.say(
        "The optimum's own shortfall is one more check, since an exact recursion would make "
        f"its mean zero. {' '.join(found.split())} Any regret that it has is spent on purpose."
    )

# %% [markdown]
# ## Can an early mistake be undone?
#
# {cite:t}`deshpande2019` motivate their model by saying that "wrong decisions at the start are hard
# to recover from", because the steps shrink. They do not measure it. So let a policy show one type, or
# both, their worst arm for the first $\sqrt n$ rounds, and then hand over to the optimum.
#
# Some clicks are lost *at the time*. Any that are lost *afterwards* are lost through the audience,
# and no policy can win them back. We also ask how long it takes to put the audience back where
# Greedy-Oracle would have it, by showing everyone the arm of the type that fell behind.

# %%
mistakes = {}
for world in worlds[:1]:
    k, right = int(world.horizon**0.5), greedy_map(world)
    opening = world.but(horizon=k)
    choices = product(*zip(right, world.rates.argmin(axis=1), strict=True))
    names = "type 2", "type 1", "both types"
    for name, wrong in zip(names, list(choices)[1:], strict=True):
        at_the_time = expected_reward(opening, right) - expected_reward(opening, wrong)
        in_all = expected_reward(world, right, k) - expected_reward(world, wrong, k)
        repaired = repair_round(world.but(initial=world.shares(p.seed)), wrong, k)
        dent, repair = (clock(t, 1, world.step_root) for t in (k + 1, repaired))
        mistakes[name] = {
            "clicks lost at the time": at_the_time,
            "afterwards": in_all - at_the_time,
            "rounds to repair": repaired - (k + 1),
            "if steps did not shrink": k * (repair - dent) / dent,  # the same distance, at one pace
        }

# %% tags=["hide-input"]
if worlds:
    nb.table(
        "early-mistakes",
        {
            name: {title: x if np.isfinite(x) else "over 10⁹" for title, x in row.items()}
            for name, row in mistakes.items()
        },
        f"""What a mistake of {nb.count(k, "round")} costs in a run of {world.horizon:,}, against
        Greedy-Oracle in those rounds. Clicks are by the recursion, and a negative loss is a gain.
        Rounds are by [the closed form](evolving_dynamics.ipynb); in the last column every step is
        as large as the mistake's average.""",
        corner="worst arm shown to",
        formats="z,.0f",
    )

# %% [markdown]
# ## Verdict

# %%
leads = {w: races[w].difference("Greedy-Oracle", "Oracle", "reward") for w in worlds}
gains = {w: best[w] - clicks[w]["Greedy-Oracle"] for w in worlds}

# %% tags=["hide-input"]
if worlds:
    world = worlds[0]
    horizon_name = "horizon" if world.horizon == p.horizon else "long_horizon"
    nb.claim(
        "oracle-not-best-early",
        "Paper 2",
        "Over a short horizon Oracle is not the best policy.",
        test="Greedy-Oracle earns more total clicks, which give Oracle full credit for its audience.",
        evidence=f"Greedy-Oracle's lead for n = {world.horizon:,} is {leads[world]} ({sample}).",
        shown_in=["shortfall", "expected-clicks"],
        comparisons={"Greedy-Oracle's lead": nb.above(leads[world])},
        settings=[horizon_name, "matrix", "initial", "delta", "step_root"],
    )
    worst = max(mistakes, key=lambda name: mistakes[name]["afterwards"])
    at_the_time, afterwards, slow, steady = mistakes[worst].values()
    lasts = {"clicks lost afterwards": nb.above(round(afterwards, 6), round(at_the_time / 2, 6))}
    repairs = "The audience is not repaired by round 10⁹."
    if np.isfinite(slow):
        lasts["rounds to repair"] = nb.above(round(slow, 6), round(2 * steady, 6))
        repairs = f"""Repair takes {nb.count(round(slow), "round")}, against {steady:z,.0f} with
        steady steps."""
    mild = [
        name
        for name, row in mistakes.items()
        if row["afterwards"] <= row["clicks lost at the time"] / 2
    ]
    nb.claim(
        "early-mistakes-last",
        "Paper 2",
        "Wrong decisions at the start are hard to recover from.",
        test="""After the most lasting of three mistakes of √n rounds, even the optimum loses over half
        as many clicks again, and repairing the audience takes over twice as long as with steady steps.""",
        evidence=f"""Showing {worst} the worst arm for {nb.count(k, "round")} loses
        {at_the_time:z,.0f} clicks at the time and {afterwards:z,.0f} afterwards. {repairs}""",
        shown_in="early-mistakes",
        comparisons=lasts,
        caveat=f"""Not every mistake lasts. One made with {" or ".join(mild)} loses at most half as much
        afterwards as at the time."""
        if 0 < len(mild) < len(mistakes)
        else None,
        settings=[horizon_name, "matrix", "initial", "delta", "step_root"],
    )
    gained = nb.listed(
        f"{gain:,.1f} clicks ({gain / best[w]:.1%}) in {w.horizon:,} rounds"
        if gain >= 0.05
        else f"next to nothing in {nb.count(w.horizon, 'round')}"
        for w, gain in gains.items()
    )
    if any(region.any() for _, region in regions.values()):
        plan = "steers while that pays, and then serves everyone their favourite"
    else:
        plan = "finds no reason to steer here, and serves everyone their favourite"
    nb.in_brief(f"The optimum {plan}. Over Greedy-Oracle it gains {gained}.")

# %% [markdown]
# ## Exercise
#
# Why interpolate, when rounding the share to the nearest grid point is simpler?

# %% tags=["solution"]
step = 0.01 / np.sqrt(1000)
nb.say(f"""
    In round 1,000 of the paper's world, a click moves an even share by {step / (1 + step) / 2:.5f}.
    With 1,000 cells, that rounds to no move at all. From then on the recursion would see a frozen
    audience, and no reason to steer.
""")
