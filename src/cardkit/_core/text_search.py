"""The error for `"As" in hand`, which would otherwise be silently false."""

from cardkit._support.validation import quote_text


def make_text_search_error(container: object, text: str) -> TypeError:
    """Return the error for a search for `text` in a `container` of cards."""
    rank_hint = ", or contains_rank() for a rank" if hasattr(container, "contains_rank") else ""
    return TypeError(
        f"cannot search a {type(container).__name__} for the str {quote_text(text)}; "
        f"use parse_card() to make a card{rank_hint}"
    )
