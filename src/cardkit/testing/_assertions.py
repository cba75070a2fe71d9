"""Assertions whose failures name the requirement, the test case and the fix."""

import re
from collections.abc import Callable, Sequence

from cardkit import AbstractCard, Card, Joker, Rank, Suit
from cardkit._conformance import find_missing_state_error, find_value_mismatch
from cardkit.testing._requirements import Requirement

# pytest omits this module's frames from a traceback.
__tracebackhide__ = True

# Python's error for a card class that assigns `self.rank` or `self.suit` without declaring it.
_UNDECLARED_FIELD_PATTERN = re.compile(
    r"abstract class .* abstract methods? .*?\b(?P<field_name>rank|suit)\b"
)


def assert_no_mismatch(requirement: Requirement, case: str, description: str | None) -> None:
    """Fail if a comparison returned the `description` of a mismatch."""
    if description:
        raise _make_failure(requirement, case, description)


def assert_returns(
    requirement: Requirement, case: str, function: Callable[[], object], expected: object
) -> None:
    """Fail unless `function` returns `expected`."""
    actual = call_checked(requirement, case, function)
    assert_no_mismatch(requirement, case, find_value_mismatch(actual, expected))


def assert_raises_illegal_state(
    requirement: Requirement, case: str, function: Callable[[], object]
) -> None:
    """Fail unless `function` raises `IllegalStateError`."""
    description = call_checked(requirement, case, lambda: find_missing_state_error(function))
    assert_no_mismatch(requirement, case, description)


def call_checked[T](requirement: Requirement, case: str, function: Callable[[], T]) -> T:
    """Return the result of `function`, and report any exception as a failure of `requirement`."""
    try:
        return function()
    except Exception as error:
        fix = _explain_undeclared_field(error)
        raise _make_failure(requirement, case, f"raised {error!r}", fix) from error


def create_instance[T](
    requirement: Requirement, case: str, factory: Callable[[], T], expected_class: type
) -> T:
    """Return the result of `factory`, and fail unless it is an instance of `expected_class`."""
    instance = call_checked(requirement, case, factory)
    if not isinstance(instance, expected_class):
        description = (
            f"got {type(instance).__name__}, which does not subclass {expected_class.__name__}"
        )
        raise _make_failure(requirement, case, description)
    return instance


def create_card(make_card: Callable[[Rank, Suit], AbstractCard], reference: Card) -> AbstractCard:
    """Return the card that `make_card` creates for the rank and suit of `reference`."""
    return create_instance(
        Requirement.MAKE_CARD,
        f"the {reference}",
        lambda: make_card(reference.rank, reference.suit),
        AbstractCard,
    )


def list_reference_cards(pack: Sequence[AbstractCard | Joker]) -> list[Card]:
    """Return a `Card` for each distinct card in `pack`. Fail if there is none to check."""
    cards = [Card(card.rank, card.suit) for card in pack if not isinstance(card, Joker)]
    if not cards:
        raise _make_failure(Requirement.PACK_HAS_CARDS, f"pack = {pack!r}", "found no card")
    return list(dict.fromkeys(cards))


def _make_failure(
    requirement: Requirement, case: str, description: str, fix: str | None = None
) -> AssertionError:
    return AssertionError(
        f"Requirement not met: {requirement.statement}\n"
        f"With {case}: {description}\n"
        f"Fix: {fix or requirement.fix}"
    )


def _explain_undeclared_field(error: Exception) -> str | None:
    if not (match := _UNDECLARED_FIELD_PATTERN.search(str(error))):
        return None
    name = match["field_name"]
    return (
        f"Assigning self.{name} in __init__ is not enough. Declare it too, with the line "
        f"`{name}: {name.title()}` in the class body, or implement it as a property."
    )
