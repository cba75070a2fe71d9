"""Evaluate a whole round, by combining the dealer's outcomes, the unsplit hands and the splits."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from cardkit._blackjack.hand_types import CARD_BY_POINTS, UNSPLIT, HandOrigin, HandPoints
from cardkit._blackjack.rules import Rules
from cardkit._charts.chart import Chart
from cardkit._core.scoring import ACE_POINTS
from cardkit.odds import _dealer, _splits
from cardkit.odds._action_masks import make_best_mask, make_chart_mask, make_legal_mask
from cardkit.odds._arrays import (
    ALL_RANKS,
    KEY_BASE,
    KEY_WEIGHTS,
    SPLIT,
    FloatArray,
    IntArray,
    ShoeCounts,
    Strategy,
    count_ranks,
)
from cardkit.odds._hand_graph import HandGraph, get_hand_graph
from cardkit.odds._hand_solver import HandSolver, Solution


class SplitHand(NamedTuple):
    """One hand of a split pair, at the limit of hands, where it cannot resplit."""

    pair_points: int
    origin: HandOrigin
    solver: HandSolver


class _SolverSpec(NamedTuple):
    origin: HandOrigin
    graph: HandGraph
    removed_counts: IntArray  # [rank] the cards in the player's other hands


class RoundAnalysis:
    """Evaluates strategies for every hand that contains `root_hand`, against `upcard_ranks`.

    Splitting is evaluated only for `split_pairs`, which has the points of one card of each pair.
    """

    def __init__(
        self,
        rules: Rules,
        shoe: ShoeCounts,
        upcard_ranks: tuple[int, ...],
        root_hand: HandPoints,
        split_pairs: Iterable[int],
    ) -> None:
        self.rules = rules
        self.graph = get_hand_graph(root_hand)
        self._upcard_ranks = list(upcard_ranks)
        self._max_hands_by_pair = {
            pair_points: _splits.get_max_hands(rules, pair_points) for pair_points in split_pairs
        }

        specs = [_SolverSpec(UNSPLIT, self.graph, count_ranks([]))]
        solver_slices = {}
        for pair_points, max_hands in self._max_hands_by_pair.items():
            origin, graph = self._get_split_origin(pair_points), get_hand_graph((pair_points,))
            solver_count = _splits.count_required_solvers(max_hands)
            solver_slices[pair_points] = slice(len(specs), len(specs) + solver_count)
            # The other card of the original pair is always removed.
            for removed_count in range(1, solver_count + 1):
                specs.append(_SolverSpec(origin, graph, count_ranks([pair_points] * removed_count)))

        solvers = _make_solvers(rules, shoe, upcard_ranks, specs)
        self.unsplit_solver = solvers[0]
        self._solvers_by_pair = {
            pair_points: solvers[solver_slice]
            for pair_points, solver_slice in solver_slices.items()
        }

    def solve_optimal_play(self) -> Solution:
        """Return the returns when every decision is the best one for that hand's cards."""
        legal_mask = make_legal_mask(self.rules, UNSPLIT, self.graph)[..., self._upcard_ranks]
        mask_without_split = legal_mask.copy()
        mask_without_split[SPLIT] = False
        unsplit_solution = self.unsplit_solver.solve_strategy(mask_without_split)
        if not self._solvers_by_pair:
            return unsplit_solution

        # A split hand takes the legal action that is best for the same cards unsplit.
        split_strategies = {}
        for pair_points, origin, solver in self.iter_split_hands():
            same_hands = np.searchsorted(self.graph.global_indices, solver.graph.global_indices)
            split_mask = make_legal_mask(self.rules, origin, solver.graph)[..., self._upcard_ranks]
            action_returns = unsplit_solution.action_returns[:, same_hands]
            split_strategies[pair_points] = make_best_mask(action_returns, split_mask)
        return self.solve_strategies(legal_mask, split_strategies)

    def solve_chart(self, chart: Chart) -> Solution:
        """Return the returns when every decision follows `chart`."""
        split_strategies = {
            pair_points: make_chart_mask(chart, self.rules, origin, solver.graph)
            for pair_points, origin, solver in self.iter_split_hands()
        }
        unsplit_strategy = make_chart_mask(chart, self.rules, UNSPLIT, self.graph)
        return self.solve_strategies(unsplit_strategy, split_strategies)

    def solve_strategies(
        self,
        unsplit_strategy: Strategy,
        strategies_at_limit: Mapping[int, Strategy],
        strategies_below_limit: Mapping[int, FloatArray] = frozendict(),
    ) -> Solution:
        """Return the returns under the given strategies for unsplit and split hands.

        The mappings are keyed by a pair's points. `compute_split_net` describes their values.
        """
        play_probabilities = self.unsplit_solver.play_probabilities
        split_returns = np.zeros_like(play_probabilities)  # [hand, upcard]
        for pair_points, solvers in self._solvers_by_pair.items():
            split_net = _splits.compute_split_net(
                solvers,
                pair_points,
                self._max_hands_by_pair[pair_points],
                strategies_at_limit[pair_points],
                strategies_below_limit.get(pair_points),
            )
            pair_index = self.graph.find_index((pair_points, pair_points))
            split_returns[pair_index] = split_net + play_probabilities[pair_index]
        return self.unsplit_solver.solve_strategy(unsplit_strategy, split_returns)

    def iter_split_hands(self) -> Iterator[SplitHand]:
        """Yield a `SplitHand` for each of `split_pairs`."""
        for pair_points, solvers in self._solvers_by_pair.items():
            yield SplitHand(pair_points, self._get_split_origin(pair_points), solvers[0])

    def _get_split_origin(self, pair_points: int) -> HandOrigin:
        return HandOrigin(self.rules.max_hands, is_split_ace=pair_points == ACE_POINTS)


def analyze_full_round(rules: Rules, shoe: ShoeCounts) -> RoundAnalysis:
    """Return the analysis of every hand, upcard and split, from before the deal."""
    available_points = [points for points in CARD_BY_POINTS if shoe[points - 1]]
    split_pairs = available_points if rules.max_hands > 1 else []
    return RoundAnalysis(rules, shoe, ALL_RANKS, root_hand=(), split_pairs=split_pairs)


def _make_solvers(
    rules: Rules, shoe: ShoeCounts, upcard_ranks: tuple[int, ...], specs: list[_SolverSpec]
) -> list[HandSolver]:
    """Return a solver for each of `specs`. The dealer is evaluated once for each distinct shoe."""
    # For each spec, the [hand] keys of all the cards that the player has removed from the shoe.
    keys_by_spec = [spec.graph.keys + spec.removed_counts @ KEY_WEIGHTS for spec in specs]
    distinct_keys, shoe_indices = np.unique(np.concatenate(keys_by_spec), return_inverse=True)
    removed_counts = distinct_keys[:, None] // KEY_WEIGHTS % KEY_BASE  # [shoe, rank]
    # A hand that the shoe cannot supply is never reached, so its values need only be finite.
    remaining_counts = np.maximum(shoe - removed_counts, 0).astype(np.float64)
    dealer_probabilities = _dealer.compute_outcome_probabilities(
        rules, shoe, removed_counts, upcard_ranks
    )

    spec_bounds = np.cumsum([len(keys) for keys in keys_by_spec[:-1]], dtype=np.int64)
    return [
        HandSolver(
            rules,
            spec.origin,
            spec.graph,
            upcard_ranks,
            remaining_counts.take(spec_shoe_indices, axis=0),
            dealer_probabilities.take(spec_shoe_indices, axis=0),
        )
        for spec, spec_shoe_indices in zip(specs, np.split(shoe_indices, spec_bounds), strict=True)
    ]
