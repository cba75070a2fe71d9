"""The checks on `BlackjackGame.determine_outcome`, against cardkit's game on the same hands."""

import re
from contextlib import suppress
lazy import difflib

from cardkit.homework._assignments.assertions import assert_equal, fail_if
from cardkit.homework._assignments.mini import scenarios
from cardkit.homework._assignments.mini.context import MiniContext
from cardkit.homework._assignments.mini.game_driver import (
    create_student_game,
    iterate_calls,
    record_reference_call,
    record_student_call,
)
from cardkit.homework._assignments.mini.scenarios import Scenario

_OUTCOME_MESSAGES = (
    "Your hand's a bust...",
    "The house's hand's a bust!",
    "Congrats, you won!",
    "Aww, the house won.",
    "Tie!",
)
# A line that is at least this similar to a message is that message, possibly with a typo.
_MIN_MESSAGE_SIMILARITY = 0.85
# How a reworded message announces each result of `determine_outcome`.
_PLAYER = r"\b(you|player)('ve| have| has)?"
_HOUSE = r"\b(house|dealer)( has)?"
_WINS = r"(wins?|won)\b(?!:)"  # "House wins: 0" is a tally.
_LOSES = r"(loses?|lost)\b"
_PATTERNS_BY_RESULT = frozendict(
    {
        1: f"{_PLAYER} {_WINS}|{_HOUSE} {_LOSES}",
        0: r"\b(tied?|a draw|push)\b",
        -1: f"{_HOUSE} {_WINS}|{_PLAYER} {_LOSES}",
    }
)


def check_outcome(context: MiniContext, *, message: str) -> None:
    """Check the result and the verdict of each round whose first outcome line is `message`."""
    rounds = [
        scenario
        for scenario in scenarios.make_finished_rounds()
        if record_reference_call(scenario, "determine_outcome").lines[0] == message
    ]
    accepted_outputs = []
    for scenario, actual, expected in iterate_calls(context, "determine_outcome", rounds):
        assert_equal(actual.result, int(expected.result))
        lines = actual.message_lines
        if lines == expected.lines or lines in accepted_outputs:
            continue
        is_correct = _has_expected_messages(lines, expected.lines) and _is_result_announced(
            context, lines, int(expected.result)
        )
        context.begin_case(str(scenario))
        fail_if(not is_correct, f"expected it to print {expected.lines}, got {actual.lines}")
        accepted_outputs.append(lines)


def check_outcome_messages(context: MiniContext) -> None:
    """Check the exact text of each outcome."""
    for _, actual, expected in iterate_calls(context, "determine_outcome", _select_sample_rounds()):
        fail_if(
            actual.message_lines != expected.lines,
            f"expected it to print {expected.lines}, got {actual.lines}",
        )


def _select_sample_rounds() -> list[Scenario]:
    """Return one finished round for each message."""
    rounds_by_message: dict[str, Scenario] = {}
    for scenario in scenarios.make_finished_rounds():
        message = record_reference_call(scenario, "determine_outcome").lines[0]
        rounds_by_message.setdefault(message, scenario)
    return list(rounds_by_message.values())


def _is_result_announced(context: MiniContext, lines: list[str], result: int) -> bool:
    """Return False if reworded `lines` name another winner, or are printed for another result."""
    announced_results = {
        candidate
        for candidate, pattern in _PATTERNS_BY_RESULT.items()
        if re.search(pattern, "\n".join(lines), re.IGNORECASE)
    }
    if announced_results:
        # A tie's message may mention a winner, as in "neither you nor the house wins".
        return result in announced_results and (result == 0 or -result not in announced_results)
    for scenario in _select_sample_rounds():
        if int(record_reference_call(scenario, "determine_outcome").result) != result:
            with suppress(Exception):  # That round has its own test.
                game = create_student_game(context, scenario)
                if record_student_call(game, "determine_outcome").message_lines == lines:
                    return False
    return True


def _has_expected_messages(actual_lines: list[str], expected_lines: list[str]) -> bool:
    """Return False if the lines omit one of the handout's messages, or have another outcome's."""
    matches_by_line = [
        difflib.get_close_matches(line, _OUTCOME_MESSAGES, n=1, cutoff=_MIN_MESSAGE_SIMILARITY)
        for line in actual_lines
    ]
    recognized_messages = {message for matches in matches_by_line for message in matches}
    if all(matches_by_line):
        return recognized_messages == set(expected_lines)
    return recognized_messages <= set(expected_lines)
