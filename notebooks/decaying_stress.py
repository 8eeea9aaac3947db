# %% [markdown]
# # Outside the comfort zone
#
# *Does Decaying-UCB still win against stronger rivals, and when its assumptions are wrong?*
#
# In [the news experiment](decaying_experiment.ipynb), Decaying-UCB is handed the true decay curve and
# its time scale, and its main rival remembers everything for ever. An engineer would know neither, and
# would try something simpler first: keep UCB, but let old clicks expire. A researcher would ask for
# the best published rivals. We set both tests.

# %%
import numpy as np

from driftbandits import decaying, studies
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import Horizon, Policies, Profile, Runs, Seed, Worlds

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = None  # a million if the runs are stored, or what the profile affords
runs: Runs = None  # 30, which are stored
policy: Policies = None  # yours, or a list, such as my_policy.py:MyPolicy
worlds: Worlds = "both"  # yours races here unless this is "evolving"

# %%
p = nb.parameters(globals(), "decaying_stress")
checked = "decaying-ucb", "gamma-poisson"  # whose stored runs the standard profile samples afresh
stored, variations, run_count, too_short = studies.eight_worlds(p, checked)
rivals = studies.rivals
paper = variations[rivals.PAPER]

# %% [markdown]
# ## Three ways to forget
#
# An article is clicked three times, and then no more. Its lifetime average, $k$ clicks in $N$ showings,
# is slow to notice. So give the average a *memory* of $w$ rounds. We can *slide*, and count only the
# last $w$. Or we can *discount*, and multiply $k$ and $N$ by $e^{-1/w}$ in every round.

# %%
clicks, w = [1, 1, 1, 0, 0, 0], 3
k, N, averages = 0, 0, {}
for t, click in enumerate(clicks, start=1):
    k, N = np.exp(-1 / w) * k + click, np.exp(-1 / w) * N + 1
    seen = clicks[:t]
    averages[t] = {"lifetime": np.mean(seen), "sliding": np.mean(seen[-w:]), "discounted": k / N}

caption = "Three averages of three clicks and then three misses, with a memory of three rounds."
nb.table("three-averages", averages, caption, corner="round", formats=".2f", settings=[])

# %% [markdown]
# Both follow the fall sooner. With such counts, and $T$ remembered rounds in all, **Sliding UCB** and
# **Discounted UCB** {cite:p}`garivier2011` show the article with the largest
#
# $$
# \frac{k}{N} + c \sqrt{\frac{\log T}{N}},
# $$
#
# where $c$ says how much to explore. While an article is not shown its $N$ shrinks, so its bonus
# grows until it gets another try. **Discounted Thompson** draws each rate from a Beta distribution
# built on the discounted counts, and shows the largest draw.
#
# ## Three stronger rivals
#
# **RAW-UCB** {cite:p}`seznec2020` spares us the choice of $w$. If a rate never rises, an upper bound
# on any recent average also bounds it now. So in round $t$, take the least such bound over an article's
# last $h = 1, 2, 4, \ldots$ showings, which had $k_h$ clicks:
#
# $$
# \min_h \; \frac{k_h}{h} + c \sqrt{\frac{\log t}{h}}.
# $$
#
# Try an article whose rate fell from 0.2 to 0.05, 200 showings ago.

# %%
past = np.repeat([0.2, 0.05], [1000, 200])  # expected clicks, the latest last
bounds = {h: past[-h:].mean() + 0.2 * np.sqrt(np.log(10_000) / h) for h in (4, 32, 128, 256, 1024)}
caption = "The bound from the last h showings, in round 10,000 with c = 0.2."
nb.table("windows", {"bound": bounds}, caption, corner="h", formats=".3f", settings=[])

# %% [markdown]
# Short windows are unsure, and long ones are out of date. The least bound lies between.
#
# **Gamma-Poisson** {cite:p}`agarwal2009` also keeps discounted counts. We give all articles one curve,
# $f = (1 + \text{age}/\text{scale})^{-1/2}$, and count a showing as $f$ of a fresh one. With $A$ clicks in
# $G$ such showings, a prior included, $f A / G$ estimates today's rate. It ranks articles by
#
# $$
# f \cdot \frac{A + c \sqrt{A}}{G}.
# $$
#
# **D-LinUCB** {cite:p}`russac2019` is a regression that discounts old rounds. We give each article its
# own, on the paper's three decay features, so it both fits a curve and forgets.
#
# Decaying-UCB gets every chance too. Its bonus grows with a *clock*: the article's age in Algorithm 1, but
# the round, or *global clock*, in the paper's text. In each world we count its *better clock*.
#
# :::{admonition} What we changed in the rivals
# :class: dropdown
# - **Discounted Thompson** has a tuned number of `misses` in its prior, and a tuned `weight` for a
#   showing. To save time it draws 20,000 times in a run, and keeps each draw until the next.
# - **RAW-UCB** runs in its efficient form, whose windows move in steps of $h/2$. Its bonus is wide for rare
#   clicks, so we add a bound for *small rates*: $(k_h + L + \sqrt{L(2k_h + L)})/h$ with $L = c \log t$.
# - **Gamma-Poisson's** shared curve, prior and index are our additions. The prior is 2 clicks in a tuned
#   number of `showings`. Its tuning starts from the true time scale, and near the true mean rate.
# - **D-LinUCB** has a tuned ridge penalty, and $c \sqrt{\log T}$ for its theoretical multiplier. To save
#   time it rescores the waiting articles 4,000 times in a run, and the shown one in every round.
# :::
#
# ## A fair race
#
# A badly tuned rival proves nothing, so one rule tunes them all. Each parameter sits on a *ladder* of
# values. From a fixed start, move to the neighbouring setting with the least regret. Stop when none is
# better, and then race on fresh runs.
#
# :::{admonition} The ladders
# :class: dropdown
# $c$ moves in steps of $\sqrt2$, finer than the paper's grid; the memory in steps of 2; time scales in
# steps of 4; and the features from 1 to 16. A neighbour differs by one rung in one parameter or two. For
# Gamma-Poisson and D-LinUCB the only pair is $c$ and the prior's strength, in the same direction. Tuning
# has a quarter as many runs as the race, and worlds of over a million rounds have half as many of both.
# A memory or scale of 1000 stands for no forgetting or no decay, so those ladders end there.
# :::

# %%
tuned = {k: rivals.tuned_race(stored, world, run_count, p.seed) for k, world in variations.items()}
races = {name: each.results for name, each in tuned.items()}

home, chosen = races[rivals.PAPER], tuned[rivals.PAPER].settings
rows = {label: {"regret": home.mean(label), "tuned to": chosen[label]} for label in home}
caption = f"""The paper's world, with n = {paper.horizon:,} rounds. Memory and scale are shares of n.
    *No features* is Decaying-UCB with only a constant. {studies.edge_note(chosen.values())}"""
nb.table("tuned-race", rows, caption, corner="policy")

# %% [markdown]
# ## Eight worlds
#
# Now change one thing at a time: the traffic (down and up tenfold), the curve (two others), the arrival
# times (random), retirement (after a tenth of the run) and the rates (divided by ten). Decaying-UCB keeps
# its square-root features throughout, and every policy is tuned afresh.

# %% tags=["hide-input"]
ax, ages = nb.plots.figure(height=2.6), np.linspace(0, 8, 200)
for shape, dashes in {"sqrt": "-", "exponential": "--", "rise-fall": "-."}.items():
    heights = [decaying.decay(decaying.SHAPES[shape], age) for age in ages]
    ax.plot(ages, heights, dashes, label=shape)
ax.set(xlabel="age ÷ time scale", ylabel="share of peak rate")
nb.plots.legend(ax)
caption = "The paper's square root, a curve that fades far faster, and one that has to warm up."
alt = "A slowly falling curve, a quickly falling one, and one that rises before it falls."
nb.show(ax, "decay-shapes", caption, alt=alt, settings=[])

# %%
yours = studies.Entrants(p, "decaying")
joined = {name: yours.join(name, race, home, studies.quarter) for name, race in races.items()}
versions = {"Decaying-UCB": rivals.CLOCKS, "RAW-UCB": rivals.BOUNDS}
drawn = {name: nb.with_best(race, versions) for name, race in joined.items()}

# %% tags=["hide-input"]
labels = ["Decaying-UCB", "UCB", *rivals.FORGETFUL, "RAW-UCB", "Gamma-Poisson", "D-LinUCB"]
axes = studies.rankings(drawn, [*labels, *yours.among(*joined.values())])
caption = "Regret in each world. Decaying-UCB has its better clock, and RAW-UCB its better bound."
nb.show(axes, "eight-worlds", caption, alt="A panel for each world, with each policy's regret.")

# %% [markdown]
# The engineer compares with the best of the three policies that only forget, and the researcher with the
# strongest rival of any kind.

# %%
FORGETS, STRONGEST = "the best rival that only forgets", "its strongest tuned rival"
groups = {"Decaying-UCB": rivals.CLOCKS, FORGETS: rivals.FORGETFUL, STRONGEST: rivals.OTHERS}
duels = {name: nb.with_best(race, groups) for name, race in races.items()}
overall = nb.record("Decaying-UCB", [FORGETS, STRONGEST], duels, noun="world")
strongest = {name: nb.leaders(race, rivals.OTHERS)[0] for name, race in races.items()}

rows = {name: row | {"which is": strongest[name]} for name, row in overall.ratios.items()}
caption = """Decaying-UCB's regret as a multiple of each rival's; below 1 favours it. The clock and the
    rivals are picked with hindsight."""
nb.table("against-forgetting", rows, caption, corner="world", formats=".2f")

# %% [markdown]
# The paper claims its advantage for heavy traffic. It tried only Random, UCB and Exp3.S; RAW-UCB and
# D-LinUCB were published later.

# %%
busy = {f"n = {variations[name].horizon:,}": name for name in rivals.BUSY}
at = [f"At {n}, {nb.times(duels[k], 'Decaying-UCB', strongest[k])}." for n, k in busy.items()]
elsewhere = set(overall.against(STRONGEST).losses) - set(rivals.BUSY)
nb.claim(
    "beats-forgetting",
    "Paper 1",
    "With heavy traffic, Decaying-UCB beats other algorithms.",
    test=f"""With its better clock it beats the strongest tuned rival in the paper's world, at
    {nb.listed(busy)}. Gamma-Poisson is our variant of that model. A loss in any of our other
    worlds is a caveat.""",
    evidence=" ".join(at),
    shown_in=["against-forgetting", "eight-worlds"],
    comparisons={n: nb.below(overall.ratios[name][STRONGEST], 1) for n, name in busy.items()},
    caveat=overall if elsewhere else None,
    untested=too_short,
)

# %% [markdown]
# ## Is one shared curve enough?
#
# The paper fits a curve to each article because "a constant decay factor" is "inaccurate": the decay
# "varies largely among arms". But it runs no policy with a shared one. Its own world should suit the
# argument, since every article there draws its own time scale.
#
# Our Gamma-Poisson has a shared curve, but it also forgets, which lets an article drift away from that
# curve. So for the paper's world, and ten times its traffic, we tune it once more with no forgetting.

# %%
shared = nb.record("Decaying-UCB", "Gamma-Poisson", duels).ratios
for name in rivals.BUSY:
    race = rivals.shared_curve_alone(stored, variations[name], run_count, p.seed).results
    alone = nb.with_best(race, {"Decaying-UCB": rivals.CLOCKS})
    shared[name]["with no forgetting"] = alone.ratio("Decaying-UCB", "the shared curve alone")

caption = "Decaying-UCB's regret as a multiple of Gamma-Poisson's. Below 1, own curves pay."
nb.table("shared-curve", shared, caption, corner="world", formats=".2f")

# %% [markdown]
# Gamma-Poisson also has a tuned prior, and a bonus that shrinks with the rate. So this tests whether a
# good policy *needs* a curve for each article, and not whether such curves
# [could improve one](decaying_pooled.ipynb).

# %%
at = [f"At {n}, {nb.times(duels[k], 'Decaying-UCB', 'Gamma-Poisson')}." for n, k in busy.items()]
unaided = nb.listed(f"{shared[name]['with no forgetting']:.2f}" for name in rivals.BUSY)
nb.claim(
    "shared-decay-not-enough",
    "Paper 1",
    "One decay factor for all articles is not enough.",
    test=f"""With its better clock, Decaying-UCB beats our tuned variant of Gamma-Poisson, which has one
    shared curve, in the paper's world at {nb.listed(busy)}.""",
    evidence=f"{' '.join(at)} If Gamma-Poisson cannot forget, the ratios are {unaided}.",
    shown_in="shared-curve",
    comparisons={n: nb.below(shared[name]["Gamma-Poisson"], 1) for n, name in busy.items()},
    untested=too_short,
)

# %% [markdown]
# ## The wrong time scale
#
# Decaying-UCB builds its features from $\lambda$, the articles' typical time scale, and they span
# $\lambda$ down to $\lambda/256$. What if the engineer's guess is off? We multiply it by a factor, keep
# three features and the age clock, and tune $c$ afresh.

# %%
retuned = rivals.wrong_scales(stored, paper, run_count, p.seed)
guesses = retuned.results
costs = {factor: guesses.ratio(factor, "1") for factor in guesses if factor != "1"}

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3)
nb.plots.points(ax, list(map(float, guesses)), list(map(guesses.mean, guesses)), "Decaying-UCB")
for label in dict.fromkeys(["UCB", nb.leaders(home, rivals.FORGETFUL)[0], strongest[rivals.PAPER]]):
    ax.axhline(home.mean(label).mean, **nb.plots.look(label) | {"marker": ""})
ax.set(xscale="log", xlabel="guessed λ ÷ true λ", ylabel="regret", ylim=(0, None))
nb.plots.legend(ax, columns=2)
caption = "Regret with each guess in the paper's world. The level lines are the rivals' means."
nb.show(ax, "wrong-scale", caption, alt="Regret against the factor by which the guess is wrong.")

# %%
worst = max(costs, key=lambda factor: costs[factor].mean)
nb.claim(
    "unknown-time-scale",
    "Paper 1",
    "The algorithm works without being told the time scale.",
    test="A guess of λ that is up to 100 times off raises its regret by a factor under 1.5.",
    evidence=f"The worst guess, {worst} λ, multiplies its regret by {costs[worst]:.2f}.",
    shown_in=["wrong-scale", "wrong-scale-costs"],
    comparisons={f"{f} λ": nb.below(cost, 1.5) for f, cost in costs.items()},
    untested=too_short,
)

# %% [markdown]
# ## What we learnt
#
# At the defaults, forgetting alone falls far behind Decaying-UCB in most worlds, even where its curve is
# wrong. But in no world does Decaying-UCB measurably beat both Gamma-Poisson and D-LinUCB, which have a
# curve *and* forget. All were tuned for each world, and a real site would have to find its own settings.

# %% tags=["hide-input"]
to_ours = [name for name in overall.against(STRONGEST).losses if strongest[name] == "Gamma-Poisson"]
whose = f"""In {nb.count(len(to_ours), "world")} the winner is our own variant of Gamma-Poisson, whose
    tuning starts from the paper's true curve."""
nb.in_brief(f"""
    We tune every policy in eight worlds, and count the better of two readings of the paper's algorithm.
    {overall} {nb.if_any(to_ours, whose)}
    In the paper's world, {nb.times(duels[rivals.PAPER], "Decaying-UCB", strongest[rivals.PAPER])}.
    From {nb.sample_size(home)}. {too_short}
""")

# %% tags=["referee"]
for name, shown in {
    "tuned-settings": ["UCB", *rivals.FORGETFUL],
    "tuned-versions": [*rivals.CLOCKS, "No features"],
    "tuned-rivals": [*rivals.BOUNDS, "Gamma-Poisson", "D-LinUCB"],
}.items():
    rows = {world: {k: each.settings[k] for k in shown} for world, each in tuned.items()}
    note = studies.edge_note(value for row in rows.values() for value in row.values())
    nb.table(name, rows, f"What tuning chose in each world. {note}", corner="world")

rows = {f"{f} λ": {"factor": cost, "tuned to": retuned.settings[f]} for f, cost in costs.items()}
note = studies.edge_note(retuned.settings.values())
caption = f"Regret with each wrong guess, as a multiple of the right guess's. {note}"
nb.table("wrong-scale-costs", rows, caption, corner="guess", formats=".2f")
nb.say(stored.provenance())

# %% [markdown]
# ## Where the two papers sit
#
# Three families of changing bandits lie close to ours.
#
# - In **non-stationary** bandits any rate may move either way, so old evidence must go. A policy can
#   forget, or restart when a test detects a change {cite:p}`besson2022`.
# - In **rotting** bandits rates only fall: as an arm is shown {cite:p}`levine2017`, or whether it is
#   shown or not {cite:p}`seznec2020`.
# - In **mortal** bandits arms arrive and expire, so exploring never ends {cite:p}`chakrabarti2008`.
#
# The first paper {cite:p}`komiyama2014` has rotting arms that keep arriving, and predates those rotting
# papers. It assumes more than they do: each rate is a mix of known curves. That lets it predict an article
# that it is not showing. The second {cite:p}`deshpande2019` fits none of the three. Its rates stand still
# while clicks move its *audience*, as with positive externalities {cite:p}`shah2018`, so old evidence
# stays true and forgetting is no help.
#
# ## Your policy
#
# Your `policy` joins the eight races [as it does the news experiment](decaying_experiment.ipynb#your-policy),
# and is tuned afresh in each world.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Exercises
#
# **1.** Why does a policy that forgets keep paying for articles that are long dead? Estimate how often
# Discounted UCB shows one that is 0.08 behind the leader, with $c = 0.1$ and $w = 40{,}000$.

# %% tags=["solution"]
needed = (0.1 / 0.08) ** 2 * np.log(40_000)
nb.say(f"""
    The bonus falls below the gap once the count reaches $(c/0.08)^2 \\log w$ = {needed:.0f}. That count
    fades, so it takes about {needed:.0f} showings in every $w$ rounds, for every old article and for
    ever. A fitted curve predicts that the article will not come back.
""")

# %% [markdown]
# **2.** Use `races` to find what the features contribute, and whether the clock matters.

# %% tags=["solution"]
itself = nb.record("Decaying-UCB", ["No features", rivals.CLOCKS[1]], races)
caption = "Decaying-UCB's regret with the age clock, as a multiple of its two other versions'."
nb.table("against-versions", itself.ratios, caption, corner="world", formats=".2f")
clocks = {"the age clock": "Decaying-UCB", "The global clock": rivals.CLOCKS[1]}
pairs = {name: race.renamed(clocks) for name, race in races.items()}
nb.say(nb.record("The global clock", "the age clock", pairs, noun="world"))
