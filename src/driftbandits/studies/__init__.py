"""This book's experiments, stored runs and helpers."""

from driftbandits.exports import lazily

__getattr__ = lazily(
    __name__,
    {
        "..loop": "plainly simulate",
        "..logs.news_popularity": "HOURS LAWS LEAST_SHARES click_curves",
        "..notebook.claims": "to_test",
        "..policy": "checkpoints",
        "..races.catalogue": "parse_policy",
        "..races.families": "quarter",
        "..races.typed_grids": "edges",
        ".entrants": "Entrants",
        ".grids": "random_worlds",
        ".ranking_figure": "rankings",
        ".rival_setup": "eight_worlds real_curves",
        ".stored_runs": "StoredRuns",
        ".tuning_marks": "edge_note",
        ".two_types": "two_horizons",
        ".walkthrough": "play_story rate_table walk",
    },
)
