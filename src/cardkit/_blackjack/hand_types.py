"""Group hands into types that no rule or chart distinguishes, with one sample hand for each.

The exact odds and the simulation kernel build their lookup tables by passing each sample to the
rule engine, so that neither restates a rule. Here a card is its points, with 1 for an ace.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from cardkit._blackjack.actions import Action, HandResult
from cardkit._blackjack.rule_engine import (
    PlayedHand,
    compute_hand_net,
    determine_result,
    get_legal_actions,
)
from cardkit._blackjack.rules import PAYOUT_SCALE, Rules
from cardkit._blackjack.turn import Turn
from cardkit._core.scoring import ACE_POINTS, MAX_SCORE, TEN_POINTS
from cardkit.card import Card

type HandPoints = tuple[int, ...]
type _HandKey = tuple[int, ...]

CARD_BY_POINTS = frozendict(
    {points: Card(points, "Spades") for points in range(ACE_POINTS, TEN_POINTS + 1)}
)

# No rule distinguishes a hand of this many cards from a longer one.
_MAX_DISTINCT_CARD_COUNT = 7


class HandOrigin(NamedTuple):
    """How many hands the player has, and whether they came from splitting aces."""

    hand_count: int
    is_split_ace: bool


UNSPLIT = HandOrigin(hand_count=1, is_split_ace=False)


class Decision(NamedTuple):
    """A hand type and an upcard for which more than one action is legal."""

    hand_type: int
    sample_hand: PlayedHand
    upcard_points: int
    legal_actions: tuple[Action, ...]


class _HandTypeTable(NamedTuple):
    sample_hands: list[HandPoints]
    hand_type_by_key: dict[_HandKey, int]


def _compute_hand_key(hand: HandPoints) -> _HandKey:
    """Return every property of `hand` that a rule or a chart can depend on."""
    hard_total = sum(hand)
    if hard_total > MAX_SCORE:
        return (hard_total,)
    is_pair = len(hand) == 2 and hand[0] == hand[1]
    return hard_total, ACE_POINTS in hand, min(len(hand), _MAX_DISTINCT_CARD_COUNT), is_pair


@cache
def _build_hand_type_table() -> _HandTypeTable:
    """Find every hand type by a breadth-first search from the empty hand."""
    sample_hands: list[HandPoints] = [()]
    hand_type_by_key = {_compute_hand_key(()): 0}
    # `sample_hands` is also the search's queue, so it grows during the loop.
    for hand in sample_hands:
        if sum(hand) > MAX_SCORE:
            continue
        for points in CARD_BY_POINTS:
            next_hand = (*hand, points)
            key = _compute_hand_key(next_hand)
            if key not in hand_type_by_key:
                hand_type_by_key[key] = len(sample_hands)
                sample_hands.append(next_hand)
    return _HandTypeTable(sample_hands, hand_type_by_key)


def get_sample_hands() -> list[HandPoints]:
    """Return one hand of each type. A hand type is an index into this list; 0 is the empty hand."""
    return _build_hand_type_table().sample_hands


def get_hand_type(hand: HandPoints) -> int:
    """Return the index in `get_sample_hands()` of the sample that is equivalent to `hand`."""
    return _build_hand_type_table().hand_type_by_key[_compute_hand_key(hand)]


def make_played_hand(
    hand: HandPoints, origin: HandOrigin = UNSPLIT, *, surrendered: bool = False
) -> PlayedHand:
    """Return `hand` as a `PlayedHand` staked at `PAYOUT_SCALE`, so that payouts are integers."""
    # The rule engine recognizes split aces by the first card, so an ace is first only for those.
    cards = [CARD_BY_POINTS[points] for points in sorted(hand, reverse=not origin.is_split_ace)]
    played_hand = PlayedHand(PAYOUT_SCALE, cards, is_split=origin.hand_count > 1)
    played_hand.result = HandResult.SURRENDER if surrendered else None
    return played_hand


def compute_net(rules: Rules, hand: PlayedHand, dealer_hand: PlayedHand) -> int:
    """Return the profit or loss of a finished `hand` against `dealer_hand`."""
    return compute_hand_net(rules, determine_result(rules, hand, dealer_hand), hand.stake)


def make_turn(
    rules: Rules, hand: PlayedHand, upcard_points: int, actions: tuple[Action, ...]
) -> Turn:
    """Return a `Turn` to pass to a policy. A split hand has a `hand_index` of 1."""
    cards, upcard = tuple(hand.cards), CARD_BY_POINTS[upcard_points]
    hand_index = int(hand.is_split)
    return Turn(1, "player", hand_index, cards, hand.score, hand.is_soft, upcard, actions, rules)


def iter_decisions(rules: Rules, origin: HandOrigin) -> Iterator[Decision]:
    """Yield every `Decision` that a hand with this `origin` can have under `rules`."""
    for hand_type, hand in enumerate(get_sample_hands()):
        if len(hand) < 2:
            continue
        sample_hand = make_played_hand(hand, origin)
        for upcard_points in CARD_BY_POINTS:
            actions = get_legal_actions(rules, sample_hand, upcard_points, origin.hand_count)
            if len(actions) > 1:
                yield Decision(hand_type, sample_hand, upcard_points, actions)
