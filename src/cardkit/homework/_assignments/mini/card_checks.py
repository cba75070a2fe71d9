"""The checks on the mini project's `Card`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cardkit import Card
from cardkit.homework._assignments.assertions import assert_equal, assert_has_fields, fail_if
from cardkit.homework._assignments.introspection import make_card_factory, read_property
from cardkit.homework._assignments.mini.context import MiniContext
from cardkit.homework._assignments.mini.notation import (
    CARD_BACK,
    CARD_FIELDS,
    PACK,
    convert_to_symbols,
    format_card,
)


def check_constructor(context: MiniContext) -> None:
    """Check that a card can be created from a suit and a rank, in that order."""
    context.begin_case(_format_constructor_call(PACK[0]))
    fail_if(
        make_card_factory(context.cls, is_suit_first=True) is not context.cls,
        "the order of the parameters is wrong; the suit comes before the rank",
    )
    context.create_card(PACK[0])


def check_field(context: MiniContext, *, name: str) -> None:
    """Check the field `name` of each new card."""
    context.begin_case(_format_constructor_call(PACK[0]))
    assert_has_fields(context.call_card_constructor(PACK[0]), CARD_FIELDS, [name])
    for reference, card in _iterate_cards(context, is_face_up=False):
        suit = format_card(reference)[0]
        expected_fields = {"suit": suit, "rank": reference.value, "is_face_up": False}
        assert_equal(convert_to_symbols(getattr(card, name)), expected_fields[name])


def check_value(context: MiniContext) -> None:
    """Check the value of each card, face down and face up."""
    for is_face_up in (False, True):
        for reference, card in _iterate_cards(context, is_face_up=is_face_up):
            assert_equal(card.value, reference.blackjack_score)


def check_flip(context: MiniContext) -> None:
    """Check that each flip reverses `is_face_up`."""
    context.add_dependency("Card.is_face_up")
    card = context.create_card(PACK[0])
    for flips in ("one flip", "two flips", "three flips"):
        context.begin_case(f"{flips}, and then is_face_up")
        was_face_up = read_property(card, "is_face_up")
        card.flip()
        assert_equal(read_property(card, "is_face_up"), not was_face_up)


def check_str(context: MiniContext, *, is_face_up: bool) -> None:
    """Check the `str` of each card in one orientation."""
    context.add_dependency("Card.is_face_up")
    for reference, card in _iterate_cards(context, is_face_up=is_face_up):
        expected = format_card(reference) if is_face_up else CARD_BACK
        assert_equal(convert_to_symbols(str(card)), expected)


def _iterate_cards(context: MiniContext, *, is_face_up: bool) -> Iterator[tuple[Card, Any]]:
    """Begin a case for each of the 52 cards, and yield cardkit's card and the student's."""
    context.begin_case("all 52 cards")
    # Creating them all first exposes state that the instances share.
    cards = [context.create_card(reference) for reference in PACK]
    for reference, card in zip(PACK, cards, strict=True):
        context.begin_case(_format_constructor_call(reference) + ", face up" * is_face_up)
        if is_face_up:
            _turn_face_up(context, card)
        yield reference, card


def _turn_face_up(context: MiniContext, card: Any) -> None:
    """Turn `card` face up if possible. `flip` has a test of its own, which may not have run."""
    with suppress(Exception):
        if not read_property(card, "is_face_up"):
            card.flip()
    if context.should_bypass("Card.flip"):
        card.is_face_up = True


def _format_constructor_call(reference: Card) -> str:
    return f"Card({format_card(reference)[0]!r}, {reference.value!r})"
