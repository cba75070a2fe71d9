"""The abstract card, hand and deck, which mirror Java's HW8Card, HW8Hand and HW8Deck.

As in `collections.abc`, a subclass implements the abstract members and inherits the rest.
The base classes also reject common mistakes in a subclass, such as a missing `@property`.
"""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import islice, product
from typing import Any, Generic, TypeVar

from cardkit._core.abstract_members import property_or_field
from cardkit._core.card_fields import get_rank_and_suit
from cardkit._core.formats import CARD_FORMATS, format_items, format_padded, join_items, split_spec
from cardkit._core.scoring import (
    MAX_SCORE,
    POINTS_BY_RANK,
    choose_best_total,
    compute_soft_total,
    is_natural,
)
from cardkit._core.subclass_validation import CardInterface, Interface
from cardkit.errors import IllegalStateError
from cardkit.jokers import Joker
from cardkit.ranks import Rank
from cardkit.suits import Suit
lazy from cardkit._core.dealing import check_card_count, deal_hands
lazy from cardkit._core.svg_renderer import render_cards
lazy from cardkit._core.text_search import make_text_search_error
lazy from cardkit._spellings import parse_rank

__all__ = ["AbstractCard", "AbstractDeck", "AbstractHand"]

# A card's hash is its index in a new deck. The hash of a str would differ between processes.
_HASHES = frozendict({fields: index for index, fields in enumerate(product(Rank, Suit))})


class AbstractCard(CardInterface):
    """A playing card. Implement `rank` and `suit`, as properties, annotated attributes or fields.

    Cards of any class are equal, and have the same hash, when their ranks and suits match.
    Using a card whose rank or suit has another spelling, such as `"Ace"`, raises `TypeError`.
    """

    __slots__ = ()
    __match_args__ = ("rank", "suit")

    # These two are abstract properties that an attribute or a dataclass field also satisfies.
    @property_or_field
    @abstractmethod
    def rank(self) -> Rank:
        """The card's rank."""

    @property_or_field
    @abstractmethod
    def suit(self) -> Suit:
        """The card's suit."""

    @property
    def value(self) -> str:
        """The rank as a plain `str`, such as `"2"`, `"10"` or `"A"`."""
        rank, _ = get_rank_and_suit(self)
        return str(rank)

    @property
    def blackjack_score(self) -> int:
        """The card's points: its number, 10 for a face card and 1 for an ace."""
        rank, _ = get_rank_and_suit(self)
        return POINTS_BY_RANK[rank]

    @property
    def is_ace(self) -> bool:
        """Whether the card is an ace."""
        rank, _ = get_rank_and_suit(self)
        return rank is Rank.ACE

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, AbstractCard):
            return NotImplemented
        return get_rank_and_suit(self) == get_rank_and_suit(other)

    def __hash__(self) -> int:
        return _HASHES[get_rank_and_suit(self)]

    def __str__(self) -> str:
        rank, suit = get_rank_and_suit(self)
        return f"{rank} of {suit}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.rank)!r}, {str(self.suit)!r})"

    def __format__(self, spec: str) -> str:
        padding, format_name = split_spec(spec)  # such as ">4" and "symbol"
        text = CARD_FORMATS[format_name](*get_rank_and_suit(self)) if format_name else str(self)
        return format(text, padding)

    def _repr_svg_(self) -> str:
        return render_cards([self])


# The default is Any, so that a bare AbstractHand accepts a hand of any class of card.
class AbstractHand[CardT: AbstractCard = Any](Interface):
    """A blackjack hand. Implement `add_card`, `__iter__` and `__len__`."""

    __slots__ = ()

    @abstractmethod
    def add_card(self, card: CardT) -> None:
        """Append `card` to the hand."""

    @abstractmethod
    def __iter__(self) -> Iterator[CardT]:
        """Yield the cards in the order in which they were added."""

    @abstractmethod
    def __len__(self) -> int:
        """Return the number of cards."""

    @property
    def hard_score(self) -> int:
        """The total with every ace counted as 1."""
        total = 0
        for card in self:
            total += card.blackjack_score
        return total

    @property
    def soft_score(self) -> int:
        """The total with the first ace counted as 11, even if that is over 21."""
        return compute_soft_total(self.hard_score, any(card.is_ace for card in self))

    @property
    def score(self) -> int:
        """The best total: the soft score if it is at most 21, and otherwise the hard score."""
        return choose_best_total(self.hard_score, self.soft_score)

    @property
    def is_bust(self) -> bool:
        """Whether every possible total is over 21."""
        return self.score > MAX_SCORE

    @property
    def is_soft(self) -> bool:
        """Whether `score` counts an ace as 11."""
        return self.score != self.hard_score

    @property
    def is_blackjack(self) -> bool:
        """Whether the hand scores 21 with exactly two cards."""
        return is_natural(self.score, len(self))

    @property
    def num_cards(self) -> int:
        """The number of cards."""
        return len(self)

    @property
    def dealer_showing(self) -> CardT:
        """The second card, which a dealer shows. Raises `IllegalStateError` if there is none."""
        if len(self) < 2:
            raise IllegalStateError(
                f"dealer_showing is the second card, but this hand has only {len(self)}"
            )
        return next(islice(self, 1, None))

    def contains_rank(self, rank: Rank | str) -> bool:
        """Return whether any card has `rank`, in any spelling. An unknown one is a `ParseError`."""
        expected_rank = parse_rank(rank)
        return any(card.rank == expected_rank for card in self)

    def __contains__(self, card: object) -> bool:
        self._check_search(card)
        return card in list(self)

    def __str__(self) -> str:
        return join_items(self)

    def __format__(self, spec: str) -> str:
        return format_items(self, spec)  # such as "As, Td", for the spec "code"

    def _repr_svg_(self) -> str:
        return render_cards(self)

    def _check_search(self, value: object) -> None:
        if isinstance(value, str):
            raise make_text_search_error(self, value)


# With the `class AbstractDeck[CardT]` syntax, the lists that it returns would make it invariant.
CardT_co = TypeVar("CardT_co", bound=AbstractCard | Joker, default=AbstractCard, covariant=True)


class AbstractDeck(Interface, Generic[CardT_co]):
    """A deck of cards. Implement `reset_deck`, `shuffle`, `draw_card` and `__len__`."""

    __slots__ = ()

    @abstractmethod
    def reset_deck(self) -> None:
        """Restore the whole pack, unshuffled."""

    @abstractmethod
    def shuffle(self) -> None:
        """Put the remaining cards in a random order."""

    @abstractmethod
    def draw_card(self) -> CardT_co:
        """Remove and return the top card. Raise `IllegalStateError` if the deck is empty."""

    @abstractmethod
    def __len__(self) -> int:
        """Return the number of remaining cards."""

    @property
    def is_empty(self) -> bool:
        """Whether no cards remain."""
        return len(self) == 0

    def draw_cards(self, n: int) -> list[CardT_co]:
        """Remove and return the top `n` cards. Raise `IllegalStateError` if fewer remain."""
        return [self.draw_card() for _ in range(check_card_count(n, len(self)))]

    def deal(self, num_hands: int, *, each: int) -> list[list[CardT_co]]:
        """Deal `each` cards to `num_hands` hands, one card at a time, and return a list per hand.

        Raises `IllegalStateError` if too few cards remain.
        """
        return deal_hands(self.draw_cards, num_hands, each)

    def __str__(self) -> str:
        return f"Deck has {len(self)} cards"

    def __format__(self, spec: str) -> str:
        return format_padded(self, spec)
