"""The prompts and output of `cardkit table --coach`."""

import re
import textwrap
from dataclasses import dataclass

from cardkit._core.scoring import PACK_SIZE
from cardkit._support.text_tables import format_table
from cardkit.casino import Action, Table, Turn
from cardkit.cli import _terminal
from cardkit.cli._table.move_grading import MoveGrade, MoveGrader, Verdict
from cardkit.counting import CountSystem, Indices

_ROUNDS_BETWEEN_QUIZZES = 4
_MAX_LISTED_MISTAKES = 5
_RUNNING_COUNT_PATTERN = re.compile(r"[-+]?[0-9]{1,5}")


@dataclass(frozen=True, order=True)
class _Mistake:
    """A wrong move, for the summary. Mistakes sort by `cost`, which is per unit bet."""

    cost: float
    description: str


class Coach:
    """Prints a grade for each move and, given a count system, quizzes the running count."""

    def __init__(
        self, table: Table, count_system: CountSystem | None, indices: Indices | None
    ) -> None:
        self._table = table
        self._count_system = count_system
        self._indices = indices
        self._grader = MoveGrader(table, count_system, indices)
        # The shoe for which `MoveGrade.cost` is computed.
        self._cost_basis = "with the cards that were left" if count_system else "from a full shoe"
        self._rounds_since_quiz = 0
        self._graded_move_count = 0
        self._mistakes: list[_Mistake] = []
        self._quiz_results: list[bool] = []

    def print_introduction(self) -> None:
        """Print the strategy that moves are graded against, and the initial running count."""
        strategy = "basic strategy and your indices" if self._indices else "basic strategy"
        print(f"The coach grades your moves against {strategy}.")
        if count_system := self._count_system:
            running_count = self._compute_running_count(count_system)
            print(f"Count with {count_system}. The running count is now {running_count:+}.")
            mismatch = self._indices and self._indices.mismatch(count_system, self._table.rules)
            if mismatch:
                print(f"Note that {mismatch}.")

    def start_round(self) -> None:
        """With a count system, quiz the running count if that is due, and print the decks left."""
        if not self._count_system:
            return
        if self._table.cards_seen and self._rounds_since_quiz >= _ROUNDS_BETWEEN_QUIZZES:
            self._quiz_running_count(self._count_system)
            self._rounds_since_quiz = 0
        self._rounds_since_quiz += 1
        print(self._format_remaining_decks())

    def start_turn(self) -> None:
        """With indices, print the decks left, which the player needs for the true count."""
        if self._indices:
            print(f"  {self._format_remaining_decks()}")

    def review_move(self, turn: Turn, move: Action) -> None:
        """Grade `move` before the table plays it, print the grade, and record any mistake."""
        grade = self._grader.grade_move(turn, move)
        print(self._format_grade(grade))
        if grade.verdict is not Verdict.UNGRADED:
            self._graded_move_count += 1
        if grade.verdict is Verdict.WRONG:
            ranks = " ".join(card.value for card in turn.cards)
            expected_text = self._format_expected_move(grade)
            description = f"{ranks} against {turn.dealer_up.value}: {expected_text}, not {move}"
            self._mistakes.append(_Mistake(grade.cost, description))

    def print_summary(self) -> None:
        """Print the player's accuracy, and their costliest mistakes."""
        if move_count := self._graded_move_count:
            correct_count = move_count - len(self._mistakes)
            accuracy = correct_count / move_count
            print(f"Accuracy: {correct_count} of {move_count} moves right ({accuracy:.0%}).")
        if self._quiz_results:
            print(f"Running count: {sum(self._quiz_results)} of {len(self._quiz_results)} right.")
        if self._mistakes:
            costliest_mistakes = sorted(self._mistakes, reverse=True)[:_MAX_LISTED_MISTAKES]
            rows = [
                (_format_cost(mistake.cost), mistake.description) for mistake in costliest_mistakes
            ]
            print(f"Your costliest mistakes, as a share of a bet, {self._cost_basis}:")
            print(*format_table(rows, "><", indent=2), sep="\n")

    def _format_grade(self, grade: MoveGrade) -> str:
        """Return the verdict, and on the following lines its explanation if it needs one."""
        expected_text = self._format_expected_move(grade)
        headline = _terminal.colorize_text("Right.", _terminal.GREEN)
        match grade.verdict:
            case Verdict.EXPECTED:
                return headline
            case Verdict.AS_GOOD_IN_FULL_SHOE:
                explanation = (
                    f"The chart says {expected_text}, but with this hand yours is as good."
                )
            case Verdict.AS_GOOD_IN_CURRENT_SHOE:
                explanation = (
                    f"The usual play is {expected_text}, "
                    "but with the cards that were left yours is at least as good."
                )
            case Verdict.FOLLOWS_MISMATCHED_INDEX:
                headline = "That follows your index, but the index is for other rules."
                explanation = (
                    f"The better play is {expected_text}, by {_format_cost(grade.cost)} of a bet "
                    f"{self._cost_basis}."
                )
            case Verdict.UNGRADED:
                headline = "Not graded: too few cards are left to compute the odds."
                explanation = f"The usual play is {expected_text}."
            case Verdict.WRONG:
                label = _terminal.colorize_text("Wrong:", _terminal.RED)
                headline = f"{label} the play is {expected_text}."
                explanation = "With the cards that were left, it happened to cost nothing."
                if grade.cost > 0:
                    explanation = (
                        f"That cost {_format_cost(grade.cost)} of a bet on average, "
                        f"{self._cost_basis}."
                    )
        return f"{headline}\n{textwrap.fill(explanation, _terminal.LINE_WIDTH)}"

    def _format_expected_move(self, grade: MoveGrade) -> str:
        if grade.index_count is None:
            return grade.expected_move
        count_type = "true" if self._count_system and self._count_system.balanced else "running"
        return f"{grade.expected_move} at a {count_type} count of {grade.index_count:+}"

    def _quiz_running_count(self, count_system: CountSystem) -> None:
        """Ask for the running count. An empty answer reveals it, and is not scored."""
        answer = _terminal.read_answer("Running count? ")
        while answer and not _RUNNING_COUNT_PATTERN.fullmatch(answer):
            print("Type an integer, such as -2, or press Enter to see the count.")
            answer = _terminal.read_answer("Running count? ")
        running_count = self._compute_running_count(count_system)
        reply = f"It is {running_count:+}."
        if answer:
            is_correct = int(answer) == running_count
            self._quiz_results.append(is_correct)
            if is_correct:
                reply = _terminal.colorize_text("Right.", _terminal.GREEN)
        if count_system.balanced:
            true_count = count_system.count(self._table.cards_seen, decks=self._table.rules.decks)
            reply += f" The true count is {true_count:+}."
        print(reply)

    def _compute_running_count(self, count_system: CountSystem) -> int:
        initial_count = count_system.count([], decks=self._table.rules.decks)
        tags = (count_system.tags[card.blackjack_score - 1] for card in self._table.cards_seen)
        return initial_count + sum(tags)

    def _format_remaining_decks(self) -> str:
        unseen_count = self._table.rules.decks * PACK_SIZE - len(self._table.cards_seen)
        return f"Decks left: {unseen_count / PACK_SIZE:.1f} ({unseen_count} cards)"


def _format_cost(cost: float) -> str:
    if cost <= 0:
        return "none"
    return "under 0.1%" if cost < 0.0005 else f"{cost:.1%}"
