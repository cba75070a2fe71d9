"""Compute the expected net of splitting a pair, resplits included, from that of single hands.

Under a fixed strategy, the cards drawn to the other hands do not change a split hand's expected
net. All that matters is whether each other hand's second card is a *pair card* (one of the split
rank), since that determines the resplits.

The `removed` axis is the number of pair cards removed from the shoe, beyond the original two.
"""

from collections.abc import Sequence
from math import comb
from typing import NamedTuple

import numpy as np

from cardkit._blackjack.actions import Action
from cardkit._blackjack.hand_types import HandOrigin, make_played_hand
from cardkit._blackjack.rule_engine import get_legal_actions
from cardkit._blackjack.rules import Rules
from cardkit._core.scoring import ACE_POINTS
from cardkit.odds._arrays import SPLIT, FloatArray, Strategy
from cardkit.odds._hand_graph import ROOT_INDEX
from cardkit.odds._hand_solver import HandSolver


def get_max_hands(rules: Rules, pair_points: int) -> int:
    """Return the maximum number of hands that splitting and resplitting this pair can produce."""
    origin = HandOrigin(hand_count=2, is_split_ace=pair_points == ACE_POINTS)
    repeated_pair = make_played_hand((pair_points, pair_points), origin)
    # The upcard does not affect whether a resplit is legal.
    actions = get_legal_actions(rules, repeated_pair, ACE_POINTS, origin.hand_count)
    return rules.max_hands if Action.SPLIT in actions else 2


def count_required_solvers(max_hands: int) -> int:
    """Return the length of the `removed` axis: the number of solvers for `compute_split_net`."""
    return 2 * (max_hands - 2) + 1


def compute_split_net(
    solvers: Sequence[HandSolver],
    pair_points: int,
    max_hands: int,
    strategy_at_limit: Strategy,
    strategy_below_limit: FloatArray | None,
) -> FloatArray:
    """Return the [upcard] expected net of all the hands that result from splitting a pair.

    `solvers` [removed] are each rooted at one pair card. `strategy_at_limit` plays a hand without
    resplitting. A pair resplits whenever there are fewer than `max_hands` hands, unless
    `strategy_below_limit` gives its action probabilities for that case.
    """
    pair_rank = pair_points - 1
    pair_index = solvers[0].graph.successors[ROOT_INDEX, pair_rank]
    hand_nets, pair_nets, pair_probabilities = [], [], []
    for solver in solvers:
        nets = solver.solve_strategy(strategy_at_limit).hand_returns - solver.play_probabilities
        hand_nets.append(nets[ROOT_INDEX])
        pair_nets.append(nets[pair_index])
        root_draw_probabilities = solver.compute_draw_probabilities(slice(1))[ROOT_INDEX]
        pair_probabilities.append(root_draw_probabilities[pair_rank])

    kept_pair = None
    if strategy_below_limit is not None:
        kept_pair = _evaluate_kept_pair(solvers, pair_index, strategy_below_limit)
    tree = _ResplitTree(
        max_hands, np.array(hand_nets), np.array(pair_nets), np.array(pair_probabilities), kept_pair
    )
    return tree.sum_branches(hand_count=2, nonpair_count=0, kept_count=0)


class _KeptPair(NamedTuple):
    """A pair that could resplit, but is played as it is."""

    probability: FloatArray  # [upcard] of keeping the pair
    weighted_nets: FloatArray  # [removed, upcard] the net of a kept pair, times `probability`


def _evaluate_kept_pair(
    solvers: Sequence[HandSolver], pair_index: int, strategy: FloatArray
) -> _KeptPair:
    keep_probability = 1 - strategy[SPLIT, pair_index]
    # Without `split_returns`, a resplit adds 0, so these returns are already weighted.
    weighted_nets = [
        solver.solve_strategy(strategy).hand_returns[pair_index]
        - keep_probability * solver.play_probabilities[pair_index]
        for solver in solvers
    ]
    return _KeptPair(keep_probability, np.array(weighted_nets))


class _ResplitTree:
    """The possible sequences of second cards: each is resplit, kept as a pair, or not a pair card.

    The arrays are [removed, upcard], and describe one hand that does not resplit. `hand_nets` is
    its net, `pair_nets` is its net if its second card is a pair card, and `pair_probabilities` is
    the probability of that. `kept_pair` is None if a pair resplits whenever it may.
    """

    def __init__(
        self,
        max_hands: int,
        hand_nets: FloatArray,
        pair_nets: FloatArray,
        pair_probabilities: FloatArray,
        kept_pair: _KeptPair | None,
    ) -> None:
        self._max_hands = max_hands
        self._hand_nets = hand_nets
        self._pair_probabilities = pair_probabilities
        self._kept_pair = kept_pair
        # [removed, upcard] The part of `hand_nets` in which the second card is not a pair card.
        self._nonpair_nets = hand_nets - pair_probabilities * pair_nets
        # [removed, upcard] The probability of drawing that many pair cards consecutively.
        self._run_probabilities = np.cumprod(
            [np.ones_like(pair_probabilities[0]), *pair_probabilities], axis=0
        )

    def sum_branches(self, hand_count: int, nonpair_count: int, kept_count: int) -> FloatArray:
        """Return the [upcard] net of the leaves below a node, weighted by their probabilities.

        Of the node's `hand_count` hands, `nonpair_count` have drawn a card of another rank,
        `kept_count` are kept pairs, and the others have no second card yet.
        """
        if hand_count == self._max_hands or nonpair_count + kept_count == hand_count:
            return self._evaluate_leaf(hand_count, nonpair_count, kept_count)
        net = self.sum_branches(hand_count + 1, nonpair_count, kept_count)
        net += self.sum_branches(hand_count, nonpair_count + 1, kept_count)
        if self._kept_pair is not None:
            net += self.sum_branches(hand_count, nonpair_count, kept_count + 1)
        return net

    def _evaluate_leaf(self, hand_count: int, nonpair_count: int, kept_count: int) -> FloatArray:
        """Return the weighted [upcard] net of a node at which no further resplit is possible."""
        resplit_count = hand_count - 2
        pair_card_count = resplit_count + kept_count
        net: FloatArray = np.zeros_like(self._hand_nets[0])
        if nonpair_count:
            nonpair_net = self._compute_weighted_net(
                self._nonpair_nets, pair_card_count, nonpair_count - 1
            )
            net += nonpair_count * nonpair_net
        if pending_count := hand_count - nonpair_count - kept_count:
            pending_net = self._compute_weighted_net(
                self._hand_nets, pair_card_count, nonpair_count
            )
            net += pending_count * pending_net
        if self._kept_pair is None:
            return net

        keep_probability = self._kept_pair.probability
        net *= keep_probability**kept_count
        if kept_count:
            kept_nets = self._pair_probabilities * self._kept_pair.weighted_nets
            kept_net = self._compute_weighted_net(kept_nets, pair_card_count - 1, nonpair_count)
            net += kept_count * keep_probability ** (kept_count - 1) * kept_net
        net *= (1 - keep_probability) ** resplit_count
        return net

    def _compute_weighted_net(
        self, nets: FloatArray, pair_card_count: int, nonpair_count: int
    ) -> FloatArray:
        """Return one hand's [upcard] net, times the probability of the other hands' second cards.

        Those cards are `pair_card_count` pair cards and `nonpair_count` others. The sum is by
        inclusion-exclusion: "not a pair card" is "any card" minus "a pair card", and removing
        "any card" does not change an expected value.
        """
        terms = []
        for excluded_count in range(nonpair_count + 1):
            coefficient = (-1) ** excluded_count * comb(nonpair_count, excluded_count)
            removed_count = pair_card_count + excluded_count
            terms.append(coefficient * self._run_probabilities[removed_count] * nets[removed_count])
        return np.asarray(np.sum(terms, axis=0))
