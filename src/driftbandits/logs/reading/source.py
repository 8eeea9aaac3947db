"""A user's table, in a text, Excel or Parquet file, as a DuckDB view of text."""

import csv
import glob
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import chardet
import duckdb
from python_calamine import CalamineError, CalamineWorkbook
from xopen import xopen

from driftbandits.errors import InputError

MAX_BYTES, MAX_ROWS = 4 * 10**9, 5 * 10**7
HEADER_WITHIN = 60  # lines
ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"
ENCODING_WITHIN = 2**26  # bytes
QUOTINGS = ('"', '"'), ('"', "\\"), ("", ""), ("'", "'")  # each a quote and its escape
Database = duckdb.DuckDBPyConnection


class Column(NamedTuple):
    name: str
    sql: str


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def spelling(name: str) -> str:
    """A column's name without what people vary: case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def _likeness(row: Iterable[object], expected: set[str]) -> tuple[int, int]:
    """How like a header a row is: by its expected names, or failing two of them by its width."""
    names = [spelling(str(cell)) for cell in row]
    known = len(expected.intersection(names))
    return (known, 0) if known > 1 else (0, sum(map(bool, names)))


def _copy_text(path: Path, copy: Path, encoding: str | None) -> None:
    """Write the file again as UTF-8 with one kind of line end, which is all that DuckDB reads."""
    try:
        with xopen(path, "rb", threads=0) as file:
            encoding = (
                encoding
                or chardet.detect(
                    file.read(ENCODING_WITHIN),
                    max_bytes=ENCODING_WITHIN,
                    include_encodings=ENCODINGS,
                )["encoding"]
            )
        if not encoding:
            raise InputError(f"{path.name} is not text; save it as CSV, .xlsx or .parquet")
        with (
            xopen(path, "rt", threads=0, encoding=encoding) as text,
            copy.open("w", encoding="utf-8", newline="") as out,
        ):
            shutil.copyfileobj(text, out)
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path.name} cannot be read as {encoding}; save it as UTF-8, or give its --encoding"
        ) from None
    except EOFError:
        raise InputError(f"{path.name} is cut short; download or compress it again") from None


def _copy_sheet(path: Path, copy: Path, expected: set[str]) -> list[str]:
    """Write as CSV the first sheet with the likeliest header, and say which if there are several."""
    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    except CalamineError as error:
        raise InputError(
            f"cannot read the workbook {path.name} ({error}); save it as CSV"
        ) from None
    likeness = {
        name: max(_likeness(row, expected) for row in rows[:HEADER_WITHIN])
        for name, rows in sheets.items()
        if rows
    }
    if not likeness:
        raise InputError(f"{path.name} is empty")
    best = max(likeness, key=likeness.__getitem__)
    with copy.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
            [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
            for row in sheets[best]
        )
    return [f"Of the sheets {list(likeness)}, only {best!r} was read."] * (len(likeness) > 1)


def _header(copy: Path, expected: set[str]) -> tuple[list[str], str, int]:
    """The names, the separator, and the number of lines down to the header's last."""
    with copy.open(encoding="utf-8-sig") as text:
        lines = list(islice(text, HEADER_WITHIN))
    found: list[tuple[list[str], str, int]] = [([], ",", 0)]
    for start in range(len(lines)):  # a title may stand above the header
        for separator in ",\t;|":
            rows = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
            with suppress(csv.Error):
                names = [name.strip() for name in next(rows)]
                found.append((names, separator, start + rows.line_num))
    return max(found, key=lambda each: _likeness(each[0], expected))


def _view_text(database: Database, copy: Path, expected: set[str], name: str) -> list[Column]:
    names, separator, above = _header(copy, expected)
    if not any(names):
        raise InputError(f"{name} is empty")
    named = max(place + 1 for place, each in enumerate(names) if each)
    cells = [f"c{place}" for place in range(len(names) + 1)]  # one to spare, to catch an overflow
    overflow = " OR ".join(f"trim({cell}) != ''" for cell in cells[named:])
    with copy.open("r+b") as file:
        top = b"".join(islice(file, above))
        file.seek(0)
        file.write(re.sub(rb".", b" ", top))  # DuckDB heeds quotes even in lines that it skips
        file.seek(0, 2)  # and drops all that follows an unclosed one, so it must find this mark
        file.write(f"\n{separator * len(names)}the end\n".encode())
    # A quoting must hold for every row; what DuckDB would guess from the first ones may not.
    for quote, escape in QUOTINGS[::-1] if names[0].startswith("'") else QUOTINGS:
        bare = "*" if quote == '"' else r"""regexp_replace(COLUMNS(*), '^"(.*)"$', '\1') AS '\0'"""
        database.execute(f"""CREATE OR REPLACE VIEW source AS SELECT {bare} FROM read_csv(
            {sql_text(glob.escape(str(copy)))}, columns = {dict.fromkeys(cells, "VARCHAR")},
            delim = '{separator}', quote = {sql_text(quote)}, escape = {sql_text(escape)},
            skip = {above}, header = false, auto_detect = false, hive_partitioning = false,
            new_line = '\\n', comment = '', strict_mode = true, null_padding = true, parallel = false)""")
        with suppress(duckdb.InvalidInputException):
            spare = database.sql(f"SELECT {cells[-1]} FROM source WHERE {overflow} LIMIT 2")
            if spare.fetchall() == [("the end",)]:
                return [Column(*each) for each in zip(names, cells, strict=False) if each[0]]
    raise InputError(f"{name}, {_broken_line(copy, separator, above, named)}")


def _broken_line(copy: Path, separator: str, above: int, width: int) -> str:
    with copy.open(encoding="utf-8") as text:
        rows, done = csv.reader(islice(text, above, None), delimiter=separator, strict=True), 0
        try:
            for row in rows:
                if any(map(str.strip, row[width:])):
                    return (
                        f"line {above + done + 1:,}: {row!r:.200} has more cells than the header; "
                        "quote text that holds the separator"
                    )
                done = rows.line_num
        except csv.Error:
            return (
                f"line {above + done + 1:,}: a quote is not closed at the end of its cell; "
                'quote the whole cell, and write a quote inside it as ""'
            )
    return "under its header: the rows cannot be split into cells; save it again as CSV"


def _view_parquet(database: Database, path: Path) -> list[Column]:
    # Folders such as date=2024-01-01 are no columns.
    table = database.read_parquet(glob.escape(str(path.resolve())), hive_partitioning=False)
    columns = [Column(name, f"c{place}") for place, name in enumerate(table.columns)]
    cells = (f"#{place + 1}::VARCHAR AS c{place}" for place in range(len(columns)))
    table.select(", ".join(cells)).create_view("source")
    return columns


@contextmanager
def scan(
    path: Path, expected: set[str], encoding: str | None = None
) -> Iterator[tuple[Database, list[Column], list[str]]]:
    """A database with the view `source`, its columns, and sentences on what was left unread.

    The header is the row with the most `expected` spellings.
    """
    suffix = path.suffix.lower()
    if not path.is_file():
        raise InputError(f"there is no file {path}; give its path from the folder that you run in")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over {MAX_BYTES / 1e9:g} GB; sum it into counts first")
    if suffix in (".json", ".jsonl", ".ndjson"):
        raise InputError(
            f"{path.name} is JSON, which is not read; save it as CSV, .xlsx or .parquet"
        )
    with path.open("rb") as file:  # not by its name, for sites export plain text as .xls
        is_workbook = file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
    with tempfile.TemporaryDirectory() as folder:
        limits = {"memory_limit": "1GB", "temp_directory": folder, "threads": "4"}
        copy, notes = Path(folder, "copy.csv"), []
        with duckdb.connect(config={**limits, "autoinstall_known_extensions": "false"}) as database:
            try:
                database.execute("SET TimeZone = 'UTC'")
                # A kernel without ipywidgets has no bar, and refuses to be told so.
                with suppress(duckdb.InvalidInputException):
                    database.execute("SET enable_progress_bar = false")
                if suffix in (".parquet", ".pq"):
                    columns = _view_parquet(database, path)
                else:
                    if is_workbook:
                        notes = _copy_sheet(path, copy, expected)
                    else:
                        _copy_text(path, copy, encoding)
                    columns = _view_text(database, copy, expected, path.name)
                yield database, columns, notes
            except (duckdb.Error, RuntimeError) as error:
                if "interrupted" in str(error)[:40].lower():  # how DuckDB passes on Ctrl-C
                    database.interrupt()
                    raise KeyboardInterrupt from None
                cause = str(error).replace(str(path.resolve()), path.name).partition("\n")[0]
                raise InputError(f"cannot read {path.name}: {cause:.300}") from None
