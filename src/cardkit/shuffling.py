"""The `Shuffler` protocol, and an implementation that matches Java's shuffle."""

from typing import Any, Protocol

from cardkit._support.validation import check_int

__all__ = ["JavaRandom", "Shuffler"]


class Shuffler(Protocol):
    """An object that shuffles a list in place, such as `random.SystemRandom()`."""

    def shuffle(self, items: list[Any], /) -> object:
        """Put `items` in a random order."""


class JavaRandom:
    """A shuffler that matches Java's `Collections.shuffle(list, new Random(seed))`.

    >>> numbers = [1, 2, 3, 4, 5]
    >>> JavaRandom(42).shuffle(numbers)
    >>> numbers
    [2, 3, 4, 5, 1]
    """

    # The generator's constants are fixed by the specification of java.util.Random.
    _MULTIPLIER = 0x5DEECE66D
    _INCREMENT = 0xB
    _MODULUS = 2**48

    def __init__(self, seed: int) -> None:
        java_long = check_int("a Java seed", seed, -(2**63), 2**63 - 1)
        self._state = (java_long ^ self._MULTIPLIER) % self._MODULUS

    def shuffle(self, items: list[Any], /) -> None:
        """Put `items` in the order that Java would."""
        for index in reversed(range(1, len(items))):
            other_index = self._generate_int(index + 1)
            items[index], items[other_index] = items[other_index], items[index]

    def _generate_int(self, bound: int) -> int:
        """Return the result of Java's `nextInt(bound)`."""
        while True:
            self._state = (self._state * self._MULTIPLIER + self._INCREMENT) % self._MODULUS
            bits = self._state >> 17
            if bound.bit_count() == 1:
                return bound * bits >> 31
            # Reject the last, incomplete range of `bound` values, to avoid modulo bias.
            if bits < 2**31 - 2**31 % bound:
                return bits % bound
