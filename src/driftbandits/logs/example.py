"""Small generated logs, each with a trap and a known truth."""

import numpy as np
import pandas as pd

WHIM = 8.0  # hours


def edited_site(seed: int = 0) -> pd.DataFrame:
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
    return pd.concat(rows).sort_values("timestamp", kind="stable")


def front_page(seed: int = 0, fading: float = 0.0, days: int = 14) -> pd.DataFrame:
    """Hourly counts from a page with ten slots, whose top is clicked most and holds the newest.

    A story's rate is its level × exp(-fading × its age in days) / √slot, and is higher in the evening.
    The editor sorts by age in hours, give or take `WHIM`.
    """
    rng, hours = np.random.default_rng(seed), np.arange(24 * days)
    births = np.sort(rng.choice(np.arange(-40, len(hours)), 10 + 6 * days, replace=False))
    levels = rng.uniform(0.03, 0.12, len(births))
    rows: list[tuple[object, ...]] = []
    for hour in hours:
        shown = np.flatnonzero(births <= hour)[-10:]
        shown = shown[np.argsort(hour - births[shown] + rng.normal(0, WHIM, len(shown)))]
        slots, evening = np.arange(1, len(shown) + 1), 1 + 0.3 * np.cos((hour - 20) * np.pi / 12)
        rates = levels[shown] * np.exp(-fading * (hour - births[shown]) / 24) * evening / slots**0.5
        impressions = np.full(len(shown), rng.poisson(200))
        rows += zip(
            [hour] * 10, shown, slots, impressions, rng.binomial(impressions, rates), strict=False
        )
    log = pd.DataFrame(rows, columns=["timestamp", "item_id", "slot", "impressions", "clicks"])
    return log.assign(timestamp=pd.Timestamp("2025-03-03") + pd.to_timedelta(log["timestamp"], "h"))


EXAMPLES = {"mix": edited_site, "position": front_page}
