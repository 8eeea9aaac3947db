# %% [markdown]
# # Try your own click log
#
# *Does decay matter on your traffic, and what should you run?*
#
# You plot your site's click rate against the age of the article, and it hardly falls. No decay, then?
# Not so fast. Your editors drop weak stories early, so the old articles in that plot are the good ones.
# This chapter separates ageing from that changing mix and from position on the page, and then races
# policies on your articles.

# %%
import numpy as np

import driftbandits as db
from driftbandits import notebook as nb

from driftbandits.notebook.kinds import (  # isort: skip
    DateOrder, Encoding, File, Horizon, Policies, Profile, Runs, Seed
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
log: File = None  # a CSV, TSV, Excel or Parquet file; by default, a generated example
time_column: str = None  # these five are needed only for unusual names
item_column: str = None
clicks_column: str = None
impressions_column: str = None
position_column: str = None
date_order: DateOrder = None  # dmy or mdy, for dates such as 01/02/2024
time_format: str = None  # a strptime pattern, such as %y%m%d
cumulative: bool = None  # True if the counts are running totals
encoding: Encoding = None  # needed only beyond UTF-8, UTF-16 and Windows-1252
policy: Policies = None  # more policies to race
horizon: Horizon = None  # the log's impressions, up to a million
runs: Runs = None

# %%
p = nb.parameters(globals(), "own_log", runs=(4, 12, 40))

# %% [markdown]
# ## The log
#
# A log calls an arm an *item*, and a showing an *impression*. It needs a time, an item and clicks, in
# one row for each impression, or as counts with an impressions column. If you have the position on
# the page, give that too. Either command reads it:
#
# ```sh
# driftbandits run log clicks.csv
# driftbandits report own_log -p log clicks.csv
# ```

# %%
roles = "time_column", "item_column", "clicks_column", "impressions_column", "position_column"
forms = "date_order", "time_format", "cumulative", "encoding"
options = {name: getattr(p, name) for name in roles + forms}
traffic = db.ClickLog(p.log, **options) if p.log else db.ClickLog.example(p.seed)
by_age = traffic.by_age()

# %% tags=["hide-input"]
source = nb.verbatim(p.log) if p.log else "a **generated example**, not real traffic"
reading = nb.verbatim(traffic.reading, quoted=True)
nb.say(f"This build reads {source}. {reading}\n\n{traffic.overview}")
nb.table(
    "first-rows",
    {
        number: {nb.verbatim(name): nb.verbatim(str(cell)[:200]) for name, cell in row.items()}
        for number, row in enumerate(traffic.sample.to_dict("records"), start=1)
    },
    "The log's first rows, in the columns that were read.",
    corner="row",
    settings=[],
)
nb.table(
    "most-clicked",
    {
        rank: {
            "item": nb.verbatim(row.item[:200]),
            "clicks": row.clicks,
            f"life ({traffic.unit})": row.life,
            "there at the start": row.there_at_start,
        }
        for rank, row in enumerate(traffic.by_item().head().itertuples(), start=1)
    },
    "The most clicked items.",
    corner="rank",
    settings=[],
)

# %% [markdown]
# ## Click rate by age
#
# Two articles show the problem. Each gets 1,000 impressions a day. A strong one earns 100 clicks on its
# first day and 60 on its second. A weak one earns 20 and is dropped. Taken *overall*, with the
# articles lumped together, the rate is
# 6% on both days. *Within* the one article that can tell us, it fell to 0.6 of what it was.
#
# The remedy is to give each item its own level, and fit
# $\text{clicks} \approx \text{impressions} \times \text{level}_{\text{item}} \times g_{\text{age}}$.
# Each of the two factors is easy to fit once the other is known, so take turns.


# %%
def second_day_over_first(clicks, impressions):
    """Overall and within items, from tables with a row for each item and a column for each day."""
    clicks, impressions, g = np.array(clicks), np.array(impressions), np.ones(2)
    for _ in range(100):
        level = clicks.sum(axis=1) / (impressions @ g)
        g = clicks.sum(axis=0) / (level @ impressions)
    overall = clicks.sum(axis=0) / impressions.sum(axis=0)
    return f"{overall[1] / overall[0]:.2f} overall and {g[1] / g[0]:.2f} within items"


print(second_day_over_first([[100, 60], [20, 0]], [[1000, 1000], [1000, 0]]))

# %% tags=["hide-input"]
ax, middles = nb.plots.figure(), (by_age.age_from + by_age.age_to) / 2
style = {"color": nb.plots.ORANGE, "linestyle": "--", "marker": "s"}
nb.plots.points(ax, middles, list(by_age.overall), "overall", **style)
style = {"color": nb.plots.BLUE, "linestyle": "-", "marker": "o"}
nb.plots.points(ax, middles, list(by_age.within), "within items", **style)
ax.set(xlabel=f"age ({traffic.unit})", ylabel="rate ÷ youngest band's", ylim=(0, None))
nb.plots.legend(ax)
nb.show(
    ax,
    "rate-by-age",
    f"Click rate by age in {'the log' if p.log else 'the generated log'}. {traffic.trend}",
    alt="Relative click rate against age, overall and within items, with intervals.",
    unit="item",
    settings=[],
)
nb.table(
    "age-bands",
    {
        f"{band.age_from:.3g} to {band.age_to:.3g}": {
            "clicks": band.clicks,
            "click rate": band.rate,
            "overall": band.overall,
            "within items": band.within,
        }
        for band in by_age.itertuples()
    },
    "The last two columns are relative to the youngest band.",
    unit="item",
    settings=[],
    corner=f"age ({traffic.unit})",
    formats={"click rate": ".4f", "overall": ".2f", "within items": ".2f"},
)

# %% [markdown]
# ## The second trap: position
#
# Sites put fresh items at the top, and the top gets clicked. So an item's rate falls as it slides down the
# page, even if readers like it as much as ever. Here is a generated front page with ten positions, on which
# **no item ever fades**.

# %%
site = db.ClickLog.example(p.seed, trap="position")
slots = site.by_age()

# %% tags=["hide-input"]
ax, middles = nb.plots.figure(height=3.2), (slots.age_from + slots.age_to) / 2
style = {"color": nb.plots.ORANGE, "linestyle": "--", "marker": "s"}
nb.plots.points(ax, middles, list(slots.unadjusted), "item × age", **style)
style = {"color": nb.plots.BLUE, "linestyle": "-", "marker": "o"}
nb.plots.points(ax, middles, list(slots.within), "item × age × position × hour", **style)
ax.set(xlabel=f"age ({site.unit})", ylabel="rate ÷ youngest band's", ylim=(0, None))
nb.plots.legend(ax)
adjusted = slots.within.iloc[-1]
nb.show(
    ax,
    "position-trap",
    f"""Position can pass for decay. The truth is 1 at every age. The oldest band seems to have
    {slots.unadjusted.iloc[-1]:.2f} times the rate of the youngest, and has {adjusted:.2f} once position
    is fitted.""",
    alt="A click rate that seems to fall with age, and is level once position is allowed for.",
    unit="generated item",
    settings=[],
)

# %% [markdown]
# The remedy is the same again: one more factor for the position, and one for the hour of the day.
# Your log gets both above, if it has them. It works only because items of one age are sometimes in
# different positions. If the position follows from the age alone, no fit can tell the two apart, and
# the finding says so. Shuffling the page for a few visitors mends that. A quiet week for the whole
# site will still look like age.
#
# ## A race on these items
#
# We smooth each item's curve, leaning on the shared effect of age where its own clicks are few, and take
# out the effect of position. Each item
# arrives and leaves when it did in the log. UCB, [Decaying-UCB](decaying_model.ipynb) and
# [Discounted UCB](decaying_stress.ipynb) are tuned on separate runs. Our
# [Forecast and Pooled](decaying_pooled.ipynb) need no tuning.
#
# The curves are estimates, and a policy can win by fitting their errors. So we resample the log, make the
# curves again, and repeat the race. How far the lead moves is added to its interval.


# %%
def named(label):
    """A policy's label as it reads in a sentence."""
    return label.title() if label in ("forecast", "pooled") else nb.verbatim(label)


conclusion = traffic.why_no_race
if conclusion is None:
    short = 30_000 if p.profile == "quick" and not p.log else None
    results = traffic.race(p.policy or [], horizon=p.horizon or short, runs=p.runs, seed=p.seed)
    conclusion = traffic.recommend(results, named, p.seed)

# %% tags=["hide-input"]
if traffic.why_no_race:
    nb.say("No race was run, for the reason below.")
else:
    ax = nb.plots.figure(height=3.2 + 0.2 * len(results))
    nb.plots.curves(ax, results)
    nb.plots.legend(ax, columns=1)
    caption = "Regret on the log's curves."
    nb.show(
        ax,
        "race",
        caption,
        alt="Each policy's regret against the round, with intervals.",
        settings="horizon",
    )
    regrets = {nb.verbatim(label): {"regret": results.mean(label)} for label in results}
    nb.table(
        "regrets",
        regrets,
        "Where the curves end, in clicks lost.",
        corner="policy",
        settings="horizon",
    )
    nb.say("\n\n".join(each.sentence(k, nb.verbatim) for k, each in results.tuned.items()))

# %% [markdown]
# ## Verdict

# %% tags=["hide-input"]
nb.say(conclusion)
whose = "" if p.log else "These results are for a generated log."
nb.in_brief(f"{whose} {traffic.trend} Which policy is best on these items? {conclusion}")

# %% [markdown]
# ## Exercises
#
# **1.** Can the overall rate also invent decay where there is none? Change the two articles so that it does.

# %% tags=["solution"]
ratios = second_day_over_first([[100, 0], [20, 20]], [[1000, 0], [1000, 1000]])
nb.say(f"""
    Let the strong one be a one-day offer, and the weak one stay at 20 clicks a day. The second
    day's rate over the first's is then {ratios}.
""")
