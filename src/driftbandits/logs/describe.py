"""What a log shows, in plain words that the command and the chapter share."""

import numpy as np
import pandas as pd

from driftbandits.logs.ageing import LEAST_CLICKS, LEAST_ITEMS, Ageing
from driftbandits.logs.reading.counts import Log
from driftbandits.words import count, listed

RATES = ("age_from", "age_to", "rate", "relative", "low", "high")
FACTORS = {"position": "position", "hour": "the hour of the day", "time": "the calendar"}
UNPLACED = "No policy is ranked, as the log does not show how an item would do in another position."
OBSTACLES = {
    "clicks": f"Too few clicks to judge a trend with age: it takes {LEAST_CLICKS} on items "
    "that arrive during the log.",
    "items": f"Too few items to judge a trend with age: it takes {LEAST_ITEMS} with clicks.",
    "ages": "The log has too few ages with clicks to show a trend with age.",
    "arrivals": f"Age cannot be told from the calendar in this log, as fewer than {LEAST_ITEMS} items "
    "with clicks arrive after its start. A longer log would settle it.",
    "time": "Age cannot be told from the calendar in this log, as too few items of very different "
    "ages are shown at the same time. A longer log may settle it.",
    "hour": "Age cannot be told from the hour of the day in this log, as items of one age are nearly "
    "always seen at one hour. Publishing some at other hours would settle it.",
    "position": "Age cannot be told from position in this log, as items of one age are nearly always "
    "in one position. Shuffling the page for a few visitors would settle it.",
}


def age_unit(log: Log, age: float = np.inf) -> tuple[float, str]:
    """The unit that suits this age, or the longest life."""
    if not log.in_seconds:
        return 1, "time units"
    units = [(86400, "days"), (3600, "hours"), (60, "minutes")]
    return next((unit for unit in units if min(age, log.life.max()) >= 5 * unit[0]), (1, "seconds"))


def _figure(value: float, digits: int = 2) -> str:
    return np.format_float_positional(
        value, max(digits, len(f"{value:.0f}")), fractional=False, trim="-"
    )


def overview(log: Log) -> str:
    size, unit = age_unit(log)
    totals = (
        f"{log.impressions.sum():,.0f} impressions and {log.clicks.sum():,.0f} clicks on "
        f"{count(len(log.items), 'item')} over {log.end.max() / size:,.1f} {unit}."
    )
    if not (early := log.there_at_start.sum()):
        return totals
    return f"{totals} Present at the start, and so of unknown age: {count(early, 'item')}."


def age_rows(log: Log, by_age: Ageing) -> dict[str, dict[str, str]]:
    size, unit = age_unit(log)
    edges = [_figure(edge / size, 3) for edge in by_age.edges]
    relative = {"overall, relative": by_age.overall, "by the model": by_age.within}
    return {
        f"{edges[band]} to {edges[band + 1]} {unit}": {
            "clicks": f"{clicks:,.0f}",
            "click rate": f"{clicks / by_age.impressions[band]:.4f}",
            **{name: f"{each[band]:.2f}" for name, each in relative.items() if not by_age.obstacle},
        }
        for band, clicks in enumerate(by_age.clicks)
    }


def rates(log: Log, by_age: Ageing) -> pd.DataFrame:
    """The table that `--rates` saves. Ages are in the `age_unit`."""
    edges, (relative, low, high, _) = by_age.edges / age_unit(log)[0], np.transpose(by_age.within)
    columns = edges[:-1], edges[1:], by_age.clicks / by_age.impressions, relative, low, high
    return pd.DataFrame(dict(zip(RATES, columns, strict=True)))


def half_life(log: Log, by_age: Ageing) -> str:
    """Whether items fade, and how fast."""
    if by_age.obstacle:
        return OBSTACLES[by_age.obstacle]
    size, unit = age_unit(log, by_age.half_life.mean)
    oldest, peak = by_age.within[-1], by_age.within[by_age.peak]
    followed = _figure(by_age.followed / size)
    if oldest.high >= peak.low and by_age.half_life.high == np.inf:
        if by_age.peak or oldest.low > 1:
            return "Items have no half-life: their click rates rise with age."
        if (lowest := min(by_age.within)).high < 0.9:
            return f"Items fade to {lowest:.2f} times their first click rate, and then recover."
        if oldest.low < 0.5:
            return "The log is too thin to say whether items have a half-life."
        return f"No half-life was found: items show no measurable fading in {followed} {unit}."
    mean, low, high = (
        _figure(each / size) if each < np.inf else f"over {followed}"
        for each in by_age.half_life[:3]
    )
    opening = "Items rise to a peak and then fade" if by_age.peak else "Items fade"
    if by_age.half_life.low == np.inf:
        return (
            f"{opening}, but have no half-life in the {followed} {unit} that the log follows them."
        )
    return f"{opening}, with a half-life of {mean} {unit} [{low}, {high}]."


def trend(log: Log, by_age: Ageing) -> str:
    if not by_age.fit:
        return half_life(log, by_age)
    oldest, factors = by_age.within[-1], by_age.fit.knots
    allowed = listed([*(FACTORS[k] for k in FACTORS if k in factors), "each item's own level"])
    unplaced = (
        ""
        if "position" in factors
        else " The log has no positions, so a move down the page would count as age."
    )
    return (
        f"{half_life(log, by_age)} The oldest band of ages has {oldest:.2f} times the click rate of the "
        f"youngest, allowing for {allowed} (95% intervals, from {oldest.n:,} items).{unplaced}"
    )


def too_small(log: Log) -> str | None:
    """With too few clicks the curves are mostly noise, and a race would rank policies by it."""
    needed = max(500, 10 * len(log.items))
    if len(log.items) < 2:
        return "With one item there is nothing to choose, so no policy is ranked."
    if log.clicks.sum() < needed:
        return (
            f"Too few clicks to rank policies: the log has {log.clicks.sum():,.0f}, and "
            f"{len(log.items):,} items need at least {needed:,}."
        )
    return None
