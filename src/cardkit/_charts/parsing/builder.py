"""Merge entries into one code for each hand and upcard, rejecting gaps and conflicts."""

from collections.abc import Sequence

from cardkit._charts import grid
from cardkit._charts.grid import HARD, PAIR, SOFT, Row
from cardkit._charts.parsing.entries import Entry
from cardkit._charts.parsing.hand_grammar import Hands
from cardkit._charts.parsing.play_grammar import DOUBLE, NO, SPLIT_IF_DAS, SURRENDER
from cardkit._core.scoring import ACE_POINTS
from cardkit._support.validation import quote_text
from cardkit.errors import ParseError

_DAS_CODE_BY_FALLBACK = frozendict(
    (fallback, code) for code, fallback in grid.FALLBACK_WITHOUT_DAS.items()
)
_CODE_WITH_SURRENDER = frozendict(H="Rh", S="Rs", P="Rp", Rh="Rh", Rs="Rs", Rp="Rp")
_DOUBLING_PLAYS = frozenset([DOUBLE, "Dh", "Ds", "Pd"])

# These tables are basic strategy, which supplies the fallback of a bare D or R.
_ALWAYS_SPLIT_PAIRS = frozenset([Row(PAIR, 8), Row(PAIR, ACE_POINTS)])
_STANDING_UPCARDS_BY_TOTAL = frozendict(
    {Row(HARD, 12): range(4, 7), Row(SOFT, 18): range(2, 9)}
    | {Row(HARD, total): range(2, 7) for total in range(13, 17)}
)
_DOUBLING_TOTALS = frozenset(Row(HARD, total) for total in (9, 10, 11))


def build_codes(entries: Sequence[Entry]) -> grid.Cells:
    """Return the code of every cell. The soft 12 row is included only if it does not always hit."""
    builder = _CodeBuilder(entries)
    has_soft_12 = any(builder.build_code(grid.SOFT_12, upcard) != "H" for upcard in grid.UPCARDS)
    rows = grid.ALL_ROWS if has_soft_12 else grid.ROWS
    return {
        (row, upcard): builder.build_code(row, upcard) for row in rows for upcard in grid.UPCARDS
    }


class _CodeBuilder:
    """Indexes entries by row and upcard, in a base layer and a surrender overlay."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._written_plays = {entry.play for entry in entries}
        # A chart for a game with no hole card hits 8,8 and A,A against a ten or an ace.
        self._always_splits_aces_and_eights = all(
            _ALWAYS_SPLIT_PAIRS.isdisjoint(entry.hands)
            for entry in entries
            if entry.play in ("H", NO) and not entry.is_overlay
        )
        self._base_entries: dict[tuple[Row, int], Entry] = {}
        self._overlay_entries: dict[tuple[Row, int], Entry] = {}
        for entry in entries:
            for hand in entry.hands:
                self._add_entry(entry, hand)

    def build_code(self, row: Row, upcard: int) -> str:
        """Return a cell's code, combined with the overlay of its row or of a row it refers to."""
        code, visited_rows = self._resolve_references(row, upcard, ())
        overlays = (self._overlay_entries.get((visited, upcard)) for visited in visited_rows)
        overlay = next(filter(None, overlays), None)
        if overlay is None or (overlay.play == NO and not code.startswith(SURRENDER)):
            return code
        combined_code = _CODE_WITH_SURRENDER.get(code)
        if combined_code and overlay.play in (SURRENDER, combined_code):
            return combined_code
        raise overlay.cell.make_error(
            f"{grid.format_cell_name(row, upcard)} is {code} in the main table, and no code"
            " combines the two; make the tables agree"
        )

    def _add_entry(self, entry: Entry, hand: Row) -> None:
        if entry.is_overlay:
            layer, play = self._overlay_entries, entry.play
        else:
            layer, play = self._base_entries, self._add_fallback(entry, hand)
        first_entry = layer.setdefault((hand, entry.upcard), entry._replace(play=play))
        if first_entry.play != play:
            first_text = quote_text(first_entry.cell.raw_text.strip())
            raise entry.cell.make_error(
                f"{grid.format_cell_name(hand, entry.upcard)} is {first_text}"
                f" at {first_entry.cell.location}"
            )

    def _add_fallback(self, entry: Entry, hand: Row) -> str | Row:
        """Return the entry's play, with a fallback move added if it is a bare D or R."""
        if entry.play not in (DOUBLE, SURRENDER):
            return entry.play
        fallback = self._choose_fallback(entry, hand)
        code = f"{entry.play}{fallback}"
        # In a chart that spells out Ds, a bare D could mean Dh.
        if fallback != "h" and code in self._written_plays:
            raise entry.cell.make_error(
                f"on {hand} this code usually means {code}, but the chart writes {code} elsewhere;"
                f" write {code} or {entry.play}h"
            )
        return code

    def _choose_fallback(self, entry: Entry, hand: Row) -> str:
        """Return basic strategy's move, in lower case, if `hand` may not double or surrender."""
        is_split = hand in _ALWAYS_SPLIT_PAIRS and self._always_splits_aces_and_eights
        if entry.play == SURRENDER and is_split:
            return "p"
        total = grid.to_total_row(hand)
        always_stands = grid.get_default_code(total) == "S"
        stands = always_stands or entry.upcard in _STANDING_UPCARDS_BY_TOTAL.get(total, ())
        return "s" if stands else "h"

    def _resolve_references(self, row: Row, upcard: int, visited_rows: Hands) -> tuple[str, Hands]:
        """Return a cell's base code, and the rows whose overlay applies to it, nearest first.

        For example, an N in the row for 5,5 refers to hard 10.
        """
        visited_rows = (*visited_rows, row)
        entry = self._base_entries.get((row, upcard))
        if entry is None:
            return self._infer_omitted_code(row, upcard), visited_rows
        if isinstance(entry.play, Row):
            target = entry.play
        elif entry.play in (NO, SPLIT_IF_DAS):
            target = grid.to_total_row(row)
        else:
            return entry.play, visited_rows

        if target in visited_rows:
            raise entry.cell.make_error("this reference is circular; write the play in the cell")
        target_code, rows_to_target = self._resolve_references(target, upcard, visited_rows)
        if entry.play != SPLIT_IF_DAS:
            return target_code, rows_to_target
        if target_code not in _DAS_CODE_BY_FALLBACK:
            raise entry.cell.make_error(
                f"no code means split or else {target_code}; write Ph, Pd or Ps"
            )
        return _DAS_CODE_BY_FALLBACK[target_code], visited_rows

    def _infer_omitted_code(self, row: Row, upcard: int) -> str:
        """Return the obvious code for a row beyond either end of its section, or raise."""
        if row not in grid.ROWS:
            return "H"
        last_entry_by_row = {
            hand: entry
            for (hand, _), entry in self._base_entries.items()
            if hand.hand_type == row.hand_type
        }
        # Under a title such as "Late surrender", the surrenders of a complete chart are overlays.
        overlay = self._overlay_entries.get((row, upcard))
        if overlay and overlay.play != NO and row in last_entry_by_row:
            return str(self._add_fallback(overlay, row))

        default_code = grid.get_default_code(row)
        if default_code == "S" and row > max(last_entry_by_row):
            return default_code
        if default_code == "H" and row < min(last_entry_by_row):
            if row in _DOUBLING_TOTALS and not _DOUBLING_PLAYS.isdisjoint(self._written_plays):
                raise ParseError(
                    f"the chart has no row for {row}; a chart that doubles needs rows for"
                    " hard 9, 10 and 11, even if they only hit"
                )
            return default_code
        nearest_row = min(last_entry_by_row, key=lambda other: abs(other.number - row.number))
        raise ParseError(
            f"the chart has no play for {grid.format_cell_name(row, upcard)};"
            f" {nearest_row} ends at {last_entry_by_row[nearest_row].cell.location}"
        )
