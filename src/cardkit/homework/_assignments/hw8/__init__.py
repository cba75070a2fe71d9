"""HW8's tests: one for each behavior that the handout specifies, worth 100 points in all."""

from functools import partial
from operator import attrgetter

from cardkit._conformance import RequirementText
from cardkit.homework._assignments.assignment import Assignment, GradedTest
from cardkit.homework._assignments.hw8 import card_checks, deck_checks, hand_checks
from cardkit.homework._assignments.hw8.card_access import format_card_name, get_card_list
from cardkit.homework._assignments.hw8.reference_classes import ReferenceCard

__all__ = ["HW8", "format_card_name", "get_card_list"]


def _make_property_test(name: str, points: int, requirement: str) -> GradedTest:
    class_name, _, property_name = name.partition(".")
    check = card_checks.check_query if class_name == "Card" else hand_checks.check_query
    return GradedTest(name, points, requirement, partial(check, attrgetter(property_name)))


_CARD_TESTS = (
    GradedTest(
        "Card.__init__",
        3,
        "Card(value, suit) creates an HW8Card from two strings",
        card_checks.check_constructor,
    ),
    _make_property_test("Card.suit", 3, RequirementText.SUIT),
    _make_property_test("Card.value", 3, RequirementText.VALUE),
    _make_property_test("Card.blackjack_score", 6, RequirementText.BLACKJACK_SCORE),
    _make_property_test("Card.is_ace", 3, RequirementText.IS_ACE),
    GradedTest(
        "Card.__eq__",
        6,
        "a card equals another card with the same value and suit, and nothing else",
        card_checks.check_equality,
    ),
    GradedTest("Card.__str__", 6, RequirementText.CARD_STR, partial(card_checks.check_query, str)),
)
_HAND_TESTS = (
    GradedTest(
        "Hand.__init__", 4, RequirementText.INDEPENDENT_HANDS, hand_checks.check_constructor
    ),
    GradedTest(
        "Hand.add_card",
        4,
        "add_card puts the card at the end of the hand's list",
        hand_checks.check_add_card,
    ),
    _make_property_test("Hand.hard_score", 5, RequirementText.HARD_SCORE),
    _make_property_test("Hand.soft_score", 6, RequirementText.SOFT_SCORE),
    _make_property_test("Hand.score", 6, RequirementText.SCORE),
    _make_property_test("Hand.is_bust", 4, RequirementText.IS_BUST),
    _make_property_test("Hand.num_cards", 3, RequirementText.NUM_CARDS),
    GradedTest(
        "Hand.dealer_showing", 3, RequirementText.DEALER_SHOWING, hand_checks.check_dealer_showing
    ),
    GradedTest("Hand.__str__", 5, RequirementText.HAND_STR, partial(hand_checks.check_query, str)),
)
_DECK_TESTS = (
    GradedTest(
        "Deck.__init__",
        5,
        f"{RequirementText.COMPLETE_PACK}, in a list of its own",
        deck_checks.check_constructor,
    ),
    GradedTest(
        "Deck.__init__ (order)",
        4,
        "a new deck runs from 2 up to A, each in Spades, Hearts, Clubs, Diamonds",
        deck_checks.check_initial_order,
    ),
    GradedTest(
        "Deck.draw_card",
        4,
        "draw_card removes the first card and returns it",
        deck_checks.check_draw_card,
    ),
    GradedTest(
        "Deck.draw_card (empty)",
        3,
        RequirementText.EMPTY_DECK,
        deck_checks.check_draw_from_empty_deck,
    ),
    GradedTest(
        "Deck.reset_deck",
        5,
        RequirementText.RESET_DECK,
        deck_checks.check_reset_deck,
        runs_last=True,
    ),
    GradedTest(
        "Deck.shuffle",
        6,
        f"{RequirementText.SHUFFLE_KEEPS_CARDS}, in a random order",
        deck_checks.check_shuffle,
    ),
    GradedTest("Deck.__str__", 3, RequirementText.DECK_STR, deck_checks.check_str),
)
HW8 = Assignment(
    "hw8",
    (*_CARD_TESTS, *_HAND_TESTS, *_DECK_TESTS),
    base_names=frozendict(Card="HW8Card", Hand="HW8Hand", Deck="HW8Deck"),
    reference_classes=frozendict(Card=ReferenceCard),
)
