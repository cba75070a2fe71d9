"""The parameters that determine how simulated rounds are played."""

from dataclasses import dataclass

from cardkit._blackjack.rules import Rules
from cardkit._blackjack.turn import Policy
from cardkit.counting import CountSystem, Indices


@dataclass(frozen=True)
class GameConfig:
    """The rules, the simulated player's strategy, and the number of seats before that player.

    The other players follow `strategy` without `indices`.
    """

    rules: Rules
    strategy: Policy
    count_system: CountSystem | None = None
    indices: Indices | None = None
    other_player_count: int = 0
