"""The two engines that play a block of rounds: a `Table` for any policy, the kernel for a chart."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, ClassVar

import numba
import numpy as np

from cardkit._blackjack.rules import PAYOUT_SCALE
from cardkit.casino import Table
from cardkit.errors import IllegalStateError
from cardkit.simulation import _kernel
from cardkit.simulation._config import GameConfig
from cardkit.simulation._kernel import GameRecord
from cardkit.simulation._kernel_tables import build_game_template, compute_column_nets

# Maps (count before the deal, net on a bet of `PAYOUT_SCALE`) to a number of rounds.
type Tally = Counter[tuple[int, int]]

_PLAYER_NAME = "player"
# More than a player can lose in one block.
_UNLIMITED_BANKROLL = 10**18


class TableEngine:
    """Plays rounds at a `Table`, calling the strategy for each decision."""

    rounds_per_block: ClassVar[int] = 10_000

    def __init__(self, config: GameConfig) -> None:
        self._config = config

    def play_block(self, seed: int, round_count: int) -> Tally:
        """Play `round_count` rounds, starting from a new shoe."""
        return Counter(self.iter_results(seed, round_count))

    def iter_results(self, seed: int, round_count: int) -> Iterator[tuple[int, int]]:
        """Yield the count before each round, and the player's net in that round."""
        config = self._config
        table = Table(config.rules, seed=seed)
        other_names = [f"other {index + 1}" for index in range(config.other_player_count)]
        for name in [*other_names, _PLAYER_NAME]:
            table.sit(name, bankroll=_UNLIMITED_BANKROLL)
        bets = dict.fromkeys(table.players, PAYOUT_SCALE)
        for _ in range(round_count):
            count_before_deal = self._compute_count(table)
            table.deal(bets)
            while turn := table.turn:
                if config.indices and turn.player == _PLAYER_NAME:
                    count = self._compute_count(table)
                    table.act(config.indices.action(config.strategy, turn, count))
                else:
                    table.act(config.strategy(turn))
            yield count_before_deal, int(table.net(_PLAYER_NAME))

    def _compute_count(self, table: Table) -> int:
        count_system = self._config.count_system
        return count_system.count(table.cards_seen, decks=table.rules.decks) if count_system else 0


class KernelEngine:
    """Plays rounds in the compiled kernel, with the strategy tabulated in advance."""

    rounds_per_block: ClassVar[int] = 500_000

    def __init__(self, config: GameConfig) -> None:
        if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
            raise IllegalStateError(
                "simulating a Chart requires Numba's JIT compiler; unset NUMBA_DISABLE_JIT"
            )
        self._game_template = build_game_template(config)
        min_count = int(self._game_template[0]["min_count"])
        self._row_counts = range(min_count, -min_count + 1)
        self._column_nets = compute_column_nets(config.rules)

    def play_block(self, seed: int, round_count: int) -> Tally:
        """Play `round_count` rounds, starting from a new shoe."""
        return self.play_rounds(self.create_game(seed), round_count)

    def create_game(self, seed: int) -> GameRecord:
        """Return a seeded game record with a full shoe."""
        game = self._game_template.copy()[0]
        game["random_state"] = seed
        return game

    def play_rounds(self, game: GameRecord, round_count: int) -> Tally:
        """Continue `game` for `round_count` rounds."""
        histogram = np.zeros((len(self._row_counts), len(self._column_nets)), np.int64)
        compile_kernel()(game, round_count, histogram)
        tally: Tally = Counter()
        for row, column in np.argwhere(histogram).tolist():
            tally[self._row_counts[row], self._column_nets[column]] += int(histogram[row, column])
        return tally


@cache
def compile_kernel() -> Any:
    """Return `_kernel.play_rounds` compiled, even if Numba's cache is corrupt or unwritable."""
    # Numba raises these errors if it has no writable cache directory.
    with suppress(RuntimeError, OSError):
        dispatcher: Any = numba.njit(cache=True, **_kernel.JIT_OPTIONS)(_kernel.play_rounds)
        try:
            dispatcher.compile(_kernel.SIGNATURE)
        except Exception:  # Unpickling a corrupt cache file can raise any exception.
            # If only writing the cache failed, the function is already compiled.
            if not dispatcher.signatures:
                dispatcher.recompile()  # This clears the cache.
                dispatcher.compile(_kernel.SIGNATURE)
        return dispatcher
    return numba.njit(**_kernel.JIT_OPTIONS)(_kernel.play_rounds)
