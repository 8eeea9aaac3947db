# %% [markdown]
# # Your own world
#
# *Does either paper's policy survive the other paper's effect?*
#
# A real news site has both troubles at once. [Its articles fade](decaying_model.ipynb), and
# [its audience follows the clicks](evolving_model.ipynb): a popular match report brings more sports
# fans tomorrow. Neither paper covers that, but one class describes it.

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
# ## The smallest world
#
# A world is a plain class, built afresh for every run. `__init__` sets `n_arms`, and `rate` gives the true
# click rate in round $t$. *Regret*, the clicks lost against the best arm for each visitor, is counted for
# you. Here Random loses 0.2 in half of 500 rounds, so expect about 50.


# %%
class TwoHeadlines:
    def __init__(self, horizon, rng):
        self.n_arms = 2

    def rate(self, t, user_type, arm):
        return [0.1, 0.3][arm]


db.run(TwoHeadlines, ["random"], horizon=500, runs=5, seed=p.seed, jobs=1)

# %% [markdown]
# ## A newsroom
#
# Three more methods are optional: `offered` lists the arms on offer, `visitor` draws the visitor's type,
# and `react` hears what happened.
#
# Our site has two topics, and a type of visitor for each, who clicks a quarter as often on the other.
# About a third of the articles are there at the start and the rest arrive evenly. Each fades by the
# first paper's law, and each click draws in visitors of its topic by the second's. Without fading,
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
# `@db.compiled` only makes it fast; the results are the same without it.
#
# ## The race
#
# Thompson sampling and the second paper's RBAE learn each type's tastes, and take the rates to
# be fixed. Decaying-UCB expects them to fall, but has never heard of types, and is marked so.
# To be fair we also run it *by type*, with a record for every pair of a type and an article.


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
# We run the site with each effect alone and with both. No policy is tuned. The three worlds offer
# different numbers of clicks, so we give each regret as a share of Random's. Random ignores the
# type too, but is only the yardstick.

# %%
site = partial(Newsroom, articles=p.articles, fading=p.fading, pull=p.pull)
worlds = {
    "articles fade": partial(site, pull=0),
    "audience follows": partial(site, fading=0),
    "both": site,
}
policies = {"Decaying-UCB": "decaying-ucb", "Decaying-UCB by type": ForEachType}
policies |= {"RBAE": "rbae", "Thompson": "thompson"}
race = partial(db.run, horizon=p.horizon, runs=p.runs, seed=p.seed)
races = {name: race(world, policies | {"Random": "random"}) for name, world in worlds.items()}
shares = {name: {k: each.ratio(k, "Random") for k in policies} for name, each in races.items()}

# %% tags=["hide-input"]
axes = nb.plots.figure(3, 1, height=4.6, sharex=True)
for ax, name in zip(axes, races, strict=True):
    nb.plots.ranking(ax, shares[name], color=nb.plots.BLACK, marker="o")
    ax.set(title=name)
axes[-1].set(xlabel="regret ÷ Random's", xlim=(0, None))
caption = f"Regret as a share of Random's, after {nb.count(p.horizon, 'round')}."
nb.show(axes, "three-worlds", caption, alt="Four policies' regret in each of three worlds.")

# %% [markdown]
# ## Verdict
#
# A policy *survives* the other paper's effect if adding it multiplies that share by less than 1.5. Runs
# with the same number have the same peak rates, so the worlds are paired too.
#
# A moving audience changes who comes, but not each visitor's best article. A policy that ignores types
# may even look better for it, since
# [regret forgives driving a type away](evolving_theorems.ipynb#where-a-wrong-commitment-leads).


# %%
def growth(label, home):
    def share(race):
        return race.sample(label) / max(race["Random"]["regret"].mean(), 1e-9)

    return nb.stats.ratio(share(races["both"]), share(races[home]))


first, second = growth("Decaying-UCB by type", "articles fade"), growth("RBAE", "audience follows")
test = "Adding that effect multiplies its regret, as a share of Random's, by less than 1.5."

# %% tags=["hide-input"]
nb.claim(
    "decaying-ucb-survives",
    "Both papers at once",
    "Decaying-UCB by type survives an audience that follows the clicks.",
    test=test,
    evidence=f"The factor is {first:.2f}.",
    shown_in="three-worlds",
    comparisons={"factor": nb.below(first, 1.5)},
)

# %% [markdown]
# Fading and arrivals change which article is best, and RBAE assumes that it stays the same.

# %% tags=["hide-input"]
nb.claim(
    "rbae-survives",
    "Both papers at once",
    "RBAE survives articles that fade.",
    test=test,
    evidence=f"The factor is {second:.2f}.",
    shown_in="three-worlds",
    comparisons={"factor": nb.below(second, 1.5)},
)
fate = nb.by_side(first, "survives", "does not survive", "may or may not survive", of=1.5)
nb.in_brief(f"""
    Decaying-UCB by type {fate} a moving audience. Fading and arrivals multiply RBAE's regret,
    as a share of Random's, by {second:.1f} ({nb.sample_size(second)}). With both effects and
    no tuning, {nb.best(races["both"], policies)}.
""")

# %% [markdown]
# To race in your own world, save its class in a file. `driftbandits init` writes one to start from.
#
# ```sh
# driftbandits init mine && cd mine
# driftbandits run my_world.py:MyWorld:songs=3 --horizon 5000 --policy ucb --policy sliding-ucb
# ```
#
# ## Exercises
#
# **1.** Give a world a bug: make its rate $t/100$. What happens?


# %% tags=["solution"]
class Overheated(TwoHeadlines):
    def rate(self, t, user_type, arm):
        return t / 100


try:
    db.play(Overheated, "random")
except db.InputError as error:
    refusal = error
nb.say(f"Every answer that a world gives is checked, so the run stops:\n\n```text\n{refusal}\n```")

# %% [markdown]
# **2.** Subclass `db.EvolvingWorld` so that its audience ignores the clicks. How could you test it?


# %% tags=["solution"]
class Unmoved(db.EvolvingWorld):
    def react(self, t, user_type, arm, reward):
        pass


twins = Unmoved(horizon=500), db.EvolvingWorld(horizon=500, delta=0)
ours, known = (db.play(world, "rbae", seed=p.seed).user_types for world in twins)
nb.say(f"""
    Give it a `react` that does nothing, and compare it with a case that you know: `delta=0`. With one
    seed, the two have the same visitor in {nb.some(ours == known, "round")}.
""")
