"""Interpret each cell of a chart's rows as an `Entry`, and validate it against its hands."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardkit._charts import grid
from cardkit._charts.grid import HARD, PAIR, SOFT, Row
from cardkit._charts.parsing.cells import Cell
from cardkit._charts.parsing.columns import TableRow
from cardkit._charts.parsing.hand_grammar import Hands, parse_hands
from cardkit._charts.parsing.legend import Legend
from cardkit._charts.parsing.play_grammar import (
    DOUBLE,
    NO,
    SURRENDER,
    YES,
    extract_referenced_label,
)
from cardkit._charts.parsing.sections import Document, SectionType
from cardkit._core.scoring import MAX_SCORE
from cardkit.errors import ParseError

# Some charts label a pair by its total. These totals cannot be mistaken for a card.
_UNAMBIGUOUS_PAIR_TOTALS = frozenset(["12", "14", "16", "18", "20"])
_CARD_BY_PAIR_TOTAL = frozendict(
    {str(2 * points): str(points) for points in range(2, 11)} | {"2": "a", "22": "a"}
)
# The lowest total on which each move is never intended.
_IMPLAUSIBLE_TOTAL_BY_MOVE = frozendict({DOUBLE: MAX_SCORE, SURRENDER: 18})
_LETTER_AND_NUMBER = re.compile(r"[a-z] ?\d+|\d+ ?[a-z]")


class Entry(NamedTuple):
    """The meaning of one cell."""

    hands: Hands
    upcard: int
    play: str | Row
    """A code, `DOUBLE`, `SURRENDER`, `NO`, `SPLIT_IF_DAS`, or another row to play as."""
    is_overlay: bool
    """Whether `play` states only whether to surrender, so that another entry gives the fallback."""
    label: Cell
    cell: Cell


def collect_entries(documents: Sequence[Document]) -> list[Entry]:
    """Return the distinct entries. Raise if a row is incomplete, or a hand type has no rows."""
    # Duplicates are dropped early, because one entry can expand to many hands.
    entry_by_meaning: dict[object, Entry] = {}
    for document in documents:
        for entry in _iter_entries(document):
            meaning = (entry.hands, entry.upcard, entry.play, entry.is_overlay)
            entry_by_meaning.setdefault(meaning, entry)
    entries = list(entry_by_meaning.values())

    base_entries = [entry for entry in entries if not entry.is_overlay]
    defined_hands = {hand for entry in base_entries for hand in entry.hands}
    for document in documents:
        for hands, cell in document.missing_plays:
            if any(hand in grid.ROWS and hand not in defined_hands for hand in hands):
                raise _make_invalid_play_error(cell)
    for hand_type in grid.HAND_TYPES:
        if all(hand.hand_type != hand_type for hand in defined_hands):
            raise _make_missing_section_error(hand_type, base_entries)
    return entries


def _iter_entries(document: Document) -> Iterator[Entry]:
    legend = Legend(document.notes)
    for cell in document.footnotable_cells:
        legend.check_no_footnote(cell)
    labels_pairs_by_total = any(
        hand_type == PAIR and row.label.text in _UNAMBIGUOUS_PAIR_TOTALS
        for row, hand_type, _ in document.rows
    )
    for row, hand_type, section_type in document.rows:
        hands = _parse_label(row, hand_type, labels_pairs_by_total=labels_pairs_by_total)
        for upcard, cell in row.iter_cells():
            play, is_overlay = _parse_cell(cell, section_type, legend)
            if play is None:
                referenced_row = _parse_reference(cell, hands[0])
                yield Entry(hands, upcard, referenced_row, is_overlay, row.label, cell)
                continue
            if not (is_overlay and play == NO):
                _check_play(play, hands, cell)
            yield Entry(hands, upcard, play, is_overlay, row.label, cell)


def _parse_label(row: TableRow, hand_type: str, *, labels_pairs_by_total: bool) -> Hands:
    text = row.label.text
    declared_types = [heading.hand_type for heading in row.declared_types if heading.hand_type]
    if labels_pairs_by_total and hand_type == PAIR and text.isdecimal():
        is_pair_of_aces = text == "12" and SOFT in declared_types
        text = "a" if is_pair_of_aces else _CARD_BY_PAIR_TOTAL.get(text, "")
    hands = parse_hands(text, hand_type)
    if not hands:
        reason = f"invalid hand in a section of {hand_type} hands"
        if _LETTER_AND_NUMBER.fullmatch(text):
            reason += ", because this letter has no standard meaning with this number"
        raise row.label.make_error(
            f"{reason}; label each row by its total or its pair, like hard 16, soft 18 or pair 8"
        )
    if declared_types and hands[0].hand_type not in declared_types:
        raise row.label.make_error(f"this label is {hands[0]}, but the row's type is {hand_type}")
    return hands


def _parse_cell(cell: Cell, section_type: SectionType, legend: Legend) -> tuple[str | None, bool]:
    """Return the cell's play, or None if it has none, and whether that play is an overlay."""
    defined_play = legend.get_defined_play(cell)
    translated_cell = cell.replace_text(defined_play) if defined_play and not cell.play else cell
    is_mixed = section_type is SectionType.MIXED

    if section_type is SectionType.SURRENDER or (is_mixed and cell.is_blank):
        answer = legend.apply_footnote(cell, translated_cell.surrender_answer)
        if answer is None:
            raise cell.make_error("expected SUR or Y to surrender, or else N, - or an empty cell")
        return answer, True

    play = legend.apply_footnote(cell, translated_cell.play)
    if is_mixed and play and play.startswith(SURRENDER):
        return play, True
    # The legend completes a standard code, unless a footnote has already changed it.
    if defined_play and play == cell.play:
        return defined_play, False
    return ("P" if play == YES else play), False


def _parse_reference(cell: Cell, hand: Row) -> Row:
    """Return the row that a cell such as `play as hard 10` refers to."""
    label = extract_referenced_label(cell.text) or ""
    total = grid.to_total_row(hand)
    targets = parse_hands(label, total.hand_type)
    if len(targets) != 1:
        raise _make_invalid_play_error(cell)
    (target,) = targets
    if hand.hand_type == PAIR and label.isdecimal() and target != total:
        raise cell.make_error(f"the row is ambiguous; write {HARD} {label} or {PAIR} {label}")
    if target.hand_type == PAIR and hand.hand_type != PAIR:
        raise cell.make_error(f"{hand} is not a pair, so it cannot play as one")
    return target


def _check_play(play: str, hands: Hands, cell: Cell) -> None:
    """Raise if `play` is impossible or evidently unintended for one of `hands`."""
    move = play[0]
    requires_pair = move not in "HSDR" or play == "Rp"
    is_completed_to_stand = cell.play == DOUBLE and play == "Ds"
    for hand in hands:
        if requires_pair and hand.hand_type != PAIR:
            raise cell.make_error(
                f"{hand} is not a pair, so it cannot be split; a table of pairs or of surrenders"
                " needs a heading, such as Pairs or Surrender"
            )
        if hand not in grid.ALL_ROWS and move != "H":
            raise cell.make_error(f"{hand} always hits")
        if is_completed_to_stand and grid.get_default_code(hand) == "H":
            raise cell.make_error(
                f"a note defines this code as Ds, so {hand} may stand; write Dh or Ds in the cell"
            )
    # Charts often give a row such as 17+ a play that is meant only for its first hand.
    implausible_total = _IMPLAUSIBLE_TOTAL_BY_MOVE.get(move)
    first, last = hands[0], hands[-1]
    if implausible_total and first != last and last.number >= implausible_total:
        raise cell.make_error(
            f"this play would apply to {last} too; give {first} a row of its own, and"
            " likewise each other hand that the play is meant for"
        )


def _make_invalid_play_error(cell: Cell) -> ParseError:
    if cell.is_blank:
        hint = "write one in every cell of the row"
    elif cell.text.isdecimal():
        hint = "numbers have no standard meaning, so replace each with its play"
    else:
        hint = "this code has no standard meaning, so replace it or define it in a legend"
    return cell.make_error(f"expected a play such as H, S, Dh, Ds, P or Rh; {hint}")


def _make_missing_section_error(hand_type: str, entries: Sequence[Entry]) -> ParseError:
    """Return the error for a `hand_type` without rows, located at its probable first row."""
    example = next(row for row in grid.ROWS if row.hand_type == hand_type)
    reason = f"the chart has no {hand_type} hands"
    hint = f"label them like '{example}', or put the heading {hand_type.title()} above them"
    # A numeric label that repeats probably starts a section that has no heading.
    first_labels: dict[tuple[Hands, int], Cell] = {}
    for entry in entries:
        first_label = first_labels.setdefault((entry.hands, entry.upcard), entry.label)
        if entry.label != first_label and entry.label.text.isdecimal():
            return entry.label.make_error(f"{reason}; if they start here, {hint}")
    return ParseError(f"{reason}; {hint}")
