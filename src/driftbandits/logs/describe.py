"""What a log shows, in plain words that the command and the chapter share."""

import numpy as np
import pandas as pd

from driftbandits.logs.ageing import LEAST_ITEMS, Ageing, clicks_needed
from driftbandits.logs.reading.read import Log

LEAST_CLICKS = 100  # for a trend
RATES = ("age_from", "age_to", "rate", "relative", "low", "high")
FACTORS = {"position": "position", "hour": "the hour of the day"}


def age_unit(log: Log) -> tuple[float, str]:
    if not log.in_seconds:
        return 1, "time units"
    units = [(86400, "days"), (3600, "hours"), (60, "minutes")]
    return next((unit for unit in units if log.life.max() >= 5 * unit[0]), (1, "seconds"))


def overview(log: Log, by_age: Ageing) -> str:
    size, unit = age_unit(log)
    totals = (
        f"{log.impressions.sum():,.0f} impressions and {log.clicks.sum():,.0f} clicks on "
        f"{len(log.items):,} item{'s' * (len(log.items) != 1)} over {log.end.max() / size:,.1f} {unit}."
    )
    if not (early := log.there_at_start.sum()):
        return totals
    subject, their = ("One item is", "its") if early == 1 else (f"{early:,} items are", "their")
    treatment = (
        f"The rates by age leave {'it' if early == 1 else 'them'} out."
        if by_age.arrivals_only
        else "Too few others remain, so age counts from each item's first row."
    )
    return f"{totals} {subject} present at the start, so {their} true age is unknown. {treatment}"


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


def rates(log: Log, by_age: Ageing) -> pd.DataFrame:
    """The table that `--rates` saves. Ages are in the `age_unit`."""
    edges, (relative, low, high, _) = by_age.edges / age_unit(log)[0], np.transpose(by_age.within)
    columns = edges[:-1], edges[1:], by_age.clicks / by_age.impressions, relative, low, high
    return pd.DataFrame(dict(zip(RATES, columns, strict=True)))


def _doubts(by_age: Ageing) -> list[str]:
    doubts = [
        f"In this log {FACTORS[factor]} cannot be separated from age, so the figure mixes the two."
        for factor in by_age.inseparable
    ]
    if "position" not in by_age.allowed + by_age.inseparable:
        doubts.append(
            "The log gives no positions to compare: if items move down the page as they age, that "
            "counts here as ageing."
        )
    if not by_age.arrivals_only:
        doubts.append("Few items arrive during the log, so this may be a trend of the whole site.")
    return doubts


def trend(by_age: Ageing) -> str:
    oldest, clicks = by_age.within[-1], by_age.clicks.sum()
    if clicks < LEAST_CLICKS:
        return f"Too few clicks to judge a trend with age: {clicks:,.0f} count, and it takes {LEAST_CLICKS}."
    if len(by_age.within) < 2:
        return "The log has too few clicks or ages to show a trend with age."
    if np.isnan(oldest.low):
        return f"Too few items to judge a trend with age: it takes {LEAST_ITEMS} with clicks."
    verb = ("show no clear trend", "rise", "fall")[oldest.side(1)]
    allowed = " and ".join(FACTORS[factor] for factor in by_age.allowed)
    finding = (
        f"Within items{f', allowing for {allowed}' * bool(allowed)}, click rates {verb} with age: the oldest "
        f"band has {oldest:.2f} times the rate of the youngest."
    )
    others = f"Overall, with the items lumped together, the ratio is {by_age.pooled[-1]:.2f}."
    if "position" in by_age.allowed:
        others += (
            f" Ignoring position, it would seem to be {by_age.unadjusted[-1]:.2f} within items."
        )
    return " ".join(
        [finding, others, f"The 95% intervals are over {oldest.n:,} items.", *_doubts(by_age)]
    )


def why_no_ranking(log: Log) -> str | None:
    if len(log.items) < 2:
        return "With one item there is nothing to choose, so no policy is ranked."
    if log.clicks.sum() < clicks_needed(log):
        return (
            f"Too few clicks to rank policies: the log has {log.clicks.sum():,.0f}, and "
            f"{len(log.items):,} items need at least {clicks_needed(log):,}."
        )
    return None
