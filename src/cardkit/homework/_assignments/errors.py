"""The exceptions that report a mistake in a submission."""

from collections.abc import Sequence

from cardkit import CardkitError


class SubmissionError(CardkitError):
    """The submission is incorrect. The message describes the mistake, and `hint` the likely fix.

    `member_name` is the member that has the mistake, if that is not the member under test.
    """

    def __init__(self, message: str, *, hint: str = "", member_name: str = "") -> None:
        super().__init__(message)
        self.hint = hint
        self.member_name = member_name


class WrongValueError(SubmissionError):
    """The submission produced `actual`. `expected` is None if several values are correct."""

    def __init__(self, message: str, *, actual: object, expected: object = None) -> None:
        super().__init__(message)
        self.actual = actual
        self.expected = expected


class WrongCardsError(SubmissionError):
    """A collection has the wrong cards. `extra_cards` names those that do not belong in it."""

    def __init__(self, message: str, *, extra_cards: Sequence[str]) -> None:
        super().__init__(message)
        self.extra_cards = extra_cards
