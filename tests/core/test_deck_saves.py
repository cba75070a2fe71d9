import json
import random
from types import SimpleNamespace

import pytest

from cardkit import (
    Deck,
    FlippableCard,
    IllegalStateError,
    InvalidValueError,
    JavaRandom,
    ParseError,
    parse_cards,
)
from tests.helpers import format_codes


def get_cards_pack_and_next_shuffle(deck):
    remaining = format_codes(deck)
    deck.reset_deck()
    pack = format_codes(deck)
    deck.shuffle()
    return remaining, pack, format_codes(deck)


@pytest.mark.parametrize(
    ("options", "is_repeatable"),
    [
        ({"seed": 1}, True),
        ({"shuffler": JavaRandom(1)}, True),
        ({"shuffler": random.Random(1)}, True),
        ({"shuffler": random.SystemRandom()}, False),
        ({}, False),
    ],
)
def test_save_preserves_pack_order_and_generator_state(options, is_repeatable):
    deck = Deck(Deck().peek(20), packs=2, shuffled=True, **options)
    deck.draw_cards(3)
    deck.put_top(parse_cards("As"))
    restored = Deck.from_json(deck.to_json())
    assert restored.to_json() == deck.to_json()
    expected, actual = (
        get_cards_pack_and_next_shuffle(deck),
        get_cards_pack_and_next_shuffle(restored),
    )
    assert (expected[:2], expected[2] == actual[2]) == (actual[:2], is_repeatable)


def test_jokers_are_saved():
    deck = Deck(parse_cards("As"), jokers=2)
    deck.pop()
    assert [json.loads(deck.to_json())[name] for name in ("pack", "cards")] == ["As RJ BJ", "As RJ"]
    assert get_cards_pack_and_next_shuffle(Deck.from_json(deck.to_json()))[:2] == (
        "As RJ",
        "As RJ BJ",
    )


def test_custom_shuffler_must_be_passed_again():
    custom_shuffler = SimpleNamespace(shuffle=list.reverse)
    save = Deck(parse_cards("2s 3s"), shuffler=custom_shuffler).to_json()
    with pytest.raises(InvalidValueError, match="pass it again"):
        Deck.from_json(save)
    assert (
        get_cards_pack_and_next_shuffle(Deck.from_json(save, shuffler=custom_shuffler))[2]
        == "3s 2s"
    )


def test_largest_deck_is_saved_and_an_unloadable_save_is_rejected():
    assert len(Deck.from_json(Deck(packs=1000).to_json())) == 52_000
    with pytest.raises(IllegalStateError, match="1,000,000"):
        Deck(Deck(packs=4), packs=1000).to_json()
    with pytest.raises(IllegalStateError, match="not a FlippableCard"):
        Deck(map(FlippableCard, Deck())).to_json()


SAVE = json.loads(Deck(seed=1).to_json())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, "newer cardkit"),
        ({"format": 0}, "format must be 1"),
        ({"cards": "As SECRET"}, "cards must be card codes"),
        ({"cards": "As RJ"}, "cards has a joker, and the pack has none"),
        ({"pack": ["As"]}, "pack must be a string"),
        ({"extra": 1}, "a field other than"),
        ({"pack": "As " * 400_000}, "1,000,000"),
        ({"shuffler": {"kind": "SECRET", "state": None}}, "kind must be one of"),
        ({"shuffler": {"kind": "fresh", "state": 1}}, "state must be null"),
        ({"shuffler": {"kind": "java", "state": 2**48}}, "out of range"),
        *(
            ({"shuffler": {"kind": "seed", "state": state}}, "not a generator's state")
            for state in ["SECRET", "é", "AAAA", "A" * 3334 + "==", "/" * 3333 + "w=="]
        ),
    ],
    ids=range(15),
)
def test_invalid_save_error_names_the_field_but_not_its_value(change, message):
    with pytest.raises(ParseError, match=message) as caught:
        Deck.from_json(json.dumps(SAVE | change))
    assert "SECRET" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(SAVE)[:-9], "not JSON"),
        ("[" * 500_000, "nested too deeply|not JSON"),
        ('{"format": 1, "format": 1}', "duplicate field"),
        ('{"format": 1}', "pack is missing"),
        ('{"format": -1}', "out of range"),
        ("1" * 5000, "too long"),
    ],
    ids=range(6),
)
def test_invalid_json_is_rejected(text, message):
    with pytest.raises(ParseError, match=message):
        Deck.from_json(text)
