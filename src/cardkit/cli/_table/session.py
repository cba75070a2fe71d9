"""The prompts and output of `cardkit table`, for one player."""

import re
from collections.abc import Callable
from decimal import Decimal, localcontext
from typing import TYPE_CHECKING

from cardkit import CardkitError
from cardkit._blackjack import rule_engine
from cardkit._support.text_tables import format_table
from cardkit.casino import Action, Event, InsuranceSettled, RoundVoided, Shuffled, Table, Turn
from cardkit.cli import _terminal

if TYPE_CHECKING:
    from cardkit.cli._table.coach import Coach

_DEFAULT_BET = Decimal(10)
# A decimal precision at which sums of any valid amounts are exact.
_EXACT_PRECISION = 120
# The letter in parentheses is the action's shortcut.
_ACTION_LABELS = frozendict(
    {
        Action.STAND: "(s)tand",
        Action.HIT: "(h)it",
        Action.DOUBLE: "(d)ouble",
        Action.SPLIT: "s(p)lit",
        Action.SURRENDER: "su(r)render",
        Action.DECLINE: "(n)o",
        Action.INSURE: "(y)es",
    }
)
_OFFER_PROMPTS: frozendict[tuple[Action, ...], str] = frozendict(
    {
        rule_engine.INSURANCE_OFFER: "Insurance, for half your bet? ",
        rule_engine.SURRENDER_OFFER: "Give up half your bet, before the dealer peeks? ",
    }
)


class TableSession:
    """Prompts the table's only player for bets and moves, and prints the cards and results."""

    def __init__(self, table: Table, *, coach: Coach | None, show_hints: bool) -> None:
        self._table = table
        self._coach = coach
        self._show_hints = show_hints
        (self._player,) = table.players
        self._card_format = "symbol" if _terminal.supports_card_symbols() else "letters"
        self._last_bet = table.min_bet or table.chip or _DEFAULT_BET
        self._completed_round_count = 0
        self._initial_funds = _compute_total_funds(table)

    def play_rounds(self, save_table: Callable[[], None]) -> None:
        """Play until the player quits or has no chips. Each change is saved before it is shown."""
        print(f"Rules: {self._table.rules}\nType q at any prompt to leave.")
        if self._coach:
            self._coach.print_introduction()
        while not is_out_of_chips(self._table):
            turn = self._table.turn
            events = self._play_turn(turn) if turn else self._place_bet()
            if not self._table.turn:
                self._completed_round_count += 1
            save_table()
            self._print_events(events)
        print("\nYou are out of chips.")

    def print_summary(self) -> None:
        """Print the session's round count and net result, and the coach's summary."""
        with localcontext(prec=_EXACT_PRECISION):
            net = (_compute_total_funds(self._table) - self._initial_funds).normalize()
        unfinished_note = " A round is still in play." if self._table.turn else ""
        print(
            f"\nRounds played: {self._completed_round_count}. Net: {_format_net(net)}. "
            f"Bankroll: {self._table.bankroll(self._player):f}.{unfinished_note}"
        )
        if self._coach:
            self._coach.print_summary()

    def _place_bet(self) -> tuple[Event, ...]:
        """Prompt until the table accepts a bet, and return the events of the deal."""
        bankroll = self._table.bankroll(self._player)
        default_bet = min(self._last_bet, bankroll)
        print("\nThe dealer shuffles the shoe." if self._table.shuffle_due else "")
        if self._coach:
            self._coach.start_round()
        while True:
            answer = _terminal.read_answer(f"Bankroll {bankroll:f}. Bet [{default_bet:f}]: ")
            try:
                events = self._table.deal({self._player: answer or default_bet})
            except CardkitError as error:
                print(f"Sorry, {error}.")
            else:
                self._last_bet = self._table.view().seats[0].hands[0].stake
                return events

    def _play_turn(self, turn: Turn) -> tuple[Event, ...]:
        self._print_hands(turn)
        if self._show_hints:
            from cardkit.cli._table.move_evs import format_hint

            print(format_hint(self._table, turn))
        if self._coach:
            self._coach.start_turn()
        action = _prompt_for_action(turn)
        if self._coach:
            self._coach.review_move(turn, action)
        return self._table.act(action)

    def _print_events(self, events: tuple[Event, ...]) -> None:
        for event in events:
            match event:
                case Shuffled(mid_round=True):
                    print("The dealer shuffles the discards.")
                case InsuranceSettled(net=net):
                    print(f"Insurance: {_format_net(net)}")
                case RoundVoided():
                    print("The cards ran out, so the round is void.")
        if not self._table.turn:
            self._print_hands(None)
            print(f"This round: {_format_net(self._table.net(self._player))}")

    def _print_hands(self, turn: Turn | None) -> None:
        """Print every hand. After a split, `>` points to the hand that `turn` is for."""
        view = self._table.view()
        hands = view.seats[0].hands
        is_split = len(hands) > 1
        rows = [("  Dealer", format(view.dealer, self._card_format))]
        for hand_index, hand in enumerate(hands):
            pointer = ">" if is_split and turn and hand_index == turn.hand_index else " "
            label = f"Hand {hand_index + 1}" if is_split else "You"
            description = format(hand, self._card_format)
            played_hand = rule_engine.PlayedHand(cards=hand.cards)
            if hand.result == "win" and rule_engine.is_charlie(self._table.rules, played_hand):
                description += f" ({len(hand.cards)}-card Charlie)"
            rows.append((f"{pointer} {label}", description))
        _terminal.print_with_card_colors("\n".join(["", *format_table(rows, "<<")]))


def is_out_of_chips(table: Table) -> bool:
    """Return whether the only player has no round in progress, and less than the minimum bet."""
    min_bet = table.min_bet or rule_engine.SMALLEST_BET
    return not table.turn and table.bankroll(table.players[0]) < min_bet


def _prompt_for_action(turn: Turn) -> Action:
    """Prompt until the player types a legal action's shortcut, label or name."""
    action_by_answer: dict[str, Action] = {}
    for action in turn.actions:
        prefix, shortcut, suffix = re.split("[()]", _ACTION_LABELS[action])
        action_by_answer |= dict.fromkeys([shortcut, prefix + shortcut + suffix, action], action)
    prompt = ", ".join(_ACTION_LABELS[action] for action in turn.actions)
    if turn.actions in _OFFER_PROMPTS:
        _, accept_action = turn.actions
        action_by_answer |= dict.fromkeys(["y", "yes"], accept_action)
        prompt = _OFFER_PROMPTS[turn.actions] + prompt
    while (answer := _terminal.read_answer(f"{prompt}: ")) not in action_by_answer:
        print("Type one of the letters in parentheses, or q to leave.")
    return action_by_answer[answer]


def _compute_total_funds(table: Table) -> Decimal:
    """Return the only player's bankroll plus their unsettled stakes."""
    seat = table.view().seats[0]
    if not table.turn:
        return seat.bankroll
    stakes = [hand.stake for hand in seat.hands]
    # During a round, a nonzero net means that the insurance has been settled.
    if not seat.net:
        stakes.append(seat.insurance)
    with localcontext(prec=_EXACT_PRECISION):
        return sum(stakes, seat.bankroll)


def _format_net(net: Decimal) -> str:
    """Format a win in green, or a loss in red."""
    color = _terminal.GREEN if net > 0 else _terminal.RED
    return _terminal.colorize_text(f"{net:+f}", color) if net else "0"
