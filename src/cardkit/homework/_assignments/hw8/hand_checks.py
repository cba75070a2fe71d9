"""The checks on HW8's `Hand`."""

from collections.abc import Callable
from typing import Any

from cardkit._conformance import HandCase, check_hand_cases, get_boundary_hand_cases
from cardkit.homework._assignments.assertions import assert_equal, assert_implements, fail_if
from cardkit.homework._assignments.assignment import GradingContext
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.hw8.card_access import (
    find_card_list,
    format_card_name,
    format_or_empty,
    get_card_list,
)
from cardkit.homework._assignments.introspection import get_fields, make_card_factory
from cardkit.homework._interfaces import HW8Hand

# It receives an empty hand, the student's cards to add to it, and the expected results.
type _HandCheck = Callable[[Any, list[Any], HandCase], None]


def check_constructor(context: GradingContext) -> None:
    """Check that a new hand is empty, even if another hand has a card."""
    card = make_card_factory(context.classes["Card"], is_suit_first=False)("A", "Spades")
    context.begin_case("a new hand")
    first_hand = context.cls()
    cards, empty_text = find_card_list(first_hand), format_or_empty(first_hand)
    assert_equal(list(cards or []), [])
    add_card = first_hand.add_card if cards is None else cards.append
    add_card(card)
    context.begin_case("a new hand, created after a card was added to another")
    second_hand = context.cls()
    fail_if(
        bool(find_card_list(second_hand)) or format_or_empty(second_hand) != empty_text,
        "expected no cards, got the other hand's: the two share one list",
    )
    assert_implements(context, HW8Hand)


def check_add_card(context: GradingContext) -> None:
    """Check that the hand's list or its `str` has every added card, in order."""

    def check_hand(hand: Any, cards: list[Any], case: HandCase) -> None:
        for card in cards:
            hand.add_card(card)
        if not _has_list_field(hand, cards) and format_or_empty(hand) != str(case):
            actual_names = [format_card_name(card) for card in get_card_list(hand)]
            assert_equal(actual_names, [format_card_name(card) for card in cards])

    _check_each_hand(context, check_hand, min_card_count=0)


def check_query(
    query: Callable[[Any], object], context: GradingContext, *, min_card_count: int = 0
) -> None:
    """Check that `query` gives cardkit's result for each hand, twice, and changes nothing."""
    is_add_card_bypassed = context.should_bypass("Hand.add_card")

    def check_hand(hand: Any, cards: list[Any], case: HandCase) -> None:
        card_list = find_card_list(hand) if is_add_card_bypassed else None
        add_card = hand.add_card if card_list is None else card_list.append
        for card in cards[:-1]:
            add_card(card)
        if len(cards) > min_card_count:
            query(hand)  # A query before the last card exposes a cached result.
        if cards:
            add_card(cards[-1])
        expected, had_list_field = query(case), _has_list_field(hand, cards)
        assert_equal(query(hand), expected)
        fail_if(
            had_list_field and not _has_list_field(hand, cards),
            "the result was correct, but computing it changed the hand's cards",
        )
        if (second_result := query(hand)) != expected:
            raise SubmissionError(f"expected {expected!r} a second time, got {second_result!r}")

    _check_each_hand(context, check_hand, min_card_count)


def check_dealer_showing(context: GradingContext) -> None:
    """Check `dealer_showing` on each hand of two cards or more."""

    def read_card_name(hand: Any) -> object:
        card = hand.dealer_showing
        return card if callable(card) else format_card_name(card)

    check_query(read_card_name, context, min_card_count=2)


def _has_list_field(hand: Any, cards: list[Any]) -> bool:
    return cards in get_fields(hand).values()


def _check_each_hand(context: GradingContext, check_hand: _HandCheck, min_card_count: int) -> None:
    create_card = make_card_factory(context.classes["Card"], is_suit_first=False)

    def check_case(case: HandCase) -> None:
        if len(case) < min_card_count:
            return
        context.begin_case(case.name)
        hand = context.cls()
        if "Hand.__init__" in context.failed_tests and (card_list := find_card_list(hand)):
            card_list.clear()  # A list that hands share has already failed its own test.
        check_hand(hand, [create_card(value, suit) for value, suit in case.values_and_suits], case)

    check_hand_cases(check_case, get_boundary_hand_cases())
