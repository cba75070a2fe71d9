"""Render cards as SVG from their codes, such as `"As"`, `"RJ"` and `"??"`."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import batched
from typing import NamedTuple

from cardkit._core.formats import BLACK_JOKER, CARD_FORMATS, FACE_DOWN, RED_JOKER
from cardkit._support.svg_elements import make_document, make_element, make_group
from cardkit.ranks import Rank
from cardkit.suits import Suit

_CARD_WIDTH = 100
_CARD_HEIGHT = 140
_CARD_GAP = 8
_COLUMN_WIDTH = _CARD_WIDTH + _CARD_GAP
_ROW_HEIGHT = _CARD_HEIGHT + _CARD_GAP
_CARDS_PER_ROW = 13
_FACE_COUNT = 55  # the standard pack, two jokers and the back

_RED = "#c8102e"
_BLACK = "#1c1c24"
_GOLD = "#d9a520"
_CARD_COLOR = "#fff"
_BORDER_COLOR = "#8a8a94"
_COURT_PANEL_COLOR = "#fdf6e0"
_BACK_COLOR = "#24467f"
_BACK_PATTERN_COLOR = "#a9bfe3"

# Every path in this module is centered on the origin. The pips are filled, and about 20 by 20.
_PIP_PATHS = frozendict(
    {
        Suit.SPADES: "M0-10C3-5.5 9-2 9 2.5C9 7 3.5 8 1 4.5Q1.2 8 3.5 10H-3.5"
        "Q-1.2 8-1 4.5C-3.5 8-9 7-9 2.5C-9-2-3-5.5 0-10Z",
        Suit.HEARTS: "M0 10C-3 4.5-9.5 0-9.5-4.5C-9.5-10.5-1.5-11 0-5"
        "C1.5-11 9.5-10.5 9.5-4.5C9.5 0 3 4.5 0 10Z",
        Suit.CLUBS: "M-2.5-1.6A4.6 4.6 0 1 1 2.5-1.6A4.6 4.6 0 1 1 1 4Q1.2 8 3.5 10"
        "H-3.5Q-1.2 8-1 4A4.6 4.6 0 1 1-2.5-1.6Z",
        Suit.DIAMONDS: "M0-10.5Q3.5-4.5 8 0Q3.5 4.5 0 10.5Q-3.5 4.5-8 0Q-3.5-4.5 0-10.5Z",
    }
)

# The ranks are stroked, and about 8 by 12. Unlike text, a path does not depend on installed fonts.
_RANK_PATHS = frozendict(
    {
        Rank.TWO: "M-3.7-3C-3.5-7 3.7-7 3.7-2.7C3.7 0-2 2.5-3.8 6H4",
        Rank.THREE: "M-3.3-6H3.5L-.8-1.4C5.3-2 5.3 6 0 6Q-2.8 6-3.8 4",
        Rank.FOUR: "M2 6V-6L-4.3 2.8H4.3",
        Rank.FIVE: "M3.3-6H-2.7L-3.3-.7C4.5-4 6.5 6 0 6Q-2.7 6-3.8 4.2",
        Rank.SIX: "M2.3-6Q-3.8-5-3.8 2.2A3.8 3.8 0 0 0 3.8 2.2A3.8 3.7 0 0 0-3.8 2.2",
        Rank.SEVEN: "M-4-6H4Q0 0-1.2 6",
        Rank.EIGHT: "M0-.5A3.2 2.75 0 0 1 0-6A3.2 2.75 0 0 1 0-.5"
        "A3.8 3.25 0 0 0 0 6A3.8 3.25 0 0 0 0-.5",
        Rank.NINE: "M-2.3 6Q3.8 5 3.8-2.2A3.8 3.8 0 0 0-3.8-2.2A3.8 3.7 0 0 0 3.8-2.2",
        Rank.TEN: "M-6.2-4.5L-4.2-6V6M0-3A3 3 0 0 1 6-3V3A3 3 0 0 1 0 3Z",
        Rank.JACK: "M0-6H3V2.7A3.2 3.3 0 0 1-3.4 2.7",
        Rank.QUEEN: "M-4-2A4 4 0 0 1 4-2V2A4 4 0 0 1-4 2ZM.7 2.5L4.7 7",
        Rank.KING: "M-3.5-6V6M3.7-6L-3.5 2M-.8-.9L4 6",
        Rank.ACE: "M-4.5 6L0-6L4.5 6M-3 2.3H3",
    }
)

# The emblems are filled, and about 40 by 30: a feathered cap, a coronet and a crown.
_COURT_EMBLEM_PATHS = frozendict(
    {
        Rank.JACK: "M-15 8C-25 0-13-7 0-6C14-6 22 1 15 8ZM2-6Q5-18 20-17Q16-8 2-6Z",
        Rank.QUEEN: "M-15 8L-19-6L-11 1L-9.5-10L-4 0L0-12L4 0L9.5-10L11 1L19-6L15 8Z"
        + "".join(
            f"M{x} {y}a2 2 0 0 1 0-4a2 2 0 0 1 0 4Z"
            for x, y in [(-19, -6), (-9.5, -10), (0, -12), (9.5, -10), (19, -6)]
        ),
        Rank.KING: "M-15 8L-19-11L-8-2L0-10L8-2L19-11L15 8Z"
        "M-1.3-9V-13H-4V-15.5H-1.3V-18H1.3V-15.5H4V-13H1.3V-9Z",
    }
)
_EMBLEM_BASE_PATH = "M-15 10H15V14H-15Z"
_JOKER_EMBLEM_PATH = (
    "M-15 8Q-14-4-23 0Q-18-14-6-2Q-6-12 0-17Q6-12 6-2Q18-14 23 0Q14-4 15 8Z"
    + "".join(
        f"M{x} {y}a2.5 2.5 0 0 1 0-5a2.5 2.5 0 0 1 0 5Z" for x, y in [(-23, 5), (0, -17), (23, 5)]
    )
)
_STAR_PATH = "M0-10L2.4-3.2L9.5-3.1L3.8 1.2L5.9 8.1L0 4L-5.9 8.1L-3.8 1.2L-9.5-3.1L-2.4-3.2Z"


def _make_pip_pairs(*y_offsets: int) -> list[tuple[int, int]]:
    """Return the positions of a left and a right pip at each of `y_offsets`."""
    return [(x, y) for y in y_offsets for x in (-18, 18)]


# The x and y offsets of each pip from the center of the card.
_PIP_POSITIONS = frozendict(
    {
        Rank.TWO: [(0, -42), (0, 42)],
        Rank.THREE: [(0, -42), (0, 0), (0, 42)],
        Rank.FOUR: _make_pip_pairs(-42, 42),
        Rank.FIVE: [*_make_pip_pairs(-42, 42), (0, 0)],
        Rank.SIX: _make_pip_pairs(-42, 0, 42),
        Rank.SEVEN: [*_make_pip_pairs(-42, 0, 42), (0, -21)],
        Rank.EIGHT: [*_make_pip_pairs(-42, 0, 42), (0, -21), (0, 21)],
        Rank.NINE: [*_make_pip_pairs(-42, -14, 14, 42), (0, 0)],
        Rank.TEN: [*_make_pip_pairs(-42, -14, 14, 42), (0, -28), (0, 28)],
    }
)


class Drawing(NamedTuple):
    """An `<svg>` element, with its size in pixels."""

    markup: str
    width: int
    height: int


class _Face(NamedTuple):
    """One side of a card: its name for screen readers, and its markup with the origin top left."""

    label: str
    markup: str


def render_cards(cards: Iterable[object]) -> str:
    """Return the markup of `draw_cards`."""
    return draw_cards(cards).markup


def draw_cards(cards: Iterable[object]) -> Drawing:
    """Draw `cards` in rows of 13. Each is None, for a back, or supports the `code` format."""
    codes = [FACE_DOWN["code"] if card is None else format(card, "code") for card in cards]
    faces = [_render_face(code) for code in codes]
    rows = list(batched(faces, _CARDS_PER_ROW, strict=False))
    body = "".join(
        make_group(face.markup, x=column_index * _COLUMN_WIDTH, y=row_index * _ROW_HEIGHT)
        for row_index, row in enumerate(rows)
        for column_index, face in enumerate(row)
    )
    # An empty drawing keeps the height of one row, so that a page's layout does not shift.
    width = len(rows[0]) * _COLUMN_WIDTH - _CARD_GAP if rows else 1
    height = max(len(rows), 1) * _ROW_HEIGHT - _CARD_GAP
    label = ", ".join(face.label for face in faces) or "no cards"
    markup = make_document(body, width=width, height=height, role="img", aria_label=label)
    return Drawing(markup, width, height)


@lru_cache(maxsize=_FACE_COUNT)
def _render_face(code: str) -> _Face:
    if code == FACE_DOWN["code"]:
        label, artwork = FACE_DOWN["name"], _render_back()
    elif code == RED_JOKER["code"]:
        label, artwork = RED_JOKER["name"], _render_joker(_RED)
    elif code == BLACK_JOKER["code"]:
        label, artwork = BLACK_JOKER["name"], _render_joker(_BLACK)
    else:
        rank, suit = Rank(code[0]), Suit(code[1:])
        label, artwork = CARD_FORMATS["name"](rank, suit), _render_front(rank, suit)
    # The border is 1 unit wide, so an inset of 0.5 keeps all of it inside the card's bounds.
    background = make_element(
        "rect",
        x=0.5,
        y=0.5,
        width=_CARD_WIDTH - 1,
        height=_CARD_HEIGHT - 1,
        rx=7,
        fill=_CARD_COLOR,
        stroke=_BORDER_COLOR,
    )
    return _Face(label, background + make_group(artwork, x=_CARD_WIDTH / 2, y=_CARD_HEIGHT / 2))


def _render_front(rank: Rank, suit: Suit) -> str:
    color = _RED if suit.color == "red" else _BLACK
    pip = _make_filled_path(_PIP_PATHS[suit], color)
    rank_symbol = _make_stroked_path(_RANK_PATHS[rank], color, stroke_width=2)
    corner = make_group(rank_symbol, x=-38.5, y=-56) + make_group(pip, x=-38.5, y=-40, scale=0.55)
    if rank is Rank.ACE:
        center = make_group(pip, x=0, y=0, scale=2.2)
    elif rank in _PIP_POSITIONS:
        # The pips in the lower half are upside down.
        center = "".join(
            make_group(pip, x=x, y=y, scale=-1 if y > 0 else 1) for x, y in _PIP_POSITIONS[rank]
        )
    else:
        center = _render_court_panel(rank, color) + pip
    return _add_rotated_copy(corner) + center


def _render_court_panel(rank: Rank, color: str) -> str:
    panel = make_element(
        "rect", x=-28, y=-55, width=56, height=110, rx=3, fill=_COURT_PANEL_COLOR, stroke=color
    )
    emblem = _make_filled_path(_COURT_EMBLEM_PATHS[rank], _GOLD)
    emblem_base = _make_filled_path(_EMBLEM_BASE_PATH, color)
    return panel + _add_rotated_copy(make_group(emblem, emblem_base, x=0, y=-31))


def _render_joker(color: str) -> str:
    corner = make_group(_make_filled_path(_STAR_PATH, color), x=-37, y=-56, scale=0.75)
    emblem = _make_filled_path(_JOKER_EMBLEM_PATH, color)
    emblem_base = _make_filled_path(_EMBLEM_BASE_PATH, _GOLD)
    return _add_rotated_copy(corner) + make_group(emblem, emblem_base, x=0, y=3, scale=1.4)


def _render_back() -> str:
    panel = make_element("rect", x=-43, y=-63, width=86, height=126, rx=4, fill=_BACK_COLOR)
    lattice_path = "".join(
        f"M{x} {y - 8}l6 8l-6 8l-6-8Z" for x in range(-30, 31, 12) for y in range(-48, 49, 16)
    )
    return panel + _make_stroked_path(lattice_path, _BACK_PATTERN_COLOR, stroke_width=1)


def _add_rotated_copy(markup: str) -> str:
    """Return `markup` followed by a copy that is rotated by 180 degrees around the origin."""
    return markup + make_group(markup, x=0, y=0, scale=-1)


def _make_filled_path(path_data: str, color: str) -> str:
    return make_element("path", d=path_data, fill=color)


def _make_stroked_path(path_data: str, color: str, *, stroke_width: int) -> str:
    return make_element(
        "path",
        d=path_data,
        fill="none",
        stroke=color,
        stroke_width=stroke_width,
        stroke_linecap="round",
        stroke_linejoin="round",
    )
