"""Tabulate the legal actions, or a chart's actions, as [action, hand, upcard] masks."""

from functools import lru_cache

import numpy as np

from cardkit._blackjack import hand_types, rule_engine
from cardkit._blackjack.actions import MOVES
from cardkit._blackjack.hand_types import UNSPLIT, HandOrigin
from cardkit._blackjack.rules import Rules
from cardkit._charts.chart import Chart
from cardkit.odds._arrays import HIT, RANK_COUNT, STAND, BoolArray, FloatArray
from cardkit.odds._hand_graph import HandGraph


def make_legal_mask(rules: Rules, origin: HandOrigin, graph: HandGraph) -> BoolArray:
    """Return the mask of legal actions. An offer of early surrender counts as a first action."""
    return _tabulate_actions(rules, origin, None)[:, graph.hand_types]


def make_chart_mask(chart: Chart, rules: Rules, origin: HandOrigin, graph: HandGraph) -> BoolArray:
    """Return the mask of the one action that `chart` takes with each hand and upcard."""
    return _tabulate_actions(rules, origin, chart)[:, graph.hand_types]


def make_best_mask(action_returns: FloatArray, legal_mask: BoolArray) -> BoolArray:
    """Return the mask of the one legal action with the highest return. The first wins a tie."""
    best_actions = np.where(legal_mask, action_returns, -np.inf).argmax(axis=0)
    return np.asarray(best_actions == np.arange(len(MOVES))[:, None, None])


@lru_cache(maxsize=64)
def _tabulate_actions(rules: Rules, origin: HandOrigin, chart: Chart | None) -> BoolArray:
    """Return the [action, hand type, upcard] mask of `chart`, or of legal actions if it is None."""
    card_counts = np.array([len(hand) for hand in hand_types.get_sample_hands()])
    mask = np.zeros((len(MOVES), len(card_counts), RANK_COUNT), bool)
    for hand_type, hand, upcard_points, actions in hand_types.iter_decisions(rules, origin):
        if origin == UNSPLIT:
            actions = rule_engine.get_first_actions(rules, hand, upcard_points)
        if chart is not None:
            actions = (chart(hand_types.make_turn(rules, hand, upcard_points, actions)),)
        for action in actions:
            mask[MOVES.index(action), hand_type, upcard_points - 1] = True
    # Dealing a hand's first two cards is equivalent to hitting it.
    mask[HIT, card_counts < 2] = True
    # A hand with no decision stands.
    mask[STAND] |= ~mask.any(axis=0)
    return mask
