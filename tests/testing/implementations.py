"""Minimal correct classes, and helpers that run a contract on a modified copy of one."""

import random

from cardkit import AbstractCard, AbstractDeck, Deck, IllegalStateError, Rank, Suit
from cardkit.testing.contracts import CardContract, DeckContract, HandContract
from tests.helpers import MinimalHand

SPANISH_PACK = [card for card in Deck() if card.rank != Rank.TEN]


class MinimalCard(AbstractCard):
    rank: Rank
    suit: Suit

    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit


class MinimalDeck(AbstractDeck):
    def __init__(self):
        self.random = random.Random(1)
        self.cards = list(Deck())

    def reset_deck(self):
        self.cards = list(Deck())

    def shuffle(self):
        self.random.shuffle(self.cards)

    def draw_card(self):
        if not self.cards:
            raise IllegalStateError
        return self.cards.pop(0)

    def __len__(self):
        return len(self.cards)


def make_suite(base_class, **members):
    """Return a contract for a subclass of `base_class` that has `members`."""
    contract_class, factory_name = {
        MinimalCard: (CardContract, "make_card"),
        MinimalHand: (HandContract, "make_hand"),
        MinimalDeck: (DeckContract, "make_deck"),
    }[base_class]
    suite = contract_class()
    setattr(suite, factory_name, type("Modified", (base_class,), members))
    return suite


def list_test_names(suite):
    return [name for name in dir(suite) if name.startswith("test_")]


def collect_failures(suite):
    """Run every test of `suite`, and return the failure messages."""
    messages = []
    for test_name in list_test_names(suite):
        try:
            getattr(suite, test_name)()
        except AssertionError as error:
            messages.append(str(error))
    return messages
