"""Generate hands that satisfy constraints by construction, so that no example is filtered out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from itertools import product
from math import isqrt
from typing import Any

from hypothesis import strategies as st

from cardkit import Card, Deck, Hand, Rank, Suit
from cardkit._blackjack.rule_engine import PlayedHand
from cardkit._core.scoring import (
    ACE_BONUS,
    MAX_SCORE,
    TEN_POINTS,
    choose_best_total,
    compute_soft_total,
)

type _HandStrategy = st.SearchStrategy[Hand[Card]]

# Both lists are sorted by points, and then by suit.
_ACES = [card for card in Deck() if card.is_ace]
_NON_ACES = [card for card in Deck() if not card.is_ace]

# A constrained hand has at most this many cards more than its smallest possible size.
_MAX_EXTRA_CARDS = 32
# An edge case has at most five cards, so a length drawn from this range rarely truncates it.
_TRUNCATED_LENGTHS = range(40)


@dataclass(frozen=True)
class HandConstraints:
    """The arguments of `hands`. A field that is `None` is unconstrained."""

    min_size: int = 0
    max_size: int | None = None
    score: int | None = None
    soft: bool | None = None
    bust: bool | None = None
    blackjack: bool | None = None
    pair: bool | None = None
    unique: bool = False

    @property
    def scoring_constraints(self) -> dict[str, Any]:
        """The constraints that are set, by name, apart from the sizes and `unique`."""
        names = ("score", "soft", "bust", "blackjack", "pair")
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def sizes(self) -> range:
        """The numbers of cards to generate."""
        # No card is worth more than ten points, apart from one ace.
        min_size = max(self.min_size, (self.score or 0) // TEN_POINTS - 1)
        max_size = min_size + _MAX_EXTRA_CARDS
        if self.max_size is not None:
            max_size = min(max_size, self.max_size)
        return range(min_size, max_size + 1)

    def matches_hand(self, hand: Hand[Card]) -> bool:
        """Return whether `hand` satisfies the scoring constraints."""
        return (
            self.matches_total(hand.hard_score, has_ace=hand.contains_rank(Rank.ACE))
            and self.blackjack in (None, hand.is_blackjack)
            and self.pair in (None, PlayedHand(cards=hand).is_pair)
        )

    def matches_total(self, hard_total: int, *, has_ace: bool) -> bool:
        """Return whether a hand with `hard_total` satisfies `score`, `soft` and `bust`."""
        score = choose_best_total(hard_total, compute_soft_total(hard_total, has_ace))
        return (
            self.score in (None, score)
            and self.soft in (None, score != hard_total)
            and self.bust in (None, score > MAX_SCORE)
        )

    def __str__(self) -> str:
        arguments = {name: value for name, value in asdict(self).items() if value is not None}
        return ", ".join(f"{name}={value}" for name, value in arguments.items())


@dataclass(frozen=True)
class _Composition:
    """The numbers of aces and of other cards in a hand, and the hard totals that are allowed."""

    ace_count: int
    non_ace_count: int
    hard_totals: Sequence[int]


# The hands that matter most in blackjack, which uniform sampling rarely produces.
_EDGE_CASES = (
    HandConstraints(min_size=2, max_size=5, bust=False),
    HandConstraints(min_size=2, max_size=2, blackjack=True),
    HandConstraints(min_size=2, max_size=2, pair=True),
    HandConstraints(min_size=2, max_size=2, pair=True, soft=True),
    HandConstraints(min_size=2, max_size=4, score=17, soft=True),
    HandConstraints(min_size=3, max_size=5, score=MAX_SCORE),
)


def is_satisfiable(constraints: HandConstraints) -> bool:
    """Return whether any hand satisfies `constraints`."""
    return not _make_exact_strategy(constraints).is_empty


@st.composite
def generate_hands(draw: st.DrawFn, constraints: HandConstraints) -> Hand[Card]:
    """Generate hands that satisfy `constraints`, with a bias towards the edge cases."""
    # A composite's repr shows only its arguments. The inner strategy's has many thousands of
    # characters, for which Hypothesis warns.
    return draw(_make_biased_strategy(constraints))


@lru_cache(maxsize=64)
def _make_biased_strategy(constraints: HandConstraints) -> _HandStrategy:
    if constraints.scoring_constraints:
        strategies = [_make_exact_strategy(constraints)]
    else:
        card_lists = st.lists(
            st.sampled_from(list(Deck())),
            min_size=constraints.min_size,
            max_size=constraints.max_size,
            unique=constraints.unique,
        )
        strategies = [card_lists.map(Hand)]
    for edge_case in _EDGE_CASES:
        combined = _combine_constraints(constraints, edge_case)
        if combined and is_satisfiable(combined):
            strategies.append(_allow_truncation(_make_exact_strategy(combined), constraints))
    return st.one_of(strategies)


def _combine_constraints(first: HandConstraints, second: HandConstraints) -> HandConstraints | None:
    """Return `first` narrowed by `second`, or `None` if they give one field different values."""
    added = second.scoring_constraints
    if any(getattr(first, name) not in (None, value) for name, value in added.items()):
        return None
    min_size = max(first.sizes.start, second.sizes.start)
    max_size = min(first.sizes.stop, second.sizes.stop) - 1
    return replace(first, min_size=min_size, max_size=max_size, **added)


@st.composite
def _allow_truncation(
    draw: st.DrawFn, hands: _HandStrategy, constraints: HandConstraints
) -> Hand[Card]:
    """Occasionally drop a hand's last cards, so that an edge case can shrink to fewer cards."""
    hand = draw(hands)
    length = max(draw(st.sampled_from(_TRUNCATED_LENGTHS)), constraints.sizes.start)
    truncated_hand = Hand(hand[:length])
    return truncated_hand if constraints.matches_hand(truncated_hand) else hand


@lru_cache(maxsize=256)
def _make_exact_strategy(constraints: HandConstraints) -> _HandStrategy:
    """Return a strategy for all hands that satisfy `constraints`. It is empty if none does."""
    strategies = []
    for size in constraints.sizes:
        # Only two cards can be a blackjack or a pair, so hands of that size are enumerated.
        if size == 2:
            if two_card_hands := _list_two_card_hands(constraints):
                strategies.append(st.sampled_from(two_card_hands).map(Hand))
        elif compositions := _list_compositions(constraints, size):
            strategies.append(_build_hand(compositions, constraints.unique))
    return _prefer_first_strategies(strategies) if strategies else st.nothing()


def _list_two_card_hands(constraints: HandConstraints) -> list[tuple[Card, Card]]:
    """Return every two cards that satisfy `constraints`, the simplest first."""
    return [
        (first_card, second_card)
        for group in _group_two_card_hands()
        if constraints.matches_hand(Hand(group[0]))
        for first_card, second_card in group
        if not (constraints.unique and first_card == second_card)
    ]


@cache
def _group_two_card_hands() -> list[list[tuple[Card, Card]]]:
    """Group all two-card hands by their cards' points, since a group's hands score the same."""
    groups = defaultdict(list)
    for first_card, second_card in product(_ACES + _NON_ACES, repeat=2):
        points = (first_card.blackjack_score, second_card.blackjack_score)
        groups[points].append((first_card, second_card))
    return sorted(groups.values(), key=lambda group: sum(card.is_ace for card in group[0]))


def _list_compositions(constraints: HandConstraints, size: int) -> list[_Composition]:
    """Return each composition of `size` cards that satisfies `constraints`, fewest aces first."""
    if constraints.blackjack or constraints.pair:
        return []
    compositions = []
    max_ace_count = min(size, len(_ACES)) if constraints.unique else size
    for ace_count in range(max_ace_count + 1):
        points = _get_point_range(size - ace_count, _NON_ACES, constraints.unique)
        possible_totals = range(points.start + ace_count, points.stop + ace_count)
        if hard_totals := _filter_totals(constraints, possible_totals, has_ace=ace_count > 0):
            compositions.append(_Composition(ace_count, size - ace_count, hard_totals))
    return compositions


def _filter_totals(constraints: HandConstraints, totals: range, *, has_ace: bool) -> Sequence[int]:
    """Return the hard totals among `totals` that `constraints` allows."""
    # A long hand has thousands of totals, so these two cases avoid testing each of them.
    if (score := constraints.score) is not None:
        totals = range(max(totals.start, score - ACE_BONUS), min(totals.stop, score + 1))
    elif totals.start > MAX_SCORE:
        return totals if constraints.matches_total(totals.start, has_ace=has_ace) else ()
    return [total for total in totals if constraints.matches_total(total, has_ace=has_ace)]


def _get_point_range(card_count: int, pool: list[Card], unique: bool) -> range:
    """Return the totals that `card_count` cards from `pool`, sorted by points, can have."""
    if not unique:
        min_points, max_points = pool[0].blackjack_score, pool[-1].blackjack_score
        return range(card_count * min_points, card_count * max_points + 1)
    if card_count > len(pool):
        return range(0)
    points = [card.blackjack_score for card in pool]
    return range(sum(points[:card_count]), sum(points[len(points) - card_count :]) + 1)


@st.composite
def _prefer_first_strategies(draw: st.DrawFn, strategies: list[_HandStrategy]) -> Hand[Card]:
    return draw(_draw_biased_to_first(draw, strategies))


@st.composite
def _build_hand(draw: st.DrawFn, compositions: list[_Composition], unique: bool) -> Hand[Card]:
    composition = _draw_biased_to_first(draw, compositions)
    ace_count = composition.ace_count
    non_ace_total = draw(st.sampled_from(composition.hard_totals)) - ace_count
    aces = _draw_cards_with_total(draw, _ACES, ace_count, ace_count, unique)
    non_aces = _draw_cards_with_total(
        draw, _NON_ACES, composition.non_ace_count, non_ace_total, unique
    )
    return Hand(draw(st.permutations(aces + non_aces)))


def _draw_biased_to_first[T](draw: st.DrawFn, options: list[T]) -> T:
    """Draw one of `options`, with weights that decrease linearly from the first to the last.

    This favors short hands with few aces, as a real deal does.
    """
    max_value = len(options) ** 2 - 1
    distance_from_end = isqrt(max_value - draw(st.integers(0, max_value)))
    return options[-1 - distance_from_end]


def _draw_cards_with_total(
    draw: st.DrawFn, pool: list[Card], card_count: int, total: int, unique: bool
) -> list[Card]:
    """Draw `card_count` cards from the sorted `pool` whose points sum to `total`."""
    # Drawing in ascending order leaves no gap in the pool's point values, so that every total in
    # its point range remains possible.
    cards = []
    for remaining_count in reversed(range(card_count)):
        candidates = []
        for card_index, card in enumerate(pool):
            rank_start_index = card_index - card_index % len(Suit)
            remaining_pool = pool[card_index + 1 :] if unique else pool[rank_start_index:]
            remaining_total = total - card.blackjack_score
            if remaining_total in _get_point_range(remaining_count, remaining_pool, unique):
                candidates.append((card, remaining_pool))
        card, pool = draw(st.sampled_from(candidates))
        cards.append(card)
        total -= card.blackjack_score
    return cards
