"""Every test and every requirement of the contracts catches a broken implementation."""

import random
from dataclasses import dataclass
from functools import cached_property

import pytest

from cardkit import AbstractCard, AbstractDeck, Card, Deck, Hand, IllegalStateError
from cardkit.testing._requirements import Requirement
from tests.helpers import MinimalHand
from tests.testing.implementations import MinimalCard, MinimalDeck, list_test_names, make_suite


@dataclass
class Bug:
    """Members that break a class, and the failure that a test of its contract must report."""

    base_class: type
    test_name: str
    requirement: Requirement
    detail_pattern: str
    members: dict


BUGS = []


def register_bug(base_class, test_name, requirement_name, detail_pattern, **members):
    requirement = Requirement[requirement_name]
    BUGS.append(Bug(base_class, f"test_{test_name}", requirement, detail_pattern, members))


def raise_runtime_error(*_):
    raise RuntimeError


# Cards


def register_card_bug(*arguments, **members):
    register_bug(MinimalCard, *arguments, **members)


def store_fields_on_class(card, rank, suit):
    type(card).rank, type(card).suit = rank, suit


def convert_fields(convert_rank=lambda rank: rank, convert_suit=lambda suit: suit):
    return lambda card, rank, suit: MinimalCard.__init__(
        card, convert_rank(rank), convert_suit(suit)
    )


def make_points_property(**points_by_rank):
    return property(
        lambda card: points_by_rank.get(card.rank, Card(card.rank, card.suit).blackjack_score)
    )


def compare_ranks(card, other):
    return card.rank == other.rank


register_card_bug("is_an_abstract_card", "MAKE_CARD", "RuntimeError", __init__=raise_runtime_error)
register_card_bug("rank_and_suit", "RANK", "2 of Spades", __init__=store_fields_on_class)
register_card_bug("rank_and_suit", "RANK", "'str'", __init__=convert_fields(convert_rank=str))
register_card_bug("rank_and_suit", "SUIT", "'str'", __init__=convert_fields(convert_suit=str))
register_card_bug("value", "VALUE", "got 'TWO'", value=property(lambda card: card.rank.name))
for pattern, points in [
    ("A of Spades: expected 1, got 11", make_points_property(A=11)),
    ("J of Spades", make_points_property(J=11, Q=12, K=13)),
    ("ValueError", property(lambda card: int(card.rank))),
]:
    register_card_bug("blackjack_score", "BLACKJACK_SCORE", pattern, blackjack_score=points)
register_card_bug("is_ace", "IS_ACE", "A of S", is_ace=property(lambda card: card.rank == "Ace"))
register_card_bug("text", "CARD_STR", "'Two of Spades'", __str__=lambda card: f"{card:name}")
register_card_bug("text", "CARD_REPR", "got False", __repr__=lambda card: "")
register_card_bug("text", "CARD_FORMAT", "'2 of Spades'", __format__=lambda card, spec: str(card))
for pattern, compare in [
    ("2 of Hearts", compare_ranks),
    ("b = your 2 of Spades", lambda card, other: card is other),
    (
        "a = your 2 of Spades and b = cardkit's 2 of Spades",
        lambda card, other: type(other) is type(card) and str(card) == str(other),
    ),
]:
    register_card_bug("equality", "CARD_EQUALITY", pattern, __eq__=compare)
register_card_bug(
    "equality_with_other_things", "NON_CARD_EQUALITY", "AttributeError", __eq__=compare_ranks
)
register_card_bug(
    "hash", "CARD_HASH", "unhashable", __eq__=lambda card, other: AbstractCard.__eq__(card, other)
)
register_card_bug("hash", "CARD_HASH", "expected 0", __hash__=lambda card: id(card))


# Hands


def register_hand_bug(*arguments, **members):
    register_bug(MinimalHand, *arguments, **members)


def register_property_bug(name, detail_pattern, getter):
    """Register a bug in the hand's property `name`, whose test and requirement share that name."""
    register_hand_bug(name, name.upper(), detail_pattern, **{name: property(getter)})


def count_aces(cards):
    return sum(card.is_ace for card in cards)


def assign_shared_list(cards):
    return lambda hand: setattr(hand, "cards", cards)


def add_unless_present(hand, card):
    if card not in hand.cards:
        hand.cards.append(card)


def iterate_with_shared_index(hand):
    hand.next_index = 0
    while hand.next_index < len(hand.cards):
        hand.next_index += 1
        yield hand.cards[hand.next_index - 1]


def sort_and_score(hand):
    hand.cards.sort(key=lambda card: card.blackjack_score)
    return Hand(hand).score


register_hand_bug("is_an_abstract_hand", "MAKE_HAND", "RuntimeError", __init__=raise_runtime_error)
register_hand_bug(
    "hands_share_nothing", "INDEPENDENT_HANDS", "1, 1, 1", __init__=assign_shared_list([])
)
register_hand_bug("hands_share_nothing", "ADD_CARD", "RuntimeError", add_card=raise_runtime_error)
for pattern, add_card in [
    (r"\[2 of Spades, 2 of Spades\]", add_unless_present),
    (r"\[2 of Spades, 2 of Hearts\]", lambda hand, card: hand.cards.insert(0, card)),
]:
    register_hand_bug("cards_keep_their_order", "CARD_ORDER", pattern, add_card=add_card)
register_hand_bug(
    "cards_keep_their_order", "INDEPENDENT_ITERATORS", "got", __iter__=iterate_with_shared_index
)
register_hand_bug("score", "READ_ONLY_QUERIES", "got", score=property(sort_and_score))
register_hand_bug("size", "HAND_LENGTH", "expected 0, got 2", __len__=lambda hand: 2)
register_hand_bug("size", "NUM_CARDS", r"hand \[\]", num_cards=property(lambda hand: len(hand) - 1))
register_property_bug(
    "hard_score", r"\[A of Spades\]", lambda hand: Hand(hand).hard_score + 10 * count_aces(hand)
)
register_property_bug(
    "soft_score",
    r"\[A of Spades, A of Hearts\]: expected 12, got 22",
    lambda hand: hand.hard_score + 10 * count_aces(hand),
)
register_property_bug("soft_score", "expected 22", lambda hand: Hand(hand).score)
register_property_bug(
    "soft_score",
    r"\[2 of Spades, A of Spades\]",
    lambda hand: hand.hard_score + 10 * count_aces(hand.cards[:1]),
)
register_property_bug(
    "score",
    "expected 21, got 11",
    lambda hand: hand.soft_score if hand.soft_score < 21 else hand.hard_score,
)
register_hand_bug(
    "score", "SCORE", "expected 2, got 0", score=cached_property(lambda hand: Hand(hand).score)
)
register_property_bug("score", "expected 11, got 8", lambda hand: Hand(hand.cards[:4]).score)
register_property_bug("is_bust", "got True", lambda hand: hand.score >= 21)
register_property_bug("is_bust", "got True", lambda hand: hand.soft_score > 21)
register_property_bug("is_soft", "got True", lambda hand: count_aces(hand) > 0)
register_property_bug("is_blackjack", "got True", lambda hand: hand.score == 21)
register_property_bug("dealer_showing", "2 of Hearts", lambda hand: hand.cards[0])
register_property_bug("dealer_showing", r"\[[^,]+,[^,]+,[^,]+\]", lambda hand: hand.cards[-1])
register_hand_bug(
    "dealer_showing",
    "DEALER_SHOWING_ERROR",
    "IndexError",
    dealer_showing=property(lambda hand: hand.cards[1]),
)
for requirement_name, contains_rank in [
    ("CONTAINS_RANK", lambda hand, rank: bool(hand) and hand.cards[0].rank == rank),
    ("CONTAINS_RANK_TEXT", lambda hand, rank: any(card.rank is rank for card in hand)),
]:
    register_hand_bug("searching", requirement_name, "got", contains_rank=contains_rank)
register_hand_bug(
    "searching",
    "CONTAINS_CARD",
    r"\[2 of Spades\]",
    __contains__=lambda hand, card: hand.contains_rank(card.rank),
)
register_hand_bug(
    "text",
    "HAND_STR",
    r"\[2 of Spades\]",
    __str__=lambda hand: "".join(f"{card}, " for card in hand),
)
register_hand_bug("text", "HAND_FORMAT", "'>30'", __format__=lambda hand, spec: str(hand))


# Decks


def register_deck_bug(*arguments, **members):
    register_bug(MinimalDeck, *arguments, **members)


def assign_cards(make_cards):
    return lambda deck: setattr(deck, "cards", make_cards(deck))


def shuffle_all_but_top(deck):
    deck.cards[1:] = deck.random.sample(deck.cards[1:], len(deck) - 1)


def shuffle_without_fixed_points(deck):
    for index in range(1, len(deck)):
        other_index = deck.random.randrange(index)
        deck.cards[index], deck.cards[other_index] = deck.cards[other_index], deck.cards[index]


def rotate_randomly(deck):
    index = deck.random.randrange(len(deck))
    deck.cards = deck.cards[index:] + deck.cards[:index]


def swap_adjacent_cards(deck):
    for index in deck.random.choices(range(1, len(deck)), k=100):
        deck.cards[index - 1], deck.cards[index] = deck.cards[index], deck.cards[index - 1]


def draw_unless_last(deck):
    if len(deck) <= 1:
        raise IllegalStateError
    return deck.cards.pop(0)


def fill_shared_list(deck):
    deck.random = random.Random(1)
    deck.cards[:] = Deck()


def store_cards_as_pack(deck):
    MinimalDeck.__init__(deck)
    deck.pack = deck.cards


def draw_and_count(deck):
    deck.drawn_count += 1
    return MinimalDeck.draw_card(deck)


def draw_without_checking_size(deck, card_count):
    return [deck.draw_card() for _ in range(card_count)]


def draw_at_most(deck, card_count):
    return AbstractDeck.draw_cards(deck, min(card_count, len(deck)))


def deal_in_blocks(deck, num_hands, *, each):
    cards = deck.draw_cards(num_hands * each)
    return [cards[index * each : (index + 1) * each] for index in range(num_hands)]


def deal_without_checking_size(deck, num_hands, *, each):
    cards = draw_without_checking_size(deck, num_hands * each)
    return [cards[index::num_hands] for index in range(num_hands)]


register_deck_bug("is_an_abstract_deck", "MAKE_DECK", "RuntimeError", __init__=raise_runtime_error)
for requirement_name, pattern, make_cards in [
    ("FULL_PACK", "expected 52, got 48", lambda deck: Deck()[:48]),
    ("FULL_PACK", "2 of Hearts", lambda deck: Deck()[::4] * 4),
    ("UNSHUFFLED", "two new decks", lambda deck: list(Deck(shuffled=True))),
]:
    register_deck_bug("a_new_deck", requirement_name, pattern, __init__=assign_cards(make_cards))
for pattern, draw_card in [
    ("expected 51", lambda deck: deck.cards[0]),
    ("51 drawn", draw_unless_last),
    ("got '2 of Spades'", lambda deck: str(deck.cards.pop(0))),
]:
    register_deck_bug("size", "DRAW_CARD", pattern, draw_card=draw_card)
register_deck_bug(
    "size",
    "DECK_STR",
    "1 card'",
    __str__=lambda deck: f"Deck has {len(deck)} card{'s' * (len(deck) != 1)}",
)
register_deck_bug("size", "DECK_FORMAT", "0 drawn", __format__=lambda deck, spec: str(deck))
for pattern, draw_card in [
    ("IndexError", lambda deck: deck.cards.pop(0)),
    ("None", lambda deck: deck.cards.pop(0) if deck else None),
]:
    register_deck_bug("drawing_from_an_empty_deck", "EMPTY_DECK", pattern, draw_card=draw_card)
for requirement_name, pattern, draw_cards in [
    ("DRAW_CARDS", "expected 51, got 52", lambda deck, n: deck.cards[:n]),
    ("DRAW_CARDS", r"draw_cards\(26\)", lambda deck, n: AbstractDeck.draw_cards(deck, n)[::-1]),
    ("DRAW_CARDS_ERROR", "expected 52, got 0", draw_without_checking_size),
    ("DRAW_CARDS_ERROR", "IllegalStateError", draw_at_most),
]:
    register_deck_bug("draw_cards", requirement_name, pattern, draw_cards=draw_cards)
for requirement_name, pattern, deal in [
    ("DEAL", r"got \[\]", lambda deck, num_hands, each: []),
    ("DEAL", r"deal\(2, each=2\)", deal_in_blocks),
    ("DEAL", "got 52", lambda deck, num_hands, each: Deck().deal(num_hands, each=each)),
    ("DEAL_ERROR", "expected 52, got 0", deal_without_checking_size),
]:
    register_deck_bug("deal", requirement_name, pattern, deal=deal)
for pattern, make_cards in [
    ("expected 51", lambda deck: list(Deck())),
    ("missing", lambda deck: deck.random.choices(deck.cards, k=len(deck))),
]:
    register_deck_bug(
        "shuffle_keeps_the_cards", "SHUFFLE_KEEPS_CARDS", pattern, shuffle=assign_cards(make_cards)
    )
for pattern, shuffle in [
    ("0 drawn.*2 of Spades", lambda deck: deck.random.shuffle(deck.cards[:])),
    ("0 drawn.*card 1", lambda deck: random.Random(1).shuffle(deck.cards)),
    ("0 drawn.*card 1", shuffle_all_but_top),
    ("0 drawn.*no card", shuffle_without_fixed_points),
    ("0 drawn.*twice", rotate_randomly),
    ("0 drawn.*bottom half", swap_adjacent_cards),
    ("1 drawn", lambda deck: len(deck) == 52 and MinimalDeck.shuffle(deck)),
]:
    register_deck_bug("shuffle_is_random", "SHUFFLE_IS_RANDOM", pattern, shuffle=shuffle)
register_deck_bug("reset", "RESET", "got 104", reset_deck=lambda deck: deck.cards.extend(Deck()))
register_deck_bug(
    "reset", "RESET", r"card \d", reset_deck=assign_cards(lambda deck: list(Deck(shuffled=True)))
)
register_deck_bug(
    "reset",
    "RESET",
    "got 0",
    __init__=store_cards_as_pack,
    reset_deck=assign_cards(lambda deck: deck.pack),
)
# These decks count their draws, and reset_deck does not reset the count.
for requirement_name, pattern, members in [
    (
        "DECK_STR",
        "has 0 cards",
        {"__str__": lambda deck: f"Deck has {52 - deck.drawn_count} cards"},
    ),
    ("IS_EMPTY", "got True", {"is_empty": property(lambda deck: deck.drawn_count == 52)}),
    ("RESET", "expected 52, got 0", {"__len__": lambda deck: 52 - deck.drawn_count}),
]:
    register_deck_bug(
        "reset", requirement_name, pattern, drawn_count=0, draw_card=draw_and_count, **members
    )
register_deck_bug(
    "decks_share_nothing", "INDEPENDENT_DECKS", "expected 51", cards=[], __init__=fill_shared_list
)


@pytest.mark.parametrize("bug", BUGS, ids=lambda bug: f"{bug.test_name}-{bug.requirement.name}")
def test_contract_reports_requirement_case_and_fix(bug):
    suite = make_suite(bug.base_class, **bug.members)
    with pytest.raises(AssertionError, match=f"(?m)^With .*{bug.detail_pattern}") as failure:
        getattr(suite, bug.test_name)()
    first_line, _, last_line = str(failure.value).splitlines()
    assert first_line == f"Requirement not met: {bug.requirement.statement}"
    assert last_line == f"Fix: {bug.requirement.fix}"


def test_every_requirement_has_a_bug():
    # PACK_HAS_CARDS concerns the test class and not the class under test; see test_contracts.py.
    assert set(Requirement) - {bug.requirement for bug in BUGS} == {Requirement.PACK_HAS_CARDS}


@pytest.mark.parametrize("base_class", [MinimalCard, MinimalHand, MinimalDeck])
def test_every_contract_test_has_a_bug(base_class):
    test_names = {bug.test_name for bug in BUGS if bug.base_class is base_class}
    assert test_names == set(list_test_names(make_suite(base_class)))
