"""A correct version of HW8's `Card`, whose members replace a student's failed ones."""

from cardkit import Deck, Suit
from cardkit.homework._interfaces import HW8Card

_SUITS = frozenset(Suit)
_SCORES_BY_VALUE = frozendict({card.value: card.blackjack_score for card in Deck()})


class ReferenceCard(HW8Card):
    """A correct `Card`. See `patch_class` for `STATE` and `FIELDS`."""

    STATE = frozenset(["__init__", "value", "suit"])
    FIELDS: frozendict[str, type] = frozendict()
    # These class attributes hide the read-only properties of the student's class.
    value = suit = ""

    def __init__(self, *args: str, **kwargs: str) -> None:
        # The student's deck passes the two strings in the order of the student's own card.
        strings = [*args, *kwargs.values()][:2]
        self.value, self.suit = sorted(strings, key=_SUITS.__contains__)

    @property
    def blackjack_score(self) -> int:
        """The card's points, with 1 for an ace."""
        return _SCORES_BY_VALUE[self.value]

    @property
    def is_ace(self) -> bool:
        """Whether the card is an ace."""
        return self.value == "A"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and str(self) == str(other)

    def __str__(self) -> str:
        return f"{self.value} of {self.suit}"
