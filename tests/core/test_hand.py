import copy
import pickle
from collections.abc import Sequence

import pytest

import cardkit
from cardkit import Card, FlippableCard, FlippableHand, Hand, IllegalStateError, Pile, Rank
from tests.helpers import MinimalHand, parse_hand

SPECS = ["name", "code", "symbol", "outline", "letters", "glyph"]


def test_text_and_dealer_showing_match_hw8_example():
    hand = parse_hand("2s 5s 2h 7h")
    assert str(hand) == "2 of Spades, 5 of Spades, 2 of Hearts, 7 of Hearts"
    assert hand.dealer_showing == Card("5", "Spades")
    assert hand.num_cards == 4


@pytest.mark.parametrize("text", ["", "As"])
def test_dealer_showing_needs_two_cards(text):
    with pytest.raises(IllegalStateError, match="second card"):
        _ = parse_hand(text).dealer_showing


def test_indexing_and_membership():
    hand = parse_hand("As Kd 3c")
    assert (hand[0], hand[-1], hand[1:]) == (
        Card("A", "s"),
        Card("3", "c"),
        list(parse_hand("Kd 3c")),
    )
    assert Card("K", "d") in hand
    assert Card("K", "s") not in hand
    assert hand.contains_rank(Rank.KING)
    assert hand.contains_rank("ace")
    assert not hand.contains_rank("10")


def test_equality_is_by_cards_in_order():
    assert parse_hand("As Kd") == parse_hand("As Kd") != parse_hand("Kd As")
    assert parse_hand("As").__eq__([Card("A", "s")]) is NotImplemented
    with pytest.raises(TypeError):
        hash(parse_hand("As"))


def test_format_applies_to_each_card():
    assert f"{parse_hand('As Td'):symbol}" == "A♠, 10♦"
    assert f"{parse_hand('As'):>12}" == " A of Spades"


@pytest.mark.parametrize(
    "duplicate",
    [
        Hand,
        copy.copy,
        copy.deepcopy,
        lambda hand: pickle.loads(pickle.dumps(hand)),
        lambda hand: eval(repr(hand)),
    ],
)
def test_duplicates_are_equal_and_independent(duplicate):
    original = parse_hand("As 5d")
    duplicated = duplicate(original)
    assert duplicated == original
    duplicated.add_card(Card("2", "c"))
    assert (duplicated.score, original.score, len(original)) == (18, 16, 2)


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ("As Kd", "parse_cards"),
        (b"As", "parse_cards"),
        (["As"], "not str; use parse_card"),
        ([3], "not int$"),
        ([cardkit.Joker.RED], "not Joker, which has no rank or suit; a Pile holds jokers"),
        (Card("A", "s"), "a collection, such as a list, not Card"),
    ],
)
def test_hand_rejects_non_cards(cards, message):
    with pytest.raises(TypeError, match=message):
        Hand(cards)


def test_rejected_card_changes_nothing():
    hand = parse_hand("As")
    with pytest.raises(TypeError):
        hand.add_card("Kd")
    assert (hand, hand.score) == (parse_hand("As"), 11)


def test_face_down_card_scores_but_is_hidden():
    card = FlippableCard(Card("A", "Hearts"))
    assert not card.is_face_up
    assert (card.blackjack_score, card.is_ace, card) == (1, True, Card("A", "Hearts"))
    assert [format(card, spec) for spec in SPECS] == ["face-down card", "??", "🂠", "🂠", "?", "🂠"]
    assert (f"{card:>15}", repr(card)) == (" face-down card", "<face-down card>")


@pytest.mark.parametrize("container_class", [FlippableHand, Pile])
@pytest.mark.parametrize("to_text", [str, repr, *(f"{{:{spec}}}".format for spec in SPECS)])
def test_face_down_cards_all_have_the_same_text(container_class, to_text):
    assert len({to_text(container_class([FlippableCard(card)])) for card in cardkit.Deck()}) == 1


def test_flip_and_reveal():
    hand = FlippableHand([FlippableCard(Card("2", "s"), face_up=True)])
    hand.add_card(FlippableCard(Card("K", "d")))
    assert f"{hand:letters}" == "S2, ?"
    hand.reveal_cards()
    assert f"{hand:letters}" == "S2, DK"
    rebuilt = eval(repr(hand), vars(cardkit))
    assert (type(rebuilt), str(rebuilt)) == (FlippableHand, "2 of Spades, K of Diamonds")
    hand[0].flip()
    assert f"{hand:letters}" == "?, DK"


def test_wrapping_twice_uses_the_outer_orientation():
    assert str(FlippableCard(FlippableCard(Card("2", "s")), face_up=True)) == "2 of Spades"


def test_flippable_classes_reject_wrong_types():
    with pytest.raises(TypeError, match="must be a FlippableCard, not Card"):
        FlippableHand([Card("2", "s")])
    with pytest.raises(TypeError, match="expected a card"):
        FlippableCard("2s")


def test_new_hand_is_empty():
    assert (list(Hand()), Hand().score) == ([], 0)


def test_two_cards_are_enough_for_dealer_showing():
    assert parse_hand("As Kd").dealer_showing == Card("K", "d")


def test_score_respects_overridden_totals():
    class Labelled:
        def __init_subclass__(cls, label=None):
            cls.label = label

    class LowAces(Hand, Labelled, label="low"):
        soft_score = property(lambda self: self.hard_score)

    class OneMore(Hand):
        hard_score = property(lambda self: super().hard_score + 1)

    class Fixed(LowAces):
        score = 7

    assert [hand_class(parse_hand("As 5d")).score for hand_class in (LowAces, OneMore, Fixed)] == [
        6,
        17,
        7,
    ]
    assert LowAces.label == "low"


def test_score_respects_overridden_iteration():
    class FirstTwo(Hand):
        def __iter__(self):
            return iter(self[:2])

    assert FirstTwo(parse_hand("As 5d 9c")).score == 16


@pytest.mark.parametrize("base", [Hand, Pile, cardkit.Deck])
def test_copy_keeps_subclass_attributes(base):
    original = type("Owned", (base,), {"__slots__": ("owner",)})(parse_hand("As"))
    original.owner, original.note = "ann", "lucky"
    duplicated = copy.copy(original)
    assert (type(duplicated), duplicated.owner, duplicated.note) == (type(original), "ann", "lucky")


def test_flippable_card_delegates_its_score():
    class LowAce(Card):
        is_ace, value = False, "1"

    card = FlippableCard(LowAce("A", "s"))
    assert (FlippableHand([card]).score, card.value) == (1, "1")


@pytest.mark.parametrize(
    ("orientations", "expected_index"), [("UUU", 1), ("DUU", 1), ("UDU", 0), ("DDU", 2), ("DDD", 1)]
)
def test_dealer_showing_prefers_a_face_up_card(orientations, expected_index):
    cards = zip(parse_hand("2s 3s 4s"), orientations, strict=True)
    hand = FlippableHand(
        FlippableCard(card, face_up=orientation == "U") for card, orientation in cards
    )
    assert hand.dealer_showing is hand[expected_index]


def test_hand_is_a_sequence():
    ace, king = Card("A", "s"), Card("K", "d")
    hand = Hand([ace, king, ace])
    assert isinstance(hand, Sequence)
    assert (hand.count(ace), hand.index(king), hand.index(ace, 1)) == (2, 1, 2)
    assert list(reversed(Hand([ace, king]))) == [king, ace]
    with pytest.raises(ValueError, match="not in"):
        hand.index(ace, 1, 2)
    match Hand([ace, king]):
        case [first, second]:
            assert (first, second) == (ace, king)
        case _:
            pytest.fail("no match")


@pytest.mark.parametrize("text", ["As", Rank.ACE])
def test_searching_for_a_string_names_parse_card_and_contains_rank(text):
    hand = parse_hand("As Kd")
    for search in hand.__contains__, hand.index, hand.count, MinimalHand(hand).__contains__:
        with pytest.raises(TypeError, match=r"parse_card\(\).*contains_rank\(\)"):
            search(text)


def test_pickle_keeps_a_subclass_attribute_that_a_former_release_used():
    hand = parse_hand("As")
    hand._score = 5
    assert pickle.loads(pickle.dumps(hand))._score == 5
