# %% [markdown]
# # Implement RBAE and find its blind spot
#
# A dining app can send each visitor to one of a few restaurants, its *arms*. It knows each visitor's
# *type*, but not what that type likes. Its rule is simple: try the restaurants at random, and stop
# recommending one once it has been turned down too often.
#
# That is *rejection-based arm elimination* (RBAE), from Deshpande, Jain and Moharir (2019), who
# conclude that it does well whatever the click rates. You will build it, test that claim, and work
# out exactly when it fails.
#
# Allow one to two hours. You need NumPy and the binomial distribution. Fill in each answer cell and
# run the check below it; marking adds further tests of what the question asks. Take all random
# numbers from the `rng` that you are given, in any order. A correct answer fails the statistical
# checks less than once in a million times.

# %% tags=["parameters"]
horizon = 5000
beta = 3.0
high_rates = (0.8, 0.4)  # the better arm's click rate, then the worse arm's
low_rates = (0.2, 0.1)
target = 0.01  # a tolerable chance of keeping the worse arm

# %%
from collections import namedtuple
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

assert horizon >= 100 and beta > 0, "Give a horizon of at least 100 and a positive beta."
assert all(0 < q < p < 1 for p, q in (high_rates, low_rates)), "Give rates as (better, worse)."
assert 0 < target < 0.5, "Give a target between 0 and 0.5."

Setting = namedtuple("Setting", ["n_arms", "n_types", "horizon"])  # what a policy is told
db = SimpleNamespace(Setting=Setting)  # so that an answer may also call it db.Setting


def plausible(count, trials, chance):
    """An exact binomial test. If `chance` is right, it fails with probability at most 1e-8."""
    return stats.binomtest(int(count), trials, chance).pvalue > 1e-8


# %% [markdown]
# ## 1. The rule (1 point)
#
# In each of $n$ rounds (the *horizon*) a visitor arrives, is shown an arm, and either clicks (reward 1)
# or rejects it (reward 0). For each type of visitor separately, RBAE does this:
#
# - Show one of the type's *surviving* arms, chosen uniformly at random, afresh in each round.
# - Drop an arm once the type has rejected it **more than** $\beta \ln n$ times, unless it is the
#   type's last.
#
# So which rejection is the fatal one? Call its number $k$.


# %% tags=["answer"]
def fatal_rejection(beta, horizon):
    """Return k, the number of the rejection that drops an arm, as an int."""
    # BEGIN SOLUTION
    return int(np.floor(beta * np.log(horizon))) + 1
    # END SOLUTION


# %% tags=["check", "points-1"]
assert fatal_rejection(3, 5000) == 26, "3 ln 5000 is 25.55. Did you use the natural logarithm?"
assert fatal_rejection(0, 100) == 1, "With a limit of 0, which count is the first to exceed it?"
# BEGIN HIDDEN TESTS
for b, n in (0.5, 25), (1, 10), (2, 1), (beta, horizon):
    assert fatal_rejection(b, n) - 1 <= b * np.log(n) < fatal_rejection(b, n), f"beta={b}, n={n}"
# END HIDDEN TESTS

# %% [markdown]
# ## 2. The policy (4 points)
#
# In each round the simulator calls `choose` and then `update`. Types and arms count from 0.
# `setting` has `n_types`, `n_arms` and `horizon`. Here `arms`, the arms on offer, is always all of
# them, so you may ignore it.


# %% tags=["answer"]
class RBAE:
    def __init__(self, setting, beta=3.0):
        # BEGIN SOLUTION
        self.k = fatal_rejection(beta, setting.horizon)
        self.rejections = np.zeros((setting.n_types, setting.n_arms))
        self.alive = [list(range(setting.n_arms)) for _ in range(setting.n_types)]
        # END SOLUTION

    def survivors(self, user_type):
        """Return the arms that this type may still be shown, as a list or an array."""
        # BEGIN SOLUTION
        return self.alive[user_type]
        # END SOLUTION

    def choose(self, t, user_type, arms, rng):
        """Return the arm to show."""
        # BEGIN SOLUTION
        alive = self.survivors(user_type)
        return alive[int(rng.random() * len(alive))]
        # END SOLUTION

    def update(self, t, user_type, arm, reward):
        """Learn from a click (1) or a rejection (0)."""
        # BEGIN SOLUTION
        self.rejections[user_type, arm] += 1 - reward
        alive = self.survivors(user_type)
        if self.rejections[user_type, arm] >= self.k and len(alive) > 1:
            alive.remove(arm)
        # END SOLUTION


# %% [markdown]
# The checks use diners with no doubts: each type always clicks the arms that it likes, and rejects
# the rest. The types take turns.


# %%
def serve(likes, n_arms, beta, visits, seed=0):
    """Return the policy after `visits` visitors of each type, and the arms that each type saw."""
    setting = Setting(n_arms=n_arms, n_types=len(likes), horizon=horizon)
    policy, rng, shown = RBAE(setting, beta), np.random.default_rng(seed), [[] for _ in likes]
    for t in range(visits * len(likes)):
        u = t % len(likes)
        arm = policy.choose(t + 1, u, np.arange(n_arms), rng)
        assert arm in range(n_arms), f"choose returned {arm!r}, which is not an arm."
        policy.update(t + 1, u, arm, int(arm in likes[u]))
        shown[u].append(arm)
    return policy, shown


k = int(beta * np.log(horizon)) + 1
# A survivor among three has fewer than k showings by then with chance below 1e-15 (Hoeffding).
plenty = 20 * k + 200

# %% tags=["check", "points-2"]
policy, [shown] = serve([{1, 2}], 3, beta, plenty)
left = sorted(policy.survivors(0))
assert left == [1, 2], f"Only arm 0 was ever rejected, but the survivors are {left}."
assert shown.count(0) == k, f"Arm 0 should go at rejection {k}, but had {shown.count(0)}."
policy, _ = serve([set()], 2, beta, plenty)
assert len(policy.survivors(0)) == 1, "Even a type that rejects everything keeps its last arm."
# BEGIN HIDDEN TESTS
for b in 0, beta / 2:
    policy, shown = serve([{0}, {2}], 3, b, plenty)
    for u, favourite in enumerate([0, 2]):
        assert list(policy.survivors(u)) == [favourite], "Each type has survivors of its own."
        assert shown[u].count(1) == int(b * np.log(horizon)) + 1, "Count each type's rejections."
policy, [shown] = serve([set()], 3, beta, plenty)
assert set(shown[-50:]) == set(policy.survivors(0)) == {shown[-1]}, "Show only the last arm."
# END HIDDEN TESTS

# %% tags=["check", "points-2"]
_, [shown] = serve([{0, 1, 2}], 3, beta, 3000)
for arm in range(3):
    times = shown.count(arm)
    assert plausible(times, 3000, 1 / 3), f"Arm {arm} had {times} of 3,000 showings, not a third."
assert serve([{0, 1, 2}], 3, beta, 3000)[1] == [shown], "Take random numbers only from `rng`."
# BEGIN HIDDEN TESTS
repeats = np.sum(np.diff(shown) == 0)
assert plausible(repeats, 2999, 1 / 3), "Draw afresh in each round; do not take the arms in turn."
_, [shown] = serve([{0, 2}], 3, beta, plenty + 2000)
assert plausible(shown[plenty:].count(0), 2000, 1 / 2), "Stay uniform after an arm is dropped."
# END HIDDEN TESTS

# %% [markdown]
# ## 3. How often is it wrong? (2 points)
#
# Real diners are less sure. Follow one type and two arms: arm 0 is clicked with probability $p$,
# and arm 1 with probability $q < p$. RBAE makes a *mistake* if it drops arm 0, for it never looks
# back.
#
# Count the mistakes in `runs` independent runs, each with a new policy. Stop a run as soon as one
# arm is left, or at the horizon.


# %% tags=["answer"]
def count_mistakes(p, q, beta, horizon, runs, rng):
    """Return the number of runs in which RBAE drops arm 0."""
    setting, arms = Setting(n_arms=2, n_types=1, horizon=horizon), np.arange(2)
    # BEGIN SOLUTION
    mistakes = 0
    for _ in range(runs):
        policy = RBAE(setting, beta)
        for t in range(1, horizon + 1):
            arm = policy.choose(t, 0, arms, rng)
            policy.update(t, 0, arm, int(rng.random() < (p, q)[arm]))
            if len(policy.survivors(0)) == 1:
                break
        mistakes += 0 not in policy.survivors(0)
    return mistakes
    # END SOLUTION


# %% tags=["check", "points-2"]
rng = np.random.default_rng(1)
assert count_mistakes(1, 0.5, 1, 200, 20, rng) == 0, "An arm that is always clicked never goes."
found = count_mistakes(0.5, 0, 0, 200, 1500, rng)
assert plausible(found, 1500, 1 / 3), (
    f"With p = 0.5, q = 0 and k = 1, about 500 of 1,500 runs go wrong, not {found}. "
    "Do you return a count, and start each run with a new policy?"
)
# BEGIN HIDDEN TESTS
# Here k = 3, and a run is still undecided at the horizon with chance below 1e-40.
found = count_mistakes(0.6, 0.3, 0.4, 200, 1500, rng)
assert plausible(found, 1500, stats.beta.cdf(4 / 11, 3, 3)), "Wrong at p = 0.6, q = 0.3, k = 3."
# END HIDDEN TESTS

# %% [markdown]
# Now try the two pairs of rates at the top of this notebook. **Guess before you run the cell:** for
# which pair will RBAE make more mistakes, and how many more?

# %%
simulated = {}
for p, q in high_rates, low_rates:
    found = count_mistakes(p, q, beta, horizon, 300, np.random.default_rng(2))
    low, high = stats.binomtest(int(found), 300).proportion_ci()
    simulated[p, q] = found / 300
    print(f"Rates {p} and {q}: {found} mistakes in 300 runs (95% interval {low:.1%} to {high:.1%})")

# %% [markdown]
# What does a mistake cost? *Regret* is the number of clicks that we expect to have lost by not showing
# each visitor their best arm. Here is your class in the paper's world, with two types of opposite tastes
# and the low rates. The types start with equal shares of the audience, and each click on arm $i$ draws
# in a few more visitors of type $i$. Look for clusters, and think what separates them.


# %%
def play(policy, rates, diners, rng):
    """Return one run's regret. `diners` draws who comes and who clicks; `rng` is the policy's."""
    shares, arms, regret = np.array([0.5, 0.5]), np.arange(2), 0.0
    for t in range(1, horizon + 1):
        u = int(diners.random() >= shares[0])
        arm = policy.choose(t, u, arms, rng)
        click = int(diners.random() < rates[u][arm])
        policy.update(t, u, arm, click)
        regret += max(rates[u]) - rates[u][arm]
        if click:
            shares[arm] += 0.01 / np.sqrt(t)
            shares /= shares.sum()
    return regret


tastes, regrets = [low_rates, low_rates[::-1]], []  # a row for each type, a column for each arm
for run in range(20):
    policy = RBAE(Setting(n_arms=2, n_types=2, horizon=horizon), beta)
    regrets.append(play(policy, tastes, *np.random.default_rng(run).spawn(2)))
plt.plot(range(1, 21), sorted(regrets), "o")
plt.gca().set(xlabel="run, from best to worst", ylabel="regret", xticks=[1, 5, 10, 15, 20])
plt.show()

# %% [markdown]
# ## 4. The exact chance (4 points for the argument, 2 for the code)
#
# Simulation shows that something is wrong; a formula will say why. Suppose that the horizon is long
# enough for an arm to be dropped.
#
# 1. Ignore the rounds with a click. While both arms survive, what is the probability $\rho$ that
#    the next rejection falls on the better arm?
# 2. Imagine that both arms go on being shown until there have been $2k - 1$ rejections in all. How
#    can you tell from the two counts which arm reached $k$ first?
# 3. Hence write the chance of a mistake in terms of a binomial distribution.

# %% [markdown] tags=["written", "points-4"]
# BEGIN SOLUTION
# A round is a rejection of the better arm with probability $(1-p)/2$, and of the worse with
# probability $(1-q)/2$. Given that it is a rejection, it falls on the better arm with probability
# $\rho = (1-p)/(2-p-q)$. Rounds are independent, so the rejections are tosses of one coin.
#
# Of $2k-1$ rejections, exactly one arm has $k$ or more. The other has not reached $k$, so the first
# got there first. Hence $P(\text{mistake}) = P(X \ge k)$ with $X \sim \text{Binomial}(2k-1, \rho)$.
#
# *Marking:* 1 for $\rho$, by conditioning; 1 for independence; 1 for why exactly one arm reaches $k$;
# 1 for the tail, with $\ge$. An equivalent negative binomial sum earns the last two.
# END SOLUTION

# %% [markdown]
# Now code it. Take care if you use `stats.binom.sf(x, n, chance)`: it is $P(X > x)$.


# %% tags=["answer"]
def mistake_chance(p, q, k):
    """Return the chance that the arm with rate p is the first to be rejected k times."""
    # BEGIN SOLUTION
    rho = (1 - p) / (2 - p - q)
    return stats.binom.sf(k - 1, 2 * k - 1, rho)
    # END SOLUTION


# %% tags=["check", "points-2"]
assert np.isclose(mistake_chance(0.5, 0, 1), 1 / 3), "With k = 1 the answer is rho, here 1/3."
assert np.isclose(mistake_chance(0.3, 0.3, 5), 1 / 2), "Equal arms are equally likely to go."
assert np.isclose(mistake_chance(0.5, 0, 2), 7 / 27), "Two or three of three tosses: 7/27."
# BEGIN HIDDEN TESTS
for p, q in high_rates, low_rates, (0.95, 0.9):
    for count in 1, 4, k:
        expected = stats.beta.cdf((1 - p) / (2 - p - q), count, count)
        assert np.isclose(mistake_chance(p, q, count), expected), f"p={p}, q={q}, k={count}"
# END HIDDEN TESTS

# %%
for (p, q), share in simulated.items():
    print(f"Rates {p} and {q}: exact {mistake_chance(p, q, k):.4f}, simulated {share:.4f}")

# %% [markdown]
# ## 5. Would patience help? (2 points)
#
# A larger $\beta$ means a larger $k$ and fewer mistakes. Find the smallest $k$ whose chance of a
# mistake is at most `target`. Then find the price: the mean number of visitors that it takes to
# collect $2k - 1$ rejections while both arms are shown, which bounds the mean wait for a decision.


# %% tags=["answer"]
def patience(p, q, target):
    """Return the smallest such k, and the mean number of visitors for 2k - 1 rejections."""
    # BEGIN SOLUTION
    k = 1
    while mistake_chance(p, q, k) > target:
        k += 1
    return k, (2 * k - 1) / (1 - (p + q) / 2)
    # END SOLUTION


# %% tags=["check", "points-2"]
needed, visitors = patience(0.5, 0, 0.3)
assert needed == 2, f"k = 1 gives 1/3 and k = 2 gives 7/27, so 0.3 needs k = 2, not {needed}."
assert np.isclose(visitors, 4), "Here three visitors in four reject, so three rejections take four."
# BEGIN HIDDEN TESTS
assert patience(0.9, 0.1, 0.2)[0] == 1, "One rejection can be enough."
for p, q in high_rates, low_rates:
    needed, visitors = patience(p, q, target)
    rho = (1 - p) / (2 - p - q)
    assert stats.beta.cdf(rho, needed, needed) <= target + 1e-12, "This k is too small."
    assert needed == 1 or stats.beta.cdf(rho, needed - 1, needed - 1) > target - 1e-12, "Too large."
    assert np.isclose(visitors * (2 - p - q), 4 * needed - 2), (
        f"Wrong number of visitors at {p}, {q}."
    )
# END HIDDEN TESTS

# %%
for p, q in high_rates, low_rates:
    needed, visitors = patience(p, q, target)
    print(f"Rates {p} and {q}: k = {needed}, about {visitors:,.0f} visitors. RBAE has k = {k}.")

# %% [markdown]
# ## 6. Count clicks instead? (2 points)
#
# A colleague proposes the opposite rule: show both arms at random, and *keep* the first to collect
# $k$ *clicks*. What is its chance of keeping the worse arm? You can do this in one line.


# %% tags=["answer"]
def click_mistake_chance(p, q, k):
    """Return the chance that the arm with rate q is the first to be clicked k times."""
    # BEGIN SOLUTION
    return mistake_chance(1 - q, 1 - p, k)
    # END SOLUTION


# %% tags=["check", "points-2"]
assert np.isclose(click_mistake_chance(0.3, 0.1, 1), 1 / 4), "Who gets the first click, how often?"
assert np.isclose(click_mistake_chance(0.3, 0.1, 2), 5 / 32), "Two or three of three clicks."
# BEGIN HIDDEN TESTS
for p, q in high_rates, low_rates, (0.95, 0.9):
    for count in 2, k:
        expected = stats.beta.cdf(q / (p + q), count, count)
        assert np.isclose(click_mistake_chance(p, q, count), expected), f"p={p}, q={q}, k={count}"
# END HIDDEN TESTS

# %%
gap = low_rates[0] - low_rates[1]
better = np.linspace(gap, 1, 60)[1:-1]
plt.plot(better, [mistake_chance(p, p - gap, k) for p in better], label="count rejections (RBAE)")
plt.plot(better, [click_mistake_chance(p, p - gap, k) for p in better], "--", label="count clicks")
plt.gca().set(xlabel=f"better arm's rate (the worse is {gap:.2g} lower)", ylabel="P(mistake)")
plt.legend()
plt.show()

# %% [markdown]
# ## 7. Your advice (4 points)
#
# The app's real click rates are a few per cent. Write its owner a short note.
#
# 1. Where is RBAE's blind spot, and why? Say what happens to $\rho$, and to the chance of a mistake,
#    as $p \to 0$ with $q = p/2$ and $k$ fixed.
# 2. Explain the spread of the runs in the plot of regret. What does a mean regret hide?
# 3. Should the app count clicks instead? Where would that rule fail?

# %% [markdown] tags=["written", "points-4"]
# BEGIN SOLUTION
# RBAE sees only the ratio of the rejection rates, $(1-p)/(1-q)$. When clicks are rare, both arms are
# nearly always rejected, even if one earns twice as much. As $p \to 0$ with $q = p/2$,
# $\rho = (1-p)/(2 - 3p/2) \to 1/2$, so the chance of a mistake tends to $1/2$: a coin toss.
#
# A mistake is permanent, and costs $p - q$ for each later visitor of that type. The runs therefore fall
# into groups: neither type wrong, one wrong, or both. The mean mixes cheap runs with ruinous ones,
# and need not be near any of them.
#
# Yes, count clicks. A click falls on the worse arm with probability $q/(p+q) = 1/3$, however small
# $p$ is, though the wait for $k$ clicks grows as $1/p$. That rule has the mirror-image blind spot,
# where both rates are near 1.
#
# *Marking:* 1 for low rates, with the reason; 1 for both limits; 1 for linking the groups to
# permanent mistakes; 1 for advice that names the other rule's blind spot. Accept a policy that never
# commits, such as Thompson sampling, if that blind spot is named too.
# END SOLUTION
