"""Paper 1: arms that arrive and fade. Names outside `__all__` follow the book, and may change."""

from driftbandits.decaying.guarantee import guarded_bound
from driftbandits.decaying.policies.decaying_ucb import DecayingUCB
from driftbandits.decaying.theory import regret_bound
from driftbandits.exports import lazily

__all__ = ["DecayingUCB", "guarded_bound", "regret_bound"]
__getattr__ = lazily(
    __name__,
    {
        ".articles": "Articles SHAPES decay",
        ".guarantee": "Guarantee block_ceiling",
        ".policies": "trend",
        ".policies.baselines": "UCB",
        ".policies.decaying_ucb": "feature_speeds",
        ".policies.forecast": "Forecast",
        ".policies.pruning": "pruned",
        ".theory": "Theorem printed_failure_bound",
        ".watchers": "Beliefs",
    },
)
