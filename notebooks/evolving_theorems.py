# %% [markdown]
# # Theorems for an audience that moves
#
# *What can be proved about the second paper's world?*
#
# Show every noodle lover pizza, for ever. That sounds like linear regret, but the noodle lovers stop
# coming, and nobody regrets a visitor who never came. {cite:t}`deshpande2019` state no theorem, and
# [the mean field](evolving_dynamics.ipynb) leaves out the noise. We prove four theorems about the
# random process itself, and check each by simulation.

# %%
import math
from dataclasses import replace

import numpy as np
from scipy.integrate import cumulative_trapezoid

import driftbandits as db
from driftbandits import evolving, studies
from driftbandits import notebook as nb
from driftbandits.evolving import theory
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
# Note that $g_1/\sqrt t \le g_t \le g_1$. No policy can expect more than $n\mu_{11}$ clicks in $n$ rounds,
# and we call what it lacks of that its *deficit*.

# %%
p = nb.parameters(globals(), "evolving_theorems", runs=(20, 60, 200))
paper, yours = db.EvolvingWorld(), p.world(db.EvolvingWorld)
yours = yours.but(initial=yours.shares(p.seed))
unmet = theory.unmet_assumption(yours)
world = paper if unmet else yours
mu, long, many = world.rates, world.but(horizon=p.long_horizon), min(50 * p.runs, 10**5)

note = "The theorems need {}, which your world lacks, so the numbers are for the paper's world."
untested = nb.if_any(filter(None, [unmet]), note)
nb.say(untested)

# %% [markdown]
# ## Pizza for everyone
#
# Take the paper's numbers: $\mu_{11} = 0.8$, $\mu_{12} = 0.4$, $\mu_{22} = 0.7$, $\delta = 0.01$ and
# $s_1 = 1/2$. Type 1 likes noodles, and we show everyone arm 2, the pizza. At most 0.7 of the rounds
# bring a click, which takes a part $0.01/\sqrt t$ of type 1's share. So $s_t$ is at least about
# $\frac12 e^{-0.014\sqrt t}$, which adds up to some 5,000 visits in all time. Each costs 0.4 of a click, so
# regret should stop somewhat above 2,000.

# %% tags=["hide-input"]
rounds, rows = np.geomspace(1, 1e8, 801), []
for step in sorted({0.001, 0.003, 0.01, 0.03, 0.1, world.delta}):
    moving, cost = world.but(delta=step), mu[0, 0] - mu[0, 1]
    shares = evolving.shares_at(moving, [1, 1], rounds)[:, 0]
    curves = {
        "deficit in clicks": rounds * mu[0, 0] - evolving.reward_until(moving, [1, 1], rounds),
        "regret": cost * cumulative_trapezoid(shares, rounds, initial=0),
        "proved limit of regret": np.full(len(rounds), cost * theory.visit_bounds(moving, 1)[1]),
    }
    for name, curve in curves.items():
        for t, loss in zip(rounds[200::20], curve[200::20], strict=True):
            rows.append({"δ": step, "round": t, "measure": name, "clicks lost": loss})
nb.live(
    "forgiven",
    rows,
    """Two measures of showing everyone arm 2, in the mean field. The larger δ is, the sooner type 1
    leaves. The limit is proved for the random process.""",
    alt="On log scales, the deficit keeps rising with the round while regret levels off.",
    x="round",
    y="clicks lost",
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
# The deficit grows for ever, but regret stops. Does that survive the noise?
#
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
# :::{admonition} Proof of the lemma
# :class: dropdown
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
# Oracle shows everyone arm 1, so the lemma applies to it.
#
# :::{prf:theorem} Oracle is within a constant of every policy
# :label: theorem-oracle
# :nonumber:
# At every horizon, no policy expects more than $(\mu_{11} - \mu_{21})\, V$ clicks beyond Oracle's.
# :::
#
# :::{prf:proof}
# Oracle's deficit is $\mu_{11} - \mu_{21}$ for each visit of type 2, and no
# policy's deficit is negative. ∎
# :::
#
# The constant is of order $1/\delta^2$, so it says little at shorter horizons than that.
#
# To check it we play a *map*, one fixed arm for each type, by telling Greedy-Oracle that those arms are
# the favourites. A run is finite, so we cut the lemma's two integrals off at its horizon.


# %%
def play(world, arms, runs=p.runs):
    """Runs in which type 1 always sees arms[0] and type 2 arms[1]. Code counts arms from 0."""

    def policy(setting):
        return evolving.GreedyOracle(replace(setting, matrix=np.eye(2)[arms]))

    outcomes = [studies.simulate(world, policy, p.seed, run) for run in range(runs)]
    return {column: np.array([each[column] for each in outcomes]) for column in outcomes[0]}


def deficit(runs):
    return nb.stats.mean(long.horizon * mu[0, 0] - runs["reward"])


oracle = play(long, [0, 0])
low, high = (mu[0, 0] - mu[1, 0]) * np.array(theory.visit_bounds(long, 0, long.horizon))
checks = {"Oracle's deficit": nb.within(deficit(oracle), low, high)}
sample = f"{nb.count(p.runs, 'run')} of {nb.count(long.horizon, 'round')}"
nb.say(f"""
    In {sample}, Oracle's deficit is {deficit(oracle)} clicks. The lemma allows {low:,.0f} to {high:,.0f}.
""")

# %% [markdown]
# ## Where a wrong commitment leads
#
# REC, BE and RBAE end by committing to a map, though under BE and RBAE a type may die out before it has
# finished exploring. What does a wrong map cost, from round 1?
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
# :::{admonition} Proof: count the visits, then follow the squared error
# :class: dropdown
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
#
# The first part is our pizza, with regret [as we read the paper](evolving_model.ipynb). Where an audience
# can leave, report the clicks too.

# %%
pizza, gap = play(long, [1, 1]), mu[0, 0] - mu[0, 1]
regret, behind = (
    nb.stats.mean(pizza["regret"]),
    nb.stats.difference(oracle["reward"], pizza["reward"]),
)
low, high = gap * np.array(theory.visit_bounds(long, 1, long.horizon))
checks["Regret with type 1 wrong"] = nb.within(regret, low, high)
ceiling = gap * theory.visit_bounds(world, 1)[1]  # at every horizon

# %% tags=["hide-input"]
forgiven = f"""Show the keener type the wrong arm for ever, and it leaves. With steps of δ/√t, expected regret
    is proved never to pass {ceiling:,.0f} clicks, a cap that says something beyond
    {ceiling / gap:,.0f} rounds. In {sample}, Oracle's lead over that policy is {behind} clicks."""
nb.claim(
    "mistake-forgiven",
    "This report",
    "Regret forgives a policy that drives the keener type away.",
    test="With type 1 wrong, regret is below the proved constant and Oracle's lead in clicks is above it.",
    evidence=f"{forgiven} The regret is {regret} clicks.",
    shown_in=["forgiven", "checks"],
    comparisons={
        "regret": nb.at_most(regret, ceiling),
        "clicks behind Oracle": nb.above(behind, ceiling),
    },
    untested=untested,
)
headline = "Does regret forgive driving visitors away?"
nb.in_brief(f"{forgiven} {untested}", headline=headline, about="mistake-forgiven")

# %% [markdown]
# With both types wrong, each one's clicks draw in the other, so neither leaves.

# %%
crossed = world.but(horizon=min(long.horizon, 10**5))
limit, allowed = theory.crossed_limit(crossed)  # s*, and the proof's recursion run to the horizon
ends = play(crossed, [1, 0])["final_share"]
spread = nb.stats.mean((ends - limit) ** 2 / allowed)
checks["Both wrong, error ÷ bound"] = nb.at_most(spread, 1)
nb.say(f"""
    After {nb.count(crossed.horizon, "round")} type 1's share is {nb.stats.mean(ends):.3f}, and its limit
    $s^*$ is {limit:.3f}. The mean squared error is {spread:.2f} times its bound ({nb.sample_size(spread)}).
""")

# %% [markdown]
# ## Greedy play can lose the keener type
#
# The map that is right for both types is Greedy-Oracle. In the mean field it always ends with an audience
# of type 1, but the random process can end elsewhere. {cite:t}`lamberton2004` found this for the
# *two-armed bandit algorithm* of learning automata, which is the same recursion.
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
# :::{admonition} Proof: a submartingale, and a type that never clicks
# :class: dropdown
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
risky = paper.but(initial=[0.1, 0.9], delta=0.2, horizon=5000)


def lost(arms):
    return nb.stats.proportion(play(risky, arms, many // 2)["final_share"] < 1e-6)


losses, (low, high) = lost([0, 1]), theory.loss_bounds(risky)
checks["Greedy-Oracle loses type 1"] = nb.within(losses, low, high)
nb.say(f"""
    Type 1 is lost in {losses:.1%} of {nb.sample_size(losses)}. The theorem allows {low:.1%} to
    {high:.0%}: it settles that this happens, and hardly how often. With the paper's own step and
    shares the chance is at most {theory.loss_bounds(paper)[1]:.2%}.
""")

# %% [markdown]
# ## How fast mistakes become rare
#
# Follow one type, whose rates are $p > q$, while BE collects $k$ clicks or RBAE $k$ rejections.
# [Who wins where](evolving_winners.ipynb) gives the chance of keeping the worse arm as a sum. Bounds show
# better how it depends on $k$.
#
# Deal each type its outcomes and its coin tosses from stacks of its own, shuffled in advance. Under these
# two policies the stacks decide what a type would keep. The shares decide only when it finishes exploring,
# if it ever does. So the chance $P$ that its stacks lead to the worse arm does not depend on the shares,
# and the two types are independent.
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
# 4. REC explores for $\tau$ rounds, so its chance $P$ of the worse arm does depend on the shares. With $s$
#    the type's first share times $e^{-2\delta\sqrt\tau}$,
#    $P \le \big(1 - s (\sqrt p - \sqrt q)^2/2\big)^\tau$.
# :::
#
# :::{admonition} Proof: a count for RBAE, and Markov's inequality for the rest
# :class: dropdown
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
# *REC.* A round divides a share by at most $1 + \gamma_t \le e^{\gamma_t}$, and the first $\tau$ steps
# add up to at most $2\delta\sqrt\tau$. So the type's share $x$ is at least $s$ while REC explores. In
# each round the better arm's lead $L$ in clicks rises by 1 with probability $xp/2$, and falls by 1 with
# $xq/2$. Take $z = \sqrt{p/q}$. Given the past, a round multiplies the mean of $z^{-L}$ by
# $1 - x (\sqrt p - \sqrt q)^2/2$, which is largest at $x = s$. REC errs only if $L \le 0$ in the end, so
# $P \le \mathbb E\, z^{-L}$. ∎
# :::


# %%
def exponents(better, worse):
    return {
        "RBAE": theory.rbae_exponent(better, worse),
        "RBAE in turn": theory.be_exponent(1 - worse, 1 - better),
        "BE": theory.be_exponent(better, worse),
        "REC": theory.rec_exponent(better, worse, share=0.5),
    }


rows = {
    f"{a} and {b}": exponents(a, b) for a, b in [(0.9, 0.8), (0.5, 0.2), (0.2, 0.1), (0.02, 0.01)]
}
caption = "The exponents for each unit of k; larger is safer. REC's is for each round, with s = ½."
nb.table("exponents", rows, caption, corner="rates", formats=".5f", settings=[])

# %% [markdown]
# At small rates $I$ is about $(p - q)^2/4$, but taking the arms in turn gives about
# $(\sqrt p - \sqrt q)^2$. Divide both rates by ten: the first falls a hundredfold and the second tenfold.
#
# For the check we take rates of 0.5 and 0.2, and learners that are impatient enough to be seen erring.
# Only REC's bound depends on the shares, so only its audience moves.

# %%
still = paper.but(matrix=[[0.5, 0.2], [0.2, 0.5]], delta=0, horizon=500)
k, tau = math.ceil(1.5 * math.log(still.horizon)), 100
decay = {label: math.exp(-exponent) for label, exponent in exponents(0.5, 0.2).items()}


def error(policy, delta=0):
    race = db.run(still.but(delta=delta), [policy], runs=many // 2, seed=p.seed)
    return nb.stats.proportion(race[policy]["last_arm"][:, 0] == 1)


rbae, bound = error("rbae:beta=1.5"), decay["RBAE"] ** k
low, high = bound / (4 * math.sqrt(k)), bound / 2
checks["Error of RBAE"] = nb.within(rbae, low, high)
checks["Error of BE"] = nb.within(error("be:alpha=1.5"), 0, decay["BE"] ** k)
exponent = theory.rec_exponent(0.5, 0.2, share=0.5 * math.exp(-2 * paper.delta * math.sqrt(tau)))
checks["Error of REC"] = nb.within(
    error(f"rec:tau={tau}", paper.delta), 0, math.exp(-tau * exponent)
)
in_turn = error("rbae:draw=alternate,beta=1.5")
checks["Error of RBAE in turn"] = nb.within(in_turn, 0, decay["RBAE in turn"] ** k)
nb.say(f"""
    With k = {k}, RBAE errs in {rbae:.1%} of {nb.sample_size(rbae)}.
    The theorem allows {low:.1%} to {high:.1%}.
""")

# %% [markdown]
# ## Can the checks fail?

# %% tags=["hide-input"]
proved = {name: {"at least": max(c.low, 0), "at most": c.high} for name, c in checks.items()}
rows = {name: proved[name] | {"simulated": check.estimate} for name, check in checks.items()}
nb.table("checks", rows, "Each theorem's limits, and the simulated value.", corner="check")
inside = nb.some((check.side == "for" for check in checks.values()), "check")
nb.claim(
    "theorems-hold",
    "This report",
    "The theorems for the evolving audience agree with simulation.",
    test="Every simulated value is within its proved limits.",
    evidence=f"The whole interval is inside the limits in {inside}.",
    shown_in="checks",
    comparisons=checks,
    untested=untested,
)

# %% [markdown]
# Limits that are wide enough pass anything. So we break one thing in each experiment, and hold the result
# to the same limits. (Dropping the roots from $s^*$ breaks nothing if $\mu_{12} = \mu_{21}$.)

# %%
halved, doubled = long.but(delta=long.delta / 2), long.but(delta=min(2 * long.delta, 100))
off_centre = (ends - mu[1, 0] / (mu[1, 0] + mu[0, 1])) ** 2
faults = {
    ("Oracle's deficit", "half the step"): deficit(play(halved, [0, 0])),
    ("Regret with type 1 wrong", "twice the step"): nb.stats.mean(play(doubled, [1, 1])["regret"]),
    ("Both wrong, error ÷ bound", "s* without roots"): nb.stats.mean(off_centre / allowed),
    ("Greedy-Oracle loses type 1", "arm 1 for all"): lost([0, 0]),
    ("Greedy-Oracle loses type 1", "arm 2 for all"): lost([1, 1]),
    ("Error of RBAE", "stop at 1"): error("rbae:beta=0"),
    ("Error of BE", "stop at 1"): error("be:alpha=0.1"),
    ("Error of REC", "stop at 1"): error("rec:tau=1", paper.delta),
    ("Error of RBAE in turn", "stop at 1"): error("rbae:draw=alternate,beta=0"),
}

# %% tags=["referee"]
rows = {f"{name}: {fault}": proved[name] | {"simulated": x} for (name, fault), x in faults.items()}
nb.table("sabotage", rows, "The same checks, with one thing broken.", corner="check and fault")

# %% tags=["hide-input"]
outside = {}
for (name, fault), x in faults.items():
    low, high = checks[name].low, checks[name].high
    outside[f"{name}: {fault}"] = nb.below(x, low) if x.mean < low else nb.above(x, high)
nb.claim(
    "faults-caught",
    "This report",
    "The checks of the theorems for the evolving audience can fail.",
    test="Every sabotaged value is outside the proved limits.",
    evidence=f"They catch {nb.some((each.side == 'for' for each in outside.values()), 'fault')}.",
    shown_in="sabotage",
    comparisons=outside,
    untested=untested,
)

# %% [markdown]
# ## A formula for the regret
#
# *This section is a sketch, and not a proof.* A learner pays for exploring, and then for its map:
#
# $$
# \mathbb E\, R(n) \approx \sum_u (p_u - q_u)\, N_u + \sum_\pi P(\pi)\, R_\pi(n).
# $$
#
# Type $u$ has rates $p_u > q_u$, and expects to see its worse arm $N_u$ times while it explores.
# For BE that is
# $k/q$. For RBAE, by Wald's identity, it is the expected number of rejections until one arm has $k$,
# divided by $2 - p - q$. The second sum is over the three wrong maps. $P(\pi)$ is a product of the two
# types' exact chances, and $R_\pi$ is the map's regret along the mean field, started from $s_1$ in the
# round when the slower type expects to finish. Nothing is fitted.

# %%
low_rates = paper.but(matrix=[[0.2, 0.1], [0.1, 0.2]])
cases = {
    "RBAE, main matrix": ("rbae", world),
    "BE, main matrix": ("be", world),
    "RBAE, low rates": ("rbae", low_rates),
    "BE, low rates": ("be", low_rates),
    "RBAE, low rates, δ = 0.05": ("rbae", low_rates.but(delta=0.05)),
}
rows, agreement = {}, {}
for name, (policy, case) in cases.items():
    if terms := theory.predicted_regret(case, policy, 3 * math.log(case.horizon)):
        size = max(2, min(many, many * 10**4 // case.horizon))
        regrets = db.run(case, [policy], runs=size, seed=p.seed).sample(policy)
        rows[name] = {"exploring": terms[0], "mistakes": terms[1], "formula": sum(terms)}
        rows[name]["simulated"] = nb.stats.mean(regrets)
        agreement[name] = nb.within(nb.stats.mean(regrets / sum(terms)), 0.9, 1.1)

# %% tags=["hide-input"]
caption = f"""The formula's two terms and their sum, against mean regret. The main matrix is
    `{mu.tolist()}`, for {nb.count(world.horizon, "round")}. The low rates are 0.2 and 0.1, for
    {low_rates.horizon:,}. A case is left out if exploring is not expected to end."""
nb.table("regret-formula", rows, caption, corner="case", formats=",.1f")
worst = max((each.estimate for each in agreement.values()), key=lambda x: abs(x.mean - 1))
nb.claim(
    "regret-predicted",
    "This report",
    "A formula with no fitted constant gives the regret of BE and RBAE.",
    test="Mean regret is within 10% of the formula in every case.",
    evidence=f"In the case that agrees least, mean regret is {worst:.3f} times the formula.",
    shown_in="regret-formula",
    comparisons=agreement,
    untested=untested,
)

# %% [markdown]
# The theorems suggest how the terms grow. With $k = \beta \log n$, exploring costs order $\log n$ and one
# mistake a constant. Two cost order $n$, and have a chance of order $n^{-\beta (I_1 + I_2)}/\log n$, where
# $I_u$ is type $u$'s exponent. So RBAE's regret should be logarithmic if $\beta (I_1 + I_2) \ge 1$.
#
# A proof would have to start the maps at the random end of exploring, and allow for a type that dies out
# before then. We have done neither.
#
# ## Exercises
#
# **1.** By the sketch, what is the least $\beta$ that gives RBAE logarithmic regret on the paper's matrix?
# And when both types have rates 0.2 and 0.1, with the arms drawn at random or in turn?

# %% tags=["solution"]
on_paper = 1 / (theory.rbae_exponent(0.8, 0.4) + theory.rbae_exponent(0.7, 0.2))
least = {label: 1 / (2 * exponent) for label, exponent in exponents(0.2, 0.1).items()}
nb.say(rf"""
    On the paper's matrix it is about {on_paper:.1f}, and the paper uses 3. At the low rates it is about
    {least["RBAE"]:.0f}, or {least["RBAE in turn"]:.0f} with the arms in turn. No one $\beta$ suits every
    matrix, since the exponents vanish as $q$ nears $p$.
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
