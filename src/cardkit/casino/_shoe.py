"""The shoe: its keyed shuffle, drawing cards, and reshuffling the discards when it is empty."""

import hashlib
import operator
import secrets
import struct
from collections import Counter
from collections.abc import Sequence
from typing import Self

from cardkit._support.validation import check_seed
from cardkit.card import STANDARD_PACK, Card
from cardkit.errors import InvalidValueError

KEY_BYTES = 32

# All of a shoe's cards in order, the number of them that were dealt, and the number of shuffles.
type ShoeSnapshot = tuple[tuple[Card, ...], int, int]


class OutOfCardsError(Exception):
    """A card is needed, but every card is in play."""


def shuffle_cards(cards: Sequence[Card], key: bytes, shuffle_index: int) -> tuple[Card, ...]:
    """Return `cards` after a Fisher-Yates shuffle that is determined by `key` and `shuffle_index`.

    Each swap uses 64 bits of SHAKE-256 output, so one shuffle reveals nothing about another.
    """
    card_count = len(cards)
    random_bytes = hashlib.shake_256(key + str(shuffle_index).encode()).digest(8 * card_count)
    random_words = struct.unpack(f">{card_count}Q", random_bytes)
    swap_indexes = map(operator.mod, random_words, range(1, card_count + 1), strict=True)
    result = list(cards)
    for card_index, swap_index in enumerate(swap_indexes):
        result[card_index], result[swap_index] = result[swap_index], result[card_index]
    return tuple(result)


class Shoe:
    """All cards in one sequence: the discards, then the cards in play, then the undealt cards.

    Each round has its own `Shoe`, so that the round can be replayed from `initial_snapshot`.
    """

    def __init__(self, key: bytes, initial_snapshot: ShoeSnapshot) -> None:
        self.key = key
        self.initial_snapshot = initial_snapshot
        self.cards, self.dealt_count, self.shuffle_count = initial_snapshot
        self.has_run_out = False

    @classmethod
    def create_shuffled(cls, deck_count: int, seed: int | None, top_cards: list[Card]) -> Self:
        """Return a new shoe that deals `top_cards` first, and the other cards in random order."""
        if seed is None:
            key = secrets.token_bytes(KEY_BYTES)
        else:
            key = hashlib.sha256(f"cardkit table {check_seed(seed)}".encode()).digest()
        remaining_counts = Counter(dict.fromkeys(STANDARD_PACK, deck_count))
        for card in top_cards:
            if not remaining_counts[card]:
                raise InvalidValueError(
                    f"cards contains the {card} {top_cards.count(card)} times, "
                    f"but the shoe has only {deck_count}"
                )
            remaining_counts[card] -= 1
        other_cards = shuffle_cards(list(remaining_counts.elements()), key, 0)
        return cls(key, ((*top_cards, *other_cards), 0, 1))

    def make_next_shoe(self, should_shuffle: bool) -> Shoe:
        """Return the next round's shoe, which continues this one unless `should_shuffle`."""
        if not should_shuffle:
            return Shoe(self.key, (self.cards, self.dealt_count, self.shuffle_count))
        ordered_cards = STANDARD_PACK * (len(self.cards) // len(STANDARD_PACK))
        cards = shuffle_cards(ordered_cards, self.key, self.shuffle_count)
        return Shoe(self.key, (cards, 0, self.shuffle_count + 1))

    def draw_card(self) -> Card | None:
        """Deal the next card, or return None if the shoe is empty."""
        try:
            card = self.cards[self.dealt_count]
        except IndexError:
            return None
        self.dealt_count += 1
        return card

    def draw_from_discards(self) -> Card:
        """Refill the empty shoe with the shuffled discards, and deal the next card.

        Raises `OutOfCardsError` if there are no discards.
        """
        discard_count = self.discard_count
        if not discard_count:
            raise OutOfCardsError
        discards, cards_in_play = self.cards[:discard_count], self.cards[discard_count:]
        self.cards = cards_in_play + shuffle_cards(discards, self.key, self.shuffle_count)
        self.dealt_count = len(cards_in_play) + 1
        self.shuffle_count += 1
        self.has_run_out = True
        return self.cards[len(cards_in_play)]

    @property
    def discard_count(self) -> int:
        """The number of cards that precede this round's cards in `cards`."""
        _, initial_dealt_count, _ = self.initial_snapshot
        return 0 if self.has_run_out else initial_dealt_count
