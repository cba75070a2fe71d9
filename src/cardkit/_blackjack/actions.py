"""The enums for a player's actions and a hand's results."""

from enum import StrEnum
from typing import Literal, override

from cardkit._support.validation import quote_text
from cardkit.errors import InvalidValueError


class Action(StrEnum):
    """A player's action. `Action(name)` is case-insensitive.

    `DECLINE` rejects an offer of insurance or early surrender.
    """

    STAND = "stand"
    HIT = "hit"
    DOUBLE = "double"
    SPLIT = "split"
    SURRENDER = "surrender"
    DECLINE = "decline"
    INSURE = "insure"

    @classmethod
    @override
    def _missing_(cls, value: object) -> Action:
        if action := cls.__members__.get(str(value).upper()):
            return action
        raise InvalidValueError(f"no such action: {quote_text(str(value))}; use {', '.join(cls)}")


class HandResult(StrEnum):
    """The result of a player's hand."""

    BLACKJACK = "blackjack"
    WIN = "win"
    PUSH = "push"
    LOSS = "loss"
    BUST = "bust"
    SURRENDER = "surrender"


# The values of the two enums, as they appear in JSON.
ActionName = Literal["stand", "hit", "double", "split", "surrender", "decline", "insure"]
ResultName = Literal["blackjack", "win", "push", "loss", "bust", "surrender"]

# The actions that play a hand, excluding responses to an offer. Lookup tables use this order.
MOVES = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)
