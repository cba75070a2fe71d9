"""The array types, axes and terms that this package shares.

Comments give an array's shape as its axes in brackets, such as [action, hand, upcard]:

- `action` follows `MOVES`: stand, hit, double, split, surrender.
- `hand` follows the hands of a `HandGraph`.
- `rank` has ten entries, from ace to ten. A rank's index is its points minus 1.
- `upcard` has the ranks of the dealer's upcard that are being analyzed: all ten, or only one.
- `outcome` follows the dealer's `OUTCOMES`.

A *return* is the expected amount paid back on a bet of 1, the bet included, minus any additional
stake. A *net* or an *EV* excludes the bet: a push has a return of 1 and a net of 0.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cardkit._blackjack.actions import MOVES

type FloatArray = NDArray[np.float64]
type IntArray = NDArray[np.int64]
type BoolArray = NDArray[np.bool_]

# [rank] The number of cards in a shoe. The shoes used to derive indices have fractional counts.
type ShoeCounts = IntArray | FloatArray

# [action, hand, upcard] Either a mask of the actions from which the best is chosen, or the
# probability of each action.
type Strategy = BoolArray | FloatArray

RANK_COUNT = 10
ALL_RANKS = tuple(range(RANK_COUNT))
ACE_RANK, TEN_RANK = 0, 9
STAND, HIT, DOUBLE, SPLIT, SURRENDER = range(len(MOVES))

# [rank] The points of each rank, with 1 for an ace.
RANK_POINTS: IntArray = np.arange(1, RANK_COUNT + 1, dtype=np.int64)

# A multiset of cards has an integer key, by which it is sorted and searched for. The key has one
# digit in this base for each rank's count, so it equals `rank_counts @ KEY_WEIGHTS`.
KEY_BASE = 32
KEY_WEIGHTS: IntArray = KEY_BASE ** np.arange(RANK_COUNT, dtype=np.int64)


def count_ranks(card_points: Sequence[int]) -> IntArray:
    """Return the [rank] number of cards, given the points of each card."""
    ranks = np.array(card_points, dtype=np.int64) - 1
    return np.bincount(ranks, minlength=RANK_COUNT).astype(np.int64)
