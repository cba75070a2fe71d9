from functools import cache
from itertools import combinations_with_replacement, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit import Card, Hand, InvalidValueError
from cardkit.testing.strategies import hands
from tests.helpers import format_codes
from tests.testing.searches import EDGE_CASE_CONDITIONS, count_runs_with_match, find_minimal


@pytest.mark.parametrize(
    "constraints",
    [
        {"score": 16, "soft": True},
        {"score": 21, "min_size": 2, "max_size": 2},
        {"score": 21, "min_size": 11, "unique": True},
        {"score": 12, "soft": False, "min_size": 12},
        {"score": 0},
        {"score": 200},
        {"score": 340, "unique": True},
        {"bust": True, "max_size": 3},
        {"bust": True, "min_size": 40, "unique": True},
        {"bust": False, "min_size": 20},
        {"soft": True, "unique": True},
        {"min_size": 52, "unique": True},
        {"max_size": 4},
        {"blackjack": True},
        {"blackjack": False, "score": 21},
        {"pair": True, "unique": True},
        {"pair": False, "blackjack": False, "max_size": 2},
    ],
)
@settings(max_examples=30)
@given(data=st.data())
def test_hands_satisfy_constraints(constraints, data):
    hand = data.draw(hands(**constraints))
    assert constraints.get("min_size", 0) <= len(hand) <= constraints.get("max_size", len(hand))
    actual_values = {
        "score": hand.score,
        "soft": hand.is_soft,
        "bust": hand.is_bust,
        "blackjack": hand.is_blackjack,
        "pair": len(hand) == 2 and hand[0].blackjack_score == hand[1].blackjack_score,
    }
    for name, actual in actual_values.items():
        assert constraints.get(name, actual) == actual
    assert not constraints.get("unique") or len(set(hand)) == len(hand)


@cache
def enumerate_scores(size, unique):
    """Return each `(score, is_soft)` that a hand of `size` cards can have, by brute force."""
    scores = set()
    for ranks in combinations_with_replacement("A23456789T", size):
        if not unique or all(ranks.count(rank) <= 4 for rank in ranks if rank != "T"):
            hand = Hand(Card(rank, "s") for rank in ranks)
            scores.add((hand.score, hand.is_soft))
    return scores


@pytest.mark.parametrize(("size", "unique"), list(product(range(7), [False, True])))
def test_hands_accepts_exactly_the_possible_scores(size, unique):
    accepted_scores = set()
    for score, soft in product(range(63), [False, True]):
        try:
            hands(min_size=size, max_size=size, score=score, soft=soft, unique=unique)
        except InvalidValueError:
            continue
        accepted_scores.add((score, soft))
    assert accepted_scores == enumerate_scores(size, unique)


@pytest.mark.parametrize(
    "constraints",
    [
        {"soft": True, "bust": True},
        {"score": 20, "bust": True},
        {"min_size": 3, "max_size": 2},
        {"min_size": 53, "unique": True},
        {"min_size": 22, "bust": False},
        {"score": 341, "unique": True},
        {"pair": True, "blackjack": True},
        {"pair": True, "min_size": 3},
    ],
)
def test_unsatisfiable_constraints_are_rejected_by_name(constraints):
    with pytest.raises(InvalidValueError, match="no hand has") as error:
        hands(**constraints)
    assert all(f"{name}={value}" in str(error.value) for name, value in constraints.items())


@pytest.mark.parametrize("constraints", [{"score": 10**9}, {"min_size": 1001}])
def test_constraints_over_the_limits_are_rejected(constraints):
    with pytest.raises(InvalidValueError, match="from 0 to"):
        hands(**constraints)


@pytest.mark.parametrize("constraints", [{"score": "16"}, {"max_size": 2.0}])
def test_non_integer_constraints_are_rejected(constraints):
    with pytest.raises(TypeError):
        hands(**constraints)


def test_hands_shrink_to_few_low_cards():
    assert format_codes(find_minimal(hands(), len)) == "2s"
    assert len(find_minimal(hands(bust=True))) == 3


def test_constrained_hands_include_long_hands_and_either_card_order():
    assert len(find_minimal(hands(score=16, soft=True), lambda hand: len(hand) > 5)) == 6
    hand = find_minimal(hands(score=21), lambda hand: hand[1].is_ace and len(hand) == 2)
    assert hand.is_blackjack


@pytest.mark.parametrize("constraints", [{}, {"min_size": 2, "bust": False}, {"unique": True}])
def test_default_run_includes_every_edge_case(constraints):
    run_counts = count_runs_with_match(hands(**constraints), EDGE_CASE_CONDITIONS)
    assert min(run_counts.values()) >= 19
