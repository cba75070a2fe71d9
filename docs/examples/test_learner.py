"""The contract suites for the classes in learner.py. Usage: pytest test_learner.py."""

from learner import MyCard, MyDeck, MyHand

from cardkit import Rank, Suit
from cardkit.testing.contracts import CardContract, DeckContract, HandContract


class TestMyCard(CardContract):
    """Checks every requirement of a card."""

    def make_card(self, rank: Rank, suit: Suit) -> MyCard:
        return MyCard(rank, suit)


class TestMyHand(HandContract):
    """Checks every requirement of a hand."""

    def make_hand(self) -> MyHand:
        return MyHand()


class TestMyDeck(DeckContract):
    """Checks every requirement of a deck."""

    def make_deck(self) -> MyDeck:
        return MyDeck()
