"""Inspect a student's classes and objects."""

import inspect
import traceback
from annotationlib import Format
from collections.abc import Callable, Mapping
from types import CodeType
from typing import Any
lazy import difflib


def is_from_cardkit(definition: object) -> bool:
    """Return whether a class or a function is defined in cardkit."""
    return str(getattr(definition, "__module__", "")).partition(".")[0] == "cardkit"


def get_member_code(cls: type[Any] | None, member_name: str) -> CodeType | None:
    """Return the code object of a method or a property, if the student wrote it."""
    member = getattr(cls, member_name, None)
    if member is object.__str__:  # `str` falls back to `__repr__`.
        return get_member_code(cls, "__repr__")
    function = getattr(member, "fget", None) or getattr(member, "func", member)
    return None if is_from_cardkit(function) else getattr(function, "__code__", None)


def find_raising_member(error: BaseException, cls: type[Any]) -> str:
    """Return the innermost member of `cls` in the traceback of `error`, or "" if there is none."""
    if isinstance(error, AttributeError) and isinstance(error.obj, cls):
        return "__init__"  # The member that reads a missing field may be correct.
    codes = [frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)]
    member_names = [code.co_name for code in codes if code is get_member_code(cls, code.co_name)]
    return member_names[-1] if member_names else ""


def get_signature(function: Callable[..., object]) -> inspect.Signature:
    """Return the signature of `function`, even if an annotation uses an undefined name."""
    return inspect.signature(function, annotation_format=Format.STRING)


def get_parameter_names(function: Callable[..., object]) -> list[str]:
    """Return the names of the parameters of `function`, including any `self`."""
    return list(get_signature(function).parameters)


def make_card_factory(cls: type[Any], *, is_suit_first: bool) -> Callable[[str, str], Any]:
    """Return `cls`, or a wrapper that swaps the arguments if its parameters are swapped."""
    parameter_names = get_parameter_names(cls.__init__)[1:]
    swapped_suit_index = 1 if is_suit_first else 0
    if parameter_names[swapped_suit_index : swapped_suit_index + 1] == ["suit"]:
        return lambda first, second: cls(second, first)
    return cls


def copy_string(text: str) -> str:
    """Return an equal `str` that is not interned, which exposes a comparison with `is`."""
    return "".join([text, ""])


def read_property(instance: object, name: str) -> Any:
    """Return a property's value, even if the student wrote a method, which another test reports."""
    value = getattr(instance, name)
    return value() if callable(value) else value


def get_fields(instance: object) -> dict[str, Any]:
    """Return the attributes in the `__dict__` of `instance`, if it has one."""
    return getattr(instance, "__dict__", {})


def find_misnamed_fields(instance: object, field_types: Mapping[str, type]) -> dict[str, str]:
    """Map each missing field to the other field of its type that has the most similar name."""
    actual_names: dict[str, str] = {}
    for expected_name, field_type in field_types.items():
        if hasattr(instance, expected_name):
            continue
        candidates = [
            name
            for name, value in get_fields(instance).items()
            if isinstance(value, field_type) and name not in (*field_types, *actual_names.values())
        ]
        if candidates:
            (closest_name,) = difflib.get_close_matches(expected_name, candidates, n=1, cutoff=0)
            actual_names[expected_name] = closest_name
    return actual_names


def alias_misnamed_fields(instance: object, field_types: Mapping[str, type]) -> None:
    """Add a property to the class for each misnamed field, so that the name fails only one test."""
    for expected_name, actual_name in find_misnamed_fields(instance, field_types).items():
        setattr(type(instance), expected_name, make_alias_property(actual_name))


def make_alias_property(field_name: str) -> property:
    """Return a property that reads and writes the field `field_name`."""
    return property(
        lambda instance: getattr(instance, field_name),
        lambda instance, value: setattr(instance, field_name, value),
    )
