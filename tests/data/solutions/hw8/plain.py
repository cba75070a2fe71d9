"""The starter, filled in as a first-year student would."""

import random

from cardkit import IllegalStateError
from cardkit.homework import HW8Card, HW8Deck, HW8Hand

VALUES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
SUITS = ["Spades", "Hearts", "Clubs", "Diamonds"]


class Card(HW8Card):
    def __init__(self, value: str, suit: str) -> None:
        self._value = value
        self._suit = suit

    @property
    def suit(self) -> str:
        return self._suit

    @property
    def value(self) -> str:
        return self._value

    @property
    def blackjack_score(self) -> int:
        if self._value == "A":
            return 1
        if self._value in ("J", "Q", "K"):
            return 10
        return int(self._value)

    @property
    def is_ace(self) -> bool:
        return self._value == "A"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Card):
            return False
        return self._value == other._value and self._suit == other._suit

    def __str__(self) -> str:
        return f"{self._value} of {self._suit}"


class Hand(HW8Hand):
    def __init__(self) -> None:
        self.cards = []

    def add_card(self, card: HW8Card) -> None:
        self.cards.append(card)

    @property
    def hard_score(self) -> int:
        return sum(card.blackjack_score for card in self.cards)

    @property
    def soft_score(self) -> int:
        return self.hard_score + 10 * any(card.is_ace for card in self.cards)

    @property
    def score(self) -> int:
        return self.soft_score if self.soft_score <= 21 else self.hard_score

    @property
    def is_bust(self) -> bool:
        return self.hard_score > 21

    @property
    def num_cards(self) -> int:
        return len(self.cards)

    @property
    def dealer_showing(self) -> HW8Card:
        return self.cards[1]

    def __str__(self) -> str:
        return ", ".join(str(card) for card in self.cards)


class Deck(HW8Deck):
    def __init__(self) -> None:
        self.reset_deck()

    def reset_deck(self) -> None:
        self.cards = [Card(value, suit) for value in VALUES for suit in SUITS]

    def shuffle(self) -> None:
        random.shuffle(self.cards)

    def draw_card(self) -> HW8Card:
        if not self.cards:
            raise IllegalStateError("the deck is empty")
        return self.cards.pop(0)

    def __str__(self) -> str:
        return f"Deck has {len(self.cards)} cards"
