"""The requirements, test cases and checks that the contract suites and the grader share.

Each `find_*` function returns a description of a defect, or None if there is no defect.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, partial
from itertools import combinations_with_replacement, product, takewhile

from cardkit import Card, Deck, Hand, IllegalStateError, Rank, Suit, parse_cards

_LONG_HANDS = (
    "As Ah Ac Ad",
    "As Ah Ac 8d",
    "As Ah Kc 9d",
    "As Ah Kc Td",
    "2s 5s 2h 7h",
    "2s 3s 4s 5s 6s",
    "2s 3s 4s 5s 7s",
    "2s 3s 4s 5s 8s",
    "As Ah Ac Ad 7s",
    "As Ah Ac Ad 8s",
    "As Ah Ac Ad 2s 2h 2c 2d 3s 3h 3c",
    *("As " * ace_count for ace_count in (11, 12, 21, 22)),
)
# With each of the 13 ranks for {0}, these cross 21 with no ace, one ace and two aces.
_BOUNDARY_HAND_TEMPLATES = (
    "{0}s",
    "{0}s {0}h",
    "{0}s Ah",
    "Ah {0}s",
    "Kh {0}s",
    "{0}s 3h",
    "Qh 9c {0}s",
    "{0}s 6h 5c",
    "5h {0}s Ac",
    "Jh Ac {0}s",
    "Ah {0}s Ac",
    "{0}s Th Ac Ad",
)
# A duplicate card, and soft hands whose only ace is far from one end.
_EXTRA_BOUNDARY_HANDS = ("2s 2s", "2s 2h 2c 2d As", "As 2s 2h 2c 2d")
# With this many shuffles, a uniform shuffle fails less than once in 10**12 runs.
_BASE_SHUFFLE_COUNT = 64
# A uniform shuffle of this many distinct cards practically never repeats an order.
_MIN_CARDS_FOR_UNIQUE_ORDERS = 20
_MAX_LISTED_CARDS = 4


class RequirementText(StrEnum):
    """A requirement on a card, a hand or a deck, as a failure message quotes it."""

    SUIT = "suit is the suit that the card was created with"
    VALUE = "value is the rank as text, such as '10' or 'A'"
    BLACKJACK_SCORE = "blackjack_score is the card's number, 10 for J, Q and K, and 1 for an ace"
    IS_ACE = "is_ace is True for an ace, else False"
    CARD_STR = "str has the form '2 of Hearts' or 'A of Clubs'"

    INDEPENDENT_HANDS = "each hand starts empty and has its own cards; create the list in __init__"
    HARD_SCORE = "hard_score counts every ace as 1"
    SOFT_SCORE = "soft_score counts the first ace, and no other, as 11, even past 21"
    SCORE = "score is the soft score if that is at most 21, else the hard score"
    IS_BUST = "is_bust means that the hard score is over 21"
    NUM_CARDS = "num_cards is the number of cards"
    DEALER_SHOWING = "dealer_showing is the second card (index 1)"
    HAND_STR = "str joins the cards with ', ', and has no prefix or suffix"

    COMPLETE_PACK = "a new deck contains the complete pack"
    INDEPENDENT_DECKS = "each deck has its own cards; create the list in __init__"
    RESET_DECK = "reset_deck restores the complete pack, in the order of a new deck"
    SHUFFLE_KEEPS_CARDS = "shuffle keeps exactly the remaining cards"
    SHUFFLE_IS_RANDOM = "shuffle puts the cards in a random order, in place"
    EMPTY_DECK = "an empty deck raises IllegalStateError"
    DECK_STR = "str is always 'Deck has N cards'"


class HandCase(Hand[Card]):
    """A test case: the cards to add to a hand, as a `Hand` that gives the expected results."""

    def __init__(self, cards: Iterable[Card]) -> None:
        super().__init__(cards)
        card_names = [str(card) for card in self]
        self.values_and_suits = [name.split(" of ") for name in card_names]
        self.has_duplicates = len(set(card_names)) < len(card_names)
        self.name = self.format_description(card_names)

    def format_description(self, card_names: Iterable[str]) -> str:
        """Describe this case for a failure message, given the name of each card."""
        description = f"the hand [{', '.join(card_names)}]"
        if self.has_duplicates:
            description += " (a card may occur twice, as in a shoe of several packs)"
        return description


@dataclass(frozen=True)
class _HandFailure:
    case: HandCase
    error: Exception


@cache
def get_exhaustive_hand_cases() -> list[HandCase]:
    """Return every combination of up to three ranks, and a sample of longer hands."""
    spades = [Card(rank, Suit.SPADES) for rank in Rank]
    hearts = [Card(rank, Suit.HEARTS) for rank in Rank]
    triples = list(combinations_with_replacement(spades, 3))
    short_hands: list[Sequence[Card]] = [
        *((card,) for card in Deck()),
        *product(spades, spades + hearts),
        *triples,
        *(triple[::-1] for triple in triples),
    ]
    return _make_hand_cases(short_hands, random_hand_count=50)


@cache
def get_boundary_hand_cases() -> list[HandCase]:
    """Return about a seventh as many cases, which still reach every hard score up to 22."""
    short_hands = [
        parse_cards(template.format(rank)) for template in _BOUNDARY_HAND_TEMPLATES for rank in Rank
    ]
    short_hands += map(parse_cards, _EXTRA_BOUNDARY_HANDS)
    return _make_hand_cases(short_hands, random_hand_count=18)


def _make_hand_cases(
    short_hands: Iterable[Sequence[Card]], *, random_hand_count: int
) -> list[HandCase]:
    """Add the empty hand and the long hands. Hands with a duplicate card go last."""
    random_hands = [
        Deck(shuffled=True, seed=seed).draw_cards(4 + seed % 9) for seed in range(random_hand_count)
    ]
    hands = [(), *short_hands, *map(parse_cards, _LONG_HANDS), *random_hands]
    return sorted(map(HandCase, hands), key=lambda case: case.has_duplicates)


def check_hand_cases(check_hand: Callable[[HandCase], object], cases: Iterable[HandCase]) -> None:
    """Call `check_hand` on each case. If it raises, shrink the case and raise for the smallest."""
    __tracebackhide__ = True
    failure = _find_first_failure(check_hand, cases)
    if failure is None:
        return
    while smaller_failure := _find_first_failure(check_hand, _shrink_hand(failure.case)):
        failure = smaller_failure
    check_hand(failure.case)  # The grader reports the case that ran last.
    raise failure.error  # The failure is intermittent.


def _find_first_failure(
    check_hand: Callable[[HandCase], object], cases: Iterable[HandCase]
) -> _HandFailure | None:
    for case in cases:
        try:
            check_hand(case)
        except MemoryError:
            raise
        except Exception as error:
            return _HandFailure(case, error)
    return None


def _shrink_hand(case: HandCase) -> Iterator[HandCase]:
    """Yield each hand with one card removed, and then each with one card replaced by a lower."""
    cards = list(case)
    for index in range(len(cards)):
        yield HandCase([*cards[:index], *cards[index + 1 :]])
    for index, card in enumerate(cards):
        for lower_card in takewhile(partial(operator.ne, card), Deck()):
            if case.has_duplicates or lower_card not in cards:
                yield HandCase([*cards[:index], lower_card, *cards[index + 1 :]])


def find_value_mismatch(actual: object, expected: object) -> str | None:
    """Compare two values. A bool and an int never substitute for each other, nor does a float."""
    has_expected_type = not isinstance(expected, int) or (
        isinstance(actual, int) and isinstance(actual, bool) == isinstance(expected, bool)
    )
    if actual != expected or not has_expected_type:
        hint = " (is @property missing?)" if callable(actual) else ""
        return f"expected {expected!r}, got {actual!r}{hint}"
    return None


def find_missing_state_error(function: Callable[[], object]) -> str | None:
    """Check that `function` raises `IllegalStateError`. Any other exception propagates."""
    try:
        return f"expected IllegalStateError, but it returned {function()!r}"
    except IllegalStateError:
        return None


def find_card_difference(actual: Sequence[str], expected: Sequence[str]) -> str | None:
    """List the card names that are missing from `actual`, and those that are extra."""
    actual_counts, expected_counts = Counter(actual), Counter(expected)
    if actual_counts == expected_counts:
        return None
    differences = {
        "missing": expected_counts - actual_counts,
        "extra": actual_counts - expected_counts,
    }
    return "; ".join(
        f"{label}: {_format_truncated_list(list(counts.elements()))}"
        for label, counts in differences.items()
        if counts
    )


def _format_truncated_list(names: Sequence[str]) -> str:
    text = ", ".join(names[:_MAX_LISTED_CARDS])
    omitted_count = len(names) - _MAX_LISTED_CARDS
    return f"{text} and {omitted_count} more" if omitted_count > 0 else text


def find_order_mismatch(actual: Sequence[object], expected: Sequence[object]) -> str | None:
    """Name the first card that differs between two sequences of the same length."""
    for position, (card, expected_card) in enumerate(zip(actual, expected, strict=True), start=1):
        if card != expected_card:
            return f"card {position} should be the {expected_card}, not the {card}"
    return None


def get_required_shuffle_count(unshuffled: Sequence[str]) -> int:
    """Return how many orders `find_shuffle_bias` needs, which is 0 if all the cards are equal."""
    counts = Counter(unshuffled)
    if len(counts) < 2:
        return 0
    max_card_probability = max(counts.values()) / len(unshuffled)
    return round(_BASE_SHUFFLE_COUNT / (1 - max_card_probability))


def find_shuffle_bias(orders: Sequence[tuple[str, ...]], unshuffled: Sequence[str]) -> str | None:
    """Describe any evidence that `orders` are not uniform shuffles of `unshuffled`."""
    for position, cards in enumerate(zip(*orders, strict=True), start=1):
        if len(set(cards)) == 1:
            return f"card {position} was the {cards[0]} every time"
    if not any(any(map(operator.eq, order, unshuffled, strict=False)) for order in orders):
        return "no card ever kept its position, though most random shuffles leave one unmoved"
    if not any(unshuffled[0] in order[len(order) // 2 :] for order in orders):
        return "the top card never reached the bottom half"
    if len(set(unshuffled)) >= _MIN_CARDS_FOR_UNIQUE_ORDERS and len(set(orders)) < len(orders):
        return "the same order occurred twice"
    return None
