# %% [markdown]
# # The restaurant experiments
#
# *Does counting rejections beat counting clicks?*
#
# The app must choose one of [three ways to learn](evolving_model.ipynb) before it knows whether
# its restaurants are far apart in quality or neck and neck, and whether its keenest visitors are many
# or few. {cite:t}`deshpande2019` try each of these cases and find RBAE ahead in all. This chapter
# redraws every panel of their Figures 1 to 3, by default at their full size.

# %%
import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.engine.results import by_world
from driftbandits.races.race import run_worlds
from driftbandits.studies.entrants import Entrants
from driftbandits.studies.grids import random_worlds
from driftbandits.studies.two_types import standing
from driftbandits.studies.walkthrough import rate_table

from driftbandits.notebook.kinds import (  # isort: skip
    Horizon, Matrices, Matrix, Policies, Probability, Profile, Runs, Seed, Shares, Step, StepRoot, Worlds
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
runs: Runs = 500
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]  # the default is Figure 3's; we use it for 1a and 2a too
close_matrix: Matrix = [[0.9, 0.8], [0.75, 0.85]]  # the default is our choice for 1b and 2b
initial: Shares = None  # the shares for Figures 1 and 2; equal by default
low_share: Probability = 0.1  # type 1's share for Figures 3a and 3b
matrices: Matrices = 25
runs_per_matrix: Runs = 50
delta: Step = 0.01
step_root: StepRoot = 2
policy: Policies = None  # yours, or a list, such as my_policy.py:MyPolicy
worlds: Worlds = "both"  # yours races here unless this is "decaying"

# %%
p = nb.parameters(globals(), "evolving_experiments")
world = p.world(db.EvolvingWorld)
learners = {"REC": "rec", "BE": "be", "RBAE": "rbae"}
policies = {"Oracle": "oracle", "Greedy-Oracle": "greedy-oracle"} | learners
policies["REC by rates"] = "rec:by=means"
contenders = [*learners, "REC by rates"]
yours = Entrants(p, "evolving")

# %% tags=["hide-input"]
common, runs_text = ["horizon", "delta", "step_root"], nb.count(p.runs, "run")
resized = ["matrix"] if np.shape(p.matrix) != (2, 2) else []  # random matrices take only its size
rests_on = {
    "1a": [*common, "matrix", "initial"],
    "1b": [*common, "close_matrix", "initial"],
    "1c": [*common, *resized, "initial"],
    "3a": [*common, "matrix", "low_share"],
    "3c": [*common, "matrix"],
}


def described(name, arms):
    return f"as `{name}` sets it" if p.changed(name) else f"whose arms are {arms}"


def panels(name, results, sample, figure, share_figure=None):
    """Regret in full and close up, the share of type 1, and the numbers behind them."""
    full, enlarged, share = nb.plots.figure(1, 3, height=3.3)
    nb.plots.curves(full, results)
    own = yours.among(results)
    nb.plots.curves(enlarged, results.renamed({label: label for label in (*contenders, *own)}))
    nb.plots.curves(share, results, "share")
    full.set(title="every policy")
    enlarged.set(title="the learners, enlarged", ylabel=None)
    share.set(title="the audience")
    nb.plots.legend(full, columns=3)
    gaps = {rival: results.difference("RBAE", rival) for rival in contenders if rival != "RBAE"}
    papers = f"Figures {figure} and {share_figure}" if share_figure else f"Figure {figure}"
    changed = nb.listed((f"`{each}`" for each in p.changed(*rests_on[figure])), empty="")
    origin = f"This run changes {changed} from our version of" if changed else "Compare"
    bars = " with 95% intervals," * (results.mean("BE").n > 1)
    your_runs = " Your run counts are under Your policy." * bool(own)
    nb.show(
        full,
        f"{name}-curves",
        f"""{standing("RBAE", gaps)}. Regret and the share of type 1,{bars} over {sample}. {origin}
        the paper's {papers}.{your_runs}""",
        alt="Each policy's regret, and its share of type 1, against the round.",
    )
    rows = {
        nb.verbatim(k): {
            "regret": results.mean(k),
            "beyond RBAE's": results.difference(k, "RBAE") if k in gaps else None,
            "final share of type 1": results.mean(k, "final_share"),
        }
        for k in results
    }
    caption = f"""Where the curves end, over {sample}. Differences are paired, and
        {nb.ahead("BE", "REC", results.difference("BE", "REC"))}.{your_runs}"""
    nb.table(f"{name}-totals", rows, caption, corner="policy")


# %% [markdown]
# The paper uses $\tau = \sqrt n$ for {prf:ref}`REC <algorithm-random>` and $\alpha = \beta = 3$ for
# {prf:ref}`BE <algorithm-balanced>` and {prf:ref}`RBAE <algorithm-rejection-based>`, and so do we.
# The text we worked from gives only the matrix of Figure 3, so **the default matrices for Figures 1
# and 2 are our choice**, made to fit its descriptions.
#
# As printed, REC keeps the arm with the most clicks, which may just be the one that it showed most.
# *REC by rates* divides by the showings first. The paper does not try it, but a claim to be best
# should face it, so it joins every race.
#
# The intervals for REC, BE and RBAE reach further up than down. They allow for a rare wrong commitment that
# the runs may have missed, as [Who wins where](evolving_winners.ipynb#what-an-interval-leaves-out) explains.
#
# ## The first matrix
#
# The paper begins with arms that are far apart. When the worse arm is rarely clicked, it is easy to
# spot. That should suit REC's short exploration, and hurt BE, which must wait for that arm's clicks.

# %%
apart = db.run(world, policies, runs=p.runs, seed=p.seed)
apart = yours.join("first matrix", apart, contenders)

# %% tags=["hide-input"]
first = "the chosen `matrix`" if p.changed("matrix") else "our far-apart matrix"
rate_table("first-matrix", world, f"The first matrix, {described('matrix', 'far apart')}.")
panels("first-matrix", apart, f"{runs_text} on the first matrix", "1a", "2a")

# %% [markdown]
# ## The second matrix
#
# The paper turns next to arms that are close. When all rates are high and near each other, clicks
# come quickly and BE soon has enough. REC's $\sqrt n$ rounds say little about which arm is better.

# %%
same_size = len(p.close_matrix) == world.n_types
close_world = world.but(matrix=p.close_matrix, initial=p.initial if same_size else None)
close = db.run(close_world, policies, runs=p.runs, seed=p.seed)
close = yours.join("second matrix", close, contenders)

# %% tags=["hide-input"]
second = "the chosen `close_matrix`" if p.changed("close_matrix") else "our close matrix"
rate_table(
    "second-matrix", close_world, f"The second matrix, {described('close_matrix', 'close')}."
)
panels("second-matrix", close, f"{runs_text} on the second matrix", "1b", "2b")

# %% [markdown]
# ## Random matrices
#
# To avoid favouring anyone, the paper averages over random matrices. It does not say how they are
# drawn. We draw every rate uniformly from $[0, 1]$ and move each row's largest to the diagonal.
# Runs on one matrix resemble each other, so the intervals count matrices, not runs.

# %%
drawn = random_worlds(world, p.matrices, p.seed)
each_matrix = run_worlds(drawn, policies, p.runs_per_matrix, p.seed, independent=True)
each_matrix = yours.join_each("random matrices", each_matrix, contenders)
mixed = by_world(each_matrix)  # one mean for each matrix

# %% tags=["hide-input"]
sample = (
    f"{nb.count(p.matrices, 'random matrix', 'random matrices')} with "
    f"{nb.count(p.runs_per_matrix, 'run')} per matrix"
)
panels("random-matrices", mixed, sample, "1c", "2c")

# %% [markdown]
# A uniform rate is sometimes tiny, and BE then explores for most of the run. So a mean over a few
# matrices depends on how many such rates they hold. For the verdict we draw eight times as many, with
# two runs on each. By default that is the standard profile's sample in
# [Who wins where](evolving_winners.ipynb), which also tries another way to draw them.

# %%
many = random_worlds(world, min(8 * p.matrices, 10_000), p.seed)
wide = run_worlds(many, {k: policies[k] for k in contenders}, 2, p.seed, independent=True)
wide = by_world(wide)

# %% tags=["hide-input"]
wide_sample = f"{len(many):,} random matrices with 2 runs per matrix"
nb.say(f"Over {wide_sample}, {nb.times(wide, 'BE', 'RBAE')}.")

# %% [markdown]
# ## Other audiences
#
# Back to the first matrix, but now type 1 starts from a *low share*. In the paper the keenest type is a
# small minority, like the patrons of a restaurant that has just opened.

# %%
others = world.n_types - 1
few = [p.low_share, *[(1 - p.low_share) / others] * others] if others else [1]
newcomer = db.run(world.but(initial=few), policies, runs=p.runs, seed=p.seed)
newcomer = yours.join("low share", newcomer, contenders)

# %% tags=["hide-input"]
panels("newcomer", newcomer, f"{runs_text} from a share of {few[0]:g}", "3a", "3b")

# %% [markdown]
# Finally, the same with shares drawn uniformly at random in each run.

# %%
anywhere = db.run(world.but(initial="random"), policies, runs=p.runs, seed=p.seed)
anywhere = yours.join("random shares", anywhere, contenders)

# %% tags=["hide-input"]
panels("random-shares", anywhere, f"{runs_text} from random shares", "3c")

# %% [markdown]
# ## Your policy
#
# Give `policy` a [class of your own](own_policy.ipynb), or a built-in one, and it joins the races
# above. Values written `a|b|c` are tuned on separate runs, once for all the random matrices.
# It has no part in the verdicts.

# %% tags=["hide-input"]
yours.report()

# %% [markdown]
# ## Verdict
#
# Each of the paper's claims is a set of paired comparisons, and needs them all. Its
# figures are judged with REC as printed. Its conclusion, that RBAE is best, must also face REC by rates.

# %%
cases = {
    "first matrix": apart,
    "second matrix": close,
    "random matrices": mixed,
    "low share": newcomer,
    "random shares": anywhere,
}
judged = cases | {"random matrices": wide}


def beats(case, better, worse):
    return {f"{worse} − {better}, {case}": nb.above(judged[case].difference(worse, better))}


rbae_first = {case: beats(case, "RBAE", "REC") | beats(case, "RBAE", "BE") for case in cases}
rbae_best = {case: rbae_first[case] | beats(case, "RBAE", "REC by rates") for case in cases}
in_order = beats("first matrix", "RBAE", "REC") | beats("first matrix", "REC", "BE")
rec_far_behind = {f"REC / {k}": nb.above(close.ratio("REC", k), 1.5) for k in ("BE", "RBAE")}
be_close_behind = {"BE / RBAE": nb.below(wide.ratio("BE", "RBAE"), 1.5)}
oracle_highest = {
    f"{label}'s {measure} ({case})": nb.above(results.difference("Oracle", label, column))
    for case, results in cases.items()
    for label in ("Greedy-Oracle", *learners)
    for measure, column in {"regret": "regret", "share": "final_share"}.items()
}


# %% tags=["hide-input"]
def regrets(results):
    return nb.listed(f"{results.mean(label)} for {label}" for label in learners)


def shown(*names):
    return [f"{name}-{kind}" for name in names for kind in ("curves", "totals")]


def by_rates(case):
    return nb.ahead("RBAE", "REC by rates", judged[case].difference("RBAE", "REC by rates"))


sides = {case: race.difference("RBAE", "REC by rates").side() for case, race in judged.items()}


def only_as_printed(*names):
    upsets = [f"{by_rates(case)} ({case})" for case in names if sides[case] > 0]
    return f"This is for REC as printed: {nb.listed(upsets)}." if upsets else None


nb.claim(
    "far-apart-order",
    "Paper 2",
    "With arms far apart, RBAE is best, REC second and BE last (Figure 1a).",
    test=f"On {first}.",
    evidence=f"Regrets are {regrets(apart)} ({runs_text}).",
    shown_in=shown("first-matrix"),
    comparisons=in_order,
    caveat=only_as_printed("first matrix"),
    settings=rests_on["1a"],
)
nb.claim(
    "close-rates-hurt-rec",
    "Paper 2",
    "With high, close rates, BE and RBAE are much better than REC (Figure 1b).",
    test=f"On {second}, by a factor above 1.5.",
    evidence=f"Regrets are {regrets(close)} ({runs_text}).",
    shown_in=shown("second-matrix"),
    comparisons=rec_far_behind,
    caveat=None
    if all(close.ratio("REC by rates", k).side(1.5) > 0 for k in ("BE", "RBAE"))
    else f"This is for REC as printed: REC by rates has {close.mean('REC by rates')}.",
    settings=rests_on["1b"],
)
nb.claim(
    "random-matrices-order",
    "Paper 2",
    "Over random matrices RBAE is best, with BE close behind (Figure 1c).",
    test="With rates uniform on [0, 1]; close means within a factor of 1.5.",
    evidence=f"""Regrets are {regrets(wide)} ({wide_sample}), so
    {nb.times(wide, "BE", "RBAE")}.""",
    shown_in=["five-settings", *shown("random-matrices")],
    comparisons=rbae_first["random matrices"] | be_close_behind,
    caveat=only_as_printed("random matrices"),
    settings=rests_on["1c"],
)
nb.claim(
    "other-initial-shares",
    "Paper 2",
    "RBAE beats BE and REC from other initial shares (Figure 3).",
    test=f"From a share of {few[0]:g}, and from random shares.",
    evidence=f"""From {few[0]:g}, regrets are {regrets(newcomer)}. From random shares they are
    {regrets(anywhere)} ({runs_text}).""",
    shown_in=shown("newcomer", "random-shares"),
    comparisons=rbae_first["low share"] | rbae_first["random shares"],
    caveat=only_as_printed("low share", "random shares"),
    settings=rests_on["3a"],
)
against = [name for name, each in oracle_highest.items() if each.side == "against"]
exceptions = (
    f"Oracle does not exceed {nb.listed(against[:3])}{', among others' * (len(against) > 3)}"
    if against
    else "No policy measurably exceeds Oracle in either"
)
only_ours = against and all("second matrix" in name for name in against)
nb.claim(
    "oracle-extremes",
    "Paper 2",
    "Oracle always has the most regret, and grows type 1 the most (Figures 1–3).",
    test=f"Against each other policy, in all five settings ({runs_text}; {sample}).",
    evidence=f"{exceptions}." + " That matrix is not taken from the paper." * bool(only_ours),
    shown_in=shown("second-matrix", "first-matrix", "random-matrices", "newcomer", "random-shares"),
    comparisons=oracle_highest,
)
wins = [case for case in cases if all(each.side == "for" for each in rbae_first[case].values())]
losses = [case for case in cases if any(c.estimate.side() < 0 for c in rbae_first[case].values())]
victors = " or ".join(
    k for k in ("REC", "BE") if any(r.difference(k, "RBAE").side() < 0 for r in judged.values())
)
upsets = [case for case in cases if sides[case] > 0]
settings = "this run's five settings" if p.changed() else "the paper's five settings"


def some(names):
    return ("none", "one", "two", "three", "four", "all")[len(names)]


def which(names):
    return f" ({nb.listed(names)})" * (0 < len(names) < len(cases))


record = f"RBAE measurably beats both REC and BE in {some(wins)} of {settings}{which(wins)}."
if losses:
    record += f" It loses to {victors} in {some(losses)}{which(losses)}."
if upsets:
    record += f""" That is with REC as printed, which compares counts of clicks. REC by rates
    beats RBAE in {some(upsets)} of them{which(upsets)}."""
else:
    record += " REC by rates does not measurably beat it in any."
nb.claim(
    "rbae-beats-rivals",
    "Paper 2",
    "RBAE has less regret than REC and BE.",
    test=f"In all five settings, and against both readings of REC ({runs_text}; {wide_sample}).",
    evidence=record,
    shown_in="five-settings",
    comparisons={name: each for case in cases for name, each in rbae_best[case].items()},
)
nb.in_brief(f"{record} [Who wins where](evolving_winners.ipynb) maps other click rates.")
nb.table(
    "five-settings",
    {
        case: {label: results.mean(label) for label in contenders}
        for case, results in judged.items()
    },
    f"""The learners' regrets in {settings}, with 95% intervals ({runs_text}; {wide_sample}).""",
    corner="setting",
)
better_rec, setbacks = "REC that compares rates, not counts,", ""
if losses:
    also = f", and to a {better_rec} in {some(upsets)}" * bool(upsets)
    setbacks = f" It loses to {victors} in {some(losses)}{also}."
elif upsets:
    setbacks = f" {'But a' if wins else 'A'} {better_rec} beats it in {some(upsets)}."
nb.finding(
    f"**RBAE measurably beats both rivals in {some(wins)} of {settings}.**{setbacks}",
    about="five-settings",
)

# %% [markdown]
# ## Exercises
#
# **1.** REC and REC by rates explore alike. Which keeps a worse arm more often, and why?

# %% tags=["solution"]
types, top = np.arange(world.n_types), world.rates.max(axis=1)
by_counts, by_means = (
    nb.stats.proportion((world.rates[types, apart[label]["last_arm"]] < top).any(axis=1))
    for label in ("REC", "REC by rates")
)
nb.say(f"""
    Rates remove the luck of how often each arm was drawn. On the first matrix, some type ends on a
    worse arm in {by_counts:.1%} of REC's runs, and in {by_means:.1%} with rates
    ({nb.count(p.runs, "run")}).
""")

# %% [markdown]
# **2.** Pretend that the runs on random matrices are all independent. What happens to the interval
# for BE?

# %% tags=["solution"]
every_run = np.concatenate([results["BE"]["regret"] for results in each_matrix])
naive = nb.stats.mean(every_run)
nb.say(f"""
    It would be {naive} from {nb.count(naive.n, "run")}, in place of {mixed.mean("BE")} from
    {nb.count(p.matrices, "matrix", "matrices")}. More runs on the same matrices cannot tell us about
    other matrices.
""")
