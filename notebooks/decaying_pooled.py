# %% [markdown]
# # Forecast: learning what articles are like
#
# *Why should the hundredth article be as much of a mystery as the first?*
#
# An editor who has watched a few dozen stories knows roughly how well a new one can do, how soon it
# will tire, and how often it will surprise. Decaying-UCB starts every article from nothing, and makes up
# for it with a multiplier that must be tuned for each site. Our own policy, Forecast, learns the editor's
# experience from the clicks. It has nothing to tune, is told neither the horizon nor the world's time
# scale, and has **no proved bound**.

# %%
import numpy as np

import driftbandits as db
from driftbandits import decaying, studies
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import File, Horizon, Profile, Runs, Seed

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = None  # a million if the runs are stored, or what the profile affords
runs: Runs = None
data: File = None  # the News Popularity file; without it, the real curves are stored results

# %%
p = nb.parameters(globals(), "decaying_pooled")
rivals, trend = studies.rivals, decaying.trend
stored, worlds, run_count, too_short = studies.eight_worlds(p, checked=rivals.OURS.values())
paper, real = worlds[rivals.PAPER], studies.real_curves(p)

# %% [markdown]
# ## Step 1: follow one article's trend
#
# The typical article has the click rate $g(\text{age})^2$. (We model the rate's square root, because the
# noise in the square root of a count hardly depends on the count.) A particular article is above or below
# that shared curve by its *level* $x$:
#
# $$
# \mu = \big(g(\text{age})\,(1 + x)\big)^2 .
# $$
#
# With $g = 0.2$ the typical rate is 0.04, and a level of 0.1 makes it 0.048.
#
# Next, let the level move. Measure age by $u$, on a time scale $\tau$ and at a pace that may slow as the
# article grows old. A story that is catching on has a positive *slope* $s$, so $dx = s\,du$. But no trend
# lasts. So let the slope wander at random, and pull both back towards zero, at rates $\kappa$ and $\rho$:
#
# $$
# dx = (s - \kappa x)\,du, \qquad ds = -\rho s\,du + \text{noise}.
# $$
#
# We see neither $x$ nor $s$, only clicks. A *Kalman filter* keeps a guess of each, with their variances
# $V_x$ and $V_s$ and their covariance $C$. Follow one turn of it, leaving out the pulls and the noise.
#
# **Predict.** Over a time $\Delta$ the level becomes $x + s\Delta$. Doubt about the slope turns into doubt
# about the level, by the rule for the variance of a sum.

# %%
g, x, s, step = 0.2, 0.0, 0.2, 0.5
V_x, C, V_s = 0.03, 0.0, 0.04

x, V_x, C = x + s * step, V_x + 2 * step * C + step**2 * V_s, C + step * V_s
print(f"level {x:.2f}, give or take {np.sqrt(V_x):.2f}")

# %% [markdown]
# **Count.** The rate then has a mean of about $m = g^2 (1 + x)^2$, and a variance of about
# $v = 4 g^2 m V_x$. A rate measured from $N$ showings has variance $m/N$. So we know as much as if we had
# seen $N = m/v$ showings, with $k = mN$ clicks.

# %%
m = (g * (1 + x)) ** 2
N = m / (4 * g**2 * m * V_x)
k = m * N
print(f"rate {m:.3f}, as if from {k:.1f} clicks in {N:.0f} showings")

# %% [markdown]
# **Correct.** A *batch* of 100 showings brings 9 clicks. Add them to $N$ and $k$, and turn the new rate back
# into a level. The slope follows by $C / V_x$ times the level's change, as in a regression. The larger
# counts also mean smaller variances for the next turn.

# %%
rate = (k + 9) / (N + 100)
change = np.sqrt(rate) / g - 1 - x
x, s = x + change, s + C / V_x * change
print(f"rate {rate:.3f}, level {x:.2f}, slope {s:.2f}")

# %% [markdown]
# The surprise was upward, so the filter now expects a faster rise. An average of past clicks never does
# that, however fast it forgets. The package's `Trends` repeats this turn, with the pulls and the noise. Try
# it on a story that fades and is then revived.

# %%
ages, rng = np.arange(0, 20_000, 200), np.random.default_rng(p.seed)
revived = 0.1 * np.exp(-ages / 3000) + 0.08 * np.exp(-(((ages - 12_000) / 2000) ** 2))


def follow(clicks):
    """Before each batch of 200 showings: the first filter's k and N, and every filter's weight."""
    model, forecasts, weights = trend.Trends(n_arms=1), [], []
    model.settings[trend.TIME_SCALE] = np.log(2000)  # τ, by hand for now
    model.settings[trend.POWER] = 1  # a pace that does not slow
    model.settings[trend.BIRTH_VARIANCE] = np.log(0.02)
    model.restart()
    for age, count in zip(ages, clicks, strict=True):
        level, _, variance, *_ = model.ahead(0, 0, age)  # predict
        forecasts.append(model.as_counts(level, variance, model.height(0, age)))  # count
        weights.append(model.weights.copy())
        model.record(0, age, 200, count)  # correct
        model.weigh()
    return np.transpose(forecasts), np.transpose(weights)


clicks = rng.binomial(200, revived)
(k, N), weights = follow(clicks)
window = np.array([np.nan, *(clicks[max(0, i - 10) : i].mean() / 200 for i in range(1, len(ages)))])

# %% tags=["hide-input"]
ax, low = nb.plots.figure(height=3), np.maximum(k - np.sqrt(k), 0)
nb.plots.line(ax, ages, revived, color=nb.plots.BLACK, linestyle=":", label="truth")
nb.plots.line(ax, ages, window, color=nb.plots.BROWN, linestyle="--", label="last 10 batches")
nb.plots.line(ax, ages, k / N, color=nb.plots.BLUE, label="the filter")
ax.fill_between(ages, low / N, (k + np.sqrt(k)) / N, color=nb.plots.BLUE, alpha=0.2)
ax.set(xlabel="age (rounds)", ylabel="click rate", ylim=(0, None))
nb.plots.short_ticks(ax.xaxis)
nb.plots.legend(ax)
caption = "Two forecasts of each next batch of 200 showings. The band is one standard deviation."
alt = "A click rate that falls and revives, with the filter's forecast and a lagging average."
nb.show(ax, "one-trend", caption, alt=alt, settings=[])

# %%
ours, average = (np.sqrt(np.mean((each - revived)[1:] ** 2)) for each in (k / N, window))
nb.say(
    f"The filter's typical error in the rate is {ours:.3f} here, and the average's is {average:.3f}."
)

# %% [markdown]
# ## Step 2: let several filters compete
#
# That filter expects change. Where there is none it keeps doubting what it knows, and a policy pays for
# doubt with showings. So run five filters. Their clocks go at 1, 1/4, 1/16 and 1/64 of the pace, and the
# fifth is *static*: for it, neither $x$ nor $g$ ever moves.
#
# Before a batch of $B$ showings, filter $f$ has its own $k$ and $N$. They give the $c$ clicks that then come
# a negative binomial chance, and Bayes' rule weighs each filter by the product of its chances:
#
# $$
# P_f(c) = \frac{\Gamma(k + c)}{\Gamma(k)\,c!} \, \frac{N^k B^c}{(N + B)^{k + c}},
# $$
#
# $$
# w_f \propto \prod_{\text{batches}} P_f(c).
# $$
#
# Here are the weights for our story, and for one whose rate stays at 0.05.

# %%
_, steady_weights = follow(rng.binomial(200, 0.05, len(ages)))

# %% tags=["hide-input"]
axes = nb.plots.figure(1, 2, height=3, sharey=True)
paces, dashes = ["pace 1", "1/4", "1/16", "1/64", "static"], ["-", "--", "-.", ":", "-"]
colours = nb.plots.BLUE, nb.plots.GREEN, nb.plots.ORANGE, nb.plots.PURPLE, nb.plots.BLACK
for ax, title, rows in zip(axes, ["revived", "steady"], [weights, steady_weights], strict=True):
    for row, pace, colour, dash in zip(rows, paces, colours, dashes, strict=True):
        nb.plots.line(ax, ages, row, color=colour, linestyle=dash, label=pace)
    ax.set(title=title, xlabel="age (rounds)")
    nb.plots.short_ticks(ax.xaxis)
axes[0].set(ylabel="weight")
nb.plots.legend(axes[0])
caption = "The five filters' weights as one article's batches come in, for two stories."
alt = "Five weights against age, for a revived story and for a steady one."
nb.show(axes[0], "filter-weights", caption, alt=alt, settings=[])

# %% [markdown]
# One article says little about slow change, but a site's articles all share these weights. The forecast is
# the weighted mean $m$. Its variance $v$ is the filters' own *plus their disagreement*, and once more
# $N = m/v$. Take two filters of equal weight, each as sure as 100 showings would make it.

# %%
rates = np.array([0.02, 0.08])
m, v = rates.mean(), np.mean(rates / 100) + rates.var()
print(f"rate {m:.2f}, as if from only {m / v:.0f} showings")

# %% [markdown]
# ## Step 3: learn the settings from all the articles
#
# The filters share their settings: the curve $g$, the time scale $\tau$ and how the pace slows, the pulls
# $\kappa$ and $\rho$, the slope's size, and how much articles differ at birth. We could tune them by regret,
# but that takes many runs of a site that has only one. The chances $P_f(c)$ offer another way. **Choose the
# settings with which the first filter would have predicted the site's own clicks best.** This is *empirical
# Bayes*, and every article adds to the evidence. The fit starts from a prior that we chose, which the clicks
# can overrule.
#
# A batch needs an age, and there is a trap. An article that is clicked stays on show, so a lucky batch's
# showings come later than an unlucky one's. Date batches by their showings, and the youngest are the unlucky
# ones: articles seem to be born dull. So we date each by the middle of its period.
#
# ## Step 4: be optimistic
#
# :::{prf:algorithm} Forecast
# :label: algorithm-forecast
# :nonumber:
# In round $t$:
#
# 1. Every $\sqrt t / 2$ rounds, and when an article arrives or leaves, correct each article's filters by its
#    new clicks, and weigh them again. Then predict its rate, as $k$ clicks in $N$ showings.
# 2. Whenever $t$ has grown by 40%, take one Newton step towards the settings that best predict the batches
#    so far, and filter them all again.
# 3. Show the article with the largest $\big(k + b\sqrt{kL} + \tfrac12 L\big) / N$, and add the outcome to its
#    $k$ and $N$. Here $L = \log(2 + \text{clicks per article so far})$ and $b = 0.5 + 0.3\,\ell$.
# :::
#
# The index counts clicks, so it serves whether rates are near 1% or 10%. It explores more where a good
# article is worth more: on a busy site, and where a find *lasts*. For that,
# $\ell = \sum_f w_f / (1 + \text{pace}_f \, t / \tau)$ is near 1 if articles have hardly changed so far.


# %%
class PlainForecast:
    def __init__(self, setting):
        self.model, self.birth = trend.Trends(setting.n_arms), {}
        self.model.settings[trend.TIME_SCALE] = np.log(100)
        self.model.restart()
        self.k, self.N, self.shown, self.clicked = np.zeros((4, setting.n_arms))
        self.offer, self.since, self.until, self.fit_at, self.clicks = [], 1, 0, 200, 0

    def refresh(self, t, arms):
        for i in np.flatnonzero(self.shown):  # line 1: correct
            age = (self.since + t - 1) / 2 - self.birth[i]
            self.model.record(i, age, self.shown[i], self.clicked[i])
        self.shown[:] = self.clicked[:] = 0
        if t >= self.fit_at:  # line 2
            self.model.refit(t)
            self.fit_at = 1.4 * t
        self.model.weigh()
        self.offer, self.since, self.until = list(arms), t, t + max(1, int(np.sqrt(t) / 2))
        self.L = np.log(2 + self.clicks / max(len(self.birth), 1))
        self.b = 0.5 + 0.3 * self.model.lasting(t)
        for i in arms:  # line 1: predict
            age = (t + self.until) / 2 - self.birth.setdefault(i, t)
            self.k[i], self.N[i] = self.model.blend(i, age)

    def choose(self, t, user_type, arms, rng):  # line 3
        if t >= self.until or list(arms) != self.offer:
            self.refresh(t, arms)
        k = self.k[arms]
        index = (k + (self.b * np.sqrt(k * self.L) + self.L / 2)) / self.N[arms]
        best = arms[index == index.max()]
        return best[int(rng.random() * len(best))] if len(best) > 1 else best[0]

    def update(self, t, user_type, arm, reward):
        self.k[arm], self.N[arm] = self.k[arm] + reward, self.N[arm] + 1
        self.clicked[arm], self.shown[arm] = self.clicked[arm] + reward, self.shown[arm] + 1
        self.clicks += reward


# %% [markdown]
# The package's version only saves time. On a short day the two should lose exactly the same clicks.

# %%
day = db.NewsWorld(horizon=600, arms=6, initial_arms=3, max_ctr=0.5)
plain = studies.simulate(day, PlainForecast, p.seed, call=studies.plainly)["regret_curve"]
fast = studies.simulate(day, decaying.Forecast, p.seed)["regret_curve"]
assert np.allclose(plain, fast)
print(f"regret {plain[-1]:.3f} as written here, and {fast[-1]:.3f} from the package")

# %% [markdown]
# ### What it learns
#
# Let Forecast play one run of $n$ rounds with each of three decay curves; it is given no list of shapes.
# What does it then expect of a new article? We start at age $\sqrt n / 4$, the middle of such an article's
# first batch. Younger ages were seen only early in the run, so the curve there is rough, and no longer used.

# %%
rounds, curves = min(paper.horizon, 10**6), {}
shares = 0.25 / np.sqrt(rounds) + np.linspace(0, 0.1, 60)
for shape in "sqrt", "exponential", "rise-fall":
    world = db.NewsWorld(horizon=rounds, shape=shape)
    site, policy = world.drawn(p.seed, 0), decaying.Forecast(world.setting())
    studies.simulate(world, lambda setting, made=policy: made, p.seed)
    policy.restart()  # forget each article, and keep the settings and the weights
    expected = [np.divide(*policy.blend(0, age)) for age in shares * rounds]
    true = [[site.rate(t + age, 0, i) for age in shares * rounds] for i, t in enumerate(site.birth)]
    curves[shape] = np.array(expected), np.mean(true, axis=0)

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3)
for (shape, (expected, true)), colour in zip(curves.items(), colours, strict=False):
    nb.plots.line(ax, shares, expected, color=colour, label=shape)
    nb.plots.line(ax, shares, true, color=colour, linestyle=":")
ax.set(xlabel="age ÷ horizon", ylabel="click rate", ylim=(0, None))
nb.plots.legend(ax)
caption = f"""What Forecast expects of an article that it has never shown (solid), beside the true average
    (dotted), after one run with n = {rounds:,}."""
alt = "Learnt and true average click rates against age, for three decay curves."
nb.show(ax, "learnt-prior", caption, alt=alt, settings="horizon")

# %%
errors = np.array([np.abs(expected - true) for expected, true in curves.values()])
nb.say(f"""
    The worst of the three is off by {errors.mean(axis=1).max():.3f} in click rate on average, and the
    worst in its first batch by {errors[:, 0].max():.3f}.
""")

# %% [markdown]
# ## Pooled, a simpler relative
#
# Pooled, which is ours too, follows no trend. It gives each article a fixed level with a Gamma prior, times
# one of 96 listed curves: six shapes at 16 time scales. It weighs the curves by the article's clicks, and
# refits the prior to all the articles. The level may also drift, by as much as predicts best. Pooled must be
# told the horizon, and its list holds, or nearly holds, the shape of each of the
# [eight worlds](decaying_stress.ipynb).
#
# ## The races
#
# A policy looks good in the worlds that it was developed in, so we count those apart. Forecast's *familiar*
# worlds are the eight, the [real curves](decaying_real.ipynb), and three more:
#
# - **daily cycles**: articles fade over two days, and each one's readers wake and sleep at their own hours;
# - **revivals**: half of the articles jump up again without warning;
# - **no decay**: articles arrive, and never change or leave.
#
# We developed it on seed 900 in several of these, with the real curves' *tuning* half. The default results
# use other seeds and the scoring half, but we had seen earlier versions' results on those too. Every rival is
# tuned for each world. Ours are not.

# %%
tuned = {k: rivals.with_forecast(stored, world, run_count, p.seed) for k, world in worlds.items()}
pools = studies.StoredRuns("pools", stored.fresh, checked=stored.checked)
for name, world in studies.pools.familiar(paper.horizon).items():
    tuned[name] = rivals.with_forecast(pools, world, run_count, p.seed)
REAL, PAST = "real curves", "real curves, past only"
tuned[REAL] = rivals.with_forecast(real.stored, real.scoring, real.runs, real.seed, real.tuning)
familiar = list(tuned)

# %% [markdown]
# Three *unseen* worlds, marked ★, were written beforehand, and we read no result from them until Forecast
# was frozen. They have 30% of the paper's rounds.
#
# - **evergreens**: a fifth of the articles never tire, among news that is soon over;
# - **sudden drops**: a story holds its rate, and then loses nine tenths of it at once;
# - **rare hits**: most rates are near 2%, and a few are many times that.
#
# Last, we race on the real curves smoothed from the *past only*, since a burst that ramps up before it
# happens could flatter a filter with a slope.

# %%
held_back = studies.StoredRuns("unseen", stored.fresh, checked=stored.checked)
unseen = {f"{name} ★": world for name, world in studies.pools.unseen(paper.horizon).items()}
tuned[PAST] = rivals.with_forecast(
    real.stored, real.past_scoring, real.runs, real.seed, real.past_tuning
)
tuned |= {
    k: rivals.with_forecast(held_back, world, run_count, p.seed) for k, world in unseen.items()
}

# %% [markdown]
# In each world we take Decaying-UCB's [better clock](decaying_stress.ipynb#three-stronger-rivals), and
# the strongest rival of any kind, which may be Decaying-UCB itself. Both are picked with hindsight.

# %%
STRONGEST = "the strongest tuned rival"
races, rival = {}, {}
for name, each in tuned.items():
    rival[name] = nb.leaders(each.results, each.chosen)[0]
    groups = {"Decaying-UCB": rivals.CLOCKS, STRONGEST: [rival[name]]}
    races[name] = nb.with_best(each.results, groups)
forecast = nb.record("Forecast", [STRONGEST, "Decaying-UCB", "Pooled"], races, noun="world")
pooled = nb.record("Pooled", [STRONGEST, "Decaying-UCB", "UCB"], races, noun="world")
against_best = {name: row[STRONGEST] for name, row in forecast.ratios.items()}

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3.9)
nb.plots.ranking(ax, against_best, color=nb.plots.look("Forecast")["color"], marker="X")
ax.axvline(1, color=nb.plots.BLACK)
ax.set(xlabel="Forecast's regret ÷ the strongest rival's", xlim=(0, None))
caption = f"""Forecast against the strongest tuned rival in each world; ★ marks the unseen ones. Left of the
    line, Forecast is better. The real curves are semi-synthetic, and from one topic. {too_short}"""
nb.show(
    ax, "pooled-ratios", caption, alt="Forecast's regret relative to its rival's, in each world."
)

# %% tags=["referee"]
for name, record in {"forecast-against-rivals": forecast, "pooled-against-rivals": pooled}.items():
    caption = f"{record.who}'s regret as a multiple of each other policy's; below 1 favours it."
    nb.table(name, record.ratios, caption, corner="world", formats=".2f")
stores = {"Eight worlds": stored, "Three more": pools, "Real curves": real.stored, "★": held_back}
nb.say("\n".join(f"- **{name}.** {store.provenance()}" for name, store in stores.items()))

# %% [markdown]
# ## What to use when

# %% tags=["hide-input"]
rows = {
    name: {
        "use": nb.listed([rivals.in_full(k) for k in nb.leaders(race)[:3]], word="or"),
        "Forecast's regret": race.mean("Forecast"),
        "Pooled's regret": race.mean("Pooled"),
        "rival's regret": race.mean(rival[name]),
        "strongest rival, as tuned": f"{rivals.in_full(rival[name])} ({settings[rival[name]]})",
    }
    for name, (race, _, settings) in tuned.items()
}
marked = [name for name, each in tuned.items() if "†" in each.settings[rival[name]]]
caption = f"""Find the row most like your site. *Use* names the policy that loses the fewest clicks, then up
    to two that cannot be told from it. A rival needs the settings shown, where memory and scale are shares of
    the horizon. They were tuned for that row, which a live site cannot do. Forecast and Pooled have none, but
    only ★ worlds were new to Forecast. The paper's world has {paper.arms} articles and
    {paper.horizon:,} rounds, and the real curves are semi-synthetic.
    {nb.if_any(marked, "A † marks a value at the edge of those tried.")}"""
nb.table("what-to-use-when", rows, caption, corner="world", headline=not too_short)

# %% [markdown]
# With few clicks, Forecast has to learn what our variant of Gamma-Poisson is given: the curve and the prior.
# Both of our policies cost more to compute than the others (`make bench` says how much). They also need a
# steady supply of articles that resemble each other, and time to learn from them: with `-p horizon 2000`, a
# tuned rival's head start is never made up. To try them on your own site, bring [a click log](own_log.ipynb).
#
# ## Verdict
#
# The fairest test comes first: the worlds that Forecast had never met.


# %%
def target(record, against, limit, names):
    """Its regret is at most `limit` times that policy's, in each of these worlds."""
    return {"comparisons": {k: nb.at_most(record.ratios[k][against], limit) for k in names}}


about = {"settings": ["horizon"], "untested": too_short}
about_real = {"settings": real.settings, "untested": real.untested}
nb.claim(
    "forecast-unseen-worlds",
    "This report",
    "Forecast holds up in worlds that it was not made for.",
    test="In the three unseen worlds, it has at most 1.1 times the strongest tuned rival's regret.",
    shown_in=["pooled-ratios", "forecast-against-rivals"],
    **target(forecast, STRONGEST, 1.1, unseen),
    **about,
)

# %%
limits = {"a tenth of the traffic": 1.1, "click rates near 1%": 1.2, "no decay": 1.3}
nb.claim(
    "forecast-hard-worlds",
    "This report",
    "Forecast stays close to a tuned rival with few clicks or no decay.",
    test="""Its regret is at most 1.1 times the strongest rival's with a tenth of the traffic, 1.2 times with
    rates near 1%, and 1.3 times with no decay.""",
    evidence=f"The ratios are {nb.listed(f'{against_best[name]:.2f}' for name in limits)}.",
    shown_in=["pooled-ratios", "forecast-against-rivals"],
    comparisons={name: nb.at_most(against_best[name], limit) for name, limit in limits.items()},
    **about,
)

# %%
nb.claim(
    "forecast-no-loss",
    "This report",
    "No tuned rival measurably beats Forecast.",
    test="""In each of the eight worlds, the interval for its regret as a multiple of the strongest
    rival's starts at 1 or less.""",
    evidence=forecast.against(STRONGEST).only(*worlds),
    shown_in=["pooled-ratios", "what-to-use-when"],
    comparisons={name: nb.at_most(against_best[name].low, 1) for name in worlds},
    **about,
)

# %%
nb.claim(
    "forecast-against-pooled",
    "This report",
    "Forecast gives up little to Pooled, which is told more.",
    test="In each of the eight worlds it has at most 1.1 times Pooled's regret.",
    shown_in="forecast-against-rivals",
    **target(forecast, "Pooled", 1.1, worlds),
    **about,
)

# %%
nb.claim(
    "forecast-real-curves",
    "This report",
    "Forecast has at most 0.85 times the regret of the strongest tuned rival on real curves.",
    test="On semi-synthetic curves from the scoring half of one topic's articles, smoothed on both sides.",
    evidence=nb.times(races[REAL], "Forecast", rival[REAL]),
    shown_in=["pooled-ratios", "forecast-against-rivals"],
    **target(forecast, STRONGEST, 0.85, [REAL]),
    **about_real,
)

# %%
nb.claim(
    "forecast-past-only",
    "This report",
    "Forecast beats the strongest tuned rival on real curves that are smoothed from the past only.",
    test="On the same articles, with every rival tuned afresh, it has less regret.",
    evidence=nb.times(races[PAST], "Forecast", rival[PAST]),
    shown_in=["pooled-ratios", "forecast-against-rivals"],
    comparisons={PAST: nb.below(against_best[PAST], 1)},
    **about_real,
)

# %% [markdown]
# Pooled has four targets of its own.

# %%
nb.claim(
    "pooled-against-decaying-ucb",
    "This report",
    "Pooled has at most 0.6 times the regret of tuned Decaying-UCB.",
    test=f"""In the paper's world, at n = {paper.horizon:,} and {10 * paper.horizon:,}, against the
    better of its two clocks.""",
    shown_in="pooled-against-rivals",
    **target(pooled, "Decaying-UCB", 0.6, rivals.BUSY),
    **about,
)

# %%
quiet = races["a tenth of the traffic"]
nb.claim(
    "pooled-small-site",
    "This report",
    "Pooled beats tuned UCB on a small site.",
    test=f"At n = {quiet.world.horizon:,}, it has less regret.",
    evidence=nb.times(quiet, "Pooled", "UCB"),
    shown_in="pooled-against-rivals",
    comparisons={"Pooled ÷ UCB": nb.below(quiet.ratio("Pooled", "UCB"), 1)},
    **about,
)

# %%
nb.claim(
    "pooled-other-shapes",
    "This report",
    "Pooled is no worse than the strongest tuned rival with other decay shapes.",
    test="With exponential decay, and with rise then fall, it has at most 1.05 times the regret.",
    shown_in="pooled-against-rivals",
    **target(pooled, STRONGEST, 1.05, ["exponential decay", "rise, then fall"]),
    caveat="Both shapes are on its list of candidates, or nearly so.",
    **about,
)

# %%
nb.claim(
    "pooled-real-curves",
    "This report",
    "Pooled is no worse than the strongest tuned rival on real curves.",
    test="""On semi-synthetic curves from the scoring half of the articles, it has at most 1.05 times
    the regret.""",
    evidence=nb.times(races["real curves"], "Pooled", rival["real curves"]),
    shown_in="pooled-against-rivals",
    comparisons={"Pooled ÷ its rival": nb.at_most(pooled.ratios["real curves"][STRONGEST], 1.05)},
    **about_real,
)

# %% tags=["hide-input"]
new = nb.record("Forecast", STRONGEST, {k: races[k] for k in unseen}, noun="unseen world")
old = nb.record("Forecast", STRONGEST, {k: races[k] for k in familiar}, noun="familiar world")
wins = [nb.some([k in each.wins for k in each.races], each.noun) for each in (new, old)]
lost = [*new.losses, *old.losses]
victors = nb.listed(dict.fromkeys(rivals.in_full(rival[k]) for k in lost))
losses = nb.if_any(lost, f"It loses in {nb.count(len(lost), 'world')} ({{}}), to {victors}.")
summary = f"""Forecast beats the strongest tuned rival in {nb.listed(wins)}. {losses} {too_short}
    {real.untested}"""
nb.in_brief(summary, headline="Can a policy do without tuning?", about="forecast-unseen-worlds")

# %% [markdown]
# ## Exercises
#
# **1.** A new article is forecast as 1 click in 10 showings, and then gets no click at all. The leader's
# index is 0.1, $L = 4$ and $b = 0.5$. Leaving decay aside, when does Forecast stop showing it? What if all
# rates were ten times smaller, on a site with ten times the visitors?

# %% tags=["solution"]
hopeful = 1 + np.sqrt(1 * 4) / 2 + 4 / 2  # the top of the index
patience, at_low_rates = hopeful / 0.1 - 10, hopeful / 0.01 - 100
nb.say(f"""
    After $j$ showings its index is {hopeful:g}/(10 + $j$), which falls to 0.1 at $j$ = {patience:.0f}. On the
    other site $L$ is the same, the forecast is 1 click in 100 and the leader's index is 0.01, so it
    waits until $j$ = {at_low_rates:.0f}. Its patience scales with no constant being changed.
""")

# %% [markdown]
# **2.** Which part of Pooled is worth the most: refitting its prior (*pooling*), letting levels move
# (*drift*), or having the paper's curve on its list (*sqrt*)? Race it against `pooled:without=pooling` and
# the like.

# %% tags=["solution"]
parts = {name: rivals.ablation(stored, worlds[name], run_count, p.seed) for name in rivals.ABLATED}
parts[REAL] = rivals.ablation(real.stored, real.scoring, real.runs, real.seed)
rows = {
    k: {name: race.ratio(k, "Pooled") for name, race in parts.items()} for k in rivals.ABLATIONS
}
caption = "Pooled's regret without each part, as a multiple of the whole's."
nb.table("pooled-parts", rows, caption, corner="Pooled", formats=".2f")
