"""A table's mutable state, the validation of its players and bets, and its public view."""

import threading

from cardkit._blackjack.rule_engine import PlayedHand, compute_cut_card_position
from cardkit._blackjack.rules import MAX_PLAYERS, Rules
from cardkit._support.validation import make_type_error, quote_text
from cardkit.card import Card
from cardkit.casino._events import Shuffled
from cardkit.casino._money import format_units, to_decimal
from cardkit.casino._round import Bet, Round, Seat
from cardkit.casino._shoe import Shoe
from cardkit.casino._views import HandView, SeatView, TableView
from cardkit.errors import IllegalActionError, InvalidValueError

_MAX_NAME_LENGTH = 200


class State:
    """The rules, the bet limits, the seats and the latest round. All amounts are in units."""

    def __init__(
        self, rules: Rules, shoe: Shoe, min_bet: int | None, max_bet: int | None, chip: int
    ) -> None:
        self.lock = threading.RLock()  # `Table` holds this for the duration of each call.
        self.chip = chip
        self.check_chip_multiple("min_bet", min_bet or 0)
        self.check_chip_multiple("max_bet", max_bet or 0)
        if min_bet and max_bet and min_bet > max_bet:
            raise InvalidValueError(
                f"min_bet ({format_units(min_bet)}) must not exceed "
                f"max_bet ({format_units(max_bet)})"
            )
        self.rules = rules
        self.min_bet = min_bet
        self.max_bet = max_bet
        self.seats: dict[str, Seat] = {}
        self.latest_round: Round | None = None
        self._cut_card_position = compute_cut_card_position(rules)
        # These two apply before the first deal. Afterwards, the latest round has its own.
        self._initial_shoe = shoe
        self._initial_pending_bets: dict[Seat, int] = {}

    def get_round(self) -> Round | None:
        """Return the latest round, after rebuilding it if a mutation was interrupted."""
        latest_round = self.latest_round
        if latest_round and latest_round.is_inconsistent:
            latest_round = self.latest_round = latest_round.rebuild_by_replay()
        return latest_round

    def get_shoe(self) -> Shoe:
        """Return the current shoe."""
        latest_round = self.get_round()
        return latest_round.shoe if latest_round else self._initial_shoe

    def get_pending_bets(self) -> dict[Seat, int]:
        """Return the mutable dict of the bets that were placed for the next deal."""
        latest_round = self.get_round()
        return latest_round.pending_bets if latest_round else self._initial_pending_bets

    def needs_shuffle(self, shoe: Shoe) -> bool:
        """Return whether `shoe` must be shuffled before another round."""
        return shoe.dealt_count >= self._cut_card_position or shoe.has_run_out

    def start_round(self, bets: list[Bet]) -> Round:
        """Deal a round for `bets`, which the caller has just created with `make_bet`.

        The public state changes atomically, when `latest_round` is assigned.
        """
        shoe, prior_action_count = self._initial_shoe, 0
        if previous_round := self.get_round():
            shoe = previous_round.shoe
            prior_action_count = previous_round.prior_action_count + len(previous_round.actions)
        should_shuffle = self.needs_shuffle(shoe)
        next_shoe = shoe.make_next_shoe(should_shuffle)
        new_round = Round(self.rules, self.chip, next_shoe, bets, prior_action_count)
        if should_shuffle:
            new_round.events.insert(0, Shuffled(mid_round=False))
        self.latest_round = new_round
        return new_round

    def add_seat(self, player: str, bankroll: int) -> None:
        """Validate a new player, and seat them after the others."""
        if not isinstance(player, str):
            raise make_type_error("player", "a str", player)
        if not 0 < len(player) <= _MAX_NAME_LENGTH:
            raise InvalidValueError(
                f"player must have 1 to {_MAX_NAME_LENGTH} characters, got {len(player):,}"
            )
        if any("\ud800" <= character <= "\udfff" for character in player):
            raise InvalidValueError("player must not contain surrogates, which JSON cannot store")
        self.check_chip_multiple("bankroll", bankroll)
        if player in self.seats:
            message = f"{quote_text(player)} is already seated; choose another name"
            raise IllegalActionError(message, reason="already_seated")
        if len(self.seats) == MAX_PLAYERS:
            message = f"the table is full; it seats {MAX_PLAYERS} players"
            raise IllegalActionError(message, reason="table_full")
        # Store a plain `str`, as a save does. Tables share the events that have equal names.
        name = str.__str__(player)
        self.seats[name] = Seat(name, bankroll)

    def get_seat(self, player: str) -> Seat:
        """Return the seat of `player`, or raise `InvalidValueError` if they are not seated."""
        if not isinstance(player, str):
            raise make_type_error("player", "a str", player)
        if player not in self.seats:
            raise InvalidValueError(f"{quote_text(player)} is not seated at this table")
        return self.seats[player]

    def find_bet(self, seat: Seat) -> Bet | None:
        """Return the bet of `seat` in the latest round, or None if it had no bet."""
        latest_round = self.get_round()
        for bet in latest_round.bets if latest_round else ():
            if bet.seat is seat:
                return bet
        return None

    def get_bankroll(self, seat: Seat) -> int:
        """Return the current bankroll of `seat`, excluding the stakes in play."""
        return (self.find_bet(seat) or seat).bankroll

    def check_chip_multiple(self, name: str, amount: int) -> None:
        """Raise unless `amount`, the value of the argument `name`, is a multiple of the chip."""
        if amount % self.chip:
            raise InvalidValueError(
                f"{name} must be a multiple of the chip size {format_units(self.chip)}, "
                f"got {format_units(amount)}"
            )

    def open_betting(self) -> None:
        """Copy the finished round's bankrolls to the seats, or raise if a round is in play."""
        if latest_round := self.get_round():
            if latest_round.turn:
                message = "a round is in play; bets open again when it is over"
                raise IllegalActionError(message, reason="round_in_play")
            for bet in latest_round.bets:
                bet.seat.bankroll = bet.bankroll

    def make_bet(self, seat: Seat, amount: int) -> Bet:
        """Validate `amount`, and return a bet for the next round without staking anything."""
        self.check_chip_multiple("a bet", amount)
        self.open_betting()
        bankroll = seat.bankroll
        if self.min_bet and amount < self.min_bet:
            message = f"the minimum bet is {format_units(self.min_bet)}"
            raise IllegalActionError(message, reason="below_min_bet")
        if self.max_bet and amount > self.max_bet:
            message = f"the maximum bet is {format_units(self.max_bet)}"
            raise IllegalActionError(message, reason="above_max_bet")
        if amount > bankroll:
            message = f"the bankroll for {quote_text(seat.player)} is only {format_units(bankroll)}"
            raise IllegalActionError(message, reason="not_enough_chips")
        return Bet(seat, amount, bankroll)

    def make_view(self) -> TableView:
        """Return a snapshot of the public state."""
        latest_round, shoe = self.get_round(), self.get_shoe()
        return TableView(
            dealer=_make_dealer_view(latest_round),
            seats=tuple(map(self._make_seat_view, self.seats.values())),
            turn=latest_round.turn if latest_round else None,
            cards_left=len(shoe.cards) - shoe.dealt_count,
            rules=self.rules,
            min_bet=to_decimal(self.min_bet) if self.min_bet else None,
            max_bet=to_decimal(self.max_bet) if self.max_bet else None,
            shuffle_due=self.needs_shuffle(shoe),
        )

    def get_seen_cards(self) -> tuple[Card, ...]:
        """Return the face-up cards dealt from the shoe that will supply the next card."""
        latest_round = self.get_round()
        if not latest_round:
            return ()
        shoe = latest_round.shoe
        if not latest_round.turn and self.needs_shuffle(shoe):
            return ()
        dealt_cards = shoe.cards[: shoe.dealt_count]
        if not latest_round.is_hole_card_hidden:
            return dealt_cards
        # Remove the hole card by index. Removing it by value could remove an earlier equal card
        # instead, which would reveal it. It follows two cards for each bet, and the upcard.
        hole_card_index = shoe.discard_count + 2 * len(latest_round.bets) + 1
        return dealt_cards[:hole_card_index] + dealt_cards[hole_card_index + 1 :]

    def _make_seat_view(self, seat: Seat) -> SeatView:
        bet = self.find_bet(seat)
        return SeatView(
            player=seat.player,
            bankroll=to_decimal(self.get_bankroll(seat)),
            insurance=to_decimal(bet.insurance if bet else 0),
            hands=tuple(map(_make_hand_view, bet.hands)) if bet else (),
            bet=to_decimal(self.get_pending_bets().get(seat, 0)),
            net=to_decimal(bet.net if bet else 0),
        )


def _make_dealer_view(latest_round: Round | None) -> HandView[Card | None]:
    if not latest_round:
        return _make_hand_view(PlayedHand())
    if not latest_round.is_hole_card_hidden:
        return _make_hand_view(latest_round.dealer)
    upcard = latest_round.dealer.cards[0]
    visible_hand = PlayedHand(cards=[upcard])
    return HandView((upcard, None), visible_hand.score, visible_hand.is_soft, to_decimal(0), None)


def _make_hand_view(hand: PlayedHand) -> HandView:
    stake = to_decimal(hand.stake)
    return HandView(tuple(hand.cards), hand.score, hand.is_soft, stake, hand.result)
