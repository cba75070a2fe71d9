"""The checks on the mini project's `Hand`."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from cardkit import Card, Rank, parse_cards
from cardkit._conformance import HandCase, check_hand_cases, get_boundary_hand_cases
from cardkit.homework._assignments.assertions import assert_equal, assert_has_fields, fail_if
from cardkit.homework._assignments.introspection import alias_misnamed_fields
from cardkit.homework._assignments.mini.context import MiniContext
from cardkit.homework._assignments.mini.notation import (
    convert_to_symbols,
    format_card,
    format_list,
    format_student_cards,
)
from cardkit.homework._assignments.mini.reference_classes import ReferenceHand

# Each prefix of this hand is a case.
_EXAMPLE_HAND = "7s Tc Ah Kd 2s 2h 3c"
_FACE_DOWN_INDICES = (1, 2, 6)


def check_constructor(context: MiniContext) -> None:
    """Check that new hands are empty and independent."""
    context.begin_case("two new hands")
    first, second = context.cls(), context.cls()
    assert_has_fields(first, ReferenceHand.FIELDS, ["cards"])
    assert_equal(list(first.cards), [])
    fail_if(
        first.cards is second.cards != (), "the two hands share one list; create it in __init__"
    )


def check_add(context: MiniContext) -> None:
    """Check that cards keep their order and their orientation."""
    for references, hand in _iterate_example_hands(context):
        assert_equal(format_student_cards(hand.cards), _format_cards(references))


def check_reveal_cards(context: MiniContext) -> None:
    """Check that every card ends face up."""
    for references, hand in _iterate_example_hands(context):
        hand.reveal_cards()
        assert_equal(format_student_cards(hand.cards), [format_card(card) for card in references])


def check_contains_rank(context: MiniContext) -> None:
    """Check each rank against each example hand."""
    for references, hand in _iterate_example_hands(context):
        for rank in Rank:
            hand_text = format_list(_format_cards(references))
            context.begin_case(f"the hand {hand_text}, and the rank {str(rank)!r}")
            expected = any(card.rank is rank for card in references)
            assert_equal(hand.contains_rank(str(rank)), expected)


def check_str(context: MiniContext) -> None:
    """Check the `str` of hands with cards in both orientations."""
    for references, hand in _iterate_example_hands(context):
        expected = format_list(_create_cards(context, references))
        assert_equal(convert_to_symbols(str(hand)), convert_to_symbols(expected))


def check_value(context: MiniContext, *, has_ace: bool) -> None:
    """Check `determine_value` on the hands that have an ace, or on those that have none."""
    _check_scoring_method(context, "determine_value", "score", has_ace=has_ace)


def check_busted(context: MiniContext) -> None:
    """Check `busted` on hands with and without an ace."""
    for has_ace in (False, True):
        _check_scoring_method(context, "busted", "is_bust", has_ace=has_ace)


def _check_scoring_method(
    context: MiniContext, method_name: str, reference_property: str, *, has_ace: bool
) -> None:
    def check_hand(case: HandCase) -> None:
        references = list(case)
        if any(card.is_ace for card in references) != has_ace:
            return
        description = case.format_description(_format_cards(references))
        context.begin_case(description)
        cards = _create_cards(context, references)
        hand = _create_hand(context, cards[:-1])
        method = getattr(hand, method_name)
        with suppress(Exception):  # The shorter hand is a case of its own.
            method()  # A call before the last card exposes a cached result.
        _add_cards(context, hand, cards[-1:])
        expected = getattr(case, reference_property)
        assert_equal(method(), expected)
        context.begin_case(f"{description}, and a second call")
        assert_equal(method(), expected)

    check_hand_cases(check_hand, get_boundary_hand_cases())


def _iterate_example_hands(context: MiniContext) -> Iterator[tuple[Sequence[Card], Any]]:
    """Begin a case for each example, and yield cardkit's cards and the student's hand."""
    example_cards = parse_cards(_EXAMPLE_HAND)
    for card_count in range(len(example_cards) + 1):
        references = example_cards[:card_count]
        context.begin_case(f"the hand {format_list(_format_cards(references))}")
        yield references, _create_hand(context, _create_cards(context, references))


def _format_cards(references: Iterable[Card]) -> list[str]:
    return [
        format_card(card, is_face_up=index not in _FACE_DOWN_INDICES)
        for index, card in enumerate(references)
    ]


def _create_cards(context: MiniContext, references: Iterable[Card]) -> list[Any]:
    return [
        context.create_card(card, is_face_up=index not in _FACE_DOWN_INDICES)
        for index, card in enumerate(references)
    ]


def _create_hand(context: MiniContext, cards: Iterable[Any]) -> Any:
    if context.should_bypass("Hand.__init__"):
        hand = object.__new__(context.cls)
        with suppress(Exception):
            hand.__init__()
        alias_misnamed_fields(hand, ReferenceHand.FIELDS)
        hand.cards = []
    else:
        hand = context.cls()
    _add_cards(context, hand, cards)
    return hand


def _add_cards(context: MiniContext, hand: Any, cards: Iterable[Any]) -> None:
    for card in cards:
        if context.should_bypass("Hand.add"):
            hand.cards.append(card)
        else:
            hand.add(card)
