"""Transpose each table that has a column for each hand, so that it has a row for each hand."""

from collections.abc import Sequence
from itertools import pairwise

from cardkit._charts.parsing.cells import Line, drop_empty, get_cell
from cardkit._charts.parsing.heading_grammar import parse_type_cell
from cardkit._charts.parsing.line_types import (
    MIN_FULL_WIDTH,
    is_full_header,
    is_full_row,
    is_surrender_row,
)
from cardkit._charts.parsing.tokenizer import MAX_CELLS, check_limit


def transpose_tables(lines: Sequence[Line]) -> list[Line]:
    """Return `lines` with each such table transposed. Other lines are unchanged."""
    starts = _find_table_starts(lines)
    result = list(lines[: min(starts, default=len(lines))])
    cell_count = 0
    for start, next_start in pairwise([*starts, len(lines)]):
        # An ordinary header also ends the table.
        ordinary_headers = (
            index for index in range(start + 1, next_start) if is_full_header(lines[index])
        )
        end = next(ordinary_headers, next_start)
        table, notes = [lines[start]], []
        for line in lines[start + 1 : end]:
            if _is_transposed_table_line(line):
                table.append(line)
            else:
                notes.append(line)

        width = max(map(len, table))
        cell_count += width * len(table)
        check_limit(table[0][0].source_name, cell_count, MAX_CELLS, "cells")
        transposed = (tuple(get_cell(line, column) for line in table) for column in range(width))
        result += [line for line in transposed if drop_empty(line)]
        result += [*notes, *lines[end:next_start]]
    return result


def _find_table_starts(lines: Sequence[Line]) -> list[int]:
    """Return the index of each header of hands, or of the line of hand types just above it."""
    starts = []
    for index, (line, next_line) in enumerate(pairwise([*lines, ()])):
        if _is_header_of_hands(line, next_line):
            has_types_above = index > 0 and _is_header_of_hand_types(lines[index - 1])
            starts.append(index - 1 if has_types_above else index)
    return starts


def _is_header_of_hands(line: Line, next_line: Line) -> bool:
    labels = [cell for cell in line if cell.is_hand]
    distinct_label_count = len({label.text for label in labels})
    if distinct_label_count < 2 or all(label.upcard for label in labels) or is_full_header(line):
        return False
    if distinct_label_count >= MIN_FULL_WIDTH:
        return True
    # A surrender table has only a few hands, so the line below must confirm the layout.
    has_only_labels = all(cell.is_hand for cell in drop_empty(line)[1:])
    return has_only_labels and is_surrender_row(next_line) and bool(drop_empty(next_line)[0].upcard)


def _is_header_of_hand_types(line: Line) -> bool:
    corner, *cells = drop_empty(line)
    # After a label, the letters H, S and P are plays and not hand types.
    if corner.is_hand:
        return False
    return len(cells) > 1 and all(parse_type_cell(cell.text) for cell in cells)


def _is_transposed_table_line(line: Line) -> bool:
    cells = drop_empty(line)
    if cells[0].upcard:
        return len(cells) >= MIN_FULL_WIDTH or is_surrender_row(line)
    if any(cell.upcard for cell in cells) and is_full_row(line):
        return True
    return _is_header_of_hand_types(line) or _is_header_of_hands(line, next_line=())
