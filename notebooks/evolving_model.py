# %% [markdown]
# # An audience that follows the clicks
#
# *What should you recommend when each recommendation changes who comes next?*
#
# A dining app sends each visitor to one of two restaurants. Visitors of type 1 like noodles and those of
# type 2 pizza, and the app knows which kind it is serving. A happy diner leaves a good review, and the
# review brings the app more people who like that restaurant. So a recommendation earns a click
# now and also shapes the audience to come. This chapter builds the model of
# {cite:t}`deshpande2019` and steps through their five policies.
#
# The [fading articles](decaying_model.ipynb) changed whatever the policy did. Here the click rates
# stand still, and the policy itself causes the change.

# %%
from functools import partial
from itertools import cycle

import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits import studies
from driftbandits.notebook.kinds import Horizon, Matrix, Profile, Runs, Seed, Shares, Step, StepRoot

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
runs: Runs = 500
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None  # each type's share in round 1; equal by default
delta: Step = 0.01
step_root: StepRoot = 2

# %%
p = nb.parameters(globals(), "evolving_model")
world = p.world(db.EvolvingWorld)

# %% [markdown]
# ## The model
#
# As before there are rounds $t = 1, \dots, n$. The arms $i$ are now restaurants, and a happy diner is a
# click. What is new is that each visitor has a *type* $u$, which the policy sees before it chooses.
# (That makes this a *contextual* bandit, with the type as the context.) A visitor of type $u$ who is
# shown arm $i$ clicks with a fixed probability $\mu_{ui}$. The policy does not know this *matrix* of rates.

# %% tags=["hide-input"]
studies.rate_table("click-rates", world, "The click rates. The default is the paper's Figure 3.")

# %% [markdown]
# The paper names each type after its favourite arm, so every row has its largest rate on the
# diagonal, and puts first the *keenest* type, the one with the highest rate of all. We count types
# and arms from 1 in the text; the code counts from 0.
#
# The visitor's type is drawn from the *audience*, in which type $u$ has the *share* $s_u(t)$. After a
# click on arm $i$, the share of type $i$ gets a push and all shares are scaled back to a sum of 1:
#
# $$
# s_u(t+1) = \frac{s_u(t) + \gamma_t \, [u = i]}{1 + \gamma_t}, \qquad
# \gamma_t = \frac{\delta}{t^{1/b}}.
# $$ (share-update)
#
# Here $[u = i]$ is 1 if $u = i$ and 0 otherwise. The paper has $\delta = 0.01$ and $b = 2$; the code calls
# $b$ `step_root`.
#
# Two things are easy to miss. The type that grows is that of the *arm*, whoever clicked: a pizza
# lover who enjoys the noodles brings in noodle lovers. And the *step* $\gamma_t$ shrinks, so early
# rounds shape the audience most. If arms outnumber types, the spare ones move nothing.
#
# That is the whole world, and it fits in a cell.


# %%
class Diners:
    def __init__(self, horizon, rng, matrix, initial, delta, step_root=2):
        self.mu, self.s = np.array(matrix), np.array(initial, float)
        self.n_types, self.n_arms = self.mu.shape
        self.delta, self.b = delta, step_root

    def visitor(self, t, rng):  # type u, with probability s[u]
        return np.searchsorted(np.cumsum(self.s)[:-1], rng.random(), "right")

    def rate(self, t, u, i):
        return self.mu[u, i]

    def react(self, t, u, i, click):
        if click and i < self.n_types:
            self.s[i] += self.delta / t ** (1 / self.b)
            self.s /= self.s.sum()


# %% [markdown]
# Try it with a huge $\delta = 0.5$. From equal shares, a click on arm 1 in round 1 gives type 1
# the share $(0.5 + 0.5)/1.5 = 2/3$.

# %%
diners = Diners(4, None, [[0.8, 0.4], [0.2, 0.7]], initial=[0.5, 0.5], delta=0.5)
moves = {}
for t, (arm, click) in enumerate([(0, 1), (1, 0), (1, 1), (0, 1)], start=1):
    diners.react(t, 0, arm, click)
    moves[t] = {"arm": arm + 1, "click": click, "share of type 1": diners.s[0]}

# %% tags=["hide-input"]
caption = "Only a click moves the audience, and each moves it by a smaller step."
nb.table("share-steps", moves, caption, corner="round", settings=[])

# %% [markdown]
# The paper plots regret but does not define it. We take the reading that fits its description of
# the results, *per-context regret*: for each visitor who came, of type $u_t$, the rate of their best arm
# less that of the arm $I_t$ shown.
#
# $$
# R(n) = \sum_{t=1}^{n} \Big( \max_i \mu_{u_t i} - \mu_{u_t I_t} \Big).
# $$
#
# This gives no credit for attracting a keener audience. [A later chapter](evolving_optimum.ipynb) builds
# a measure that does.
#
# ## Two policies that know the rates
#
# **Greedy-Oracle** gives every visitor their favourite, so its regret is zero by definition.
# **Oracle** plays the long game. It shows everyone the arm with the highest rate in the whole
# matrix, annoying the other types today in order to replace them with the keenest one. The paper says
# that this is best in the end. Regret cannot show that, so [we test it](evolving_dynamics.ipynb) by
# total clicks.

# %%
mu = np.array(world.matrix)
oracle_arm = mu.max(axis=0).argmax()
greedy_arms = mu.argmax(axis=1)  # one for each type

# %% tags=["hide-input"]
nb.table(
    "oracle-choices",
    {
        f"type {u}": {"Oracle": f"arm {oracle_arm + 1}", "Greedy-Oracle": f"arm {arm + 1}"}
        for u, arm in enumerate(greedy_arms, start=1)
    },
    "What each oracle shows to each type. In a run, any tie is settled at random.",
    corner="visitor",
    settings="matrix",
)

# %% [markdown]
# ## Three policies that learn
#
# All three *learners* explore for a while and then commit to one arm for each type. They differ in when they
# stop. To step through them we follow a single type, and script the outcomes: arm 1 is
# clicked three times in four, and arm 2 one time in three.

# %%
script = [[1, 1, 0, 1], [0, 0, 1]]  # each arm's outcomes in turn, repeated
toy = db.Setting(n_arms=2, n_types=1, horizon=25)

# %% [markdown]
# Every arm is always on offer here, but the classes below also work where `arms` come and go.
# They settle ties at random, so that the first arm has no advantage.


# %%
def any_of(arms, rng):
    return arms[int(rng.random() * len(arms))]


def best_of(scores, arms, rng):
    tied = arms[scores[arms] == scores[arms].max()]
    return tied[0] if len(tied) == 1 else any_of(tied, rng)


# %% [markdown]
# ### REC: stop by the clock
#
# :::{prf:algorithm} Random explore, then commit
# :label: algorithm-random
# :nonumber:
# For the first $\tau = \sqrt n$ rounds, choose at random. After that, give each type the arm that
# collected the most clicks from it.
# :::


# %%
class REC:
    def __init__(self, setting):
        self.tau = np.sqrt(setting.horizon)
        self.R = np.zeros((setting.n_types, setting.n_arms))  # clicks
        self.offer, self.kept = [], {}

    def choose(self, t, u, arms, rng):
        if t <= self.tau:
            return any_of(arms, rng)
        if list(arms) != self.offer:  # a commitment lasts as long as the offer
            self.offer, self.kept = list(arms), {}
        if u not in self.kept:
            self.kept[u] = best_of(self.R[u], arms, rng)
        return self.kept[u]

    def update(self, t, u, i, click):
        if t <= self.tau:
            self.R[u, i] += click


# %%
rec_steps = studies.walk(REC(toy), script, rounds=7, clicks=lambda rec: rec.R[0])

# %% tags=["hide-input"]
caption = "REC on the script, with its counts after each round."
nb.table("rec-steps", rec_steps, caption, corner="round", settings=[])

# %% [markdown]
# With $n = 25$ the counts freeze after five rounds. REC compares counts, not rates, so an arm that
# happened to be drawn more often has an advantage. It explores little and can be wrong for
# good.
#
# ### BE: stop after enough clicks
#
# :::{prf:algorithm} Balanced exploration, the paper's Algorithm 1
# :label: algorithm-balanced
# :nonumber:
# - *Lines 5–7.* While some arm has fewer than $\alpha \log n$ clicks from this type, show the arm
#   with the fewest.
# - *Line 9.* After that, show the arm that needed the fewest showings to get there.
# :::
#
# The paper adapts this from {cite:t}`shah2018`, with $\alpha = 3$; the log is natural. Taking the
# *fewest* showings looks odd, but every arm has the same number of clicks by then, so fewer showings
# mean a higher rate.


# %%
class BE:
    def __init__(self, setting, alpha=3):
        self.min_R = alpha * np.log(setting.horizon)
        self.R = np.zeros((setting.n_types, setting.n_arms))  # clicks
        self.T = np.zeros_like(self.R)  # showings while exploring
        self.offer, self.kept = [], {}

    def choose(self, t, u, arms, rng):
        if list(arms) != self.offer:  # a commitment lasts as long as the offer
            self.offer, self.kept = list(arms), {}
        if self.R[u, arms].min() < self.min_R:  # lines 5 and 6
            return best_of(-self.R[u], arms, rng)
        if u not in self.kept:  # line 9
            self.kept[u] = best_of(-self.T[u], arms, rng)
        return self.kept[u]

    def update(self, t, u, i, click):
        if u not in self.kept:  # line 7: this type's τ has not come yet
            self.R[u, i] += click
            self.T[u, i] += 1


# %%
be = BE(toy, alpha=0.5)  # 0.5 log 25 = 1.6, so each arm needs two clicks
be_steps = studies.walk(be, script, 10, clicks=lambda be: be.R[0], showings=lambda be: be.T[0])

# %% tags=["hide-input"]
caption = "BE on the script, with its counts after each round."
nb.table("be-steps", be_steps, caption, corner="round", settings=[])

# %% [markdown]
# Collecting $k$ clicks takes $k/\mu$ showings on average. BE therefore explores the *worst* arm
# more than any other.
#
# ### RBAE: stop after enough rejections
#
# :::{prf:algorithm} Rejection-based arm elimination, the paper's Algorithm 2
# :label: algorithm-rejection-based
# :nonumber:
# - *Line 7.* Show one of this type's surviving arms at random.
# - *Line 8.* Drop an arm once this type has rejected it more than $\beta \log n$ times, unless it
#   is the last.
# :::
#
# This is the paper's proposal, with $\beta = 3$. A *rejection* is a showing without a click. Collecting
# $k$ of them takes $k/(1-\mu)$ showings on average, so the worst arm tends to go first.


# %%
class RBAE:
    def __init__(self, setting, beta=3):
        self.max_S = beta * np.log(setting.horizon)
        self.S = np.zeros((setting.n_types, setting.n_arms))  # rejections

    def choose(self, t, u, arms, rng):
        self.A = arms[self.S[u, arms] <= self.max_S]  # line 8: the survivors
        return any_of(self.A if len(self.A) else arms, rng)  # line 7

    def update(self, t, u, i, click):
        if len(self.A) > 1:  # the last arm always stays
            self.S[u, i] += 1 - click


# %%
rbae = RBAE(toy, beta=0.5)  # the second rejection removes an arm
rbae_steps = studies.walk(rbae, script, rounds=7, rejections=lambda rbae: rbae.S[0])

# %% tags=["hide-input"]
caption = "RBAE on the script, with its counts after each round."
nb.table("rbae-steps", rbae_steps, caption, corner="round", settings=[])

# %% [markdown]
# How long does a more patient RBAE take to drop an arm? Play the script to the end, for several
# values of $\beta$.

# %%
counts = []
for beta in 0.5, 1, 1.5, 2:
    player, rng = RBAE(toy, beta), np.random.default_rng(0)
    outcomes = [cycle(row) for row in script]
    for t in range(1, toy.horizon + 1):
        arm = player.choose(t, 0, np.arange(2), rng)
        player.update(t, 0, arm, next(outcomes[arm]))
        now = {"arm 1": player.S[0, 0], "arm 2": player.S[0, 1], "limit": player.max_S}
        counts += [{"β": beta, "round": t, "count": k, "rejections": now[k]} for k in now]

# %% tags=["hide-input"]
nb.live(
    "rbae-rejections",
    counts,
    """RBAE's counts on the script, round by round. An arm whose rejections pass the limit β log n is
    dropped, and the counting stops.""",
    alt="Two arms' rejections against the round, climbing towards a level limit.",
    x="round",
    y="rejections",
    series="count",
    sliders={"round": 8, "β": 1},
    looks={
        "arm 1": {"color": nb.plots.BLUE, "linestyle": "-", "marker": "o"},
        "arm 2": {"color": nb.plots.ORANGE, "linestyle": "--", "marker": "s"},
        "limit": {"color": nb.plots.BLACK, "linestyle": ":"},
    },
    settings=[],
)

# %% [markdown]
# ## Put the cells together
#
# Now our three classes meet our `Diners`. Plain Python is slow, so the race is a small one. Edit any
# of the four and run it again.

# %%
short = world.but(horizon=min(p.horizon, 5000), initial=world.shares(p.seed))
ours = partial(Diners, matrix=p.matrix, initial=short.initial, delta=p.delta, step_root=p.step_root)
few = min(p.runs, 5)
trial = db.run(ours, [REC, BE, RBAE], horizon=short.horizon, runs=few, seed=p.seed)

# %% tags=["hide-input"]
nb.table(
    "cell-regrets",
    {k: {f"run {n}": regret for n, regret in enumerate(trial[k]["regret"], 1)} for k in trial},
    f"The regret of the classes above after {nb.count(short.horizon, 'round')}, run by run.",
    corner="policy",
    formats=",.1f",
)

# %% [markdown]
# The package has compiled versions of all four, which the rest of the report uses for speed. They
# must make the same choices from the same random numbers. If you have changed a policy, the first
# cell below stops at the round where yours departs from the paper's; the cells after it still run.

# %%
nb.same_choices(short, REC, "rec", seed=p.seed)
nb.same_choices(short, BE, "be", seed=p.seed)
nb.same_choices(short, RBAE, "rbae", seed=p.seed)

# %%
fast = db.run(short, {"RBAE": "rbae"}, runs=few, seed=p.seed)
alike = np.isclose(trial["RBAE"]["regret"], fast["RBAE"]["regret"])
nb.say(f"Our RBAE and `Diners` match the package's regret in {nb.some(alike, 'run')}.")

# %% [markdown]
# ## All five at full length

# %%
learners = {"REC": "rec", "BE": "be", "RBAE": "rbae"}
oracles = {"Oracle": "oracle", "Greedy-Oracle": "greedy-oracle"}
results = db.run(world, oracles | learners, runs=p.runs, seed=p.seed)

columns = {"regret": "regret", "clicks": "reward", "final share of type 1": "final_share"}
means = {k: {name: results.mean(k, column) for name, column in columns.items()} for k in results}
rounds = nb.count(p.horizon, "round")
nb.table("five-policies", means, f"The five policies' means after {rounds}.", corner="policy")
nb.say(f"Of the five, {nb.best(results, column='reward')}.")

# %% [markdown]
# ## What a mean hides
#
# A learner pays twice: for exploring, and for committing wrongly. A mean mixes the two, so sort the
# runs by regret.

# %%
regrets = {label: np.sort(results[label]["regret"]) for label in learners}
as_bad = 1 - np.arange(p.runs) / p.runs  # the share of runs from each one to the worst

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3)
for label in learners:
    style = nb.plots.look(label) | {"marker": None, "drawstyle": "steps-pre"}
    nb.plots.line(ax, regrets[label], as_bad, **style)
ax.set(xlabel="regret", ylabel="share of runs")
nb.plots.log_scale(ax, "xy")
nb.plots.legend(ax)
caption = f"The share of {nb.count(p.runs, 'run')} with at least this much regret after {rounds}."
alt = "For REC, BE and RBAE, the share of runs whose regret is at least each value."
nb.show(ax, "regret-tails", caption, alt=alt)

# %% [markdown]
# A curve first falls near the cost of exploring. Compare the height of any shelf after that with the share
# of runs that *end wrong*, with some type last shown a worse arm.

# %%
gaps = mu.max(axis=1, keepdims=True) - mu  # what each arm costs each type
spread = {}
for label, each in regrets.items():
    last = results[label]["last_arm"]  # runs × types, with −1 for a type that never came
    wrong = ((last >= 0) & (gaps[range(world.n_types), last] > 0)).any(axis=1)
    spread[label] = {"median run": np.median(each), "worst run": each[-1]}
    spread[label]["end wrong"] = nb.stats.proportion(wrong)

# %% tags=["hide-input"]
caption = "Median and worst regret in clicks, and wrong endings."
formats = {"median run": ",.0f", "worst run": ",.0f", "end wrong": ".1%"}
nb.table("median-and-worst", spread, caption, corner="policy", formats=formats)

# %% [markdown]
# Judge a learner by its tail too, and [by more than one matrix](evolving_experiments.ipynb).

# %%
rival = nb.leaders(results, ["REC", "BE"])[0]
nb.in_brief(f"""
    REC stops exploring by the clock, BE by counting clicks and RBAE by counting rejections. On this
    chapter's matrix RBAE's stronger rival is {rival}, and over {rounds}
    {nb.versus(results, "RBAE", rival)}.
""")

# %% [markdown]
# ## Exercises
#
# **1.** A type has rates $0.8$ and $0.4$, and both thresholds come to 26. Roughly what does
# exploring cost BE, and what does it cost RBAE?

# %% tags=["solution"]
cost_of_be = 0.4 * 26 / 0.4  # the gap, times the showings that bring 26 clicks
cost_of_rbae = 0.4 * 26 / 0.6  # or 26 rejections
one_type = db.EvolvingWorld(matrix=[[0.8, 0.4]], horizon=5000)
costs = db.run(one_type, ["be", "rbae"], runs=p.runs, seed=p.seed)
nb.say(f"""
    Each showing of the worse arm costs 0.4. BE needs 26 / 0.4 of them, which costs
    {cost_of_be:.1f} clicks, and RBAE 26 / 0.6, which costs {cost_of_rbae:.1f}. The simulation gives
    {costs.mean("be")} and {costs.mean("rbae")} ({nb.sample_size(costs)}).
""")

# %% [markdown]
# **2.** The paper's {prf:ref}`BE <algorithm-balanced>` compares the showings made up to a single
# round $\tau$, the last in which *any* type explored. We keep one $\tau$ for each type. What goes
# wrong otherwise?

# %% tags=["solution"]
readings = {"one τ for each type": "be", "a single τ": "be:tau=global"}
both = db.run(world, readings, runs=p.runs, seed=p.seed)
nb.say(f"""
    A type that has finished goes on showing its best arm. While another type still explores, those
    showings are counted against that arm, until it no longer has the fewest. On this matrix,
    {nb.ahead(*readings, both.difference(*readings))} ({nb.sample_size(both)}).
""")

# %% [markdown]
# **3.** *A challenge.* Where clicks are rare, both arms are rejected at nearly the same pace, and
# RBAE often drops the better one. Beat it on the matrix `rare` below. Edit
# {prf:ref}`RBAE's cell <algorithm-rejection-based>` and, if it is a playground, tick *Challenge* and
# press Run. In a notebook, call `playground.mark(RBAE)`. The arms are shuffled in each run, so your class
# must learn which is which.

# %%
rare, close = [[0.2, 0.1], [0.1, 0.2]], [[0.8, 0.7], [0.6, 0.7]]
playground = nb.playground(
    RBAE,
    {"restaurants": (world.but(initial=None), learners | {"Thompson": "thompson"})},
    vary={
        "matrix": [p.matrix, rare, close],
        "horizon": [short.horizon, 1000],
        "delta": [p.delta, 0.2],
    },
    challenge=(db.EvolvingWorld(matrix=rare), {"RBAE": "rbae"}),
    runs=30,
    full_runs=p.runs,
    seed=p.seed,
)

# %% tags=["solution"]
nb.say(r"""
    Patience helps: a larger $\beta$ drops the wrong arm less often, though it explores for longer. Better
    still, drop no arm. Thompson sampling draws a rate for each from
    `rng.beta(1 + clicks, 1 + rejections)`, and shows the largest.
""")
playground.mark("rbae:beta=24", "RBAE with β = 24")
playground.mark("thompson", "Thompson")
