"""Fill the kernel's lookup tables, by calling the rule engine and the strategy on sample hands."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardkit._blackjack import hand_types, rule_engine
from cardkit._blackjack.actions import Action, HandResult
from cardkit._blackjack.hand_types import CARD_BY_POINTS, HandOrigin, HandPoints, get_hand_type
from cardkit._blackjack.rule_engine import PlayedHand
from cardkit._blackjack.rules import PAYOUT_SCALE, Rules
from cardkit._blackjack.turn import Policy, Turn
from cardkit._core.scoring import ACE_POINTS, MAX_SCORE, TEN_POINTS
from cardkit.card import STANDARD_PACK
from cardkit.counting import CountSystem, Indices
from cardkit.counting._plays import select_plays
from cardkit.counting._systems import compute_max_abs_count
from cardkit.simulation import _kernel
from cardkit.simulation._config import GameConfig
from cardkit.simulation._kernel import GameRecord

_ACTION_CODES: frozendict[Action, int] = frozendict(
    {action: getattr(_kernel, action.name) for action in Action}
)

# Adjacent columns of the kernel's histogram differ by half a bet. A blackjack can pay any ratio,
# so its payout is encoded as an offset that no other result approaches.
_HALF_BET = PAYOUT_SCALE // 2
_ZERO_NET_COLUMN = 20
_BLACKJACK_COLUMN_OFFSET = 40
_COLUMN_COUNT = 64

# A hand type, the upcard's points and the legal actions, which are all that a chart depends on.
type _Decision = tuple[int, int, tuple[Action, ...]]


class _Plan(NamedTuple):
    """A decision that depends on the count. It has one more action code than thresholds."""

    thresholds: tuple[int, ...]
    action_codes: tuple[int, ...]


@lru_cache(maxsize=4)
def build_game_template(config: GameConfig) -> NDArray[np.void]:
    """Return an array of one unseeded game record. The array is cached, so copy it before use."""
    template = np.zeros(1, _kernel.GAME_DTYPE)
    game = template[0]
    game["seat_count"] = config.other_player_count + 1
    _fill_shoe(game, config.rules)
    _fill_hand_transitions(game, config.rules)
    _fill_nets(game, config.rules)
    _fill_actions(game, config.rules, config.strategy, config.indices)
    if config.count_system:
        _fill_count_system(game, config.rules, config.count_system)
    return template


def compute_column_nets(rules: Rules) -> list[int]:
    """Return the net, on a bet of `PAYOUT_SCALE`, that each histogram column represents."""
    blackjack_net = rule_engine.compute_hand_net(rules, HandResult.BLACKJACK, PAYOUT_SCALE)
    nets = []
    for offset in range(-_ZERO_NET_COLUMN, _COLUMN_COUNT - _ZERO_NET_COLUMN):
        if offset < _BLACKJACK_COLUMN_OFFSET // 2:
            nets.append(offset * _HALF_BET)
        else:
            # Insurance can move a blackjack to a nearby column.
            nets.append(blackjack_net + (offset - _BLACKJACK_COLUMN_OFFSET) * _HALF_BET)
    return nets


def _fill_shoe(game: GameRecord, rules: Rules) -> None:
    cards = [card.blackjack_score for card in STANDARD_PACK] * rules.decks
    # A round can read past the end of the shoe, so the whole buffer must hold valid cards.
    game["cards"] = TEN_POINTS
    game["cards"][: len(cards)] = cards
    game["shoe_size"] = len(cards)
    game["cut_card_position"] = rule_engine.compute_cut_card_position(rules)
    game["has_hole_card"] = rule_engine.has_hole_card(rules)


def _fill_count_system(game: GameRecord, rules: Rules, count_system: CountSystem) -> None:
    game["tags"][list(CARD_BY_POINTS)] = count_system.tags
    game["is_balanced"] = count_system.balanced
    game["running_counts"][0] = count_system.count([], decks=rules.decks)
    game["min_count"] = -compute_max_abs_count(count_system, rules.decks)


def _fill_hand_transitions(game: GameRecord, rules: Rules) -> None:
    for hand_type, hand_points in enumerate(hand_types.get_sample_hands()):
        hand = hand_types.make_played_hand(hand_points)
        game["is_blackjack"][hand_type] = hand.is_blackjack
        if hand.score <= MAX_SCORE:
            game["next_hand"][hand_type, list(CARD_BY_POINTS)] = [
                get_hand_type((*hand_points, card_points)) for card_points in CARD_BY_POINTS
            ]
        if rule_engine.should_dealer_draw(rules, hand):
            game["dealer_draws"][hand_type] = True
            game["next_dealer_hand"][hand_type] = game["next_hand"][hand_type]
        else:
            game["next_dealer_hand"][hand_type] = hand_type


def _fill_nets(game: GameRecord, rules: Rules) -> None:
    sample_hands = hand_types.get_sample_hands()
    dealer_hands = [hand_types.make_played_hand(hand_points) for hand_points in sample_hands]
    game["zero_net_column"] = _ZERO_NET_COLUMN

    insurance_stake = rule_engine.compute_insurance_stake(PAYOUT_SCALE)
    game["insurance_nets"][: len(dealer_hands)] = [
        rule_engine.compute_insurance_net(insurance_stake, dealer_hand) // _HALF_BET
        for dealer_hand in dealer_hands
    ]

    final_dealer_types = [
        hand_type
        for hand_type, dealer_hand in enumerate(dealer_hands)
        if not rule_engine.should_dealer_draw(rules, dealer_hand)
    ]
    for hand_type, hand_points in enumerate(sample_hands):
        for status, hand in _make_hands_by_status(hand_points).items():
            needs_dealer_hand = rule_engine.needs_dealer_hand(rules, hand)
            game["needs_dealer_hand"][status, hand_type] = needs_dealer_hand
            game["nets"][status, hand_type, final_dealer_types] = [
                _compute_column_offset(rules, hand, dealer_hands[dealer_type])
                for dealer_type in final_dealer_types
            ]


def _make_hands_by_status(hand_points: HandPoints) -> dict[int, PlayedHand]:
    """Return a finished hand for each status that the hand type of `hand_points` can have."""
    split_origin = HandOrigin(hand_count=2, is_split_ace=False)
    hands = {
        _kernel.UNSPLIT_STATUS: hand_types.make_played_hand(hand_points),
        _kernel.SPLIT_STATUS: hand_types.make_played_hand(hand_points, split_origin),
    }
    # The type of a bust hand does not depend on its number of cards.
    if len(hand_points) == 3 or sum(hand_points) > MAX_SCORE:
        doubled_hand = hand_types.make_played_hand(hand_points)
        doubled_hand.stake *= 2
        hands[_kernel.DOUBLED_STATUS] = doubled_hand
    if len(hand_points) == 2:
        surrendered_hand = hand_types.make_played_hand(hand_points, surrendered=True)
        hands[_kernel.SURRENDERED_STATUS] = surrendered_hand
    return hands


def _compute_column_offset(rules: Rules, hand: PlayedHand, dealer_hand: PlayedHand) -> int:
    """Return the net of `hand` as an offset from `_ZERO_NET_COLUMN`."""
    result = rule_engine.determine_result(rules, hand, dealer_hand)
    if hand.is_blackjack and result is HandResult.BLACKJACK:
        return _BLACKJACK_COLUMN_OFFSET
    return rule_engine.compute_hand_net(rules, result, hand.stake) // _HALF_BET


def _fill_actions(
    game: GameRecord, rules: Rules, strategy: Policy, indices: Indices | None
) -> None:
    """Fill the strategy tables. An entry with no decision keeps its 0, which is `STAND`."""
    action_table, sample_hands = game["actions"], hand_types.get_sample_hands()
    plan_codes: dict[_Plan, int] = {}
    for (hand_type, upcard_points, actions), contexts in _group_decisions(rules).items():
        hand = hand_types.make_played_hand(sample_hands[hand_type])
        turn = hand_types.make_turn(rules, hand, upcard_points, actions)
        action_code = player_code = _ACTION_CODES[strategy(turn)]
        if plan := indices and _make_plan(strategy, indices, turn):
            player_code = plan_codes.setdefault(plan, _kernel.FIRST_PLAN_CODE + len(plan_codes))
        for context in contexts:
            action_table[:, context, hand_type, upcard_points] = action_code
            action_table[_kernel.PLAYER_ROLE, context, hand_type, upcard_points] = player_code
        is_offer = Action.DECLINE in actions
        if is_offer and (plan or action_code != _kernel.DECLINE):
            game["may_accept_offer"][upcard_points] = True

    # No count reaches a threshold that a plan does not use.
    game["plan_thresholds"] = np.iinfo(np.int32).max
    for (thresholds, action_codes), plan_code in plan_codes.items():
        game["plan_thresholds"][plan_code, : len(thresholds)] = thresholds
        game["plan_actions"][plan_code, : len(action_codes)] = action_codes


def _make_plan(strategy: Policy, indices: Indices, turn: Turn) -> _Plan | None:
    """Return the plan for `turn`, or None if no index play applies to it."""
    thresholds = sorted({threshold.at for threshold in select_plays(indices.plays, turn).values()})
    if not thresholds:
        return None
    counts = [thresholds[0] - 1, *thresholds]
    action_codes = [_ACTION_CODES[indices.action(strategy, turn, count)] for count in counts]
    return _Plan(tuple(thresholds), tuple(action_codes))


def _group_decisions(rules: Rules) -> dict[_Decision, list[int]]:
    """Return every possible decision, with the kernel's contexts in which it occurs."""
    contexts_by_decision: dict[_Decision, list[int]] = defaultdict(list)
    for split_count in range(rules.max_hands):
        for is_split_ace in (False, True):
            context = 2 * split_count + is_split_ace
            origin = HandOrigin(split_count + 1, is_split_ace)
            for hand_type, _, upcard_points, actions in hand_types.iter_decisions(rules, origin):
                contexts_by_decision[hand_type, upcard_points, actions].append(context)

    for hand_type, hand_points in enumerate(hand_types.get_sample_hands()):
        if len(hand_points) != 2:
            continue
        hand = hand_types.make_played_hand(hand_points)
        for upcard_points in CARD_BY_POINTS:
            if rule_engine.is_offered_surrender(rules, hand, upcard_points):
                surrender_offer = (hand_type, upcard_points, rule_engine.SURRENDER_OFFER)
                contexts_by_decision[surrender_offer].append(_kernel.SURRENDER_OFFER_CONTEXT)
        insurance_offer = (hand_type, ACE_POINTS, rule_engine.INSURANCE_OFFER)
        contexts_by_decision[insurance_offer].append(_kernel.INSURANCE_OFFER_CONTEXT)
    return contexts_by_decision
