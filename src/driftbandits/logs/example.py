"""A small generated log, in which a changing mix of items hides part of the decay."""

from pathlib import Path

import numpy as np
import pandas as pd


def write_example(path: Path, seed: int = 0) -> None:
    """Ten days of hourly counts. Rates halve in a day, and an editor keeps good stories longer."""
    rng, start, hours, rows = np.random.default_rng(seed), pd.Timestamp("2025-03-03"), 240, []
    for number in range(60):
        peak, born = rng.uniform(0.01, 0.15), 4 * (number - 5)
        ages = np.arange(max(0, -born), min(int(4 + 4000 * peak**2), hours - born))
        impressions = rng.poisson(100, len(ages))
        stories = {
            "timestamp": start + pd.to_timedelta(born + ages, "h"),
            "item_id": f"story {number + 1}",
            "impressions": impressions,
            "clicks": rng.binomial(impressions, peak / np.sqrt(1 + ages / 8)),
        }
        rows.append(pd.DataFrame(stories))
    pd.concat(rows).sort_values("timestamp", kind="stable").to_csv(path, index=False)
