"""Load the pickles that earlier releases wrote, whose modules and attributes have been renamed.

A pickle names each class by its module, and each attribute by its name, even if they are private.
When you rename or move any of them, add a row to a table here.
"""

import sys
from collections.abc import Mapping
from functools import cache
from types import ModuleType
from typing import Any
lazy from importlib import import_module

_SHUFFLERS = {
    "_Fresh": "cardkit._core.builtin_shufflers:UnseededShuffler",
    "_Seeded": "cardkit._core.builtin_shufflers:SeededShuffler",
    "_System": "cardkit._core.builtin_shufflers:SystemShuffler",
}
_DISCARDED = "cardkit._pickle_migration:DiscardedObject"

# Module in a stored pickle -> class name in that pickle -> "current module:current name".
# A module listed here must no longer exist, since a placeholder takes its name in sys.modules.
# Its public package must call register_legacy_modules.
_MOVED_CLASSES: Mapping[str, Mapping[str, str]] = {
    "cardkit._core.shufflers": _SHUFFLERS,
    "cardkit._randomness": _SHUFFLERS,
    "cardkit._shufflers": _SHUFFLERS,
    "cardkit.casino._actions": {
        "Action": "cardkit._blackjack.actions:Action",
        "HandResult": "cardkit._blackjack.actions:HandResult",
    },
    "cardkit.casino._charts": {},
    "cardkit.casino._charts.chart": {"Chart": "cardkit._charts.chart:Chart"},
    "cardkit.casino._charts.grid": {"Row": "cardkit._charts.grid:Row"},
    "cardkit.casino._rules": {"Rules": "cardkit._blackjack.rules:Rules"},
    "cardkit.homework._marks": {
        "Gradebook": "cardkit.homework._gradebook:Gradebook",
        "LineMarks": "cardkit.homework._student_marks:LineMarks",
        "Marks": "cardkit.homework._student_marks:Marks",
    },
    "cardkit.homework._roster": {
        "Column": "cardkit.homework._legacy_pickles:StoredTuple",
        "_Canvas": "cardkit.homework._legacy_pickles:StoredRoster",
        "_Moodle": "cardkit.homework._legacy_pickles:StoredRoster",
    },
    "cardkit.homework._students": {"Upload": "cardkit.homework._legacy_pickles:StoredTuple"},
    "cardkit.odds._analysis": {"Analysis": _DISCARDED},
    "cardkit.odds._hands": {"Hands": _DISCARDED},
    "cardkit.odds._play": {"Play": _DISCARDED},
    "cardkit.simulation._counting": {"CountSystem": "cardkit.counting:CountSystem"},
}

# The attribute tables are keyed by a class's current name, and apply to its subclasses too.
_RENAMED_ATTRIBUTES: Mapping[str, Mapping[str, str]] = {
    "BlackjackEnv": {
        "_asked": "_pending_turn",
        "_count": "_count_system",
        "_shoe_source": "_shoe_generator",
    },
    "BlackjackGame": {"_own_deck": "_default_deck"},
    "Report": {"_nets": "_unit_nets_by_count"},
}

# These were cached values. A group is dropped only if all of it is present, so a subclass can
# still use one of its names.
_REMOVED_ATTRIBUTES: Mapping[str, list[set[str]]] = {
    "FlippableCard": [{"card"}],
    "Hand": [{"_hard_score", "_score", "_has_ace"}],
    "Rules": [{"_cut"}, {"_payout"}],
    "Table": [{"_turn"}, {"chip"}],
}

# The value of each attribute in an object that was stored before the attribute existed.
_ADDED_ATTRIBUTES: Mapping[str, Mapping[str, object]] = {
    "BlackjackEnv": {"_discards": (), "_max_count": 10, "_shoe_generator": None},
    "BlackjackGame": {"_default_deck": None},
    "CountSystem": {"balanced": True},
    "Deck": {"_is_pack_immutable": False},
    "Marks": {"id": ""},
    "Report": {"_unit_nets_by_count": frozendict()},
    "Rules": {"charlie": None},
}


def register_legacy_modules(package_name: str) -> None:
    """Make the former modules of a package importable, without importing their replacements."""
    for module_name, classes in _MOVED_CLASSES.items():
        public_package_name, _, _ = module_name.partition("._")
        if public_package_name == package_name:
            sys.modules[module_name] = _LegacyModule(module_name, classes)


class _LegacyModule(ModuleType):
    """A placeholder for a former module, which imports a moved class when a pickle asks for it."""

    def __init__(self, name: str, locations: Mapping[str, str]) -> None:
        super().__init__(name)
        self._locations = locations

    def __getattr__(self, name: str) -> object:
        if name not in self._locations:
            raise AttributeError(name)
        return _import_class(self._locations[name])


def _import_class(location: str) -> Any:
    module_name, _, class_name = location.partition(":")
    return getattr(import_module(module_name), class_name)


def migrate_attributes(cls: type, stored_attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Return the attributes of a stored instance of `cls`, under their current names."""
    attributes = dict(stored_attributes)
    for base in cls.__mro__:
        if not base.__module__.startswith("cardkit."):
            continue
        for old_name, new_name in _RENAMED_ATTRIBUTES.get(base.__name__, {}).items():
            if old_name in attributes and new_name not in attributes:
                attributes[new_name] = attributes.pop(old_name)
        for group in _REMOVED_ATTRIBUTES.get(base.__name__, ()):
            if group <= attributes.keys():
                attributes = {name: attributes[name] for name in attributes if name not in group}
        for name, default in _ADDED_ATTRIBUTES.get(base.__name__, {}).items():
            attributes.setdefault(name, default)
    return attributes


class PickleMigrationMixin:
    """Applies `migrate_attributes` when an instance is unpickled."""

    __slots__ = ()

    def __setstate__(self, state: Any) -> None:
        # A later base class of a user's subclass may define its own form of state.
        if set_custom_state := getattr(super(), "__setstate__", None):
            set_custom_state(state)
            return
        # The state is a pair if a subclass has slots.
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        if attributes:
            vars(self).update(migrate_attributes(type(self), attributes))
        for name, value in slots.items():
            object.__setattr__(self, name, value)


class CardMigrationMixin(PickleMigrationMixin):
    """Loads a `Card` from a pickle that was written before cards were interned.

    Such a pickle builds a second instance, which comparison by identity would not match. That
    instance is given a private subclass, since a subclass of `Card` compares by value.
    """

    __slots__ = ()

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        cls: type = type(self)
        if cls.__module__ == "cardkit.card":
            self.__class__ = _get_unpickled_card_class(cls)


@cache
def _get_unpickled_card_class(card_class: Any) -> type:
    class _UnpickledCard(card_class):  # type: ignore[misc]
        __slots__ = ()
        _imitated_class = card_class
        __reduce__ = card_class.__reduce__
        __replace__ = card_class.__replace__

        def __repr__(self) -> str:
            return repr(card_class(self.rank, self.suit))

    return _UnpickledCard


def get_public_class(value: object) -> type:
    """Return `type(value)`, except that a `Card` from a stored pickle counts as a `Card`."""
    return getattr(type(value), "_imitated_class", type(value))


class GameMigrationMixin(PickleMigrationMixin):
    """Loads a reference game that was stored before it had a `CardVisibility`."""

    __slots__ = ()

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        attributes = vars(self)
        attributes.setdefault("_new_hand", _import_class("cardkit:FlippableHand"))
        attributes.setdefault(
            "_visibility", _import_class("cardkit._card_visibility:CardVisibility")()
        )
        # This was the index of the hole card, in a hand that is not a FlippableHand.
        if (card_index := attributes.pop("_hidden_place", None)) is not None:
            house_cards = attributes["_visibility"].to_flippable_hand(attributes["house_hand"])
            if house_cards[card_index].is_face_up:
                house_cards[card_index].flip()


class DiscardedObject:
    """Takes the place of a cached object that was stored, but is recomputed after loading."""

    def __setstate__(self, state: object) -> None:
        pass
