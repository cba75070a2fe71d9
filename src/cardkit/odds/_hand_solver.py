"""Compute the return of each action with each hand, in one backward pass over a `HandGraph`.

Returns are not conditioned on the peek. A dealer blackjack beats the hand, and takes no additional
stake if the dealer peeked. Payouts are tabulated from the rule engine.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardkit._blackjack import hand_types, rule_engine
from cardkit._blackjack.actions import MOVES
from cardkit._blackjack.hand_types import UNSPLIT, HandOrigin
from cardkit._blackjack.rule_engine import PlayedHand
from cardkit._blackjack.rules import PAYOUT_SCALE, Rules
from cardkit.odds._arrays import (
    DOUBLE,
    HIT,
    RANK_COUNT,
    SPLIT,
    STAND,
    SURRENDER,
    FloatArray,
    IntArray,
    Strategy,
)
from cardkit.odds._dealer import BLACKJACK_OUTCOME, OUTCOMES
from cardkit.odds._hand_graph import ROOT_INDEX, HandGraph


class Solution(NamedTuple):
    """The returns under one strategy.

    Attributes:
        action_returns: [action, hand, upcard] For taking that action, then following the strategy.
        hand_returns: [hand, upcard] For following the strategy.
    """

    action_returns: FloatArray
    hand_returns: FloatArray


class HandSolver:
    """Evaluates strategies for the hands of `graph`, all drawn from one shoe.

    `remaining_counts` [hand, rank] is the shoe without each hand's cards, but with the upcard.
    `dealer_probabilities` [hand, upcard, outcome] are for those same shoes.

    Attributes:
        blackjack_probabilities: [hand, upcard] The probability of a dealer blackjack.
        play_probabilities: [hand, upcard] The probability that the peek does not end the round.
            It is also the expected cost of an additional stake of 1.
    """

    def __init__(
        self,
        rules: Rules,
        origin: HandOrigin,
        graph: HandGraph,
        upcard_ranks: tuple[int, ...],
        remaining_counts: FloatArray,
        dealer_probabilities: FloatArray,
    ) -> None:
        self.graph = graph
        self._upcard_ranks = np.array(upcard_ranks)
        self._upcard_indices = np.arange(len(upcard_ranks))
        self._remaining_counts = remaining_counts
        # [hand, 1] The number of cards that are neither in the hand nor the upcard.
        self._unseen_totals = np.maximum(remaining_counts.sum(axis=1, keepdims=True) - 1, 1)

        self.blackjack_probabilities = dealer_probabilities[:, :, BLACKJACK_OUTCOME].copy()
        has_hole_card = rule_engine.has_hole_card(rules)
        self.play_probabilities: FloatArray = 1 - self.blackjack_probabilities * has_hole_card

        # The returns of the two actions that draw no card are [hand, upcard].
        payouts = _tabulate_payouts(rules, origin)
        self._stand_returns: FloatArray = np.einsum(
            "huo,ho->hu", dealer_probabilities, payouts.stand[graph.hand_types]
        )
        self._surrender_returns: FloatArray | float = 0.0
        if origin == UNSPLIT:
            peeks_first = [
                not rule_engine.allows_surrender_before_peek(rules, rank + 1)
                for rank in upcard_ranks
            ]
            # If the dealer peeks first, a blackjack ends the round before the hand can surrender.
            preempted_probabilities = (1 - self.play_probabilities) * peeks_first
            lost_refunds = preempted_probabilities * payouts.surrender[BLACKJACK_OUTCOME]
            self._surrender_returns = dealer_probabilities @ payouts.surrender - lost_refunds

    def compute_draw_probabilities(self, hands: slice) -> FloatArray:
        """Return the [hand, rank, upcard] probability that the next card has each rank."""
        is_upcard = np.arange(RANK_COUNT)[:, None] == self._upcard_ranks  # [rank, upcard]
        unseen_counts = np.maximum(self._remaining_counts[hands, :, None] - is_upcard, 0)
        probabilities: FloatArray = unseen_counts / self._unseen_totals[hands, :, None]
        return probabilities

    def solve_strategy(
        self, strategy: Strategy, split_returns: FloatArray | None = None
    ) -> Solution:
        """Return the returns under `strategy`. `split_returns` is [hand, upcard], by default 0."""
        action_returns = np.zeros((len(MOVES), *self._stand_returns.shape))
        action_returns[STAND] = self._stand_returns
        action_returns[SURRENDER] = self._surrender_returns
        if split_returns is not None:
            action_returns[SPLIT] = split_returns

        # The extra last row is for a bust, whose return is 0. A doubled hand must stand, so
        # doubling is evaluated while the other rows hold the returns of standing.
        hand_returns = np.zeros((len(self.graph) + 1, len(self._upcard_ranks)))
        hand_returns[:-1] = self._stand_returns
        two_card_hands = np.flatnonzero(self.graph.card_counts == 2)
        doubled_returns = 2 * self._compute_draw_returns(hand_returns, two_card_hands)
        additional_stakes = self.play_probabilities[two_card_hands]
        action_returns[DOUBLE, two_card_hands] = doubled_returns - additional_stakes

        for level in reversed(self.graph.levels):
            action_returns[HIT, level] = self._compute_draw_returns(hand_returns, level)
            if strategy.dtype == bool:
                allowed_returns = np.where(strategy[:, level], action_returns[:, level], -np.inf)
                allowed_returns.max(axis=0, out=hand_returns[level])
            else:
                hand_returns[level] = (strategy[:, level] * action_returns[:, level]).sum(axis=0)
        return Solution(action_returns, hand_returns[:-1])

    def compute_reach_probabilities(self, hit_probabilities: FloatArray) -> FloatArray:
        """Return the [hand, upcard] probability of reaching each hand from the root hand.

        `hit_probabilities` [hand, upcard] is the probability that each hand draws a card.
        """
        # The extra last row collects the busts.
        probabilities = np.zeros((len(self.graph) + 1, len(self._upcard_ranks)))
        probabilities[ROOT_INDEX] = 1
        for level in self.graph.levels:
            outflows = probabilities[level] * hit_probabilities[level]  # [hand, upcard]
            edge_flows = outflows[:, None] * self.compute_draw_probabilities(level)
            np.add.at(probabilities, self.graph.successors[level], edge_flows)
        return probabilities[:-1]

    def _compute_draw_returns(
        self, hand_returns: FloatArray, hands: slice | IntArray
    ) -> FloatArray:
        """Return the [hand, upcard] mean of `hand_returns` after each of `hands` draws a card."""
        # [hand, rank, upcard]
        successor_returns = hand_returns.take(self.graph.successors[hands], axis=0)
        totals: FloatArray = (self._remaining_counts[hands, None] @ successor_returns)[:, 0]
        # The remaining counts include the upcard, which cannot be drawn.
        totals -= successor_returns[:, self._upcard_ranks, self._upcard_indices]
        totals /= self._unseen_totals[hands]
        return totals


class _Payouts(NamedTuple):
    """The amount paid back on a bet of 1, the bet included."""

    stand: FloatArray  # [hand type, outcome]
    surrender: FloatArray  # [outcome]


@lru_cache(maxsize=16)
def _tabulate_payouts(rules: Rules, origin: HandOrigin) -> _Payouts:
    dealer_hands = [hand_types.make_played_hand(hand) for hand in OUTCOMES.values()]

    def compute_payouts(hand: PlayedHand) -> list[float]:
        return [
            1 + hand_types.compute_net(rules, hand, dealer_hand) / PAYOUT_SCALE
            for dealer_hand in dealer_hands
        ]

    hands = [hand_types.make_played_hand(hand, origin) for hand in hand_types.get_sample_hands()]
    surrendered_hand = hand_types.make_played_hand((10, 6), surrendered=True)
    return _Payouts(
        stand=np.array([compute_payouts(hand) for hand in hands]),
        surrender=np.array(compute_payouts(surrendered_hand)),
    )
