"""The standard blackjack hand."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, overload, override

from cardkit._core.pydantic_mixin import PydanticMixin
from cardkit._core.scoring import choose_best_total, compute_soft_total
from cardkit._pickle_migration import PickleMigrationMixin
from cardkit._support.validation import to_list
from cardkit.abc import AbstractCard, AbstractHand
from cardkit.card import Card
from cardkit.jokers import Joker
lazy from cardkit._card_validation import check_card
lazy from cardkit._core.copying import copy_with
lazy from cardkit.notation import parse_cards

__all__ = ["Hand"]


class Hand[CardT: AbstractCard = Card](
    AbstractHand[CardT], Sequence[CardT], PydanticMixin, PickleMigrationMixin
):
    """A sequence of cards, in the order in which they were added, with blackjack scores.

    Two hands are equal if they have equal cards in the same order.

    >>> hand = Hand([Card("A", "Hearts"), Card("A", "Diamonds")])
    >>> hand.add_card(Card("9", "Hearts"))
    >>> hand.hard_score, hand.soft_score, hand.score
    (11, 21, 21)
    >>> print(hand)
    A of Hearts, A of Diamonds, 9 of Hearts
    """

    def __init__(self, cards: Iterable[CardT] | None = None) -> None:
        self._cards: list[CardT] = []
        if cards is not None:
            for card in to_list("cards", cards):
                self.add_card(card)

    @override
    def add_card(self, card: CardT) -> None:
        """Append `card` to the hand. Raises `TypeError` if it is not a card."""
        if type(card) is not Card:  # A plain Card is always valid.
            check_card(card)
        self._cards.append(card)

    @property
    @override
    def score(self) -> int:
        """The best total: the soft score if it is at most 21, and otherwise the hard score."""
        if type(self) is not Hand:
            return super().score  # A subclass may override hard_score or soft_score.
        # One pass over the cards is faster than the three that reading both properties takes.
        hard_total, has_ace = 0, False
        for card in self._cards:
            hard_total += card.blackjack_score
            has_ace = has_ace or card.is_ace
        return choose_best_total(hard_total, compute_soft_total(hard_total, has_ace))

    @override
    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Return the index of the first card equal to `value`, or raise `ValueError`."""
        self._check_search(value)
        return self._cards.index(value, start, len(self._cards) if stop is None else stop)

    @override
    def count(self, value: Any) -> int:
        """Return the number of cards equal to `value`."""
        self._check_search(value)
        return self._cards.count(value)

    # The narrower parameter type lets a type checker report `"As" in hand`.
    def __contains__(self, card: AbstractCard | Joker | None) -> bool:  # type: ignore[override]
        self._check_search(card)
        return card in self._cards

    def __iter__(self) -> Iterator[CardT]:
        return iter(self._cards)

    def __reversed__(self) -> Iterator[CardT]:
        return reversed(self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    @overload
    def __getitem__(self, index: int) -> CardT: ...
    @overload
    def __getitem__(self, index: slice) -> list[CardT]: ...
    def __getitem__(self, index: int | slice) -> CardT | list[CardT]:
        """Return the card at `index`, or a list of the cards in a slice."""
        return self._cards[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hand):
            return NotImplemented
        return self._cards == other._cards

    def __copy__(self) -> Self:
        return copy_with(self, _cards=self._cards.copy())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._cards!r})"

    def _to_serializable(self, context: object) -> list[CardT]:
        return list(self)

    @classmethod
    def _make_pydantic_schema(cls, handler: Any, card_type: Any = Card) -> Any:
        from cardkit._core.pydantic_schemas import iter_classes, make_hand_schema

        holds_plain_cards = set(iter_classes(card_type)) == {Card}
        return make_hand_schema(cls, card_type, handler, parse_cards if holds_plain_cards else None)
