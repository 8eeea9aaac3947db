# %% [markdown]
# # Where the audience goes
#
# *Does Oracle's long game ever pay, and does the audience ever settle?*
#
# In the paper's world [Oracle sends every pizza lover to the noodles](evolving_model.ipynb), to replace
# them with keener diners. {cite:t}`deshpande2019` say that this wins in the end. They also mention a
# differential equation with a closed-form solution, which they do not show. We derive it, and use it to
# find out when "the end" is.

# %%
from itertools import product

import numpy as np
from scipy.linalg import expm

import driftbandits as db
from driftbandits import evolving, studies
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import Horizon, Matrix, Profile, Runs, Seed, Shares, Step, StepRoot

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
# ## One round by hand
#
# A click on arm $i$ in round $t$ moves the types' shares $s$ by about $\gamma_t (e_i - s)$, where
# $\gamma_t = \delta / t^{1/b}$ is the step and $e_i$ is an audience all of type $i$.
#
# Take equal shares and the paper's rates, $\begin{pmatrix} 0.8 & 0.4 \\ 0.2 & 0.7 \end{pmatrix}$. A click
# moves $s_1$ up or down by $\gamma_t / 2$.
#
# - *Greedy-Oracle* shows each type its favourite. The share goes up with chance $0.8/2$ and down with
#   chance $0.7/2$, so it gains $0.025\,\gamma_t$ on average.
# - *Oracle* shows everyone arm 1. The share goes up with chance $(0.8 + 0.2)/2$ and never down, so it
#   gains $0.25\,\gamma_t$: ten times as much.
#
# ## From clicks to a flow
#
# Both oracles are *maps*, which always show type $u$ the same arm. Let $Q_{iu}$ be the click rate $\mu_{ui}$
# if that arm is $i$, and 0 otherwise. A click on arm $i$ then has the chance $(Qs)_i$. Small steps follow
# their average, which gives the *mean-field* equation
#
# $$
# \frac{ds}{dt} = \gamma_t \big( Qs - (\mathbf 1^\top Q s)\, s \big).
# $$ (mean-field)
#
# The last term only keeps the sum of the shares at 1, so drop it, and call the unscaled shares $v$.
# Then measure time by the distance stepped, the *clock* $\Gamma(t) = \int_1^t \gamma$, which is
# $2\delta(\sqrt t - 1)$ for $b = 2$. What remains is linear, $dv/d\Gamma = Qv$, and so
#
# $$
# s(t) = \frac{e^{Q\Gamma(t)}\, s(1)}{\mathbf 1^\top e^{Q\Gamma(t)}\, s(1)}.
# $$ (closed-form)
#
# Here is the case that we worked by hand, 5,000 rounds on.

# %%
flows = {"Oracle": [[0.8, 0.2], [0, 0]], "Greedy-Oracle": [[0.8, 0], [0, 0.7]]}
clock = 2 * 0.01 * (np.sqrt(5000) - 1)
for label, Q in flows.items():
    v = expm(np.array(Q) * clock) @ [0.5, 0.5]
    print(f"{label}: type 1's share is {v[0] / v.sum():.3f}")

# %% [markdown]
# ## Is the average enough?
#
# `evolving.shares_at` is this formula, for any world and map. We hold it against simulation, with
# steps that shrink fast ($b = 1$) and slowly ($b = 4$).

# %%
oracles = {"Oracle": "oracle", "Greedy-Oracle": "greedy-oracle"}
maps = {"Oracle": evolving.oracle_map(world), "Greedy-Oracle": evolving.greedy_map(world)}
rounds, roots = studies.checkpoints(world.horizon), sorted({1, world.step_root, 4})
predicted, simulated = {}, {}
for b in roots:
    race = db.run(world.but(step_root=b), oracles, runs=p.runs, seed=p.seed)
    for label, arm_of in maps.items():
        predicted[b, label] = evolving.shares_at(race.world, arm_of, rounds)[:, 0]
        simulated[b, label] = [nb.stats.mean(each) for each in race[label]["share_curve"].T]
miss = max(abs(predicted[case][-1] - simulated[case][-1].mean) for case in predicted)

# %% tags=["hide-input"]
axes = nb.plots.figure(1, 2, height=3.2, sharey=True)
for ax, label in zip(axes, maps, strict=True):
    for b, colour, marker in zip(roots, nb.plots.shades(len(roots)), "os^", strict=False):
        nb.plots.line(ax, rounds, predicted[b, label], color=colour)
        style = {"color": colour, "marker": marker, "linestyle": ""}
        nb.plots.points(ax, rounds[4::5], simulated[b, label][4::5], f"b = {b:g}", **style)
    ax.set(title=label, xlabel="round")
    nb.plots.short_ticks(ax.xaxis)
axes[0].set(ylabel="share of type 1")
nb.plots.legend(axes)
caption = "The closed form (lines) against simulation (markers)."
alt = "Share of type 1 against the round for several step schedules, predicted and simulated."
nb.show(axes, "closed-form", caption, alt=alt)
nb.say(f"In the last round, the formula misses the mean share by {miss:.3f} at most.")

# %% [markdown]
# Expect a wider gap when steps are large, or when two arms tie for best: the formula takes the first,
# and the oracles draw at random.
#
# The formula reaches far beyond the horizon at no cost. Does a smaller step change where the audience
# goes, or only when it arrives?

# %%
times, others, audiences = np.geomspace(1, 1e8, 33), world.n_types - 1, []
firsts = (0.1, 0.3, 0.5, 0.7, 0.9) if others else (1,)
for step, first in product(sorted({0, 0.001, 0.003, 0.01, 0.03, 0.1, world.delta}), firsts):
    start = world.but(delta=step, initial=[first, *((1 - first) / others for _ in range(others))])
    for label, arm_of in maps.items():
        for t, s in zip(times, evolving.shares_at(start, arm_of, times), strict=True):
            place = {"δ": step, "first share": first, "round": t}
            audiences.append(place | {"policy": label, "share of type 1": round(s[0], 4)})

# %% tags=["hide-input"]
nb.live(
    "audience",
    audiences,
    "Type 1's share by the closed form, for a step δ and a first share. The rest is split evenly.",
    alt="Type 1's share against the round on a log scale, under Oracle and Greedy-Oracle.",
    x="round",
    y="share of type 1",
    series="policy",
    sliders={"δ": world.delta, "first share": firsts[len(firsts) // 2]},
    log="x",
    ylim=(-0.02, 1.02),
)

# %% [markdown]
# ## When does Oracle overtake?
#
# At the defaults both audiences head for all of type 1. Oracle gets there sooner, but loses clicks on
# the way. Adding up the click rate along {eq}`closed-form` gives Oracle's *lead* in total clicks. We find
# where that turns positive for good, and simulate twice as far, up to a million rounds.


# %%
def lead_by_formula(until):
    t = np.geomspace(1, until, 4000)
    oracle, greedy = (evolving.reward_until(world, arm_of, t) for arm_of in maps.values())
    return t, oracle - greedy


crossing = evolving.overtaking_round(world) or 0  # 0 if it has not come in a billion rounds
length = int(np.clip(2 * crossing, world.horizon, max(world.horizon, 10**6)))
long_race = db.run(world.but(horizon=length), oracles, runs=p.runs, seed=p.seed)
curves = long_race["Oracle"]["reward_curve"] - long_race["Greedy-Oracle"]["reward_curve"]
leads = [nb.stats.mean(each) for each in curves.T]

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3.2)
nb.plots.line(ax, *lead_by_formula(length), color=nb.plots.BLACK, label="mean field")
style = {"color": nb.plots.PURPLE, "marker": "v", "linestyle": ""}
nb.plots.points(ax, studies.checkpoints(length)[1::2], leads[1::2], "simulation", **style)
ax.axvline(world.horizon, color=nb.plots.GREY, linestyle="--", label="horizon")
ax.axhline(0, color=nb.plots.BLACK, linewidth=0.8)
ax.set(xlabel="round", ylabel="Oracle's lead (clicks)")
nb.plots.short_ticks(ax.xaxis)
nb.plots.legend(ax)
caption = "Oracle's total clicks less Greedy-Oracle's."
alt = "Oracle's lead in clicks against the round, predicted and simulated."
nb.show(ax, "overtaking", caption, alt=alt)

# %% [markdown]
# If the formula predicts a crossing, we judge the claim by the runs' final lead. If it predicts none,
# an early lead proves nothing, and we go by the formula in round $10^9$.

# %%
by_runs = {"Oracle's final lead": nb.above(leads[-1])}
by_formula = {"mean-field lead in round 10⁹": nb.above(lead_by_formula(1e9)[1][-1], 1)}
settings = ["matrix", "initial", "delta", "step_root"]  # the horizon plays no part

# %% tags=["hide-input"]
never = "does not overtake Greedy-Oracle within a billion rounds"
overtakes = f"""overtakes Greedy-Oracle in total clicks near round {float(f"{crossing:.3g}"):,.0f},
    against a horizon of {world.horizon:,}"""
fate = nb.by_side(crossing, never, overtakes, never)
nb.claim(
    "oracle-wins-in-the-end",
    "Paper 2",
    "Oracle is best in the long run.",
    test="It earns more clicks than Greedy-Oracle in the end.",
    evidence=f"In the mean field it {fate}. In round {length:,} its lead is {leads[-1]} clicks.",
    shown_in="overtaking",
    comparisons=by_runs if crossing else by_formula,
    untested=f"In the mean field it {fate}. The runs end sooner." if length <= crossing else None,
    settings=settings,
)
nb.in_brief(f"""
    If each type always sees the same arm and steps are small, one formula predicts the audience.
    By that formula Oracle {fate}.
""")

# %% [markdown]
# ## Does the audience settle?
#
# The paper chooses shrinking steps so that the population will "saturate" at an equilibrium. But steps
# halt the motion only if their sum is finite, which needs $b < 1$. Otherwise the clock $\Gamma$ runs on
# for ever, though at $b = 1$ it only crawls, as $\delta \log t$.

# %%
eras = {"round 10³": 1e3, "round 10⁵": 1e5, "round 10⁷": 1e7, "round 10⁹": 1e9}
paths = {
    b: evolving.shares_at(world.but(step_root=b), maps["Greedy-Oracle"], eras.values())
    for b in [0.5, *roots]
}
rows = {f"b = {b:g}": dict(zip(eras, paths[b][:, 0], strict=True)) for b in sorted(paths)}
caption = "Type 1's share under Greedy-Oracle, in the mean field."
nb.table("settling", rows, caption, corner="steps", formats=".3f")

# %% [markdown]
# The audience can come to rest in three ways: one type takes it all, the steps run out, or the flow
# itself is zero.

# %%
before, after = paths[world.step_root][-2:]
movement = np.abs(after - before).max()
if after.max() > 0.999:
    at_rest = {"largest share in round 10⁹": nb.above(after.max(), 0.999)}
elif world.step_root < 1:
    at_rest = {"b": nb.below(world.step_root, 1)}
else:
    at_rest = {"movement after round 10⁷": nb.below(movement, 1e-9)}

# %%
nb.claim(
    "audience-saturates",
    "Paper 2",
    "The audience saturates at an equilibrium.",
    test="The shares settle by round 10⁹, or the steps have a finite sum.",
    evidence=f"""In the mean field under Greedy-Oracle, with b = {world.step_root:g}, the largest
    share in round 10⁹ is {after.max():.3f}. Since round 10⁷ the shares have moved by {movement:.2g}.""",
    shown_in="settling",
    comparisons=at_rest,
    caveat="Only one type is left at that equilibrium." if after.max() > 0.999 else None,
    settings=settings,
)

# %% [markdown]
# All this leaves out the noise. In a single run,
# [Greedy-Oracle can lose the keener type](evolving_theorems.ipynb#greedy-play-can-lose-the-keener-type).
# And [the best policy](evolving_optimum.ipynb) need not be either oracle.
#
# ## Exercises
#
# **1.** In the paper's world, how should the overtaking round change when $\delta$ is doubled?

# %% tags=["solution"]
usual, doubled = (evolving.overtaking_round(db.EvolvingWorld(delta=d)) for d in (0.01, 0.02))
nb.say(rf"""
    The shares depend on $t$ only through $\Gamma \approx 2\delta\sqrt t$, so everything happens about
    four times sooner. The formula moves the round from {usual:,.0f} to {doubled:,.0f}.
""")

# %% [markdown]
# **2.** Find a matrix of the paper's kind on which Oracle never overtakes.

# %% tags=["solution"]
assert evolving.overtaking_round(db.EvolvingWorld(matrix=[[0.8, 0.4], [0.2, 0.8]])) is None
nb.say("""
    Make the types equally keen, as in [[0.8, 0.4], [0.2, 0.8]]. Greedy-Oracle then earns the top
    rate from the first round, and Oracle never recovers what its long game costs.
""")
