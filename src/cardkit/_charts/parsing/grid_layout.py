"""Parse the grid layout: a header of upcards, and a row for each hand."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from cardkit._charts import grid
from cardkit._charts.parsing.cells import (
    Cell,
    Line,
    count_plays,
    drop_empty,
    get_cell,
    join_cells,
    join_split_label,
)
from cardkit._charts.parsing.columns import ColumnAssigner, IncompleteRow, TableRow, TextLine
from cardkit._charts.parsing.hand_grammar import RULE_NAME_LABELS, is_hand_label
from cardkit._charts.parsing.line_types import MIN_FULL_WIDTH
from cardkit._charts.parsing.play_grammar import (
    MOVE_BY_NAME,
    extract_referenced_label,
    extract_whole_row_play,
    has_repeated_plays,
)

ADD_HEADER_HINT = "add a header of upcards above it, such as hand,2,3,4,5,6,7,8,9,10,A"

# Each of the 13 ranks, twice.
_MAX_UPCARD_COLUMNS = 26
# Matches an invalid label that was evidently meant as a hand, such as "10,6".
_CARD_LIKE_LABEL = re.compile(r"(?:hard |soft )?[-+,/ \dat]{2,9}(?:$|\()")


class GridTable:
    """A table in the grid layout."""

    def __init__(self, header: Line, body: Sequence[Line]) -> None:
        header_upcards = {column: cell.upcard for column, cell in enumerate(header) if cell.upcard}
        self._has_trailing_title = bool(get_cell(header, max(header_upcards) + 1).text)
        # One column over the limit is kept, so that `_check_alignment` can report it.
        header_upcards = dict(islice(header_upcards.items(), _MAX_UPCARD_COLUMNS + 1))
        self._upcard_by_column = _adjust_upcard_columns(header_upcards, body)
        self._width = max(self._upcard_by_column) + 1

        all_columns = set(range(max(self._width, len(header)) + 1))
        self._columns = ColumnAssigner(header, all_columns - self._upcard_by_column.keys(), body)
        self._label_column = self._columns.assign_best_column(body, lambda cell: cell.is_hand)
        self._lines = [self._join_split_label(line) for line in body]
        self._columns.assign_type_column(list(filter(self._is_well_formed, self._lines)))

    def iter_rows(self, *, may_have_titles: bool = False) -> Iterator[TableRow | TextLine]:
        """Yield each line of the body.

        If `may_have_titles`, a line that starts with a hand but has no plays is only text.
        """
        for line in self._lines:
            label = get_cell(line, self._label_column)
            cells = self._get_upcard_cells(line)
            phrase_cells = [*drop_empty(cells), *self._columns.get_extra_cells(line)]
            if phrase := _parse_whole_row_phrase(label, phrase_cells):
                declared_types = self._columns.parse_declared_types(line)
                yield TableRow(label, declared_types, grid.UPCARDS, [phrase] * len(grid.UPCARDS))
            elif _is_chart_row(label, cells, in_surrender_table=False):
                self._check_alignment(line, cells)
                yield self._make_row(line, cells)
            else:
                surrender_row = incomplete_row = None
                if _is_chart_row(label, cells, in_surrender_table=True):
                    surrender_row = self._make_row(line, cells)
                if not may_have_titles and label.text != "blackjack":
                    invalid_cell = next((cell for cell in cells if not cell.play), label)
                    incomplete_row = IncompleteRow(label, invalid_cell)
                yield TextLine(line, surrender_row, incomplete_row)

    def _get_upcard_cells(self, line: Line) -> Line:
        return [get_cell(line, column) for column in self._upcard_by_column]

    def _make_row(self, line: Line, cells: Line) -> TableRow:
        label = get_cell(line, self._label_column)
        row = self._columns.make_row(line, label, self._upcard_by_column.values(), cells)
        has_empty_cell = any(not cell.text for cell in line[self._label_column :])
        return row._replace(is_truncated=len(line) < self._width and not has_empty_cell)

    def _join_split_label(self, line: Line) -> Line:
        first_upcard_column = min(self._upcard_by_column)
        # A split label would have shifted the plays to the right.
        if self._label_column < first_upcard_column and get_cell(line, first_upcard_column).play:
            return line
        return join_split_label(line, self._label_column, excess_cell_count=len(line) - self._width)

    def _is_well_formed(self, line: Line) -> bool:
        """Return whether `line` has a valid label, and plays in most of its non-empty cells."""
        cells = drop_empty(self._get_upcard_cells(line))
        return get_cell(line, self._label_column).is_hand and 2 * count_plays(cells) > len(cells)

    def _check_alignment(self, line: Line, cells: Line) -> None:
        """Raise if a row's `cells` might not be under the upcards that they were meant for."""
        corner = drop_empty(self._columns.header)[0]
        upcards = self._upcard_by_column.values()

        labels = {cell.text for cell in line[: self._width] if cell.is_hand}
        has_two_tables = len(upcards) >= 2 * len(grid.UPCARDS) and len(labels) > 1
        if has_two_tables or len(upcards) > _MAX_UPCARD_COLUMNS:
            raise corner.make_error("put tables one below another, not side by side")

        # Only a surrender table may omit upcards.
        missing_upcards = [upcard for upcard in grid.UPCARDS if upcard not in upcards]
        is_full_width = len(grid.UPCARDS) - len(missing_upcards) >= MIN_FULL_WIDTH
        has_other_plays = any(cell.play and not cell.surrender_answer for cell in cells)
        if missing_upcards and is_full_width and has_other_plays:
            missing_name = grid.format_card(missing_upcards[0])
            raise corner.make_error(f"the header lacks the upcard {missing_name}")

        next_cell = get_cell(line, self._width)
        is_untitled = not self._has_trailing_title and self._width in self._columns.unassigned
        if next_cell.play and is_untitled:
            raise next_cell.make_error(
                f"this play is under no upcard; remove it, or {ADD_HEADER_HINT}"
            )


def _adjust_upcard_columns(
    upcard_by_column: dict[int, int], body: Sequence[Line]
) -> dict[int, int]:
    """Shift the upcards to the plays' columns, in case the header's corner is missing or split."""
    row_count_by_start: Counter[int] = Counter()
    for line in body:
        # Dashes count as plays here, so that a surrender table can be aligned too.
        play_columns = [column for column, cell in enumerate(line) if cell.play or cell.text == "-"]
        if len(play_columns) == len(upcard_by_column) and any(cell.is_hand for cell in line):
            row_count_by_start[play_columns[0]] += 1
    header_start = min(upcard_by_column)
    body_start = min(row_count_by_start, default=header_start)
    # If more rows agree with the header, the misaligned rows are errors and are reported later.
    if row_count_by_start[header_start] > row_count_by_start[body_start]:
        return upcard_by_column
    shift = body_start - header_start
    return {column + shift: upcard for column, upcard in upcard_by_column.items()}


def _parse_whole_row_phrase(label: Cell, cells: Line) -> Cell | None:
    """Return one cell for all upcards, if `cells` read like `always hit` or `play as hard 10`."""
    if not label.is_hand or count_plays(cells) == len(cells):
        return None
    is_repeated = len(cells) >= MIN_FULL_WIDTH and len({cell.text for cell in cells}) == 1
    phrase = cells[0] if is_repeated else join_cells(cells)
    if spelling := extract_whole_row_play(phrase.text):
        return phrase.replace_text(spelling)
    referenced_label = extract_referenced_label(phrase.text)
    return phrase if referenced_label and is_hand_label(referenced_label) else None


def _is_chart_row(label: Cell, cells: Line, *, in_surrender_table: bool) -> bool:
    """Return whether a line is a row, even an invalid one, and not a title, legend or footer."""
    if has_repeated_plays(cell.text for cell in cells):
        return True
    texts = [cell.text for cell in cells if not cell.is_blank]
    if not texts or label.play:
        return False
    if label.is_hand:
        return _is_row_with_valid_label(label, cells, texts, in_surrender_table=in_surrender_table)

    is_legend_entry = len(texts) == 2 and texts[0] != texts[1] and texts[1] in MOVE_BY_NAME
    if is_legend_entry:
        return False
    may_have_blanks = in_surrender_table or _CARD_LIKE_LABEL.match(label.text)
    return count_plays(cells) == len(texts if may_have_blanks else cells)


def _is_row_with_valid_label(
    label: Cell, cells: Line, texts: Sequence[str], *, in_surrender_table: bool
) -> bool:
    """Decide `_is_chart_row` for a line that starts with a hand. `texts` omits blank cells."""
    play_count = count_plays(cells)
    if 2 * play_count > len(cells) or all(map(extract_referenced_label, texts)):
        return True
    # A note starts directly after its label, so a blank first cell suggests a row.
    starts_blank = cells[0].is_blank
    if label.text in RULE_NAME_LABELS and not starts_blank:
        return False
    if in_surrender_table:
        return True
    is_half_plays = len(texts) > 1 and 2 * play_count >= len(texts)
    if play_count and (starts_blank or is_half_plays):
        return True
    # Short words may be unknown codes, whereas numbers are statistics.
    resembles_codes = all(len(text) <= 3 and text.isalpha() for text in texts)
    return resembles_codes and (starts_blank or len(texts) >= MIN_FULL_WIDTH)
