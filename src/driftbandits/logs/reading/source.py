"""A user's table, in a text, Excel or Parquet file, as a DuckDB view of text."""

import csv
import glob
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import chardet
import duckdb
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
from xopen import xopen

from driftbandits.errors import InputError

MAX_BYTES, MAX_ROWS = 4 * 10**9, 5 * 10**7
HEADER_WITHIN = 60  # lines
ENCODINGS = "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"
ENCODING_WITHIN = 2**26  # bytes
QUOTINGS = ('"', '"'), ('"', "\\"), ("", ""), ("'", "'")  # each a quote and its escape
SAVE_AS = "save it as CSV, .xlsx or .parquet"
Database = duckdb.DuckDBPyConnection
_writing = partial(Path.open, mode="w", encoding="utf-8", newline="")


class Column(NamedTuple):
    name: str
    sql: str


def sql_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def one_row(database: Database, query: str) -> tuple[Any, ...]:
    """The query's first row, which is empty if it has none."""
    return next(iter(database.execute(query).fetchall()), ())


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
        if not encoding:
            with xopen(path, "rb", threads=0) as file:
                top = file.read(ENCODING_WITHIN)
            guess = chardet.detect(top, max_bytes=len(top) + 1, include_encodings=ENCODINGS)
            if not (encoding := guess["encoding"]):
                raise InputError(f"{path.name} is not text; {SAVE_AS}")
        with xopen(path, "rt", threads=0, encoding=encoding) as text, _writing(copy) as out:
            shutil.copyfileobj(text, out)
    except (UnicodeError, LookupError):
        remedy = "save it as UTF-8, or give its --encoding"
        raise InputError(f"{path.name} cannot be read as {encoding}; {remedy}") from None
    except EOFError:
        raise InputError(f"{path.name} is cut short; download or compress it again") from None


def _copy_sheets(path: Path, copy: Path, expected: set[str]) -> list[str]:
    """Write as one CSV the visible sheets with the likeliest header, and say which they are."""
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            sheets = {name: book.get_sheet_by_name(name).to_python() or [[]] for name in shown}
    except CalamineError:
        cause = "is a ZIP archive or a damaged workbook; unpack it, or save it as CSV"
        raise InputError(f"{path.name} {cause}") from None
    likeness = partial(_likeness, expected=expected)
    headers = {name: max(rows[:HEADER_WITHIN], key=likeness) for name, rows in sheets.items()}
    best = max(headers.values(), key=likeness, default=[])
    read = [name for name, header in headers.items() if likeness(header) == likeness(best)]
    if any(headers[name] != best for name in read):
        raise InputError(f"the sheets {read} have different headers; make them alike, or keep one")
    with _writing(copy) as out:
        csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_ALL).writerows(
            [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row]
            for name in read
            for row in sheets[name][sheets[name].index(best) + (name != read[0]) :]
        )
    return [f"Sheets read, of {len(book.sheet_names)}: {read}."] * (len(book.sheet_names) > 1)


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
    label = f"c0 IS NULL AND concat({cells[-1]}) ILIKE '%total'"  # beside a row of totals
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
            spare = f"SELECT {cells[-1]} FROM source WHERE ({overflow}) AND NOT ({label}) LIMIT 2"
            if database.sql(spare).fetchall() == [("the end",)]:
                return [Column(*each) for each in zip(names, cells, strict=False) if each[0]]
    raise InputError(f"{name}, {_broken_line(copy, separator, above, named)}")


def _broken_line(copy: Path, separator: str, above: int, width: int) -> str:
    with copy.open(encoding="utf-8") as text:
        rows, done = csv.reader(islice(text, above, None), delimiter=separator, strict=True), 0
        try:
            for row in rows:
                if any(map(str.strip, row[width:])):
                    cause = "has more cells than the header; quote text that holds the separator"
                    return f"line {above + done + 1:,}: {row!r:.200} {cause}"
                done = rows.line_num
        except csv.Error:
            remedy = 'quote the whole cell, and write a quote inside it as ""'
            return f"line {above + done + 1:,}: a quote is not closed at its cell's end; {remedy}"
    return "under its header: the rows cannot be split into cells; save it again as CSV"


def _view_parquet(database: Database, path: Path) -> list[Column]:
    # Folders such as date=2024-01-01 are no columns.
    table = database.read_parquet(glob.escape(str(path.resolve())), hive_partitioning=False)
    cells = (f"#{place + 1}::VARCHAR AS c{place}" for place in range(len(table.columns)))
    table.select(", ".join(cells)).create_view("source")
    return [Column(name, f"c{place}") for place, name in enumerate(table.columns)]


@contextmanager
def scan(
    path: Path, expected: set[str], encoding: str | None = None
) -> Iterator[tuple[Database, list[Column], list[str]]]:
    """The view `source`, its columns (the row with the most `expected` spellings), and notes."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the log's file, or join its parts into one")
    if not path.is_file():
        raise InputError(f"there is no file {path}; give its path from the folder that you run in")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is over {MAX_BYTES / 1e9:g} GB; sum it into counts first")
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        raise InputError(f"{path.name} is JSON, which is not read; {SAVE_AS}")
    with path.open("rb") as file:  # not by its name, for sites export plain text as .xls
        kind = file.read(4)
    with tempfile.TemporaryDirectory() as folder:
        limits = {"memory_limit": "1GB", "temp_directory": folder, "threads": "4"}
        copy, notes = Path(folder, "copy.csv"), []
        with duckdb.connect(config={**limits, "autoinstall_known_extensions": "false"}) as database:
            try:
                database.execute("SET TimeZone = 'UTC'")
                # A kernel without ipywidgets has no bar, and refuses to be told so.
                with suppress(duckdb.InvalidInputException):
                    database.execute("SET enable_progress_bar = false")
                if kind in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"):
                    notes = _copy_sheets(path, copy, expected)
                elif kind != b"PAR1":
                    _copy_text(path, copy, encoding)
                if copy.exists():
                    yield database, _view_text(database, copy, expected, path.name), notes
                else:
                    yield database, _view_parquet(database, path), notes
            except (duckdb.Error, RuntimeError) as error:
                if "interrupted" in str(error)[:40].lower():  # how DuckDB passes on Ctrl-C
                    database.interrupt()
                    raise KeyboardInterrupt from None
                cause = str(error).replace(str(path.resolve()), path.name).partition("\n")[0]
                raise InputError(f"cannot read {path.name}: {cause:.300}") from None
