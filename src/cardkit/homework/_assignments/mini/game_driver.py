"""Call a method of the student's game or of cardkit's on a scenario, and record what it does."""

import io
import operator
import random
import re
import sys
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any, override

from cardkit import Card, Deck, FlippableCard
from cardkit.homework._assignments.assertions import fail_if
from cardkit.homework._assignments.fake_stream import FakeStream
from cardkit.homework._assignments.introspection import read_property
from cardkit.homework._assignments.mini.context import MiniContext
from cardkit.homework._assignments.mini.notation import (
    PACK,
    convert_to_symbols,
    find_card_names,
    format_card,
    format_student_cards,
)
from cardkit.homework._assignments.mini.scenarios import Scenario
lazy from cardkit.reference import BlackjackGame

HAND_NAMES = ("player_hand", "house_hand")
# A method that draws too often gets these further cards, which are in neither hand.
_SPARE_CARD_COUNT = 4
# The escape sequences that clear the terminal or color text.
_TERMINAL_ESCAPE_PATTERN = r"\x1b(c|\[[\d;?]*[A-Za-z])"


@dataclass(frozen=True)
class Recording:
    """What one call of a game's method returned and printed, and the hands that it left."""

    result: Any
    outputs: list[str]
    """The output before each answer was typed, and then the output after the last answer."""
    answers: str
    """The answers that the method read."""
    has_extra_prompt: bool
    """Whether the method was interrupted because it asked for more answers than there were."""
    hands: dict[str, list[str]]
    """The card names of each of `HAND_NAMES`."""

    @property
    def lines(self) -> list[str]:
        """The lines that a terminal would show, including the answers, except for blank lines."""
        typed_lines = [f"{answer}\n" for answer in self.answers]
        parts = zip(self.outputs, [*typed_lines, ""], strict=True)
        return split_lines("".join(output + typed_line for output, typed_line in parts))

    @property
    def message_lines(self) -> list[str]:
        """The lines that show no card."""
        return [line for line in self.lines if not find_card_names(line)]


class _EndOfAnswers(BaseException):
    """Interrupts a method. An `except Exception` in the student's loop cannot catch it."""


class _ScriptedInput(FakeStream):
    """A standard input that supplies `answers`, and records the output's length at each."""

    def __init__(self, answers: str, output: io.StringIO) -> None:
        super().__init__()
        self._answers = answers
        self._output = output
        self.output_offsets: list[int] = []

    @override
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        answer_index = len(self.output_offsets)
        if answer_index == len(self._answers):
            raise _EndOfAnswers
        self.output_offsets.append(self._output.tell())
        return f"{self._answers[answer_index]}\n"


class _StackingShuffler(random.Random):
    """A `Deck.shuffler` that replaces the top of a complete deck with a scenario's cards."""

    def __init__(self, context: MiniContext, scenario: Scenario) -> None:
        super().__init__(0)
        self._context = context
        self._top_cards = scenario.deck_order[: len(scenario.top_cards) + _SPARE_CARD_COUNT]
        self._stacked_cards: list[Any] = []

    @override
    def shuffle(self, cards: Any, /) -> None:
        if len(cards) == len(PACK) and not self._is_stacked(cards):
            self._stacked_cards = list(map(self._context.create_card, self._top_cards))
            for index, card in enumerate(self._stacked_cards):
                cards[index] = card

    def _is_stacked(self, cards: Any) -> bool:
        matches = map(operator.is_, cards, self._stacked_cards, strict=False)
        return bool(self._stacked_cards) and all(matches)


@contextmanager
def patch_deal_card(deck_class: type[Any]) -> Iterator[None]:
    """Stack the deck again before each `deal_card`, since a game may reorder the list itself.

    When the block ends, also undo the replacement of `random.shuffle` by `create_student_game`.
    """
    deal_card: Any = getattr(deck_class, "deal_card", None)

    def stack_and_deal_card(deck: Any, *args: Any, **kwargs: Any) -> Any:
        shuffler, cards = getattr(deck_class, "shuffler", None), getattr(deck, "cards", None)
        if isinstance(shuffler, _StackingShuffler) and isinstance(cards, MutableSequence):
            shuffler.shuffle(cards)
        return deal_card(deck, *args, **kwargs)

    with ExitStack() as stack:
        stack.callback(setattr, random, "shuffle", random.shuffle)
        if callable(deal_card):
            stack.callback(setattr, deck_class, "deal_card", deal_card)
            deck_class.deal_card = stack_and_deal_card
        yield


def create_student_game(context: MiniContext, scenario: Scenario) -> Any:
    """Begin a case, and return the student's game with the scenario's hands and deck."""
    context.begin_case(str(scenario))
    shuffler = context.classes["Deck"].shuffler = _StackingShuffler(context, scenario)
    # A game may shuffle the deck's list itself, and then take cards without `deal_card`.
    random.shuffle = shuffler.shuffle  # type: ignore[assignment]
    game = context.cls()
    game.deck.shuffle()  # Whether the game itself shuffles is a test of its own.
    for name, cards in _get_initial_hands(scenario).items():
        for card in cards:
            getattr(game, name).add(context.create_card(card, is_face_up=scenario.is_face_up(card)))
    return game


def create_reference_game(scenario: Scenario) -> Any:
    """Return cardkit's game with the scenario's hands and deck."""
    game = BlackjackGame(Deck(scenario.deck_order))
    for name, cards in _get_initial_hands(scenario).items():
        for card in cards:
            getattr(game, name).add_card(FlippableCard(card, face_up=scenario.is_face_up(card)))
    return game


def record_student_call(game: Any, method_name: str, answers: str = "") -> Recording:
    """Call a method of the student's `game`, with `answers` as the standard input."""
    try:
        return _record_call(getattr(game, method_name), answers, lambda: read_student_hands(game))
    except IndexError:
        # The traceback ends in deal_card, which is not at fault.
        fail_if(
            not read_property(game.deck, "cards"),
            "it dealt every card, and then dealt from the empty deck",
            hint="does a loop never stop?",
        )
        raise


@cache
def record_reference_call(scenario: Scenario, method_name: str) -> Recording:
    """Call a method of cardkit's game on `scenario`."""
    game = create_reference_game(scenario)
    method = getattr(game, method_name)
    return _record_call(method, scenario.answers, lambda: read_reference_hands(game))


def iterate_calls(
    context: MiniContext, method_name: str, scenarios: Iterable[Scenario]
) -> Iterator[tuple[Scenario, Recording, Recording]]:
    """Yield each scenario, the recording of the student's method, and that of cardkit's."""
    for scenario in scenarios:
        game = create_student_game(context, scenario)
        actual = record_student_call(game, method_name, scenario.answers)
        yield scenario, actual, record_reference_call(scenario, method_name)


def read_student_hands(game: Any) -> dict[str, list[str]]:
    """Return the card names of each hand of the student's game."""
    return {
        name: format_student_cards(read_property(getattr(game, name), "cards"))
        for name in HAND_NAMES
    }


def read_reference_hands(game: Any) -> dict[str, list[str]]:
    """Return the card names of each hand of cardkit's game."""
    return {
        name: [format_card(card.card, is_face_up=card.is_face_up) for card in getattr(game, name)]
        for name in HAND_NAMES
    }


def split_lines(text: str) -> list[str]:
    """Return the lines of `text` that are not blank, without trailing spaces."""
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def _get_initial_hands(scenario: Scenario) -> dict[str, tuple[Card, ...]]:
    return {"player_hand": scenario.player_cards, "house_hand": scenario.house_cards}


def _record_call(
    method: Callable[[], object], answers: str, read_hands: Callable[[], dict[str, list[str]]]
) -> Recording:
    output = FakeStream()
    scripted_input = _ScriptedInput(answers, output)
    original_stdin, sys.stdin = sys.stdin, scripted_input
    result, has_extra_prompt = None, False
    try:
        with redirect_stdout(output):
            result = method()
    except _EndOfAnswers:
        has_extra_prompt = True
    finally:
        sys.stdin = original_stdin
    text = output.getvalue()
    offsets = [0, *scripted_input.output_offsets, len(text)]
    outputs = [
        convert_to_symbols(re.sub(_TERMINAL_ESCAPE_PATTERN, "", text[start:end]))
        for start, end in pairwise(offsets)
    ]
    return Recording(result, outputs, answers[: len(outputs) - 1], has_extra_prompt, read_hands())
