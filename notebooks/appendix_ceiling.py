# %% [markdown]
# # Appendix: an exact shortcut
#
# *Must we score a hundred articles to find the best one?*
#
# {prf:ref}`Algorithm 1 <algorithm-time-decaying>` *scores* every arm, computing its index, in every round.
# Yet most articles are old and far behind, and were just as far behind a round ago. If we could put
# a *lid* on an arm's index for the next few hundred rounds, we could skip it while the leader
# stays above that. If the leader scores 0.09 and the others' lids are 0.10, 0.06 and 0.02, only the
# first of them needs a look.

# %%
import numpy as np

import driftbandits as db
from driftbandits import decaying, studies
from driftbandits import notebook as nb
from driftbandits.notebook.kinds import Features, Horizon, NonNegative, Profile, Seed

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
# An arm's [index](decaying_model.ipynb) is $x^\top \hat\theta + a \lVert x \rVert_{A^{-1}}$, with the
# features $x(t) = (1, f_1, \dots, f_d)$ and the multiplier $a$. While the arm is not shown, its fit's $A$
# and $\hat\theta$ stand still, so only $x$ and $a$ move.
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
# since $A = I + \sum x x^\top$ has no eigenvalue below 1,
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
# Here are the index and {prf:ref}`its lid <ceiling>` for square-root features with speeds $v$, and
# $a = c\sqrt{\log(1 + \text{age})}$.


# %%
def phi(age, a, theta, A_inverse, v):
    x = 1 / np.sqrt(1 + v * age)
    return x @ theta + a * np.sqrt(x @ A_inverse @ x)


def index(age, c, *arm):
    return phi(age, c * np.sqrt(np.log(1 + age)), *arm)


def lid(first, last, c, theta, A_inverse, v):
    """A bound on the index at all ages from `first` to `last`."""
    a = c * np.sqrt(np.log(1 + last))
    ends = [phi(age, a, theta, A_inverse, v) for age in (first, last)]
    curvature = 3 / 4 * v**2 / (1 + v * first) ** 2.5
    return max(ends) + (last - first) ** 2 / 8 * (abs(theta) + a) @ curvature


# %% [markdown]
# Try them on a made-up arm with $A = I$ whose estimate rises and then falls.

# %%
arm = np.array([0, 0.3, -0.2]), np.eye(3), np.array([0, 1, 4]) / 500
ages = np.arange(1200)
indices = np.array([index(age, 0.002, *arm) for age in ages])
lids = np.repeat([lid(first, first + 149, 0.002, *arm) for first in ages[::150]], 150)
assert (indices <= lids).all()

# %% tags=["hide-input"]
ax = nb.plots.figure(height=2.8)
ax.plot(ages, indices, color=nb.plots.BLUE, label="index")
ax.plot(ages, lids, "--", color=nb.plots.RED, label="lid")
ax.set(xlabel="age", ylabel="index")
nb.plots.legend(ax)
caption = "The index of a waiting arm, and its lids over windows of 150 rounds."
alt = "A curve that rises and falls, below a staircase of lids."
nb.show(ax, "ceilings", caption, alt=alt, settings=[])

# %% [markdown]
# The lid is loose while the arm is young and its features bend fast, and tighter once it is old.
#
# ## Using it
#
# Keep the last round's winner apart, and the other arms in a queue sorted by lid. Score the
# winner, then go down the queue until a lid falls below the best score so far. No arm from
# there on can win or tie. If two arms do tie, score every arm, so that the tie is broken by the same
# random number as in a full scan. A displaced winner or a new arm gets its lid at once, and in a run
# of $n$ rounds all lids are renewed every $\sqrt n / 4$ rounds.
#
# The scores themselves are the full scan's, to the last bit. So the shortcut changes no choice. The
# test suite checks that in hundreds of random worlds, and we check it in one.

# %%
world = db.NewsWorld(horizon=p.horizon)
articles, setting = world.drawn(p.seed, run=0), world.setting(p.seed, run=0)
full_scan = decaying.DecayingUCB(setting, p.features, p.c)
shortcut = decaying.pruned(decaying.DecayingUCB(setting, p.features, p.c), p.horizon)
full, fast = (studies.play_story(articles, each, seed=p.seed) for each in (full_scan, shortcut))
assert (full.arms == fast.arms).all()

# %% [markdown]
# How much is skipped? Open one more window as that day ends, and count the lids that reach the best
# index. The leader's always does.

# %%
window, v, queue = max(1, round(np.sqrt(p.horizon) / 4)), np.array(full_scan.speeds), []
for i in np.flatnonzero(full_scan.birth):
    age, arm = p.horizon + 1 - full_scan.birth[i], (full_scan.theta[i], full_scan.A_inverse[i], v)
    queue.append([lid(age, age + window - 1, p.c, *arm), index(age, p.c, *arm)])
tops, scores = np.transpose(queue)
left = nb.some(tops >= scores.max(), "article")

# %% tags=["hide-input"]
result = f"At the end of one {p.horizon:,}-visitor day, the lids leave {left} to score."
nb.say(f"{result} `make bench` measures the time saved.")
nb.in_brief(f"""
    A lid on each waiting arm's index lets the simulation skip arms that cannot win, and still make
    exactly [Decaying-UCB](decaying_model.ipynb)'s choices. {result}
""")

# %% [markdown]
# ## Exercises
#
# **1.** What is the lid for plain UCB?

# %% tags=["solution"]
nb.say(r"""
    While an arm waits, only $\log t$ moves in its index, and upwards. So the index at the end of
    the window is a lid. The simulation uses that one too.
""")

# %% [markdown]
# **2.** Why is the larger of the index's two end values not a lid?

# %% tags=["solution"]
ends_only = np.repeat(indices.reshape(-1, 150)[:, [0, -1]].max(axis=1), 150)
nb.say(f"""
    The index can peak inside a window. For the arm that we drew, the end values are too low in
    {nb.some(indices > ends_only, "round")}.
""")
