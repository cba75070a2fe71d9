"""Check that a submission defines the classes and members that the assignment requires."""

import inspect
from collections.abc import Iterable, Mapping
from types import FunctionType
from typing import Any
lazy import difflib

from cardkit.homework._assignments.assignment import Assignment, GradedTest
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.introspection import (
    get_member_code,
    get_signature,
    is_from_cardkit,
)

_METHOD_NAME_SYNONYMS = frozendict({"tostring": "str", "equals": "eq", "repr": "str"})
_MIN_NAME_SIMILARITY = 0.8


def find_class(assignment: Assignment, classes: Mapping[str, type[Any]], name: str) -> type[Any]:
    """Return the student's class called `name`, or raise `SubmissionError`."""
    if name in classes:
        if is_from_cardkit(classes[name]):
            raise SubmissionError(
                f"{name} is cardkit's own class, which earns no points. Write your own."
            )
        return classes[name]
    for actual_name, cls in classes.items():
        if is_from_cardkit(cls):
            continue
        if assignment.matches_class(name, actual_name, cls.__mro__[1].__name__):
            raise SubmissionError(
                f"There is no class {name}. Rename your class {actual_name} to {name}."
            )
    base_name = assignment.base_names[name]
    header = f"class {name}({base_name}):" if base_name else f"class {name}:"
    raise SubmissionError(f"There is no class {name}. Start it with: {header}")


def check_member_defined(assignment: Assignment, cls: type[Any], test: GradedTest) -> None:
    """Raise `SubmissionError` if `cls` only inherits the member under test."""
    class_name, member_name = test.class_name, test.member_name
    member = getattr(cls, member_name, None)
    if member is object.__str__:  # `str` falls back to `__repr__`.
        member = cls.__repr__
    definition = getattr(member, "fget", None) or getattr(member, "__objclass__", member)
    if definition is not object and not is_from_cardkit(definition):
        return
    if is_from_cardkit(definition) and not getattr(member, "__isabstractmethod__", False):
        raise SubmissionError(
            f"{class_name}.{member_name} is inherited, which earns no points. Write your own."
        )
    constructor_code = get_member_code(cls, "__init__")
    if constructor_code and member_name in constructor_code.co_names:
        raise SubmissionError(
            f"Assigning self.{member_name} in __init__ is not enough: Python cannot create a "
            f"{class_name} without the property. Store the data in self._{member_name}, and "
            f"return it from a property named {member_name}."
        )
    raise SubmissionError(describe_missing_member(assignment, cls, test))


def check_signature(assignment: Assignment, cls: type[Any], test: GradedTest) -> None:
    """Raise `SubmissionError` if the member under test cannot be called as the starter's can."""
    starter_function = assignment.get_starter_function(test)
    if starter_function is None:
        return
    qualified_name = f"{test.class_name}.{test.member_name}"
    member = inspect.getattr_static(cls, test.member_name, None)
    if isinstance(member, property):
        if not assignment.is_property(test.member_name):
            raise SubmissionError(f"{qualified_name} must be a method. Remove its @property.")
        member = member.fget
    if not isinstance(member, FunctionType):
        return
    expected_names = [argument.arg for argument in starter_function.args.args]
    signature = get_signature(member)
    try:
        signature.bind(*expected_names)
    except TypeError:
        raise SubmissionError(
            f"{qualified_name} must have the parameters ({', '.join(expected_names)}), "
            f"but has ({', '.join(signature.parameters)})."
        ) from None


def describe_missing_member(assignment: Assignment, cls: type[Any], test: GradedTest) -> str:
    """Return the message for a member that is not written, or that has the wrong name."""
    message = f"{test.class_name}.{test.member_name} is not written yet."
    extra_names = [
        name
        for name, member in vars(cls).items()
        if isinstance(member, FunctionType | property) and not assignment.has_starter_function(name)
    ]
    similar_name = _find_similar_name(test.member_name, extra_names)
    if not similar_name:
        return message
    message += f" Your {similar_name} should be named {test.member_name}"
    if assignment.is_property(test.member_name):
        message += ", with @property on the line above"
    return f"{message}."


def _find_similar_name(expected: str, names: Iterable[str]) -> str | None:
    """Return the name that was probably intended as `expected`, such as `getSoftScore`."""
    names_by_key = {_normalize_name(name): name for name in names}
    matches = difflib.get_close_matches(
        _normalize_name(expected), names_by_key, n=1, cutoff=_MIN_NAME_SIMILARITY
    )
    return names_by_key[matches[0]] if matches else None


def _normalize_name(name: str) -> str:
    key = name.lower().replace("_", "").removeprefix("get")
    return _METHOD_NAME_SYNONYMS.get(key, key)
