"""One round: its bets, and its order of play as a generator that yields at each decision."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from cardkit._blackjack import rule_engine
from cardkit._blackjack.actions import Action, HandResult
from cardkit._blackjack.rule_engine import PlayedHand
from cardkit._blackjack.rules import Rules
from cardkit._blackjack.turn import Turn
from cardkit._core.scoring import ACE_POINTS
from cardkit.card import Card
from cardkit.casino._events import (
    ActionTaken,
    CardDealt,
    Event,
    HandSettled,
    HoleCardShown,
    InsuranceSettled,
    RoundVoided,
    Shuffled,
)
from cardkit.casino._money import round_down, to_decimal
from cardkit.casino._shoe import OutOfCardsError, Shoe

# Yields each turn, and is resumed after the player's action is appended to `Round.actions`.
type _TurnGenerator = Iterator[Turn]

_HOLE_CARD_DEALT = CardDealt(None, 0, None)

# Events are immutable and the same ones recur, so reusing them is safe, and faster than creating
# them. The size is enough for a full table.
_cache_events = lru_cache(maxsize=1024)
_make_card_dealt = _cache_events(CardDealt)
_make_hole_card_shown = _cache_events(HoleCardShown)
_make_action_taken = _cache_events(ActionTaken)


@_cache_events
def _make_hand_settled(player: str, hand_index: int, result: HandResult, net: int) -> HandSettled:
    return HandSettled(player, hand_index, result, to_decimal(net))


@dataclass(slots=True, eq=False)
class Seat:
    """A seated player. If they have a `Bet` in the latest round, it has the current bankroll."""

    player: str
    bankroll: int


class Bet:
    """One player's hands and money in a round. All amounts are in units."""

    def __init__(self, seat: Seat, amount: int, bankroll: int) -> None:
        self.seat = seat
        self.amount = amount
        self.initial_bankroll = bankroll
        self.bankroll = bankroll - amount  # Excludes the stakes in play.
        self.hands = [PlayedHand(amount)]
        self.insurance = 0
        self.net = 0
        # The amounts added during the round, keyed by the number of actions that preceded them.
        self.top_ups: dict[int, int] = {}

    def settle_stake(self, stake: int, net: int) -> None:
        """Return `stake` to the bankroll, adjusted by the `net` that it won or lost."""
        self.bankroll += stake + net
        self.net += net


class Round:
    """One round, which mutates only its own shoe and bets. The caller validates every request.

    An asynchronous exception, such as `KeyboardInterrupt`, can abort a mutation partway. That
    leaves `is_inconsistent` set, and `rebuild_by_replay` then returns a consistent round, in which
    the mutation has either completed or not started.
    """

    def __init__(
        self, rules: Rules, chip: int, shoe: Shoe, bets: list[Bet], prior_action_count: int
    ) -> None:
        self.rules = rules
        self.chip = chip
        self.shoe = shoe
        self.bets = bets
        self.prior_action_count = prior_action_count  # In all of the table's earlier rounds.
        self.dealer = PlayedHand()
        self.is_hole_card_hidden = False
        self.actions: list[Action] = []
        self.events: list[Event] = []  # Only the events since the latest action.
        # The bets for the next round. Replacing this round with that one clears them atomically.
        self.pending_bets: dict[Seat, int] = {}
        self.is_inconsistent = False
        self._turns = self._play_round()
        self.turn = next(self._turns, None)

    def take_action(self, action: Action) -> None:
        """Respond to the current turn with `action`, and play until the next decision."""
        self.is_inconsistent = True
        self.actions.append(action)
        self.events = []
        self.turn = next(self._turns, None)
        self.is_inconsistent = False

    def add_chips(self, bet: Bet, amount: int) -> None:
        """Add `amount` to the bankroll of `bet`, and update the current turn's legal actions."""
        turn = self.turn
        if not turn:
            bet.bankroll += amount
            return
        self.is_inconsistent = True
        action_count = len(self.actions)
        bet.top_ups[action_count] = bet.top_ups.get(action_count, 0) + amount
        bet.bankroll += amount
        if turn.player == bet.seat.player and Action.DECLINE not in turn.actions:
            self.turn = replace(
                turn, actions=self._get_legal_actions(bet, bet.hands[turn.hand_index])
            )
        self.is_inconsistent = False

    def is_allowed_by_rules(self, action: Action) -> bool:
        """Return whether `action` would be legal for the current hand, given enough chips."""
        turn = self.turn
        if not turn or Action.DECLINE in turn.actions:
            return False
        hands = next(bet.hands for bet in self.bets if bet.seat.player == turn.player)
        hand, upcard = hands[turn.hand_index], self._upcard_points
        return action in rule_engine.get_legal_actions(self.rules, hand, upcard, len(hands))

    def rebuild_by_replay(self) -> Round:
        """Return a new round that has replayed this round's actions and top-ups from its start."""
        bets = [Bet(bet.seat, bet.amount, bet.initial_bankroll) for bet in self.bets]
        shoe = Shoe(self.shoe.key, self.shoe.initial_snapshot)
        new_round = Round(self.rules, self.chip, shoe, bets, self.prior_action_count)
        new_round.replay_actions(self.actions, [bet.top_ups for bet in self.bets])
        return new_round

    def replay_actions(self, actions: Sequence[str], top_ups_by_bet: list[dict[int, int]]) -> None:
        """Take `actions` in order, with the top-ups between them. Stop at an illegal action."""
        # The final "" is never legal. It applies the top-ups that follow the last action.
        for action_count, action in enumerate([*actions, ""]):
            if not self.turn:
                return
            for bet, top_ups in zip(self.bets, top_ups_by_bet, strict=True):
                if action_count in top_ups:
                    self.add_chips(bet, top_ups[action_count])
            if action not in self.turn.actions:
                return
            self.take_action(Action(action))

    def _play_round(self) -> _TurnGenerator:
        try:
            self._deal_initial_cards()
            self._upcard_points = self.dealer.cards[0].blackjack_score
            if rule_engine.allows_surrender_before_peek(self.rules, self._upcard_points):
                yield from self._offer_surrender()
            if self._upcard_points == ACE_POINTS:
                yield from self._offer_insurance()
            # This is the peek. A dealer with no hole card cannot have a blackjack yet.
            if not self.dealer.is_blackjack:
                for bet in self.bets:
                    yield from self._play_hands(bet)
            self._play_dealer_hand()
        except OutOfCardsError:
            self._void_round()
        else:
            self._settle_hands()

    def _deal_initial_cards(self) -> None:
        for bet in self.bets:
            self._deal_card(bet.seat.player, 0, bet.hands[0])
        self._deal_card(None, 0, self.dealer)
        for bet in self.bets:
            self._deal_card(bet.seat.player, 0, bet.hands[0])
        if rule_engine.has_hole_card(self.rules):
            self.dealer.add_card(self.shoe.draw_card() or self._draw_from_discards())
            self.is_hole_card_hidden = True
            self.events.append(_HOLE_CARD_DEALT)

    def _offer_surrender(self) -> _TurnGenerator:
        for bet in self.bets:
            if rule_engine.is_offered_surrender(self.rules, bet.hands[0], self._upcard_points):
                yield self._make_turn(bet, 0, rule_engine.SURRENDER_OFFER)
                self._apply_latest_action(bet, 0)

    def _offer_insurance(self) -> _TurnGenerator:
        for bet in self.bets:
            has_surrendered = bet.hands[0].result is not None
            if not has_surrendered and 0 < self._compute_insurance_stake(bet) <= bet.bankroll:
                yield self._make_turn(bet, 0, rule_engine.INSURANCE_OFFER)
                self._apply_latest_action(bet, 0)
        if self.is_hole_card_hidden:
            self._settle_insurance()

    def _compute_insurance_stake(self, bet: Bet) -> int:
        return round_down(rule_engine.compute_insurance_stake(bet.amount), self.chip)

    def _play_hands(self, bet: Bet) -> _TurnGenerator:
        hand_index = 0
        # A split inserts a hand during the loop. After an early surrender, the hand has a result.
        while hand_index < len(bet.hands) and not (hand := bet.hands[hand_index]).result:
            if len(hand.cards) == 1:
                self._deal_card(bet.seat.player, hand_index, hand)
            actions = self._get_legal_actions(bet, hand)
            if len(actions) > 1:
                yield self._make_turn(bet, hand_index, actions)
                if not self._apply_latest_action(bet, hand_index):
                    continue
            hand.result = rule_engine.get_early_result(hand)
            hand_index += 1

    def _get_legal_actions(self, bet: Bet, hand: PlayedHand) -> tuple[Action, ...]:
        return rule_engine.get_legal_actions(
            self.rules, hand, self._upcard_points, len(bet.hands), bet.bankroll >= bet.amount
        )

    def _make_turn(self, bet: Bet, hand_index: int, actions: tuple[Action, ...]) -> Turn:
        hand = bet.hands[hand_index]
        return Turn(
            self.prior_action_count + len(self.actions) + 1,
            bet.seat.player,
            hand_index,
            tuple(hand.cards),
            hand.score,
            hand.is_soft,
            self.dealer.cards[0],
            actions,
            self.rules,
        )

    def _apply_latest_action(self, bet: Bet, hand_index: int) -> bool:
        """Apply the last item of `self.actions`, and return whether it finished the hand."""
        action, hand, player = self.actions[-1], bet.hands[hand_index], bet.seat.player
        self.events.append(_make_action_taken(player, hand_index, action))
        match action:
            case "stand":
                pass
            case "hit":
                self._deal_card(player, hand_index, hand)
                return False
            case "split":
                bet.bankroll -= bet.amount
                split_hands = [PlayedHand(bet.amount, [card], is_split=True) for card in hand.cards]
                bet.hands[hand_index : hand_index + 1] = split_hands
                return False
            case "double":
                bet.bankroll -= bet.amount
                hand.stake += bet.amount
                self._deal_card(player, hand_index, hand)
            case "surrender":
                hand.result = HandResult.SURRENDER
            case "insure":
                bet.insurance = self._compute_insurance_stake(bet)
                bet.bankroll -= bet.insurance
        return True

    def _play_dealer_hand(self) -> None:
        if self.is_hole_card_hidden:
            self._reveal_hole_card()
        else:
            self._deal_card(None, 0, self.dealer)
            self._settle_insurance()
        if self._has_undecided_hand():
            while rule_engine.should_dealer_draw(self.rules, self.dealer):
                self._deal_card(None, 0, self.dealer)

    def _has_undecided_hand(self) -> bool:
        # These loops are faster than any() with a generator expression.
        for bet in self.bets:
            for hand in bet.hands:
                if rule_engine.needs_dealer_hand(self.rules, hand):
                    return True
        return False

    def _reveal_hole_card(self) -> None:
        self.is_hole_card_hidden = False
        self.events.append(_make_hole_card_shown(self.dealer.cards[1]))

    def _deal_card(self, player: str | None, hand_index: int, hand: PlayedHand) -> None:
        card = self.shoe.draw_card() or self._draw_from_discards()
        hand.add_card(card)
        self.events.append(_make_card_dealt(player, hand_index, card))

    def _draw_from_discards(self) -> Card:
        card = self.shoe.draw_from_discards()
        self.events.append(Shuffled(mid_round=True))
        return card

    def _settle_insurance(self) -> None:
        for bet in self.bets:
            if bet.insurance:
                net = rule_engine.compute_insurance_net(bet.insurance, self.dealer)
                bet.settle_stake(bet.insurance, net)
                self.events.append(InsuranceSettled(bet.seat.player, to_decimal(net)))

    def _settle_hands(self) -> None:
        for bet in self.bets:
            for hand_index, hand in enumerate(bet.hands):
                hand.result = result = rule_engine.determine_result(self.rules, hand, self.dealer)
                exact_net = rule_engine.compute_hand_net(self.rules, result, hand.stake)
                net = round_down(exact_net, self.chip)
                bet.settle_stake(hand.stake, net)
                self.events.append(_make_hand_settled(bet.seat.player, hand_index, result, net))

    def _void_round(self) -> None:
        if self.is_hole_card_hidden:
            self._reveal_hole_card()
        for bet in self.bets:
            # Refund insurance that was already lost, so that the events' nets sum to zero.
            if bet.net:
                self.events.append(InsuranceSettled(bet.seat.player, to_decimal(-bet.net)))
            bet.bankroll = bet.initial_bankroll + sum(bet.top_ups.values())
            bet.net = 0
            for hand in bet.hands:
                hand.result = None
        self.events.append(RoundVoided())
