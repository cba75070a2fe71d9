"""`Chart`: a strategy that depends on the hand's total and the dealer's upcard."""

import os
from types import MappingProxyType
from typing import Self

from cardkit._blackjack.actions import Action
from cardkit._blackjack.rule_engine import query_policy
from cardkit._blackjack.turn import Turn
from cardkit._charts import grid
from cardkit._charts.grid import Row
from cardkit._core.scoring import POINTS_BY_RANK
from cardkit._support.text_files import read_text
from cardkit._support.validation import make_type_error
lazy from cardkit._charts.parsing.chart_parser import parse_chart, read_chart_files
lazy from cardkit._charts.svg_renderer import render_chart


class Chart:
    """A strategy chart, created by `Chart.read`, `Chart.parse` or `Odds.chart`.

    Call a chart with a `Turn` to get its action, which is always legal. A chart declines
    insurance, and accepts an offer of early surrender if the cell's code starts with `R`.
    """

    def __init__(self, *, cells: grid.Cells) -> None:
        self._cells = dict(cells)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse a chart in any common layout.

        Raises `ParseError`, with the row and column, if `text` is invalid or ambiguous.
        """
        return cls(cells=parse_chart(text))

    @classmethod
    def read(cls, path: str | os.PathLike[str], *more: str | os.PathLike[str]) -> Self:
        """Read a chart from a text file, or from several files that each contain a part of it.

        Raises `ParseError` as `parse` does, or `OSError` if a file cannot be read.
        """
        if more:
            return cls(cells=read_chart_files([path, *more]))
        return cls.parse(read_text(path))

    @property
    def cells(self) -> grid.Cells:
        """The code for each row and upcard, as in `cells[("hard", 16), 10]`. An ace is 1."""
        return MappingProxyType(self._cells)

    def to_csv(self) -> str:
        """Return the chart as CSV, with a row for each hand and a column for each upcard."""
        records = [["hand", *map(grid.format_card, grid.UPCARDS)]]
        for row in grid.list_rows(self._cells):
            records.append([str(row), *(self._cells[row, upcard] for upcard in grid.UPCARDS)])
        return "".join(",".join(record) + "\n" for record in records)

    def __call__(self, turn: Turn) -> Action:
        """Return the chart's action for `turn`."""
        if not isinstance(turn, Turn):
            raise make_type_error("turn", "a Turn", turn)
        return query_policy(self._choose_action, turn)

    def _choose_action(self, turn: Turn) -> Action:
        # Hard 4 has no row, and the soft 12 row is optional.
        code = self._cells.get((get_row(turn), POINTS_BY_RANK[turn.dealer_up.rank]), "H")
        if code in grid.FALLBACK_WITHOUT_DAS:
            code = "P" if turn.rules.double_after_split else grid.FALLBACK_WITHOUT_DAS[code]
        for action in grid.ACTIONS_BY_CODE[code]:
            if action in turn.actions:
                return action
        # The first legal action is to stand, or to decline an offer.
        return turn.actions[0]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Chart):
            return NotImplemented
        return self._cells == other._cells

    def __hash__(self) -> int:
        return hash(self.to_csv())

    def __str__(self) -> str:
        return self.to_csv()

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({self.to_csv()!r})"

    def _repr_svg_(self) -> str:
        return render_chart(self._cells)


def get_row(turn: Turn) -> Row:
    """Return the chart row for `turn`: the pair's row if a split is legal, else the total's."""
    if Action.SPLIT in turn.actions:
        return Row(grid.PAIR, turn.cards[0].blackjack_score)
    return grid.get_total_row(turn.score, turn.is_soft)
