"""The events that a table emits. They suffice to animate a round, count cards and track money."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar, Literal, cast

from typing_extensions import TypedDict

from cardkit._blackjack.actions import Action, ActionName, HandResult, ResultName
from cardkit._blackjack.records import Record, to_json_compatible
from cardkit.card import Card


class _Event[DictT](Record):
    """The base class of the events. `DictT` is the return type of `to_dict`."""

    type: ClassVar[str]
    """The class's name in snake case, such as `"card_dealt"`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.type = re.sub(r"\B(?=[A-Z])", "_", cls.__name__).lower()
        cls._discriminator = {"type": cls.type}

    def to_dict(self) -> DictT:
        """Return a JSON-compatible dict that has the event's `"type"` and its fields."""
        return cast(DictT, to_json_compatible(self))


class ShuffledDict(TypedDict):
    type: Literal["shuffled"]
    mid_round: bool


@dataclass(frozen=True)
class Shuffled(_Event[ShuffledDict]):
    """The shoe was shuffled. If `mid_round` is true, only the discards were shuffled."""

    mid_round: bool


class CardDealtDict(TypedDict):
    type: Literal["card_dealt"]
    player: str | None
    hand_index: int
    card: str | None


@dataclass(frozen=True)
class CardDealt(_Event[CardDealtDict]):
    """A card was dealt. `player` is None for the dealer, and `card` is None if it is face down."""

    player: str | None
    hand_index: int
    card: Card | None


class HoleCardShownDict(TypedDict):
    type: Literal["hole_card_shown"]
    card: str


@dataclass(frozen=True)
class HoleCardShown(_Event[HoleCardShownDict]):
    """The dealer revealed the hole card."""

    card: Card


class ActionTakenDict(TypedDict):
    type: Literal["action_taken"]
    player: str
    hand_index: int
    action: ActionName


@dataclass(frozen=True)
class ActionTaken(_Event[ActionTakenDict]):
    """A player acted. A split moves the second card to a new hand, at `hand_index + 1`."""

    player: str
    hand_index: int
    action: Action


class InsuranceSettledDict(TypedDict):
    type: Literal["insurance_settled"]
    player: str
    net: str


@dataclass(frozen=True)
class InsuranceSettled(_Event[InsuranceSettledDict]):
    """An insurance bet was settled. `net` is the amount won, and is negative for a loss."""

    player: str
    net: Decimal


class HandSettledDict(TypedDict):
    type: Literal["hand_settled"]
    player: str
    hand_index: int
    result: ResultName
    net: str


@dataclass(frozen=True)
class HandSettled(_Event[HandSettledDict]):
    """A hand was settled when the round ended. `net` is the amount won, negative for a loss."""

    player: str
    hand_index: int
    result: HandResult
    net: Decimal


class RoundVoidedDict(TypedDict):
    type: Literal["round_voided"]


@dataclass(frozen=True)
class RoundVoided(_Event[RoundVoidedDict]):
    """The round needed a card while every card was in play, so all stakes were refunded."""


Event = (
    Shuffled
    | CardDealt
    | HoleCardShown
    | ActionTaken
    | InsuranceSettled
    | HandSettled
    | RoundVoided
)
