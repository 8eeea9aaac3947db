"""Running totals, which may start again each day, week or month."""

import numpy as np

from driftbandits.errors import InputError
from driftbandits.logs.reading.source import Database, one_row
from driftbandits.logs.reading.values import fault, holds_for_all

# NumPy's unit for each period, and the hours at which it may start, in any zone.
PERIODS = {"month": ("M", range(-14, 25)), "week": ("W", range(168)), "day": ("D", range(24))}


def _steps(database: Database, rows: str, series: str, in_seconds: bool) -> tuple[str, bool]:
    """Make the table `steps`, in which a total has grown by dk and dn since its last row or reset.

    Returns words for the calendar of resets that best explains the falls, and if it has a rival.
    """
    database.execute(f"""CREATE TABLE steps AS SELECT *, k - lag(k, 1, 0) OVER life AS dk,
            n - lag(n, 1, 0) OVER life AS dn, floor(t / 3600) AS hour, lag(hour) OVER life AS before
        FROM ({rows}) WINDOW life AS (PARTITION BY {series} ORDER BY t)""")
    spans = database.sql(f"""SELECT before, hour, sum(CASE WHEN dk < 0 OR dn < 0 THEN 1 ELSE -1 END) AS votes
        FROM steps WHERE {in_seconds} AND before < hour GROUP BY ALL""").df()
    hours = spans[["before", "hour"]].to_numpy(np.int64).astype("datetime64[h]")
    calendars = [("", np.zeros(len(spans), bool))]
    for period, (unit, starts) in PERIODS.items():
        for start in starts:
            before, after = (hours - np.timedelta64(start, "h")).astype(f"datetime64[{unit}]").T
            if (before == after).any():  # or each row would be a total of itself
                calendars.append((f" that start again each {period}", before != after))
    votes = spans.votes.to_numpy()
    words, best = max(calendars, key=lambda each: votes @ each[1])
    rivals = [each for _, each in calendars if words and votes @ each == votes @ best]
    database.register("resets", spans[best])
    database.execute("""UPDATE steps SET dk = k, dn = n, before = NULL FROM resets
        WHERE steps.before = resets.before AND steps.hour = resets.hour""")
    return words, any((each != best).any() for each in rivals)


def _are_separate_samples(database: Database) -> bool:
    """Where traffic merely grows, the rate zigzags by its Poisson noise. A total's rate is steadier."""
    query = """WITH moves AS (SELECT *, ln(k / n) - lag(ln(k / n)) OVER life AS move,
            1 / k + lag(1 / k) OVER life AS variance
            FROM steps WHERE k > 0 WINDOW life AS (PARTITION BY item ORDER BY t)),
        scores AS (SELECT *, (move - avg(move) OVER ()) / sqrt(variance) AS z FROM moves)
        SELECT count(pair), count(*) FILTER (pair < 0), median(z * z) FILTER (before NOT NULL)
        FROM (SELECT *, z * lag(z) OVER (PARTITION BY item ORDER BY t) AS pair FROM scores)"""
    pairs, turns, noise = one_row(database, query)
    return bool(turns > pairs / 2 + pairs**0.5 and 0.28 < (noise or 0) < 0.8)  # χ² has median 0.45


def refuse_totals(database: Database, in_seconds: bool) -> None:
    """Counts for each period go up and down; running totals seldom fall between their resets."""
    few = """SELECT item, t, sum(k) AS k, sum(n) AS n FROM log
        WHERE item IN (FROM (SELECT DISTINCT item FROM log) ORDER BY hash(item) LIMIT 100)
        GROUP BY item, t ORDER BY hash(item), t LIMIT 100000"""
    resets, _ = _steps(database, few, "item", in_seconds)
    counts = "dk < 0 OR dn < 0", "dn > 0", "3 * dn > n", "dk < 0", "dk > 0"
    query = ", ".join(f"count(*) FILTER ({each})" for each in counts)
    query = f"SELECT {query} FROM steps WHERE before NOT NULL"
    falls, rises, leaps, click_falls, click_rises = one_row(database, query)
    rising = rises + leaps >= 6 and click_rises >= 3 and falls <= min(rises, 3 * click_rises) / 10
    remedy = "--no-cumulative if each row counts only its own period"
    if rising and not _are_separate_samples(database):
        cause = f"the counts rise like running totals{resets}"
        raise InputError(f"{cause}; give --cumulative if they are, or {remedy}")
    if click_rises >= 30 and not click_falls and falls:
        cause = "the clicks look like running totals, but the impressions do not"
        raise InputError(f"{cause}; save both for each period, or give {remedy}")


def difference(database: Database, in_seconds: bool) -> list[str]:
    """Turn the running totals in `log` into the counts of each period."""
    # An item that is in several positions at once has a total for each; one that moves has one.
    apart = "(SELECT 1 FROM log GROUP BY item, t HAVING count(DISTINCT position) > 1)"
    series = "item" if holds_for_all(database, "false", apart) else "item, position"
    rows = "SELECT min(row) AS row, t, item, position, sum(k) k, sum(n) n FROM log GROUP BY ALL"
    resets, unsure = _steps(database, rows, series, in_seconds)
    remedy = "save the counts of each period"
    if unsure:
        raise InputError(f"the running totals fall, but too few rows date the resets; {remedy}")
    cause = "a running total falls here, and not as each day, week or month starts"
    fault(database, "dk < 0 OR dn < 0", f"{cause}; {remedy}", "steps")
    fault(database, "dk > dn", "the clicks have grown by more than the impressions", "steps")
    database.execute("""CREATE OR REPLACE TABLE log AS
        SELECT row, t, item, position, dk AS k, dn AS n FROM steps""")
    return [f"The counts were read as running totals{resets}."]
