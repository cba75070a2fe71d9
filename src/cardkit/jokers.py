"""The two jokers."""

from enum import Enum
from typing import Any, override

from cardkit._core.formats import BLACK_JOKER, RED_JOKER, split_spec
from cardkit._core.pydantic_mixin import PydanticMixin
from cardkit._core.scoring import PACK_SIZE
lazy from cardkit._core.svg_renderer import render_cards
lazy from cardkit._spellings import parse_joker

__all__ = ["Joker"]


class Joker(PydanticMixin, Enum):
    """A joker, which has no rank or suit and is not a `Card`. `Joker(...)` accepts any spelling.

    >>> Joker("RJ"), str(Joker.BLACK)
    (Joker.RED, 'Black Joker')
    """

    RED = "Red"
    BLACK = "Black"

    @classmethod
    @override
    def _missing_(cls, value: object) -> Joker | None:
        return cls(parse_joker(value)) if isinstance(value, str) else None

    def __hash__(self) -> int:
        # An enum hashes its name, which differs between processes. Cards have hashes 0 to 51.
        return PACK_SIZE if self._value_ == "Red" else PACK_SIZE + 1

    def __str__(self) -> str:
        return format(self, "name")

    def __repr__(self) -> str:
        return f"Joker.{self.name}"

    def __format__(self, spec: str) -> str:
        text_by_format = RED_JOKER if self is Joker.RED else BLACK_JOKER
        padding, format_name = split_spec(spec)
        return format(text_by_format[format_name or "name"], padding)

    def _repr_svg_(self) -> str:
        return render_cards([self])

    def _to_serializable(self, context: object) -> str:
        return format(self, "code")

    @classmethod
    def _make_pydantic_schema(cls, handler: Any) -> Any:
        from cardkit._core.pydantic_schemas import JOKER_CODE_SCHEMA, make_text_schema

        return make_text_schema(cls, cls, JOKER_CODE_SCHEMA)
