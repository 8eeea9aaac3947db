"""What the second paper's chapters share."""

from driftbandits.evolving.optimum import MAX_WORK, solvable
from driftbandits.evolving.world import EvolvingWorld
from driftbandits.inputs import MAX_HORIZON
from driftbandits.notebook.chosen import Parameters
from driftbandits.notebook.prose import in_brief
from driftbandits.stats import Estimate
from driftbandits.words import count, listed


def standing(label: str, gaps: dict[str, Estimate], amounts: bool = False) -> str:
    """Whom a policy beats and loses to, given its regret less each rival's."""

    def named(rival: str, gap: Estimate) -> str:
        size = (f"a difference of {gap}", f"by {gap}", f"by {-gap}")[gap.side()]
        return f"{rival} ({size})" if amounts else rival

    clauses = [
        f"{verb} {listed(rivals)}"
        for side, verb in {-1: "beats", 1: "loses to", 0: "cannot be told from"}.items()
        if (rivals := [named(rival, gap) for rival, gap in gaps.items() if gap.side() == side])
    ]
    *most, last = clauses
    return f"{label} {', '.join(most)}, and {last}" if most else f"{label} {last}"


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
