"""HW8's base classes: cardkit's ABCs, with the members that students write made abstract again."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from inspect import getattr_static
from reprlib import recursive_repr
from typing import TYPE_CHECKING, Any, NoReturn

from cardkit import AbstractCard, AbstractDeck, AbstractHand, Card, ParseError, Rank
from cardkit._core.abstract_members import AbstractMember

if TYPE_CHECKING:
    # With the real base, a type checker would reject a student's `suit`, which is a str.
    _AbstractCard: Any
else:
    _AbstractCard = AbstractCard


class _OverridableProperty(AbstractMember):
    """A non-data property, which a student's instance attribute of the same name overrides."""

    def __init__(self, getter: Any) -> None:
        super().__init__(getter)
        self.__isabstractmethod__ = getattr(getter, "__isabstractmethod__", False)

    def __get__(self, instance: object, owner: type) -> Any:
        return super().__get__(instance, owner) if instance is None else self._declaration(instance)


class _StudentInterface:
    """Makes each member in `student_members` abstract, so that the student must write it."""

    def __init_subclass__(cls, student_members: str = "", **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name in dir(cls) if student_members else ():
            inherited = getattr_static(cls, name, None)
            stub = _make_stub(name, inherited) if name in student_members.split() else None
            if isinstance(inherited, property):
                setattr(cls, name, _OverridableProperty(stub or inherited.fget))
            elif stub:
                setattr(cls, name, stub)

    @classmethod
    def _check_subclass(cls) -> None:
        """Skip the ABC's validation, so that a mistake fails one test and not all of them."""


def _make_stub(name: str, inherited: object) -> Callable[..., NoReturn]:
    def raise_not_implemented(*args: object) -> NoReturn:
        raise NotImplementedError(f"{name} is yours to write; the interface does not supply it")

    raise_not_implemented.__name__ = name
    raise_not_implemented.__doc__ = inherited.__doc__
    return abstractmethod(raise_not_implemented)


class HW8Card(
    _StudentInterface,
    _AbstractCard,  # type: ignore[misc]
    student_members="suit value blackjack_score is_ace __eq__ __str__",
):
    """An `AbstractCard` created from strings. `rank`, hashing, formatting and SVG are provided.

    You write `__init__`, the properties below, `__eq__` and `__str__`.
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        defines_eq = "__eq__" in vars(cls)
        super().__init_subclass__(**kwargs)
        if not defines_eq:
            # AbstractCard put a copy in the class, which would stop @dataclass from writing one.
            delattr(cls, "__eq__")
        if vars(cls)["__hash__"] is None:
            # Python sets __hash__ to None in any class that defines __eq__.
            cls.__hash__ = HW8Card.__hash__  # type: ignore[method-assign]

    @abstractmethod
    def __init__(self, value: str = "", suit: str = "") -> None:
        """Create a card from a value such as `"10"` or `"A"`, and a suit such as `"Hearts"`."""
        # The defaults let a student call super().__init__() with no arguments.

    @property
    @abstractmethod
    def suit(self) -> str:
        """The suit: `"Spades"`, `"Hearts"`, `"Clubs"` or `"Diamonds"`."""

    @property
    @abstractmethod
    def value(self) -> str:
        """The value: `"2"` to `"10"`, `"J"`, `"Q"`, `"K"` or `"A"`."""

    @property
    @abstractmethod
    def blackjack_score(self) -> int:
        """The card's points: its number, 10 for a face card and 1 for an ace."""

    @property
    @abstractmethod
    def is_ace(self) -> bool:
        """Whether the card is an ace."""

    @property
    def rank(self) -> Rank:
        """The value as a `Rank`. `ParseError` if the value is invalid."""
        return Rank(self.value)

    def __hash__(self) -> int:
        try:
            return hash(Card(self.value, self.suit))
        except ParseError, TypeError:
            # An invalid card equals no `Card`, but a student's code may still put it in a set.
            return hash((self.value, self.suit))

    @recursive_repr()  # Without @property, `value` is a method, whose repr includes the card's.
    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.value!r}, {self.suit!r})"


class HW8Hand(
    _StudentInterface,
    AbstractHand[HW8Card],
    student_members="add_card hard_score soft_score score is_bust num_cards dealer_showing __str__",
):
    """An `AbstractHand` that keeps a list of `cards`. Iteration and `len` are provided.

    You write `__init__`, `add_card`, `__str__`, and the properties `hard_score`, `soft_score`,
    `score`, `is_bust`, `num_cards` and `dealer_showing`.
    """

    cards: list[HW8Card]

    @abstractmethod
    def __init__(self) -> None:
        """Create an empty hand."""

    def __iter__(self) -> Iterator[HW8Card]:
        return iter(_get_cards(self))

    def __len__(self) -> int:
        return len(_get_cards(self))


class HW8Deck(
    _StudentInterface, AbstractDeck[HW8Card], student_members="reset_deck shuffle draw_card __str__"
):
    """An `AbstractDeck` that keeps a list of `cards`, top first. `len` is provided.

    You write `__init__`, `reset_deck`, `shuffle`, `draw_card` and `__str__`.
    """

    cards: list[HW8Card]

    @abstractmethod
    def __init__(self) -> None:
        """Create a deck of the 52 cards, unshuffled."""

    def __len__(self) -> int:
        return len(_get_cards(self))


def _get_cards(container: HW8Hand | HW8Deck) -> list[HW8Card]:
    if not hasattr(container, "cards"):
        raise AttributeError("len() and loops need the list to be named self.cards")
    return container.cards
