"""Draw several cards at once, for `Pile` and `AbstractDeck` alike."""

from collections.abc import Callable

from cardkit._support.validation import check_int, format_int
from cardkit.errors import IllegalStateError

# With each=0, the deck's size puts no limit on the number of hands.
_MAX_EMPTY_HANDS = 1_000_000


def check_card_count(n: int, remaining_count: int, verb: str = "draw") -> int:
    """Return `n`, or raise `IllegalStateError` if it exceeds `remaining_count`."""
    n = check_int("n", n, 0)
    if n > remaining_count:
        raise IllegalStateError(
            f"cannot {verb} {format_int(n)} cards: only {remaining_count:,} remain"
        )
    return n


def deal_hands[ItemT](
    draw_cards: Callable[[int], list[ItemT]], num_hands: int, each: int
) -> list[list[ItemT]]:
    """Draw `each` cards for every hand, and distribute them round-robin."""
    cards_per_hand = check_int("each", each, 0)
    num_hands = check_int("num_hands", num_hands, 1, None if cards_per_hand else _MAX_EMPTY_HANDS)
    cards = draw_cards(num_hands * cards_per_hand)
    return [cards[hand_index::num_hands] for hand_index in range(num_hands)]
