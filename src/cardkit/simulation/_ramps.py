"""Validate and evaluate a bet ramp, which maps a count to the bet at that count and above."""

from collections.abc import Mapping

from cardkit._support.validation import check_int
from cardkit.errors import InvalidValueError

MIN_RAMP_COUNT, _MAX_RAMP_COUNT = -9999, 9999
_MAX_BET = 1_000_000


def check_is_counted(is_counted: bool) -> None:
    """Raise `InvalidValueError` unless the simulation has a counting system."""
    if not is_counted:
        raise InvalidValueError("a bet ramp needs a counting system, but no count was given")


def check_ramp(ramp: Mapping[int, int] | None, is_counted: bool) -> dict[int, int]:
    """Return a validated copy of `ramp`. None means a flat bet, and gives an empty ramp."""
    if not ramp:
        return {}
    check_is_counted(is_counted)
    validated_ramp = {}
    for count, bet in ramp.items():
        count = check_int("a true count in the ramp", count, MIN_RAMP_COUNT, _MAX_RAMP_COUNT)
        validated_ramp[count] = check_int("a bet in the ramp", bet, 0, _MAX_BET)
    return validated_ramp


def get_bet_at_count(ramp: Mapping[int, int], count: int) -> int:
    """Return the bet of the highest step of `ramp` at or below `count`.

    Below the lowest step the bet is 1, or 0 if that step's bet is 0.
    """
    if reached_steps := [step for step in ramp if step <= count]:
        return ramp[max(reached_steps)]
    return 0 if ramp and ramp[min(ramp)] == 0 else 1
