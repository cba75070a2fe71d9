"""Run a simulation: divide its rounds into blocks, play them, and sum their tallies in order."""

import hashlib
import os
import secrets
from collections import Counter, deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
lazy from concurrent.futures import InterpreterPoolExecutor

from cardkit._blackjack.actions import Action
from cardkit._blackjack.rules import MAX_PLAYERS, Rules, check_rules
from cardkit._blackjack.turn import Turn
from cardkit._charts.chart import Chart
from cardkit._support.validation import check_int, check_seed
from cardkit.counting import CountSystem, Indices
from cardkit.counting._indices import check_count_system
from cardkit.errors import InvalidValueError
from cardkit.simulation._config import GameConfig
from cardkit.simulation._engines import KernelEngine, TableEngine, Tally
from cardkit.simulation._ramps import check_ramp
from cardkit.simulation._report import Report, make_report

type _Engine = KernelEngine | TableEngine

_MAX_WORKERS = 4096
_PENDING_BLOCKS_PER_WORKER = 4
# The `Executor` interface does not expose the number of workers.
_DEFAULT_EXECUTOR_WORKERS = 64
# Every JSON parser represents an integer of this size exactly.
_GENERATED_SEED_BITS = 53


def simulate(
    rules: Rules,
    strategy: Callable[[Turn], Action],
    *,
    rounds: int,
    seed: int | None = None,
    count: CountSystem | None = None,
    ramp: Mapping[int, int] | None = None,
    indices: Indices | None = None,
    others: int = 0,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Report], object] | None = None,
) -> Report:
    """Simulate `rounds` rounds for one player with an unlimited bankroll.

    A `Chart` runs as compiled code on `workers` threads, by default one for each core. Any other
    `strategy` must be stateless, and plays at a `Table` in the calling thread. If `executor` is
    given, either type of strategy runs there instead, and the executor is not shut down. Within
    one version of cardkit, the report for a `seed` does not depend on `workers` or `executor`.

    `ramp` maps a count to the bet, in units, at that count and above. Below its lowest count the
    bet is 1, or 0 if that count's bet is 0. For example, `{0: 0, 1: 2}` bets 0 below +1, and those
    rounds are still dealt. `indices` change the player's actions according to the count. Up to six
    `others` sit before the player, and follow `strategy` without indices. `progress` is called
    with the cumulative report after each block of rounds.

    Raises `InvalidValueError` for a number out of range, for `ramp` or `indices` without `count`,
    for indices that were made for another count, and for an `InterpreterPoolExecutor`.
    """
    if indices:
        if not count:
            raise InvalidValueError("indices need a counting system, but no count was given")
        check_count_system(indices, count)
    others = check_int("others", others, 0, MAX_PLAYERS - 1)
    rounds = check_int("rounds", rounds, 1)
    seed = secrets.randbits(_GENERATED_SEED_BITS) if seed is None else check_seed(seed)
    is_counted = count is not None
    ramp = check_ramp(ramp, is_counted)
    if executor is not None and isinstance(executor, InterpreterPoolExecutor):
        raise InvalidValueError(
            "executor cannot be an InterpreterPoolExecutor, because NumPy does not load in a "
            "subinterpreter; use a ProcessPoolExecutor or a ThreadPoolExecutor"
        )
    if workers is None:
        workers = (os.process_cpu_count() or 1) if executor is None else _DEFAULT_EXECUTOR_WORKERS
    workers = check_int("workers", workers, 1, _MAX_WORKERS)
    config = GameConfig(check_rules(rules), strategy, count, indices, others)
    # A subclass of `Chart` may override `__call__`, so it cannot be tabulated.
    engine = KernelEngine(config) if type(strategy) is Chart else TableEngine(config)

    total_tally: Tally = Counter()
    with ExitStack() as stack:
        if executor is None and isinstance(engine, KernelEngine):
            executor = stack.enter_context(ThreadPoolExecutor(workers))
        max_pending = workers * _PENDING_BLOCKS_PER_WORKER
        tallies = _iter_block_tallies(engine, rounds, seed, executor, max_pending)
        for tally in stack.enter_context(closing(tallies)):
            total_tally.update(tally)
            if progress is not None:
                progress(make_report(total_tally, seed, ramp, is_counted))
    return make_report(total_tally, seed, ramp, is_counted)


def _iter_block_tallies(
    engine: _Engine, round_count: int, seed: int, executor: Executor | None, max_pending: int
) -> Generator[Tally]:
    """Yield each block's `Tally` in order, with at most `max_pending` futures outstanding."""
    pending_futures: deque[Future[Tally]] = deque()
    run_id = secrets.token_hex()
    try:
        for block_index, first_round in enumerate(range(0, round_count, engine.rounds_per_block)):
            block_size = min(engine.rounds_per_block, round_count - first_round)
            arguments = (engine, seed, block_index, block_size, run_id)
            if executor is None:
                yield _play_block(*arguments)
                continue
            pending_futures.append(executor.submit(_play_block, *arguments))
            if len(pending_futures) == max_pending:
                yield pending_futures.popleft().result()
        while pending_futures:
            yield pending_futures.popleft().result()
    finally:
        # Dask logs a traceback if a task is cancelled as it finishes, so its tasks are left to run.
        if not type(executor).__module__.startswith("distributed."):
            for future in pending_futures:
                future.cancel()


def _play_block(
    engine: _Engine, seed: int, block_index: int, round_count: int, run_id: str
) -> Tally:
    """Play one block with its own seed, so that the result is independent of scheduling.

    `run_id` only makes the call unique. Dask merges equal calls, which would make two runs with
    the same seed share their tasks and any failure.
    """
    digest = hashlib.sha256(f"{seed} {block_index}".encode()).digest()
    return engine.play_block(int.from_bytes(digest[:8]), round_count)
