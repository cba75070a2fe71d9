"""An abstract property that a subclass may also implement as an attribute or a field."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self
lazy import annotationlib

__all__ = ["AbstractMember", "property_or_field"]


class AbstractMember:
    """A descriptor that is abstract until a subclass defines or annotates its name.

    An abstract `property` would reject assignment, and a dataclass would take it for a default.
    """

    __isabstractmethod__ = True
    _declaring_class: type | None = None

    def __init__(self, declaration: Callable[[Any], object]) -> None:
        self._declaration = declaration
        self._name = declaration.__name__
        self.__doc__ = declaration.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._declaring_class = owner

    def __get__(self, instance: object, owner: type) -> Self:
        if instance is not None:
            raise AttributeError(f"{owner.__name__} declares {self._name!r} but has not set it")
        # pydantic warns about a field that shadows an attribute of a base class, so the class that
        # declares the member reports that it has no such attribute.
        if owner is self._declaring_class or self._is_annotated_in(owner):
            raise AttributeError(self._name)
        return self

    def _is_annotated_in(self, owner: type) -> bool:
        return any(
            self._name
            in annotationlib.get_annotations(base, format=annotationlib.Format.FORWARDREF)
            for base in owner.__mro__
        )


if TYPE_CHECKING:
    from builtins import property as property_or_field
else:
    property_or_field = AbstractMember
