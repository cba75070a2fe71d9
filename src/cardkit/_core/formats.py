"""The named formats of a card: `name`, `code`, `symbol`, `outline`, `letters` and `glyph`."""

from collections.abc import Callable, Iterable, Mapping

from cardkit._support.validation import quote_text
from cardkit.errors import InvalidValueError
from cardkit.ranks import Rank
from cardkit.suits import Suit

CODE_PATTERN = "^[2-9TJQKA][shcd]$"

_OUTLINE_SYMBOLS = frozendict(zip(Suit, "♤♡♧♢", strict=True))

# Unicode gives each suit a row of 16 code points, with a knight between the jack and the queen.
_GLYPH_ROWS = frozendict(zip(Suit, [0x1F0A0, 0x1F0B0, 0x1F0D0, 0x1F0C0], strict=True))
_GLYPH_COLUMNS = frozendict(zip(Rank, [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 1], strict=True))

CARD_FORMATS: Mapping[str, Callable[[Rank, Suit], str]] = frozendict(
    name=lambda rank, suit: f"{rank.name.title()} of {suit}",
    code=lambda rank, suit: ("T" if rank is Rank.TEN else rank) + suit[0].lower(),
    symbol=lambda rank, suit: rank + suit.symbol,
    outline=lambda rank, suit: _OUTLINE_SYMBOLS[suit] + rank,
    letters=lambda rank, suit: suit[0] + rank,
    glyph=lambda rank, suit: chr(_GLYPH_ROWS[suit] + _GLYPH_COLUMNS[rank]),
)
FACE_DOWN = frozendict(
    name="face-down card", code="??", symbol="🂠", outline="🂠", letters="?", glyph="🂠"
)
RED_JOKER = frozendict(
    name="Red Joker", code="RJ", symbol="🂿", outline="🂿", letters="RJ", glyph="🂿"
)
BLACK_JOKER = frozendict(
    name="Black Joker", code="BJ", symbol="🃏", outline="🃏", letters="BJ", glyph="🃏"
)


def split_spec(spec: str) -> tuple[str, str]:
    """Split a format spec such as `>4symbol` into padding and a format name. Either may be `""`."""
    if not spec or spec in CARD_FORMATS:
        return "", spec
    format_name = next((name for name in CARD_FORMATS if spec.endswith(name)), "")
    padding = spec.removesuffix(format_name)
    try:
        format("", padding)
    except ValueError:
        raise InvalidValueError(
            f"unknown format {quote_text(spec)}; expected one of {', '.join(CARD_FORMATS)}, "
            "with any padding first, as in >4symbol"
        ) from None
    return padding, format_name


def format_padded(value: object, spec: str) -> str:
    """Pad `str(value)` by a spec such as `>14`, for a class that has no named formats."""
    padding, format_name = split_spec(spec)
    if format_name:
        raise InvalidValueError(
            f"unknown format {quote_text(spec)}; "
            f"{type(value).__name__} supports only padding, such as >14"
        )
    return format(str(value), padding)


def join_items(items: Iterable[object]) -> str:
    """Join the `str` of each item with commas."""
    return ", ".join([str(item) for item in items])


def format_items(
    items: Iterable[object], spec: str, to_default_text: Callable[[Iterable[object]], str] = str
) -> str:
    """Join `items` in the format that `spec` names, and pad the result.

    If `spec` names no format, the text is `to_default_text(items)`.
    """
    padding, format_name = split_spec(spec)
    if format_name:
        text = ", ".join([format(item, format_name) for item in items])
    else:
        text = to_default_text(items)
    return format(text, padding)
