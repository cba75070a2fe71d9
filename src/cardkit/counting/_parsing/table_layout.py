"""Extract the plays from a table, converting each row to a sentence such as `16 v 10 stand 0`."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from functools import lru_cache

from cardkit._charts import grid
from cardkit._charts.parsing.cell_text import strip_markup
from cardkit._charts.parsing.cells import (
    Cell,
    Line,
    drop_empty,
    get_cell,
    join_cells,
    join_split_label,
)
from cardkit._charts.parsing.hand_grammar import RULE_NAME_LABELS, is_hand_label
from cardkit._charts.parsing.heading_grammar import Heading, parse_heading, parse_type_cell
from cardkit._charts.parsing.tokenizer import SEPARATORS, tokenize_text
from cardkit._support.validation import quote_text
from cardkit.counting._parsing.list_layout import RawPlay, is_hash_numbered_play
from cardkit.counting._parsing.patterns import (
    ABOVE_PATTERN,
    ACTION_BY_SPELLING,
    ALTERNATIVE_CLAUSE,
    VERSUS_UPCARD_PATTERN,
)
from cardkit.counting._parsing.remarks import MAX_PLAY_LENGTH, normalize_play_text, remove_remarks
from cardkit.errors import ParseError


class _Column(Enum):
    """The type of a column's contents."""

    ROW_NUMBER = auto()
    REMARK = auto()
    HAND_TYPE = auto()
    HAND = auto()
    UPCARD = auto()
    DEFAULT_ACTION = auto()
    PLAY = auto()  # An action, or a hand and an upcard, or all three.
    COMPARISON = auto()
    TRUE_COUNT = auto()
    RUNNING_COUNT = auto()


# The first pattern that matches a title determines the column's type.
_TITLE_PATTERNS = frozendict(
    {
        _Column.ROW_NUMBER: r"|n[or]|number|rank|order|priority|id",
        _Column.REMARK: r"(?:note|comment|remark)s?|description|gain",
        _Column.HAND_TYPE: r"(?:hand )?(?:type|kind)",
        _Column.HAND: r"(?:(?:player|your|my)(?:'?s)? ?)?(?:hand|total|cards)?",
        _Column.UPCARD: r"(?:(?:vs|dealer)(?:'?s)? ?)*(?:up ?)?(?:card|shows)?",
        _Column.DEFAULT_ACTION: (
            r"otherwise|else|(?:basic|default|normal)(?: \w+)?"
            r"|(?:\w+ ){0,3}(?:below|<)(?: the)?(?: index)?"
        ),
        _Column.PLAY: (
            r"play|move|action|decision|deviation|situation|match ?up|hand vs? \w+(?: card)?"
            r"|(?:\w+ )?(?:at or )?above(?: index)?"
        ),
        _Column.COMPARISON: r"direction|operator|comparison",
        _Column.TRUE_COUNT: (
            r"(?:hi ?lo )?(?:index|indices|threshold|tc|(?:true )?count)(?: index| tc)?"
        ),
        _Column.RUNNING_COUNT: r"(?:index )?(?:rc|running count)",
    }
)
# A line is a header if it has two or more titles of these types.
_KEY_COLUMNS = frozenset(
    [_Column.HAND, _Column.UPCARD, _Column.PLAY, _Column.TRUE_COUNT, _Column.RUNNING_COUNT]
)
_MIN_KEY_TITLES = 2
_REPEATABLE_COLUMNS = frozenset([_Column.ROW_NUMBER, _Column.REMARK, _Column.PLAY])
_MAX_TITLE_LENGTH = 80

# For some column types: a pattern for contents that would otherwise be lost, and the error.
_INVALID_CONTENTS = frozendict(
    {
        _Column.ROW_NUMBER: ("[a-z]", "its column needs a title, such as Hand, Type or Notes"),
        _Column.DEFAULT_ACTION: (
            "[0-9]",
            "this column is for a move; put each count in the Index column",
        ),
        _Column.TRUE_COUNT: (
            r"\d ?\(\d\)",
            "the cell gives two counts; keep the one for your game",
        ),
        _Column.COMPARISON: ("^-$", "write >= or <, or leave the cell empty"),
    }
)
# Matches a comment or a Markdown heading, but not #1 or a spreadsheet error such as #N/A or #REF!.
_COMMENT_START = re.compile(r"#(?![0-9]|n/a|[a-z/0]+[!?])")
_HAND_VERSUS_UPCARD_OR_INSURANCE = re.compile(
    rf"\w\)? ?{VERSUS_UPCARD_PATTERN}|insur\D{{1,40}}\d",
)
# Matches the "or above" in the title "action (at or above)".
_BRACKETED_OR_ABOVE = re.compile(rf"(?:or |and |/)(?:{ABOVE_PATTERN}|up)\b(?=[^(]*\))")


def detect_table_separator(text: str) -> str | None:
    """Return the separator in a table's header, or None if `text` has no header."""
    lines = [line for line in text.lower().splitlines() if len(line) <= 2 * MAX_PLAY_LENGTH]
    best_separator, best_title_count = None, _MIN_KEY_TITLES - 1
    for separator in SEPARATORS:
        for line in lines:
            title_count = _count_key_titles(line.split(separator)) if separator in line else 0
            if title_count > best_title_count:
                best_separator, best_title_count = separator, title_count
    return best_separator


def iter_table_plays(text: str, source_name: str, separator: str) -> Iterator[RawPlay]:
    """Yield the play in each row, and each other line that appears to be a play."""
    try:
        lines = tokenize_text(text, source_name, separator)
    except csv.Error:
        raise ParseError(
            f"cannot read {source_name}: a cell is too long, or lacks a quote"
        ) from None
    header: Line = ()
    section_type = grid.HARD
    for line in lines:
        cells = drop_empty(line)
        whole_line = join_cells(cells)
        location = f"{quote_text(whole_line.raw_text)} at row {whole_line.row_number}"
        if _count_key_titles(cell.raw_text for cell in line) >= _MIN_KEY_TITLES:
            header = line
        elif header and len(cells) > 1 and not _COMMENT_START.match(whole_line.text):
            fields = _extract_fields(line, _parse_header(header))
            hand_type = fields[_Column.HAND_TYPE] or section_type
            yield RawPlay(_format_sentence(fields, hand_type), location, hand_type)
        elif _is_possible_play(cells, header):
            yield RawPlay(whole_line.text, location, section_type)
        elif heading := parse_heading(whole_line.text):
            section_type = heading.hand_type or grid.HARD


def _is_possible_play(cells: Line, header: Line) -> bool:
    """Return whether a line that is not a row must be parsed as a play, and not skipped."""
    text = join_cells(cells).text
    first_field = re.split("[,;|]", cells[0].text)[0].strip()
    if not _COMMENT_START.match(text):
        starts_with_hand = is_hand_label(first_field) and first_field not in RULE_NAME_LABELS
        return starts_with_hand or _contains_situation(text)
    if header and re.fullmatch(r"# \d+", first_field):
        title = get_cell(header, cells[0].column_number - 1)
        if _classify_title(title.text) is _Column.ROW_NUMBER:
            return True
    return is_hash_numbered_play(text)


def _contains_situation(text: str) -> bool:
    """Return whether `text` contains a hand with an upcard, or insurance with a count."""
    return _HAND_VERSUS_UPCARD_OR_INSURANCE.search(text) is not None


@lru_cache(maxsize=1024)
def _classify_title(raw_title: str) -> _Column | None:
    """Return the type of the column that has this title, or None if the title is unknown."""
    # An index is inclusive by default, so ">=" and "or above" add nothing.
    title = re.sub(r">=|≥", " ", normalize_play_text(raw_title[:_MAX_TITLE_LENGTH]))
    title_without_remarks = remove_remarks(_BRACKETED_OR_ABOVE.sub("", title))
    for candidate in (title, title_without_remarks):
        words = " ".join(re.sub(r"[-_#.*()]", " ", candidate).split())
        for column_type, pattern in _TITLE_PATTERNS.items():
            if re.fullmatch(pattern, words):
                return column_type
    return None


def _count_key_titles(raw_titles: Iterable[str]) -> int:
    return sum(_classify_title(raw_title) in _KEY_COLUMNS for raw_title in raw_titles)


def _parse_header(header: Line) -> list[_Column]:
    """Return the type of each column, up to the last one that has a title."""
    column_types: list[_Column] = []
    for title in header[: drop_empty(header)[-1].column_number]:
        column_type = _classify_title(title.raw_text)
        if column_type is None:
            raise title.make_error(
                "title each column Hand, Dealer, Action or Index, or else Notes to ignore it"
            )
        if column_type in column_types and column_type not in _REPEATABLE_COLUMNS:
            raise title.make_error(
                "an earlier column has the same meaning; put tables one below another, not side by"
                " side, or title this column Notes to ignore it"
            )
        column_types.append(column_type)
    return column_types


def _extract_fields(line: Line, column_types: list[_Column]) -> dict[_Column, str]:
    """Return the text that `line` has for each column type, which is empty if it has none."""
    excess_cell_count = drop_empty(line)[-1].column_number - len(column_types)
    if _Column.HAND in column_types and excess_cell_count > 0:
        hand_column = column_types.index(_Column.HAND)
        line = join_split_label(line, hand_column, excess_cell_count=excess_cell_count)
    if extra_cells := drop_empty(line[len(column_types) :]):
        raise extra_cells[0].make_error(
            "the cell is in no column; add a title, or quote text that contains the separator"
        )

    # If there are two play columns, the one that names the hand must come first in the sentence.
    typed_cells = list(zip(column_types, line, strict=False))
    typed_cells.sort(key=lambda typed_cell: not _contains_situation(typed_cell[1].text))
    fields = dict.fromkeys(_Column, "")
    for column_type, cell in typed_cells:
        fields[column_type] = f"{fields[column_type]} {_format_field(cell, column_type)}".strip()
    return fields


def _format_field(cell: Cell, column_type: _Column) -> str:
    """Return the words that `cell` contributes to the sentence."""
    if column_type in _INVALID_CONTENTS:
        pattern, reason = _INVALID_CONTENTS[column_type]
        if re.search(pattern, strip_markup(cell.raw_text)):
            raise cell.make_error(reason)
    # Only the first move of a code such as Ds depends on the count.
    action = ACTION_BY_SPELLING.get(cell.play[0].lower()) if cell.play else None
    if action and column_type in (_Column.PLAY, _Column.DEFAULT_ACTION):
        return action
    if cell.upcard and column_type is _Column.UPCARD:
        return grid.format_card(cell.upcard)
    return "" if cell.is_blank or column_type is _Column.DEFAULT_ACTION else cell.text


def _format_sentence(fields: Mapping[_Column, str], hand_type: str) -> str:
    """Return a row's fields as a play in the syntax of a list."""
    running_count = fields[_Column.RUNNING_COUNT]
    count_name = "rc" if running_count else ""
    comparison, true_count = fields[_Column.COMPARISON], fields[_Column.TRUE_COUNT]
    condition = f"{count_name} {comparison} {running_count} {true_count}"
    # The count will follow an alternative clause, so brackets must mark the clause's end.
    play = ALTERNATIVE_CLAUSE.sub(r" (\g<0>)", fields[_Column.PLAY])

    hand = fields[_Column.HAND]
    if "insur" in hand or "insur" in play:
        return f"insure {play} {condition}"
    if hand.isdecimal() and parse_type_cell(hand_type) != Heading(grid.HARD):
        hand = f"{hand_type} {hand}"
    upcard, default_action = fields[_Column.UPCARD], fields[_Column.DEFAULT_ACTION]
    versus_upcard = f"v {upcard}" if upcard else ""
    alternative = f"(usually {default_action})" if default_action else ""
    return f"{hand} {versus_upcard} {play} {condition} {alternative}"
