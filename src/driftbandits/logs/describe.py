"""What a log shows, in plain words that the command and the chapter share."""

import numpy as np

from driftbandits.logs.ageing import Ageing, clicks_needed
from driftbandits.logs.read import Log


def age_unit(log: Log) -> tuple[float, str]:
    if not log.in_seconds:
        return 1, "time units"
    units = [(86400, "days"), (3600, "hours"), (60, "minutes")]
    return next((unit for unit in units if log.life.max() >= 5 * unit[0]), (1, "seconds"))


def overview(log: Log, by_age: Ageing) -> str:
    size, unit = age_unit(log)
    treatment = (
        "They are left out of the rates by age."
        if by_age.arrivals_only
        else "Too few others remain, so age counts from each item's first row."
    )
    return (
        f"{log.impressions.sum():,.0f} impressions and {log.clicks.sum():,.0f} clicks on "
        f"{len(log.items):,} items over {log.end.max() / size:,.1f} {unit}. Items already present at the "
        f"start, whose true age is unknown: {log.there_at_start.sum():,}. {treatment}"
    )


def age_rows(log: Log, by_age: Ageing) -> dict[str, dict[str, str]]:
    size, unit = age_unit(log)
    edges = [
        np.format_float_positional(edge / size, 3, fractional=False, trim="-")
        for edge in by_age.edges
    ]
    return {
        f"{edges[band]} to {edges[band + 1]} {unit}": {
            "clicks": f"{clicks:,.0f}",
            "click rate": f"{clicks / by_age.impressions[band]:.4f}",
            "overall, relative": f"{by_age.pooled[band]:.2f}",
            "within items, relative": f"{by_age.within[band]:.2f}",
        }
        for band, clicks in enumerate(by_age.clicks)
    }


def trend(by_age: Ageing) -> str:
    if len(by_age.within) < 2:
        return "The log has too few clicks or ages to show a trend with age."
    oldest = by_age.within[-1]
    verb = ("show no clear trend", "rise", "fall")[oldest.side(1)]
    return (
        f"Within items, click rates {verb} with age: the oldest band has {oldest:.2f} times the rate of the "
        f"youngest. Overall, with the items pooled, it has {by_age.pooled[-1]:.2f}. "
        f"The 95% intervals resample the {oldest.n:,} items."
    )


def why_no_ranking(log: Log) -> str | None:
    if log.clicks.sum() < clicks_needed(log):
        return (
            f"Too few clicks to rank policies: the log has {log.clicks.sum():,.0f}, and "
            f"{len(log.items):,} items need at least {clicks_needed(log):,}."
        )
    return (
        "With one item there is nothing to choose, so no policy is ranked."
        if len(log.items) < 2
        else None
    )
