"""The thirteen ranks."""

from enum import StrEnum
from typing import Any, override

lazy from cardkit._spellings import parse_rank

__all__ = ["Rank"]


class Rank(StrEnum):
    """A rank, equal to its abbreviation as a `str`, and ordered from two up to ace.

    `Rank(...)` accepts any spelling, or a number as `Card` does.

    >>> Rank("ten") == Rank.TEN == "10"
    True
    >>> Rank.NINE < Rank.TEN < Rank.KING < Rank.ACE
    True
    """

    TWO = "2"
    THREE = "3"
    FOUR = "4"
    FIVE = "5"
    SIX = "6"
    SEVEN = "7"
    EIGHT = "8"
    NINE = "9"
    TEN = "10"
    JACK = "J"
    QUEEN = "Q"
    KING = "K"
    ACE = "A"

    @classmethod
    @override
    def _missing_(cls, value: Any) -> Rank | None:
        try:
            return cls(parse_rank(value))
        except TypeError:
            return None  # Enum then raises its usual ValueError.

    def __lt__(self, other: Rank) -> bool:  # type: ignore[override]
        return _get_ordinal(self) < _get_ordinal(other)

    def __le__(self, other: Rank) -> bool:  # type: ignore[override]
        return _get_ordinal(self) <= _get_ordinal(other)

    def __gt__(self, other: Rank) -> bool:  # type: ignore[override]
        return _get_ordinal(self) > _get_ordinal(other)

    def __ge__(self, other: Rank) -> bool:  # type: ignore[override]
        return _get_ordinal(self) >= _get_ordinal(other)


RANK_ORDINALS = frozendict({rank: ordinal for ordinal, rank in enumerate(Rank, start=2)})


def _get_ordinal(rank: object) -> int:
    # Returning NotImplemented would fall back to str's comparison, which puts "10" before "9".
    if not isinstance(rank, Rank):
        raise TypeError(f"a Rank can be ordered only against a Rank, not {type(rank).__name__}")
    return RANK_ORDINALS[rank]
