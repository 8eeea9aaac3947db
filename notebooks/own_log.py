# %% [markdown]
# # Try your own click log
#
# *Do your items fade, how fast, and what would a better policy gain you?*
#
# An editor sees that week-old stories get half the clicks of new ones, and plans to replace them
# sooner. But old stories also sit lower on the page, and readers have been clicking less all month. Is it age
# at all? We answer for one log, and then build a log that only seems to fade, to show how the answer
# is found.

# %%
import numpy as np
import pandas as pd

import driftbandits as db
from driftbandits import notebook as nb

from driftbandits.notebook.kinds import (  # isort: skip
    DateOrder, EmptyClicks, Encoding, File, Horizon, Policies, Profile, Runs, Seed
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
empty_clicks: EmptyClicks = None  # zero or missing: what an empty cell of clicks means
encoding: Encoding = None  # needed only beyond UTF-8, UTF-16 and Windows-1252
policy: Policies = None  # more policies to race
horizon: Horizon = None  # the log's impressions, up to a million
runs: Runs = None

# %%
p = nb.parameters(globals(), "own_log", runs=(4, 12, 40))

# %% [markdown]
# ## The answer for one log
#
# A log calls an arm an *item*, and a showing an *impression*. It needs a time, an item and clicks, in
# one row for each impression, or as counts with an impressions column. If you have the position on
# the page, give that too. Either command reads yours:
#
# ```sh
# driftbandits run log clicks.csv
# driftbandits report own_log -p log clicks.csv
# ```
#
# We fit one model to the log, draw likely versions of the site from it, and race policies there. UCB,
# [Decaying-UCB](decaying_model.ipynb), and [Discounted UCB and Gamma-Poisson](decaying_stress.ipynb)
# are tuned on separate runs. Our [Forecast and Pooled](decaying_pooled.ipynb) have no settings.

# %%
roles = "time_column", "item_column", "clicks_column", "impressions_column", "position_column"
forms = "date_order", "time_format", "cumulative", "empty_clicks", "encoding"
options = {name: getattr(p, name) for name in roles + forms}
traffic = db.ClickLog(p.log, **options) if p.log else db.ClickLog.example(p.seed)

results, advice = {}, traffic.why_no_race
if not traffic.why_no_race:
    results = traffic.race(p.policy or [], horizon=p.horizon, runs=p.runs, seed=p.seed)
    advice = traffic.recommend(results, nb.verbatim, p.seed)
nb.in_brief(f"The log is {nb.verbatim(traffic.name)}. {traffic.half_life} {advice}")

# %% tags=["hide-input"]
by_age = traffic.by_age()
ax, middles = nb.plots.figure(), (by_age.age_from + by_age.age_to) / 2
style = {"color": nb.plots.ORANGE, "linestyle": "--", "marker": "s"}
nb.plots.points(ax, middles, list(by_age.overall), "items lumped together", **style)
style = {"color": nb.plots.BLUE, "linestyle": "-", "marker": "o"}
nb.plots.points(ax, middles, list(by_age.within), "by the model", **style)
ax.set(xlabel=f"age ({traffic.unit})", ylabel="rate ÷ youngest band's", ylim=(0, None))
nb.plots.legend(ax)
alt = "Relative click rate against age, raw and by the model, with intervals."
nb.show(ax, "rate-by-age", f"Click rate by age. {traffic.trend}", alt=alt, unit="item", settings=[])

# %% tags=["hide-input"]
if results:
    ax = nb.plots.figure(height=3.2 + 0.2 * len(results))
    nb.plots.curves(ax, results)
    nb.plots.legend(ax, columns=1)
    alt = "Each policy's regret against the round, with intervals."
    caption = "Clicks lost in the race, against always showing the best item."
    nb.show(ax, "race", caption, alt=alt, settings="horizon")

# %% [markdown]
# ### How the file was read

# %% tags=["hide-input"]
nb.say(f"{traffic.overview} {nb.verbatim(traffic.reading, quoted=True)}")
first_rows = {
    number: {nb.verbatim(name): nb.verbatim(str(cell)[:200]) for name, cell in row.items()}
    for number, row in enumerate(traffic.sample.to_dict("records"), start=1)
}
nb.table("first-rows", first_rows, "The log's first rows.", corner="row", settings=[])

# %% tags=["referee"]
most_clicked = {
    rank: {"item": nb.verbatim(row.item[:200]), "clicks": row.clicks, traffic.unit: row.life}
    for rank, row in enumerate(traffic.by_item().head().itertuples(), start=1)
}
caption = "The most clicked items, and how long each lived."
nb.table("most-clicked", most_clicked, caption, corner="rank", settings=[])
if results:
    regrets = {nb.verbatim(label): {"regret": results.mean(label)} for label in results}
    nb.table("regrets", regrets, "Where the race ends.", corner="policy", settings="horizon")
    nb.say("\n\n".join(each.sentence(k, nb.verbatim) for k, each in results.tuned.items()))

# %% [markdown]
# ## A log that seems to fade, and does not
#
# Here is a month of a site on which **no story ever fades**. Each has its own click rate, its *level*,
# and runs for up to six days. But the site has three ordinary habits. Older stories tend to get lower
# slots. Readers click less as the month goes on. And a story is withdrawn after one bad day.


# %%
def month(seed, fading=1.0):
    """A row for each story and day. A story keeps the share `fading` of its appeal each day."""
    rng, rows = np.random.default_rng(seed), []
    for story in range(200):
        born, level = rng.integers(25), rng.gamma(12, 0.05 / 12)
        for age in range(6):
            slot, day = 1 + age // 2 + rng.integers(2), born + age
            usual = slot**-0.5 * 0.5 ** (day / 30)
            clicks = rng.binomial(400, level * usual * fading**age)
            rows.append((day, story, slot, age, 400, clicks))
            if clicks < 400 * usual * fading**age * 0.03:
                break
    return pd.DataFrame(rows, columns=["day", "item", "slot", "age", "impressions", "clicks"])


months = [month([p.seed, number]) for number in range(20)]

# %% [markdown]
# ### One factor at a time
#
# Suppose that the click rate is a product, with one number for each story, age, slot and day:
#
# $$\text{rate} = \text{level} \times g(\text{age}) \times \text{slot} \times \text{day}.$$
#
# We want the curve $g$. Any one factor is easy to fit once the others are known: divide the clicks seen
# by the clicks that the others lead us to expect. So take turns.


# %%
def age_curve(rows, factors, prior=0):
    """g at each age, against age 0. Each story starts with `prior` clicks, seen and expected."""
    effects = {name: np.ones(len(rows)) for name in ["age", *factors]}
    codes = {name: np.unique(rows[name], return_inverse=True)[1] for name in effects}
    clicks, impressions = rows["clicks"].to_numpy(), rows["impressions"].to_numpy()
    for _ in range(150):
        for name, code in codes.items():
            others = impressions * np.prod([effects[k] for k in effects if k != name], axis=0)
            extra = prior if name == "item" else 1e-9
            effect = (np.bincount(code, clicks) + extra) / (np.bincount(code, others) + extra)
            effects[name] = effect[code]
    g = pd.Series(effects["age"]).groupby(codes["age"]).first().to_numpy()
    return g / g[0]


def sixth_day(factors, prior=0, logs=months):
    return nb.stats.mean([age_curve(rows, factors, prior)[-1] for rows in logs])


nb.say(f"""
    With a level for each story, the sixth day has {sixth_day(["item"]):.2f} of the first day's rate.
    Allowing for the slot too, it has {sixth_day(["item", "slot"]):.2f}. The truth is 1. (Both are
    means of {len(months)} months, with 95% intervals.)
""")

# %% [markdown]
# ### Two traps are left
#
# **The calendar.** Each day a story is one day older, and readers click a little less. Within one story
# the two cannot be told apart. Nor does a factor for the day help, while each level is free: a site that
# loses 2% a day gives the same clicks as stories that lose 2% a day and are each born 2% weaker than
# yesterday's.
#
# **The withdrawals.** A withdrawn story's last day was unlucky, for that is why it went. So each such story
# seems to have faded.
#
# One idea mends both: *stories are drawn from one pool, whenever they are born.* Then new stories show how
# the site is doing, and the gap between new and old ones on one day is age. And a story that left after
# a bad day is judged partly by the pool, and not only by its bad luck. If levels follow a Gamma law with
# mean 1 and shape $a$, a story with $K$ clicks, where an average one would have had $M$, has the expected
# level
#
# $$\frac{a + K}{a + M}.$$
#
# That is the `prior` above, and we give it the true shape, which a real fit must learn.
# With $a = 12$, a story with 8 clicks in place of 20 gets 0.63, and not 0.4.

# %%
fits = {
    "levels": (["item"], 0),
    "and slots": (["item", "slot"], 0),
    "and one pool": (["item", "slot"], 12),
    "and days": (["item", "slot", "day"], 12),
}
curves = {name: np.array([age_curve(rows, *fit) for rows in months]) for name, fit in fits.items()}

# %% tags=["hide-input"]
ax = nb.plots.figure()
for (name, found), colour, marker in zip(curves.items(), nb.plots.shades(4), "s^vo", strict=True):
    means = [nb.stats.mean(each) for each in found.T]
    nb.plots.points(ax, range(6), means, name, color=colour, marker=marker, linestyle="-")
ax.set(xlabel="age (days)", ylabel="g(age)")
nb.plots.legend(ax, columns=4)
alt = "Four fitted curves of age. Each added part lifts the curve, and the last is level at 1."
caption = "The age curve as parts are added to the fit. The truth is 1 at every age."
nb.show(ax, "false-fading", caption, alt=alt, unit="month", settings=[])

# %% [markdown]
# The model behind the first section is this one, with more care. It learns the pool's shape from the log,
# adds the hour of the day, and lets each item fade at its own pace. Here is what it says of the first month:

# %%
dated = months[0].assign(day=pd.Timestamp("2025-03-01") + pd.to_timedelta(months[0]["day"], "D"))
nb.say(db.ClickLog.of(dated).trend)

# %% [markdown]
# The interval is wide on purpose. It covers the other reading too, in which the site is steady,
# and stories fade and are born ever weaker. Some logs cannot be read at all: if every story goes up at 8
# in the morning and lives a day, age *is* the hour. The answer then says so, and gives no number.
#
# ## Why not replay the log?
#
# The usual way to score a policy on a log needs no model {cite:p}`li2011`. Show items at random, and
# record the clicks. Then step through that log, keep the events where the policy would have shown the
# same item, and skip the rest. If items never change, its click rate on the kept events is unbiased.
#
# But with 20 items on offer it keeps one event in 20, while the items go on ageing by the log's clock.
# So replay scores the policy on *a site with a twentieth of the traffic*. That can change the winner, as a
# policy that forgets needs traffic to learn again.

# %%
site = db.NewsWorld(horizon=10**6, arms=120, lifetime=0.2)  # about 20 items on offer
thin, logs = site.but(horizon=site.horizon // 20), p.by_profile(10, 40, 40)
pair = "discounted-ucb:c=0.1,memory=0.04", "ucb:c=0.1"


def live_lead(world):
    """Discounted UCB's lead over UCB in each run, in clicks per 100 visitors."""
    race = db.run(world, pair, runs=logs, seed=p.seed)
    return 100 * (race[pair[0]]["reward"] - race[pair[1]]["reward"]) / world.horizon


forgetful, plain = (db.replay(site, k, rounds=thin.horizon, runs=logs, seed=p.seed) for k in pair)
leads = {"live": live_lead(site), "by replay": 100 * (forgetful - plain)}
leads["live, with a twentieth of the traffic"] = live_lead(thin)
means = {name: nb.stats.mean(each) for name, each in leads.items()}
caption = "Discounted UCB's lead over UCB, in clicks per 100 visitors."
rows = {name: {"lead": each} for name, each in means.items()}
nb.table("replay", rows, caption, corner="scored", formats=".2f", unit="log", settings=[])

# %%
nb.claim(
    "replay-misranks",
    "This report",
    "Where items age, replay can put two policies in the wrong order.",
    test="Discounted UCB leads UCB live, and trails it by replay of a million random events.",
    shown_in="replay",
    comparisons={"live": nb.above(means["live"]), "by replay": nb.below(means["by replay"])},
    evidence=f"""Discounted UCB's lead is {means["live"]:.2f} clicks per 100 visitors live.
        Replay puts it behind in {nb.some(leads["by replay"] < 0, "log")}.""",
    settings=[],
    unit="log",
)

# %% [markdown]
# So we fit a model, and race at the site's real traffic. The answer is then only as good as the model,
# and its intervals allow for the doubt in the fit.
#
# ## Exercises
#
# **1.** Make the stories really fade, by a fifth each day. Does the full fit find it?

# %% tags=["solution"]
faded = [month([p.seed, number], fading=0.8) for number in range(20)]
found = sixth_day(["item", "slot", "day"], 12, faded)
nb.say(f"The sixth day should have 0.8⁵ = {0.8**5:.2f}, and {len(faded)} months give {found:.2f}.")

# %% [markdown]
# **2.** Suppose that the editor put each story in slot 1 on its first day, slot 2 on its second, and so
# on. What can the log say about age?

# %% tags=["solution"]
nb.say(db.ClickLog.of(dated.assign(slot=dated["age"] + 1)).half_life)
