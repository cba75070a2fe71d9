"""Extract the plays from a list, in which newlines or semicolons separate them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cardkit._charts.grid import HARD
from cardkit._charts.parsing.hand_grammar import parse_hands
from cardkit._charts.parsing.heading_grammar import parse_heading
from cardkit._support.validation import quote_text
from cardkit.counting._parsing.patterns import (
    ACTION_PATTERN,
    INSURANCE_PATTERN,
    VERSUS_UPCARD_PATTERN,
)
from cardkit.counting._parsing.remarks import (
    MAX_PLAY_LENGTH,
    is_ignorable_remark,
    normalize_play_text,
)

_LIST_ITEM = re.compile(
    r"""
    [^;\s]
    (?: [(\[][^()\[\]]*[)\]]        # a semicolon in brackets does not end the item
      | [^;]
      | ;\ *(?=otherwise|else)      # nor does one before the alternative action
    )*
    """,
    re.VERBOSE | re.IGNORECASE,
)
_HEADING_KEYWORD = re.compile(r"^(?:hard|soft|pair|split|surrender)\w*")
_HASH_NUMBERED_ITEM = re.compile(r"#(?:\d{1,3}[ .):,]+| \d{1,3}[ :,]+)(?P<item>.+)")
_PLAY_START = re.compile(
    rf"(?:(?:{ACTION_PATTERN}) (?:on )?)?(?P<hand>.+?) ?{VERSUS_UPCARD_PATTERN}"
)
_INSURANCE_PLAY_START = re.compile(rf"(?:{INSURANCE_PATTERN})\D*\d")


class RawPlay(NamedTuple):
    """The unparsed text of one play."""

    text: str
    location: str
    """The quoted text and its position, for an error message."""
    section_type: str
    """The hand type that a heading or a type column gives for the play."""


def iter_list_plays(text: str, *, allow_titles: bool) -> Iterator[RawPlay]:
    """Yield each play in `text`. Comments are skipped, and so are titles if `allow_titles`."""
    section_type = HARD
    for line_number, line in enumerate(text.splitlines(), start=1):
        # A numbered play is kept, so that it is rejected and not dropped as a comment.
        content = line if is_hash_numbered_play(line) else line.partition("#")[0]
        if not content.strip():
            continue
        title = normalize_play_text(content)
        if allow_titles and is_ignorable_remark(_HEADING_KEYWORD.sub("", title)):
            if heading := parse_heading(title):
                section_type = heading.hand_type or HARD
            continue
        for item in _LIST_ITEM.finditer(content):
            location = f"{quote_text(item[0])} at line {line_number}, character {item.start() + 1}"
            yield RawPlay(item[0], location, section_type)


def is_hash_numbered_play(line: str) -> bool:
    """Return whether a comment could be a numbered play, as `#1 16v10 stand 0` could."""
    match = _HASH_NUMBERED_ITEM.match(normalize_play_text(line[:MAX_PLAY_LENGTH]))
    if not match:
        return False
    # In "#15 v 10 stand 4" the number is the hand, so that line is a commented-out play.
    return _starts_with_play(match["item"]) and not _starts_with_play(match[0].lstrip("# "))


def _starts_with_play(text: str) -> bool:
    if _INSURANCE_PLAY_START.match(text):
        return True
    match = _PLAY_START.match(text)
    return match is not None and len(parse_hands(match["hand"], HARD)) == 1
