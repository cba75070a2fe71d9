"""Detect the layout of a text of index plays, and parse every play in it."""

import re
from collections.abc import Iterable
from contextlib import suppress

from cardkit._charts.parsing.tokenizer import MAX_LINES, check_limit
from cardkit.counting._parsing.list_layout import RawPlay, iter_list_plays
from cardkit.counting._parsing.play_parser import parse_index_play
from cardkit.counting._parsing.remarks import MAX_PLAY_LENGTH, normalize_play_text, remove_remarks
from cardkit.counting._parsing.table_layout import detect_table_separator, iter_table_plays
from cardkit.counting._plays import Decision, Plays, Threshold, format_play
from cardkit.errors import InvalidValueError, ParseError

_SOURCE_NAME = "the indices"


def parse_plays(text: str, *, uses_running_count: bool = False) -> Plays:
    """Return the plays in a list or a table, or raise `ParseError`."""
    non_empty_line_count = len(re.findall(r"\w[^\r\n]*", text))
    check_limit(_SOURCE_NAME, non_empty_line_count, MAX_LINES, "rows")
    separator = detect_table_separator(text)
    if separator is None:
        return _parse_raw_plays(iter_list_plays(text, allow_titles=True), uses_running_count)
    # The apparent header may be a comment above a list.
    with suppress(ParseError):
        if plays := _parse_raw_plays(iter_list_plays(text, allow_titles=False), uses_running_count):
            return plays
    return _parse_raw_plays(iter_table_plays(text, _SOURCE_NAME, separator), uses_running_count)


def _parse_raw_plays(raw_plays: Iterable[RawPlay], uses_running_count: bool) -> Plays:
    plays: dict[Decision, Threshold] = {}
    for raw_play in raw_plays:
        try:
            text = normalize_play_text(raw_play.text)
            if len(text) > MAX_PLAY_LENGTH:
                raise InvalidValueError("the play is too long; put each play on its own line")
            text = remove_remarks(text)
            if not text:
                continue
            decision, threshold = parse_index_play(text, raw_play.section_type)
            _check_count_type(text, uses_running_count)
            if decision in plays:
                earlier_play = format_play(decision, plays[decision])
                raise InvalidValueError(f"this decision already has an index, {earlier_play!r}")
        except InvalidValueError as error:
            raise ParseError(f"cannot read {raw_play.location}: {error}") from None
        plays[decision] = threshold
    return plays


def _check_count_type(text: str, uses_running_count: bool) -> None:
    """Raise if `text` names the true count where the running count applies, or vice versa."""
    other_count_pattern = "tc|true" if uses_running_count else "rc|running"
    if re.search(other_count_pattern, text):
        raise InvalidValueError(
            "an index uses the true count, or the running count of an unbalanced system;"
            " convert it, or name the system in a first line such as # Indices for KO"
        )
