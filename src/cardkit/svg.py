"""Render cards as self-contained SVG, with no fonts, external files or scripts."""

from collections.abc import Iterable

from cardkit._card_validation import check_cards
from cardkit._core.svg_renderer import render_cards
from cardkit._support.validation import to_list
from cardkit.abc import AbstractCard
from cardkit.jokers import Joker

__all__ = ["render"]


def render(cards: AbstractCard | Joker | Iterable[AbstractCard | Joker | None]) -> str:
    """Return an `<svg>` element that shows one card, or a collection of cards in rows of 13.

    In a collection, None is a face-down card, as it is in a table's view.
    The element has no ids or styles, so one page can contain any number of them.

    >>> from cardkit import Card
    >>> render(Card("A", "Spades"))
    '<svg xmlns="http://www.w3.org/2000/svg" ... aria-label="Ace of Spades">...</svg>'
    """
    items = [cards] if isinstance(cards, AbstractCard | Joker) else to_list("cards", cards)
    check_cards([item for item in items if item is not None], allow_jokers=True)
    return render_cards(items)
