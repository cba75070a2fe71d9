"""Read the rank and suit of a card of any class, and validate them."""

from collections.abc import Mapping
from typing import Any

from cardkit.ranks import Rank
from cardkit.suits import Suit

# A member equals its text, so these map "A" to Rank.ACE without accepting other spellings.
_RANK_BY_VALUE: Mapping[str, Rank] = frozendict({rank: rank for rank in Rank})
_SUIT_BY_VALUE: Mapping[str, Suit] = frozendict({suit: suit for suit in Suit})


def get_rank_and_suit(card: Any) -> tuple[Rank, Suit]:
    """Return a card's `Rank` and `Suit`. Raise `TypeError` if either has another spelling."""
    rank, suit = card.rank, card.suit
    if type(rank) is Rank and type(suit) is Suit:
        return rank, suit
    return _get_member(card, "rank", _RANK_BY_VALUE), _get_member(card, "suit", _SUIT_BY_VALUE)


def _get_member[EnumT](card: object, field_name: str, members: Mapping[str, EnumT]) -> EnumT:
    value = getattr(card, field_name)
    if isinstance(value, str) and value in members:
        return members[value]
    enum_name = field_name.title()
    raise TypeError(
        f"{type(card).__name__}.{field_name} must be a {enum_name}, not {value!r}; "
        f"{enum_name}(...) converts any spelling"
    )
