# %% [markdown]
# # Race your own policy
#
# *Is your idea better than theirs?*
#
# Perhaps this all seems overdone: just track each arm's *recent* click
# rate, and try something at random now and then. This chapter takes that idea from an empty class to
# a place in the table. Yours can follow the same path.

# %%
import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import Horizon, Policies, Profile, Runs, Seed, Worlds

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
policy: Policies = None  # one more policy, or a list, such as my_policy.py:MyPolicy
worlds: Worlds = "both"  # where it races: decaying, evolving or both
horizon: Horizon = None  # rounds in the news world
runs: Runs = None

# %%
p = nb.parameters(globals(), "own_policy", horizon=(20_000, 100_000, 10**6), runs=(6, 20, 20))

# %% [markdown]
# ## Three methods
#
# A policy is a plain class. It is built afresh for every run from a `setting`, which has `n_arms`,
# `n_types` and `horizon`. In each round `choose` returns one of the `arms` on offer, and `update` hears
# the reward. Rounds count from 1, and arms and types of visitor from 0. The news world has only type 0.
#
# Here is the least that one can write. It has a bug.


# %%
class Empty:
    def __init__(self, setting):
        pass

    def choose(self, t, user_type, arms, rng):
        return t

    def update(self, t, user_type, arm, reward):
        pass


try:
    db.run(db.NewsWorld(horizon=1000), [Empty], runs=1)
except db.InputError as error:
    print(error)

# %% [markdown]
# ## The idea
#
# Keep a running average for each arm, in which the newest reward has a weight of at least `step`.
# Start each at 1, so that new arms get tried. Show the highest, or with probability `explore` any
# arm. Take all randomness from `rng`, or your runs cannot be repeated.


# %%
class Recent:
    def __init__(self, setting, step=0.005, explore=0.03):
        self.step, self.explore = step, explore
        self.rate = np.ones((setting.n_types, setting.n_arms))
        self.seen = np.ones((setting.n_types, setting.n_arms))

    def choose(self, t, user_type, arms, rng):
        if rng.random() >= self.explore:
            rates = self.rate[user_type][arms]
            arms = arms[rates == rates.max()]  # ties must not always go to the first arm
        return arms[int(rng.random() * len(arms))]

    def update(self, t, user_type, arm, reward):
        self.seen[user_type, arm] += 1
        weight = max(self.step, 1 / self.seen[user_type, arm])
        self.rate[user_type, arm] += weight * (reward - self.rate[user_type, arm])


# %% [markdown]
# Step through it before you trust it. A rejection and then a click should take an arm's rate from 1 to 1/2,
# and then to 2/3.

# %%
trial = Recent(db.Setting(n_arms=2, n_types=1, horizon=2))
for t, click in enumerate([0, 1], start=1):
    trial.update(t, 0, 0, click)
    print(f"after round {t}: {trial.rate[0, 0]:.3f}")

# %% [markdown]
# ## Make it fast
#
# Plain Python is fine for a first look. For long runs, ask for the class to be compiled. Its attributes
# must then be numbers, tuples or arrays, and its methods must stay within the NumPy that numba knows.
# The results do not change.


# %%
@db.compiled
class FastRecent(Recent):
    pass


short = db.run(db.NewsWorld(horizon=3000), [Recent, FastRecent], runs=2)
assert (short["Recent"]["regret"] == short["FastRecent"]["regret"]).all()

# %% [markdown]
# ## The race
#
# Every policy meets the same world and the same random numbers, and is scored by its *regret*: the clicks
# that it loses by not showing the best arm. The rivals have their default settings, and might do better
# if they were tuned. First come the [fading articles](decaying_model.ipynb), where our own
# [Pooled](decaying_pooled.ipynb) joins the paper's policies.


# %%
def entrants(kind):
    """Our example, and whatever the parameter `policy` names."""
    yours = p.policy if p.policy and p.worlds in ("both", kind) else []
    return {"Recent": FastRecent} | {text: text for text in yours}


rivals = {"Random": "random", "Exp3.S": "exp3s", "UCB": "ucb"}
rivals |= {"Decaying-UCB-3": "decaying-ucb", "Pooled": "pooled"}
field = rivals | entrants("decaying")
news = db.run(db.NewsWorld(horizon=p.horizon), field, runs=p.runs, seed=p.seed)
db.plot(news)

# %% [markdown]
# Bands that overlap do not make a tie. A hard run is hard for everyone, so compare two policies run by
# run, as `difference` does. If its interval holds 0, these runs cannot rank them.


# %%
def league(name, race, settings):
    order = sorted(race, key=lambda label: race.mean(label).mean)
    rows = {
        nb.verbatim(k): {
            "regret": race.mean(k),
            "behind the leader by": race.difference(k, order[0]),
        }
        for k in order
    }
    caption = f"Clicks lost in {nb.count(race.world.horizon, 'round')} of the {name} world."
    nb.table(f"{name}-world", rows, caption, corner="policy", settings=settings)
    for choice in race.choices(nb.verbatim):
        nb.say(choice)


league("news", news, settings=["horizon"])

# %% [markdown]
# The same class runs unchanged among [the restaurants](evolving_model.ipynb). There are two types of
# visitor here, so a built-in policy that ignores the type is marked if you enter one.

# %%
learners = {"REC": "rec", "BE": "be", "RBAE": "rbae", "Thompson": "thompson"}
field = learners | entrants("evolving")
dining = db.run(db.EvolvingWorld(), field, runs=min(10 * p.runs, 10**5), seed=p.seed)
league("restaurant", dining, settings=[])

# %% tags=["hide-input"]
news_rival, dining_rival = nb.leaders(news, rivals)[0], nb.leaders(dining, learners)[0]
yours = [
    f"In the {name} world, your {nb.record(label, rival, race)}"
    for label in p.policy or []
    for name, race, rival in [("news", news, news_rival), ("restaurant", dining, dining_rival)]
    if label in race
]
nb.in_brief(f"""
    A class with three methods runs in both worlds, against untuned rivals.
    {" ".join(yours)} In the news world, our example {nb.record("Recent", news_rival, news)}
    In the restaurant world, {nb.versus(dining, "Recent", dining_rival)}. From {nb.sample_size(dining)}.
""")

# %% [markdown]
# ## Enter yours
#
# The next cell races the rivals on shorter days, for the playground in which the web page lets you
# edit [`Recent`](#the-idea). Its Save button gives you the class as a file.

# %%
others = {k: rivals[k] for k in rivals if k != "Exp3.S"}  # which plays a short day as Random does
races = {
    "news": (news.world, others | {"Recent": FastRecent}),
    "restaurants": (dining.world, learners | {"Recent": FastRecent}),
}
nb.playground(Recent, races, vary={"horizon": [5000, 20_000]}, full_runs=p.runs, seed=p.seed)
# %% [markdown]
# To put your own class in these tables, save it in a file and name it. `driftbandits init` writes one to
# start from. Your runs are never cached, so an edit always takes effect.
#
# ```sh
# driftbandits init mine && cd mine
# driftbandits run decaying --policy my_policy.py:MyPolicy:explore=0.02 --policy ucb
# driftbandits report own_policy -p policy my_policy.py:MyPolicy
# ```
#
# To tune it on separate runs, write `'my_policy.py:MyPolicy:explore=0.01|0.03|0.1'`. The same `-p policy`
# enters it in the papers' own races, such as [the restaurant experiments](evolving_experiments.ipynb).
#
# ## Exercises
#
# **1.** What does `explore` alone cost in the paper's restaurant world, however well the rates are learnt?

# %% tags=["solution"]
wasted = 0.03 * 5000 * 0.5 * 0.45
nb.say(f"""
    In 3% of 5,000 rounds Recent picks at random, and half of those picks lose 0.4 or 0.5. That is
    about {wasted:.0f} clicks, of the {dining.mean("Recent")} that it lost in the race, and it grows
    with the horizon for ever.
""")

# %% [markdown]
# **2.** Mend `Empty` with one line. Which rival have you written?

# %% tags=["solution"]
nb.say("""
    It must return an arm on offer. With `return arms[int(rng.random() * len(arms))]` it is Random.
""")
