"""Load a pickle from before cardkit 0.4.0 that has piles or decks as dict keys or in sets.

Piles then compared and hashed by identity. They now compare by their cards and have no hash, so
`pickle.loads` raises `TypeError`. Call `load_legacy_pickle(data)` in its place.

Every entry is kept, even if two keys hold equal cards. A pile that is a key, or in a set, is loaded
as a subclass that still compares and hashes by identity. Every other pile keeps its own class.
"""

import io
import pickle
from functools import cache
from typing import Any, SupportsIndex

from cardkit import Pile


class IdentityKey:
    """A mixin that makes a pile compare and hash by identity."""

    __slots__ = ()
    original_class: type
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[Any, ...]:
        # The subclass has no importable name, so a new pickle must name a function that makes it.
        return create_key_pile, (self.original_class,), self.__getstate__()


@cache
def get_key_class(pile_class: type) -> type:
    """Return the subclass of `pile_class` whose instances can be keys."""
    namespace = {"__slots__": (), "original_class": pile_class}
    return type(pile_class.__name__, (IdentityKey, pile_class), namespace)


def create_key_pile(pile_class: type) -> object:
    """Return an uninitialized instance of `get_key_class(pile_class)`, for pickle to fill in."""
    return object.__new__(get_key_class(pile_class))


class LegacyUnpickler(pickle.Unpickler):
    """Loads each pile as a temporary subclass, which records the piles that are hashed."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self.hashed_ids: set[int] = set()
        self.original_classes: dict[type, type] = {}

    def find_class(self, module_name: str, name: str) -> Any:
        found = super().find_class(module_name, name)
        if not (isinstance(found, type) and issubclass(found, Pile) and found.__hash__ is None):
            return found

        def record_hash(pile: object) -> int:
            self.hashed_ids.add(id(pile))
            return object.__hash__(pile)

        namespace = {"__slots__": (), "__eq__": object.__eq__, "__hash__": record_hash}
        temporary_class = type(name, (found,), namespace)
        self.original_classes[temporary_class] = found
        return temporary_class


def load_legacy_pickle(data: bytes) -> Any:
    """Return the object in `data`. As with any pickle, load only data that you trust."""
    unpickler = LegacyUnpickler(data)
    loaded = unpickler.load()
    # The memo lists every object that was loaded.
    for value in unpickler.memo.copy().values():
        if pile_class := unpickler.original_classes.get(type(value)):
            is_key = id(value) in unpickler.hashed_ids
            value.__class__ = get_key_class(pile_class) if is_key else pile_class
    return loaded
