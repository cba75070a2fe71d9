"""Correct versions of the mini project's classes, whose members replace a student's failed ones.

Each member also works in the student's own class. See `patch_class` for `STATE` and `FIELDS`.
"""

import random
from typing import Any

from cardkit import Card, Hand
from cardkit._core.scoring import DEALER_STAND_SCORE
from cardkit.homework._assignments.mini.notation import (
    CARD_BACK,
    CARD_FIELDS,
    PACK,
    SUIT_LETTERS,
    SUIT_SYMBOLS,
    format_list,
)
lazy from cardkit.reference import BlackjackGame

_VALUES_BY_RANK = frozendict({card.value: card.blackjack_score for card in PACK})
_SUITS = frozenset(SUIT_SYMBOLS + SUIT_LETTERS)


class ReferenceCard:
    """A correct `Card`."""

    STATE = frozenset(["__init__", "suit", "rank", "is_face_up", "flip"])
    FIELDS = CARD_FIELDS
    # These class attributes hide any read-only properties of the student's class.
    suit = rank = ""
    is_face_up = False

    def __init__(self, *args: str, **kwargs: str) -> None:
        # The student's deck passes the two strings in the order of the student's own card.
        strings = [*args, *kwargs.values()][:2]
        self.rank, self.suit = sorted(strings, key=_SUITS.__contains__)
        self.is_face_up = False

    @property
    def value(self) -> int:
        """The card's points, with 1 for an ace."""
        return _VALUES_BY_RANK[self.rank]

    def flip(self) -> None:
        """Turn the card over."""
        self.is_face_up = not self.is_face_up

    def __str__(self) -> str:
        return f"{self.suit}{self.rank}" if self.is_face_up else CARD_BACK


class ReferenceDeck:
    """A correct `Deck`."""

    STATE = frozenset(["__init__", "add_52_cards", "deal_card"])
    FIELDS = frozendict(cards=list)
    cards: Any = None
    shuffler = random.Random()

    def __init__(self, *args: bool, **kwargs: bool) -> None:
        self.cards = []
        self.add_52_cards()
        if any([*args, *kwargs.values()]):
            self.shuffle()

    def add_52_cards(self) -> None:
        """Add a new card of each suit and rank."""
        self.cards += [
            ReferenceCard(suit, rank) for suit in SUIT_SYMBOLS for rank in _VALUES_BY_RANK
        ]

    def shuffle(self) -> None:
        """Shuffle with the class's `shuffler`, which the tests replace."""
        type(self).shuffler.shuffle(self.cards)

    def deal_card(self) -> Any:
        """Remove and return the first card."""
        return self.cards.pop(0)

    @property
    def is_empty(self) -> bool:
        """Whether no card remains."""
        return not self.cards

    def __str__(self) -> str:
        return format_list(self.cards)


class ReferenceHand:
    """A correct `Hand`."""

    STATE = frozenset(["__init__", "add"])
    FIELDS = frozendict(cards=list)
    cards: Any = None

    def __init__(self) -> None:
        self.cards = []

    def add(self, card: Any) -> None:
        """Append `card`."""
        self.cards.append(card)

    def reveal_cards(self) -> None:
        """Turn every card face up."""
        for card in self.cards:
            if not card.is_face_up:
                card.flip()

    def contains_rank(self, rank: str) -> bool:
        """Return whether any card has `rank`."""
        return any(card.rank == rank for card in self.cards)

    def determine_value(self) -> int:
        """Return the best score."""
        return _convert_hand(self).score

    def busted(self) -> bool:
        """Return whether the score is over 21."""
        return _convert_hand(self).is_bust

    def __str__(self) -> str:
        return format_list(self.cards)


class ReferenceGame:
    """The methods of a correct `BlackjackGame` that its other methods call."""

    deck: Any
    player_hand: Any
    house_hand: Any

    def __str__(self) -> str:
        return f"Player: {self.player_hand}, House: {self.house_hand}"

    def deal_card_to(self, hand: Any, face_up: bool) -> None:
        """Move the top card to `hand`."""
        card = self.deck.deal_card()
        if face_up:
            card.flip()
        hand.add(card)

    def deal(self) -> None:
        """Deal two cards each, with the house's second card face down."""
        for is_first_card in (True, False):
            self.deal_card_to(self.player_hand, True)
            self.deal_card_to(self.house_hand, is_first_card)

    def player_turn(self) -> None:
        """Deal to the player until they stand or are bust."""
        while not self.player_hand.busted() and input("(H)it or (S)tand? ").lower() == "h":
            self.deal_card_to(self.player_hand, True)
            print(self)

    def house_turn(self) -> None:
        """Deal to the house until it has 17."""
        while self.house_hand.determine_value() < DEALER_STAND_SCORE:
            self.deal_card_to(self.house_hand, True)
            print(self)

    def determine_outcome(self) -> int:
        """Print and return the outcome, as cardkit's own game does."""
        game: Any = BlackjackGame()
        game.player_hand = _convert_hand(self.player_hand)
        game.house_hand = _convert_hand(self.house_hand)
        return int(game.determine_outcome())


def _convert_hand(hand: Any) -> Hand[Card]:
    """Return cardkit's hand of the same ranks."""
    return Hand(Card(card.rank, "Spades") for card in hand.cards)
