from itertools import product

from cardkit import Card, Hand, Rank
from cardkit._blackjack.rule_engine import PlayedHand


def test_is_pair_is_true_only_for_two_cards_with_equal_points():
    cards = [Card(rank, "Spades") for rank in Rank]
    hands = [hand for card_count in range(4) for hand in product(cards, repeat=card_count)]
    actual = [hand for hand in hands if PlayedHand(cards=hand).is_pair]
    expected = [
        hand
        for hand in hands
        if len(hand) == 2 and hand[0].blackjack_score == hand[1].blackjack_score
    ]
    assert actual == expected
    assert len(actual) == 9 + 4 * 4


def test_incremental_score_matches_core_hand():
    cards = [Card(points, "Spades") for points in range(1, 11)]
    for hand in (hand for card_count in range(5) for hand in product(cards, repeat=card_count)):
        actual, expected = PlayedHand(cards=hand), Hand(hand)
        assert (actual.score, actual.is_soft, actual.is_blackjack) == (
            expected.score,
            expected.is_soft,
            expected.is_blackjack,
        )
