"""The `Cell` token, and operations on a line of cells."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from cardkit._charts.parsing.cell_text import normalize_cell
from cardkit._charts.parsing.hand_grammar import is_hand_label, parse_upcard
from cardkit._charts.parsing.play_grammar import (
    NO,
    SURRENDER,
    YES,
    extract_referenced_label,
    parse_play,
)
from cardkit._support.validation import quote_text
from cardkit.errors import ParseError

MAX_DISTINCT_CELLS = 4_000
_MAX_CELLS_PER_LABEL = 6


class Cell(NamedTuple):
    """A cell's location and text, and every interpretation of that text.

    Interpretations can overlap: `10` is both a hand and an upcard.
    """

    source_name: str
    row_number: int
    column_number: int
    raw_text: str = ""
    text: str = ""
    """The normalized text, without the footnote marker."""
    footnote_marker: str = ""
    play: str | None = None
    upcard: int | None = None
    is_hand: bool = False

    @property
    def is_blank(self) -> bool:
        """Whether the cell is empty, or contains only a placeholder such as a dash."""
        return not self.text.strip("-.·")

    @property
    def surrender_answer(self) -> str | None:
        """The cell's value in a surrender table: `NO`, `SURRENDER`, a code such as Rs, or None."""
        if self.play == NO or self.text in ("0", "n/a") or self.is_blank:
            return NO
        if self.play == YES or self.text == "1":
            return SURRENDER
        return self.play if self.play and self.play.startswith(SURRENDER) else None

    @property
    def location(self) -> str:
        """The row, column and source, formatted for an error message."""
        return f"row {self.row_number}, column {self.column_number} of {self.source_name}"

    def replace_text(self, text: str) -> Self:
        """Return a copy that is interpreted as `text`, but keeps its raw text and marker."""
        text, _, play, upcard, is_hand = _classify_text(text)
        return self._replace(text=text, play=play, upcard=upcard, is_hand=is_hand)

    def make_error(self, reason: str) -> ParseError:
        """Return a `ParseError` that quotes the cell, and gives its location and `reason`."""
        description = quote_text(self.raw_text.strip()) if self.text else "the empty cell"
        return ParseError(f"cannot read {description} at {self.location}: {reason}")


type Line = Sequence[Cell]


def make_cell(source_name: str, row_number: int, column_number: int, raw_text: str) -> Cell:
    """Return the cell that contains `raw_text`. Rows and columns are numbered from 1."""
    return Cell(source_name, row_number, column_number, raw_text, *_classify_text(raw_text))


@lru_cache(maxsize=2 * MAX_DISTINCT_CELLS)
def _classify_text(raw_text: str) -> tuple[str, str, str | None, int | None, bool]:
    """Return the values of the `Cell` fields that follow `raw_text`."""
    text, footnote_marker = normalize_cell(raw_text)
    return text, footnote_marker, parse_play(text), parse_upcard(text), is_hand_label(text)


def get_cell(line: Line, column: int) -> Cell:
    """Return `line[column]`, or an empty cell at that location if the line is too short."""
    if column < len(line):
        return line[column]
    last_cell = line[-1]
    distance = column - (len(line) - 1)
    return Cell(last_cell.source_name, last_cell.row_number, last_cell.column_number + distance)


def drop_empty(cells: Iterable[Cell]) -> Line:
    """Return the cells that contain text."""
    return [cell for cell in cells if cell.text]


def count_plays(cells: Line) -> int:
    """Return the number of cells that contain a play."""
    return sum(cell.play is not None for cell in cells)


def join_cells(cells: Line) -> Cell:
    """Return one cell that has the text of all `cells`, and the location of the first."""
    first = cells[0]
    raw_text = " ".join(cell.raw_text.strip() for cell in cells)
    return make_cell(first.source_name, first.row_number, first.column_number, raw_text)


def join_split_label(line: Line, label_column: int, *, excess_cell_count: int) -> Line:
    """Return `line` with a label joined that the separator had split, as a comma splits `A,7`.

    `excess_cell_count` is the line's length minus the table's width. Unless it is negative, the
    label absorbs at most that many cells.
    """
    max_cell_count = _MAX_CELLS_PER_LABEL
    if excess_cell_count >= 0:
        max_cell_count = min(excess_cell_count + 1, max_cell_count)
    fragments: list[Cell] = []
    for cell in line[label_column : label_column + max_cell_count]:
        if not cell.text or (fragments and _ends_label(cell, fragments[0])):
            break
        fragments.append(cell)
    # The longest valid label wins.
    while len(fragments) > 1:
        if fragments[-1].text != "-" and (label := join_cells(fragments)).is_hand:
            return (*line[:label_column], label, *line[label_column + len(fragments) :])
        fragments.pop()
    return line


def _ends_label(cell: Cell, first_fragment: Cell) -> bool:
    """Return whether `cell` is a value of the row, and so cannot continue its label."""
    # In a surrender table 1 means yes, but the label 1,1 is a pair of aces.
    is_numeric_yes = cell.text == "1" and first_fragment.text != "1"
    return bool(cell.play or extract_referenced_label(cell.text) or is_numeric_yes)
