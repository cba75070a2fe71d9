"""The standard deck."""

from collections import deque
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, Self, overload, override
lazy import json
lazy from copy import copy

from cardkit._core.builtin_shufflers import choose_shuffler
from cardkit._pickle_migration import PickleMigrationMixin, get_public_class
from cardkit._support.validation import check_int
from cardkit.abc import AbstractCard, AbstractDeck
from cardkit.card import STANDARD_PACK, Card
from cardkit.errors import IllegalStateError
from cardkit.jokers import Joker
from cardkit.pile import Pile
from cardkit.shuffling import Shuffler
lazy from cardkit._card_validation import check_cards
lazy from cardkit._core.serialization import (
    DeckSave,
    check_serializable,
    parse_deck,
    serialize_deck,
)
lazy from cardkit.notation import get_cards_by_code

__all__ = ["Deck"]

_MAX_PACKS = 1000
_MAX_JOKERS = 100
_JOKER_PAIR = (Joker.RED, Joker.BLACK)


class Deck[CardT: AbstractCard | Joker = Card](
    Pile[CardT], AbstractDeck[CardT], PickleMigrationMixin
):
    """A `Pile` of cards that `reset_deck` can refill from its pack.

    `cards` replaces the standard 52, top first. `jokers` adds up to 100 jokers at the bottom,
    alternately red and black. `packs` repeats the result up to 1,000 times, using `copy.copy` for
    cards of a custom class. `shuffled`, `seed` and `shuffler` are as for `Pile`.

    Adding anything but a card raises `TypeError`. So does adding a joker, unless the pack has one.

    >>> deck = Deck()
    >>> deck.draw_cards(2)
    [Card('2', 'Spades'), Card('2', 'Hearts')]
    >>> print(deck)
    Deck has 50 cards
    >>> Deck(jokers=2)[-2:]
    [Joker.RED, Joker.BLACK]
    """

    # The overloads tell type checkers that only a deck with jokers can draw one.
    @overload
    def __init__(
        self,
        cards: Iterable[CardT] | None = None,
        *,
        packs: int = 1,
        jokers: Literal[0] = 0,
        shuffled: bool = False,
        seed: int | None = None,
        shuffler: Shuffler | None = None,
    ) -> None: ...
    @overload
    def __init__(
        self: Deck[Card | Joker],
        cards: None = None,
        *,
        packs: int = 1,
        jokers: int,
        shuffled: bool = False,
        seed: int | None = None,
        shuffler: Shuffler | None = None,
    ) -> None: ...
    @overload
    def __init__[PackCardT: AbstractCard | Joker](
        self: Deck[PackCardT | Joker],
        cards: Iterable[PackCardT],
        *,
        packs: int = 1,
        jokers: int,
        shuffled: bool = False,
        seed: int | None = None,
        shuffler: Shuffler | None = None,
    ) -> None: ...
    def __init__(
        self,
        cards: Iterable[Any] | None = None,
        *,
        packs: int = 1,
        jokers: int = 0,
        shuffled: bool = False,
        seed: int | None = None,
        shuffler: Shuffler | None = None,
    ) -> None:
        super().__init__(seed=seed, shuffler=shuffler)
        self._pack: tuple[CardT, ...] = _make_pack(cards, packs, jokers)
        self._is_pack_immutable = cards is None or set(map(type, self._pack)) <= {Card, Joker}
        self.reset_deck()
        if shuffled:
            self.shuffle()

    @override
    def reset_deck(self) -> None:
        """Restore the whole pack, unshuffled, with each `FlippableCard` facing as it first did.

        The shuffler is not reset, so a seeded deck continues with new shuffles.
        """
        self._items = deque(self._pack)
        self._copy_flippable_pack_cards()

    def to_json(self) -> str:
        """Save the pack, the remaining cards and the shuffler. Do not show the save to players.

        Raises `IllegalStateError` if the deck holds anything but plain `Card`s and jokers.
        """
        return serialize_deck(DeckSave(_get_codes(self._pack), _get_codes(self), self._shuffler))

    @classmethod
    def from_json(cls, text: str, *, shuffler: Shuffler | None = None) -> Self:
        """Restore a saved deck. If `shuffler` is given, it replaces the saved one.

        None of a subclass's code runs, and a subclass's own attributes are not part of the save.
        To type a deck with jokers, call `Deck[Card | Joker].from_json`.
        Raises `ParseError` for an invalid save, and `InvalidValueError` if the deck had a custom
        shuffler and `shuffler` is omitted.

        >>> deck = Deck(shuffled=True, seed=1)
        >>> Deck.from_json(deck.to_json()).top == deck.top
        True
        """
        save = parse_deck(text, shuffler)
        deck = object.__new__(cls)
        vars(deck).update(
            _shuffler=choose_shuffler(None, save.shuffler),
            _items=deque(get_cards_by_code(save.remaining_codes)),
            _pack=tuple(get_cards_by_code(save.pack_codes)),
            _is_pack_immutable=True,
        )
        return deck

    if TYPE_CHECKING:
        # The narrower parameter type lets a type checker report `"As" in deck`.
        def __contains__(self, card: AbstractCard | Joker | None) -> bool: ...  # type: ignore[override]

    def __copy__(self) -> Self:
        duplicate = super().__copy__()
        duplicate._copy_flippable_pack_cards()
        return duplicate

    def __str__(self) -> str:
        return AbstractDeck.__str__(self)  # Pile.__str__ would reveal every card.

    def __repr__(self) -> str:
        return f"<{self}>"

    def _copy_flippable_pack_cards(self) -> None:
        """Replace each flippable card in the pack with a copy that no other code can flip."""
        if not self._is_pack_immutable:
            self._pack = tuple(
                [copy(card) if hasattr(card, "is_face_up") else card for card in self._pack]
            )

    @override
    def _check_item(self, item: CardT) -> CardT:
        return item if type(item) is Card else self._check_items([item])[0]

    @override
    def _check_items(self, items: Iterable[CardT]) -> list[CardT]:
        cards = check_cards(items, allow_jokers=True)
        if _has_joker(cards) and not _has_joker(self._pack):
            raise TypeError("expected a card, not Joker; for jokers, make a Deck(jokers=2)")
        return cards

    @override
    def _contains_only_cards(self) -> bool:
        return True

    @override
    def _to_serializable(self, context: object) -> object:
        check_serializable(self._shuffler)
        return json.loads(self.to_json())

    @classmethod
    @override
    def _make_pydantic_schema(cls, handler: Any, item_type: Any = Card) -> Any:
        from cardkit._core.pydantic_schemas import make_deck_schema

        return make_deck_schema(cls, item_type, lambda deck: [*deck._pack, *deck])


def _has_joker(cards: Iterable[object]) -> bool:
    return Joker in map(type, cards)


def _make_pack(cards: Iterable[Any] | None, pack_count: int, joker_count: int) -> tuple[Any, ...]:
    pack_count = check_int("packs", pack_count, 1, _MAX_PACKS)
    joker_count = check_int("jokers", joker_count, 0, _MAX_JOKERS)
    jokers = (_JOKER_PAIR * joker_count)[:joker_count]
    if cards is None:
        return (STANDARD_PACK + jokers) * pack_count
    first_pack = (*check_cards(cards, allow_jokers=True), *jokers)
    # A card of another class may be mutable, so each pack needs its own copy.
    repeated_cards = first_pack * (pack_count - 1)
    return (*first_pack, *[card if type(card) is Card else copy(card) for card in repeated_cards])


def _get_codes(cards: Iterable[Any]) -> list[str]:
    for card in cards:
        if type(card) is not Card and get_public_class(card) not in (Card, Joker):
            raise IllegalStateError(
                f"a save can hold only Cards and jokers, not a {type(card).__name__}; use pickle"
            )
    return [format(card, "code") for card in cards]
