"""Private lists, running totals, a deck kept bottom first, and prints and pauses left in."""

import random
import time

from cardkit import IllegalStateError
from cardkit.homework import HW8Card, HW8Deck, HW8Hand


class Card(HW8Card):
    VALUES = ("A", "K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3", "2")

    def __init__(self, value, suit):
        self.pair = (value, suit)

    @property
    def suit(self):
        return self.pair[1]

    @property
    def value(self):
        return self.pair[0]

    @property
    def blackjack_score(self):
        return 1 if self.is_ace else min(14 - Card.VALUES.index(self.value), 10)

    @property
    def is_ace(self):
        return self.value == "A"

    def __eq__(self, other):
        return self.pair == other.pair if type(other) is Card else NotImplemented

    def __str__(self):
        return " of ".join(self.pair)


class Hand(HW8Hand):
    def __init__(self):
        self._cards = []
        self._total = 0
        self._bonus = 0

    def add_card(self, card):
        assert isinstance(card, Card)
        self._cards.append(card)
        self._total += card.blackjack_score
        if card.pair[0] == "A":
            self._bonus = 10

    @property
    def hard_score(self):
        return self._total

    @property
    def soft_score(self):
        return self._total + self._bonus

    @property
    def score(self):
        return self.soft_score if self._total <= 11 else self._total

    @property
    def is_bust(self):
        return self.hard_score > 21 and self.soft_score > 21

    @property
    def num_cards(self):
        return len(self._cards)

    @property
    def dealer_showing(self):
        return self._cards[1]

    def __str__(self):
        text = ""
        for card in self._cards:
            text += str(card) + ", "
        return text[:-2]


class Deck(HW8Deck):
    def __init__(self):
        self.suits = ["Diamonds", "Clubs", "Hearts", "Spades"]
        self.reset_deck()

    def reset_deck(self):
        self._pile = []
        for value in Card.VALUES:
            for suit in self.suits:
                self._pile.append(Card(value, suit))

    def shuffle(self):
        for i in range(len(self._pile)):
            j = random.randint(0, i)
            self._pile[i], self._pile[j] = self._pile[j], self._pile[i]

    def draw_card(self):
        if len(self._pile) == 0:
            raise IllegalStateError("no cards")
        print("Drawing ♠ ...")
        time.sleep(0.5)
        return self._pile.pop()

    def __str__(self):
        return "Deck has " + str(len(self._pile)) + " cards"
