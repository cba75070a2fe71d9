"""The shufflers behind a pile's `seed` argument. None uses `random`'s global generator."""

import os
from collections import Counter
from collections.abc import Iterable
from math import floor
from random import Random, SystemRandom
from typing import Any
lazy from copy import copy

from cardkit._support.validation import check_seed, make_type_error
from cardkit.errors import InvalidValueError
from cardkit.shuffling import JavaRandom, Shuffler


class SeededShuffler:
    """Gives the same sequence of orders for a seed, on every version of Python."""

    def __init__(self, seed: int) -> None:
        self._generator = Random(check_seed(seed))

    @classmethod
    def from_generator(cls, generator: Random) -> SeededShuffler:
        """Return a shuffler that continues from the state of `generator`."""
        shuffler = cls.__new__(cls)
        shuffler._generator = generator
        return shuffler

    def shuffle(self, items: list[Any], /) -> None:
        """Put `items` in the next order of the sequence."""
        # Python guarantees the sequence of random() across versions, but not that of shuffle().
        get_random_float = self._generator.random
        for index in range(len(items) - 1, 0, -1):
            other_index = floor(get_random_float() * (index + 1))
            items[index], items[other_index] = items[other_index], items[index]

    def __copy__(self) -> SeededShuffler:
        return self.from_generator(copy(self._generator))

    def __deepcopy__(self, memo: object) -> SeededShuffler:
        # The default would visit each of the 625 integers in the generator's state.
        return copy(self)


class UnseededShuffler:
    """Gives unpredictable orders. Instances share a generator, since seeding one is slow."""

    generator = Random()

    def shuffle(self, items: list[Any], /) -> None:
        """Put `items` in a random order."""
        # Sorting by random keys is as uniform as Fisher-Yates, and faster, since it runs in C.
        get_random_float = self.generator.random
        items.sort(key=lambda _: get_random_float())


_DEFAULT_SHUFFLER = UnseededShuffler()

if hasattr(os, "register_at_fork"):  # pragma: no branch (Windows cannot fork)
    os.register_at_fork(after_in_child=UnseededShuffler.generator.seed)


class SystemShuffler:
    """Replaces `SystemRandom`, which cannot be pickled although it has no state."""

    def shuffle(self, items: list[Any], /) -> None:
        """Put `items` in an order from the operating system's random source."""
        SystemRandom().shuffle(items)


def choose_shuffler(seed: int | None, shuffler: Shuffler | None) -> Shuffler:
    """Return the shuffler that a pile's `seed` and `shuffler` arguments select."""
    if shuffler is None:
        return _DEFAULT_SHUFFLER if seed is None else SeededShuffler(seed)
    if seed is not None:
        raise InvalidValueError("pass either seed or shuffler, not both")
    if not callable(getattr(shuffler, "shuffle", None)):
        raise make_type_error("shuffler", "an object with a shuffle() method", shuffler)
    return SystemShuffler() if type(shuffler) is SystemRandom else shuffler


def copy_shuffler(shuffler: Shuffler) -> Shuffler:
    """Copy a seeded shuffler, so that shuffling a pile's copy does not advance the original.

    Any other shuffler is shared, since it either has no state or is the user's to manage.
    """
    return copy(shuffler) if type(shuffler) in (SeededShuffler, JavaRandom, Random) else shuffler


def make_shuffled_list[ItemT](shuffler: Shuffler, items: Iterable[ItemT]) -> list[ItemT]:
    """Return `items` shuffled. Raise `InvalidValueError` if the result is not a permutation."""
    shuffled_items = list(items)
    shuffler.shuffle(shuffled_items)
    is_trusted = type(shuffler) in (UnseededShuffler, SeededShuffler)
    if not is_trusted and not _is_permutation(list(items), shuffled_items):
        name = type(shuffler).__name__
        raise InvalidValueError(f"the shuffler, a {name}, lost, added or changed an item")
    return shuffled_items


def _is_permutation[ItemT](original: list[ItemT], result: list[ItemT]) -> bool:
    if Counter(map(id, original)) == Counter(map(id, result)):
        return True
    # A shuffler may return equal copies, and items need not be hashable.
    return len(original) == len(result) and all(
        original.count(item) == result.count(item) for item in original
    )
