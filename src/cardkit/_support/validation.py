"""Validate arguments, with the same error messages throughout the library."""

import builtins
import operator
from collections.abc import Iterable
from typing import Any

from cardkit.errors import InvalidValueError, ParseError

MAX_TEXT_LENGTH = 1_000_000
_MAX_QUOTE_LENGTH = 40
# The sum of 32-bit probabilities differs from 1 by less than this.
_PROBABILITY_TOLERANCE = 1e-5


def make_type_error(name: str, expected: str, value: object) -> TypeError:
    """Return the error for the argument `name`, whose `value` is not of the `expected` type."""
    cls = type(value)
    # NumPy's bool is not a bool, so "must be a bool, not bool" needs the module's name.
    shadows_builtin = getattr(builtins, cls.__name__, cls) is not cls
    type_name = f"{cls.__module__}.{cls.__name__}" if shadows_builtin else cls.__name__
    return TypeError(f"{name} must be {expected}, not {type_name}")


def unwrap_numpy_scalar[T](value: T) -> T:
    """Convert a NumPy scalar to the built-in type, and return any other value unchanged."""
    return value.item() if getattr(value, "shape", None) == () else value  # type: ignore[attr-defined]


def check_int(name: str, value: int, minimum: int, maximum: int | None = None) -> int:
    """Return `value` as an `int` if it is in range. NumPy integers are accepted; bools are not."""
    if type(value) is not int:
        if isinstance(value, bool) or not hasattr(value, "__index__"):
            raise make_type_error(name, "an int", value)
        value = operator.index(value)
    if value < minimum or (maximum is not None and value > maximum):
        allowed = f"at least {minimum:,}" if maximum is None else f"from {minimum:,} to {maximum:,}"
        raise InvalidValueError(f"{name} must be {allowed}, got {format_int(value)}")
    return value


def format_int(value: int) -> str:
    """Format an integer for an error message. `str` raises for one with thousands of digits."""
    if abs(value) >= 10**_MAX_QUOTE_LENGTH:
        return f"a number of more than {_MAX_QUOTE_LENGTH} digits"
    return f"{value:,}"


def check_seed(seed: int) -> int:
    """Return `seed` if it is an unsigned integer of at most 64 bits."""
    return check_int("seed", seed, 0, 2**64 - 1)


def to_list[T](name: str, items: Iterable[T]) -> list[T]:
    """Consume `items` into a list, so that a failing iterator raises before any state changes.

    A `str` is rejected, since iterating over it would yield characters and not cards.
    """
    if type(items) is list or type(items) is tuple:
        return list(items)
    if isinstance(items, (str, bytes)):
        raise TypeError(
            f"{name} must be a collection, not {type(items).__name__}; "
            "use parse_cards() to parse text"
        )
    try:
        iterator = iter(items)
    except TypeError:
        raise make_type_error(name, "a collection, such as a list", items) from None
    return list(iterator)


def normalize_probabilities(probabilities: Iterable[Any]) -> list[float]:
    """Return `probabilities` as floats that sum to 1, correcting only for rounding error."""
    try:
        values = [float(probability) for probability in probabilities]
    except TypeError, ValueError:
        raise InvalidValueError("probabilities must be numbers") from None
    total = sum(values)
    if not (abs(total - 1) < _PROBABILITY_TOLERANCE and min(values) >= 0):
        raise InvalidValueError(f"probabilities must be non-negative and sum to 1, got {values}")
    return [value / total for value in values]


def check_text(name: str, text: str) -> None:
    """Raise unless `text` is a `str` of at most `MAX_TEXT_LENGTH` characters."""
    if not isinstance(text, str):
        raise make_type_error(name, "a str", text)
    if len(text) > MAX_TEXT_LENGTH:
        raise ParseError(f"{name} is over the limit of {MAX_TEXT_LENGTH:,} characters")


def quote_text(text: str) -> str:
    """Quote user input for an error message: truncated, with control characters escaped."""
    if len(text) > _MAX_QUOTE_LENGTH:
        text = text[:_MAX_QUOTE_LENGTH] + "..."
    return repr(str(text))
