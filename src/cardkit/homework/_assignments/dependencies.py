"""Find the tests whose failure could explain another's, from the names that a member uses."""

from collections.abc import Mapping
from typing import Any

from cardkit.homework._assignments.assignment import Assignment, GradedTest
from cardkit.homework._assignments.introspection import get_member_code

_CARD_PROPERTIES = ("suit", "value", "rank")


def find_test_dependencies(
    assignment: Assignment, classes: Mapping[str, type[Any]], test: GradedTest
) -> set[str]:
    """Return the tests of the code that the member under `test` uses and the grader cannot replace.

    That code is the other members of its class, and the custom fields of the earlier classes.
    """
    used_names = _find_used_names(classes.get(test.class_name), test.member_name)
    dependencies = assignment.get_test_names(test.class_name, used_names)
    for class_name in assignment.get_earlier_class_names(test):
        if reference_class := assignment.reference_classes.get(class_name):
            constructor_names = _get_code_names(classes.get(class_name), "__init__")
            custom_fields = constructor_names - set(dir(reference_class))
            if custom_fields & used_names:
                dependencies |= assignment.get_test_names(class_name, reference_class.STATE)
    return dependencies


def _find_used_names(cls: type[Any] | None, member_name: str) -> set[str]:
    """Return the names that a member uses, directly or through the class's other members.

    Using a card's field counts as using its property.
    """
    used_names: set[str] = set()
    pending_names = [member_name]
    while pending_names:
        new_names = _get_code_names(cls, pending_names.pop()) - used_names
        used_names |= new_names
        pending_names += new_names
    properties = {name for name in _CARD_PROPERTIES if _get_code_names(cls, name) & used_names}
    return (used_names | properties) - {"__init__", member_name}


def _get_code_names(cls: type[Any] | None, member_name: str) -> set[str]:
    code = get_member_code(cls, member_name)
    return set(code.co_names if code else ()) - {"NotImplementedError"}
