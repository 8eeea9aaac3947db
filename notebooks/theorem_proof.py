# %% [markdown]
# # A proof of Theorem 1
#
# *Why should optimism about a fitted curve keep regret small?*
#
# {cite:t}`komiyama2014` state a regret bound for [Decaying-UCB](decaying_model.ipynb) and
# leave its proof to a longer version, which we have not seen. This chapter supplies one. With
# high probability, every arm's true rate stays within one bonus of its estimate. An optimist then
# loses at most twice the bonus of the arm that it shows. And each showing shrinks that arm's width,
# so the bonuses cannot add up to much.

# %%
import numpy as np
import sympy as sp

from driftbandits import notebook as nb
from driftbandits.decaying import regret_bound
from driftbandits.decaying.proof.checks import ROUNDING, alarm_at, audit, require, require_rare
from driftbandits.decaying.proof.linear import LinearWorld
from driftbandits.notebook.kinds import (
    Profile,
    Risk,
    Runs,
    Seed,
    TheoremArms,
    TheoremFeatures,
    TheoremHorizon,
)
from driftbandits.races.catalogue import parse_policy

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
K: TheoremArms = 4  # arms
d: TheoremFeatures = 2  # decay features
delta: Risk = 0.05
n: TheoremHorizon = 20000
runs: Runs = None

# %% [markdown]
# ## The statement
#
# Recall that arm $i$ arrives in round $t_i$, that $x_{i,t}$ are its features and $g_{i,t}$ its index,
# and that $R(n)$ is the regret after $n$ rounds.
# Write $D = d + 1$ for the number of features and $K$ for the number of arms that ever appear. For
# a positive definite matrix $M$, write $\lVert x \rVert_M = \sqrt{x^\top M x}$. Logarithms are
# natural. We assume:
#
# 1. Rewards lie in $[0, 1]$. Given the past and the choice $I_t = i$, the mean of $r_t$ is exactly
#    $\mu_{i,t} = x_{i,t}^\top \theta_i$.
# 2. $\lVert x_{i,t} \rVert \le L$ and $\lVert \theta_i \rVert \le S$, and $d \ge 1$.
# 3. The weights, the features and the rounds in which each arm is on offer are fixed in advance.
#
# :::{prf:theorem} The regret of Decaying-UCB
# :label: regret-theorem
# Let $0 < \delta < 1$ and
#
# $$
# C(t, \delta') = \frac12 \sqrt{D \log\frac{1 + tL^2}{\delta'}} + S.
# $$
#
# If the algorithm gives arm $i$ in round $t$ the multiplier $C(t - t_i + 1, \delta/K)$, then with
# probability at least $1 - \delta$,
#
# $$
# R(n) \le B(n) = 2\,C(n, \delta/K) \sqrt{K n D (L^2 + 1) \log\left(1 + \frac{nL^2}{D}\right)}.
# $$
# :::
#
# The bound is the paper's, symbol for symbol. The multiplier and the probability differ slightly
# from the printed ones, and [the next chapter](theorem_checks.ipynb) says when that matters. The
# method is that of {cite:t}`abbasi2011` for a single linear bandit, applied arm by arm.
#
# Until {prf:ref}`lemma-union` we follow one arm and drop its index.
# Just before round $t$ it has been shown $N_t$
# times. With sums over the earlier rounds $s$ in which it was shown,
#
# $$
# A_t = I + \sum_s x_s x_s^\top, \qquad
# \hat\theta_t = A_t^{-1} \sum_s r_s x_s, \qquad
# G_t = \log\det A_t.
# $$
#
# ## A world to test it in
#
# Each lemma is followed by a check on simulated runs. The paper's news world will not do, since its
# curves are not exactly linear in the features. So we draw arms whose curves are: weights that are
# positive and sum to at most 1, which gives $S = 1$ and rates in $[0, 1]$. No feature exceeds 1,
# so $L^2 = D$. Half the arms, rounded up, are there from the start and any others arrive.

# %%
p = nb.parameters(globals(), "theorem_proof", runs=(40, 200, 1000))
world = LinearWorld(horizon=p.n, arms=p.K, features=p.d)
text = f"decaying-ucb:features={p.d},multiplier=theorem,delta={p.delta},S=1"
audits = [audit(world, parse_policy(text, world), p.delta, p.seed, r) for r in range(p.runs)]


# %% tags=["hide-input"]
def report(text):
    nb.say(f"**Check.** {' '.join(text.split())}")


def on_event(text):
    """A sentence about the runs in which the likely event E held, if there are any."""
    untested = "The likely event failed in every run, so none is left to test."
    return text if any(each.on_event for each in audits) else untested


def in_runs(count):
    """How many of the runs, for a count above 0."""
    if p.runs == 1:
        return "in the one run"
    return f"in all {sample}" if count == p.runs else f"in {count:,} of the {sample}"


sample = "one run" if p.runs == 1 else f"{p.runs:,} runs"
nb.say(f"""
    That is {sample} with n = {p.n:,}, K = {p.K}, d = {p.d} and δ = {p.delta:g}, played by
    the same code as the news experiment. An *audit* records the policy's estimate, width and
    multiplier in every round, and solves the regression afresh from the log of clicks. For an
    inequality it reports the largest ratio of the left side to the right. `require` stops this
    notebook if a ratio exceeds 1, unless the lemma assumes a likely event that failed in that run.
""")

# %% [markdown]
# ## Step 1: the estimates are good
#
# The *noise* in round $t$ is $\eta_t = r_t - \mu_{I_t,t}$. Its moment generating function is at most
# that of a normal variable with standard deviation $1/2$. That is the $\frac12$ in $C$.
#
# :::{prf:lemma} Sub-Gaussian noise
# :label: lemma-noise
# Given the past and $I_t$, $\;\mathbb E\, e^{u \eta_t} \le e^{u^2/8}$ for every real $u$.
# :::
#
# :::{prf:proof}
# By convexity $e^{ur} \le 1 - r + r e^u$ on $[0, 1]$. So $\log \mathbb E\, e^{u\eta_t}$ is at most
# $\psi(u) = \log(1 - \mu + \mu e^u) - u\mu$. Now $\psi(0) = \psi'(0) = 0$, and
# $\psi''(u) = q(1-q) \le 1/4$ with $q = \mu e^u / (1 - \mu + \mu e^u)$. Taylor's theorem gives
# $\psi(u) \le u^2/8$. ∎
# :::

# %%
u, mu = sp.symbols("u mu", real=True)
psi, q = sp.log(1 - mu + mu * sp.exp(u)) - u * mu, mu * sp.exp(u) / (1 - mu + mu * sp.exp(u))
assert sp.simplify(psi.diff(u, 2) - q * (1 - q)) == 0

us, rates = np.meshgrid(np.linspace(-20, 20, 400), np.linspace(0, 1, 101))
closest = np.max(sp.lambdify((u, mu), psi / (u**2 / 8))(us, rates))
assert closest <= 1
noise = require(audits, "noise")

# %% tags=["hide-input"]
report(f"""
    SymPy confirms $\\psi''$.
    Over a grid of rates and of $u$, the ratio of $\\psi(u)$ to $u^2/8$ reaches {closest:.3f}, so
    the 8 cannot be raised. The lemma also gives a limit that the summed noise passes at most once in
    a billion times, and the runs reach {noise:.2f} of it.
""")

# %% [markdown]
# The error of the fit is driven by $Z_t = \sum_s \eta_s x_s$. We cannot treat this as a sum of
# independent terms, because the policy decides when to show the arm by looking at the earlier
# noise. The way out is a *supermartingale*, a process that is never expected to rise. *Ville's
# inequality* says that one which is non-negative and starts at 1 ever reaches $1/\delta'$ with
# probability at most $\delta'$.
#
# :::{prf:lemma} The self-normalised bound
# :label: lemma-self-normalised
# Under any policy, with probability at least $1 - \delta'$, for all $t$ at once,
#
# $$
# \lVert Z_t \rVert_{A_t^{-1}} \le \tfrac12 \sqrt{G_t + 2\log(1/\delta')}.
# $$
# :::
#
# :::{prf:proof}
# Fix a vector $v$ and put $M_t(v) = \exp\big(2 v^\top Z_t - \frac12 v^\top (A_t - I) v\big)$. It
# starts at 1 and stands still unless the arm is shown. If it is, $M_t(v)$ is multiplied by
# $\exp\big(2 (v^\top x_t)\, \eta_t - \frac12 (v^\top x_t)^2\big)$. The choice and $x_t$ are settled
# before $\eta_t$, so {prf:ref}`lemma-noise` with $u = 2 v^\top x_t$ shows that this factor has mean
# at most 1. Hence $M_t(v)$ is a supermartingale.
#
# We would like to choose the $v$ that makes it largest, but that depends on the data. So average
# over a standard normal $v$ instead. By Tonelli's theorem the average $\bar M_t$ is again a
# supermartingale, and completing the square gives
#
# $$
# \bar M_t = (2\pi)^{-D/2} \int e^{2 v^\top Z_t - \frac12 v^\top A_t v}\, dv
# = \exp\Big(2 \lVert Z_t \rVert^2_{A_t^{-1}} - \tfrac12 G_t\Big).
# $$
#
# By Ville's inequality, with probability at least $1 - \delta'$ this stays below $1/\delta'$ for
# ever. Take logarithms and rearrange. ∎
# :::

# %%
v, Z, A = sp.Symbol("v", real=True), sp.Symbol("Z", positive=True), sp.Symbol("A", positive=True)
average = sp.integrate(sp.exp(2 * v * Z - A * v**2 / 2), (v, -sp.oo, sp.oo)) / sp.sqrt(2 * sp.pi)
assert sp.simplify(average - sp.exp(2 * Z**2 / A - sp.log(A) / 2)) == 0  # the integral for D = 1

by_arm = np.array([each.noise_by_arm for each in audits])  # with δ' = δ / K
for arm in range(p.K):
    require_rare(by_arm[:, arm] > 1, allowed=p.delta / p.K)


# %% tags=["hide-input"]
def alarm(allowed):
    count = alarm_at(p.runs, allowed)
    if count > p.runs:
        return "The sample is too small for failures to stop the notebook."
    return f"It would take {nb.count(count, 'failure')} to stop the notebook."


failed = by_arm[:, 0] > 1
verb, count = ("breaks", failed.sum()) if failed.any() else ("keeps", p.runs)
report(f"""
    SymPy confirms the integral for $D = 1$. The first arm {verb} this bound {in_runs(count)}: a failure
    rate of {nb.stats.proportion(failed):.3f}, where δ′ = δ/K allows {p.delta / p.K:.3g}.
    {alarm(p.delta / p.K)}
""")

# %% [markdown]
# :::{prf:lemma} The confidence ellipsoid
# :label: lemma-ellipsoid
# Whenever the bound of {prf:ref}`lemma-self-normalised` holds,
#
# $$
# \lVert \hat\theta_t - \theta \rVert_{A_t} \le \beta_t
# = \tfrac12 \sqrt{G_t + 2\log(1/\delta')} + S,
# $$
#
# and so $\lvert x^\top \hat\theta_t - x^\top \theta \rvert \le \beta_t \lVert x \rVert_{A_t^{-1}}$
# for every $x$.
# :::
#
# :::{prf:proof}
# Put $r_s = x_s^\top \theta + \eta_s$ into the estimate: $A_t \hat\theta_t = (A_t - I)\theta + Z_t$.
# So $\hat\theta_t - \theta = A_t^{-1}(Z_t - \theta)$, whose $A_t$-norm is
# $\lVert Z_t - \theta \rVert_{A_t^{-1}}$. The triangle inequality splits this into noise and the
# ridge's pull towards zero. The pull is at most $\lVert \theta \rVert \le S$, since no eigenvalue
# of $A_t$ is below 1. For the last claim, apply the Cauchy–Schwarz inequality to $A_t^{-1/2} x$ and
# $A_t^{1/2}(\hat\theta_t - \theta)$. ∎
# :::

# %%
require(audits, "ridge")
error = require(audits, "ellipsoid")

# %% tags=["hide-input"]
report(
    f"""
    The policy's running estimates and squared widths equal a fresh solution to within
    {nb.power_of_ten(ROUNDING)} in every round.
"""
    + on_event(f"The error reaches {error:.2f} of $\\beta_t$.")
)

# %% [markdown]
# The algorithm does not use $\beta_t$. It uses $C$, which is simpler and larger.
#
# :::{prf:lemma} The multiplier is large enough
# :label: lemma-radius
# $G_t \le D \log(1 + N_t L^2 / D)$, and therefore $\beta_t \le C(t - t_i + 1, \delta')$.
# :::
#
# :::{prf:proof}
# The trace of $A_t$ is at most $D + N_t L^2$. The geometric mean of its $D$ eigenvalues is at most
# their arithmetic mean, which gives the first claim. The arm cannot have been shown more often than
# its age, so $G_t \le D \log\big(1 + (t - t_i + 1) L^2\big)$. Finally
# $2\log(1/\delta') \le D \log(1/\delta')$, and this is where $d \ge 1$ is needed. ∎
# :::

# %%
radius = require(audits, "radius")

# %% tags=["hide-input"]
report(f"$\\beta_t$ reaches {radius:.2f} of the multiplier that was used.")

# %% [markdown]
# :::{prf:lemma} All arms at once
# :label: lemma-union
# Let $E$ be the event that {prf:ref}`lemma-self-normalised` holds with $\delta' = \delta/K$ for
# every arm. It has probability at least $1 - \delta$. On $E$, for every arm on offer in every
# round,
#
# $$
# \lvert x_{i,t}^\top \hat\theta_{i,t} - \mu_{i,t} \rvert
# \le C(t - t_i + 1, \delta/K)\, \lVert x_{i,t} \rVert_{A_{i,t}^{-1}}.
# $$
# :::
#
# :::{prf:proof}
# Each of the $K$ arms fails with probability at most $\delta/K$, so some arm fails with probability
# at most $\delta$. Independence is not needed. Now use {prf:ref}`lemma-ellipsoid` and
# {prf:ref}`lemma-radius`. ∎
# :::

# %%
outside = [not each.on_event for each in audits]
require_rare(outside, allowed=p.delta)
interval = require(audits, "interval")

# %% tags=["hide-input"]
inside, failures = p.runs - sum(outside), nb.stats.proportion(outside)
held = f"held {in_runs(inside)}" if inside else f"failed {in_runs(p.runs)}"
report(
    f"$E$ {held}: a failure rate of {failures:.3f}, where δ allows {p.delta:g}. {alarm(p.delta)} "
    + on_event(f"On $E$, the error of any arm on offer reaches {interval:.2f} of its bonus.")
)

# %% [markdown]
# A check that never fires might simply be blind. So shrink the bound and watch it start to.

# %%
factors = np.linspace(0.2, 1, 17)
first_arm = [nb.stats.proportion(by_arm[:, 0] <= factor) for factor in factors]
all_arms = [nb.stats.proportion(by_arm.max(axis=1) <= factor) for factor in factors]

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3)
nb.plots.points(
    ax, factors, first_arm, "the first arm", color=nb.plots.ORANGE, linestyle="--", marker="s"
)
nb.plots.points(
    ax, factors, all_arms, "all arms: the event E", color=nb.plots.BLUE, linestyle="-", marker="o"
)
ax.axhline(1 - p.delta, color=nb.plots.BLACK, linewidth=1, linestyle=":", label="1 − δ")
ax.set(xlabel="factor applied to the self-normalised bound", ylabel="share of runs covered")
nb.plots.legend(ax)
nb.show(
    ax,
    "coverage",
    f"""How often the noise stays within a shrunken bound for a whole run: {sample}, with exact
    binomial 95% intervals. The full bound covers all arms in {all_arms[-1]:.0%} of runs, and half
    the bound in {all_arms[6]:.0%}.""",
    alt="Share of runs covered against the factor by which the bound is shrunk.",
)

# %% [markdown]
# ## Step 2: an optimist loses at most twice its bonus
#
# So far any policy would do. The next lemma is the only one that uses the rule for choosing. Write
# $\Delta_t$ for the regret of round $t$. For the chosen arm, write $a_t$ for its multiplier and
# $w_t = \lVert x_{I_t,t} \rVert^2_{A_{I_t,t}^{-1}}$ for its squared width.
#
# :::{prf:lemma} Optimism
# :label: lemma-optimism
# On $E$, $\;\Delta_t \le 2 a_t \sqrt{w_t}$ in every round.
# :::
#
# :::{prf:proof}
# Let $j$ be the best arm. By {prf:ref}`lemma-union` its index is at least its rate. The chosen
# arm's index is at least as large. And that index is its estimate plus one bonus, while its
# estimate is within one more bonus of its rate:
#
# $$
# \mu_{j,t} \le g_{j,t} \le g_{I_t,t} \le \mu_{I_t,t} + 2 a_t \sqrt{w_t}. \quad ∎
# $$
# :::

# %%
require(audits, "argmax")
optimism = require(audits, "optimism")

# %% tags=["hide-input"]
report(
    "In every round the chosen arm has the largest index as recomputed from the log. "
    + on_event(f"A round's regret reaches {optimism:.2f} of $2 a_t \\sqrt{{w_t}}$.")
)

# %% [markdown]
# ## Step 3: the widths cannot add up to much
#
# This step holds on every run, lucky or not. We will be able to sum $\log(1 + w_t)$ exactly, so
# first trade $w_t$ for that.
#
# :::{prf:lemma} The factor $L^2 + 1$
# :label: lemma-factor
# $w_t \le (L^2 + 1) \log(1 + w_t)$.
# :::
#
# :::{prf:proof}
# The function $\log(1 + w) - w/(1 + w)$ is 0 at 0 and has derivative $w/(1+w)^2 \ge 0$. So
# $w \le (1 + w)\log(1 + w)$. And $w_t \le L^2$, as no eigenvalue of $A$ is below 1. ∎
# :::

# %%
w = sp.Symbol("w", positive=True)
assert sp.simplify((sp.log(1 + w) - w / (1 + w)).diff(w) - w / (1 + w) ** 2) == 0
traded = require(audits, "L² + 1")

# %% tags=["hide-input"]
report(f"SymPy confirms the derivative. The left side reaches {traded:.2f} of the right.")

# %% [markdown]
# :::{prf:lemma} The elliptical potential
# :label: lemma-potential
# If arm $i$ is shown $N_i$ times in all and ends with the matrix $A_{i,n+1}$, then
#
# $$
# \sum_{t:\, I_t = i} \log(1 + w_t) = \log\det A_{i,n+1} \le D \log\Big(1 + \frac{N_i L^2}{D}\Big).
# $$
# :::
#
# :::{prf:proof}
# Write $A + x x^\top = A^{1/2} (I + z z^\top) A^{1/2}$ with $z = A^{-1/2} x$. The middle matrix has
# the eigenvalue $1 + \lVert z \rVert^2 = 1 + w_t$ along $z$, and 1 in all other directions. So each
# showing adds exactly $\log(1 + w_t)$ to $\log\det A$, which starts at 0. The inequality is
# {prf:ref}`lemma-radius`. ∎
# :::
#
# This is the heart of the proof. Showing an uncertain arm inflates its determinant, and the
# determinant can grow only polynomially. With the constant feature alone, $w$ runs through
# $1, \frac12, \frac13, \dots$ and the sum is $\log\frac21 + \log\frac32 + \dots = \log(N + 1)$.

# %%
M, x = sp.Matrix(3, 3, sp.symbols("m:9")), sp.Matrix(sp.symbols("x:3"))
assert sp.expand((M + x * x.T).det() - M.det() - (x.T * M.adjugate() * x)[0]) == 0

require(audits, "telescoping")
potential = require(audits, "potential")

# %% tags=["hide-input"]
report(f"""
    SymPy confirms the change in the determinant for $D = 3$.
    For every arm in every run, the equality holds for the policy's own widths to within
    {nb.power_of_ten(ROUNDING)}. The sum reaches {potential:.2f} of its limit.
""")

# %% [markdown]
# :::{prf:lemma} Cauchy–Schwarz
# :label: lemma-sum
# $\sum_t 2 a_t \sqrt{w_t} \le B(n)$.
# :::
#
# :::{prf:proof}
# No multiplier exceeds $\bar a = C(n, \delta/K)$. Use that, then the Cauchy–Schwarz inequality,
# then {prf:ref}`lemma-factor`, and then {prf:ref}`lemma-potential` with $N_i \le n$ for each arm:
#
# $$
# \begin{aligned}
# \sum_t 2 a_t \sqrt{w_t}
# &\le 2\bar a \sum_t \sqrt{w_t} \le 2\bar a \sqrt{n \sum\nolimits_t w_t} \\
# &\le 2\bar a \sqrt{n (L^2 + 1) \sum\nolimits_t \log(1 + w_t)} \\
# &\le 2\bar a \sqrt{n (L^2 + 1) K D \log(1 + nL^2/D)}. \quad ∎
# \end{aligned}
# $$
# :::
#
# On $E$, {prf:ref}`lemma-optimism` and {prf:ref}`lemma-sum` give $R(n) = \sum_t \Delta_t \le B(n)$.
# By {prf:ref}`lemma-union`, $E$ has probability at least $1 - \delta$. That proves
# {prf:ref}`regret-theorem`.

# %%
bound = regret_bound(p.n, arms=p.K, features=p.d, L=np.sqrt(p.d + 1), S=1, delta=p.delta)
regret = nb.stats.mean([each.chain["regret"] for each in audits])
tightest, worst = require(audits, "chain"), require(audits, "bound")

# %% tags=["hide-input"]
report(f"""
    The tightest link of that chain has a ratio of {tightest:.2f}. The regret is {regret} and the
    bound {bound:,.0f}. {on_event(f"The worst run on $E$ reaches {worst:.4f} of it.")}
    {"No policy could exceed a bound above $n$, so this last check proves nothing here." * (bound >= p.n)}
""")

# %% [markdown]
# [The next chapter](theorem_checks.ipynb) asks when this bound says anything.
#
# ## Verdict

# %% tags=["hide-input"]
where = "" if inside == p.runs else " where it held"
outcome = held + f", and no lemma was violated{where}" * bool(inside)
nb.claim(
    "regret-bound",
    "Paper 1",
    "Theorem 1 bounds the regret.",
    test="""A proof, tested in simulation: its event fails in a share of runs not measurably above
    δ, and on that event regret is within the bound.""",
    evidence=f"Our proof gives the printed bound. Its event {outcome}.",
    shown_in="coverage",
    comparisons={
        "share of failures, lower end of its interval": nb.at_most(failures.low, p.delta),
        "largest regret ÷ bound on the event": nb.at_most(worst, 1),
    },
    caveat="We prove probability 1 − δ, with δ shared among all the arms that ever appear.",
    settings=[],
)
nb.in_brief(f"""
    Nine lemmas give the printed bound, with probability 1 − δ, and each is tested in simulation.
    The likely event on which the proof rests {outcome}.
""")

# %% [markdown]
# ## Exercises
#
# **1.** What is the smallest constant that can replace $L^2 + 1$ in {prf:ref}`lemma-factor`?

# %% tags=["solution"]
nb.say(r"""
    Since $\log(1 + w)$ is concave and 0 at 0, the ratio $w / \log(1 + w)$ increases. Its largest
    value is at $w = L^2$, so the constant is $\kappa(L^2)$, with $\kappa(u) = u / \log(1 + u)$.
""")
rows = {L2: {"L² + 1": L2 + 1, "κ": L2 / np.log1p(L2)} for L2 in (2, 4, 10)}
nb.table("least-constant", rows, "The lemma's constant and the least one.", corner="L²")

# %% [markdown]
# **2.** Show that {prf:ref}`lemma-radius` is false for $d = 0$.

# %% tags=["solution"]
G, L, S, D, risk = 0, 1, 0, 1, 0.01
beta = np.sqrt(G + 2 * np.log(1 / risk)) / 2 + S
C = np.sqrt(D * np.log((1 + L**2) / risk)) / 2 + S
nb.say(f"""
    Take a new arm, so that $G = 0$, with $L = 1$, $S = 0$ and δ′ = 0.01. Then β is {beta:.3f} but
    $C(1, δ′)$ is only {C:.3f}: the formula has one log(1/δ′) where two are needed.
""")
