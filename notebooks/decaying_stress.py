# %% [markdown]
# # Outside the comfort zone
#
# *Does Decaying-UCB still win against stronger rivals, and when its assumptions are wrong?*
#
# In [the news experiment](decaying_experiment.ipynb), Decaying-UCB is handed the true decay curve and
# its typical time scale, and its main rival remembers everything for ever. An engineer would know
# neither curve nor scale, and would try something simpler first: keep UCB, but let old clicks expire.
# A researcher would ask for the best published rivals. This chapter sets both of those harder tests.

# %%
import numpy as np

from driftbandits import notebook as nb
from driftbandits.decaying.articles import SHAPES, decay
from driftbandits.notebook.kinds import Horizon, Policies, Profile, Runs, Seed, Worlds
from driftbandits.races.families import families, quarter, tuning_runs
from driftbandits.studies import rival_words, rivals
from driftbandits.studies.entrants import Entrants

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = None  # a million if the runs are stored, and otherwise what the profile affords
runs: Runs = None  # 30, which are stored
policy: Policies = None  # yours, or a list, such as my_policy.py:MyPolicy
worlds: Worlds = "both"  # yours races here unless this is "evolving"

# %%
p = nb.parameters(globals(), "decaying_stress")
stored, variations, run_count = rival_words.synthetic(p)
paper = variations[rivals.PAPER]
too_short = rival_words.too_short(p, paper)  # empty at the full size

# %% [markdown]
# ## Where the two papers sit
#
# Bandits that change are sorted by what may change, and by what causes it.
#
# In **non-stationary** bandits any rate may move either way, so old evidence must go. A policy can
# discount it or keep a window {cite:p}`garivier2011`, do the same in a regression {cite:p}`russac2019`,
# or restart when a test detects a change {cite:p}`besson2022`.
#
# In **rotting** bandits rates only fall. They are *rested* if an arm wears out by being shown
# {cite:p}`levine2017`, and *restless* if it fades whether shown or not. One policy serves for both
# {cite:p}`seznec2020`. An arm that looked poor cannot have improved, so it can wait until the leader
# falls to its level.
#
# In **mortal** bandits arms arrive and expire, so exploring never ends {cite:p}`chakrabarti2008`.
#
# The first paper {cite:p}`komiyama2014` has restless rotting arms that keep arriving, as mortal ones
# do, and it predates the rotting papers above. It assumes more than they do: each rate is a mix of
# known curves. That lets it predict an article that it is not showing.
#
# The second paper {cite:p}`deshpande2019` fits none of the three. Its rates stand still while its
# *audience* moves, and the policy's own clicks move it. Its nearest relative is the bandit with
# positive externalities {cite:p}`shah2018`. Forgetting is no help there, because old evidence stays true.
#
# ## Three ways to forget
#
# Each has a *memory* of $w$ rounds, which we give as a share of the horizon.
#
# - **Sliding UCB** is UCB on the last $w$ rounds only.
# - **Discounted UCB** multiplies all counts by $e^{-1/w}$ in every round. An article that is not shown
#   keeps its average, but its count shrinks and its bonus grows until it gets another try.
# - **Discounted Thompson** draws each rate from a Beta distribution built on those shrinking counts,
#   and shows the largest draw. We tune the `misses` in its prior and the `weight` of a showing too.
#   To save time it draws 20,000 times in a run and keeps each draw until the next.
#
# All three are standard. With faded counts of $k$ clicks in $N$
# showings, and of $T$ rounds in all, Discounted UCB shows the article with the largest
#
# $$
# \frac{k}{N} + c \sqrt{\frac{\log T}{N}}.
# $$
#
# To see forgetting at work, take a memory of three rounds and an article that stops being clicked.

# %%
clicks, w = [1, 1, 1, 0, 0, 0], 3
k, N, averages = 0, 0, {}
for t, click in enumerate(clicks, start=1):
    k, N = np.exp(-1 / w) * k + click, np.exp(-1 / w) * N + 1
    seen = clicks[:t]
    averages[t] = {"lifetime": np.mean(seen), "discounted": k / N, "sliding": np.mean(seen[-w:])}

# %% tags=["hide-input"]
nb.table(
    "three-averages",
    {t: {"click": clicks[t - 1]} | row for t, row in averages.items()},
    "Three averages of the same clicks. Those that forget are quicker to follow the fall.",
    corner="round",
    formats=dict.fromkeys(averages[1], ".2f"),
)

# %% [markdown]
# ## Three stronger rivals
#
# **RAW-UCB** {cite:p}`seznec2020` needs no memory to be chosen. If a rate never rises, an upper bound
# on its recent average also bounds it now. So take the least such bound over an article's last
# $h = 1, 2, 4, \ldots$ showings, which had $k_h$ clicks:
#
# $$
# \min_h \; \frac{k_h}{h} + c \sqrt{\frac{\log t}{h}}.
# $$
#
# We run its efficient form, whose windows move in steps of $h/2$. That bonus is wide for rare clicks, so
# we also try a bound for **small rates**, which is our addition: $(k_h + L + \sqrt{L(2k_h + L)})/h$
# with $L = c \log t$.
#
# **Gamma-Poisson** {cite:p}`agarwal2009` tracks a click rate with fading counts. We give all articles one
# curve, $f = (1 + \text{age}/\text{scale})^{-1/2}$, and count a showing as $f$ of a fresh one. Let $A$ be
# an article's faded clicks plus 2, and $G$ its faded showings plus a tuned number of prior `showings`.
# Its index is
#
# $$
# f \cdot \frac{A + c \sqrt{A}}{G}.
# $$
#
# The shared curve, the prior and this index are our additions to the published model. Its tuning starts
# from the true time scale and a prior near the true mean rate.
#
# **D-LinUCB** {cite:p}`russac2019` is a regression that discounts old rounds. We give each article its
# own, on the paper's three features, so it both fits a curve and forgets. We tune its ridge penalty
# too, and replace its theoretical multiplier with $c \sqrt{\log T}$. To save time it rescores the
# waiting articles 4,000 times in a run, and the shown one in every round.
#
# We also add two versions of Decaying-UCB. **No features** has only the constant, which shows what
# the features contribute. **Global clock** feeds the multiplier the round, as the paper's text does,
# where its Algorithm 1 has the article's age. A world's *better clock* is whichever of those two
# readings has less regret there.
#
# ## Eight worlds
#
# We take the paper's world and change one thing at a time: the traffic (down and up tenfold), the
# curve (two others), the arrival times (random), retirement (after a tenth of the run) and the rates
# (divided by ten). Decaying-UCB keeps its square-root features throughout.

# %% tags=["hide-input"]
ages = np.linspace(0, 8, 200)
ax = nb.plots.figure(height=2.6)
looks = [(nb.plots.BLUE, "-"), (nb.plots.ORANGE, "--"), (nb.plots.GREEN, "-.")]
for name, (colour, dashes) in zip(["sqrt", "exponential", "rise-fall"], looks, strict=True):
    heights = [decay(SHAPES[name], age) for age in ages]
    nb.plots.line(ax, ages, heights, color=colour, linestyle=dashes, label=name)
ax.set(xlabel="age ÷ time scale", ylabel="share of the peak rate")
nb.plots.legend(ax)
nb.show(
    ax,
    "decay-shapes",
    """The paper's square root fades far more slowly than our two other curves. The last is an
    article that has to warm up.""",
    alt="A slowly falling curve, a quickly falling one, and one that rises before it falls.",
)

# %% [markdown]
# Every policy is tuned afresh in every world, by one rule. Its parameters sit on ladders: $c$ in steps
# of $\sqrt2$, finer than the paper's grid; the memory in steps of 2; time scales in steps of 4; and 1 to 16
# features. From a fixed start it moves to the best neighbouring setting until none is better. A neighbour
# differs by one rung in one parameter or two. Gamma-Poisson and D-LinUCB have so many that we try only
# one kind of pair: $c$ and the prior's strength, in the same direction. Tuning has its own runs.
# Worlds of over a million rounds get half as many runs as the others.

# %%
races, chosen = {}, {}
for name, world in variations.items():
    races[name], chosen[name] = rivals.tuned_race(stored, world, run_count, p.seed)

# %%
yours, labels = Entrants(p, "decaying"), list(families(paper))
with_yours = {k: yours.join(k, race, labels, quarter) for k, race in races.items()}

# %% [markdown]
# In each world we compare Decaying-UCB, on its better clock, with the best of the three policies that
# only forget, and with the strongest rival of any kind.

# %%
clock = {name: nb.leaders(race, rival_words.CLOCKS)[0] for name, race in races.items()}
forgetful = {name: nb.leaders(race, rival_words.FORGETFUL)[0] for name, race in races.items()}
strongest = {name: nb.leaders(race, rival_words.OTHERS)[0] for name, race in races.items()}
to_forgetful = {name: race.ratio(clock[name], forgetful[name]) for name, race in races.items()}
ratios = {name: race.ratio(clock[name], strongest[name]) for name, race in races.items()}

# %% tags=["hide-input"]
record = f"Against its strongest tuned rival, Decaying-UCB {rival_words.record(ratios)}."
easier = f"Against the best that only forgets, it {rival_words.record(to_forgetful)}."
all_runs, spread = rival_words.runs_in(*races.values()), rival_words.over(*races.values())
own = yours.among(*with_yours.values())
your_runs = " Yours is always computed afresh; its run counts are under Your policy." * bool(own)
drawn = {
    name: race.renamed({k: k for k in race} | {"RAW-UCB": nb.leaders(race, rival_words.BOUNDS)[0]})
    for name, race in with_yours.items()
}
left_out = "No features", rival_words.SMALL_RATES
nb.show(
    rival_words.rankings(drawn, [k for k in labels if k not in left_out] + own),
    "eight-worlds",
    f"""{record} That is on its better clock. The points are regrets, {spread}, and RAW-UCB has its
    better bound. The paper's world has n = {paper.horizon:,}, and tunes on
    {nb.count(tuning_runs(paper, run_count), "run")} of each setting. {stored.provenance()}
    {your_runs}""",
    alt="Eight panels, one for each world, ranking the policies by regret.",
)
nb.table(
    "against-forgetting",
    {
        name: {
            "Decaying-UCB's regret": race.mean(clock[name]),
            "÷ the best that forgets": to_forgetful[name],
            "÷ the strongest rival's": ratios[name],
            "strongest rival": strongest[name],
        }
        for name, race in races.items()
    },
    f"""A ratio below 1 favours Decaying-UCB. {easier} The ratios are paired, {spread}. The
    clock and the rivals are picked with hindsight.""",
    corner="world",
    formats={"÷ the best that forgets": ".2f", "÷ the strongest rival's": ".2f"},
)

# %% [markdown]
# The same runs say what the features contribute, and whether the clock matters.

# %% tags=["hide-input"]
versions = {"÷ no features'": "No features", "÷ global clock's": rival_words.GLOBAL_CLOCK}
against = {
    name: {column: race.ratio("Decaying-UCB", label) for column, label in versions.items()}
    for name, race in races.items()
}
clock_wins = [name for name, row in against.items() if row["÷ global clock's"].side(1) > 0]
clocks = f"The global clock {rival_words.tally('is measurably better', clock_wins, len(races))}."
nb.table(
    "against-versions",
    against,
    f"""Decaying-UCB's regret with the age clock, as a multiple of its two other versions'
    ({all_runs}). {clocks}""",
    corner="world",
    formats=".2f",
)

# %% [markdown]
# Here is what the tuning chose; a site would have to find its own. A memory near 1 means
# that forgetting hardly helps, and Sliding UCB with a memory of 1 or more is plain UCB. A memory or scale
# of 1000 stands for no forgetting or no decay, so those ladders end there. One feature ends its ladder
# too, because *No features* has its own entry.

# %% tags=["hide-input"]
ladders, values = families(paper), []
for name, who, shown in [
    ("tuned-settings", "Each policy's", ("UCB", "Decaying-UCB", *rival_words.FORGETFUL)),
    ("tuned-versions", "The two other versions'", versions.values()),
    ("tuned-rivals", "Each stronger rival's", (*rival_words.BOUNDS, "Gamma-Poisson", "D-LinUCB")),
]:
    rows = {
        world: {k: rival_words.tuned_to(policies[k], ladders[k]) for k in shown}
        for world, policies in chosen.items()
    }
    values += [value for row in rows.values() for value in row.values()]
    nb.table(name, rows, f"{who} tuned setting in each world.", corner="world")
nb.say(rival_words.edge_note(values))

# %% [markdown]
# ## Is one shared curve enough?
#
# The paper's reason for fitting a curve to each article is that "a constant decay factor" is
# "inaccurate": the decay "varies largely among arms". It runs no policy with a shared one. Its own world
# should suit the argument, since every article there draws its own time scale.
#
# Gamma-Poisson is such a policy. But it also forgets, which lets an article drift away from the shared
# curve. So we tune it a second time with no forgetting, to see the curve alone.

# %%
alone = {
    k: rivals.shared_curve_alone(stored, variations[k], run_count, p.seed) for k in rivals.BUSY
}
to_shared = {name: race.ratio(clock[name], "Gamma-Poisson") for name, race in races.items()}
to_alone = {k: alone[k].results.ratio(clock[k], "the shared curve alone") for k in alone}

# %% tags=["hide-input"]
shared = f"Against one shared curve with forgetting, Decaying-UCB {rival_words.record(to_shared)}."
nb.table(
    "shared-curve",
    {
        name: {"÷ Gamma-Poisson's": ratio, "÷ the shared curve's alone": to_alone.get(name)}
        for name, ratio in to_shared.items()
    },
    f"""{shared} The cells are paired ratios of regret, on its better clock, {spread}. Below 1, a
    curve for each article pays. The curve alone ran only in the worlds that the verdict uses.""",
    corner="world",
    formats=".2f",
)

# %% [markdown]
# The two policies differ in more than their curves. Gamma-Poisson has a tuned prior, and a bonus that
# shrinks with the rate. So this tests whether a good policy *needs* a curve for each article. It does not
# test whether such curves could improve one; [a later chapter](decaying_pooled.ipynb) tries that.
#
# ## The wrong time scale
#
# The features span time scales from $\lambda$ down to $\lambda/256$. What if the engineer's guess of
# $\lambda$ is off?

# %%
guesses, retuned = rivals.wrong_scales(stored, paper, run_count, p.seed)
costs = {f"{factor:g}": guesses.ratio(f"{factor:g}", "1") for factor in rivals.SCALE_ERRORS}

# %% tags=["hide-input"]
factors = [label for label in guesses if label != "Pooled"]
worst = max(costs, key=lambda f: guesses.mean(f).mean)
guessed = f"a guess of {worst} times the true time scale"
worst_cost = nb.times(
    guesses.renamed({guessed: worst, "the right guess": "1"}), guessed, "the right guess"
)
ax = nb.plots.figure(height=3)
nb.plots.points(ax, list(map(float, factors)), [guesses.mean(f) for f in factors], "Decaying-UCB")
for label in dict.fromkeys(["UCB", forgetful[rivals.PAPER], strongest[rivals.PAPER]]):
    ax.axhline(races[rivals.PAPER].mean(label).mean, **nb.plots.look(label) | {"marker": ""})
for label in yours.among(with_yours[rivals.PAPER]):
    ax.axhline(with_yours[rivals.PAPER].mean(label).mean, **nb.plots.look(label) | {"marker": ""})
ax.set(xscale="log", xlabel="guessed λ ÷ true λ", ylabel="regret", ylim=(0, None))
nb.plots.legend(ax)
nb.show(
    ax,
    "wrong-scale",
    f"""At worst, {worst_cost}. The points are Decaying-UCB-3 in the paper's world with c tuned
    afresh, {rival_words.over(guesses)}. The level lines are its rivals' means.""",
    alt="Regret against the factor by which the time scale is wrong, with level reference lines.",
)
best_c = {f: rival_words.tuned_to(retuned[f], ladders["UCB"]).partition(",")[0] for f in costs}
nb.table(
    "wrong-scale-costs",
    {
        f"{f}×": {"regret": guesses.mean(f), "÷ the right guess's": cost, "tuned to": best_c[f]}
        for f, cost in costs.items()
    },
    f"What each wrong guess costs, {rival_words.over(guesses)}. {rival_words.edge_note(best_c.values())}",
    corner="guess",
    formats={"÷ the right guess's": ".2f"},
)

# %% [markdown]
# ## Your policy
#
# Your `policy` joins these races [as it does the news experiment](decaying_experiment.ipynb#your-policy),
# and is tuned afresh in each world.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Verdict


# %% tags=["hide-input"]
def in_busy_worlds(rival):
    where = {
        k: f"at n = {variations[k].horizon:,} ({rival_words.runs_in(races[k])})"
        for k in rivals.BUSY
    }
    return rival_words.multiples((races[k], clock[k], rival[k], where[k]) for k in where)


losses = [name for name, ratio in ratios.items() if ratio.side(1) > 0]
elsewhere = [name for name in losses if name not in rivals.BUSY]
nb.claim(
    "beats-forgetting",
    "Paper 1",
    "With heavy traffic, Decaying-UCB beats other algorithms.",
    test=f"""With its better clock it beats the strongest tuned rival in the paper's world, at
    n = {paper.horizon:,} and ten times that. A loss in any of our other worlds is a caveat.""",
    evidence=f"""{in_busy_worlds(strongest)} {easier} The paper tried only Random, UCB and Exp3.S;
    RAW-UCB and D-LinUCB were published later.""",
    shown_in=["eight-worlds", "against-forgetting"],
    comparisons={name: nb.below(ratios[name], 1) for name in rivals.BUSY},
    caveat=f"It {rival_words.tally('loses', losses, len(races))}." if elsewhere else None,
    untested=too_short,
)
unaided = nb.listed([f"{ratio:.2f}" for ratio in to_alone.values()])
nb.claim(
    "shared-decay-not-enough",
    "Paper 1",
    "One decay factor for all articles is not enough.",
    test=f"""With its better clock, Decaying-UCB beats tuned Gamma-Poisson, which has one shared curve,
    in the paper's world at n = {paper.horizon:,} and ten times that.""",
    evidence=f"""{in_busy_worlds(dict.fromkeys(races, "Gamma-Poisson"))} If Gamma-Poisson may not
    forget, the ratios are {unaided}.""",
    shown_in="shared-curve",
    comparisons={name: nb.below(to_shared[name], 1) for name in rivals.BUSY},
    untested=too_short,
)
nb.claim(
    "unknown-time-scale",
    "Paper 1",
    "The algorithm works without being told the time scale.",
    test="A guess of λ that is up to 100 times off raises its regret by a factor under 1.5.",
    evidence=f"At worst, {worst_cost} ({rival_words.runs_in(guesses)}).",
    shown_in=["wrong-scale", "wrong-scale-costs"],
    comparisons={f"{f}× ÷ the right guess": nb.below(cost, 1.5) for f, cost in costs.items()},
    untested=too_short,
)
summary = f"""
    We change one thing at a time in the paper's world of {paper.horizon:,} rounds, and take the better
    of two readings of its algorithm ({all_runs}). {record} {easier} At worst, {worst_cost}.
"""
nb.in_brief(too_short or summary)

# %% [markdown]
# ## Exercise
#
# Why does a policy that forgets keep paying for articles that are long dead? Estimate how often
# Discounted UCB shows one that is 0.08 behind the leader, with $c = 0.1$ and $w = 40{,}000$.

# %% tags=["solution"]
c, gap, memory = 0.1, 0.08, 40_000
needed = (c / gap) ** 2 * np.log(memory)
nb.say(f"""
    Its bonus falls below the gap once its faded count reaches $(c/0.08)^2 \\log w$ = {needed:.0f}.
    That count fades too, so it must be topped up by about {needed:.0f} showings in every $w$
    rounds, for every old article and for ever. A fitted curve knows that the article will not
    come back.
""")
