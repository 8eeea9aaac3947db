# %% [markdown]
# # Race your own policy
#
# *Is your idea better than theirs?*
#
# Perhaps you have been thinking all along that this is overdone: just track each arm's *recent* click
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
# the reward. Rounds count from 1, and arms and types from 0. In the news world the type is always 0.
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
# Keep a running average for each arm, in which the newest reward has a weight of at least `step`. Start
# each at 1, so that new arms get tried. Take all randomness from `rng`, or your runs cannot be repeated.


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
# Every policy meets the same world and the same random numbers. The rivals have their default settings, and
# might do better if they were tuned.


# %%
def entrants(world_name):
    extra = p.policy if p.policy and p.worlds in ("both", world_name) else []
    return {"Recent": FastRecent} | {text: text for text in extra}


rivals = {"Random": "random", "Exp3.S": "exp3s", "UCB": "ucb"}
rivals |= {"Decaying-UCB-3": "decaying-ucb", "Pooled": "pooled"}
field = rivals | entrants("decaying")
news = db.run(db.NewsWorld(horizon=p.horizon), field, runs=p.runs, seed=p.seed)

# %% [markdown]
# The same class runs unchanged in the world of the second paper.

# %%
rivals = {"REC": "rec", "BE": "be", "RBAE": "rbae", "Thompson": "thompson"}
field = rivals | entrants("evolving")
dining = db.run(db.EvolvingWorld(), field, runs=min(10 * p.runs, 10**5), seed=p.seed)

# %% tags=["hide-input"]
races = {"news world": news, "restaurant world": dining}
orders = {name: sorted(r, key=lambda k, r=r: r.mean(k).mean) for name, r in races.items()}
sizes = {
    name: f"{nb.count(len(r['Recent']['run']), 'run')} of {r.world.horizon:,} rounds"
    for name, r in races.items()
}
axes = nb.plots.figure(2, 1, height=1.6 + 0.26 * (len(news) + len(dining)))
for ax, (name, race) in zip(axes, races.items(), strict=True):
    nb.plots.ranking(ax, {label: race.mean(label) for label in orders[name]})
    ax.set(title=f"{name}: {sizes[name]}", xlabel="regret")
    nb.plots.log_scale(ax, "x")
firsts = [
    f"{nb.listed(map(nb.verbatim, nb.leaders(r)))} in the {name}" for name, r in races.items()
]
nb.show(
    axes,
    "rankings",
    f"""Mean regret with 95% intervals, on a logarithmic scale. In the lead, or too close to it to
    tell: {"; ".join(firsts)}.""",
    alt="Two panels, one for each world, ranking the policies by regret.",
)

# %% [markdown]
# ## Verdict

# %% tags=["hide-input"]
for name, race in races.items():
    gaps = {label: race.difference(label, orders[name][0]) for label in orders[name]}
    nb.table(
        name.replace(" ", "-"),
        {nb.verbatim(k): {"regret": race.mean(k), "behind the leader by": gaps[k]} for k in gaps},
        f"The {name}: {sizes[name]}, with 95% intervals. The gaps are paired.",
        corner="policy",
    )
    for label, tuned in race.tuned.items():
        nb.say(tuned.sentence(label, nb.verbatim))


def standing(label):
    places = []
    for name, race in races.items():
        if label in race:
            better = [nb.verbatim(k) for k in race if race.difference(label, k).side() > 0]
            fate = f"loses to {nb.listed(better)}" if better else "is not measurably beaten"
            places.append(f"{fate} in the {name}")
    return ", and ".join(places)


yours = [f"Your {nb.verbatim(label)} {standing(label)}." for label in p.policy or []]
nb.in_brief(f"""
    {" ".join(yours) or "A class with three methods runs in both worlds."}
    Our example, Recent, {standing("Recent")}.
""")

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
# ## Exercise
#
# What does `explore` alone cost in the paper's restaurant world, however well the rates are learnt?

# %% tags=["solution"]
wasted = 0.03 * 5000 * 0.5 * 0.45
nb.say(f"""
    In 3% of 5,000 rounds it picks at random, and half of those picks lose 0.4 or 0.5. That is
    about {wasted:.0f} clicks, and it grows with the horizon for ever. In the race,
    {nb.ahead("Recent", "Thompson", dining.difference("Recent", "Thompson"))}.
""")
