# %% [markdown]
# # Real attention curves
#
# *Do real articles fade the way the paper assumes?*
#
# Every curve so far came from a formula. A real story may be ignored overnight, picked up in the
# morning and revived by a follow-up. Nuno Moniz and Luís Torgo recorded how often news articles were
# shared on Facebook, every 20 minutes for their first two days {cite:p}`moniz2018`. This chapter
# compares those curves with the paper's law, and builds a world out of them.

# %%
import numpy as np

from driftbandits import notebook as nb
from driftbandits.logs.news_popularity import HOURS, LAWS, LEAST_SHARES, click_curves
from driftbandits.notebook.kinds import File, Horizon, Profile, Runs, Seed
from driftbandits.races.families import families
from driftbandits.studies import rival_words, rivals

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
data: File = None  # the publisher's Facebook_Palestine.csv; without it, stored results are shown
horizon: Horizon = None  # a million
runs: Runs = None  # 60

# %%
p = nb.parameters(globals(), "decaying_real")
real = rival_words.real(p)
summary = real.summary

# %% [markdown]
# ## The data
#
# The data set is *News Popularity in Multiple Social Media Platforms*, number 432 in the UCI Machine
# Learning Repository ([doi:10.24432/C5H029](https://doi.org/10.24432/C5H029), licence CC BY). We use
# one topic's file, which is not part of this project. To recompute the chapter, download it and run
#
# ```sh
# driftbandits report decaying_real -p data Facebook_Palestine.csv
# ```
#
# The file holds running totals, and an article's first recorded total is a backlog. So we keep the
# articles that were tracked within their first hour, and take differences from there.

# %% tags=["hide-input"]
if p.data:
    nb.say(f"This build reads {nb.verbatim(p.data)}.")
else:
    nb.say("""
        This build was not given the file. It shows **stored results** for `Facebook_Palestine.csv`,
        which the other parameters do not change.
    """)
nb.say(f"""
    We keep {summary["articles"]:,} articles, of which {summary["popular"]:,} gain at least
    {LEAST_SHARES} more shares. Call those *popular*.
""")

# %% [markdown]
# ## How real articles fade

# %% tags=["hide-input"]
edges = np.array(HOURS)
by_age = [nb.stats.Estimate(*row) for row in summary["by_age"]]
average, peaks = nb.plots.figure(1, 2)
dots = {"color": nb.plots.BLACK, "marker": "o", "linestyle": ""}
nb.plots.points(average, (edges[1:] + edges[:-1]) / 2, by_age, "data", **dots)
hours = np.linspace(1, 48, 100)
looks = [(nb.plots.BLUE, "-"), (nb.plots.ORANGE, "--")]
for (name, law), (colour, dashes) in zip(LAWS.items(), looks, strict=True):
    fitted = law(hours, *summary["fits"][name]["parameters"])
    nb.plots.line(average, hours, fitted, color=colour, linestyle=dashes, label=name)
average.set(
    xlabel="age (hours)", ylabel="shares an hour", ylim=(0, None), title="The average article"
)
widths = np.diff(edges)
peaks.bar(edges[:-1], summary["peaks"] / widths, widths, align="edge", color=nb.plots.GREY)
peaks.set(
    xlabel="age at the peak (hours)", ylabel="articles per hour of age", title="When each one peaks"
)
nb.plots.legend(average)
late = nb.stats.proportion(np.repeat(edges[:-1] >= 6, summary["peaks"]))
fit = {name: found["r2"] for name, found in summary["fits"].items()}
nb.show(
    average,
    "real-fading",
    f"""Left: mean shares an hour, with 95% intervals over {summary["articles"]:,} articles. Fitted to
    the 20-minute means, the paper's square-root law has R² = {fit["square root"]:.2f} and an
    exponential {fit["exponential"]:.2f}. Right: of the {late.n:,} popular articles, {late:.0%} peak
    after hour 6; the paper's curve peaks at birth, though noise and the time of day also move a
    measured peak. Data: Moniz and Torgo.""",
    alt="Mean shares an hour against age with two fitted curves, and a histogram of the age at the peak.",
)

# %% tags=["hide-input"]
if real.gains is not None:
    curves = click_curves(real.gains)
    ax = nb.plots.figure(height=2.8)
    picks = np.random.default_rng(p.seed).permutation(len(curves))[:8]
    ax.plot(np.linspace(1, 48, curves.shape[1]), curves[picks].T, linewidth=1)
    ax.set(xlabel="age (hours)", ylabel="click rate")
    nb.show(
        ax,
        "sample-curves",
        f"{len(picks)} of the smoothed curves, drawn at random. Each line is one article.",
        alt="Single articles' click rates against their age.",
    )

# %% [markdown]
# ## A semi-synthetic world
#
# We smooth each popular article's curve with a Gaussian of two hours, which favours no policy's
# features. We scale the curves so that the 99th percentile becomes a click rate of 0.15, and cap them
# there. A run lasts ten days and draws 100 articles: 20 at the start and the others at random times.
# Each retires when its curve ends.
#
# This world is **semi-synthetic**. Shares are not clicks, nobody counted how often an article was seen,
# and the pool was chosen for being popular. The shapes are real; the visitors are not.
#
# The policies and their tuning are [as before](decaying_stress.ipynb), except that there is no true time
# scale to give Decaying-UCB and D-LinUCB, so that is tuned too. Half of the articles serve for tuning and
# the other half for scoring. RAW-UCB assumes that rates never rise, and these do.

# %%
race, chosen = rivals.tuned_race(real.stored, real.scoring, real.runs, real.seed, real.tuning)
clock, rival = nb.leaders(race, rival_words.CLOCKS)[0], nb.leaders(race, rival_words.OTHERS)[0]
ratio = race.ratio(clock, rival)  # the better clock against the strongest rival

# %% tags=["hide-input"]
ladders = families(real.scoring)
labels = list(ladders)
settings = {k: rival_words.tuned_to(chosen[k], ladders[k]) for k in labels}
outcome, run_count = rival_words.spoken(nb.times(race, clock, rival)), rival_words.runs_in(race)
nb.show(
    rival_words.rankings({"real curves": race}, labels),
    "real-ranking",
    f"""On the scoring articles, {outcome}. The points are regrets at n = {real.scoring.horizon:,},
    {rival_words.over(race)}. They are for this pool of articles, which the runs
    share. {real.stored.provenance()}""",
    alt="The tuned policies ranked by regret on real attention curves.",
)
nb.table(
    "real-regrets",
    {k: {"regret": race.mean(k), "tuned to": settings[k]} for k in labels},
    f"""Each policy's regret over {run_count}, and the setting that the tuning articles chose.
    {rival_words.edge_note(settings.values())}""",
    corner="policy",
)

# %% [markdown]
# ## Verdict

# %% tags=["hide-input"]
compared = dict.fromkeys([rival, nb.leaders(race, rival_words.CURVELESS)[0], "UCB"])
evidence = rival_words.multiples((race, clock, label, "") for label in compared)
nb.claim(
    "real-traffic",
    "Paper 1",
    "The algorithm should beat others on real traffic.",
    test="On semi-synthetic curves from real shares, its better clock beats the strongest tuned rival.",
    evidence=f"{evidence.removesuffix('.')} ({run_count}).",
    shown_in=["real-ranking", "real-regrets"],
    comparisons={"Decaying-UCB ÷ the strongest rival": nb.below(ratio, 1)},
    settings=real.settings(),
    untested=rival_words.not_rerun(p),
)
result = f"""
    In a semi-synthetic world of real attention curves, against the strongest tuned rival, {outcome}
    ({run_count}). {rival_words.not_rerun(p)}
"""
nb.in_brief(f"{late.mean:.0%} of popular articles peak after their sixth hour. {result}")
nb.finding(f"**Real articles.** {result}", about="real-traffic")

# %% [markdown]
# ## Exercise
#
# Decaying-UCB has features, and a policy that forgets has none. What can forgetting do that a fitted
# curve cannot? What do the races against *No features* and D-LinUCB say?

# %% tags=["solution"]
gap = race.difference("Decaying-UCB", "No features")
nb.say(f"""
    All the paper's features flatten with age. Once an old article has been judged, its features
    hardly move, so its bonus hardly grows and a revival goes unseen. Forgetting makes the bonus
    grow back whatever the age. Here {nb.ahead("Decaying-UCB", "its featureless version", gap)}.
    Features and forgetting can also be joined:
    {nb.times(race, "D-LinUCB", "Decaying-UCB")}.
""")
