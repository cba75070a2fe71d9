"""Normalize user input for parsing, and escape it for output to a terminal."""

import unicodedata

_TYPOGRAPHIC_VARIANTS = frozendict(
    {
        "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
        " ": "\xa0\u2007\u2009\u202f",
        "'": "\u2018\u2019",
        '"': "\u201c\u201d",
        "": "\ufeff\u200b\u2060",
    }
)
_TRANSLATION_TABLE = {
    ord(variant): replacement
    for replacement, variants in _TYPOGRAPHIC_VARIANTS.items()
    for variant in variants
}
_ZERO_WIDTH_JOINERS = "\u200c\u200d"


def normalize_typography(text: str) -> str:
    """Convert typographic dashes, spaces and quotes to ASCII, and delete zero-width spaces."""
    return text.translate(_TRANSLATION_TABLE)


def escape_control_characters(text: str) -> str:
    """Escape each character that a terminal would interpret, including line breaks."""
    if text.isprintable():
        return text
    return "".join(char if _is_displayable(char) else ascii(char)[1:-1] for char in text)


def _is_displayable(char: str) -> bool:
    # Names in many scripts contain a zero-width joiner or a non-ASCII space.
    return char.isprintable() or char in _ZERO_WIDTH_JOINERS or unicodedata.category(char) == "Zs"
