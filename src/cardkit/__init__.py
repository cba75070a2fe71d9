"""Playing cards and blackjack, strictly typed.

>>> deck = Deck(shuffled=True, seed=1)
>>> hand = Hand(deck.draw_cards(2))
>>> hand.num_cards, len(deck)
(2, 50)
"""

from cardkit._pickle_migration import register_legacy_modules
from cardkit.abc import AbstractCard, AbstractDeck, AbstractHand
from cardkit.card import Card
from cardkit.deck import Deck
from cardkit.errors import (
    CardkitError,
    IllegalActionError,
    IllegalStateError,
    InvalidValueError,
    ParseError,
)
from cardkit.hand import Hand
from cardkit.jokers import Joker
from cardkit.pile import Pile
from cardkit.ranks import Rank
from cardkit.shuffling import JavaRandom, Shuffler
from cardkit.suits import Suit
lazy from cardkit.facing import FlippableCard, FlippableHand
lazy from cardkit.notation import format_cards, parse_card, parse_cards
lazy from cardkit.ordering import ace_high, ace_low, by_suit

__version__ = "0.5.0"

__all__ = [
    "AbstractCard",
    "AbstractDeck",
    "AbstractHand",
    "Card",
    "CardkitError",
    "Deck",
    "FlippableCard",
    "FlippableHand",
    "Hand",
    "IllegalActionError",
    "IllegalStateError",
    "InvalidValueError",
    "JavaRandom",
    "Joker",
    "ParseError",
    "Pile",
    "Rank",
    "Shuffler",
    "Suit",
    "ace_high",
    "ace_low",
    "by_suit",
    "format_cards",
    "parse_card",
    "parse_cards",
]

register_legacy_modules(__name__)
