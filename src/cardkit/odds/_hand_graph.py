"""The graph of hands that are not bust. A node is a multiset of cards, and an edge draws a card."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cardkit._blackjack.hand_types import CARD_BY_POINTS, HandPoints, get_hand_type
from cardkit._core.scoring import MAX_SCORE, TEN_POINTS, compute_score
from cardkit.odds._arrays import KEY_WEIGHTS, RANK_POINTS, BoolArray, IntArray, count_ranks

ROOT_INDEX = 0


class HandGraph:
    """The hands that contain the cards of `root_hand`, in ascending order of hard total.

    Attributes:
        global_indices: [hand] The index in the graph whose root is the empty hand.
        points: [hand] The points of each card.
        rank_counts: [hand, rank] The number of cards of each rank.
        card_counts: [hand] The number of cards.
        keys: [hand] The key of the multiset of cards.
        scores: [hand] The blackjack score.
        is_soft: [hand] Whether the score counts an ace as 11.
        hand_types: [hand] The index in `get_sample_hands()`.
        successors: [hand, rank] The hand after drawing that rank, or `len(self)` for a bust.
        levels: A slice of the hands for each hard total. Every card raises the hard total, so a
            hand's successors are all in later levels.
    """

    def __init__(self, root_hand: HandPoints) -> None:
        all_hands = _tabulate_all_hands()
        contains_root = (all_hands.rank_counts >= count_ranks(root_hand)).all(axis=1)
        self.global_indices = np.flatnonzero(contains_root)
        self.points = [all_hands.points[index] for index in self.global_indices]
        self.rank_counts: IntArray = all_hands.rank_counts[self.global_indices]
        self.card_counts: IntArray = self.rank_counts.sum(axis=1)
        self.keys: IntArray = self.rank_counts @ KEY_WEIGHTS
        self.scores: IntArray = all_hands.scores[self.global_indices]
        self.hand_types: IntArray = all_hands.hand_types[self.global_indices]

        hard_totals = self.rank_counts @ RANK_POINTS
        self.is_soft: BoolArray = self.scores != hard_totals
        self.successors = self._find_successors(hard_totals)
        level_bounds = [0, *np.flatnonzero(np.diff(hard_totals)) + 1, len(self)]
        self.levels = [slice(start, stop) for start, stop in pairwise(level_bounds)]

    def __len__(self) -> int:
        return len(self.global_indices)

    def find_index(self, hand: HandPoints) -> int:
        """Return the index of `hand`, whose cards may be in any order."""
        return int(np.flatnonzero(self.keys == count_ranks(hand) @ KEY_WEIGHTS)[0])

    def _find_successors(self, hard_totals: IntArray) -> IntArray:
        key_order = np.argsort(self.keys)
        successor_keys = self.keys[:, None] + KEY_WEIGHTS  # [hand, rank]
        # A bust hand's key is not in the graph, so its search result is ignored.
        sorted_indices = np.searchsorted(self.keys[key_order], successor_keys) % len(self)
        is_bust = hard_totals[:, None] + RANK_POINTS > MAX_SCORE
        return np.where(is_bust, len(self), key_order[sorted_indices])


get_hand_graph = lru_cache(maxsize=64)(HandGraph)


class _HandTable(NamedTuple):
    """Every hand that is not bust. The fields have the same meaning as in `HandGraph`."""

    points: list[HandPoints]
    rank_counts: IntArray
    scores: IntArray
    hand_types: IntArray


@cache
def _tabulate_all_hands() -> _HandTable:
    hands = sorted(_iter_extended_hands(()), key=sum)
    return _HandTable(
        points=hands,
        rank_counts=np.array([[hand.count(points) for points in CARD_BY_POINTS] for hand in hands]),
        scores=np.array([compute_score(hand) for hand in hands]),
        hand_types=np.array([get_hand_type(hand) for hand in hands]),
    )


def _iter_extended_hands(hand: HandPoints) -> Iterator[HandPoints]:
    """Yield `hand` and its extensions. Points never ascend, so each multiset is yielded once."""
    yield hand
    max_points = min(hand[-1] if hand else TEN_POINTS, MAX_SCORE - sum(hand))
    for points in range(1, max_points + 1):
        yield from _iter_extended_hands((*hand, points))
