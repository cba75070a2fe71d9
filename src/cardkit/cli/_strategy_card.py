"""Render a chart, with or without index plays, as SVG or as text for a terminal."""

import textwrap
from dataclasses import dataclass
from itertools import groupby, zip_longest

from cardkit._charts import grid
from cardkit._charts.svg_renderer import IndexAnnotations, render_chart
from cardkit._support.text_tables import format_table
from cardkit.casino import Chart, Rules
from cardkit.cli import _terminal
from cardkit.cli._arguments import format_rules_without_penetration
from cardkit.counting import CountSystem, Indices
from cardkit.counting._indices import make_index_annotations

# Black text on a background color, keyed by the first letter of a cell's code.
_ANSI_STYLES = frozendict(H="30;101", S="30;103", D="30;106", P="30;102", R="30;47")


@dataclass(frozen=True)
class StrategyCard:
    """A chart with its title, and with the annotations of its index plays if it has any."""

    title: str
    cells: grid.Cells
    annotations: IndexAnnotations | None

    def render_svg(self) -> str:
        """Return the card as an SVG document."""
        return render_chart(self.cells, self.title, self.annotations)

    def render_text(self) -> str:
        """Return the title, the grid, the legend and the notes, in color if stdout allows it."""
        cell_width = 1 + max(
            len(text) for row, upcard in self.cells for text in self._get_cell_lines(row, upcard)
        )
        lines = [self.title, *self._format_grid(cell_width), ""]
        for code, meaning in grid.describe_codes(self.cells).items():
            lines.append(f"{_format_cell(code, code, cell_width)} {meaning}")
        if self.annotations:
            lines.append("")
            lines += [textwrap.fill(note, _terminal.LINE_WIDTH) for note in self.annotations.notes]
        return "\n".join(lines)

    def _get_cell_lines(self, row: grid.Row, upcard: int) -> list[str]:
        """Return the cell's code, followed by its index annotations in order of precedence."""
        annotations = self.annotations.cells.get((row, upcard), ()) if self.annotations else ()
        return [self.cells[row, upcard], *annotations]

    def _format_grid(self, cell_width: int) -> list[str]:
        # format_table would count escape sequences as width, so a line's cells form one column.
        header = "".join(f" {grid.format_card(upcard):<{cell_width}}" for upcard in grid.UPCARDS)
        table_rows = []
        for _, section_rows in groupby(grid.list_rows(self.cells), lambda row: row.hand_type):
            table_rows += [("", ""), ("", header)]
            for row in section_rows:
                row_lines = self._format_row(row, cell_width)
                table_rows += zip_longest([str(row)], row_lines, fillvalue="")
        return format_table(table_rows, "<<", gap=1)

    def _format_row(self, row: grid.Row, cell_width: int) -> list[str]:
        """Return a line of the row's codes, and one more line for each level of annotations."""
        codes = [self.cells[row, upcard] for upcard in grid.UPCARDS]
        columns = [self._get_cell_lines(row, upcard) for upcard in grid.UPCARDS]
        return [
            "".join(
                _format_cell(text, code, cell_width)
                for text, code in zip(texts, codes, strict=True)
            )
            for texts in zip_longest(*columns, fillvalue="")
        ]


def make_strategy_card(
    chart: Chart, rules: Rules, count_system: CountSystem | None, indices: Indices | None
) -> StrategyCard:
    """Return the card for `chart`, annotated with `indices` unless they are None."""
    rules_text = format_rules_without_penetration(rules)
    if count_system is None or indices is None:
        return StrategyCard(f"Basic strategy for {rules_text}", chart.cells, None)
    annotations = make_index_annotations(indices, count_system, rules)
    return StrategyCard(f"{count_system} strategy card for {rules_text}", chart.cells, annotations)


def _format_cell(text: str, code: str, width: int) -> str:
    return _terminal.colorize_text(f" {text:<{width}}", _ANSI_STYLES[code[0]])
