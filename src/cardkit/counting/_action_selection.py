"""Choose an action from a chart and the indices that override it.

The legend in `_strategy_card` describes this algorithm to a player, so change the two together.
"""

from collections.abc import Mapping
from dataclasses import replace

from cardkit._blackjack.actions import Action
from cardkit._blackjack.turn import Policy, Turn
from cardkit._charts import grid
from cardkit._charts.chart import get_row
from cardkit.counting._plays import Decision


def choose_action(chart: Policy, turn: Turn, overrides: Mapping[Decision, bool]) -> Action:
    """Return the action for `turn`. `overrides` has each index's answer at the current count."""
    upcard = turn.dealer_up.blackjack_score

    def get_chart_action(*excluded: Action) -> Action:
        actions = tuple(action for action in turn.actions if action not in excluded)
        return Action(chart(replace(turn, actions=actions)))

    def should_take(action: Action, row: grid.Row, *excluded: Action) -> bool:
        if action not in turn.actions:
            return False
        override = overrides.get((row, upcard, action))
        return get_chart_action(*excluded) is action if override is None else override

    # A pair that would be split is surrendered instead if the pair's own row calls for that.
    own_row = get_row(turn)
    if should_take(Action.SPLIT, own_row, Action.SURRENDER):
        return Action.SURRENDER if should_take(Action.SURRENDER, own_row) else Action.SPLIT

    # If an index overrode the chart's split, excluding the split makes the chart use the total's
    # row. Otherwise the pair's own code still applies.
    rejected = [Action.SPLIT] if get_chart_action(Action.SURRENDER) is Action.SPLIT else []
    total_row = grid.get_total_row(turn.score, turn.is_soft)
    for action in (Action.SURRENDER, Action.DOUBLE, Action.STAND):
        # A pair's own index takes precedence over its total's.
        row = own_row if (own_row, upcard, action) in overrides else total_row
        if should_take(action, row, *rejected):
            return action
        rejected.append(action)
    return Action.HIT if Action.HIT in turn.actions else Action.STAND
