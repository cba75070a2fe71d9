"""`CountSystem`: the tags of a card counting system, and the published systems."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from cardkit._blackjack.rules import MAX_DECKS
from cardkit._card_validation import check_cards
from cardkit._charts.grid import POINTS_BY_SPELLING
from cardkit._core.scoring import PACK_SIZE
from cardkit._pickle_migration import PickleMigrationMixin
from cardkit._support.text import normalize_typography
from cardkit._support.validation import (
    check_int,
    check_text,
    make_type_error,
    quote_text,
    to_list,
    unwrap_numpy_scalar,
)
from cardkit.abc import AbstractCard
from cardkit.errors import InvalidValueError, ParseError

_CARD_LABELS = "A23456789T"
_MAX_ABS_TAG = 20
_NUMBER = re.compile(r"[-+]?[0-9./]{1,9}")


@dataclass(frozen=True, init=False)
class CountSystem(PickleMigrationMixin):
    """A card counting system: ten integer tags from -20 to 20, in order from ace to ten.

    `tags` may also be a mapping from card to tag, in any order. Raises `InvalidValueError` if a
    `balanced` system's tags do not sum to zero over a pack, or if a sequence of tags appears to
    be ordered from 2 to ace.

    >>> CountSystem([-1, 1, 1, 1, 1, 1, 0, 0, 0, -1]) == HI_LO
    True
    """

    tags: tuple[int, ...]
    """The value that each card adds to the running count, from ace to ten."""
    balanced: bool = True
    """Whether bets and plays use the true count, rather than the running count."""

    def __init__(self, tags: Iterable[int] | Mapping[Any, int], *, balanced: bool = True) -> None:
        tag_list = _sort_tags_by_card(tags) if isinstance(tags, Mapping) else to_list("tags", tags)
        valid_tags = tuple(check_int("a tag", tag, -_MAX_ABS_TAG, _MAX_ABS_TAG) for tag in tag_list)
        if len(valid_tags) != len(_CARD_LABELS):
            raise InvalidValueError(
                f"a count system needs ten tags, from ace to ten, got {len(valid_tags)}"
            )
        if not any(valid_tags):
            raise InvalidValueError("a count system needs at least one nonzero tag, got ten zeros")
        balanced = unwrap_numpy_scalar(balanced)
        if not isinstance(balanced, bool):
            raise make_type_error("balanced", "True or False", balanced)
        if not isinstance(tags, Mapping):
            _check_tag_order(valid_tags, balanced)
        if balanced and (pack_sum := _sum_over_pack(valid_tags)):
            raise InvalidValueError(
                f"the count is unbalanced: a pack adds up to {pack_sum}, not 0; "
                "to use its running count, write unbalanced after the tags "
                "(in Python, balanced=False)"
            )
        object.__setattr__(self, "tags", valid_tags)
        object.__setattr__(self, "balanced", balanced)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse a name such as `hi-lo`, ten tags from ace to ten, or tags labelled like `A=-1`.

        Tags that do not sum to zero over a pack need the word `unbalanced`. Raises `ParseError`.

        >>> print(CountSystem.parse("hi-opt 2"), CountSystem.parse("-1 1 1 1 1 1 0 0 0 -1"))
        Hi-Opt II Hi-Lo
        """
        check_text("the count", text)
        normalized_name = _normalize_name(text)
        for name, system in _SYSTEMS_BY_NAME.items():
            if _normalize_name(name) == normalized_name:
                return cls(system.tags, balanced=system.balanced)
        words = re.sub(" ?= ?", "=", normalize_typography(text).lower()).replace(",", " ").split()
        tags = _parse_tags([word for word in words if word != "unbalanced"], text)
        try:
            return cls(tags, balanced="unbalanced" not in words)
        except InvalidValueError as error:
            raise ParseError(str(error)) from None

    def count(self, cards_seen: Iterable[AbstractCard], *, decks: int) -> int:
        """Return the count that bets and plays use, after `cards_seen` from a shoe of `decks`.

        For a balanced system that is the true count, `running_count * 52 // unseen_cards`. For
        an unbalanced system it is the running count, which starts at the sum of one pack's tags
        times `1 - decks`. Raises `InvalidValueError` if there are more cards than the shoe holds.

        >>> from cardkit import parse_cards
        >>> seen = parse_cards("2s 3s 4s 5s 6s 7s")
        >>> HI_LO.count(seen, decks=2), KO.count(seen, decks=2)
        (2, 2)
        """
        cards = check_cards(cards_seen)
        decks = check_int("decks", decks, 1, MAX_DECKS)
        shoe_size = PACK_SIZE * decks
        if len(cards) > shoe_size:
            raise InvalidValueError(
                f"cards_seen has {len(cards):,} cards, but the shoe has only {shoe_size:,}"
            )
        tag_sum = sum(self.tags[card.blackjack_score - 1] for card in cards)
        if self.balanced:
            unseen_count = max(shoe_size - len(cards), 1)
            return tag_sum * PACK_SIZE // unseen_count
        return _sum_over_pack(self.tags) * (1 - decks) + tag_sum

    def __str__(self) -> str:
        for name, system in _SYSTEMS_BY_NAME.items():
            if (system.tags, system.balanced) == (self.tags, self.balanced):
                return name
        return format_labelled_tags(self.tags) + ("" if self.balanced else " unbalanced")


def compute_max_abs_count(system: CountSystem, decks: int) -> int:
    """Return an upper bound on the absolute value of `system.count` for a shoe of `decks`."""
    if system.balanced:
        return PACK_SIZE * max(map(abs, system.tags))
    initial_count = system.count([], decks=decks)
    min_count = initial_count + decks * _sum_over_pack([min(tag, 0) for tag in system.tags])
    max_count = initial_count + decks * _sum_over_pack([max(tag, 0) for tag in system.tags])
    return max(abs(min_count), abs(max_count))


def format_labelled_tags(tags: Iterable[object]) -> str:
    """Format ten tags, ordered from ace to ten, like `A=-1,2=1,...`."""
    return ",".join(f"{card}={tag}" for card, tag in zip(_CARD_LABELS, tags, strict=True))


def _parse_tags(words: Sequence[str], text: str) -> list[int] | dict[str, int]:
    """Parse `words` as tags that are all labelled or all unlabelled. Errors quote `text`."""
    tag_by_card = dict(word.split("=", 1) for word in words if "=" in word)
    if tag_by_card and len(tag_by_card) < len(words):
        raise ParseError("label every tag with a different card, as in A=-1,2=1")
    tag_texts = list(tag_by_card.values()) or words
    if not all(map(_NUMBER.fullmatch, tag_texts)):
        names = ", ".join(name.lower().replace(" ", "-") for name in _SYSTEMS_BY_NAME)
        raise ParseError(f"no such count: {quote_text(text)}; use {names}")
    if not all(tag.lstrip("-+").isdecimal() for tag in tag_texts):
        raise ParseError("tags must be integers; for halves, double them all")
    if tag_by_card:
        return {card: int(tag) for card, tag in tag_by_card.items()}
    return list(map(int, tag_texts))


def _sort_tags_by_card(tag_by_card: Mapping[Any, int]) -> list[int]:
    """Return the tags from ace to ten. Raise unless each of those cards has exactly one."""
    tag_by_points = {
        POINTS_BY_SPELLING.get(str(card).lower()): tag for card, tag in tag_by_card.items()
    }
    all_points = range(1, len(_CARD_LABELS) + 1)
    if len(tag_by_card) != len(all_points) or tag_by_points.keys() != set(all_points):
        raise InvalidValueError(
            f"a count system needs one tag for each of {', '.join(_CARD_LABELS)}"
        )
    return [tag_by_points[points] for points in all_points]


def _sum_over_pack(tags: Sequence[int]) -> int:
    # In each of the four suits, the jack, queen and king have the ten's tag.
    return 4 * (sum(tags) + 3 * tags[-1])


def _check_tag_order(tags: tuple[int, ...], balanced: bool) -> None:
    """Raise if `tags` appear to be ordered from 2 to ace, as many books list them."""
    rotated_tags = (tags[-1], *tags[:-1])
    ace_tag, *_, nine_tag, ten_tag = tags
    # No real system tags a nine lower than a ten, or equally low while the ace is positive.
    is_implausible = nine_tag < 0 and (nine_tag < ten_tag or (nine_tag == ten_tag and ace_tag > 0))
    is_balanced = _sum_over_pack(tags) == 0
    is_balanced_if_rotated = _sum_over_pack(rotated_tags) == 0
    if balanced and is_balanced != is_balanced_if_rotated:
        is_ace_last = is_balanced_if_rotated
    else:
        is_ace_last = is_implausible
    if is_ace_last:
        rotated_text = ",".join(map(str, rotated_tags))
        rotated_text += "" if is_balanced_if_rotated else " unbalanced"
        labelled_text = format_labelled_tags(tags) + ("" if is_balanced else " unbalanced")
        raise InvalidValueError(
            f"tags must run from ace to ten; if these run from 2 to ace, write {rotated_text};"
            f" if not, write {labelled_text} (in Python, for CountSystem.parse)"
        )


def _normalize_name(name: str) -> str:
    """Return a system's name without separators, and with Roman numerals."""
    compact_name = re.sub("[-_ ]", "", normalize_typography(name).lower())
    return compact_name.replace("1", "i").replace("2", "ii")


HI_LO = CountSystem([-1, 1, 1, 1, 1, 1, 0, 0, 0, -1])
"""The Hi-Lo count: 2 to 6 are +1, and tens and aces are -1."""
HI_OPT_I = CountSystem([0, 0, 1, 1, 1, 1, 0, 0, 0, -1])
"""The Hi-Opt I count."""
HI_OPT_II = CountSystem([0, 1, 1, 2, 2, 1, 1, 0, 0, -2])
"""The Hi-Opt II count."""
OMEGA_II = CountSystem([0, 1, 1, 2, 2, 2, 1, 0, -1, -2])
"""The Omega II count."""
ZEN = CountSystem([-1, 1, 1, 2, 2, 2, 1, 0, 0, -2])
"""The Zen count."""
KO = CountSystem([-1, 1, 1, 1, 1, 1, 1, 0, 0, -1], balanced=False)
"""The Knock-Out count, which is unbalanced: Hi-Lo with the 7 as +1."""

_SYSTEMS_BY_NAME = frozendict(
    {
        "Hi-Lo": HI_LO,
        "Hi-Opt I": HI_OPT_I,
        "Hi-Opt II": HI_OPT_II,
        "Omega II": OMEGA_II,
        "Zen": ZEN,
        "KO": KO,
    }
)
