"""Custom implementations of the abstract classes work, and mistakes in them are rejected."""

import functools
import operator
from dataclasses import dataclass
from enum import Enum

import pytest
from pydantic import BaseModel

from cardkit import (
    AbstractCard,
    AbstractDeck,
    AbstractHand,
    Card,
    Deck,
    FlippableCard,
    Hand,
    IllegalStateError,
    InvalidValueError,
    Rank,
    Suit,
    ace_high,
    ace_low,
    by_suit,
    parse_cards,
)
from cardkit.svg import render
from tests.helpers import MinimalHand, format_codes

HAND_PROPERTIES = (
    "hard_score soft_score score is_bust is_soft is_blackjack num_cards dealer_showing"
)


class WithProperties(AbstractCard):
    def __init__(self, rank, suit):
        self._fields = rank, suit

    rank = property(lambda self: self._fields[0])
    suit = property(lambda self: self._fields[1])


class WithAttributes(AbstractCard):
    rank: Rank
    suit: Suit

    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit


def make_dataclass_card(base=AbstractCard, **options):
    @dataclass(**options)
    class WithFields(base):
        rank: Rank
        suit: Suit
        note: str = ""

    return WithFields


@pytest.mark.parametrize(
    "implementation",
    [
        WithProperties,
        WithAttributes,
        type("Child", (WithAttributes,), {}),
        make_dataclass_card(),
        make_dataclass_card(frozen=True),
        make_dataclass_card(frozen=True, slots=True),
        make_dataclass_card(make_dataclass_card()),
    ],
)
def test_rank_and_suit_may_be_properties_attributes_or_fields(implementation):
    custom, standard = implementation(Rank.ACE, Suit.CLUBS), Card("A", "Clubs")
    assert custom == standard
    assert standard == custom
    assert hash(custom) == hash(standard)
    assert custom != implementation(Rank.ACE, Suit.HEARTS)
    assert (str(custom), f"{custom:code}", custom.is_ace) == ("A of Clubs", "Ac", True)
    for card in (custom, FlippableCard(custom)):
        match card:
            case AbstractCard(rank, suit):
                assert (rank, suit) == (Rank.ACE, Suit.CLUBS)
            case _:
                pytest.fail("no match")


def test_wrapped_card_is_read_only():
    ace = Card("A", "s")
    assert FlippableCard(FlippableCard(ace)).card is ace
    with pytest.raises(AttributeError):
        FlippableCard(ace).card = Card("K", "s")


def test_missing_members_are_abstract():
    class RankOnly(AbstractCard):
        rank: Rank

    with pytest.raises(TypeError, match=r"abstract.*rank.*suit"):
        AbstractCard()
    with pytest.raises(TypeError, match=r"abstract.*suit"):
        RankOnly()


def test_annotated_member_that_is_never_set_raises():
    class Uninitialized(AbstractCard):
        rank: Rank
        suit: Suit

    with pytest.raises(AttributeError, match="Uninitialized declares 'rank' but has not set it"):
        str(Uninitialized())


def test_abstract_member_has_no_value_to_inherit():
    class Deferring(AbstractCard):
        rank = property(lambda self: super().rank)
        suit = Suit.CLUBS

    with pytest.raises(AttributeError, match="rank"):
        _ = Deferring().rank


def test_class_keywords_reach_other_bases():
    class Labelled:
        def __init_subclass__(cls, label):
            cls.label = label

    class Both(AbstractCard, Labelled, label="tarot"):
        pass

    assert Both.label == "tarot"


def test_field_named_value_does_not_change_the_text():
    @dataclass
    class Valued(AbstractCard):
        rank: Rank
        suit: Suit
        value: int = 0

    assert str(Valued(Rank.KING, Suit.SPADES, 13)) == "K of Spades"


@pytest.mark.parametrize(
    "wrap", [lambda function: function, staticmethod, classmethod, functools.cache]
)
@pytest.mark.parametrize(
    ("base", "name"),
    [
        *((AbstractCard, name) for name in ("rank", "suit", "value", "blackjack_score", "is_ace")),
        *((AbstractHand, name) for name in HAND_PROPERTIES.split()),
        (AbstractDeck, "is_empty"),
        (FlippableCard, "is_face_up"),
        (Deck, "top"),
    ],
)
def test_missing_property_decorator_is_rejected_at_the_class_statement(base, name, wrap):
    body = {name: wrap(lambda self: False)}
    for bases, namespace in [((base,), body), ((type("Mixin", (), body), base), {})]:
        with pytest.raises(TypeError, match=rf"Custom\.{name} is a method.*@property"):
            type("Custom", bases, namespace)


@pytest.mark.parametrize("member", [property(bool), functools.cached_property(bool), True])
def test_any_non_callable_member_can_override_a_property(member):
    assert type("Custom", (Card,), {"is_ace": member})(5, "s").is_ace is True


@dataclass(frozen=True)
class MyCard(AbstractCard):
    rank: Rank
    suit: Suit


@pytest.mark.parametrize(
    "operation",
    [
        *map(operator.attrgetter, ["value", "blackjack_score", "is_ace"]),
        *(str, "{:code}".format, "{:name}".format, render, ace_high, ace_low, by_suit),
        FlippableCard,
        lambda card: Card("A", "s") == card,
        hash,
        lambda card: Hand([card]),
        lambda card: MinimalHand([card]).score,
        lambda card: Deck([card, MyCard("2", "Clubs")]),
        lambda card: Deck().append(card),
    ],
)
@pytest.mark.parametrize(
    ("rank", "suit", "field"),
    [("Ace", "Spades", "rank"), (1, "Spades", "rank"), ([], "Spades", "rank"), ("A", "S", "suit")],
)
def test_invalid_rank_or_suit_is_named_by_every_operation(operation, rank, suit, field):
    with pytest.raises(TypeError, match=rf"MyCard\.{field} must be a {field.title()}"):
        operation(MyCard(rank, suit))


@pytest.mark.parametrize("rank", ["A", Enum("Pip", {"ONE": "A"}, type=str).ONE])
def test_string_equal_to_a_rank_or_suit_is_accepted(rank):
    ace = MyCard(rank, "Spades")
    assert (str(ace), f"{ace:symbol}", Hand([ace]).score) == ("A of Spades", "A♠", 11)
    assert {ace} == {Card("A", "s")}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("frozen", [False, True])
def test_pydantic_model_must_list_the_card_base_first(frozen):
    class CardFirst(AbstractCard, BaseModel, frozen=frozen):
        suit: Suit
        rank: Rank
        owner: str = ""

    assert {CardFirst(rank="A", suit="Spades")} == {Card("A", "s")}
    with pytest.raises(TypeError, match="put BaseModel after the card class"):

        class ModelFirst(BaseModel, AbstractCard, frozen=frozen):
            suit: Suit
            rank: Rank


class MyDeck(AbstractDeck):
    def reset_deck(self):
        self.cards = parse_cards("2s 3s 4s 5s 6s 7s")

    __init__ = shuffle = reset_deck

    def draw_card(self):
        return self.cards.pop(0)

    def __len__(self):
        return len(self.cards)


def test_custom_deck_inherits_draw_cards_and_deal():
    deck = MyDeck()
    assert format_codes(deck.draw_cards(1)) == "2s"
    assert [format_codes(hand) for hand in deck.deal(2, each=2)] == ["3s 5s", "4s 6s"]
    for call, error in [
        (lambda: deck.draw_cards(2), IllegalStateError),
        (lambda: deck.deal(2, each=1), IllegalStateError),
        (lambda: deck.draw_cards(-1), InvalidValueError),
    ]:
        with pytest.raises(error):
            call()
    assert format_codes(deck.cards) == "7s"


def test_custom_card_is_not_equal_to_its_text_or_fields():
    card = WithAttributes(Rank.ACE, Suit.SPADES)
    assert card not in ["A of Spades", (Rank.ACE, Suit.SPADES), None]


def test_custom_hand_is_searched_by_card_equality():
    hand = MinimalHand(parse_cards("As Kd"))
    assert WithAttributes(Rank.KING, Suit.DIAMONDS) in hand
    assert Card("K", "Clubs") not in hand


def test_sort_keys_order_custom_cards():
    cards = [WithAttributes(card.rank, card.suit) for card in parse_cards("2d Ah 3s Kh")]
    assert format_codes(sorted(cards, key=by_suit)) == "3s Kh Ah 2d"
    assert format_codes(sorted(cards, key=ace_high)) == "2d 3s Kh Ah"
    assert format_codes(sorted(cards, key=ace_low)) == "Ah 2d 3s Kh"
