"""The standard playing card."""

from functools import lru_cache
from typing import Any, Self, cast, override

from cardkit._core.pydantic_mixin import PydanticMixin
from cardkit._pickle_migration import CardMigrationMixin
from cardkit.abc import AbstractCard
from cardkit.ranks import RANK_ORDINALS, Rank
from cardkit.suits import Suit
lazy from cardkit._card_subclasses import NonInternedCard
lazy from cardkit._core.card_parser import parse_code
lazy from cardkit._spellings import check_not_swapped, parse_rank, parse_suit

__all__ = ["Card"]

_OMITTED: Any = sentinel("_OMITTED")


class Card(AbstractCard, PydanticMixin, CardMigrationMixin):
    """An immutable card, made from a `Rank` and a `Suit`, or from any spelling of them.

    A rank may also be a number: 1 and 14 are the ace, and 11 to 13 are the jack, queen and king.
    Raises `InvalidValueError` for an unknown rank or suit.

    >>> card = Card("ten", "♥")
    >>> card
    Card('10', 'Hearts')
    >>> f"{card} / {card:name} / {card:code} / {card:symbol}"
    '10 of Hearts / Ten of Hearts / Th / 10♥'
    """

    # The 52 cards are interned: Card("A", "s") always returns the same instance. Equality is then
    # identity, so `==`, `in` and `index` run in C, and derived values are computed only once.
    # A card of another class is compared by that class's reflected `__eq__`. An instance of a
    # subclass is not interned, so each subclass gets NonInternedCard as a base, which undoes this.
    # It has no cached values either, so a call such as `Card.__str__(self)` falls back to super().

    __slots__ = ("_cached_hash", "_cached_text", "_is_ace", "_ordinal", "_points", "_rank", "_suit")
    _cached_hash: int
    _cached_text: str
    _is_ace: bool
    _ordinal: int
    _points: int

    def __new__(cls, rank: Rank | str | int = _OMITTED, suit: Suit | str = _OMITTED) -> Self:
        """Return the interned card."""
        if cls is not Card:
            NonInternedCard.insert_before(Card, cls)  # A mixin can suppress __init_subclass__.
            return object.__new__(cls)
        if rank is _OMITTED or suit is _OMITTED:
            return object.__new__(cls)  # for a stored pickle; otherwise __init__ raises
        try:
            return _find_cached_card(rank, suit)  # type: ignore[return-value]
        except TypeError:  # The cache's error for a list would not name the argument.
            return _find_interned_card(rank, suit)  # type: ignore[return-value]

    def __init__(self, rank: Rank | str | int, suit: Suit | str) -> None:
        if type(self) is not Card:
            card = Card(rank, suit)
            self._rank: Rank = card.rank
            self._suit: Suit = card.suit

    def __init_subclass__(cls, **kwargs: Any) -> None:
        NonInternedCard.insert_before(Card, cls)
        super().__init_subclass__(**kwargs)

    @property
    @override
    def rank(self) -> Rank:
        """The card's rank."""
        return self._rank

    @property
    @override
    def suit(self) -> Suit:
        """The card's suit."""
        return self._suit

    @property
    @override
    def blackjack_score(self) -> int:
        """The card's points: its number, 10 for a face card and 1 for an ace."""
        try:
            return self._points
        except AttributeError:
            return super().blackjack_score

    @property
    @override
    def is_ace(self) -> bool:
        """Whether the card is an ace."""
        try:
            return self._is_ace
        except AttributeError:
            return super().is_ace

    __eq__ = object.__eq__

    def __hash__(self) -> int:
        try:
            return self._cached_hash
        except AttributeError:
            return super().__hash__()

    def __str__(self) -> str:
        try:
            return self._cached_text
        except AttributeError:
            return super().__str__()

    def __format__(self, spec: str) -> str:
        return _format_interned_card(self, spec) if type(self) is Card else super().__format__(spec)

    def __replace__(self, **changes: Any) -> Self:
        return cast(Self, Card(**{"rank": self.rank, "suit": self.suit} | changes))

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> str | tuple[Any, ...]:
        return Card, (str(self.rank), str(self.suit))

    def _to_serializable(self, context: object) -> str:
        return format(self, "code")

    @classmethod
    def _make_pydantic_schema(cls, handler: Any) -> Any:
        from cardkit._core.pydantic_schemas import CARD_CODE_SCHEMA, make_text_schema

        def parse_text(text: str) -> Card:
            return CARD_BY_CODE.get(text) or CARD_BY_CODE[parse_code(text)]

        return make_text_schema(cls, parse_text, CARD_CODE_SCHEMA)


def _create_interned_card(rank: Rank, suit: Suit) -> Card:
    card = object.__new__(Card)
    card._rank, card._suit = rank, suit
    card._ordinal = RANK_ORDINALS[rank]
    uncached: Any = super(Card, card)
    card._points, card._is_ace = uncached.blackjack_score, uncached.is_ace
    card._cached_hash, card._cached_text = uncached.__hash__(), uncached.__str__()
    return card


def _find_interned_card(rank: Rank | str | int, suit: Suit | str) -> Card:
    check_not_swapped(rank, suit)
    return _CARD_BY_FIELDS[parse_rank(rank), parse_suit(suit)]


_find_cached_card = lru_cache(maxsize=1024, typed=True)(_find_interned_card)
_format_interned_card = lru_cache(maxsize=1024)(AbstractCard.__format__)

STANDARD_PACK = tuple(_create_interned_card(rank, suit) for rank in Rank for suit in Suit)
CARD_BY_CODE = {format(card, "code"): card for card in STANDARD_PACK}
_CARD_BY_FIELDS = {(str(card.rank), str(card.suit)): card for card in STANDARD_PACK}
