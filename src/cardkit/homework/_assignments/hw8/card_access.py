"""Read the cards of a student's hand or deck without relying on the members under test."""

from collections import deque
from collections.abc import MutableSequence
from contextlib import suppress
from typing import Any

from cardkit.homework._assignments.assertions import fail_if
from cardkit.homework._assignments.errors import SubmissionError, WrongValueError
from cardkit.homework._assignments.introspection import get_fields, read_property

_ASSIGNED_NONE_HINT = (
    "random.shuffle and append change a list and return None, so do not assign their result."
)


def format_card_name(card: Any) -> str:
    """Name a card by its value and suit, since its own `__str__` and `__eq__` may be wrong."""
    try:
        value, suit = read_property(card, "value"), read_property(card, "suit")
    except AttributeError:
        raise WrongValueError(f"expected a card, got {card!r}", actual=card) from None
    if isinstance(value, str) and isinstance(suit, str):
        return f"{value} of {suit}"
    return f"Card({value!r}, {suit!r})"


def find_card_list(container: object) -> MutableSequence[Any] | None:
    """Return the list in a hand or a deck: `cards`, or else the only field that could be it."""
    cards = getattr(container, "cards", ())
    fail_if(cards is None, "expected self.cards to be a list, got None", hint=_ASSIGNED_NONE_HINT)
    values = [cards] if isinstance(cards, list | deque) else get_fields(container).values()
    card_lists = [
        value
        for value in values
        if isinstance(value, list | deque) and (not value or hasattr(value[0], "suit"))
    ]
    candidates = [card_list for card_list in card_lists if card_list] or card_lists
    return candidates[0] if len(candidates) == 1 else None


def get_card_list(container: object) -> MutableSequence[Any]:
    """Return the result of `find_card_list`, or raise `SubmissionError` if it is None."""
    if (cards := find_card_list(container)) is None:
        raise SubmissionError(
            "could not tell which field holds the cards; the starter's is self.cards"
        )
    return cards


def format_or_empty(container: object) -> str:
    """Return `str(container)`, or "" if that raises."""
    with suppress(Exception):
        return str(container)
    return ""
