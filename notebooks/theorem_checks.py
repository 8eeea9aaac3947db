# %% [markdown]
# # What the theorem is worth
#
# *Could our checks have failed, and does the bound say anything?*
#
# Suppose that a student plots regret below [the bound of Theorem 1](theorem_proof.ipynb) and
# declares the theorem confirmed. A referee replaces the algorithm with a coin, and the plot still
# passes. This chapter plays that referee. It breaks the algorithm on purpose, finds where the bound
# loses its grip, and reads the small print of the statement.

# %%
from functools import partial
from itertools import product

import numpy as np
from scipy.special import zeta

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.decaying.policies.decaying_ucb import feature_speeds
from driftbandits.decaying.proof.checks import audit, require
from driftbandits.decaying.proof.linear import LinearWorld, distance_from_span, features_at
from driftbandits.decaying.proof.sabotage import FAULTS, Sabotaged
from driftbandits.decaying.theory import Theorem, printed_failure_bound
from driftbandits.notebook.kinds import (
    Profile,
    Risk,
    Runs,
    Seed,
    TheoremArms,
    TheoremFeatures,
    TheoremHorizon,
)
from driftbandits.races.catalogue import parse_policy

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
K: TheoremArms = 4  # arms
d: TheoremFeatures = 2  # decay features
delta: Risk = 0.05
n: TheoremHorizon = 20000
runs: Runs = None

# %%
p = nb.parameters(globals(), "theorem_checks", runs=(5, 20, 100))

# %% [markdown]
# ## The trap
#
# In the paper's world no round can lose more than $\Delta = 0.15$, so *every* policy has regret at
# most $n\Delta$. Call that the *trivial bound*. Here is the theorem's bound as a multiple of it,
# for 100 arms and the generous assumption $S = 0.15$. The last column is for the sharper *Jensen
# bound*, which we derive below.

# %%
GAP = 0.15
paper = {
    d: Theorem(n=10**7, arms=100, features=d, L=np.sqrt(d + 1), S=0.15, delta=p.delta)
    for d in (3, 5, 9)
}
excess = {d: {n: paper[d].but(n=n).bound() / (n * GAP) for n in (10**5, 10**7)} for d in paper}

# %% tags=["hide-input"]
sample = "one run" if p.runs == 1 else f"{p.runs:,} runs"
means = sample if p.runs == 1 else f"means of {sample} with 95% intervals"
rows = {
    d: {f"multiple at n = {nb.power_of_ten(n)}": times for n, times in excess[d].items()}
    | {
        "below trivial from n (millions)": theorem.informative_from(GAP) / 1e6,
        "Jensen bound, from n (millions)": theorem.informative_from(GAP, jensen=True) / 1e6,
    }
    for d, theorem in paper.items()
}
nb.table(
    "trivial-bound",
    rows,
    f"""The theorem's bound as a multiple of the trivial one, and the horizon from which it is the
    smaller, for δ = {p.delta:g}.""",
    corner="features",
    formats=dict(zip(rows[3], (".1f", ".1f", ",.0f", ",.0f"), strict=True)),
)

# %% [markdown]
# Wherever that multiple exceeds 1, "regret is below the bound" is true of the worst policy there
# is. ([A later chapter](theorem_guarantee.ipynb) changes the policy, and proves a bound that beats the
# trivial one.) For which sizes does the theorem say more?

# %%
multiples_of_trivial = []
horizons = [digit * 10**power for power in range(3, 11) for digit in (1, 3)]
for rounds, arms, features in product(horizons, (2, 5, 10, 30, 100, 300), (1, 2, 3, 5, 9)):
    theorem = paper[3].but(n=rounds, arms=arms, features=features, L=np.sqrt(features + 1))
    place = {"horizon n": rounds, "arms K": arms, "features d": features}
    for name, bound in ("Theorem 1", theorem.bound()), ("Jensen", theorem.jensen_bound(GAP)):
        multiple = {"bound": name, "multiple of trivial": bound / (rounds * GAP)}
        multiples_of_trivial.append(place | multiple)

# %% tags=["hide-input"]
level = [{"horizon n": n, "bound": "trivial", "multiple of trivial": 1} for n in horizons]
needed = nb.power_of_ten(paper[3].informative_from(GAP))
nb.live(
    "bound-against-trivial",
    multiples_of_trivial + level,
    f"""A bound says something only below the dotted line. Move n, K and d to get it there. With the
    paper's 100 arms and three features, Theorem 1 needs n = {needed}. The curves are exact,
    for δ = {p.delta:g}.""",
    alt="Two bounds as multiples of the trivial bound, falling with the horizon on log scales.",
    x="horizon n",
    y="multiple of trivial",
    series="bound",
    sliders={"horizon n": 10**7, "arms K": 100, "features d": 3},
    log="xy",
    looks={
        "Theorem 1": {"color": nb.plots.BLUE, "linestyle": "-"},
        "Jensen": {"color": nb.plots.ORANGE, "linestyle": "--"},
        "trivial": {"color": nb.plots.BLACK, "linestyle": ":"},
    },
)

# %% [markdown]
# ## Checks that can fail
#
# The checks in [the proof](theorem_proof.ipynb) are sharper, because they look at every round. To
# see what they can detect, we give them six sabotaged versions of Decaying-UCB.

# %%
world = LinearWorld(horizon=p.n, arms=p.K, features=p.d)


def proved(features, multiplier="theorem", more="S=1"):
    return f"decaying-ucb:features={features},multiplier={multiplier},delta={p.delta},{more}"


def audits(policy):
    return [audit(world, policy, p.delta, p.seed, number) for number in range(p.runs)]


honest = audits(parse_policy(proved(p.d), world))
checks = list(honest[0].worst)
for check in checks:
    require(honest, check)

# %%
settings = {"features": p.d, "multiplier": "theorem", "delta": p.delta}
broken = {fault: audits(partial(Sabotaged, fault=fault, **settings)) for fault in FAULTS}
caught = {
    fault: {check: sum(each.violates(check) for each in broken[fault]) for check in checks}
    for fault in FAULTS
}

# %% tags=["hide-input"]
meaning = {
    "noise": "noise (1)",
    "ellipsoid": "ellipsoid (3)",
    "ridge": "equals a fresh fit",
    "radius": "multiplier (4)",
    "interval": "error within bonus (5)",
    "argmax": "largest index chosen",
    "optimism": "optimism (6)",
    "L² + 1": "factor L² + 1 (7)",
    "telescoping": "potential, equality (8)",
    "potential": "potential, limit (8)",
    "chain": "the whole chain (9)",
    "bound": "**regret ≤ bound**",
}
faults = {fault.replace("radius", "multiplier"): counts for fault, counts in caught.items()}
nb.table(
    "faults-caught",
    {label: {fault: faults[fault][check] for fault in faults} for check, label in meaning.items()},
    f"""The number of runs in which each check catches each fault, out of {p.runs}. A number in
    brackets is the lemma's; *equals a fresh fit* and *largest index chosen* redo the policy's sums. The
    first two rows test the clicks and the mathematics, so no fault of the policy should trip them.""",
    corner="check",
)
found = [fault for fault in faults if any(faults[fault].values())]
by_bound = [fault for fault in faults if faults[fault]["bound"]]
unseen = [f"*{fault}*" for fault in faults if fault not in found]
tally = f"{len(found) or 'none'} of the {len(FAULTS)}" if unseen else f"all {len(FAULTS)}"
nb.say(f"""
    The checks catch {tally} faults and never accuse the true algorithm.
    {f"They miss {nb.listed(unseen)}." if unseen else ""} The final bound, which is
    {world.theorem(p.delta).bound():,.0f} clicks in {p.n:,} rounds, catches
    {nb.listed(f"*{fault}*" for fault in by_bound)}.
""")

# %% [markdown]
# ### Worlds where the bound itself has teeth
#
# The bound grows like $\sqrt n$ and a bad policy's regret like $n$, so few arms, wide gaps and a
# long run let it tell them apart. In the first world below, a good arm faces a poor one. In the
# second, a third arm arrives half-way, takes the lead and fades.

# %%
weights = [[0.85, 0.1], [0.05, 0.05]]
duel = LinearWorld(horizon=200_000, arms=2, initial_arms=2, features=1, weights=weights)
weights = [[0.05, 0.05], [0.6, 0.3], [0.3, 0.7]]
relay = LinearWorld(horizon=10**6, arms=3, features=1, weights=weights, decay_scale=0.05)
racers = {"Decaying-UCB": proved(1), "Random": "random"}
small = {"two arms": duel, "an arrival": relay}
races = {name: db.run(small[name], racers, runs=p.runs, seed=p.seed) for name in small}
rates = {
    name: each.drawn(p.seed, 0).rates_at(np.arange(1, each.horizon + 1))
    for name, each in small.items()
}

# %% tags=["hide-input"]
columns = {}
for name, mu in rates.items():
    bound, race = small[name].theorem(p.delta).bound(), races[name]
    columns[name] = (
        {
            "changes of best arm": np.count_nonzero(np.diff(np.nanargmax(mu, axis=1))),
            "worst-arm bound": np.sum(np.nanmax(mu, axis=1) - np.nanmin(mu, axis=1)),
            "the theorem's bound": bound,
        }
        | {f"regret of {label}": race.mean(label) for label in racers}
        | {f"runs of {k} above the bound": np.sum(race[k]["regret"] > bound) for k in racers}
    )
nb.table(
    "small-worlds",
    {row: {name: columns[name][row] for name in small} for row in columns["two arms"]},
    f"""Regret against the theorem's bound in two small worlds: {means}. The worst-arm bound, a
    tighter trivial bound, is the regret of always showing the worst arm.""",
    corner="world",
)
above = {k: sum(each[f"runs of {k} above the bound"] for each in columns.values()) for k in racers}
ours, coin = ({0: "none", 2 * p.runs: "all"}.get(count, count) for count in above.values())
nb.say(f"Decaying-UCB breaks the bound in {ours} of its {2 * p.runs} runs, and Random in {coin}.")

# %% [markdown]
# ## Where the slack is
#
# The proof is a chain of inequalities, and we can evaluate every link on a run. Two links are easy
# to tighten for the same algorithm.
#
# First, a round's regret is also at most the largest gap $\Delta$. Let $\bar a_i$ be the largest
# multiplier with which arm $i$ was shown, $u_i = \min(L^2, \Delta^2 / 4\bar a_i^2)$ and
# $\kappa(u) = u/\log(1 + u)$. By concavity, $\min(u, w) \le \kappa(u) \log(1 + w)$. So on the event
# $E$ of the proof, $\Delta_t^2 \le 4 \bar a_i^2 \kappa(u_i) \log(1 + w_t)$, where $\kappa$ is near
# 1 in place of $L^2 + 1$. Cauchy–Schwarz within each arm gives the *data-dependent bound*
#
# $$
# R(n) \le 2 \sum_i \bar a_i \sqrt{\kappa(u_i)\, N_i \log\det A_i}.
# $$
#
# Second, the arms cannot each be shown $n$ times, since the $N_i$ sum to $n$. Use $\bar a$ and its
# $u$ for all arms, and the concavity of the logarithm. That gives the *Jensen bound*
#
# $$
# R(n) \le 2 \bar a \sqrt{\kappa(u)\, n K D \log\Big(1 + \frac{n L^2}{K D}\Big)}.
# $$

# %%
for each in honest:
    bounds = each.other_bounds
    in_order = each.chain["regret"] <= bounds["data-dependent"] <= bounds["Jensen"]
    assert in_order or not each.on_event, f"the sharper bounds are out of order: {bounds}"

links = {k: nb.stats.mean([each.chain[k] for each in honest]) for k in honest[0].chain}
others = {k: nb.stats.mean([each.other_bounds[k] for each in honest]) for k in bounds}

# %% tags=["hide-input"]
values = [link.mean for link in links.values()]
costs = {
    name: after / before
    for name, before, after in zip(list(links)[1:], values, values[1:], strict=False)
    if before > 0
}
costliest = max(costs, key=costs.get)
ax = nb.plots.figure()
nb.plots.ranking(ax, links, color=nb.plots.BLUE, marker="o")
ax.plot([], [], "o", color=nb.plots.BLUE, label="a link of the proof")
for (name, value), dashes in zip(others.items(), (":", "--", "-"), strict=True):
    ax.axvline(
        value.mean, color=nb.plots.BLACK, linestyle=dashes, linewidth=1, label=f"{name} bound"
    )
ax.set(xlabel="clicks")
nb.plots.log_scale(ax, "x")
nb.plots.legend(ax, columns=2)
nb.show(
    ax,
    "slack",
    f"""From the regret (top) to the printed bound (bottom), one step of the proof at a time:
    {means}, for K = {p.K}, d = {p.d} and n = {p.n:,}. The costliest step is *{costliest}*, a factor
    of {costs[costliest]:,.1f}.""",
    alt="The value of each link in the proof's chain on a log scale, with three other bounds.",
)
nb.table(
    "links",
    {name: {"clicks": links[name], "factor lost": costs.get(name)} for name in links}
    | {f"*{name} bound*": {"clicks": value} for name, value in others.items()},
    f"Each link and its ratio to the one before, then the other bounds: {means}.",
    corner="link",
    formats={"factor lost": ",.2f"},
)
useful = [k for k in ("data-dependent", "Jensen") if others[k].mean < others["worst-arm"].mean]
which = [
    "neither sharper bound is",
    f"only the {nb.listed(useful)} bound is",
    "both sharper bounds are",
]
nb.say(f"On average here, {which[len(useful)]} below the worst-arm bound.")

# %% [markdown]
# ### Does regret grow like $\sqrt{Kn}$?
#
# The paper reads that rate off its bound. We measure it.

# %%
sweeps = {
    "horizon n": {n: world.but(horizon=n) for n in (10**3, 10**4, 10**5, 10**6)},
    "arms K": {k: world.but(horizon=10**5, arms=k) for k in (2, 4, 8, 16, 32)},
}
policy, regrets, slopes = proved(p.d), {}, {}
for axis, sweep in sweeps.items():
    results = [db.run(each, [policy], runs=p.runs, seed=p.seed) for each in sweep.values()]
    regrets[axis] = [each[policy]["regret"] for each in results]
    *_, smaller, larger = sweep
    rise = np.log1p(regrets[axis][-1]) - np.log1p(regrets[axis][-2])
    slopes[axis] = nb.stats.mean(rise / np.log(larger / smaller))

# %% tags=["hide-input"]
axes = nb.plots.figure(1, 2, sharey=True)
for ax, (axis, sweep) in zip(axes, sweeps.items(), strict=True):
    sizes, found_at = np.array(list(sweep)), [nb.stats.mean(r) for r in regrets[axis]]
    nb.plots.points(ax, sizes, found_at, "regret", color=nb.plots.BLUE, linestyle="-", marker="o")
    bounds = [each.theorem(p.delta).bound() for each in sweep.values()]
    nb.plots.line(ax, sizes, bounds, color=nb.plots.BLACK, linestyle="--", label="Theorem 1")
    root = found_at[-1].mean * np.sqrt(sizes / sizes[-1])
    nb.plots.line(ax, sizes, root, color=nb.plots.GREY, linestyle=":", label="square-root slope")
    ax.set(xlabel=axis)
    nb.plots.log_scale(ax, "xy")
    ax.set_xticks(sizes, [f"{size:,}" if size < 100 else nb.power_of_ten(size) for size in sizes])
    ax.minorticks_off()
axes[0].set(ylabel="clicks")
nb.plots.legend(axes)
nb.show(
    axes,
    "growth",
    f"""Regret with the theorem's multiplier against the horizon (K = {p.K}) and against the number
    of arms (n = 100,000): {means}. Over the last step of each, the
    exponent is {slopes["horizon n"]:.2f} in n and {slopes["arms K"]:.2f} in K. A square root has
    0.5.""",
    alt="Two log-log plots of measured regret, the bound and a square-root reference line.",
)
words = "more slowly than", "faster than", "at a rate that we cannot tell from"
pace = {axis: nb.by_side(slope, *words, of=0.5) for axis, slope in slopes.items()}
nb.say(f"""
    So at these sizes regret grows {pace["horizon n"]} $\\sqrt n$, and {pace["arms K"]} $\\sqrt K$. A
    steeper slope does not contradict the theorem: a curve far below a bound can climb faster for a
    long while. More arms also mean smaller gaps between them.
""")

# %% [markdown]
# ## The small print
#
# **"With probability at least $1 - \delta^2$."** The paper's second footnote is about choosing
# $\delta$, and no other mark points to it. So the 2 is very likely that footnote's mark.
#
# **$a(t)$ or $a(t - t_i + 1)$?** The text has one and the pseudocode the other. The proof needs
# only a multiplier between $\beta_t$ and $C(n, \delta/K)$, so both give the same bound.
#
# **$\delta/\lvert\mathcal K_t\rvert$.** The printed multiplier divides $\delta$ by the number of
# arms on offer *now*. Let $k_i$ be the least that number is during arm $i$'s life. The union bound
# then spends $\delta \sum_i 1/k_i$, which is more than $\delta$ as soon as an arm arrives late.
#
# But $C$ has room to spare. The constant feature makes $L \ge 1$, and $D \ge 2$, so
# $1 + (N + 1)L^2 \ge 2(1 + NL^2/D)$. An arm's showings obey $N + 1 \le t - t_i + 1$, and
# {prf:ref}`lemma-radius`
# bounds $G_t$ by $D \log(1 + NL^2/D)$. Together these give
#
# $$
# D \log\frac{1 + (t - t_i + 1) L^2}{\delta'} \ge G_t + 2 \log\frac{1}{(\delta'/2)^{D/2}}.
# $$
#
# Now use {prf:ref}`lemma-self-normalised` and {prf:ref}`lemma-ellipsoid`
# with $(\delta'/2)^{D/2}$ in place of $\delta'$. The multiplier
# $C(\cdot, \delta')$ really fails with at most that probability, and the printed one with
# probability at most $\sum_i (\delta / 2k_i)^{D/2}$. If no arm leaves, the
# $j$-th to arrive has $k_j \ge j$, and for $D \ge 3$ the sum converges.

# %%
on_offer = np.maximum(np.arange(1, 101), 20)  # the paper's schedule
budget = {
    d: {
        "the paper's schedule": printed_failure_bound(on_offer, d, p.delta),
        "100 arms, arriving singly": printed_failure_bound(range(1, 101), d, p.delta),
        "any number of arms": zeta((d + 1) / 2) * (p.delta / 2) ** ((d + 1) / 2),
    }
    for d in (1, 2, 3)
}

# %% tags=["hide-input"]
nb.table(
    "failure-budget",
    {
        f"d = {d}": {k: v / p.delta if v < np.inf else "no bound" for k, v in row.items()}
        for d, row in budget.items()
    },
    f"Our bound on the chance that the printed multiplier fails, as a multiple of δ = {p.delta:g}.",
    corner="features",
    formats=".2g",
)
nb.say(f"""
    On the paper's schedule the plain union bound spends {np.sum(1 / on_offer):.2f} δ. With the
    spare room, and if no arm leaves, the printed multiplier is right for $d \\ge 2$: it fails with
    probability below {zeta(1.5) / 2**1.5:.3f} δ. For $d \\ge 3$ that is below {zeta(2) / 4:.3f} δ²,
    so even the literal $1 - \\delta^2$ holds.
""")

# %% [markdown]
# For $d = 1$, or when arms leave, this argument need not reach $1 - \delta$. That is a gap in the
# proof, and we did not search for a counterexample. It can be closed without knowing $K$: give the
# $j$-th arrival
# $\delta / (j(j+1))$. These sum to at most $\delta$, and the bound holds with
# $C\big(n, \delta/(K(K+1))\big)$. In the test world, the four readings behave like this.

# %%
readings = {
    "δ/K, as proved": proved(p.d),
    "δ/K, with a(t)": proved(p.d, more="clock=global"),
    "δ over the arms on offer, as printed": proved(p.d, "printed"),
    "δ/(j(j+1))": proved(p.d, "open-ended"),
}
audited = {name: audits(parse_policy(text, world)) for name, text in readings.items()}

# %% tags=["hide-input"]
rows = {}
for name, runs_of in audited.items():
    errors = np.array([each.worst["interval"] for each in runs_of])
    rows[name] = {
        "regret": nb.stats.mean([each.chain["regret"] for each in runs_of]),
        "largest error ÷ bonus": errors.max(),
        "share of runs that leave the band": nb.stats.proportion(errors > 1),
    }
nb.table(
    "readings",
    rows,
    f"Four readings of the multiplier: {means}.",
    corner="multiplier",
    formats={"largest error ÷ bonus": ".2f", "share of runs that leave the band": ".2f"},
)

# %% [markdown]
# ## The paper's experiment is outside its theorem
#
# The theorem needs rates that are exactly linear in the features, but no mix of the features equals
# a decay curve with a different time scale. How near can one get? For the 100 articles of one
# run, a linear program finds the least worst-case error $\varepsilon$, among weights whose sizes sum
# to at most 1 (so $S = 1$).
#
# Suppose that every rate is $x^\top \theta + e$ with $\lvert e \rvert \le \varepsilon$. The errors
# add $\sum_s e_s\, x^\top A^{-1} x_s$ to an estimate. Since
#
# $$
# \sum_s (x^\top A^{-1} x_s)^2 = x^\top A^{-1} (A - I) A^{-1} x \le \lVert x \rVert^2_{A^{-1}},
# $$
#
# Cauchy–Schwarz bounds that by $\varepsilon \sqrt{N} \lVert x \rVert_{A^{-1}}$. So consider a
# *modified* algorithm that knows $\varepsilon$ and adds $\varepsilon\sqrt N$ to its multiplier.
# Optimism then gives $\Delta_t \le 2\varepsilon + 2(a_t + \varepsilon\sqrt{N})\sqrt{w_t}$. Over the
# showings $k = 1, \dots, N_i$ of one arm, $\sum_k (k - 1) \le N_i^2/2$ and
# $\sum_k w_k \le \kappa(L^2) \log\det A_i$. By Cauchy–Schwarz again,
# $\sum_k \sqrt{(k-1) w_k} \le N_i \sqrt{\kappa(L^2) \log\det A_i / 2}$. Summing over the arms
# gives the *misspecified bound*
#
# $$
# R(n) \le B(n) + \varepsilon n \Big(2 + \sqrt{2 \kappa(L^2) D \log(1 + nL^2/D)}\Big).
# $$

# %%
ages = np.r_[0, np.geomspace(1e-5, 50, 200)]  # in units of λ, up to the whole run
drawn = db.NewsWorld(horizon=50).drawn(p.seed, 0)  # λ = 1
curves = (drawn.peak * features_at(ages, drawn.speed)).T
errors = {
    d: [distance_from_span(y, features_at(ages, feature_speeds(d, 1)), S=1) for y in curves]
    for d in paper
}

# %% tags=["hide-input"]
rows = {}
for features, theorem in paper.items():
    wide, worst = theorem.but(S=1), max(errors[features])
    trivial = wide.n * GAP
    rows[features] = {
        "median ε": np.median(errors[features]),
        "largest ε": worst,
        "B(n) ÷ trivial": wide.bound() / trivial,
        "the term in ε ÷ trivial": (wide.misspecified_bound(worst) - wide.bound()) / trivial,
    }
nb.table(
    "misspecification",
    rows,
    "How far the articles are from linear, and the two terms of the bound for n = 10⁷.",
    corner="features",
    formats=dict(zip(rows[3], (".6f", ".4f", ".1f", ".2f"), strict=True)),
)
nb.say("The term in ε grows at least linearly in $n$, so no horizon removes it.")

# %% [markdown]
# The experiment departs in a second way: it tunes the multiplier. What would the theorem's formula
# cost? We are kind to it, with $S = 0.15$ and no allowance for $\varepsilon$; a multiplier that is
# really proved for this world would be larger still. The tuned one is $c = 0.1$, the usual winner of
# [the grid](decaying_experiment.ipynb).

# %%
news = db.NewsWorld(horizon=p.by_profile(10**5, 300_000, 10**6))
policies = {
    "tuned": "decaying-ucb:c=0.1",
    "Theorem 1's": proved(3, more="S=0.15"),
    "Random": "random",
}
race = db.run(news, policies, runs=p.runs, seed=p.seed)

# %% tags=["hide-input"]
sizes = {
    "tuned": 0.1 * np.sqrt(np.log(news.horizon)),
    "Theorem 1's": paper[3].but(n=news.horizon).multiplier(),
}
nb.table(
    "multipliers",
    {k: {"regret": race.mean(k), "largest multiplier": sizes.get(k)} for k in policies},
    f"The two multipliers and Random in the news world, for n = {news.horizon:,}: {means}.",
    corner="policy",
    formats={"largest multiplier": ".2f"},
)
cost = race.ratio("Theorem 1's", "tuned")
nb.say(f"""
    The theorem's multiplier has {cost:.1f} times the tuned one's regret. For scale, the top of the
    paper's grid, c = 1, gives a largest multiplier of {np.sqrt(np.log(news.horizon)):.2f}.
""")

# %% [markdown]
# ## Verdict

# %% tags=["hide-input"]
multiples = [times for row in excess.values() for times in row.values()]
span = (
    f"{min(multiples):.0f} to {max(multiples):.0f} times the trivial bound of 0.15 clicks a round"
)
anywhere = {d: row["any number of arms"] for d, row in budget.items()}
nb.claim(
    "holds-as-printed",
    "Paper 1",
    "Theorem 1 holds as printed.",
    test="With δ divided among the arms on offer, and probability 1 − δ².",
    evidence="If no arm leaves, we prove 1 − δ from d = 2 and 1 − δ² from d = 3.",
    shown_in=["failure-budget", "readings"],
    comparisons={
        "chance of failure, d = 2": nb.at_most(anywhere[2], p.delta),
        "chance of failure, d = 3": nb.at_most(anywhere[3], p.delta**2),
    },
    caveat="The other cases are open; a slightly larger multiplier and bound cover them with 1 − δ.",
    settings=[],
)
nb.claim(
    "sublinear-regret",
    "Paper 1",
    "Regret is sublinear.",
    test="""With linear rates and the proved multiplier, its exponent from 10⁵ to 10⁶ rounds is
    below 1.""",
    evidence=f"""The exponent is {slopes["horizon n"]:.2f} in n, and {slopes["arms K"]:.2f} in the
    number of arms ({sample}).""",
    shown_in="growth",
    comparisons={"exponent in n": nb.below(slopes["horizon n"], 1)},
    settings=["K", "d", "delta"],
)
nb.claim(
    "theory-covers-experiment",
    "Paper 1",
    "Theory and experiment vouch for the same algorithm.",
    test="The theorem constrains the regret in the paper's experiment.",
    evidence=f"""There the bound is {span}, and the theorem's multiplier has {cost:.1f} times the
    tuned one's regret ({sample}).""",
    shown_in=["trivial-bound", "multipliers"],
    comparisons={"least bound ÷ trivial bound": nb.below(min(multiples), 1)},
    settings=["delta"],
)
nb.claim(
    "checks-can-fail",
    "This report",
    "Our checks of the proof can fail.",
    test="They catch every sabotaged algorithm, and never the true one.",
    evidence=f"They catch {tally}; the final bound alone catches {len(by_bound) or 'none'}.",
    shown_in="faults-caught",
    # An accusation of the true algorithm has stopped the notebook before this.
    comparisons={"faults caught": nb.at_least(len(found), len(FAULTS))},
)
nb.in_brief(f"""
    In the paper's experiment the bound is {span}, so meeting it shows nothing. Checks on every
    round catch {tally} sabotaged algorithms; the bound alone catches {len(by_bound) or "none"}.
""")
nb.finding(
    f"**Theorem 1 can be proved,** but at the paper's sizes its bound is {span}.",
    about="trivial-bound",
)

# %% [markdown]
# ## Exercises
#
# **1.** Random loses a fixed amount in each round of the paper's world. From what horizon does it
# break the bound for three features?

# %% tags=["solution"]
per_round = nb.stats.mean(race["Random"]["regret"] / news.horizon)
broken_from = paper[3].informative_from(per_round.mean)
nb.say(f"""
    In the race above it loses {per_round:.3f} a round. Solving
    $B(n) = {per_round.mean:.3f}\\,n$ gives n = {nb.power_of_ten(broken_from)}.
""")

# %% [markdown]
# **2.** The bound holds with probability $1 - \delta$. Turn it into a bound on *expected* regret.
# What does the footnote's $\delta = 1/n$ cost?

# %% tags=["solution"]
factor = paper[3].but(delta=1e-7).bound() / paper[3].bound()
nb.say(f"""
    Outside the event, regret is at most $n\\Delta$, so the mean is at most
    $B(n) + \\delta n \\Delta$. With $\\delta = 1/n$ the second term is below one click.
    At $n = 10^7$ the first is {factor:.2f} times its value for δ = {p.delta:g}, because δ sits
    under a logarithm and a square root.
""")
