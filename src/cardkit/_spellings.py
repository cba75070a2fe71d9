"""Convert the accepted spellings of a rank, a suit or a joker to the value of its enum member.

`import cardkit` loads this module, so it must not import a slow module such as `re`.
"""

from collections.abc import Mapping
lazy import unicodedata

from cardkit._support.validation import check_int, make_type_error, quote_text
from cardkit.errors import ParseError


def _make_spelling_table(aliases_by_value: Mapping[str, str]) -> frozendict[str, str]:
    """Map each value in lower case, and each of its space-separated aliases, to that value."""
    return frozendict(
        (spelling, value)
        for value, aliases in aliases_by_value.items()
        for spelling in [value.lower(), *aliases.split()]
    )


_RANK_ALIASES = frozendict(
    {
        "2": "two deuce",
        "3": "three trey",
        "4": "four",
        "5": "five",
        "6": "six",
        "7": "seven",
        "8": "eight",
        "9": "nine",
        "10": "ten t 0",
        "J": "jack",
        "Q": "queen",
        "K": "king",
        "A": "ace 1",
    }
)
RANK_SPELLINGS = _make_spelling_table(_RANK_ALIASES)
SUIT_SPELLINGS = _make_spelling_table(
    {
        "Spades": "spade s ♠ ♤ :spades: :spade: :spade_suit:",
        "Hearts": "heart h ♥ ♡ ❤ :hearts: :heart: :heart_suit:",
        "Clubs": "club c ♣ ♧ :clubs: :club: :club_suit:",
        "Diamonds": "diamond d ♦ ♢ :diamonds: :diamond: :diamond_suit:",
    }
)
_JOKER_SPELLINGS = _make_spelling_table(
    {"Red": "rj 🂿 redjoker jokerred", "Black": "bj 🃏 blackjoker jokerblack"}
)
_RANK_BY_NUMBER = frozendict(enumerate(["A", *_RANK_ALIASES], start=1))

# A str.translate table that deletes the byte order mark, and the variation selectors that choose
# between the text and emoji forms of a suit symbol.
IGNORED_CODE_POINTS = frozendict.fromkeys([0xFEFF, *range(0xFE00, 0xFE10)])


def parse_rank(spelling: str | int) -> str:
    """Return the `Rank` value for `spelling`, which is text or an integer from 1 to 14."""
    if isinstance(spelling, str):
        if value := RANK_SPELLINGS.get(_normalize_spelling(spelling)):
            return value
        raise _make_spelling_error("rank", spelling, "2 to 10, J, Q, K or A")
    if not hasattr(spelling, "__index__"):
        raise make_type_error("rank", "a Rank, a str or an int", spelling)
    return _RANK_BY_NUMBER[check_int("rank", spelling, 1, 14)]


def parse_suit(spelling: str) -> str:
    """Return the `Suit` value for `spelling`."""
    if not isinstance(spelling, str):
        raise make_type_error("suit", "a Suit or a str", spelling)
    if value := SUIT_SPELLINGS.get(_normalize_spelling(spelling)):
        return value
    raise _make_spelling_error("suit", spelling, "Spades, Hearts, Clubs or Diamonds")


def parse_joker(spelling: str) -> str:
    """Return the `Joker` value for `spelling`, ignoring whitespace, hyphens and underscores."""
    words = spelling.replace("_", " ").replace("-", " ").split()
    if value := _JOKER_SPELLINGS.get(_normalize_spelling("".join(words))):
        return value
    raise _make_spelling_error("joker", spelling, "Red Joker, Black Joker, RJ or BJ")


def check_not_swapped(rank: object, suit: object) -> None:
    """Raise `ParseError` if `rank` is the spelling of a suit and `suit` is that of a rank."""
    if _is_spelling(rank, SUIT_SPELLINGS) and _is_spelling(suit, RANK_SPELLINGS):
        raise ParseError(f"rank and suit are swapped; write Card({str(suit)!r}, {str(rank)!r})")


def format_non_ascii_hint(text: str) -> str:
    """Return a suffix for an error message that identifies the first non-ASCII letter or digit.

    No spelling contains one, but many look the same as an ASCII character. If `text` contains
    none, the suffix is empty.
    """
    for character in text:
        if character.isalnum() and not character.isascii():
            description = f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()
            return f" ({character!r} is {description}, which is not ASCII)"
    return ""


def _normalize_spelling(spelling: str) -> str:
    return spelling.translate(IGNORED_CODE_POINTS).strip().lower()


def _is_spelling(value: object, spellings: Mapping[str, str]) -> bool:
    return isinstance(value, str) and _normalize_spelling(value) in spellings


def _make_spelling_error(category: str, spelling: str, choices: str) -> ParseError:
    hint = format_non_ascii_hint(spelling)
    return ParseError(f"no such {category}: {quote_text(spelling)}{hint}; use {choices}")
