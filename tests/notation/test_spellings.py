import re

import pytest

from cardkit import Card, InvalidValueError, Joker, ParseError, Rank, Suit, parse_card


@pytest.mark.parametrize(
    ("number", "expected_rank"),
    [(1, "A"), (2, "2"), (10, "10"), (11, "J"), (12, "Q"), (13, "K"), (14, "A")],
)
def test_integer_selects_rank(number, expected_rank):
    assert Rank(number) == Card(number, "s").rank == expected_rank


@pytest.mark.parametrize("number", [0, 15])
def test_integer_rank_out_of_range_is_rejected(number):
    with pytest.raises(InvalidValueError, match=f"rank must be from 1 to 14, got {number}"):
        Card(number, "s")


@pytest.mark.parametrize("parse", [lambda: Card("11", "s"), lambda: parse_card("11s")])
def test_text_11_is_not_a_jack(parse):
    with pytest.raises(ParseError, match="no such rank"):
        parse()


def test_spellings_ignore_case_padding_and_variation_selectors():
    assert Rank(" QUEEN ") is Rank.QUEEN
    assert Suit("♥\ufe0f") is Suit.HEARTS
    assert Joker("Black-Joker") is Joker.BLACK


@pytest.mark.parametrize(
    ("cls", "spelling", "expected_message"),
    [
        (Rank, "x", "no such rank: 'x'; use 2 to 10, J, Q, K or A"),
        (Suit, "x", "no such suit: 'x'; use Spades, Hearts, Clubs or Diamonds"),
        (Joker, "x", "no such joker: 'x'; use Red Joker, Black Joker, RJ or BJ"),
        (Rank, "\u041a", "is U+041A CYRILLIC CAPITAL LETTER KA, which is not ASCII"),
        (Suit, "\u0441", "is U+0441 CYRILLIC SMALL LETTER ES, which is not ASCII"),
        (Joker, "\u0412J", "is U+0412 CYRILLIC CAPITAL LETTER VE, which is not ASCII"),
    ],
)
def test_unknown_spelling_is_rejected_with_cause(cls, spelling, expected_message):
    with pytest.raises(ParseError, match=re.escape(expected_message)):
        cls(spelling)


@pytest.mark.parametrize(
    ("rank", "suit", "expected_message"),
    [(2.0, "s", "rank must be a Rank, a str or an int"), ("2", 1, "suit must be a Suit or a str")],
)
def test_wrong_argument_type_raises_type_error(rank, suit, expected_message):
    with pytest.raises(TypeError, match=expected_message):
        Card(rank, suit)


def test_swapped_arguments_are_reported():
    with pytest.raises(ParseError, match=re.escape("swapped; write Card('king', '♠')")):
        Card("♠", "king")
