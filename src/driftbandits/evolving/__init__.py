"""Paper 2: an audience that follows the clicks."""

from driftbandits.exports import lazily

__getattr__ = lazily(
    __name__,
    {
        ".audience": "clock",
        ".commitment": "alternating_error be_error rbae_error rec_error",
        ".mean_field": """flow greedy_map oracle_map overtaking_round repair_round reward_until
            shares_at""",
        ".optimum": "Optimal expected_reward",
        ".optimum_of_three": "expected_reward_of_three",
        ".planner": "Planner",
        ".policies": "GreedyOracle",
    },
)
