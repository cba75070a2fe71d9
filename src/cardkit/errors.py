"""The errors that cardkit raises. An argument of the wrong type raises a plain `TypeError`."""

from typing import Literal

__all__ = [
    "CardkitError",
    "IllegalActionError",
    "IllegalStateError",
    "InvalidValueError",
    "ParseError",
]

Reason = Literal[
    "illegal_move",
    "stale_turn",
    "wrong_player",
    "not_enough_chips",
    "no_round",
    "round_in_play",
    "below_min_bet",
    "above_max_bet",
    "already_seated",
    "table_full",
    "no_bets",
]
"""The machine-readable cause of an `IllegalActionError`."""


class CardkitError(Exception):
    """The base class of cardkit's errors."""


class IllegalStateError(CardkitError, RuntimeError):
    """The call is invalid in the object's current state, such as a draw from an empty deck."""


class IllegalActionError(IllegalStateError):
    """The table does not allow this move or bet. The message lists what is allowed."""

    reason: Reason
    """The cause, as a fixed string that a program can branch on."""

    def __init__(self, *args: object, reason: Reason = "illegal_move") -> None:
        super().__init__(*args)
        self.reason = reason


class InvalidValueError(CardkitError, ValueError):
    """An argument has the right type but an invalid value."""


class ParseError(InvalidValueError):
    """Text, a chart or a save cannot be parsed. The message gives the location."""
