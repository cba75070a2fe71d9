"""A value either loads back identically, or raises an error as it is serialized."""

import random
import re
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, ConfigDict, TypeAdapter
from pydantic_core import PydanticSerializationError

from cardkit import (
    AbstractCard,
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    JavaRandom,
    Joker,
    Pile,
    Rank,
    Suit,
)

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@dataclass(frozen=True)
class Fields(AbstractCard):
    rank: Rank
    suit: Suit


class Model(AbstractCard, BaseModel):
    rank: Rank
    suit: Suit


def make_subclass(base):
    return type(f"My{base.__name__}", (base,), {"__module__": __name__})


MyCard, MyFields, MyFlippable = map(make_subclass, (Card, Fields, FlippableCard))
MyPile, MyDeck, MyHand = map(make_subclass, (Pile, Deck, Hand))


def make_card_strategy(cls):
    if cls is Joker:
        return st.sampled_from(Joker)
    if cls in (FlippableCard, MyFlippable):
        return st.builds(cls, make_card_strategy(Card), face_up=st.booleans())
    if cls == "wrapped":
        return st.builds(FlippableCard, make_card_strategy(MyCard) | make_card_strategy(Fields))
    if cls == FlippableCard[Fields]:
        return st.builds(FlippableCard, make_card_strategy(Fields), face_up=st.booleans())
    return st.builds(cls, rank=st.sampled_from(Rank), suit=st.sampled_from(Suit))


SERIALIZABLE_CLASSES = [Card, Joker, FlippableCard, FlippableCard[Fields], Fields, Model]
CARD_CLASSES = [*SERIALIZABLE_CLASSES, MyCard, MyFields, MyFlippable, "wrapped"]
ITEM_TYPES = [
    *SERIALIZABLE_CLASSES,
    Card | Joker,
    Card | FlippableCard,
    Card | str,
    Fields | Model,
    AbstractCard,
    Any,
]
REPEATABLE = {
    "seed": lambda seed: {"seed": seed},
    "java": lambda seed: {"shuffler": JavaRandom(seed)},
    "random": lambda seed: {"shuffler": random.Random(seed)},
}
UNPREDICTABLE = {"unseeded": lambda _: {}, "system": lambda _: {"shuffler": random.SystemRandom()}}
CUSTOM = {
    "numpy": lambda seed: {"shuffler": np.random.default_rng(seed)},
    "subclass": lambda seed: {"shuffler": make_subclass(random.Random)(seed)},
}
SHUFFLER_OPTIONS = REPEATABLE | UNPREDICTABLE | CUSTOM
CAUSES = "would load as|could not be loaded|cannot be saved as|hold only Cards|deck contains a"
REVEAL = {"face_down": "reveal"}


@cache
def get_adapter(field, item_type):
    field = field if field is FlippableHand else field[item_type]
    return TypeAdapter(field, config=ConfigDict(arbitrary_types_allowed=True))


def make_container(data, cls, card_classes, shuffler_name):
    """Return a hand, or a pile that has been shuffled and drawn from."""
    cards = data.draw(st.lists(st.one_of(map(make_card_strategy, card_classes)), max_size=6))
    if issubclass(cls, Hand):
        required_class = FlippableCard if cls is FlippableHand else AbstractCard
        return cls(card for card in cards if isinstance(card, required_class))
    pile = cls(
        cards, shuffled=True, **SHUFFLER_OPTIONS[shuffler_name](data.draw(st.integers(0, 99)))
    )
    pile.draw_cards(data.draw(st.integers(0, len(pile) // 2)))
    return pile


def describe_cards(cards):
    def describe_card(card):
        wrapped_details = (
            (type(card.card), card.is_face_up) if isinstance(card, FlippableCard) else ()
        )
        return type(card), card, wrapped_details

    return type(cards), [describe_card(card) for card in cards]


def assert_equivalent(loaded, value, shuffler_name):
    assert loaded == value
    assert describe_cards(loaded) == describe_cards(value)
    if isinstance(value, Pile):
        # SystemRandom has no repeatable order.
        assert type(loaded._shuffler) is type(value._shuffler)
        for pile in (loaded, value):
            if isinstance(pile, Deck):
                pile.reset_deck()
            if shuffler_name in REPEATABLE:
                pile.extend(Deck())
                pile.shuffle()
        assert describe_cards(loaded) == describe_cards(value)


@pytest.mark.parametrize(
    ("field", "container_classes"),
    [
        (Pile, [Pile, MyPile, Deck]),
        (Deck, [Deck, MyDeck]),
        (Hand, [Hand, MyHand, FlippableHand]),
        (FlippableHand, [FlippableHand]),
    ],
)
@settings(max_examples=200)
@given(
    data=st.data(),
    item_type=st.sampled_from(ITEM_TYPES),
    shuffler_name=st.sampled_from(list(SHUFFLER_OPTIONS)),
)
def test_value_round_trips_or_is_rejected_with_its_cause(
    field, container_classes, data, item_type, shuffler_name
):
    card_classes = data.draw(st.lists(st.sampled_from(CARD_CLASSES), min_size=1, max_size=2))
    value = make_container(
        data,
        data.draw(st.sampled_from([field, field, *container_classes])),
        card_classes,
        shuffler_name,
    )
    adapter = get_adapter(field, item_type)
    try:
        serialized = adapter.dump_json(value, context=REVEAL)
    except PydanticSerializationError as error:
        message = str(error)
    else:
        return assert_equivalent(adapter.validate_json(serialized), value, shuffler_name)
    assert re.search(CAUSES, message)
    return None


@pytest.mark.parametrize(
    ("field", "item_type"),
    [
        *((Pile, item_type) for item_type in SERIALIZABLE_CLASSES),
        *((Hand, item_type) for item_type in (Card, FlippableCard, Fields, Model)),
        *((Deck, item_type) for item_type in (Card, Joker)),
        (FlippableHand, FlippableCard),
    ],
)
@settings(max_examples=20)
@given(data=st.data(), shuffler_name=st.sampled_from([*REPEATABLE, *UNPREDICTABLE]))
def test_declared_item_type_always_round_trips(field, item_type, data, shuffler_name):
    value, adapter = (
        make_container(data, field, [item_type], shuffler_name),
        get_adapter(field, item_type),
    )
    assert adapter.dump_python(value, context=REVEAL) == adapter.dump_python(
        value, mode="json", context=REVEAL
    )
    assert_equivalent(
        adapter.validate_json(adapter.dump_json(value, context=REVEAL)), value, shuffler_name
    )
