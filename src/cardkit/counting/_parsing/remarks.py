"""Normalize the text of a play, and remove the remarks that cannot affect it.

A title, or a remark in brackets, is ignored if it contains no term that a play could contain.
Any other remark is parsed as part of its play.
"""

import re

from cardkit._charts.parsing.cell_text import strip_markup
from cardkit._charts.parsing.hand_grammar import CARD_PATTERN, is_hand_label
from cardkit.counting._parsing.patterns import (
    ABOVE_PATTERN,
    ACTION_PATTERN,
    BELOW_PATTERN,
    VERSUS_UPCARD_PATTERN,
)

MAX_PLAY_LENGTH = 200

_LIST_BULLET = re.compile(r"^(?:[-*•]|[0-9]+[.)]) ")
_PLAY_TERM = re.compile(
    rf"""
      \d | [<>≤≥]
    | ^(?:-|{CARD_PATTERN})$                    # only a minus sign or a card
    | \b(?-x:{VERSUS_UPCARD_PATTERN})
    | (?<![\w'])
      (?: (?-x:{ACTION_PATTERN})
        | (?:hit|stand|doubl|split|surrender|insur|revers)(?:e?[sd]?|t?ing|ance)
        | hard | soft | pairs? | against | never
        | {BELOW_PATTERN} | {ABOVE_PATTERN} | (?:or|and)\ up | up\ to
        | rc | running | minus | neg(?:ative)? | positive
        | zero | one(?!\ of) | two | three | four | five | six | seven | eight | nine | ten
      )\b
    """,
    re.VERBOSE,
)
# These names contain digits or actions, but state nothing about the play.
_RULE_OR_LIST_NAME = re.compile(
    r"""
    \b(?:
        [hs]17 | \dd | 3:2 | 6:5 | \w+(?:-\d)?[- ]?decks?
      | (?:hit|stand)s?(?:\ on)?\ soft\ 17
      | double\ after\ split
      | (?:no|late|early)\ surrender | surrender\ (?:is\ )?(?:not\ )?(?:allow|offer)ed
      | (?:i|illustrious\ )18 | fab\ 4(?:\ surrenders?)?
    )\b
    """,
    re.VERBOSE,
)


def normalize_play_text(raw_text: str) -> str:
    """Return `raw_text` in lower case, without markup or a bullet, and with round brackets."""
    text = strip_markup(raw_text).replace("[", "(").replace("]", ")")
    # A spreadsheet quotes a cell that contains a comma, and pads its rows with commas.
    return _LIST_BULLET.sub("", text.replace('"', " ")).strip(", ")


def is_ignorable_remark(text: str) -> bool:
    """Return whether the normalized `text` contains nothing that could affect a play."""
    if len(text) > MAX_PLAY_LENGTH:
        return False
    remainder = _RULE_OR_LIST_NAME.sub("", text).strip()
    return not _PLAY_TERM.search(remainder) and not is_hand_label(remainder)


def remove_remarks(text: str) -> str:
    """Remove each ignorable remark in brackets from the normalized `text`."""

    def replace_remark(match: re.Match[str]) -> str:
        return " " if is_ignorable_remark(match["remark"]) else match[0]

    return normalize_spaces(re.sub(r"\((?P<remark>[^()]*)\)", replace_remark, text))


def normalize_spaces(text: str) -> str:
    """Return `text` with single spaces, and without leading or trailing spaces and commas."""
    return " ".join(text.split()).strip(", ")
