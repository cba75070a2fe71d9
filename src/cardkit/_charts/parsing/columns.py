"""Assign a purpose to each column of a table, and define the rows that a table produces.

In this package a variable named `column` is an index into a line, counted from 0.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from cardkit._charts.grid import HARD, PAIR, SOFT
from cardkit._charts.parsing.cells import Cell, Line, drop_empty, get_cell
from cardkit._charts.parsing.hand_grammar import HAND_TYPE_BY_WORD
from cardkit._charts.parsing.heading_grammar import Heading, parse_heading, parse_type_cell
from cardkit._charts.parsing.play_grammar import NO

# Matches the title of a Boolean column, such as "is_pair", "soft?" or "usable_ace".
_FLAG_TITLE = re.compile(
    r"""
    (?:(?:player|hand|is|has|can|usable|useable)[ _]?){0,3}
    (?P<hand_type>hard|soft|ace|pair|split)
    (?:ed|t?able|[ _]?(?:hand|total|flag))?\??
    """,
    re.VERBOSE,
)
_FLAG_VALUES = frozendict(
    dict.fromkeys(["1", "t", "true", "y", "yes", "x", "✓"], True)
    | dict.fromkeys(["0", "f", "false", "n", "no", "-", ""], False)
)

type _CellPredicate = Callable[[Cell], object]


class TableRow(NamedTuple):
    """A line that gives plays: a label, and a cell for each of some upcards."""

    label: Cell
    declared_types: Sequence[Heading]
    """The hand types that the type column or the flag columns give for this row."""
    upcards: Collection[int]
    cells: Line
    extra_cells: Line = ()
    """The non-empty cells in unassigned columns, which are treated as a note."""
    is_truncated: bool = False
    """Whether the line ends early, with no empty cell to align its plays with the upcards."""

    def iter_cells(self) -> Iterator[tuple[int, Cell]]:
        """Yield each upcard with its cell."""
        return zip(self.upcards, self.cells, strict=True)


class IncompleteRow(NamedTuple):
    """The label of a line that may be a row with missing plays, and its first cell without one."""

    label: Cell
    invalid_cell: Cell


class TextLine(NamedTuple):
    """A line that appears to be a title or a note. Its section may show that it is a row."""

    cells: Line
    as_surrender_row: TableRow | None = None
    """The row that this line is, if it is in a surrender table."""
    as_incomplete_row: IncompleteRow | None = None


class ColumnAssigner:
    """Assigns each of a table's columns to at most one purpose, judging by titles and contents.

    The constructor assigns the flag columns: Boolean columns with titles such as `is_soft`.
    """

    def __init__(self, header: Line, unassigned: set[int], lines: Sequence[Line]) -> None:
        self.header = header
        self.unassigned = unassigned
        self.flag_column_by_type: dict[str, int] = {}
        self._column_count = max(unassigned) + 1
        self._type_column: int | None = None
        self._assign_flag_columns(lines)

    def assign_column(self, column: int) -> int:
        """Mark `column` as assigned, and return it."""
        self.unassigned.remove(column)
        return column

    def assign_best_column(self, lines: Sequence[Line], predicate: _CellPredicate) -> int:
        """Assign and return the column that has the most cells that satisfy `predicate`."""
        texts_by_column = self.collect_texts(lines, predicate)

        def score_column(column: int) -> tuple[int, bool]:
            texts = texts_by_column[column]
            # A constant column, such as the number of decks, loses a tie.
            return len(texts), len(set(texts)) > 1

        return self.assign_column(max(texts_by_column, key=score_column))

    def assign_type_column(self, lines: Sequence[Line]) -> None:
        """Assign the first column that contains only hand types, if there is one."""
        for column, texts in self.collect_texts(lines, lambda cell: cell.text).items():
            hand_types = {parse_type_cell(text) for text in set(texts)}
            # Merged cells name each type once. A legend beside the chart names at most one type.
            is_well_filled = len(hand_types) > 1 or 2 * len(texts) > len(lines)
            if None not in hand_types and is_well_filled:
                self._type_column = self.assign_column(column)
                return

    def match_titles(self, pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
        """Return the match for each unassigned column whose whole title matches `pattern`."""
        return {
            column: match
            for column, title in enumerate(self.header)
            if column in self.unassigned and (match := pattern.fullmatch(title.text))
        }

    def collect_texts(
        self, lines: Sequence[Line], predicate: _CellPredicate
    ) -> dict[int, list[str]]:
        """Return the texts of the cells that satisfy `predicate`, for each unassigned column."""
        texts_by_column: dict[int, list[str]] = {column: [] for column in sorted(self.unassigned)}
        for line in lines:
            for column, cell in enumerate(line):
                if column in texts_by_column and predicate(cell):
                    texts_by_column[column].append(cell.text)
        return texts_by_column

    def get_extra_cells(self, line: Line) -> Line:
        """Return the non-empty cells of `line` that are in no assigned column."""
        return drop_empty(
            cell
            for column, cell in enumerate(line)
            if column in self.unassigned or column >= self._column_count
        )

    def make_row(self, line: Line, label: Cell, upcards: Collection[int], cells: Line) -> TableRow:
        """Return `line` as a row. Raise if an unassigned column specifies a surrender."""
        for column, (title, cell) in enumerate(zip(self.header, line, strict=False)):
            heading = parse_heading(title.text) if column in self.unassigned else None
            if heading and heading.is_surrender and cell.surrender_answer != NO:
                raise cell.make_error(
                    "a surrender column is not supported; write Rh, Rs or Rp as the play"
                )
        declared_types = self.parse_declared_types(line)
        return TableRow(label, declared_types, upcards, cells, self.get_extra_cells(line))

    def parse_declared_types(self, line: Line) -> list[Heading]:
        """Return the hand types in the type or flag columns. Aces can be both a pair and soft."""
        if self._type_column is not None:
            declared_type = parse_type_cell(get_cell(line, self._type_column).text)
            return [declared_type] if declared_type else []
        if not self.flag_column_by_type:
            return []
        flags = {
            hand_type: _parse_flag(get_cell(line, column), hand_type)
            for hand_type, column in self.flag_column_by_type.items()
        }
        if any(flags.values()):
            return [Heading(hand_type) for hand_type in (PAIR, SOFT, HARD) if flags.get(hand_type)]
        # A hand that is not soft is hard, and vice versa.
        if SOFT in flags:
            return [Heading(HARD)]
        return [Heading(SOFT if HARD in flags else None)]

    def _assign_flag_columns(self, lines: Sequence[Line]) -> None:
        # The title "usable_ace" flags a soft hand.
        column_by_type = {
            HAND_TYPE_BY_WORD.get(title["hand_type"], SOFT): column
            for column, title in self.match_titles(_FLAG_TITLE).items()
        }
        for hand_type, column in column_by_type.items():
            cells = drop_empty(get_cell(line, column) for line in lines)
            flag_count = sum(cell.text in _FLAG_VALUES for cell in cells)
            if 2 * flag_count > len(cells):
                self.flag_column_by_type[hand_type] = self.assign_column(column)


def _parse_flag(cell: Cell, hand_type: str) -> bool:
    if cell.text not in _FLAG_VALUES:
        raise cell.make_error(f"expected 1 or 0, to specify whether this is a {hand_type} hand")
    return _FLAG_VALUES[cell.text]
