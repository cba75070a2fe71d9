"""A casino blackjack table that is played one action at a time, and can be saved at any point."""

from cardkit._blackjack.actions import Action, HandResult
from cardkit._blackjack.rules import Rules
from cardkit._blackjack.turn import Policy, Turn
from cardkit._charts.chart import Chart
from cardkit._pickle_migration import register_legacy_modules
from cardkit.casino._events import (
    ActionTaken,
    CardDealt,
    Event,
    HandSettled,
    HoleCardShown,
    InsuranceSettled,
    RoundVoided,
    Shuffled,
)
from cardkit.casino._money import Amount
from cardkit.casino._table import Table
from cardkit.casino._views import HandView, SeatView, TableDict, TableView
from cardkit.errors import Reason

__all__ = [
    "Action",
    "ActionTaken",
    "Amount",
    "CardDealt",
    "Chart",
    "Event",
    "HandResult",
    "HandSettled",
    "HandView",
    "HoleCardShown",
    "InsuranceSettled",
    "Policy",
    "Reason",
    "RoundVoided",
    "Rules",
    "SeatView",
    "Shuffled",
    "Table",
    "TableDict",
    "TableView",
    "Turn",
]

register_legacy_modules(__name__)
