"""The context of a mini project test, which a submission may pass with symbols or letters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardkit import Card
from cardkit.homework._assignments.assignment import GradingContext
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.introspection import (
    alias_misnamed_fields,
    copy_string,
    make_card_factory,
)
from cardkit.homework._assignments.mini.notation import CARD_FIELDS, SUIT_LETTERS, SUIT_SYMBOLS

type Check = Callable[[MiniContext], None]


@dataclass
class MiniContext(GradingContext):
    """A `GradingContext` that creates the student's cards, with `suits` as the four suits."""

    suits: str

    def create_card(self, reference: Card, *, is_face_up: bool = False) -> Any:
        """Return the student's version of `reference`, with any misnamed field aliased."""
        card = self.call_card_constructor(reference)
        alias_misnamed_fields(card, CARD_FIELDS)
        if is_face_up:
            card.flip()
        return card

    def call_card_constructor(self, reference: Card) -> Any:
        """Return the student's version of `reference`, exactly as their constructor leaves it."""
        suit = self.suits[SUIT_LETTERS.index(reference.suit[0])]
        return self._card_factory(suit, copy_string(reference.rank))

    @cached_property
    def _card_factory(self) -> Callable[[str, str], Any]:
        return make_card_factory(self.classes["Card"], is_suit_first=True)


def run_with_either_suits(check: Check, context: GradingContext) -> None:
    """Pass if `check` passes with the suits' symbols, or else with their letters."""
    errors = {}
    for suits in (SUIT_SYMBOLS, SUIT_LETTERS):
        try:
            return check(MiniContext(**vars(context), suits=suits))
        except Exception as error:
            errors[suits] = error
    # Report a wrong result if there is one: an exception may only reject that form of suit.
    suits = max(errors, key=lambda suits: isinstance(errors[suits], SubmissionError))
    return check(MiniContext(**vars(context), suits=suits))
