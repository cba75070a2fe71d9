"""Let a class be a pydantic field, without importing pydantic until pydantic calls it.

The schemas are imported inside functions and not with `lazy import`, because `pydoc` resolves
every lazy import, and would fail where pydantic is not installed.
"""

import sys
from typing import Any, get_args


def get_untyped_serializer(*arguments: Any) -> Any:
    """Return the value of `__pydantic_serializer__`, which pydantic uses for an `Any` field."""
    if "pydantic" not in sys.modules:  # The caller is only inspecting the object's attributes.
        raise AttributeError("__pydantic_serializer__")
    from cardkit._core import pydantic_schemas

    return pydantic_schemas.get_untyped_serializer(*arguments)


class PydanticMixin:
    """Implements pydantic's hooks in terms of two methods of the subclass.

    `_to_serializable(context)` returns the data to write. The class method
    `_make_pydantic_schema(handler, *type_arguments)` returns the core schema.
    """

    __slots__ = ()

    @classmethod
    def __get_pydantic_core_schema__(cls: Any, source: Any, handler: Any) -> Any:
        from cardkit._core import pydantic_schemas

        if "_make_pydantic_schema" in vars(cls):
            return cls._make_pydantic_schema(handler, *get_args(source))
        # The saved data could not rebuild a user's subclass, so it gets no special treatment.
        return pydantic_schemas.make_instance_schema(cls) if get_args(source) else handler(source)

    @property
    def __pydantic_serializer__(self) -> Any:
        return get_untyped_serializer()
