"""The `Turn` that describes one decision to a player, and the `Policy` that responds to it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from typing_extensions import TypedDict

from cardkit._blackjack.actions import Action, ActionName
from cardkit._blackjack.records import Record, to_json_compatible
from cardkit._blackjack.rules import Rules
from cardkit.card import Card


class TurnDict(TypedDict):
    """The return type of `Turn.to_dict`."""

    number: int
    player: str
    hand_index: int
    cards: list[str]
    score: int
    is_soft: bool
    dealer_up: str
    actions: list[ActionName]
    rules: str


@dataclass(frozen=True)
class Turn(Record):
    """A decision that the table is waiting for.

    Attributes:
        number: The turn's sequence number, which is unique within a table.
        player: The name of the player who must act.
        hand_index: The zero-based index of the hand, among that player's hands.
        cards: The hand's cards.
        score: The hand's best total.
        is_soft: Whether `score` counts an ace as 11.
        dealer_up: The dealer's upcard.
        actions: The legal actions. The first is a safe default: it stands, or declines an offer.
        rules: The table's rules.
    """

    number: int
    player: str
    hand_index: int
    cards: tuple[Card, ...]
    score: int
    is_soft: bool
    dealer_up: Card
    actions: tuple[Action, ...]
    rules: Rules

    def __init__(
        self,
        number: int,
        player: str,
        hand_index: int,
        cards: tuple[Card, ...],
        score: int,
        is_soft: bool,
        dealer_up: Card,
        actions: tuple[Action, ...],
        rules: Rules,
    ) -> None:
        # The `__init__` that a frozen dataclass generates takes twice as long.
        attributes = self.__dict__
        attributes["number"] = number
        attributes["player"] = player
        attributes["hand_index"] = hand_index
        attributes["cards"] = cards
        attributes["score"] = score
        attributes["is_soft"] = is_soft
        attributes["dealer_up"] = dealer_up
        attributes["actions"] = actions
        attributes["rules"] = rules

    def to_dict(self) -> TurnDict:
        """Return a JSON-compatible dict, with cards as codes and the rules as shorthand."""
        return cast(TurnDict, to_json_compatible(self))


Policy = Callable[[Turn], Action]
"""A playing strategy: any callable that takes a turn and returns an action, such as a `Chart`."""
