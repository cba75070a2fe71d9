"""Parse and format cards in the notations that people and other programs use."""

from collections.abc import Iterable
from typing import Any, Literal, overload

from cardkit._core.formats import format_items, join_items
from cardkit._support.validation import to_list
from cardkit.abc import AbstractCard
from cardkit.card import CARD_BY_CODE, Card
from cardkit.jokers import Joker
lazy from cardkit._core.card_parser import parse_code, parse_codes

__all__ = ["format_cards", "parse_card", "parse_cards"]


def parse_card(text: str) -> Card:
    """Parse exactly one card, or raise `ParseError`.

    >>> parse_card("As") == parse_card("ace of spades") == parse_card("♤A")
    True
    """
    try:
        return CARD_BY_CODE[text]
    except KeyError, TypeError:
        pass
    return CARD_BY_CODE[parse_code(text)]


@overload
def parse_cards(text: str, *, jokers: Literal[False] = False) -> list[Card]: ...
@overload
def parse_cards(text: str, *, jokers: bool) -> list[Card | Joker]: ...
def parse_cards(text: str, *, jokers: bool = False) -> list[Card] | list[Card | Joker]:
    """Parse any number of cards, with or without separators, or raise `ParseError`.

    `text` may have up to 1,000,000 characters. A card's rank and suit must be at least as close to
    each other as to the next card. Without separators, every card must put them in the same order.

    >>> parse_cards("[As, 10♥]") == parse_cards("AsTh")
    True
    >>> parse_cards("As, red joker, BJ", jokers=True)
    [Card('A', 'Spades'), Joker.RED, Joker.BLACK]
    """
    return get_cards_by_code(parse_codes(text, jokers))


def format_cards(cards: Iterable[AbstractCard | Joker], spec: str = "") -> str:
    """Format any iterable of cards, as `format(Pile(cards), spec)` would.

    >>> format_cards(parse_cards("As Th"), "symbol")
    'A♠, 10♥'
    """
    return format_items(to_list("cards", cards), spec, join_items)


def get_cards_by_code(codes: list[str]) -> list[Any]:
    """Return the card or joker for each of `codes`."""
    return [CARD_BY_CODE.get(code) or Joker(code) for code in codes]
