"""Read a roster's CSV file into a rectangular table, without interpreting its cells."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from cardkit import ParseError
from cardkit._support.text_files import UNICODE_ENCODINGS, read_text

type Row = list[str]
type HeaderPredicate = Callable[[Row, Row], bool]
"""Receives a row and the row after it, and returns whether the first is a roster's header."""

MAX_ROW_COUNT = 10_000
MAX_COLUMN_COUNT = 1_000
_MAX_TITLE_ROW_COUNT = 10
_DELIMITERS = ",;\t"


@dataclass(frozen=True)
class RosterFile:
    """A roster's cells. A pickled `Gradebook` stores this, so keep its fields stable."""

    path: Path
    rows: list[Row]
    """The header, and then every row that is not blank. All have the same length."""
    delimiter: str


def read_roster_file(path: Path, is_header: HeaderPredicate) -> RosterFile:
    """Read the table that starts at the first header in `path`, or raise `ParseError`."""
    text = read_text(path, UNICODE_ENCODINGS)
    with _raise_field_size_limit(len(text)):
        delimiter, header_index = _find_header(text, is_header)
        rows = list(islice(_iter_rows(text, delimiter, strict=True), header_index, None))
    return RosterFile(path, _select_titled_columns(rows), delimiter)


@contextmanager
def _raise_field_size_limit(size: int) -> Iterator[None]:
    """Let a cell have `size` characters. The csv module's limit applies to the whole process."""
    previous_limit = csv.field_size_limit(max(size, csv.field_size_limit()))
    try:
        yield
    finally:
        csv.field_size_limit(previous_limit)


def _find_header(text: str, is_header: HeaderPredicate) -> tuple[str, int]:
    """Return the delimiter, and the number of rows, such as a title, that precede the header."""
    for delimiter in _DELIMITERS:
        first_rows = islice(_iter_rows(text, delimiter, strict=False), _MAX_TITLE_ROW_COUNT + 2)
        for row_index, (row, next_row) in enumerate(pairwise(first_rows)):
            if is_header(row, next_row):
                return delimiter, row_index
    raise ParseError(
        "the file is neither Canvas's gradebook export nor Moodle's grading worksheet; expected a "
        "header and then students, with 'ID' as the title of the second or third column (Canvas), "
        "or with an identifier such as 'Participant 4711' in the first column (Moodle)"
    )


def _iter_rows(text: str, delimiter: str, *, strict: bool) -> Iterator[Row]:
    """Yield each row that is not blank. If `strict` is true, validate the quoting and the size."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    rows = (row for row in reader if any(map(str.strip, row)))
    try:
        for row_count, row in enumerate(rows, start=1):
            if strict and row_count > MAX_ROW_COUNT:
                raise ParseError(f"the roster is over the limit of {MAX_ROW_COUNT:,} rows")
            if strict and len(row) > MAX_COLUMN_COUNT:
                raise ParseError(f"the roster is over the limit of {MAX_COLUMN_COUNT:,} columns")
            yield row
    except csv.Error as error:
        raise ParseError(f"line {reader.line_num} is not valid CSV: {error}") from None


def _select_titled_columns(rows: Sequence[Row]) -> list[Row]:
    """Pad short rows, and drop the empty columns that spreadsheets add."""
    titled_indices = [index for index, title in enumerate(rows[0]) if title.strip()]
    titled_index_set = set(titled_indices)
    table = []
    for row in rows:
        for column_index, cell in enumerate(row):
            if column_index not in titled_index_set and cell.strip():
                raise ParseError(
                    f"column {column_index + 1} has no title, "
                    f"but the row for {format_cell(row[0])} has {format_cell(cell)} in it"
                )
        table.append([row[index] if index < len(row) else "" for index in titled_indices])
    return table


def format_cell(cell: str) -> str:
    """Quote a cell for a message, truncated if it is long."""
    text = cell.strip()
    return repr(text if len(text) <= 60 else f"{text[:57]}...")
