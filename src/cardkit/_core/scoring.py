"""The scoring rules of blackjack, which every layer shares."""

from cardkit.ranks import Rank

MAX_SCORE = 21
DEALER_STAND_SCORE = 17
ACE_POINTS = 1
TEN_POINTS = 10
ACE_BONUS = 10
PACK_SIZE = 52

POINTS_BY_RANK = frozendict(zip(Rank, [2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1], strict=True))


def compute_soft_total(hard_total: int, has_ace: bool) -> int:
    """Return the total with one ace counted as 11. Two aces counted as 11 would always bust."""
    return hard_total + ACE_BONUS if has_ace else hard_total


def choose_best_total(hard_total: int, soft_total: int) -> int:
    """Return `soft_total` unless it is over 21, and otherwise `hard_total`."""
    return soft_total if soft_total <= MAX_SCORE else hard_total


def is_natural(score: int, num_cards: int) -> bool:
    """Return whether a hand is a natural: an ace and a ten-value card, and no other card."""
    return score == MAX_SCORE and num_cards == 2


def compute_score(points: tuple[int, ...]) -> int:
    """Return the best total of a hand whose cards have these `points`."""
    hard_total = sum(points)
    return choose_best_total(hard_total, compute_soft_total(hard_total, ACE_POINTS in points))
