"""Apply a `Rules` object: determine the legal actions, each hand's result and its payout.

No other module interprets the fields of `Rules`. Callers scale stakes so that every payout is an
integer. An upcard is passed as its points, with an ace as 1.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from cardkit._blackjack.actions import Action, HandResult
from cardkit._blackjack.rules import Rules, parse_ratio
from cardkit._blackjack.turn import Policy, Turn
from cardkit._core.scoring import (
    ACE_BONUS,
    ACE_POINTS,
    DEALER_STAND_SCORE,
    MAX_SCORE,
    PACK_SIZE,
    TEN_POINTS,
    choose_best_total,
    compute_soft_total,
    is_natural,
)
from cardkit.card import Card

# In every tuple of legal actions, the first is the default action: it risks no more money.
SURRENDER_OFFER = (Action.DECLINE, Action.SURRENDER)
INSURANCE_OFFER = (Action.DECLINE, Action.INSURE)

_STAND, _STAND_OR_HIT = (Action.STAND,), (Action.STAND, Action.HIT)
_DOUBLE, _SPLIT, _SURRENDER = (Action.DOUBLE,), (Action.SPLIT,), (Action.SURRENDER,)

INSURANCE_PAYS = 2
BET_DECIMAL_PLACES = 8
SMALLEST_BET = Decimal(f"1e-{BET_DECIMAL_PLACES}")

_NET_PER_STAKE = frozendict(
    {HandResult.WIN: 1, HandResult.PUSH: 0, HandResult.LOSS: -1, HandResult.BUST: -1}
)

# No soft hand scores under 12, so these totals are hard.
_DOUBLING_TOTALS = frozendict({"9-11": (9, 10, 11), "10-11": (10, 11)})


class PlayedHand:
    """A hand's cards and stake. The score is updated as each card is added."""

    def __init__(self, stake: int = 0, cards: Iterable[Card] = (), is_split: bool = False) -> None:
        self.stake = stake
        self.is_split = is_split
        self.result: HandResult | None = None
        self.cards: list[Card] = []
        self.score = 0
        self.is_soft = False
        self.is_blackjack = False
        for card in cards:
            self.add_card(card)

    def add_card(self, card: Card) -> None:
        """Append `card` and update the score."""
        self.cards.append(card)
        points = card.blackjack_score
        self.score += points
        # In any other case the hand stays hard: an ace that counts as 1 never counts as 11 again.
        if self.is_soft or points == ACE_POINTS:
            hard_total = self.score - ACE_BONUS if self.is_soft else self.score
            self.score = choose_best_total(hard_total, compute_soft_total(hard_total, True))
            self.is_soft = self.score != hard_total
            # After a split, an ace and a ten are an ordinary 21.
            self.is_blackjack = not self.is_split and is_natural(self.score, len(self.cards))

    @property
    def is_pair(self) -> bool:
        """Whether the hand is two cards with equal points."""
        cards = self.cards
        return len(cards) == 2 and cards[0].blackjack_score == cards[1].blackjack_score


# Interpretation of individual rules.


def has_hole_card(rules: Rules) -> bool:
    """Return whether the dealer takes a second card, and peeks at it, before the players act."""
    return rules.hole_card == "peek"


def should_dealer_draw(rules: Rules, dealer: PlayedHand) -> bool:
    """Return whether the dealer takes another card."""
    if dealer.score == DEALER_STAND_SCORE:
        return dealer.is_soft and rules.hits_soft_17
    return dealer.score < DEALER_STAND_SCORE


def allows_surrender_before_peek(rules: Rules, upcard: int) -> bool:
    """Return whether surrender against `upcard` is a separate offer, made before the peek."""
    if rules.surrender == "early":
        return has_hole_card(rules) and upcard in (ACE_POINTS, TEN_POINTS)
    return rules.surrender == "early-ten" and has_hole_card(rules) and upcard == TEN_POINTS


def allows_surrender_in_play(rules: Rules, upcard: int) -> bool:
    """Return whether surrender against `upcard` is among a hand's first legal actions."""
    if rules.surrender == "none" or (rules.surrender == "early-ten" and upcard == ACE_POINTS):
        return False
    return not allows_surrender_before_peek(rules, upcard)


def is_charlie(rules: Rules, hand: PlayedHand) -> bool:
    """Return whether `hand` has enough cards to win by the Charlie rule, unless it is bust."""
    return rules.charlie is not None and len(hand.cards) >= rules.charlie


def compute_cut_card_position(rules: Rules) -> int:
    """Return the number of dealt cards at which the shoe is shuffled before the next round."""
    return max(math.ceil(Fraction(repr(rules.penetration)) * PACK_SIZE * rules.decks), 1)


# Legal actions.


def is_offered_surrender(rules: Rules, hand: PlayedHand, upcard: int) -> bool:
    """Return whether the two-card `hand` gets `SURRENDER_OFFER` before the dealer peeks."""
    return allows_surrender_before_peek(rules, upcard) and not hand.is_blackjack


def get_legal_actions(
    rules: Rules, hand: PlayedHand, upcard: int, hand_count: int = 1, can_pay: bool = True
) -> tuple[Action, ...]:
    """Return the legal actions for `hand`, in the order that `Action` declares them.

    If only one action is legal, the table plays it without a turn. `hand_count` is the number of
    hands that the player has. `can_pay` is whether the bankroll covers a double or a split.
    """
    if hand.score >= MAX_SCORE:
        return _STAND
    if len(hand.cards) > 2:
        return _STAND if is_charlie(rules, hand) else _STAND_OR_HIT

    is_split_ace = hand.is_split and hand.cards[0].is_ace
    actions: tuple[Action, ...] = _STAND_OR_HIT
    if is_split_ace and not rules.hit_split_aces:
        actions = _STAND
    if can_pay:
        may_double = not hand.is_split or (rules.double_after_split and not is_split_ace)
        allowed_totals = _DOUBLING_TOTALS.get(rules.double_on)
        if may_double and (not allowed_totals or hand.score in allowed_totals):
            actions += _DOUBLE
        is_below_max_hands = hand_count < rules.max_hands
        if is_below_max_hands and hand.is_pair and (rules.resplit_aces or not is_split_ace):
            actions += _SPLIT
    if not hand.is_split and allows_surrender_in_play(rules, upcard):
        actions += _SURRENDER
    return actions


def get_first_actions(rules: Rules, hand: PlayedHand, upcard: int) -> tuple[Action, ...]:
    """Return an unsplit hand's legal actions, including surrender if it is offered early."""
    actions = get_legal_actions(rules, hand, upcard)
    if len(hand.cards) == 2 and is_offered_surrender(rules, hand, upcard):
        actions += _SURRENDER
    return actions


def make_first_action_turn(turn: Turn) -> Turn:
    """Return a copy of an unsplit hand's `turn`, with the actions of `get_first_actions`."""
    hand, upcard = PlayedHand(cards=turn.cards), turn.dealer_up.blackjack_score
    return replace(turn, actions=get_first_actions(turn.rules, hand, upcard))


def query_policy(policy: Policy, turn: Turn) -> Action:
    """Return the action that `policy` chooses for `turn`.

    An offer of early surrender is accepted if the policy's first action would be to surrender.
    """
    if turn.actions != SURRENDER_OFFER:
        return policy(turn)
    would_surrender = policy(make_first_action_turn(turn)) == Action.SURRENDER
    return Action.SURRENDER if would_surrender else Action.DECLINE


# Results and payouts.


def compute_insurance_stake(bet: int) -> int:
    """Return the insurance stake for `bet`."""
    return bet // 2


def compute_insurance_net(stake: int, dealer: PlayedHand) -> int:
    """Return the net of an insurance `stake`. `dealer` must have two cards."""
    return INSURANCE_PAYS * stake if dealer.is_blackjack else -stake


def get_early_result(hand: PlayedHand) -> HandResult | None:
    """Return the result of a bust or surrendered hand, or None if it is still undecided."""
    return HandResult.BUST if hand.score > MAX_SCORE else hand.result


def needs_dealer_hand(rules: Rules, hand: PlayedHand) -> bool:
    """Return whether the dealer's third and later cards could change the result of `hand`."""
    return not (get_early_result(hand) or hand.is_blackjack or is_charlie(rules, hand))


def determine_result(rules: Rules, hand: PlayedHand, dealer: PlayedHand) -> HandResult:
    """Return the result of `hand` against the dealer's final hand."""
    if result := get_early_result(hand):
        return result
    if dealer.is_blackjack:
        return HandResult.PUSH if hand.is_blackjack else HandResult.LOSS
    if hand.is_blackjack:
        return HandResult.BLACKJACK
    if dealer.score > MAX_SCORE or hand.score > dealer.score or is_charlie(rules, hand):
        return HandResult.WIN
    return HandResult.PUSH if hand.score == dealer.score else HandResult.LOSS


def compute_hand_net(rules: Rules, result: HandResult, stake: int) -> int:
    """Return the amount that a hand wins or loses, excluding the returned `stake`."""
    if result in _NET_PER_STAKE:
        return _NET_PER_STAKE[result] * stake
    if result is HandResult.SURRENDER:
        return -stake // 2
    payout = parse_ratio(rules.blackjack_pays)
    return stake * payout.numerator // payout.denominator
