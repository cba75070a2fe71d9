"""The scoring invariants that docs/scoring.md states, each as a property.

Expected values come from `list_totals`, a brute force that shares no code with cardkit.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from cardkit import (
    AbstractCard,
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    IllegalStateError,
    Rank,
    Suit,
)
from cardkit._core import scoring
from tests.helpers import MinimalHand, parse_hand

POINTS = {"A": 1, "J": 10, "Q": 10, "K": 10} | {str(number): number for number in range(2, 11)}
SCORE_ATTRIBUTES = ["hard_score", "soft_score", "score", "is_bust", "is_soft", "is_blackjack"]
STANDARD_PACK = list(Deck())


@dataclass(frozen=True, eq=False)
class MinimalCard(AbstractCard):
    rank: Rank
    suit: Suit


def list_totals(cards):
    """Return, in ascending order, the distinct totals with each ace counted as 1 or 11."""
    choices = [(1, 11) if card.rank == "A" else (POINTS[card.rank],) for card in cards]
    return sorted({sum(assignment) for assignment in product(*choices)})


def find_best_total(cards):
    totals = list_totals(cards)
    return max((total for total in totals if total <= 21), default=totals[0])


def count_aces(cards):
    return sum(card.rank == "A" for card in cards)


def get_scores(hand):
    return [getattr(hand, attribute) for attribute in SCORE_ATTRIBUTES]


def make_hands(cards):
    """Return a hand of each class. Every second card of the `FlippableHand` is face up."""
    return [
        Hand(cards),
        FlippableHand(
            FlippableCard(card, face_up=index % 2 == 1) for index, card in enumerate(cards)
        ),
        MinimalHand(MinimalCard(card.rank, card.suit) for card in cards),
    ]


def sample_cards(min_points, max_points):
    return st.sampled_from(
        [card for card in STANDARD_PACK if min_points <= POINTS[card.rank] <= max_points]
    )


@st.composite
def draw_cards_with_hard_total(draw, hard_totals, ace_counts):
    """Generate cards, in any order, whose points sum to exactly one of `hard_totals`."""
    cards = [draw(aces) for _ in range(draw(st.sampled_from(ace_counts)))]
    remaining_points = draw(st.sampled_from(hard_totals)) - len(cards)
    while remaining_points:
        card = draw(cards_by_max_points[min(remaining_points, 10)])
        cards.append(card)
        remaining_points -= POINTS[card.rank]
    return draw(st.permutations(cards))


aces = sample_cards(1, 1)
any_cards = sample_cards(1, 10)
cards_by_max_points = {max_points: sample_cards(1, max_points) for max_points in range(1, 11)}
# Uniformly random lists are mostly bust, and almost never lie on a boundary between two rules.
card_lists = st.one_of(
    st.lists(any_cards, max_size=2),
    st.tuples(aces, sample_cards(9, 10)).flatmap(st.permutations),  # soft 20 or a natural
    draw_cards_with_hard_total([10, 11, 12], ace_counts=[1, 2, 4]),  # soft 20, 21 or 22
    draw_cards_with_hard_total([20, 21, 22], ace_counts=[0, 1, 3]),
    st.lists(any_cards, min_size=3, max_size=8),
)


class CardSubclass(Card): ...


@given(any_cards)
def test_card_points_follow_rank(card):
    for scored_card in (card, FlippableCard(card), MinimalCard(card.rank, card.suit)):
        assert scored_card.blackjack_score == POINTS[card.rank]
        assert scored_card.is_ace is (card.rank == "A")
    # An instance of a subclass has no cached points, even if it calls Card's own properties.
    subclass_card = CardSubclass(card.rank, card.suit)
    assert Card.blackjack_score.fget(subclass_card) == POINTS[card.rank]
    assert Card.is_ace.fget(subclass_card) is (card.rank == "A")


@given(card_lists)
def test_hard_score_is_sum_of_points(cards):
    for hand in make_hands(cards):
        assert hand.hard_score == sum(POINTS[card.rank] for card in cards)


@given(card_lists)
def test_soft_score_adds_ten_exactly_when_hand_has_ace(cards):
    for hand in make_hands(cards):
        assert hand.soft_score - hand.hard_score == (10 if count_aces(cards) else 0)


@given(card_lists)
def test_score_is_between_hard_and_soft_scores(cards):
    for hand in make_hands(cards):
        assert hand.hard_score <= hand.score <= hand.soft_score


@given(card_lists)
def test_score_is_best_total_of_all_ace_assignments(cards):
    for hand in make_hands(cards):
        assert hand.score == find_best_total(cards)


@given(card_lists)
def test_hand_is_bust_exactly_when_hard_score_exceeds_21(cards):
    for hand in make_hands(cards):
        assert hand.is_bust is (hand.hard_score > 21)


@given(card_lists)
def test_hand_is_soft_exactly_when_ace_can_count_as_11(cards):
    for hand in make_hands(cards):
        assert hand.is_soft is (count_aces(cards) > 0 and hand.hard_score <= 11)


@given(card_lists)
def test_blackjack_is_exactly_one_ace_and_one_ten_value_card(cards):
    for hand in make_hands(cards):
        assert hand.is_blackjack is (sorted(POINTS[card.rank] for card in cards) == [1, 10])


@given(card_lists, st.data())
def test_scores_do_not_depend_on_card_order(cards, data):
    reordered_cards = data.draw(st.permutations(cards))
    for hand, reordered_hand in zip(make_hands(cards), make_hands(reordered_cards), strict=True):
        assert get_scores(hand) == get_scores(reordered_hand)


@given(card_lists.filter(bool))
def test_adding_card_raises_hard_score_by_its_points(cards):
    for hand, complete_hand in zip(make_hands(cards[:-1]), make_hands(cards), strict=True):
        previous_hard_score = hand.hard_score
        hand.add_card(list(complete_hand)[-1])
        assert hand.hard_score == previous_hard_score + POINTS[cards[-1].rank]
        assert hand.num_cards == len(cards)


@given(card_lists)
def test_dealer_showing_is_second_card(cards):
    for hand in make_hands(cards):
        if len(cards) < 2:
            with pytest.raises(IllegalStateError, match="second card"):
                _ = hand.dealer_showing
        else:
            assert hand.dealer_showing is list(hand)[1]


@given(card_lists)
def test_all_hand_classes_have_equal_scores(cards):
    expected_scores, *other_scores = map(get_scores, make_hands(cards))
    assert other_scores == [expected_scores] * 2


@given(card_lists)
def test_score_uses_overridden_soft_score(cards):
    class LowAceHand(Hand):
        @property
        def soft_score(self):
            return self.hard_score

    assert LowAceHand(cards).score == list_totals(cards)[0]


@given(card_lists)
def test_engine_scores_points_as_hand_scores_cards(cards):
    points = tuple(POINTS[card.rank] for card in cards)
    assert scoring.compute_score(points) == find_best_total(cards)
    assert points.count(scoring.ACE_POINTS) == count_aces(cards)
    assert points.count(scoring.TEN_POINTS) == sum(POINTS[card.rank] == 10 for card in cards)


@given(st.integers(19, 23), st.integers(0, 4))
def test_engine_natural_is_21_with_two_cards(score, card_count):
    assert scoring.is_natural(score, card_count) is ((score, card_count) == (21, 2))


@given(draw_cards_with_hard_total([6, 7, 15, 16, 17, 18], ace_counts=[0, 1]))
def test_dealer_threshold_separates_16_from_17(cards):
    assert (Hand(cards).score < scoring.DEALER_STAND_SCORE) is (find_best_total(cards) <= 16)


@given(st.integers(1, 8))
def test_pack_size_matches_deck_length(pack_count):
    assert len(Deck(packs=pack_count)) == pack_count * scoring.PACK_SIZE


BOUNDARY_PREDICATES = {
    "no cards": lambda cards: len(cards) == 0,
    "one card": lambda cards: len(cards) == 1,
    "natural": lambda cards: len(cards) == 2 and find_best_total(cards) == 21,
    "soft 21 in three or more cards": lambda cards: (
        len(cards) > 2 and list_totals(cards)[:2] == [11, 21]
    ),
    "soft total of 22": lambda cards: list_totals(cards)[:2] == [12, 22],
    "hard 21": lambda cards: list_totals(cards)[0] == 21,
    "hard 22": lambda cards: list_totals(cards)[0] == 22,
    "four aces": lambda cards: count_aces(cards) >= 4,
}


@pytest.mark.parametrize("boundary", BOUNDARY_PREDICATES)
def test_generated_hands_reach_boundary(boundary):
    # find() raises NoSuchExample unless it succeeds within one property's number of examples.
    find(card_lists, BOUNDARY_PREDICATES[boundary], settings=settings(phases=["generate"]))


@pytest.mark.parametrize(
    ("text", "expected_scores"),
    [
        ("Ah Ad 9h", [11, 21, 21, False, True, False]),
        ("As Kh", [11, 21, 21, False, True, True]),
        ("Ks Kh Kd", [30, 30, 30, True, False, False]),
        ("As Kh Qd", [21, 31, 21, False, False, False]),
        ("", [0, 0, 0, False, False, False]),
    ],
)
def test_example_hand_has_expected_scores(text, expected_scores):
    assert get_scores(parse_hand(text)) == expected_scores


@pytest.mark.parametrize("card_count", range(7))
def test_every_hand_of_up_to_six_cards_matches_brute_force(card_count):
    for cards in combinations_with_replacement([Card(rank, "s") for rank in Rank], card_count):
        totals, score = list_totals(cards), find_best_total(cards)
        hard_score, soft_score = totals[0], max(totals[:2])
        is_bust, is_soft = hard_score > 21, score > hard_score
        is_blackjack = (card_count, score) == (2, 21)
        expected = [hard_score, soft_score, score, is_bust, is_soft, is_blackjack]
        assert get_scores(Hand(cards)) == get_scores(MinimalHand(cards)) == expected, cards
