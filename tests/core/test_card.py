import copy
import operator
import os
import pickle
import unicodedata
from unittest import mock

import numpy as np
import pytest

from cardkit import (
    Card,
    Deck,
    FlippableCard,
    InvalidValueError,
    Joker,
    Pile,
    Rank,
    Suit,
    format_cards,
)
from tests.helpers import run_python

ORDERINGS = [operator.lt, operator.le, operator.gt, operator.ge]


@pytest.mark.parametrize("text", ["2 of Hearts", "A of Clubs", "A of Spades", "2 of Diamonds"])
def test_text_matches_hw8_examples(text):
    value, suit = text.split(" of ")
    card = Card(value, suit)
    assert (str(card), card.value, card.suit) == (text, value, suit)
    assert type(card.value) is str


def test_points_and_is_ace_follow_the_rank():
    cards = [Card(value, "Clubs") for value in ["A", *"23456789", "10", *"JQK"]]
    assert [card.blackjack_score for card in cards] == [*range(1, 11), 10, 10, 10]
    assert [card.is_ace for card in cards] == [True] + [False] * 12


@pytest.mark.parametrize("ordering", ORDERINGS)
def test_ranks_are_ordered_from_two_to_ace(ordering):
    ranks = [Rank(value) for value in [*"23456789", "10", *"JQKA"]]
    for left_index, left in enumerate(ranks):
        for right_index, right in enumerate(ranks):
            assert ordering(left, right) == ordering(left_index, right_index)


@pytest.mark.parametrize("ordering", ORDERINGS)
@pytest.mark.parametrize("pair", [(Rank.TEN, "9"), ("9", Rank.TEN), (Card("2", "s"),) * 2])
def test_strings_and_cards_cannot_be_ordered(ordering, pair):
    with pytest.raises(TypeError):
        ordering(*pair)


@pytest.mark.parametrize("rank", [Rank.TEN, "10", "t", " Ten ", "0"])
@pytest.mark.parametrize("suit", [Suit.HEARTS, "H", "heart", "♡", "♥\ufe0f", ":hearts:"])
def test_card_accepts_any_spelling(rank, suit):
    card = Card(rank, suit)
    assert card.rank is Rank.TEN
    assert card.suit is Suit.HEARTS
    assert Rank(rank) is Rank(10) is Rank.TEN
    assert Suit(suit) is Suit.HEARTS


@pytest.mark.parametrize("spelling", ["Red", "red", "RJ", " Red Joker", "joker_red", "🂿"])
def test_joker_accepts_any_spelling(spelling):
    assert Joker(spelling) is Joker.RED


@pytest.mark.parametrize("enum_class", [Rank, Suit, Joker])
@pytest.mark.parametrize("value", ["joker", "", None, 2.0, True, 15])
def test_unknown_enum_value_raises_value_error(enum_class, value):
    with pytest.raises(ValueError, match=r"no such|not a valid|from 1 to 14"):
        enum_class(value)


@pytest.mark.parametrize(
    ("rank", "suit", "error", "message"),
    [
        ("Hearts", "2", InvalidValueError, r"swapped; write Card\('2', 'Hearts'\)"),
        (Suit.CLUBS, Rank.ACE, InvalidValueError, "swapped"),
        ("11", "Hearts", InvalidValueError, "no such rank: '11'"),
        ("Clubs", "Hearts", InvalidValueError, "no such rank: 'Clubs'"),
        ("2", "3", InvalidValueError, "no such suit: '3'"),
        (2.0, "Hearts", TypeError, "rank must be a Rank, a str or an int, not float"),
        (["2"], "Hearts", TypeError, "rank must be a Rank, a str or an int, not list"),
        (True, "Hearts", TypeError, "not bool"),
        (0, "Hearts", InvalidValueError, "from 1 to 14"),
        (15, "Hearts", InvalidValueError, "from 1 to 14"),
        ("2", None, TypeError, "suit must be a Suit or a str, not NoneType"),
    ],
)
def test_invalid_arguments_are_rejected(rank, suit, error, message):
    with pytest.raises(error, match=message):
        Card(rank, suit)


@pytest.mark.parametrize("name", ["rank", "suit", "value", "blackjack_score", "is_ace", "anything"])
def test_card_is_immutable(name):
    card = Card("A", "s")
    with pytest.raises(AttributeError):
        setattr(card, name, "K")
    with pytest.raises(AttributeError):
        delattr(card, name)


def test_card_supports_pickle_copy_repr_and_match():
    card = Card("Q", "d")
    assert pickle.loads(pickle.dumps(card)) == copy.copy(card) == copy.deepcopy(card) == card
    assert eval(repr(card)) == card
    match card:
        case Card(Rank.QUEEN, suit):
            assert suit is Suit.DIAMONDS
        case _:
            pytest.fail("no match")


def test_equality_needs_same_rank_and_suit():
    assert Card("A", "s") != Card("A", "h")
    assert Card("A", "s") != Card("K", "s")
    assert Card("A", "s").__eq__("A of Spades") is NotImplemented
    assert len({hash(card) for card in Deck(packs=2)}) == 52


def test_named_formats_give_expected_text():
    card = Card("10", "Hearts")
    specs = ["name", "code", "symbol", "outline", "letters", "glyph", ">14", ""]
    expected = ["Ten of Hearts", "Th", "10♥", "♡10", "H10", "🂺", "  10 of Hearts", "10 of Hearts"]
    assert [format(card, spec) for spec in specs] == expected
    with pytest.raises(InvalidValueError, match=r"unknown format 'short'.*name, code"):
        format(card, "short")


def test_padding_precedes_the_format_name():
    ace, face_down = Card("A", "s"), FlippableCard(Card("A", "s"))
    assert f"{ace:>4symbol}|{face_down:-<4code}|{Joker.RED:^4code}|" == "  A♠|??--| RJ |"
    assert f"{Pile([ace, face_down]):>8code}|{face_down:>15}" == "  As, ??| face-down card"
    for spec in ("symbol>4", "xcode", "codecode"):
        with pytest.raises(InvalidValueError, match="padding first"):
            format(ace, spec)


def test_symbols_agree_with_unicode():
    for card in Deck():
        suit = card.suit.upper().removesuffix("S")
        assert unicodedata.name(f"{card:glyph}") == f"PLAYING CARD {card:name}".upper()
        assert unicodedata.name(f"{card:symbol}"[-1]) == f"BLACK {suit} SUIT"
        assert unicodedata.name(f"{card:outline}"[0]) == f"WHITE {suit} SUIT"


def test_rank_may_be_a_number():
    assert [Card(number, "s").value for number in range(1, 15)] == [*"A23456789", "10", *"JQKA"]
    assert Card(np.int8(12), "h") == Card("Q", "h")


def test_suits_have_colors_and_symbols():
    assert {str(suit): suit.symbol + suit.color for suit in Suit} == {
        "Spades": "♠black", "Hearts": "♥red", "Clubs": "♣black", "Diamonds": "♦red",
    }  # fmt: skip


def test_every_spelling_gives_one_instance():
    card = Card("A", "Spades")
    assert type(card) is Card
    assert card is Card(Rank.ACE, Suit.SPADES) is Card(suit="s", rank=1) is Deck()[48]


@pytest.mark.parametrize(("arguments", "name"), [((), "rank"), (("A",), "suit")])
def test_missing_argument_is_named(arguments, name):
    with pytest.raises(TypeError, match=f"missing.*'{name}'"):
        Card(*arguments)


def test_replace_changes_one_field():
    assert copy.replace(Card("A", "s"), suit="h") is Card("A", "h")
    assert copy.replace(Card("A", "s"), rank=Rank.TWO) is Card("2", "s")
    with pytest.raises(TypeError, match="colour"):
        copy.replace(Card("A", "s"), colour="red")


def test_set_order_is_independent_of_the_hash_seed():
    code = (
        "from cardkit import *; print(f'{Pile(set(Deck(jokers=2)), shuffled=True, seed=1):code}')"
    )
    expected = f"{Pile(set(Deck(jokers=2)), shuffled=True, seed=1):code}\n"
    with mock.patch.dict(os.environ, PYTHONHASHSEED="1"):
        assert run_python(code) == expected


def test_format_cards_formats_any_iterable():
    cards = [Card("A", "s"), Joker.RED, FlippableCard(Card("2", "h"))]
    assert format_cards(iter(cards)) == "A of Spades, Red Joker, face-down card"
    assert format_cards(tuple(cards), ">11code") == " As, RJ, ??"
    assert format_cards(Deck(cards[:1])) == "A of Spades"
    with pytest.raises(TypeError, match="parse_cards"):
        format_cards("As")
