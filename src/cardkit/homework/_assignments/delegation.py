"""Detect a submission that delegates the member under test to cardkit's own class."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

from cardkit import Card, Deck, Hand
from cardkit._conformance import HandCase
from cardkit.homework._assignments.assignment import GradedTest
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.introspection import is_from_cardkit
from cardkit.homework._interfaces import HW8Card, HW8Deck, HW8Hand

# Each of cardkit's classes, and the members that students must implement themselves.
_MONITORED_MEMBERS: frozendict[str, tuple[type, frozenset[str]]] = frozendict(
    Card=(Card, HW8Card.__abstractmethods__),
    Hand=(Hand, HW8Hand.__abstractmethods__),
    Deck=(Deck, HW8Deck.__abstractmethods__),
)


@contextmanager
def forbid_delegation(test: GradedTest) -> Iterator[None]:
    """Raise `SubmissionError` in the block if the member under test uses cardkit's version."""
    cardkit_class, member_names = _MONITORED_MEMBERS.get(test.class_name, (object, frozenset()))
    with ExitStack() as stack:
        for owner in filter(is_from_cardkit, cardkit_class.__mro__):
            for name in vars(owner).keys() & member_names:
                original = vars(owner)[name]
                stack.callback(setattr, owner, name, original)
                setattr(owner, name, _AccessMonitor(original, name, test.member_name))
        yield


class _AccessMonitor:
    """A descriptor that wraps one of cardkit's members, and checks the caller of each access."""

    def __init__(self, original: Any, name: str, tested_member_name: str) -> None:
        self._original = original
        self._name = name
        self._tested_member_name = tested_member_name

    def __get__(self, instance: object, owner: type) -> Any:
        if type(instance) is not HandCase and _is_student_frame(caller := sys._getframe(1)):
            student_function_names = [
                frame.f_code.co_name
                for frame, _ in traceback.walk_stack(caller)
                if _is_student_frame(frame)
            ]
            if self._tested_member_name in (self._name, *student_function_names):
                raise SubmissionError(
                    "this code calls cardkit's own class, which earns no points. Write your own."
                )
        return self._original.__get__(instance, owner)

    def __set__(self, instance: object, value: object) -> None:
        self._original.__set__(instance, value)


def _is_student_frame(frame: FrameType) -> bool:
    return not (frame.f_globals.get("__package__") or "").startswith("cardkit")
