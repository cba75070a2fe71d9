"""The data model of index plays: a mapping from a yes-or-no decision to a count threshold."""

from collections.abc import Mapping
from typing import NamedTuple

from cardkit._blackjack.actions import Action
from cardkit._blackjack.hand_types import make_played_hand
from cardkit._blackjack.rule_engine import (
    SURRENDER_OFFER,
    get_first_actions,
    make_first_action_turn,
)
from cardkit._blackjack.rules import Rules
from cardkit._blackjack.turn import Turn
from cardkit._charts import grid
from cardkit._charts.chart import get_row
from cardkit._core.scoring import ACE_POINTS

type Decision = tuple[grid.Row | None, int, Action]
"""Whether to take an action, for a row and an upcard. Insurance has no row."""

INSURANCE: Decision = (None, ACE_POINTS, Action.INSURE)


class Threshold(NamedTuple):
    """The action is taken at this count or more or, if `is_reversed`, only below this count."""

    at: int
    is_reversed: bool

    def is_met(self, count: int) -> bool:
        """Return whether the action is taken at `count`."""
        return (count >= self.at) != self.is_reversed


type Plays = Mapping[Decision, Threshold]


def select_plays(plays: Plays, turn: Turn) -> Plays:
    """Return the subset of `plays` that could affect the action for `turn`."""
    if Action.INSURE in turn.actions:
        decisions = [INSURANCE]
    else:
        # The answer to an early surrender offer depends on the hand's other first actions.
        if turn.actions == SURRENDER_OFFER:
            turn = make_first_action_turn(turn)
        rows = {get_row(turn), grid.get_total_row(turn.score, turn.is_soft)}
        upcard = turn.dealer_up.blackjack_score
        decisions = [(row, upcard, action) for row in rows for action in turn.actions]
    return {decision: plays[decision] for decision in decisions if decision in plays}


def select_allowed_plays(plays: Plays, rules: Rules) -> Plays:
    """Return the subset of `plays` that can apply under `rules`."""
    return {decision: plays[decision] for decision in plays if _is_allowed(decision, rules)}


def _is_allowed(decision: Decision, rules: Rules) -> bool:
    """Return whether `rules` ever allow the decision's action for its row and upcard."""
    row, upcard, action = decision
    if row is None:
        return True
    hand_type, total = grid.to_total_row(row)
    if hand_type == grid.SOFT:
        card_points = (ACE_POINTS, total - grid.SOFT_ACE_POINTS)
    else:
        card_points = (total // 2, total - total // 2)
    legal_actions = get_first_actions(rules, make_played_hand(card_points), upcard)
    # A pair that cannot be split uses only its total's row.
    is_row_used = row.hand_type != grid.PAIR or Action.SPLIT in legal_actions
    return is_row_used and action in legal_actions


def format_play(decision: Decision, threshold: Threshold) -> str:
    """Return a play in the standard form, such as `16v10 stand 0`."""
    row, upcard, action = decision
    prefix = f"{_format_hand(row)}v{grid.format_card(upcard)} " if row else ""
    if not threshold.is_reversed:
        return f"{prefix}{action} {threshold.at}"
    # The parser rejects a bare "stand <2", which could imply a double, a split or a surrender.
    suffix = " else hit" if action is Action.STAND else ""
    return f"{prefix}{action} <{threshold.at}{suffix}"


def _format_hand(row: grid.Row) -> str:
    if row.hand_type == grid.PAIR:
        rank = grid.format_card(row.number)
        return f"{rank},{rank}"
    if row.hand_type == grid.SOFT:
        return f"A{row.number - grid.SOFT_ACE_POINTS}"
    return str(row.number)
