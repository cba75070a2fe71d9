"""The mini project's tests, which are worth 100 points in all.

The three tests of wording are worth 1 point each, and one typo fails only one of them. Every other
test is worth at least 2, so that breaking any rule costs more than a typo does.
"""

from functools import partial

from cardkit.homework._assignments.assignment import Assignment, GradedTest
from cardkit.homework._assignments.mini import (
    card_checks,
    deck_checks,
    game_checks,
    hand_checks,
    outcome_checks,
    scenarios,
)
from cardkit.homework._assignments.mini.context import Check, run_with_either_suits
from cardkit.homework._assignments.mini.game_patching import run_game_check
from cardkit.homework._assignments.mini.reference_classes import (
    ReferenceCard,
    ReferenceDeck,
    ReferenceHand,
)


def _make_test(name: str, points: int, check: Check, requirement: str = "") -> GradedTest:
    return GradedTest(name, points, requirement, partial(run_with_either_suits, check))


def _make_game_test(name: str, points: int, check: Check, requirement: str = "") -> GradedTest:
    member_name = name.split()[0]
    isolated_check = partial(run_game_check, check, member_name)
    return _make_test(f"BlackjackGame.{name}", points, isolated_check, requirement)


def _make_outcome_test(label: str, message: str) -> GradedTest:
    check = partial(outcome_checks.check_outcome, message=message)
    return _make_game_test(f"determine_outcome ({label})", 2, check)


_CARD_TESTS = (
    _make_test("Card.__init__", 2, card_checks.check_constructor),
    _make_test("Card.suit", 2, partial(card_checks.check_field, name="suit")),
    _make_test("Card.rank", 2, partial(card_checks.check_field, name="rank")),
    _make_test("Card.is_face_up", 2, partial(card_checks.check_field, name="is_face_up")),
    _make_test("Card.value", 2, card_checks.check_value),
    _make_test("Card.flip", 2, card_checks.check_flip),
    _make_test("Card.__str__ (face up)", 2, partial(card_checks.check_str, is_face_up=True)),
    _make_test("Card.__str__ (face down)", 2, partial(card_checks.check_str, is_face_up=False)),
)
_DECK_TESTS = (
    _make_test("Deck.add_52_cards", 3, deck_checks.check_add_52_cards),
    _make_test("Deck.__init__", 3, deck_checks.check_constructor),
    _make_test("Deck.__init__ (shuffled)", 2, deck_checks.check_shuffled_constructor),
    _make_test("Deck.deal_card", 2, deck_checks.check_deal_card),
    _make_test("Deck.is_empty", 2, deck_checks.check_is_empty),
    _make_test("Deck.__str__", 2, deck_checks.check_str),
)
_HAND_TESTS = (
    _make_test("Hand.__init__", 2, hand_checks.check_constructor),
    _make_test("Hand.add", 2, hand_checks.check_add),
    _make_test("Hand.reveal_cards", 2, hand_checks.check_reveal_cards),
    _make_test("Hand.contains_rank", 2, hand_checks.check_contains_rank),
    _make_test("Hand.determine_value", 4, partial(hand_checks.check_value, has_ace=False)),
    _make_test("Hand.determine_value (aces)", 4, partial(hand_checks.check_value, has_ace=True)),
    _make_test("Hand.busted", 2, hand_checks.check_busted),
    _make_test("Hand.__str__", 2, hand_checks.check_str),
)
_GAME_TESTS = (
    _make_game_test("__init__", 2, game_checks.check_constructor),
    _make_game_test("__init__ (shuffled)", 3, game_checks.check_deck_is_shuffled),
    _make_game_test("__str__ (cards)", 2, game_checks.check_str_cards),
    _make_game_test("__str__", 1, game_checks.check_str_format),
    _make_game_test("deal_card_to", 2, game_checks.check_deal_card_to),
    _make_game_test("deal", 2, game_checks.check_deal),
    _make_game_test(
        "player_turn",
        2,
        partial(game_checks.check_player_turn, hands=scenarios.STANDING_PLAYER_HANDS),
    ),
    _make_game_test(
        "player_turn (capitals)",
        2,
        partial(game_checks.check_player_turn, hands=["2 3 4 5"], is_uppercase=True),
    ),
    _make_game_test(
        "player_turn (bust)",
        2,
        partial(game_checks.check_player_turn, hands=scenarios.BUST_PLAYER_HANDS),
    ),
    _make_game_test(
        "player_turn (state)",
        2,
        game_checks.check_player_turn_output,
        "Print the state after each hit. The house's second card stays face down.",
    ),
    _make_game_test(
        "house_turn (16)",
        2,
        partial(game_checks.check_house_turn, hands=scenarios.HOUSE_HANDS_OVER_17),
    ),
    _make_game_test(
        "house_turn (17)",
        2,
        partial(game_checks.check_house_turn, hands=scenarios.HOUSE_HANDS_OF_17),
    ),
    _make_game_test(
        "house_turn (soft 17)",
        2,
        partial(game_checks.check_house_turn, hands=scenarios.SOFT_HOUSE_HANDS),
    ),
    _make_game_test(
        "house_turn (state)",
        2,
        game_checks.check_house_turn_output,
        "Print the state after each card that the house draws.",
    ),
    _make_outcome_test("player bust", "Your hand's a bust..."),
    _make_outcome_test("house bust", "The house's hand's a bust!"),
    _make_outcome_test("tie", "Tie!"),
    _make_outcome_test("win", "Congrats, you won!"),
    _make_outcome_test("loss", "Aww, the house won."),
    _make_game_test("determine_outcome (messages)", 1, outcome_checks.check_outcome_messages),
    _make_game_test("play_game", 3, game_checks.check_round),
    _make_game_test(
        "play_game (hole card)",
        3,
        game_checks.check_round_hole_card,
        "Reveal the house's cards when the player's turn is over, and then print the state.",
    ),
    _make_game_test(
        "play_game (player bust)",
        2,
        game_checks.check_round_after_bust,
        "The house takes no turn if the player is bust.",
    ),
    _make_game_test("play_game (state)", 2, game_checks.check_round_output),
    _make_game_test(
        "play_game (sample runs)",
        1,
        game_checks.check_sample_runs,
        "The output, including each prompt, is exactly like the sample runs in the starter.",
    ),
)
MINI = Assignment(
    "mini",
    (*_CARD_TESTS, *_DECK_TESTS, *_HAND_TESTS, *_GAME_TESTS),
    base_names=frozendict(Card="", Deck="", Hand="", BlackjackGame=""),
    reference_classes=frozendict(Card=ReferenceCard, Deck=ReferenceDeck, Hand=ReferenceHand),
)
