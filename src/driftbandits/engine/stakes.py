"""What a run could lose by a lock onto a wrong arm, which a sample of runs may never show."""

import numpy as np

from driftbandits.engine.jobs import Table
from driftbandits.engine.specs import PolicySpec, WorldSpec

SETTLED = 0.9  # the share of runs that must leave some type on one arm for their second half


def _can_lock(table: Table, horizon: int, policy: PolicySpec | None) -> bool:
    """A built-in policy may say so. Any other is known by its play."""
    if policy and not policy.is_own and hasattr(policy.cls, "can_lock"):
        return policy.cls.can_lock(policy.params)
    if "last_switch" not in table:  # stored runs
        return False
    switch = table["last_switch"]
    settled, seen = ((switch > 0) & (switch <= horizon / 2)).sum(axis=0), (switch > 0).sum(axis=0)
    return bool((settled >= SETTLED * np.maximum(seen, 1)).any())


def with_stakes(table: Table, world: WorldSpec, policy: PolicySpec | None = None) -> Table:
    """The table with the clicks, and the share of the audience, that a lock puts at stake."""
    clicks = world.cost_of_lock() if _can_lock(table, world.horizon, policy) else 0.0
    each_run = np.ones(len(table["run"]))
    return table | {"stake": clicks * each_run, "share_stake": bool(clicks) * each_run}
