"""Parse the legend and the footnotes of a file, which define or complete its codes."""

import re
from collections.abc import Iterator, Sequence
from itertools import batched

from cardkit._charts import grid
from cardkit._charts.parsing.cell_text import (
    FOOTNOTE_MARKER_PATTERN,
    normalize_marker,
    strip_markup,
)
from cardkit._charts.parsing.cells import Cell
from cardkit._charts.parsing.play_grammar import (
    DOUBLE,
    IF_ALLOWED_PATTERN,
    MOVE_BY_NAME,
    MOVE_NAME_PATTERN,
    NO,
    SPLIT_IF_DAS,
    SURRENDER,
    YES,
    has_repeated_plays,
    parse_play,
)
from cardkit._charts.parsing.sections import Note
from cardkit._support.validation import quote_text

# Matches the key that starts a legend entry, and the punctuation after it.
_LEGEND_KEY = re.compile(
    rf"""
    (?<![\w/*'])
    (   [a-z]{{1,3}}(?:/[a-z]{{1,2}})?(?=\ ?[=:]|\ -\ )     # before a sign: "ds = ..."
      | ^[a-z/]{{1,3}}(?=\ )                                # first on its line: "ds double ..."
      | (?:[b-z]|[dprx][dhps])(?=\ (?:{MOVE_NAME_PATTERN})) # before a move: "h hit s stand"
    )
    [ =:-]+
    """,
    re.VERBOSE,
)
# Matches "double", "double, else hit" or "double (hit if you cannot)".
_MOVE_WITH_FALLBACK = re.compile(
    rf"""
    (?P<move>{MOVE_NAME_PATTERN})\b
    (?: .{{0,60}} (?:else|wise|or|not|\() \W* (?P<fallback>{MOVE_NAME_PATTERN}) )?
    """,
    re.VERBOSE,
)
_MOVE_OR_CONDITION = re.compile(
    r"""
    \b(?:
        (?<!dealer\ )(?:hit|stand)(?:s|t?ing)? | stay | (?:doubl|split|surrender)\w*    # a move
      | if | only | when | unless | except | else | otherwise | instead | n?das     # a condition
      | (?<!')[hsdpr] | d[hs] | r[hsp] | p[hds]                                     # a code
    )\b
    """,
    re.VERBOSE,
)
_FOOTNOTE_NUMBER = re.compile(r"^(\d)[.):]? ")
_LEGEND_ENTRY_START = re.compile(r"[a-z/]{1,3} ?[=:-] ")


class Legend:
    """The meanings that the notes of one file give to its codes and footnote markers."""

    def __init__(self, notes: Sequence[Note]) -> None:
        # Each inner dictionary maps a play, or a footnote's text, to the first note that has it.
        self._definitions_by_key: dict[str, dict[str, Cell]] = {}
        self._footnotes_by_marker: dict[str, dict[str, Cell]] = {}
        for note in notes:
            if has_repeated_plays(split_terms(note.cell.text)):
                raise note.cell.make_error("this row's plays do not line up with the header")
            for key, play in _iter_definitions(note.cell):
                self._definitions_by_key.setdefault(key, {}).setdefault(play, note.cell)
            for marker, text in _iter_significant_footnotes(note.cell):
                self._footnotes_by_marker.setdefault(marker, {}).setdefault(text, note.cell)

    def get_defined_play(self, cell: Cell) -> str | None:
        """Return the play that the legend defines for `cell`, or None. Raise if it defines two."""
        definitions = self._definitions_by_key.get(cell.text, {})
        if len(definitions) > 1:
            conflict = " and ".join(
                f"{play} at row {note.row_number}" for play, note in definitions.items()
            )
            raise cell.make_error(f"the legend defines it as {conflict}; write one of those codes")
        return next(iter(definitions), None)

    def apply_footnote(self, cell: Cell, play: str | None) -> str | None:
        """Return `play` as completed by the cell's footnote. Raise if no code can express that."""
        footnotes = self._footnotes_by_marker.get(cell.footnote_marker, {})
        # A marker with several footnotes is ambiguous.
        if play and len(footnotes) == 1:
            (text,) = footnotes
            if completed_play := _merge_footnote(play, text):
                return completed_play
        self.check_no_footnote(cell)
        return play

    def check_no_footnote(self, cell: Cell) -> None:
        """Raise if `cell` has a footnote that could change a play."""
        if footnotes := self._footnotes_by_marker.get(cell.footnote_marker):
            text, note = next(iter(footnotes.items()))
            raise cell.make_error(
                f"its footnote at row {note.row_number}, {quote_text(text)}, may change the play;"
                " write the play for your rules in each cell, and remove the footnote marker"
            )


def split_terms(text: str) -> list[str]:
    """Split a note at every separator, and drop the terms that are only punctuation."""
    return [term for term in re.split(r"[\s,;|]+", text) if term.strip("-:=")]


def _iter_definitions(note: Cell) -> Iterator[tuple[str, str]]:
    """Yield the key and the play of each legend entry that adds a code or completes one."""
    _, *keys_and_descriptions = _LEGEND_KEY.split(note.text)
    for key, description in batched(keys_and_descriptions, 2, strict=True):
        if play := _parse_definition(key, description, note):
            yield key, play


def _parse_definition(key: str, description: str, note: Cell) -> str | None:
    """Return the play for `key`, or None if `description` adds nothing to its standard meaning."""
    standard_play = parse_play(key)
    described_play = parse_play(description.strip(" /|-"))
    if standard_play is None:
        return described_play
    if standard_play in (YES, NO, SPLIT_IF_DAS) or key in MOVE_BY_NAME:
        return None
    if moves := _MOVE_WITH_FALLBACK.match(description):
        if MOVE_BY_NAME[moves["move"]] not in standard_play.upper():
            raise note.make_error(
                f"{key.upper()} does not mean {moves['move']} here; use H, S, D, P and R for hit,"
                " stand, double, split and surrender"
            )
        if standard_play in (DOUBLE, SURRENDER) and moves["fallback"] and not described_play:
            described_play = parse_play(f"{moves['move']}/{moves['fallback']}")
    # A split is always allowed, so only the DAS rule can give it a fallback.
    if standard_play == "P" and not re.search("das|after split", description):
        return None
    has_fallback = described_play is not None and len(described_play) > 1
    return described_play if has_fallback else None


def _iter_significant_footnotes(note: Cell) -> Iterator[tuple[str, str]]:
    """Yield the marker and the text of each footnote that could change a play."""
    note_text = _FOOTNOTE_NUMBER.sub(r"[\1]", strip_markup(note.raw_text))
    _, *markers_and_texts = re.split(FOOTNOTE_MARKER_PATTERN, note_text)
    for marker, raw_text in batched(markers_and_texts, 2, strict=True):
        text = raw_text.strip(" =:-,.")
        # In Markdown, an asterisk is also the bullet of a legend entry.
        if _LEGEND_ENTRY_START.match(text):
            continue
        has_move_or_condition = _MOVE_OR_CONDITION.search(re.sub(IF_ALLOWED_PATTERN, "", text))
        continues_on_next_line = raw_text.rstrip().endswith((":", ","))
        if has_move_or_condition or continues_on_next_line:
            yield normalize_marker(marker), text


def _merge_footnote(play: str, footnote: str) -> str | None:
    """Combine a play with its footnote. Return None if they are incompatible.

    >>> _merge_footnote("D", "otherwise stand"), _merge_footnote("H", "surrender if allowed")
    ('Ds', 'Rh')
    """
    move = play[0]
    if footnote.startswith(("else ", "otherwise ")):
        footnote = f"{move.lower()} {footnote}"
    footnote_play = parse_play(footnote)
    if footnote_play is None:
        return None
    if footnote_play == SURRENDER and play in ("H", "S", "P"):
        return SURRENDER + play.lower()
    if footnote_play in (play, move):
        return play
    if footnote_play == SPLIT_IF_DAS:
        if play in grid.FALLBACK_WITHOUT_DAS:
            return play
        return SPLIT_IF_DAS if play in ("P", YES) else None
    extends_move = len(play) == 1 and len(footnote_play) == 2 and play in footnote_play.upper()
    return footnote_play if extends_move else None
