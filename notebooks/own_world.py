# %% [markdown]
# # Your own world
#
# *Does either paper's policy survive the other paper's effect?*
#
# A real news site has both troubles at once. [Its articles fade](decaying_model.ipynb), and
# [its audience follows the clicks](evolving_model.ipynb): a popular match report brings more sports
# fans tomorrow. Neither paper covers that, but it takes only one class to describe. This chapter
# writes it, and races both papers' policies in it. Your world can follow the same path.

# %%
from dataclasses import replace
from functools import partial

import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.decaying import DecayingUCB
from driftbandits.notebook.kinds import Arms, Horizon, Positive, Profile, Runs, Seed

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 20000
runs: Runs = None
articles: Arms = 12
fading: Positive = 0.05  # the articles' time scale, as a share of the horizon
pull: Positive = 0.05  # how far a click in round 1 moves the audience

# %%
p = nb.parameters(globals(), "own_world", runs=(20, 50, 200))

# %% [markdown]
# ## Five methods
#
# A world is a plain class, built afresh for every run. `__init__` draws that run's instance and sets
# `n_arms`, and `rate` gives the true click rate. The other three methods are optional: `offered` lists
# the arms on offer, `visitor` draws the visitor's type, and `react` hears what happened.
#
# Our site has two topics, and a type of visitor for each. Articles alternate between the topics, and
# a visitor clicks a quarter as often outside their own. A third of the articles are there at the
# start and the rest arrive evenly. Each fades by the first paper's law, and each click draws in
# visitors of its topic by the second paper's. Either effect can be switched off. Without fading,
# every article is there from the start.


# %%
@db.compiled
class Newsroom:
    def __init__(self, horizon, rng, articles=12, fading=0.05, pull=0.05):
        self.n_arms, self.n_types = articles, 2
        self.peak = rng.uniform(0.2, 0.9, articles)
        self.birth, self.speed = np.ones(articles), 0.0
        if fading:
            self.birth = 1 + horizon * np.maximum(0, 1.5 * np.arange(articles) / articles - 0.5)
            self.speed, self.decay_scale = 1 / (fading * horizon), fading
        self.shares, self.pull = np.array([0.5, 0.5]), float(pull)

    def rate(self, t, user_type, arm):
        taste = 1.0 if arm % 2 == user_type else 0.25
        return taste * self.peak[arm] / np.sqrt(1 + self.speed * (t - self.birth[arm]))

    def offered(self, t):
        return np.flatnonzero(self.birth <= t)

    def visitor(self, t, rng):
        return int(rng.random() >= self.shares[0])

    def react(self, t, user_type, arm, reward):
        self.shares[arm % 2] += reward * self.pull / np.sqrt(t)
        self.shares /= self.shares.sum()


# %% [markdown]
# `@db.compiled` only makes it fast; take it away and the results stay the same. Regret is counted
# against the best article on offer *for that visitor*, so you never have to define it.
#
# Every answer that the world gives is checked. Here is a variant with a bug.


# %%
class Overheated(Newsroom):
    def rate(self, t, user_type, arm):
        return t / 100


try:
    db.run(Overheated, ["random"], horizon=1000, runs=1)
except db.InputError as error:
    print(error)

# %% [markdown]
# ## A fair field
#
# BE, RBAE and Thompson sampling learn each type's tastes, and take the rates to be fixed. Decaying-UCB
# expects the rates to fall, but has never heard of types. To give it a fair chance we also run it *by
# type*, with a separate record for every pair of a type and an article.


# %%
@db.compiled
class ForEachType(DecayingUCB):
    def __init__(self, setting):
        super().__init__(replace(setting, n_arms=setting.n_types * setting.n_arms))
        self.K = setting.n_arms

    def choose(self, t, user_type, arms, rng):
        first = user_type * self.K
        return DecayingUCB.choose(self, t, user_type, first + arms, rng) - first

    def update(self, t, user_type, arm, reward):
        DecayingUCB.update(self, t, user_type, user_type * self.K + arm, reward)


# %% [markdown]
# ## The race
#
# We run the site with each effect alone and with both. No policy is tuned, since
# the question is what happens to it away from home. The three worlds offer different numbers of clicks,
# so we give each regret as a share of Random's.

# %%
site = partial(Newsroom, articles=p.articles, fading=p.fading, pull=p.pull)
worlds = {
    "articles fade": partial(site, pull=0),
    "audience follows": partial(site, fading=0),
    "both": site,
}
policies = {"Decaying-UCB": "decaying-ucb", "Decaying-UCB by type": ForEachType}
policies |= {"BE": "be", "RBAE": "rbae", "Thompson": "thompson"}
races = {
    name: db.run(
        world, policies | {"Random": "random"}, horizon=p.horizon, runs=p.runs, seed=p.seed
    )
    for name, world in worlds.items()
}
shares = {name: {k: race.ratio(k, "Random") for k in policies} for name, race in races.items()}

# %% tags=["hide-input"]
axes = nb.plots.figure(1, 3, height=2.6, sharex=True, sharey=True)
for ax, name in zip(axes, races, strict=True):
    nb.plots.ranking(ax, shares[name])
    ax.set(title=name, xlabel="regret ÷ Random's")
axes[0].set_xlim(0, None)
best, *level = nb.leaders(races["both"], policies)
winner = f"{best} has the least regret"
if level:
    winner = f"{nb.listed([best, *level])} cannot be told apart at the top"
sample = f"{nb.count(p.runs, 'run')} of {p.horizon:,} rounds"
nb.show(
    axes,
    "three-worlds",
    f"""Regret as a share of Random's, with paired 95% intervals over {sample}. With both effects,
    {winner}.""",
    alt="Three panels, one for each world, ranking five policies by regret.",
)
nb.table(
    "regret-shares",
    {k: {name: shares[name][k] for name in races} for k in policies},
    f"Regret as a share of Random's, with 95% intervals over {sample}.",
    corner="policy",
    formats=".2f",
)

# %% [markdown]
# ## Verdict
#
# Say that a policy *survives* the other paper's effect if adding it multiplies that share by less than
# 1.5. Runs with the same number have the same articles, so the worlds are paired too.


# %%
def growth(label, home):
    def share(race):
        return race.sample(label) / max(race["Random"]["regret"].mean(), 1e-9)

    return nb.stats.ratio(share(races["both"]), share(races[home]))


first = growth("Decaying-UCB by type", "articles fade")
second = growth("RBAE", "audience follows")

# %% tags=["hide-input"]
outcomes = []
for name, label, effect, factor in [
    ("decaying-ucb-survives", "Decaying-UCB by type", "an audience that follows the clicks", first),
    ("rbae-survives", "RBAE", "articles that fade", second),
]:
    nb.claim(
        name,
        "Both papers at once",
        f"{label} survives {effect}.",
        test="Adding that effect multiplies its regret, as a share of Random's, by less than 1.5.",
        evidence=f"The factor is {factor:.2f} ({sample})."
        if factor.mean >= 0
        else "It has no regret.",
        shown_in=["three-worlds", "regret-shares"],
        comparisons={"factor": nb.below(factor, 1.5)},
    )
    verb = nb.by_side(factor, "survives", "does not survive", "may or may not survive", of=1.5)
    outcomes.append(f"{label} {verb} {effect}.")
nb.in_brief(f"""
    One class joins the two papers' worlds. {" ".join(outcomes)} With both effects, {winner}
    ({sample}, no tuning).
""")

# %% [markdown]
# The two effects ask different things of a policy. A moving audience changes who comes, and leaves
# each visitor's best article as it was. A policy that ignores types can even look better for it, since
# [regret forgives driving a type away](evolving_theorems.ipynb#where-a-wrong-commitment-leads). Fading
# and arrivals change which article is best, and BE and RBAE assume that it stays the same.
#
# To race policies in your own world, save its class in a file and name it. `driftbandits init` writes
# one to start from.
#
# ```sh
# driftbandits init mine && cd mine
# driftbandits run my_world.py:MyWorld:songs=3 --horizon 5000 --policy ucb --policy sliding-ucb
# ```
#
# ## Exercise
#
# You can also start from a built-in world. Subclass `db.NewsWorld` so that every article keeps its
# first click rate for ever. Does Decaying-UCB lose anything by expecting decay?


# %% tags=["solution"]
class Evergreen(db.NewsWorld):
    def rate(self, t, user_type, arm):
        return self.peak[arm]


pair = {"UCB": "ucb", "Decaying-UCB": "decaying-ucb"}
still = db.run(Evergreen(horizon=3000, arms=5), pair, runs=10, seed=p.seed)
nb.say(f"In 10 runs of 3,000 rounds, {nb.ahead(*pair, still.difference(*pair))}.")
