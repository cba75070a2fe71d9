"""The base class that `Card` gives to each of its subclasses."""

from itertools import pairwise
from types import FunctionType
from typing import Any, ClassVar, Self, override
lazy import dis
lazy from copy import copy

from cardkit._core.subclass_validation import Interface


class _BypassCard:
    """A descriptor for the member that a subclass would inherit if `Card` did not define it.

    That member is usually `AbstractCard`'s, but a mixin that follows `Card` may override it.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type[NonInternedCard]) -> Any:
        receiver = owner if instance is None else instance
        return getattr(super(owner._card_class, receiver), self._name)


class NonInternedCard(Interface):
    """Restores the general behaviour of `AbstractCard`, in place of `Card`'s interning.

    An instance of a subclass of `Card` may have more attributes, or compute its own `rank`.
    It must therefore compare by value, use no cached value, and be copied and pickled in full.
    """

    __slots__ = ()
    _card_class: ClassVar[Any]  # Importing Card here would be a cycle.

    blackjack_score = _BypassCard()
    is_ace = _BypassCard()
    __eq__ = _BypassCard()
    __hash__ = _BypassCard()
    __str__ = _BypassCard()
    __reduce__ = _BypassCard()
    __deepcopy__ = _BypassCard()

    @classmethod
    def insert_before(cls, card_class: type, subclass: type) -> None:
        """Make this class precede `card_class` in the method resolution order of `subclass`.

        Copying the methods into `subclass` would not work for one that calls `super().__eq__`.
        """
        cls._card_class = card_class
        for ancestor in subclass.__mro__:
            bases = list(ancestor.__bases__)
            if card_class in bases and cls not in bases:
                bases.insert(bases.index(card_class), cls)
                ancestor.__bases__ = tuple(bases)

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        allocate = super(cls._card_class, cls).__new__
        instance: Self = (
            allocate(cls) if allocate is object.__new__ else allocate(cls, *args, **kwargs)
        )
        return instance

    def __getstate__(self) -> object:
        # Pickle protocols 0 and 1 reject a class with slots unless it defines this method.
        return super().__getstate__()

    def __replace__(self, **changes: Any) -> Self:
        replacement = super().__replace__(**changes)  # type: ignore[misc]
        duplicate = copy(self)
        object.__setattr__(duplicate, "_rank", replacement.rank)
        object.__setattr__(duplicate, "_suit", replacement.suit)
        return duplicate

    @classmethod
    @override
    def _check_subclass(cls) -> None:
        """Also reject a call of `Card.__eq__`, which would make equal instances unequal."""
        super()._check_subclass()
        method = vars(cls).get("__eq__")
        if isinstance(method, FunctionType):
            operands = [instruction.argval for instruction in dis.get_instructions(method)]
            if ("Card", "__eq__") in pairwise(operands):
                raise TypeError(
                    f"{cls.__name__}.__eq__ calls Card.__eq__, which compares by identity; "
                    "call super().__eq__(other)"
                )
