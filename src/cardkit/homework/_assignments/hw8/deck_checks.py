"""The checks on HW8's `Deck`.

They observe a deck through `draw_card`. If that fails they read the deck's list, so that each
method earns its points before the next is written.
"""

from collections import Counter
from contextlib import suppress
from itertools import product
from typing import Any

from cardkit import Deck
from cardkit._conformance import (
    find_missing_state_error,
    find_order_mismatch,
    find_shuffle_bias,
    get_required_shuffle_count,
)
from cardkit.homework._assignments.assertions import (
    assert_equal,
    assert_implements,
    assert_no_failure,
    assert_same_cards,
    fail_if,
)
from cardkit.homework._assignments.assignment import GradingContext
from cardkit.homework._assignments.hw8.card_access import (
    find_card_list,
    format_card_name,
    format_or_empty,
    get_card_list,
)
from cardkit.homework._interfaces import HW8Deck

_PACK_NAMES = tuple(map(str, Deck()))
# The limit on drawing from a deck that never runs out.
_MAX_DRAW_COUNT = 3 * len(_PACK_NAMES)

type _CardNames = tuple[str, ...]


def check_constructor(context: GradingContext) -> None:
    """Check that a new deck has the 52 cards, even after a draw from another deck."""
    context.begin_case("a new deck")
    assert_same_cards(_read_initial_order(context.cls()), _PACK_NAMES)
    context.begin_case("two new decks, and a card drawn from the first")
    first, second = context.cls(), context.cls()
    if find_card_list(first) is find_card_list(second):
        _draw_cards(first, 1)
        fail_if(
            len(_draw_cards(second)) != len(_PACK_NAMES),
            "the two decks share their cards; create the list in __init__",
        )
    assert_same_cards(_read_initial_order(context.cls()), _PACK_NAMES)
    assert_implements(context, HW8Deck)


def check_initial_order(context: GradingContext) -> None:
    """Check that a new deck is in the handout's order."""
    names = _read_initial_order(_create_deck(context))
    assert_same_cards(names, _PACK_NAMES)
    assert_no_failure(find_order_mismatch(names, _PACK_NAMES))


def check_draw_card(context: GradingContext) -> None:
    """Check that every card is drawn from the top."""
    deck = _create_deck(context)
    has_wrong_order = "Deck.__init__ (order)" in context.failed_tests
    expected_names = _read_card_list(deck) if has_wrong_order else _PACK_NAMES
    if not expected_names or expected_names[-1] == _PACK_NAMES[0]:
        # The list is hidden or reversed, so the top card is unknown.
        format_card_name(deck.draw_card())
        fail_if(len(_draw_cards(deck)) == _MAX_DRAW_COUNT, "it never ran out of cards")
        return
    for drawn_count, expected_name in enumerate(expected_names):
        context.begin_case(f"{drawn_count} drawn, then a draw")
        assert_equal(format_card_name(deck.draw_card()), expected_name)


def check_draw_from_empty_deck(context: GradingContext) -> None:
    """Check that a draw from an empty deck raises `IllegalStateError`."""
    card_count = len(_read_initial_order(_create_deck(context)))
    deck = _create_deck(context)
    context.begin_case("every card drawn, then a draw")
    _remove_cards(context, deck, card_count)
    assert_no_failure(find_missing_state_error(deck.draw_card))


def check_reset_deck(context: GradingContext) -> None:
    """Check that a reset undoes draws and shuffles, including in any stored count."""
    initial_order = _remove_cards(context, _create_deck(context))
    deck = _create_deck(context)
    initial_text = format_or_empty(deck)
    for drawn_count, is_shuffled in product([0, 1, len(initial_order)], [False, True]):
        case = f"{drawn_count} drawn, then {'a shuffle and ' if is_shuffled else ''}a reset"
        context.begin_case(case)
        _remove_cards(context, deck, drawn_count)
        if is_shuffled and "Deck.shuffle" not in context.failed_tests:
            deck.shuffle()
        deck.reset_deck()
        text, order = format_or_empty(deck), _remove_cards(context, deck)
        context.begin_case(f"{case}, then all drawn")
        assert_same_cards(order, _PACK_NAMES)
        if order != initial_order:  # A wrong initial order has already failed its own test.
            assert_no_failure(find_order_mismatch(order, _PACK_NAMES))
        fail_if(
            text != initial_text, f"str(deck) was {initial_text!r} when new, and is now {text!r}"
        )
        deck.reset_deck()


def check_shuffle(context: GradingContext) -> None:
    """Check that a shuffle keeps the remaining cards, and orders them at random."""
    initial_order = _remove_cards(context, _create_deck(context))
    for drawn_count in (0, 1):
        orders = []
        for _ in range(get_required_shuffle_count(initial_order)):
            deck = _create_deck(context)
            context.begin_case(f"{drawn_count} drawn, then a shuffle")
            remaining = Counter(initial_order) - Counter(_remove_cards(context, deck, drawn_count))
            deck.shuffle()
            orders.append(_remove_cards(context, deck))
            assert_same_cards(orders[-1], tuple(remaining.elements()))
        context.begin_case(f"{drawn_count} drawn, then a shuffle, repeated {len(orders)} times")
        assert_no_failure(find_shuffle_bias(orders, initial_order[drawn_count:]))


def check_str(context: GradingContext) -> None:
    """Check the deck's `str` after every draw."""
    card_count = len(_read_initial_order(_create_deck(context)))
    deck = _create_deck(context)
    for drawn_count in range(card_count + 1):
        context.begin_case(f"{drawn_count} drawn")
        if drawn_count:
            _remove_cards(context, deck, 1)
        assert_equal(str(deck), f"Deck has {card_count - drawn_count} cards")


def _create_deck(context: GradingContext) -> Any:
    context.begin_case("a new deck")
    deck = context.cls()
    if context.should_bypass("Deck.__init__") and not find_card_list(deck):
        deck.reset_deck()  # The constructor omitted this call, and has failed its own test.
        fail_if(find_card_list(deck) == [], "the deck has no cards to test")
    return deck


def _read_initial_order(deck: Any) -> _CardNames:
    """Name a new deck's cards, from its list or by drawing them, whichever is correct."""
    listed_names = _read_card_list(deck)
    if listed_names == _PACK_NAMES:
        return listed_names
    drawn_names = _draw_cards(deck)
    if drawn_names == _PACK_NAMES or (drawn_names and not listed_names):
        return drawn_names
    return listed_names or tuple(map(format_card_name, get_card_list(deck)))


def _read_card_list(deck: Any) -> _CardNames:
    return tuple(map(format_card_name, find_card_list(deck) or ()))


def _draw_cards(deck: Any, max_count: int = _MAX_DRAW_COUNT) -> _CardNames:
    """Draw and name up to `max_count` cards, until `draw_card` raises."""
    names = []
    with suppress(Exception):
        for _ in range(max_count):
            names.append(format_card_name(deck.draw_card()))
    return tuple(names)


def _remove_cards(
    context: GradingContext, deck: Any, max_count: int = _MAX_DRAW_COUNT
) -> _CardNames:
    """Remove and name up to `max_count` cards from the top, avoiding a failed `draw_card`."""
    cards = find_card_list(deck)
    if max_count and context.should_bypass("Deck.draw_card"):
        cards = get_card_list(deck)
        names = tuple(map(format_card_name, cards))[:max_count]
        for _ in names:
            del cards[0]
        return names
    if max_count == _MAX_DRAW_COUNT and cards and "Deck.draw_card (empty)" in context.failed_tests:
        max_count = len(cards)  # The deck may refill itself, and never run out.
    return _draw_cards(deck, max_count)
