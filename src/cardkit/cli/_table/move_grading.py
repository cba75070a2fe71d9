"""Grade a move against basic strategy, index plays and the exact odds."""

from dataclasses import dataclass
from enum import Enum, auto

from cardkit.casino import Action, Table, Turn
from cardkit.cli._table.move_evs import MoveEVs, compute_current_shoe_evs, compute_full_shoe_evs
from cardkit.counting import CountSystem, Indices
from cardkit.counting._plays import select_plays
from cardkit.odds import Odds

# A chart ignores the number of cards. If its move loses more than this fraction of a bet, as it
# can one card short of a Charlie, the best move is expected instead.
_MAX_CHART_LOSS = 0.05
# EVs that differ by less than this are equal, apart from floating-point error.
_EV_TOLERANCE = 1e-9


class Verdict(Enum):
    """The result of comparing a move with the expected move."""

    EXPECTED = auto()
    AS_GOOD_IN_FULL_SHOE = auto()
    AS_GOOD_IN_CURRENT_SHOE = auto()
    FOLLOWS_MISMATCHED_INDEX = auto()  # The index is for other rules, and the chart is better.
    UNGRADED = auto()  # Too few cards remain to compute the EVs.
    WRONG = auto()


@dataclass(frozen=True)
class MoveGrade:
    """A graded move.

    Attributes:
        verdict: Whether the move is accepted, and why.
        expected_move: The move that the player should have made.
        cost: The EV of `expected_move` minus that of the move, per unit bet. It is for the current
            shoe if there is a count system, and for a full shoe otherwise.
        index_count: The true or running count, if an index determines `expected_move`.
    """

    verdict: Verdict
    expected_move: Action
    cost: float = 0.0
    index_count: int | None = None


@dataclass(frozen=True)
class _IndexAdvice:
    """The result of applying the indices to one turn."""

    move: Action
    count: int
    moves_at_any_count: frozenset[Action]
    matches_rules: bool


class MoveGrader:
    """Grades the moves at one table.

    The expected move comes from the chart, the indices and the count, which a player can know. Any
    other move is accepted if its EV in the current shoe is at least as high, unless it contradicts
    an index that was made for the table's rules.
    """

    def __init__(
        self, table: Table, count_system: CountSystem | None, indices: Indices | None
    ) -> None:
        self._table = table
        self._chart = Odds(table.rules).chart()
        self._count_system = count_system
        self._indices = indices

    def grade_move(self, turn: Turn, move: Action) -> MoveGrade:
        """Grade `move`, which the table has not played yet."""
        full_shoe_evs = compute_full_shoe_evs(self._table, turn)
        current_evs = compute_current_shoe_evs(self._table, turn)
        expected_move, advice = self._choose_expected_move(turn, full_shoe_evs, current_evs)
        if move == expected_move:
            return MoveGrade(Verdict.EXPECTED, expected_move)

        full_shoe_cost = full_shoe_evs[expected_move] - full_shoe_evs[move]
        if not self._count_system and full_shoe_cost < _EV_TOLERANCE:
            return MoveGrade(Verdict.AS_GOOD_IN_FULL_SHOE, expected_move, full_shoe_cost)

        index_count = advice.count if advice and advice.move == expected_move else None
        if current_evs is None:
            return MoveGrade(Verdict.UNGRADED, expected_move, index_count=index_count)

        current_cost = current_evs[expected_move] - current_evs[move]
        if advice and advice.matches_rules and move in advice.moves_at_any_count:
            verdict = Verdict.WRONG
        elif current_cost < _EV_TOLERANCE:
            verdict = Verdict.AS_GOOD_IN_CURRENT_SHOE
        elif advice and move == advice.move:
            verdict = Verdict.FOLLOWS_MISMATCHED_INDEX
        else:
            verdict = Verdict.WRONG
        cost = current_cost if self._count_system else full_shoe_cost
        return MoveGrade(verdict, expected_move, cost, index_count)

    def _choose_expected_move(
        self, turn: Turn, full_shoe_evs: MoveEVs, current_evs: MoveEVs | None
    ) -> tuple[Action, _IndexAdvice | None]:
        """Return the expected move, and the advice of the indices if they apply to `turn`."""
        chart_move = self._chart(turn)
        best_move = max(turn.actions, key=full_shoe_evs.__getitem__)
        if full_shoe_evs[best_move] - full_shoe_evs[chart_move] > _MAX_CHART_LOSS:
            return best_move, None
        advice = self._get_index_advice(turn)
        if advice is None:
            return chart_move, None
        if advice.matches_rules or current_evs is None:
            return advice.move, advice
        return max(advice.move, chart_move, key=current_evs.__getitem__), advice

    def _get_index_advice(self, turn: Turn) -> _IndexAdvice | None:
        """Return the advice of the indices, or None if they cannot change the move for `turn`."""
        count_system, indices = self._count_system, self._indices
        if not (count_system and indices):
            return None
        relevant_plays = select_plays(indices.plays, turn)
        # The move can change only between the count just below an index and the index itself.
        moves_at_any_count = frozenset(
            indices.action(self._chart, turn, count)
            for threshold in relevant_plays.values()
            for count in (threshold.at - 1, threshold.at)
        )
        if moves_at_any_count <= {self._chart(turn)}:
            return None
        rules = self._table.rules
        count = count_system.count(self._table.cards_seen, decks=rules.decks)
        # Overriding the other plays with copies that name no rules excludes them from `mismatch`.
        other_plays = {
            decision: threshold
            for decision, threshold in indices.plays.items()
            if decision not in relevant_plays
        }
        mismatch = (indices | Indices(plays=other_plays)).mismatch(count_system, rules)
        move = indices.action(self._chart, turn, count)
        return _IndexAdvice(move, count, moves_at_any_count, matches_rules=mismatch is None)
