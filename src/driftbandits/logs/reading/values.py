"""Counts as people export them: with separators, as running totals, and with rows of totals."""

from driftbandits.errors import InputError
from driftbandits.logs.reading.source import Database

GROUPED = r"\d{1,3}([.,'' \xA0\x{202F}]\d{3})+"
TOTAL = r"(?i)\W*((grand |sub-? ?)?totals?(:.*)?|all( items| articles)?|overall|sum|summe|(ins)?gesamt)\W*"
SUBTOTAL = rf"{TOTAL}|total .*|.* total\W*"


def fault(database: Database, condition: str, cause: str, table: str = "raw") -> None:
    """Refuse the log if a row of the table meets the condition, naming the first that does."""
    [(row,)] = database.sql(f"SELECT min(row) FROM {table} WHERE {condition}").fetchall()
    if row is not None:
        found = database.sql(f"SELECT * EXCLUDE (row) FROM raw WHERE row = {row}")
        pairs = zip(found.columns, found.fetchall()[0], strict=True)
        cells = ", ".join(f"{role} {cell[:40]!r}" for role, cell in pairs if cell is not None)
        raise InputError(f"row {row:,} under the header ({cells}): {cause}")


def holds_for_all(database: Database, condition: str, table: str = "raw") -> bool:
    query = f"SELECT 1 FROM {table} WHERE ({condition}) IS NOT TRUE LIMIT 1"
    return not database.sql(query).fetchall()


def count(database: Database, column: str) -> str:
    """A whole number, a word for 0 or 1, or NULL. As counts are whole, 1,234 and 1.234 are 1234."""
    if holds_for_all(database, rf"regexp_full_match({column}, '\d{{1,3}}[.,]000')"):
        fault(
            database, "true", f"the {column} could be units or thousands; save them as plain digits"
        )
    return f"""CASE
        WHEN length({column}) > 4 AND regexp_full_match({column}, '{GROUPED}')
        THEN regexp_replace({column}, '\\D', '', 'g')::DOUBLE
        ELSE coalesce(
            try_cast(replace({column}, ',', '.') AS DOUBLE), try_cast({column} AS BOOLEAN)::DOUBLE
        ) END"""


def drop_timeless_totals(database: Database) -> list[str]:
    """Drop from `raw` the rows that say "Total" and have no time."""
    label = r"""CASE WHEN time BETWEEN '0' AND ':' AND NOT contains(lower(time), 'total') THEN NULL
        WHEN regexp_matches(time, '\w') THEN time ELSE item END"""  # the first case is for speed
    [(rows,)] = database.execute(
        f"DELETE FROM raw WHERE regexp_full_match({label}, '{SUBTOTAL}')"
    ).fetchall()
    return [f"Rows of totals with no time, left out: {rows:,}."] * bool(rows)


def drop_total_items(database: Database) -> list[str]:
    """Drop from `log` an item such as "Total", if its counts show that it is no real item."""
    sums = database.sql(f"""SELECT item, sum(k) AS k, sum(n) AS n, count(*) AS rows,
        regexp_full_match(item, '{TOTAL}') AS named FROM log GROUP BY item ORDER BY item""").df()
    rest, notes = sums[~sums.named], []
    for each in sums[sums.named].itertuples() if len(rest) else []:
        k, n = rest.k.sum(), rest.n.sum()
        # An export of the top items has a total above their sum.
        if (each.k, each.n) == (k, n) or (len(rest) > 1 and each.k >= k and each.n >= n):
            database.execute("DELETE FROM log WHERE item = ?", [each.item])
            notes.append(f"Rows of totals named {each.item!r}, left out: {each.rows:,}.")
        else:
            notes.append(f"{each.item!r} is kept as an item, as it is not the sum of the others.")
    halves = rest[(2 * rest.k == rest.k.sum()) & (2 * rest.n == rest.n.sum())]
    for name in halves["item"] if len(rest) > 2 else []:
        notes.append(f"{name!r} equals the sum of the other items: remove it if it is their total.")
    return notes


def refuse_running_totals(database: Database) -> None:
    """Counts for each period go up and down; running totals seldom fall, as at a reset."""
    [(steps, falls, rises, click_falls, click_rises)] = database.sql("""
        WITH few AS (FROM (SELECT DISTINCT item FROM log) ORDER BY hash(item) LIMIT 100),
        sums AS (SELECT item, t, sum(k) AS k, sum(n) AS n FROM log SEMI JOIN few USING (item) GROUP BY ALL),
        steps AS (SELECT k - lag(k) OVER life AS k, n - lag(n) OVER life AS n FROM sums
            WINDOW life AS (PARTITION BY item ORDER BY t))
        SELECT count(n), count(*) FILTER (k < 0 OR n < 0), count(*) FILTER (n > 0),
            count(*) FILTER (k < 0), count(*) FILTER (k > 0) FROM steps""").fetchall()
    if rises >= 6 and click_rises >= 3 and falls <= min(rises, 3 * click_rises) / 10:
        raise InputError(
            f"the counts look like running totals, as they fall in {falls:,} of {steps:,} steps; give "
            "--cumulative if they are, or --no-cumulative if each row counts only its own period"
        )
    if click_rises >= 30 and not click_falls and falls:
        raise InputError(
            "the clicks look like running totals, but the impressions do not; save both for each "
            "period, or give --no-cumulative if they already are"
        )


def difference(database: Database) -> list[str]:
    """Turn the running totals in `log` into the counts of each period."""
    # An item that is in several positions at once has a total for each; one that moves has one.
    apart = "(SELECT 1 FROM log GROUP BY item, t HAVING count(DISTINCT position) > 1)"
    series = "item" if holds_for_all(database, "false", apart) else "item, position"
    database.execute(f"""CREATE OR REPLACE TABLE log AS
        SELECT min(row) AS row, t, item, position,
            sum(k) - lag(sum(k), 1, 0) OVER life AS k, sum(n) - lag(sum(n), 1, 0) OVER life AS n
        FROM log GROUP BY t, item, position WINDOW life AS (PARTITION BY {series} ORDER BY t)""")
    fault(database, "k < 0 OR n < 0", "a running total falls here; save counts per period", "log")
    fault(database, "k > n", "the clicks have grown by more than the impressions", "log")
    return ["The counts were read as running totals for each item."]
