"""Derive the basic strategy chart, and compute the cost of another chart's deviations from it.

Each cell gets the code with the highest mean return over the hands that reach that cell.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cardkit._blackjack.actions import MOVES
from cardkit._blackjack.hand_types import UNSPLIT
from cardkit._charts import grid
from cardkit._charts.chart import Chart
from cardkit.odds._action_masks import make_best_mask, make_chart_mask, make_legal_mask
from cardkit.odds._arrays import HIT, RANK_COUNT, SPLIT, BoolArray, FloatArray, IntArray
from cardkit.odds._hand_graph import HandGraph
from cardkit.odds._hand_solver import HandSolver
from cardkit.odds._round_analysis import RoundAnalysis

_MAX_ITERATIONS = 8
# The weight of an action that the chart does not take. It is small enough only to break ties.
_TIE_BREAK_WEIGHT = 1e-6
_TIE_TOLERANCE = 1e-13
# A smaller cost is floating-point error.
_MIN_MISTAKE_COST = 1e-12
_NO_ROW = -1


class Mistake(NamedTuple):
    """A cell of a chart that has a lower expected value than basic strategy.

    Attributes:
        hand: The row, such as `hard 16`.
        up: The dealer's upcard, such as `10`.
        played: The chart's code.
        best: Basic strategy's code.
        cost: The expected loss in a round, per unit bet, if this is the only deviation.
    """

    hand: str
    up: str
    played: str
    best: str
    cost: float


class _Decisions(NamedTuple):
    """The hands of one graph, with the data needed to choose the codes of their chart rows."""

    row_indices: IntArray  # [hand] in `grid.ROWS`, or `_NO_ROW`
    action_returns: FloatArray  # [action, hand, upcard]
    legal_mask: BoolArray  # [action, hand, upcard]
    weights: FloatArray  # [hand, upcard] how often the hand occurs


def derive_chart(analysis: RoundAnalysis) -> Chart:
    """Start from optimal play, and improve every cell until the chart stops changing.

    Iteration is needed because a cell's best code depends on other cells: later ones determine
    the return of a hit, and earlier ones determine which hands reach the cell.
    """
    action_returns = analysis.solve_optimal_play().action_returns
    legal_mask = make_legal_mask(analysis.rules, UNSPLIT, analysis.graph)
    best_mask = make_best_mask(action_returns, legal_mask)
    decisions = _collect_decisions(analysis.unsplit_solver, legal_mask, best_mask, action_returns)
    chart = _choose_chart([decisions])
    for _ in range(_MAX_ITERATIONS):
        previous_chart, chart = chart, _choose_chart(list(_iter_chart_decisions(chart, analysis)))
        if chart == previous_chart:
            break
    return chart


def compute_hand_weights(solver: HandSolver, action_mask: BoolArray) -> FloatArray:
    """Return [hand, upcard] reach probabilities, with a tiny weight for hands never reached."""
    hit_mask = action_mask[HIT]
    return solver.compute_reach_probabilities(hit_mask + _TIE_BREAK_WEIGHT * ~hit_mask)


def find_row_indices(graph: HandGraph, legal_mask: BoolArray) -> IntArray:
    """Return the [hand] index in `grid.ROWS`, or -1 for a hand that no row decides."""
    can_split = legal_mask[SPLIT, :, 0]
    is_played_as_total = (graph.card_counts >= 2) & legal_mask[HIT, :, 0] & ~can_split
    row_indices = np.full(len(graph), _NO_ROW)
    for row_index, row in enumerate(grid.ROWS):
        if row.hand_type == grid.PAIR:
            row_indices[can_split & (graph.rank_counts[:, row.number - 1] == 2)] = row_index
        else:
            has_total = (graph.scores == row.number) & (
                graph.is_soft == (row.hand_type == grid.SOFT)
            )
            row_indices[is_played_as_total & has_total] = row_index
    return row_indices


def _iter_chart_decisions(chart: Chart, analysis: RoundAnalysis) -> Iterator[_Decisions]:
    """Yield the decisions of the unsplit hands, then of each pair's split hands, under `chart`."""
    rules, graph = analysis.rules, analysis.graph
    unsplit_mask = make_chart_mask(chart, rules, UNSPLIT, graph)
    unsplit_decisions = _collect_decisions(
        analysis.unsplit_solver,
        make_legal_mask(rules, UNSPLIT, graph),
        unsplit_mask,
        analysis.solve_chart(chart).action_returns,
    )
    yield unsplit_decisions

    for pair_points, origin, solver in analysis.iter_split_hands():
        chart_mask = make_chart_mask(chart, rules, origin, solver.graph)
        decisions = _collect_decisions(
            solver,
            make_legal_mask(rules, origin, solver.graph),
            chart_mask,
            solver.solve_strategy(chart_mask).action_returns,
        )
        # A split counts as two hands. Ignoring resplits is accurate enough for a weight.
        pair_index = graph.find_index((pair_points, pair_points))
        split_weights = unsplit_mask[SPLIT, pair_index] + _TIE_BREAK_WEIGHT  # [upcard]
        hand_frequencies = 2 * unsplit_decisions.weights[pair_index] * split_weights
        yield decisions._replace(weights=decisions.weights * hand_frequencies)


def _collect_decisions(
    solver: HandSolver, legal_mask: BoolArray, action_mask: BoolArray, action_returns: FloatArray
) -> _Decisions:
    row_indices = find_row_indices(solver.graph, legal_mask)
    weights = compute_hand_weights(solver, action_mask)
    return _Decisions(row_indices, action_returns, legal_mask, weights)


def _choose_chart(decision_groups: list[_Decisions]) -> Chart:
    """Return the chart that has the best code in each cell, over all of `decision_groups`."""
    row_indices = np.concatenate([group.row_indices for group in decision_groups])
    action_returns = np.concatenate([group.action_returns for group in decision_groups], axis=1)
    legal_mask = np.concatenate([group.legal_mask for group in decision_groups], axis=1)
    weights = np.concatenate([group.weights for group in decision_groups])

    cells: dict[tuple[grid.Row, int], str] = {}
    for row_index, row in enumerate(grid.ROWS):
        in_row = row_indices == row_index
        codes = _choose_codes(action_returns[:, in_row], legal_mask[:, in_row], weights[in_row])
        for upcard_points, code in enumerate(codes, start=1):
            cells[row, upcard_points] = code or _get_default_code(row, upcard_points, cells)
    return Chart(cells=cells)


def _choose_codes(
    action_returns: FloatArray, legal_mask: BoolArray, weights: FloatArray
) -> list[str | None]:
    """Return the [upcard] best code for the hands of one row, or None where no hand occurs."""
    total_weights = weights.sum(axis=0)  # [upcard]
    is_reached = total_weights > 0
    hand_shares = np.divide(weights, total_weights, out=np.zeros_like(weights), where=is_reached)

    best_codes: list[str | None] = [None] * RANK_COUNT
    best_returns = np.full(RANK_COUNT, -np.inf)
    for code, actions in grid.ACTIONS_BY_CODE.items():
        preferred, fallback = MOVES.index(actions[0]), MOVES.index(actions[-1])
        is_applicable = legal_mask[preferred].any(axis=0) & legal_mask[fallback].all(axis=0)
        fallback_returns = action_returns[fallback]  # [hand, upcard]
        code_returns = np.where(legal_mask[preferred], action_returns[preferred], fallback_returns)
        # Between codes that play identically, prefer the one with the better fallback.
        code_returns += _TIE_BREAK_WEIGHT * (fallback_returns - code_returns)
        mean_returns = (hand_shares * code_returns).sum(axis=0)  # [upcard]
        is_better = mean_returns > best_returns + _TIE_TOLERANCE
        for upcard_rank in np.flatnonzero(is_better & is_applicable & is_reached):
            best_codes[upcard_rank] = code
            best_returns[upcard_rank] = mean_returns[upcard_rank]
    return best_codes


def _get_default_code(row: grid.Row, upcard_points: int, cells: grid.Cells) -> str:
    """Return the code for a cell that no hand reaches."""
    if row.hand_type == grid.PAIR:
        return cells.get((grid.to_total_row(row), upcard_points), "H")
    return grid.get_default_code(row) or "H"


def find_mistakes(
    chart: Chart, basic_strategy: Chart, compute_upcard_evs: Callable[[Chart], FloatArray]
) -> list[Mistake]:
    """Return the cells in which `chart` is worse than `basic_strategy`, costliest first.

    `compute_upcard_evs` returns each upcard's contribution to a chart's EV.
    """
    # A chart with no row for soft 12 hits it.
    best_cells = {(grid.SOFT_12, upcard_points): "H" for upcard_points in grid.UPCARDS}
    best_cells |= basic_strategy.cells
    best_evs = compute_upcard_evs(basic_strategy)
    mistakes = []
    for row in grid.list_rows(chart.cells):
        row_cells = {(row, points): chart.cells[row, points] for points in grid.UPCARDS}
        if row_cells.items() <= best_cells.items():
            continue
        # Upcards are independent, so one evaluation gives the cost of every cell in the row.
        costs = best_evs - compute_upcard_evs(Chart(cells=best_cells | row_cells))
        for (_, upcard_points), code in row_cells.items():
            cost = float(costs[upcard_points - 1])
            if cost > _MIN_MISTAKE_COST:
                upcard_name = grid.format_card(upcard_points)
                best_code = best_cells[row, upcard_points]
                mistakes.append(Mistake(str(row), upcard_name, code, best_code, cost))
    return sorted(mistakes, key=lambda mistake: -mistake.cost)
