import copy
import operator
import pickle
import random
from collections import Counter

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from cardkit import (
    AbstractDeck,
    Card,
    Deck,
    FlippableCard,
    IllegalStateError,
    InvalidValueError,
    JavaRandom,
    Joker,
    Pile,
    parse_cards,
)
from tests.helpers import format_codes

NEW_DECK = [Card(rank, suit) for rank in "23456789TJQKA" for suit in "shcd"]


def test_new_deck_is_in_hw8_order():
    deck = Deck()
    assert [deck.draw_card() for _ in range(52)] == NEW_DECK
    assert deck.is_empty
    with pytest.raises(IllegalStateError, match="empty Deck"):
        deck.draw_card()


def test_text_gives_the_card_count():
    deck = Deck(parse_cards("As"))
    assert (str(Deck()), str(deck)) == ("Deck has 52 cards", "Deck has 1 cards")
    assert (repr(deck), f"{deck:code}") == ("<Deck has 1 cards>", "As")
    assert f"{deck:>17}" == " Deck has 1 cards"


def test_minimal_subclass_inherits_derived_members():
    class Sized(AbstractDeck):
        reset_deck = shuffle = draw_card = None
        size = 1

        def __len__(self):
            return self.size

    deck = Sized()
    assert (deck.is_empty, f"{deck:<17}") == (False, "Deck has 1 cards ")
    with pytest.raises(InvalidValueError, match="only padding"):
        format(deck, "code")
    deck.size = 0
    assert deck.is_empty


def test_pack_may_be_custom_or_repeated():
    pack = parse_cards("9s Js")
    deck = Deck(iter(pack), packs=2, shuffled=True)
    deck.draw_card()
    deck.reset_deck()
    assert format_codes(deck) == "9s Js 9s Js"
    assert len(Deck([])) == 0
    assert len(Deck(packs=1000)) == 52_000


def test_jokers_follow_each_pack_in_alternate_colors():
    deck = Deck(parse_cards("As"), jokers=3, packs=2, shuffled=True)
    deck.reset_deck()
    assert format_codes(deck) == "As RJ BJ RJ As RJ BJ RJ"
    assert list(Deck(jokers=1, packs=2)) == [*NEW_DECK, Joker.RED] * 2


@pytest.mark.parametrize("deck", [Deck(jokers=1), Deck([Joker.RED, *NEW_DECK])])
def test_deck_with_a_joker_in_its_pack_accepts_jokers(deck):
    deck.remove(Joker.RED)
    deck.insert(1, Joker.BLACK)
    assert (len(deck), deck.index(Joker.BLACK)) == (53, 1)


@pytest.mark.parametrize(
    ("jokers", "invalid_item"), [(0, "As"), (0, None), (0, Joker.RED), (2, "RJ"), (2, 7)]
)
@pytest.mark.parametrize(
    "add_item",
    [
        lambda deck, item: deck.append(item),
        lambda deck, item: deck.insert(3, item),
        lambda deck, item: deck.extend([NEW_DECK[0], item]),
        lambda deck, item: deck.put_top([NEW_DECK[0], item]),
        lambda deck, item: deck.put_bottom([NEW_DECK[0], item]),
        lambda deck, item: operator.iadd(deck, [NEW_DECK[0], item]),
        lambda deck, item: operator.setitem(deck, 0, item),
        lambda deck, item: operator.setitem(deck, slice(2), [NEW_DECK[0], item]),
    ],
)
def test_every_method_that_adds_rejects_a_non_card(add_item, jokers, invalid_item):
    deck = Deck(jokers=jokers)
    with pytest.raises(TypeError, match="expected a card"):
        add_item(deck, invalid_item)
    assert list(deck) == list(Deck(jokers=jokers))


def test_each_pack_has_separate_flippable_cards():
    original_cards = list(map(FlippableCard, NEW_DECK))
    deck = Deck(original_cards, packs=3)
    deck[52].flip()
    assert [index for index, card in enumerate(deck) if card.is_face_up] == [52]
    assert deck.top is original_cards[0]
    assert list(deck) == NEW_DECK * 3


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"packs": 0}, InvalidValueError, "packs must be from 1 to 1,000"),
        ({"packs": 1001}, InvalidValueError, "1,000"),
        ({"packs": 2.0}, TypeError, "packs must be an int, not float"),
        ({"packs": True}, TypeError, "not bool"),
        ({"jokers": -1}, InvalidValueError, "jokers must be from 0 to 100"),
        ({"jokers": True}, TypeError, "jokers must be an int, not bool"),
        ({"seed": -1}, InvalidValueError, "seed must be from 0"),
        ({"seed": 2**64}, InvalidValueError, "seed"),
        ({"seed": "7"}, TypeError, "seed"),
        ({"seed": 0, "shuffler": JavaRandom(1)}, InvalidValueError, "not both"),
        ({"shuffler": 7}, TypeError, "shuffle"),
        ({"cards": "As Kd"}, TypeError, "parse_cards"),
        ({"cards": [1]}, TypeError, "expected a card"),
    ],
)
def test_invalid_arguments_are_rejected(arguments, error, message):
    with pytest.raises(error, match=message):
        Deck(**arguments)


def test_reset_does_not_rewind_the_generator():
    deck = Deck(shuffled=True, seed=1)
    first = list(deck)
    deck.reset_deck()
    assert list(deck) == NEW_DECK
    deck.shuffle()
    assert list(deck) != first


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda pile: pickle.loads(pickle.dumps(pile))]
)
@pytest.mark.parametrize("pile_class", [Deck, Pile])
def test_copies_shuffle_identically_only_if_seeded(duplicate, pile_class):
    for options in ({"seed": 3}, {"shuffler": JavaRandom(3)}, {"shuffler": random.Random(3)}):
        original = pile_class(NEW_DECK, **options)
        duplicated = duplicate(original)
        original.shuffle()
        duplicated.shuffle()
        assert list(duplicated) == list(original) != NEW_DECK
    for options in ({}, {"shuffler": random.SystemRandom()}):
        duplicated = duplicate(pile_class(NEW_DECK, **options))
        duplicated.shuffle()
        assert list(duplicated) != NEW_DECK


def test_shallow_copy_is_independent():
    deck = Deck()
    assert copy.copy(deck).draw_card() == NEW_DECK[0]
    assert len(deck) == 52


class DeckMachine(RuleBasedStateMachine):
    """Compares a deck with a list, and checks that a second deck is unaffected."""

    def __init__(self):
        super().__init__()
        self.deck, self.control_deck = Deck(seed=5), Deck(seed=5)
        self.model, self.drawn_cards = list(NEW_DECK), []

    def check_draw(self, n, call):
        if n > len(self.model):
            with pytest.raises(IllegalStateError):
                call()
        else:
            assert call() == self.model[:n]
            self.drawn_cards += self.model[:n]
            del self.model[:n]

    @rule()
    def draw_one(self):
        self.check_draw(1, lambda: [self.deck.draw_card()])

    @rule(n=st.integers(0, 53))
    def draw_many(self, n):
        self.check_draw(n, lambda: self.deck.draw_cards(n))

    @rule()
    def draw_all(self):
        self.draw_many(len(self.model))

    @rule(hands=st.integers(1, 5), cards_per_hand=st.integers(0, 14))
    def deal(self, hands, cards_per_hand):
        def deal_and_flatten():
            dealt = self.deck.deal(hands, each=cards_per_hand)
            return [card for dealing_round in zip(*dealt, strict=True) for card in dealing_round]

        self.check_draw(hands * cards_per_hand, deal_and_flatten)

    @rule(n=st.integers(0, 6), on_top=st.booleans())
    def put_back(self, n, on_top):
        returned, self.drawn_cards = self.drawn_cards[:n], self.drawn_cards[n:]
        (self.deck.put_top if on_top else self.deck.put_bottom)(returned)
        self.model = returned + self.model if on_top else self.model + returned

    @rule(on_top=st.booleans())
    def put_invalid_item(self, on_top):
        with pytest.raises(TypeError):
            (self.deck.put_top if on_top else self.deck.put_bottom)([NEW_DECK[0], "Kd"])

    @rule(card=st.sampled_from(NEW_DECK))
    def remove(self, card):
        if card in self.model:
            self.deck.remove(card)
            self.model.remove(card)
            self.drawn_cards.append(card)
        else:
            with pytest.raises(InvalidValueError):
                self.deck.remove(card)

    @rule(n=st.integers(0, 53))
    def cut(self, n):
        if n > len(self.model):
            with pytest.raises(IllegalStateError):
                self.deck.cut(n)
        else:
            self.deck.cut(n)
            self.model = self.model[n:] + self.model[:n]

    @rule()
    def shuffle(self):
        self.deck.shuffle()
        self.model = list(self.deck)

    @rule()
    def reset(self):
        self.deck.reset_deck()
        self.model, self.drawn_cards = list(NEW_DECK), []

    @invariant()
    def check_no_card_is_lost_or_duplicated(self):
        assert list(self.deck) == self.model
        assert Counter([*self.deck, *self.drawn_cards]) == Counter(NEW_DECK)
        assert (len(self.deck), self.deck.is_empty) == (len(self.model), not self.model)

    def teardown(self):
        assert list(self.control_deck) == NEW_DECK
        self.control_deck.shuffle()
        assert list(self.control_deck) == list(Deck(shuffled=True, seed=5))


TestDeckMachine = DeckMachine.TestCase


@pytest.mark.parametrize("face_up", [False, True])
def test_reset_restores_the_orientation_of_each_card(face_up):
    deck = Deck((FlippableCard(card, face_up=face_up) for card in Deck()), packs=2)
    for _ in range(2):
        drawn = deck.draw_cards(60)
        for card in [*drawn, *deck]:
            card.flip()
        deck.reset_deck()
        assert [card.is_face_up for card in deck] == [face_up] * 104
        assert [card.is_face_up for card in drawn] == [not face_up] * 60


def test_copies_do_not_share_flippable_cards_after_a_reset():
    deck = Deck(map(FlippableCard, NEW_DECK))
    duplicate = deck.copy()
    deck.reset_deck()
    duplicate.reset_deck()
    deck.top.flip()
    assert not duplicate.top.is_face_up


@pytest.mark.parametrize("base", [Deck, Pile])
def test_every_draw_goes_through_draw_card(base):
    class Counting(base):
        draw_count = 0

        def draw_card(self):
            self.draw_count += 1
            return super().draw_card()

    deck = Counting(NEW_DECK)
    deck.deal(2, each=2)
    deck.draw_cards(3)
    assert deck.draw_count == 7
    deck.draw_all()
    assert deck.draw_count == 52


class SpanishDeck(Deck):
    def reset_deck(self):
        super().reset_deck()
        self.remove_cards(parse_cards("Ts Th Tc Td"))


def test_constructor_calls_reset_deck_and_then_shuffles():
    expected = [card for card in NEW_DECK if card.rank != "10"]
    assert list(SpanishDeck()) == expected
    assert SpanishDeck(shuffled=True, seed=1) == Pile(expected, shuffled=True, seed=1)


def test_restoring_a_save_does_not_call_reset_deck():
    restored = SpanishDeck.from_json(Deck().to_json())
    assert (type(restored), list(restored)) == (SpanishDeck, NEW_DECK)
