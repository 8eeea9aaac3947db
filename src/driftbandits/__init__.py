"""Bandits that change over time. Only the names in `__all__` are public."""

from driftbandits.decaying.world import NewsWorld
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.experiments.runner import run
from driftbandits.inputs import InputError
from driftbandits.policy import Setting

__all__ = ["EvolvingWorld", "InputError", "NewsWorld", "Setting", "run"]
