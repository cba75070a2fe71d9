"""Estimate index plays: the true counts at which the best action for a decision changes.

A *decision* asks whether to take one action with one chart row against one upcard, or whether to
insure. Each true count is represented by one typical shoe, in which the proportion of every rank
is shifted in proportion to its tag.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardkit._blackjack import rule_engine
from cardkit._blackjack.actions import MOVES
from cardkit._blackjack.hand_types import UNSPLIT
from cardkit._blackjack.rules import Rules
from cardkit._charts import grid
from cardkit._charts.chart import Chart
from cardkit._core.scoring import PACK_SIZE
from cardkit.counting import CountSystem
from cardkit.counting._plays import INSURANCE, Decision, Threshold
from cardkit.odds._action_masks import make_chart_mask, make_legal_mask
from cardkit.odds._arrays import (
    ACE_RANK,
    ALL_RANKS,
    DOUBLE,
    HIT,
    SPLIT,
    STAND,
    SURRENDER,
    TEN_RANK,
    BoolArray,
    FloatArray,
    IntArray,
)
from cardkit.odds._basic_strategy import compute_hand_weights, find_row_indices
from cardkit.odds._round_analysis import analyze_full_round

# The true counts in these constants are on Hi-Lo's scale, and are rescaled for other systems.
_SAMPLED_TRUE_COUNTS = range(-12, 13, 3)
# A more extreme count is too rare for its index to be useful.
_MAX_ABS_INDEX = 10
# The counts over which the gain of an index play is integrated.
_INTEGRATION_COUNTS = np.arange(-12 + 1 / 16, 12, 1 / 8)
# The bets at true counts of 0 or less, +1, +2, +3, and +4 or more.
_ASSUMED_BETS = np.array([1, 2, 4, 8, 12])

_HI_LO_TAG_VARIANCE = 40 / 52
_TWO_TO_SIX_RANKS = slice(1, 6)
_DEPTH_SAMPLE_COUNT = 50

# For each action, the actions that remain if that action is declined.
_ALTERNATIVE_ACTIONS = frozendict(
    {
        SPLIT: [STAND, HIT, DOUBLE],
        SURRENDER: [STAND, HIT, DOUBLE, SPLIT],
        DOUBLE: [STAND, HIT],
        STAND: [HIT],
    }
)


class IndexEstimate(NamedTuple):
    """An index, and its expected gain in units per round with a bet spread of 1 to 12."""

    threshold: Threshold
    gain: float


class _Sample(NamedTuple):
    """The values of one decision in the typical shoe for one true count."""

    count_before_deal: float  # on Hi-Lo's scale
    count_at_decision: float  # with the hand and the upcard counted
    advantage: float  # of yes over no, per decision
    gain_if_yes: float  # over the chart's action, per round
    gain_if_no: float


class _Crossing(NamedTuple):
    """A true count at which the advantage of yes over no changes sign."""

    true_count: float
    is_decreasing: bool


def derive_indices(
    rules: Rules, shoe: IntArray, count_system: CountSystem, chart: Chart
) -> dict[Decision, IndexEstimate]:
    """Estimate each decision whose best action changes within `_MAX_ABS_INDEX` of 0."""
    tags, proportions = np.array(count_system.tags), shoe / shoe.sum()  # [rank]
    centered_tags = tags - proportions @ tags
    tag_variance = proportions @ centered_tags**2
    if not tag_variance:
        return {}
    count_scale = np.sqrt(tag_variance / _HI_LO_TAG_VARIANCE)
    # [rank] The change in each proportion when the true count rises by 1.
    proportion_slopes = -proportions * centered_tags / tag_variance / PACK_SIZE
    # The typical shoe is dealt halfway to the cut card, but has enough cards to finish any round.
    min_shoe_size = min(shoe.sum(), PACK_SIZE * 0.75)
    shoe_size = max(shoe.sum() * (1 - rules.penetration / 2), min_shoe_size)

    samples_by_decision: dict[Decision, list[_Sample]] = defaultdict(list)
    for true_count in _SAMPLED_TRUE_COUNTS:
        shifted_proportions = proportions + true_count * count_scale * proportion_slopes
        typical_shoe = shoe_size * np.maximum(shifted_proportions, 0)
        sampler = _DecisionSampler(rules, typical_shoe, tags, chart, true_count)
        for decision, sample in sampler.iter_samples():
            samples_by_decision[decision].append(sample)

    bet_weights = _compute_bet_weights(int(shoe.sum()), rules.penetration)
    if tags[_TWO_TO_SIX_RANKS].sum() < 0:
        # With these tags, negative counts favor the player.
        bet_weights = bet_weights[::-1]
    return {
        decision: IndexEstimate(threshold, _estimate_gain(samples, threshold, bet_weights))
        for decision, samples in samples_by_decision.items()
        if (threshold := _find_threshold(samples, _MAX_ABS_INDEX * count_scale))
    }


class _DecisionSampler:
    """Evaluates every decision in `shoe`, the typical shoe for `count_before_deal`."""

    def __init__(
        self, rules: Rules, shoe: FloatArray, tags: IntArray, chart: Chart, count_before_deal: float
    ) -> None:
        # Resplits take most of the computation time, and have little effect on an index.
        rules = replace(rules, max_hands=min(rules.max_hands, 2))
        analysis = analyze_full_round(rules, shoe)
        self._shoe = shoe
        self._count_before_deal = count_before_deal
        self._graph = graph = analysis.graph

        # These are [action, hand, upcard].
        self._action_returns = analysis.solve_optimal_play().action_returns
        self._legal_mask = make_legal_mask(rules, UNSPLIT, graph)
        self._chart_mask = make_chart_mask(chart, rules, UNSPLIT, graph)

        # These are [hand, upcard].
        hand_weights = compute_hand_weights(analysis.unsplit_solver, self._chart_mask)
        self._weights = hand_weights * shoe / shoe.sum()
        running_counts = (graph.rank_counts @ tags)[:, None] + tags - shoe @ tags
        unseen_totals = (shoe.sum() - graph.card_counts - 1)[:, None]
        self._true_counts = running_counts * PACK_SIZE / unseen_totals

    def iter_samples(self) -> Iterator[tuple[Decision, _Sample]]:
        """Yield each decision that can occur in this shoe, with its sample."""
        row_indices = find_row_indices(self._graph, self._legal_mask)
        is_reached = self._weights > 0
        for action in _ALTERNATIVE_ACTIONS:
            gains = self._compute_action_gains(action)
            can_take_action = self._legal_mask[action] & is_reached
            for row_index, row in enumerate(grid.ROWS):
                if not _has_decision(row, action):
                    continue
                in_row = row_indices == row_index
                for upcard_rank in ALL_RANKS:
                    hand_mask = in_row & can_take_action[:, upcard_rank]
                    if hand_mask.any():
                        decision = (row, upcard_rank + 1, MOVES[action])
                        yield decision, self._make_sample(gains, hand_mask, upcard_rank)

        can_insure = (self._graph.card_counts == 2) & is_reached[:, ACE_RANK]
        if can_insure.any():
            gains = self._compute_insurance_gains()
            yield INSURANCE, self._make_sample(gains, can_insure, ACE_RANK)

    def _compute_action_gains(self, action: int) -> FloatArray:
        """Return `advantage`, `gain_if_yes` and `gain_if_no` as a [3, hand, upcard] array."""
        alternatives = _ALTERNATIVE_ACTIONS[action]
        is_legal = self._legal_mask[alternatives]
        best_returns = np.where(is_legal, self._action_returns[alternatives], -np.inf).max(axis=0)
        advantages = np.where(is_legal.any(axis=0), self._action_returns[action] - best_returns, 0)
        gains_if_yes = advantages * self._chart_mask[alternatives].any(axis=0)
        gains_if_no = -advantages * self._chart_mask[action]
        return np.array([advantages, gains_if_yes, gains_if_no])

    def _compute_insurance_gains(self) -> FloatArray:
        """Return the same three values for insurance, as a [3, hand, 1] array."""
        unseen_tens = self._shoe[TEN_RANK] - self._graph.rank_counts[:, TEN_RANK]
        ten_probabilities = unseen_tens[:, None] / (self._shoe.sum() - 3)
        # The insurance stake is half of the bet, and a chart never insures.
        advantages = ((rule_engine.INSURANCE_PAYS + 1) * ten_probabilities - 1) / 2
        return np.array([advantages, advantages, np.zeros_like(advantages)])

    def _make_sample(self, gains: FloatArray, hand_mask: BoolArray, upcard_rank: int) -> _Sample:
        """Return the weighted sum of `gains` [3, hand, upcard] over the hands in `hand_mask`."""
        weights = self._weights[hand_mask, upcard_rank]
        total_advantage, gain_if_yes, gain_if_no = gains[:, hand_mask, upcard_rank] @ weights
        mean_count = float(weights @ self._true_counts[hand_mask, upcard_rank] / weights.sum())
        mean_advantage = float(total_advantage / weights.sum())
        return _Sample(self._count_before_deal, mean_count, mean_advantage, gain_if_yes, gain_if_no)


def _has_decision(row: grid.Row, action: int) -> bool:
    """Return whether an index play can specify `action` for `row`."""
    if row.hand_type == grid.PAIR:
        return action in (SPLIT, SURRENDER)
    return action != SPLIT


def _find_threshold(samples: list[_Sample], max_abs_count: float) -> Threshold | None:
    """Return the threshold at the crossing nearest to 0, if it is within `max_abs_count`."""
    crossings = [
        _interpolate_crossing(lower, upper)
        for lower, upper in pairwise(samples)
        if (lower.advantage < 0) != (upper.advantage < 0)
    ]
    nearest = min(crossings, key=lambda crossing: abs(crossing.true_count), default=None)
    if nearest is None or abs(nearest.true_count) > max_abs_count:
        return None
    # True counts are floored, so 2 covers 2 up to 3, and is past the crossing if 2.5 is.
    return Threshold(round(nearest.true_count), nearest.is_decreasing)


def _interpolate_crossing(lower: _Sample, upper: _Sample) -> _Crossing:
    count_step = upper.count_at_decision - lower.count_at_decision
    offset = count_step * lower.advantage / (lower.advantage - upper.advantage)
    return _Crossing(lower.count_at_decision + offset, upper.advantage < lower.advantage)


def _compute_bet_weights(shoe_size: int, penetration: float) -> FloatArray:
    """Return the proportion of rounds at each of `_INTEGRATION_COUNTS`, times the bet there.

    At a fixed depth in the shoe, the true count is approximately normally distributed.
    """
    max_depth = max(shoe_size * penetration, 1)
    depths = np.linspace(1, max_depth, _DEPTH_SAMPLE_COUNT)[:, None]  # [depth, 1] cards dealt
    variances = PACK_SIZE**2 * _HI_LO_TAG_VARIANCE * depths / (shoe_size - depths) / (shoe_size - 1)
    densities = np.exp(-(_INTEGRATION_COUNTS**2) / (2 * variances))  # [depth, count]
    proportions = (densities / densities.sum(axis=1, keepdims=True)).mean(axis=0)
    bets = _ASSUMED_BETS.take(_INTEGRATION_COUNTS.astype(int), mode="clip")
    return np.asarray(proportions * bets)


def _estimate_gain(samples: list[_Sample], threshold: Threshold, bet_weights: FloatArray) -> float:
    """Return the gain of following `threshold` instead of the chart, in units per round."""
    sampled_counts, *sampled_fields = np.transpose(samples)
    decision_counts, _, gains_if_yes, gains_if_no = (
        np.interp(_INTEGRATION_COUNTS, sampled_counts, values) for values in sampled_fields
    )
    is_yes = [threshold.is_met(true_count) for true_count in np.floor(decision_counts)]
    # Rounding the index can make the gain of a negligible play slightly negative.
    return max(0.0, float(bet_weights @ np.where(is_yes, gains_if_yes, gains_if_no)))
