"""An interrupted call takes effect either completely or not at all, and releases the lock."""

import copy
import signal
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from itertools import count

import pytest

from tests.helpers import choose_hit_below_17, make_table, play_round

# An interrupt can also occur while a discarded round's generator is being closed.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")


def trace_opcodes(function, callback):
    """Call `function`, and pass the current frame to `callback` before each opcode."""

    def trace_frame(frame, event, _):
        frame.f_trace_opcodes = True
        if event == "opcode":
            callback(frame)
        return trace_frame

    previous_tracer = sys.gettrace()
    sys.settrace(trace_frame)
    try:
        function()
    finally:
        sys.settrace(previous_tracer)


def interrupt_at_step(function, target_step):
    """Call `function`, and raise `KeyboardInterrupt` after it has run `target_step` opcodes."""
    steps = count()

    def raise_at_target(_):
        if next(steps) == target_step:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        trace_opcodes(function, raise_at_target)


def find_distinct_steps(function):
    """Return the first and the last step at which `function` runs each instruction."""
    steps, steps_by_instruction = count(), defaultdict(list)

    def record_step(frame):
        steps_by_instruction[frame.f_code, frame.f_lasti].append(next(steps))

    trace_opcodes(function, record_step)
    return {step for visits in steps_by_instruction.values() for step in (visits[0], visits[-1])}


def get_observable_state(table):
    return table.to_json(), table.view(), table.cards_seen, table.shuffle_due


def play_next_round(table):
    """Finish the current round, play another, and return its events and the final bankroll."""
    while turn := table.turn:
        table.act(choose_hit_below_17(turn))
    if not table.players:
        return None
    return play_round(table, choose_hit_below_17, bet=2), table.bankroll("ann")


def make_dealt_table(cards, actions="", rules="1D", chip=None):
    table = make_table(cards, rules, chip=chip)
    table.deal({"ann": 10})
    for action in actions.split():
        table.act(action)
    return table


def make_finished_table(rules="1D"):
    return make_dealt_table("Ts 9d Th 8c", "stand", rules)


def add_placed_bet(table):
    table.place_bet("ann", 5)
    return table


CASES = {
    "bet": (make_table("", "1D"), lambda table: table.place_bet("ann", 10)),
    "cancel bet": (add_placed_bet(make_finished_table()), lambda table: table.place_bet("ann", 0)),
    "first deal": (
        add_placed_bet(make_table("As 9d Ks 8c", "1D", chip=1)),
        lambda table: table.deal(),
    ),
    "later deal": (add_placed_bet(make_finished_table()), lambda table: table.deal()),
    "deal with shuffle": (make_finished_table("1D 0%"), lambda table: table.deal({"ann": 10})),
    "stand": (make_dealt_table("Ts 9d Th 8c"), lambda table: table.act("stand")),
    "split": (make_dealt_table("8s 9d 8h 8c"), lambda table: table.act("split")),
    "double": (make_dealt_table("8s 9d 3h 2c"), lambda table: table.act("double")),
    "insure": (make_dealt_table("8s Ad 3h Kc", chip=2), lambda table: table.act("insure")),
    "top-up": (make_dealt_table("8s 9d 8h 8c", "split"), lambda table: table.add_chips("ann", 5)),
    "leave": (add_placed_bet(make_finished_table()), lambda table: table.leave("ann")),
}


@pytest.mark.parametrize("case_name", CASES)
def test_call_is_atomic_when_interrupted_at_any_opcode(case_name):
    initial_table, call = CASES[case_name]
    completed_table = copy.copy(initial_table)
    call(completed_table)
    allowed_states = [get_observable_state(initial_table), get_observable_state(completed_table)]
    continuations = [play_next_round(copy.copy(initial_table)), play_next_round(completed_table)]
    reached_indexes = set()
    for step in find_distinct_steps(partial(call, copy.copy(initial_table))):
        table = copy.copy(initial_table)
        interrupt_at_step(partial(call, table), step)
        # A second interrupt can occur while the round is being rebuilt.
        interrupt_at_step(table.view, step % 200)
        state_index = allowed_states.index(get_observable_state(table))
        assert play_next_round(table) == continuations[state_index]
        reached_indexes.add(state_index)
    assert reached_indexes == {0, 1}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no interval timer")
def test_signal_never_leaves_lock_held():
    # The tracer above also raises where a signal cannot, so this test uses real signals.
    # The table relies on Python 3.15 not handling a signal between `__enter__` and the block.
    table, is_armed, interrupt_count = make_table(), False, 0

    def raise_if_armed(*_):
        if is_armed:
            raise KeyboardInterrupt

    previous_handler = signal.signal(signal.SIGALRM, raise_if_armed)
    try:
        for attempt_index in range(300):
            try:
                is_armed = True
                signal.setitimer(signal.ITIMER_REAL, 2e-5 + attempt_index * 1e-7)
                for _ in range(100_000):
                    table.net("ann")
                is_armed = False
            except KeyboardInterrupt:
                is_armed = False
                interrupt_count += 1
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous_handler)
    assert interrupt_count > 0
    with ThreadPoolExecutor(1) as executor:
        assert executor.submit(table._state.lock.acquire, blocking=False).result()
