# %% [markdown]
# # Forecast: learning what articles are like
#
# *Why should the hundredth article be as much of a mystery as the first?*
#
# An editor who has watched a few dozen stories knows roughly how well a new one can do, how soon it
# will tire, and how often it will surprise. Decaying-UCB starts every article from nothing, and makes up
# for it with a multiplier that must be tuned for each site. Forecast learns the editor's experience from
# the clicks. It is this report's own policy. It has nothing to tune, is told neither the horizon nor the
# world's time scale, and has **no proved bound**.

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
# ## One article: follow the trend
#
# Start from the typical article, whose click rate is $g(\text{age})^2$. The curve $g$ is shared by all. (We
# model the rate's square root, because the noise in the square root of a count hardly depends on the count.)
# A particular article is above or below that curve by its *level* $x$:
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
# that, however fast it forgets. Here is the whole filter, on a story that fades and is then revived.

# %%
ages = np.arange(0, 20_000, 200)
truth = 0.1 * np.exp(-ages / 3000) + 0.08 * np.exp(-(((ages - 12_000) / 2000) ** 2))
clicks = np.random.default_rng(p.seed).binomial(200, truth)

model = trend.Trends(n_arms=1)
model.settings[trend.TIME_SCALE] = np.log(2000)  # τ, by hand for now
model.settings[trend.POWER] = 1  # a pace that does not slow
model.restart()
forecasts = []
for age, count in zip(ages, clicks, strict=True):
    level, _, variance, *_ = model.ahead(0, age)  # predict
    forecasts.append(model.as_counts(level, variance, model.height(age)))
    model.absorb(0, age, 200, count)  # correct

# %% tags=["hide-input"]
k, N = np.transpose(forecasts)
window = [np.nan, *(clicks[max(0, i - 10) : i].mean() / 200 for i in range(1, len(ages)))]
ax = nb.plots.figure(height=3)
nb.plots.line(ax, ages, truth, color=nb.plots.BLACK, linestyle=":", label="truth")
nb.plots.line(ax, ages, window, color=nb.plots.BROWN, linestyle="--", label="last 10 batches")
nb.plots.line(ax, ages, k / N, color=nb.plots.BLUE, label="the filter")
ax.fill_between(ages, (k - np.sqrt(k)) / N, (k + np.sqrt(k)) / N, color=nb.plots.BLUE, alpha=0.2)
ax.set(xlabel="age (rounds)", ylabel="click rate", ylim=(0, 0.14))
nb.plots.short_ticks(ax.xaxis)
nb.plots.legend(ax)
errors = [np.sqrt(np.mean((each[1:] - truth[1:]) ** 2)) for each in (k / N, np.array(window))]
nb.show(
    ax,
    "one-trend",
    f"""An average runs behind a trend. Each line foretells the next batch of 200 showings; the band is
    one standard deviation. The filter's typical error in the click rate is {errors[0]:.3f} here, and the
    window's is {errors[1]:.3f}.""",
    alt="A click rate that falls and revives, with the filter's forecast and a lagging average.",
    settings=[],
)

# %% [markdown]
# ## All the articles: fit the filter
#
# The filter has settings: the curve $g$, the time scale $\tau$ and how the pace slows, the pulls $\kappa$
# and $\rho$, the slope's size, and how much articles differ at birth. We could tune them by regret, but that
# takes many runs of a site that has only one. Instead, notice that the filter makes a prediction before
# every batch, and so gives a probability to the clicks that came. **Choose the settings that would have
# predicted the site's own clicks best.** This is *empirical Bayes*, and every article adds to the evidence.
#
# :::{prf:algorithm} Forecast
# :label: algorithm-forecast
# :nonumber:
# In round $t$:
#
# 1. Every $\sqrt t / 2$ rounds, and when an article arrives or leaves, correct each article's filter by its
#    new clicks. Then predict its rate, as $k$ clicks in $N$ showings.
# 2. Whenever $t$ has grown by 40%, take one Newton step towards the settings that best predict the batches
#    so far, and filter them all again.
# 3. Show the article with the largest $\big(k + \tfrac12\sqrt{kL} + \tfrac12 L\big) / N$, and add the outcome
#    to its $k$ and $N$. Here $L = \log(2 + \text{clicks per article so far})$.
# :::
#
# The index counts clicks, so it serves whether rates are near 1% or 10%, and it explores more where a good
# article is worth more. The fit starts from a prior on the settings, which we chose during development; it
# guesses that $\tau$ is a twentieth of the rounds so far. The site's clicks can overrule it.
#
# ### What it learns
#
# Let Forecast play one run with each of three decay curves, and then look inside it.

# %%
rounds, trained = min(paper.horizon, 10**6), {}
for shape in "sqrt", "exponential", "rise-fall":
    world = db.NewsWorld(horizon=rounds, shape=shape)
    articles, policy = world.drawn(p.seed, 0), decaying.Forecast(world.setting())
    studies.simulate(world, lambda setting, made=policy: made, p.seed, 0)
    trained[shape] = articles, policy

# %% tags=["hide-input"]
ax, shares = nb.plots.figure(height=3), np.linspace(0, 0.1, 60)
colours = nb.plots.BLUE, nb.plots.ORANGE, nb.plots.GREEN
misses = []
for (shape, (articles, policy)), colour in zip(trained.items(), colours, strict=True):
    expected, average = [], []
    policy.restart()  # forget each article, and keep the settings
    for age in shares * rounds:
        level, _, variance, *_ = policy.ahead(0, age)
        expected.append(np.divide(*policy.as_counts(level, variance, policy.height(age))))
        average.append(
            np.mean([articles.rate(t + age, 0, i) for i, t in enumerate(articles.birth)])
        )
    nb.plots.line(ax, shares, expected, color=colour, label=shape)
    nb.plots.line(ax, shares, average, color=colour, linestyle=":")
    misses.append(np.mean(np.abs(np.subtract(expected, average))))
ax.set(xlabel="age ÷ horizon", ylabel="click rate", ylim=(0, None))
nb.plots.legend(ax)
nb.show(
    ax,
    "learnt-prior",
    f"""What Forecast expects of an article that it has never shown (solid), beside the true average
    (dotted), after one run with n = {rounds:,}. It was given no list of shapes. The worst of the
    three is off by {max(misses):.3f} in click rate, on average.""",
    alt="Learnt and true average click rates against age, for three decay curves.",
    settings="horizon",
)

# %% [markdown]
# ## Pooled, a simpler relative
#
# Pooled, our other policy, follows no trend. It gives each article a fixed level with a Gamma prior, times
# one of 96 listed curves: six shapes at 16 time scales. It weighs the curves by the article's clicks, and
# refits the prior to all the articles. The level may also drift, by as much as predicts best. Pooled must be
# told the horizon, and its list holds, or nearly holds, the shape of each of the eight worlds below.
#
# ## Results
#
# We developed both on seed 900, in most of the [eight worlds](decaying_stress.ipynb) and on the
# [real curves'](decaying_real.ipynb) *tuning* half. The default results use other seeds and the scoring half.
# Only after Forecast was frozen did we write three more worlds, marked with a star:
#
# - **daily cycles**: articles fade over two days, and each one's readers wake and sleep at their own hours;
# - **revivals**: half of the articles jump up again without warning;
# - **no decay**: articles arrive, and never change or leave.
#
# Every rival is tuned for each world. Ours are not.

# %%
tuned = {k: rivals.with_forecast(stored, world, run_count, p.seed) for k, world in worlds.items()}
tuned["real curves"] = rivals.with_forecast(
    real.stored, real.scoring, real.runs, real.seed, real.tuning
)
stored_unseen = studies.StoredRuns("unseen", stored.fresh, checked=stored.checked)
starred = {f"{name} ★": world for name, world in studies.unseen.worlds(paper.horizon).items()}
for name, world in starred.items():
    tuned[name] = rivals.with_forecast(stored_unseen, world, run_count, p.seed)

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

# %% tags=["hide-input"]
against_best = {name: row[STRONGEST] for name, row in forecast.ratios.items()}
ax = nb.plots.figure(height=3.2)
nb.plots.ranking(ax, against_best, color=nb.plots.look("Forecast")["color"], marker="X")
ax.axvline(1, color=nb.plots.BLACK)
ax.set(xlabel="Forecast's regret ÷ the strongest rival's", xlim=(0, None))
nb.show(
    ax,
    "pooled-ratios",
    f"""Forecast against the strongest tuned rival in each world; left of the line, Forecast is better.
    The real curves are semi-synthetic. {too_short}""",
    alt="Forecast's regret relative to the strongest tuned rival, in twelve worlds.",
)
for name, record in {"forecast-against-rivals": forecast, "pooled-against-rivals": pooled}.items():
    caption = f"{record.who}'s regret as a multiple of each other policy's; below 1 favours it."
    nb.table(name, record.ratios, caption, corner="world", formats=".2f")

# %% tags=["hide-input"]
parts = {name: rivals.ablation(stored, worlds[name], run_count, p.seed) for name in rivals.ABLATED}
parts["real curves"] = rivals.ablation(real.stored, real.scoring, real.runs, real.seed)
nb.table(
    "pooled-parts",
    {k: {name: r.ratio(k, "Pooled") for name, r in parts.items()} for k in rivals.ABLATIONS},
    """What Pooled's parts are worth: its regret without each, as a multiple of the whole's. Without
    *pooling* its prior is never refitted, without *drift* levels stand still, and without *sqrt* the
    paper's curve is missing from its list.""",
    corner="Pooled",
    formats=".2f",
)

# %% tags=["referee"]
stores = {"Eight worlds": stored, "Real curves": real.stored, "★ worlds": stored_unseen}
nb.say("\n".join(f"- **{name}.** {store.provenance()}" for name, store in stores.items()))

# %% [markdown]
# ## What to use when

# %% tags=["hide-input"]
in_full = {
    "No features": "featureless Decaying-UCB",
    "Decaying-UCB, global clock": "global-clock Decaying-UCB",
    "RAW-UCB, small rates": "small-rate RAW-UCB",
}
rows = {}
for name, (race, _, settings) in tuned.items():
    best, strongest = [in_full.get(k, k) for k in nb.leaders(race)], rival[name]
    rows[name] = {
        "use": nb.listed(best[:3], word="or"),
        "Forecast's regret": race.mean("Forecast"),
        "Pooled's regret": race.mean("Pooled"),
        "rival's regret": race.mean(strongest),
        "strongest rival, as tuned": f"{in_full.get(strongest, strongest)} ({settings[strongest]})",
    }
marked = [name for name, each in tuned.items() if "†" in each.settings[rival[name]]]
nb.table(
    "what-to-use-when",
    rows,
    f"""Find the row most like your site. *Use* names the policy that loses the fewest clicks, then up to two
    that cannot be told from it. A rival needs the settings shown, where memory and scale are shares of the
    horizon. They were tuned for that row, which a live site cannot do. Forecast and Pooled have none, but
    were developed on worlds like those with no ★. The paper's world has {paper.arms} articles and
    {paper.horizon:,} rounds, and the real curves are semi-synthetic.
    {nb.if_any(marked, "A † marks a value at the edge of those tried.")}""",
    corner="world",
    headline=not too_short,
)

# %% [markdown]
# Forecast expects articles to change, and keeps checking on them. Where none ever does, those checks are
# wasted. With few clicks it also has to learn what a tuned Gamma-Poisson is given: the prior.
#
# Both of ours cost more to compute than the others (`make bench` says how much), and need a steady supply
# of articles that resemble each other: a handful gives little to learn from.
#
# ## Verdict
#
# We set Forecast four targets.


# %% tags=["hide-input"]
def target(record, against, limit, names):
    """A claim that its regret is at most `limit` times that policy's, in each of these worlds."""
    ratios = {name: row[against] for name, row in record.only(*names).ratios.items()}
    worst_first = sorted(ratios, key=lambda name: -ratios[name].mean)[:3]
    said = nb.listed(f"{ratios[name]:.2f} ({name})" for name in worst_first)
    return {
        "evidence": f"From the worst down, the ratios are {said}.",
        "comparisons": {name: nb.at_most(ratio, limit) for name, ratio in ratios.items()},
    }


about = {"settings": ["horizon"], "untested": too_short}
about_real = {"settings": real.settings, "untested": real.untested}
on_real = nb.times(races["real curves"], "Forecast", rival["real curves"])
nb.claim(
    "forecast-real-curves",
    "This report",
    "Forecast has at most 0.85 times the regret of the strongest tuned rival on real curves.",
    test="On semi-synthetic curves from the scoring half of the articles.",
    evidence=on_real,
    shown_in=["pooled-ratios", "forecast-against-rivals"],
    comparisons={"Forecast ÷ the strongest rival": nb.at_most(against_best["real curves"], 0.85)},
    **about_real,
)

# %% tags=["hide-input"]
nb.claim(
    "forecast-against-pooled",
    "This report",
    "Forecast gives up little to Pooled, which is told more.",
    test="In each of the eight worlds it has at most 1.1 times Pooled's regret.",
    shown_in="forecast-against-rivals",
    **target(forecast, "Pooled", 1.1, worlds),
    **about,
)

# %% tags=["hide-input"]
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

# %% tags=["hide-input"]
nb.claim(
    "forecast-unseen-worlds",
    "This report",
    "Forecast holds up in worlds that it was not made for.",
    test="In the three written after it was frozen, it has at most 1.1 times the strongest rival's regret.",
    shown_in=["pooled-ratios", "forecast-against-rivals"],
    **target(forecast, STRONGEST, 1.1, starred),
    **about,
)

# %% [markdown]
# Pooled has four of its own.

# %% tags=["hide-input"]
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

# %% tags=["hide-input"]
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

# %% tags=["hide-input"]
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

# %% tags=["hide-input"]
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
overall = forecast.against(STRONGEST)
victors = dict.fromkeys(in_full.get(rival[name], rival[name]) for name in overall.losses)
summary = f"""
    Our own policy has nothing to tune. {overall} {nb.if_any(victors, "It is beaten there by {}.")}
    On semi-synthetic real curves, {on_real}. {too_short} {real.untested}
"""
nb.in_brief(summary, headline="Learning across articles", about="pooled-ratios")

# %% [markdown]
# ## Exercises
#
# **1.** A new article is forecast as 1 click in 10 showings, and then gets no click at all. The leader's
# index is 0.1, and $L = 4$. Leaving decay aside, when does Forecast stop showing it? What if all rates were
# ten times smaller, on a site with ten times the visitors?

# %% tags=["solution"]
hopeful = 1 + np.sqrt(1 * 4) / 2 + 4 / 2  # the top of the index
patience, at_low_rates = hopeful / 0.1 - 10, hopeful / 0.01 - 100
nb.say(f"""
    After $j$ showings its index is {hopeful:g}/(10 + $j$), which falls to 0.1 at $j$ = {patience:.0f}. On the
    other site $L$ is the same, the forecast is 1 click in 100 and the leader's index is 0.01, so it
    waits until $j$ = {at_low_rates:.0f}. Its patience scales with no constant being changed.
""")
