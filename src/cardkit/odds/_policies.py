"""Evaluate any policy exactly, by calling it for every hand that it can reach."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from cardkit._blackjack import hand_types, rule_engine
from cardkit._blackjack.actions import MOVES, Action
from cardkit._blackjack.hand_types import UNSPLIT, HandOrigin
from cardkit._blackjack.rule_engine import PlayedHand
from cardkit._blackjack.rules import PAYOUT_SCALE, Rules
from cardkit._blackjack.turn import Turn
from cardkit._core.scoring import ACE_POINTS
from cardkit._support.validation import normalize_probabilities
from cardkit.errors import InvalidValueError
from cardkit.odds._arrays import ACE_RANK, HIT, RANK_COUNT, SPLIT, STAND, BoolArray, FloatArray
from cardkit.odds._dealer import OUTCOMES
from cardkit.odds._hand_graph import ROOT_INDEX
from cardkit.odds._hand_solver import HandSolver
from cardkit.odds._round_analysis import RoundAnalysis

type _StochasticPolicy = Callable[[Turn], Action | Mapping[Action, float]]


def compute_policy_returns(
    analysis: RoundAnalysis, policy: _StochasticPolicy, upcard_mask: BoolArray
) -> FloatArray:
    """Return the [upcard] return of a round. `upcard_mask` selects the ranks in the shoe."""
    tabulator = _PolicyTabulator(analysis.rules, policy)
    unsplit_strategy = tabulator.tabulate_strategy(analysis.unsplit_solver, UNSPLIT, upcard_mask)

    strategies_at_limit, strategies_below_limit = {}, {}
    for pair_points, limit_origin, solver in analysis.iter_split_hands():
        pair_index = analysis.graph.find_index((pair_points, pair_points))
        is_split = unsplit_strategy[SPLIT, pair_index] > 0  # [upcard]
        first_split_origin = limit_origin._replace(hand_count=2)
        strategy = tabulator.tabulate_strategy(solver, first_split_origin, is_split)
        strategies_at_limit[pair_points] = strategies_below_limit[pair_points] = strategy
        # A policy that resplits can reach the limit of hands, where a pair needs another action.
        is_resplit = strategy[SPLIT].any(axis=0)  # [upcard]
        if is_resplit.any():
            limit_strategy = tabulator.tabulate_strategy(solver, limit_origin, is_resplit)
            strategies_at_limit[pair_points] = np.where(is_resplit, limit_strategy, strategy)

    solution = analysis.solve_strategies(
        unsplit_strategy, strategies_at_limit, strategies_below_limit
    )
    round_returns: FloatArray = solution.hand_returns[ROOT_INDEX]
    if upcard_mask[ACE_RANK]:
        round_returns[ACE_RANK] += tabulator.compute_insurance_ev(analysis.unsplit_solver)
    return round_returns


class _PolicyTabulator:
    """Calls a policy with turns in the order that a `Table` would, and validates its responses."""

    def __init__(self, rules: Rules, policy: _StochasticPolicy) -> None:
        self._rules = rules
        self._policy = policy

    def tabulate_strategy(
        self, solver: HandSolver, origin: HandOrigin, upcard_mask: BoolArray
    ) -> FloatArray:
        """Return the policy's [action, hand, upcard] probabilities. Unreachable hands stand."""
        graph = solver.graph
        can_draw = solver.compute_draw_probabilities(slice(None)) > 0  # [hand, rank, upcard]
        strategy = np.zeros((len(MOVES), len(graph), RANK_COUNT))
        # [hand, upcard] The extra last row collects the busts.
        is_reached = np.zeros((len(graph) + 1, RANK_COUNT), bool)
        is_reached[ROOT_INDEX] = upcard_mask
        for hand_index, hand_points in enumerate(graph.points):
            if not is_reached[hand_index].any():
                continue
            hand = hand_types.make_played_hand(hand_points, origin)
            for upcard_rank in np.flatnonzero(is_reached[hand_index]).tolist():
                probabilities = self._get_action_probabilities(hand, upcard_rank + 1, origin)
                for action, probability in probabilities.items():
                    strategy[MOVES.index(action), hand_index, upcard_rank] = probability
            is_hit = strategy[HIT, hand_index] > 0  # [upcard]
            is_reached[graph.successors[hand_index]] |= is_hit & can_draw[hand_index]
        strategy[STAND] += ~strategy.any(axis=0)
        return strategy

    def compute_insurance_ev(self, solver: HandSolver) -> float:
        """Return the EV of the policy's insurance bets in a round whose upcard is an ace."""
        graph = solver.graph
        winning_net = _compute_insurance_payoff("blackjack")
        losing_net = _compute_insurance_payoff("20")
        is_being_dealt = np.outer(graph.card_counts < 2, np.ones(RANK_COUNT))  # [hand, upcard]
        deal_probabilities = solver.compute_reach_probabilities(is_being_dealt)[:, ACE_RANK]

        total_ev = 0.0
        for hand_index in np.flatnonzero((graph.card_counts == 2) & (deal_probabilities > 0)):
            hand = hand_types.make_played_hand(graph.points[hand_index])
            # A hand that surrenders early is not offered insurance.
            if stay_probability := 1 - self._get_early_surrender_probability(hand, ACE_POINTS):
                offer_probability = deal_probabilities[hand_index] * stay_probability
                win_probability = solver.blackjack_probabilities[hand_index, ACE_RANK]
                bet_ev = win_probability * winning_net + (1 - win_probability) * losing_net
                total_ev += offer_probability * self._get_insurance_probability(hand) * bet_ev
        return total_ev

    def _get_action_probabilities(
        self, hand: PlayedHand, upcard_points: int, origin: HandOrigin
    ) -> dict[Action, float]:
        """Return the probability of each action, with early surrender as one of them."""
        if len(hand.cards) < 2:
            return {Action.HIT: 1}
        surrender_probability = 0.0
        if origin == UNSPLIT and len(hand.cards) == 2:
            surrender_probability = self._get_early_surrender_probability(hand, upcard_points)
        if surrender_probability == 1:
            return {Action.SURRENDER: 1}

        actions = rule_engine.get_legal_actions(self._rules, hand, upcard_points, origin.hand_count)
        if len(actions) > 1:
            probabilities = self._call_policy(hand, upcard_points, actions)
        else:
            probabilities = {actions[0]: 1.0}
        if not surrender_probability:
            return probabilities
        return {
            action: (1 - surrender_probability) * probability
            for action, probability in probabilities.items()
        } | {Action.SURRENDER: surrender_probability}

    def _get_early_surrender_probability(self, hand: PlayedHand, upcard_points: int) -> float:
        """Return the probability that early surrender is offered to `hand` and accepted."""
        if not rule_engine.is_offered_surrender(self._rules, hand, upcard_points):
            return 0
        probabilities = self._call_policy(hand, upcard_points, rule_engine.SURRENDER_OFFER)
        return probabilities.get(Action.SURRENDER, 0)

    def _get_insurance_probability(self, hand: PlayedHand) -> float:
        """Return the probability that `hand` is insured. Any other single action declines."""
        turn = hand_types.make_turn(self._rules, hand, ACE_POINTS, rule_engine.INSURANCE_OFFER)
        response: object = self._policy(turn)
        if isinstance(response, Mapping):
            return _parse_response(response, turn).get(Action.INSURE, 0)
        return isinstance(response, str) and response.lower() == Action.INSURE

    def _call_policy(
        self, hand: PlayedHand, upcard_points: int, actions: tuple[Action, ...]
    ) -> dict[Action, float]:
        turn = hand_types.make_turn(self._rules, hand, upcard_points, actions)
        return _parse_response(self._policy(turn), turn)


def _compute_insurance_payoff(dealer_outcome: str) -> float:
    """Return the net of insuring a bet of 1, given the name of the dealer's outcome."""
    stake = rule_engine.compute_insurance_stake(PAYOUT_SCALE)
    dealer_hand = hand_types.make_played_hand(OUTCOMES[dealer_outcome])
    return rule_engine.compute_insurance_net(stake, dealer_hand) / PAYOUT_SCALE


def _parse_response(response: object, turn: Turn) -> dict[Action, float]:
    """Return a policy's response, an action or a mapping, as the probability of each action."""
    if not isinstance(response, Mapping):
        return {_parse_legal_action(response, turn): 1}
    probabilities: dict[Action, float] = defaultdict(float)
    normalized_values = normalize_probabilities(response.values())
    for action, probability in zip(response, normalized_values, strict=True):
        if probability:
            probabilities[_parse_legal_action(action, turn)] += probability
    return probabilities


def _parse_legal_action(value: object, turn: Turn) -> Action:
    """Return `value` as an `Action`. Raise `InvalidValueError` unless it is in `turn.actions`."""
    if isinstance(value, str) and value.lower() in turn.actions:
        return Action(value)
    displayed_value = str(value) if isinstance(value, str) else value
    hand_text = " ".join(card.value for card in turn.cards)
    if turn.hand_index:
        hand_text += " after a split"
    raise InvalidValueError(
        f"policy returned {displayed_value!r} for {hand_text} against {turn.dealer_up.value}; "
        f"the legal actions are {', '.join(turn.actions)}"
    )
