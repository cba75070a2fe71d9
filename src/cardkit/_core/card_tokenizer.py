"""Split card notation into tokens, and record the separator that precedes each token."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from cardkit._core.formats import FACE_DOWN
from cardkit._spellings import RANK_SPELLINGS, SUIT_SPELLINGS


class TokenType(Enum):
    """The lexical category of a token."""

    RANK = auto()
    SUIT = auto()
    OF = auto()  # the word in "Ace of Spades"
    GLYPH = auto()  # a card of the standard pack in Unicode's Playing Cards block
    KNIGHT = auto()  # a glyph of the rank that Unicode has between jack and queen
    JOKER = auto()
    FACE_DOWN = auto()
    RANGE = auto()  # the operator in "2s..5s" or "KsQs+"
    UNKNOWN = auto()
    END = auto()


class Separator(IntEnum):
    """The text between two tokens. A lower value binds the tokens more tightly."""

    NONE = 0  # As
    DASH = 1  # A-S
    SPACE = 2  # A ♠
    LIST = 3  # As, Kd


class Token(NamedTuple):
    """A token's type, its text in lower case, its span, and the loosest separator before it."""

    type: TokenType
    text: str
    start: int
    end: int
    separator: Separator


def _make_alternation(spellings: Iterable[str]) -> str:
    """Return a regular expression that matches the longest possible one of `spellings`."""
    return "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))


_LIST_PUNCTUATION = re.escape(",;.|/+&*•·()[]{}<>\"'`«»“”„\u2018\u2019\uff0c、")
_LINE_BREAK = r"[\n\r\v\f\x85\u2028\u2029]"
_WHITESPACE = r"(?u:\s)|[\u180e\u200b]"
_IMAGE_EXTENSION = r"\.(?:png|svg|jpe?g|gif|webp|avif|bmp|tiff?)\b"
_DELIMITERS = rf"\s{_LIST_PUNCTUATION}"
_RANGE_OPERATOR = rf"""(?ux:
    \.\.+ | …                                       # 2s..5s
    | (?<=[^{_DELIMITERS}]) \+ (?=[{_DELIMITERS}])  # KsQs+ AhKh, but not As+Kd or As + Kd
    | \+ (?=\s*\Z)                                  # KsQs+
    | (?<=[^{_DELIMITERS}-]) - (?=[,;]|\s*\Z)       # KsQs-
)"""

# The first pattern that matches wins. Suit letters follow the ranks, so that the "s" of "six" and
# the "d" of "deuce" are not read as suits.
_LEXICAL_RULES: tuple[tuple[TokenType | Separator, str], ...] = (
    (TokenType.JOKER, "(?:red|black)[ _-]?joker|joker[_-]?(?:red|black)|joker|[rb]j|[🂿🃏🃟]"),
    (TokenType.FACE_DOWN, _make_alternation(FACE_DOWN.values())),
    (TokenType.KNIGHT, "[🂬🂼🃌🃜]"),
    (TokenType.GLYPH, "[🂡-🂮🂱-🂾🃁-🃎🃑-🃞]"),
    (TokenType.RANGE, _RANGE_OPERATOR),
    (Separator.LIST, rf"{_IMAGE_EXTENSION}|[{_LIST_PUNCTUATION}]|{_LINE_BREAK}|\b(?:and|the)\b"),
    (TokenType.OF, "of"),
    (TokenType.SUIT, _make_alternation(word for word in SUIT_SPELLINGS if len(word) > 1)),
    (TokenType.RANK, "[0-9]+|" + _make_alternation(RANK_SPELLINGS)),
    (TokenType.SUIT, _make_alternation(symbol for symbol in SUIT_SPELLINGS if len(symbol) == 1)),
    (Separator.SPACE, _WHITESPACE),
    (Separator.DASH, r"[-_:\u2010-\u2015]"),
    (TokenType.UNKNOWN, "."),
)
_TOKEN_PATTERN = re.compile(
    "|".join(f"({pattern})" for _, pattern in _LEXICAL_RULES), re.ASCII | re.IGNORECASE | re.DOTALL
)
_CATEGORY_BY_GROUP_INDEX: frozendict[int | None, TokenType | Separator] = frozendict(
    enumerate((category for category, _ in _LEXICAL_RULES), start=1)
)


def tokenize_cards(text: str) -> Iterator[Token]:
    """Yield the tokens of `text`, followed by one token of type `END`."""
    separator = Separator.LIST
    for match in _TOKEN_PATTERN.finditer(text):
        category = _CATEGORY_BY_GROUP_INDEX[match.lastindex]
        if isinstance(category, Separator):
            separator = max(separator, category)
            continue
        if category is TokenType.RANGE:
            separator = Separator.LIST  # The operator ends the card before it, as in "K ♠+".
        yield Token(category, match[0].lower(), match.start(), match.end(), separator)
        separator = Separator.NONE
    yield Token(TokenType.END, "", len(text), len(text), Separator.LIST)
