# %% [markdown]
# # Appendix: an exact shortcut
#
# *Must we score a hundred articles to find the best one?*
#
# {prf:ref}`Algorithm 1 <algorithm-time-decaying>` *scores* every arm, computing its index, in every round.
# Yet most articles are old and far behind, and were just as far behind a round ago. If we could put
# a *lid* on an arm's index for the next few hundred rounds, we could skip it while the leader
# stays above that.

# %%
import numpy as np

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.decaying import DecayingUCB
from driftbandits.decaying.policies.pruning import pruned
from driftbandits.loop import simulate
from driftbandits.notebook.kinds import Features, Horizon, NonNegative, Profile, Seed
from driftbandits.policy import History

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 100000
features: Features = 3
c: NonNegative = 0.1

# %%
p = nb.parameters(globals(), "appendix_ceiling")

# %% [markdown]
# ## The lid
#
# While an arm is not shown, its $A$ and $\hat\theta$ stand still. Its index moves only because its
# features $x(t) = (1, f_1, \dots, f_d)$ slide with age and its multiplier grows.
#
# :::{prf:proposition} A lid over a window
# :label: ceiling
# :nonumber:
# Suppose that an arm is not shown in rounds $t_0$ to $t_1$, and that its multiplier there lies
# between 0 and $a$. Let $\phi(x) = x^\top \hat\theta + a \lVert x \rVert_{A^{-1}}$. Then in all
# those rounds its index is at most
#
# $$
# \max\big\{\phi(x(t_0)),\, \phi(x(t_1))\big\}
# + \frac{(t_1 - t_0)^2}{8} \sum_{k=1}^d \big(\lvert\hat\theta_k\rvert + a\big) \max \lvert f_k'' \rvert,
# $$
#
# where the maximum of $\lvert f_k'' \rvert$ is over the ages in the window.
# :::
#
# :::{prf:proof}
# The index is at most $\phi(x(t))$. Write $x(t) = \ell(t) + e(t)$, where $\ell$ runs in a straight
# line from $x(t_0)$ to $x(t_1)$. A linear function plus a norm is convex, so $\phi(\ell(t))$ is at
# most the larger of its two end values. The error of linear interpolation obeys
# $\lvert e_k \rvert \le \max\lvert f_k'' \rvert\, (t_1 - t_0)^2/8$. By the triangle inequality, and
# since no eigenvalue of $A$ is below 1,
#
# $$
# \phi(\ell + e) - \phi(\ell) \le e^\top \hat\theta + a \lVert e \rVert
# \le \sum_k \big(\lvert\hat\theta_k\rvert + a\big) \lvert e_k \rvert. \quad ∎
# $$
# :::
#
# While the arms on offer stay the same the multiplier only rises, so $a$ is its value at $t_1$.
# For $f = (1 + v \cdot \text{age})^{-1/2}$ the curvature is $f'' = \frac34 v^2 f^5$, and for an
# exponential it is $v^2 f$. Both are largest at the start of the window. For any other feature we
# have no such bound, and every arm is scored. The package adds $10^{-9}(1 + a)$ for rounding.
#
# Try {prf:ref}`the proposition <ceiling>` on an arm with $A = I$ whose estimate rises and then falls.

# %%
theta, v = np.array([0, 0.3, -0.2]), np.array([0, 1, 4]) / 500
rounds = np.arange(1, 1201)
x = 1 / np.sqrt(1 + np.outer(rounds - 1, v))
a = 0.002 * np.sqrt(np.log(rounds))
estimates, widths = x @ theta, np.linalg.norm(x, axis=1)
indices = estimates + a * widths


def lid(t0, t1):
    phi = estimates + a[t1] * widths
    curvature = 3 / 4 * v**2 * x[t0] ** 5
    return max(phi[t0], phi[t1]) + (t1 - t0) ** 2 / 8 * (abs(theta) + a[t1]) @ curvature


lids = np.repeat([lid(t0, t0 + 149) for t0 in range(0, 1200, 150)], 150)
assert (indices <= lids).all()

# %% tags=["hide-input"]
ends_only = np.repeat(indices.reshape(-1, 150)[:, [0, -1]].max(axis=1), 150)
ax = nb.plots.figure(height=2.8)
nb.plots.line(ax, rounds, indices, color=nb.plots.BLUE, label="index")
nb.plots.line(ax, rounds, lids, color=nb.plots.RED, linestyle="--", label="lid")
ax.set(xlabel="round", ylabel="index")
nb.plots.legend(ax)
nb.show(
    ax,
    "ceilings",
    f"""The index of a waiting arm stays under its lids over windows of 150 rounds. The end values
    alone would be too low in {np.sum(indices > ends_only)} of these rounds.""",
    alt="A curve that rises and falls, below a staircase of lids.",
)

# %% [markdown]
# ## Using it
#
# Keep the last round's winner apart, and the other arms in a queue sorted by lid. Score the
# winner, then go down the queue until a lid falls below the best score so far. No arm from
# there on can win or tie. If two arms do tie, score them all, so that the tie is broken by the same
# random number as in a full scan. A displaced winner or a new arm gets its lid at once, and all
# lids are renewed every $\sqrt n / 4$ rounds.
#
# The scores themselves are the full scan's, to the last bit. So the shortcut changes no choice.

# %%
world = db.NewsWorld(horizon=p.horizon)


def full_scan(setting):
    return DecayingUCB(setting, p.features, p.c)


def shortcut(setting):
    return pruned(full_scan(setting), setting.horizon)


full, fast = History(p.horizon), History(p.horizon)
simulate(world, full_scan, p.seed, watcher=full)
simulate(world, shortcut, p.seed, watcher=fast)
assert (full.arms == fast.arms).all()

# %% tags=["hide-input"]
nb.say(f"""
    The two make the same choice throughout this {p.horizon:,}-round run. The test
    suite repeats that over hundreds of random worlds, features, multipliers and windows, and
    `make bench` measures the gain.
""")
nb.in_brief("""
    While an arm is not shown, we can bound its index for many rounds ahead. So the simulation skips
    arms that cannot win, and still makes exactly [Decaying-UCB](decaying_model.ipynb)'s choices.
""")

# %% [markdown]
# ## Exercise
#
# What is the lid for plain UCB?

# %% tags=["solution"]
nb.say(r"""
    While an arm waits, only $\log t$ moves in its index, and upwards. So the index at the end of
    the window is a lid. The simulation uses that one too.
""")
