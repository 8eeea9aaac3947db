# %% [markdown]
# # A proof of Theorem 1
#
# *Why should optimism about a fitted curve keep regret small?*
#
# {cite:t}`komiyama2014` state a regret bound for [Decaying-UCB](decaying_model.ipynb) and
# leave its proof to a longer version, which we have not seen. This chapter supplies one, and tests
# each step in simulation.

# %%
import numpy as np
import sympy as sp

from driftbandits import notebook as nb
from driftbandits import studies
from driftbandits.decaying import proof

from driftbandits.notebook.kinds import (  # isort: skip
    Profile, Risk, Runs, Seed, TheoremArms, TheoremFeatures, TheoremHorizon
)  # fmt: skip

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
K: TheoremArms = 4  # arms
d: TheoremFeatures = 2  # decay features
delta: Risk = 0.05
n: TheoremHorizon = 20000
runs: Runs = None

# %%
p = nb.parameters(globals(), "theorem_proof", runs=(40, 200, 1000))

# %% [markdown]
# ## The idea, with a pencil
#
# An optimist shows the arm with the largest *index*: its estimated rate plus a *bonus* for doubt. For
# an arm that does not fade, the bonus at the $k$-th showing might be $1/\sqrt k$. If every estimate is
# within one bonus of the truth, a showing loses at most two bonuses. What can $N$ showings lose?

# %%
losses = {}
for N in 100, 10_000, 1_000_000:
    most = np.sum(2 / np.sqrt(np.arange(1, N + 1)))
    losses[f"{N:,}"] = {"clicks lost, at most": most, "per showing": most / N}
nb.table("pencil", losses, "Two bonuses for each showing, added up.", corner="N", settings=[])

# %% [markdown]
# About $4\sqrt N$ clicks, so the loss per showing dwindles. The proof has the same three steps: the
# estimates are good, an optimist loses at most two bonuses, and the bonuses cannot add up to much.
#
# ## The statement
#
# The notation is [the model's](decaying_model.ipynb). Arm $i$ arrives in round $t_i$, has unknown weights
# $\theta_i$, and in round $t$ has $D = d + 1$ features $x_{i,t}$: a constant and $d$ decay curves. The
# policy shows arm $I_t$ and gets the reward $r_t$, and $K$ arms ever appear. For a positive definite matrix
# $M$, write $\lVert x \rVert_M = \sqrt{x^\top M x}$. Logarithms are natural. We assume:
#
# 1. Rewards lie in $[0, 1]$. Given the past and the choice $I_t = i$, the mean of $r_t$ is exactly
#    the *rate* $\mu_{i,t} = x_{i,t}^\top \theta_i$.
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
# probability at least $1 - \delta$ its regret in $n$ rounds is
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
# Until {prf:ref}`lemma-union` we follow one arm and drop its subscript. Just before round $t$ it has been
# shown $N_t$ times. With sums over those rounds $s$, its *ridge* fit is
#
# $$
# A_t = I + \sum_s x_s x_s^\top, \qquad
# \hat\theta_t = A_t^{-1} \sum_s r_s x_s, \qquad
# G_t = \log\det A_t.
# $$
#
# The arm's index $g_t$ is the estimate $x_t^\top \hat\theta_t$ plus a bonus, which is the *multiplier*
# times the *width* $\lVert x_t \rVert_{A_t^{-1}}$.
#
# ## A world to test it in
#
# The paper's news world is not exactly linear in the features, so we draw arms that are. Their weights
# are positive and sum to at most 1, so $S = 1$. The features lie in $[0, 1]$, so the rates do
# too and $L^2 = D$.
# Half the arms, rounded up, are there from the start, and any others arrive later.
#
# An *audit* plays one run, solves the regression afresh from its log, and finds the largest ratio of
# each lemma's left side to its right. `require` stops this notebook if a ratio exceeds 1, unless the
# lemma assumes a likely event that failed in that run.

# %%
world = proof.LinearWorld(horizon=p.n, arms=p.K, features=p.d)
text = f"decaying-ucb:features={p.d},multiplier=theorem,delta={p.delta},S=1"
policy = studies.parse_policy(text, world)
audits = [proof.audit(world, policy, p.delta, p.seed, run) for run in range(p.runs)]
nb.say(f"The checks below audit {nb.count(p.runs, 'run')} of {nb.count(p.n, 'round')}.")


def check(name, left, right):
    ratio = proof.require(audits, name)
    if not np.isnan(ratio):  # or the likely event failed in every run
        nb.say(f"**Check.** {left} reaches {ratio:.2f} of {right}.")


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
# :::{admonition} Proof
# :class: dropdown
# By convexity $e^{ur} \le 1 - r + r e^u$ on $[0, 1]$. So $\log \mathbb E\, e^{u\eta_t}$ is at most
# $\psi(u) = \log(1 - \mu + \mu e^u) - u\mu$. Now $\psi(0) = \psi'(0) = 0$, and
# $\psi''(u) = q(1-q) \le 1/4$ with $q = \mu e^u / (1 - \mu + \mu e^u)$. Taylor's theorem gives
# $\psi(u) \le u^2/8$. ∎
# :::

# %%
check("noise", "The summed noise", "a limit that it should pass at most once in a billion runs")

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
# The noise in any one direction gives a supermartingale, and the proof averages over all directions.
#
# :::{admonition} Proof
# :class: dropdown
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
noise = np.array([each.noise_by_arm for each in audits])  # ÷ the bound, with δ' = δ / K
for arm in range(p.K):
    proof.require_rare(noise[:, arm] > 1, allowed=p.delta / p.K)
nb.say(f"""
    **Check.** With δ′ = {p.delta / p.K:.3g}, the first arm keeps this bound in
    {nb.some(noise[:, 0] <= 1, "run")}.
""")

# %% [markdown]
# Small noise means a good fit.
#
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
# :::{admonition} Proof
# :class: dropdown
# Put $r_s = x_s^\top \theta + \eta_s$ into the estimate: $A_t \hat\theta_t = (A_t - I)\theta + Z_t$.
# So $\hat\theta_t - \theta = A_t^{-1}(Z_t - \theta)$, whose $A_t$-norm is
# $\lVert Z_t - \theta \rVert_{A_t^{-1}}$. The triangle inequality splits this into noise and the
# ridge's pull towards zero. The pull is at most $\lVert \theta \rVert \le S$, since no eigenvalue
# of $A_t$ is below 1. For the last claim, apply the Cauchy–Schwarz inequality to $A_t^{-1/2} x$ and
# $A_t^{1/2}(\hat\theta_t - \theta)$. ∎
# :::

# %%
proof.require(audits, "ridge")  # the policy's running fit equals a fresh one
check("ellipsoid", "The error", r"$\beta_t$")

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
check("radius", r"$\beta_t$", "the multiplier")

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
proof.require_rare(outside, allowed=p.delta)
check("interval", "On $E$, the error of an estimate", "its bonus")

# %% [markdown]
# A check that never fires might simply be blind. So shrink the bound of
# {prf:ref}`lemma-self-normalised`, and count the runs in which the noise still keeps to it.

# %%
factors = np.linspace(0.2, 1, 17)
first_arm = [nb.stats.proportion(noise[:, 0] <= factor) for factor in factors]
all_arms = [nb.stats.proportion(noise.max(axis=1) <= factor) for factor in factors]

# %% tags=["hide-input"]
ax = nb.plots.figure(height=3)
nb.plots.points(ax, factors, first_arm, "the first arm", color=nb.plots.ORANGE, linestyle="--")
nb.plots.points(ax, factors, all_arms, "all arms", color=nb.plots.BLUE, linestyle="-", marker="o")
ax.axhline(1 - p.delta, color=nb.plots.BLACK, linewidth=1, linestyle=":", label="1 − δ")
ax.set(xlabel="factor applied to the self-normalised bound", ylabel="share of runs covered")
nb.plots.legend(ax)
caption = "How often the noise stays within a shrunken bound for a whole run."
alt = "Share of runs covered against the factor by which the bound is shrunk."
nb.show(ax, "coverage", caption, alt=alt)
nb.say(f"Half the bound covers all arms in {nb.some(noise.max(axis=1) <= 0.5, 'run')}.")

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
proof.require(audits, "argmax")  # the chosen arm has the largest index
check("optimism", "A round's regret", "two bonuses")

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
check("L² + 1", "The left side", "the right")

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
proof.require(audits, "telescoping")  # the equality
check("potential", "The sum", "its limit")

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

# %%
check("chain", "In the tightest link of that chain, one side", "the other")

# %% [markdown]
# ## Verdict
#
# On $E$, {prf:ref}`lemma-optimism` and {prf:ref}`lemma-sum` give $R(n) = \sum_t \Delta_t \le B(n)$.
# By {prf:ref}`lemma-union`, $E$ has probability at least $1 - \delta$. That proves
# {prf:ref}`regret-theorem`.

# %%
failures, worst = nb.stats.proportion(outside), proof.require(audits, "bound")
result = f"""Our proof gives the printed bound, with probability 1 − δ. The likely event on which it
    rests holds in {nb.some(np.logical_not(outside), "simulated run")}, where the proof allows it to
    fail {100 * p.delta:g}% of the time."""
nb.claim(
    "regret-bound",
    "Paper 1",
    "Theorem 1 bounds the regret.",
    test="""A proof, tested in simulation: its event fails in a share of runs not measurably above
    δ, and on that event regret is within the bound.""",
    evidence=result,
    shown_in="coverage",
    comparisons={
        "share of failures, lower end of its interval": nb.at_most(failures.low, p.delta),
        "largest regret ÷ bound on the event": nb.at_most(worst, 1),
    },
    caveat="We prove probability 1 − δ, with δ shared among all the arms that ever appear.",
    settings=[],
)
nb.in_brief(result)

# %%
regret = nb.stats.mean([each.chain["regret"] for each in audits])
nb.say(f"""
    Here the regret is {regret} clicks ({nb.sample_size(regret)}), and the bound is
    {world.theorem(p.delta).bound():,.0f} for $n$ = {p.n:,}.
""")

# %% [markdown]
# No policy can lose more than $n$ clicks, so a bound above $n$ shows nothing.
# [The next chapter](theorem_checks.ipynb) asks when it says more. For the referee, SymPy redoes the algebra.

# %% tags=["referee"]
u, mu, v = sp.symbols("u mu v", real=True)
psi, q = sp.log(1 - mu + mu * sp.exp(u)) - u * mu, mu * sp.exp(u) / (1 - mu + mu * sp.exp(u))
assert sp.simplify(psi.diff(u, 2) - q * (1 - q)) == 0
grid = np.meshgrid(np.linspace(-20, 20, 400), np.linspace(0, 1, 101))
closest = np.max(sp.lambdify((u, mu), psi / (u**2 / 8))(*grid))
assert closest <= 1

Z, A, w = sp.symbols("Z A w", positive=True)
average = sp.integrate(sp.exp(2 * v * Z - A * v**2 / 2), (v, -sp.oo, sp.oo)) / sp.sqrt(2 * sp.pi)
assert sp.simplify(average - sp.exp(2 * Z**2 / A - sp.log(A) / 2)) == 0
assert sp.simplify((sp.log(1 + w) - w / (1 + w)).diff(w) - w / (1 + w) ** 2) == 0

M, x = sp.Matrix(3, 3, sp.symbols("m:9")), sp.Matrix(sp.symbols("x:3"))
assert sp.expand((M + x * x.T).det() - M.det() - (x.T * M.adjugate() * x)[0]) == 0
nb.say(rf"""
    SymPy confirms both derivatives, the integral for $D = 1$ and the change in the determinant for
    $D = 3$. On a grid, $\psi(u)$ reaches {closest:.3f} of $u^2/8$, so the 8 cannot be raised.
    `require_rare` stops the notebook if $E$ fails in {nb.count(proof.alarm_at(p.runs, p.delta), "run")},
    which chance would give less than once in a billion times.
""")

# %% [markdown]
# ## Exercises
#
# **1.** What is the smallest constant that can replace $L^2 + 1$ in {prf:ref}`lemma-factor`?

# %% tags=["solution"]
nb.say(rf"""
    Since $\log(1 + w)$ is concave and 0 at 0, the ratio $w / \log(1 + w)$ increases. It is largest at
    $w = L^2$, so the constant is $L^2 / \log(1 + L^2)$. For $L^2 = 4$ that is {4 / np.log(5):.2f},
    in place of 5.
""")

# %% [markdown]
# **2.** Show that {prf:ref}`lemma-radius` is false for $d = 0$.

# %% tags=["solution"]
beta, C = np.sqrt(2 * np.log(1 / 0.01)) / 2, np.sqrt(np.log(2 / 0.01)) / 2
nb.say(f"""
    Take a new arm, so that $G = 0$, with $L = 1$, $S = 0$ and δ′ = 0.01. Then β is {beta:.3f} but
    $C(1, δ′)$ is only {C:.3f}: the formula has one log(1/δ′) where two are needed.
""")
