"""Cards that lie face up or face down."""

from collections.abc import Mapping
from typing import Any, Never, cast, overload, override

from cardkit._core.formats import FACE_DOWN, split_spec
from cardkit._core.pydantic_mixin import PydanticMixin
from cardkit._pickle_migration import PickleMigrationMixin
from cardkit._support.validation import make_type_error
from cardkit.abc import AbstractCard
from cardkit.card import Card
from cardkit.errors import IllegalStateError
from cardkit.hand import Hand
from cardkit.ranks import Rank
from cardkit.suits import Suit
lazy from cardkit._card_validation import check_card

__all__ = ["FlippableCard", "FlippableHand"]


class _EncoderGuard:
    """An attribute on which an encoder that walks `vars()` fails, instead of revealing a card.

    FastAPI uses such an encoder for a route with no return type. It tries `dict()` on each value,
    which calls `keys`, and then `vars()`, which fails since this class has no `__dict__`.
    """

    __slots__ = ()

    def keys(self) -> Never:
        raise TypeError(
            "encoding a FlippableCard's attributes could reveal it; "
            'serialize it with pydantic and context={"face_down": "hide"}'
        )

    def __reduce__(self) -> str:
        return "_ENCODER_GUARD"  # Copies and pickles share the one instance.


_ENCODER_GUARD = _EncoderGuard()


class FlippableCard[CardT: AbstractCard = Card](AbstractCard, PydanticMixin, PickleMigrationMixin):
    """A wrapper that makes any card face up or face down.

    A face-down card still scores, but its text, its SVG and pydantic's output do not reveal it.

    >>> card = FlippableCard(Card("K", "Clubs"))
    >>> str(card), card.blackjack_score
    ('face-down card', 10)
    >>> card.flip()
    >>> str(card)
    'K of Clubs'
    """

    @overload
    def __init__(self, card: FlippableCard[CardT], *, face_up: bool = False) -> None: ...
    @overload
    def __init__(self, card: CardT, *, face_up: bool = False) -> None: ...
    def __init__(self, card: AbstractCard, *, face_up: bool = False) -> None:
        self._encoder_guard = _ENCODER_GUARD
        # Wrappers do not nest, since an inner face-down card would hide an outer face-up one.
        inner_card = card._card if isinstance(card, FlippableCard) else check_card(card)
        self._card: CardT = cast(CardT, inner_card)
        self._is_face_up = bool(face_up)

    @property
    def card(self) -> CardT:
        """The wrapped card, even if it is face down."""
        return self._card

    @property
    @override
    def rank(self) -> Rank:
        """The wrapped card's `rank`, even if it is face down."""
        return self._card.rank

    @property
    @override
    def suit(self) -> Suit:
        """The wrapped card's `suit`, even if it is face down."""
        return self._card.suit

    @property
    @override
    def value(self) -> str:
        """The wrapped card's `value`, even if it is face down."""
        return self._card.value

    @property
    @override
    def blackjack_score(self) -> int:
        """The wrapped card's `blackjack_score`, even if it is face down."""
        return self._card.blackjack_score

    @property
    @override
    def is_ace(self) -> bool:
        """The wrapped card's `is_ace`, even if it is face down."""
        return self._card.is_ace

    @property
    def is_face_up(self) -> bool:
        """Whether the card is face up."""
        return self._is_face_up

    def flip(self) -> None:
        """Turn the card over."""
        self._is_face_up = not self._is_face_up

    def __str__(self) -> str:
        return str(self._card) if self._is_face_up else FACE_DOWN["name"]

    def __repr__(self) -> str:
        if self._is_face_up:
            return f"{type(self).__name__}({self._card!r}, face_up=True)"
        return f"<{self}>"

    def __format__(self, spec: str) -> str:
        if self._is_face_up:
            return format(self._card, spec)
        padding, format_name = split_spec(spec)
        return format(FACE_DOWN[format_name] if format_name else str(self), padding)

    def __setstate__(self, state: Any) -> None:
        self._encoder_guard = _ENCODER_GUARD  # A stored pickle may lack it.
        super().__setstate__(state)

    def _to_serializable(self, context: object) -> dict[str, object]:
        face_down_mode = context.get("face_down") if isinstance(context, Mapping) else None
        if self._is_face_up or face_down_mode == "reveal":
            return {"card": self._card, "face_up": self._is_face_up}
        if face_down_mode == "hide":
            return {"card": None, "face_up": False}
        raise IllegalStateError(
            'to serialize a face-down card, pass context={"face_down": "reveal"} for storage, '
            'or context={"face_down": "hide"} for a client'
        )

    @classmethod
    def _make_pydantic_schema(cls, handler: Any, card_type: Any = Card) -> Any:
        from cardkit._core.pydantic_schemas import make_flippable_card_schema

        return make_flippable_card_schema(cls, card_type, handler)


class FlippableHand(Hand[FlippableCard[Any]]):
    """A hand whose cards may be face down. They may wrap cards of any class."""

    @override
    def add_card(self, card: FlippableCard[Any]) -> None:
        """Append `card` to the hand, without flipping it."""
        if not isinstance(card, FlippableCard):
            raise make_type_error("a card in a FlippableHand", "a FlippableCard", card)
        super().add_card(card)

    @property
    @override
    def dealer_showing(self) -> FlippableCard[Any]:
        """The second card, unless that is face down and another is face up: then the first such."""
        second_card = super().dealer_showing
        return next((card for card in (second_card, *self) if card.is_face_up), second_card)

    def reveal_cards(self) -> None:
        """Turn every card face up."""
        for card in self:
            if not card.is_face_up:
                card.flip()

    @classmethod
    @override
    def _make_pydantic_schema(cls, handler: Any, card_type: Any = FlippableCard) -> Any:
        return super()._make_pydantic_schema(handler, card_type)
