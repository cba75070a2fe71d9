"""The base class of turns, views and events, and their conversion to JSON-compatible values."""

from dataclasses import MISSING, Field, fields
from decimal import Decimal
from enum import Enum
from typing import Any, ClassVar

from cardkit._blackjack.rules import Rules
from cardkit._core.pydantic_mixin import get_untyped_serializer
from cardkit.card import Card


class Record:
    """The base class of a frozen dataclass that can be serialized to JSON."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]
    __match_args__: ClassVar[tuple[str, ...]]

    # Constant members that precede the fields in JSON, such as an event's "type".
    _discriminator: ClassVar[dict[str, str]] = {}

    def __setstate__(self, state: dict[str, object] | list[object]) -> None:
        # A stored pickle may hold a list of values, and may lack the fields that were added later.
        if isinstance(state, list):
            state = dict(zip(self.__match_args__, state, strict=True))
        defaults = {
            field.name: field.default for field in fields(self) if field.default is not MISSING
        }
        vars(self).update(defaults | state)

    @property
    def __pydantic_serializer__(self) -> Any:
        return get_untyped_serializer(to_json_compatible)

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from cardkit._blackjack.schemas import make_record_schema  # Requires pydantic.

        return make_record_schema(
            source, handler, to_json_compatible, cls._discriminator, string_class=Rules
        )


def to_json_compatible(value: Any) -> Any:
    """Convert `value` recursively: cards to codes, money and rules to strings, records to dicts."""
    match value:
        case Card():
            return format(value, "code")
        case Decimal():
            return format(value, "f")
        case Rules() | Enum():
            return str(value)
        case tuple():
            return [to_json_compatible(item) for item in value]
        case Record():
            members = {
                field.name: to_json_compatible(getattr(value, field.name))
                for field in fields(value)
            }
            return value._discriminator | members
    return value
