"""Replace the incorrect members of a student's class, so that other classes can be tested."""

from contextlib import suppress
from functools import wraps
from typing import Any

from cardkit.homework._assignments.introspection import (
    find_misnamed_fields,
    get_member_code,
    make_alias_property,
)


def patch_class(
    student_class: type[Any], reference_class: type[Any], failed_members: set[str]
) -> type[Any]:
    """Return a subclass of `student_class` that takes `failed_members` from `reference_class`.

    If any of them is in `reference_class.STATE`, every member comes from `reference_class`.
    An instance keeps the student's own fields in either case. If the student misnamed one of
    `reference_class.FIELDS`, which maps names to types, both names refer to the same value.
    """
    are_aliases_added = False

    @wraps(student_class.__init__)
    def initialize_both(self: Any, *args: Any, **kwargs: Any) -> None:
        nonlocal are_aliases_added
        if not are_aliases_added:
            are_aliases_added = True
            # The reference class supplies every field, so only an unpatched instance lacks one.
            unpatched = object.__new__(student_class)
            with suppress(Exception):
                student_class.__init__(unpatched, *args, **kwargs)
            for name, alias in find_misnamed_fields(unpatched, reference_class.FIELDS).items():
                setattr(patched_class, name, make_alias_property(alias))
        with suppress(Exception):
            student_class.__init__(self, *args, **kwargs)
        reference_class.__init__(self, *args, **kwargs)

    bases: tuple[type[Any], ...]
    members: dict[str, Any]
    is_fully_replaced = bool(failed_members & reference_class.STATE)
    if is_fully_replaced:
        bases = (reference_class, student_class)
        # A frozen dataclass would reject the reference class's assignments.
        members = {"__init__": initialize_both, "__setattr__": object.__setattr__}
    else:
        bases = (student_class,)
        members = {name: vars(reference_class)[name] for name in failed_members}
    # A list formats its cards with `__repr__`, so that must be correct too if it serves as `str`.
    is_repr_used_as_str = student_class.__str__ in (object.__str__, student_class.__repr__)
    has_custom_repr = get_member_code(student_class, "__repr__") is not None
    if has_custom_repr and is_repr_used_as_str and (is_fully_replaced or "__str__" in members):
        members["__repr__"] = reference_class.__str__
    members["__module__"] = student_class.__module__
    patched_class = type(student_class.__name__, bases, members)
    return patched_class
