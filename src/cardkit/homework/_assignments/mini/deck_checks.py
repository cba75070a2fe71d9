"""The checks on the mini project's `Deck`."""

from collections.abc import Iterable, Iterator, MutableSequence
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from cardkit.homework._assignments.assertions import (
    assert_equal,
    assert_has_fields,
    assert_same_cards,
    fail_if,
)
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.introspection import (
    alias_misnamed_fields,
    get_parameter_names,
    read_property,
)
from cardkit.homework._assignments.mini.context import MiniContext
from cardkit.homework._assignments.mini.notation import (
    PACK,
    convert_to_symbols,
    format_card,
    format_list,
    format_student_cards,
)
from cardkit.homework._assignments.mini.reference_classes import ReferenceDeck

_SHARED_CARDS_HINT = "call Card(suit, rank) each time, or flipping one card flips the other too."


def check_add_52_cards(context: MiniContext) -> None:
    """Check that each call adds 52 new cards, and keeps the earlier cards."""
    deck = _construct_deck(context)
    for call in ("one call", "two calls"):
        context.begin_case(f"a new deck, and then {call} of add_52_cards")
        earlier_names = format_student_cards(deck.cards)
        deck.add_52_cards()
        assert_complete_pack(deck.cards, earlier_names)
    fail_if(
        len(set(map(id, deck.cards))) < len(deck.cards),
        "the deck contains the same Card object twice",
        hint=_SHARED_CARDS_HINT,
    )


def check_constructor(context: MiniContext) -> None:
    """Check that unshuffled decks are complete, in the same order, and independent."""
    context.begin_case("Deck(False), created twice")
    first, second = context.cls(False), context.cls(False)
    assert_has_fields(first, ReferenceDeck.FIELDS, ["cards"])
    fail_if(
        first.cards is second.cards != (), "the two decks share one list; create it in __init__"
    )
    assert_complete_pack(second.cards)
    fail_if(
        format_student_cards(first.cards) != format_student_cards(second.cards),
        "the two decks are in different orders",
    )
    fail_if(
        not set(map(id, first.cards)).isdisjoint(map(id, second.cards)),
        "the two decks share their Card objects",
        hint=_SHARED_CARDS_HINT,
    )


def check_shuffled_constructor(context: MiniContext) -> None:
    """Check that `Deck(True)` takes its order from `Deck.shuffler`."""
    context.cls.shuffler = SimpleNamespace(shuffle=_sort_cards)
    deck = _create_full_deck(context)
    expected_names = sorted(format_student_cards(deck.cards))
    context.begin_case("Deck(False), and then shuffle")
    deck.shuffle()
    if format_student_cards(deck.cards) != expected_names:
        raise SubmissionError(
            "shuffle does not use Deck.shuffler",
            hint="restore the starter's line: Deck.shuffler.shuffle(self.cards)",
            member_name="shuffle",
        )
    context.begin_case("Deck(True)")
    fail_if(
        format_student_cards(context.cls(True).cards) != expected_names,
        "the deck is not the 52 cards in the order that shuffle gives",
    )


def check_deal_card(context: MiniContext) -> None:
    """Check that every card is dealt from the top, and leaves the deck."""
    deck = _create_full_deck(context)
    names = format_student_cards(deck.cards)
    for dealt_count, expected_name in enumerate(names):
        context.begin_case(f"{dealt_count} dealt, and then deal_card")
        (actual_name,) = format_student_cards([deck.deal_card()])
        assert_equal(actual_name, expected_name)
        remaining_count = len(deck.cards)
        fail_if(remaining_count == len(names) - dealt_count, "the card is still in the deck")
        expected_count = len(names) - dealt_count - 1
        fail_if(
            remaining_count != expected_count,
            f"expected {expected_count} cards to remain, got {remaining_count}",
        )


def check_is_empty(context: MiniContext) -> None:
    """Check `is_empty` on one deck as it runs out, which exposes a cached result."""
    for deck in _iterate_deck_sizes(context, (len(PACK), 3, 1, 0)):
        assert_equal(deck.is_empty, not deck.cards)


def check_str(context: MiniContext) -> None:
    """Check the `str` of decks with cards in both orientations. The short decks go first."""
    for sizes in ((3, 1, 0), (len(PACK),)):
        for deck in _iterate_deck_sizes(context, sizes):
            for card in list(deck.cards)[::2]:
                card.flip()
            assert_equal(convert_to_symbols(str(deck)), convert_to_symbols(format_list(deck.cards)))


def assert_complete_pack(cards: Iterable[Any], earlier_names: Iterable[str] = ()) -> None:
    """Raise unless `cards` are the 52 cards, face down, in addition to `earlier_names`."""
    pack_names = [format_card(card, is_face_up=False) for card in PACK]
    assert_same_cards(format_student_cards(cards), [*earlier_names, *pack_names])


def _sort_cards(cards: MutableSequence[Any]) -> None:
    sorted_cards = sorted(cards, key=lambda card: format_student_cards([card]))
    cards.clear()
    cards.extend(sorted_cards)


def _iterate_deck_sizes(context: MiniContext, sizes: Iterable[int]) -> Iterator[Any]:
    """Deal from one deck, and yield it each time that it reaches the next of `sizes`."""
    deck = _create_full_deck(context)
    for size in sizes:
        context.begin_case(f"{size} left in the deck")
        for _ in range(len(deck.cards) - size):
            if context.should_bypass("Deck.deal_card") and hasattr(deck.cards, "pop"):
                deck.cards.pop()
            else:
                deck.deal_card()
        yield deck


def _create_full_deck(context: MiniContext) -> Any:
    deck = _construct_deck(context)
    if not read_property(deck, "cards"):
        deck.add_52_cards()
    return deck


def _construct_deck(context: MiniContext) -> Any:
    """Return a deck with a list of `cards`, even if `__init__`, which has its own test, fails."""
    context.begin_case("a new deck")
    deck = object.__new__(context.cls)
    has_shuffled_parameter = len(get_parameter_names(context.cls.__init__)) > 1
    with suppress(Exception):
        deck.__init__(*[False] * has_shuffled_parameter)
    alias_misnamed_fields(deck, ReferenceDeck.FIELDS)
    if getattr(deck, "cards", None) is None:
        deck.cards = []
    return deck
