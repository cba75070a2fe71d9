"""Immutable snapshots of a table's public state. A view never contains a face-down card.

Stored pickles import `Turn` from this module.
"""

from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from typing import cast

from typing_extensions import TypedDict

from cardkit._blackjack.actions import HandResult, ResultName
from cardkit._blackjack.records import Record, to_json_compatible
from cardkit._blackjack.rules import Rules
from cardkit._blackjack.turn import Turn, TurnDict
from cardkit._core.formats import FACE_DOWN, split_spec
from cardkit._core.scoring import is_natural
from cardkit._support.text import escape_control_characters
from cardkit.card import Card
lazy from cardkit.casino._svg_renderer import CaptionedHand, TableCanvas


class _BaseHandDict(TypedDict):
    score: int
    is_soft: bool
    stake: str
    result: ResultName | None


class HandDict(_BaseHandDict):
    cards: list[str]


class DealerHandDict(_BaseHandDict):
    cards: list[str | None]


class SeatDict(TypedDict):
    player: str
    bankroll: str
    insurance: str
    hands: list[HandDict]
    bet: str
    net: str


class TableDict(TypedDict):
    """The return type of `TableView.to_dict`."""

    dealer: DealerHandDict
    seats: list[SeatDict]
    turn: TurnDict | None
    cards_left: int
    rules: str | None
    min_bet: str | None
    max_bet: str | None
    shuffle_due: bool


@dataclass(frozen=True)
class HandView[CardT: Card | None = Card](Record):
    """A snapshot of a hand. `result` is None until it is bust or surrendered, or the round ends.

    The dealer's hand has a `stake` of 0 and no `result`. A face-down card in it is None, and does
    not count towards `score`. A hand accepts the format specs of a card, so `f"{hand:symbol}"` is
    `9♦ 🂠 (9)`.
    """

    cards: tuple[CardT, ...]
    score: int
    is_soft: bool
    stake: Decimal
    result: HandResult | None

    def __str__(self) -> str:
        return self._format_summary("code")

    def __format__(self, spec: str) -> str:
        padding, format_name = split_spec(spec)
        return format(self._format_summary(format_name or "code"), padding)

    def _format_summary(self, format_name: str) -> str:
        cards_text = " ".join(
            format(card, format_name) if card else FACE_DOWN[format_name] for card in self.cards
        )
        is_dealer_blackjack = not self.stake and is_natural(self.score, len(self.cards))
        return _join_nonempty(
            f"{cards_text} ({self._format_score()})" if cards_text else "no cards",
            "blackjack" if is_dealer_blackjack else _format_amount("stake", self.stake),
            self.result,
        )

    def _format_score(self) -> str:
        return f"soft {self.score}" if self.is_soft else str(self.score)

    def _to_captioned_hand(self) -> CaptionedHand:
        stake = _format_amount("stake", self.stake)
        return CaptionedHand(self.cards, _join_nonempty(self._format_score(), stake, self.result))


@dataclass(frozen=True)
class SeatView(Record):
    """A snapshot of a seated player.

    Attributes:
        player: The player's name.
        bankroll: The player's money, excluding the stakes in play.
        insurance: The insurance stake in the latest round.
        hands: The player's hands in the latest round.
        bet: The bet placed for the next deal, or 0. It is still included in `bankroll`.
        net: The amount won or lost in the latest round, counting only settled stakes.
    """

    player: str
    bankroll: Decimal
    insurance: Decimal
    hands: tuple[HandView, ...]
    _: KW_ONLY
    bet: Decimal = Decimal(0)
    net: Decimal = Decimal(0)

    def __str__(self) -> str:
        return "\n  ".join([self._format_heading(include_net=False), *map(str, self.hands)])

    def _format_heading(self, *, include_net: bool) -> str:
        return _join_nonempty(
            f"{escape_control_characters(self.player)}: bankroll {self.bankroll:f}",
            _format_amount("insurance", self.insurance),
            f"net {self.net:+f}" if include_net and self.net else "",
            _format_amount("next bet", self.bet),
        )


@dataclass(frozen=True)
class TableView(Record):
    """A snapshot of the table's public state. A finished round is shown until the next deal.

    A notebook displays it as an SVG image. A view that was stored before release 0.3.0 loads with
    the default `rules`, `min_bet`, `max_bet` and `shuffle_due`.
    """

    dealer: HandView[Card | None]
    seats: tuple[SeatView, ...]
    turn: Turn | None
    cards_left: int
    _: KW_ONLY
    rules: Rules | None = None
    min_bet: Decimal | None = None
    max_bet: Decimal | None = None
    shuffle_due: bool = False

    def to_dict(self) -> TableDict:
        """Return a JSON-compatible dict, with cards as codes, and money and rules as strings."""
        return cast(TableDict, to_json_compatible(self))

    def __str__(self) -> str:
        lines = [f"Dealer: {self.dealer}", *map(str, self.seats)]
        if turn := self.turn:
            has_split = any(seat.player == turn.player and seat.hands[1:] for seat in self.seats)
            lines.append(_format_prompt(turn, include_hand_number=has_split))
        return "\n".join(lines)

    def _repr_svg_(self) -> str:
        canvas, turn = TableCanvas(), self.turn
        canvas.add_line("Dealer")
        canvas.add_hands([self.dealer._to_captioned_hand()] if self.dealer.cards else [])
        for seat in self.seats:
            active_index = turn.hand_index if turn and turn.player == seat.player else None
            canvas.add_line(seat._format_heading(include_net=True))
            canvas.add_hands([hand._to_captioned_hand() for hand in seat.hands], active_index)
        if turn:
            canvas.add_line(_format_prompt(turn, include_hand_number=False), is_highlighted=True)
        if self.rules:
            canvas.add_line(str(self.rules))
        footer = _join_nonempty(
            f"{self.cards_left} cards left",
            "shuffle before the next deal" if self.shuffle_due else "",
            _format_amount("minimum bet", self.min_bet),
            _format_amount("maximum bet", self.max_bet),
        )
        canvas.add_line(footer)
        return canvas.to_svg()


def _format_prompt(turn: Turn, *, include_hand_number: bool) -> str:
    player = escape_control_characters(turn.player)
    hand_number = f", hand {turn.hand_index + 1}" if include_hand_number else ""
    return f"To play: {player}{hand_number} ({', '.join(turn.actions)})"


def _format_amount(label: str, amount: Decimal | None) -> str:
    """Return `label` followed by `amount`, or "" if `amount` is zero or None."""
    return f"{label} {amount:f}" if amount else ""


def _join_nonempty(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
