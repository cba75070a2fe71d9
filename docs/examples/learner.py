"""A minimal custom card, hand and deck. Run this file to play; test_learner.py checks them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from cardkit import AbstractCard, AbstractDeck, AbstractHand, IllegalStateError, Rank, Suit
from cardkit.reference import HW8Game


@dataclass(frozen=True)
class MyCard(AbstractCard):
    """A card whose two abstract members are dataclass fields."""

    rank: Rank
    suit: Suit


class MyHand(AbstractHand[MyCard]):
    """A hand that stores its cards in a list, and inherits all scoring."""

    def __init__(self) -> None:
        self.cards: list[MyCard] = []

    def add_card(self, card: MyCard) -> None:
        self.cards.append(card)

    def __iter__(self) -> Iterator[MyCard]:
        return iter(self.cards)

    def __len__(self) -> int:
        return len(self.cards)


class MyDeck(AbstractDeck[MyCard]):
    """A deck that stores its cards in a list, with the top card at index 0."""

    def __init__(self) -> None:
        self.reset_deck()

    def reset_deck(self) -> None:
        self.cards = [MyCard(rank, suit) for rank in Rank for suit in Suit]

    def shuffle(self) -> None:
        random.shuffle(self.cards)

    def draw_card(self) -> MyCard:
        if self.is_empty:
            raise IllegalStateError("the deck is empty")
        return self.cards.pop(0)

    def __len__(self) -> int:
        return len(self.cards)


if __name__ == "__main__":
    deck = MyDeck()
    deck.shuffle()
    HW8Game(deck, new_hand=MyHand).play_game()
