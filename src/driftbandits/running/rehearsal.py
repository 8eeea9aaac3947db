"""What the fork server also does before a whole book: the work that most chapters would each repeat.

A process's first compilation takes two seconds longer than its later ones, and a fork inherits that start.
"""

import gc
from importlib import import_module

from driftbandits.decaying.policies.baselines import UCB
from driftbandits.decaying.world import NewsWorld
from driftbandits.loop import simulate

simulate(NewsWorld(horizon=10), UCB)
import_module("scipy.stats")
gc.freeze()
