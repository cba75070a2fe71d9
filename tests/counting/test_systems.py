"""`CountSystem`: its counts, its text form and its validation."""

import re

import numpy as np
import pytest

from cardkit import Deck, InvalidValueError, ParseError, parse_cards
from cardkit.counting import HI_LO, KO, CountSystem
from tests.helpers import load_json


def test_true_count_is_rounded_down():
    assert HI_LO.count(parse_cards("2s 3s 4s"), decks=2) == 1  # 3 * 52 / 101 is 1.54
    assert HI_LO.count(parse_cards("Ks"), decks=6) == -1
    assert HI_LO.count([], decks=1) == HI_LO.count(Deck(), decks=1) == 0


@pytest.mark.parametrize("decks", [1, 6])
def test_ko_running_count_ends_at_four(decks):
    assert CountSystem(load_json("counting.json")["KO"], balanced=np.False_) == KO
    assert KO.count([], decks=decks) == 4 - 4 * decks
    assert KO.count(Deck(packs=decks), decks=decks) == 4


def test_invalid_arguments_are_rejected():
    with pytest.raises(InvalidValueError, match="has 104 cards, but the shoe has only 52"):
        HI_LO.count(Deck(packs=2), decks=1)
    with pytest.raises(TypeError, match="parse_cards"):
        HI_LO.count("As", decks=1)
    with pytest.raises(TypeError, match="balanced"):
        CountSystem(KO.tags, balanced="no")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("HI_LO", "Hi-Lo"),
        ("omega 2", "Omega II"),
        ("\u22121, +1, 1, 1, 1, 1, 1, 0, 0, -1 Unbalanced", "KO"),
        ("0 0 0 0 1 0 0 0 -1 0", "A=0,2=0,3=0,4=0,5=1,6=0,7=0,8=0,9=-1,T=0"),
        (
            "-1 1 1 1 1 1 0 0 0 -1 unbalanced",
            "A=-1,2=1,3=1,4=1,5=1,6=1,7=0,8=0,9=0,T=-1 unbalanced",
        ),
        ("2=+1 3=1 4=1 5=1 6=1 7=0 8=0 9=0 10 = -1 ace=-1", "Hi-Lo"),
    ],
)
def test_count_system_round_trips_through_text(text, expected):
    assert str(CountSystem.parse(text)) == expected
    assert CountSystem.parse(expected) == CountSystem.parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("red 7", "no such count: 'red 7'; use hi-lo, hi-opt-i"),
        ("", "ten tags"),
        ("0 " * 10, "ten zeros"),
        ("0 " * 10 + "unbalanced", "ten zeros"),
        ("A=-1 1 1 1 1 1 0 0 0 -1", "every tag with a different card"),
        ("A=-1 A=1 3=1 4=1 5=1 6=1 7=0 8=0 9=0 T=-1", "every tag with a different card"),
        ("K=-1 2=1 3=1 4=1 5=1 6=1 7=0 8=0 9=0 T=-1", "one tag for each of A, 2"),
        ("X=-1 2=1 3=1 4=1 5=1 6=1 7=0 8=0 9=0 T=-1", "one tag for each of A, 2"),
        ("-1 .5 1 1 1.5 1 .5 0 -.5 -1", "for halves, double them"),
        ("1 " * 10, "write unbalanced after the tags"),
    ],
)
def test_invalid_count_text_is_rejected(text, cause):
    with pytest.raises(ParseError, match=cause):
        CountSystem.parse(text)


# Published systems, ace first, with halves doubled.
SYSTEMS = {
    "Hi-Lo": "-1 1 1 1 1 1 0 0 0 -1",
    "Hi-Opt I": "0 0 1 1 1 1 0 0 0 -1",
    "Hi-Opt II": "0 1 1 2 2 1 1 0 0 -2",
    "Omega II": "0 1 1 2 2 2 1 0 -1 -2",
    "Zen": "-1 1 1 2 2 2 1 0 0 -2",
    "Halves": "-2 1 2 2 3 2 1 0 -1 -2",
    "Mentor": "-1 1 2 2 2 2 1 0 -1 -2",
    "Revere Point Count": "-2 1 2 2 2 2 1 0 0 -2",
    "Revere Advanced Plus-Minus": "0 1 1 1 1 1 0 0 -1 -1",
    "Uston Advanced Point Count": "0 1 2 2 3 2 2 1 -1 -3",
    "Silver Fox": "-1 1 1 1 1 1 1 0 -1 -1",
    "Canfield Expert": "0 0 1 1 1 1 1 0 -1 -1",
    "Thorp's ten count": "4 4 4 4 4 4 4 4 4 -9",
    "Ace-five": "-1 0 0 0 1 0 0 0 0 0",
    "KO": "-1 1 1 1 1 1 1 0 0 -1 unbalanced",
    "Red 7": "-2 2 2 2 2 2 1 0 0 -2 unbalanced",
    "Unbalanced Zen 2": "-1 1 2 2 2 2 1 0 0 -2 unbalanced",
    "Uston SS": "-2 2 2 2 3 2 1 0 -1 -2 unbalanced",
    "Archer": "1 1 1 1 1 1 1 1 1 -2 unbalanced",
}


@pytest.mark.parametrize("name", SYSTEMS)
def test_published_system_is_accepted_ace_first_and_rejected_ace_last(name):
    ace, *remaining_tags = SYSTEMS[name].split()
    system = CountSystem.parse(SYSTEMS[name])
    assert system.tags == tuple(map(int, [ace, *remaining_tags[:9]]))
    ace_last = [*remaining_tags[:9], ace]
    with pytest.raises(InvalidValueError, match="run from 2 to ace"):
        CountSystem(map(int, ace_last), balanced=system.balanced)
    with pytest.raises(ParseError) as error_info:
        CountSystem.parse(" ".join(ace_last))
    rotated, literal = map(CountSystem.parse, re.findall(r"write ([^;(]+)", str(error_info.value)))
    assert (rotated, literal.tags) == (system, tuple(map(int, ace_last)))


def test_labelled_tags_skip_order_check():
    tags = (1, 1, 1, 1, 1, 0, 0, 0, -1, -1)
    system = CountSystem(dict(zip("A23456789T", tags, strict=True)))
    assert system.tags == tags
    assert system == CountSystem(dict(enumerate(tags, start=1))) == CountSystem.parse(str(system))
