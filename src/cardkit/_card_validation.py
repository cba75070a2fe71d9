"""Check that arguments are cards, and suggest the likely fix if they are not."""

from collections.abc import Iterable

from cardkit._core.card_fields import get_rank_and_suit
from cardkit._support.validation import to_list
from cardkit.abc import AbstractCard
from cardkit.card import Card
from cardkit.jokers import Joker


def check_card[T](card: T) -> T:
    """Return `card`, or raise `TypeError` if it is not a card with a valid rank and suit."""
    if isinstance(card, AbstractCard):
        get_rank_and_suit(card)
        return card
    hint = ""
    if isinstance(card, str):
        hint = "; use parse_card() to parse text"
    elif isinstance(card, Joker):
        hint = ", which has no rank or suit; a Pile holds jokers, and so does a Deck(jokers=2)"
    raise TypeError(f"expected a card, not {type(card).__name__}{hint}")


def check_cards[T](cards: Iterable[T], *, allow_jokers: bool = False) -> list[T]:
    """Return `cards` as a list, or raise `TypeError` for the first that `check_card` rejects."""
    card_list = to_list("cards", cards)
    for card in card_list:
        if type(card) is not Card and not (allow_jokers and isinstance(card, Joker)):
            check_card(card)
    return card_list
