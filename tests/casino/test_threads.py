"""Concurrent calls to one table are serialized."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier, Event

import pytest

from cardkit import IllegalActionError
from cardkit.casino import ActionTaken, HandSettled, InsuranceSettled, Table
from tests.helpers import choose_hit_below_17, make_table, play_round

BANKROLL = 10**6
ROUND_COUNT = 800


@pytest.fixture(autouse=True)
def short_switch_interval():
    default_interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(default_interval)


def test_money_is_conserved_during_concurrent_top_ups_views_and_saves():
    table, finished = make_table("", "1D", BANKROLL, "ab"), Event()

    def play_rounds():
        try:
            rounds = [play_round(table, choose_hit_below_17, 2) for _ in range(ROUND_COUNT)]
            return [event for events in rounds for event in events]
        finally:
            finished.set()

    def call_until_finished(function):
        call_count = 0
        while not finished.is_set():
            function()
            call_count += 1
        return call_count

    def check_view():
        view = table.view()
        assert (None in view.dealer.cards) == bool(view.turn)

    def check_save():
        # Loading replays the round, and rejects a bankroll that is inconsistent with it.
        Table.from_json(table.to_json())
        pickle.loads(pickle.dumps(copy.copy(table)))

    with ThreadPoolExecutor(4) as executor:
        functions = [lambda: table.add_chips("a", 1), check_view, check_save]
        futures = [executor.submit(call_until_finished, function) for function in functions]
        events = executor.submit(play_rounds).result()
        top_up_count, view_count, save_count = (future.result() for future in futures)
    assert min(top_up_count, view_count, save_count) > 0
    settlements = [event for event in events if isinstance(event, HandSettled | InsuranceSettled)]
    for player, added_chips in [("a", top_up_count), ("b", 0)]:
        net = sum(event.net for event in settlements if event.player == player)
        assert table.bankroll(player) == BANKROLL + added_chips + net


def test_concurrent_duplicate_requests_take_one_action():
    table, barrier = make_table(bankroll=BANKROLL), Barrier(4)

    def send_request(turn):
        barrier.wait()
        with suppress(IllegalActionError):
            return table.act(choose_hit_below_17(turn), player="ann", turn=turn.number)
        return ()

    with ThreadPoolExecutor(4) as executor:
        for _ in range(300):
            table.deal({"ann": 1})
            while turn := table.turn:
                events = sum(executor.map(send_request, [turn] * 4), ())
                assert sum(isinstance(event, ActionTaken) for event in events) == 1
