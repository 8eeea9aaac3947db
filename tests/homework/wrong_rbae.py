"""Changes to the solution of homework/rbae.py: those that must lose points, and those that may not."""

CHOICE = "alive[int(rng.random() * len(alive))]"
TAIL = "stats.binom.sf(k - 1, 2 * k - 1, rho)"

WRONG = {
    "takes the logarithm to base 10": ("np.log(horizon)", "np.log10(horizon)"),
    "drops an arm one rejection late": (">= self.k", "> self.k"),
    "counts clicks": ("+= 1 - reward", "+= reward"),
    "drops the last arm": (" and len(alive) > 1", ""),
    "shares one list between the types": (
        "[list(range(setting.n_arms)) for _ in range(setting.n_types)]",
        "[list(range(setting.n_arms))] * setting.n_types",
    ),
    "takes the arms in turn": (CHOICE, "alive[t % len(alive)]"),
    "ignores rng": (CHOICE, "alive[np.random.randint(len(alive))]"),
    "simulates with the default beta": ("RBAE(setting, beta)", "RBAE(setting)"),
    "returns a share of the runs": ("return mistakes", "return mistakes / runs"),
    "leaves k out of the tail": (TAIL, "stats.binom.sf(k, 2 * k - 1, rho)"),
    "forgets that some users click": ("(2 * k - 1) / (1 - (p + q) / 2)", "2 * k - 1"),
    "mirrors the rates without swapping them": ("(1 - q, 1 - p, k)", "(1 - p, 1 - q, k)"),
}

RIGHT = {
    "draws the arm in another way": (CHOICE, "rng.permutation(alive)[-1]"),
    "draws a click for both arms": (
        "int(rng.random() < (p, q)[arm])",
        "rng.binomial(1, [p, q])[arm]",
    ),
    "says db.Setting, as the copies of version 0.2 do": ("= Setting(", "= db.Setting("),
    "sums a negative binomial": (TAIL, "stats.nbinom.cdf(k - 1, k, rho)"),
}
