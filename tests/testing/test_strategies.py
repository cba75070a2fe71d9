import re
from collections import Counter
from collections.abc import Iterable

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit import (
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    InvalidValueError,
    Joker,
    Pile,
    Rank,
    Suit,
)
from cardkit.casino import Action, Rules, Table, Turn
from cardkit.testing.strategies import (
    cards,
    deals,
    decks,
    hands,
    piles,
    ranks,
    rules,
    suits,
    tables,
    turns,
)
from tests.helpers import format_codes
from tests.testing.implementations import SPANISH_PACK, MinimalCard
from tests.testing.searches import EDGE_CASE_CONDITIONS, count_runs_with_match, find_minimal

CUSTOM_PACK = [MinimalCard(card.rank, card.suit) for card in SPANISH_PACK]


# Cards and piles


def test_cards_shrink_to_two_of_spades():
    assert (find_minimal(ranks()), find_minimal(suits())) == (Rank.TWO, Suit.SPADES)
    assert find_minimal(cards()) == Card("2", "s")


@given(piles(min_size=2, max_size=9, unique=True))
def test_piles_satisfy_arguments_and_are_seeded(pile):
    assert 2 <= len(set(pile) & set(Deck())) == len(pile) <= 9
    copied_pile = pile.copy()
    pile.shuffle()
    copied_pile.shuffle()
    assert list(pile) == list(copied_pile)


# Decks and deals


def test_decks_shrink_to_new_deck_and_can_be_empty():
    assert list(find_minimal(decks())) == list(Deck())
    assert find_minimal(decks(), lambda deck: deck.is_empty).is_empty


@pytest.mark.parametrize(
    ("arguments", "expected_pack"),
    [
        ({"jokers": 2}, [*Deck(), Joker.RED, Joker.BLACK]),
        ({"packs": 2, "jokers": 1, "min_size": 100}, [*Deck(), Joker.RED] * 2),
        ({"cards": SPANISH_PACK, "packs": 2, "min_size": 90}, SPANISH_PACK * 2),
        ({"cards": CUSTOM_PACK, "jokers": 1}, [*CUSTOM_PACK, Joker.RED]),
        ({"cards": []}, []),
    ],
)
@settings(max_examples=20)
@given(data=st.data())
def test_decks_have_the_requested_pack_and_size(arguments, expected_pack, data):
    deck = data.draw(decks(**arguments))
    assert len(deck) >= arguments.get("min_size", 0)
    assert Counter(deck) <= Counter(expected_pack)
    deck.reset_deck()
    assert list(deck) == expected_pack
    assert list(map(type, deck)) == list(map(type, expected_pack))


@pytest.mark.parametrize(
    ("hand_count", "hand_size", "pack", "pack_count"),
    [
        (4, 13, None, 1),
        (3, 2, None, 2),
        (1, 0, None, 1),
        (4, 12, SPANISH_PACK, 1),
        (2, 3, CUSTOM_PACK, 2),
    ],
)
@settings(max_examples=20)
@given(data=st.data())
def test_dealt_hands_and_deck_partition_the_pack(hand_count, hand_size, pack, pack_count, data):
    expected_pack = list(pack or Deck()) * pack_count
    dealt_hands, deck = data.draw(deals(hand_count, each=hand_size, cards=pack, packs=pack_count))
    assert list(map(len, dealt_hands)) == [hand_size] * hand_count
    all_cards = [card for cards in [*dealt_hands, deck] for card in cards]
    assert Counter(all_cards) == Counter(expected_pack)
    assert set(map(type, all_cards)) == {type(expected_pack[0])}
    deck.reset_deck()
    assert list(deck) == expected_pack


def test_deals_shrink_each_card_and_shuffle_the_deck():
    dealt_hands, deck = find_minimal(deals(2, each=2), lambda deal: deal[0][1][1].is_ace)
    assert [format_codes(hand) for hand in dealt_hands] == ["2s 2c", "2h As"]
    assert list(deck) != [card for card in Deck() if card in deck]


@settings(max_examples=20)
@given(
    decks(cards=map(FlippableCard, SPANISH_PACK), min_size=48),
    deals(1, each=48, cards=map(FlippableCard, SPANISH_PACK)),
)
def test_flipping_generated_cards_does_not_affect_later_examples(deck, deal):
    (dealt_cards,), _ = deal
    assert len(deck) == len(dealt_cards) == 48
    for card in [*deck, *dealt_cards]:
        assert not card.is_face_up
        card.flip()


@pytest.mark.parametrize(
    "make_strategy",
    [
        lambda: deals(4, each=14),
        lambda: deals(4, each=13, cards=SPANISH_PACK),
        lambda: deals(0, each=1),
        lambda: decks(min_size=53),
        lambda: decks(cards=SPANISH_PACK, min_size=49),
    ],
)
def test_impossible_deck_or_deal_is_rejected_immediately(make_strategy):
    with pytest.raises(InvalidValueError):
        make_strategy()


# Tables and turns


@pytest.mark.parametrize(
    "strategy", [turns(), tables().map(lambda table: table.turn)], ids=["turns", "tables"]
)
def test_default_run_includes_every_action_and_edge_case(strategy):
    def has_action(action):
        return lambda turn: turn and action in turn.actions

    def has_hand(condition):
        return lambda turn: turn and condition(Hand(turn.cards))

    conditions = {action: has_action(action) for action in Action}
    for name, condition in EDGE_CASE_CONDITIONS.items():
        if name != "drawn 21":  # A drawn 21 stands automatically, so it has no turn.
            conditions[name] = has_hand(condition)
    assert min(count_runs_with_match(strategy, conditions).values()) >= 19


@settings(max_examples=30)
@given(turns(rules=Rules.parse("1D SP1 ES")), tables(rules=Rules.parse("ENHC")))
def test_turns_and_tables_use_the_given_rules(turn, table):
    assert (turn.rules, table.rules) == (Rules.parse("1D SP1 ES"), Rules.parse("ENHC"))
    assert (turn.score, turn.is_soft) == (Hand(turn.cards).score, Hand(turn.cards).is_soft)
    assert "split" not in turn.actions


# st.from_type


@given(st.from_type(Card), st.from_type(Deck), st.from_type(Deck[Card | Joker]))
def test_from_type_generates_standard_cards_and_decks(card, deck, deck_with_jokers):
    assert {card, *deck} <= set(Deck())
    assert len(set(deck)) == len(deck)
    deck_with_jokers.reset_deck()
    assert list(deck_with_jokers) == [*Deck(), Joker.RED, Joker.BLACK]


@pytest.mark.parametrize("container_class", [Hand, Pile, Deck])
@pytest.mark.parametrize("card_class", [Card, FlippableCard, MinimalCard])
@settings(max_examples=10)
@given(data=st.data())
def test_from_type_respects_the_type_argument(container_class, card_class, data):
    container = data.draw(st.from_type(container_class[card_class]))
    assert type(container) is container_class
    assert set(map(type, container)) <= {card_class}


@pytest.mark.parametrize("card_class", [Card, MinimalCard])
@pytest.mark.parametrize("face_up", [False, True])
def test_from_type_flippable_card_wraps_its_type_argument(card_class, face_up):
    strategy = st.from_type(FlippableCard[card_class])
    assert type(find_minimal(strategy, lambda card: card.is_face_up == face_up).card) is card_class


@given(st.from_type(Iterable[int]))
def test_from_type_does_not_generate_cardkit_types_for_a_base_class(integers):
    assert not isinstance(integers, Hand | Pile)


@pytest.mark.parametrize(
    ("requested_type", "expected_class"),
    [(Hand, Hand), (Hand[Card], Hand), (FlippableHand, FlippableHand)],
)
def test_from_type_hand_shrinks_to_one_low_card(requested_type, expected_class):
    hand = find_minimal(st.from_type(requested_type), len)
    assert (type(hand), format_codes(hand)) == (expected_class, "2s")


def test_from_type_turn_shrinks_to_first_turn():
    turn = find_minimal(st.from_type(Turn))
    assert (turn.number, turn.hand_index, len(turn.cards)) == (1, 0, 2)


# Reports


def run_failing_test(strategy, is_valid):
    """Return the minimal value for which `is_valid` is false, and Hypothesis's report of it."""
    values = []

    @given(strategy)
    def check_value(value):
        values.append(value)
        assert is_valid(value)

    with pytest.raises(AssertionError) as failure:
        check_value()
    return values[-1], "\n".join(failure.value.__notes__)


@pytest.mark.parametrize(
    ("strategy", "is_valid"),
    [
        (decks(), lambda deck: len(deck) > 50),
        (decks(cards=SPANISH_PACK), lambda deck: len(deck) > 46),
        (tables(), lambda table: not table.turn),
    ],
)
def test_failure_report_is_code_that_recreates_the_value(strategy, is_valid):
    value, report = run_failing_test(strategy, is_valid)
    (code,) = re.findall(r"(?s)value=(.*),\s*\)", report)
    assert eval(code, {"Deck": Deck, "Table": Table}).to_json() == value.to_json()
    assert repr(value).startswith("<")


def test_failure_report_lists_remaining_custom_cards():
    _, report = run_failing_test(decks(cards=CUSTOM_PACK[:2]), lambda deck: len(deck) == 2)
    assert "top first: [MinimalCard('2', 'Hearts')]" in report


@pytest.mark.parametrize(
    "strategy",
    [
        hands(),
        hands(bust=False),
        hands(min_size=500, bust=True),
        decks(packs=8),
        deals(2, each=2, cards=CUSTOM_PACK),
        rules(),
        tables(),
        turns(),
    ],
)
def test_strategy_repr_is_short(strategy):
    assert len(repr(strategy)) < 300
