"""Split text into lines of cells, within limits that bound the time to parse them."""

import csv
import io
import re
from collections.abc import Iterator

from cardkit._charts.parsing.cells import MAX_DISTINCT_CELLS, Line, make_cell
from cardkit._charts.parsing.play_grammar import PLAY_BY_SPELLING
from cardkit.errors import ParseError

SEPARATORS = ",;\t|"
MAX_CELLS = 250_000
MAX_LINES = 20_000

_MAX_DISTINCT_LINES = 4_000
# Trailing empty cells can be part of a table, but a spreadsheet may export thousands of them.
_MAX_TRAILING_EMPTY_CELLS = 12
_CODE_FENCE = re.compile(r"(?:```|~~~)[a-z]*")


def tokenize_text(text: str, source_name: str, separator: str) -> list[Line]:
    """Return the lines of `text` that have content. Raise `ParseError` if a limit is exceeded."""
    lines: list[Line] = []
    cell_count = 0
    distinct_fields: set[str] = set()
    distinct_records: set[tuple[str, ...]] = set()
    for row_number, record in enumerate(_iter_records(text, separator), start=1):
        if not any(record):
            continue
        last_used_column = max(column for column, field in enumerate(record, start=1) if field)
        del record[last_used_column + _MAX_TRAILING_EMPTY_CELLS :]

        cell_count += len(record)
        distinct_fields.update(record)
        distinct_records.add(tuple(record))
        check_limit(source_name, cell_count, MAX_CELLS, "cells")
        check_limit(source_name, len(distinct_fields), MAX_DISTINCT_CELLS, "distinct cells")
        check_limit(source_name, len(distinct_records), _MAX_DISTINCT_LINES, "distinct rows")

        line = tuple(
            make_cell(source_name, row_number, column_number, field)
            for column_number, field in enumerate(record, start=1)
        )
        if not _is_markup_only(line):
            lines.append(line)
            check_limit(source_name, len(lines), MAX_LINES, "rows")
    return lines


def detect_separator(text: str) -> str:
    """Return the first separator that isolates at least a third as many plays as the best one."""
    # A space is tried last, because it also isolates the plays in a legend or between tabs.
    candidates = [*(separator for separator in SEPARATORS if separator in text), " "]
    play_counts = {separator: _count_isolated_plays(text, separator) for separator in candidates}
    best_count = max(play_counts.values())
    return next(separator for separator in candidates if 3 * play_counts[separator] >= best_count)


def check_limit(source_name: str, count: int, limit: int, unit: str) -> None:
    """Raise `ParseError` if `count` exceeds `limit`."""
    if count > limit:
        raise ParseError(f"{source_name} is over the limit of {limit:,} {unit}")


def _is_markup_only(line: Line) -> bool:
    """Return whether `line` is a Markdown code fence, or a horizontal rule such as `|---|:-:|`."""
    if len(line) == 1 and _CODE_FENCE.fullmatch(line[0].raw_text):
        return True
    return not any(cell.text.strip("-:=+") for cell in line)


def _count_isolated_plays(text: str, separator: str) -> int:
    """Return the number of fields that are plays, or -1 if `text` is invalid with `separator`."""
    try:
        return sum(
            field.strip(" \t*'`_\N{NO-BREAK SPACE}").lower() in PLAY_BY_SPELLING
            for record in _iter_records(text, separator)
            for field in record
        )
    except csv.Error:
        return -1


def _iter_records(text: str, separator: str) -> Iterator[list[str]]:
    if separator == " ":
        return map(str.split, text.splitlines())
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
