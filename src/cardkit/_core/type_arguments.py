"""Read the type arguments in a class statement."""

from inspect import isabstract
from types import get_original_bases
from typing import Any, get_args, get_origin


def find_type_argument(cls: type, bound: type, default: type) -> type[Any]:
    """Return the concrete subclass of `bound` that `cls` passes to a generic base, or `default`.

    For `class Pontoon(BlackjackGame[MyHand])` and the bound `AbstractHand`, that is `MyHand`.
    """
    bases = [base for ancestor in cls.__mro__ for base in get_original_bases(ancestor)]
    for argument in [argument for base in bases for argument in get_args(base)]:
        candidate = get_origin(argument) or argument
        if (
            isinstance(candidate, type)
            and issubclass(candidate, bound)
            and not isabstract(candidate)
        ):
            return candidate
    return default
