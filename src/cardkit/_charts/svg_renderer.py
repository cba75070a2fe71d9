"""Render a chart as SVG, alone or as a strategy card with indices."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cardkit._charts import grid
from cardkit._support.svg_elements import make_document, make_element, make_text

_MARGIN = 16
_LABEL_WIDTH = 64
_LABEL_GAP = 6
_CELL_WIDTH = 32
_LINE_HEIGHT = 22
_INDEX_HEIGHT = 14
_INDEX_WIDTH = _CELL_WIDTH - 8
_SECTION_WIDTH = _LABEL_WIDTH + len(grid.UPCARDS) * _CELL_WIDTH + _MARGIN
_DOCUMENT_WIDTH = _MARGIN + 2 * _SECTION_WIDTH

_FONT_SIZE = 12
_BASELINE_OFFSET = 15
# A bold sans-serif character is at most about two thirds as wide as the font size.
_FONT_SIZE_PER_CHARACTER_WIDTH = 1.5
_TEXT_COLOR = "#1c1c24"

# The area inside the margins of both A4 and Letter, at 96 pixels per inch.
_PAGE_WIDTH = 710
_PAGE_HEIGHT = 960


class _Theme(NamedTuple):
    fill_by_move: Mapping[str, str]
    border_color: str


_SCREEN_THEME = _Theme(
    frozendict(H="#f6c9c4", S="#fbeaa6", D="#a9d6f5", P="#b5e3b5", R="#d9d4e8"), "#fff"
)
# These colors also differ in lightness, so that a card can be printed in grayscale.
_PRINT_THEME = _Theme(
    frozendict(H="#ffffff", S="#fbeaa6", D="#90c4ee", P="#b0e0b0", R="#b4a4d8"), "#555"
)


class IndexAnnotations(NamedTuple):
    """The text that a strategy card adds to a chart."""

    cells: Mapping[tuple[grid.Row, int], Sequence[str]]
    """The index labels, such as `S+4`, to print below the code of each row and upcard."""
    notes: Sequence[str]
    """The lines to print below the chart."""


def render_chart(
    cells: grid.Cells, title: str = "", annotations: IndexAnnotations | None = None
) -> str:
    """Return an SVG document, with hard totals on the left and soft totals and pairs on the right.

    With `annotations`, the document is a strategy card that is scaled to fit one printed page.
    """
    if annotations:
        canvas = _Canvas(cells, annotations.cells, _PRINT_THEME)
    else:
        canvas = _Canvas(cells, {}, _SCREEN_THEME)
    left_x, right_x = _MARGIN, _MARGIN + _SECTION_WIDTH
    top = _MARGIN + _LINE_HEIGHT

    canvas.draw_bold_text(title, left_x, _MARGIN, "start", max_width=_DOCUMENT_WIDTH - 2 * _MARGIN)
    hard_bottom = canvas.draw_section(grid.HARD, left_x, top)
    soft_bottom = canvas.draw_section(grid.SOFT, right_x, top)
    pairs_bottom = canvas.draw_section(grid.PAIR, right_x, soft_bottom + _LINE_HEIGHT)
    legend_bottom = canvas.draw_legend(left_x, hard_bottom + _LINE_HEIGHT)
    height = max(pairs_bottom, legend_bottom) + _MARGIN

    scale = 1.0
    if annotations:
        height = canvas.draw_notes(annotations.notes, left_x, height) + _MARGIN
        scale = min(_PAGE_WIDTH / _DOCUMENT_WIDTH, _PAGE_HEIGHT / height)
    background = make_element("rect", width=_DOCUMENT_WIDTH, height=height, fill="#fff")
    return make_document(
        background + "".join(canvas.elements),
        width=_DOCUMENT_WIDTH,
        height=height,
        scale=scale,
        font_family="sans-serif",
        font_size=_FONT_SIZE,
        fill=_TEXT_COLOR,
    )


class _Canvas:
    """Accumulates SVG elements. A method that draws a block returns the y of its bottom edge."""

    def __init__(
        self,
        cells: grid.Cells,
        index_labels: Mapping[tuple[grid.Row, int], Sequence[str]],
        theme: _Theme,
    ) -> None:
        self.elements: list[str] = []
        self._cells = cells
        self._index_labels = index_labels
        self._theme = theme

    def draw_section(self, hand_type: str, left: int, top: int) -> int:
        """Draw the header of upcards, and the rows of one hand type."""
        x_by_upcard = {
            upcard: left + _LABEL_WIDTH + column * _CELL_WIDTH
            for column, upcard in enumerate(grid.UPCARDS)
        }
        for upcard, x in x_by_upcard.items():
            center = x + _CELL_WIDTH // 2
            self.draw_bold_text(grid.format_card(upcard), center, top, max_width=_CELL_WIDTH)

        y = top + _LINE_HEIGHT
        for row in grid.list_rows(self._cells):
            if row.hand_type != hand_type:
                continue
            labels = {upcard: self._index_labels.get((row, upcard), ()) for upcard in grid.UPCARDS}
            row_height = _LINE_HEIGHT + _INDEX_HEIGHT * max(map(len, labels.values()))
            label_right = left + _LABEL_WIDTH - _LABEL_GAP
            self.draw_bold_text(str(row), label_right, y, "end", max_width=_LABEL_WIDTH)
            for upcard, x in x_by_upcard.items():
                self._draw_cell(self._cells[row, upcard], labels[upcard], x, y, row_height)
            y += row_height
        return y

    def draw_legend(self, left: int, top: int) -> int:
        """Draw each code with its description, in two columns."""
        y = top
        for entry_index, (code, description) in enumerate(grid.describe_codes(self._cells).items()):
            line_index, column = divmod(entry_index, 2)
            x = left + column * _SECTION_WIDTH // 2
            y = top + line_index * _LINE_HEIGHT
            self._draw_cell(code, (), x, y, _LINE_HEIGHT)
            self._draw_text(description, x + _CELL_WIDTH + _LABEL_GAP, y, "start")
        return y + _LINE_HEIGHT

    def draw_notes(self, notes: Sequence[str], left: int, top: int) -> int:
        """Draw each note on its own line."""
        for line_index, note in enumerate(notes):
            self._draw_text(note, left, top + line_index * _LINE_HEIGHT, "start")
        return top + len(notes) * _LINE_HEIGHT

    def draw_bold_text(
        self, text: str, x: int, top: int, anchor: str = "middle", *, max_width: int
    ) -> None:
        """Draw bold text, with a smaller font if that is needed to fit `max_width`."""
        character_width = max_width / max(len(text), 1)
        font_size = min(_FONT_SIZE, _FONT_SIZE_PER_CHARACTER_WIDTH * character_width)
        self._draw_text(text, x, top, anchor, font_weight="bold", font_size=round(font_size, 1))

    def _draw_text(
        self, text: str, x: int, top: int, anchor: str, **attributes: str | float
    ) -> None:
        baseline = top + _BASELINE_OFFSET
        self.elements.append(make_text(text, x=x, y=baseline, text_anchor=anchor, **attributes))

    def _draw_cell(
        self, code: str, index_labels: Sequence[str], x: int, y: int, height: int
    ) -> None:
        fill, stroke = self._theme.fill_by_move[code[0]], self._theme.border_color
        self.elements.append(
            make_element(
                "rect", x=x, y=y, width=_CELL_WIDTH, height=height, fill=fill, stroke=stroke
            )
        )
        center = x + _CELL_WIDTH // 2
        self._draw_text(code, center, y, "middle")
        for line_number, label in enumerate(index_labels, start=1):
            label_top = y + line_number * _INDEX_HEIGHT
            self.draw_bold_text(label, center, label_top, max_width=_INDEX_WIDTH)
