"""The four suits."""

from enum import StrEnum
from typing import Literal, override

lazy from cardkit._spellings import parse_suit

__all__ = ["Suit"]


class Suit(StrEnum):
    """A suit, equal to its English name. Members are in the order of a new deck.

    `Suit(...)` accepts any spelling.

    >>> Suit("h") == "Hearts", Suit.HEARTS.color, Suit.HEARTS.symbol
    (True, 'red', '♥')
    """

    SPADES = "Spades"
    HEARTS = "Hearts"
    CLUBS = "Clubs"
    DIAMONDS = "Diamonds"

    @classmethod
    @override
    def _missing_(cls, value: object) -> Suit | None:
        return cls(parse_suit(value)) if isinstance(value, str) else None

    @property
    def color(self) -> Literal["red", "black"]:
        """`"red"` for hearts and diamonds, `"black"` for spades and clubs."""
        return "red" if self in (Suit.HEARTS, Suit.DIAMONDS) else "black"

    @property
    def symbol(self) -> str:
        """The suit's filled symbol, such as `"♠"`."""
        return _SYMBOLS[self]


_SYMBOLS = frozendict(zip(Suit, "♠♥♣♦", strict=True))
