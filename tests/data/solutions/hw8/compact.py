"""Dataclasses, a deque and a generator of its own."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from random import SystemRandom

from cardkit import IllegalStateError, Rank, Suit
from cardkit.homework import HW8Card, HW8Deck, HW8Hand


@dataclass(frozen=True)
class Card(HW8Card):
    value: str
    suit: str

    blackjack_score = property(
        lambda c: {"A": 1, "J": 10, "Q": 10, "K": 10}.get(c.value) or int(c.value)
    )
    is_ace = property(lambda c: c.rank is Rank.ACE)

    def __str__(self):
        return f"{self.rank} of {self.suit}"


@dataclass
class Hand(HW8Hand):
    cards: list[HW8Card] = field(default_factory=list)

    def add_card(self, card):
        self.cards = [*self, card]

    hard_score = property(lambda h: sum(card.blackjack_score for card in h))
    soft_score = property(lambda h: h.hard_score + (10 if h.contains_rank("A") else 0))
    score = property(lambda h: h.hard_score if h.soft_score > 21 else h.soft_score)
    is_bust = property(lambda h: h.score > 21)
    num_cards = property(len)
    dealer_showing = property(lambda h: list(h)[1])

    def __str__(self):
        return ", ".join(map(str, self))


class Deck(HW8Deck):
    def __init__(self):
        super().__init__()
        self.reset_deck()

    def reset_deck(self):
        self.cards = deque(Card(rank, suit) for rank in Rank for suit in Suit)

    def shuffle(self):
        self.cards = deque(SystemRandom().sample(list(self.cards), len(self)))

    def draw_card(self):
        if self.is_empty:
            raise IllegalStateError
        return self.cards.popleft()

    def __str__(self):
        return f"Deck has {len(self)} cards"
