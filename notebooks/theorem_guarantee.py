# %% [markdown]
# # A bound that bites
#
# *What can be promised in the paper's own experiment?*
#
# Theorem 1 promises nothing there: [its bound exceeds the trivial one](theorem_checks.ipynb), and
# the articles' rates are not linear in the features. So we keep only the fact that articles fade. If an
# article's rate was low, it cannot be higher now, which puts a *ceiling* on what it could have earned.
#
# Two results follow. A *certificate* bounds the regret of any policy after a run, from its clicks
# alone. And a *guard*, which keeps a policy to the arms with the highest ceilings, gives a bound
# that is known before the run.

# %%
import numpy as np
from scipy.stats import binom

import driftbandits as db
from driftbandits import decaying, studies
from driftbandits import notebook as nb
from driftbandits.decaying import proof
from driftbandits.notebook.kinds import Arms, Horizon, Probability, Profile, Risk, Runs, Seed

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 1000000
arms: Arms = 100
max_ctr: Probability = 0.15
delta: Risk = 0.05
runs: Runs = None

# %%
p = nb.parameters(globals(), "theorem_guarantee", runs=(4, 10, 20))

# %% [markdown]
# ## Ceilings
#
# An article drew 20 clicks in its last 1,000 showings. Could its rate have been 0.03, or 0.05?

# %%
chances = {rate: {"chance": binom.cdf(20, 1000, rate)} for rate in (0.02, 0.03, 0.04, 0.05)}
caption = "The chance of at most 20 clicks in 1,000 showings."
nb.table("few-clicks", chances, caption, corner="rate", formats=".1g", settings=[])

# %% [markdown]
# A rate of 0.05 would take one-in-a-million luck, so we may rule it out for the rest of the run. Now
# the general rule. There are $n$ rounds and at most $K$ arms, which may come and go. In round $t$ the
# policy shows arm $I_t$ and gets a click $r_t \in \{0, 1\}$. We assume only this:
#
# 1. Given the past and the choice $I_t = i$, the chance of a click is $\mu_{i,t}$.
# 2. From the round in which an arm arrives, its rate never rises.
# 3. No rate exceeds a known number $p$, with $0 < p \le 1$.
#
# The news world qualifies. Fix a probability of failure $\delta$. Write
# $v = p(1 - p)$, or $v = 1/4$ if $p > 1/2$, for the largest variance that a click can have.
#
# Cut each arm's showings into consecutive *blocks* of $h$. A long block measures a rate well, and a
# short one notices a fall soon. So do it for each of the $J$ lengths $h = 16, 32, 64, \dots$ up to
# $n/16$ (and always for 16). For each length put
#
# $$
# \ell_h = \log\frac{2J\,(n/h + K)}{\delta}, \qquad
# \lambda_h = \sqrt{\frac{2\ell_h}{h v}},
# $$
#
# $$
# \varphi_h(S) = \frac{1 - e^{-(\lambda_h S + \ell_h)/h}}{1 - e^{-\lambda_h}}.
# $$
#
# Think of $\varphi_h(S)$ as the observed rate $S/h$ plus a margin for
# bad luck. An arm's **ceiling** starts at $p$. Whenever the arm finishes a block of length $h$ with
# $S$ clicks, the ceiling drops to $\varphi_h(S)$, if that is lower. Write $U_{i,t}$ for the ceiling
# just before round $t$, and $U^*_t$ for the highest among the arms on offer.
#
# To take the least bound over several windows is the idea of RAW-UCB {cite:p}`seznec2020`, and
# our bound's growth, $n^{2/3}$, is usual for drifting arms. We add constants that suit low click rates, arms
# that arrive, the certificate and the guard.
#
# We try the rule in a small world, with $p = 0.15$, that is hard on ceilings: its rates all but stand
# still, so no fall rescues a ceiling that was set too low.

# %%
still = db.NewsWorld(horizon=50_000, arms=10, decay_scale=1e6)
small = decaying.Guarantee(n=still.horizon, arms=still.arms, max_ctr=still.max_ctr, delta=p.delta)
blocks = list(zip(small.lengths(), small.tilts(), small.evidence(), strict=True))  # h, λ, ℓ
phi = decaying.block_ceiling

rows = {h: {"S": h // 32, "φ": phi(h // 32, h, lam, ell)} for h, lam, ell in blocks[1::2]}
caption = "φ for blocks of several lengths that all observe a rate of 1/32."
nb.table("ceilings", rows, caption, corner="h", settings=["delta"])

# %% [markdown]
# Each step of the proof has a check in that world, and a sabotaged version that should fail it. For a
# count of unlucky runs, the limit is what chance passes less than once in a billion times.

# %%
TRIALS, checks = 100, {}


def certified(world, policy, guarantee, runs):
    spec = studies.parse_policy(policy, world)
    return [proof.certify(world, spec, guarantee, p.seed, run) for run in range(runs)]


def check(measure, true, fault, broken, limit=1):
    assert true <= limit + proof.ROUNDING, f"the true version fails: {true} > {limit}"
    checks[fault] = {"true": true, "limit": limit, "sabotaged": broken}
    nb.say(f"""
        **Check.** {measure} is {true:.3g}, and its limit is {limit}.
        Sabotaged, with {fault}, it is {broken:.3g}.
    """)


at_random = certified(still, "random", small, TRIALS)

# %% [markdown]
# ## Step 1: the ceilings hold
#
# The policy decides when to show an arm by looking at earlier clicks, and the rate moves meanwhile.
# So a block's clicks are not binomial. But one exponential moment is known exactly. For a click $r$
# of rate $m$ and any $\lambda > 0$, we have $\mathbb E\, e^{-\lambda r} = e^{-\psi(m)}$, where
#
# $$
# \psi(m) = -\log\big(1 - m + m e^{-\lambda}\big).
# $$
#
# The function $\psi$ increases with $m$. With $\lambda = \lambda_h$, solving for $m$ shows that
#
# $$
# m \le \varphi_h(S) \iff h\,\psi(m) \le \lambda_h S + \ell_h.
# $$
#
# Number the blocks of length $h$, of all the arms together, in the order of their first showings.
# Say that a block *misleads* if it is finished, with $S$ clicks, and its arm's rate exceeds
# $\varphi_h(S)$ in some later round.
#
# :::{prf:lemma} One block
# :label: lemma-block
# Under any policy, for each $h$ and $k$, the $k$-th block of length $h$ misleads with probability at
# most $e^{-\ell_h}$.
# :::
#
# :::{admonition} Proof
# :class: dropdown
# Start with $M = 1$. In each round $t$ that belongs to this block, multiply $M$ by
# $\exp\big(\psi(\mu_{I_t,t}) - \lambda_h r_t\big)$, and in the other rounds leave it alone. Whether
# a round belongs to the block is settled by the past and $I_t$, before the click. Given those, the
# factor has mean 1. So the final $M$ has mean 1, and by Markov's inequality it reaches $e^{\ell_h}$
# with probability at most $e^{-\ell_h}$.
#
# Suppose that it does not, and that the block is finished. Any later rate $m$ of its arm is at most
# each of the $h$ rates in the block. Hence
#
# $$
# h\,\psi(m) \le \sum_{t \text{ in the block}} \psi(\mu_{I_t,t}) = \lambda_h S + \log M
# < \lambda_h S + \ell_h,
# $$
#
# which gives $m \le \varphi_h(S)$. ∎
# :::
#
# For a constant rate the clicks *are* binomial, so we can find the chance exactly.


# %%
def chance_over_allowed(margin):
    rates, ratios = np.linspace(0, small.max_ctr, 151)[:, None], []
    for h, lam, ell in blocks:
        S = np.arange(h + 1)
        misleads = rates > phi(S, h, lam, margin * ell)
        ratios.append((binom.pmf(S, h, rates) * misleads).sum(axis=1).max() * np.exp(ell))
    return max(ratios)


true, broken = chance_over_allowed(1), chance_over_allowed(0.5)
check("The largest ratio of that chance to the lemma's", true, "half of ℓ in φ", broken)

# %% [markdown]
# :::{prf:lemma} All blocks at once
# :label: lemma-ceilings
# With probability at least $1 - \delta/2$, $\;\mu_{i,t} \le U_{i,t}$ for every arm on offer in every
# round.
# :::
#
# :::{prf:proof}
# A ceiling is either $p$ or the $\varphi_h(S)$ of a finished block, so it holds unless some block
# misleads. An arm that is shown $N_i$ times begins at most $N_i/h + 1$ blocks of length $h$. The
# $N_i$ sum to $n$, so no block has a number above $n/h + K$. By {prf:ref}`lemma-block`, one of
# these misleads with probability at most $(n/h + K)\, e^{-\ell_h} = \delta/(2J)$. Add over the $J$
# lengths. ∎
# :::


# %%
class AsIfOneBlock(decaying.Guarantee):
    def evidence(self):
        return np.full(len(self.lengths()), np.log(2 / self.delta))


careless = certified(still, "random", AsIfOneBlock(**dict(small)), TRIALS)
true, broken = (sum(not run.ceilings_hold for run in runs) for runs in (at_random, careless))
most = proof.alarm_at(TRIALS, p.delta / 2) - 1
check(
    f"Of {TRIALS} runs, the number with a ceiling too low",
    true,
    "δ/2 for every block",
    broken,
    most,
)

# %% [markdown]
# ## Step 2: a certificate for any policy
#
# It remains to bound from below what the shown arms were worth. Write $C = \sum_t r_t$ for the clicks, and
# call $Z = \sqrt{\frac n2 \log(2/\delta)}$ the allowance for luck.
#
# :::{prf:lemma} Luck
# :label: lemma-luck
# With probability at least $1 - \delta/2$, $\;C - \sum_t \mu_{I_t,t} \le Z$.
# :::
#
# :::{admonition} Proof
# :class: dropdown
# Call the left side $X$. Apply {prf:ref}`lemma-noise` to each round in turn, from the last to the
# first: $\mathbb E\, e^{uX} \le e^{nu^2/8}$. By Markov's inequality, $X > Z$ has probability at most
# $e^{nu^2/8 - uZ}$ for any $u > 0$. With $u = 4Z/n$ that is $e^{-2Z^2/n} = \delta/2$. ∎
# :::

# %%
true, broken = (sum(run.surplus > Z for run in at_random) for Z in (small.luck(), 0))
check(f"Of {TRIALS} runs, the number luckier than Z", true, "no allowance for luck", broken, most)

# %% [markdown]
# :::{prf:theorem} The certificate
# :label: certificate-theorem
# :nonumber:
# Under any policy, with probability at least $1 - \delta$, the regret is at most
#
# $$
# \mathrm{Cert} = \sum_t U^*_t - C + Z.
# $$
# :::
#
# :::{prf:proof}
# With that probability {prf:ref}`lemma-ceilings` and {prf:ref}`lemma-luck` both hold. The regret
# is $\sum_t \max_i \mu_{i,t} - \sum_t \mu_{I_t,t}$, with the maximum over the arms on offer. The
# first sum is then at most $\sum_t U^*_t$, and the second at least $C - Z$. ∎
# :::
#
# No true rate appears in the certificate, so a site could work it out from its own log, provided that
# it fixed $n$, $K$, $p$ and $\delta$ beforehand.

# %%
likely = [run for run in at_random if run.ceilings_hold and run.surplus <= small.luck()]
true = max((run.regret / run.certificate for run in likely), default=0)
broken = max((run.regret / (run.overhead + small.luck()) for run in likely), default=0)
check(
    "The largest ratio of regret to Cert", true, "the shown ceiling in place of the highest", broken
)

# %% [markdown]
# ## Step 3: a guard keeps the certificate small
#
# A policy has a **guard** of $\varepsilon \ge 0$ if it shows only arms with
# $U_{i,t} \ge U^*_t - \varepsilon$. Among those it may choose as it likes. For such a policy the
# certificate is close to the sum of the *shown* ceilings less the clicks, and we can bound that on
# every run, lucky or not. First, a ceiling is never far above the rate that a block observed.
#
# :::{prf:lemma} The margin
# :label: lemma-width
# $\min\big(p, \varphi_h(S)\big) \le S/h + w_h$, where
# $w_h = \min\big(p, \sqrt{2 v \ell_h / h}\big)$.
# :::
#
# :::{admonition} Proof
# :class: dropdown
# Call the left side $m$. It is at most $p$, which settles the case $w_h = p$. Now hold $m$ fixed and
# view $\psi(m)$ as a function of $\lambda$. At 0 it has value 0 and slope $m$. Its second derivative
# is $-q(1 - q)$, with $q = m e^{-\lambda}/(1 - m + m e^{-\lambda})$. Since $q \le m \le p$, we have
# $q(1 - q) \le v$, and Taylor's theorem gives $\psi(m) \ge \lambda m - \lambda^2 v/2$. But
# $m \le \varphi_h(S)$ means that $h\,\psi(m) \le \lambda_h S + \ell_h$. Together,
#
# $$
# m \le \frac Sh + \frac{\ell_h}{h \lambda_h} + \frac{\lambda_h v}{2}.
# $$
#
# We chose $\lambda_h$ to make the last two terms least. They add up to $\sqrt{2 v \ell_h / h}$. ∎
# :::

# %%
used = []
for (h, lam, ell), w in zip(blocks, small.widths(), strict=True):
    S = np.arange(h + 1)
    used.append(np.max(np.minimum(small.max_ctr, phi(S, h, lam, ell)) - S / h) / w)
check(
    "The largest ratio of a margin to w",
    max(used),
    "nine tenths of w for the longest blocks",
    used[-1] / 0.9,
)

# %% [markdown]
# So a block's ceilings add up to little more than the clicks of the block before it. Only an arm's
# first block has nobody to pay for it.
#
# :::{prf:lemma} Each block pays for the next
# :label: lemma-overhead
# On every run of any policy, and for each length $h$,
#
# $$
# \sum_t U_{I_t,t} - C \le n w_h + K h\,(p - w_h).
# $$
# :::
#
# :::{admonition} Proof
# :class: dropdown
# Follow one arm through its blocks of length $h$. Charge $w_h$ to each showing, and ask by how much
# the ceilings exceed that charge. In the first block each is at most $p$, so together they exceed it
# by at most $h(p - w_h)$, even if the block is never finished, since $w_h \le p$.
# Any later block follows a finished one, with $S$ clicks, say. Ceilings
# never rise, so by {prf:ref}`lemma-width` each one in the later block is at most $S/h + w_h$. There
# are at most $h$ of them, so together they exceed the charge by at most $S$.
#
# No block's clicks are used twice. So the arm's ceilings add up to at most $w_h$ for each showing,
# plus $h(p - w_h)$, plus its clicks. Add over the arms. ∎
# :::

# %%
largest = max(run.overhead for run in at_random)
true, broken = largest / small.overheads().min(), largest / (small.n * small.widths().min())
check("At the best h, the largest ratio of left to right", true, "first blocks for free", broken)

# %% [markdown]
# :::{prf:theorem} The guarded bound
# :label: guarded-theorem
# :nonumber:
# For any policy with a guard of $\varepsilon$, on every run, $\mathrm{Cert}$ is at most
#
# $$
# G = \min_h \big[\, n w_h + K h\,(p - w_h) \big] + Z + n\varepsilon.
# $$
#
# So with probability at least $1 - \delta$ its regret is at most $G$.
# :::
#
# :::{prf:proof}
# The guard gives $\sum_t U^*_t \le \sum_t U_{I_t,t} + n\varepsilon$. Put that into the certificate,
# and use {prf:ref}`lemma-overhead` with the best $h$. The last claim is
# {prf:ref}`the certificate <certificate-theorem>`. ∎
# :::
#
# The two terms in the bracket pull against each other: long blocks are precise, but every arm is
# trusted for the whole of its first. `guarded_bound` computes $G$, and `decaying-ucb:guard=0.01`
# is Decaying-UCB behind a guard of 0.01. At $\varepsilon = 0$ its fitted curves only break ties.

# %%
bound = decaying.guarded_bound(small.n, small.arms, small.max_ctr, p.delta, eps=0.01)
guarded = certified(still, f"decaying-ucb:guard=0.01,delta={p.delta}", small, TRIALS)
assert max(run.largest_shortfall for run in guarded) <= 0.01  # it never shows a barred arm

true, broken = (max(run.certificate for run in runs) / bound for runs in (guarded, at_random))
check("The largest ratio of Cert to G", true, "no guard", broken)

# %% [markdown]
# A true version above its limit would have stopped this notebook. Is every sabotaged one above it?

# %% tags=["referee"]
caption = "Each check's value as proved, its limit, and its value when sabotaged."
nb.table("sabotage", checks, caption, corner="sabotage", settings=["delta"])

# %%
caught = {k: row["sabotaged"] > row["limit"] + proof.ROUNDING for k, row in checks.items()}
missed = nb.if_any([f"*{fault}*" for fault in caught if not caught[fault]], "They miss {}.")
nb.claim(
    "guarantee-checks-can-fail",
    "This report",
    "Our checks of the guarded bound can fail.",
    test="Each catches its sabotaged version, and none accuses the true one.",
    evidence=f"They catch {nb.some(caught.values(), 'sabotaged version')}. {missed}",
    shown_in="sabotage",
    comparisons={"faults caught": nb.at_least(sum(caught.values()), len(caught))},
    settings=["delta"],
)

# %% [markdown]
# ## Does it bite?
#
# Back in the news world, no policy can lose more than the *trivial bound* $np$.

# %%
promise = decaying.Guarantee(n=p.horizon, arms=p.arms, max_ctr=p.max_ctr, delta=p.delta)


def theorem_1(n):
    return decaying.regret_bound(n, p.arms, features=3, L=2, S=p.max_ctr, delta=p.delta)


rows = {
    f"{n:,}": {"G": promise.but(n=n).bound(), "trivial": n * p.max_ctr, "Theorem 1": theorem_1(n)}
    for n in (max(1, p.horizon // 10), p.horizon, 10 * p.horizon)
}
caption = "Three bounds on the regret, in clicks. G is for ε = 0, and Theorem 1 for three features."
nb.table("guarded-bound", rows, caption, corner="horizon")

# %% [markdown]
# A harder test is Random's regret: a policy that meets a bound below that must have learnt something.
# We race Random, and Decaying-UCB (three features, $c = 0.1$) behind six guards, at several horizons.

# %%
news, GUARDS = p.world(db.NewsWorld), (0, 0.0025, 0.01, 0.02, 0.04, 0.08)
shares = (0.01, 0.03, 0.1, 0.3, 1, *p.by_profile((), (), (3, 10)))
sizes = sorted({min(max(1, round(share * p.horizon)), 10**9) for share in shares})


def behind(eps, n):
    policy = f"decaying-ucb:guard={eps},max_ctr={p.max_ctr},delta={p.delta}"
    return certified(news.but(horizon=n), policy, promise.but(n=n), p.runs)


def regret_of_random(n, runs):
    return db.run(news.but(horizon=n), ["random"], runs=runs, seed=p.seed)["random"]["regret"]


def mean_of(runs, name, per=1):
    return nb.stats.mean([getattr(run, name) / per for run in runs])


played = {(n, eps): behind(eps, n) for n in sizes for eps in GUARDS}
random = {n: regret_of_random(n, 100 if n == p.horizon else p.runs) for n in sizes}

# %% tags=["hide-input"]
points = [(n, None, "Random", nb.stats.mean(random[n] / n)) for n in sizes]
for n in sorted({*sizes, *(factor * p.horizon for factor in (3, 10, 30, 100))}):
    points += [(n, None, "Theorem 1", theorem_1(n) / n), (n, None, "trivial", p.max_ctr)]
    points += [(n, e, "guarded bound", promise.but(n=n, eps=e).bound() / n) for e in GUARDS]
for (n, eps), each in played.items():
    points += [(n, eps, name, mean_of(each, name, n)) for name in ("certificate", "regret")]
columns = "horizon n", "guard ε", "curve", "clicks lost per round"
nb.live(
    "bounds-against-horizon",
    [dict(zip(columns, point, strict=True)) for point in points],
    "The guarded policy's regret and certificate, beside three bounds and Random's regret.",
    alt="Regret, certificate, three bounds and Random's regret against the horizon, on log scales.",
    x="horizon n",
    y="clicks lost per round",
    series="curve",
    sliders={"guard ε": 0},
    log="xy",
    looks={
        "Theorem 1": {"color": nb.plots.PURPLE, "linestyle": "-.", "marker": None},
        "trivial": {"color": nb.plots.BLACK, "linestyle": "-", "marker": None},
        "guarded bound": {"color": nb.plots.ORANGE, "linestyle": "--", "marker": None},
        "certificate": {"color": nb.plots.GREEN, "linestyle": "-", "marker": "s"},
        "regret": {"color": nb.plots.BLUE, "linestyle": "-", "marker": "o"},
    },
)

# %% [markdown]
# ## The price of the guard
#
# A tight guard makes the policy show every arm until its ceiling has come down, even when the
# fitted curve gave up on it long before. A loose one leaves Decaying-UCB free, and promises less.
# A site that wants no guarantee would drop the guard and [tune](decaying_stress.ipynb#a-fair-race) $c$, the
# features and the clock, so the fair price is against that policy.

# %%
free = behind(1, p.horizon)
best, tuned = studies.rivals.best_decaying_ucb(news, p.runs, p.seed)
rows = {}
for eps in GUARDS:
    each = played[p.horizon, eps]
    rows[eps] = {
        "regret": mean_of(each, "regret"),
        "÷ tuned": nb.stats.ratio([run.regret for run in each], tuned["tuned"]["regret"]),
        "certificate": mean_of(each, "certificate"),
        "G": promise.but(eps=eps).bound(),
    }
rows["none"] = {name: mean_of(free, name) for name in ("regret", "certificate")}
rows["none, tuned"] = {"regret": tuned.mean("tuned")}
caption = (
    f"Decaying-UCB behind each guard, in clicks, for n = {p.horizon:,}. Tuning chose `{best}`."
)
nb.table("guards", rows, caption, corner="guard ε", formats={"÷ tuned": ".1f"})

# %%
every_run = [*free, *(run for each in played.values() for run in each)]
tightest = max(run.regret / run.certificate for run in every_run)
nb.claim(
    "certificate-covers-regret",
    "This report",
    "The clicks alone give a bound on the regret.",
    test="A proof, tested in the news world: in no run does the regret exceed the certificate.",
    evidence=f"In {len(every_run):,} runs regret is at most {tightest:.2f} of the certificate.",
    shown_in=["bounds-against-horizon", "guards"],
    comparisons={"largest regret ÷ certificate": nb.at_most(tightest, 1)},
)

# %% [markdown]
# ## What does not work
#
# **Certifying the unguarded policy.** Any policy gets the certificate $np - C + Z$ for free, with every
# ceiling left at $p$. To do better, it must bring down the ceilings of *all* the arms on offer. At the
# defaults, Decaying-UCB drops an article on less evidence than that takes.

# %%
saved = [
    round(p.horizon * p.max_ctr - run.clicks + promise.luck() - run.certificate) for run in free
]
nb.say(f"""
    On average it leaves {mean_of(free, "never_lowered"):,.0f} of {nb.count(p.arms, "ceiling")}
    at $p$. It improves on the free certificate in {nb.some(saved, "run")}.
""")

# %% [markdown]
# **Rates that rise.** Nothing here covers articles that take time to catch on,
# [real curves](decaying_real.ipynb), or a daily cycle, where rates rise every morning. Exercise 2 shows
# what goes wrong.
#
# **Sharpening the linear proof.** Could more care have saved Theorem 1? For the referee, we try four
# changes. Even together they leave it above $G$ at the paper's sizes, and it still needs linear rates.
#
# :::{admonition} Four changes to the linear bound
# :class: dropdown
# This is a sketch, and it errs in the theorem's favour. Start from
# [the Jensen bound](theorem_checks.ipynb#where-the-slack-is), at the paper's
# sizes and with exactly linear rates, and take its $\kappa$ as 1. It is then
# $2\beta\sqrt{nK\,\Gamma(n/K)}$, where $\Gamma(N)$ bounds $\log\det A$ after $N$ showings. Make four
# changes, one on top of another.
#
# 1. Use the multiplier $\beta = \sigma\sqrt{\Gamma(n) + 2\log(K/\delta)} + S$ of
#    {prf:ref}`lemma-ellipsoid`, with $\sigma = 1/2$. Here $S = 0.15$ bounds the weights.
# 2. Lower $\sigma^2$ to $(1 - 2p) / \big(2\log\frac{1-p}{p}\big)$, which serves in
#    {prf:ref}`lemma-noise` for rates up to $p < 1/2$ {cite:p}`kearns1998`.
# 3. For $\Gamma$, search for the ages of showing that make $\log\det A$ largest.
# 4. Start from $A = \rho I$, which turns $S$ into $\sqrt\rho\, S$, and take the best power of ten.
# :::

# %% tags=["referee"]
K, P, D = 100, 0.15, 4
x = proof.features_at(np.r_[0, np.geomspace(1e-5, 50, 200)], decaying.feature_speeds(D - 1, 1))
low_noise = np.sqrt((1 - 2 * P) / (2 * np.log((1 - P) / P)))
u, rate = np.meshgrid(np.linspace(-20, 20, 400), np.linspace(0, P, 31))
assert np.all(np.log1p(rate * np.expm1(u)) - u * rate <= (low_noise * u) ** 2 / 2)


def by_trace(showings, ridge):
    return D * np.log1p(showings / ridge)


def by_search(showings, ridge):
    """Move showings towards the ages that are least well known."""
    weights = np.full(len(x), 1 / len(x))
    for _ in range(300):
        A = np.eye(D) + showings / ridge * (x.T * weights) @ x
        weights *= np.sum(x @ np.linalg.inv(A) * x, axis=1)
        weights /= weights.sum()
    return np.linalg.slogdet(A).logabsdet


def sharpened(n, noise, log_det, ridge=1):
    beta = noise * np.sqrt(log_det(n, ridge) + 2 * np.log(K / p.delta)) + np.sqrt(ridge) * P
    return 2 * beta * np.sqrt(n * K * log_det(n / K, ridge)) / (n * P)


rows = {
    nb.power_of_ten(n): {
        "1. multiplier": sharpened(n, 0.5, by_trace),
        "2. noise": sharpened(n, low_noise, by_trace),
        "3. determinant": sharpened(n, low_noise, by_search),
        "4. ridge": min(sharpened(n, low_noise, by_search, 10**k) for k in range(5)),
        "G": decaying.guarded_bound(n, K, P, p.delta, 0) / (n * P),
    }
    for n in (10**6, 10**7)
}
caption = "The linear bound for three features after each change, and G, ÷ the trivial bound."
nb.table("sharpening", rows, caption, corner="horizon", formats=".2f", settings=["delta"])

# %% [markdown]
# ## Verdict
#
# We judge by Random's mean regret, and also count its single runs, since a run with little at stake may
# come in under the bound.

# %%
G, coin = promise.bound(), nb.stats.mean(random[p.horizon])
side = nb.by_side(coin, "more than", "less than", "too close to tell from", of=G)
lucky = nb.some(random[p.horizon] <= G, "run")
result = f"""If click rates never rise and have a known limit, the tightest guard caps any policy's
    regret in {nb.count(p.horizon, "round")} at {nb.count(round(G), "click")}, with probability
    {1 - p.delta:.10g}. That is {side} what Random loses on average; Random stays within it in {lucky}."""
nb.claim(
    "bound-below-random",
    "This report",
    "A bound that is proved for the paper's world can exclude Random.",
    test=f"At n = {p.horizon:,}, Random's mean regret is above the guarded bound for ε = 0.",
    evidence=f"The bound is {G:,.0f}, and Random loses {coin} clicks. It meets the bound in {lucky}.",
    shown_in=["bounds-against-horizon", "guarded-bound"],
    comparisons={"Random's regret": nb.above(coin, G)},
    caveat="The bound is for a guarded policy, and not for the paper's tuned one.",
)
factor = nb.stats.ratio([run.regret for run in played[p.horizon, 0]], tuned["tuned"]["regret"])
brief = f"""{result} Behind that guard, Decaying-UCB has {factor:.1f} times the regret of a tuned one
    with no guard ({nb.sample_size(factor)})."""
nb.in_brief(brief, headline="Can a guarantee rule out random play?", about="bound-below-random")

# %% [markdown]
# ## Exercises
#
# **1.** Take $\varepsilon = 0$, treat $\ell_h$ as a constant $\ell$, and replace $p - w_h$ by $p$.
# Which $h$ is best, and how does the bound grow with $n$?

# %% tags=["solution"]
evidence = promise.evidence()[promise.overheads().argmin()]
rough = 3 * (p.arms * p.max_ctr * promise.variance() * evidence * p.horizon**2 / 2) ** (1 / 3)
nb.say(f"""
    The derivative of $n\\sqrt{{2v\\ell/h}} + Khp$ vanishes at $h^3 = n^2 v \\ell / (2K^2p^2)$. There
    the first term is twice the second, and their sum is $3\\,(Kpv\\ell/2)^{{1/3}}\\, n^{{2/3}}$. With
    ℓ = {evidence:.1f} that is {rough:,.0f}, against {promise.overheads().min():,.0f} for the bracket
    itself. Theorem 1 has $\\sqrt n$, because it knows the shape of the curves.
""")

# %% [markdown]
# **2.** Which step of the proof fails if a rate can rise, and which if it can exceed $p$? Can the
# certificate then be wrong?

# %% tags=["solution"]
outside = {
    "as assumed": still,
    "rates rise, then fall": still.but(shape="rise-fall", decay_scale=1),
    "rates up to 2p": still.but(max_ctr=2 * still.max_ctr),
}
# The package refuses a guard in the other two worlds, so we take the one made for the first.
rows, misled = {}, studies.parse_policy(f"decaying-ucb:guard=0,delta={p.delta}", still)
for name, world in outside.items():
    each = certified(world, misled, small, 20)
    rows[name] = {
        "the certificate exceeds G": sum(run.certificate > small.bound() for run in each),
        "regret exceeds the certificate": sum(run.regret > run.certificate for run in each),
    }
nb.say("""
    A rise breaks the proof for one block, where a later rate was at most each rate in the block. A
    rate above $p$ is above its ceiling from the start. Step 3 uses neither assumption, so the
    certificate stays below $G$ and gives no warning. It just need not bound the regret.
""")
caption = "Runs out of 20 that go wrong behind a guard of 0, in the small world and two variants."
nb.table("broken-assumptions", rows, caption, corner="world", settings=["delta"])

# %% [markdown]
# **3.** The allowance $Z$ ignores that clicks are rare. How much could a better one take off the
# bound?

# %% tags=["solution"]
share = promise.luck() / promise.bound()
nb.say(f"""
    At most $Z$ itself, which is {promise.luck():,.0f} clicks or {share:.0%} of the bound.
    It grows like $\\sqrt n$ and the bracket like $n^{{2/3}}$, so care pays in the ceilings: there the
    variance $v$ stands where the plain inequality has $1/4$.
""")
