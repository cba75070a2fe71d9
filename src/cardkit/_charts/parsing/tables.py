"""Divide the lines of a file into tables, and choose the header and the layout of each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from cardkit._charts import grid
from cardkit._charts.parsing.cells import Line, drop_empty, join_cells, make_cell
from cardkit._charts.parsing.columns import TableRow, TextLine
from cardkit._charts.parsing.grid_layout import ADD_HEADER_HINT, GridTable
from cardkit._charts.parsing.hand_grammar import (
    RULE_NAME_LABELS,
    is_hand_label,
    parse_hands,
    parse_upcard,
)
from cardkit._charts.parsing.heading_grammar import parse_heading
from cardkit._charts.parsing.line_types import (
    MIN_FULL_WIDTH,
    collect_upcards,
    is_full_header,
    is_full_row,
    is_partial_header,
    is_surrender_row,
)
from cardkit._charts.parsing.long_layout import iter_long_rows
from cardkit._charts.parsing.play_grammar import NO
from cardkit._charts.parsing.transposition import transpose_tables

_STIFF_HANDS = frozenset(grid.Row(grid.HARD, total) for total in range(13, 17))
_MAX_TITLE_LENGTH = 120
# Matches the text just before a list of upcards: an open bracket, "against" or a colon.
_LIST_INTRODUCTION = re.compile(r"(?:\([^()]*|\b(?:against|versus|vs\.?):?|:)$")


class Table(NamedTuple):
    """A header of upcards, which is empty if the table has none, and the lines below it."""

    header: Line
    body: Iterable[TableRow | TextLine]


def iter_tables(lines: Sequence[Line]) -> Iterator[Table]:
    """Yield tables that together contain all of `lines`, in order."""
    lines = transpose_tables(lines)
    if not any(map(is_full_row, lines)) and not _find_header_indices(lines):
        yield Table((), iter_long_rows(lines))
        return

    lines = [line for line in lines if not _is_declined_insurance_row(line)]
    lines = [_expand_upcard_list(line, next_line) for line, next_line in pairwise([*lines, ()])]
    header_indices = _find_header_indices(lines)
    full_header = next(filter(is_full_header, lines), None)
    preamble = lines[: min(header_indices, default=len(lines))]
    yield _make_headerless_table(preamble, full_header)
    for start, end in pairwise([*header_indices, len(lines)]):
        header, body = lines[start], lines[start + 1 : end]
        if is_full_header(header):
            full_header = header
        else:
            # A partial header does not apply to a full row, or to any line after that row.
            body = list(takewhile(lambda line: not is_full_row(line), body))
        yield Table(header, GridTable(header, body).iter_rows())
        yield _make_headerless_table(lines[start + 1 + len(body) : end], full_header)


def _find_header_indices(lines: Sequence[Line]) -> list[int]:
    return [
        index
        for index, (line, next_line) in enumerate(pairwise([*lines, ()]))
        if is_full_header(line) or (is_partial_header(line) and is_surrender_row(next_line))
    ]


def _is_declined_insurance_row(line: Line) -> bool:
    """Return whether `line` only declines insurance, as every chart does."""
    label, *cells = drop_empty(line)
    return label.text == "insurance" and all(cell.play == NO for cell in cells)


def _expand_upcard_list(line: Line, next_line: Line) -> Line:
    """Convert a title such as `Pairs (against 2 3 ... A)` to a header, if a row follows it.

    The list need not use the file's separator. Any other line is returned unchanged.
    """
    title, upcard_words = _split_upcard_list(join_cells(line).text)
    is_already_header = set(map(parse_upcard, upcard_words)) <= collect_upcards(line)
    # A line that names a hand is a note, such as "Double 11 vs 2 3 ... A".
    names_hand = any(is_hand_label(word) and word not in RULE_NAME_LABELS for word in title.split())
    if is_already_header or names_hand:
        return line

    heading = parse_heading(title)
    heads_full_rows = len(upcard_words) >= MIN_FULL_WIDTH and is_full_row(next_line)
    heads_surrender_rows = heading and heading.is_surrender and is_surrender_row(next_line)
    if not (heads_full_rows or heads_surrender_rows):
        return line
    first = line[0]
    return [
        make_cell(first.source_name, first.row_number, first.column_number, cell_text)
        for cell_text in [title, *upcard_words]
    ]


def _split_upcard_list(text: str) -> tuple[str, list[str]]:
    """Return the title and the upcards in `text`. The list is empty if `text` ends in none.

    >>> _split_upcard_list("surrender (against 9, 10, a):")
    ('surrender', ['9', '10', 'a'])
    """
    if len(text) > _MAX_TITLE_LENGTH:
        return "", []
    words = re.split("[ ,]+", re.sub(r"[(\[]", " ( ", text).strip(" )]:.*"))
    upcard_words = list(takewhile(parse_upcard, reversed(words)))[::-1]
    preceding_text = " ".join(words[: len(words) - len(upcard_words)])
    if introduction := _LIST_INTRODUCTION.search(preceding_text):
        return preceding_text[: introduction.start()].strip(), upcard_words
    return "", []


def _make_headerless_table(lines: Sequence[Line], fallback_header: Line | None) -> Table:
    """Return lines that have no header directly above them. Their rows use `fallback_header`."""
    if not any(map(is_full_row, lines)):
        return Table((), map(TextLine, lines))
    header = fallback_header or _make_default_header(lines)
    return Table((), GridTable(header, lines).iter_rows(may_have_titles=True))


def _make_default_header(lines: Sequence[Line]) -> Line:
    """Return the upcards in the order 2 to 10, A. Raise if `lines` suggest another order."""
    full_rows = list(filter(is_full_row, lines))
    corner = full_rows[0][0]
    for line in lines[: lines.index(full_rows[0])]:
        numbered_cell_count = sum(bool(re.search(r"\d", cell.text)) for cell in line)
        if numbered_cell_count >= MIN_FULL_WIDTH:
            raise join_cells(line).make_error("write the upcards in this header as 2 to 10, and A")
    if not any(cell.is_hand for row in full_rows for cell in row):
        raise corner.make_error(
            "the rows have no labels; start each with its hand, such as hard 16, soft 18 or pair 8"
        )
    for row in full_rows:
        if _has_ace_column_first(row):
            label = drop_empty(row)[0]
            raise label.make_error(f"the order of the columns is ambiguous; {ADD_HEADER_HINT}")
    return [corner.replace_text(name) for name in ["", *map(grid.format_card, grid.UPCARDS)]]


def _has_ace_column_first(row: Line) -> bool:
    """Return whether `row` is a stiff hand whose plays fit the upcard order A, 2, ..., 10."""
    hands = parse_hands(drop_empty(row)[0].text, grid.HARD)
    plays = [cell.play for cell in row if cell.play]
    # In the default order, a stiff hand stands in the first column and hits in the sixth.
    is_reversed = plays[0] in ("H", "R", "Rh") and plays[5] == "S"
    return is_reversed and not _STIFF_HANDS.isdisjoint(hands)
