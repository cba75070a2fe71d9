"""Lay out a table as SVG: lines of text, and rows of captioned hands."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardkit._core.svg_renderer import draw_cards
from cardkit._support.svg_elements import make_document, make_element, make_group, make_text
from cardkit.card import Card

_BACKGROUND_COLOR = "#14532d"
_TEXT_COLOR = "#ffffff"
_HIGHLIGHT_COLOR = "#fde047"
_CARD_SCALE = 0.6

# Lengths in pixels.
_MARGIN = 20
_CAPTION_GAP = 4
_LINE_HEIGHT = 22
_FONT_SIZE = 14
_CHARACTER_WIDTH = 8.5  # In a monospace font of that size.


class CaptionedHand(NamedTuple):
    """The cards of a hand, with None for a face-down card, and the text to draw below them."""

    cards: Sequence[Card | None]
    caption: str


class TableCanvas:
    """An SVG image that is built from top to bottom, and is as wide as its widest row.

    Callers escape the control characters in users' text, so that its width is measured correctly.
    """

    def __init__(self) -> None:
        self._elements: list[str] = []
        self._right = self._bottom = float(_MARGIN)

    def add_line(self, text: str, *, is_highlighted: bool = False) -> None:
        """Append one line of text."""
        self._draw_text(text, _MARGIN, self._bottom, is_highlighted)
        self._bottom += _LINE_HEIGHT

    def add_hands(self, hands: Iterable[CaptionedHand], active_index: int | None = None) -> None:
        """Append a row of hands, and highlight the caption of the hand at `active_index`."""
        left, top = float(_MARGIN), self._bottom
        for hand_index, hand in enumerate(hands):
            drawing = draw_cards(hand.cards)
            self._elements.append(make_group(drawing.markup, x=left, y=top, scale=_CARD_SCALE))
            cards_right = left + drawing.width * _CARD_SCALE
            cards_bottom = top + drawing.height * _CARD_SCALE

            is_active = hand_index == active_index
            caption = f"> {hand.caption}" if is_active else hand.caption
            caption_right = self._draw_text(caption, left, cards_bottom + _CAPTION_GAP, is_active)

            self._right = max(self._right, cards_right)
            self._bottom = max(self._bottom, cards_bottom + _LINE_HEIGHT)
            left = max(cards_right, caption_right) + _MARGIN
        self._bottom += _LINE_HEIGHT / 2

    def to_svg(self) -> str:
        """Return the image as an `<svg>` element."""
        width, height = round(self._right + _MARGIN), round(self._bottom + _MARGIN / 2)
        background = make_element("rect", width=width, height=height, rx=12, fill=_BACKGROUND_COLOR)
        body = background + "".join(self._elements)
        return make_document(
            body, width=width, height=height, font_family="monospace", font_size=_FONT_SIZE
        )

    def _draw_text(self, text: str, left: float, top: float, is_highlighted: bool) -> float:
        """Append a `<text>` element, and return the x coordinate of its right edge."""
        color = _HIGHLIGHT_COLOR if is_highlighted else _TEXT_COLOR
        self._elements.append(make_text(text, x=left, y=top + _FONT_SIZE, fill=color))
        # A non-ASCII character may be twice as wide.
        column_count = sum(1 if character.isascii() else 2 for character in text)
        right = left + _CHARACTER_WIDTH * column_count
        self._right = max(self._right, right)
        return right
