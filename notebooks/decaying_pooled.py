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
from driftbandits import notebook as nb
from driftbandits.decaying.policies import trend
from driftbandits.decaying.policies.forecast import Forecast
from driftbandits.loop import play_run
from driftbandits.notebook.kinds import File, Horizon, Profile, Runs, Seed
from driftbandits.studies import rival_words, rivals, unseen
from driftbandits.studies.stored_runs import StoredRuns

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = None  # a million if the runs are stored, and otherwise what the profile affords
runs: Runs = None
data: File = None  # the News Popularity file; without it, the real curves are stored results

# %%
p = nb.parameters(globals(), "decaying_pooled")
stored, worlds, run_count = rival_words.synthetic(p)
paper, real = worlds[rivals.PAPER], rival_words.real(p)
too_short, not_rerun = rival_words.too_short(p, paper), rival_words.not_rerun(p)  # empty by default

# %% [markdown]
# ## One article: follow the trend
#
# Write an article's click rate as
#
# $$
# \mu = \big(g(\text{age})\,(1 + x)\big)^2 .
# $$
#
# The curve $g$ is shared by all articles. The *level* $x$ says how far this one is above or below it,
# and has a *slope* $s$. (We model the rate's square root, because the noise in the square root of a count
# hardly depends on the count.) The slope wanders at random, and both are pulled back towards zero:
#
# $$
# dx = (s - \kappa x)\,du, \qquad ds = -\rho s\,du + \text{noise}.
# $$
#
# Here $u$ is the article's age on a time scale $\tau$, and its pace may slow as the article grows old.
# These equations are linear, so a *Kalman filter* can carry the means and variances of $x$ and $s$ through
# time. It alternates two steps.
#
# - **Predict.** Move $x$ along its slope, and let the variance grow. The rate now has a mean $m$ and a
#   variance $v$, which is as much as we would know from $k = m^2/v$ clicks in $N = m/v$ showings.
# - **Correct.** Add a new *batch* of showings to $N$, and its clicks to $k$. Whatever that does to the level,
#   the slope follows in proportion to their covariance.
#
# For example, let the forecast be 0.05, give or take 0.02. Then 100 showings bring 9 clicks.

# %%
m, v = 0.05, 0.02**2
k, N = m**2 / v, m / v
corrected = (k + 9) / (N + 100)

# %% tags=["hide-input"]
nb.say(f"""
    The forecast is worth {k:g} clicks in {N:g} showings, so the rate becomes {corrected:.3f}. The surprise
    was upward, so the filter also expects the rate to go on rising for a while. An average of past clicks
    never does that, however fast it forgets. Here is a story that fades and is then revived.
""")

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
    one standard deviation. In this one run the filter's typical error is {errors[0]:.3f} and the
    window's is {errors[1]:.3f}.""",
    alt="A click rate that falls and revives, with the filter's forecast and a lagging average.",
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
    articles, policy = world.drawn(p.seed, 0), Forecast(world.setting())
    play_run(articles, policy, seed=p.seed)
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
    three is off by {max(misses):.3f} on average.""",
    alt="Learnt and true average click rates against age, for three decay curves.",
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
races = {
    name: rivals.with_forecast(stored, world, run_count, p.seed) for name, world in worlds.items()
}
races["real curves"] = rivals.with_forecast(
    real.stored, real.scoring, real.runs, real.seed, real.tuning
)
stored_unseen = StoredRuns("unseen", stored.fresh)
starred = {
    f"{name} ★": rivals.with_forecast(stored_unseen, world, run_count, p.seed)
    for name, world in unseen.worlds(paper.horizon).items()
}
races |= starred

# %% [markdown]
# In each world we take Decaying-UCB's [better clock](decaying_stress.ipynb#three-stronger-rivals), and
# the strongest rival of any kind, which may be Decaying-UCB itself.

# %%
clock = {name: nb.leaders(race, rival_words.CLOCKS)[0] for name, race in races.items()}
rival = {name: rival_words.best_rival(race, "Forecast") for name, race in races.items()}
against_best = {name: race.ratio("Forecast", rival[name]) for name, race in races.items()}
against_pooled = {name: race.ratio("Forecast", "Pooled") for name, race in races.items()}

# %% tags=["hide-input"]
losses = [name for name, ratio in against_best.items() if ratio.side(1) > 0]
lost = {}
for name in losses:
    lost.setdefault(rival[name], []).append(rival_words.place(name))
to_whom = ", and ".join(f"to {label} {' or '.join(places)}" for label, places in lost.items())
record = f"Against the strongest tuned rival, Forecast {rival_words.record(against_best)}."
defeats = rival_words.spoken(f"It loses {to_whom}.") if 0 < len(losses) <= 4 else ""
all_runs = rival_words.runs_in(*races.values())
left, right = nb.plots.figure(1, 2, height=4.4, sharey=True, sharex=True)
for ax, ratios, name in (
    (left, against_best, "the strongest rival's"),
    (right, against_pooled, "Pooled's"),
):
    nb.plots.ranking(ax, ratios, color=nb.plots.BLACK, marker="X")
    ax.axvline(1, color=nb.plots.BLUE)
    ax.set(xlabel=f"÷ {name}")
left.set_xlim(0, None)
nb.show(
    left,
    "pooled-ratios",
    f"""{too_short} {record} {defeats} The points are its regret as a multiple of another policy's, with
    paired 95% intervals over {all_runs}; left of the line, Forecast is better. Rivals are picked with
    hindsight. The real curves are semi-synthetic.""",
    alt="Forecast's regret relative to the strongest tuned rival and to Pooled, in twelve worlds.",
)
stores = {"the eight worlds": stored, "real curves": real.stored, "the ★ worlds": stored_unseen}
nb.table(
    "pooled-against-rivals",
    {
        name: {
            "runs": race.mean("Pooled").n,
            "strongest rival": rival[name],
            "Forecast ÷ it": against_best[name],
            "Pooled ÷ it": race.ratio("Pooled", rival[name]),
            "Forecast ÷ Decaying-UCB": race.ratio("Forecast", clock[name]),
            "Pooled ÷ Decaying-UCB": race.ratio("Pooled", clock[name]),
        }
        for name, race in races.items()
    },
    f"""Ratios of regret, with paired 95% intervals. Decaying-UCB has its better clock.
    {rival_words.provenance(stores)}""",
    corner="world",
    formats={f"{a} ÷ {b}": ".2f" for a in ("Forecast", "Pooled") for b in ("it", "Decaying-UCB")},
)

# %% tags=["hide-input"]
parts = {name: rivals.ablation(stored, worlds[name], run_count, p.seed) for name in rivals.ABLATED}
parts["real curves"] = rivals.ablation(real.stored, real.scoring, real.runs, real.seed)
nb.table(
    "pooled-parts",
    {k: {name: r.ratio(k, "Pooled") for name, r in parts.items()} for k in rivals.ABLATIONS},
    f"""What Pooled's parts are worth: its regret without each, as a multiple of the whole's
    ({rival_words.runs_in(*parts.values())}). Without *pooling* its prior is never refitted, without *drift*
    levels stand still, and without *sqrt* the paper's curve is missing from its list.""",
    corner="Pooled",
    formats=".2f",
)

# %% [markdown]
# ## What to use when

# %% tags=["hide-input"]
rows = {}
for name, race in races.items():
    best = nb.leaders(race)
    names = [rival_words.spoken(label) for label in best]
    rows[name] = {
        "use": " or ".join(names[:3]) + f" or {len(best) - 3} more" * (len(best) > 3),
        **{k: race.mean(k) for k in ("Forecast", "Pooled")},
        "Decaying-UCB, better clock": race.mean(clock[name]),
        "strongest other rival": race.mean(nb.leaders(race, rival_words.OTHERS)[0]),
    }
nb.table(
    "what-to-use-when",
    rows,
    f"""Find the row most like your site. *Use* names the policy with the least regret, then any that
    cannot be told from it. The numbers are regrets with 95% intervals over {all_runs}. The paper's world
    has {paper.arms} articles and n = {paper.horizon:,}. All but Forecast and Pooled were tuned for their
    row, which a live site cannot do; those two were developed on worlds like the ones with no ★. The real
    curves are semi-synthetic.""",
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


# %% tags=["hide-input"]
def against(policy, labels, names):
    where = {k: f"{rival_words.place(k)} ({rival_words.runs_in(races[k])})" for k in names}
    return rival_words.multiples((races[k], policy, labels[k], where[k]) for k in names)


about = {"shown_in": ["pooled-ratios", "pooled-against-rivals"], "settings": ["horizon"]}
about_real = about | {"settings": real.settings(), "untested": not_rerun}
about["untested"] = too_short
nb.claim(
    "forecast-real-curves",
    "This report",
    "Forecast has at most 0.85 times the regret of the strongest tuned rival on real curves.",
    test="On semi-synthetic curves from the scoring half of the articles.",
    evidence=against("Forecast", rival, ["real curves"]),
    comparisons={"Forecast ÷ the strongest rival": nb.at_most(against_best["real curves"], 0.85)},
    **about_real,
)
worst = max(worlds, key=lambda name: against_pooled[name].mean)
nb.claim(
    "forecast-against-pooled",
    "This report",
    "Forecast gives up little to Pooled, which is told more.",
    test="In each of the eight worlds it has at most 1.1 times Pooled's regret.",
    evidence=f"{against('Forecast', {worst: 'Pooled'}, [worst])} That is its worst case.",
    comparisons={name: nb.at_most(against_pooled[name], 1.1) for name in worlds},
    **about,
)
worst = max(worlds, key=lambda name: against_best[name].mean)
nb.claim(
    "forecast-no-loss",
    "This report",
    "No tuned rival measurably beats Forecast.",
    test="""In each of the eight worlds, the interval for its regret as a multiple of the strongest
    rival's starts at 1 or less.""",
    evidence=against("Forecast", rival, [name for name in worlds if name in losses] or [worst]),
    comparisons={name: nb.at_most(against_best[name].low, 1) for name in worlds},
    **about,
)
nb.claim(
    "forecast-unseen-worlds",
    "This report",
    "Forecast holds up in worlds that it was not made for.",
    test="In the three written after it was frozen, it has at most 1.1 times the strongest rival's regret.",
    evidence=against("Forecast", rival, starred),
    comparisons={name: nb.at_most(against_best[name], 1.1) for name in starred},
    **about,
)

busy, quiet = rivals.BUSY, "a tenth of the traffic"
shaped, margin = ("exponential decay", "rise, then fall"), 1.05
pooled = {name: race.ratio("Pooled", rival[name]) for name, race in races.items()}
nb.claim(
    "pooled-against-decaying-ucb",
    "This report",
    "Pooled has at most 0.6 times the regret of tuned Decaying-UCB.",
    test=f"""In the paper's world, at n = {paper.horizon:,} and {10 * paper.horizon:,}, against the
    better of its two clocks.""",
    evidence=against("Pooled", clock, busy),
    comparisons={k: nb.at_most(races[k].ratio("Pooled", clock[k]), 0.6) for k in busy},
    **about,
)
nb.claim(
    "pooled-small-site",
    "This report",
    "Pooled beats tuned UCB on a small site.",
    test=f"At n = {worlds[quiet].horizon:,}, it has less regret.",
    evidence=against("Pooled", {quiet: "UCB"}, [quiet]),
    comparisons={"Pooled ÷ UCB": nb.below(races[quiet].ratio("Pooled", "UCB"), 1)},
    **about,
)
nb.claim(
    "pooled-other-shapes",
    "This report",
    "Pooled is no worse than the strongest tuned rival with other decay shapes.",
    test=f"With exponential decay, and with rise then fall, it has at most {margin} times the regret.",
    evidence=against("Pooled", rival, shaped),
    comparisons={name: nb.at_most(pooled[name], margin) for name in shaped},
    caveat="Both shapes are on its list of candidates, or nearly so.",
    **about,
)
nb.claim(
    "pooled-real-curves",
    "This report",
    "Pooled is no worse than the strongest tuned rival on real curves.",
    test=f"""On semi-synthetic curves from the scoring half of the articles, it has at most {margin}
    times the regret.""",
    evidence=against("Pooled", rival, ["real curves"]),
    comparisons={"Pooled ÷ the strongest rival": nb.at_most(pooled["real curves"], margin)},
    **about_real,
)
summary = f"""
    Our Forecast policy has nothing to tune. {record.replace("Forecast", "it")} {defeats}
    {against("Forecast", rival, ["real curves"])}
"""
nb.in_brief(too_short or f"{summary} {not_rerun}")
if not (too_short or not_rerun):
    nb.finding(f"**Learning across articles.** {summary}", about="pooled-ratios")

# %% [markdown]
# ## Exercise
#
# A new article is forecast as 1 click in 10 showings, and then gets no click at all. The leader's index is
# 0.1, and $L = 4$. Leaving decay aside, when does Forecast stop showing it? What if all rates were ten times
# smaller, on a site with ten times the visitors?

# %% tags=["solution"]
hopeful = 1 + np.sqrt(1 * 4) / 2 + 4 / 2  # the top of the index
patience, at_low_rates = hopeful / 0.1 - 10, hopeful / 0.01 - 100
nb.say(f"""
    After $j$ showings its index is {hopeful:g}/(10 + $j$), which falls to 0.1 at $j$ = {patience:.0f}. On the
    other site $L$ is the same, the forecast is 1 click in 100 and the leader's index is 0.01, so it
    waits until $j$ = {at_low_rates:.0f}. Its patience scales with no constant being changed.
""")
