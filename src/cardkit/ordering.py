"""Sort keys. Cards define no order themselves, since each game has its own."""

from cardkit._core.card_fields import get_rank_and_suit
from cardkit._support.validation import make_type_error
from cardkit.abc import AbstractCard
from cardkit.card import Card
from cardkit.jokers import Joker
from cardkit.ranks import RANK_ORDINALS, Rank
from cardkit.suits import Suit

__all__ = ["ace_high", "ace_low", "by_suit"]

_SUIT_INDICES = frozendict({suit: index for index, suit in enumerate(Suit)})
_JOKER_ORDINAL = RANK_ORDINALS[Rank.ACE] + 1


def ace_high(card: AbstractCard | Rank | Joker) -> int:
    """Return 2 for a two, up to 14 for an ace, whatever the suit. A joker is 15.

    >>> from cardkit import parse_cards
    >>> max(parse_cards("Kd As 2c"), key=ace_high)
    Card('A', 'Spades')
    """
    if type(card) is Card:
        return card._ordinal
    if isinstance(card, Joker):
        return _JOKER_ORDINAL
    if isinstance(card, Rank):
        return RANK_ORDINALS[card]
    if not hasattr(card, "rank"):
        raise make_type_error("card", "a card, a Rank or a Joker", card)
    rank, _ = get_rank_and_suit(card)
    return RANK_ORDINALS[rank]


def ace_low(card: AbstractCard | Rank | Joker) -> int:
    """Return 1 for an ace, up to 13 for a king, whatever the suit. A joker is 15."""
    is_ace = getattr(card, "is_ace", False) or card is Rank.ACE
    return 1 if is_ace else ace_high(card)


def by_suit(card: AbstractCard | Joker) -> tuple[int, int]:
    """Order by spades, hearts, clubs and diamonds, so that colours alternate, and then ace high.

    Jokers come last.
    """
    if type(card) is Card:
        return _SUIT_INDICES[card.suit], card._ordinal
    if isinstance(card, Joker):
        return len(Suit), _JOKER_ORDINAL
    if not hasattr(card, "suit"):
        raise make_type_error("card", "a card or a Joker", card)
    rank, suit = get_rank_and_suit(card)
    return _SUIT_INDICES[suit], RANK_ORDINALS[rank]
