"""The assertions that the assignments' tests use. Each raises `SubmissionError`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from cardkit._conformance import find_card_difference, find_value_mismatch
from cardkit.homework._assignments.assignment import CLASS_LEVEL_CASE, GradingContext
from cardkit.homework._assignments.errors import SubmissionError, WrongCardsError, WrongValueError
from cardkit.homework._assignments.introspection import find_misnamed_fields


def assert_equal(actual: object, expected: object) -> None:
    """Raise unless `actual` equals `expected`."""
    if message := find_value_mismatch(actual, expected):
        raise WrongValueError(message, actual=actual, expected=expected)


def assert_same_cards(actual: Sequence[str], expected: Sequence[str]) -> None:
    """Raise unless `actual` and `expected` name the same cards, in any order."""
    if message := find_card_difference(actual, expected):
        if len(actual) != len(expected):
            message = f"expected {len(expected)} cards, got {len(actual)}; {message}"
        raise WrongCardsError(message, extra_cards=list(Counter(actual) - Counter(expected)))


def assert_has_fields(
    instance: object, field_types: Mapping[str, type], names: Iterable[str]
) -> None:
    """Raise unless `instance` has each of `names`. `field_types` describes all of its fields."""
    for name in names:
        if hasattr(type(instance), name) or hasattr(instance, name):
            continue
        actual_name = find_misnamed_fields(instance, field_types).get(name)
        hint = f"if self.{actual_name} is meant to be that field, rename it everywhere."
        raise SubmissionError(
            f"__init__ does not set self.{name}",
            hint=hint if actual_name else "",
            member_name="__init__",
        )


def assert_implements(context: GradingContext, interface: type) -> None:
    """Raise unless the class under test is a subclass of `interface`."""
    context.begin_case(CLASS_LEVEL_CASE)
    header = f"class {context.cls.__name__}({interface.__name__}):"
    fail_if(
        not issubclass(context.cls, interface),
        f"the class does not implement its interface; start it with `{header}`",
    )


def assert_no_failure(message: str | None) -> None:
    """Raise if a check returned a failure message."""
    if message:
        raise SubmissionError(message)


def fail_if(condition: bool, message: str, *, hint: str = "") -> None:
    """Raise with `message` if `condition` is true."""
    if condition:
        raise SubmissionError(message, hint=hint)
