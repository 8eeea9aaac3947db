# %% [markdown]
# # Theorems for an audience that moves
#
# *What can be proved about the second paper's world?*
#
# Show every noodle lover pizza, for ever. That sounds like linear regret, but the noodle lovers stop
# coming, and nobody regrets a visitor who never came. {cite:t}`deshpande2019` state no theorem, and
# [the mean field](evolving_dynamics.ipynb) leaves out the noise. This chapter proves four theorems
# about the random process itself. Each is checked against simulation, and each check is then
# sabotaged to see that it can fail.

# %%
import math
from dataclasses import replace

import numpy as np
from scipy.integrate import cumulative_trapezoid

import driftbandits as db
from driftbandits import notebook as nb
from driftbandits.evolving import theory
from driftbandits.evolving.commitment import alternating_error, be_error, rbae_error, rec_error
from driftbandits.evolving.mean_field import reward_until, shares_at
from driftbandits.evolving.policies import GreedyOracle
from driftbandits.loop import simulate
from driftbandits.notebook.kinds import Horizon, Matrix, Profile, Runs, Seed, Shares, Step, StepRoot

# %% tags=["parameters"]
profile: Profile = "quick"
seed: Seed = 0
horizon: Horizon = 5000
long_horizon: Horizon = 1000000
runs: Runs = None  # of the long horizon; shorter experiments get more
matrix: Matrix = [[0.8, 0.4], [0.2, 0.7]]
initial: Shares = None  # equal shares by default
delta: Step = 0.01
step_root: StepRoot = 2

# %% [markdown]
# ## The setting
#
# There are two types and two arms. Type $u$ clicks on arm $i$ at the rate $\mu_{ui}$, strictly between
# 0 and 1. Each type prefers its own arm, and type 1 is the keener: $\mu_{11} > \mu_{22}$. Write $s_t$
# for type 1's share in round $t$, with $0 < s_1 < 1$. With $\delta > 0$, put
# $\gamma_t = \delta/\sqrt t$ and $g_t = \gamma_t/(1 + \gamma_t)$. [The model](evolving_model.ipynb) is then
#
# $$
# s_{t+1} = \begin{cases}
# s_t + g_t (1 - s_t) & \text{after a click on arm 1,} \\
# s_t - g_t s_t & \text{after a click on arm 2,} \\
# s_t & \text{otherwise.}
# \end{cases}
# $$
#
# Note that $g_1/\sqrt t \le g_t \le g_1$. In this chapter the subscript of $s$ is always the round.
# A *map*, as before, shows each type one fixed arm. To simulate one, we
# tell Greedy-Oracle that those arms are the favourites.

# %%
p = nb.parameters(globals(), "evolving_theorems", runs=(20, 60, 200))
paper, yours = db.EvolvingWorld(), p.world(db.EvolvingWorld)
yours = yours.but(initial=yours.shares(p.seed))
unmet = theory.unmet_assumption(yours)
world = paper if unmet else yours
long, mu, many = world.but(horizon=p.long_horizon), world.rates, min(50 * p.runs, 10**5)


def play(world, arms, runs=p.runs):
    """Runs in which type 1 always sees arms[0] and type 2 arms[1]. Code counts arms from 0."""

    def policy(setting):
        return GreedyOracle(replace(setting, matrix=np.eye(2)[arms]))

    outcomes = [simulate(world, policy, p.seed, run) for run in range(runs)]
    return {column: np.array([each[column] for each in outcomes]) for column in outcomes[0]}


checks, sabotaged = {}, {}


def check(name, low, high, estimate, sabotage):
    """Hold an estimate to a theorem's limits, and each sabotaged one to the same limits."""
    checks[name] = nb.within(estimate, low, high)
    for fault, broken in sabotage.items():
        sabotaged[name, fault] = nb.within(broken, low, high)


# %% tags=["hide-input"]
def report(text):
    nb.say(f"**Check.** {' '.join(text.split())}")


sample = f"{nb.count(p.runs, 'run')} of {nb.count(long.horizon, 'round')}"
untested = f"The theorems need {unmet}, which your world lacks." if unmet else ""
if unmet:
    nb.say(f"**{untested}** The numbers below are for the paper's world, and no claim is tested.")

# %% [markdown]
# ## A type that is never served leaves
#
# We shall twice meet numbers $x_t \ge 0$ with $x_{t+1} \le (1 - c/\sqrt t)\, x_t$, where $c > 0$. Since
# $1 - y \le e^{-y}$ and $\sum_{j<t} j^{-1/2} \ge 2(\sqrt t - 1)$, they obey
# $x_t \le x_1 e^{-2c(\sqrt t - 1)}$. Bounding all terms but the first by an integral,
#
# $$
# \sum_{t \ge 1} x_t \le x_1 W(c), \qquad W(c) = 1 + \frac1c + \frac1{2c^2}.
# $$ (decay-sum)
#
# :::{prf:lemma} The exodus
# :label: lemma-exodus
# :nonumber:
# Show everyone arm 1, and let $V$ be the expected number of visits that type 2 ever makes. With
# $c = \mu_{11} \delta s_1/(s_1 + \delta)$ and $m = \max(\mu_{11}, \mu_{21})$,
#
# $$
# \frac{1 - s_1}{2 m^2 \delta^2} \le V \le \frac{1 - s_1}{s_1}\, W(c).
# $$
#
# The same holds for arm 2, with the types exchanged.
# :::
#
# :::{prf:proof}
# $V = \sum_t \mathbb E (1 - s_t)$. For the upper bound follow the odds $o_t = (1 - s_t)/s_t$, which are
# at least $1 - s_t$. A click takes away a part $\gamma_t/(s_t + \gamma_t)$ of them, and has probability
# at least $\mu_{11} s_t$. So the expected part lost is at least
# $\mu_{11} \gamma_t s_t/(s_t + \gamma_t)$. This is at least $c/\sqrt t$, because $s_t$ never falls and
# $\gamma_t \le \delta$. Apply {eq}`decay-sum` to $x_t = \mathbb E\, o_t$.
#
# For the lower bound, a click divides $1 - s_t$ by $1 + \gamma_t$ and has probability at most $m$. By
# Jensen's inequality, a round then multiplies its mean by at least $(1 + \gamma_t)^{-m} \ge e^{-m\gamma_t}$.
# So $\mathbb E (1 - s_t) \ge (1 - s_1)\, e^{-2m\delta\sqrt{t-1}}$, and the sum of these is at least
# the integral of $(1 - s_1)\, e^{-2m\delta\sqrt x}$ over $x > 0$. ∎
# :::
#
# No policy can expect more than $n\mu_{11}$ clicks in $n$ rounds. Call what it lacks of that its *deficit*.
#
# :::{prf:theorem} Oracle is within a constant of every policy
# :label: theorem-oracle
# :nonumber:
# At every horizon, no policy expects more than $(\mu_{11} - \mu_{21})\, V$ clicks beyond Oracle's.
# :::
#
# :::{prf:proof}
# Oracle shows everyone arm 1. Its deficit is $\mu_{11} - \mu_{21}$ for each visit of type 2, and no
# policy's deficit is negative. ∎
# :::
#
# A run is finite, so the checks cut the proof's two integrals off at its horizon.


# %%
def deficit(runs):
    return nb.stats.mean(long.horizon * mu[0, 0] - runs["reward"])


oracle, per_visit = play(long, [0, 0]), mu[0, 0] - mu[1, 0]
low, high = per_visit * np.array(theory.visit_bounds(long, 0, long.horizon))
halved = play(long.but(delta=long.delta / 2), [0, 0])
check("Oracle's deficit", low, high, deficit(oracle), {"half the step": deficit(halved)})

# %% tags=["hide-input"]
oracle_limit = per_visit * theory.visit_bounds(world, 0)[1]
report(f"""
    In {sample}, Oracle's deficit is {deficit(oracle)}, where the lemma allows {low:,.0f} to
    {high:,.0f}. At no horizon can a policy expect to beat it by more than {oracle_limit:,.0f} clicks.
    The constant is of order 1/δ², so it says little at horizons shorter than that.
""")

# %% [markdown]
# ## Greedy play can lose the keener type
#
# In the mean field Greedy-Oracle always ends with an audience of type 1, and the step decides only
# when. The random process can end elsewhere. {cite:t}`lamberton2004` found this for the *two-armed
# bandit algorithm* of learning automata, which is the same recursion.
#
# :::{prf:theorem} Greedy-Oracle is fallible
# :label: theorem-fallible
# :nonumber:
# Under Greedy-Oracle $s_t$ tends to 0 or to 1. With $c = \mu_{22} (1 - s_1)\, g_1$,
#
# $$
# (1 - \mu_{11} s_1)^{W(c)} \le P(s_t \to 0) \le \Big(\frac{\mu_{22}}{\mu_{11}}\Big)^{s_1/g_1}.
# $$
#
# Its deficit is at least $(\mu_{11} - \mu_{22})\, P(s_t \to 0)\, n$, which is linear in $n$.
# :::
#
# :::{prf:proof}
# *The limit.* Arm 1 gets a click with probability $\mu_{11} s_t$ and arm 2 with $\mu_{22}(1 - s_t)$, so
# the mean move is $(\mu_{11} - \mu_{22})\, g_t s_t (1 - s_t) \ge 0$. Thus $s_t$ is a
# *submartingale*, a process that is never expected to fall, and a bounded one has a limit $s_\infty$.
# The mean moves add up to at most 1 while $\sum g_t = \infty$, which forces
# $\mathbb E\, s_\infty (1 - s_\infty) = 0$. Each round adds
# $(\mu_{11} - \mu_{22})\, \mathbb E (1 - s_t)$ to the deficit, and $\mathbb E (1 - s_t)$ falls to
# $P(s_t \to 0)$.
#
# *The upper bound.* Let $\theta = \log(\mu_{11}/\mu_{22})/g_1$ and $x = \theta g_t$. From $s_t = s$, the
# mean relative change in $e^{-\theta s_t}$ is
#
# $$
# \begin{aligned}
# &\mu_{11} s\, (e^{-x(1-s)} - 1) + \mu_{22} (1 - s)(e^{xs} - 1) \\
# &\qquad \le s (1 - s)(1 - e^{-x})(\mu_{22} e^x - \mu_{11}),
# \end{aligned}
# $$
#
# by the convexity $e^{ay} - 1 \le a (e^y - 1)$ for $0 \le a \le 1$, used twice. The last factor is at most
# 0, as $g_t \le g_1$. So $P(s_t \to 0) \le \mathbb E\, e^{-\theta s_\infty} \le e^{-\theta s_1}$.
#
# *The lower bound.* If type 1 never clicks, $s_t$ never rises, so its limit is 0. Let $\tilde s_t$ be the
# process in which each round is drawn given that type 1 does not click in it. Multiplying along each
# path, the chance that type 1 never clicks is $\mathbb E \prod_t (1 - \mu_{11} \tilde s_t)$. Now
# $\tilde s_t \le s_1$, so type 2 clicks with probability at least $\mu_{22}(1 - s_1)$, and
# {eq}`decay-sum` gives $\sum_t \mathbb E\, \tilde s_t \le s_1 W(c)$. By concavity of the logarithm,
# each factor is at least $(1 - \mu_{11} s_1)^{\tilde s_t/s_1}$. Jensen's inequality takes the mean into
# the exponent. ∎
# :::
#
# To see it happen, take the paper's matrix with a small type 1 and a large step. A finite run has no
# limit, so we count the type as lost if it ends below one in a million.


# %%
def lost(world, arms):
    return nb.stats.proportion(play(world, arms, many // 2)["final_share"] < 1e-6)


risky = paper.but(initial=[0.1, 0.9], delta=0.2, horizon=5000)
low, high = theory.loss_bounds(risky)
losses = lost(risky, [0, 1])
faults = {f"arm {arm + 1} for all": lost(risky, [arm, arm]) for arm in (0, 1)}
check("Greedy-Oracle loses type 1", low, high, losses, faults)

# %% tags=["hide-input"]
report(f"""
    From a share of {risky.shares()[0]:g} with δ = {risky.delta:g}, type 1 is lost in
    {losses:.1%} of {losses.n:,} runs of {risky.horizon:,} rounds. The theorem allows {low:.1%} to
    {high:.0%}: it settles that this happens, and hardly how often. With the paper's own step and
    shares the chance is at most {theory.loss_bounds(paper)[1]:.2%}.
""")

# %% [markdown]
# ## Where a wrong commitment leads
#
# REC, BE and RBAE all end on a map. If it is right for both types, it is Greedy-Oracle. Here are
# the other cases, for a map that is played from round 1.
#
# :::{prf:theorem} One mistake is forgiven, and two are not
# :label: theorem-commitments
# :nonumber:
# 1. If one type is on the wrong arm, the expected regret is bounded at all horizons by that type's gap
#    between the arms times the $V$ of {prf:ref}`the exodus lemma <lemma-exodus>`. If it is type 1, the
#    deficit is linear all the same: $(\mu_{11} - \mu_{22})\, n + O(1)$.
# 2. If both are, regret is linear, and $\mathbb E (s_t - s^*)^2 = O(1/\sqrt t)$, where
#    $s^* = \sqrt{\mu_{21}}/(\sqrt{\mu_{21}} + \sqrt{\mu_{12}})$.
# :::
#
# :::{prf:proof}
# With one type wrong, everyone sees the same arm, and only that type's visits add to the regret. If it
# is arm 2, the deficit is $(\mu_{11} - \mu_{22})\, n$ plus $\mu_{22} - \mu_{12}$ for each visit of type 1.
#
# With both wrong, every round costs at least the smaller gap. The mean move is $g_t f(s_t)$, with
# $f(s) = \mu_{21} (1 - s)^2 - \mu_{12} s^2$. This vanishes at $s^*$, and its slope is at most $-2m$, where
# now $m = \min(\mu_{12}, \mu_{21})$. So $(s - s^*) f(s) \le -2m (s - s^*)^2$. No move exceeds $g_t$, so
# expanding the square shows that $e_t = \mathbb E (s_t - s^*)^2$ obeys
#
# $$
# e_{t+1} \le (1 - 4 m g_t)\, e_t + g_t^2.
# $$ (crossed-recursion)
#
# Take $t_0$ so large that $4 m g_{t_0} \le 1$ and $4 m g_1 \sqrt{t_0} \ge 1$, and $A$ at least
# $\sqrt{t_0}$ and $\delta^2/(2 m g_1)$. Then $e_{t_0} \le A/\sqrt{t_0}$. If $e_t \le A/\sqrt t$ for some
# $t \ge t_0$, then $e_{t+1} \le A/\sqrt t - 2 m g_1 A/t$. That is at most
# $A/\sqrt t - A/(2t^{3/2}) \le A/\sqrt{t+1}$, and induction does the rest. ∎
# :::

# %%
wronged, gap = play(long, [1, 1]), mu[0, 0] - mu[0, 1]
low, high = gap * np.array(theory.visit_bounds(long, 1, long.horizon))
regret = nb.stats.mean(wronged["regret"])
doubled = nb.stats.mean(play(long.but(delta=min(2 * long.delta, 100)), [1, 1])["regret"])
check("Regret with type 1 wrong", low, high, regret, {"twice the step": doubled})

crossed = world.but(horizon=min(long.horizon, 10**5))
limit, allowed = theory.crossed_limit(crossed)  # the recursion, run to the horizon
ends = play(crossed, [1, 0])["final_share"]
centres = limit, mu[1, 0] / (mu[1, 0] + mu[0, 1])
spread, rootless = (nb.stats.mean((ends - centre) ** 2 / allowed) for centre in centres)
check("Both wrong, error / bound", -math.inf, 1, spread, {"s* without roots": rootless})

# %% tags=["hide-input"]
regret_limit = gap * theory.visit_bounds(world, 1)[1]
behind = nb.stats.difference(oracle["reward"], wronged["reward"])
report(f"""
    With type 1 wrong, the regret in {sample} is {regret}, where the lemma allows {low:,.0f} to
    {high:,.0f}. The deficit is {deficit(wronged)} clicks. With both wrong, the share after
    {nb.count(crossed.horizon, "round")} is {nb.stats.mean(ends):.4f} and s* is {limit:.4f}. The mean
    squared error is {spread:.2f} times what the recursion allows.
""")

# %% [markdown]
# So regret, as [we read the paper](evolving_model.ipynb), forgives a policy for driving its visitors away.
# The faster they go, the better it looks. Where an audience can leave, report the clicks too.

# %%
rounds, rows = np.geomspace(1, 1e8, 801), []
for step in sorted({0.001, 0.003, 0.01, 0.03, 0.1, world.delta}):
    moving = world.but(delta=step)
    visits = cumulative_trapezoid(shares_at(moving, [1, 1], rounds)[:, 0], rounds, initial=0)
    curves = {
        "deficit in clicks": rounds * mu[0, 0] - reward_until(moving, [1, 1], rounds),
        "regret": gap * visits,
        "proved limit of regret": np.full(len(rounds), gap * theory.visit_bounds(moving, 1)[1]),
    }
    for name, curve in curves.items():
        for t, loss in zip(rounds[200::20], curve[200::20], strict=True):
            rows.append({"δ": step, "round": t, "measure": name, "loss": loss})

# %% tags=["hide-input"]
nb.live(
    "forgiven",
    rows,
    f"""Two measures of showing everyone arm 2, in the mean field. The deficit grows for ever, but
    regret stops. Raise δ, so that type 1 leaves sooner, and regret falls. With δ = {world.delta:g} the
    random process's expected regret is proved never to pass {regret_limit:,.0f}.""",
    alt="On log scales, the deficit keeps rising with the round while regret levels off.",
    x="round",
    y="loss",
    series="measure",
    sliders={"δ": world.delta},
    log="xy",
    looks={
        "deficit in clicks": {"color": nb.plots.ORANGE, "linestyle": "--"},
        "regret": {"color": nb.plots.BLUE, "linestyle": "-"},
        "proved limit of regret": {"color": nb.plots.BLACK, "linestyle": ":"},
    },
)

# %% [markdown]
# ## How fast mistakes become rare
#
# Follow one type, whose rates are $p > q$. [Who wins where](evolving_winners.ipynb) gives its chance $P$
# of keeping the worse arm as a sum. Bounds show better how that depends on the count $k$ at which BE
# and RBAE stop. Deal each type its outcomes and its coin tosses from stacks of its own, shuffled in
# advance. Under these two policies the stacks decide what a type would keep, and the shares only when it
# finishes exploring, if it ever does. So let $P$ be the chance that its stacks lead to the worse arm. It
# does not depend on the shares, and the two types are independent.
#
# :::{prf:theorem} Error exponents
# :label: theorem-exponents
# :nonumber:
# Put
#
# $$
# \begin{aligned}
# I(p, q) &= -\log\Big(1 - \Big(\frac{p - q}{2 - p - q}\Big)^2\Big), \\
# J(p, q) &= \log\frac{\big(1 - \sqrt{(1-p)(1-q)}\big)^2}{pq}.
# \end{aligned}
# $$
#
# 1. For RBAE, $e^{-kI}/(4\sqrt k) \le P \le e^{-kI}/2$.
# 2. For BE, $P \le e^{-kJ(p, q)}$.
# 3. For RBAE with the arms taken in turn, $P \le e^{-kJ(1-q,\, 1-p)}$.
# 4. For REC, if the type's share stays at $s$ for the $\tau$ rounds of exploring,
#    $P \le \big(1 - s (\sqrt p - \sqrt q)^2/2\big)^\tau$.
# :::
#
# :::{prf:proof}
# *RBAE.* Each rejection falls on the better arm with probability $\rho = (1-p)/(2-p-q) < 1/2$, and
# $4\rho(1-\rho) = e^{-I}$. It errs if $j \ge k$ of the first $2k - 1$ do. Each such sequence has
# probability at most $\rho^k (1-\rho)^{k-1} = 4^{-k} e^{-kI}/(1-\rho)$, with equality for $j = k$. There are
# $4^{k-1}$ of them, of which $\frac12 \binom{2k}{k} \ge 4^{k-1}/\sqrt k$ have $j = k$. Finally
# $1/2 < 1 - \rho < 1$.
#
# *BE.* It errs only if $N_p \ge N_q$, where $N_p$ counts the showings that $k$ clicks take at rate $p$.
# They are independent, and each is a sum of $k$ geometric waits.
# For $1 \le z < 1/(1-p)$, Markov's inequality gives
#
# $$
# P \le \mathbb E\, z^{N_p - N_q} = \Big(\frac{pz}{1 - (1-p)z} \cdot \frac{q}{z - (1-q)}\Big)^k.
# $$
#
# Take $z = \sqrt{(1-q)/(1-p)}$.
#
# *In turn.* The arms are shown equally often, so it errs only if the worse needs at least as many
# showings as the better for $k$ rejections. That is BE's race at the rates $1 - q > 1 - p$.
#
# *REC.* In each round the better arm's lead $L$ in clicks rises by 1 with probability $sp/2$, and falls by
# 1 with $sq/2$. It errs only if $L \le 0$ in the end, so $P \le \mathbb E\, z^{-L}$. Take $z = \sqrt{p/q}$. ∎
# :::
#
# We check the bounds against the exact sums for many rates, and against runs for one pair.


# %%
def limits(better, worse, k, tau):
    race = math.exp(-k * theory.rbae_exponent(better, worse))
    return {
        "RBAE": (race / (4 * math.sqrt(k)), race / 2),
        "BE": (0, math.exp(-k * theory.be_exponent(better, worse))),
        "RBAE in turn": (0, math.exp(-k * theory.be_exponent(1 - worse, 1 - better))),
        "REC": (0, math.exp(-tau * theory.rec_exponent(better, worse, share=0.5))),
    }


sums = {"RBAE": rbae_error, "BE": be_error, "RBAE in turn": alternating_error}
pairs = np.sort(np.random.default_rng(p.seed).uniform(0.02, 0.98, (30, 2)))
for k, (worse, better) in enumerate(pairs, start=1):
    exact = {label: error(better, worse, k - 0.5) for label, error in sums.items()}
    exact["REC"] = rec_error(better, worse, 5 * k, share=0.5)
    for label, (low, high) in limits(better, worse, k, 5 * k).items():
        assert low <= exact[label] <= high

# %%
still = paper.but(matrix=[[0.5, 0.2], [0.2, 0.5]], delta=0, horizon=500)
k, tau = math.ceil(1.5 * math.log(still.horizon)), 100
learners = {  # impatient enough to be seen erring; each one's twin stops at a count of 1
    "RBAE": ("rbae:beta=1.5", "rbae:beta=0"),
    "BE": ("be:alpha=1.5", "be:alpha=0.1"),
    "RBAE in turn": ("rbae:draw=alternate,beta=1.5", "rbae:draw=alternate,beta=0"),
    "REC": (f"rec:tau={tau}", "rec:tau=1"),
}
for label, (low, high) in limits(0.5, 0.2, k, tau).items():
    race = db.run(still, learners[label], runs=many // 2, seed=p.seed)
    wrong, hasty = (nb.stats.proportion(runs["last_arm"][:, 0] == 1) for runs in race.values())
    check(f"Error of {label}", low, high, wrong, {"stop at 1": hasty})

# %% tags=["hide-input"]
nb.table(
    "exponents",
    {
        f"{better} and {worse}": {
            "RBAE": theory.rbae_exponent(better, worse),
            "RBAE in turn": theory.be_exponent(1 - worse, 1 - better),
            "BE": theory.be_exponent(better, worse),
            "REC": theory.rec_exponent(better, worse, share=0.5),
        }
        for better, worse in [(0.9, 0.8), (0.8, 0.4), (0.5, 0.2), (0.2, 0.1), (0.02, 0.01)]
    },
    """The theorem's exponents, for each unit of k. REC's is for each round, with a share of one half.
    Larger is safer.""",
    corner="rates",
    formats=".5f",
)
report(f"""
    The exact sums obey the bounds for {len(pairs)} random pairs of rates, with k from 1 to
    {len(pairs)}. At rates 0.5 and 0.2, with k = {k}, RBAE errs in
    {checks["Error of RBAE"].estimate:.1%} of {wrong.n:,} runs. The last two tables have all four policies.
""")

# %% [markdown]
# At small rates $I$ is about $(p - q)^2/4$, but taking the arms in turn gives about
# $(\sqrt p - \sqrt q)^2$. Divide both rates by ten: the first falls a hundredfold and the second tenfold.
#
# ## A formula for the regret
#
# *This section is a sketch, and not a proof.* A learner pays for exploring, and then for its map:
#
# $$
# \mathbb E\, R(n) \approx \sum_u (p_u - q_u)\, N_u + \sum_\pi P(\pi)\, R_\pi(n).
# $$
#
# $N_u$ is the expected number of showings of type $u$'s worse arm while it explores. For BE it is
# $k/q$. For RBAE, by Wald's identity, it is the expected number of rejections until one arm has $k$,
# divided by $2 - p - q$. The second sum is over the three wrong maps. $P(\pi)$ is a product of the two
# types' exact chances, and $R_\pi$ is the map's regret along the mean field, started from $s_1$ in the
# round when the slower type expects to finish. Nothing is fitted. We ask for agreement within 10%.

# %%
low_rates = paper.but(matrix=[[0.2, 0.1], [0.1, 0.2]])
cases = {
    ("RBAE", "main matrix"): world,
    ("BE", "main matrix"): world,
    ("RBAE", "low rates"): low_rates,
    ("BE", "low rates"): low_rates,
    ("RBAE", "low rates, δ = 0.05"): low_rates.but(delta=0.05),
}
formula, agreement, without_mistakes = {}, {}, {}
for (label, where), case in cases.items():
    if parts := theory.predicted_regret(case, label.lower(), 3 * math.log(case.horizon)):
        size = max(2, min(many, many * 10**4 // case.horizon))
        regrets = db.run(case, {label: label.lower()}, runs=size, seed=p.seed).sample(label)
        name = f"{label}, {where}"
        formula[name] = {"exploring": parts[0], "mistakes": parts[1], "formula": sum(parts)}
        formula[name] |= {"simulated": nb.stats.mean(regrets), "runs": size}
        agreement[name] = nb.within(nb.stats.mean(regrets / sum(parts)), 0.9, 1.1)
        without_mistakes[name] = nb.within(nb.stats.mean(regrets / parts[0]), 0.9, 1.1)

# %% tags=["hide-input"]
nb.table(
    "regret-formula",
    formula,
    f"""The formula's two terms and their sum, against mean regret with its 95% interval. The main matrix
    is `{mu.tolist()}`, for {nb.count(world.horizon, "round")}. The low rates are 0.2 and 0.1 for both
    types, for {low_rates.horizon:,} rounds. A case is left out if exploring is not expected to end.""",
    corner="case",
    formats=dict.fromkeys(("exploring", "mistakes", "formula", "simulated"), ",.1f"),
)
failures = sum(each.side == "against" for each in without_mistakes.values())
powers = [
    3 * sum(theory.rbae_exponent(max(row), min(row)) for row in each.matrix)
    for each in (paper, low_rates)
]
nb.say(rf"""
    Without its second term, the formula is measurably more than 10% off in {failures or "none"} of these
    {len(formula)} cases.

    The theorems suggest how the terms grow. With $k = \beta \log n$, exploring costs order $\log n$ and
    one mistake a constant. Two cost order $n$, and have a chance of order
    $n^{{-\beta (I_1 + I_2)}}/\log n$, where $I_u$ is type $u$'s exponent. So RBAE's regret should be
    logarithmic if $\beta (I_1 + I_2) \ge 1$. With the paper's $\beta = 3$, that number is {powers[0]:.2f}
    on its matrix. At the low rates it is {powers[1]:.3f}, and regret should grow almost linearly, as
    $n^{{{1 - powers[1]:.2f}}}/\log n$.
""")

# %% [markdown]
# A proof would have to start the maps at the random end of exploring, and allow for a type that dies out
# before then. We have done neither, and have no bound for REC while the shares move.
#
# ## Can the checks fail?


# %% tags=["hide-input"]
def shown(check):
    return ",.0f" if check.high > 10 else ".3f"


def allows(check):
    high = format(check.high, shown(check))
    return f"{check.low:{shown(check)}} to {high}" if check.low > 0 else f"up to {high}"


caught = {key: each.side == "against" for key, each in sabotaged.items()}
nb.table(
    "checks",
    {
        name: {"proved": allows(each), "simulated": format(each.estimate, shown(each))}
        | {"runs": each.estimate.n}
        for name, each in checks.items()
    },
    "Each theorem's limits, and the simulated value with its 95% interval.",
    corner="check",
)

# %% tags=["hide-input"]
nb.table(
    "sabotage",
    {
        f"{name}: {fault}": {
            "proved": allows(each),
            "simulated": format(each.estimate, shown(each)),
            "caught": "yes" if caught[name, fault] else "no",
        }
        for (name, fault), each in sabotaged.items()
    },
    """The same checks and numbers of runs, with one thing broken. A fault is caught if its whole 95%
    interval is outside the limits.""",
    corner="check and fault",
)

# %% [markdown]
# ## Verdict


# %% tags=["hide-input"]
def claim(name, statement, test, evidence, shown_in, comparisons):
    nb.claim(
        name,
        "This report",
        statement,
        test=test,
        evidence=untested or evidence,
        shown_in=shown_in,
        comparisons={} if unmet else comparisons,
    )


def so_many(number, total):
    return f"All {total}" if number == total else f"{number or 'None'} of the {total}"


inside = sum(each.side == "for" for each in checks.values())
claim(
    "theorems-hold",
    "The theorems for the evolving audience agree with simulation.",
    "Every simulated value is within its proved limits.",
    f"{so_many(inside, len(checks))} intervals are wholly inside.",
    "checks",
    checks,
)
claim(
    "faults-caught",
    "The checks of the theorems for the evolving audience can fail.",
    "Every sabotaged value is outside the proved limits.",
    f"{so_many(sum(caught.values()), len(caught))} faults are caught.",
    "sabotage",
    {
        f"{name}: {fault}": nb.below(each.estimate, each.low)
        if each.estimate.mean < each.low
        else nb.above(each.estimate, each.high)
        for (name, fault), each in sabotaged.items()
    },
)
forgiven = f"""
    Show the keener type the wrong arm for ever, and it leaves: expected regret is proved never to pass
    {regret_limit:,.0f}. In {sample} the regret is {regret}, while Oracle's lead in clicks is {behind}.
"""
claim(
    "mistake-forgiven",
    "Regret forgives a policy that drives the keener type away.",
    "With type 1 wrong, regret is below the proved constant and Oracle's lead in clicks is above it.",
    forgiven,
    ["forgiven", "checks"],
    {
        "regret": nb.at_most(regret, regret_limit),
        "clicks behind Oracle": nb.above(behind, regret_limit),
    },
)
worst = max(abs(each.estimate.mean - 1) for each in agreement.values())
noise = max(each.estimate.high - each.estimate.mean for each in agreement.values())
formula_result = f"""is within {worst:.1%} of the simulated mean in all {len(formula)} cases, though
    those means have 95% intervals of up to ±{noise:.0%}"""
claim(
    "regret-predicted",
    "A formula with no fitted constant gives the regret of BE and RBAE.",
    "Mean regret is within 10% of the formula in every case.",
    f"The formula {formula_result}.",
    "regret-formula",
    agreement,
)
if unmet:
    nb.in_brief(f"{untested} The chapter shows them in the paper's world instead.")
else:
    nb.in_brief(f"""
        No policy can expect to beat Oracle by more than {oracle_limit:,.0f} clicks, at any horizon.
        Greedy-Oracle can lose the keener type. Showing one type the wrong arm from the start has
        bounded regret, because that type leaves. A formula for BE's and RBAE's regret {formula_result}.
    """)
    nb.finding(f"**Regret forgives driving visitors away.** {forgiven}", about="mistake-forgiven")

# %% [markdown]
# ## Exercises
#
# **1.** By the sketch, what is the least $\beta$ that gives RBAE logarithmic regret when both types have
# rates 0.2 and 0.1? What if it takes the arms in turn?

# %% tags=["solution"]
at_random, in_turn = theory.rbae_exponent(0.2, 0.1), theory.be_exponent(0.9, 0.8)
nb.say(rf"""
    We need $2\beta I \ge 1$, so $\beta$ is about {1 / (2 * at_random):.0f}. With the arms in turn it
    is about {1 / (2 * in_turn):.0f}. The paper has 3. No one $\beta$ suits every matrix, since the
    exponents vanish as $q$ nears $p$.
""")

# %% [markdown]
# **2.** Let the steps be $\delta/t$. Does showing type 1 the wrong arm still have bounded regret in the
# paper's world? Follow the lemma's lower bound.

# %% tags=["solution"]
slow = paper.but(step_root=1, horizon=10**5)
floor = 0.4 * 0.5 * math.exp(-0.007) * slow.horizon**0.993
nb.say(rf"""
    No. The steps before round $t$ add up to at most $\delta(1 + \log t)$, so type 1's mean share is at
    least $s_1 (et)^{{-m\delta}}$, with $m\delta = 0.007$. Regret is then at least a constant times
    $n^{{0.993}}$. For n = {slow.horizon:,} that floor is {floor:,.0f}, and simulation gives
    {nb.stats.mean(play(slow, [1, 1])["regret"])} in {nb.count(p.runs, "run")}.
""")

# %% [markdown]
# **3.** Make the types equally keen, $\mu_{11} = \mu_{22}$. Given that $s_t$ still tends to 0 or 1 under
# Greedy-Oracle, what is the chance that type 1 is lost?

# %% tags=["solution"]
level = paper.but(matrix=[[0.8, 0.4], [0.2, 0.8]], initial=[0.3, 0.7], delta=2, horizon=2000)
minority = nb.stats.proportion(play(level, [0, 1], many // 2)["final_share"] < 0.5)
nb.say(rf"""
    The mean move is 0, so $\mathbb E\, s_\infty = s_1$ and the chance is $1 - s_1$, whatever the step.
    From $s_1 = 0.3$ with δ = {level.delta:g}, type 1 is the minority after {level.horizon:,} rounds in
    {minority:.0%} of {minority.n:,} runs.
""")
