"""The built-in index plays. They are data, not text, so that importing them loads no parser."""

from collections.abc import Mapping

from cardkit._blackjack.actions import Action
from cardkit._blackjack.rules import Rules
from cardkit._charts.grid import HARD, PAIR, Row
from cardkit._core.scoring import ACE_POINTS
from cardkit.counting._indices import Indices
from cardkit.counting._plays import INSURANCE, Decision, Threshold
from cardkit.counting._systems import HI_LO


def _make_hi_lo_indices(count_by_decision: Mapping[Decision, int]) -> Indices:
    """Return plays for 6D S17 LS, each of which applies at its true count or more."""
    plays = {
        decision: Threshold(count, is_reversed=False)
        for decision, count in count_by_decision.items()
    }
    return Indices(plays=plays, game=(HI_LO, Rules(surrender="late")))


ILLUSTRIOUS_18 = _make_hi_lo_indices(
    {
        INSURANCE: 3,
        (Row(HARD, 16), 10, Action.STAND): 0,
        (Row(HARD, 15), 10, Action.STAND): 4,
        (Row(PAIR, 10), 5, Action.SPLIT): 5,
        (Row(PAIR, 10), 6, Action.SPLIT): 4,
        (Row(HARD, 10), 10, Action.DOUBLE): 4,
        (Row(HARD, 12), 3, Action.STAND): 2,
        (Row(HARD, 12), 2, Action.STAND): 3,
        (Row(HARD, 11), ACE_POINTS, Action.DOUBLE): 1,
        (Row(HARD, 9), 2, Action.DOUBLE): 1,
        (Row(HARD, 10), ACE_POINTS, Action.DOUBLE): 4,
        (Row(HARD, 9), 7, Action.DOUBLE): 3,
        (Row(HARD, 16), 9, Action.STAND): 5,
        (Row(HARD, 13), 2, Action.STAND): -1,
        (Row(HARD, 12), 4, Action.STAND): 0,
        (Row(HARD, 12), 5, Action.STAND): -2,
        (Row(HARD, 12), 6, Action.STAND): -1,
        (Row(HARD, 13), 3, Action.STAND): -2,
    }
)
"""Don Schlesinger's 18 most valuable Hi-Lo plays, for a shoe game with S17."""
FAB_4 = _make_hi_lo_indices(
    {
        (Row(HARD, 14), 10, Action.SURRENDER): 3,
        (Row(HARD, 15), 10, Action.SURRENDER): 0,
        (Row(HARD, 15), 9, Action.SURRENDER): 2,
        (Row(HARD, 15), ACE_POINTS, Action.SURRENDER): 1,
    }
)
"""Don Schlesinger's four most valuable Hi-Lo surrenders, for a shoe game with S17."""
