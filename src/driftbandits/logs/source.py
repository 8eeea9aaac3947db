"""A user's CSV, TSV or Parquet file as a DuckDB view of text, with its header found."""

import glob
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from driftbandits.inputs import InputError

MAX_BYTES, MAX_ROWS = 4 * 10**9, 5 * 10**7
HEADER_WITHIN = 30  # rows
Database = duckdb.DuckDBPyConnection


def quoted(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def spelling(name: str) -> str:
    """A column's name without what people vary: case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def _open(
    database: Database, path: Path, encoding: str, score: Callable[[list[str]], int]
) -> dict[str, str]:
    pattern = glob.escape(str(path.resolve()))
    if path.suffix.lower() in (".parquet", ".pq"):
        table = database.read_parquet(pattern)
        if len(table) > MAX_ROWS:
            raise InputError(f"{path.name} has over {MAX_ROWS:,} rows; sum it into counts first")
        table.select("COLUMNS(*)::VARCHAR").create_view("source")
        return {name: quoted(name) for name in table.columns}
    # Short lines are padded, and none is guessed to be a comment.
    options = f"""header = false, all_varchar = true, comment = '', null_padding = true,
        parallel = false, encoding = {_literal(encoding)}"""
    table = database.sql(f"FROM read_csv({_literal(pattern)}, {options})")
    top = [[(cell or "").strip() for cell in row] for row in table.limit(HEADER_WITHIN).fetchall()]
    if not top:
        raise InputError(f"{path.name} is empty")
    header = max(range(len(top)), key=lambda row: score(top[row]))  # a title may stand above it
    table.limit(MAX_ROWS + 1, offset=header + 1).create_view("source")
    named = max((position + 1 for position, name in enumerate(top[header]) if name), default=0)
    if beyond := " OR ".join(f"trim({quoted(column)}) != ''" for column in table.columns[named:]):
        for row in database.sql(f"FROM source WHERE {beyond} LIMIT 1").fetchall():
            raise InputError(
                f"the row {row!r:.200} has more cells than the header; quote text that holds the separator"
            )
    pairs = reversed(list(zip(top[header], table.columns, strict=True)))
    return dict(reversed([(name, quoted(column)) for name, column in pairs if name]))


@contextmanager
def scan(
    path: Path, expected: set[str], encoding: str = "utf-8"
) -> Iterator[tuple[Database, dict[str, str]]]:
    """A database with the view `source`, and each column's name mapped to its SQL.

    The header is the row with the most `expected` spellings.
    """
    if not path.is_file():
        raise InputError(f"there is no file {path}; give its path from the folder that you run in")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over {MAX_BYTES / 1e9:g} GB; sum it into counts first")
    with tempfile.TemporaryDirectory() as spill:
        limits = {"memory_limit": "1GB", "temp_directory": spill, "threads": "4"}
        with duckdb.connect(config={**limits, "autoinstall_known_extensions": "false"}) as database:
            database.execute("SET TimeZone = 'UTC'")
            try:
                yield (
                    database,
                    _open(
                        database,
                        path,
                        encoding,
                        lambda row: len(expected & set(map(spelling, row))),
                    ),
                )
            except duckdb.Error as error:
                raise InputError(f"cannot read {path.name}: {_cause(str(error), path)}") from None


def _cause(message: str, path: Path) -> str:
    if "when sniffing" in message:
        return "it is no table; check that its lines all end alike, and that its quotes are closed"
    if "unicode" in message.lower() or "encod" in message.lower():
        return "its text has another encoding; save it as UTF-8, or set the encoding to latin-1 or utf-16"
    lines = message.replace(str(path.resolve()), path.name).partition("\n\n")[0].splitlines()
    return f"{' '.join(lines[:3]):.300} (every row needs the header's columns)"
