"""Reject, at its `class` statement, a subclass that would score or compare incorrectly."""

from abc import ABC
from typing import Any

from cardkit._core.abstract_members import AbstractMember

_EQUALITY_METHODS = ("__eq__", "__hash__")


class Interface(ABC):  # noqa: B024 (its subclasses declare the abstract members)
    """An `ABC` that validates each subclass as it is defined."""

    __slots__ = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._check_subclass()

    @classmethod
    def _check_subclass(cls) -> None:
        """Reject a method that overrides a property: as a boolean, a method is always true."""
        resolved_members: dict[str, object] = {}
        for base in cls.__mro__:
            for name, member in vars(base).items():
                resolved_member = resolved_members.setdefault(name, member)
                if isinstance(member, (property, AbstractMember)) and _is_method(resolved_member):
                    raise TypeError(
                        f"{cls.__name__}.{name} is a method, but {base.__name__}.{name} is a "
                        "property; write @property above it"
                    )


class CardInterface(Interface):
    """An `Interface` that preserves `==` and `hash`, whichever library builds the subclass."""

    __slots__ = ()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        # dataclasses and attrs generate these methods unless the class itself defines them.
        for name in _EQUALITY_METHODS:
            setattr(cls, name, getattr(cls, name))

    @classmethod
    def _check_subclass(cls) -> None:
        """Also reject a class that inherits `==` or `hash` from a base that is not a card."""
        super()._check_subclass()
        for name in _EQUALITY_METHODS:
            defining_class = next(base for base in cls.__mro__ if name in vars(base))
            # issubclass() is unreliable while ABCMeta is still creating the class.
            if defining_class is not object and Interface not in defining_class.__mro__:
                base_name = defining_class.__name__
                raise TypeError(
                    f"{cls.__name__} would inherit {name} from {base_name}, and so not equal "
                    f"other cards; put {base_name} after the card class in its bases"
                )


def _is_method(member: object) -> bool:
    return callable(member) or isinstance(member, classmethod)
