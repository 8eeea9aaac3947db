"""What the second paper's chapters share."""

from driftbandits.evolving.optimum import MAX_WORK, solvable
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.inputs import MAX_HORIZON
from driftbandits.notebook.chosen import Parameters
from driftbandits.notebook.prose import in_brief
from driftbandits.words import count


def two_horizons(p: Parameters) -> list[EvolvingWorld]:
    """The reader's world at the horizon and the long horizon, or none, with a word on why."""
    world = p.world(EvolvingWorld)
    long = world.but(horizon=p.long_horizon or min(10 * world.horizon, MAX_HORIZON))
    worlds = [each for each in dict.fromkeys([world, long]) if solvable(each)]
    if not worlds:
        in_brief(f"""
            The experiments of this chapter are skipped. They need two types and at most
            {MAX_WORK:,} rounds × arms, and this build has {count(world.n_types, "type")} and
            {count(world.horizon, "round")}.
        """)
    return worlds
