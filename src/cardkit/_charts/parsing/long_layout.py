"""Parse the long layout: a line for each hand and upcard, such as `16,10,Rh`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from cardkit._charts.parsing.cells import (
    Cell,
    Line,
    count_plays,
    drop_empty,
    get_cell,
    join_split_label,
)
from cardkit._charts.parsing.columns import ColumnAssigner, TableRow, TextLine
from cardkit._charts.parsing.play_grammar import NO, YES

# The hand, the upcard and the play.
_REQUIRED_COLUMN_COUNT = 3
# One or two matching lines in other text are not a chart.
_MIN_RECORD_COUNT = 3
_PAIR_CARD_TITLE = re.compile(r"(?:pair|split)(?:ed)?[ _]?(?:rank|card|value|of)?")
_UPCARD_TITLE = re.compile(r".*(?:dealer|\bup|\bvs).*")


def iter_long_rows(lines: Sequence[Line]) -> Iterator[TableRow | TextLine]:
    """Yield each of `lines` as a row or as text. Yield nothing if they are not in this layout."""
    records = [line for line in lines if _is_record(line)]
    width = _detect_width(records)
    if width is None:
        return
    header = _find_header(lines[: lines.index(records[0])])
    columns = ColumnAssigner(header, set(range(max(width, len(header)))), records)
    # Longer records may have a split label, which would shift their other columns.
    aligned_records = [record for record in records if _measure_width(record) == width]
    if len(columns.unassigned) > _REQUIRED_COLUMN_COUNT:
        columns.assign_type_column(aligned_records)
    if len(columns.unassigned) >= _REQUIRED_COLUMN_COUNT:
        yield from map(_LineParser(columns, aligned_records, width).parse_line, lines)


class _LineParser:
    """Locates the hand, upcard and play columns, and then parses lines by them."""

    def __init__(self, columns: ColumnAssigner, records: Sequence[Line], width: int) -> None:
        self._columns = columns
        self._play_column = columns.assign_best_column(records, lambda cell: cell.play)
        self._upcard_column = _assign_upcard_column(columns, records)
        self._label_column = columns.assign_best_column(records, lambda cell: cell.is_hand)
        self._pair_card_column = min(columns.match_titles(_PAIR_CARD_TITLE), default=None)
        if self._pair_card_column is not None:
            columns.assign_column(self._pair_card_column)
        self._width = max([width, *(column + 1 for column in columns.flag_column_by_type.values())])

    def parse_line(self, original_line: Line) -> TableRow | TextLine:
        """Return a row if the line has at least two of a hand, an upcard and a play, else text."""
        line = self._join_split_label(original_line)
        label = self._get_label(line)
        upcard_cell = get_cell(line, self._upcard_column)
        play_cell = get_cell(line, self._play_column)
        valid_field_count = sum(map(bool, [label.is_hand, upcard_cell.upcard, play_cell.play]))
        if valid_field_count < 2:
            return TextLine(original_line)
        if not upcard_cell.upcard:
            raise upcard_cell.make_error("invalid upcard; write 2 to 10, or A")
        row = self._columns.make_row(line, label, [upcard_cell.upcard], [play_cell])
        if play_cell.play:
            _check_single_play(play_cell.play, row.extra_cells)
        return row

    def _join_split_label(self, line: Line) -> Line:
        excess_cell_count = _measure_width(line) - self._width
        rejoined = join_split_label(line, self._label_column, excess_cell_count=excess_cell_count)
        # A line can also be longer because it fills an optional column. In that case, joining
        # would shift the upcard or the play out of its column.
        if self._has_upcard_and_play(line) and not self._has_upcard_and_play(rejoined):
            return line
        return rejoined

    def _has_upcard_and_play(self, line: Line) -> bool:
        upcard = get_cell(line, self._upcard_column).upcard
        return bool(upcard and get_cell(line, self._play_column).play)

    def _get_label(self, line: Line) -> Cell:
        """Return the label. A card in the pair column takes precedence over the total."""
        if self._pair_card_column is not None:
            pair_card = get_cell(line, self._pair_card_column)
            if pair_card.upcard:
                return pair_card.replace_text(f"pair {pair_card.text}")
        return get_cell(line, self._label_column)


def _is_record(line: Line) -> bool:
    """Return whether `line` contains a hand, an upcard and a play, in any columns."""
    return (
        len(drop_empty(line)) >= _REQUIRED_COLUMN_COUNT
        and count_plays(line) > 0
        and any(cell.upcard for cell in line)
        and any(cell.is_hand for cell in line)
    )


def _measure_width(line: Line) -> int:
    """Return the length of `line` without its trailing empty cells."""
    return max(length for length, cell in enumerate(line, start=1) if cell.text)


def _detect_width(records: Sequence[Line]) -> int | None:
    """Return the smallest width that at least 2% of `records` have, or None if too few do."""
    min_count = max(_MIN_RECORD_COUNT, len(records) // 50)
    count_by_width = Counter(map(_measure_width, records))
    common_widths = [width for width, count in count_by_width.items() if count >= min_count]
    return min(common_widths, default=None)


def _find_header(preamble: Sequence[Line]) -> Line:
    """Return the last line of `preamble` that is wide enough to be a header, or an empty line."""
    for line in reversed(preamble):
        if len(drop_empty(line)) >= _REQUIRED_COLUMN_COUNT:
            return line
    return ()


def _assign_upcard_column(columns: ColumnAssigner, records: Sequence[Line]) -> int:
    """Assign the upcard's column. A column of pairs or of deck counts can also contain cards."""
    titled_columns = columns.match_titles(_UPCARD_TITLE)
    score_by_column = {
        column: (len(cards), len(set(cards)), column in titled_columns)
        for column, cards in columns.collect_texts(records, lambda cell: cell.upcard).items()
    }
    best, second_best, *_ = sorted(score_by_column, key=score_by_column.__getitem__, reverse=True)
    if score_by_column[best] == score_by_column[second_best]:
        raise get_cell(records[0], best).make_error(
            "the upcard column is ambiguous; add a header, such as hand,dealer,play"
        )
    return columns.assign_column(best)


def _check_single_play(play: str, extra_cells: Line) -> None:
    """Raise if one of `extra_cells` contains a play that differs from `play`."""
    for cell in extra_cells:
        if cell.play not in (None, YES, NO, play, play[0]):
            raise cell.make_error("this line has two plays; write them as one code, such as Ds")
