# %% [markdown]
# # Planner: learning to steer
#
# *What is a visitor of each type worth?*
#
# Noodle lovers click four times in five, and salad lovers only every other time. So a click that draws in
# noodle lovers earns the app more than itself. [The optimum](evolving_optimum.ipynb) knows how much more,
# but its grid of shares grows exponentially with the types, and it must be told the rates. Here we put a
# *price* on each type. That needs no grid, and a learner can estimate it.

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
short = p.world(db.EvolvingWorld)
long = short.but(horizon=p.long_horizon or min(10 * short.horizon, 10**9))

# %% [markdown]
# ## A price for each type
#
# Type $u$ has the share $s_u$, and clicks on arm $i$ at the rate $\mu_{ui}$. A click on arm $i$ moves the
# shares a part $g_t = \gamma_t/(1 + \gamma_t)$ of the way to an audience of type $i$ alone, where
# $\gamma_t = \delta/t^{1/b}$. Say that type $u$ is shown arm $a(u)$. Then arm $i$ gets
# $q_i = \sum_{u:\, a(u) = i} s_u \mu_{ui}$ clicks a round, and with $c = \sum_i q_i$
# [the mean field](evolving_dynamics.ipynb) is
#
# $$
# \frac{ds_i}{dt} = g_t\, (q_i - c\, s_i).
# $$
#
# Let the *price* $\lambda_u$ be the later clicks that one more unit of $s_u$ would bring. A click on arm $i$
# swaps a part $g_t$ of the audience for type $i$, so it is *worth*
#
# $$
# W_i = 1 + g_t\, (\lambda_i - \lambda \cdot s).
# $$
#
# An arm with no type of its own moves nobody: its worth is 1, and $c$ leaves it out. A round earns
# $\sum_u s_u\, \mu_{u a(u)} W_{a(u)}$, now and later, so type $u$ should see the arm with the largest
# $\mu_{ui} W_i$. The derivative of those earnings by $s_u$ is what the round adds to the price:
#
# $$
# -\frac{d\lambda_u}{dt} = \max_i \mu_{ui} W_i - g_t\, c\, \lambda_u, \qquad \lambda_u(n) = 0.
# $$
#
# A visitor is worth their clicks, less the rate at which other clicks crowd them out. This is
# *Pontryagin's principle*, which the best control of the mean field must obey.
#
# Shares run forwards in time and prices backwards, and each needs the other. So we cut the run into
# *stages*, each lasting until $t$ has grown by a tenth, and guess a *plan*: an arm for each type in each
# stage. A *sweep* finds the plan's shares, then their prices, and with those a new plan.


# %%
def stages(world):
    """Each stage's first round, its length, and g in its middle."""
    t = [1]
    while t[-1] <= world.horizon:
        t.append(min(t[-1] + 1 + t[-1] // 10, world.horizon + 1))
    first, lengths = np.array(t[:-1]), np.diff(t)
    step = world.delta / (first + (lengths - 1) / 2) ** (1 / world.step_root)
    return first, lengths, step / (1 + step)


# %%
def sweep(mu, s, plan, lengths, g):
    """Rewrite the plan, for a square matrix. Return each stage's shares and prices, and the first W."""
    g = np.minimum(g, 1 / (lengths * mu.max()))  # so that no share can fall below 0
    types, shares, c = np.arange(len(s)), np.zeros(plan.shape), np.zeros(len(plan))
    for k, arms in enumerate(plan):
        q = np.bincount(arms, s * mu[types, arms], len(s))
        shares[k], c[k] = s, q.sum()
        s = s + lengths[k] * g[k] * (q - c[k] * s)
    prices = np.zeros((len(plan) + 1, len(s)))
    for k in reversed(range(len(plan))):
        later = prices[k + 1]
        W = 1 + g[k] * (later - later @ shares[k])
        plan[k] = (mu * W).argmax(axis=1)
        prices[k] = later + lengths[k] * ((mu * W).max(axis=1) - g[k] * c[k] * later)
    return shares, prices[:-1], W


# %% [markdown]
# Take three types, who love noodles, pizza and salad. We start from *greedy* play, which shows everyone
# their favourite, and sweep until the plan stands still.


# %%
def solve(world, sweeps=12):
    """For each stage: its first round, the shares, the prices, and which types are steered."""
    (first, lengths, g), favourites = stages(world), evolving.greedy_map(world)
    plan = np.tile(favourites, (len(first), 1))
    for _ in range(sweeps):
        before = plan.copy()
        shares, prices, _ = sweep(world.rates, np.array(world.shares()), plan, lengths, g)
        if (plan == before).all():
            break
    return first, shares, prices, plan != favourites


def menu(pizza=0.7, delta=0.01):
    """Lovers of noodles, pizza and salad, in equal shares."""
    rates = [[0.8, 0.4, 0.3], [0.2, pizza, 0.3], [0.3, 0.2, 0.5]]
    return db.EvolvingWorld(matrix=rates, delta=delta, horizon=50_000)


# %% tags=["hide-input"]
colours, dashes = (nb.plots.BLUE, nb.plots.ORANGE, nb.plots.GREEN), ("-", "--", "-.")
diners = "noodle lovers", "pizza lovers", "salad lovers"
looks = {
    k: {"color": c, "linestyle": d, "marker": ""}
    for k, c, d in zip(diners, colours, dashes, strict=True)
}
rows, rate, worth = [], "pizza lovers' best rate", "clicks for 1% of the audience"
for pizza in 0.5, 0.6, 0.7, 0.8, 0.9:
    for step in 0.003, 0.01, 0.03:
        first, shares, prices, _ = solve(menu(pizza, step))
        for t, s, price in zip(first[::2], shares[::2], prices[::2], strict=True):
            for name, above in zip(diners, price - price @ s, strict=True):
                rows.append({rate: pizza, "δ": step, "round": t, "type": name, worth: above / 100})
nb.live(
    "prices",
    rows,
    """Each type's price above the average visitor's, in a run of 50,000 rounds. Noodle lovers click on
    their favourite at the rate 0.8, and salad lovers at 0.5.""",
    alt="Three types' prices against the round. All fall to zero at the horizon.",
    x="round",
    y=worth,
    series="type",
    sliders={rate: 0.7, "δ": 0.01},
    log="x",
    looks=looks,
    settings=[],
)

# %% [markdown]
# Make the pizza lovers the keenest, and they become the dearest. Raise $\delta$, and early prices converge,
# because today's audience is sooner replaced.

# %%
first, shares, _, steered = solve(menu())
left_alone = evolving.shares_at(menu(), evolving.greedy_map(menu()), first)

# %% tags=["hide-input"]
axes = nb.plots.figure(1, 2, height=3, sharey=True)
for u, name in enumerate(diners):
    axes[0].plot(first, left_alone[:, u], label=name, **looks[name])
    axes[1].plot(first, shares[:, u], label=name, **looks[name])
    thick = {"color": colours[u], "linewidth": 7, "alpha": 0.3, "label": f"_{name}, steered"}
    axes[1].plot(first, np.where(steered[:, u], shares[:, u], np.nan), **thick)
for ax, title in zip(axes, ["greedy play", "the plan"], strict=True):
    ax.set(title=title, xlabel="round", xscale="log", xlim=(10, 50_000), ylim=(0, 1))
axes[0].set(ylabel="share")
nb.plots.legend(axes[0])
caption = "The mean field of the same three types. A line is thick while that type is steered."
alt = "Three shares by round. Under the plan, the noodle lovers' rises much sooner."
nb.show(axes, "three-types", caption, alt=alt, settings=[])

# %% [markdown]
# ## Steering stops once and for all
#
# That plan steers first and cashes in afterwards. Could it ever pay to stop, and then start again?
#
# :::{prf:theorem} One switch
# :label: theorem-one-switch
# :nonumber:
# Take the mean field of two types and two arms, with positive rates and shares. Let each type prefer its
# own arm, and $\mu_{11} > \mu_{22}$. The best plan never steers type 1. It steers type 2 until some time,
# which may be the start, and never afterwards.
# :::
#
# :::{admonition} Proof: the advantage of steering can only cross zero downwards
# :class: dropdown
# Write $s$ for type 1's share and $P = \lambda_1 - \lambda_2$, so that $W_1 = 1 + gP(1 - s)$ and
# $W_2 = 1 - gPs$. Wherever $P = 0$, both worths are 1 and $-dP/dt = \mu_{11} - \mu_{22} > 0$. As $P$ ends at
# 0, it is positive before. So $W_1 \ge 1 \ge W_2$, and type 1 always sees arm 1.
#
# Type 2 is steered while $D = \mu_{21} W_1 - \mu_{22} W_2$ is positive. With
# $m = \mu_{21} (1 - s) + \mu_{22}\, s$, that is $D = g\, P m - (\mu_{22} - \mu_{21})$. At a time when
# $D = 0$, put the equations for $s$ and $\lambda$ into the derivative of $Pm$. Whichever arm type 2
# sees, it is
#
# $$
# \frac{d(Pm)}{dt} = -(\mu_{11} - \mu_{22})\, \mu_{21} W_1 < 0.
# $$
#
# Since $g$ never rises, $D$ falls strictly at each of its zeros, and so has one at most. At the horizon
# it is $\mu_{21} - \mu_{22} < 0$. ∎
# :::
#
# For more types we have no proof, so we count. Rates are uniform, with each type's largest on its own arm.

# %%
restarts, count = {}, p.matrices or p.by_profile(20, 20, 200)
for m in 2, 3, 4:
    like = db.EvolvingWorld(matrix=np.eye(m), horizon=50_000)
    plans = [solve(each)[3] for each in studies.random_worlds(like, count, p.seed)]
    restarts[m] = {
        "matrices": count,
        "with any steering": sum(each.any() for each in plans),
        "steering starts again": sum((np.diff(each.any(axis=1) * 1) > 0).any() for each in plans),
        "some type is steered late": sum((np.diff(each * 1, axis=0) > 0).any() for each in plans),
    }
caption = """Plans for 50,000 rounds with the paper's steps. The last column counts those in which a type is
    steered after a stage in which it was not."""
nb.table("restarts", restarts, caption, corner="types", settings=[])

# %% [markdown]
# ## Is the plan the optimum?
#
# The mean field has no noise, so we let the plan follow the real audience. **Steering-Oracle** knows the
# rates, sweeps once at the start of each stage from the shares as they stand, and shows the largest
# $\mu_{ui} W_i$. We measure its *shortfall* from the optimum on paired runs.

# %%
stored = studies.StoredRuns(
    "planner",
    fresh=lambda world: p.by_profile(0, 10 * (world in (short, long)), 10**5),
    checked=p.by_profile([], ["planner"], None),
)
unstored = p.by_profile((40, 10), (200, 40), (1000, 100))  # runs, and random matrices
trials = studies.steering.Trials(stored, p.seed, p.runs, p.matrices, unstored)


def gap_closed(race, label="Planner"):
    """Its lead over Greedy-Oracle, as a share of the optimum's lead."""
    gap = race.sample("Greedy-Oracle", "shortfall")
    return nb.stats.ratio(gap - race.sample(label, "shortfall"), gap)


two = trials.two_types()

# %% tags=["hide-input"]
means = nb.record("Steering-Oracle", "Greedy-Oracle", two, "shortfall").means
rows = {name: {"rounds": f"{race.world.horizon:,}"} | means[name] for name, race in two.items()}
caption = """Clicks short of the exact optimum, in the paper's world of two types and changes to it. With
    the matrix's rows exchanged, each type prefers the other's arm."""
nb.table("oracle-check", rows, caption, corner="world", formats=",.1f", settings=[])
kept = {name: gap_closed(race, "Steering-Oracle") for name, race in two.items()}
nb.claim(
    "steering-oracle-two-types",
    "This report",
    "With two types, Steering-Oracle does as well as the exact optimum.",
    test="It keeps at least 98% of the optimum's lead over Greedy-Oracle, in each world.",
    evidence=f"Where it does worst it keeps {min(kept.values()):.1%}.",
    shown_in="oracle-check",
    comparisons={name: nb.at_least(share, 0.98) for name, share in kept.items()},
    settings=[],
)

# %% [markdown]
# For three types, the optimum's recursion still fits on a triangle of shares if the run is short.

# %%
three = trials.three_types()
best = evolving.expected_reward_of_three(three.world)
greedy = evolving.expected_reward_of_three(three.world, [0, 1, 2])
behind = nb.stats.mean(best - three["Steering-Oracle"]["reward"])

# %% tags=["hide-input"]
row = {"Optimal": best, "Greedy-Oracle": greedy, "Steering-Oracle": three.mean(*three, "reward")}
caption = f"""Clicks in {three.world.horizon} rounds with δ = {three.world.delta:g}, on the matrix
    `{three.world.rates.tolist()}`. The first two are by the recursion, on 60 cells a side."""
nb.table("three-exact", {"clicks": row}, caption, formats=".1f", settings=[])
nb.claim(
    "steering-oracle-three-types",
    "This report",
    "With three types, Steering-Oracle does as well as the exact optimum.",
    test="In a small world, they differ by at most 5% of Greedy-Oracle's shortfall.",
    evidence=f"Its shortfall is {behind:.1f} clicks, and Greedy-Oracle's {best - greedy:.1f}.",
    shown_in="three-exact",
    comparisons={"shortfall": nb.within(behind, (greedy - best) / 20, (best - greedy) / 20)},
    settings=[],
)

# %% [markdown]
# From here on, Steering-Oracle stands in for the optimum on random matrices, and wherever the recursion
# for two types cannot be run.
#
# ## Steer while learning
#
# Steering is worth most in the first rounds, when the steps are largest, and that is when nothing is known.
# There is a trap too. If early luck makes type 1 look far keener, type 2 is shown only arm 1, and we never
# see how much it likes arm 2. **Planner** is our own policy, with no proved guarantee. It keeps a Beta
# posterior for each rate, and adds three things.
#
# 1. *A head start.* The paper assumes that each type likes its own arm best. So we imagine that it has
#    clicked on that arm in 16 showings of 18. A type that we have hardly seen then looks keen.
# 2. *Caution.* Take 0.35 standard deviations off each type's best rate, and call the highest result the
#    *bar*. The plan takes a type to be at the bar, unless 0.35 deviations more would still leave it below.
#    A type that goes unobserved thus keeps the benefit of the doubt.
# 3. *Hope.* To explore, it adds $\frac14 \log t$ deviations to a rate before multiplying by the worth.


# %%
class Planner:
    def __init__(self, setting):
        own = np.eye(setting.n_types)
        self.R, self.S = 1 + 16 * own, 1 + 2 * own  # clicks and rejections, with the prior's
        self.setting, self.s = setting, np.array(setting.initial)
        self.first, self.lengths, self.g = stages(setting)
        self.plan = np.tile(own.argmax(axis=1), (len(self.first), 1))

    def choose(self, t, u, arms, rng):
        mean = self.R / (self.R + self.S)
        deviation = np.sqrt(mean * (1 - mean) / (self.R + self.S + 1))
        for k in np.flatnonzero(self.first == t):  # a new stage
            best, doubt = mean.max(axis=1), 0.35 * deviation[range(len(mean)), mean.argmax(axis=1)]
            keenness = np.minimum(best + doubt, (best - doubt).max())
            mu = mean * (keenness / best)[:, None]
            *_, self.W = sweep(mu, self.s, self.plan[k:], self.lengths[k:], self.g[k:])
            self.hope = np.log(t) / 4
        return ((mean[u] + self.hope * deviation[u]) * self.W).argmax()

    def update(self, t, u, i, click):
        self.R[u, i] += click
        self.S[u, i] += 1 - click
        self.s[i] += click * self.setting.delta / t ** (1 / self.setting.step_root)
        self.s /= self.s.sum()


seen = db.play(menu(delta=0.03).but(horizon=5000), Planner, seed=p.seed)
astray = seen.arms != seen.user_types
nb.say(f"""
    In one run of 5,000 rounds with our three types and δ = 0.03, it shows {astray[:500].mean():.0%} of the
    first 500 visitors an arm that is not their favourite, and {astray[-500:].mean():.0%} of the last 500.
""")

# %% [markdown]
# The package's `planner` is the same policy, compiled, for any shape of matrix and with ties broken at
# random.
#
# ## The race
#
# We chose the design and its constants on other seeds and other random matrices than the defaults below. But
# the paper's matrix and our one with equally keen types were in view throughout, and the random ones came
# from the same laws.
#
# The rival to watch is [Thompson sampling](evolving_winners.ipynb), which learns well and never steers.
# A prior is easy to copy, so it also races with Planner's head start.

# %%
learners = ["Planner", "Thompson", "Thompson with a head start", "RBAE"]
worlds = studies.steering.horizons(short, long.horizon)
single = {f"n = {world.horizon:,}": trials.learners(world) for world in worlds}
at_short, at_long = f"n = {short.horizon:,}", f"n = {long.horizon:,}"
close_up = trials.close_up(long)  # four times the runs
by_horizon = nb.record("Planner", learners[1:], single, "shortfall", noun="horizon")

# %% tags=["hide-input"]
axes = nb.plots.figure(1, 2, height=2.6, sharey=True)
for ax, name in zip(axes, [at_short, at_long], strict=True):
    labels = ["Greedy-Oracle", *reversed(learners)]
    nb.plots.ranking(ax, {k: single[name].mean(k, "shortfall") for k in labels})
    ax.axvline(0, color=nb.plots.BLACK, linewidth=1)
    ax.set(title=name, xlabel="shortfall (clicks)")
alt = "The shortfall of Greedy-Oracle and four learners, at two horizons."
nb.show(axes, "shortfalls", "Clicks short of the optimum, on the chapter's matrix.", alt=alt)
caption = "The learners' shortfalls on that matrix, at more horizons."
nb.table("shortfall-means", by_horizon.means, caption, corner="rounds")

# %% [markdown]
# A policy that steers should not pay for it when the run is too short for steering to matter.

# %%
against_thompson = by_horizon.against("Thompson", "Thompson with a head start")
nb.claim(
    "planner-beats-thompson",
    "This report",
    "Planner earns more than Thompson sampling, over short runs and long.",
    test=f"On the chapter's matrix, at {nb.listed(single)}; against both priors.",
    evidence=against_thompson,
    shown_in="shortfall-means",
    comparisons=against_thompson.wins_all,
)

# %%
on_long = f"At {at_long}, on the chapter's matrix."
nb.claim(
    "planner-beats-oracle",
    "This report",
    "Planner earns more than Greedy-Oracle.",
    test=on_long,
    evidence=nb.versus(close_up, "Planner", "Greedy-Oracle", "reward"),
    shown_in="shortfalls",
    comparisons=nb.record("Planner", "Greedy-Oracle", close_up, "reward").wins_all,
)

# %% [markdown]
# We set two marks for the share of Greedy-Oracle's gap to the optimum that Planner closes: 42% as the least
# to accept, and half as the aim.


# %%
def closes(shares):
    """What a claim needs, for some races and the least share of the gap to close in each."""
    gaps = {name: race.mean("Greedy-Oracle", "shortfall") for name, (race, _) in shares.items()}
    unclear = [name for name, gap in gaps.items() if not gap.low > 0]
    closed = {name: nb.at_least(gap_closed(race), least) for name, (race, least) in shares.items()}
    said = nb.listed(f"{each.estimate:.0%} ({name})" for name, each in closed.items())
    return {
        "evidence": f"The share closed is {said}.",
        "comparisons": closed,
        "untested": nb.if_any(unclear, "These runs show no gap to close ({})."),
    }


# %%
nb.claim(
    "planner-closes-42",
    "This report",
    "Planner closes at least 42% of the gap from Greedy-Oracle to the optimum.",
    test=on_long,
    shown_in="shortfalls",
    **closes({at_long: (close_up, 0.42)}),
)

# %%
nb.claim(
    "planner-closes-gap",
    "This report",
    "Planner closes half the gap from Greedy-Oracle to the optimum.",
    test=on_long,
    shown_in="shortfalls",
    **closes({at_long: (close_up, 0.5)}),
)

# %% [markdown]
# ### Other matrices
#
# Random matrices have the paper's structure. *Shuffled* ones have their rows in random order, so half of
# them make the head start wrong. With *tied types* the two best rates are equal, and steering can only lose.

# %%
mixed = {law: trials.random(law, long) for law in studies.steering.LAWS}
brief = trials.random("random 2×2", short)
tied = trials.parts(long.but(matrix=studies.steering.TIED, initial=None))
others = mixed | {"tied types": tied}
steps = ["horizon", "long_horizon", "delta", "step_root"]  # the settings that these rest on

# %% tags=["hide-input"]
rows = nb.record("Planner", ["Thompson", "Greedy-Oracle"], others, "shortfall").means
caption = f"""Clicks short of the optimum at {at_long}. A random matrix is a world, with two runs. The tied
    matrix is `{tied.world.rates.tolist()}`."""
nb.table("other-matrices", rows, caption, corner="matrices", settings=steps)
nb.say(nb.record("Planner", learners[1:3], others, "shortfall", noun="row"))
nb.claim(
    "planner-more-types",
    "This report",
    "Planner closes most of the gap with three and four types.",
    test=f"At least 78% and 73%, over random matrices at {at_long}.",
    shown_in="other-matrices",
    settings=steps,
    **closes({k: (mixed[k], x) for k, x in [("random 3×3", 0.78), ("random 4×4", 0.73)]}),
)

# %% [markdown]
# A learner cannot know that two types are tied, so it sometimes steers for a gap that is only noise.

# %%
nb.claim(
    "steering-costs-when-tied",
    "This report",
    "Where the types are equally keen, Thompson sampling earns more than Planner.",
    test=f"On the tied matrix, at {at_long}.",
    evidence=nb.versus(tied, "Thompson", "Planner", "reward"),
    shown_in="other-matrices",
    comparisons=nb.record("Thompson", "Planner", tied, "reward").wins_all,
    settings=steps,
)

# %% tags=["hide-input"]
ours, greedy = (close_up.mean(k, "shortfall") for k in ("Planner", "Greedy-Oracle"))
summary = f"""Our Planner learns the rates and steers any number of types. On one matrix at {at_long} it falls
    {ours:,.0f} clicks short of the optimum ({nb.sample_size(ours)}), against {greedy.mean:z,.0f} for
    Greedy-Oracle, which knows the rates and does not steer. {against_thompson} With equally keen types,
    {nb.record("Planner", "Thompson", tied, "reward")}"""
nb.in_brief(summary, headline="Can steering be learnt?", about="planner-beats-oracle")

# %% tags=["hide-input"]
halves = {"one matrix": single[at_short], "random 2×2": brief}
ratios = {name: race.ratio("Planner", "RBAE", "shortfall") for name, race in halves.items()}
unsteered = single[at_short].ratio("Thompson", "RBAE", "shortfall")
nb.claim(
    "planner-against-rbae",
    "This report",
    "Planner has at most half of RBAE's shortfall.",
    test=f"At {at_short}, on the chapter's matrix and over random ones.",
    evidence=f"""On the one matrix, {nb.times(single[at_short], "Planner", "RBAE", "shortfall")}. Over
    random ones, {nb.times(brief, "Planner", "RBAE", "shortfall")}.""",
    shown_in=["shortfalls", "which-learner"],
    comparisons={name: nb.at_most(ratio, 0.5) for name, ratio in ratios.items()},
    caveat="On the one matrix Thompson does that too, with no steering."
    if unsteered.mean <= 0.5
    else None,
)

# %% [markdown]
# ### What each part buys
#
# With no steering, Planner counts all types as equally keen.

# %%
parts = {at_short: trials.parts(short), at_long: trials.parts(long), f"tied, {at_long}": tied}
rows = {
    label: {name: race.mean(label, "shortfall") for name, race in parts.items()}
    for label in ["Planner", *studies.steering.PARTS, *learners[1:3]]
}
caption = "Clicks short of the optimum, on the chapter's matrix and on the tied one."
nb.table("guards", rows, caption, corner="policy")

# %% [markdown]
# At the defaults, steering is most of the gain of the long run, and none of the short one: there Planner
# just explores less than Thompson sampling. The head start buys Thompson little, but without it Planner falls
# into the trap. Caution pays where the types are tied.
#
# ## How well could any learner do?
#
# A policy that guesses the matrix is the optimum on it, and loses only on others. So take two matrices of two
# types: ours, and its *neighbour*, in which the types exchange their best rates. Tell the learner
# everything except which holds.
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
# We compute $L$ on a grid, so it is a numerical result and not a theorem. We reveal the truth after 2,000
# rounds, and interpolate between beliefs. Both can only help the learner, so more beliefs give a higher
# floor, as the `paper` profile shows with up to 401. The grid of 250 shares may err either way.

# %%
learning, floors = evolving.learning_bound, {}
gap = close_up.mean("Greedy-Oracle", "shortfall").mean
if "Optimal" in close_up and long.rates.shape == (2, 2) and gap > 1:
    pair = {"our matrix": single[at_long], "its neighbour": trials.next_door(long)}
    for beliefs in p.by_profile([101], [101], [51, 101, 201, 401]):
        bound = learning.learning_bound(long, learning.neighbour(long), beliefs=beliefs)
        floors[beliefs] = np.interp(0.5, *bound)

# %% tags=["hide-input"]
if floors:
    rows = {}
    for label in "Greedy-Oracle", "Thompson", "Planner":
        both = np.mean([race[label]["shortfall"] for race in pair.values()], axis=0)
        rows[label] = {at: race.mean(label, "shortfall") for at, race in pair.items()}
        rows[label]["mean of the two"] = nb.stats.mean(both)
    there = rows["Planner"]["its neighbour"].mean
    rows |= {f"the floor, on {k} beliefs": {"mean of the two": x} for k, x in floors.items()}
    caption = f"Clicks short of the optimum at {at_long}."
    nb.table("two-matrices", rows, caption, corner="policy", formats=",.0f")
    nb.say(f"""
        A learner that does as well as Planner on the neighbour can close at most
        {1 - max(bound.least_shortfall(there), 0) / gap:.0%} of the gap on our matrix. The floor may be out
        of reach of one that must estimate all four rates.
    """)
else:
    nb.say("The floor is left out. It needs the exact optimum, two arms and a gain from steering.")

# %% [markdown]
# ## Can the types learn from each other?
#
# {cite:t}`deshpande2019` close with a plan to exploit the correlation between the types' best arms. A good
# kitchen is good for everyone, so let all types' rates on an arm come from one Beta prior. **Shared
# Thompson** weighs 40 such priors for each arm, by how well they have predicted its clicks. It draws a
# prior by weight, and then a rate. It does not steer, so we score it by regret.
#
# We take eight types and eight arms. Besides matrices with the paper's structure, we draw uniform rates from
# normal scores that have a given correlation between any two types.

# %%
shared = trials.shared(short)
sharing = nb.record("Shared Thompson", "Thompson", shared, noun="row")
ratios = {name: row["Thompson"] for name, row in sharing.ratios.items()}

# %% tags=["hide-input"]
rows = {name: row | {"ratio": ratios[name]} for name, row in sharing.means.items()}
steps = ["horizon", "delta", "step_root"]
caption = f"Regret at {at_short}, with and without a prior that the types share."
nb.table("shared-prior", rows, caption, corner="matrices", formats={"ratio": ".2f"}, settings=steps)
nb.claim(
    "shared-prior-halves",
    "This report",
    "Where the types nearly agree, a shared prior halves Thompson sampling's regret.",
    test="At a correlation of 0.99, with eight types and eight arms.",
    evidence=f"{nb.times(shared['correlation 0.99'], 'Shared Thompson', 'Thompson')}. {sharing}",
    shown_in="shared-prior",
    comparisons={"ratio": nb.at_most(ratios["correlation 0.99"], 0.5)},
    settings=steps,
)

# %% [markdown]
# At the defaults, sharing costs clicks under the paper's own structure. There no two types have the same
# best arm, so what the others think of an arm misleads the one type that loves it.
#
# ## What to use when

# %% tags=["hide-input"]
places = {f"one matrix, {name}": single[name] for name in (at_short, at_long)}
places[f"random 2×2, {at_short}"] = brief
places |= {f"{name}, {at_long}": race for name, race in others.items()}
rows = {}
for name, race in places.items():
    rows[name] = {"use": nb.listed(nb.leaders(race, learners, "shortfall"), word="or")}
    rows[name] |= {k: race.mean(k, "shortfall") for k in ("Planner", "Thompson", "RBAE")}
caption = f"""For an audience that follows the clicks. *Use* names the learner that falls the fewest clicks
    short of the optimum, then any that cannot be told from it. The one matrix is `{short.rates.tolist()}`.
    Planner must be told the horizon, the first shares and the steps, and was developed on worlds like these.
    The head start is ours too."""
nb.table("which-learner", rows, caption, corner="world", formats=",.0f", headline=True)

# %% tags=["referee"]
nb.say(stored.provenance())

# %% [markdown]
# ## Exercises
#
# **1.** On the paper's matrix, how many rounds of greedy play does it take before the gap between the two
# types is one standard error? Until when does the plan steer, in a run of 50,000?

# %% tags=["solution"]
variance = 2 * (0.8 * 0.2 + 0.7 * 0.3)
first, _, _, steered = solve(db.EvolvingWorld(horizon=50_000))
nb.say(f"""
    Each type comes half the time, so after $t$ rounds the estimate of the gap has variance
    {variance:.2f}/$t$. It is one standard error from zero at $t$ = {variance / 0.1**2:.0f}, and two at
    {4 * variance / 0.1**2:.0f}. The plan stops steering at about round {first[steered.any(axis=1).sum()]:,},
    so a learner that waits to be sure has lost the largest steps.
""")

# %% [markdown]
# **2.** Let $\delta = 0$. What are the prices, and what does Steering-Oracle do?

# %% tags=["solution"]
nb.say(r"""
    With $g = 0$ every worth is 1, and $\lambda_u = (n - t) \max_i \mu_{ui}$. Keen visitors are still
    worth more, but no click can bring one, so it plays as Greedy-Oracle does.
""")
