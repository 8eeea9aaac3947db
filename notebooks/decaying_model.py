# %% [markdown]
# # Articles that fade
#
# *How do you pick the best article when every article is getting worse?*
#
# A news site has one slot at the top of its page. Each visitor is shown one article there, and
# clicks on it or does not. This morning's story drew crowds, so its record is excellent; but by
# the afternoon everyone has read it, and a new story with no record at all might do better. This
# chapter builds the model that {cite:t}`komiyama2014` propose for this, shows how the usual bandit
# algorithm goes wrong in it, and works through their remedy.

# %%
import numpy as np
from scipy.optimize import nnls

import driftbandits as db
from driftbandits import decaying, studies
from driftbandits import notebook as nb

from driftbandits.notebook.kinds import (  # isort: skip
    Arms, Features, Horizon, NonNegative, Probability, Profile, Runs, Seed, Shape, Share
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = None  # rounds in a run; None leaves it to the profile, as for runs
runs: Runs = None
arms: Arms = 100
max_ctr: Probability = 0.15
decay_scale: Share = 0.02
shape: Shape = "sqrt"
features: Features = 3  # Decaying-UCB's number of decay features
c: NonNegative = 0.1  # and how much it explores

# %%
p = nb.parameters(globals(), "decaying_model", horizon=(10**6,) * 3, runs=(6, 20, 20))

# %% [markdown]
# ## The model
#
# A *bandit problem* is a repeated choice in which you learn only about the option you chose. The
# options are called *arms*; here they are articles. Time passes in *rounds* $t = 1, \dots, n$, one
# for each visitor, and $n$ is the *horizon*. In round $t$ a *policy* shows an arm $I_t$ from those
# on offer and sees a reward $r_t$: 1 for a click, 0 otherwise.
#
# In the textbook problem each arm has a fixed *click rate*, the probability of a click. Here two
# things change. Arm $i$ arrives in some round $t_i$, and its rate then falls with its *age*
# $t - t_i$. In the paper's experiment it falls like this:
#
# $$
# \mu_{i,t} = m_i \, y\!\left(\frac{t - t_i}{h_i}\right), \qquad y(z) = \frac{1}{\sqrt{1 + z}}.
# $$ (news-rate)
#
# So $m_i$ is the rate at birth, and the *time scale* $h_i$ says how slowly it goes: the rate has
# halved at age $3h_i$. Three articles are enough to see what that does.

# %%
n = 300_000
titles = ["early hit", "slow burner", "late flash"]
story = decaying.Articles(
    n, birth=[1, 60_000, 160_000], peak=[0.15, 0.09, 0.12], time_scale=[20_000, 200_000, 15_000]
)
rounds = np.arange(750, n + 1, 750)
truth = story.rates_at(rounds)  # a row for each of those rounds, and a column for each article

# %% tags=["hide-input"]
fixed, fading = nb.plots.figure(1, 2, height=3, sharey=True)
for arm, dashes in enumerate(["-", "--", "-."]):
    fixed.plot([0, n], [story.peak[arm]] * 2, dashes, label=titles[arm])
    nb.plots.line(fading, rounds, truth[:, arm], linestyle=dashes)
fixed.set(title="A textbook bandit", xlabel="round", ylabel="click rate", ylim=(0, 0.16))
fading.set(title="Arms that arrive and fade", xlabel="round")
nb.plots.short_ticks(fixed.xaxis, fading.xaxis)
nb.plots.legend(fixed)
caption = "Three articles with fixed click rates and with fading ones (after the paper's Figure 1)."
alt = "Three flat lines beside three falling curves that start at different times and cross."
nb.show(fixed, "fixed-and-fading", caption, alt=alt, settings=[])

# %% [markdown]
# On the left one article is best for ever. On the right the lead keeps changing hands.
#
# A policy is judged by its *regret*: the clicks it can expect to lose against someone who knows
# every rate and always shows the best article of the moment.
#
# $$
# R(n) = \sum_{t=1}^{n} \Big( \max_i \mu_{i,t} - \mu_{I_t,t} \Big).
# $$ (news-regret)
#
# The sum uses rates, not the clicks that happened to fall, so luck enters only through the
# policy's choices.
#
# The paper's *news world* has many such articles. Each *run*, or simulated day, draws them afresh.

# %%
world = p.world(db.NewsWorld)
articles = world.drawn(p.seed, run=0)
on_day = ["arms", "max_ctr", "decay_scale", "shape"]  # the parameters that shape a day

# %% tags=["hide-input"]
nb.say(rf"""
    This world has {nb.count(world.arms, "article")}. The day starts with {np.sum(articles.birth == 1)},
    and any others arrive at even intervals. Its curve $y$ is `{world.shape}`. Each $m_i$ is uniform
    between 0 and {world.max_ctr:g}. Each $h_i$ is exponentially distributed with mean
    $\lambda = {world.decay_scale:g}\,n$, so a longer run is the same day with more visitors.
""")

# %% tags=["hide-input"]
day = np.unique(np.r_[np.linspace(1, world.horizon, 1500).astype(int), articles.birth])
lives = np.linspace(0, 1, 60)[:, None] ** 3 * (world.horizon - articles.birth) + articles.birth
rates = [[articles.rate(t, 0, arm) for arm, t in enumerate(row)] for row in lives]
ax = nb.plots.figure(height=3)
ax.plot(lives, rates, color=nb.plots.GREY, linewidth=0.5)[0].set_label("each article")
ax.plot(day, np.nanmax(articles.rates_at(day), axis=1), color=nb.plots.BLUE, label="best article")
ax.set(xlabel="round", ylabel="click rate")
nb.plots.short_ticks(ax.xaxis)
nb.plots.legend(ax)
caption = "Every article's click rate in one run (after the paper's Figure 3)."
alt = "Each article's click rate as a thin curve, with the upper edge drawn in bold."
nb.show(ax, "news-world", caption, alt=alt, settings=on_day)

# %% [markdown]
# The paper says that the upper edge averages about 0.1, which lets us check our world against theirs.
# Here and throughout, the brackets after a mean hold its 95% interval.

# %%
coarse = world.but(horizon=min(world.horizon, 10**5))  # the same day, with fewer visitors
best_totals = [coarse.drawn(p.seed, run).best_in_bulk()[-1] for run in range(10 * p.runs)]
best_rate = nb.stats.mean(np.divide(best_totals, coarse.horizon))

# %%
nb.claim(
    "best-rate",
    "Paper 1",
    "The best click rate averages about 0.1.",
    test="Between 0.08 and 0.12.",
    evidence=f"It averages {best_rate:.3f}.",
    shown_in="news-world",
    comparisons={"mean best rate": nb.within(best_rate, 0.08, 0.12)},
    settings=on_day + ["horizon"] * (world.horizon < 10**5),
)

# %% [markdown]
# ## Why UCB overrates old articles
#
# The standard policy for fixed rates is UCB, the *upper confidence bound* {cite:p}`auer2002ucb`.
# It gives each arm an *index*, its average reward so far plus a bonus that shrinks with the
# number $N_i$ of times it has been shown, and picks the largest:
#
# $$
# \text{index}_i = \frac{\text{clicks}_i}{N_i} + c \sqrt{\frac{\log t}{N_i}}.
# $$
#
# The larger $c$ is, the more it tries arms that it knows little about. A new arm is tried at once. In
# code, a policy is a class that can `choose` one of the `arms` on offer and `update` itself with the
# reward.


# %%
def largest(g, arms, rng):
    """The arm with the largest index g. A tie is broken at random."""
    tied = arms[g == g.max()]
    return tied[int(rng.random() * len(tied))] if len(tied) > 1 else tied[0]


class UCB:
    def __init__(self, setting, c=0.2):
        self.c = c
        self.N, self.clicks = np.zeros(setting.n_arms), np.zeros(setting.n_arms)

    def choose(self, t, user_type, arms, rng):
        N = np.maximum(self.N[arms], 1)
        g = self.clicks[arms] / N + self.c * np.sqrt(np.log(t) / N)
        g[self.N[arms] == 0] = np.inf
        return largest(g, arms, rng)

    def update(self, t, user_type, arm, reward):
        self.N[arm] += 1
        self.clicks[arm] += reward


# %% [markdown]
# The trouble is the average. It estimates what the rate *was* at the article's past showings, and
# those rates were all higher than today's. Worse, the more showings there have been, the less each
# new one moves the average. Watch UCB play our story of three articles. For speed we use the package's
# compiled UCB, which we check against this class below.

# %%
setting = db.Setting(n_arms=3, n_types=1, horizon=n)
seen = studies.play_story(story, decaying.UCB(setting, c=0.2), seed=p.seed)
shown = seen.arms[:, None] == np.arange(3)
N = np.cumsum(shown, axis=0)[rounds - 1]
N = np.where(N > 0, N, np.nan)  # no average before the first showing
average = np.cumsum(shown * seen.rewards[:, None], axis=0)[rounds - 1] / N


# %% tags=["hide-input"]
def against_truth(estimate, label, colour):
    axes = nb.plots.figure(1, 3, height=2.7, sharex=True, sharey=True)
    for arm, ax in enumerate(axes):
        nb.plots.line(ax, rounds, truth[:, arm], color=nb.plots.BLACK, label="true rate")
        nb.plots.line(ax, rounds, estimate[:, arm], color=colour, linestyle="--", label=label)
        ax.set(title=titles[arm], xlabel="round", ylim=(0, 0.18))
        nb.plots.short_ticks(ax.xaxis)
    axes[0].set(ylabel="click rate")
    nb.plots.legend(axes)
    return axes


axes = against_truth(np.where(N >= 100, average, np.nan), "UCB's average", nb.plots.ORANGE)
caption = "UCB's averages, from each article's 100th showing, in one run of the story."
alt = "Three panels, each with an article's true click rate and UCB's running average of it."
nb.show(axes, "ucb-averages", caption, alt=alt, settings=[])

# %% [markdown]
# One run may be luck, so repeat it, and follow the early hit. The paper expects its average to end
# too high.

# %%
last_rate, errors = truth[-1, 0], []
for run in range(p.runs):
    again = studies.play_story(story, decaying.UCB(setting, c=0.2), seed=p.seed, run=run)
    errors.append(again.rewards[again.arms == 0].mean() - last_rate)
excess = nb.stats.mean(errors)

# %%
nb.claim(
    "ucb-overestimates",
    "Paper 1",
    "UCB overestimates old articles.",
    test="Its average for the oldest of our three articles ends above that article's rate.",
    evidence=f"The average ends {excess:.3f} above a true rate of {last_rate:.3f}.",
    shown_in="ucb-averages",
    comparisons={"UCB's average minus the last rate": nb.above(excess)},
    settings=[],  # no parameter changes the story
)

# %% [markdown]
# ## Learn the curve, not the level
#
# The paper's idea is to estimate each article's whole curve, and read today's rate off it. Fitting
# the time scale in {eq}`news-rate` would be a non-linear problem. Instead, fix a few decay curves
# $f_1, \dots, f_d$ in advance, slow and fast, and let each article be a mix of them and a constant:
#
# $$
# \mu_{i,t} \approx x_{i,t}^\top \theta_i, \qquad
# x_{i,t} = \big(1, f_1(t - t_i), \dots, f_d(t - t_i)\big).
# $$
#
# The *features* $x_{i,t}$ depend only on the article's age, so they are known. Only the weights
# $\theta_i$ must be learnt, and that is linear regression. The paper's features are copies of $y$
# with time scales from $\lambda$ down to $\lambda/256$. Can three of them match an article whose time
# scale is none of theirs?

# %%
ages = np.r_[0, np.geomspace(1e-3, 20, 300)]  # in units of λ
basis = 1 / np.sqrt(1 + np.outer(ages, [0, 1, 16, 256]))
target = 0.12 / np.sqrt(1 + ages / 0.3)
weights, _ = nnls(basis, target)  # least squares, with no weight below 0
print(f"largest error in a rate that starts at 0.12: {np.abs(basis @ weights - target).max():.4f}")

# %% tags=["hide-input"]
parts = zip(["constant", "slow", "middle", "fast"], weights, strict=True)
labels = [f"{part} × {weight:.3f}" for part, weight in parts]
colours = [nb.plots.GREY, nb.plots.SKY, nb.plots.YELLOW, nb.plots.PINK]
ax = nb.plots.figure(height=3)
ax.stackplot(ages, (basis * weights).T, labels=labels, colors=colours)
ax.plot(ages, target, "--", color=nb.plots.BLACK, label="the article")
ax.set(xlabel="age ÷ λ", ylabel="click rate", xlim=(0, 3))
nb.plots.legend(ax)
caption = "An article with time scale 0.3 λ as a stack of features (after the paper's Figure 2)."
alt = "Stacked decay curves whose top edge follows a dashed click-rate curve."
nb.show(ax, "feature-stack", caption, alt=alt, settings=[])

# %% [markdown]
# ## Time-decaying UCB
#
# For each arm, keep $A = I + \sum x x^\top$ and $b = \sum r x$, summed over its showings.
# Then $\hat\theta = A^{-1} b$ is the *ridge regression* estimate, least squares with a slight pull
# towards zero. The *width* $\lVert x \rVert_{A^{-1}} = \sqrt{x^\top A^{-1} x}$ says how unsure the
# fit is at the features $x$. It plays the part of UCB's $1/\sqrt{N_i}$, but it can grow again as
# an article reaches ages at which it has not been seen.
#
# :::{prf:algorithm} Time-decaying UCB, the paper's Algorithm 1, with its line numbers
# :label: algorithm-time-decaying
# :nonumber:
# In each round $t$:
#
# - *Lines 4–6.* Give each new arm $t_i = t$, $A_i = I$ and $b_i = 0$.
# - *Line 7.* For each arm on offer, compute the features $x_i$ from its age.
# - *Lines 8–9.* Give it an index $g_i$: the estimate $x_i^\top A_i^{-1} b_i$ plus the bonus
#   $a(t - t_i + 1)\,\lVert x_i \rVert_{A_i^{-1}}$.
# - *Line 11.* Show the arm with the largest index, and see the reward $r$.
# - *Line 12.* For that arm alone, add $x x^\top$ to $A$ and $r x$ to $b$.
# :::
#
# The paper's experiments call this Decaying-UCB, or Decaying-UCB-$d$ with $d$ features, and so do we.
# The *multiplier* $a$ sets how much the policy explores. The experiments use
# $a(t) = c\sqrt{\log t}$ with a tuned $c$; [the theorem](theorem_proof.ipynb) asks for more. Here
# is {prf:ref}`the algorithm <algorithm-time-decaying>` line for line; the comments have the paper's numbers.


# %%
class DecayingUCB:
    def __init__(self, setting, d=3, c=0.1):
        K, lam = setting.n_arms, setting.decay_scale * setting.horizon
        self.c, self.h = c, np.r_[np.inf, lam / 256 ** np.linspace(0, 1, d)]  # time scales
        self.t_i = np.zeros(K, int)  # 0 until the arm arrives
        self.A, self.b = np.tile(np.eye(d + 1), (K, 1, 1)), np.zeros((K, d + 1))  # line 5

    def x(self, t, i):  # line 7
        return 1 / np.sqrt(1 + (t - self.t_i[i]) / self.h)

    def a(self, t, i):
        return self.c * np.sqrt(np.log(t - self.t_i[i] + 1))

    def estimate_and_bonus(self, t, i):  # lines 8-9
        x, A_inverse = self.x(t, i), np.linalg.inv(self.A[i])
        return x @ A_inverse @ self.b[i], self.a(t, i) * np.sqrt(x @ A_inverse @ x)

    def choose(self, t, user_type, arms, rng):
        self.t_i[arms[self.t_i[arms] == 0]] = t  # lines 4-6
        g = np.array([sum(self.estimate_and_bonus(t, i)) for i in arms])
        return largest(g, arms, rng)  # line 11

    def update(self, t, user_type, arm, reward):  # line 12
        x = self.x(t, arm)
        self.A[arm] += np.outer(x, x)
        self.b[arm] += reward * x


# %% [markdown]
# ### Five rounds by hand
#
# Take one feature with $\lambda = 1$, so that $x = (1, 1/\sqrt{1 + \text{age}})$, and $c = 1$.
# Article P arrives in round 1 with $x = (1, 1)$ and is clicked. Then
#
# $$
# A = \begin{pmatrix} 2 & 1 \\ 1 & 2 \end{pmatrix}, \quad
# b = \begin{pmatrix} 1 \\ 1 \end{pmatrix}, \quad
# \hat\theta = A^{-1} b = \begin{pmatrix} 1/3 \\ 1/3 \end{pmatrix}.
# $$
#
# In round 2 its features are $(1, 1/\sqrt2)$, so its estimate is $(1 + 1/\sqrt2)/3$. Article Q
# arrives now. Nobody clicks again. Check the second row, then let the code go on.

# %%
policy = DecayingUCB(db.Setting(n_arms=2, n_types=1, horizon=5, decay_scale=1 / 5), d=1, c=1)
names, rng, steps = "PQ", np.random.default_rng(0), {}
for t, click in enumerate([1, 0, 0, 0, 0], start=1):
    on_offer = np.arange(min(t, 2))
    arm = policy.choose(t, 0, on_offer, rng)
    steps[t] = {"shown": names[arm], "click": f"{click}"}
    for i, name in enumerate(names[:t]):
        estimate, bonus = policy.estimate_and_bonus(t, i)
        steps[t] |= {f"{name}: estimate": estimate, f"{name}: bonus": bonus}
    policy.update(t, 0, arm, click)
caption = "Each round shows the article whose estimate and bonus add up to more."
nb.table("five-rounds", steps, caption, corner="round", formats=".3f", settings=[])

# %% [markdown]
# A newcomer's first index is 0, because $a(1) = c\sqrt{\log 1}$. UCB would try it at once; here it
# waits until its bonus has grown enough.
#
# ### From the page to the package
#
# Plain Python is too slow for millions of rounds, so try the two classes on a short day with few
# articles and many clicks. Change a line of either, and see what it does here. Do not expect
# Decaying-UCB to win yet: a curve takes more visitors to learn than an average.

# %%
short_day = db.NewsWorld(horizon=1500, arms=9, initial_arms=3, max_ctr=0.9, decay_scale=0.1)
trial = db.run(short_day, {"UCB": UCB, "Decaying-UCB": DecayingUCB}, runs=5, seed=p.seed, jobs=1)
nb.say(f"Untuned, {nb.versus(trial, 'Decaying-UCB', 'UCB')}. From {nb.sample_size(trial)}.")

# %% [markdown]
# The long runs use the package's compiled versions. Its Decaying-UCB keeps $A^{-1}$ and
# $\hat\theta$ in place of $A$ and $b$, and updates them by the Sherman–Morrison formula, so it never
# inverts a matrix. The next cell checks that the choices are the same. If you have changed a class,
# it stops at the first round that differs, and you can skip it.

# %%
nb.same_choices(short_day, UCB, "ucb:c=0.2", seed=p.seed)
nb.same_choices(short_day, DecayingUCB, "decaying-ucb:features=3,c=0.1", seed=p.seed)

# %% [markdown]
# ### The three articles again
#
# Let Decaying-UCB play the story, with $\lambda = 0.2\,n$, while a watcher notes what it believes.

# %%
beliefs = decaying.Beliefs(n, n_arms=3, snapshots=len(rounds))
learner = decaying.DecayingUCB(setting, p.features, p.c, scale=0.2)
studies.play_story(story, learner, beliefs, seed=p.seed)
fit, bonus = beliefs.estimate, beliefs.index - beliefs.estimate
covered = (np.abs(fit - truth) <= bonus)[~np.isnan(truth)].mean()
print(f"The true rate is within a bonus of the estimate {covered:.0%} of the time.")

# %% tags=["hide-input"]
axes = against_truth(fit, "Decaying-UCB's estimate", nb.plots.BLUE)
for ax, low, high in zip(axes, (fit - bonus).T, (fit + bonus).T, strict=True):
    ax.fill_between(rounds, low, high, color=nb.plots.BLUE, alpha=0.2)
caption = "Decaying-UCB's estimates, give or take the bonus (shaded), in one run of the story."
alt = "Three panels, each with a true click rate, its estimate and a shaded band."
nb.show(axes, "beliefs", caption, alt=alt, settings=["features", "c"])

# %% [markdown]
# The band is no confidence interval, since $c$ is tuned for clicks. Now put that run beside UCB's.
# While an article is not shown, its average stands still and its fitted curve is a forecast, which
# can be wrong too. On the web page, sliders choose the round and the article.

# %% tags=["hide-input"]
views = {
    "true rate": (truth, np.nan),
    "UCB": (average, 0.2 * np.sqrt(np.log(rounds)[:, None] / N)),
    "Decaying-UCB": (fit, bonus),
}
moments = []
for who, (rate, reach) in views.items():
    columns = {"click rate": rate, "low": rate - reach, "high": rate + reach}
    for k, arm in np.argwhere((N > 0) & (rounds[:, None] % 6000 == 0)):
        place = {"article": titles[arm], "round": rounds[k], "curve": who}
        moments.append(place | {name: values[k, arm] for name, values in columns.items()})
nb.live(
    "beliefs-through-time",
    moments,
    "Each policy's estimate of one article, give or take its bonus, in one run of the story.",
    alt="An article's true click rate against the round, with UCB's and Decaying-UCB's estimates.",
    x="round",
    y="click rate",
    series="curve",
    sliders={"round": n // 2, "article": "early hit"},
    ylim=(0, 0.18),
    looks={"true rate": {"color": nb.plots.BLACK, "linestyle": ":"}},
    settings=["features", "c"],
)

# %% [markdown]
# ## A first race
#
# Now the full world. In each run both policies meet the same articles and the same random
# numbers. Their regrets are then *paired*: the luck that they share drops out of the difference.

# %%
name = f"Decaying-UCB-{p.features}"
racers = {"UCB": "ucb:c=0.2", name: f"decaying-ucb:features={p.features},c={p.c}"}
race = db.run(world, racers, runs=p.runs, seed=p.seed)

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3)
nb.plots.curves(ax, race)
nb.plots.legend(ax)
alt = "Two policies' regret against the round."
nb.show(ax, "first-race", "Regret as it builds up through the day.", alt=alt)

# %% tags=["hide-input"]
result = f"In a {world.horizon:,}-visitor day, {nb.versus(race, name, 'UCB')}"
nb.say(f"{result}.")
nb.in_brief(f"""
    An average over an article's life says what its click rate was, not what it is. Decaying-UCB fits
    a decay curve to each article instead. {result}. From {nb.sample_size(race)}.
""")

# %% [markdown]
# That is one horizon, with one value of $c$ each. [The next chapter](decaying_experiment.ipynb)
# varies both.
#
# ## Exercises
#
# **1.** An article that follows {eq}`news-rate` is shown in every round until its age is
# $z h_i$. By what factor does its lifetime average overstate its current rate? What is the limit?

# %% tags=["solution"]
y = 1 / np.sqrt(1 + np.linspace(0, 3, 10_000))
nb.say(rf"""
    The average is $\frac1z \int_0^z y = 2/(1 + \sqrt{{1+z}})$. Dividing by $y(z)$ gives
    $2\sqrt{{1+z}}/(1 + \sqrt{{1+z}})$, which rises to 2. More data never cures this. At $z = 3$ the
    formula gives 4/3, and averaging the curve numerically gives {y.mean() / y[-1]:.3f}.
""")

# %% [markdown]
# **2.** With no decay features, $x = (1)$. What is the index after $N$ showings and $k$ clicks?

# %% tags=["solution"]
plain = DecayingUCB(db.Setting(n_arms=1, n_types=1, horizon=9, decay_scale=1), d=0, c=1)
for t, click in enumerate([1, 0, 0], start=1):
    plain.update(t, 0, plain.choose(t, 0, np.arange(1), rng), click)
by_hand, by_code = 1 / 4 + np.sqrt(np.log(4)) / 2, sum(plain.estimate_and_bonus(4, 0))
nb.say(rf"""
    Now $A = N + 1$ and $b = k$, so the index is $k/(N+1) + a/\sqrt{{N+1}}$: UCB with one imaginary
    showing that got no click. For $N = 3$ and $k = c = 1$ in round 4 that is {by_hand:.4f}, and the
    code gives {by_code:.4f}.
""")

# %% [markdown]
# **3.** *A challenge.* Let the short day last twice as long, with articles that fade exponentially.
# Beat a well-tuned UCB there. Edit {prf:ref}`Decaying-UCB's cell <algorithm-time-decaying>` and, if it
# is a playground, tick *Challenge* and press Run. In a notebook, call `playground.mark(DecayingUCB)`.

# %%
rivals = {"UCB": "ucb:c=0.2", "Decaying-UCB": "decaying-ucb:features=3,c=0.1"}
playground = nb.playground(
    DecayingUCB,
    {"news": (short_day.but(horizon=20_000), rivals)},
    vary={"horizon": [1500, 6000], "shape": ["sqrt", "exponential"], "decay_scale": [0.1, 0.02]},
    challenge=(short_day.but(horizon=3000, shape="exponential"), {"UCB": "ucb:c=0.4"}),
    runs=30,
    full_runs=60,
    seed=p.seed,
)

# %% tags=["solution"]
nb.say("""
    A newcomer's index is all bonus, so with a small bonus a good article may go untried until it has
    faded. There are two ways to enlarge it: raise $c$, and let `a` take the logarithm of the round $t$
    in place of the article's age. We chose the values below on other seeds.
""")
playground.mark("decaying-ucb:c=0.25", "The cell with c = 0.25")
playground.mark("decaying-ucb:c=0.2,clock=global", "The cell with c = 0.2 and log t")
