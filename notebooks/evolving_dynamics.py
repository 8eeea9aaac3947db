# %% [markdown]
# # Where the audience goes
#
# *Does Oracle's long game ever pay, and does the audience ever settle?*
#
# For the paper's 5,000 rounds [Oracle annoys every pizza lover](evolving_experiments.ipynb) with
# noodles, and has only regret to show for it.
# {cite:t}`deshpande2019` say that it wins in the end. They also say
# that their step size leads to a differential equation with a closed-form solution, which they do
# not show. This chapter derives that equation and uses it to find out when "the end" is.

# %%
from itertools import product

import numpy as np
from scipy.integrate import solve_ivp

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.evolving.audience import clock
from driftbandits.evolving.mean_field import (
    flow,
    greedy_map,
    oracle_map,
    overtaking_round,
    reward_until,
    shares_at,
)
from driftbandits.notebook.kinds import Horizon, Matrix, Profile, Runs, Seed, Shares, Step, StepRoot
from driftbandits.policy import checkpoints

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
runs: Runs = None
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None  # equal shares by default
delta: Step = 0.01
step_root: StepRoot = 2  # b in the step δ / t^(1/b)

# %%
p = nb.parameters(globals(), "evolving_dynamics", runs=(40, 200, 500))
world = p.world(db.EvolvingWorld)
world = world.but(initial=world.shares(p.seed))  # the equation needs one starting point

# %% [markdown]
# ## From clicks to a flow
#
# Take a *map*: a policy that always shows type $u$ the same arm $\pi(u)$. Both oracles are maps, and so
# is every learner once it has committed. Let $r_t$ be 1 for a click, and $e_i$ the audience that is all
# of type $i$. [The update of the shares](evolving_model.ipynb) is then a small move towards one of those:
#
# $$
# s(t+1) = s(t) + \frac{\gamma_t}{1 + \gamma_t}\, r_t\, \big(e_{I_t} - s(t)\big).
# $$
#
# The steps are tiny, so over many rounds only the *average* move matters. A click on arm $i$ has
# probability $(Qs)_i$, where $Q_{iu} = \mu_{ui}$ if $\pi(u) = i$ and 0 otherwise. Averaging, and
# dropping terms in $\gamma_t^2$, gives the *mean-field* equation
#
# $$
# \frac{ds}{dt} = \gamma_t \big( Qs - (\mathbf 1^\top Q s)\, s \big),
# \qquad \gamma_t = \delta\, t^{-1/b}.
# $$ (mean-field)
#
# Two changes of variable solve it. First, measure time by the distance that the steps have covered. This
# *clock* is $\Gamma(t) = \int_1^t \gamma$, or $2\delta(\sqrt t - 1)$ for the paper's $b = 2$.
# Second, notice that the last term only keeps the sum of the shares at 1. Without it the equation
# is linear, $dv/d\Gamma = Qv$, and we can rescale at the end:
#
# $$
# s(t) = \frac{e^{Q\Gamma(t)}\, s(1)}{\mathbf 1^\top e^{Q\Gamma(t)}\, s(1)}.
# $$ (closed-form)
#
# This holds for any number of types, and the steps enter only through $\Gamma$.
#
# Try Greedy-Oracle in the paper's world. There $Q$ is diagonal, with entries 0.8 and 0.7, so the
# odds $s_1/s_2$ grow by the factor $e^{0.1\,\Gamma}$.

# %%
elapsed = clock(5000, delta=0.01, step_root=2)
odds = np.exp(0.1 * elapsed)

# %% tags=["hide-input"]
nb.say(f"""
    After 5,000 rounds Γ is {elapsed:.2f}, so even odds have become {odds:.3f} and the share
    {odds / (1 + odds):.3f}. The audience has hardly begun to move.
""")

# %% [markdown]
# ## Two checks
#
# SciPy's integrator tests the algebra. Simulation tests the approximation, for several step
# schedules. With $\delta = 0$ as a control, nothing may move at all.

# %%
maps = {"Oracle": oracle_map(world), "Greedy-Oracle": greedy_map(world)}
rounds = checkpoints(world.horizon)
for arm_of in maps.values():
    Q = flow(world, arm_of)

    def drift(t, s, Q=Q):
        return world.delta * t ** (-1 / world.step_root) * (Q @ s - (Q @ s).sum() * s)

    span, accuracy = (1, world.horizon + 1), {"rtol": 1e-10, "atol": 1e-12}
    solved = solve_ivp(drift, span, world.shares(), "LSODA", dense_output=True, **accuracy)
    assert np.allclose(solved.sol(rounds).T, shares_at(world, arm_of, rounds), rtol=0, atol=1e-6)

# %%
ORACLES = {"Oracle": "oracle", "Greedy-Oracle": "greedy-oracle"}
roots = sorted({1, world.step_root, 4})
variants = {f"b = {b:g}": world.but(step_root=b) for b in roots} | {"δ = 0": world.but(delta=0)}
races = {k: db.run(variants[k], ORACLES, runs=p.runs, seed=p.seed) for k in variants}
for label in ORACLES:
    assert np.allclose(races["δ = 0"][label]["share_curve"], world.shares()[0])

# %% tags=["hide-input"]
sample = "one run" if p.runs == 1 else f"{p.runs:,} runs"
means = sample if p.runs == 1 else f"means of {sample} with 95% intervals"
axes, rows, misses = nb.plots.figure(1, 2, sharey=True), {name: {} for name in variants}, []
colours = [*nb.plots.shades(len(roots)), nb.plots.GREY]
for (name, variant), colour, marker in zip(variants.items(), colours, "os^x", strict=False):
    for ax, (label, arm_of) in zip(axes, maps.items(), strict=True):
        predicted = shares_at(variant, arm_of, rounds)[:, 0]
        simulated = [nb.stats.mean(column) for column in races[name][label]["share_curve"].T[4::5]]
        nb.plots.line(ax, rounds, predicted, color=colour)
        nb.plots.points(
            ax, rounds[4::5], simulated, name, color=colour, marker=marker, linestyle=""
        )
        ax.set(title=label, xlabel="round")
        nb.plots.short_ticks(ax.xaxis)
        rows[name] |= {f"{label}: formula": predicted[-1], f"{label}: runs": simulated[-1]}
        misses.append(abs(predicted[-1] - simulated[-1].mean))
axes[0].set(ylabel="share of type 1")
nb.plots.legend(axes, columns=4)
nb.show(
    axes,
    "closed-form",
    f"""The closed form (lines) against simulation (markers: {means}) for steps δ/t^(1/b). In the
    last round the largest gap between them is {max(misses):.3f}.""",
    alt="Share of type 1 against the round for several step schedules, predicted and simulated.",
)
nb.table(
    "final-shares",
    rows,
    f"Type 1's share in round {world.horizon:,}, by the formula and by simulation ({means}).",
    corner="steps",
    formats=".3f",
)
if any(np.sum(rates == rates.max()) > 1 for rates in (*world.rates, world.rates.max(axis=0))):
    nb.say("""
        This matrix has a tie for a best arm. The formula always takes the first of them, so it need
        not describe an oracle that breaks ties at random.
    """)

# %% [markdown]
# The formula is an approximation, not the exact mean of the random process. Expect it to drift off
# when the steps are large. But it costs next to nothing, so we can ask of many worlds at once: how
# much do the step and the first audience matter?

# %%
times, others, audiences = np.geomspace(1, 1e8, 33), world.n_types - 1, []
firsts = (0.1, 0.3, 0.5, 0.7, 0.9) if others else (1,)
for step, first in product(sorted({0, 0.001, 0.003, 0.01, 0.03, 0.1, world.delta}), firsts):
    start = world.but(delta=step, initial=[first, *((1 - first) / others for _ in range(others))])
    for label, arm_of in maps.items():
        for t, s in zip(times, shares_at(start, arm_of, times), strict=True):
            place = {"δ": step, "first share": first, "round": t}
            audiences.append(place | {"policy": label, "share of type 1": round(s[0], 4)})

# %% tags=["hide-input"]
opening = {"δ": world.delta, "first share": firsts[len(firsts) // 2]}
reached = [
    f"{row['share of type 1']:.2f} under {row['policy']}"
    for row in audiences
    if opening.items() <= row.items() and np.isclose(row["round"], 1e4)
]
nb.live(
    "audience",
    audiences,
    f"""Type 1's share by the closed form. Move the step δ and its share in round 1; the rest is
    split evenly. From {opening["first share"]:g} with δ = {world.delta:g}, by round 10,000 it is
    {nb.listed(reached)}.""",
    alt="Type 1's share against the round on a log scale, under Oracle and Greedy-Oracle.",
    x="round",
    y="share of type 1",
    series="policy",
    sliders=opening,
    log="x",
    ylim=(-0.02, 1.02),
)

# %% [markdown]
# ## When does Oracle overtake?
#
# In the mean field, under either oracle, the paper's audience heads for the same place, all of type
# 1. Oracle gets there much faster, and pays for it on the way. Integrating the click rate along
# {eq}`closed-form` gives each one's total.

# %%
crossing = overtaking_round(world)
length = int(np.clip(2 * (crossing or 0), world.horizon, max(world.horizon, 10**6)))
long_race = db.run(world.but(horizon=length), ORACLES, runs=p.runs, seed=p.seed)
lead = long_race["Oracle"]["reward_curve"] - long_race["Greedy-Oracle"]["reward_curve"]
final = nb.stats.mean(lead[:, -1])

# %% tags=["hide-input"]
grid, marks = np.geomspace(1, length, 1000), checkpoints(length)
predicted = np.subtract(*(reward_until(world, arm_of, grid) for arm_of in maps.values()))
ax = nb.plots.figure(height=3.2)
nb.plots.line(ax, grid, predicted, color=nb.plots.BLACK, label="mean field")
simulated = [nb.stats.mean(column) for column in lead.T[1::2]]
nb.plots.points(
    ax, marks[1::2], simulated, "simulation", color=nb.plots.PURPLE, marker="v", linestyle=""
)
ax.axvline(
    world.horizon, color=nb.plots.GREY, linestyle="--", label=f"horizon of {world.horizon:,}"
)
ax.axhline(0, color=nb.plots.BLACK, linewidth=0.8)
ax.set(xlabel="round", ylabel="Oracle's lead (clicks)")
nb.plots.short_ticks(ax.xaxis)
nb.plots.legend(ax)
overtakes = "does not overtake Greedy-Oracle within a billion rounds"
if crossing:
    overtakes = f"""overtakes Greedy-Oracle near round {float(f"{crossing:.3g}"):,.0f},
        {crossing / world.horizon:.3g} times the horizon of {world.horizon:,}"""
nb.show(
    ax,
    "overtaking",
    f"""Oracle's total clicks less Greedy-Oracle's on the same draws: {means}. In
    the mean field Oracle {overtakes}. In round {length:,} its lead is {predicted[-1]:z,.0f} by the
    formula and {simulated[-1]} by simulation.""",
    alt="Oracle's lead in clicks against the round, predicted and simulated.",
)

# %% [markdown]
# ## Does the audience settle?
#
# The paper chooses shrinking steps so that the population will "saturate" at an equilibrium. But
# shrinking steps stop the motion only if their sum is finite, and $\sum t^{-1/b}$ is finite only for
# $b < 1$. For $b \ge 1$ the clock $\Gamma$ runs on for ever. In the mean field, a smaller step
# then changes when the audience arrives, and not where. That is not so for the random process, in which
# [Greedy-Oracle can lose the keener type](evolving_theorems.ipynb#greedy-play-can-lose-the-keener-type).

# %%
eras = np.array([1e3, 1e5, 1e7, 1e9])
paths = {
    b: shares_at(world.but(step_root=b), maps["Greedy-Oracle"], eras)
    for b in sorted({0.5, 1, world.step_root, 4})
}

# %% tags=["hide-input"]
nb.table(
    "settling",
    {
        f"b = {b:g}": {
            f"round {nb.power_of_ten(t)}": s for t, s in zip(eras, path[:, 0], strict=True)
        }
        for b, path in paths.items()
    },
    "Type 1's share under Greedy-Oracle, in the mean field.",
    corner="steps",
    formats=".3f",
)
nb.say(f"""
    For b = 1 the clock never stops, but it crawls: δ log t is {clock(eras[-1], world.delta, 1):.3g} in
    the last column.
""")

# %% [markdown]
# ## Verdict

# %% tags=["hide-input"]
if not crossing:  # an early lead is no evidence for the claim
    far = np.geomspace(1, 1e9, 4000)
    in_the_end = np.subtract(*(reward_until(world, arm_of, far)[-1] for arm_of in maps.values()))
    comparisons = {"mean-field lead in round 10⁹": nb.above(in_the_end, 1)}
else:  # and a deficit before the predicted crossing is none against it
    comparisons = {"Oracle's final lead": nb.above(final)} if length > crossing else {}
nb.claim(
    "oracle-wins-in-the-end",
    "Paper 2",
    "Oracle is best in the long run.",
    test="It earns more clicks than Greedy-Oracle in the end.",
    evidence=f"""In the mean field it {overtakes}. In round {length:,} its lead is {final}
    ({sample}). {"" if comparisons else "The runs end before the crossing."}""",
    shown_in="overtaking",
    comparisons=comparisons,
    settings=["matrix", "initial", "delta", "step_root"],
)
before, after = paths[world.step_root][-2:]
vertex = after.max() > 0.999
if vertex:
    comparisons = {"largest share in round 10⁹": nb.above(after.max(), 0.999)}
elif world.step_root < 1:  # the steps have a finite sum
    comparisons = {"b": nb.below(world.step_root, 1)}
else:
    comparisons = {"movement after round 10⁷": nb.below(np.abs(after - before).max(), 1e-9)}
fate = "one type is the whole audience" if vertex else "the types still mix"
if not vertex and world.step_root >= 1 and np.abs(after - before).max() >= 1e-9:
    fate += " and their shares are still moving"
nb.claim(
    "audience-saturates",
    "Paper 2",
    "The audience saturates at an equilibrium.",
    test="The shares settle by round 10⁹, or the steps have a finite sum.",
    evidence=f"""In the mean field under Greedy-Oracle, by round 10⁹ {fate}: the largest share is
    {after.max():.3f}.""",
    shown_in="settling",
    comparisons=comparisons,
    caveat="Only one type is left at that equilibrium." if vertex else None,
    settings=["matrix", "initial", "delta", "step_root"],
)
nb.in_brief(f"""
    If each type always sees the same arm and steps are small, the shares stay close to a matrix
    exponential. By that formula Oracle {overtakes}. Under Greedy-Oracle, by round 10⁹ {fate}.
""")

# %% [markdown]
# ## Exercises
#
# **1.** With $b = 2$, how should the overtaking round change when $\delta$ is doubled?

# %% tags=["solution"]
nb.say(r"""
    The shares depend on $t$ only through $\Gamma \approx 2\delta\sqrt t$, so doubling $\delta$
    makes everything happen about four times sooner.
""")
rows = {
    step: {"overtaking round": overtaking_round(db.EvolvingWorld(delta=step))}
    for step in (0.005, 0.01, 0.02)
}
nb.table("doubling", rows, "When Oracle overtakes on the paper's matrix.", corner="δ")

# %% [markdown]
# **2.** Find a matrix of the paper's kind on which Oracle never overtakes.

# %% tags=["solution"]
level = db.EvolvingWorld(matrix=[[0.8, 0.4], [0.2, 0.8]])
assert overtaking_round(level) is None
ages = np.geomspace(1, 1e7, 4000)
greedy = reward_until(level, greedy_map(level), ages)
oracle = reward_until(level, oracle_map(level), ages)
deficit = greedy[-1] - oracle[-1]
nb.say(f"""
    Make the types equally keen, as in [[0.8, 0.4], [0.2, 0.8]]. Greedy-Oracle then earns the top
    rate from the first round, and Oracle never recovers the {round(deficit, -1):,.0f} clicks that
    its long game costs.
""")
