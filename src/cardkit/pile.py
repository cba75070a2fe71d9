"""An ordered stack of cards, or of any other items."""

import operator
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from itertools import islice
from typing import Any, Protocol, Self, overload, override
lazy from copy import copy

from cardkit._core.builtin_shufflers import choose_shuffler, copy_shuffler, make_shuffled_list
from cardkit._core.formats import format_items, join_items
from cardkit._core.pydantic_mixin import PydanticMixin
from cardkit._support.validation import to_list
from cardkit.abc import AbstractCard
from cardkit.card import Card
from cardkit.errors import IllegalStateError, InvalidValueError
from cardkit.jokers import Joker
from cardkit.shuffling import Shuffler
lazy from cardkit._core.copying import copy_with
lazy from cardkit._core.dealing import check_card_count, deal_hands
lazy from cardkit._core.serialization import serialize_pile
lazy from cardkit._core.svg_renderer import render_cards
lazy from cardkit._core.text_search import make_text_search_error

__all__ = ["Pile"]

_MAX_RENDERED_CARDS = 500


class SupportsLessThan(Protocol):
    """A value that can be sorted without a key."""

    def __lt__(self, other: Any, /) -> bool: ...


class Pile[ItemT = Card](MutableSequence[ItemT], PydanticMixin):
    """A mutable sequence of cards, top first, with methods to draw, deal, cut and shuffle.

    It has a list's methods too, so `pop()` and `append` work at the bottom. Two piles are equal if
    they have equal cards in the same order. Iteration is over a snapshot, so a loop may change the
    pile. A call with an invalid argument changes nothing.

    If `shuffled` is true, the pile starts shuffled. A `seed` from 0 to 2**64 - 1 gives the same
    shuffles on every version of Python. Alternatively, a `shuffler` does the shuffling.

    >>> pile = Pile([1, 2, 3, 4, 5])
    >>> pile.cut(1)
    >>> pile.deal(2, each=2)
    [[2, 4], [3, 5]]
    >>> pile
    Pile([1])
    """

    def __init__(
        self,
        items: Iterable[ItemT] | None = None,
        *,
        shuffled: bool = False,
        seed: int | None = None,
        shuffler: Shuffler | None = None,
    ) -> None:
        self._shuffler = choose_shuffler(seed, shuffler)
        self._items: deque[ItemT] = deque(() if items is None else self._check_items(items))
        if shuffled:
            self.shuffle()

    # Drawing and dealing. All of these go through draw_card, so that an override takes effect.

    def draw_card(self) -> ItemT:
        """Remove and return the top card. Raise `IllegalStateError` if there is none."""
        try:
            return self._items.popleft()
        except IndexError:
            raise IllegalStateError(f"cannot draw from an empty {type(self).__name__}") from None

    def draw_cards(self, n: int) -> list[ItemT]:
        """Remove and return the top `n` cards. Raise `IllegalStateError` if fewer remain."""
        return [self.draw_card() for _ in range(check_card_count(n, len(self)))]

    def draw_all(self) -> list[ItemT]:
        """Remove and return every card, top first."""
        return self.draw_cards(len(self))

    def deal(self, num_hands: int, *, each: int) -> list[list[ItemT]]:
        """Deal `each` cards to `num_hands` hands, one card at a time, and return a list per hand.

        Raises `IllegalStateError` if too few cards remain.
        """
        return deal_hands(self.draw_cards, num_hands, each)

    # Reading and searching.

    @property
    def is_empty(self) -> bool:
        """Whether no cards remain."""
        return len(self) == 0

    @property
    def top(self) -> ItemT:
        """The top card, which stays in the pile. Raises `IllegalStateError` if there is none."""
        if not self._items:
            raise IllegalStateError(f"an empty {type(self).__name__} has no top card")
        return self._items[0]

    def peek(self, n: int) -> list[ItemT]:
        """Return the top `n` cards without removing them, or raise `IllegalStateError`."""
        return list(islice(self._items, check_card_count(n, len(self), "peek at")))

    @override
    def index(self, value: Any, start: int = 0, stop: int = sys.maxsize) -> int:
        """Return the index of `value` itself, or else of the topmost equal card.

        Raises `InvalidValueError` if there is neither.
        """
        return self._find_index(self._items, value, start, stop)

    @override
    def count(self, value: Any) -> int:
        """Return the number of cards equal to `value`."""
        if isinstance(value, str):
            self._check_text_search(value)
        return self._items.count(value)

    # Adding and removing.

    def put_top(self, items: Iterable[ItemT]) -> None:
        """Put `items` on top, in order, so that the first of them is drawn next."""
        self._items.extendleft(reversed(self._check_items(items)))

    def put_bottom(self, items: Iterable[ItemT]) -> None:
        """Put `items` at the bottom, in order, so that the last of them is drawn last."""
        self._items.extend(self._check_items(items))

    @override
    def extend(self, values: Iterable[ItemT]) -> None:
        """Put `values` at the bottom, as `put_bottom` does."""
        self._items.extend(self._check_items(values))

    @override
    def append(self, value: ItemT) -> None:
        """Put `value` at the bottom."""
        self._items.append(self._check_item(value))

    @override
    def insert(self, index: int, value: ItemT) -> None:
        """Insert `value` so that `index` cards are above it."""
        self._items.insert(index, self._check_item(value))

    @override
    def pop(self, index: int = -1) -> ItemT:
        """Remove and return the card at `index`, which is the bottom card by default."""
        try:
            item = self._items[index]
        except IndexError:
            raise self._make_index_error(index) from None
        del self._items[index]
        return item

    @override
    def remove(self, item: ItemT) -> None:
        """Remove `item` itself, or else the topmost equal card.

        Raises `InvalidValueError` if there is neither.
        """
        del self._items[self._find_index(self._items, item)]

    def remove_cards(self, cards: Iterable[ItemT]) -> None:
        """Remove one occurrence of each of `cards`, as `remove` does, or raise and remove none."""
        remaining_items = self._items.copy()
        for card in to_list("cards", cards):
            del remaining_items[self._find_index(remaining_items, card)]
        self._items = remaining_items

    @override
    def clear(self) -> None:
        """Remove every card."""
        self._items.clear()

    # Reordering and copying.

    def shuffle(self) -> None:
        """Put the remaining cards in a random order.

        Raises `InvalidValueError` if a custom shuffler loses or adds a card.
        """
        self._items = deque(make_shuffled_list(self._shuffler, self._items))

    def cut(self, n: int) -> None:
        """Move the top `n` cards to the bottom. Raise `IllegalStateError` if fewer remain."""
        self._items.rotate(-check_card_count(n, len(self), "cut"))

    @override
    def reverse(self) -> None:
        """Reverse the order of the cards."""
        self._items.reverse()

    @overload
    def sort[SortableT: SupportsLessThan](
        self: Pile[SortableT], key: None = None, *, reverse: bool = False
    ) -> None: ...
    @overload
    def sort(self, key: Callable[[ItemT], Any], *, reverse: bool = False) -> None: ...
    def sort(self, key: Callable[[Any], Any] | None = None, *, reverse: bool = False) -> None:
        """Sort stably by `key`, with the lowest on top unless `reverse`. Cards need a `key`."""
        items: list[Any] = list(self._items)
        try:
            items.sort(key=key, reverse=reverse)
        except TypeError as error:
            if key is None and self._contains_only_cards():
                raise TypeError(
                    "cards have no default order; pass key=ace_high, ace_low or by_suit"
                ) from error
            raise
        self._items = deque(items)

    def copy(self, *, seed: int | None = None, shuffler: Shuffler | None = None) -> Self:
        """Return a shallow copy. By default, a seeded pile's copy repeats its future shuffles.

        Pass a `seed` or a `shuffler` to give the copy different shuffles, as sampling needs.
        """
        if seed is None and shuffler is None:
            return copy(self)
        new_shuffler = choose_shuffler(seed, shuffler)
        # copy() must run, since a subclass may define __copy__, but need not clone a generator.
        duplicate = copy(copy_with(self, _shuffler=choose_shuffler(None, None)))
        duplicate._shuffler = new_shuffler
        return duplicate

    # The sequence protocol.

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[ItemT]:
        return iter(tuple(self._items))

    def __reversed__(self) -> Iterator[ItemT]:
        return reversed(tuple(self._items))

    def __contains__(self, item: object) -> bool:
        if item in self._items:
            return True
        if isinstance(item, str):
            self._check_text_search(item)
        return False

    @overload
    def __getitem__(self, index: int) -> ItemT: ...
    @overload
    def __getitem__(self, index: slice) -> list[ItemT]: ...
    def __getitem__(self, index: int | slice) -> ItemT | list[ItemT]:
        """Return the card at `index`, counted from the top, or a list of the cards in a slice."""
        if isinstance(index, slice):
            start, stop, step = index.indices(len(self))
            return list(islice(self._items, start, stop, step)) if step > 0 else list(self)[index]
        try:
            return self._items[index]
        except IndexError:
            raise self._make_index_error(index) from None

    @overload
    def __setitem__(self, index: int, value: ItemT) -> None: ...
    @overload
    def __setitem__(self, index: slice, value: Iterable[ItemT]) -> None: ...
    def __setitem__(self, index: int | slice, value: Any) -> None:
        if isinstance(index, slice):
            new_items, items = self._check_items(value), list(self._items)
            items[index] = new_items
            self._items = deque(items)
        else:
            self._items[self._check_index(index)] = self._check_item(value)

    def __delitem__(self, index: int | slice) -> None:
        if isinstance(index, slice):
            items = list(self._items)
            del items[index]
            self._items = deque(items)
        else:
            del self._items[self._check_index(index)]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pile):
            return NotImplemented
        return self._items == other._items

    def __add__(self, other: Pile[ItemT] | list[ItemT]) -> Pile[ItemT]:
        if not isinstance(other, Pile | list):
            return NotImplemented
        return Pile([*self, *other], shuffler=copy_shuffler(self._shuffler))

    def __mul__(self, times: int) -> Pile[ItemT]:
        return Pile(list(self) * times, shuffler=copy_shuffler(self._shuffler))

    __rmul__ = __mul__

    def __imul__(self, times: int) -> Self:
        # A list allocates all at once, so a huge product fails before anything changes.
        self._items = deque(list(self._items) * times)
        return self

    def __copy__(self) -> Self:
        return copy_with(self, _items=self._items.copy(), _shuffler=copy_shuffler(self._shuffler))

    # Text, SVG and pydantic.

    def __str__(self) -> str:
        return join_items(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({list(self)!r})"

    def __format__(self, spec: str) -> str:
        return format_items(self, spec)

    def _repr_svg_(self) -> str | None:
        can_render = len(self) <= _MAX_RENDERED_CARDS and all(map(_is_card_or_joker, self))
        return render_cards(self) if can_render else None  # For None, a notebook shows the repr.

    def _to_serializable(self, context: object) -> object:
        return serialize_pile(list(self), self._shuffler)

    @classmethod
    def _make_pydantic_schema(cls, handler: Any, item_type: Any = Card) -> Any:
        from cardkit._core.pydantic_schemas import make_pile_schema

        return make_pile_schema(cls, item_type, handler)

    # Validation. Deck overrides the first two, to accept only cards.

    def _check_item(self, item: ItemT) -> ItemT:
        return item

    def _check_items(self, items: Iterable[ItemT]) -> list[ItemT]:
        return to_list("items", items)

    def _contains_only_cards(self) -> bool:
        return bool(self._items) and all(map(_is_card_or_joker, self._items))

    def _check_text_search(self, text: str) -> None:
        if self._contains_only_cards():
            raise make_text_search_error(self, text)

    def _check_index(self, index: int) -> int:
        if not -len(self) <= operator.index(index) < len(self):
            raise self._make_index_error(index)
        return index

    def _make_index_error(self, index: int) -> IndexError:
        name = type(self).__name__
        return IndexError(f"index {index} is out of range: this {name} has {len(self)} cards")

    def _find_index(
        self, items: deque[ItemT], value: Any, start: int = 0, stop: int = sys.maxsize
    ) -> int:
        """Return the index in `items` of `value` itself, or else of the first equal item."""
        try:
            equal_index = items.index(value, start, stop)
        except ValueError:
            if isinstance(value, str):
                self._check_text_search(value)
            raise InvalidValueError(f"{value!r} is not in this {type(self).__name__}") from None
        if items[equal_index] is value:
            return equal_index
        # Equal cards may still differ, in which side is up or in a field such as an owner.
        _, stop, _ = slice(start, stop).indices(len(items))
        later_items = enumerate(islice(items, equal_index, stop), start=equal_index)
        return next((index for index, item in later_items if item is value), equal_index)


def _is_card_or_joker(item: object) -> bool:
    return isinstance(item, (AbstractCard, Joker))
