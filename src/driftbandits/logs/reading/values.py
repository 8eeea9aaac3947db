"""Counts as people export them: with separators, gaps, rows of totals and repeats."""

import math

from driftbandits.errors import InputError
from driftbandits.logs.reading.source import Database, one_row, sql_text

GROUPED = r"\d{1,3}([.,'' \xA0\x{202F}]\d{3})+"
TOTAL = r"(?i)\W*((grand |sub-? ?)?totals?(:.*)?|all( items| articles)?|overall|sum|summe|(ins)?gesamt)\W*"
SUBTOTAL = rf"{TOTAL}|total .*|.* total\W*"


def fault(database: Database, condition: str, cause: str, table: str = "raw") -> None:
    """Refuse the log if a row of the table meets the condition, naming the first that does."""
    [row] = one_row(database, f"SELECT min(row) FROM {table} WHERE {condition}")
    if row is not None:
        found = database.sql(f"SELECT * EXCLUDE (row) FROM raw WHERE row = {row}")
        pairs = zip(found.columns, found.fetchall()[0], strict=True)
        cells = ", ".join(f"{role} {cell[:40]!r}" for role, cell in pairs if cell is not None)
        raise InputError(f"row {row:,} under the header ({cells}): {cause}")


def holds_for_all(database: Database, condition: str, table: str = "raw") -> bool:
    return not one_row(database, f"SELECT 1 FROM {table} WHERE ({condition}) IS NOT TRUE LIMIT 1")


def leave_out(database: Database, table: str, condition: str, what: str) -> list[str]:
    [rows] = one_row(database, f"DELETE FROM {table} WHERE {condition}")
    return [f"{what}, left out: {rows:,}."] * bool(rows)


def count(database: Database, column: str) -> str:
    """A whole number, a word for 0 or 1, or NULL. As counts are whole, 1,234 and 1.234 are 1234."""
    if holds_for_all(database, rf"regexp_full_match({column}, '\d{{1,3}}[.,]000')"):
        fault(database, "true", f"the {column} could be units or thousands; save plain digits")
    return f"""CASE
        WHEN length({column}) > 4 AND regexp_full_match({column}, '{GROUPED}')
        THEN regexp_replace({column}, '\\D', '', 'g')::DOUBLE
        ELSE coalesce(
            try_cast(replace({column}, ',', '.') AS DOUBLE), try_cast({column} AS BOOLEAN)::DOUBLE
        ) END"""


def drop_other_rows(database: Database, header: dict[str, str]) -> list[str]:
    """Drop from `raw` the totals that have no time, footers, and the header if it comes again."""
    label = r"""CASE WHEN time BETWEEN '0' AND ':' AND NOT contains(lower(time), 'total') THEN NULL
        WHEN regexp_matches(time, '\w') THEN time WHEN regexp_matches(item, '[\pL\pN]') THEN item
        WHEN impressions != '' OR clicks != '' THEN 'total' END"""  # the first case is for speed
    total = f"regexp_full_match({label}, '{SUBTOTAL}')"
    filled = "impressions != ''" if "impressions" in header else "time != '' AND item != ''"
    text = f"(clicks != '' OR {filled}) IS NOT TRUE OR clicks = {sql_text(header['clicks'])}"
    notes = leave_out(database, "raw", total, "Rows of totals with no time")
    return notes + leave_out(database, "raw", text, "Rows with no counts")


def fill_empty_clicks(database: Database, meaning: str | None) -> list[str]:
    """An empty cell is 0 if the column counts down to 1 but never to 0, and 0 is credible there."""
    if holds_for_all(database, "k NOT NULL", "log"):
        return []
    empty = r"row IN (SELECT row FROM raw WHERE NOT regexp_matches(concat(clicks), '\w'))"
    if meaning == "missing":
        return leave_out(database, "log", empty, "Rows whose clicks are empty")
    if not meaning:
        rate = "SELECT sum(k) / sum(n) FROM log AS own WHERE own.item = log.item"
        doubt = f"{empty} AND ((SELECT min(k) FROM log) IS DISTINCT FROM 1 OR n * ({rate}) > 50)"
        fault(database, doubt, "the clicks are empty; give --empty-clicks zero or missing", "log")
    [rows] = one_row(database, f"UPDATE log SET k = 0 WHERE {empty}")
    return [f"Empty cells of clicks, read as 0: {rows:,}."] * bool(rows)


def drop_total_items(database: Database) -> list[str]:
    """Drop from `log` items that sum the others: by section, once, or several times over."""
    sums = database.sql(rf"""SELECT item, regexp_full_match(item, '{TOTAL}|[^\pL\pN\pS]*') AS named,
        NOT named AND regexp_full_match(item, '{SUBTOTAL}') AS sections,
        sum(k) AS k, sum(n) AS n, sum((k + n) * (hash(t) % 101)) AS timing
        FROM log GROUP BY item ORDER BY item""").df()
    real, notes = ~sums.named, []
    if sums.n[sums.sections].sum() == sums.n[real & ~sums.sections].sum() > 0:
        real, names = real & ~sums.sections, ", ".join(map(sql_text, sums["item"][sums.sections]))
        notes += leave_out(database, "log", f"item IN ({names})", "Rows of subtotals")
    largest = real & (sums.n == sums.n[real].max())
    for each in sums[sums.named | largest].sort_values("named").itertuples():
        rest = sums[real if each.named else real & ~largest]
        k, n, timing = rest.k.sum(), rest.n.sum(), rest.timing.sum()
        copies = each.n // max(n, 1)
        equal = k > 0 and (each.k, each.n) == (copies * k, copies * n)
        no_accident = each.named or len(rest) > (1 if each.timing == copies * timing else 4)
        above = len(rest) > 1 and each.k >= k and each.n >= n  # an export of the top items only
        if (equal and no_accident) or (each.named and above):
            real[each.Index], what = False, f"Rows of totals named {each.item!r}"
            notes += leave_out(database, "log", f"item = {sql_text(each.item)}", what)
        elif each.named:
            notes.append(f"{each.item!r} is kept as an item, as it is not the sum of the others.")
    return notes


def drop_repeats(database: Database) -> list[str]:
    """Rows can be alike by chance, but then most rows of one item and time differ in their clicks."""
    share = len(database.table("log")) // 10**5 + 1
    query = f"""WITH kinds AS (SELECT t, item, position, k, n, count(*) AS rows FROM log
            WHERE hash(t, item) % {share} = 0 GROUP BY ALL)
        SELECT list(DISTINCT rows), count(*) FILTER (k > 0), count(*) FILTER (k > 0 AND repeated),
            count(*) FILTER (k > 0 AND mixed), sum(k + floor(n / 10)) FILTER (repeated),
            sum(k * rows) / sum(n * rows)
        FROM (SELECT *, count(*) OVER (PARTITION BY t, item, position) > 1 AS mixed,
            rows > 1 AND NOT mixed AS repeated FROM kinds)"""
    copies, clicked, alike, unlike, evidence, rate = one_row(database, query)
    same = "OVER (PARTITION BY t, item, position, k, n)"
    if clicked >= 10 and math.gcd(*copies) > 1:  # the whole log, chance likenesses and all
        kept = f"count(*) {same} / {math.gcd(*copies)}"
    elif alike >= 5 * unlike and (evidence or 0) >= 10 and rate < 0.5:
        kept = "1"
    else:
        return []
    spare = f"row IN (SELECT row FROM log QUALIFY row_number() {same} > {kept})"
    return leave_out(database, "log", spare, "Rows that repeat others")


def refuse_unnamed_counts(database: Database, unread: list[str]) -> None:
    """Exactly one row for each item and period is a table of counts, even if none has two clicks."""
    if unread and holds_for_all(database, "t % 3600 = 0", "log"):
        query = "SELECT count(*), count(DISTINCT (t, item, position)), count(DISTINCT t) FROM log"
        rows, kinds, moments = one_row(database, query)
        if rows == kinds > 50 + 2 * moments:
            cause = "each item has one row for each hour or day, as in a log of counts"
            raise InputError(f"{cause}; name one of {unread!r:.200} with --impressions-column")


def refuse_missing_zeros(database: Database) -> None:
    """Without the rows that have no click, rates are too high, and most so where traffic is low."""
    if holds_for_all(database, "k = n", "log") and len(database.table("log")) >= 10:
        raise InputError("every impression is clicked, so only clicks were logged; export all")
    if holds_for_all(database, "k > 0", "log"):
        rates = "log JOIN (SELECT item, sum(k) / sum(n) AS rate FROM log GROUP BY 1) USING (item)"
        [due] = one_row(database, f"SELECT sum((1 - rate) ** n) FROM {rates}")
        if due > 10:
            cause = f"every row has a click, where {due:,.0f} or more should have none"
            raise InputError(f"{cause}, so rows with no clicks were left out; export them too")
