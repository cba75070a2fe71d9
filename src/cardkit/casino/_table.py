"""The public `Table` class, which validates each request completely before it changes any state."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Self

from cardkit._blackjack.actions import Action
from cardkit._blackjack.rules import Rules, check_rules
from cardkit._blackjack.turn import Turn
from cardkit._card_validation import check_cards
from cardkit._pickle_migration import migrate_attributes
from cardkit._support.validation import make_type_error, quote_text
from cardkit.card import Card
from cardkit.casino._events import Event
from cardkit.casino._money import NO_CHIP, Amount, to_decimal, to_units
from cardkit.casino._round import Bet
from cardkit.casino._shoe import Shoe
from cardkit.casino._state import State
from cardkit.casino._views import TableView
from cardkit.errors import IllegalActionError, InvalidValueError, Reason
lazy from cardkit.casino._serialization import dump_state, load_state

_NO_ROUND_MESSAGE = "no round is in play; deal one first"


class Table:
    """A blackjack table for up to seven players, played one action at a time.

    `cards` are placed on top of the first shoe. A `seed` makes every shuffle reproducible; it can
    be guessed, so use it only for tests and replays. With a `chip`, every amount must be a
    multiple of it, and payouts are rounded down to a multiple of it.

    Every method is thread-safe and atomic. A rejected call changes nothing, and a call that is
    interrupted, as by Ctrl-C, takes effect either completely or not at all. A `player` who is not
    seated, or a malformed amount, raises `InvalidValueError`.

    >>> from cardkit import parse_cards
    >>> table = Table(cards=parse_cards("Ts 9d Th 8c"))
    >>> table.sit("ann", bankroll=100)
    >>> events = table.deal({"ann": 10})
    >>> table.act(Action.STAND)[-1]
    HandSettled(player='ann', hand_index=0, result=<HandResult.WIN: 'win'>, net=Decimal('10'))
    """

    def __init__(
        self,
        rules: Rules = Rules(),
        *,
        seed: int | None = None,
        cards: Iterable[Card] = (),
        min_bet: Amount | None = None,
        max_bet: Amount | None = None,
        chip: Amount | None = None,
    ) -> None:
        top_cards = [Card(card.rank, card.suit) for card in check_cards(cards)]
        self._state = State(
            check_rules(rules),
            Shoe.create_shuffled(rules.decks, seed, top_cards),
            None if min_bet is None else to_units("min_bet", min_bet),
            None if max_bet is None else to_units("max_bet", max_bet),
            NO_CHIP if chip is None else to_units("chip", chip),
        )

    @property
    def rules(self) -> Rules:
        """The table's rules."""
        return self._state.rules

    @property
    def players(self) -> tuple[str, ...]:
        """The players' names, in seating order."""
        with self._state.lock:
            return tuple(self._state.seats)

    @property
    def min_bet(self) -> Decimal | None:
        """The minimum initial bet, or None if there is no limit."""
        return None if self._state.min_bet is None else to_decimal(self._state.min_bet)

    @property
    def max_bet(self) -> Decimal | None:
        """The maximum initial bet, or None for no limit. Doubles and splits may exceed it."""
        return None if self._state.max_bet is None else to_decimal(self._state.max_bet)

    @property
    def chip(self) -> Decimal | None:
        """The chip size, of which every amount is a multiple, or None if there is no chip."""
        return None if self._state.chip == NO_CHIP else to_decimal(self._state.chip)

    @property
    def turn(self) -> Turn | None:
        """The decision that the table is waiting for, or None between rounds."""
        latest_round = self._state.latest_round
        if latest_round and not latest_round.is_inconsistent:
            return latest_round.turn  # This read is atomic, so it needs no lock.
        with self._state.lock:
            latest_round = self._state.get_round()
            return latest_round.turn if latest_round else None

    @property
    def shuffle_due(self) -> bool:
        """Whether the shoe will be shuffled before the next deal."""
        with self._state.lock:
            return self._state.needs_shuffle(self._state.get_shoe())

    @property
    def cards_seen(self) -> tuple[Card, ...]:
        """The face-up cards dealt from the shoe that will supply the next card, in dealing order.

        It is empty between rounds if a shuffle is due. It never contains a face-down card.
        """
        with self._state.lock:
            return self._state.get_seen_cards()

    def sit(self, player: str, *, bankroll: Amount) -> None:
        """Seat `player`, at any time. They can bet from the next deal.

        Raises `IllegalActionError` if `player` is already seated or the table is full.
        """
        with self._state.lock:
            self._state.add_seat(player, to_units("bankroll", bankroll, allow_zero=True))

    def add_chips(self, player: str, amount: Amount) -> None:
        """Add `amount` to the bankroll of `player`, at any time."""
        state = self._state
        with state.lock:
            seat, units = state.get_seat(player), to_units("amount", amount)
            state.check_chip_multiple("amount", units)
            if (latest_round := state.get_round()) and (bet := state.find_bet(seat)):
                latest_round.add_chips(bet, units)
            else:
                seat.bankroll += units

    def leave(self, player: str) -> Decimal:
        """Remove `player` from the table, cancel their placed bet, and return their bankroll.

        Raises `IllegalActionError` if they have a hand in a round that is in play.
        """
        state = self._state
        with state.lock:
            seat = state.get_seat(player)
            if self.turn and state.find_bet(seat):
                message = f"{quote_text(player)} may leave once this round is over"
                raise IllegalActionError(message, reason="round_in_play")
            bankroll = self.bankroll(player)
            del state.seats[player]
            state.get_pending_bets().pop(seat, None)
            return bankroll

    def bankroll(self, player: str) -> Decimal:
        """Return the money that `player` has, excluding the stakes in play."""
        state = self._state
        with state.lock:
            return to_decimal(state.get_bankroll(state.get_seat(player)))

    def net(self, player: str) -> Decimal:
        """Return the amount that `player` won or lost in the latest round, or 0 with no bet."""
        state = self._state
        with state.lock:
            bet = state.find_bet(state.get_seat(player))
            return to_decimal(bet.net if bet else 0)

    def check_bet(self, player: str, amount: Amount) -> None:
        """Raise the error that `deal` would raise for this bet, if any."""
        state = self._state
        with state.lock:
            state.make_bet(state.get_seat(player), to_units("a bet", amount))

    def place_bet(self, player: str, amount: Amount) -> None:
        """Place a bet for the next deal, replacing any earlier bet. An `amount` of 0 cancels it.

        Raises `IllegalActionError` during a round, or if `amount` is outside the table's limits or
        above the bankroll.
        """
        state = self._state
        with state.lock:
            seat, units = state.get_seat(player), to_units("a bet", amount, allow_zero=True)
            if units:
                state.get_pending_bets()[seat] = state.make_bet(seat, units).amount
            else:
                state.open_betting()
                state.get_pending_bets().pop(seat, None)

    def deal(self, bets: Mapping[str, Amount] | None = None) -> tuple[Event, ...]:
        """Start a round, play until the first decision, and return the events.

        The round uses `bets` or, if that is None, the bets from `place_bet`. In both cases, the
        placed bets are cleared.

        Raises `IllegalActionError` during a round, if a bet is outside the table's limits or above
        the bankroll, or if `bets` is None and no bet was placed.
        """
        state = self._state
        with state.lock:
            if bets is None:
                bets = self._collect_pending_bets()
            if not isinstance(bets, (dict, Mapping)):  # The check for dict is much faster.
                raise make_type_error("bets", "a mapping from player to amount", bets)
            round_bets = [
                state.make_bet(state.get_seat(player), to_units("a bet", amount))
                for player, amount in bets.items()
            ]
            if not round_bets:
                raise InvalidValueError("bets must contain at least one bet")
            if len(round_bets) > 1:
                round_bets.sort(key=self._get_seat_index)
            return tuple(state.start_round(round_bets).events)

    def act(
        self, action: Action | str, *, player: str | None = None, turn: int | None = None
    ) -> tuple[Event, ...]:
        """Take `action`, play until the next decision, and return the events.

        Pass the sender of the request as `player`, and the `number` of the turn that they saw as
        `turn`. The table then rejects an action that is out of turn, and a duplicate request.

        Raises `IllegalActionError`, with a `reason`, if the action is not allowed now.
        """
        if type(action) is not Action:
            action = _parse_action(action)
        state = self._state
        with state.lock:
            latest_round = state.get_round()
            current_turn = latest_round.turn if latest_round else None
            if player is not None or turn is not None:
                _check_sender(current_turn, player, turn)
            if not latest_round or not current_turn:
                raise IllegalActionError(_NO_ROUND_MESSAGE, reason="no_round")
            if action not in current_turn.actions:
                message = f"cannot {action} now; choose from {', '.join(current_turn.actions)}"
                is_unaffordable = latest_round.is_allowed_by_rules(action)
                reason: Reason = "not_enough_chips" if is_unaffordable else "illegal_move"
                raise IllegalActionError(message, reason=reason)
            latest_round.take_action(action)
            return tuple(latest_round.events)

    def view(self) -> TableView:
        """Return a snapshot of the public state, which is safe to send to any player."""
        with self._state.lock:
            return self._state.make_view()

    def to_json(self) -> str:
        """Serialize the table, at any time. Keep the save secret: it reveals every card."""
        with self._state.lock:
            return dump_state(self._state)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Restore a table from the result of `to_json`, or raise `ParseError`."""
        table = cls.__new__(cls)
        table.__setstate__({"_state": text})
        return table

    def __getstate__(self) -> dict[str, Any]:
        # A round in play has a suspended generator, which can be neither pickled nor copied.
        return vars(self) | {"_state": self.to_json()}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        if type(self) is Table:  # A subclass may use the name of a removed attribute, like `_turn`.
            attributes = migrate_attributes(Table, attributes)
        vars(self).update(attributes, _state=load_state(attributes["_state"]))

    def __repr__(self) -> str:
        return f"<Table {self.rules}, players {list(self.players)}>"

    def _get_seat_index(self, bet: Bet) -> int:
        return self.players.index(bet.seat.player)

    def _collect_pending_bets(self) -> dict[str, Decimal]:
        state = self._state
        state.open_betting()
        pending_bets = state.get_pending_bets()
        bets = {
            seat.player: to_decimal(pending_bets[seat])
            for seat in state.seats.values()
            if seat in pending_bets
        }
        if not bets:
            raise IllegalActionError("no player has placed a bet", reason="no_bets")
        return bets


def _parse_action(action: str) -> Action:
    if not isinstance(action, str):
        raise make_type_error("action", "an Action", action)
    return Action(action)


def _check_sender(current_turn: Turn | None, player: str | None, turn_number: int | None) -> None:
    """Raise unless `player` and `turn_number` are each None or match `current_turn`."""
    if not isinstance(player, str | None):
        raise make_type_error("player", "a str", player)
    if isinstance(turn_number, bool) or not isinstance(turn_number, int | None):
        raise make_type_error("turn", "an int, such as table.turn.number", turn_number)
    if current_turn is None:
        if turn_number is not None:
            raise IllegalActionError(_NO_ROUND_MESSAGE, reason="stale_turn")
    elif turn_number not in (None, current_turn.number):
        message = f"that turn is not open; this is turn {current_turn.number}"
        raise IllegalActionError(message, reason="stale_turn")
    elif player not in (None, current_turn.player):
        message = f"it is the turn of {quote_text(current_turn.player)}"
        raise IllegalActionError(message, reason="wrong_player")
