# %% [markdown]
# # What the theorem is worth
#
# *Could our checks have failed, and does the bound say anything?*
#
# A student plots regret below [the bound of Theorem 1](theorem_proof.ipynb) and declares the theorem
# confirmed. A referee replaces the algorithm with a coin, and the plot still passes. This chapter plays
# that referee.

# %%
from functools import partial
from itertools import pairwise, product

import numpy as np
from scipy.special import zeta

import driftbandits as db
from driftbandits import decaying, studies
from driftbandits import notebook as nb
from driftbandits.decaying import proof

from driftbandits.notebook.kinds import (  # isort: skip
    Profile, Risk, Runs, Seed, TheoremArms, TheoremFeatures, TheoremHorizon
)  # fmt: skip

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
# In the paper's world no round can lose more than $\Delta = 0.15$ clicks. So in 100,000 rounds *every*
# policy loses at most 15,000. Call $n\Delta$ the *trivial bound*.
#
# Compare that with the bound $B(n)$ of Theorem 1, for the paper's $K = 100$ arms and $d$ decay features.
# Be generous, and take $S = 0.15$ as the limit on the length of an arm's weights.


# %%
def paper(n, d=3, K=100):
    return decaying.Theorem(n=n, arms=K, features=d, L=np.sqrt(d + 1), S=0.15, delta=p.delta)


GAP = 0.15
excess = {d: {n: paper(n, d).bound() / (n * GAP) for n in (10**5, 10**7)} for d in (3, 5, 9)}

# %% tags=["hide-input"]
rows = {
    d: {f"multiple at n = {nb.power_of_ten(n)}": times for n, times in row.items()}
    | {"below trivial from n (millions)": paper(1, d).informative_from(GAP) / 1e6}
    for d, row in excess.items()
}
caption = "The theorem's bound as a multiple of the trivial one, and where that falls to 1."
nb.table("trivial-bound", rows, caption, corner="features d", settings=["delta"])

# %% [markdown]
# For which sizes does the theorem say more than the trivial bound? We also draw the sharper *Jensen
# bound*, which we derive below.

# %%
horizons = [digit * 10**power for power in range(3, 11) for digit in (1, 3)]
curves = [{"horizon n": n, "bound": "trivial", "multiple of trivial": 1} for n in horizons]
for rounds, arms, features in product(horizons, (2, 5, 10, 30, 100, 300), (1, 2, 3, 5, 9)):
    theorem = paper(rounds, features, arms)
    place = {"horizon n": rounds, "arms K": arms, "features d": features}
    for name, bound in ("Theorem 1", theorem.bound()), ("Jensen", theorem.jensen_bound(GAP)):
        curves.append(place | {"bound": name, "multiple of trivial": bound / (rounds * GAP)})

# %% tags=["hide-input"]
nb.live(
    "bound-against-trivial",
    curves,
    "Two bounds as multiples of the trivial one. A bound says something only below the dotted line.",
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
    settings=["delta"],
)

# %% [markdown]
# ## Checks that can fail
#
# The *audits* of [the proof](theorem_proof.ipynb) test each lemma in every round. The true algorithm must
# pass them all. Six sabotaged versions choose at random, drop the bonus, shrink it, forget to invert the
# fit's matrix $A$, mistake the arms' ages or skip updates.

# %%
world = proof.LinearWorld(horizon=p.n, arms=p.K, features=p.d)


def proved(features, multiplier="theorem", more="S=1"):
    return f"decaying-ucb:features={features},multiplier={multiplier},delta={p.delta},{more}"


def audits(policy):
    return [proof.audit(world, policy, p.delta, p.seed, run) for run in range(p.runs)]


honest = audits(studies.parse_policy(proved(p.d), world))
checks = list(honest[0].worst)
for check in checks:
    proof.require(honest, check)  # stops the notebook if the true algorithm is accused

# %%
sabotaged = partial(proof.Sabotaged, features=p.d, multiplier="theorem", delta=p.delta)
caught = {}
for fault in proof.FAULTS:
    broken = audits(partial(sabotaged, fault=fault))
    name = fault.replace("radius", "multiplier")
    caught[name] = {check: sum(each.violates(check) for each in broken) for check in checks}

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
rows = {label: {k: caught[k][check] for k in caught} for check, label in meaning.items()}
caption = f"""The runs, out of {p.runs}, in which each check catches each fault. A number in brackets
    is the lemma's. The first two rows hold for any policy, so no fault should trip them."""
nb.table("faults-caught", rows, caption, corner="check")

# %%
found = {fault: any(counts.values()) for fault, counts in caught.items()}
missed = nb.if_any([f"*{fault}*" for fault in found if not found[fault]], "They miss {}.")
by_bound = nb.some([counts["bound"] for counts in caught.values()], "fault")
nb.claim(
    "checks-can-fail",
    "This report",
    "Our checks of the proof can fail.",
    test="They catch every sabotaged algorithm, and never the true one.",
    evidence=f"""They catch {nb.some(found.values(), "fault")}. {missed} The final bound alone
    catches {by_bound}.""",
    shown_in="faults-caught",
    comparisons={"faults caught": nb.at_least(sum(found.values()), len(found))},
)

# %% [markdown]
# Can the bound itself ever expose a coin? It grows like $\sqrt n$ and a coin's regret like $n$, so try
# a long duel between a very good arm and a very poor one.

# %%
weights = [[0.85, 0.1, 0], [0.05, 0.05, 0]]
duel = proof.LinearWorld(horizon=200_000, arms=2, initial_arms=2, features=2, weights=weights)
rates = duel.drawn(p.seed, 0).rates_at(np.arange(1, duel.horizon + 1))
coin = np.sum(rates.max(axis=1) - rates.mean(axis=1))
ours = db.run(duel, {"ours": proved(2)}, runs=p.runs, seed=p.seed).mean("ours")
nb.say(f"""
    In {duel.horizon:,} rounds the bound is {duel.theorem(p.delta).bound():,.0f} clicks. A coin can expect
    to lose {coin:,.0f}, and Decaying-UCB loses {ours} ({nb.sample_size(ours)}).
""")

# %% [markdown]
# ## Where the slack is
#
# The proof is a chain of inequalities from the regret to the bound, and an audit evaluates every link.
# Two links are easy to tighten, which gives the *data-dependent* and *Jensen* bounds. For scale, the
# *worst-arm* bound is the regret of always showing the worst arm.
#
# :::{admonition} The two sharper bounds
# :class: dropdown
# As in the proof, $\Delta_t$ is a round's regret and $w_t$ the squared width of the shown arm. Arm $i$ is
# shown $N_i$ times and ends with the matrix $A_i$, and the largest multiplier is $\bar a = C(n, \delta/K)$.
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
# :::

# %%
for each in honest:
    bounds = each.other_bounds
    assert each.chain["regret"] <= bounds["data-dependent"] <= bounds["Jensen"] or not each.on_event

links = {k: nb.stats.mean([each.chain[k] for each in honest]) for k in honest[0].chain}
others = {k: np.mean([each.other_bounds[k] for each in honest]) for k in bounds}
costs = {b: links[b].mean / links[a].mean for a, b in pairwise(links) if links[a].mean > 0}
costliest = max(costs, key=costs.get)
nb.say(f"""
    The costliest step is *{costliest}*: its mean over {nb.count(p.runs, "run")} is
    {costs[costliest]:,.1f} times that of the link before it.
""")

# %% tags=["hide-input"]
ax = nb.plots.figure()
nb.plots.ranking(ax, links, color=nb.plots.BLUE, marker="o")
for (name, value), dashes in zip(others.items(), (":", "--", "-"), strict=True):
    ax.axvline(value, color=nb.plots.BLACK, linestyle=dashes, linewidth=1, label=name)
ax.set(xlabel="clicks")
nb.plots.log_scale(ax, "x")
nb.plots.legend(ax)
caption = """The regret (top), then the bound on it after each step of the proof. The last is the
    printed bound. The lines are the means of three other bounds."""
nb.show(ax, "slack", caption, alt="Each link of the proof's chain, with three other bounds.")

# %% [markdown]
# ## Does regret grow like $\sqrt{Kn}$?
#
# The paper reads that rate off its bound. On logarithmic axes a square root has a slope of 0.5, so we
# measure the slope, or *exponent*, over the last step in $n$ and in $K$.

# %%
sweeps = {
    "horizon n": {n: world.but(horizon=n) for n in (10**3, 10**4, 10**5, 10**6)},
    "arms K": {k: world.but(horizon=10**5, arms=k) for k in (2, 4, 8, 16, 32)},
}
regrets, slopes = {}, {}
for axis, sweep in sweeps.items():
    races = db.run_each(sweep.values(), {"ours": proved(p.d)}, runs=p.runs, seed=p.seed)
    regrets[axis] = [race["ours"]["regret"] for race in races]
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
    ax.set_xticks(sizes)
    nb.plots.short_ticks(ax.xaxis)
    ax.minorticks_off()
axes[0].set(ylabel="clicks")
nb.plots.legend(axes)
caption = f"Regret against the horizon (K = {p.K}) and the number of arms (n = 100,000)."
alt = "Two log-log plots of measured regret, the bound and a square-root reference line."
nb.show(axes, "growth", caption, alt=alt, settings=["K", "d", "delta"])

# %% [markdown]
# A slope above 0.5 would not contradict the theorem: a curve far below a bound can climb faster for a
# long while. We ask only that the loss per round should fall.

# %%
nb.claim(
    "sublinear-regret",
    "Paper 1",
    "Regret is sublinear.",
    test="""With linear rates and the proved multiplier, its exponent from 10⁵ to 10⁶ rounds is
    below 1.""",
    evidence=f"""The exponent is {slopes["horizon n"]:.2f} in n, and {slopes["arms K"]:.2f} in the
    number of arms.""",
    shown_in="growth",
    comparisons={"exponent in n": nb.below(slopes["horizon n"], 1)},
    settings=["K", "d", "delta"],
)

# %% [markdown]
# ## The small print
#
# The printed theorem differs from the one that we proved in three ways.
#
# - **It has probability $1 - \delta^2$.** The paper's second footnote is about choosing $\delta$, and
#   no other mark points to it. So the 2 is very likely that footnote's mark.
# - **Its text gives the multiplier the round, and its pseudocode the arm's age.** The proof works for
#   either, with the same bound.
# - **It divides $\delta$ by the number of arms on offer now,** and not by $K$. Let $k_i$ be the least
#   that number is during arm $i$'s life. The union bound then spends $\delta \sum_i 1/k_i$, which is
#   more than $\delta$ as soon as an arm arrives late.
#
# For the last, the multiplier $C$ has room to spare: as printed, it fails with probability at most
# $\sum_i (\delta / 2k_i)^{D/2}$, where $D = d + 1$. If no arm leaves, the $j$-th to arrive has $k_j \ge j$,
# and for $d \ge 2$ the sum converges however many arrive.
#
# :::{admonition} The room to spare, and the cases that it leaves open
# :class: dropdown
# The proof needs only a multiplier between the $\beta_t$ of {prf:ref}`lemma-ellipsoid` and
# $C(n, \delta/K)$, so the round does as well as the age.
#
# The constant feature makes $L \ge 1$, and $D \ge 2$, so
# $1 + (N + 1)L^2 \ge 2(1 + NL^2/D)$. An arm's showings obey $N + 1 \le t - t_i + 1$, and
# {prf:ref}`lemma-radius`
# bounds $G_t$ by $D \log(1 + NL^2/D)$. Together these give
#
# $$
# D \log\frac{1 + (t - t_i + 1) L^2}{\delta'} \ge G_t + 2 \log\frac{1}{(\delta'/2)^{D/2}}.
# $$
#
# Now use {prf:ref}`lemma-self-normalised` and {prf:ref}`lemma-ellipsoid` with $(\delta'/2)^{D/2}$ in place
# of $\delta'$: the multiplier $C(\cdot, \delta')$ fails with at most that probability. Put
# $\delta' = \delta/k_i$ and add.
#
# If no arm leaves, the sum is at most $(\delta/2)^{D/2} \sum_{j \ge 1} j^{-D/2}$.
# Whatever $\delta$ is, that is
# below $0.93\,\delta$ for $d \ge 2$, and below $0.42\,\delta^2$ for $d \ge 3$.
#
# For $d = 1$, or when arms leave, this argument need not reach $1 - \delta$. That is a gap in the
# proof, and we did not search for a counterexample. It can be closed without knowing $K$: give the
# $j$-th arrival
# $\delta / (j(j+1))$. These sum to at most $\delta$, and the bound holds with
# $C\big(n, \delta/(K(K+1))\big)$.
# :::

# %%
schedules = {"the paper's": np.maximum(np.arange(1, 101), 20), "100, one by one": range(1, 101)}
anywhere = {d: zeta((d + 1) / 2) * (p.delta / 2) ** ((d + 1) / 2) for d in (1, 2, 3)}
budget = {
    name: {f"d = {d}": decaying.printed_failure_bound(k, d, p.delta) for d in anywhere}
    for name, k in schedules.items()
}
budget["any number"] = {f"d = {d}": anywhere[d] for d in (2, 3)}
caption = f"""Our bound on the chance that the printed multiplier fails, where δ is {p.delta:g}. The
    paper starts with 20 arms and adds 80."""
nb.table("failure-budget", budget, caption, corner="arrivals", formats=".2g", settings=["delta"])

# %%
nb.claim(
    "holds-as-printed",
    "Paper 1",
    "Theorem 1 holds as printed.",
    test="With δ divided among the arms on offer, and probability 1 − δ².",
    evidence="If no arm leaves, we prove probability 1 − δ for d ≥ 2, and 1 − δ² for d ≥ 3.",
    shown_in=["failure-budget", "readings"],
    comparisons={
        "chance of failure, d = 2": nb.at_most(anywhere[2], p.delta),
        "chance of failure, d = 3": nb.at_most(anywhere[3], p.delta**2),
    },
    caveat="The other cases are open; a slightly larger multiplier and bound cover them with 1 − δ.",
    settings=[],
)

# %% tags=["referee"]
readings = {
    "δ/K, with the round for the age": proved(p.d, more="clock=global"),
    "δ over the arms on offer, as printed": proved(p.d, "printed"),
    "δ/(j(j+1)) for the j-th arrival": proved(p.d, "open-ended"),
}
audited = {name: audits(studies.parse_policy(text, world)) for name, text in readings.items()}
rows = {
    name: {
        "regret": nb.stats.mean([each.chain["regret"] for each in played]),
        "largest error ÷ bonus": max(each.worst["interval"] for each in played),
    }
    for name, played in ({"δ/K, as proved": honest} | audited).items()
}
nb.table("readings", rows, "Four readings of the multiplier.", corner="multiplier")

# %% [markdown]
# ## The paper's experiment is outside its theorem
#
# The theorem needs rates that are exactly linear in the features, but no mix of the features equals
# a decay curve with a different time scale. How near can one get? For each of 100 articles, a linear
# program minimises the largest error $\varepsilon$, among weights whose sizes sum to at most 1
# (so $S = 1$). Allowing for it adds a term to the bound that grows at least as fast as $\varepsilon n$,
# so no horizon removes it.
#
# :::{admonition} The bound for rates that are nearly linear
# :class: dropdown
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
# :::

# %%
ages = np.r_[0, np.geomspace(1e-5, 50, 200)]  # in mean time scales, up to the whole run
articles = db.NewsWorld(horizon=50).drawn(p.seed, 0)  # whose mean time scale is 1
fading = (articles.peak * proof.features_at(ages, articles.speed)).T
rows = {}
for features in 3, 9:
    x = proof.features_at(ages, decaying.feature_speeds(features, 1))
    errors = [proof.distance_from_span(curve, x, S=1) for curve in fading]
    theorem = paper(10**7, features).but(S=1)
    added = (theorem.misspecified_bound(max(errors)) - theorem.bound()) / (theorem.n * GAP)
    rows[features] = {"largest ε": max(errors), "added term ÷ trivial bound": added}
caption = "How far the articles are from linear, and what that adds to the bound for n = 10⁷."
nb.table("misspecification", rows, caption, corner="features d", settings=["delta"])

# %% [markdown]
# The experiment also tunes the multiplier, as $c\sqrt{\log t}$. We race $c = 0.1$, the usual winner of
# [the grid](decaying_experiment.ipynb), against the theorem's formula. That gets $S = 0.15$ and no
# allowance for $\varepsilon$: a proved multiplier would be larger still.

# %%
news = db.NewsWorld(horizon=p.by_profile(10**5, 300_000, 10**6))
policies = {"tuned": "decaying-ucb:c=0.1", "formula": proved(3, more="S=0.15"), "Random": "random"}
race = db.run(news, policies, runs=p.runs, seed=p.seed)

largest = {
    "tuned": 0.1 * np.sqrt(np.log(news.horizon)),
    "formula": paper(news.horizon).multiplier(),
}
rows = {k: {"regret": race.mean(k), "largest multiplier": largest.get(k)} for k in race}
caption = f"The two multipliers and Random in the news world, for n = {news.horizon:,}."
nb.table("multipliers", rows, caption, corner="policy", settings=["delta"])

# %% [markdown]
# ## Verdict
#
# For theory and experiment to support each other, the bound must rule something out at one of the
# paper's sizes.

# %%
least = min(times for row in excess.values() for times in row.values())
result = f"""At the paper's sizes the theorem's bound is at least {least:.1f} times the trivial bound
    on lost clicks, which even the worst policy meets."""
cost = race.ratio("formula", "tuned")
nb.claim(
    "theory-covers-experiment",
    "Paper 1",
    "Theory and experiment vouch for the same algorithm.",
    test="The theorem constrains the regret in the paper's experiment.",
    evidence=f"""{result} The theorem's multiplier has {cost:.1f} times the tuned one's regret
    ({nb.sample_size(cost)}).""",
    shown_in=["trivial-bound", "multipliers"],
    comparisons={"least bound ÷ trivial bound": nb.below(least, 1)},
    settings=["delta"],
)
headline = "Theorem 1 can be proved, but does it cover the experiment?"
nb.in_brief(result, headline=headline, about="theory-covers-experiment")

# %% [markdown]
# [A later chapter](theorem_guarantee.ipynb) changes the policy, to get a bound that does say something.
#
# ## Exercises
#
# **1.** Random loses a fixed amount in each round of the paper's world. From what horizon does it
# break the bound for three features?

# %% tags=["solution"]
per_round = nb.stats.mean(race["Random"]["regret"] / news.horizon)
broken_from = paper(1).informative_from(per_round.mean)
nb.say(f"""
    In the race above it loses {per_round:.3f} clicks a round. Solving
    $B(n) = {per_round.mean:.3f}\\,n$ gives n = {nb.power_of_ten(broken_from)}.
""")

# %% [markdown]
# **2.** The bound holds with probability $1 - \delta$. Turn it into a bound on *expected* regret.
# What does the footnote's $\delta = 1/n$ cost?

# %% tags=["solution"]
factor = paper(10**7).but(delta=1e-7).bound() / paper(10**7).bound()
nb.say(f"""
    Outside the event, regret is at most $n\\Delta$, so the mean is at most
    $B(n) + \\delta n \\Delta$. With $\\delta = 1/n$ the second term is below one click.
    At $n = 10^7$ the first is {factor:.2f} times its value for δ = {p.delta:g}, because δ sits
    under a logarithm and a square root.
""")
