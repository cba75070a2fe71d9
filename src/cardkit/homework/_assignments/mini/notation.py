"""Write cards as the mini project does, and read them in a student's output."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from cardkit import Card, Deck
from cardkit.homework._assignments.errors import WrongValueError
from cardkit.homework._assignments.introspection import alias_misnamed_fields, read_property

SUIT_SYMBOLS = "♤♡♢♧"
SUIT_LETTERS = "SHDC"
CARD_BACK = "🂠"
CARD_FIELDS = frozendict(suit=str, rank=str, is_face_up=bool)
PACK = tuple(Deck())

_LETTERS_TO_SYMBOLS = str.maketrans(f"{SUIT_LETTERS}?", SUIT_SYMBOLS + CARD_BACK)
_RANK_PATTERN = r"(?:10|[2-9AJQK])"
_ASCII_SYMBOL_PATTERN = rf"""(?x)
    \b [SHDC] (?= {_RANK_PATTERN} \b )      # the suit of a card, as in "S10"
    | ^ [SHDC] $                            # a suit alone
    | (?<! [\w)] ) \? (?! \w )              # a card's back, but not the end of a question
"""


@cache
def format_card(card: Card, *, is_face_up: bool = True) -> str:
    """Name one of cardkit's cards, as in "♤7" or "♤7 face down"."""
    return _add_orientation(f"{card:outline}", is_face_up)


def format_student_cards(cards: Iterable[Any]) -> list[str]:
    """Name each card as `format_card` does, from its fields, since its `__str__` may be wrong."""
    return [_format_student_card(card) for card in cards]


def format_list(items: Iterable[object]) -> str:
    """Return the `str` of each item, in the form "[♤7, ♢8]"."""
    return f"[{', '.join(map(str, items))}]"


def convert_to_symbols(value: Any) -> Any:
    """Replace the letters for suits, and "?" for a card's back. Only a string is changed."""
    if not isinstance(value, str):
        return value
    return re.sub(
        _ASCII_SYMBOL_PATTERN, lambda match: match[0].translate(_LETTERS_TO_SYMBOLS), value
    )


def find_card_names(text: str) -> list[str]:
    """Return the face-up cards that `text` shows, in order, whatever surrounds them."""
    return re.findall(f"[{SUIT_SYMBOLS}]{_RANK_PATTERN}", text)


def _format_student_card(card: Any) -> str:
    alias_misnamed_fields(card, CARD_FIELDS)
    if not hasattr(card, "rank"):
        raise WrongValueError(f"expected a card, got {card!r}", actual=card)
    suit, rank, is_face_up = (read_property(card, name) for name in CARD_FIELDS)
    if isinstance(suit, str) and isinstance(rank, str):
        symbol = suit.translate(_LETTERS_TO_SYMBOLS) if len(suit) == 1 else suit
        return _add_orientation(f"{symbol}{rank}", is_face_up)
    return _add_orientation(f"Card({suit!r}, {rank!r})", is_face_up)


def _add_orientation(card_name: str, is_face_up: bool) -> str:
    return card_name if is_face_up else f"{card_name} face down"
