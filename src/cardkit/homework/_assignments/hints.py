"""Suggest the likely fix for a beginner's mistake.

A hint depends on an exception's type and fields, on Python's own error messages, or on the
student's source code. It never depends on the wording of the grader's messages.
"""

import inspect
import re
from collections.abc import Iterator
from contextlib import contextmanager

from cardkit import IllegalStateError
from cardkit.homework._assignments.errors import SubmissionError, WrongCardsError, WrongValueError

ADD_PROPERTY_HINT = "put @property on the line above each getter's def."
_UNCALLED_METHOD_HINT = (
    "a method is used without being called. Add (), or add @property if the starter has it."
)
_MISSING_RETURN_HINT = "is a return missing? Printing a value does not return it."
_SUIT_SYMBOL_HINT = "copy the suits from the starter, since other symbols only look like them."
_WRONG_SUIT_SYMBOL = r"[♠♥♦♣\ufe0f]"
_ATTACHED_HINT_ATTRIBUTE = "_cardkit_hint"

# The first pattern that is found in Python's error message selects the hint.
_HINTS_BY_ERROR_MESSAGE = frozendict(
    {
        r"property '(\w+)' of .* has no setter": (
            r"\1 is a property, so self.\1 cannot be assigned. Store the data in self._\1, "
            "and have the property return that."
        ),
        r"'method'": _UNCALLED_METHOD_HINT,
        r"'(int|str|bool|\w*Card)' object is not callable": (
            "a property is used without parentheses, as in card.value."
        ),
        r"takes \d+ positional arguments? but": (
            "the call has more arguments than the def has parameters. For a method, the object "
            "before the dot counts as the first argument, self."
        ),
        r"has no attribute '(get_?\w+|isAce|isBust|addCard|resetDeck|drawCard)'": (
            r"there is no \1. Use the starter's names, which differ from Java's."
        ),
        r"'list' object has no attribute '(add|size|get|isEmpty|length)'": (
            "a Python list has cards.append(card), len(cards), cards[i] and cards.pop(i)."
        ),
        _WRONG_SUIT_SYMBOL: _SUIT_SYMBOL_HINT,
        r"type object '(\w+)' has no": r"\1 is the class itself; write \1() to create an instance.",
        r"NoneType": _MISSING_RETURN_HINT,
        r"has no attribute '(_\w+|cards|deck|\w+_hand)'": (
            r"give self.\1 its first value in __init__."
        ),
    }
)

# The methods that take no arguments, which beginners use without calling them.
_METHOD_NAMES = (
    *("flip", "add_52_cards", "shuffle", "reset_deck", "reveal_cards", "busted", "determine_value"),
    *("deal", "player_turn", "house_turn", "determine_outcome", "lower", "upper"),
)
_FIELD_NAMES = ("cards", "is_face_up", "player_hand", "house_hand")
# These mistakes raise no exception, so a report points to the line of source code that has one.
_HINTS_BY_SILENT_MISTAKE = frozendict(
    {
        r"""^[^#]* is (not )?(["']|other\.)""": (
            "compare strings with == or !=. `is` tests whether two values are the same object."
        ),
        rf"^[^#]*\.({'|'.join(_METHOD_NAMES)})\b(?! *\()": (
            r"\1 is a method, and does nothing without parentheses; write \1()."
        ),
    }
)


@contextmanager
def attach_hint(error_type: type[Exception], hint: str) -> Iterator[None]:
    """Attach `hint` to any `error_type` that the block raises."""
    try:
        yield
    except error_type as error:
        vars(error)[_ATTACHED_HINT_ATTRIBUTE] = hint
        raise


def find_error_hint(error: BaseException) -> str:
    """Return the hint for an exception, or "" if there is none."""
    if attached_hint := vars(error).get(_ATTACHED_HINT_ATTRIBUTE):
        return str(attached_hint)
    match error:
        case SubmissionError():
            return _find_assertion_hint(error)
        case RecursionError():
            return (
                "a function calls itself without end. A property such as suit must return a field "
                "with another name, such as self._suit."
            )
        case EOFError():
            return (
                "there is no keyboard input during grading. Move input() and your own test code "
                'under `if __name__ == "__main__":`.'
            )
        case SystemExit():
            return (
                "exit() ends the whole program. In a method, use return instead. Move your own "
                'test code under `if __name__ == "__main__":`.'
            )
        case NameError(name=name) if name in _METHOD_NAMES + _FIELD_NAMES:
            return f"to use a field or a method of this object, write self.{name}."
    if "IllegalState" in type(error).__name__ and not isinstance(error, IllegalStateError):
        return "raise the error that the starter imports: from cardkit import IllegalStateError"
    return _match_hint(_HINTS_BY_ERROR_MESSAGE, str(error))


def select_hint(error_hint: str, source_line: str) -> str:
    """Return the better of an exception's hint and the hint for the line that a report quotes."""
    if source_line.startswith("raise NotImplementedError"):
        return "replace that line with your own code, or delete it if your code is there already."
    if error_hint:
        return error_hint
    if re.search(_WRONG_SUIT_SYMBOL, source_line):
        return _SUIT_SYMBOL_HINT
    return _match_hint(_HINTS_BY_SILENT_MISTAKE, source_line)


def has_silent_mistake(source_line: str) -> bool:
    """Return whether a line of source code has a common mistake that raises no exception."""
    return bool(_match_hint(_HINTS_BY_SILENT_MISTAKE, source_line))


def is_not_callable_error(error: BaseException) -> bool:
    """Return whether `error` comes from calling a value, such as a property's result."""
    return isinstance(error, TypeError) and "not callable" in str(error)


def _find_assertion_hint(error: SubmissionError) -> str:
    match error:
        case SubmissionError(hint=hint) if hint:
            return hint
        case WrongValueError(actual=actual) if inspect.ismethod(actual):
            return ADD_PROPERTY_HINT
        case WrongValueError(actual=None):
            return _MISSING_RETURN_HINT
        case WrongValueError(expected="Spades" | "♤", actual="2" | "A"):
            return (
                "does __init__ take its parameters in the starter's order, and store each in its "
                "own field?"
            )
        case WrongCardsError(extra_cards=[extra_card, *_]):
            # The tests name a card as `Card(...)` if its rank or its suit is not a string.
            if extra_card.startswith("Card("):
                return "a card is created from two strings, such as '2' and not 2."
            if re.match(r"\w+[♤♡♢♧]|[A-Z]\w+ of [\dAJQK]", extra_card):
                return "pass Card its two arguments in the starter's order."
    return _SUIT_SYMBOL_HINT if re.search(_WRONG_SUIT_SYMBOL, str(error)) else ""


def _match_hint(hints_by_pattern: frozendict[str, str], text: str) -> str:
    for pattern, template in hints_by_pattern.items():
        if match := re.search(pattern, text):
            return match.expand(template)
    return ""
