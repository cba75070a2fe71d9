"""The checks on HW8's `Card`."""

from collections.abc import Callable
from functools import cache
from typing import Any

from cardkit import Card, Deck
from cardkit.homework._assignments.assertions import assert_equal, assert_implements, fail_if
from cardkit.homework._assignments.assignment import GradingContext
from cardkit.homework._assignments.hints import attach_hint
from cardkit.homework._assignments.introspection import copy_string, make_card_factory
from cardkit.homework._interfaces import HW8Card

_NOT_A_CARD_HINT = (
    "other may not be a card. Start with: if not isinstance(other, Card): return False"
)


def check_constructor(context: GradingContext) -> None:
    """Check that all 52 cards can be created from a value and a suit, in that order."""
    fail_if(
        make_card_factory(context.cls, is_suit_first=False) is not context.cls,
        "the order of the parameters is wrong; the value comes before the suit",
    )
    _create_pack(context)
    assert_implements(context, HW8Card)


def check_query(query: Callable[[Any], object], context: GradingContext) -> None:
    """Check that `query` gives the same result for each of the student's cards as for cardkit's."""
    for reference, card in _create_pack(context).items():
        context.begin_case(_format_constructor_call(reference))
        expected = query(reference)
        assert_equal(query(card), str(expected) if isinstance(expected, str) else expected)


def check_equality(context: GradingContext) -> None:
    """Compare every card with a copy of every card, and with objects that are not cards."""
    pack, copies = _create_pack(context), _create_pack(context)
    for reference, card in pack.items():
        left_operand = _format_constructor_call(reference)
        for other_reference, other_card in copies.items():
            context.begin_case(f"{left_operand} == {_format_constructor_call(other_reference)}")
            assert_equal(card == other_card, reference is other_reference)
    reference, card = next(iter(pack.items()))
    for other in (None, str(reference), 2):
        context.begin_case(f"{_format_constructor_call(reference)} == {other!r}")
        with attach_hint(AttributeError, _NOT_A_CARD_HINT):
            assert_equal(card == other, False)


def _create_pack(context: GradingContext) -> dict[Card, Any]:
    """Map each of cardkit's cards to the student's. Creating all first exposes shared state."""
    create_card = make_card_factory(context.cls, is_suit_first=False)
    pack = {}
    for reference in Deck():
        context.begin_case(_format_constructor_call(reference))
        pack[reference] = create_card(copy_string(reference.rank), copy_string(reference.suit))
    return pack


@cache
def _format_constructor_call(reference: Card) -> str:
    return f"Card('{reference.rank}', '{reference.suit}')"
