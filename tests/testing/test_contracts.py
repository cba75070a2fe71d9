"""Correct classes pass the contracts, for any pack, and setup mistakes are explained."""

import re

import pytest

from cardkit import (
    AbstractCard,
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    Joker,
    Rank,
    parse_cards,
)
from cardkit.testing.contracts import CardContract, DeckContract, HandContract
from tests.helpers import MinimalHand
from tests.testing.implementations import (
    SPANISH_PACK,
    MinimalCard,
    MinimalDeck,
    collect_failures,
    list_test_names,
    make_suite,
)


class TestCard(CardContract):
    make_card = Card


class TestFlippableCard(CardContract):
    def make_card(self, rank, suit):
        return FlippableCard(Card(rank, suit), face_up=True)


class TestHand(HandContract):
    make_hand = Hand


class TestFlippableHand(HandContract):
    make_hand = FlippableHand
    make_card = TestFlippableCard.make_card


class TestDeck(DeckContract):
    def make_deck(self):
        return Deck(seed=1)


class TestDeckWithJokers(DeckContract):
    pack = parse_cards("RJ As BJ Kd RJ", jokers=True)

    def make_deck(self):
        return Deck(parse_cards("As Kd"), jokers=3, seed=1)

    def test_red_and_black_jokers_are_distinguished(self):
        self.pack = parse_cards("RJ As BJ Kd BJ", jokers=True)
        with pytest.raises(AssertionError, match="missing: Black Joker; extra: Red Joker"):
            self.test_a_new_deck()


@pytest.mark.parametrize("base_class", [MinimalCard, MinimalHand, MinimalDeck])
def test_minimal_classes_pass(base_class):
    assert collect_failures(make_suite(base_class)) == []


def test_deck_of_unhashable_cards_passes():
    card_class = type("UnhashableCard", (MinimalCard,), {"__hash__": None})
    pack = [card_class(card.rank, card.suit) for card in Deck()]
    suite = DeckContract()
    suite.make_deck = lambda: Deck(pack, seed=1)
    assert collect_failures(suite) == []


# Packs other than the standard 52


class SpanishCard(MinimalCard):
    def __init__(self, rank, suit):
        if rank == Rank.TEN:
            raise ValueError("a Spanish pack has no tens")
        super().__init__(rank, suit)


@pytest.mark.parametrize("codes", ["", "As", "As As", "As Kd", "As As As Kd"])
def test_deck_with_tiny_pack_passes(codes):
    suite = DeckContract()
    suite.pack = parse_cards(codes)
    suite.make_deck = lambda: Deck(suite.pack, seed=1)
    assert collect_failures(suite) == []


def test_deck_with_undeclared_pack_is_told_to_set_pack():
    suite = DeckContract()
    suite.make_deck = lambda: Deck(SPANISH_PACK, seed=1)
    messages = collect_failures(suite)
    assert len(messages) == len(list_test_names(suite)) - 1  # The class itself is correct.
    assert all(re.search(r"expected 52, got 48\nFix: .* set pack", text) for text in messages)
    suite.pack = SPANISH_PACK
    assert collect_failures(suite) == []


def test_card_class_without_tens_passes_once_pack_is_set():
    suite = CardContract()
    suite.make_card = SpanishCard
    (message,) = set(collect_failures(suite))
    assert re.search(r"10 of Spades: raised ValueError.*\nFix: .* set pack", message)
    suite.pack = [*SPANISH_PACK, *SPANISH_PACK, Joker.RED]
    assert collect_failures(suite) == []


def test_hand_of_cards_without_tens_is_checked_once_pack_is_set():
    suite = make_suite(MinimalHand, is_bust=property(lambda hand: hand.score >= 21))
    suite.make_card = SpanishCard
    with pytest.raises(AssertionError, match=r"10 of Spades: raised .*\nFix: .* set pack"):
        suite.test_score()
    suite.pack = SPANISH_PACK
    (message,) = collect_failures(suite)
    assert "[J of Spades, A of Spades]: expected False, got True" in message


@pytest.mark.parametrize("base_class", [MinimalCard, MinimalHand])
@pytest.mark.parametrize("pack", [[], [Joker.RED]])
def test_pack_without_cards_cannot_pass_vacuously(base_class, pack):
    suite = make_suite(base_class)
    suite.pack = pack
    with pytest.raises(AssertionError, match="pack contains at least one card"):
        suite.test_text()


# Mistakes in setting up a contract


@pytest.mark.parametrize(
    ("contract_class", "noun"),
    [(CardContract, "card"), (HandContract, "hand"), (DeckContract, "deck")],
)
def test_missing_factory_or_base_class_is_named(contract_class, noun):
    suite = contract_class()
    run_test = getattr(suite, f"test_is_an_abstract_{noun}")
    with pytest.raises(AssertionError, match=f"implement make_{noun}"):
        run_test()
    setattr(suite, f"make_{noun}", lambda *_: object())
    with pytest.raises(AssertionError, match=f"does not subclass Abstract{noun.title()}"):
        run_test()


@pytest.mark.parametrize(
    ("annotations", "expected_line"), [({}, "rank: Rank"), ({"rank": Rank}, "suit: Suit")]
)
def test_undeclared_card_field_is_explained(annotations, expected_line):
    members = {"__init__": MinimalCard.__init__, "__annotations__": annotations}
    suite = CardContract()
    suite.make_card = type("UndeclaredCard", (AbstractCard,), members)
    with pytest.raises(AssertionError, match=f"in __init__ is not enough.*`{expected_line}`"):
        suite.test_value()


def test_failing_hand_is_shrunk_to_low_cards():
    score = property(lambda hand: Hand(hand).score + (len(hand) == 7))
    with pytest.raises(AssertionError, match=r"\[([23] of \w+, ){6}[23] of \w+\]"):
        make_suite(MinimalHand, score=score).test_score()
