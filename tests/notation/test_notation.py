import re
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import Card, Deck, Hand, Joker, ParseError, parse_card, parse_cards
from cardkit.testing.strategies import cards
from tests.helpers import format_codes, load_json

CASES = load_json("notation.json")
FORMAT_SPECS = ["", "name", "code", "symbol", "outline", "letters", "glyph"]
# The expected message, for each cause in notation.json that is not quoted literally.
MESSAGE_BY_CAUSE = {
    "the Unicode knight": "knight",
    "two cards": "contains 2 cards",
    "a joker is no Card": "a joker is not a Card",
}


@pytest.mark.parametrize(("text", "code"), CASES["parse_card"])
def test_parse_card_accepts_each_notation(text, code):
    assert f"{parse_card(text):code}" == code


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *CASES["parse_cards"],
        ("['As', \"Kd\"]", "As Kd"),
        ("(As|Kd) {2c/3c} <4h> “5h”", "As Kd 2c 3c 4h 5h"),
        ("As-Kd", "As Kd"),
        ("A-S K-D", "As Kd"),
        ("♠ A ♥ 10", "As Th"),
        ("A♠ ♥K", "As Kh"),
        ("H10S2", "Th 2s"),
        ("AceOfSpadesTenOfClubs", "As Tc"),
        ("ace_of_spades_king_of_hearts", "As Kh"),
        ("Ace of\nSpades and Trey of Diamonds.", "As 3d"),
        ("A:spades:K:heart_suit:", "As Kh"),
        ("\ufeffA♠\ufe0fK❤\ufe0f\u200bQ♦\ufe0e", "As Kh Qd"),
        (" [ ] ", ""),
        ("As+Kd + 2c +3c", "As Kd 2c 3c"),
        ("[As]+[Kd]", "As Kd"),
        ("+ As\n+ Kd\n---", "As Kd"),
        ("2s-5s", "2s 5s"),
        ("SK.HQ.DJ.CA", "Ks Qh Jd Ac"),
        ("the ace of s, ten s, 10s king♠\ufe00", "As Ts Ts Ks"),
    ],
)
def test_parse_cards_accepts_each_list_format(text, expected):
    assert format_codes(parse_cards(text)) == expected


@pytest.mark.parametrize(("text", "cause"), CASES["refused"])
def test_parse_card_rejects_invalid_text_with_cause(text, cause):
    with pytest.raises(ParseError, match=MESSAGE_BY_CAUSE.get(cause, cause)):
        parse_card(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("As Kx, 2c", "'Kx' at character 4: no such suit"),
        ("As\r\n2c 14d", "'14d' at line 2, character 4: no such rank"),
        ("A♠\ufe0f Q", "'Q' at character 5: no suit"),
        ("h23s", "no such rank"),
        ("11 of Clubs", "no such rank"),
        ("K As h", "'K' at character 1: no suit"),
        ("A ♠K ♥", "'A' at character 1: no suit"),
        ("A♠K ♥", "'K' at character 3: no suit"),
        ("A,S", "no suit"),
        ("A S-K D", "no suit"),
        ("A-SK-D", "no suit"),
        ("A\nS", "no suit"),
        ("AK", "no suit"),
        ("aces", "no suit"),
        ("A x", "no suit"),
        ("11", "no such rank"),
        ("queens and jacks", "'queens' at character 1: no suit"),
        ("Hand: As", "'Hand:' at character 1"),
        ("As2", "'2' at character 3"),
        ("AsKdQh?", r"'\?' at character 7"),
        ("AsKdQhJx", "'Jx' at character 7"),
        ("A of Spades x", "'x' at character 13"),
        ("cats", "ambiguous"),
        ("S A K H", "ambiguous"),
        ("Ace of Sad", "'Ace of Sad' at character 1: no such suit"),
        ("Ace of Spadez", "no such suit"),
        ("Ace of", "no such suit"),
        ("Spades of Ace", "no rank"),
        ("of Spades", "'of' must be between"),
        ("A\u017f", "no such suit"),  # a long s, which case folding turns into s
        ("\x1b[2J", r"'\\x1b\[2J' at character 1"),
        ("x" * 40, "'x{40}' at"),
        ("As\ufe10", "at character"),
        ("As\ufdff", "at character"),
        ("x" * 99, r"'x{40}\.\.\.'"),
    ],
)
def test_error_contains_excerpt_location_and_cause(text, message):
    with pytest.raises(ParseError, match=message):
        parse_cards(text)


@pytest.mark.parametrize("spec", FORMAT_SPECS)
@pytest.mark.parametrize("joker", Joker)
def test_joker_is_parsed_only_with_jokers_flag(joker, spec):
    with pytest.raises(ParseError, match="joker"):
        parse_cards(format(joker, spec))
    assert parse_cards(f"As {joker:{spec}}", jokers=True) == [Card("A", "s"), joker]


@pytest.mark.parametrize("text", ["RJBJ", "red_joker.png joker-black.png", "red joker black joker"])
def test_joker_spellings_are_accepted(text):
    assert parse_cards(text, jokers=True) == [Joker.RED, Joker.BLACK]


@pytest.mark.parametrize("text", ["As Joker", "As 🃟"])
def test_joker_without_color_is_rejected(text):
    with pytest.raises(ParseError, match="character 4: the joker has no color"):
        parse_cards(text, jokers=True)


def test_unicode_block_parses_only_standard_cards():
    cards_by_unicode_name = {f"PLAYING CARD {card:name}".upper(): card for card in Deck()}
    for glyph in map(chr, range(0x1F0A0, 0x1F100)):
        if card := cards_by_unicode_name.get(unicodedata.name(glyph, "")):
            assert parse_card(glyph) == card
        else:
            with pytest.raises(ParseError):
                parse_card(glyph)


def test_every_unicode_whitespace_is_a_separator():
    for space in filter(str.isspace, map(chr, range(sys.maxunicode + 1))):
        assert format_codes(parse_cards(f"As{space}K{space}of{space}Hearts")) == "As Kh"


@pytest.mark.parametrize("parse", [parse_card, parse_cards])
@pytest.mark.parametrize("text", [None, b"As", ["As"]])
def test_non_string_argument_raises_type_error(parse, text):
    with pytest.raises(TypeError, match="text must be a str"):
        parse(text)


def test_text_over_length_limit_is_rejected():
    assert len(parse_cards("As" + " " * 999_998)) == 1
    with pytest.raises(ParseError, match="1,000,000"):
        parse_cards(" " * 1_000_001)


@pytest.mark.parametrize("spec", FORMAT_SPECS)
def test_every_card_round_trips_in_every_format(spec):
    for card in Deck():
        for convert_case in (str, str.upper, str.lower):
            assert parse_card(convert_case(format(card, spec))) == card


@given(st.lists(cards()), st.sampled_from(FORMAT_SPECS), st.sampled_from([" ", ";", "\r\n", " | "]))
def test_hand_round_trips_with_any_separator(card_list, spec, separator):
    assert parse_cards(format(Hand(card_list), spec)) == card_list
    assert parse_cards(separator.join(format(card, spec) for card in card_list)) == card_list


@given(st.lists(cards()), st.sampled_from(FORMAT_SPECS[2:]))
def test_short_forms_parse_without_separators(card_list, spec):
    assert parse_cards("".join(format(card, spec) for card in card_list)) == card_list


TEXT_FRAGMENTS = [*"AKT019shcd♠♡🂡🂬?:-_+., \n[\ufe0f", "of", "ace", "spades", "and", ":clubs:"]


@given(st.text() | st.lists(st.sampled_from(TEXT_FRAGMENTS)).map("".join))
def test_arbitrary_text_returns_cards_or_raises_parse_error(text):
    try:
        parsed = parse_cards(text)
    except ParseError as error:
        assert str(error).isprintable()  # noqa: PT017
    else:
        assert all(type(card) is Card for card in parsed)


@pytest.mark.parametrize(
    "file_name", ["seven_of_clubs.png", "7C.SVG", "7_of_clubs.jpeg", "clubs-7.webp"]
)
def test_image_file_name_is_parsed(file_name):
    assert parse_card(file_name) == Card("7", "Clubs")


@pytest.mark.parametrize(
    "text",
    [
        "2s..5s",
        "2s ... 5s",
        "2s…5s",
        "2 ♠..5 ♠",
        "Two of Spades..Five of Spades",
        "🂢..🂥",
        "KsQs+",
        "KsQs +\n",
        "K♠\ufe0fQ♠\ufe0f+",
        "KsQs+, AhKh",
        "KsQs+\xa0AhKh",
        "['KsQs+']",
        "KsQs-",
        "KsQs-, AhKh",
    ],
)
def test_range_is_rejected(text):
    with pytest.raises(ParseError, match="ranges are not supported"):
        parse_cards(text)


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("9\u0441", "U+0441 CYRILLIC SMALL LETTER ES"),
        ("9 \u0441", "U+0441 CYRILLIC SMALL LETTER ES"),
        ("2c \u041ah", "U+041A CYRILLIC CAPITAL LETTER KA"),
        ("♠\u0391", "U+0391 GREEK CAPITAL LETTER ALPHA"),
        ("Ace of Sp\u0430des", "U+0430 CYRILLIC SMALL LETTER A"),
        ("Ace \u043ef Spades", "U+043E CYRILLIC SMALL LETTER O"),
        ("\uff19s", "U+FF19 FULLWIDTH DIGIT NINE"),
    ],
)
def test_error_identifies_non_ascii_letter_or_digit(text, description):
    with pytest.raises(ParseError, match=re.escape(f"is {description}, which is not ASCII")):
        parse_cards(text)


def test_error_does_not_blame_valid_suit_symbol():
    with pytest.raises(ParseError, match=r"'11♠' at character 1: no such rank$"):
        parse_cards("11♠")


@pytest.mark.parametrize(
    "text",
    [
        "SK9.HQ72.DJ85.CA43",
        "SK9HQ72DJ85CA43",
        "sk9.hq72.dj85.ca43",
        "SAKQ.H.DJ85.CA43",
        "S:K9 H:Q72 D:- C:A43",
        "♠ K 10 9  ♥ Q 7 2  ♦ —  ♣ A x x",
        "♠\ufe0fAK\n♥\ufe0fQ2\n",
        "K9.Q72.J85.AT432",
        "N:AKQ..J8532.AT432 J9.AKQ72.AK9.KQ5",
    ],
)
def test_bridge_hand_is_reported_as_unsupported(text):
    with pytest.raises(ParseError, match="bridge notation is not supported"):
        parse_cards(text)


@pytest.mark.parametrize("text", ["♠AK♥", "♠10 ♥x", "SA HK D", "As K Qh 2c", "2...5"])
def test_other_errors_do_not_mention_bridge(text):
    with pytest.raises(ParseError) as error_info:
        parse_cards(text)
    assert "bridge" not in str(error_info.value)
