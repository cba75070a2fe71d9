"""Apply the headings of a file to its rows, and collect its other text as notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from cardkit._charts.grid import HARD, PAIR, SOFT
from cardkit._charts.parsing.cells import Cell, Line, drop_empty, join_cells
from cardkit._charts.parsing.columns import TableRow, TextLine
from cardkit._charts.parsing.hand_grammar import Hands, parse_hands
from cardkit._charts.parsing.heading_grammar import Heading, parse_heading
from cardkit._charts.parsing.play_grammar import NO, SURRENDER, YES
from cardkit._charts.parsing.tables import Table, iter_tables

_WEAK_UPCARDS = frozenset(range(2, 7))


class SectionType(Enum):
    """How the cells of a section are interpreted."""

    PLAYS = auto()
    """Each cell is a play."""
    SURRENDER = auto()
    """Each cell states only whether to surrender, so a blank or N means no."""
    MIXED = auto()
    """The heading mentions surrender, but the rows also contain other plays."""


class SectionRow(NamedTuple):
    """A row, with the context that its headings give."""

    row: TableRow
    hand_type: str
    """The hand type of the row's label, if that label is only a number."""
    section_type: SectionType


class Note(NamedTuple):
    """Text that is not a row: a title, a legend, a footnote or advice."""

    cell: Cell
    in_surrender_table: bool = False


class MissingPlay(NamedTuple):
    """A cell without a play, on a line that names `hands`. It is an error if they have no row."""

    hands: Hands
    cell: Cell


@dataclass
class Document:
    """The contents of one file."""

    rows: list[SectionRow] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    missing_plays: list[MissingPlay] = field(default_factory=list)
    footnotable_cells: list[Cell] = field(default_factory=list)
    """The cells other than plays, such as labels and upcards, that a footnote could qualify."""


def parse_document(lines: Sequence[Line], file_heading: Heading) -> Document:
    """Return the rows and notes in `lines`. `file_heading` is what the file's name implies."""
    parser = _DocumentParser(file_heading)
    for table in iter_tables(lines):
        parser.add_table(table)
    return parser.document


class _DocumentParser:
    """Builds a `Document` from tables, and tracks the current section."""

    def __init__(self, file_heading: Heading) -> None:
        self.document = Document()
        self._default_section_type = (
            SectionType.SURRENDER if file_heading.is_surrender else SectionType.PLAYS
        )
        self._section_type = self._default_section_type
        self._hand_type = file_heading.hand_type or HARD
        self._section_has_rows = False
        self._table_has_plays = False

    def add_table(self, table: Table) -> None:
        # A surrender heading applies to only one table.
        if table.header and self._section_has_rows:
            self._section_type = self._default_section_type
        self._table_has_plays = False
        self.document.footnotable_cells += [cell for cell in table.header if cell.upcard]
        for line in (TextLine(_get_title_cells(table.header)), *table.body):
            if isinstance(line, TableRow):
                self._add_row(line)
            elif line.as_surrender_row and self._section_type is SectionType.SURRENDER:
                self._add_row(line.as_surrender_row)
            else:
                self._add_text(line)

    def _add_row(self, row: TableRow) -> None:
        section_row = self._classify_row(row)
        if section_row.section_type is SectionType.SURRENDER:
            self._check_surrender_columns(row)
        else:
            self._table_has_plays = True
        self.document.rows.append(section_row)
        if row.extra_cells:
            self.document.notes.append(Note(join_cells(row.extra_cells)))
        # If a play has the same marker as the label, the footnote is applied to that play.
        if all(cell.footnote_marker != row.label.footnote_marker for cell in row.cells):
            self.document.footnotable_cells.append(row.label)
        self.document.footnotable_cells += row.extra_cells[-1:]

    def _add_text(self, line: TextLine) -> None:
        cells = drop_empty(line.cells)
        if not cells:
            return
        note = Note(join_cells(cells), self._section_type is SectionType.SURRENDER)
        self.document.notes.append(note)
        if heading := parse_heading(note.cell.text):
            self._apply_heading(heading)
        if line.as_incomplete_row and self._section_type is not SectionType.SURRENDER:
            label, invalid_cell = line.as_incomplete_row
            hands = parse_hands(label.text, self._hand_type)
            self.document.missing_plays.append(MissingPlay(hands, invalid_cell))

    def _apply_heading(self, heading: Heading) -> None:
        # Consecutive headings combine, as "Surrender" above "Hard totals" does.
        # Soft totals and pairs start a new section: under "Pairs", Y and N refer to splitting.
        continues_surrender = (
            not self._section_has_rows
            and heading.hand_type not in (PAIR, SOFT)
            and self._section_type is not SectionType.PLAYS
        )
        if heading.is_surrender or continues_surrender:
            self._section_type = SectionType.SURRENDER
        else:
            self._section_type = self._default_section_type
        self._hand_type = heading.hand_type or self._get_inherited_hand_type()
        self._section_has_rows = False

    def _get_inherited_hand_type(self) -> str:
        """Return the hand type for a new section that does not name one."""
        return HARD if self._section_has_rows else self._hand_type

    def _classify_row(self, row: TableRow) -> SectionRow:
        if row.declared_types:
            # A type cell acts as a heading. One that names no hand type inherits none.
            declared_type = row.declared_types[0]
            if declared_type.hand_type is None:
                self._section_has_rows = True
            self._apply_heading(declared_type)
        # The title of a complete chart may also mention surrender.
        if self._section_type is SectionType.SURRENDER and _has_non_surrender_play(row):
            self._section_type = SectionType.MIXED
        if self._section_type is not SectionType.SURRENDER and _is_sparse_surrender_row(row):
            return SectionRow(row, self._get_inherited_hand_type(), SectionType.SURRENDER)
        self._section_has_rows = True
        return SectionRow(row, self._hand_type, self._section_type)

    def _check_surrender_columns(self, row: TableRow) -> None:
        """Reject a row such as `16,R,R,R`, which may be meant for the last three upcards."""
        upcards = {upcard for upcard, cell in row.iter_cells() if cell.surrender_answer != NO}
        is_implausible = self._table_has_plays and upcards and upcards <= _WEAK_UPCARDS
        if row.is_truncated or is_implausible:
            raise row.label.make_error(
                "cannot determine which upcards this row is for; give its table a header of"
                " upcards, and write - in each empty cell"
            )


def _get_title_cells(header: Line) -> Line:
    """Return the cells before the upcards of `header`, or else all that are not upcards."""
    corner_cells = drop_empty(takewhile(lambda cell: not cell.upcard, header))
    return corner_cells or [cell for cell in header if not cell.upcard]


def _has_non_surrender_play(row: TableRow) -> bool:
    # No strategy surrenders against a 2, so a yes in that column means split.
    has_split = any(upcard == 2 and cell.play == YES for upcard, cell in row.iter_cells())
    return has_split or any(cell.play and not cell.surrender_answer for cell in row.cells)


def _is_sparse_surrender_row(row: TableRow) -> bool:
    """Return whether `row` is a mix of surrenders and blanks, which needs no heading."""
    cells = [cell for cell in row.cells if not cell.is_blank]
    has_only_surrenders = all(cell.play and cell.play.startswith(SURRENDER) for cell in cells)
    return has_only_surrenders and 0 < len(cells) < len(row.cells)
