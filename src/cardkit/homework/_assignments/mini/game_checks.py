"""The checks on the mini project's `BlackjackGame`, against cardkit's game on the same cards.

Only `check_str_format` and `check_sample_runs` depend on wording.
"""

import random
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import replace
from itertools import product, zip_longest
from types import NoneType

from cardkit import parse_cards
from cardkit.homework._assignments.assertions import (
    assert_equal,
    assert_has_fields,
    assert_no_failure,
    fail_if,
)
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.hints import attach_hint
from cardkit.homework._assignments.introspection import read_property
from cardkit.homework._assignments.mini import scenarios
from cardkit.homework._assignments.mini.context import MiniContext
from cardkit.homework._assignments.mini.deck_checks import assert_complete_pack
from cardkit.homework._assignments.mini.game_driver import (
    HAND_NAMES,
    Recording,
    create_reference_game,
    create_student_game,
    iterate_calls,
    read_reference_hands,
    read_student_hands,
    record_reference_call,
    record_student_call,
    split_lines,
)
from cardkit.homework._assignments.mini.game_patching import get_field_types
from cardkit.homework._assignments.mini.notation import (
    CARD_BACK,
    convert_to_symbols,
    find_card_names,
    format_card,
    format_list,
    format_student_cards,
)
from cardkit.homework._assignments.mini.scenarios import Scenario


def check_constructor(context: MiniContext) -> None:
    """Check that each new game has its own complete deck and its own two empty hands."""
    context.begin_case("a new game")
    with attach_hint(EOFError, "__init__ must not start the game or ask for input."):
        game = context.cls()
    field_types = get_field_types(context)
    assert_has_fields(game, field_types, field_types)
    for name in field_types:
        value, class_name = getattr(game, name), "Deck" if name == "deck" else "Hand"
        if isinstance(value, type | list | NoneType):
            raise SubmissionError(
                f"expected self.{name} to be an instance of {class_name}, got {value!r}",
                hint=f"write {'Deck(True)' if name == 'deck' else 'Hand()'} to create an instance.",
            )
    fail_if(game.player_hand is game.house_hand, "the player and the house share one hand")
    for name, card_names in read_student_hands(game).items():
        fail_if(
            bool(card_names),
            f"expected {name} to be empty, but it has {len(card_names)} cards",
            hint="play_game calls deal, so __init__ must not.",
        )
    assert_complete_pack(read_property(game.deck, "cards"))
    context.begin_case("two new games")
    other_game = context.cls()
    for name in field_types:
        fail_if(
            getattr(game, name) is getattr(other_game, name),
            f"the two games share one {name}",
            hint=f"create self.{name} inside __init__. An object outside it is created only once.",
        )


def check_deck_is_shuffled(context: MiniContext) -> None:
    """Check that two games get different decks, even if they shuffle after `__init__`."""
    context.begin_case("two new games")
    context.classes["Deck"].shuffler = random.Random(0)
    for method_name in (None, "deal", "play_game"):
        games = [context.cls(), context.cls()]
        if method_name:
            for game in games:
                with suppress(Exception):  # The method has its own test.
                    record_student_call(game, method_name, "s")
        first, second = (format_student_cards(read_property(game.deck, "cards")) for game in games)
        if first != second:
            return
    raise SubmissionError(
        "the two decks are in the same order", hint="Deck(True) creates a shuffled deck."
    )


def check_str_cards(context: MiniContext) -> None:
    """Check that `str` shows the face-up cards, and no others."""
    for actual, expected in _iterate_state_texts(context):
        fail_if(
            find_card_names(actual) != find_card_names(expected),
            f"expected {expected!r}, got {actual!r}",
        )


def check_str_format(context: MiniContext) -> None:
    """Check the exact text of `str`."""
    for actual, expected in _iterate_state_texts(context):
        assert_equal(actual, expected)


def _iterate_state_texts(context: MiniContext) -> Iterator[tuple[str, str]]:
    for player, house in [("7s 8d", "Tc 2h"), ("As 2d Kh", "3c"), ("2s 3s", "4h 5h 6h"), ("", "")]:
        scenario = Scenario(tuple(parse_cards(player)), tuple(parse_cards(house)))
        actual = convert_to_symbols(str(create_student_game(context, scenario)))
        yield actual, str(create_reference_game(scenario))


def check_deal_card_to(context: MiniContext) -> None:
    """Check two successive calls for each hand and each orientation."""
    scenario = Scenario(top_cards=tuple(parse_cards("7s 8d")))
    for name, is_face_up in product(HAND_NAMES, (True, False)):
        game = create_student_game(context, scenario)
        reference_game = create_reference_game(scenario)
        for calls in ("one call", "two calls"):
            context.begin_case(f"{scenario}, and {calls} of deal_card_to({name}, {is_face_up})")
            game.deal_card_to(getattr(game, name), is_face_up)
            reference_game.deal_card_to(getattr(reference_game, name), is_face_up)
            _assert_same_hands(read_student_hands(game), read_reference_hands(reference_game))


def check_deal(context: MiniContext) -> None:
    """Check the order and the orientation of the first four cards."""
    deals = [Scenario(top_cards=run.top_cards[:4]) for run in scenarios.make_sample_runs()]
    for _, actual, expected in iterate_calls(context, "deal", deals):
        _assert_same_hands(actual.hands, expected.hands)


def check_player_turn(
    context: MiniContext, *, hands: Iterable[str], is_uppercase: bool = False
) -> None:
    """Check that the player draws to each of `hands`, and is asked the right number of times."""
    turns = scenarios.make_player_turns(hands, is_uppercase=is_uppercase)
    _check_turns(context, "player_turn", turns)


def check_house_turn(context: MiniContext, *, hands: Iterable[str]) -> None:
    """Check that the house draws to each of `hands`, whatever the player holds."""
    _check_turns(context, "house_turn", scenarios.make_house_turns(hands))


def _check_turns(context: MiniContext, method_name: str, turns: Iterable[Scenario]) -> None:
    for _, actual, expected in iterate_calls(context, method_name, turns):
        # Any method may be the one that reveals the hole card, so only new cards are compared.
        _assert_same_hands(actual.hands, expected.hands, initial_card_count=2)
        _assert_same_prompt_count(actual, expected)


def check_player_turn_output(context: MiniContext) -> None:
    """Check that each hit is shown, and that the hole card is not."""
    hands = scenarios.STANDING_PLAYER_HANDS + scenarios.BUST_PLAYER_HANDS
    for scenario, actual, expected in iterate_calls(
        context, "player_turn", scenarios.make_player_turns(hands)
    ):
        _assert_hole_card_hidden(actual, format_card(scenario.house_cards[1]))
        _assert_turn_is_shown(context, actual.outputs, expected.outputs)


def check_house_turn_output(context: MiniContext) -> None:
    """Check that each of the house's new cards is shown."""
    turns = scenarios.make_house_turns(scenarios.HOUSE_HANDS_OVER_17)
    for scenario, actual, expected in iterate_calls(context, "house_turn", turns):
        # cardkit's house_turn also reveals the hole card, which the starter leaves to play_game.
        hole_card = format_card(scenario.house_cards[1])
        actual_output = actual.outputs[0].replace(hole_card, CARD_BACK)
        expected_output = "\n".join(expected.lines[1:]).replace(hole_card, CARD_BACK)
        _assert_turn_is_shown(context, [actual_output], [expected_output])


def _assert_turn_is_shown(context: MiniContext, actual: list[str], expected: list[str]) -> None:
    """Raise if the turn omits a state, unless `play_game` prints it instead."""
    if message := _find_missing_state(actual, expected):
        with suppress(Exception):
            # Its cases must not replace the case that is reported.
            check_round_output(replace(context, begin_case=lambda case: None))
            return
        raise SubmissionError(message)


def check_round(context: MiniContext) -> None:
    """Check that `play_game` deals, runs both turns, announces the outcome, and then stops."""
    for scenario in scenarios.make_standing_rounds() + scenarios.make_bust_rounds():
        game = create_student_game(context, scenario)
        actual = record_student_call(game, "play_game", scenario.answers)
        expected = record_reference_call(scenario, "play_game")
        _assert_same_prompt_count(actual, expected)
        # What the house does after the player's bust is a test of its own.
        for name in HAND_NAMES if scenario.answers.endswith("s") else ["player_hand"]:
            _assert_same_final_cards(name, actual, expected)
        for line in record_student_call(game, "determine_outcome").message_lines:
            fail_if(line not in actual.outputs[-1], f"it never printed the outcome, {line!r}")


def check_round_hole_card(context: MiniContext) -> None:
    """Check that the hole card is hidden during the player's turn, and shown after it."""
    rounds = scenarios.make_standing_rounds() + scenarios.make_bust_rounds()
    for scenario, actual, _ in iterate_calls(context, "play_game", rounds):
        hole_card = format_card(scenario.top_cards[3])
        _assert_hole_card_hidden(actual, hole_card)
        fail_if(
            hole_card not in find_card_names(actual.outputs[-1]),
            f"it never showed the house's second card, {hole_card}",
        )


def check_round_after_bust(context: MiniContext) -> None:
    """Check that the house draws nothing once the player is bust."""
    for _, actual, expected in iterate_calls(context, "play_game", scenarios.make_bust_rounds()):
        _assert_same_final_cards("house_hand", actual, expected)


def check_round_output(context: MiniContext) -> None:
    """Check that `play_game` shows every state of the game, in order."""
    rounds = scenarios.make_standing_rounds() + scenarios.make_bust_rounds()
    for _, actual, expected in iterate_calls(context, "play_game", rounds):
        assert_no_failure(_find_missing_state(actual.outputs, expected.outputs))


def check_sample_runs(context: MiniContext) -> None:
    """Check the exact output of the handout's sample runs."""
    for _, actual, expected in iterate_calls(context, "play_game", scenarios.make_sample_runs()):
        line_pairs = zip_longest(actual.lines, expected.lines, fillvalue="(nothing more)")
        for line_number, (actual_line, expected_line) in enumerate(line_pairs, start=1):
            fail_if(
                actual_line != expected_line,
                f"line {line_number} differs\nExpected: {expected_line}\nGot:      {actual_line}",
            )


def _assert_same_hands(
    actual: dict[str, list[str]], expected: dict[str, list[str]], *, initial_card_count: int = 0
) -> None:
    for name in HAND_NAMES:
        actual_cards = actual[name][initial_card_count:]
        expected_cards = expected[name][initial_card_count:]
        fail_if(
            actual_cards != expected_cards,
            f"expected {name} to gain {format_list(expected_cards)}, "
            f"got {format_list(actual_cards)}",
        )


def _assert_same_final_cards(name: str, actual: Recording, expected: Recording) -> None:
    """Compare the cards of the hand `name`, in either orientation."""
    actual_cards = [card.removesuffix(" face down") for card in actual.hands[name]]
    fail_if(
        actual_cards != expected.hands[name],
        f"expected {name} to end as {format_list(expected.hands[name])}, "
        f"got {format_list(actual_cards)}",
    )


def _assert_same_prompt_count(actual: Recording, expected: Recording) -> None:
    fail_if(actual.has_extra_prompt, "it asked again, when it should have stopped")
    fail_if(
        actual.answers != expected.answers,
        f"it stopped asking too soon, after {len(actual.answers)} of those answers",
    )


def _assert_hole_card_hidden(actual: Recording, hole_card: str) -> None:
    fail_if(
        hole_card in find_card_names("\n".join(actual.outputs[:-1])),
        f"it showed the house's second card, {hole_card}, before the player's turn was over",
    )


def _find_missing_state(actual_outputs: list[str], expected_outputs: list[str]) -> str | None:
    """Name the first expected state whose cards are not shown between the same two answers."""
    for actual, expected in zip_longest(actual_outputs, expected_outputs, fillvalue=""):
        unmatched_cards = " ".join(find_card_names(actual))
        for line in split_lines(expected):
            if state_cards := " ".join(find_card_names(line)):
                _, found, unmatched_cards = unmatched_cards.partition(state_cards)
                if not found:
                    return f"it did not print this state when it should have: {line}"
    return None
