"""Copy an object of a class that users may have extended."""

from typing import Any


def copy_with[T](original: T, **changes: object) -> T:
    """Return a shallow copy of `original`, with the attributes in `changes` replaced."""
    state: Any = object.__getstate__(original)
    attributes, slots = state if isinstance(state, tuple) else (state, {})
    duplicate = object.__new__(type(original))
    vars(duplicate).update(attributes or {})
    for name, value in (slots | changes).items():
        object.__setattr__(duplicate, name, value)
    return duplicate
