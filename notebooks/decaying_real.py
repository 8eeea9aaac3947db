# %% [markdown]
# # Real attention curves
#
# *Do real articles fade the way the paper assumes?*
#
# Every curve so far came from a formula. A real story may be ignored overnight, picked up in the
# morning and revived by a follow-up. Nuno Moniz and Luís Torgo recorded how often news articles were
# shared on Facebook, every 20 minutes for two days {cite:p}`moniz2018`.

# %%
import numpy as np

from driftbandits import notebook as nb
from driftbandits import studies
from driftbandits.notebook.kinds import File, Horizon, Profile, Runs, Seed

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
data: File = None  # the publisher's Facebook_Palestine.csv, in place of stored results
horizon: Horizon = None  # a million
runs: Runs = None  # 60

# %%
p = nb.parameters(globals(), "decaying_real")
rivals = studies.rivals

# %% [markdown]
# ## From totals to a curve
#
# The file holds running totals, with −1 until an article is first seen. Here is a made-up row. Its first
# total is a backlog, and not 40 shares in 20 minutes, so we take differences only from there.

# %%
totals = np.array([-1, -1, 40, 42, 43, 49, 58, 61])
print("shares an hour:", 3 * np.diff(totals[totals >= 0]))

# %% [markdown]
# This story stalls and then takes off. We do the same for every article that was seen in its first hour.
#
# The data set is *News Popularity in Multiple Social Media Platforms*, number 432 in the UCI Machine
# Learning Repository ([doi:10.24432/C5H029](https://doi.org/10.24432/C5H029), licence CC BY). We use
# one topic's file, which is not part of this project. To recompute the chapter, download it and run
#
# ```sh
# driftbandits report decaying_real -p data Facebook_Palestine.csv
# ```

# %%
real = studies.real_curves(p)
summary = real.summary
nb.say(f"""
    {real.source} We keep {summary["articles"]:,} articles, of which {summary["popular"]:,} gain at least
    {studies.LEAST_SHARES} more shares. Call those *popular*.
""")

# %% [markdown]
# ## How real articles fade
#
# In [the paper's law](decaying_model.ipynb), an article with level $m$ and time scale $h$ has the rate
# $m / \sqrt{1 + \text{age}/h}$. That predicts two things. The average article should fade roughly
# along such a curve, and not like $m\,e^{-\text{age}/h}$, say. And each article should peak at birth.

# %%
edges, fits = np.array(studies.HOURS), summary["fits"]
by_age = [nb.stats.Estimate(mean, low, high, int(n)) for mean, low, high, n in summary["by_age"]]
late = nb.stats.proportion(np.repeat(edges[:-1] >= 6, summary["peaks"]))

# %% tags=["hide-input"]
average, peaks = nb.plots.figure(1, 2, height=3.2)
dots = {"color": nb.plots.BLACK, "marker": "o", "linestyle": ""}
nb.plots.points(average, (edges[1:] + edges[:-1]) / 2, by_age, "data", **dots)
hours, widths = np.linspace(1, 48, 100), np.diff(edges)
for (name, law), dashes in zip(studies.LAWS.items(), ["-", "--"], strict=True):
    average.plot(hours, law(hours, *fits[name]["parameters"]), dashes, label=name)
average.set(xlabel="age (hours)", ylabel="shares an hour", ylim=(0, None), title="The average")
peaks.bar(edges[:-1], summary["peaks"] / widths, widths, align="edge", color=nb.plots.GREY)
peaks.set(xlabel="age at peak (hours)", ylabel="articles per hour of age")
peaks.set(title=f"{late.mean:.0%} peak after hour 6")
nb.plots.legend(average)
caption = """How the average article fades, with two fitted laws (left), and when the popular ones peak
    (right). Data: Moniz and Torgo."""
alt = "Mean shares an hour against age with two fitted curves, and a histogram of the age at the peak."
nb.show(average, "real-fading", caption, alt=alt, unit="article", settings=[])

# %%
nb.say(f"""
    The square root explains {fits["square root"]["r2"]:.0%} of the variance of the 20-minute means, and
    the exponential {fits["exponential"]["r2"]:.0%}. And {late.mean:.0%} of popular articles peak after
    their sixth hour (95% interval {late.low:.0%} to {late.high:.0%}), though noise and the time of day
    also move a measured peak.
""")

# %% [markdown]
# ## A semi-synthetic world
#
# Can a policy have the wrong law and still choose well? To find out, we turn shares into click rates:
#
# 1. Smooth each popular article's curve with a Gaussian whose standard deviation is two hours.
#    A burst then ramps up before it happens, which may help a policy that follows trends. So a second
#    version smooths *from the past only*, with one half of a Gaussian that is twice as wide.
# 2. Scale the curves so that the 99th percentile becomes a click rate of 0.15, and cap them there.
# 3. Draw 100 articles for a run of ten days: 20 at the start and the others at random times. Each
#    retires when its curve ends.
#
# This world is **semi-synthetic**. Shares are not clicks, nobody counted how often an article was seen,
# and the pool was chosen for being popular. The shapes are real; the visitors are not. And they are
# from **one topic** on one platform, so other news may behave otherwise.

# %% tags=["hide-input"]
if real.gains is not None:  # single curves are not among the stored results
    curves = np.random.default_rng(p.seed).permutation(studies.click_curves(real.gains))[:8]
    ax = nb.plots.figure(height=2.8)
    ax.plot(np.linspace(1, 48, curves.shape[1]), curves.T, linewidth=1)
    ax.set(xlabel="age (hours)", ylabel="click rate")
    caption = (
        "Some of the curves, smoothed on both sides and drawn at random. Each line is one article."
    )
    nb.show(ax, "sample-curves", caption, alt="Articles' click rates against age.", settings=[])

# %% [markdown]
# ## The race
#
# The policies and their tuning are [as before](decaying_stress.ipynb), but there is no true time scale to
# give Decaying-UCB and D-LinUCB, so that is tuned too. Half of the articles serve for *tuning*, and the other
# half for *scoring*. RAW-UCB assumes that rates never rise, but these do.

# %%
tuned = rivals.tuned_race(real.stored, real.scoring, real.runs, real.seed, real.tuning)
retuned = rivals.tuned_race(real.stored, real.past_scoring, real.runs, real.seed, real.past_tuning)
race, past = tuned.results, retuned.results

axes = studies.rankings({"both sides": race, "past only": past}, list(race))
caption = f"""Regret on the scoring articles in {real.scoring.horizon:,} rounds, with each way of
    smoothing. Every run draws from this one pool."""
alt = "The tuned policies' regrets on real attention curves."
nb.show(axes, "real-ranking", caption, alt=alt, settings=real.settings)

# %% tags=["referee"]
rows = {label: {"regret": race.mean(label), "tuned to": tuned.settings[label]} for label in race}
note = studies.edge_note(tuned.settings.values())
caption = f"Regrets with smoothing on both sides, and what the tuning articles chose. {note}"
nb.table("real-regrets", rows, caption, corner="policy", settings=real.settings)
nb.say(real.stored.provenance())

# %% [markdown]
# In the stored results with smoothing on both sides, the two UCBs that only forget lead, though they
# trailed in most of the synthetic worlds. D-LinUCB is close behind.
#
# ## Verdict
#
# The paper expects its algorithm to win on real traffic. We give it
# [its better clock](decaying_stress.ipynb#three-stronger-rivals).

# %%
duel, rival = (
    nb.with_best(race, {"Decaying-UCB": rivals.CLOCKS}),
    nb.leaders(race, rivals.OTHERS)[0],
)
result = f"{nb.times(duel, 'Decaying-UCB', rival)}, its strongest tuned rival."
rematch, next_rival = (
    nb.with_best(past, {"Decaying-UCB": rivals.CLOCKS}),
    nb.leaders(past, rivals.OTHERS)[0],
)
again = f"Smoothed from the past only, {nb.times(rematch, 'Decaying-UCB', next_rival)}."
nb.claim(
    "real-traffic",
    "Paper 1",
    "The algorithm should beat others on real traffic.",
    test="""On semi-synthetic curves from real shares, smoothed either way, its better clock beats the
    strongest tuned rival.""",
    evidence=f"{result} Against the paper's own rival, {nb.times(duel, 'Decaying-UCB', 'UCB')}. {again}",
    shown_in=["real-ranking", "real-regrets"],
    comparisons={
        f"Decaying-UCB ÷ {rival}": nb.below(duel.ratio("Decaying-UCB", rival), 1),
        f"÷ {next_rival}, past only": nb.below(rematch.ratio("Decaying-UCB", next_rival), 1),
    },
    settings=real.settings,
    untested=real.untested,
)
brief = f"""In a semi-synthetic world of real attention curves from one topic, {result}
    From {nb.sample_size(race)}. {real.untested}"""
nb.in_brief(brief, headline="Does Decaying-UCB win on real articles?", about="real-traffic")

# %% [markdown]
# ## Exercises
#
# **1.** What can forgetting do that a fitted curve cannot? What do the races against *No features* and
# D-LinUCB say?

# %% tags=["solution"]
pair = race.renamed({"Decaying-UCB": "Decaying-UCB", "its featureless version": "No features"})
nb.say(f"""
    All the paper's features flatten with age, so an old article's bonus hardly grows and a revival goes
    unseen. Forgetting makes the bonus grow back at any age. Here {nb.versus(pair, *pair)}. With both
    features and forgetting, {nb.times(race, "D-LinUCB", "Decaying-UCB")}.
""")
