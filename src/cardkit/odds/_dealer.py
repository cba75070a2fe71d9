"""Compute the probability of each dealer outcome, for many shoes at once.

The hands on which the dealer stands are a fixed list of multisets. Every ordering of a multiset
has the same probability, which is a product with one factor for each card. The probability of the
multiset is that product, times the number of orderings that the dealer's rules allow. The
probability that remains is that of a bust.

Each product has two factors: one for the *low part* of the hand (aces and twos), and one for the
*high part* (the other ranks). Shoes with the same high ranks share the second factor, so one matrix
product evaluates all of them.
"""

from collections import Counter
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from cardkit._blackjack.hand_types import (
    CARD_BY_POINTS,
    HandPoints,
    get_hand_type,
    get_sample_hands,
    make_played_hand,
)
from cardkit._blackjack.rule_engine import should_dealer_draw
from cardkit._blackjack.rules import Rules
from cardkit._core.scoring import (
    DEALER_STAND_SCORE,
    MAX_SCORE,
    TEN_POINTS,
    compute_score,
    is_natural,
)
from cardkit.odds._arrays import KEY_BASE, KEY_WEIGHTS, FloatArray, IntArray, ShoeCounts

# The name of each outcome, with a sample dealer hand.
OUTCOMES: frozendict[str, HandPoints] = frozendict(
    {
        "17": (10, 7),
        "18": (10, 8),
        "19": (10, 9),
        "20": (10, 10),
        "21": (10, 6, 5),
        "blackjack": (10, 1),
        "bust": (10, 6, 10),
    }
)
BLACKJACK_OUTCOME, _BUST_OUTCOME = 5, 6
_STANDING_OUTCOME_COUNT = len(OUTCOMES) - 1

_LOW_RANK_COUNT = 2
_MAX_REMOVED_CARDS = KEY_BASE - 1
# At this size NumPy multiplies on one thread, which is faster for such small matrices.
_SHOES_PER_BATCH = 24


def compute_outcome_probabilities(
    rules: Rules, shoe: ShoeCounts, removed_counts: IntArray, upcard_ranks: tuple[int, ...]
) -> FloatArray:
    """Return the [shoe, upcard, outcome] probability of each outcome, given the upcard.

    Each row of `removed_counts` [shoe, rank] defines a shoe by the cards removed from `shoe`,
    without the upcard. The computation is fastest if the rows are sorted by key.
    """
    joint_probabilities = _compute_joint_probabilities(rules, shoe, removed_counts, upcard_ranks)
    remaining_totals = shoe.sum() - removed_counts.sum(axis=1)  # [shoe]
    upcard_counts = shoe[list(upcard_ranks)] - removed_counts[:, upcard_ranks]  # [shoe, upcard]
    # [shoe, upcard] The reciprocal of the upcard's probability, or 0 if it cannot be drawn.
    scales = remaining_totals[:, None] / np.where(upcard_counts > 0, upcard_counts, np.inf)

    probabilities = np.empty((len(removed_counts), len(upcard_ranks), len(OUTCOMES)))
    standing_probabilities = probabilities[..., :_STANDING_OUTCOME_COUNT]
    np.multiply(joint_probabilities, scales[..., None], out=standing_probabilities)
    standing_totals = np.einsum("suo->su", standing_probabilities)
    probabilities[..., _BUST_OUTCOME] = np.maximum(1 - standing_totals, 0)
    return probabilities


def _compute_joint_probabilities(
    rules: Rules, shoe: ShoeCounts, removed_counts: IntArray, upcard_ranks: tuple[int, ...]
) -> FloatArray:
    """Return the [shoe, upcard, standing outcome] probability of both upcard and outcome."""
    standing_hands = _get_standing_hands(_find_drawing_hand_types(rules), upcard_ranks)
    shoe_count = len(removed_counts)

    # A shoe's low factors depend only on its low ranks and its size, so few are distinct.
    low_keys = removed_counts[:, :_LOW_RANK_COUNT] @ KEY_WEIGHTS[:_LOW_RANK_COUNT]
    size_keys = removed_counts.sum(axis=1) * KEY_WEIGHTS[_LOW_RANK_COUNT]
    _, distinct_shoes, low_row_by_shoe = np.unique(
        low_keys + size_keys, return_index=True, return_inverse=True
    )
    low_factors = standing_hands.compute_low_factors(shoe, removed_counts[distinct_shoes])

    # A group is a run of consecutive shoes with the same high ranks.
    high_keys = removed_counts @ KEY_WEIGHTS - low_keys
    group_starts = [0, *(np.flatnonzero(np.diff(high_keys)) + 1).tolist()]
    high_factors = standing_hands.compute_high_factors(shoe, removed_counts[group_starts])

    probabilities = np.empty((shoe_count, len(upcard_ranks) * _STANDING_OUTCOME_COUNT))
    group_bounds = pairwise([*group_starts, shoe_count])
    for group_factors, (group_start, group_stop) in zip(high_factors, group_bounds, strict=True):
        weights = standing_hands.compute_weights(group_factors)
        for batch_start in range(group_start, group_stop, _SHOES_PER_BATCH):
            batch = slice(batch_start, min(batch_start + _SHOES_PER_BATCH, group_stop))
            batch_factors = low_factors.take(low_row_by_shoe[batch], axis=0)
            np.dot(batch_factors, weights, out=probabilities[batch])
    return probabilities.reshape(shoe_count, len(upcard_ranks), _STANDING_OUTCOME_COUNT)


class _StandingHands:
    """The hands on which the dealer stands, each divided into a low part and a high part."""

    def __init__(self, drawing_hand_types: frozenset[int], upcard_ranks: tuple[int, ...]) -> None:
        # Each list has an entry for each upcard and standing hand. A column of the weights is an
        # upcard and a standing outcome.
        hands, columns, ordering_counts = [], [], []
        for upcard_index, upcard_rank in enumerate(upcard_ranks):
            orderings_by_hand = _count_orderings(drawing_hand_types, upcard_rank + 1)
            for hand, ordering_count in orderings_by_hand.items():
                hands.append(hand)
                columns.append(upcard_index * _STANDING_OUTCOME_COUNT + _get_outcome(hand))
                ordering_counts.append(ordering_count)
        rank_counts = np.array([list(map(hand.count, CARD_BY_POINTS)) for hand in hands])

        # [low part, 3] The numbers of aces, of twos, and of cards in the whole hand.
        low_parts = np.c_[rank_counts[:, :_LOW_RANK_COUNT], rank_counts.sum(axis=1)]
        self._low_parts, low_part_indices = np.unique(low_parts, axis=0, return_inverse=True)
        # [high part, 8] The number of cards of each rank from three to ten.
        high_parts = rank_counts[:, _LOW_RANK_COUNT:]
        self._high_parts, high_part_indices = np.unique(high_parts, axis=0, return_inverse=True)

        self._column_count = len(upcard_ranks) * _STANDING_OUTCOME_COUNT
        # These are [entry]. A weight index addresses the flattened [low part, column] matrix.
        self._weight_indices = low_part_indices.ravel() * self._column_count + columns
        self._high_part_indices = high_part_indices.ravel()
        self._ordering_counts = np.array(ordering_counts, float)

    def compute_low_factors(self, shoe: ShoeCounts, removed_counts: IntArray) -> FloatArray:
        """Return the [shoe, low part] factors, which include the whole hand's denominator."""
        hand_sizes = self._low_parts[:, -1]
        denominators = np.maximum(_count_permutations(float(shoe.sum()), hand_sizes), 1)
        factors: FloatArray = 1 / denominators.take(removed_counts.sum(axis=1), axis=0)
        for rank in range(_LOW_RANK_COUNT):
            permutation_counts = _count_permutations(shoe[rank], self._low_parts[:, rank])
            factors *= permutation_counts.take(removed_counts[:, rank], axis=0)
        return factors

    def compute_high_factors(self, shoe: ShoeCounts, removed_counts: IntArray) -> FloatArray:
        """Return the [shoe, high part] factors."""
        factors = np.ones((len(removed_counts), len(self._high_parts)))
        for rank, draw_counts in enumerate(self._high_parts.T, start=_LOW_RANK_COUNT):
            permutation_counts = _count_permutations(shoe[rank], draw_counts)
            factors *= permutation_counts.take(removed_counts[:, rank], axis=0)
        return factors

    def compute_weights(self, high_factors: FloatArray) -> FloatArray:
        """Return the [low part, column] weights of the low factors, for one shoe's high factors."""
        terms = self._ordering_counts * high_factors.take(self._high_part_indices)
        sums = np.bincount(self._weight_indices, terms, len(self._low_parts) * self._column_count)
        return np.asarray(sums.reshape(-1, self._column_count), np.float64)


_get_standing_hands = cache(_StandingHands)


def _count_permutations(card_count: float, draw_counts: IntArray) -> FloatArray:
    """Return the [cards removed, part] number of ordered draws of `draw_counts` [part] cards.

    Row `r` draws from `card_count - r` cards.
    """
    remaining_counts = card_count - np.arange(_MAX_REMOVED_CARDS + 1.0)[:, None]
    # [cards removed, draw] The number of cards available for each successive draw.
    available_counts = np.maximum(remaining_counts - np.arange(draw_counts.max()), 0)
    factors = np.c_[np.ones(len(remaining_counts)), available_counts]
    falling_factorials = np.cumprod(factors, axis=1, dtype=np.float64)
    return falling_factorials.take(draw_counts, axis=1)


@lru_cache(maxsize=16)
def _find_drawing_hand_types(rules: Rules) -> frozenset[int]:
    """Return the hand types on which the dealer draws another card."""
    return frozenset(
        hand_type
        for hand_type, hand in enumerate(get_sample_hands())
        if should_dealer_draw(rules, make_played_hand(hand))
    )


@cache
def _count_orderings(drawing_hand_types: frozenset[int], upcard_points: int) -> Counter[HandPoints]:
    """Return each standing hand, with the number of card sequences that lead the dealer to it."""
    standing_hands: Counter[HandPoints] = Counter()
    current_hands: Counter[HandPoints] = Counter({(upcard_points,): 1})
    while current_hands:
        next_hands: Counter[HandPoints] = Counter()
        for hand, ordering_count in current_hands.items():
            if get_hand_type(hand) not in drawing_hand_types:
                standing_hands[hand] = ordering_count
                continue
            for points in range(1, min(TEN_POINTS, MAX_SCORE - sum(hand)) + 1):
                next_hands[tuple(sorted((*hand, points), reverse=True))] += ordering_count
        current_hands = next_hands
    return standing_hands


def _get_outcome(standing_hand: HandPoints) -> int:
    """Return the index in `OUTCOMES` of a hand on which the dealer stands."""
    score = compute_score(standing_hand)
    if is_natural(score, len(standing_hand)):
        return BLACKJACK_OUTCOME
    return score - DEALER_STAND_SCORE
